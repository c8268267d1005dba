//! The search from column to column, and the straightening of what it finds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::I64Vec2;
use rustc_hash::FxHashMap;

use super::Walker;
use super::floors::{SIDES, Stride, square};
use super::tile::{Footing, Tile, index_of};

/// A step beside a wall or a drop costs this many times more, so that routes keep clear where they can.
const BRINK_COST: f32 = 3.0;
/// Weighs the distance that is left. Straightening wins back what this loses.
const HASTE: f32 = 1.1;
/// A straight stretch has a point at least this often, in columns,
const POINT_STEP: usize = 4;
/// and is at most this long.
const LONGEST_STRETCH: usize = 512;

/// The tiles that a search keeps to, linked so that no step needs a lookup.
pub struct Corridor<'a> {
    rooms: Vec<Room<'a>>,
    by_index: FxHashMap<I64Vec2, u32>,
    stride: Stride,
    spacing: f32,
}

struct Room<'a> {
    index: I64Vec2,
    tile: &'a Tile,
    /// How many floors the rooms before it have.
    first: usize,
    /// The rooms around it and itself, in rows from the north.
    around: [Option<u32>; 9],
}

#[derive(Clone, Copy, PartialEq)]
struct Step {
    room: u32,
    footing: Footing,
}

impl<'a> Corridor<'a> {
    /// Measures the tiles, which may be listed more than once.
    pub fn new(walker: &'a mut Walker, tiles: Vec<I64Vec2>) -> Self {
        walker.measure(tiles.iter().copied());
        let (mut rooms, mut by_index, mut first) = (Vec::new(), FxHashMap::default(), 0);
        for index in tiles {
            by_index.entry(index).or_insert_with(|| {
                let tile = &walker.tiles[&index];
                rooms.push(Room { index, tile, first, around: [None; 9] });
                first += tile.floors.list.len();
                rooms.len() as u32 - 1
            });
        }
        for Room { index, around, .. } in &mut rooms {
            around
                .iter_mut()
                .zip(square(*index - 1, 3))
                .for_each(|(room, index)| *room = by_index.get(&index).copied());
        }
        Self { rooms, by_index, stride: walker.stride(), spacing: walker.world.cell_size(0) as f32 }
    }

    /// The few footings that stand for the cheapest way between two, over the columns that are allowed.
    pub fn way(&self, start: Footing, goal: Footing, allows: impl Fn(I64Vec2) -> bool) -> Option<Vec<Footing>> {
        let start = Step { room: *self.by_index.get(&index_of(start.column))?, footing: start };
        let steps = self.search(start, goal, allows)?;
        let (mut kept, mut from) = (vec![start.footing], 0);
        while from + 1 < steps.len() {
            let farthest = LONGEST_STRETCH.min(steps.len() - 1 - from);
            let mut lengths = std::iter::successors(Some(farthest), |length| (*length > 1).then(|| length * 3 / 4));
            let stretch =
                lengths.find_map(|length| Some((length, self.straight_line(steps[from], steps[from + length])?)));
            let (length, line) = stretch.unwrap_or((1, vec![steps[from + 1].footing]));
            kept.extend(line.chunks(POINT_STEP).filter_map(<[_]>::last));
            from += length;
        }
        Some(kept)
    }

    /// Every step of the way, by A*.
    fn search(&self, start: Step, goal: Footing, allows: impl Fn(I64Vec2) -> bool) -> Option<Vec<Step>> {
        let number = |step: Step| self.rooms[step.room as usize].first + step.footing.index;
        let left = |step: Step| {
            let gap = (step.footing.column - goal.column).abs().as_vec2();
            gap.max_element() + (std::f32::consts::SQRT_2 - 1.0) * gap.min_element()
        };
        let mut costs = vec![f32::INFINITY; self.rooms.iter().map(|room| room.tile.floors.list.len()).sum()];
        costs[number(start)] = 0.0;
        // The steps that have been reached, each with the place in this list of the one before.
        let (mut trail, mut open) = (vec![(start, 0_u32)], BinaryHeap::from([Reverse((0_u32, 0_u32))]));
        while let Some(Reverse((_, place))) = open.pop() {
            let here = trail[place as usize].0;
            if here.footing == goal {
                let places =
                    std::iter::successors(Some(place as usize), |place| (*place > 0).then(|| trail[*place].1 as usize));
                return Some(places.map(|place| trail[place].0).collect::<Vec<_>>().into_iter().rev().collect());
            }
            // None is reopened, since the guess of what is left errs high.
            let cost = std::mem::replace(&mut costs[number(here)], f32::NEG_INFINITY);
            if cost < 0.0 {
                continue;
            }
            let sides = self.sides(here);
            let toll = if sides.contains(&None) { BRINK_COST } else { 1.0 };
            let corners = [(0, 2), (0, 3), (1, 2), (1, 3)]
                .into_iter()
                .filter_map(|(a, b)| self.across_corner(sides[a]?, sides[b]?, SIDES[b]));
            // Only where the agent steps higher than it is tall can one side have several.
            let straight = SIDES.into_iter().flat_map(|side| self.steps_from(here, side));
            for next in straight.chain(corners).filter(|next| allows(next.footing.column)) {
                let rise = (next.footing.floor.height - here.footing.floor.height) / self.spacing;
                let cost = cost
                    + toll * ((next.footing.column - here.footing.column).length_squared() as f32 + rise * rise).sqrt();
                if cost < costs[number(next)] {
                    costs[number(next)] = cost;
                    open.push(Reverse(((cost + HASTE * left(next)).to_bits(), trail.len() as u32)));
                    trail.push((next, place));
                }
            }
        }
        None
    }

    /// The footings after `from` on a straight line to `to`, if that keeps clear of every brink.
    fn straight_line(&self, from: Step, to: Step) -> Option<Vec<Footing>> {
        let (gap, mut line) = (to.footing.column - from.footing.column, Vec::new());
        let (count, mut at) = (gap.abs().max_element(), from);
        for index in 1..=count {
            let step = from.footing.column + (2 * index * gap + count).div_euclid(I64Vec2::splat(2 * count))
                - at.footing.column;
            let [Some(north), Some(south), Some(west), Some(east)] = self.sides(at) else { return None };
            let (down, across) = (if step.y < 0 { north } else { south }, if step.x < 0 { west } else { east });
            at = match step.to_array() {
                [0, _] => down,
                [_, 0] => across,
                _ => self.across_corner(down, across, step * I64Vec2::X)?,
            };
            line.push(at.footing);
        }
        Some(line).filter(|_| at == to && count > 0)
    }

    /// Where the agent can step to one column north, south, west or east.
    #[inline(always)]
    fn steps_from(&self, from: Step, side: I64Vec2) -> impl Iterator<Item = Step> {
        let (here, column) = (&self.rooms[from.room as usize], from.footing.column + side);
        let offset = index_of(column) - here.index + 1;
        let room = here.around[(offset.x + 3 * offset.y) as usize];
        let floors = &self.rooms[room.unwrap_or(from.room) as usize].tile.floors;
        let steps = floors.range(column).map(move |index| Step {
            room: room.unwrap_or(from.room),
            footing: Footing { column, index, floor: floors.list[index] },
        });
        steps.filter(move |next| self.stride.joins(from.footing.floor, next.footing.floor))
    }

    fn sides(&self, from: Step) -> [Option<Step>; 4] {
        let side = |index: usize| self.steps_from(from, SIDES[index]).next();
        [side(0), side(1), side(2), side(3)]
    }

    /// A diagonal step is allowed where both ways round its corner lead to one footing.
    #[inline(always)]
    fn across_corner(&self, first: Step, second: Step, onwards: I64Vec2) -> Option<Step> {
        self.steps_from(first, onwards)
            .next()
            .filter(|next| self.stride.joins(second.footing.floor, next.footing.floor))
    }
}
