//! Numbers that describe a board.

use serde::Serialize;

use super::board::{Board, count, shifted};

/// What a board is like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Measures {
    /// The share of the free cells that are rock.
    pub fill: f64,
    /// How many open regions it has.
    pub regions: usize,
    /// The share of the open cells that lie in some open square of 5 × 5. It is 0 in a labyrinth whose
    /// corridors are narrower than that, and nears 1 in open caverns.
    pub openness: f64,
}

impl Board {
    /// Measures it.
    pub fn measures(&self) -> Measures {
        let open: Vec<_> = self.rock.iter().map(|rock| !rock).collect();
        let middles = self.over_squares(&open, |a, b| a & b);
        let roomy = count(self.over_squares(&middles, |a, b| a | b).into_iter());
        let openness = roomy as f64 / count(open.into_iter()).max(1) as f64;
        Measures { fill: self.fill(), regions: self.regions().len(), openness }
    }

    /// Combines the 5 × 5 bits around each of a plane, with 0 beyond the board.
    fn over_squares(&self, plane: &[u64], combine: impl Fn(u64, u64) -> u64 + Copy) -> Vec<u64> {
        let word = |words: &[u64], index: usize, step: isize| *words.get(index.wrapping_add_signed(step)).unwrap_or(&0);
        let five = |bits: &dyn Fn(i32) -> u64| [-2, -1, 1, 2].map(bits).into_iter().fold(bits(0), combine);
        let across = |row: &[u64], index| five(&|east| shifted([-1, 0, 1].map(|step| word(row, index, step)), east));
        let rows = plane.chunks_exact(self.stride);
        let rows: Vec<_> = rows.flat_map(|row| (0..self.stride).map(move |index| across(row, index))).collect();
        (0..rows.len()).map(|index| five(&|south| word(&rows, index, south as isize * self.stride as isize))).collect()
    }
}
