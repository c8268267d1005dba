//! A kit, a map and their settings, and what follows from them edge by edge.

use std::sync::Arc;

use glam::DVec2;
use landwright_field::Rect;
use landwright_field::math::derive_seed;

use crate::edit::REACH;
use crate::{Axis, Cell, CellRect, Cut, Edge, EditError, Kit, MAX_CELL, Map, Pin, Ramp, SetId};

/// A ramp climbs this share of what a straight slope at the agent's limit would over one cell.
/// Its ends are rounded, which makes its middle a quarter steeper, and the rest is for the ground.
const RAMP_SHARE: f64 = 0.6;

/// How a world uses its kit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Varies every choice that is left to chance.
    pub seed: u64,
    /// The side of a cell, in metres.
    pub cell_size: f64,
    /// How far the grid is bent, so that it does not show: 0 is not at all, 1 is usual, 2 the most.
    pub warp: f32,
    /// The steepest ground that the agent walks, in degrees.
    pub agent_slope: f64,
}

/// A land of bricks. Cloning takes a cheap snapshot.
#[derive(Clone, Debug)]
pub struct Bricks {
    pub(crate) kit: Arc<Kit>,
    pub(crate) map: Arc<Map>,
    pub(crate) settings: Settings,
    bounds: CellRect,
}

/// A ramp, with nothing left to chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RampSite {
    /// The edge that it follows.
    pub edge: Edge,
    /// The corners at its foot and its head.
    pub ends: [Cell; 2],
    /// Their sets.
    pub sets: [SetId; 2],
    /// How far east or south of the edge it crosses the cliff, in cells.
    pub position: f32,
    /// In cells.
    pub width: f32,
}

/// What a random choice decides.
#[derive(Clone, Copy)]
pub(crate) enum Chance {
    Brick,
    Pose,
    Cut(Axis),
    Ramp(Axis),
}

impl Bricks {
    /// Joins a kit and a map that was made for it.
    pub fn new(kit: Arc<Kit>, map: Map, settings: Settings) -> Self {
        Self { kit, bounds: map.bounds(), map: Arc::new(map), settings }
    }

    /// The same kit and settings with another map.
    pub fn with_map(&self, map: Map) -> Self {
        Self::new(self.kit.clone(), map, self.settings)
    }

    /// Its kit.
    pub fn kit(&self) -> &Kit {
        &self.kit
    }

    /// Its map.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The least rectangle that holds every cell with ground.
    pub fn bounds(&self) -> CellRect {
        self.bounds
    }

    /// The world's metres in one of the kit's.
    pub fn scale(&self) -> f64 {
        self.settings.cell_size / f64::from(self.kit.cell_size())
    }

    /// Where a corner lies, in metres.
    pub fn position(&self, corner: Cell) -> DVec2 {
        corner.as_dvec2() * self.settings.cell_size
    }

    /// The middle of an edge, in metres.
    pub fn middle(&self, edge: Edge) -> DVec2 {
        let [from, to] = edge.ends().map(|corner| self.position(corner));
        from.midpoint(to)
    }

    /// The area of some cells.
    pub fn area(&self, cells: CellRect) -> Rect {
        if cells.is_empty() {
            Rect::EMPTY
        } else {
            Rect { min: self.position(cells.first), max: self.position(cells.last + 1) }
        }
    }

    /// The cell that a point lies in.
    pub fn cell_at(&self, point: DVec2) -> Cell {
        let limit = DVec2::splat(f64::from(MAX_CELL + 8));
        (point / self.settings.cell_size).floor().clamp(-limit, limit).as_ivec2()
    }

    /// The cells within [`Bricks::bounds`] that an area touches.
    pub fn cells_in(&self, area: Rect) -> CellRect {
        CellRect { first: self.cell_at(area.min), last: self.cell_at(area.max) }.intersection(self.bounds)
    }

    /// The cells that a pinned brick covers.
    pub fn cells_of(&self, pin: Pin) -> impl Iterator<Item = Cell> {
        let footprint = &self.kit.brick(pin.brick).footprint;
        footprint.cells().map(move |cell| pin.at + pin.pose.place_cell(cell, footprint.size))
    }

    /// The cut on an edge, which means something only if its corners differ.
    pub fn cut(&self, edge: Edge) -> Cut {
        let by_chance = || if self.chance(edge.corner, Chance::Cut(edge.axis)) & 1 == 0 { Cut::Near } else { Cut::Far };
        self.map.choice(edge).cut.unwrap_or_else(by_chance)
    }

    /// The ramp on an edge, if it has a cliff that is passable.
    pub fn ramp(&self, edge: Edge) -> Option<RampSite> {
        let (mut ends, Ramp { position, width }) = (edge.ends(), wanted_ramp(&self.map, edge)?);
        let mut sets = [self.map.set(ends[0])?, self.map.set(ends[1])?];
        if sets[0] > sets[1] {
            (ends, sets) = ([ends[1], ends[0]], [sets[1], sets[0]]);
        }
        let tiers = sets.map(|set| self.kit.tier(set));
        let beside = edge.cells().map(|cell| self.map.corners(cell));
        if tiers[0] == tiers[1] || beside == [None; 2] {
            return None;
        }
        // It keeps away from the rim, and from a third tier, whose cliff must stay whole.
        let [before, after] = beside.map(|corners| {
            let is_free = corners.is_some_and(|corners| corners.iter().all(|set| tiers.contains(&self.kit.tier(*set))));
            if is_free { Ramp::MAX_POSITION } else { 0.0 }
        });
        let by_chance = (self.chance(edge.corner, Chance::Ramp(edge.axis)) % 257) as f32 / 1024.0 - 0.125;
        let usual = self.kit.transition(sets).ramp_width.map_or(1.0 / 7.0, |width| width / self.kit.cell_size());
        Some(RampSite {
            edge,
            ends,
            sets,
            position: position.unwrap_or(by_chance).clamp(-before, after),
            width: width.map_or(usual, |metres| metres / self.settings.cell_size as f32).min(Ramp::MAX_WIDTH),
        })
    }

    /// Every ramp that touches `cells`, in rows from the north.
    pub fn ramps(&self, cells: CellRect) -> Vec<RampSite> {
        let sites = self.map.regions().into_iter().flat_map(|region| self.map.sites(region));
        let mut edges: Vec<_> = sites.flat_map(|(corner, _)| Edge::around_corner(corner)).collect();
        edges.retain(|edge| edge.cells().iter().any(|cell| cells.contains(*cell)));
        edges.sort_by_key(|edge| (edge.corner.y, edge.corner.x, edge.axis as u8));
        edges.dedup();
        edges.into_iter().filter_map(|edge| self.ramp(edge)).collect()
    }

    /// Refuses a ramp that is too high for the agent.
    pub fn check_ramp(&self, ramp: &RampSite) -> Result<(), EditError> {
        let slope = libm::tan(self.settings.agent_slope.min(60.0).to_radians());
        let (rise, most) =
            (f64::from(self.kit.rise(ramp.sets)) * self.scale(), RAMP_SHARE * slope * self.settings.cell_size);
        if rise <= most {
            return Ok(());
        }
        let place = self.middle(ramp.edge).into();
        let sets = ramp.sets.map(|set| self.kit.set(set).name.clone());
        Err(EditError::RampTooHigh { edge: ramp.edge, place, sets, rise, most })
    }

    /// A hash of all that the map says that can shape an area. It holds only within one build of the program.
    pub fn fingerprint(&self, area: Rect) -> u64 {
        self.map.fingerprint(CellRect { first: self.cell_at(area.min), last: self.cell_at(area.max) }.padded(REACH + 1))
    }

    /// Random bits that depend only on the seed and the arguments.
    pub(crate) fn chance(&self, place: Cell, chance: Chance) -> u64 {
        let salt = match chance {
            Chance::Brick => 0,
            Chance::Pose => 1,
            Chance::Cut(axis) => 2 + axis as u64,
            Chance::Ramp(axis) => 4 + axis as u64,
        };
        // Columns and rows fit in 24 bits.
        let [column, row] = place.to_array().map(|index| index as u64 & 0xFF_FFFF);
        derive_seed(self.settings.seed, salt << 48 | row << 24 | column)
    }
}

/// The ramp that an edge gets if it has a cliff.
fn wanted_ramp(map: &Map, edge: Edge) -> Option<Ramp> {
    let [first, second] = edge.ends().map(|corner| map.site(corner));
    let [outwards, back] = edge.open_sides();
    first.edges[edge.axis as usize].ramp.or((first.open[outwards] || second.open[back]).then(Ramp::default))
}
