//! Ground from a grid of measured or painted heights.

use crate::math::{feathered, max, min};
use crate::{Grid, HeightLayer, Heights, Raster, RasterPlacement, Rect, vectorised};

/// A bicubic surface through a grid of heights.
#[derive(Clone, Debug)]
pub struct Heightmap {
    heights: Raster<f32>,
    /// Full where there is data and zero where there is none; absent if nothing is missing.
    presence: Option<Raster<u16>>,
    placement: RasterPlacement,
    edge_fade: f64,
}

impl Heightmap {
    /// Places `metres`, in rows from the north. NaN is no ground. Over other ground the map fades
    /// in across `edge_fade` metres inside its border.
    ///
    /// # Panics
    /// If `metres` is empty or does not fill `size` (columns, rows).
    pub fn new(size: [usize; 2], mut metres: Vec<f32>, placement: RasterPlacement, edge_fade: f64) -> Self {
        let presence = metres.iter().any(|height| height.is_nan()).then(|| {
            let presence = metres.iter().map(|height| if height.is_nan() { 0 } else { u16::MAX }).collect();
            fill_voids(size, &mut metres);
            Raster::new(size, presence)
        });
        Self { heights: Raster::new(size, metres), presence, placement, edge_fade }
    }
}

impl HeightLayer for Heightmap {
    fn extent(&self) -> Rect {
        self.placement.rect(self.heights.size())
    }

    fn heights(&self, grid: &Grid) -> Heights {
        // The last sample may lie between lattice points, and must still have ground.
        let extent = self.extent().padded(0.499 * grid.spacing);
        let is_inner = grid.crop(extent.padded(-self.edge_fade)) == Some(*grid);
        let mut coverage = (!is_inner).then(|| grid.map(|point| feathered(extent.depth_of(point), self.edge_fade)));
        if let Some(presence) = &self.presence {
            let coverage = coverage.get_or_insert_with(|| vec![1.0; grid.count()]);
            for (weight, presence) in coverage.iter_mut().zip(presence.nearest(self.placement, grid)) {
                *weight *= f32::from(presence > u16::MAX / 2);
            }
        }
        Heights { metres: self.heights.sample(self.placement, grid), coverage }
    }
}

/// Grows the data into its voids ring by ring, so that interpolation beside one finds no pit.
fn fill_voids([width, rows]: [usize; 2], heights: &mut [f32]) {
    let neighbours = |index: usize| {
        let (column, row) = (index % width, index / width);
        let steps =
            [(column > 0, -1), (column + 1 < width, 1), (row > 0, -(width as isize)), (row + 1 < rows, width as isize)];
        steps.into_iter().filter(|(exists, _)| *exists).map(move |(_, step)| index.wrapping_add_signed(step))
    };
    let mut reached: Vec<bool> = heights.iter().map(|height| !height.is_nan()).collect();
    let mut ring: Vec<_> = (0..heights.len()).filter(|i| !reached[*i] && neighbours(*i).any(|n| reached[n])).collect();
    ring.iter().for_each(|index| reached[*index] = true);
    while !ring.is_empty() {
        let mean_around = |index: &usize| {
            let known = neighbours(*index).map(|n| heights[n]).filter(|height| !height.is_nan());
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), height| (sum + height, count + 1.0));
            sum / count
        };
        let means: Vec<f32> = ring.iter().map(mean_around).collect();
        ring.iter().zip(means).for_each(|(index, mean)| heights[*index] = mean);
        let around = ring.iter().flat_map(|index| neighbours(*index));
        ring = around.filter(|index| !std::mem::replace(&mut reached[*index], true)).collect();
    }
    // Only a map with no data at all has voids left.
    heights.iter_mut().filter(|height| height.is_nan()).for_each(|height| *height = 0.0);
}

/// Removes the terraces from whole-number heights, moving none by more than half a step.
///
/// Each pass averages with neighbours some way off, and clamps. Far neighbours come first, which
/// levels out wide terraces in few passes.
pub fn smooth_steps([width, _]: [usize; 2], steps: &mut [f32]) {
    let stored = steps.to_vec();
    let mut next = vec![0.0; steps.len()];
    let relax = |out: &mut [f32], before: &[f32], stored: &[f32], gap: usize| {
        let count = before.len().saturating_sub(2 * gap);
        let (a, b, c) = (&before[..count], &before[gap.min(before.len())..], &before[before.len() - count..]);
        for edge in [0..gap.min(before.len()), (gap + count).min(before.len())..before.len()] {
            out[edge.clone()].copy_from_slice(&before[edge]);
        }
        let targets = out.iter_mut().zip(stored).skip(gap);
        vectorised!(for ((out, stored), ((a, b), c)) in targets.zip(a.iter().zip(b).zip(c)) {
            let mean = 0.25 * (a + c) + 0.5 * b;
            *out = if mean.is_nan() { *b } else { min(max(mean, stored - 0.499), stored + 0.499) };
        });
    };
    for gap in [16, 12, 8, 6, 4, 3, 2, 2, 1, 1, 1, 1] {
        let rows = steps.chunks_exact(width).zip(stored.chunks_exact(width));
        for (out, (before, stored)) in next.chunks_exact_mut(width).zip(rows) {
            relax(out, before, stored, gap);
        }
        relax(steps, &next, &stored, gap * width);
    }
}
