//! Land painted out of bricks, seamless by construction.
//!
//! A [`Kit`] holds sets, the transitions between them, and bricks. A [`Map`] holds only intent:
//! a set on each corner, cuts, ramps and pins. [`Bricks`] joins the two. It is changed by
//! [`Command`]s, decides each cell's brick from its position, and is a layer of the field.
//!
//! ```text
//!   plain   cut   plateau      Corner (column, row) is the north-west corner of
//!     +------|------+          cell (column, row). A cell with one set holds one of
//!     |      \      |          that set's bricks. A cell with several holds a
//!     |       \     |          transition, which crosses each mixed edge at its cut.
//!     +--------|----+
//!   plain     cut plateau
//! ```
//!
//! A kit's lengths are in kit metres, which the world scales by its cell size over the kit's.

mod bricks;
mod brush;
mod cells;
mod command;
mod edit;
mod fixtures;
mod kit;
mod land;
mod map;
mod ramp;
mod selector;
mod solve;

pub use bricks::{Bricks, Settings};
pub use brush::{Brush, CompiledBrush, Pick};
pub use cells::{Axis, Cell, CellRect, Cut, Edge, MAX_CELL, Pose};
pub use command::{Command, Edit, EditError, MAX_STROKE_CELLS, Ramp};
pub use fixtures::{PlacedMarker, PlacedProp};
pub use kit::{
    Brick, BrickId, BrickMarker, BrickProp, BrickSolid, Footprint, Form, Kit, KitError, MAX_BRICK_SIDE, MAX_SETS,
    Patch, Relief, Set, SetId, SetPaint, Shape, Stroke, Transition, Voxels,
};
pub use land::Standing;
pub use map::{EdgeChoice, Map, MapPatch, Pin, REGION_SIDE, Site};
pub use ramp::RampSite;
pub use selector::{Selector, SelectorError};
pub use solve::Solved;
