//! The field between lattice points, for cells near sharp shapes.
//!
//! Sharp shapes are evaluated exactly. The ground and other volumes are interpolated, each on
//! its own, so that the creases between them survive.

use glam::{DVec3, DVec4};

use crate::math::smooth_min;
use crate::{Block, FacePoint, Layer, MAX_STRAY_CELLS, NO_EFFECT, SharpShape, Span, VolumeBlend};

/// Face numbers that each term of a cell has to itself.
const FACES_PER_TERM: u32 = 256;

/// The separate parts of a block's density.
pub(super) struct Exact {
    pub ground: Vec<f32>,
    pub terms: Vec<Term>,
    /// The heights at which the field's bounds have no say.
    pub free: Span,
}

pub(super) struct Term {
    pub layer: Layer,
    pub blend: VolumeBlend,
    pub part: Block,
    pub distances: Vec<f32>,
}

/// The field inside one cell. Points and distances are in cells, from its least corner.
pub struct ExactCell<'a> {
    cell: Block,
    ground: [f32; 8],
    terms: Vec<CellTerm<'a>>,
}

struct CellTerm<'a> {
    blend: VolumeBlend,
    corners: [f32; 8],
    shape: Option<&'a dyn SharpShape>,
}

impl Exact {
    pub fn cell(&self, block: &Block, index: usize) -> Option<ExactCell<'_>> {
        let [x, y, z] = block.point_of(index).map(|offset| offset as i64);
        let mut cell = Block { bottom: block.bottom + y, planes: 2, ..*block };
        (cell.grid.min, cell.grid.size) = ([block.grid.min[0] + x, block.grid.min[1] + z], [2, 2]);
        let terms: Vec<_> = self
            .terms
            .iter()
            .map(|term| CellTerm {
                blend: term.blend,
                corners: corners(&term.part, &term.distances, &cell),
                shape: term.layer.sharp(),
            })
            .filter(|term| term.corners.iter().any(|distance| *distance < NO_EFFECT))
            .collect();
        let is_sharp =
            terms.iter().any(|term| term.shape.is_some_and(|shape| terms.len() > 1 || !shape.is_plain(&cell)));
        (is_sharp && self.free.intersection(cell.span()) == cell.span()).then(|| ExactCell {
            cell,
            ground: corners(block, &self.ground, &cell),
            terms,
        })
    }
}

impl ExactCell<'_> {
    /// The face that decides the density at `point`.
    pub fn nearest_face(&self, point: DVec3) -> FacePoint {
        let mut nearest = self.interpolate(&self.ground, point);
        for (index, term) in self.terms.iter().enumerate() {
            let side = if matches!(term.blend, VolumeBlend::Add { .. }) { 1.0 } else { -1.0 };
            let own = self.term_face(index, point);
            let (before, fillet) = (side * nearest.distance, term.blend.fillet());
            if own.distance < before {
                nearest = FacePoint { distance: side * own.distance, gradient: side * own.gradient, ..own };
            }
            if fillet > 0.0 {
                let fillet_cells = fillet / self.cell.grid.spacing as f32;
                nearest.distance = side * f64::from(smooth_min(own.distance as f32, before as f32, fillet_cells));
            }
        }
        nearest
    }

    /// A number that the faces of one shape share.
    pub fn shape_of(face: u32) -> u32 {
        face / FACES_PER_TERM
    }

    /// If `face` belongs to a sharp shape, that shape's face nearest to `point`, which may lie
    /// outside the cell. Its distance is positive outside the shape.
    pub fn shape_face(&self, face: u32, point: DVec3) -> Option<FacePoint> {
        let index = Self::shape_of(face).checked_sub(1)? as usize;
        self.terms[index].shape.map(|_| self.term_face(index, point))
    }

    /// How many cells the vertex may lie outside this one.
    pub fn stray_cells(&self) -> usize {
        let strays = self.terms.iter().filter_map(|term| term.shape).map(SharpShape::stray_cells);
        strays.max().unwrap_or(0).min(MAX_STRAY_CELLS)
    }

    fn term_face(&self, index: usize, point: DVec3) -> FacePoint {
        let (term, spacing) = (&self.terms[index], self.cell.grid.spacing);
        let mut face = match term.shape {
            Some(shape) => {
                let face = shape.nearest_face(self.cell.world_from_cells(point), spacing);
                FacePoint { distance: face.distance / spacing, ..face }
            }
            None => self.interpolate(&term.corners, point),
        };
        face.face += (index as u32 + 1) * FACES_PER_TERM;
        face
    }

    fn interpolate(&self, corners: &[f32; 8], point: DVec3) -> FacePoint {
        // Each step interpolates a value, and the slopes found so far, along one more axis.
        let along = |near: DVec4, far: DVec4, axis: usize| {
            let mut mixed = near * (1.0 - point[axis]) + far * point[axis];
            mixed[axis] = far.w - near.w;
            mixed
        };
        let edge =
            |first: usize| along(DVec4::W * f64::from(corners[first]), DVec4::W * f64::from(corners[first + 1]), 0);
        let cells = along(along(edge(0), edge(2), 1), along(edge(4), edge(6), 1), 2) * self.cell.grid.spacing.recip();
        FacePoint { distance: cells.w, gradient: cells.truncate(), face: 0 }
    }
}

/// The values of `block` at the corners of `cell`, numbered x + 2y + 4z.
fn corners(block: &Block, values: &[f32], cell: &Block) -> [f32; 8] {
    let (first, least, size, strides) = (block.min(), cell.min(), block.size(), block.strides());
    // A corner outside the block gets an offset that is outside its values too.
    let [xs, ys, zs] = [0, 1, 2].map(|axis| {
        let step = |steps: i64| {
            if (0..size[axis] as i64).contains(&steps) { steps as usize * strides[axis] } else { values.len() }
        };
        [0, 1].map(|far| step(least[axis] + far - first[axis]))
    });
    std::array::from_fn(|corner| {
        values.get(xs[corner & 1] + ys[corner >> 1 & 1] + zs[corner >> 2]).copied().unwrap_or(NO_EFFECT)
    })
}
