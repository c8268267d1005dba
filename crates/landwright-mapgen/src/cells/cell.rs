//! One cell, and its surface.

use std::fmt;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use landwright_field::math::{max, min};

use crate::SIDES;
use crate::plane::places_between;

/// The farthest that an altitude can be from 0.
pub const MAX_ALTITUDE: i32 = 9999;

/// A kind of surface, at an altitude.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// Its surface.
    pub kind: Kind,
    /// In levels.
    pub altitude: i32,
}

/// What a cell's surface is.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Level.
    Floor,
    /// A hole, right through.
    Pit,
    /// Nobody can stand here.
    Spikes,
    /// It climbs evenly, from its altitude to the next one.
    Slope(Direction),
    /// It has a game's own shape.
    Shaped(HeightFunction),
}

/// One of a cell's sides. North is towards the first row, and west to the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// To the next cell that way.
    pub fn step(self) -> IVec2 {
        SIDES[self as usize]
    }
}

/// Levels above a cell's altitude, at each point from (0, 0) in its north-west to (1, 1).
#[derive(Clone)]
pub struct HeightFunction(Arc<Bounded<dyn Fn(DVec2) -> f64 + Send + Sync>>);

struct Bounded<F: ?Sized> {
    range: [f64; 2],
    levels: F,
}

impl HeightFunction {
    /// Its values are held within the range that they have at 33 × 33 points, which leaves out any that is not a number.
    pub fn new(levels: impl Fn(DVec2) -> f64 + Send + Sync + 'static) -> Self {
        let limit = f64::from(MAX_ALTITUDE);
        let samples = places_between(IVec2::ZERO, IVec2::splat(32)).map(|at| levels(at.as_dvec2() / 32.0));
        let samples = samples.filter(|own| !own.is_nan()).map(|own| [own.clamp(-limit, limit); 2]);
        let range = samples.reduce(|[low, high], [own, _]| [low.min(own), high.max(own)]).unwrap_or_default();
        Self(Arc::new(Bounded { range, levels }))
    }
}

impl PartialEq for HeightFunction {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for HeightFunction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("HeightFunction").field(&self.0.range).finish()
    }
}

impl Cell {
    /// A floor at an altitude.
    pub fn floor(altitude: i32) -> Self {
        Self { kind: Kind::Floor, altitude }
    }

    /// A cell with a [`HeightFunction`].
    pub fn shaped(altitude: i32, levels: impl Fn(DVec2) -> f64 + Send + Sync + 'static) -> Self {
        Self { kind: Kind::Shaped(HeightFunction::new(levels)), altitude }
    }

    /// Whether it is neither a pit nor spikes.
    pub fn is_walkable(&self) -> bool {
        !matches!(self.kind, Kind::Pit | Kind::Spikes)
    }

    /// Its surface's height in levels, at a point from (0, 0) in its north-west to (1, 1).
    #[inline]
    pub fn levels_at(&self, within: DVec2) -> f64 {
        f64::from(self.altitude)
            + match &self.kind {
                Kind::Slope(towards) => 0.5 + (within - 0.5).dot(towards.step().as_dvec2()),
                Kind::Shaped(HeightFunction(own)) => {
                    min(max((own.levels)(within.clamp(DVec2::ZERO, DVec2::ONE)), own.range[0]), own.range[1])
                }
                _ => 0.0,
            }
    }

    /// The least and the most of [`Cell::levels_at`].
    pub fn level_range(&self) -> [f64; 2] {
        let above = match &self.kind {
            Kind::Slope(_) => [0.0, 1.0],
            Kind::Shaped(own) => own.0.range,
            _ => [0.0; 2],
        };
        above.map(|levels| levels + f64::from(self.altitude))
    }
}
