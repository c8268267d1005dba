//! The automaton's step. Counts are bit-sliced: each binary digit of 64 cells' counts is one word.

use landwright_field::vectorised;

use super::board::{Board, count, shifted};

/// Cells this near to the board's edge become locked rock.
const RIM: usize = 2;
/// Binary digits in the largest count of custom weights.
const DIGITS: usize = 12;

/// What each cell around another counts for when it is rock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    /// 1 for each of the eight around it.
    Moore,
    /// 1 for each of the four that share a side.
    Neumann,
    /// Rows of weights from the north, with the cell in the middle. Its weight there adds to the self weight.
    Custom([[i8; 5]; 5]),
}

/// A free cell becomes rock if the weights of the rock around it, and of its own, add up to the threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The weights around a cell.
    pub neighbourhood: Neighbourhood,
    /// The weight of the cell itself.
    pub self_weight: i32,
    /// The least sum that makes rock.
    pub threshold: i32,
}

/// A board that is being stepped.
pub struct Automaton {
    board: Board,
    spare: Vec<u64>,
    /// The cells that count one more.
    favoured: Option<Vec<u64>>,
    has_rim: bool,
}

impl Neighbourhood {
    /// Its rows of weights.
    pub fn weights(self) -> [[i8; 5]; 5] {
        match self {
            Self::Moore => [[0; 5], [0, 1, 1, 1, 0], [0, 1, 0, 1, 0], [0, 1, 1, 1, 0], [0; 5]],
            Self::Neumann => [[0; 5], [0, 0, 1, 0, 0], [0, 1, 0, 1, 0], [0, 0, 1, 0, 0], [0; 5]],
            Self::Custom(weights) => weights,
        }
    }

    /// The least and the most that the weights can add up to.
    pub(super) fn sums(self, self_weight: i32) -> [i32; 2] {
        let weights = || self.weights().into_iter().flatten().map(i32::from).chain([self_weight]);
        [weights().map(|weight| weight.min(0)).sum(), weights().map(|weight| weight.max(0)).sum()]
    }
}

impl Automaton {
    /// Starts from a board as it is.
    pub fn new(board: Board) -> Self {
        Self { spare: board.rock.clone(), board, favoured: None, has_rim: false }
    }

    pub(super) fn favouring(self, cells: Option<Vec<u64>>) -> Self {
        Self { favoured: cells, ..self }
    }

    /// The board after the steps so far.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// As [`Automaton::board`].
    pub fn into_board(self) -> Board {
        self.board
    }

    /// Applies a rule to all free cells at once, and makes the outer two rings locked rock.
    pub fn step(&mut self, rule: &Rule) {
        let Board { width, height, stride, rock, locked } = &mut self.board;
        if *width.min(height) > 2 * RIM {
            // The rim keeps each row's ends apart, so the rows between are one long string of bits.
            let inner = RIM * *stride..(*height - RIM) * *stride;
            let sweep = Sweep {
                rock,
                stride: *stride,
                first: inner.start,
                locked: &locked[inner.clone()],
                // Locked cells ignore it, so they can stand in for none.
                favoured: &self.favoured.as_ref().unwrap_or(locked)[inner.clone()],
            };
            sweep.apply(rule, &mut self.spare[inner]);
        }
        std::mem::swap(rock, &mut self.spare);
        if !std::mem::replace(&mut self.has_rim, true) {
            [rock, locked, &mut self.spare].into_iter().for_each(|plane| set_rim(plane, *width, *stride));
        }
    }

    /// How many cells the last step changed.
    pub(super) fn changes(&self) -> usize {
        count(self.board.rock.iter().zip(&self.spare).map(|(now, before)| now ^ before))
    }
}

fn set_rim(plane: &mut [u64], width: usize, stride: usize) {
    let height = plane.len() / stride;
    for (index, row) in plane.chunks_exact_mut(stride).enumerate() {
        let columns = (0..RIM.min(width)).flat_map(|inset| [inset, width - 1 - inset]);
        columns.for_each(|column| row[column / 64] |= 1 << (column % 64));
        if index < RIM || index + RIM >= height {
            row.fill(u64::MAX);
        }
    }
}

/// One pass over the rows inside the rim.
struct Sweep<'a> {
    rock: &'a [u64],
    stride: usize,
    /// The word of `rock` at which the other planes start.
    first: usize,
    locked: &'a [u64],
    favoured: &'a [u64],
}

/// The two digits of the sum of three bits.
#[inline(always)]
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, (a & b) | (c & (a ^ b)))
}

/// What must be added to a count of `N` digits to make it overflow just when a cell becomes rock.
struct Complement<const N: usize> {
    /// Each digit for an open cell, and where it differs for rock.
    digits: [[u64; 2]; N],
    /// The same for the digit above them: any count is enough.
    overflow: [u64; 2],
}

impl<const N: usize> Complement<N> {
    /// `least` is the sum of weights that a count of 0 stands for. Counts stay 2 under the overflow.
    fn new(rule: &Rule, least: i32) -> Self {
        let needed = |own: i32| i64::from(rule.threshold) - i64::from(least) - i64::from(own);
        let [open, rock] = [0, rule.self_weight].map(|own| (1 << N) - needed(own).clamp(0, 1 << N));
        let digit = |place: usize| [open, open ^ rock].map(|number| (number as u64 >> place & 1).wrapping_neg());
        Self { digits: std::array::from_fn(digit), overflow: digit(N) }
    }

    #[inline(always)]
    fn next(&self, count: [u64; N], rock: u64, locked: u64, favoured: u64) -> u64 {
        let own = |[open, change]: [u64; 2]| open ^ (change & rock);
        let carry = (0..N).fold(favoured, |carry, place| add(count[place], own(self.digits[place]), carry).1);
        rock & locked | (carry | own(self.overflow)) & !locked
    }
}

impl Sweep<'_> {
    fn apply(&self, rule: &Rule, next: &mut [u64]) {
        match rule.neighbourhood {
            Neighbourhood::Moore => vectorised!(self.near(rule, next, |[north, row, south]| {
                let across = |words| add(shifted(words, -1), words[1], shifted(words, 1));
                let (north, row, south) = (across(north), add(shifted(row, -1), shifted(row, 1), 0), across(south));
                let ((ones, carry), (twos, fours)) = (add(north.0, row.0, south.0), add(north.1, row.1, south.1));
                let (twos, carry) = add(twos, carry, 0);
                [ones, twos, fours ^ carry, fours & carry]
            })),
            Neighbourhood::Neumann => vectorised!(self.near(rule, next, |[north, row, south]| {
                let (ones, twos) = add(north[1], shifted(row, -1), shifted(row, 1));
                let (ones, carry) = add(ones, south[1], 0);
                [ones, twos ^ carry, twos & carry]
            })),
            Neighbourhood::Custom(weights) => vectorised!(self.weighted(rule, &weights, next)),
        }
    }

    /// For neighbourhoods that are counted from the three words around each, in three rows.
    #[inline(always)]
    fn near<const N: usize>(&self, rule: &Rule, next: &mut [u64], count: impl Fn([[u64; 3]; 3]) -> [u64; N]) {
        let (complement, length) = (Complement::new(rule, 0), next.len());
        let row = |first: usize| &self.rock[first - 1..][..length + 2];
        let (north, own, south) = (row(self.first - self.stride), row(self.first), row(self.first + self.stride));
        let (locked, favoured) = (&self.locked[..length], &self.favoured[..length]);
        for index in 0..length {
            let words = |row: &[u64]| [row[index], row[index + 1], row[index + 2]];
            let count = count([words(north), words(own), words(south)]);
            next[index] = complement.next(count, own[index + 1], locked[index], favoured[index]);
        }
    }

    /// Adds each weight's binary digits in turn. A negative weight counts the open cells instead.
    #[inline(always)]
    fn weighted(&self, rule: &Rule, weights: &[[i8; 5]; 5], next: &mut [u64]) {
        const BATCH: usize = 64;
        let [least, most] = rule.neighbourhood.sums(0);
        let (complement, used) = (Complement::<DIGITS>::new(rule, least), (most - least).max(1).ilog2() as usize + 1);
        let rock = [&[0], self.rock, &[0; BATCH + 1]].concat();
        for (batch, next) in next.chunks_mut(BATCH).enumerate() {
            let (first, mut counts) = (self.first + batch * BATCH, [[0; BATCH]; DIGITS]);
            for (tap, weight) in weights.as_flattened().iter().enumerate() {
                let words = &rock[first + tap / 5 * self.stride - 2 * self.stride..][..BATCH + 2];
                let (east, flip) = (tap as i32 % 5 - 2, u64::from(*weight < 0).wrapping_neg());
                for place in (0..used.min(8)).filter(|place| weight.unsigned_abs() >> place & 1 == 1) {
                    let mut carries: [u64; BATCH] =
                        std::array::from_fn(|at| shifted([words[at], words[at + 1], words[at + 2]], east) ^ flip);
                    for digits in &mut counts[place..used] {
                        digits
                            .iter_mut()
                            .zip(&mut carries)
                            .for_each(|(digit, carry)| (*digit, *carry) = add(*digit, *carry, 0));
                    }
                }
            }
            for (at, next) in next.iter_mut().enumerate() {
                let (count, index) = (std::array::from_fn(|place| counts[place][at]), batch * BATCH + at);
                *next = complement.next(count, self.rock[first + at], self.locked[index], self.favoured[index]);
            }
        }
    }
}
