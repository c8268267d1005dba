//! Joins open regions by the shortest tunnels that do it.
//!
//! All regions spread through the free rock at one pace, and a tunnel is dug wherever two meet that are
//! not yet joined. That is Kruskal's algorithm on their distances, to within a cell for each tunnel.

use glam::IVec2;
use petgraph::unionfind::UnionFind;

use super::board::{Board, State, set_bits, shifted};
use super::regions::{Region, largest};

/// The mark of free rock that no region has reached. Other marks are 8 × (region + 1), plus a way back.
const UNREACHED: u32 = 0;
const LOCKED: u32 = 1;
/// The way back of a cell that was open from the start. The others are places in the list of steps.
const SOURCE: u32 = 4;

/// A mark for each cell of a board, and for a ring of locked rock around it.
struct Marks {
    marks: Vec<u32>,
    stride: usize,
}

impl Marks {
    fn index(&self, column: usize, row: usize) -> usize {
        (row + 1) * self.stride + column + 1
    }

    /// Opposite steps differ in their lowest bit.
    fn neighbours(&self, index: usize) -> [usize; 4] {
        [index - 1, index + 1, index - self.stride, index + self.stride]
    }

    fn dig_back(&self, mut index: usize, board: &mut Board) {
        while self.marks[index] % 8 != SOURCE {
            board.set(IVec2::new((index % self.stride) as i32, (index / self.stride) as i32) - 1, State::Open);
            index = self.neighbours(index)[self.marks[index] as usize % 8];
        }
    }
}

impl Board {
    /// Joins the open regions through free rock, and returns those that locked rock keeps from the largest.
    pub fn dig_tunnels(&mut self) -> Vec<Region> {
        let (runs, regions) = self.runs();
        if regions.len() < 2 {
            return Vec::new();
        }
        let stride = self.width + 2;
        let mut marks = Marks { marks: vec![UNREACHED; stride * (self.height + 2)], stride };
        for run in &runs {
            let first = marks.index(run.start.into(), run.row.into());
            marks.marks[first..][..usize::from(run.end - run.start)].fill(8 * (run.region + 1) + SOURCE);
        }
        let (mut front, mut next_front) = (self.mark_rock(&mut marks), Vec::new());
        let (mut joined, mut apart) = (UnionFind::<u32>::new(regions.len()), regions.len());
        while apart > 1 && !front.is_empty() {
            for index in front.drain(..).map(|index| index as usize) {
                let own = marks.marks[index] / 8;
                for (step, next) in (0..).zip(marks.neighbours(index)) {
                    let theirs = marks.marks[next];
                    if theirs == UNREACHED {
                        marks.marks[next] = 8 * own + (step ^ 1);
                        next_front.push(next as u32);
                    } else if theirs / 8 != own && theirs != LOCKED && joined.union(own - 1, theirs / 8 - 1) {
                        [index, next].into_iter().for_each(|end| marks.dig_back(end, self));
                        apart -= 1;
                    }
                }
            }
            std::mem::swap(&mut front, &mut next_front);
        }
        let mut left = if apart > 1 { self.regions() } else { Vec::new() };
        largest(&left).map(|main| left.remove(main));
        left
    }

    /// Marks the locked rock, and returns the open cells that touch free rock.
    fn mark_rock(&self, marks: &mut Marks) -> Vec<u32> {
        let (stride, mut shore) = (marks.stride, Vec::new());
        marks.marks[..stride].fill(LOCKED);
        marks.marks[stride * (self.height + 1)..].fill(LOCKED);
        let free_rock = |word: usize| self.rock.get(word).map_or(0, |rock| rock & !self.locked[word]);
        for row in 0..self.height {
            let first = marks.index(0, row);
            (marks.marks[first - 1], marks.marks[first + self.width]) = (LOCKED, LOCKED);
            for (column, word) in (0..).step_by(64).zip(self.row(row)) {
                let locked = set_bits(self.rock[word] & self.locked[word]).filter(|bit| column + bit < self.width);
                locked.for_each(|bit| marks.marks[first + column + bit] = LOCKED);

                let beside = [word.wrapping_sub(1), word, word + 1].map(free_rock);
                let over = free_rock(word.wrapping_sub(self.stride)) | free_rock(word + self.stride);
                let touching = !self.rock[word] & (shifted(beside, -1) | shifted(beside, 1) | over);
                shore.extend(set_bits(touching).map(|bit| (first + column + bit) as u32));
            }
        }
        shore
    }
}
