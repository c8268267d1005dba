//! Legal moves, range and paths.

use std::collections::HashSet;

use glam::IVec2;

use super::CellGrid;
use crate::SIDES;

/// What counts as one move. Pits, spikes and occupied cells can never be entered.
///
/// By default, the two cells must be level with each other at the middle of the side that they share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moves {
    /// The most levels that can be stepped up there.
    pub climb: f64,
    /// The most levels that can be jumped down there.
    pub drop: f64,
    /// Whether a move can cross a corner, where both ways round it are legal.
    pub diagonals: bool,
}

/// A cell that a search has reached.
struct Visit {
    at: IVec2,
    moves: u32,
    /// The place of the one before it in the search's list.
    from: usize,
}

impl CellGrid {
    /// The cells that can be reached in one move.
    pub fn moves(&self, from: IVec2, rules: Moves) -> impl Iterator<Item = IVec2> {
        let goes = move |a: IVec2, b: IVec2| self.can_step(from, a, rules) && self.can_step(from + a, b, rules);
        let straight = SIDES.into_iter().filter(move |side| self.can_step(from, *side, rules));
        let corners = SIDES.into_iter().filter(move |a| rules.diagonals && goes(*a, a.perp()) && goes(a.perp(), *a));
        straight.chain(corners.map(|side| side + side.perp())).map(move |step| from + step)
    }

    /// The cells within some moves, each with the fewest that it takes, nearest first. The first is `from` itself.
    pub fn range(&self, from: IVec2, most_moves: u32, rules: Moves) -> Vec<(IVec2, u32)> {
        let visits = self.search(from, rules, |visit| visit.moves == most_moves);
        visits.into_iter().map(|visit| (visit.at, visit.moves)).collect()
    }

    /// The cells of a way with the fewest moves, from the first to the last.
    pub fn path(&self, from: IVec2, to: IVec2, rules: Moves) -> Option<Vec<IVec2>> {
        let visits = self.search(from, rules, |visit| visit.at == to);
        let back = std::iter::successors(visits.iter().rfind(|visit| visit.at == to), |visit| visits.get(visit.from));
        let mut path: Vec<_> = back.map(|visit| visit.at).collect();
        path.reverse();
        Some(path).filter(|path| !path.is_empty())
    }

    fn can_step(&self, from: IVec2, side: IVec2, rules: Moves) -> bool {
        const ROUNDING: f64 = 1e-6;
        let Some(here) = self.cells.get(from) else { return false };
        self.cells.get(from + side).is_some_and(|there| {
            let half = side.as_dvec2() / 2.0;
            let rise = there.levels_at(0.5 - half) - here.levels_at(0.5 + half);
            let is_in_reach = (-rules.drop - ROUNDING..=rules.climb + ROUNDING).contains(&rise);
            is_in_reach && there.is_walkable() && self.occupant(from + side).is_none()
        })
    }

    /// Breadth first, until it would go on from a cell that is the last.
    fn search(&self, start: IVec2, rules: Moves, is_last: impl Fn(&Visit) -> bool) -> Vec<Visit> {
        let mut visits = Vec::from_iter(self.cells.get(start).map(|_| Visit { at: start, moves: 0, from: usize::MAX }));
        let (mut seen, mut from) = (HashSet::from([start]), 0);
        while let Some(&Visit { at, moves, .. }) = visits.get(from).filter(|visit| !is_last(visit)) {
            visits.extend(self.moves(at, rules).filter(|at| seen.insert(*at)).map(|at| Visit {
                at,
                moves: moves + 1,
                from,
            }));
            from += 1;
        }
        visits
    }
}
