//! Where a field has changed.

use std::sync::Arc;

use crate::{Aabb, REACH_CELLS, Rect};

/// What one change to a [`Field`](crate::Field) may have altered.
#[derive(Clone)]
pub struct Change(Arc<dyn Fn(f64) -> Aabb + Send + Sync>);

impl Change {
    /// From what [`Change::dirtied`] is to give.
    pub fn new(dirtied: impl Fn(f64) -> Aabb + Send + Sync + 'static) -> Self {
        Self(Arc::new(dirtied))
    }

    /// The box outside which no sample of a lattice of `spacing` has changed.
    pub fn dirtied(&self, spacing: f64) -> Aabb {
        self.0(spacing)
    }

    /// The same change, when the caller knows that the layers differ only within `area`.
    pub fn within(self, area: Rect) -> Self {
        Self::new(move |spacing| {
            let Aabb { rect, span } = self.dirtied(spacing);
            Aabb { rect: rect.intersection(area.padded(REACH_CELLS * spacing)), span }
        })
    }
}
