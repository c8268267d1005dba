//! Ground that plants cover.

use glam::Vec2;

use super::canvas::{Canvas, Texel, ramp};
use super::noise::{cell, noise, tiling_noise};
use crate::linear_from_srgb as rgb;
use landwright_field::dice::Dice;

fn soil(colour: u32) -> Canvas {
    Canvas::new(0.6, |uv| Texel {
        colour: rgb(colour) * (1.0 + 0.4 * noise(uv, [90; 2], 1)),
        height: -0.01,
        roughness: 0.95,
    })
}

/// Tufts of blades, which stand highest and greenest in clumps.
fn sward(canvas: &mut Canvas, dice: &mut Dice, tufts: usize, length: f32, [lush, dry]: [u32; 2]) {
    for _ in 0..tufts {
        let root = dice.point();
        let vigour = tiling_noise(root, [7; 2], 3, 5);
        let colour = rgb(lush).lerp(rgb(dry), ramp(0.3, -1.1, vigour + dice.between(-0.5, 0.5)));
        for _ in 0..7 {
            let texel = Texel {
                colour: if dice.roll() < 0.05 { rgb(dry) * 1.3 } else { colour * dice.between(0.75, 1.25) },
                height: 0.006 * (vigour + dice.roll()),
                roughness: 0.95,
            };
            let reach = dice.heading() * length * dice.between(0.5, 1.2);
            canvas.blade(root + 0.004 * dice.heading(), reach, 0.0042, 0.008, texel);
        }
    }
}

fn dot(canvas: &mut Canvas, at: Vec2, radius: f32, texel: Texel) {
    canvas.stamp(at, Vec2::X * radius, radius, |point| {
        let rise = 1.0 - point.length_squared();
        (rise > 0.0).then_some(Texel { height: texel.height + 0.6 * radius * rise, ..texel })
    });
}

pub fn grass() -> Canvas {
    let mut canvas = soil(0x4A4630);
    sward(&mut canvas, &mut Dice(1), 4200, 0.04, [0x5F8A3A, 0x96A050]);
    canvas.shade_hollows(7, 0.007, 0.6)
}

pub fn meadow() -> Canvas {
    let (mut canvas, mut dice) = (soil(0x5A5034), Dice(2));
    sward(&mut canvas, &mut dice, 3200, 0.052, [0x7C9846, 0xB5AC68]);
    for _ in 0..150 {
        let texel = Texel { colour: rgb(dice.pick(&[0xE8E4D0, 0xE0C848, 0xE0C848])), height: 0.018, roughness: 0.8 };
        dot(&mut canvas, dice.point(), dice.between(0.002, 0.0045), texel);
    }
    canvas.shade_hollows(7, 0.007, 0.55)
}

pub fn litter() -> Canvas {
    let mut dice = Dice(3);
    let mut canvas = Canvas::new(0.9, |uv| {
        let (moss, grain) = (tiling_noise(uv, [5; 2], 4, 2), noise(uv, [170; 2], 3));
        let colour = rgb(0x463C28).lerp(rgb(0x567838), ramp(-0.35, 0.1, moss)) * (1.0 + 0.45 * grain);
        Texel { colour, height: 0.014 * moss + 0.001 * grain, roughness: 0.9 }
    });
    for _ in 0..2600 {
        let colour = rgb(dice.pick(&[0x6C6238, 0x5A5030, 0x7A7444, 0x566434])) * dice.between(0.7, 1.1);
        let texel = Texel { colour, height: dice.between(-0.005, 0.004), roughness: 0.75 };
        canvas.leaf(dice.point(), dice.heading() * dice.between(0.02, 0.036), 0.017, dice.between(-1.0, 1.0), texel);
    }
    for _ in 0..50 {
        let texel = Texel { colour: rgb(0x5E4E38), height: 0.005, roughness: 0.9 };
        canvas.blade(dice.point(), dice.heading() * dice.between(0.05, 0.16), 0.005, 0.002, texel);
    }
    sward(&mut canvas, &mut dice, 650, 0.03, [0x5A8438, 0x74883E]);
    canvas.shade_hollows(6, 0.006, 0.5)
}

pub fn heath() -> Canvas {
    let (mut canvas, mut dice) = (soil(0x504632), Dice(4));
    sward(&mut canvas, &mut dice, 2200, 0.03, [0x7E8850, 0xA89C68]);
    for _ in 0..42_000 {
        let at = dice.point();
        let (cushion, bloom) = (cell(at, [9; 2], 4), noise(at, [6; 2], 8) + dice.between(-0.6, 0.6));
        let swell = ramp(0.0, 0.4, cushion.depth) * cushion.tone;
        let colour = rgb(if bloom > 0.3 { 0x8E7078 } else { 0x6A7044 }) * dice.between(0.6, 1.3);
        let texel = Texel { colour, height: 0.03 * swell + dice.between(-0.006, 0.0), roughness: 0.9 };
        dot(&mut canvas, at, 0.003, texel);
    }
    canvas.shade_hollows(10, 0.01, 0.55)
}
