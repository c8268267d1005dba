//! The cells that a brick covers, and its outline.

use glam::{IVec2, Vec2};
use landwright_field::math::smoothstep;

use crate::CellRect;
use crate::cells::{CORNERS, EDGE_ENDS, SIDES};

/// A brick's interior fades out over this share of a cell, so that its border is the template's.
pub const FADE: f32 = 0.1;

/// Which cells of a rectangle a brick covers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// Columns and rows.
    pub size: IVec2,
    /// In rows from the north.
    pub covered: Vec<bool>,
}

impl Footprint {
    /// One cell.
    pub fn single() -> Self {
        Self { size: IVec2::ONE, covered: vec![true] }
    }

    /// Whether it covers a cell, which may lie outside its rectangle.
    pub fn covers(&self, cell: IVec2) -> bool {
        self.rect().contains(cell) && self.covered[(cell.y * self.size.x + cell.x) as usize]
    }

    /// The cells that it covers, in rows from the north.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.rect().cells().filter(|cell| self.covers(*cell))
    }

    /// How much of the interior shows at points of a covered cell: none on the footprint's outline.
    pub(crate) fn window(&self, cell: IVec2) -> impl Fn(Vec2) -> f32 + use<> {
        let is_shut = SIDES.map(|side| !self.covers(cell + side));
        // A corner that only the diagonal neighbour shuts is a notch in the outline.
        let notches = CORNERS.map(|corner| {
            let step = 2 * corner - 1;
            !self.covers(cell + step) && self.covers(cell + step * IVec2::X) && self.covers(cell + step * IVec2::Y)
        });
        let corner = cell.as_vec2();
        move |point| {
            let within = point - corner;
            if within.min(1.0 - within).min_element() >= FADE {
                return 1.0;
            }
            let fade = |depth: f32| smoothstep(depth * (1.0 / FADE));
            let fades = [fade(within.y), fade(1.0 - within.y), fade(within.x), fade(1.0 - within.x)];
            let mut shown = 1.0;
            for index in 0..4 {
                let notch = 1.0 - (1.0 - fades[index / 2]) * (1.0 - fades[2 + index % 2]);
                shown *= if is_shut[index] { fades[index] } else { 1.0 } * if notches[index] { notch } else { 1.0 };
            }
            shown
        }
    }

    fn rect(&self) -> CellRect {
        CellRect { first: IVec2::ZERO, last: self.size - 1 }
    }

    /// Points along its outline, in cells.
    pub(super) fn outline(&self) -> impl Iterator<Item = Vec2> {
        let edges = self.cells().flat_map(|cell| (0..4).map(move |side| (cell, side)));
        edges.filter(|(cell, side)| !self.covers(cell + SIDES[*side])).flat_map(|(cell, side)| {
            let [from, to] = EDGE_ENDS[side].map(|corner| (cell + CORNERS[corner]).as_vec2());
            (0..=64).map(move |step| from.lerp(to, step as f32 / 64.0))
        })
    }
}
