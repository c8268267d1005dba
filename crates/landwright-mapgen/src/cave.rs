//! Caves, by cellular automaton.
//!
//! ```
//! use landwright_mapgen::cave::{Board, Cave};
//!
//! let made = Cave { seed: 7, fill: Some(0.4), ..Cave::default() }.generate(&Board::new([96, 64])?)?;
//! let measures = made.board.measures();
//! assert!((measures.fill - 0.4).abs() <= 0.03);
//! assert_eq!(measures.regions, 1);
//! # Ok::<(), landwright_mapgen::Error>(())
//! ```

mod board;
mod files;
mod measures;
mod regions;
mod rule;
mod steering;
mod tunnels;

pub use board::{Board, MAX_CELLS, MAX_SIDE, State};
pub use measures::Measures;
pub use regions::Region;
pub use rule::{Automaton, Neighbourhood, Rule};

use crate::{Error, check_range, refuse};

/// All that decides a cave, but for the board that it starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cave {
    /// Varies every random choice.
    pub seed: u64,
    /// What each neighbour counts for.
    pub neighbourhood: Neighbourhood,
    /// What a cell's own rock counts for.
    pub self_weight: i32,
    /// How the free cells start.
    pub start: Start,
    /// The count at which a cell becomes rock. `None` chooses one that gives the fill rate.
    pub threshold: Option<i32>,
    /// How many steps are taken. `None` takes as many as the board needs to settle.
    pub iterations: Option<u32>,
    /// The share of the free cells that end as rock. `None` is [`Cave::USUAL_FILL`], or whatever a given threshold makes.
    pub fill: Option<f64>,
    /// Whether tunnels join the open regions.
    pub tunnels: bool,
}

/// How the free cells of a board start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// At random, with a probability that gives the fill rate, or else a half.
    Random,
    /// Each is rock with this probability.
    Probability(f64),
    /// As they are.
    Keep,
}

/// A finished cave, with what was chosen for it.
#[derive(Clone, Debug)]
pub struct Made {
    /// The result.
    pub board: Board,
    /// The share of the free cells that started as rock, unless they were kept.
    pub probability: Option<f64>,
    /// At 4.25, a quarter of the cells have a threshold of 5, and the others 4.
    pub threshold: f64,
    /// The steps that were taken.
    pub iterations: u32,
    /// The regions that locked rock keeps from the main one, if tunnels were dug.
    pub cut_off: Vec<Region>,
}

impl Default for Cave {
    fn default() -> Self {
        Self {
            seed: 0,
            neighbourhood: Neighbourhood::Moore,
            self_weight: 1,
            start: Start::Random,
            threshold: None,
            iterations: None,
            fill: None,
            tunnels: true,
        }
    }
}

impl Cave {
    /// The fill rate when neither it nor a threshold is given.
    pub const USUAL_FILL: f64 = 0.45;
    /// How near to a wanted fill rate the result lies.
    pub const FILL_TOLERANCE: f64 = 0.03;
    /// The most steps that can be asked for.
    pub const MAX_ITERATIONS: u32 = 10_000;

    /// Grows a cave between the locked cells of a board. A fill rate that cannot be met is refused.
    pub fn generate(&self, board: &Board) -> Result<Made, Error> {
        self.check()?;
        let wanted = self.fill.or(self.threshold.is_none().then_some(Self::USUAL_FILL));
        let made = steering::make(self, board, wanted);
        let free_cells = made.board.free_cells();
        match self.fill.filter(|_| free_cells > 0) {
            Some(fill) if (made.board.fill() - fill).abs() > Self::FILL_TOLERANCE.max(1.0 / free_cells as f64) => {
                refuse(format!(
                    "a fill rate of {fill} cannot be met with these settings, and the nearest is {:.2}; \
                     leave the threshold, the probability or the iterations to be chosen",
                    made.board.fill()
                ))
            }
            _ => Ok(made),
        }
    }

    fn check(&self) -> Result<(), Error> {
        if let Start::Probability(probability) = self.start {
            check_range("the probability", probability, 0.0..=1.0)?;
        }
        check_range("the fill rate", self.fill.unwrap_or(0.0), 0.0..=1.0)?;
        check_range("the self weight", self.self_weight, -10_000..=10_000)?;
        check_range("the number of iterations", self.iterations.unwrap_or(0), 0..=Self::MAX_ITERATIONS)
    }
}
