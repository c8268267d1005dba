//! Part of a world at one level of detail, cut along chunk borders.

use glam::{DVec2, I64Vec2};
use landwright_field::{CHUNK_CELLS, Grid, Rect};
use rustc_hash::FxHashSet;

use crate::{MAX_COORDINATE, World};

/// The coarsest level of detail. Each level's cells are twice as wide as those of the one before.
pub const MAX_LEVEL: u32 = 24;

/// A rectangle of whole cells. Regions that share a side have meshes that meet exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    cell_size: f64,
    min: I64Vec2,
    max: I64Vec2,
}

impl Region {
    /// The cells nearest to `area`, less those that are far from any ground.
    ///
    /// Vertices lie inside cells, so the mesh's sides are about half a cell east and south of the
    /// area's. A side on or beyond the world's own takes in all of the rim.
    pub fn new(world: &World, area: Rect, level: u32) -> Self {
        let (cell_size, extent) = (world.cell_size(level), world.field().extent());
        let outer = extent.padded(3.0 * cell_size);
        let area = Rect {
            min: DVec2::select(area.min.cmple(extent.min), outer.min, area.min),
            max: DVec2::select(area.max.cmpge(extent.max), outer.max, area.max),
        };
        let area = area.intersection(Rect::around(DVec2::ZERO, MAX_COORDINATE));
        let cells = |corner: DVec2| {
            if area.is_finite() { (corner / cell_size).round().as_i64vec2() } else { I64Vec2::ZERO }
        };
        Self { cell_size, min: cells(area.min), max: cells(area.max) }
    }

    /// Metres between its lattice points.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// The area of its cells.
    pub fn area(&self) -> Rect {
        Rect { min: self.min.as_dvec2() * self.cell_size, max: self.max.as_dvec2() * self.cell_size }
    }

    /// How many squares of `side` cells it touches along x and z. Squares start at the origin.
    pub fn square_counts(&self, side: usize) -> [u64; 2] {
        let (first, end) = (self.first_square(side), (self.max - 1).div_euclid(I64Vec2::splat(side as i64)) + 1);
        if self.min.cmplt(self.max).all() { (end - first).as_u64vec2().into() } else { [0; 2] }
    }

    /// Its part in one of those squares, counted from its own north-west, and that square's index.
    pub fn square(&self, side: usize, offset: [u64; 2]) -> ([i64; 2], Self) {
        let index = self.first_square(side) + I64Vec2::from(offset.map(|steps| steps as i64));
        (index.into(), self.square_at(side, index))
    }

    /// All its squares of `side` cells, in rows from the north.
    pub fn squares(self, side: usize) -> impl Iterator<Item = ([i64; 2], Self)> {
        let [across, down] = self.square_counts(side);
        (0..down).flat_map(move |z| (0..across).map(move |x| self.square(side, [x, z])))
    }

    /// Its parts in which a world may have ground, largest first. None lies inside another, and
    /// they are cut along chunk borders.
    pub fn patches(&self, world: &World) -> Vec<Self> {
        let mut all: Vec<_> = world.field().ground_areas().map(|area| self.chunks_near(area)).collect();
        all.sort_by(|a, b| b.count_of(CHUNK_CELLS).total_cmp(&a.count_of(CHUNK_CELLS)));
        let mut patches: Vec<Self> = Vec::new();
        for patch in all.into_iter().filter(|patch| patch.count_of(CHUNK_CELLS) > 0.0) {
            if !patches.iter().any(|larger| larger.contains(&patch)) {
                patches.push(patch);
            }
        }
        patches
    }

    /// Those of its [`Region::squares`] in which a world may have ground.
    pub fn ground_squares(self, world: &World, side: usize) -> impl Iterator<Item = Self> + use<> {
        let mut seen = FxHashSet::default();
        let indices =
            self.patches(world).into_iter().flat_map(move |patch| patch.squares(side)).map(|(index, _)| index);
        indices.filter(move |index| seen.insert(*index)).map(move |index| self.square_at(side, index.into()))
    }

    /// How many squares of `side` cells it touches.
    pub fn count_of(&self, side: usize) -> f64 {
        self.square_counts(side).map(|count| count as f64).iter().product()
    }

    /// The index of the first square of `side` cells that it touches.
    pub fn first_square(&self, side: usize) -> I64Vec2 {
        self.min.div_euclid(I64Vec2::splat(side as i64))
    }

    fn square_at(&self, side: usize, index: I64Vec2) -> Self {
        let (min, max) = (index * side as i64, (index + 1) * side as i64);
        Self { min: self.min.max(min), max: self.max.min(max), ..*self }
    }

    /// The columns to sample for its mesh.
    pub(crate) fn grid(&self) -> Grid {
        let size = (self.max - self.min + 2).to_array().map(|columns| columns as usize);
        Grid { spacing: self.cell_size, min: self.min.into(), size }
    }

    /// Its part in the chunks that ground in `area` can reach.
    fn chunks_near(&self, area: Rect) -> Self {
        let side = CHUNK_CELLS as f64;
        let Rect { min, max } = area.padded(3.0 * self.cell_size);
        let (min, max) = ((min / self.cell_size / side).floor() * side, (max / self.cell_size / side).ceil() * side);
        Self {
            min: min.as_i64vec2().clamp(self.min, self.max),
            max: max.as_i64vec2().clamp(self.min, self.max),
            ..*self
        }
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }
}
