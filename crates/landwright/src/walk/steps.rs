//! The search from column to column, and the straightening of what it finds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::I64Vec2;
use rustc_hash::FxHashMap;

use super::Walker;
use super::floors::SIDES;
use super::tile::{Footing, index_of};

/// A step beside a wall or a drop costs this many times more, so that routes keep clear where they can.
const BRINK_COST: f32 = 3.0;
/// A straight stretch has a point at least this often, in columns,
const POINT_STEP: usize = 4;
/// and is at most this long.
const LONGEST_STRETCH: usize = 512;

impl Walker {
    /// Every footing on the cheapest way between two, by A* over the allowed columns of some measured tiles.
    pub(super) fn shortest_steps(
        &self,
        start: Footing,
        goal: Footing,
        tiles: &[I64Vec2],
        allows: impl Fn(I64Vec2) -> bool,
    ) -> Option<Vec<Footing>> {
        let (mut firsts, mut count) = (FxHashMap::default(), 0);
        for tile in tiles {
            firsts.entry(*tile).or_insert_with(|| {
                count += self.tiles[tile].floors.list.len();
                count - self.tiles[tile].floors.list.len()
            });
        }
        let number = |footing: Footing| Some(firsts.get(&index_of(footing.column))? + footing.index);
        let per_metre = 1.0 / self.world.cell_size(0) as f32;
        let left = |footing: Footing| {
            let gap = (footing.column - goal.column).abs().as_vec2();
            gap.max_element() + (std::f32::consts::SQRT_2 - 1.0) * gap.min_element()
        };
        // The footings that have been reached, each with the place in this list of the one before.
        let (mut trail, mut costs) = (vec![(start, 0, 0.0)], vec![f32::INFINITY; count]);
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, place))) = open.pop() {
            let (footing, _, cost) = trail[place];
            if footing == goal {
                let places = std::iter::successors(Some(place), |place| (*place > 0).then(|| trail[*place].1));
                return Some(places.map(|place| trail[place].0).collect::<Vec<_>>().into_iter().rev().collect());
            }
            if cost > costs[number(footing)?] {
                continue;
            }
            let sides = SIDES.map(|side| self.steps_from(footing, side).next());
            let toll = if sides.contains(&None) { BRINK_COST } else { 1.0 };
            let corners =
                [(0, 2), (0, 3), (1, 2), (1, 3)].map(|(a, b)| self.across_corner([sides[a]?, sides[b]?], SIDES[b]));
            let straight = SIDES.into_iter().flat_map(|side| self.steps_from(footing, side));
            for next in straight.chain(corners.into_iter().flatten()).filter(|next| allows(next.column)) {
                let rise = (next.floor.height - footing.floor.height) * per_metre;
                let cost = cost + toll * ((next.column - footing.column).length_squared() as f32 + rise * rise).sqrt();
                if let Some(known) = number(next).map(|number| &mut costs[number]).filter(|known| cost < **known) {
                    *known = cost;
                    open.push(Reverse(((cost + 1.02 * left(next)).to_bits(), trail.len())));
                    trail.push((next, place, cost));
                }
            }
        }
        None
    }

    /// The few footings that stand for `steps`, once every bend that can be is cut off.
    pub(super) fn straighten(&self, steps: &[Footing]) -> Vec<Footing> {
        let (mut kept, mut from) = (vec![steps[0]], 0);
        while from + 1 < steps.len() {
            let farthest = LONGEST_STRETCH.min(steps.len() - 1 - from);
            let lengths = std::iter::successors(Some(farthest), |length| (*length > 1).then(|| length * 3 / 4));
            let stretch = lengths
                .filter_map(|length| Some((length, self.straight_line(steps[from], steps[from + length])?)))
                .next();
            let (length, line) = stretch.unwrap_or((1, vec![steps[from + 1]]));
            kept.extend(line.chunks(POINT_STEP).filter_map(<[_]>::last));
            from += length;
        }
        kept
    }

    /// The footings after `from` on a straight line to `to`, if that keeps clear of every brink.
    fn straight_line(&self, from: Footing, to: Footing) -> Option<Vec<Footing>> {
        let (gap, mut line) = (to.column - from.column, Vec::new());
        let (count, mut at) = (gap.abs().max_element(), from);
        for index in 1..=count {
            let step = from.column + (2 * index * gap + count).div_euclid(I64Vec2::splat(2 * count)) - at.column;
            let beside = |side| self.steps_from(at, side).next();
            let [along_x, along_z] = [step * I64Vec2::X, step * I64Vec2::Y];
            at = match step.abs().element_sum() {
                _ if SIDES.into_iter().any(|side| beside(side).is_none()) => return None,
                1 => beside(step)?,
                _ => self.across_corner([beside(along_x)?, beside(along_z)?], along_z)?,
            };
            line.push(at);
        }
        Some(line).filter(|_| at == to && count > 0)
    }

    /// A diagonal step is allowed where both ways round its corner lead to one footing.
    fn across_corner(&self, beside: [Footing; 2], onwards: I64Vec2) -> Option<Footing> {
        self.steps_from(beside[0], onwards).next().filter(|next| self.stride().joins(beside[1].floor, next.floor))
    }
}
