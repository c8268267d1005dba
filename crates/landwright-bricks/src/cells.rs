//! Places on the grid of cells, and the eight ways that a brick can lie on it.

use std::fmt;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// A cell, or its north-west corner: `x` is the column and `y` the row.
pub type Cell = IVec2;

/// No column or row is farther from 0.
pub const MAX_CELL: i32 = 1_000_000;

/// From a cell to its corners: north-west, north-east, south-west and south-east.
pub(crate) const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

/// From a corner to its neighbours: north, south, west and east.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::NEG_Y, IVec2::Y, IVec2::NEG_X, IVec2::X];

/// The corners at the ends of a cell's north, south, west and east edges.
pub(crate) const EDGE_ENDS: [[usize; 2]; 4] = [[0, 1], [2, 3], [0, 2], [1, 3]];

/// A rectangle of cells, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRect {
    /// The north-west cell.
    pub first: Cell,
    /// The south-east cell.
    pub last: Cell,
}

impl CellRect {
    /// No cell.
    pub const EMPTY: Self = Self { first: IVec2::splat(2 * MAX_CELL), last: IVec2::splat(-2 * MAX_CELL) };

    /// The rectangle between two opposite cells, given in any order.
    pub fn between(a: Cell, b: Cell) -> Self {
        Self { first: a.min(b), last: a.max(b) }
    }

    /// Whether it holds no cell.
    pub fn is_empty(self) -> bool {
        self.first.cmpgt(self.last).any()
    }

    /// How many cells it holds.
    pub fn count(self) -> u64 {
        (self.last - self.first + 1).max(IVec2::ZERO).as_u64vec2().element_product()
    }

    /// Whether it holds `cell`.
    pub fn contains(self, cell: Cell) -> bool {
        self.first.cmple(cell).all() && cell.cmple(self.last).all()
    }

    /// Its cells, in rows from the north.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.first.y..=self.last.y).flat_map(move |row| (self.first.x..=self.last.x).map(move |x| Cell::new(x, row)))
    }

    /// The corners of its cells.
    pub fn corners(self) -> Self {
        Self { last: self.last + 1, ..self }
    }

    /// With `margin` more cells on every side.
    pub fn padded(self, margin: i32) -> Self {
        if self.is_empty() { self } else { Self { first: self.first - margin, last: self.last + margin } }
    }

    /// The least rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    /// The cells in both.
    pub fn intersection(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }
}

/// The way that an edge runs from its first corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// To the next column.
    East,
    /// To the next row.
    South,
}

/// The line between two neighbouring corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    /// Its west or north end.
    pub corner: Cell,
    /// The way to its other end.
    pub axis: Axis,
}

impl Edge {
    /// The edge between two corners, if they are neighbours.
    pub fn between(a: Cell, b: Cell) -> Option<Self> {
        let axis = match (a.as_i64vec2() - b.as_i64vec2()).abs().to_array() {
            [1, 0] => Axis::East,
            [0, 1] => Axis::South,
            _ => return None,
        };
        Some(Self { corner: a.min(b), axis })
    }

    /// A cell's north, south, west and east edges.
    pub fn around_cell(cell: Cell) -> [Self; 4] {
        let edge = |offset: IVec2, axis| Self { corner: cell + offset, axis };
        use Axis::{East, South};
        [edge(IVec2::ZERO, East), edge(IVec2::Y, East), edge(IVec2::ZERO, South), edge(IVec2::X, South)]
    }

    /// The edges that run north, south, west and east from a corner.
    pub fn around_corner(corner: Cell) -> [Self; 4] {
        SIDES.map(|side| Self::between(corner, corner + side).expect("a side leads to a neighbour"))
    }

    /// Its west or north corner, then the other.
    pub fn ends(self) -> [Cell; 2] {
        [self.corner, self.corner + self.along()]
    }

    /// The cells to its north and south, or west and east.
    pub fn cells(self) -> [Cell; 2] {
        [self.corner - (IVec2::ONE - self.along()), self.corner]
    }

    /// Sorts edges in rows from the north.
    pub(crate) fn order(self) -> (i32, i32, u8) {
        (self.corner.y, self.corner.x, self.axis as u8)
    }

    /// Which of [`SIDES`] leads along it from each of its ends.
    pub(crate) fn open_sides(self) -> [usize; 2] {
        if self.axis == Axis::East { [3, 2] } else { [1, 0] }
    }

    fn along(self) -> IVec2 {
        if self.axis == Axis::East { IVec2::X } else { IVec2::Y }
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b] = self.ends();
        write!(out, "the edge from corner {},{} to {},{}", a.x, a.y, b.x, b.y)
    }
}

/// Where a transition crosses an edge, from its west or north end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub enum Cut {
    /// At a third.
    Near = 1,
    /// At two thirds.
    Far = 2,
}

impl TryFrom<u8> for Cut {
    type Error = &'static str;

    fn try_from(percent: u8) -> Result<Self, Self::Error> {
        match percent {
            33 => Ok(Self::Near),
            66 | 67 => Ok(Self::Far),
            _ => Err("a cut is 33 or 66"),
        }
    }
}

impl From<Cut> for u8 {
    fn from(cut: Cut) -> Self {
        33 * cut as Self
    }
}

impl Cut {
    pub(crate) fn share(self) -> f32 {
        f32::from(self as u8) / 3.0
    }
}

/// How a brick lies: it is mirrored first, and then turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pose {
    /// Quarter turns anticlockwise, seen from above; from 0 to 3.
    pub turn: u8,
    /// Whether its east and west change places.
    pub flip: bool,
}

impl Pose {
    /// All eight.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|index| Self { turn: index % 4, flip: index >= 4 })
    }

    /// The columns and rows that a brick of `size` covers.
    pub fn size(self, size: IVec2) -> IVec2 {
        if self.turn.is_multiple_of(2) { size } else { IVec2::new(size.y, size.x) }
    }

    /// Moves a point of a brick of `size` to where it lies. Both count from a north-west corner.
    #[inline]
    pub fn place(self, point: Vec2, size: Vec2) -> Vec2 {
        let (x, z) = (if self.flip { size.x - point.x } else { point.x }, point.y);
        match self.turn {
            0 => Vec2::new(x, z),
            1 => Vec2::new(z, size.x - x),
            2 => Vec2::new(size.x - x, size.y - z),
            _ => Vec2::new(size.y - z, x),
        }
    }

    /// Undoes [`Pose::place`] for the same `size`.
    #[inline]
    pub fn unplace(self, point: Vec2, size: Vec2) -> Vec2 {
        let back = Self { turn: if self.flip { self.turn } else { (4 - self.turn) % 4 }, ..self };
        back.place(point, if self.turn.is_multiple_of(2) { size } else { Vec2::new(size.y, size.x) })
    }

    /// [`Pose::place`] for a corner.
    pub fn place_corner(self, corner: IVec2, size: IVec2) -> IVec2 {
        self.place(corner.as_vec2(), size.as_vec2()).as_ivec2()
    }

    /// [`Pose::place`] for a cell.
    pub fn place_cell(self, cell: IVec2, size: IVec2) -> IVec2 {
        self.place_corner(cell, size - 1)
    }
}
