//! Sculpting: brushes, the layers of edits that they make, and those layers' files.
//!
//! A layer never holds ground, only what is done to whatever ground lies under it: heights are
//! scaled and shifted, densities are held between two bounds, and paint is laid on. Each of those
//! composes with itself, so any number of edits take the room and the time of one.
//!
//! A [`Sculpt`] is one immutable state of a layer. A [`Session`] makes new states from
//! [`Command`]s, keeps the earlier ones for undo, and saves them.

mod brush;
mod command;
mod error;
mod file;
mod layer;
mod node;
mod region;
mod sculpt;
mod session;
mod texel;
mod tree;
mod vault;

pub use brush::Surroundings;
pub use command::{Area, Command, MAX_BRUSH_SIZE, MAX_STAMP_SIDE, Shape, Stamp, Touch};
pub use error::{SculptError, UNREADABLE};
pub use file::FORMAT;
pub use layer::SculptLayer;
pub use sculpt::Sculpt;
pub use session::{MAX_UNDO, Session};
