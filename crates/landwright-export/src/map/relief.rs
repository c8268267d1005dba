//! The topmost ground under each pixel.

use landwright::field::{Grid, Samples};
use landwright::{Surface, Tops, World, srgb_from_linear};

#[derive(Clone)]
pub struct Relief {
    /// A column for each pixel.
    pub tops: Tops,
    /// Unlit sRGB.
    pub colours: Vec<[u8; 3]>,
}

impl Relief {
    pub fn blank(grid: Grid) -> Self {
        Self { tops: Tops { grid, heights: vec![f32::NAN; grid.count()] }, colours: vec![[0; 3]; grid.count()] }
    }

    /// The grid's outermost columns serve only for the slopes of the others.
    pub fn sample(world: &World, grid: Grid, samples: &mut Samples) -> Self {
        let (tops, surfaces) = world.top_view(grid, samples);
        let colour = |surface: Surface| srgb_from_linear(world.materials().colour(&surface));
        Self { tops, colours: surfaces.into_iter().map(|surface| surface.map_or([0; 3], colour)).collect() }
    }

    /// Copies the columns of `part`, which both must have, from another relief.
    pub fn copy_from(&mut self, other: &Self, part: &Grid) {
        for (to, from) in self.tops.grid.rows_of(part).zip(other.tops.grid.rows_of(part)) {
            self.tops.heights[to.clone()].copy_from_slice(&other.tops.heights[from.clone()]);
            self.colours[to].copy_from_slice(&other.colours[from]);
        }
    }
}
