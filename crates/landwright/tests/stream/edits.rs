//! Editing while a world streams.

use landwright::bricks::{self, Brush};
use landwright::sculpt::{Command, Sculptor, Shape};
use landwright::stream::{Content, Event, Streamer};
use landwright::{Editor, Example, Setting, World};

use crate::consumer::Consumer;
use crate::{fresh, hills, viewer};

fn dig(x: f64, world: &World) -> Command {
    Command::Dig {
        shape: Shape::Sphere { centre: [x, world.height(x, 0.0).unwrap(), 0.0], radius: 4.0 },
        material: None,
    }
}

#[test]
fn a_dig_on_a_corner_comes_in_one_commit_with_only_the_chunks_that_it_touches() {
    let (mut world, viewers) = (hills(2000.0), [viewer(0.0, 0.0, 0.0)]);
    let (mut streamer, mut consumer) = fresh(&world, &viewers);
    streamer.set_settings(world.settings().with(Setting::MorphRange, 0.5)).unwrap();
    let (mut sculptor, command) = (Sculptor::in_memory(&mut world), dig(0.0, &world));
    let change = sculptor.apply(&mut world, &command).unwrap();
    streamer.edit(&world, change).unwrap();

    let mut commits = Vec::new();
    streamer.settle(&viewers, |event| {
        consumer.apply(&event);
        consumer.unacknowledged.clear();
        if let Event::Commit { show, .. } = event {
            commits.push((matches!(consumer.pieces[&show[0]], Content::Ground(_)), show.len()));
        }
    });
    commits.sort();
    assert!(matches!(commits[..], [(false, 4..=8), (true, 4..=12)]), "{commits:?}");
    let (_, new) = fresh(&world, &viewers);
    assert!(consumer.grounds() == new.grounds() && consumer.colliders() == new.colliders());
    assert_eq!(streamer.world().settings().lod.morph_range, 0.5);
}

#[test]
fn a_brush_that_is_dragged_faster_than_chunks_are_made_still_shows() {
    let (mut world, viewers) = (hills(300.0), [viewer(0.0, 0.0, 0.0)]);
    let (mut streamer, mut consumer) = fresh(&world, &viewers);
    let (mut sculptor, before) = (Sculptor::in_memory(&mut world), consumer.prepared);
    for frame in 0..60 {
        let command = dig(0.1 * f64::from(frame), &world);
        let change = sculptor.apply(&mut world, &command).unwrap();
        streamer.edit(&world, change).unwrap();
        streamer.update(&viewers);
        std::iter::from_fn(|| streamer.jobs().take()).take(3).for_each(|job| job.run());
        while let Some(event) = streamer.poll() {
            consumer.apply(&event);
            consumer.unacknowledged.drain(..).for_each(|id| streamer.acknowledge(id));
        }
    }
    assert!(consumer.prepared > before + 20, "{}", consumer.prepared - before);
}

#[test]
fn painted_bricks_and_their_props_follow_as_a_fresh_load_has_them() {
    let world = Example::Highlands.draft().open(&["lod.view_distance=400".parse().unwrap()]).unwrap();
    let viewers = [viewer(1500.0, 80.0, 1500.0)];
    let (mut streamer, mut consumer): (Streamer, Consumer) = fresh(&world, &viewers);
    let (mut editor, before) = (Editor::new(world).unwrap(), consumer.props());
    let paint = bricks::Command::Paint {
        set: "marsh".into(),
        cells: [12, 12, 12, 12],
        brush: Brush::default(),
        passable: false,
        rings: false,
    };
    let (_, change) = editor.apply(&paint).unwrap();
    streamer.edit(editor.world(), change).unwrap();
    consumer.settle(&mut streamer, &viewers);
    let (_, new) = fresh(editor.world(), &viewers);
    assert!(consumer.grounds() == new.grounds() && consumer.props() == new.props() && consumer.props() != before);
}
