//! A kit, a map and their settings.

use std::sync::Arc;

use glam::DVec2;
use landwright_field::Rect;
use landwright_field::math::derive_seed;

use crate::cells::CORNERS;
use crate::edit::REACH;
use crate::{Axis, Brick, Cell, CellRect, Cut, Edge, Kit, MAX_CELL, Map, Pin, SetId};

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
    /// The narrowest ramp that the agent fits on, in metres.
    pub least_ramp_width: f32,
}

/// A land of bricks. Cloning takes a cheap snapshot.
#[derive(Clone, Debug)]
pub struct Bricks {
    pub(crate) kit: Arc<Kit>,
    pub(crate) map: Arc<Map>,
    pub(crate) settings: Settings,
    bounds: CellRect,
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

    /// The same kit and map with other settings.
    pub fn with_settings(&self, settings: Settings) -> Self {
        Self { settings, ..self.clone() }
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

    /// The corners of a pinned brick's cells, with the sets that it gives them.
    pub(crate) fn corners_of(&self, pin: Pin) -> impl Iterator<Item = (Cell, SetId)> {
        let Brick { footprint, corners, .. } = self.kit.brick(pin.brick);
        footprint.cells().flat_map(|cell| CORNERS.map(|corner| cell + corner)).map(move |own| {
            (
                pin.at + pin.pose.place_corner(own, footprint.size),
                corners[(own.y * (footprint.size.x + 1) + own.x) as usize],
            )
        })
    }

    /// The cut on an edge, which means something only if its corners differ.
    pub fn cut(&self, edge: Edge) -> Cut {
        let by_chance = || if self.chance(edge.corner, Chance::Cut(edge.axis)) & 1 == 0 { Cut::Near } else { Cut::Far };
        self.map.choice(edge).cut.unwrap_or_else(by_chance)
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
