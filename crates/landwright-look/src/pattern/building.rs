//! What people build with.

use glam::{IVec2, Vec2};

use super::canvas::{Canvas, Texel, ramp};
use super::noise::{cell, noise, tiling_noise, tone};
use crate::linear_from_srgb as rgb;

/// The tone of the brick that holds a point, and the point's place in it. Each row is shifted along.
fn course(uv: Vec2, bricks @ [across, rows]: [i32; 2], stagger: f32) -> (f32, Vec2) {
    let row = (uv.y * rows as f32).floor();
    let shift = 0.5 * row + stagger * tone(IVec2::new(0, row as i32), bricks, 1);
    let point = uv * Vec2::new(across as f32, rows as f32) + Vec2::X * shift;
    (tone(point.floor().as_ivec2(), bricks, 2), point - point.floor())
}

pub fn cobbles() -> Canvas {
    let canvas = Canvas::new(1.5, |uv| {
        let (stone, grain) = (cell(uv, [15, 13], 1), tiling_noise(uv, [60; 2], 2, 2));
        let top = rgb(0x8C8A86).lerp(rgb(0xB0A490), stone.tone);
        let colour = rgb(0x5C5444).lerp(top, ramp(0.03, 0.08, stone.depth)) * (1.0 + 0.2 * grain);
        let height = 0.009 * ramp(-0.05, 0.26, stone.depth) + 0.004 * stone.facet + 0.0005 * grain;
        Texel { colour, height, roughness: 0.7 }
    });
    canvas.shade_hollows(6, 0.005, 0.35)
}

pub fn masonry() -> Canvas {
    let canvas = Canvas::new(1.5, |uv| {
        let ((tone, within), grain) = (course(uv, [6, 12], 0.5), tiling_noise(uv, [24; 2], 4, 3));
        let inside = (within.min(1.0 - within) * Vec2::new(2.0, 1.0)).min_element() + 0.035 * grain;
        let stone = rgb(0x9A958C).lerp(rgb(0xB8AC94), tone) * (1.0 + 0.22 * grain + 0.15 * noise(uv, [5, 2], 4));
        let height = (0.005 + 0.003 * tone) * ramp(0.0, 0.14, inside) + 0.0018 * grain;
        Texel { colour: rgb(0x7A746A).lerp(stone, ramp(0.02, 0.07, inside)), height, roughness: 0.88 }
    });
    canvas.shade_hollows(5, 0.004, 0.35)
}

pub fn plaster() -> Canvas {
    Canvas::new(1.0, |uv| {
        let (stain, grain) = (tiling_noise(uv, [5, 3], 5, 5), tiling_noise(uv, [50; 2], 3, 6));
        let colour = rgb(0xC8C0B0) * (1.0 + 0.13 * stain + 0.08 * grain);
        Texel { colour, height: 0.003 * stain + 0.0006 * grain, roughness: 0.9 }
    })
}

pub fn planks() -> Canvas {
    Canvas::new(1.5, |uv| {
        let ((tone, within), grain) = (course(Vec2::new(uv.y, uv.x), [1, 12], 1.0), tiling_noise(uv, [70, 3], 3, 7));
        let board = ramp(0.0, 0.09, within.y.min(1.0 - within.y));
        let colour = rgb(0x6A523A) * (0.75 + 0.5 * tone + 0.35 * grain) * (0.35 + 0.65 * board);
        Texel { colour, height: 0.004 * board + 0.0007 * grain, roughness: 0.8 }
    })
}

pub fn thatch() -> Canvas {
    let canvas = Canvas::new(1.2, |uv| {
        let (straw, weather) = (tiling_noise(uv, [110, 7], 2, 8), tiling_noise(uv, [5, 4], 3, 9));
        let layer = (7.0 * uv.y + 0.25 * noise(uv, [60, 7], 10) + 0.15 * weather).rem_euclid(1.0);
        let colour = rgb(0xA98A4C).lerp(rgb(0x846C42), ramp(-0.4, 0.7, weather)) * (1.0 + 0.5 * straw);
        Texel { colour, height: 0.012 * layer + 0.002 * straw, roughness: 0.9 }
    });
    canvas.shade_hollows(9, 0.008, 0.35)
}

pub fn tiles() -> Canvas {
    let canvas = Canvas::new(1.5, |uv| {
        let ((tone, within), grain) = (course(uv, [12, 10], 0.0), tiling_noise(uv, [8; 2], 5, 11));
        let arch = 4.0 * within.x * (1.0 - within.x);
        let colour = rgb(0x9A6048) * (0.7 + 0.55 * tone + 0.3 * grain) * (0.5 + 0.5 * ramp(0.0, 0.3, arch));
        Texel { colour, height: 0.012 * within.y + 0.006 * arch + 0.002 * tone, roughness: 0.7 }
    });
    canvas.shade_hollows(7, 0.005, 0.6)
}
