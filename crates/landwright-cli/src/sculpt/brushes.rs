//! The brushes' arguments.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use landwright::sculpt::{self, Area, Command, Shape, Stamp, Touch};
use landwright::{Error, World};

use crate::arguments::numbers;

#[derive(Subcommand)]
pub enum Brush {
    /// Make a shape air
    Dig(Carve),
    /// Make a shape solid
    Add(Carve),
    /// Lift the ground
    Raise(Lift),
    /// Sink the ground
    Lower(Lift),
    /// Draw the ground to one height
    Flatten {
        #[command(flatten)]
        area: AreaArguments,
        /// The height [default: the sphere's, or the ground's at the circle's middle]
        #[arg(long, value_name = "Y", allow_hyphen_values = true)]
        height: Option<f64>,
    },
    /// Make an even slope between two points
    Ramp {
        /// One end; without a Y it is on the ground
        #[arg(long, value_name = "X,[Y,]Z", allow_hyphen_values = true, value_parser = end)]
        from: End,
        /// The other
        #[arg(long, value_name = "X,[Y,]Z", allow_hyphen_values = true, value_parser = end)]
        to: End,
        /// The width of its level part
        #[arg(long, value_name = "M", default_value_t = 6.0, allow_hyphen_values = true)]
        width: f64,
        #[command(flatten)]
        touch: TouchArguments,
    },
    /// Even out the ground, and what was dug or added
    Smooth(Ball),
    /// Lay a material on the ground from above
    Paint {
        #[command(flatten)]
        area: AreaArguments,
        /// The material
        #[arg(long, value_name = "NAME")]
        material: String,
    },
    /// Give a material to every surface within a shape, such as a cave's walls
    Coat {
        #[command(flatten)]
        shape: ShapeArguments,
        /// The material
        #[arg(long, value_name = "NAME")]
        material: String,
    },
    /// Take this layer's edits away
    Restore(Ball),
    /// Read brushes as JSON lines, and carry out all of them as one stroke or none
    Apply,
    /// Take back the last stroke
    Undo,
    /// Carry out again the last stroke that was undone
    Redo,
}

#[derive(Args)]
pub struct Carve {
    #[command(flatten)]
    shape: ShapeArguments,
    /// What it is made of, or walled with [default: what is painted there]
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("form").required(true))]
pub struct ShapeArguments {
    /// A centre and a radius
    #[arg(long, value_name = "X,Y,Z,R", allow_hyphen_values = true, value_parser = numbers::<4>, group = "form")]
    sphere: Option<[f64; 4]>,
    /// A centre, and the lengths along X, Y and Z
    #[arg(long = "box", value_name = "X,Y,Z,W,H,D", allow_hyphen_values = true, value_parser = numbers::<6>, group = "form")]
    cuboid: Option<[f64; 6]>,
    /// Two ends and a radius
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1,R", allow_hyphen_values = true, value_parser = numbers::<7>, group = "form")]
    capsule: Option<[f64; 7]>,
    /// The one cube of a cubic world that holds a point
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>, group = "form")]
    block: Option<[f64; 3]>,
    /// Degrees by which the box is turned anticlockwise, seen from above
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, conflicts_with_all = ["sphere", "capsule", "block"])]
    turn: Option<f64>,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("round").required(true))]
pub struct Ball {
    /// A place on the ground and a radius
    #[arg(long, value_name = "X,Z,R", allow_hyphen_values = true, value_parser = numbers::<3>, group = "round")]
    circle: Option<[f64; 3]>,
    /// The same with a height
    #[arg(long, value_name = "X,Y,Z,R", allow_hyphen_values = true, value_parser = numbers::<4>, group = "round")]
    sphere: Option<[f64; 4]>,
    #[command(flatten)]
    touch: TouchArguments,
}

#[derive(Args)]
pub struct AreaArguments {
    #[command(flatten)]
    ball: Ball,
    /// A grey picture that varies the strength over the square around the circle
    #[arg(long, value_name = "FILE")]
    stamp: Option<PathBuf>,
    /// Degrees by which the stamp is turned anticlockwise, seen from above
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, requires = "stamp")]
    turn: Option<f64>,
}

#[derive(Args)]
pub struct Lift {
    #[command(flatten)]
    area: AreaArguments,
    /// How far, at full strength [default: a quarter of the radius]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    by: Option<f64>,
}

#[derive(Args, Clone, Copy)]
pub struct TouchArguments {
    /// How much of its effect it has, from 0 to 1
    #[arg(long, value_name = "S", default_value_t = Touch::default().strength, allow_hyphen_values = true)]
    strength: f64,
    /// The outer share over which it fades, from 0 to 1
    #[arg(long, value_name = "F", default_value_t = Touch::default().falloff, allow_hyphen_values = true)]
    falloff: f64,
}

/// An x and a z, and perhaps a y.
#[derive(Clone, Copy)]
pub struct End([f64; 2], Option<f64>);

fn end(text: &str) -> Result<End, &'static str> {
    let end = numbers(text).map(|at| End(at, None)).or(numbers(text).map(|[x, y, z]| End([x, z], Some(y))));
    end.map_err(|_| "expected X,Z or X,Y,Z")
}

impl Brush {
    /// `None` for `apply`, whose commands are read.
    pub fn command(&self, world: &World) -> Result<Option<Command>, Error> {
        Ok(Some(match self {
            Self::Dig(Carve { shape, material }) => {
                Command::Dig { shape: shape.shape(world), material: material.clone() }
            }
            Self::Add(Carve { shape, material }) => {
                Command::Add { shape: shape.shape(world), material: material.clone() }
            }
            Self::Coat { shape, material } => Command::Coat { shape: shape.shape(world), material: material.clone() },
            Self::Raise(Lift { area, by }) | Self::Lower(Lift { area, by }) => {
                let (area, sign) = (area.area()?, if matches!(self, Self::Raise(_)) { 1.0 } else { -1.0 });
                Command::Raise { height: sign * by.unwrap_or(area.radius / 4.0), area }
            }
            Self::Flatten { area, height } => {
                let End(at, y) = area.ball.middle().0;
                Command::Flatten { area: area.area()?, height: End(at, height.or(y)).point(world)?[1] }
            }
            Self::Ramp { from, to, width, touch } => {
                Command::Ramp { from: from.point(world)?, to: to.point(world)?, width: *width, touch: touch.touch() }
            }
            Self::Smooth(ball) | Self::Restore(ball) => {
                let ((middle, radius), touch) = (ball.middle(), ball.touch.touch());
                let centre = middle.point(world)?;
                if matches!(self, Self::Smooth(_)) {
                    Command::Smooth { centre, radius, touch }
                } else {
                    Command::Restore { centre, radius, touch }
                }
            }
            Self::Paint { area, material } => Command::Paint { area: area.area()?, material: material.clone() },
            Self::Undo => Command::Undo,
            Self::Redo => Command::Redo,
            Self::Apply => return Ok(None),
        }))
    }
}

impl ShapeArguments {
    fn shape(&self, world: &World) -> Shape {
        match (self.sphere, self.cuboid, self.capsule) {
            (Some([x, y, z, radius]), ..) => Shape::Sphere { centre: [x, y, z], radius },
            (_, Some([x, y, z, size @ ..]), _) => {
                Shape::Box { centre: [x, y, z], size, turn: self.turn.unwrap_or(0.0) }
            }
            (.., Some([x, y, z, to @ .., radius])) => Shape::Capsule { from: [x, y, z], to, radius },
            _ => Shape::Block { at: self.block.expect("clap needs a shape"), size: world.cell_size(0) },
        }
    }
}

impl Ball {
    /// With the radius.
    fn middle(&self) -> (End, f64) {
        let circle = self.circle.map(|[x, z, radius]| (End([x, z], None), radius));
        circle.or(self.sphere.map(|[x, y, z, radius]| (End([x, z], Some(y)), radius))).expect("clap needs one")
    }
}

impl AreaArguments {
    fn area(&self) -> Result<Area, Error> {
        let ((End(at, _), radius), stamp) =
            (self.ball.middle(), self.stamp.as_ref().map(sculpt::read_stamp).transpose()?);
        let stamp = stamp.map(|stamp| Stamp { turn: self.turn.unwrap_or(0.0), ..stamp });
        Ok(Area { at, radius, touch: self.ball.touch.touch(), stamp })
    }
}

impl TouchArguments {
    fn touch(self) -> Touch {
        Touch { strength: self.strength, falloff: self.falloff }
    }
}

impl End {
    fn point(self, world: &World) -> Result<[f64; 3], Error> {
        let Self([x, z], y) = self;
        let no_ground = || Error::Refused {
            subject: format!("{x},{z}"),
            cause: "there is no ground there, so give a Y too".into(),
        };
        Ok([x, y.or_else(|| world.height(x, z)).ok_or_else(no_ground)?, z])
    }
}
