//! Windows onto the global lattice, whose point `i` lies at `i × spacing` on each axis.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec2, DVec3, I64Vec2, I64Vec3};

use crate::{Rect, Span};

/// Cells along a chunk's side.
pub const CHUNK_CELLS: usize = 32;
/// Samples along a chunk's side: it shares one layer of cells with the next chunk.
pub const CHUNK_SAMPLES: usize = CHUNK_CELLS + 2;

/// A rectangle of lattice columns. Values for it are stored row by row, north first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grid {
    /// Metres between lattice points. Layers leave out detail that it cannot carry.
    pub spacing: f64,
    /// The first column, along x and z.
    pub min: [i64; 2],
    /// Columns along x and z.
    pub size: [usize; 2],
}

impl Grid {
    /// The columns that the chunks at `index` (x, z) sample.
    pub fn chunk(spacing: f64, index: [i64; 2]) -> Self {
        Self { spacing, min: index.map(|i| i * CHUNK_CELLS as i64), size: [CHUNK_SAMPLES; 2] }
    }

    /// One column at a point, to within a centimetre, on a lattice that carries all detail.
    pub fn at(point: DVec2) -> Self {
        Self { spacing: 1.0 / 64.0, min: (point * 64.0).round().as_i64vec2().into(), size: [1, 1] }
    }

    /// The corners of every cell that `rect` touches, and `margin` more columns on each side.
    pub fn covering(spacing: f64, rect: Rect, margin: usize) -> Self {
        let first = (rect.min / spacing).floor().as_i64vec2() - margin as i64;
        let last = (rect.max / spacing).floor().as_i64vec2() + 1 + margin as i64;
        Self { spacing, min: first.into(), size: (last - first + 1).to_array().map(|n| n as usize) }
    }

    /// How many columns it has.
    pub fn count(&self) -> usize {
        self.size[0] * self.size[1]
    }

    /// The x of a column, in metres.
    #[inline]
    pub fn x(&self, column: usize) -> f64 {
        (self.min[0] + column as i64) as f64 * self.spacing
    }

    /// The z of a row, in metres.
    #[inline]
    pub fn z(&self, row: usize) -> f64 {
        (self.min[1] + row as i64) as f64 * self.spacing
    }

    /// The rectangle from its first column to its last.
    pub fn rect(&self) -> Rect {
        Rect::from_corners([self.x(0), self.z(0), self.x(self.size[0] - 1), self.z(self.size[1] - 1)])
    }

    /// A value for each column, from its position.
    pub fn map<T>(&self, mut value_at: impl FnMut(DVec2) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.count());
        for row in 0..self.size[1] {
            let z = self.z(row);
            values.extend((0..self.size[0]).map(|column| value_at(DVec2::new(self.x(column), z))));
        }
        values
    }

    /// Its columns inside `rect`, if there are any.
    pub fn crop(&self, rect: Rect) -> Option<Self> {
        let axis = |axis: usize| {
            let span = Span { low: rect.min[axis], high: rect.max[axis] };
            crop_axis(self.min[axis], self.size[axis], self.spacing, span)
        };
        let ((x, width), (z, rows)) = (axis(0)?, axis(1)?);
        Some(Self { spacing: self.spacing, min: [x, z], size: [width, rows] })
    }

    /// The columns of the next coarser level whose cells hold all of this grid's.
    pub fn coarser(&self) -> Self {
        let [(x, width), (z, rows)] = [0, 1].map(|axis| coarser_axis(self.min[axis], self.size[axis]));
        Self { spacing: 2.0 * self.spacing, min: [x, z], size: [width, rows] }
    }

    /// The blocks that own every lattice edge within some bounded spans, lowest first: one for each
    /// chunk, trimmed to the planes that matter.
    pub fn blocks_over(self, spans: impl IntoIterator<Item = Span>) -> Vec<Block> {
        let (side, mut planes_by_chunk) = (CHUNK_CELLS as i64, BTreeMap::new());
        for span in spans.into_iter().filter(|span| !span.is_empty()) {
            // The slack covers the rounding of heights to f32.
            let span = span.padded(1e-3 * self.spacing + 1e-6 * span.low.abs().max(span.high.abs()));
            let low = (span.low / self.spacing).floor() as i64;
            let high = (span.high / self.spacing).ceil() as i64 + 1;
            for chunk in low.div_euclid(side)..=(high - 2).div_euclid(side) {
                let (low, high) = (low.max(chunk * side), high.min(chunk * side + CHUNK_SAMPLES as i64 - 1));
                let planes = planes_by_chunk.entry(chunk).or_insert((low, high));
                *planes = (planes.0.min(low), planes.1.max(high));
            }
        }
        let block = |(low, high): (i64, i64)| Block { grid: self, bottom: low, planes: (high - low + 1) as usize };
        planes_by_chunk.into_values().map(block).collect()
    }

    /// Where the rows of `part`, which must lie inside this grid, are in this grid's values.
    pub fn rows_of(&self, part: &Self) -> impl Iterator<Item = Range<usize>> + use<> {
        let [x, z] = [0, 1].map(|axis| (part.min[axis] - self.min[axis]) as usize);
        let (stride, width) = (self.size[0], part.size[0]);
        (z..z + part.size[1]).map(move |row| row * stride + x..row * stride + x + width)
    }
}

/// A box of lattice points. Values for it are stored as one [`Grid`] per plane, lowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Block {
    /// Its columns.
    pub grid: Grid,
    /// The lowest lattice plane.
    pub bottom: i64,
    /// How many planes it has.
    pub planes: usize,
}

impl Block {
    /// The samples of the whole chunk at `index` (x, y, z).
    pub fn chunk(spacing: f64, [x, y, z]: [i64; 3]) -> Self {
        Self { grid: Grid::chunk(spacing, [x, z]), bottom: y * CHUNK_CELLS as i64, planes: CHUNK_SAMPLES }
    }

    /// The index (x, y, z) of the chunk that it starts in.
    pub fn chunk_index(&self) -> [i64; 3] {
        self.min().map(|first| first.div_euclid(CHUNK_CELLS as i64))
    }

    /// The samples of the next coarser level whose cells hold all of this block's.
    pub fn coarser(&self) -> Self {
        let (bottom, planes) = coarser_axis(self.bottom, self.planes);
        Self { grid: self.grid.coarser(), bottom, planes }
    }

    /// How many samples it has.
    pub fn count(&self) -> usize {
        self.grid.count() * self.planes
    }

    /// Samples along x, y and z.
    pub fn size(&self) -> [usize; 3] {
        [self.grid.size[0], self.planes, self.grid.size[1]]
    }

    /// How far apart neighbours along x, y and z are stored.
    pub fn strides(&self) -> [usize; 3] {
        [1, self.grid.count(), self.grid.size[0]]
    }

    /// The (x, y, z) within the block of the sample stored at `index`.
    #[inline]
    pub fn point_of(&self, index: usize) -> [usize; 3] {
        let [_, plane, row] = self.strides();
        [index % row, index / plane, index % plane / row]
    }

    /// The height of a plane, in metres.
    #[inline]
    pub fn y(&self, plane: usize) -> f64 {
        (self.bottom + plane as i64) as f64 * self.grid.spacing
    }

    /// Its first sample's lattice coordinates.
    #[inline]
    pub fn min(&self) -> [i64; 3] {
        [self.grid.min[0], self.bottom, self.grid.min[1]]
    }

    /// The position in metres of a point given in cells from the first sample.
    #[inline]
    pub fn world_from_cells(&self, cells: DVec3) -> DVec3 {
        (I64Vec3::from(self.min()).as_dvec3() + cells) * self.grid.spacing
    }

    /// The heights from its lowest plane to its highest.
    pub fn span(&self) -> Span {
        Span { low: self.y(0), high: self.y(self.planes - 1) }
    }

    /// Its planes inside `span`, if there are any.
    pub fn crop(&self, span: Span) -> Option<Self> {
        let (bottom, planes) = crop_axis(self.bottom, self.planes, self.grid.spacing, span)?;
        Some(Self { grid: self.grid, bottom, planes })
    }

    /// Where the values of `part`, which must lie inside this block, are in this block's values.
    /// The runs come in order, and are as long as they can be.
    pub(crate) fn runs_of(&self, part: &Self) -> Vec<Range<usize>> {
        let plane = self.grid.count();
        let start = (part.bottom - self.bottom) as usize * plane;
        if part.grid == self.grid {
            return std::iter::once(start..start + part.count()).collect();
        }
        let shifted = |by| self.grid.rows_of(&part.grid).map(move |row| row.start + by..row.end + by);
        (0..part.planes).flat_map(|index| shifted(start + index * plane)).collect()
    }
}

fn coarser_axis(first: i64, count: usize) -> (i64, usize) {
    let last_cell = first + count as i64 - 2;
    (first >> 1, ((last_cell >> 1) - (first >> 1) + 2) as usize)
}

fn crop_axis(first: i64, count: usize, spacing: f64, span: Span) -> Option<(i64, usize)> {
    // The casts saturate, which is what endless spans need.
    let low = first.max((span.low / spacing).ceil() as i64);
    let high = (first + count as i64 - 1).min((span.high / spacing).floor() as i64);
    (low <= high).then(|| (low, (high - low + 1) as usize))
}

/// Every (x, z) from `first` to `last`, both included, in rows from the north.
pub fn indices_between(first: I64Vec2, last: I64Vec2) -> impl Iterator<Item = I64Vec2> {
    (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| I64Vec2::new(x, z)))
}
