//! The changes that can be made to a map, as plain data.

use serde::{Deserialize, Serialize};

use crate::{Brush, CellRect, Cut, Edge, MAX_CELL, Pin, RampSite, SelectorError};

/// The most cells that one command may cover.
pub const MAX_STROKE_CELLS: u64 = 4096 * 4096;

/// One change. Places are `[column, row]`, and sets and bricks go by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase", deny_unknown_fields, expecting = "an object with a `command`")]
pub enum Command {
    /// Gives a set to every corner of some cells.
    Paint {
        /// The set.
        set: String,
        /// Two opposite cells of a rectangle, both included.
        cells: [i32; 4],
        /// How their bricks are picked.
        #[serde(default)]
        brush: Brush,
        /// Whether each cliff that it makes gets a ramp.
        #[serde(default)]
        passable: bool,
        /// Whether to lay a ring of each set that lies between it and its surroundings.
        #[serde(default)]
        rings: bool,
    },
    /// Gives a set to a corner, and to all that are joined to it by the set that it has now.
    Fill {
        /// The set.
        set: String,
        /// The corner.
        at: [i32; 2],
        /// How their bricks are picked.
        #[serde(default)]
        brush: Brush,
        /// Whether each cliff that it makes gets a ramp.
        #[serde(default)]
        passable: bool,
    },
    /// Takes away the ground of some cells.
    Erase {
        /// Two opposite cells of a rectangle, both included.
        cells: [i32; 4],
    },
    /// Pins a brick, and gives its sets to its corners.
    Place {
        /// The brick.
        brick: String,
        /// The north-west cell of its rectangle, once it is turned.
        at: [i32; 2],
        /// Quarter turns anticlockwise, seen from above.
        #[serde(default)]
        turn: i32,
        /// Whether its east and west change places first.
        #[serde(default)]
        flip: bool,
    },
    /// Removes the brick that is pinned over a cell. Its corners stay.
    Unpin {
        /// The cell.
        at: [i32; 2],
    },
    /// Chooses where a transition crosses an edge.
    Cut {
        /// The corners at its ends.
        edge: [i32; 4],
        /// `None` leaves it to chance.
        cut: Option<Cut>,
    },
    /// Makes the cliff on an edge passable, or not.
    Ramp {
        /// The corners at its ends.
        edge: [i32; 4],
        /// `None` restores the cliff. Left out of JSON, it is the default ramp.
        #[serde(default = "Ramp::wanted")]
        ramp: Option<Ramp>,
    },
}

/// A way up a cliff.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a ramp such as {\"width\": 12}")]
pub struct Ramp {
    /// How far east or south of its edge it crosses the cliff, in cells; `None` is near the edge.
    pub position: Option<f32>,
    /// In the world's metres; `None` is the transition's.
    pub width: Option<f32>,
}

impl Ramp {
    /// The farthest that a position can be from 0.
    pub const MAX_POSITION: f32 = 0.3;
    /// The widest that a ramp can be, in cells.
    pub const MAX_WIDTH: f32 = 0.6;

    fn wanted() -> Option<Self> {
        Some(Self::default())
    }
}

/// What a command did.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// No cell outside this has another brick or shape than before.
    pub dirty: CellRect,
    /// The pinned bricks that it had to remove.
    pub unpinned: Vec<Pin>,
    /// The ramps that it asked for.
    pub ramps: Vec<RampSite>,
    /// The edges that lost their ramps, since it moved their cliffs or made those too high.
    pub shut: Vec<Edge>,
}

/// Why a command was refused. It has then changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    /// A name is not in the kit, or a value is out of range.
    #[error("{0}")]
    Invalid(String),
    /// A filter is wrong.
    #[error(transparent)]
    Filter(#[from] SelectorError),
    /// A place is too far out.
    #[error("columns and rows must be within ±{MAX_CELL}")]
    TooFar,
    /// It covers too much.
    #[error("it covers over {MAX_STROKE_CELLS} cells, which is the most that one command may")]
    TooLarge,
    /// A ramp could not be walked.
    #[error(
        "the ramp on {edge} (at x {:.0}, z {:.0}) would climb {rise:.1} m from {}, and the agent can walk {most:.1} m in one cell; put a set between them, or leave it a cliff",
        place[0], place[1], sets.join(" to ")
    )]
    RampTooHigh {
        /// Its edge.
        edge: Edge,
        /// The middle of that, in metres.
        place: [f64; 2],
        /// The lower and the higher set.
        sets: [String; 2],
        /// Metres.
        rise: f64,
        /// The highest ramp, in metres.
        most: f64,
    },
}
