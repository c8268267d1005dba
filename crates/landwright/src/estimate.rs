//! What a region will cost, from meshing a spread of its chunks.

use landwright_field::{Block, CHUNK_CELLS};
use rayon::prelude::*;

use crate::chunks::Workbench;
use crate::{Region, World};

/// About this many columns of chunks are meshed along each axis,
const COLUMNS_PER_AXIS: f64 = 16.0;
/// and at most this many chunks of each.
const CHUNKS_PER_COLUMN: usize = 8;

impl World {
    /// About how many triangles `region` has.
    pub fn estimate_triangles(&self, region: Region) -> f64 {
        // Each patch of ground is sampled apart, or a sparse world's could all be missed.
        let patches = region.patches(self);
        let all_columns: f64 = patches.iter().map(column_count).sum();
        let estimate = |(index, patch): (usize, &Region)| {
            let per_axis = COLUMNS_PER_AXIS * (column_count(patch) / all_columns).sqrt();
            self.estimate_patch(patch, (per_axis as u64).max(3), &patches[..index])
        };
        patches.iter().enumerate().map(estimate).sum()
    }

    /// Leaves out the columns that are `counted` already.
    fn estimate_patch(&self, patch: &Region, per_axis: u64, counted: &[Region]) -> f64 {
        let counts = patch.square_counts(CHUNK_CELLS);
        let picked = counts.map(|count| count.min(per_axis));
        let picks = picked[0] * picked[1];
        let count_column = |pick: u64| {
            // The columns are staggered, so that every row and the patch's thin edges get their share.
            let (x, z) = (pick % picked[0], pick / picked[0]);
            let spread =
                |axis: usize, own, other| (2 * (own * picked[1 - axis] + other) + 1) * counts[axis] / (2 * picks);
            let (_, column) = patch.square(CHUNK_CELLS, [spread(0, x, z), spread(1, z, x)]);
            if counted.iter().any(|earlier| earlier.contains(&column)) {
                return 0;
            }
            let columns = self.field.columns(column.grid());
            let blocks = columns.surface_blocks();
            let step = blocks.len().div_ceil(CHUNKS_PER_COLUMN).max(1);
            let count_block = |block: &Block| {
                Workbench::with(|bench| {
                    bench.mesh(self, &columns, *block);
                    bench.mesh.triangles.len() * step
                })
            };
            blocks.iter().skip(pick as usize % step).step_by(step).map(count_block).sum::<usize>()
        };
        let found: usize = (0..picks).into_par_iter().map(count_column).sum();
        found as f64 * column_count(patch) / picks as f64
    }
}

fn column_count(region: &Region) -> f64 {
    region.count_of(CHUNK_CELLS)
}
