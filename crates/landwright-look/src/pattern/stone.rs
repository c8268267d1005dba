//! Bare ground and rock.

use glam::{IVec2, Vec2, Vec3};

use super::canvas::{Canvas, Texel, ramp};
use super::noise::{cell, noise, tiling_noise, tone};
use crate::linear_from_srgb as rgb;
use landwright_field::dice::{Dice, heading};

fn warped(uv: Vec2, waves: i32, distance: f32) -> Vec2 {
    uv + distance * Vec2::new(tiling_noise(uv, [waves; 2], 3, 11), tiling_noise(uv, [waves; 2], 3, 12))
}

fn earth(colour: u32) -> Canvas {
    Canvas::new(1.5, |uv| {
        let (lumps, grain) = (tiling_noise(uv, [7; 2], 5, 1), noise(uv, [200; 2], 2));
        let colour = rgb(colour) * (1.0 + 0.22 * lumps + 0.2 * grain);
        Texel { colour, height: 0.005 * lumps + 0.0004 * grain, roughness: 0.92 }
    })
}

/// Strews stones, most of them small. `roundness` goes from broken at 0 to water-worn at 1.
fn strew(canvas: &mut Canvas, count: usize, [least, most]: [f32; 2], roundness: f32, colours: &[u32]) {
    let mut dice = Dice(count as u64);
    for _ in 0..count {
        let (middle, radius) = (dice.point(), least + (most - least) * dice.roll().powi(5));
        let (colour, lean) = (rgb(dice.pick(colours)) * dice.between(0.8, 1.2), 0.3 * dice.heading());
        let sides: [Vec2; 6] =
            std::array::from_fn(|side| heading((side as f32 + dice.roll()) / 6.0) * dice.between(1.1, 1.6));
        let (base, seed) = (dice.between(-0.002, 0.003), (dice.roll() * 1e6) as u32);
        canvas.stamp(middle, dice.heading() * radius, radius * dice.between(0.6, 0.9), |point| {
            let broken = 1.0 - sides.iter().fold(point.abs().max_element(), |most, side| most.max(side.dot(point)));
            let worn = 1.0 - point.length_squared();
            let rise = if roundness > 0.5 { worn.max(0.0).sqrt() } else { (2.2 * broken).min(0.7 + lean.dot(point)) };
            (rise > 0.0).then(|| {
                let grain = noise(point * radius, [120; 2], seed);
                let height = base + 0.5 * radius * rise + 0.0005 * grain;
                Texel { colour: colour * (1.0 + 0.15 * grain), height, roughness: 0.8 }
            })
        });
    }
}

pub fn dirt() -> Canvas {
    let mut canvas = earth(0x8A6F4D);
    strew(&mut canvas, 1500, [0.003, 0.016], 0.0, &[0x94805F, 0x8C8070, 0x7A6448]);
    canvas.shade_hollows(5, 0.003, 0.3)
}

pub fn gravel() -> Canvas {
    let mut canvas = earth(0x7C7464);
    strew(&mut canvas, 5200, [0.007, 0.03], 1.0, &[0xA39C8E, 0x8E8C88, 0xB0A48E, 0x988874, 0xB8B4AA]);
    canvas.shade_hollows(8, 0.005, 0.55)
}

pub fn scree() -> Canvas {
    let mut canvas = earth(0x7A7264);
    strew(&mut canvas, 4200, [0.008, 0.07], 0.0, &[0x948E83, 0x8A8782, 0x9E9584]);
    canvas.shade_hollows(9, 0.008, 0.55)
}

pub fn mud() -> Canvas {
    Canvas::new(1.0, |uv| {
        let lumps = tiling_noise(uv, [6; 2], 5, 3);
        let dry = ramp(0.05, 0.3, lumps);
        let colour = rgb(0x4A4A3C).lerp(rgb(0x55583A), dry) * (1.0 + 0.3 * dry * noise(uv, [150; 2], 4));
        Texel { colour, height: 0.006 * lumps.max(0.05), roughness: 0.3 + 0.55 * dry }
    })
}

pub fn sand() -> Canvas {
    Canvas::new(1.0, |uv| {
        let phase = 19.0 * uv.x + 7.0 * uv.y + 1.1 * tiling_noise(uv, [5; 2], 2, 5);
        let ripple = heading(phase + 0.1 * heading(phase).x).x * ramp(-0.7, 0.6, noise(uv, [4; 2], 6));
        let (drift, grain) = (tiling_noise(uv, [5; 2], 4, 7), noise(uv, [250; 2], 8));
        let colour = rgb(0xD8C898) * (0.9 + 0.03 * ripple + 0.06 * drift + 0.13 * grain);
        Texel { colour, height: 0.0017 * ripple + 0.004 * drift + 0.0003 * grain, roughness: 0.85 }
    })
}

pub fn snow() -> Canvas {
    Canvas::new(1.0, |uv| {
        let (drift, grain) = (tiling_noise(warped(uv, 3, 0.04), [4, 7], 4, 9), noise(uv, [220; 2], 10));
        Texel {
            colour: Vec3::splat(0.8 + 0.02 * drift + 0.03 * grain),
            height: 0.007 * drift + 0.0002 * grain,
            roughness: 0.6,
        }
    })
}

pub fn rock() -> Canvas {
    let canvas = Canvas::new(1.8, |uv| {
        let bent = warped(uv, 4, 0.022);
        // Joints run askew, each set its own way.
        let [blocks, slabs, chips] = [
            cell(bent, [4, 3], 1),
            cell(Vec2::new(bent.x + bent.y, bent.y), [6, 13], 2),
            cell(Vec2::new(bent.x, bent.y - bent.x), [19, 27], 3),
        ];
        let (weather, grain) = (tiling_noise(uv, [5; 2], 4, 4), tiling_noise(uv, [48; 2], 3, 5));
        let crack = ramp(0.03, 0.0, blocks.depth) * ramp(-0.1, 0.5, weather)
            + 0.6 * ramp(0.04, 0.0, slabs.depth) * ramp(0.0, -0.5, weather);
        let height = 0.07 * blocks.facet + 0.03 * slabs.facet + 0.008 * chips.facet + 0.0016 * grain - 0.004 * crack;
        let stone = rgb(0x7E7C7A).lerp(rgb(0x948878), ramp(-0.6, 0.6, weather + blocks.tone - 0.5));
        let lichen = ramp(0.35, 0.55, tiling_noise(uv, [9; 2], 4, 6) + 0.3 * grain);
        let shade = 0.85 + 0.16 * slabs.tone + 0.12 * chips.tone + 0.25 * grain + 0.2 * tiling_noise(uv, [22, 3], 3, 7);
        Texel {
            colour: stone.lerp(rgb(0x9C9E84), 0.6 * lichen) * shade * (1.0 - 0.55 * crack),
            height,
            roughness: 0.82,
        }
    });
    canvas.shade_hollows(8, 0.007, 0.4)
}

pub fn strata() -> Canvas {
    let canvas = Canvas::new(1.8, |uv| {
        let level = uv.y + 0.012 * tiling_noise(uv, [3; 2], 4, 1) + 0.03 * noise(uv.with_x(0.0), [1, 7], 2);
        let (bed, within) = ((level * 13.0).floor(), (level * 13.0).rem_euclid(1.0));
        let hardness = tone(IVec2::new(0, bed as i32), [1, 13], 3);
        let (blocks, grain) = (cell(warped(uv, 5, 0.015), [7, 9], 4), tiling_noise(uv, [14, 90], 3, 5));
        let bulge = ramp(0.0, 0.2, within) * ramp(1.0, 0.88, within);
        let colour = rgb(0xA46C4C).lerp(rgb(0xC09468), hardness) * (0.92 + 0.2 * grain + 0.14 * blocks.tone);
        Texel {
            colour,
            height: 0.012 * bulge * (0.3 + hardness) + 0.025 * blocks.facet + 0.0012 * grain,
            roughness: 0.88,
        }
    });
    canvas.shade_hollows(7, 0.006, 0.45)
}
