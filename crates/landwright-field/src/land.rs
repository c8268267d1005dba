//! Ground that is more than one height a column: it has walls, solids and paint of its own.

use glam::DVec2;

use crate::{Block, Coat, Grid, MaterialId, Rect, Span, Volume, VolumeBlend};

/// A source of whole landscapes. Where it has ground, it replaces the ground below it.
pub trait LandLayer: Send + Sync {
    /// The area outside which it has no ground.
    fn extent(&self) -> Rect;

    /// A few areas that hold all its ground, and less of its voids than its extent does.
    fn areas(&self) -> Vec<Rect>;

    /// The farthest that a [`Pad`] lies from its anchor, in metres.
    fn pad_reach(&self) -> f64;

    /// Does the 2D work for `grid`.
    fn survey(&self, grid: &Grid) -> Land<'_>;
}

/// What a [`LandLayer`] gives for a grid.
pub struct Land<'a> {
    /// The highest ground of each column. Columns without ground continue the nearest ground.
    pub top: Vec<f32>,
    /// Whether each column has ground.
    pub covered: Vec<bool>,
    /// Further heights for each column, which later height layers move just as they move `top`.
    pub sheets: Vec<Vec<f32>>,
    /// The rest of it, which is asked for only when needed.
    pub body: Box<dyn Body + 'a>,
}

/// The parts of a [`Land`] that are not heights.
pub trait Body {
    /// The places that must stay level, in an order that does not depend on the grid.
    fn pads(&self) -> Vec<Pad>;

    /// How far each column follows the layers that add and subtract heights, from 0 to 1; `None` means 1.
    fn give(&self) -> Option<Vec<f32>>;

    /// The heights at which the ground's surface can lie, or `None` if it is the top everywhere.
    fn span(&self, sheets: &[Vec<f32>]) -> Option<Span>;

    /// Writes the density of ground that has a [`Body::span`]. A column without a wall must get
    /// exactly its height above the top.
    fn fill(&self, sheets: &[Vec<f32>], block: &Block, density: &mut [f32]);

    /// The shapes to add and subtract, in order.
    fn solids(&self, sheets: &[Vec<f32>]) -> Vec<LandSolid>;

    /// Its paint, lowest coat first.
    fn coats(&self) -> Vec<Coat>;
}

/// A place that later layers raise or lower as a whole, by what they give at its anchor.
#[derive(Clone, Debug)]
pub struct Pad {
    /// Where those layers are read, or `None` if they must not move it.
    pub anchor: Option<DVec2>,
    /// Columns, each with how firmly it is held. A column's holds add up to 1 at most.
    pub holds: Vec<(usize, f32)>,
}

/// A shape that belongs to a [`Land`].
pub struct LandSolid {
    /// The columns that it touches.
    pub grid: Grid,
    /// Its distances over those.
    pub volume: Volume<'static>,
    /// Whether it adds or subtracts.
    pub blend: VolumeBlend,
    /// What it is made of, if not what is painted there.
    pub material: Option<MaterialId>,
}
