//! The contract between the field and the layers that make it.
//!
//! Every layer owes the field one thing: what it gives for a lattice point depends only on that
//! point and the spacing, never on which other points were asked for. Chunks meet because of it.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;

use crate::{Aabb, Block, Coat, EditLayer, Grid, Ground, LandLayer, Mask, Rect, Span};

/// A material's place in the world's list.
pub type MaterialId = u8;

/// The distance that a volume gives where it must leave the field alone.
pub const NO_EFFECT: f32 = 1e9;

/// How far beyond its bounds a layer is still sampled, so that cells on its rim are whole.
pub const REACH_CELLS: f64 = 2.0;

/// The most that [`SharpShape::stray_cells`] can be.
pub const MAX_STRAY_CELLS: usize = 16;

/// A source of ground heights.
pub trait HeightLayer: Send + Sync {
    /// The area outside which it has no ground.
    fn extent(&self) -> Rect {
        Rect::ALL
    }

    /// Its heights over `grid`, without detail finer than the grid can carry.
    fn heights(&self, grid: &Grid) -> Heights;
}

/// What a [`HeightLayer`] gives for a grid.
#[derive(Clone, Debug)]
pub struct Heights {
    /// Metres for each column. Columns without ground continue the nearest ground.
    pub metres: Vec<f32>,
    /// For each column, 0 where there is no ground, and otherwise up to 1: how strongly it
    /// blends with the layers below. `None` means 1 everywhere.
    pub coverage: Option<Vec<f32>>,
}

/// How a [`HeightLayer`] meets the ground below it in the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeightBlend {
    /// Takes its place, and makes ground where there was none.
    Replace,
    /// Keeps the higher of the two, and makes ground where there was none.
    Max,
    /// Keeps the lower of the two.
    Min,
    /// Raises it by the layer's height.
    Add,
    /// Lowers it by the layer's height.
    Subtract,
}

impl HeightBlend {
    pub(crate) fn makes_ground(self) -> bool {
        matches!(self, Self::Replace | Self::Max)
    }
}

/// A source of 3D shape: a signed distance, negative inside.
pub trait VolumeLayer: Send + Sync {
    /// A box around everything within `reach` metres of it.
    fn bounds(&self, _reach: f64) -> Aabb {
        Aabb::ALL
    }

    /// Does the 2D work for the columns of `ground`. `None` leaves them alone.
    ///
    /// Distances must be true to at least `reach` metres outside the shape.
    fn prepare(&self, ground: Ground, reach: f64) -> Option<Volume<'_>>;

    /// The exact shape, if its edges must stay crisp.
    fn sharp(&self) -> Option<&dyn SharpShape> {
        None
    }
}

/// A [`VolumeLayer`], ready for the blocks of one grid.
pub struct Volume<'a> {
    /// The heights at which it acts, which are the only ones sampled. If they depend on the
    /// ground, `fill` gives [`NO_EFFECT`] wherever a lone column's span would not reach.
    /// A volume that adds needs both ends finite, and one that subtracts its lower end.
    pub span: Span,
    /// No distance is below minus this. A displacement is also never above it.
    pub depth: f32,
    /// Writes a distance for each sample of a block that has the prepared columns.
    #[expect(clippy::type_complexity, reason = "an alias would only hide the signature")]
    pub fill: Box<dyn Fn(&Block, &mut [f32]) + 'a>,
}

/// How a [`VolumeLayer`] meets the field below it in the stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VolumeBlend {
    /// Is added to the ground's density, which makes overhangs. Applied before other volumes.
    Displace,
    /// Becomes solid.
    Add {
        /// Metres over which the join is rounded; 0 leaves a crease.
        fillet: f32,
    },
    /// Becomes air.
    Subtract {
        /// Metres over which the lip is rounded; 0 leaves a crease.
        fillet: f32,
    },
}

impl VolumeBlend {
    pub(crate) fn fillet(self) -> f32 {
        match self {
            Self::Displace => 0.0,
            Self::Add { fillet } | Self::Subtract { fillet } => fillet,
        }
    }
}

/// A shape that can be evaluated between lattice points.
pub trait SharpShape {
    /// The face nearest to `point`, as sampled on a lattice of `spacing`.
    fn nearest_face(&self, point: DVec3, spacing: f64) -> FacePoint;

    /// Whether a cell is known to hold at most one face, whose samples alone place its vertex exactly. That is much quicker.
    fn is_plain(&self, _cell: &Block) -> bool {
        false
    }

    /// How many cells a vertex may leave its own to reach an edge. Thin wedges need more.
    fn stray_cells(&self) -> usize {
        2
    }
}

/// A point's relation to one smooth piece of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FacePoint {
    /// Signed distance to it.
    pub distance: f64,
    /// The direction in which that distance grows, as a gradient.
    pub gradient: DVec3,
    /// Tells pieces apart: an edge lies wherever two meet. A shape numbers its own from 0 to 255.
    pub face: u32,
}

/// A source of materials or colour.
pub trait PaintLayer: Send + Sync {
    /// The area outside which it paints nothing.
    fn extent(&self) -> Rect {
        Rect::ALL
    }

    /// Its coats over `grid`, lowest first.
    fn coats(&self, grid: &Grid) -> Vec<Coat>;
}

#[derive(Clone)]
pub(crate) enum Source {
    Heights(Arc<dyn HeightLayer>, HeightBlend),
    Land(Arc<dyn LandLayer>),
    Volume(Arc<dyn VolumeLayer>, VolumeBlend),
    Paint(Arc<dyn PaintLayer>),
    Edits(Arc<dyn EditLayer>),
}

/// One entry of the stack: a source with its blend, mask and material.
#[derive(Clone)]
pub struct Layer {
    pub(crate) source: Source,
    pub(crate) mask: Option<Arc<Mask>>,
    pub(crate) material: Option<MaterialId>,
}

impl Layer {
    fn new(source: Source) -> Self {
        Self { source, mask: None, material: None }
    }

    /// A layer that shapes the ground's height.
    pub fn heights(source: impl HeightLayer + 'static, blend: HeightBlend) -> Self {
        Self::new(Source::Heights(Arc::new(source), blend))
    }

    /// A layer of ground with walls. It takes no mask or material, and a stack has one at most.
    pub fn land(source: impl LandLayer + 'static) -> Self {
        Self::new(Source::Land(Arc::new(source)))
    }

    /// Whether it was made by [`Layer::heights`].
    pub fn is_heights(&self) -> bool {
        matches!(self.source, Source::Heights(..))
    }

    /// Whether it was made by [`Layer::land`].
    pub fn is_land(&self) -> bool {
        matches!(self.source, Source::Land(_))
    }

    /// A layer that adds or carves in 3D, after all height layers.
    pub fn volume(source: impl VolumeLayer + 'static, blend: VolumeBlend) -> Self {
        Self::new(Source::Volume(Arc::new(source), blend))
    }

    /// A layer that paints the finished shape.
    pub fn paint(source: impl PaintLayer + 'static) -> Self {
        Self::new(Source::Paint(Arc::new(source)))
    }

    /// A layer of edits. It takes no mask or material.
    pub fn edits(source: Arc<dyn EditLayer>) -> Self {
        Self::new(Source::Edits(source))
    }

    /// Whether it was made by [`Layer::edits`] from this very source.
    pub fn has_edits(&self, source: &Arc<dyn EditLayer>) -> bool {
        matches!(&self.source, Source::Edits(own) if Arc::ptr_eq(own, source))
    }

    /// Whether the two have the very same source, as a layer and its clone do.
    pub fn is_same(&self, other: &Self) -> bool {
        let address = |layer: &Self| match &layer.source {
            Source::Heights(source, _) => Arc::as_ptr(source).addr(),
            Source::Land(source) => Arc::as_ptr(source).addr(),
            Source::Volume(source, _) => Arc::as_ptr(source).addr(),
            Source::Paint(source) => Arc::as_ptr(source).addr(),
            Source::Edits(source) => Arc::as_ptr(source).addr(),
        };
        address(self) == address(other)
    }

    /// Limits the layer to a mask. A masked volume is never sharp.
    pub fn masked(self, mask: Mask) -> Self {
        Self { mask: Some(Arc::new(mask)), ..self }
    }

    /// Gives a material to the ground that the layer makes. A volume's own material covers paint.
    pub fn with_material(self, material: MaterialId) -> Self {
        Self { material: Some(material), ..self }
    }

    /// A box around every sample that the layer can change on a lattice of `spacing`.
    pub fn influence(&self, spacing: f64) -> Aabb {
        let reach = REACH_CELLS * spacing;
        let column = |rect: Rect| Aabb { rect: rect.padded(reach), span: Span::ALL };
        let mut bounds = match &self.source {
            Source::Heights(source, _) => column(source.extent()),
            Source::Land(source) => column(source.extent()),
            Source::Volume(source, blend) => source.bounds(reach + f64::from(blend.fillet())),
            Source::Paint(source) => column(source.extent()),
            Source::Edits(_) => Aabb::ALL,
        };
        if let Some(mask) = &self.mask {
            bounds.rect = bounds.rect.intersection(mask.extent().padded(reach));
        }
        bounds
    }

    /// Whether it can put ground where there was none.
    pub fn makes_ground(&self) -> bool {
        match self.source {
            Source::Heights(_, blend) => blend.makes_ground(),
            Source::Volume(_, blend) => matches!(blend, VolumeBlend::Add { .. }),
            Source::Land(_) => true,
            Source::Paint(_) => false,
            Source::Edits(ref source) => !source.added_area().is_empty(),
        }
    }

    /// Where it can do that.
    pub(crate) fn ground_area(&self) -> Rect {
        match &self.source {
            Source::Edits(source) => source.added_area(),
            _ if self.makes_ground() => self.influence(0.0).rect,
            _ => Rect::EMPTY,
        }
    }

    pub(crate) fn sharp(&self) -> Option<&dyn SharpShape> {
        match &self.source {
            Source::Volume(source, blend @ (VolumeBlend::Add { .. } | VolumeBlend::Subtract { .. }))
                if self.mask.is_none() && blend.fillet() == 0.0 =>
            {
                source.sharp()
            }
            _ => None,
        }
    }

    pub(crate) fn mask_weights(&self, grid: &Grid) -> Option<Vec<f32>> {
        self.mask.as_ref().map(|mask| mask.weights(grid))
    }
}

impl fmt::Debug for Layer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = out.debug_struct("Layer");
        match &self.source {
            Source::Heights(_, blend) => fields.field("heights", blend),
            Source::Volume(_, blend) => fields.field("volume", blend),
            Source::Land(_) | Source::Paint(_) | Source::Edits(_) => &mut fields,
        };
        fields.field("mask", &self.mask).field("material", &self.material).finish_non_exhaustive()
    }
}
