//! The topmost ground over a grid, for pictures from above.

use glam::{DVec3, Vec2, Vec3};
use landwright_field::{Grid, Samples, Surface, SurfacePoint};

use crate::World;

/// The height of the topmost ground in each column of a grid.
#[derive(Clone, Debug, Default)]
pub struct Tops {
    /// The columns.
    pub grid: Grid,
    /// Metres; NaN where there is no ground.
    pub heights: Vec<f32>,
}

impl World {
    /// The topmost ground in each column, and what it is made of. It is read from the field, without meshing, and
    /// leaves out what is finer than the grid. The outermost columns' slopes, and so their paint, are one-sided.
    pub fn top_view(&self, grid: Grid, samples: &mut Samples) -> (Tops, Vec<Option<Surface>>) {
        let columns = self.field.columns(grid);
        let found = columns.tops(samples);
        let tops = Tops { grid, heights: found.iter().map(|top| top.map_or(f32::NAN, |top| top.height)).collect() };
        let point = |index: usize| {
            let top = found[index]?;
            let position = DVec3::new(grid.x(index % grid.size[0]), top.height.into(), grid.z(index / grid.size[0]));
            Some(SurfacePoint { position, uprightness: tops.normal(index, 1.0).y, material: top.material })
        };
        let points: Vec<_> = (0..grid.count()).filter_map(point).collect();
        let painted = (!points.is_empty()).then(|| self.surfaces(&self.coats_over(&columns, 0.0), &points));
        let mut painted = painted.into_iter().flatten();
        (tops, found.iter().map(|top| top.and_then(|_| painted.next())).collect())
    }
}

impl Tops {
    /// The rise per metre eastwards and southwards, from the neighbours that have ground.
    pub fn gradient(&self, index: usize) -> Vec2 {
        let (height, width, column) = (self.heights[index], self.grid.size[0], index % self.grid.size[0]);
        let rise = |before: Option<usize>, after: Option<usize>| {
            let height_at = |index: Option<usize>| self.heights.get(index?).copied().filter(|own| !own.is_nan());
            let (before, after) = (height_at(before), height_at(after));
            let steps = f32::from(before.is_some()) + f32::from(after.is_some());
            (after.unwrap_or(height) - before.unwrap_or(height)) / (steps.max(1.0) * self.grid.spacing as f32)
        };
        Vec2::new(
            rise((column > 0).then(|| index - 1), (column + 1 < width).then_some(index + 1)),
            rise(index.checked_sub(width), Some(index + width)),
        )
    }

    /// The unit normal of a column that has ground, with heights multiplied by `exaggeration`.
    pub fn normal(&self, index: usize, exaggeration: f32) -> Vec3 {
        let gradient = self.gradient(index) * exaggeration;
        Vec3::new(-gradient.x, 1.0, -gradient.y).normalize()
    }
}
