//! The search between tiles, which chooses the corridor for the search within them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::{DVec3, I64Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Walker;
use super::floors::{SIDES, square};
use super::steps::Corridor;
use super::tile::{Footing, Patch};
use crate::Place;

/// Weighs the distance that is left, so that open ground is crossed without being searched.
const HASTE: f64 = 1.25;
/// How far from a given place the agent may start or stop, in metres.
const SNAP: f64 = 2.0;
/// When a tile must be measured, this many for each thread are, from around the next patches in line.
const BATCH: usize = 5;

/// A way that the agent can walk.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// On the ground, a few cells apart at most, from the start to the goal.
    pub points: Vec<DVec3>,
}

/// Why no route was found.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoRoute {
    /// The agent cannot stand at or near one end.
    #[error("there is no route: the {end} at {},{} is not walkable, since {cause}", place.at.x, place.at.y)]
    NoFooting {
        /// "start" or "goal".
        end: &'static str,
        /// Where it is.
        place: Place,
        /// Such as "it is too steep".
        cause: &'static str,
    },
    /// Everywhere that can be reached from one end has been searched.
    #[error("there is no route: the ground that can be reached from the {0} does not lead to the other end")]
    Apart(&'static str),
    /// There may be a route, but the search gave up.
    #[error("the search limit of {0} tiles was reached, so there may be a route or none")]
    Limit(usize),
}

impl Route {
    /// Metres, with the climbs.
    pub fn length(&self) -> f64 {
        self.points.array_windows().map(|[from, to]| from.distance(*to)).sum()
    }
}

/// The best way into a patch that is known.
struct Arrival {
    at: I64Vec2,
    cells: f64,
    from: Option<Patch>,
    is_done: bool,
}

/// Spreads from the goal, slowly, in case that is shut in a pocket of a much larger land.
struct Flood {
    open: VecDeque<Patch>,
    seen: FxHashSet<Patch>,
}

impl Walker {
    /// A short route, though not always the shortest. It is the same for any number of threads.
    pub fn route(&mut self, from: Place, to: Place) -> Result<Route, NoRoute> {
        // An end must not move off a pit or spikes.
        let snap = self.world.cells().map_or(SNAP, |grid| SNAP.min(0.45 * grid.frame.cell_size));
        let mut settle =
            |end, place| self.settle(place, snap).map_err(|cause| NoRoute::NoFooting { end, place, cause });
        let ((first, start), (last, goal)) = (settle("start", from)?, settle("goal", to)?);
        let tiles = self.tiles_between(start, goal)?.into_iter().flat_map(|tile| square(tile - 1, 3)).collect();
        let way = Corridor::new(self, tiles).way(start, goal, |_| true).expect("their patches are joined");
        let mut points: Vec<_> = way.into_iter().map(|footing| self.position(footing)).collect();
        // An end that is next to its footing is kept as it was given.
        let is_beside = |end: DVec3, footing| end.distance(self.position(footing)) <= 1.1 * self.world.cell_size(0);
        points.splice(0..0, is_beside(first, start).then_some(first));
        points.extend(is_beside(last, goal).then_some(last));
        points.dedup_by(|a, b| a.distance(*b) < 1e-3);
        Ok(Route { points })
    }

    /// The tiles along a way between two footings, by A* over their patches.
    pub(super) fn tiles_between(&mut self, start: Footing, goal: Footing) -> Result<Vec<I64Vec2>, NoRoute> {
        let distance = |a: I64Vec2, b: I64Vec2| (a - b).as_dvec2().length();
        let mut arrivals = FxHashMap::default();
        arrivals.insert(start.patch(), Arrival { at: start.column, cells: 0.0, from: None, is_done: false });
        // Positive floats sort as their bits do.
        let entry = |cost: f64, (tile, region): Patch| Reverse((cost.to_bits(), tile.to_array(), region));
        let mut open = BinaryHeap::from([entry(0.0, start.patch())]);
        let mut flood = Some(Flood { open: [goal.patch()].into(), seen: FxHashSet::from_iter([goal.patch()]) });
        let mut visited = 0;
        while let Some(Reverse((_, tile, region))) = open.pop() {
            let patch = (I64Vec2::from(tile), region);
            if patch == goal.patch() {
                return Ok(std::iter::successors(Some(patch), |patch| arrivals[patch].from)
                    .map(|(tile, _)| tile)
                    .collect());
            }
            let arrival = arrivals.get_mut(&patch).expect("it was entered");
            if std::mem::replace(&mut arrival.is_done, true) {
                continue;
            }
            let (at, cells) = (arrival.at, arrival.cells);
            visited += 1;
            if visited > self.search_limit {
                return Err(NoRoute::Limit(self.search_limit));
            }
            let next_in_line = open.iter().map(|Reverse((_, tile, region))| (I64Vec2::from(*tile), *region));
            for to in self.ways_out(patch, next_in_line) {
                let cells = cells + distance(at, to.column);
                let is_better = |known: &Arrival| {
                    !known.is_done
                        && cells + distance(to.column, goal.column) < known.cells + distance(known.at, goal.column)
                };
                if arrivals.get(&to.patch()).is_none_or(is_better) {
                    arrivals.insert(to.patch(), Arrival { at: to.column, cells, from: Some(patch), is_done: false });
                    open.push(entry(cells + HASTE * distance(to.column, goal.column), to.patch()));
                }
            }
            if let Some(Flood { open, seen }) = flood.as_mut().filter(|_| visited % 4 == 0) {
                let patch = open.pop_front().ok_or(NoRoute::Apart("goal"))?;
                let ways = self.ways_out(patch, open.iter().copied());
                open.extend(ways.iter().map(|to| to.patch()).filter(|patch| seen.insert(*patch)));
                flood.take_if(|_| arrivals.contains_key(&patch));
            }
        }
        Err(NoRoute::Apart("start"))
    }

    /// The footings in other tiles that a patch leads to.
    fn ways_out(&mut self, patch: Patch, next_in_line: impl Iterator<Item = Patch>) -> Vec<Footing> {
        let tiles = &self.tiles;
        let unknown = |(tile, region): Patch| {
            let sides = (0..4).filter(move |side| !tiles.contains_key(&(tile + SIDES[*side])));
            let touched = sides.filter(move |side| tiles[&tile].border(*side).any(|own| own.floor.region == region));
            touched.map(move |side| tile + SIDES[side]).collect::<Vec<_>>()
        };
        let mut wanted = unknown(patch);
        if !wanted.is_empty() && rayon::current_num_threads() > 1 {
            wanted.extend(next_in_line.take(256).flat_map(unknown).take(BATCH * rayon::current_num_threads()));
        }
        self.measure(wanted);
        let exits = (0..4).flat_map(|side| self.exits(patch.0, side));
        exits.filter(|(from, _)| from.floor.region == patch.1).map(|(_, to)| to).collect()
    }
}
