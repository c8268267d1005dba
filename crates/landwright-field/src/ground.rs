//! The height layers, folded into one surface.

use crate::layer::Source;
use crate::mask::product;
use crate::math::{max, min, mix};
use crate::{Grid, HeightBlend, Layer, MaterialId, Span, vectorised};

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
    /// Folds the height layers. `on_material` gets the index of each that has a material, and
    /// its share of each column.
    pub(crate) fn new(layers: &[Layer], grid: Grid, mut on_material: impl FnMut(usize, MaterialId, Vec<f32>)) -> Self {
        let count = grid.count();
        let mut ground = Self { grid, heights: vec![0.0; count], covered: vec![false; count] };
        let mut continued = vec![false; count];
        for (index, layer) in layers.iter().enumerate() {
            let Source::Heights(source, blend) = &layer.source else { continue };
            let Some(part) = grid.crop(layer.influence(grid.spacing).rect) else { continue };
            let given = source.heights(&part);
            let weights = product(given.coverage, layer.mask_weights(&part).as_deref());
            if *blend == HeightBlend::Replace && part == grid && weights.is_none() && layer.material.is_none() {
                (ground.heights, ground.covered) = (given.metres, vec![true; count]);
                continue;
            }
            let mut shares = vec![0.0; if layer.material.is_some() { count } else { 0 }];
            for (from, at) in grid.rows_of(&part).flatten().enumerate() {
                let weight = weights.as_ref().map_or(1.0, |weights| weights[from]);
                let (below, own) = (ground.heights[at], given.metres[from]);
                let share = if blend.makes_ground() && !ground.covered[at] {
                    // An earlier layer's rim keeps its own continuation.
                    if weight > 0.0 || !continued[at] {
                        ground.heights[at] = own;
                    }
                    (ground.covered[at], continued[at]) = (weight > 0.0, true);
                    f32::from(weight > 0.0)
                } else {
                    let (target, shows) = blended(*blend, below, own);
                    ground.heights[at] = if shows { mix(below, target, weight) } else { below };
                    weight * f32::from(shows)
                };
                if let Some(slot) = shares.get_mut(at) {
                    *slot = share;
                }
            }
            if let Some(material) = layer.material {
                on_material(index, material, shares);
            }
        }
        ground
    }

    /// The heights of the columns that have ground.
    pub fn span(&self) -> Span {
        span_of(self.heights.iter().zip(&self.covered).filter(|(_, covered)| **covered).map(|(h, _)| *h))
    }

    /// The heights of all columns, with ground or not.
    pub fn full_span(&self) -> Span {
        span_of(self.heights.iter().copied())
    }

    /// Writes the density of bare ground for one plane.
    pub(crate) fn fill_plane(&self, y: f32, plane: &mut [f32]) {
        vectorised!(plane.iter_mut().zip(&self.heights).for_each(|(out, height)| *out = y - height));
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

/// The height at full weight, and whether the layer has any say in it.
fn blended(blend: HeightBlend, below: f32, own: f32) -> (f32, bool) {
    match blend {
        HeightBlend::Replace => (own, true),
        HeightBlend::Max => (own, own > below),
        HeightBlend::Min => (own, own < below),
        HeightBlend::Add => (below + own, true),
        HeightBlend::Subtract => (below - own, true),
    }
}

fn span_of(heights: impl Iterator<Item = f32>) -> Span {
    let widen = |(low, high), height| (min(low, height), max(high, height));
    let (low, high) = heights.fold((f32::INFINITY, f32::NEG_INFINITY), widen);
    Span { low: low.into(), high: high.into() }
}
