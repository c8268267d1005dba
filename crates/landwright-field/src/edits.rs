//! Layers that hold changes to whatever lies under them, as sculpting does.

use crate::{Block, Coat, Grid, MaterialId, Rect, Span};

/// A source of edits. Its heights and paint act at its place in the stack, and its clamps after all volumes.
pub trait EditLayer: Send + Sync {
    /// The area in which its clamps may make something solid.
    fn added_area(&self) -> Rect;

    /// For each column, the `[keep, rise]` that takes a height to `keep × height + rise`. `None` leaves all alone.
    fn heights(&self, grid: &Grid) -> Option<Vec<[f32; 2]>>;

    /// The heights outside which it has no clamp over `grid`.
    fn spans(&self, grid: &Grid) -> Vec<Span>;

    /// Writes its clamps for a block. They start as ones that have no effect.
    fn clamps(&self, block: &Block, clamps: &mut Clamps);

    /// Its coats over `grid`, lowest first.
    fn coats(&self, grid: &Grid) -> Vec<Coat>;
}

/// Bounds on the density of a block's samples: raising the least digs, and lowering the most adds.
pub struct Clamps {
    /// For each sample; minus [`NO_EFFECT`](crate::NO_EFFECT) for none.
    pub least: Vec<f32>,
    /// For each sample; [`NO_EFFECT`](crate::NO_EFFECT) for none.
    pub most: Vec<f32>,
    /// Samples with a material, and whether that shows even where the bounds do not make the surface.
    pub materials: Vec<(usize, MaterialId, bool)>,
}
