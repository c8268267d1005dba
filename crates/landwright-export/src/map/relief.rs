//! The topmost ground under each pixel.

use landwright::field::{Grid, Samples, Top};
use landwright::{Vec2, Vec3, World};
use rayon::prelude::*;

/// Pixels along the side of the squares that are sampled and painted together.
pub const TILE: usize = 32;

pub struct Relief {
    /// A column for each pixel.
    pub grid: Grid,
    pub tops: Vec<Option<Top>>,
}

impl Relief {
    pub fn sample(world: &World, grid: Grid) -> Self {
        let mut tops = vec![None; grid.count()];
        let (shape, band_length) = (Self { grid, tops: Vec::new() }, TILE * grid.size[0]);
        tops.par_chunks_mut(band_length).enumerate().for_each_init(Samples::default, |samples, (band, tops)| {
            for tile in shape.tiles_in(band) {
                let own = world.field().columns(tile).tops(samples);
                for (row, own) in own.chunks_exact(tile.size[0]).enumerate() {
                    tops[shape.index_of(&tile, 0, row) % band_length..][..own.len()].copy_from_slice(own);
                }
            }
        });
        Self { grid, tops }
    }

    /// The tiles in one band of [`TILE`] rows.
    pub fn tiles_in(&self, band: usize) -> impl Iterator<Item = Grid> + use<> {
        let grid = self.grid;
        (0..grid.size[0]).step_by(TILE).map(move |column| {
            let start = [column, band * TILE];
            Grid {
                min: [0, 1].map(|i| grid.min[i] + start[i] as i64),
                size: [0, 1].map(|i| TILE.min(grid.size[i] - start[i])),
                ..grid
            }
        })
    }

    pub fn index_of(&self, tile: &Grid, column: usize, row: usize) -> usize {
        let [x, z] = [0, 1].map(|axis| (tile.min[axis] - self.grid.min[axis]) as usize);
        (z + row) * self.grid.size[0] + x + column
    }

    /// The rise per metre eastwards and southwards, from the neighbours that have ground.
    pub fn gradient(&self, index: usize) -> Vec2 {
        let Some(Top { height, .. }) = self.tops[index] else { return Vec2::ZERO };
        let (width, column) = (self.grid.size[0], index % self.grid.size[0]);
        let rise = |before: Option<usize>, after: Option<usize>| {
            let [before, after] = [before, after].map(|index| Some(self.tops.get(index?).copied()??.height));
            let pixels = f32::from(before.is_some()) + f32::from(after.is_some());
            (after.unwrap_or(height) - before.unwrap_or(height)) / (pixels.max(1.0) * self.grid.spacing as f32)
        };
        Vec2::new(
            rise((column > 0).then(|| index - 1), (column + 1 < width).then_some(index + 1)),
            rise(index.checked_sub(width), Some(index + width)),
        )
    }

    /// The unit normal, with heights multiplied by `exaggeration`.
    pub fn normal(&self, index: usize, exaggeration: f32) -> Vec3 {
        let gradient = self.gradient(index) * exaggeration;
        Vec3::new(-gradient.x, 1.0, -gradient.y).normalize()
    }
}
