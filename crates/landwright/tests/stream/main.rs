//! Streaming, as a game's consumer sees it.

mod consumer;
mod edits;
mod faults;
mod ledger;
#[path = "../common/random.rs"]
mod random;
mod seams;
mod settings;
mod simulation;
mod viewers;

use consumer::Consumer;
use landwright::stream::{Streamer, Viewer};
use landwright::{DVec3, Draft, World};
use random::Random;

fn world(text: &str) -> World {
    Draft::from_toml(&format!("format = 1\n{text}")).open(&[]).unwrap_or_else(|error| panic!("{error}"))
}

/// Endless hills, seen from `view` metres.
fn hills(view: f64) -> World {
    world(&format!(
        "lod.view_distance = {view}\nlayer = [{{ kind = 'noise', wavelength = 90, amplitude = 20, octaves = 3 }}]"
    ))
}

fn viewer(x: f64, y: f64, z: f64) -> Viewer {
    Viewer::at(DVec3::new(x, y, z))
}

/// What a new streamer comes to show.
fn fresh(world: &World, viewers: &[Viewer]) -> (Streamer, Consumer) {
    let (mut streamer, mut consumer) = (Streamer::with_threads(world.clone(), 0).unwrap(), Consumer::default());
    consumer.settle(&mut streamer, viewers);
    (streamer, consumer)
}

/// Runs every job that comes up, and returns how many there were.
fn run_jobs(streamer: &Streamer) -> usize {
    std::iter::from_fn(|| streamer.jobs().take()).map(|job| job.run()).count()
}
