//! The density field that every part of Landwright reads.
//!
//! Space is right-handed and in metres: X east, Y up, Z south. Density is negative in solid
//! ground, zero counts as air, and near the surface it is roughly the distance to it.
//!
//! A [`Field`] is a stack of [`Layer`]s, sampled in two steps. [`Field::columns`] does the 2D
//! work for a [`Grid`] and learns at which heights a surface can lie. [`Columns::sample`] then
//! fills a [`Block`] of those columns with a cheap step per voxel.
//!
//! ```
//! use landwright_field::{Field, Grid, HeightBlend, Layer, Samples, layers::Flat};
//!
//! let mut field = Field::default();
//! field.push(Layer::heights(Flat { height: 2.5 }, HeightBlend::Replace));
//!
//! let columns = field.columns(Grid::chunk(1.0, [0, 0]));
//! let mut samples = Samples::default();
//! for block in columns.surface_blocks() {
//!     columns.sample(block, &mut samples);
//!     assert_eq!(samples.density()[0], block.y(0) as f32 - 2.5);
//! }
//! ```
//!
//! A sample depends only on its position and the lattice's spacing: never on the block that
//! holds it, the thread or the SIMD level. Sampling panics if a layer gives a number that is not finite.

mod bounds;
mod change;
mod columns;
pub mod dice;
mod edits;
mod field;
mod finite;
mod fold;
mod ground;
mod land;
mod lattice;
mod layer;
pub mod layers;
mod mask;
pub mod math;
mod noise;
mod paint;
mod raster;
mod samples;
pub mod scratch;
pub mod simd;

pub use bounds::{Aabb, MAX_COORDINATE, MAX_HEIGHT, Rect, Span};
pub use change::Change;
pub use columns::{Columns, Top};
pub use edits::{Clamps, EditLayer};
pub use field::Field;
pub use ground::Ground;
pub use land::{Body, Land, LandLayer, LandSolid, Pad};
pub use lattice::{Block, CHUNK_CELLS, CHUNK_SAMPLES, Grid, indices_between};
pub use layer::{
    FacePoint, HeightBlend, HeightLayer, Heights, Layer, MAX_STRAY_CELLS, MaterialId, NO_EFFECT, PaintLayer,
    REACH_CELLS, SharpShape, Volume, VolumeBlend, VolumeLayer,
};
pub use mask::{Mask, MaskPart};
pub use noise::{Noise, NoiseStyle, Warp};
pub use paint::{Band, Coat, Coats, Pigment, Surface, SurfacePoint};
pub use raster::{Raster, RasterPlacement, Texel};
pub use samples::{ExactCell, Samples};
