//! Smoothing, which is the one brush that has to look at what is there.

use glam::{DVec3, I64Vec3};
use landwright_field::math::mix;
use landwright_field::{Block, Field, Grid, Samples};

use super::{Brush, Tube, level, towards};
use crate::error::Result;
use crate::texel::{BAND_CELLS, Bounds, Height};

/// The most cells that are looked at: across the ground, and throughout the sphere.
const GROUND_CELLS: f64 = 64_000.0;
const VOLUME_CELLS: f64 = 30_000.0;
/// How far a value is spread, as a share of the brush's radius.
const SPREAD: f64 = 1.0 / 6.0;

/// Values on a block.
struct Window {
    block: Block,
    values: Vec<f32>,
}

impl Brush<'_> {
    pub(super) fn smooth(&mut self, field: &Field, ball: Tube, profile: impl Fn(f64) -> f32) -> Result<()> {
        let weight = |point: DVec3| profile(point.distance(ball.ends[0]) / ball.radius);
        self.smooth_ground(field, ball, &profile)?;
        self.smooth_shapes(ball, &weight)
    }

    /// Draws the ground towards its own mean, as flattening does towards a plane, so cliffs melt too.
    fn smooth_ground(&mut self, field: &Field, ball: Tube, profile: &impl Fn(f64) -> f32) -> Result<()> {
        let (_, spacing) = self.level_within(4.0 * ball.radius * ball.radius, 2, GROUND_CELLS);
        let (block, reach) = around(ball, spacing);
        let (tops, block) = (
            field.columns(block.grid).without_volumes().tops(&mut Samples::default()),
            Block { bottom: 0, planes: 1, ..block },
        );
        let blurred = |value: &dyn Fn(usize, f32) -> f32| {
            let values = tops.iter().enumerate().map(|(index, top)| top.map_or(0.0, |top| value(index, top.height)));
            Window { block, values: values.collect() }.blurred(reach)
        };
        let shares = blurred(&|_, _| 1.0);
        let mean_of = |value: &dyn Fn(usize, f32) -> f32| {
            let values =
                blurred(value).values.into_iter().zip(&shares.values).map(|(sum, share)| sum / share.max(1e-6));
            Window { block, values: values.collect() }
        };
        let means = mean_of(&|_, height| height);
        let reliefs = mean_of(&|index, height| (height - means.values[index]).abs());
        self.on_ground(ball, false, |texel: Height, at| {
            let (point, centre) = (DVec3::new(at.x, 0.0, at.y), ball.ends[0]);
            let mean = f64::from(means.at(point));
            // A cliff is in reach at any height from its foot to its top.
            let gap = ((mean - centre.y).abs() - 3.0 * f64::from(reliefs.at(point))).max(0.0);
            let weight = profile(point.with_y(centre.y + gap).distance(centre) / ball.radius);
            towards(texel, level(mean), if shares.at(point) > 0.2 { weight } else { 0.0 })
        })
    }

    fn smooth_shapes(&mut self, ball: Tube, weight: &impl Fn(DVec3) -> f32) -> Result<()> {
        let (_, spacing) = self.level_within(ball.volume(), 3, VOLUME_CELLS);
        let ((block, reach), band) = (around(ball, spacing), (BAND_CELLS * spacing) as f32);
        let ([mut least, mut most], mut is_edited) = ([-band, band].map(|none| vec![none; block.count()]), false);
        self.sculpt.read(&block, |index, texel: Bounds, own| {
            [least[index], most[index]] = texel.limits(own).map(|metres| metres.clamp(-band, band));
            is_edited = true;
        })?;
        if !is_edited {
            return Ok(());
        }
        let [least, most] = [least, most].map(|values| Window { block, values }.blurred(reach));
        let smoothed = |texel: Bounds, point: DVec3, own: f64| {
            let eased = |steps: i16, window: &Window| {
                let (old, new) = (Bounds::metres(steps, own), window.at(point));
                // Beyond the window's band only the sign is known.
                let is_unknown = new.abs() > 0.99 * band && (old < 0.0) == (new < 0.0);
                if is_unknown { steps } else { Bounds::steps(mix(old, new, weight(point)).into(), own) }
            };
            if weight(point) > 0.0 {
                Bounds { least: eased(texel.least, &least), most: eased(texel.most, &most), ..texel }
            } else {
                texel
            }
        };
        self.within(ball.bounds(), ball.volume(), |point| ball.distance(point), smoothed)
    }
}

/// The samples that smoothing a ball reads, and how many cells it spreads each.
fn around(ball: Tube, spacing: f64) -> (Block, usize) {
    let (reach, bounds) = (((SPREAD * ball.radius / spacing) as usize).max(1), ball.bounds());
    let [bottom, top] = [bounds.span.low, bounds.span.high].map(|y| (y / spacing).floor() as i64);
    let grid = Grid::covering(spacing, bounds.rect, reach);
    (Block { grid, bottom: bottom - reach as i64, planes: (top - bottom) as usize + 2 + 2 * reach }, reach)
}

impl Window {
    /// The mean within `reach` cells along each axis.
    fn blurred(mut self, reach: usize) -> Self {
        for (count, stride) in self.block.size().into_iter().zip(self.block.strides()).filter(|(count, _)| *count > 1) {
            let mut sums = vec![0.0; count + 1];
            for start in (0..self.values.len()).filter(|index| index / stride % count == 0) {
                (0..count).for_each(|at| sums[at + 1] = sums[at] + f64::from(self.values[start + at * stride]));
                for at in 0..count {
                    let near = at.saturating_sub(reach)..(at + reach + 1).min(count);
                    self.values[start + at * stride] = ((sums[near.end] - sums[near.start]) / near.len() as f64) as f32;
                }
            }
        }
        self
    }

    fn at(&self, point: DVec3) -> f32 {
        let last = DVec3::from(self.block.size().map(|count| count as f64 - 1.0));
        let at =
            (point / self.block.grid.spacing - I64Vec3::from(self.block.min()).as_dvec3()).clamp(DVec3::ZERO, last);
        let (ends, share) =
            ([at.as_usizevec3(), (at + 1.0).min(last).as_usizevec3()], (at - at.as_uvec3().as_dvec3()).as_vec3());
        let [_, plane, row] = self.block.strides();
        let line = |y: usize, z: usize| {
            let start = ends[y].y * plane + ends[z].z * row;
            mix(self.values[start + ends[0].x], self.values[start + ends[1].x], share.x)
        };
        mix(mix(line(0, 0), line(0, 1), share.z), mix(line(1, 0), line(1, 1), share.z), share.y)
    }
}
