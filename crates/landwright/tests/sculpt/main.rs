//! Sculpting and saves, as a game uses them.

mod brushes;
mod files;
mod model;
#[path = "../common/random.rs"]
mod random;
mod sharing;

use landwright::field::{Block, Grid, Samples};
use landwright::sculpt::{Area, Command, Sculptor, Shape, Touch};
use landwright::{DVec3, Draft, World};
use random::Random;

fn world(text: &str) -> World {
    Draft::from_toml(&format!("format = 1\n{text}")).open(&[]).unwrap_or_else(|error| panic!("{error}"))
}

/// Level ground at 10 m.
fn plain() -> World {
    world("layer = [{ kind = 'flat', height = 10 }]")
}

fn hills() -> World {
    world("layer = [{ kind = 'noise', wavelength = 60, amplitude = 12 }]")
}

fn sphere(centre: [f64; 3], radius: f64) -> Shape {
    Shape::Sphere { centre, radius }
}

fn dig(shape: Shape) -> Command {
    Command::Dig { shape, material: None }
}

fn add(shape: Shape) -> Command {
    Command::Add { shape, material: None }
}

fn area(at: [f64; 2], radius: f64) -> Area {
    Area { at, radius, touch: Touch::default(), stamp: None }
}

fn sculpted(mut world: World, commands: &[Command]) -> World {
    let mut sculptor = Sculptor::in_memory(&mut world);
    commands.iter().for_each(|command| drop(sculptor.apply(&mut world, command).unwrap()));
    world
}

/// A cube of samples round a point, with their places.
fn samples(world: &World, centre: DVec3, spacing: f64, side: usize) -> Vec<(DVec3, f32)> {
    let first = (centre / spacing).as_i64vec3() - side as i64 / 2;
    let block =
        Block { grid: Grid { spacing, min: [first.x, first.z], size: [side; 2] }, bottom: first.y, planes: side };
    let mut samples = Samples::default();
    world.field().columns(block.grid).sample(block, &mut samples);
    let place = |index| block.world_from_cells(DVec3::from(block.point_of(index).map(|steps| steps as f64)));
    samples.density().iter().enumerate().map(|(index, density)| (place(index), *density)).collect()
}

#[track_caller]
fn assert_height(world: &World, [x, z]: [f64; 2], expected: f64, within: f64) {
    let found = world.height(x, z).unwrap();
    assert!((found - expected).abs() <= within, "{found} m at {x},{z}, and not {expected}");
}

impl Random {
    fn point(&mut self, reach: f64) -> [f64; 3] {
        [(); 3].map(|()| self.between(-reach, reach))
    }

    fn shape(&mut self, size: f64) -> Shape {
        let (centre, radius) = (self.point(14.0), self.between(0.2, 1.0) * size);
        match self.below(3) {
            0 => sphere(centre, radius),
            1 => Shape::Box { centre, size: [radius, 2.0 * radius, size], turn: self.between(0.0, 90.0) },
            _ => Shape::Capsule { from: centre, to: self.point(14.0), radius },
        }
    }

    /// Any brush near the origin, now and then a huge one.
    fn brush(&mut self) -> Command {
        let size = if self.one_in(8) { 300.0 } else { 7.0 };
        let touch = Touch { strength: self.between(0.2, 1.0), falloff: self.between(0.0, 1.0) };
        let (mut centre, radius) = (self.point(14.0), self.between(0.5, 1.0) * size);
        let area = Area { touch, ..area([centre[0], centre[2]], radius) };
        let material = self.pick(&["sand", "snow", "dirt"]).to_owned();
        let shape = if size > 7.0 {
            centre[1] -= radius;
            sphere(centre, radius)
        } else {
            self.shape(size)
        };
        match self.below(11) {
            0..2 => Command::Dig { shape, material: Some(material) },
            2..4 => add(shape),
            4 => Command::Raise { area, height: self.between(-6.0, 6.0) },
            5 => Command::Flatten { area, height: self.between(-6.0, 6.0) },
            6 => Command::Ramp { from: self.point(14.0), to: self.point(14.0), width: 4.0, touch },
            7 => Command::Smooth { centre: self.point(8.0), radius, touch },
            8 => Command::Paint { area, material },
            9 => Command::Coat { shape, material },
            _ => Command::Restore { centre, radius, touch },
        }
    }
}
