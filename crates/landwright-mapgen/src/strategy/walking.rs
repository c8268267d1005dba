//! Walking distances over a map's open tiles and through its portals.

use glam::IVec2;
use rayon::prelude::*;

use super::search::{STEPS, Search, TILE};
use crate::Plane;
use crate::cave::Board;

/// A bit above those of the steps.
const PORTAL: u32 = 1 << STEPS.len();

/// Where one can step from each tile. No step cuts a corner.
pub struct Walking {
    /// A bit for each of [`STEPS`].
    steps: Plane<u32>,
    portals: Vec<[IVec2; 2]>,
}

impl Walking {
    /// The outer two rings of the board are rock.
    pub fn new(board: &Board, portals: &[[IVec2; 2]]) -> Self {
        // For each step, the tiles of the 5 × 5 round its start that must be open.
        let bit = |at: IVec2| 1_u32 << (5 * (at.x + 2) + at.y + 2);
        let needs = STEPS.map(|(step, _)| match step.abs().max_element() {
            1 => bit(step) | bit(step * IVec2::X) | bit(step * IVec2::Y),
            _ => bit(step) | bit(step / 2) | bit(step.signum()),
        } | bit(IVec2::ZERO));
        let mut window = 0;
        let mut steps = Plane::from_fn(board.size(), |at| {
            let column =
                (0..5).fold(0, |bits, row| bits | u32::from(!board.get(at + IVec2::new(2, row - 2)).is_solid()) << row);
            window = window >> 5 | column << 20;
            (0..).zip(needs).fold(0, |steps, (index, needs)| steps | u32::from(window & needs == needs) << index)
        });
        portals.iter().flatten().for_each(|at| steps[*at] |= PORTAL);
        Self { steps, portals: portals.to_vec() }
    }

    /// A bit for each step to the eight tiles round one that can be taken.
    pub fn short_steps(&self, at: IVec2) -> u32 {
        self.steps[at] & 0xFF
    }

    /// The distance of each tile from one.
    pub fn distances(&self, from: IVec2) -> Plane<u32> {
        let mut search = Search::new(self.steps.size());
        search.offer(from, 0);
        while let Some(at) = search.pop() {
            let steps = self.steps[at];
            search.spread::<16>(at, 1, steps, |_| {});
            if steps & PORTAL != 0 {
                let cost = search.costs[at];
                self.portals
                    .iter()
                    .filter(|ends| ends.contains(&at))
                    .flatten()
                    .for_each(|end| _ = search.offer(*end, cost + TILE));
            }
        }
        search.costs
    }

    pub fn distances_from_each(&self, places: &[IVec2]) -> Vec<Plane<u32>> {
        places.par_iter().map(|from| self.distances(*from)).collect()
    }
}
