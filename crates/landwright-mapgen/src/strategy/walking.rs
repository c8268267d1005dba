//! Walking distances over a map's open tiles and through its portals.

use glam::IVec2;
use rayon::prelude::*;

use super::search::{STEPS, Search, TILE};
use crate::Plane;
use crate::cave::Board;

/// A bit above those of the steps.
const PORTAL: u32 = 1 << STEPS.len();

/// Where one can step from each tile. A step may graze one corner of rock, as a walk over the 3D ground does, but not pass between two.
pub struct Walking {
    /// A bit for each of [`STEPS`].
    steps: Plane<u32>,
    portals: Vec<[IVec2; 2]>,
}

impl Walking {
    /// The outer two rings of the board are rock.
    pub fn new(board: &Board, portals: &[[IVec2; 2]]) -> Self {
        // For each step, two sets of tiles of the 5 × 5 round its start, of which one must be open.
        let bits = |tiles: &[IVec2]| {
            tiles.iter().chain([&IVec2::ZERO]).fold(0, |bits, at| bits | 1_u32 << (5 * (at.x + 2) + at.y + 2))
        };
        let needs = STEPS.map(|(step, _)| match step.abs().max_element() {
            1 => [IVec2::X, IVec2::Y].map(|axis| bits(&[step, step * axis])),
            _ => [bits(&[step, step / 2, step.signum()]); 2],
        });
        let mut window = 0;
        let mut steps = Plane::from_fn(board.size(), |at| {
            let column =
                (0..5).fold(0, |bits, row| bits | u32::from(!board.get(at + IVec2::new(2, row - 2)).is_solid()) << row);
            window = window >> 5 | column << 20;
            (0..)
                .zip(needs)
                .fold(0, |steps, (index, [a, b])| steps | u32::from((window & a == a) | (window & b == b)) << index)
        });
        portals.iter().flatten().for_each(|at| steps[*at] |= PORTAL);
        Self { steps, portals: portals.to_vec() }
    }

    /// A bit for each step to the eight tiles round one that keeps clear of all rock.
    pub fn short_steps(&self, at: IVec2) -> u32 {
        // Each corner's step lies between the side's of its own number and the next.
        let sides = self.steps[at] & 0xF;
        self.steps[at] & (sides | (sides & (sides >> 1 | sides << 3)) << 4)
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
