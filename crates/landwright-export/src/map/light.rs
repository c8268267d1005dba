//! A low sun in the north-west, as on printed maps, and a blue sky.

use landwright::Vec3;
use landwright::field::math::{max, smoothstep};

use super::relief::Relief;

/// Towards the sun, which stands 24° above the horizon.
const SUN: Vec3 = Vec3::new(-0.646, 0.407, -0.646);
const SUNLIGHT: Vec3 = Vec3::new(1.62, 1.5, 1.3);
const SKYLIGHT: Vec3 = Vec3::new(0.25, 0.29, 0.39);
/// Shadows are cast as if the sun were higher, so that they hide less: the fall per diagonal pixel.
const SHADOW_FALL: f32 = 0.9;
/// Gentle land is exaggerated until its slopes average this, so that its shape can be read.
const WANTED_SLOPE: f32 = 0.36;
const MOST_EXAGGERATION: f32 = 4.0;

pub struct Lighting {
    exaggeration: f32,
    /// How much of the sun reaches each pixel, from 0 to 1.
    sunlit: Vec<f32>,
    /// How far each pixel lies below its surroundings, as a slope.
    hollowness: Vec<f32>,
}

impl Lighting {
    /// Ground below `water_level` takes its shadows on the water.
    pub fn new(relief: &Relief, water_level: f32) -> Self {
        let is_dry = |index: &usize| relief.tops.heights[*index] >= water_level;
        let slopes = (0..relief.tops.heights.len())
            .step_by(17)
            .filter(is_dry)
            .map(|index| relief.tops.gradient(index).length().min(2.0));
        let (count, total) = slopes.fold((1.0, 1e-3), |(count, total), slope| (count + 1.0, total + slope));
        let exaggeration = (WANTED_SLOPE * count / total).clamp(1.0, MOST_EXAGGERATION);

        // In pixels, and NaN where there is no ground.
        let scale = exaggeration / relief.tops.grid.spacing as f32;
        let heights: Vec<_> = relief.tops.heights.iter().map(|height| max(water_level, *height) * scale).collect();
        let width = relief.tops.grid.size[0];
        let (sunlit, hollowness) =
            rayon::join(|| cast_shadows(&heights, width, SHADOW_FALL * exaggeration), || find_hollows(&heights, width));
        Self { exaggeration, sunlit, hollowness }
    }

    pub fn sunlit(&self, index: usize) -> f32 {
        self.sunlit[index]
    }

    /// The light on the ground at a pixel; about 1 on open, level ground.
    pub fn at(&self, relief: &Relief, index: usize) -> Vec3 {
        let normal = relief.tops.normal(index, self.exaggeration);
        // Light wraps a little past the terminator, so that far slopes keep their shape.
        let facing = max(0.9 * normal.dot(SUN) + 0.1, 0.0);
        let openness = (1.0 - 1.3 * self.hollowness[index]).clamp(0.45, 1.35);
        SUNLIGHT * facing * (0.35 + 0.65 * self.sunlit[index]) + SKYLIGHT * openness * (0.55 + 0.45 * normal.y)
    }
}

/// Carries the top of the shadow from each row to the next, one pixel south-east.
fn cast_shadows(heights: &[f32], width: usize, fall: f32) -> Vec<f32> {
    const PENUMBRA: f32 = 2.5;
    let mut shadow = vec![f32::NEG_INFINITY; width];
    let mut sunlit = Vec::with_capacity(heights.len());
    for row in heights.chunks_exact(width) {
        shadow.rotate_right(1);
        shadow[0] = f32::NEG_INFINITY;
        sunlit.extend(shadow.iter_mut().zip(row).map(|(top, height)| {
            let under = *top - fall - height;
            *top = max(*height, *top - fall);
            1.0 - smoothstep(under / PENUMBRA)
        }));
    }
    sunlit
}

/// Compares each pixel with pairs of others around it, near and far.
fn find_hollows(heights: &[f32], width: usize) -> Vec<f32> {
    const PAIRS: [(isize, usize); 12] =
        [(2, 0), (0, 2), (3, 3), (-3, 3), (7, 2), (-2, 7), (6, 10), (-10, 6), (18, 3), (-3, 18), (19, 21), (-21, 19)];
    let rows = heights.len() / width;
    let mut hollowness = vec![0.0; heights.len()];
    for (row, hollowness) in hollowness.chunks_exact_mut(width).enumerate() {
        for (across, down) in PAIRS.into_iter().filter(|(_, down)| row >= *down && row + down < rows) {
            let (margin, weight) = (
                across.unsigned_abs(),
                2.0 / (PAIRS.len() as f32 * (across.pow(2) as f32 + down.pow(2) as f32).sqrt()),
            );
            let Some(count) = width.checked_sub(2 * margin) else { continue };
            let run = |row: usize, shift| &heights[(row * width + margin).wrapping_add_signed(shift)..][..count];
            let triples = run(row, 0).iter().zip(run(row - down, -across)).zip(run(row + down, across));
            for (hollowness, ((own, before), after)) in hollowness[margin..].iter_mut().zip(triples) {
                let dip = (0.5 * (before + after) - own) * weight;
                *hollowness += if dip.is_nan() { 0.0 } else { dip.clamp(-0.08, 0.08) };
            }
        }
    }
    hollowness
}
