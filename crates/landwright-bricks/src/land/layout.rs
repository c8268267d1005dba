//! Each column's place on the grid of cells, before and after the grid is bent.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec2, IVec2, Vec2};
use landwright_field::math::{max, min, mix, smoothstep};
use landwright_field::{Grid, Noise, Pad, REACH_CELLS};
use rustc_hash::FxHashMap;

use super::Frame;
use crate::cells::CORNERS;
use crate::{Bricks, Cell, CellRect, Edge, MAX_CELL, Pin};

/// The cell of a column that is far from any ground.
const VOID: Cell = IVec2::splat(-2 * MAX_CELL);
/// How many cells the grid moves for a noise of 1, and at most. Any more could cross the rim.
const WARP: [f32; 2] = [0.26, 0.42];

/// A cell for each column, and a place in it from 0 to 1.
#[derive(Clone)]
pub struct Spots {
    pub cells: Vec<Cell>,
    pub u: Vec<f32>,
    pub v: Vec<f32>,
}

pub struct Layout {
    straight: Spots,
    pub bent: Spots,
    pub covered: Vec<bool>,
    /// 0 on pinned bricks and ramps, and 1 from a cell away.
    pub freedom: Vec<f32>,
}

impl Spots {
    /// The stretches of columns that share a cell, less those in the void.
    pub fn runs(&self) -> Vec<(Range<usize>, Cell)> {
        let mut end = 0;
        let runs = self.cells.chunk_by(|a, b| a == b).map(|run| {
            end += run.len();
            (end - run.len()..end, run[0])
        });
        runs.filter(|(_, cell)| *cell != VOID).collect()
    }

    pub fn within(&self, column: usize) -> Vec2 {
        Vec2::new(self.u[column], self.v[column])
    }

    /// Eases between values on a cell's four corners, over one of its runs.
    pub fn spread(&self, run: Range<usize>, [nw, ne, sw, se]: [f32; 4], plane: &mut [f32]) {
        if [ne, sw, se] == [nw; 3] {
            return plane[run].fill(nw);
        }
        for ((value, u), v) in plane[run.clone()].iter_mut().zip(&self.u[run.clone()]).zip(&self.v[run]) {
            *value = mix(mix(nw, ne, smoothstep(*u)), mix(sw, se, smoothstep(*u)), smoothstep(*v));
        }
    }

    fn put(&mut self, column: usize, cell: Cell, within: Vec2) {
        (self.cells[column], self.u[column], self.v[column]) = (cell, within.x, within.y);
    }
}

/// Remembers what is asked of the map, since every row asks the same.
struct Memory<'a> {
    bricks: &'a Bricks,
    has_ground: FxHashMap<Cell, bool>,
    ties: FxHashMap<Cell, [f32; 2]>,
}

impl Memory<'_> {
    fn has_ground(&mut self, cell: Cell) -> bool {
        *self.has_ground.entry(cell).or_insert_with(|| self.bricks.map.corners(cell).is_some())
    }

    /// Whether a corner may have relief, and whether it may move.
    fn ties(&mut self, corner: Cell) -> [f32; 2] {
        if let Some(ties) = self.ties.get(&corner) {
            return *ties;
        }
        let is_held = CORNERS.iter().any(|offset| self.bricks.map.site(corner - offset).pin.is_some())
            || Edge::around_corner(corner).into_iter().any(|edge| self.bricks.ramp(edge).is_some());
        let is_inland = CORNERS.iter().all(|offset| self.has_ground(corner - offset));
        *self.ties.entry(corner).or_insert([!is_held, !is_held && is_inland].map(f32::from))
    }
}

impl Layout {
    /// `grid` is in the world's metres.
    pub fn new(frame: Frame, grid: &Grid) -> Self {
        let bricks = frame.bricks;
        let mut memory = Memory { bricks, has_ground: FxHashMap::default(), ties: FxHashMap::default() };
        let (straight, covered) = locate(grid, &mut memory);
        let (mut freedom, mut slack) = (frame.plane(1.0), frame.plane(0.0));
        let mut last = (VOID, [[0.0; 2]; 4]);
        for (run, cell) in straight.runs() {
            if last.0 != cell {
                last = (cell, CORNERS.map(|offset| memory.ties(cell + offset)));
            }
            straight.spread(run.clone(), last.1.map(|ties| ties[0]), &mut freedom);
            straight.spread(run, last.1.map(|ties| ties[1]), &mut slack);
        }

        let mut bent = straight.clone();
        if bricks.settings.warp > 0.0 {
            let moved = |axis: u64, within: &[f32]| {
                let noise = Noise { gain: 0.6, ..frame.noise(axis, 2.1, 3) }.grid(&frame.grid);
                let strength = WARP[0] * bricks.settings.warp / WARP[1];
                planewise!(within, noise, slack => {
                    // It eases off towards the limit.
                    let share = min(max(noise * strength, -1.5), 1.5);
                    within + slack * WARP[1] * (share - share * share * share * (4.0 / 27.0))
                })
            };
            (bent.u, bent.v) = (moved(0, &straight.u), moved(1, &straight.v));
            let step = |within: f32| i32::from(within > 1.0) - i32::from(within < 0.0);
            for ((cell, u), v) in bent.cells.iter_mut().zip(&mut bent.u).zip(&mut bent.v) {
                let steps = IVec2::new(step(*u), step(*v));
                (*cell, *u, *v) = (*cell + steps, *u - steps.x as f32, *v - steps.y as f32);
            }
            // Only rounding can carry a column over the rim.
            for (run, _) in bent.runs().into_iter().filter(|(_, cell)| !memory.has_ground(*cell)) {
                run.for_each(|column| bent.put(column, straight.cells[column], straight.within(column)));
            }
        }
        Self { straight, bent, covered, freedom }
    }

    /// Each pinned brick and ramp holds its corners, and shares those that it has with another.
    pub fn pads(&self, bricks: &Bricks) -> Vec<Pad> {
        let (mut pads, mut holds) = (BTreeMap::new(), vec![0.0; self.freedom.len()]);
        let mut known = FxHashMap::default();
        for (run, cell) in self.straight.runs() {
            if self.freedom[run.clone()].iter().all(|freedom| *freedom == 1.0) {
                continue;
            }
            for (anchor, shares) in &*known.entry(cell).or_insert_with(|| corner_holds(bricks, cell)) {
                self.straight.spread(run.clone(), *shares, &mut holds);
                pads.entry(*anchor).or_insert(Vec::new()).extend(run.clone().map(|column| (column, holds[column])));
            }
        }
        let pad =
            |(anchor, holds): (Anchor, _)| Pad { anchor: anchor.map(|at| bricks.position(at.into()) / 2.0), holds };
        pads.into_iter().map(pad).collect()
    }
}

/// A pad's anchor in half cells.
type Anchor = Option<[i32; 2]>;

/// The share of each of a cell's corners that each anchor holds. A pin goes before a ramp.
fn corner_holds(bricks: &Bricks, cell: Cell) -> BTreeMap<Anchor, [f32; 4]> {
    let mut shares = BTreeMap::new();
    for (index, corner) in CORNERS.map(|offset| cell + offset).into_iter().enumerate() {
        let pins = CORNERS.iter().filter_map(|offset| bricks.map.site(corner - offset).pin);
        let middle = |pin: Pin| Some((2 * pin.at + pin.pose.size(bricks.kit.brick(pin.brick).footprint.size)).into());
        let mut anchors: Vec<Anchor> = pins.map(middle).collect();
        if anchors.is_empty() {
            anchors.extend(Edge::around_corner(corner).into_iter().filter_map(|edge| bricks.ramp(edge)).map(|ramp| {
                let is_free = ramp.sets.iter().all(|set| !bricks.kit.set(*set).is_anchored);
                is_free.then(|| (ramp.ends[0] + ramp.ends[1]).into())
            }));
        }
        for anchor in &anchors {
            shares.entry(*anchor).or_insert([0.0; 4])[index] += 1.0 / anchors.len() as f32;
        }
    }
    shares
}

/// Columns just beyond the rim are put on it, so that they continue the ground.
fn locate(grid: &Grid, memory: &mut Memory) -> (Spots, Vec<bool>) {
    let size = memory.bricks.settings.cell_size;
    let split = |metres: f64| {
        let cell = memory.bricks.cell_at(DVec2::splat(metres)).x;
        (cell, (metres / size - f64::from(cell)) as f32)
    };
    let (columns, u): (Vec<_>, Vec<_>) = (0..grid.size[0]).map(|column| split(grid.x(column))).unzip();
    let mut spots = Spots {
        cells: Vec::with_capacity(grid.count()),
        u: u.repeat(grid.size[1]),
        v: Vec::with_capacity(grid.count()),
    };
    for (row, v) in (0..grid.size[1]).map(|row| split(grid.z(row))) {
        spots.cells.extend(columns.iter().map(|column| Cell::new(*column, row)));
        spots.v.resize(spots.cells.len(), v);
    }
    let (mut covered, reach) = (vec![true; grid.count()], (REACH_CELLS * grid.spacing / size) as f32);
    for (run, cell) in spots.runs() {
        if memory.has_ground(cell) {
            continue;
        }
        let steps = CellRect::between(IVec2::NEG_ONE, IVec2::ONE).cells();
        let steps: Vec<_> = steps.filter(|step| memory.has_ground(cell + step)).collect();
        for column in run {
            let nearest = steps.iter().map(|step| {
                let within = spots.within(column) - step.as_vec2();
                let on_rim = within.clamp(Vec2::ZERO, Vec2::ONE);
                ((within - on_rim).abs().max_element(), cell + step, on_rim)
            });
            let nearest = nearest.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|(gap, ..)| *gap <= reach);
            let (gap, cell, within) = nearest.unwrap_or((1.0, VOID, Vec2::ZERO));
            spots.put(column, cell, within);
            covered[column] = gap == 0.0;
        }
    }
    (spots, covered)
}
