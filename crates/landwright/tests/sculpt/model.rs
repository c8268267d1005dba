//! Random edits, undo, eviction, saving and reopening, against a plain list of strokes.

use landwright::field::layers::{self, Solid};
use landwright::sculpt::{Command, MAX_UNDO, Sculptor, Shape};
use landwright::{DVec3, World};
use rayon::prelude::*;

use crate::{Random, add, dig, hills, samples, sculpted, sphere};

#[derive(Default)]
struct Model {
    strokes: Vec<Vec<Command>>,
    done: usize,
    /// The strokes before this one can no longer be undone.
    oldest: usize,
}

impl Model {
    fn commands(&self) -> Vec<Command> {
        self.strokes[..self.done].concat()
    }
}

/// Takes random steps, and calls `check` now and then. Returns the file's nodes, and those of the present state.
fn wander(
    seed: u64,
    steps: usize,
    brush: impl Fn(&mut Random) -> Command,
    check: impl Fn(&World, &Model),
) -> (usize, usize) {
    let (folder, mut random, mut model, mut world) =
        (tempfile::tempdir().unwrap(), Random(seed), Model::default(), hills());
    let path = folder.path().join("save.sqlite");
    let mut sculptor = Sculptor::open(&mut world, &path).unwrap();
    let mut first_snapshot = None;
    for step in 0..steps {
        sculptor.set_cache_bytes(20_000);
        match random.below(20) {
            0..3 => {
                assert_eq!(sculptor.apply(&mut world, &Command::Undo).is_ok(), model.done > model.oldest);
                model.done = model.done.saturating_sub(1).max(model.oldest);
            }
            3 => {
                assert_eq!(sculptor.apply(&mut world, &Command::Redo).is_ok(), model.done < model.strokes.len());
                model.done = (model.done + 1).min(model.strokes.len());
            }
            4 => sculptor.flush().unwrap(),
            5 if step < 30 => {
                drop(sculptor);
                (world, first_snapshot) = (hills(), None);
                sculptor = Sculptor::open(&mut world, &path).unwrap();
            }
            _ => {
                let stroke: Vec<_> = (0..=random.below(2)).map(|_| brush(&mut random)).collect();
                let all = [&[Command::Begin][..], &stroke, &[Command::End]].concat();
                all.iter().for_each(|command| drop(sculptor.apply(&mut world, command).unwrap()));
                model.strokes.truncate(model.done);
                model.strokes.push(stroke);
                model.done += 1;
                model.oldest = model.oldest.max(model.done.saturating_sub(MAX_UNDO));
            }
        }
        first_snapshot
            .get_or_insert_with(|| (world.clone(), Model { strokes: vec![model.commands()], done: 1, oldest: 0 }));
        if step % (steps / 4) == 0 {
            check(&world, &model);
        }
    }
    sculptor.flush().unwrap();
    // A snapshot stays whole, though its stroke may have left the history and the file.
    first_snapshot.into_iter().for_each(|(world, model)| check(&world, &model));
    drop(sculptor);

    let mut reopened = hills();
    let mut sculptor = Sculptor::open(&mut reopened, &path).unwrap();
    assert_eq!(sculptor.depths(), [model.done - model.oldest, model.strokes.len() - model.done]);
    check(&reopened, &model);
    while sculptor.apply(&mut reopened, &Command::Undo).is_ok() {
        reopened.verify_sculpting().unwrap();
    }
    check(&reopened, &Model { done: model.oldest, ..model });
    // Once no stroke is left to undo or redo, the file has no node to spare.
    let everything = sculptor.region(landwright::Rect::ALL).unwrap();
    sculptor.take_region(&mut reopened, &everything).unwrap();
    sculptor.flush().unwrap();
    let rows: i64 = rusqlite::Connection::open(&path)
        .unwrap()
        .query_row("SELECT count(*) FROM nodes", [], |row| row.get(0))
        .unwrap();
    (rows as usize, reopened.verify_sculpting().unwrap())
}

#[test]
fn dug_and_added_spheres_agree_with_their_formula() {
    let brush = |random: &mut Random| [dig, add][random.below(2)](sphere(random.point(12.0), random.between(1.0, 6.0)));
    let check = |world: &World, model: &Model| {
        let solid = |command: &Command| match command {
            Command::Dig { shape: Shape::Sphere { centre, radius }, .. }
            | Command::Add { shape: Shape::Sphere { centre, radius }, .. } => {
                let solid =
                    Solid::new(layers::Shape::Capsule { half_axis: DVec3::ZERO, radius: *radius }, (*centre).into());
                (solid, matches!(command, Command::Add { .. }))
            }
            _ => unreachable!(),
        };
        let solids: Vec<_> = model.commands().iter().map(solid).collect();
        for spacing in [1.0, 2.0, 4.0] {
            for ((place, found), (_, ground)) in
                samples(world, DVec3::ZERO, spacing, 20).into_iter().zip(samples(&hills(), DVec3::ZERO, spacing, 20))
            {
                let carved = |density: f64, (solid, adds): &(Solid, bool)| {
                    if *adds { density.min(solid.distance(place)) } else { density.max(-solid.distance(place)) }
                };
                let meant = solids.iter().fold(ground.into(), carved);
                assert!(meant.abs() < 1e-3 || (meant < 0.0) == (found < 0.0), "{found} at {place}, and not {meant}");
                assert!(
                    spacing > 2.0 || meant.abs() > 1.9 || (meant - f64::from(found)).abs() < 1e-3,
                    "{found} at {place}, and not {meant}"
                );
            }
        }
    };
    (0..6).into_par_iter().for_each(|seed| {
        let (rows, nodes) = wander(seed, if seed < 2 { 260 } else { 40 }, brush, check);
        assert_eq!(rows, nodes);
    });
}

#[test]
fn every_brush_gives_what_replaying_its_strokes_in_memory_does() {
    let check = |world: &World, model: &Model| {
        let replayed = sculpted(hills(), &model.commands());
        assert!(
            [0, 2].into_iter().all(|level| world.mesh_column([0, -1], level) == replayed.mesh_column([0, -1], level))
        );
    };
    (0..6).into_par_iter().for_each(|seed| {
        let (rows, nodes) = wander(seed, 24, Random::brush, check);
        assert_eq!(rows, nodes);
    });
}
