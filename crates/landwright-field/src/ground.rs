//! The surface that the height layers make.

use crate::math::{max, min};
use crate::{Block, Grid, Span, vectorised};

/// The ground that the height layers make over a grid, before any volume.
#[derive(Clone, Debug)]
pub struct Ground {
    /// The columns.
    pub grid: Grid,
    /// Metres for each column. Just beyond the rim they continue the ground.
    pub heights: Vec<f32>,
    /// Whether each column has ground.
    pub covered: Vec<bool>,
}

impl Ground {
    /// The heights of the columns that have ground.
    pub fn span(&self) -> Span {
        span_of(self.heights.iter().zip(&self.covered).filter(|(_, covered)| **covered).map(|(h, _)| *h))
    }

    /// The heights of all columns, with ground or not.
    pub fn full_span(&self) -> Span {
        span_of(self.heights.iter().copied())
    }

    /// Writes the density of bare ground.
    pub(crate) fn fill(&self, block: &Block, density: &mut [f32]) {
        vectorised!(for (index, plane) in density.chunks_exact_mut(self.heights.len()).enumerate() {
            let y = block.y(index) as f32;
            plane.iter_mut().zip(&self.heights).for_each(|(out, height)| *out = y - height);
        });
    }

    pub(crate) fn crop(&self, part: Grid) -> Self {
        let (mut heights, mut covered) = (Vec::with_capacity(part.count()), Vec::with_capacity(part.count()));
        for row in self.grid.rows_of(&part) {
            heights.extend_from_slice(&self.heights[row.clone()]);
            covered.extend_from_slice(&self.covered[row]);
        }
        Self { grid: part, heights, covered }
    }
}

fn span_of(heights: impl Iterator<Item = f32>) -> Span {
    let widen = |(low, high), height| (min(low, height), max(high, height));
    let (low, high) = heights.fold((f32::INFINITY, f32::NEG_INFINITY), widen);
    Span { low: low.into(), high: high.into() }
}
