//! Dijkstra's search over tiles, with a list for each whole cost in place of a heap.

use glam::IVec2;

use crate::{Plane, set_bits};

/// The cost of a tile that no search has reached.
pub const UNREACHED: u32 = u32::MAX;
/// The cost of one step across a side.
pub const TILE: u32 = 10;

/// Steps with their lengths: across the sides, across the corners, and then a knight's moves. With all of them,
/// a straight line in any direction is measured to within 3%.
#[rustfmt::skip]
pub const STEPS: [(IVec2, u32); 16] = {
    const fn step(x: i32, y: i32, length: u32) -> (IVec2, u32) { (IVec2::new(x, y), length) }
    [
        step(0, -1, 10), step(1, 0, 10), step(0, 1, 10), step(-1, 0, 10),
        step(1, -1, 14), step(1, 1, 14), step(-1, 1, 14), step(-1, -1, 14),
        step(1, -2, 22), step(2, -1, 22), step(2, 1, 22), step(1, 2, 22),
        step(-1, 2, 22), step(-2, 1, 22), step(-2, -1, 22), step(-1, -2, 22),
    ]
};

/// A bit for each of the first eight [`STEPS`] that is wanted.
#[inline(always)]
pub fn step_bits(is_wanted: impl Fn(IVec2) -> bool) -> u32 {
    (0..8).fold(0, |bits, index| bits | u32::from(is_wanted(STEPS[index].0)) << index)
}

/// The caller offers the first tiles, and then the neighbours of each that comes out.
pub struct Search {
    pub costs: Plane<u32>,
    /// For each cost, the place in `offers` of the last that is waiting.
    lists: Vec<u32>,
    /// Each with the place of the one before it in its list.
    offers: Vec<(IVec2, u32)>,
    cost: u32,
}

impl Search {
    pub fn new(size: IVec2) -> Self {
        Self { costs: Plane::filled(size, UNREACHED), lists: Vec::new(), offers: Vec::new(), cost: 0 }
    }

    /// Whether this is the best way to a tile so far.
    #[inline]
    pub fn offer(&mut self, at: IVec2, cost: u32) -> bool {
        let Some(known) = self.costs.get_mut(at).filter(|known| cost < **known) else { return false };
        *known = cost;
        if self.lists.len() <= cost as usize {
            self.lists.resize(2 * cost as usize + 1, UNREACHED);
        }
        let before = std::mem::replace(&mut self.lists[cost as usize], self.offers.len() as u32);
        self.offers.push((at, before));
        true
    }

    /// Offers the first `N` of [`STEPS`] from the tile that last came out, and tells of those that are the best ways so far.
    ///
    /// A step costs `toll` for each unit of length, and is taken only if its bit of `allowed` is set. All must stay inside.
    #[inline(always)]
    pub fn spread<const N: usize>(&mut self, at: IVec2, toll: u32, allowed: u32, mut on_step: impl FnMut(IVec2)) {
        let (costs, width) = (self.costs.values(), self.costs.size().x);
        let is_better = |(step, length): (IVec2, u32)| {
            self.cost + toll * length < costs[((at.y + step.y) * width + at.x + step.x) as usize]
        };
        // Comparing them all first is quicker than a branch for each.
        let better = (0..N).fold(0, |better, index| better | u32::from(is_better(STEPS[index])) << index);
        for (step, length) in set_bits(better & allowed).map(|index| STEPS[index]) {
            self.offer(at + step, self.cost + toll * length);
            on_step(at + step);
        }
    }

    /// The cheapest tile that has not come out yet.
    #[inline]
    pub fn pop(&mut self) -> Option<IVec2> {
        loop {
            let last = self.lists.get_mut(self.cost as usize)?;
            let Some(&(at, before)) = self.offers.get(*last as usize) else {
                self.cost += 1;
                continue;
            };
            *last = before;
            if self.costs[at] == self.cost {
                return Some(at);
            }
        }
    }
}
