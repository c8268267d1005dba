//! The maps and edge profiles of NeL Ligo, the tool that built Ryzom.
//!
//! Its X is east, its Y north and its Z up, and a cell is 160 m wide.

mod land;
mod profile;
mod stream;

pub use land::{Land, LandCell, MAX_LAND_CELLS};
pub use profile::{Profile, material_edge, transition_edges};

/// The side of a cell in metres, which the files do not store.
pub const CELL_SIZE: f64 = 160.0;
