//! Turns a fault in a game's own layer into an error.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::World;

/// A layer panicked, or gave a number that is not finite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct LayerError {
    /// What the panic said.
    pub message: String,
}

impl World {
    /// Runs a query, and gives an error where a faulty layer would have made it panic.
    pub fn guarded<T>(&self, query: impl FnOnce(&Self) -> T) -> Result<T, LayerError> {
        // A world is never changed by a query, and working memory is dropped as the panic passes.
        catch_unwind(AssertUnwindSafe(|| query(self))).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            LayerError { message: text.unwrap_or("a layer panicked").into() }
        })
    }
}
