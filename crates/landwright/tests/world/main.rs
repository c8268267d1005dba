//! Worlds as a game uses them.

mod bricks;
mod cells;
mod generated;
mod loading;
mod meshes;
mod queries;
mod scenery;
mod sharp;
mod walking;

use landwright::bricks::{Brush, Command};
use landwright::{DVec3, Draft, Editor, Example, Override, Place, Rect, Region, World};
use proptest::test_runner::{Config, RngSeed};
use rayon::prelude::*;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn world(text: &str) -> World {
    Draft::from_toml(&format!("format = 1\n{text}")).open(&[]).unwrap_or_else(|error| panic!("{error}"))
}

/// The starter kit, painted plain, with some overrides.
fn flat(overrides: &[&str]) -> Editor {
    let overrides: Vec<Override> = overrides.iter().map(|text| text.parse().unwrap()).collect();
    Editor::new(Example::Flat.draft().open(&overrides).unwrap()).unwrap()
}

fn paint(set: &str, cells: [i32; 4], passable: bool) -> Command {
    Command::Paint { set: set.into(), cells, brush: Brush::default(), passable, rings: false }
}

fn place(brick: &str, at: [i32; 2], turn: i32, flip: bool) -> Command {
    Command::Place { brick: brick.into(), at, turn, flip }
}

fn at(numbers: &[f64]) -> Place {
    Place::from_numbers(numbers).unwrap()
}

fn triangles(world: &World, area: Rect, level: u32) -> Vec<[DVec3; 3]> {
    world.meshes(Region::new(world, area, level)).flat_map_iter(|chunk| chunk.triangles().collect::<Vec<_>>()).collect()
}

/// Hills with overhangs, both kinds of cave and some solids, around (x, z).
fn rough_world(seed: u32, settings: &str, [x, z]: [f64; 2]) -> World {
    world(&format!(
        r#"seed = {seed}
        {settings}
        layer = [
            {{ kind = "noise", wavelength = 50, amplitude = 25, warp = 9 }},
            {{ kind = "noise", style = "ridged", wavelength = 70, amplitude = 30, material = "gravel", mask.noise.wavelength = 40 }},
            {{ kind = "overhangs", wavelength = 14, amplitude = 5 }},
            {{ kind = "tunnels", wavelength = 30, radius = 2.5, depth = 25 }},
            {{ kind = "caverns", wavelength = 25, threshold = 0.25, depth = 40, roof = 2, fillet = 2 }},
            {{ kind = "box", centre = [{x}, 5, {z}], size = [13, 60, 9], turn = [5, {turn}, 0], material = "sand" }},
            {{ kind = "ramp", centre = [{x}, 14, {z}], size = [40, 9, 20], turn = {turn} }},
            {{ kind = "sphere", centre = [{x}, 25, {z}], radius = 6, blend = "subtract" }},
            {{ kind = "paint", material = "snow", min_altitude = 18, wobble = 4 }},
            {{ kind = "paint", material = "dirt", min_slope = 50 }},
        ]"#,
        turn = seed % 360
    ))
}
