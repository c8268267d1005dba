//! The changes that can be made to a layer, as plain data. Lengths are metres.

use serde::{Deserialize, Serialize};

/// The greatest radius, side or length of a brush.
pub const MAX_BRUSH_SIZE: f64 = 10_000.0;
/// The most pixels along a stamp's side.
pub const MAX_STAMP_SIDE: usize = 4096;

/// One change. Materials go by name. Programs that carry out the same commands on the same world get the same ground, to the bit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase", deny_unknown_fields, expecting = "an object with a `command`")]
#[non_exhaustive]
pub enum Command {
    /// Makes a shape air.
    Dig {
        /// What is dug.
        shape: Shape,
        /// What its walls are made of, if not what is painted there.
        material: Option<String>,
    },
    /// Makes a shape solid.
    Add {
        /// What is added.
        shape: Shape,
        /// What it is made of, if not what is painted there.
        material: Option<String>,
    },
    /// Gives a material to every surface within a shape, such as the walls of a cave.
    Coat {
        /// Where.
        shape: Shape,
        /// The material.
        material: String,
    },
    /// Lifts the ground.
    Raise {
        /// Where.
        area: Area,
        /// How far, at full strength. Less than 0 lowers it.
        height: f64,
    },
    /// Draws the ground to one height, and takes away what was dug or added near that.
    Flatten {
        /// Where.
        area: Area,
        /// The height.
        height: f64,
    },
    /// As [`Command::Flatten`], to an even slope between two points.
    Ramp {
        /// One end.
        from: [f64; 3],
        /// The other.
        to: [f64; 3],
        /// The width of its level part. Its falloff lies outside that.
        width: f64,
        /// How it is pressed.
        #[serde(default)]
        touch: Touch,
    },
    /// Evens out the ground and the shapes within a sphere.
    Smooth {
        /// The sphere's centre.
        centre: [f64; 3],
        /// Its radius.
        radius: f64,
        /// How it is pressed.
        #[serde(default)]
        touch: Touch,
    },
    /// Lays a material on the ground, as seen from above.
    Paint {
        /// Where.
        area: Area,
        /// The material.
        material: String,
    },
    /// Takes this layer's edits away: its shapes within a sphere, and its heights and paint under and over that.
    /// Shapes do not fade, but go wherever it has over half its effect.
    Restore {
        /// The sphere's centre.
        centre: [f64; 3],
        /// Its radius.
        radius: f64,
        /// How it is pressed.
        #[serde(default)]
        touch: Touch,
    },
    /// Starts a stroke: the commands up to its end are undone as one, and saved as one.
    Begin,
    /// Ends that stroke.
    End,
    /// Takes back the last stroke.
    Undo,
    /// Carries out again the last stroke that was undone.
    Redo,
}

/// A solid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Shape {
    /// A ball.
    Sphere {
        /// Its middle.
        centre: [f64; 3],
        /// Its radius.
        radius: f64,
    },
    /// An upright box.
    Box {
        /// Its middle.
        centre: [f64; 3],
        /// Its length along x, y and z.
        size: [f64; 3],
        /// Degrees anticlockwise, seen from above.
        #[serde(default)]
        turn: f64,
    },
    /// The points near a line.
    Capsule {
        /// One end of the line.
        from: [f64; 3],
        /// The other.
        to: [f64; 3],
        /// How near.
        radius: f64,
    },
    /// The one cube of a cubic world that holds a point.
    Block {
        /// The point.
        at: [f64; 3],
        /// The world's `resolution.height`.
        size: f64,
    },
}

/// A disc on the ground, or a square if it has a stamp.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    /// The x and z of its middle.
    pub at: [f64; 2],
    /// From there to its edge.
    pub radius: f64,
    /// How it is pressed.
    #[serde(default)]
    pub touch: Touch,
    /// Varies its strength.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamp: Option<Stamp>,
}

/// How a soft brush is pressed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Touch {
    /// How much of its effect it has, from 0 to 1. The default is 1.
    pub strength: f64,
    /// The outer share of its radius over which it fades, from 0 to 1. The default is a half.
    pub falloff: f64,
}

/// A grey picture, stretched over an [`Area`] with north up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stamp {
    /// Columns and rows.
    pub size: [usize; 2],
    /// Row by row; 65,535 is full strength.
    pub values: Vec<u16>,
    /// Degrees anticlockwise, seen from above.
    #[serde(default)]
    pub turn: f64,
}

impl Default for Touch {
    fn default() -> Self {
        Self { strength: 1.0, falloff: 0.5 }
    }
}
