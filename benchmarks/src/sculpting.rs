//! The budgets of sculpting, which have no peer.

use std::error::Error;
use std::time::Instant;

use landwright::sculpt::{Area, Command, Sculptor, Shape, Touch};
use landwright::stream::{Content, Event, Streamer, Viewer};
use landwright::{DVec2, DVec3, Example, World};

use crate::duration;

pub fn print() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    println!("\n| Sculpting | Time |\n|---|---|");
    for (example, at) in [(Example::Endless, DVec2::ZERO), (Example::Highlands, DVec2::new(1500.0, 1500.0))] {
        let mut world = example.draft().open(&[])?;
        let sculptor = Sculptor::open(&mut world, folder.path().join(example.name()))?;
        let times = digs_while_streaming(world, sculptor, at)?;
        let [median, most] = [times.len() / 2, times.len() * 95 / 100].map(|index| duration(times[index]));
        println!("| 4 m dig until it is committed: {} | {median}, and {most} at the 95th percentile |", example.name());
    }
    many_edits_in_one_place(&folder.path().join("many"))?;
    opening(&folder.path().join("large"))?;
    huge_brushes(&folder.path().join("huge"))
}

fn dig(centre: DVec3, radius: f64) -> Command {
    Command::Dig { shape: Shape::Sphere { centre: centre.into(), radius }, material: None }
}

/// Evenly spread over a square of side 1.
fn spread(index: u32) -> DVec2 {
    (DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(index)).fract() - 0.5
}

/// From the command to the commit of its ground, in order. The caller polls every 0.1 ms, and saving goes on meanwhile.
fn digs_while_streaming(mut world: World, mut sculptor: Sculptor, at: DVec2) -> Result<Vec<f64>, Box<dyn Error>> {
    let ground = |world: &World, at: DVec2| world.ground(at.x, at.y).expect("there is ground").position;
    let (mut streamer, viewers) = (Streamer::new(world.clone())?, [Viewer::at(ground(&world, at))]);
    let mut times = Vec::new();
    for index in 0..200 {
        streamer.settle(&viewers, drop);
        let (command, start) = (dig(ground(&world, at + 60.0 * spread(index)), 4.0), Instant::now());
        let change = sculptor.apply(&mut world, &command)?;
        streamer.edit(&world, change)?;
        let (mut has_ground, mut is_shown) = (false, false);
        while !is_shown && !streamer.is_settled() {
            streamer.update(&viewers);
            while let Some(event) = streamer.poll() {
                is_shown |= has_ground && matches!(event, Event::Commit { .. });
                if let Event::Prepare(piece) = event {
                    has_ground |= matches!(piece.content, Content::Ground(_));
                    streamer.acknowledge(piece.id);
                }
            }
            std::thread::sleep(std::time::Duration::from_micros(if is_shown { 0 } else { 100 }));
        }
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times)
}

fn many_edits_in_one_place(path: &std::path::Path) -> Result<(), Box<dyn Error>> {
    let mut world = Example::Endless.draft().open(&[])?;
    let (mut sculptor, ground) =
        (Sculptor::open(&mut world, path)?, world.ground(16.0, 16.0).expect("it is endless").position);
    for thousand in 1..=100 {
        let start = Instant::now();
        for index in 1000 * (thousand - 1)..1000 * thousand {
            let shape = Shape::Sphere { centre: (ground + 6.0 * spread(index).extend(0.0)).into(), radius: 4.0 };
            let command = if index % 2 == 0 {
                Command::Dig { shape, material: None }
            } else {
                Command::Add { shape, material: None }
            };
            sculptor.apply(&mut world, &command)?;
        }
        let edit = duration(start.elapsed().as_secs_f64() / 1000.0);
        if thousand == 1 || thousand == 100 {
            sculptor.flush()?;
            let start = Instant::now();
            (0..100).for_each(|_| drop(world.mesh_column([0, 0], 0)));
            let (mesh, size) = (duration(start.elapsed().as_secs_f64() / 100.0), path.metadata()?.len() as f64 / 1e6);
            println!(
                "| edits in one place, thousand {thousand} | {edit} each; its column meshes in {mesh}; file {size:.1} MB |"
            );
        }
    }
    Ok(())
}

fn opening(path: &std::path::Path) -> Result<(), Box<dyn Error>> {
    let mut world = Example::Endless.draft().open(&[])?;
    let mut sculptor = Sculptor::open(&mut world, path)?;
    // One dig in each of 100,000 chunks of 32 m.
    for index in 0..100_000 {
        let centre = DVec3::new(f64::from(index % 316), 0.0, f64::from(index / 316)) * 32.0 + 4.0;
        sculptor.apply(&mut world, &dig(centre, 0.9))?;
    }
    sculptor.flush()?;
    let start = Instant::now();
    let mut world = Example::Endless.draft().open(&[])?;
    let mut sculptor = Sculptor::open(&mut world, path)?;
    std::hint::black_box(world.height(4.0, 4.0));
    let (time, size) = (duration(start.elapsed().as_secs_f64()), path.metadata()?.len() as f64 / 1e6);
    println!(
        "| opening 100,000 edited chunks, with one query | {time}; {} nodes, file {size:.0} MB |",
        world.verify_sculpting()?
    );
    let start = Instant::now();
    sculptor.apply(&mut world, &dig(DVec3::new(5000.0, 0.0, 5000.0), 500.0))?;
    println!("| dig with a radius of 500 m, among those | {} |", duration(start.elapsed().as_secs_f64()));
    Ok(())
}

fn huge_brushes(path: &std::path::Path) -> Result<(), Box<dyn Error>> {
    let mut world = Example::Endless.draft().open(&[])?;
    let (mut sculptor, touch) = (Sculptor::open(&mut world, path)?, Touch::default());
    let area = |x: f64| Area { at: [x, 0.0], radius: 500.0, touch, stamp: None };
    for (name, command) in [
        ("dig", dig(DVec3::ZERO, 500.0)),
        ("raise", Command::Raise { area: area(2000.0), height: 50.0 }),
        ("flatten", Command::Flatten { area: area(4000.0), height: 50.0 }),
        ("smooth", Command::Smooth { centre: [6000.0, 0.0, 0.0], radius: 500.0, touch }),
        ("paint", Command::Paint { area: area(8000.0), material: "snow".into() }),
    ] {
        let (before, start) = (path.metadata().map_or(0, |file| file.len()), Instant::now());
        sculptor.apply(&mut world, &command)?;
        let time = duration(start.elapsed().as_secs_f64());
        sculptor.flush()?;
        println!(
            "| {name} with a radius of 500 m | {time}; the file grows by {:.1} MB |",
            (path.metadata()?.len() - before) as f64 / 1e6
        );
    }
    Ok(())
}
