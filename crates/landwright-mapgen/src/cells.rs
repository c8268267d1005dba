//! Grids of floors, slopes, pits and spikes, for tactics games.
//!
//! ```
//! use landwright_mapgen::IVec2;
//! use landwright_mapgen::cells::{CellGrid, Moves};
//!
//! let (grid, _notes) = CellGrid::from_text("F0 D0 F1\nF0 V0 F1")?;
//! let path = grid.path(IVec2::new(0, 1), IVec2::new(2, 1), Moves::default()).expect("the slope leads up");
//! assert_eq!(path.len(), 5);
//! assert_eq!(grid.centre(IVec2::new(2, 1)).to_array(), [5.0, 1.0, 3.0]);
//! # Ok::<(), landwright_mapgen::Error>(())
//! ```

mod cell;
mod moves;
mod scenario;
mod text;

use std::collections::HashMap;

pub use cell::{Cell, Direction, HeightFunction, Kind, MAX_ALTITUDE};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
pub use moves::Moves;
pub use scenario::Scenario;

use crate::{Error, Plane, check_range, refuse};

/// The most columns or rows of a grid.
pub const MAX_SIDE: i32 = 2048;

/// A game's own number for something that stands on a cell.
pub type Occupant = u64;

/// Where a grid lies in the world. Lengths are metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The north-west corner of the first cell, at altitude 0.
    pub origin: DVec3,
    /// The side of a cell.
    pub cell_size: f64,
    /// The rise from one altitude to the next.
    pub level_height: f64,
}

impl Default for Frame {
    fn default() -> Self {
        Self { origin: DVec3::ZERO, cell_size: 2.0, level_height: 1.0 }
    }
}

/// Cells in rows from the north, with whoever stands on them.
#[derive(Clone, Debug, PartialEq)]
pub struct CellGrid {
    /// Where it lies.
    pub frame: Frame,
    cells: Plane<Cell>,
    occupants: HashMap<IVec2, Occupant>,
    places: HashMap<Occupant, IVec2>,
}

impl CellGrid {
    /// Some columns and rows of floor at altitude 0.
    pub fn new(size: IVec2) -> Result<Self, Error> {
        check_size(size)?;
        Ok(Self::of(Plane::filled(size, Cell::floor(0))))
    }

    fn of(cells: Plane<Cell>) -> Self {
        Self { frame: Frame::default(), cells, occupants: HashMap::new(), places: HashMap::new() }
    }

    /// Its cells.
    #[inline]
    pub fn cells(&self) -> &Plane<Cell> {
        &self.cells
    }

    /// Changes a cell. Whoever stands on it stays.
    pub fn set(&mut self, at: IVec2, cell: Cell) -> Result<(), Error> {
        check_range("the altitude", cell.altitude, -MAX_ALTITUDE..=MAX_ALTITUDE)?;
        self.check_place(at).map(|()| self.cells[at] = cell)
    }

    /// The cell at a world's x and z, if there is one. A cell holds its north and west edges.
    pub fn cell_at(&self, point: DVec2) -> Option<IVec2> {
        let at = ((point - self.frame.origin.xz()) / self.frame.cell_size).floor();
        Some(at.as_ivec2()).filter(|own| at.is_finite() && self.cells.contains(*own))
    }

    /// The point of a cell's surface that lies `within` it, from (0, 0) in the north-west to (1, 1).
    /// That of a pit or of spikes is level at its altitude, and a place outside the grid has altitude 0.
    pub fn point(&self, at: IVec2, within: DVec2) -> DVec3 {
        let levels = self.cells.get(at).map_or(0.0, |cell| cell.levels_at(within));
        let flat = (at.as_dvec2() + within) * self.frame.cell_size;
        self.frame.origin + DVec3::new(flat.x, levels * self.frame.level_height, flat.y)
    }

    /// The middle of a cell's surface.
    pub fn centre(&self, at: IVec2) -> DVec3 {
        self.point(at, DVec2::splat(0.5))
    }

    /// The corners of a cell's surface: north-west, north-east, south-west and south-east.
    pub fn corners(&self, at: IVec2) -> [DVec3; 4] {
        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| self.point(at, corner))
    }

    /// Who stands on a cell.
    pub fn occupant(&self, at: IVec2) -> Option<Occupant> {
        self.occupants.get(&at).copied()
    }

    /// Where someone stands.
    pub fn place_of(&self, occupant: Occupant) -> Option<IVec2> {
        self.places.get(&occupant).copied()
    }

    /// Puts someone on a cell, and takes them off any other. The cell must be walkable, and nobody else's.
    pub fn occupy(&mut self, at: IVec2, occupant: Occupant) -> Result<(), Error> {
        self.check_place(at)?;
        if !self.cells[at].is_walkable() {
            return refuse(format!("nobody can stand on cell {},{}", at.x, at.y));
        }
        if let Some(other) = self.occupant(at).filter(|other| *other != occupant) {
            return refuse(format!("{other} already stands on cell {},{}", at.x, at.y));
        }
        self.remove(occupant);
        self.occupants.insert(at, occupant);
        self.places.insert(occupant, at);
        Ok(())
    }

    /// Takes someone off the grid, and returns where they stood.
    pub fn remove(&mut self, occupant: Occupant) -> Option<IVec2> {
        self.places.remove(&occupant).inspect(|at| _ = self.occupants.remove(at))
    }

    fn check_place(&self, at: IVec2) -> Result<(), Error> {
        check_range("the column", at.x, 0..=self.cells.size().x - 1)?;
        check_range("the row", at.y, 0..=self.cells.size().y - 1)
    }
}

fn check_size(size: IVec2) -> Result<(), Error> {
    check_range("the number of columns", size.x, 1..=MAX_SIDE)?;
    check_range("the number of rows", size.y, 1..=MAX_SIDE)
}
