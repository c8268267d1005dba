//! Random grids, in which every floor can be reached.

use glam::{IVec2, Vec2};
use landwright_field::dice::{Dice, heading};
use landwright_field::math::derive_seed;

use super::{Cell, CellGrid, Direction, Kind, check_size};
use crate::plane::{is_bypassed, noise_plane};
use crate::{Error, Plane, SIDES, check_range, refuse};

/// What a random grid is to be like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scenario {
    /// Varies every random choice.
    pub seed: u64,
    /// Columns and rows.
    pub size: IVec2,
    /// How many altitudes its terraces have, from 1 to 16.
    pub levels: u32,
    /// The share of the cells that are pits, up to 0.3. Fewer may fit.
    pub pits: f32,
    /// The same for spikes.
    pub spikes: f32,
    /// How many places to start from, up to 64.
    pub spawns: usize,
}

impl Default for Scenario {
    fn default() -> Self {
        Self { seed: 0, size: IVec2::new(20, 16), levels: 4, pits: 0.07, spikes: 0.04, spawns: 2 }
    }
}

/// A cell that is not yet laid, and the direction in which a floor beside it leads there.
type Opening = (IVec2, Direction);

impl Scenario {
    /// The grid, and its spawns. All its floors and slopes can be reached from each spawn by the default [`super::Moves`].
    pub fn generate(&self) -> Result<(CellGrid, Vec<IVec2>), Error> {
        check_size(self.size)?;
        check_range("the number of levels", self.levels, 1..=16)?;
        check_range("the share of pits", self.pits, 0.0..=0.3)?;
        check_range("the share of spikes", self.spikes, 0.0..=0.3)?;
        check_range("the number of spawns", self.spawns, 1..=64)?;

        let dice = &mut Dice(self.seed);
        let mut wanted = Plane::filled(self.size, 0);
        let by_height = self.ranked(0, 3.0 * self.levels as f64 + 6.0);
        for (rank, at) in by_height.iter().enumerate() {
            wanted[*at] = (rank * self.levels as usize / by_height.len()) as i32;
        }
        let mut cells = terraces(&wanted, dice);
        add_slopes(&mut cells, dice);
        let spawns = self.pick_spawns(&cells, dice)?;
        for (salt, kind, share, wavelength) in [(1, Kind::Pit, self.pits, 7.0), (2, Kind::Spikes, self.spikes, 3.0)] {
            let mut left = (share * by_height.len() as f32).round() as usize;
            for at in self.ranked(salt, wavelength) {
                if left > 0 && is_spare(&cells, at) && spawns.iter().all(|spawn| spawn.chebyshev_distance(at) > 1) {
                    (cells[at].kind, left) = (kind.clone(), left - 1);
                }
            }
        }
        Ok((CellGrid::of(cells), spawns))
    }

    /// All places, in the order of a noise's values.
    fn ranked(&self, salt: u64, wavelength: f64) -> Vec<IVec2> {
        let noise = noise_plane(self.size, derive_seed(self.seed, salt), wavelength, 2);
        let mut places: Vec<_> = noise.places().collect();
        places.sort_by(|a, b| noise[*a].total_cmp(&noise[*b]));
        places
    }

    /// The floors that are nearest to points evenly round the grid.
    fn pick_spawns(&self, cells: &Plane<Cell>, dice: &mut Dice) -> Result<Vec<IVec2>, Error> {
        let mut floors: Vec<_> = cells.places().filter(|at| cells[*at].kind == Kind::Floor).collect();
        if floors.len() < self.spawns {
            return refuse(format!(
                "{} spawns do not fit on {} floors; make the grid larger",
                self.spawns,
                floors.len()
            ));
        }
        let (middle, first) = ((self.size - 1).as_vec2() / 2.0, dice.roll());
        let spawn = |index: usize| {
            let aim: Vec2 = middle + 0.9 * middle * heading(first + index as f32 / self.spawns as f32);
            let nearest =
                (0..floors.len()).min_by_key(|floor| floors[*floor].as_vec2().distance_squared(aim).to_bits());
            floors.swap_remove(nearest.expect("there are floors enough"))
        };
        Ok((0..self.spawns).map(spawn).collect())
    }
}

/// Lays cells outwards from one, each joined to those before it and as near to its wanted altitude as that allows.
fn terraces(wanted: &Plane<i32>, dice: &mut Dice) -> Plane<Cell> {
    let mut laid: Plane<Option<Cell>> = wanted.map(|_| None);
    // Openings wait in turn for: more of the same terrace, a slope to the next, any slope, a floor out of place.
    let mut waiting: [Vec<Opening>; 4] = Default::default();
    let lay_floor = |laid: &mut Plane<_>, waiting: &mut Vec<Opening>, at: IVec2, altitude| {
        laid[at] = Some(Cell::floor(altitude));
        waiting.extend(Direction::ALL.map(|towards| (at + towards.step(), towards)));
    };
    lay_floor(&mut laid, &mut waiting[0], wanted.size() / 2, wanted[wanted.size() / 2]);
    while let Some(turn) = waiting.iter().position(|openings| !openings.is_empty()) {
        let (at, towards) = waiting[turn].swap_remove(dice.below(waiting[turn].len()));
        let (Some(None), Some(Some(Cell { altitude, .. }))) = (laid.get(at), laid.get(at - towards.step()).cloned())
        else {
            continue;
        };
        let (beyond, rise) = (at + towards.step(), (wanted[at] - altitude).signum());
        if rise == 0 || turn == 3 {
            lay_floor(&mut laid, &mut waiting[0], at, altitude);
        } else if turn > 0 && laid.get(beyond) == Some(&None) && (turn == 2 || wanted[beyond] == altitude + rise) {
            let uphill = Direction::ALL[(towards as usize + if rise > 0 { 0 } else { 2 }) % 4];
            laid[at] = Some(Cell { kind: Kind::Slope(uphill), altitude: altitude.min(altitude + rise) });
            lay_floor(&mut laid, &mut waiting[0], beyond, altitude + rise);
        } else {
            waiting[turn + 1].push((at, towards));
        }
    }
    // Only the sides of slopes lead to what is left.
    Plane::from_fn(wanted.size(), |at| laid[at].take().unwrap_or(Cell { kind: Kind::Pit, altitude: wanted[at] }))
}

/// Gives terraces more than one way up.
fn add_slopes(cells: &mut Plane<Cell>, dice: &mut Dice) {
    for (at, towards) in cells.places().flat_map(|at| Direction::ALL.map(|towards| (at, towards))) {
        let is_floor = |step: IVec2, rise| cells.get(at + step) == Some(&Cell::floor(cells[at].altitude + rise));
        if is_floor(towards.step(), 1) && is_floor(-towards.step(), 0) && dice.chance(0.15) && is_spare(cells, at) {
            cells[at].kind = Kind::Slope(towards);
        }
    }
}

/// Whether a cell is a floor that no way needs: no slope touches it, and the level floors beside it are joined round it.
fn is_spare(cells: &Plane<Cell>, at: IVec2) -> bool {
    let is_slope = |side: &IVec2| cells.get(at + side).is_some_and(|cell| matches!(cell.kind, Kind::Slope(_)));
    cells[at].kind == Kind::Floor
        && !SIDES.iter().any(is_slope)
        && is_bypassed(at, |other| cells.get(other) == Some(&cells[at]))
}
