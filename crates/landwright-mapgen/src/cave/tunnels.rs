//! Joins open regions by the shortest tunnels from one to another that do it.
//!
//! All regions spread through the free rock at one pace, and a tunnel is possible wherever two meet. Taking the shortest
//! that join something new is Kruskal's algorithm. A tall board is searched in bands that overlap, which fit the cache
//! and can be shared among threads, and then as a whole for any tunnel that is too long for a band.

use std::ops::Range;

use glam::IVec2;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::board::{Board, State, shifted};
use super::regions::{Region, Run, largest};
use crate::set_bits;

const BAND_ROWS: usize = 256;
/// The rows that two bands share, which hold any tunnel of this length.
const OVERLAP: usize = 48;

/// The mark of free rock that no region has reached. Other marks are 8 × (region + 1), plus a way back.
const UNREACHED: u32 = 0;
const LOCKED: u32 = 1;
/// The way back of a cell that was open from the start. The others are places in the list of neighbours.
const SOURCE: u32 = 4;

struct Tunnel {
    regions: [u32; 2],
    cells: Vec<IVec2>,
}

/// A mark for each cell of some rows, and for a ring of locked rock around them.
#[derive(Default)]
struct Band {
    marks: Vec<u32>,
    stride: usize,
    rows: Range<usize>,
}

impl Board {
    /// Joins the open regions through free rock, and returns those that locked rock keeps from the largest.
    pub fn dig_tunnels(&mut self) -> Vec<Region> {
        let bands = (0..self.height.saturating_sub(OVERLAP))
            .step_by(BAND_ROWS)
            .map(|first| first..(first + BAND_ROWS + OVERLAP).min(self.height));
        let bands: Vec<_> = bands.collect();
        if (bands.len() > 1 && self.dig_in(bands, OVERLAP / 2))
            || self.dig_in(std::iter::once(0..self.height).collect(), usize::MAX)
        {
            return Vec::new();
        }
        let mut left = self.regions();
        largest(&left).map(|main| left.remove(main));
        left
    }

    /// Digs the tunnels on which regions meet within some steps. Returns whether all are joined.
    fn dig_in(&mut self, bands: Vec<Range<usize>>, most_steps: usize) -> bool {
        let (runs, regions) = self.runs();
        let search = |band: &mut Band, rows| {
            let front = band.start(self, &runs, rows);
            band.tunnels(front, regions.len(), most_steps)
        };
        let mut tunnels: Vec<_> = bands
            .into_par_iter()
            .filter(|_| regions.len() > 1)
            .map_init(Band::default, search)
            .flatten_iter()
            .collect();
        tunnels.sort_by_key(|tunnel| tunnel.cells.len());
        let mut joined = UnionFind::new(regions.len());
        tunnels.retain(|tunnel| joined.union(tunnel.regions[0], tunnel.regions[1]));
        tunnels.iter().flat_map(|tunnel| &tunnel.cells).for_each(|at| self.set(*at, State::Open));
        tunnels.len() + 1 >= regions.len()
    }
}

impl Band {
    fn index(&self, column: usize, row: usize) -> usize {
        (row + 1 - self.rows.start) * self.stride + column + 1
    }

    /// Opposite neighbours differ in their lowest bit.
    fn neighbours(&self, index: usize) -> [usize; 4] {
        [index - 1, index + 1, index - self.stride, index + self.stride]
    }

    /// Marks the open cells and the locked rock, and returns the open cells that touch free rock.
    fn start(&mut self, board: &Board, runs: &[Run], rows: Range<usize>) -> Vec<u32> {
        (self.stride, self.rows) = (board.width + 2, rows.clone());
        self.marks.clear();
        self.marks.resize(self.stride * (rows.len() + 2), UNREACHED);
        self.marks[..self.stride].fill(LOCKED);
        self.marks[self.stride * (rows.len() + 1)..].fill(LOCKED);
        let [first, end] = [rows.start, rows.end].map(|row| runs.partition_point(|run| usize::from(run.row) < row));
        for run in &runs[first..end] {
            let first = self.index(run.start.into(), run.row.into());
            self.marks[first..][..usize::from(run.end - run.start)].fill(8 * (run.region + 1) + SOURCE);
        }

        let (mut shore, free_rock) =
            (Vec::new(), |word: usize| board.rock.get(word).map_or(0, |rock| rock & !board.locked[word]));
        for row in rows {
            let first = self.index(0, row);
            (self.marks[first - 1], self.marks[first + board.width]) = (LOCKED, LOCKED);
            for (column, word) in (0..).step_by(64).zip(board.row(row)) {
                let locked = set_bits(board.rock[word] & board.locked[word]).filter(|bit| column + bit < board.width);
                locked.for_each(|bit| self.marks[first + column + bit] = LOCKED);

                let beside = [word.wrapping_sub(1), word, word + 1].map(free_rock);
                let over = free_rock(word.wrapping_sub(board.stride)) | free_rock(word + board.stride);
                let touching = !board.rock[word] & (shifted(beside, -1) | shifted(beside, 1) | over);
                shore.extend(set_bits(touching).map(|bit| (first + column + bit) as u32));
            }
        }
        shore
    }

    /// The first meeting of each two regions that earlier ones have not joined.
    fn tunnels(&mut self, mut front: Vec<u32>, regions: usize, most_steps: usize) -> Vec<Tunnel> {
        let (mut joined, mut tunnels, mut next_front) = (UnionFind::new(regions), Vec::new(), Vec::new());
        for _ in 0..=most_steps {
            let mut reached = 0;
            for index in front.iter().map(|index| *index as usize) {
                if next_front.len() < reached + 4 {
                    next_front.resize(reached + 1024, 0);
                }
                let (own, mut meets) = (self.marks[index] / 8, false);
                // Each neighbour is written to the next front, and kept by counting it: a branch would be hard to foresee.
                for (step, next) in (0..).zip(self.neighbours(index)) {
                    let theirs = self.marks[next];
                    self.marks[next] = theirs | (8 * own + (step ^ 1)) & u32::from(theirs == UNREACHED).wrapping_neg();
                    next_front[reached] = next as u32;
                    reached += usize::from(theirs == UNREACHED);
                    meets |= (theirs > LOCKED) & (theirs / 8 != own);
                }
                for next in self.neighbours(index).into_iter().filter(|next| meets && self.marks[*next] > LOCKED) {
                    let regions = [own - 1, self.marks[next] / 8 - 1];
                    if regions[0] != regions[1] && joined.union(regions[0], regions[1]) {
                        tunnels
                            .push(Tunnel { regions, cells: self.way_back(index).chain(self.way_back(next)).collect() });
                    }
                }
            }
            next_front.truncate(reached);
            std::mem::swap(&mut front, &mut next_front);
            if front.is_empty() || tunnels.len() + 1 == regions {
                break;
            }
        }
        tunnels
    }

    /// The rock from a cell back to the region that reached it.
    fn way_back(&self, index: usize) -> impl Iterator<Item = IVec2> {
        let back = std::iter::successors(Some(index), |index| {
            self.neighbours(*index).get(self.marks[*index] as usize % 8).copied()
        });
        let rock = back.filter(|index| self.marks[*index] % 8 != SOURCE);
        rock.map(|index| IVec2::new((index % self.stride) as i32, (index / self.stride + self.rows.start) as i32) - 1)
    }
}
