//! Three quick ways to a playable map, as plain 2D data. Nothing here touches the file system.
//!
//! - [`cells`]: grids of floors, slopes, pits and spikes, for tactics games.
//! - [`cave`]: boards of rock and open ground, from a cellular automaton.
//! - [`strategy`]: zones, towns, mines and guards, laid out fairly for several players.
//!
//! A place is (column, row), and row 0 is north. A seed gives the same map on any machine and any number of threads.

pub mod cave;
pub mod cells;
mod plane;
pub mod strategy;

pub use glam::IVec2;
pub use plane::{Plane, SIDES, places_between};

/// Why there is no map. The caller adds the name of any file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A line of a file is wrong.
    #[error("line {line}: {cause}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong, and where on the line.
        cause: String,
    },
    /// A file or a request cannot be used as a whole.
    #[error("{0}")]
    Impossible(String),
}

fn refuse<T>(cause: impl Into<String>) -> Result<T, Error> {
    Err(Error::Impossible(cause.into()))
}

fn check_range<T: PartialOrd + std::fmt::Display>(
    name: &str,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    refuse(format!("{name} is {value}, and must be from {} to {}", range.start(), range.end()))
}

/// The places of the set bits, lowest first.
#[inline(always)]
fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
