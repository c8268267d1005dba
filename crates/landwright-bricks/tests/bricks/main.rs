//! Kits, maps and their land, with no files.

mod commands;
mod seams;
mod selector;
mod solver;

use std::sync::Arc;

use glam::{IVec2, Vec2};
use landwright_bricks::{
    Brick, Bricks, Brush, Command, Cut, Footprint, Kit, Map, Patch, Ramp, Relief, Set, Settings, Shape, Stroke,
    Transition,
};
use landwright_field::Noise;
use landwright_field::layers::NoiseHeights;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const CELL: f64 = 64.0;
/// Lowest first. A slope joins the middle two.
const SETS: [&str; 4] = ["pit", "fen", "field", "top"];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Its bricks ignore their templates' borders, which must make no seam.
fn kit() -> Kit {
    let set = |(id, height): (u8, f32)| Set {
        name: SETS[usize::from(id)].into(),
        height,
        material: id,
        border: vec![0.0, 0.5 * f32::from(id), -1.0, 0.5 * f32::from(id), 0.0],
        relief: vec![Relief {
            heights: NoiseHeights {
                noise: Noise { seed: id.into(), wavelength: 90.0, ..Noise::default() },
                amplitude: 3.0,
                height: 0.0,
            },
            inland: false,
        }],
        ..Set::default()
    };
    let transition = |sets, section: &[[f32; 2]]| Transition {
        sets,
        section: section.into(),
        roughness: 1.0,
        materials: [4, 5, 6],
        ramp_width: None,
    };
    let transitions = vec![
        transition([1, 2], &[[-12.0, 0.0], [0.0, 0.2], [9.0, 1.0]]),
        transition([3, 2], &[[-15.0, 0.0], [0.0, 0.15], [5.0, 0.5], [-6.0, 1.1], [12.0, 1.0]]),
    ];
    let mut kit =
        Kit::new(CELL as f32, (0..).zip([-20.0, -3.0, 0.0, 24.0]).map(set).collect(), transitions, [4, 5, 6]).unwrap();
    let lopsided = || Some(Patch::new([3, 3], &[3.0, 1.0, 0.0, 2.0, 5.0, -1.0, 0.0, -2.0, 4.0]));
    let furnished = |brick: Brick, tags: &str, weight| Brick {
        tags: tags.split(' ').map(String::from).collect(),
        weight,
        surface: lopsided(),
        strokes: vec![Stroke { material: 7, points: vec![Vec2::new(-9.0, 10.0), Vec2::new(200.0, 90.0)], radius: 9.0 }],
        ..brick
    };
    for (set, number) in (0..4).flat_map(|set| (1..=6).map(move |number| (set, number))) {
        let brick = Brick::new(format!("{}{number}", SETS[usize::from(set)]), set, Footprint::single());
        kit.add(furnished(
            brick,
            if number < 3 { "generic wet climate=cold" } else { "generic" },
            if number == 6 { 5.0 } else { 1.0 },
        ));
    }
    kit.add(furnished(Brick::new("hamlet".into(), 3, Footprint::single()), "village", 0.0));
    let footprint = Footprint { size: IVec2::new(3, 2), covered: vec![true, true, true, true, false, false] };
    kit.add(furnished(Brick::new("town".into(), 2, footprint), "village", 1.0));
    for shape in Shape::all() {
        let brick = Brick::of_transition(format!("top-field-2-{}", shape.number()), [3, 2], shape);
        kit.add(Brick { wall: lopsided(), ..furnished(brick, "refined", 3.0) });
    }
    kit
}

fn blank(warp: f32) -> Bricks {
    Bricks::new(
        Arc::new(kit()),
        Map::default(),
        Settings { seed: 7, cell_size: CELL, warp, agent_slope: 45.0, least_ramp_width: 4.0 },
    )
}

fn paint(set: &str, cells: [i32; 4], brush: Brush) -> Command {
    Command::Paint { set: set.into(), cells, brush, passable: false, rings: false }
}

fn applied(bricks: &Bricks, command: &Command) -> Bricks {
    bricks.apply(command).unwrap().0
}

/// Any command that keeps to the four by four corners from `first`, and that may be refused.
fn any_command(first: IVec2) -> impl Strategy<Value = Command> {
    let cells =
        [0..3, 0..3, 0..3, 0..3].prop_map(move |[a, b, c, d]| [first.x + a, first.y + b, first.x + c, first.y + d]);
    let brush = prop::option::of(Just("wet".to_owned())).prop_map(|filter| Brush { filter, ..Brush::default() });
    let names = prop::sample::select(&["town", "hamlet", "top-field-2-4", "pit-field-1-10"]);
    let edge = (0..3, 0..3, any::<bool>()).prop_map(move |(x, z, is_east)| {
        [first.x + x, first.y + z, first.x + x + i32::from(is_east), first.y + z + i32::from(!is_east)]
    });
    prop_oneof![
        1 => cells.clone().prop_map(|cells| Command::Erase { cells }),
        1 => edge.clone().prop_map(|edge| Command::Cut { edge, cut: Some(Cut::Far) }),
        1 => (edge, -0.3..0.3_f32).prop_map(|(edge, at)| Command::Ramp { edge, ramp: Some(Ramp { position: Some(at), width: None }) }),
        6 => (prop::sample::select(&SETS), cells, brush, any::<bool>())
            .prop_map(|(set, cells, brush, passable)| Command::Paint { set: set.into(), cells, brush, passable, rings: false }),
        2 => (names, 0..4, any::<bool>()).prop_map(move |(brick, turn, flip)| Command::Place { brick: brick.into(), at: first.into(), turn, flip }),
    ]
}
