//! Grids of values placed in the world, resampled onto the lattice without aliasing.

use std::f64::consts::SQRT_2;
use std::sync::OnceLock;

use glam::DVec2;

use crate::{Grid, Rect, vectorised};

/// A value that a [`Raster`] can store.
pub trait Texel: Copy + Into<f32> {
    /// The nearest storable value.
    fn from_f32(value: f32) -> Self;
}

impl Texel for f32 {
    fn from_f32(value: f32) -> Self {
        value
    }
}

impl Texel for u16 {
    fn from_f32(value: f32) -> Self {
        (value + 0.5) as Self
    }
}

/// Where a raster's samples lie: (column, row) is at `origin + (column, row) × spacing`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RasterPlacement {
    /// The (x, z) of the first sample.
    pub origin: DVec2,
    /// Metres between columns, and between rows.
    pub spacing: DVec2,
}

impl RasterPlacement {
    /// Puts the corner samples of a raster on the corners of `rect`.
    pub fn stretched(size: [usize; 2], rect: Rect) -> Self {
        Self { origin: rect.min, spacing: rect.size() / steps(size).max(DVec2::ONE) }
    }

    /// The rectangle from a raster's first sample to its last.
    pub fn rect(&self, size: [usize; 2]) -> Rect {
        Rect { min: self.origin, max: self.origin + self.spacing * steps(size) }
    }
}

fn steps(size: [usize; 2]) -> DVec2 {
    DVec2::from(size.map(|samples| (samples - 1) as f64))
}

/// Values in rows, north first, with coarser copies that are made when first needed.
#[derive(Clone, Debug)]
pub struct Raster<T> {
    size: [usize; 2],
    values: Vec<T>,
    /// Halved along x, along z, and along both.
    halved: [OnceLock<Box<Self>>; 3],
}

/// Four neighbouring samples along one axis, and their weights.
struct Taps {
    indices: [usize; 4],
    /// For the first, third and fourth, as differences from the second.
    weights: [f32; 3],
}

impl<T: Texel> Raster<T> {
    /// # Panics
    /// If `values` is empty or does not fill `size` (columns, rows).
    pub fn new(size: [usize; 2], values: Vec<T>) -> Self {
        assert!(!values.is_empty() && values.len() == size[0] * size[1], "the values must fill the raster");
        Self { size, values, halved: Default::default() }
    }

    /// Columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The stored values.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Catmull-Rom interpolation at each column of `grid`; the edge continues outwards.
    ///
    /// It passes exactly through the samples, unless the grid is so much coarser than they are
    /// that they must be filtered.
    pub fn sample(&self, placement: RasterPlacement, grid: &Grid) -> Vec<f32> {
        let (raster, RasterPlacement { origin, spacing }) = self.filtered_for(placement, grid);
        let [width, rows] = raster.size;
        let across: Vec<_> = (0..grid.size[0]).map(|i| Taps::new((grid.x(i) - origin.x) / spacing.x, width)).collect();
        let down: Vec<_> = (0..grid.size[1]).map(|i| Taps::new((grid.z(i) - origin.y) / spacing.y, rows)).collect();

        let (first, last) = (down[0].indices[0], down[down.len() - 1].indices[3]);
        let mut resampled_rows = Vec::with_capacity((last - first + 1) * across.len());
        for row in raster.values.chunks_exact(width).take(last + 1).skip(first) {
            resampled_rows.extend(across.iter().map(|taps| taps.apply(taps.indices.map(|i| row[i].into()))));
        }
        let mut values = vec![0.0; grid.count()];
        vectorised!(for (out, taps) in values.chunks_exact_mut(across.len()).zip(&down) {
            let [a, b, c, d] = taps.indices.map(|row| &resampled_rows[(row - first) * out.len()..][..out.len()]);
            for (i, out) in out.iter_mut().enumerate() {
                *out = taps.apply([a[i], b[i], c[i], d[i]]);
            }
        });
        values
    }

    /// The nearest sample to each column of `grid`, filtered like [`Raster::sample`].
    pub fn nearest(&self, placement: RasterPlacement, grid: &Grid) -> Vec<T> {
        let (raster, RasterPlacement { origin, spacing }) = self.filtered_for(placement, grid);
        grid.map(|point| {
            let at = ((point - origin) / spacing + 0.5).min(steps(raster.size));
            raster.values[at.y as usize * raster.size[0] + at.x as usize]
        })
    }

    /// The copy whose spacing is nearest to the grid's on each axis.
    fn filtered_for(&self, mut placement: RasterPlacement, grid: &Grid) -> (&Self, RasterPlacement) {
        let mut raster = self;
        loop {
            let is_too_fine = |axis: usize| placement.spacing[axis] * SQRT_2 < grid.spacing && raster.size[axis] > 2;
            let axes = [0, 1].map(is_too_fine);
            let Some(copy) = (usize::from(axes[0]) + 2 * usize::from(axes[1])).checked_sub(1) else {
                return (raster, placement);
            };
            raster = raster.halved[copy].get_or_init(|| Box::new(raster.halve(axes)));
            placement.spacing *= DVec2::from(axes.map(|is_halved| if is_halved { 2.0 } else { 1.0 }));
        }
    }

    /// Every other sample along some axes, after a tent filter.
    fn halve(&self, axes: [bool; 2]) -> Self {
        let width = self.size[0];
        let size = [0, 1].map(|axis| if axes[axis] { self.size[axis] / 2 + 1 } else { self.size[axis] });
        let around = |i: usize, axis: usize| {
            let taps = if axes[axis] { [(2 * i).saturating_sub(1), 2 * i, 2 * i + 1] } else { [i; 3] };
            taps.map(|tap| tap.min(self.size[axis] - 1))
        };
        let tent = |[a, b, c]: [f32; 3]| 0.25 * (a + c) + 0.5 * b;
        let mut values = Vec::with_capacity(size[0] * size[1]);
        let mut filtered = Vec::with_capacity(width);
        for row in 0..size[1] {
            let [a, b, c] = around(row, 1).map(|row| &self.values[row * width..][..width]);
            filtered.clear();
            filtered.extend((0..width).map(|i| tent([a[i].into(), b[i].into(), c[i].into()])));
            values.extend((0..size[0]).map(|i| T::from_f32(tent(around(i, 0).map(|i| filtered[i])))));
        }
        Self::new(size, values)
    }
}

impl Taps {
    fn new(position: f64, count: usize) -> Self {
        let position = position.clamp(0.0, (count - 1) as f64);
        let index = position as usize;
        let t = (position - index as f64) as f32;
        let mut weights =
            [0.5 * t * (t * (2.0 - t) - 1.0), 0.5 * t * (1.0 + t * (4.0 - 3.0 * t)), 0.5 * t * t * (t - 1.0)];
        // A missing neighbour is extrapolated, so that a slope stays straight up to the edge.
        if index == 0 {
            weights = [0.0, weights[1] - weights[0], weights[2]];
        }
        if index + 2 == count {
            weights = [weights[0], weights[1] + 2.0 * weights[2], 0.0];
        }
        Self { indices: [index.saturating_sub(1), index, index + 1, index + 2].map(|i| i.min(count - 1)), weights }
    }

    /// Summing differences keeps level ground exactly level.
    #[inline(always)]
    fn apply(&self, [a, b, c, d]: [f32; 4]) -> f32 {
        b + ((a - b) * self.weights[0] + (c - b) * self.weights[1] + (d - b) * self.weights[2])
    }
}
