//! The topmost ground under each pixel.

use landwright::field::{Grid, Samples, SurfacePoint};
use landwright::{DVec3, Vec2, Vec3, World, srgb_from_linear};

#[derive(Clone)]
pub struct Relief {
    /// A column for each pixel.
    pub grid: Grid,
    /// NaN where there is no ground.
    pub heights: Vec<f32>,
    /// Unlit sRGB.
    pub colours: Vec<[u8; 3]>,
}

impl Relief {
    pub fn blank(grid: Grid) -> Self {
        Self { grid, heights: vec![f32::NAN; grid.count()], colours: vec![[0; 3]; grid.count()] }
    }

    /// The grid's outermost columns serve only for the slopes of the others.
    pub fn sample(world: &World, grid: Grid, samples: &mut Samples) -> Self {
        let columns = world.field().columns(grid);
        let tops = columns.tops(samples);
        let mut relief = Self {
            heights: tops.iter().map(|top| top.map_or(f32::NAN, |top| top.height)).collect(),
            ..Self::blank(grid)
        };
        let point = |index: usize| {
            let top = tops[index]?;
            let position = DVec3::new(grid.x(index % grid.size[0]), top.height.into(), grid.z(index / grid.size[0]));
            Some((index, SurfacePoint { position, uprightness: relief.normal(index, 1.0).y, material: top.material }))
        };
        let (indices, points): (Vec<_>, Vec<_>) = (0..grid.count()).filter_map(point).unzip();
        if points.is_empty() {
            return relief;
        }
        let coats = world.coats_over(&columns, 0.0);
        for (index, surface) in indices.into_iter().zip(world.surfaces(&coats, &points)) {
            relief.colours[index] = srgb_from_linear(world.materials().colour(&surface));
        }
        relief
    }

    /// Copies the columns of `part`, which both must have, from another relief.
    pub fn copy_from(&mut self, other: &Self, part: &Grid) {
        for (to, from) in self.grid.rows_of(part).zip(other.grid.rows_of(part)) {
            self.heights[to.clone()].copy_from_slice(&other.heights[from.clone()]);
            self.colours[to].copy_from_slice(&other.colours[from]);
        }
    }

    /// The rise per metre eastwards and southwards, from the neighbours that have ground.
    pub fn gradient(&self, index: usize) -> Vec2 {
        let (height, width, column) = (self.heights[index], self.grid.size[0], index % self.grid.size[0]);
        let rise = |before: Option<usize>, after: Option<usize>| {
            let height_at = |index: Option<usize>| self.heights.get(index?).copied().filter(|own| !own.is_nan());
            let (before, after) = (height_at(before), height_at(after));
            let pixels = f32::from(before.is_some()) + f32::from(after.is_some());
            (after.unwrap_or(height) - before.unwrap_or(height)) / (pixels.max(1.0) * self.grid.spacing as f32)
        };
        Vec2::new(
            rise((column > 0).then(|| index - 1), (column + 1 < width).then_some(index + 1)),
            rise(index.checked_sub(width), Some(index + width)),
        )
    }

    /// The unit normal of a pixel that has ground, with heights multiplied by `exaggeration`.
    pub fn normal(&self, index: usize, exaggeration: f32) -> Vec3 {
        let gradient = self.gradient(index) * exaggeration;
        Vec3::new(-gradient.x, 1.0, -gradient.y).normalize()
    }
}
