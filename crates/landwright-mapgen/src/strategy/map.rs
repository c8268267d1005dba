//! A finished map.

use glam::Vec2;
use serde::Serialize;

use super::Fairness;
use super::graph::{Role, Terrain};
use crate::Plane;
use crate::cave::{Board, State};

/// A finished map. Lengths are tiles, and the first tile's middle is at (0.5, 0.5).
#[derive(Clone, Debug, PartialEq)]
pub struct StrategyMap {
    /// The seed that it was made from.
    pub seed: u64,
    /// How many players it is for.
    pub players: usize,
    /// Its tiles.
    pub tiles: Plane<Tile>,
    /// Its zones.
    pub zones: Vec<Zone>,
    /// All the ways between them.
    pub passages: Vec<Passage>,
    /// What stands on it. The players' first towns come first, in order.
    pub objects: Vec<Object>,
    /// Lines through the middles of tiles.
    pub roads: Vec<Vec<Vec2>>,
    /// How evenly it treats the players.
    pub fairness: Fairness,
    /// What the user should know of it, a line each.
    pub notes: Vec<String>,
}

/// One square of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Its place in [`StrategyMap::zones`]; `None` round the rim.
    pub zone: Option<u8>,
    /// Whether it can be walked on.
    pub ground: Ground,
    /// The height of its middle above the water, under any rock.
    pub altitude: f32,
}

/// What covers a tile. Only open ground can be walked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// Nothing.
    Open,
    /// Rock within a zone.
    Crag,
    /// A lake within a zone, or the sea round them all.
    Water,
    /// Rock that keeps zones apart.
    Border,
}

/// A part of a map that can be entered only through its passages.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Zone {
    /// A template's number for it, or one of `home`, `field`, `frontier`, `vault` and `middle`.
    pub name: String,
    /// What it is for.
    pub role: Role,
    /// The player, from 1, whose share of the map it is part of.
    pub player: Option<usize>,
    /// What its ground is.
    pub terrain: Terrain,
    /// How many of its tiles are open.
    pub open_tiles: usize,
    /// A place near its middle.
    #[serde(skip)]
    pub at: Vec2,
}

/// How a passage leads from one zone to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Way {
    /// Through a gap in their border, one tile wide.
    Gate,
    /// Anywhere that they meet.
    Wide,
    /// Through two portals.
    Portal,
}

/// A way between two zones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Passage {
    /// Their places in [`StrategyMap::zones`].
    pub zones: [usize; 2],
    /// How it leads there.
    pub way: Way,
    /// The strength of its guard, or 0.
    pub guard: u32,
    /// Whether a road leads through it.
    pub road: bool,
    /// Where it crosses the border, or where its first portal is.
    #[serde(skip)]
    pub at: Vec2,
}

/// What an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum ObjectKind {
    Town,
    Mine,
    Treasure,
    Guard,
    Portal,
}

impl ObjectKind {
    /// In lower case.
    pub fn name(self) -> &'static str {
        ["town", "mine", "treasure", "guard", "portal"][self as usize]
    }
}

/// Something that stands on open ground. None blocks the way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Object {
    /// What it is.
    pub kind: ObjectKind,
    /// Where it stands.
    #[serde(skip)]
    pub at: Vec2,
    /// Its zone's place in [`StrategyMap::zones`].
    pub zone: usize,
    /// The player, from 1, who starts with it: their towns, and the mines of their home.
    pub owner: Option<usize>,
    /// The player, from 1, for whom it was placed.
    pub player: Option<usize>,
    /// Objects with one number are alike: one for each player, equally far from their starts.
    pub like: Option<usize>,
    /// What a mine yields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// The worth of treasure or of a mine, or the strength of a guard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<u32>,
    /// The place of its guard in [`StrategyMap::objects`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard: Option<usize>,
    /// The place there of a portal's other end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<usize>,
}

/// What a map is like as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Measures {
    /// How many tiles are open.
    pub open_tiles: usize,
    /// How much of that is roomy; see [`crate::cave::Measures::openness`].
    pub openness: f64,
    /// How many zones it has.
    pub zones: usize,
    /// The mean number of passages that a zone has.
    pub passages_per_zone: f64,
    /// How many pairs of portals it has.
    pub portals: usize,
    /// How many towns it has.
    pub towns: usize,
    /// How many mines it has.
    pub mines: usize,
    /// The worth of all treasure.
    pub treasure_value: u64,
    /// The strength of all guards.
    pub guard_strength: u64,
}

impl StrategyMap {
    /// Its rock as a board: crags are solid, borders are locked, and water takes the state that is given.
    pub fn board(&self, water: State) -> Board {
        let state = |at| [State::Open, State::Solid, water, State::LockedSolid][self.tiles[at].ground as usize];
        Board::from_fn(self.tiles.size().as_u64vec2().into(), state).expect("a map is within the limits")
    }

    /// Measures it.
    pub fn measures(&self) -> Measures {
        let of_kind = |kind| self.objects.iter().filter(move |object| object.kind == kind);
        let total = |kind| of_kind(kind).filter_map(|object| object.value).map(u64::from).sum();
        Measures {
            open_tiles: self.zones.iter().map(|zone| zone.open_tiles).sum(),
            openness: self.board(State::Solid).measures().openness,
            zones: self.zones.len(),
            passages_per_zone: 2.0 * self.passages.len() as f64 / self.zones.len() as f64,
            portals: of_kind(ObjectKind::Portal).count() / 2,
            towns: of_kind(ObjectKind::Town).count(),
            mines: of_kind(ObjectKind::Mine).count(),
            treasure_value: total(ObjectKind::Treasure),
            guard_strength: total(ObjectKind::Guard),
        }
    }
}

impl Object {
    pub(super) fn new(kind: ObjectKind, at: Vec2, zone: usize) -> Self {
        Self {
            kind,
            at,
            zone,
            owner: None,
            player: None,
            like: None,
            resource: None,
            value: None,
            guard: None,
            exit: None,
        }
    }
}
