//! The parts of plants. A cut-out one grows up from the middle of its bottom edge.

use glam::Vec2;

use super::canvas::{Canvas, Texel, ramp};
use super::noise::{cell, tiling_noise};
use crate::linear_from_srgb as rgb;
use landwright_field::dice::{Dice, heading};

const ROOT: Vec2 = Vec2::new(0.5, 0.99);

/// Up the picture, turned clockwise by some whole turns.
fn upwards(turns: f32) -> Vec2 {
    heading(turns - 0.25)
}

fn twig(canvas: &mut Canvas, from: Vec2, reach: Vec2, width: f32) {
    canvas.blade(from, reach, width, 0.0, Texel { colour: rgb(0x4A4028), height: 0.0, roughness: 0.9 });
}

pub fn bark() -> Canvas {
    let canvas = Canvas::new(1.8, |uv| {
        let grain = tiling_noise(uv, [30, 12], 3, 1);
        let plate = cell(uv + Vec2::X * 0.012 * tiling_noise(uv, [6; 2], 3, 2), [18, 4], 3);
        let ridge = ramp(0.0, 0.3, plate.depth);
        let colour = rgb(0x6A5A48) * (0.5 + 0.5 * ridge + 0.25 * plate.tone + 0.3 * grain);
        Texel { colour, height: 0.014 * ridge + 0.003 * grain, roughness: 0.92 }
    });
    canvas.shade_hollows(6, 0.008, 0.3)
}

pub fn leaves() -> Canvas {
    let (mut canvas, mut dice) = (Canvas::bare(rgb(0x4C7239)), Dice(1));
    twig(&mut canvas, ROOT, Vec2::NEG_Y * 0.7, 0.016);
    for shoot in 0..19 {
        let (share, side) = (shoot as f32 / 18.0, if shoot % 2 == 0 { 1.0 } else { -1.0 });
        let turn = side * (0.23 - 0.21 * share * share) * dice.between(0.8, 1.1);
        let (from, length) = (ROOT - Vec2::Y * (0.16 + 0.48 * share), (0.42 - 0.14 * share) * dice.between(0.7, 1.0));
        twig(&mut canvas, from, upwards(turn) * length, 0.007);
        for _ in 0..20 {
            let (along, height) = (dice.roll().sqrt(), dice.roll());
            let colour = rgb(0x436A32).lerp(rgb(0x6E9040), dice.roll() * along) * (0.7 + 0.5 * height);
            let reach = upwards(turn + dice.between(-0.24, 0.24)) * dice.between(0.05, 0.075);
            let texel = Texel { colour, height: 0.02 + 0.1 * height, roughness: 0.6 };
            canvas.leaf(from + upwards(turn) * length * along, reach, 0.036, dice.between(-1.0, 1.0), texel);
        }
    }
    canvas
}

pub fn needles() -> Canvas {
    let (mut canvas, mut dice) = (Canvas::bare(rgb(0x2F5335)), Dice(2));
    let mut shoot = |canvas: &mut Canvas, from: Vec2, turn: f32, length: f32| {
        let shade = dice.between(0.75, 1.2);
        twig(canvas, from, upwards(turn) * length, 0.008);
        for _ in 0..(length * 520.0) as usize {
            let along = dice.roll();
            let colour = rgb(0x2A4A30).lerp(rgb(0x527A40), along * along) * shade * dice.between(0.8, 1.2);
            let texel = Texel { colour, height: dice.between(0.001, 0.02), roughness: 0.7 };
            let reach = upwards(turn + dice.between(-0.17, 0.17)) * 0.042;
            canvas.blade(from + upwards(turn) * length * along, reach, 0.008, 0.005, texel);
        }
    };
    shoot(&mut canvas, ROOT - Vec2::Y * 0.05, 0.0, 0.88);
    for index in 0..24 {
        let (share, side) = (index as f32 / 24.0, if index % 2 == 0 { 1.0 } else { -1.0 });
        let length =
            (0.52 * (1.0 - share) + 0.07).min(0.22 + 1.4 * share) * (0.9 + 0.1 * heading(index as f32 * 0.37).x);
        let (from, turn) = (ROOT - Vec2::Y * (0.08 + 0.78 * share), side * (0.155 - 0.04 * share));
        shoot(&mut canvas, from, turn, length);
        shoot(&mut canvas, from + upwards(turn) * 0.5 * length, 0.45 * turn, 0.35 * length);
    }
    canvas
}

pub fn reeds() -> Canvas {
    let (mut canvas, mut dice) = (Canvas::bare(rgb(0x8A9050)), Dice(3));
    for blade in 0..70 {
        let spread = dice.between(-1.0, 1.0);
        let (root, towards) = (ROOT + Vec2::X * 0.22 * spread, upwards(0.03 * spread + dice.between(-0.012, 0.012)));
        let colour = rgb(0x6E8440).lerp(rgb(0xB0A868), dice.roll());
        let (texel, length) = (Texel { colour, height: dice.roll() * 0.02, roughness: 0.7 }, dice.between(0.45, 0.95));
        canvas.blade(root, towards * length, 0.017, 0.0, texel);
        if blade % 7 == 0 {
            let head = Texel { colour: rgb(0x5C4028), height: 0.1, ..texel };
            canvas.leaf(root + towards * (length - 0.16), towards * 0.13, 0.026, 0.0, head);
        }
    }
    canvas
}
