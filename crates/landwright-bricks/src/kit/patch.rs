//! Bicubic surfaces over a brick.

use glam::{Vec2, Vec4};

/// A Catmull-Rom surface through a grid of values, level across its outer edges.
#[derive(Clone, Debug)]
pub struct Patch {
    /// Steps between points along x and z.
    steps: [usize; 2],
    /// With a ring of mirrored points around them.
    values: Vec<f32>,
}

impl Patch {
    /// Takes `size` columns and rows of values, in rows from the north.
    ///
    /// # Panics
    /// If a side is under 2, or the values do not match.
    pub fn new(size: [usize; 2], values: &[f32]) -> Self {
        assert!(size[0] >= 2 && size[1] >= 2 && values.len() == size[0] * size[1]);
        let mirrored = |side: usize| [1].into_iter().chain(0..side).chain([side - 2]);
        let padded = mirrored(size[1]).flat_map(|row| mirrored(size[0]).map(move |x| values[row * size[0] + x]));
        Self { steps: size.map(|side| side - 1), values: padded.collect() }
    }

    /// Its value at shares of its width and depth.
    #[inline]
    pub fn at(&self, shares: Vec2) -> f32 {
        let [(column, across), (row, down)] = [spline(shares.x, self.steps[0]), spline(shares.y, self.steps[1])];
        let stride = self.steps[0] + 3;
        let values = &self.values[row * stride + column..][..3 * stride + 4];
        let line = |index: usize| Vec4::from_slice(&values[index * stride..]);
        let [a, b, c, d] =
            ((line(0) * down.x + line(1) * down.y + line(2) * down.z + line(3) * down.w) * across).into();
        (a + b) + (c + d)
    }
}

/// The first of four points, and their weights.
#[inline(always)]
fn spline(share: f32, steps: usize) -> (usize, Vec4) {
    let place = share.clamp(0.0, 1.0) * steps as f32;
    let first = (place as i32).min(steps as i32 - 1);
    let t = place - first as f32;
    let weights = (Vec4::new(-0.5, 1.5, -1.5, 0.5) * t + Vec4::new(1.0, -2.5, 2.0, -0.5)) * t;
    (first as usize, (weights + Vec4::new(-0.5, 0.0, 0.5, 0.0)) * t + Vec4::Y)
}
