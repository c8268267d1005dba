//! Noises that repeat across a texture, whose side is 1.

use glam::{IVec2, Vec2};
use landwright_field::math::{mix, smoothstep};

/// Random bits for a square of a grid that repeats.
fn hash(square: IVec2, squares: IVec2, seed: u32) -> u32 {
    let wrap =
        |index: i32, count: i32| if (0..count).contains(&index) { index } else { index.rem_euclid(count) } as u32;
    let mut bits = wrap(square.x, squares.x).wrapping_mul(0x9E37_79B1)
        ^ wrap(square.y, squares.y).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_mul(0xC2B2_AE3D);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ bits >> 12).wrapping_mul(0x297A_2D39);
    bits ^ bits >> 15
}

/// Two numbers from -1 to 1.
fn pair(bits: u32) -> Vec2 {
    Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 32768.0
}

/// The square that holds a point, and the point's place in it. Truncating is much quicker than `floor` without SSE4.
fn locate(uv: Vec2, squares: IVec2) -> (IVec2, Vec2) {
    let point = uv * squares.as_vec2();
    let square = (point + 1024.0).as_ivec2() - 1024;
    (square, point - square.as_vec2())
}

/// A number from 0 to 1 for each square.
pub fn tone(square: IVec2, squares: [i32; 2], seed: u32) -> f32 {
    0.5 + 0.5 * pair(hash(square, squares.into(), seed)).x
}

/// Gradient noise from about -1 to 1, with some waves along each axis.
pub fn noise(uv: Vec2, waves: [i32; 2], seed: u32) -> f32 {
    let (square, within) = locate(uv, waves.into());
    let corner =
        |x, y| pair(hash(square + IVec2::new(x, y), waves.into(), seed)).dot(within - IVec2::new(x, y).as_vec2());
    let (across, down) = (smoothstep(within.x), smoothstep(within.y));
    2.0 * mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across), down)
}

/// Octaves of gradient noise from about -1 to 1, which repeat wherever a coordinate grows by 1.
pub fn tiling_noise(uv: Vec2, waves: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let mut weight = 1.25;
    let octave = |octave: u32| {
        weight *= 0.6;
        weight * noise(uv, waves.map(|waves| waves << octave), seed + 97 * octave)
    };
    (0..octaves).map(octave).sum()
}

/// One of the cells round scattered points.
pub struct Cell {
    /// From 0 to 1.
    pub tone: f32,
    /// How far the point lies inside it, in cells.
    pub depth: f32,
    /// The height of a plane that leans at random, in cells, eased into its neighbour's.
    pub facet: f32,
}

pub fn cell(uv: Vec2, cells: [i32; 2], seed: u32) -> Cell {
    let (square, within) = locate(uv, cells.into());
    let [mut first, mut second] = [(f32::MAX, Vec2::ZERO, 0); 2];
    for step in (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1)) {
        let bits = hash(square + step, cells.into(), seed);
        let offset = within - step.as_vec2() - 0.5 - 0.45 * pair(bits);
        let found = (offset.length_squared(), offset, bits.wrapping_mul(0x9E37_79B1));
        if found.0 < first.0 {
            (first, second) = (found, first);
        } else if found.0 < second.0 {
            second = found;
        }
    }
    let tone = |bits: u32| f32::from((bits >> 8) as u8) / 255.0;
    let facet = |(_, offset, bits): (f32, Vec2, u32)| pair(bits).dot(offset) + 0.5 * (tone(bits) - 0.5);
    let depth = (second.0 - first.0) / (2.0 * first.1.distance(second.1));
    Cell { tone: tone(first.2), depth, facet: mix(facet(second), facet(first), 0.5 + 0.5 * (depth / 0.07).min(1.0)) }
}
