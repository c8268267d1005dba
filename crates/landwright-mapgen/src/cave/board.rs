//! Four states in two planes of bits.

use std::ops::Range;

use glam::IVec2;
use landwright_field::math::{derive_seed, scramble};
use landwright_field::vectorised;

use crate::plane::places_between;
use crate::{Error, refuse};

/// The most columns or rows of a board.
pub const MAX_SIDE: u64 = 16_384;
/// The most cells of a board.
pub const MAX_CELLS: u64 = 8192 * 8192;

/// Random bits have a probability in steps of one part in this many.
pub(super) const CERTAIN: u32 = 1 << 16;

/// What a cell is. The automaton and tunnels change only those that are free, which is not locked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// Free, and not rock.
    Open,
    /// Free rock.
    Solid,
    /// Always open.
    LockedOpen,
    /// Always rock.
    LockedSolid,
}

impl State {
    /// Numbered by rock + 2 × locked.
    pub(super) const ALL: [Self; 4] = [Self::Open, Self::Solid, Self::LockedOpen, Self::LockedSolid];

    /// Whether it is rock.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Solid | Self::LockedSolid)
    }

    /// Whether it never changes.
    pub fn is_locked(self) -> bool {
        matches!(self, Self::LockedOpen | Self::LockedSolid)
    }
}

/// A rectangle of cells. All beyond it counts as locked rock.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Words in a row. Column 0 is the lowest bit of the first, and the bits past the last column are locked rock.
    pub(super) stride: usize,
    pub(super) rock: Vec<u64>,
    pub(super) locked: Vec<u64>,
}

impl Board {
    /// An open board of some columns and rows.
    pub fn new([width, height]: [u64; 2]) -> Result<Self, Error> {
        if width.min(height) == 0 || width.max(height) > MAX_SIDE || width * height > MAX_CELLS {
            return refuse(format!(
                "a board of {width} columns and {height} rows is outside the limits: 1 to 16,384 a side, and 8,192 × 8,192 in all"
            ));
        }
        let (width, height, stride) = (width as usize, height as usize, width.div_ceil(64) as usize);
        let mut row = vec![0; stride];
        row[stride - 1] = u64::MAX << 1 << ((width - 1) % 64);
        Ok(Self { width, height, stride, rock: row.repeat(height), locked: row.repeat(height) })
    }

    /// A board with each cell's state from its place.
    pub fn from_fn(size: [u64; 2], mut state_at: impl FnMut(IVec2) -> State) -> Result<Self, Error> {
        let mut board = Self::new(size)?;
        board.places().for_each(|at| board.set(at, state_at(at)));
        Ok(board)
    }

    /// Columns and rows.
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.width as i32, self.height as i32)
    }

    /// All places, in rows from the north.
    pub fn places(&self) -> impl Iterator<Item = IVec2> + Clone + use<> {
        places_between(IVec2::ZERO, self.size() - 1)
    }

    /// The state at any place.
    #[inline]
    pub fn get(&self, at: IVec2) -> State {
        let Some((word, bit)) = self.bit_of(at) else { return State::LockedSolid };
        State::ALL[((self.rock[word] >> bit & 1) + 2 * (self.locked[word] >> bit & 1)) as usize]
    }

    /// # Panics
    /// If the place lies outside the board.
    #[inline]
    pub fn set(&mut self, at: IVec2, state: State) {
        let (word, bit) = self.bit_of(at).expect("the place lies outside the board");
        for (plane, is_set) in [(&mut self.rock, state.is_solid()), (&mut self.locked, state.is_locked())] {
            plane[word] = plane[word] & !(1 << bit) | u64::from(is_set) << bit;
        }
    }

    /// The share of the free cells that are rock; 0 if none is free.
    pub fn fill(&self) -> f64 {
        let free_rock = count(self.rock.iter().zip(&self.locked).map(|(rock, locked)| rock & !locked));
        free_rock as f64 / self.free_cells().max(1) as f64
    }

    pub(super) fn free_cells(&self) -> usize {
        count(self.locked.iter().map(|locked| !locked))
    }

    #[inline]
    fn bit_of(&self, at: IVec2) -> Option<(usize, usize)> {
        let (column, row) = (at.x as usize, at.y as usize);
        (column < self.width && row < self.height).then(|| (row * self.stride + column / 64, column % 64))
    }

    pub(super) fn row(&self, row: usize) -> Range<usize> {
        row * self.stride..(row + 1) * self.stride
    }

    /// Its middle, of about `side` columns and rows.
    pub(super) fn middle(&self, side: usize) -> Self {
        let size = self.size().min(IVec2::splat(side as i32));
        let first = (self.size() - size) / 2;
        Self::from_fn(size.as_u64vec2().into(), |at| self.get(first + at)).expect("it is no larger")
    }

    /// A plane in which each bit is set with a probability of `chance` in [`CERTAIN`]. A higher chance only adds bits.
    pub(super) fn random_plane(&self, seed: u64, chance: u32) -> Vec<u64> {
        let mut plane = vec![if chance >= CERTAIN { u64::MAX } else { 0 }; self.rock.len()];
        // Each cell draws a number, a digit at a time from the lowest, and keeps whether it is under `chance` so far.
        for digit in chance.trailing_zeros()..CERTAIN.ilog2() {
            let (seed, own) = (derive_seed(seed, digit.into()), u64::from(chance >> digit & 1).wrapping_neg());
            vectorised!(for (index, is_under) in plane.iter_mut().enumerate() {
                let drawn = scramble(seed.wrapping_add(index as u64));
                *is_under = (*is_under & drawn) | (own & (*is_under | drawn));
            });
        }
        plane
    }

    pub(super) fn scatter_rock(&mut self, seed: u64, chance: u32) {
        let random = self.random_plane(seed, chance);
        for ((rock, locked), random) in self.rock.iter_mut().zip(&self.locked).zip(random) {
            *rock = *rock & locked | random & !locked;
        }
    }
}

pub(super) fn count(words: impl Iterator<Item = u64>) -> usize {
    words.map(|word| word.count_ones() as usize).sum()
}

/// For each cell of a word, the cell that lies `east` columns from it, which is from -63 to 63.
#[inline(always)]
pub(super) fn shifted([before, word, after]: [u64; 3], east: i32) -> u64 {
    match east {
        0 => word,
        1.. => word >> east | after << (64 - east),
        _ => word << -east | before >> (64 + east),
    }
}
