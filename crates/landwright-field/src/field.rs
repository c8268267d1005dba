//! The stack of layers.

use std::ops::Range;
use std::sync::Arc;

use crate::layer::Source;
use crate::{Aabb, Change, Coats, Columns, Grid, Ground, Layer, MAX_STRAY_CELLS, Rect, Span};

/// An ordered stack of layers. Cloning takes a cheap snapshot that later changes do not touch.
///
/// Height layers make the ground, in order. Volume layers then displace, add and carve, in
/// order, and paint goes on last.
#[derive(Clone, Debug)]
pub struct Field {
    layers: Arc<Vec<Layer>>,
    limit: Rect,
    height_bounds: Span,
    revision: u64,
}

impl Default for Field {
    fn default() -> Self {
        Self::within(Rect::ALL)
    }
}

impl Field {
    /// An empty field that never has ground outside `limit`.
    pub fn within(limit: Rect) -> Self {
        Self { layers: Arc::default(), limit, height_bounds: Span::ALL, revision: 0 }
    }

    /// Makes everything above `bounds` air and everything below them solid, so that ground which
    /// would leave them is level there.
    pub fn bound_heights(&mut self, bounds: Span) {
        self.revision += u64::from(std::mem::replace(&mut self.height_bounds, bounds) != bounds);
    }

    /// The layers, lowest first.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// Counts the changes so far, so that results from an older snapshot can be told apart.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Puts a layer on top.
    pub fn push(&mut self, layer: Layer) -> Change {
        let end = self.layers.len();
        self.splice(end..end, vec![layer])
    }

    /// Replaces a range of the stack.
    ///
    /// # Panics
    /// If the range lies outside the stack.
    pub fn splice(&mut self, range: Range<usize>, layers: Vec<Layer>) -> Change {
        self.revision += 1;
        let mut touched: Vec<_> = Arc::make_mut(&mut self.layers).splice(range, layers.clone()).collect();
        touched.extend(layers);
        let reach = |layer: &Layer| if let Source::Land(land) = &layer.source { land.pad_reach() } else { 0.0 };
        // How far a change to the heights can be carried by a pad.
        let pad_reach = self.layers.iter().map(reach).fold(0.0, f64::max);
        Change::new(move |spacing| {
            let carried = |layer: &Layer| {
                let Aabb { rect, span } = layer.influence(spacing);
                Aabb { rect: rect.padded(if layer.is_heights() { pad_reach } else { 0.0 }), span }
            };
            touched.iter().map(carried).fold(Aabb::EMPTY, Aabb::union)
        })
    }

    /// The area outside which there is no ground: possibly endless, or empty.
    pub fn extent(&self) -> Rect {
        self.layers.iter().map(|layer| layer.ground_area().intersection(self.limit)).fold(Rect::EMPTY, Rect::union)
    }

    /// For each layer that makes ground, the areas in which it may.
    pub fn ground_areas(&self) -> impl Iterator<Item = Rect> {
        let makers = self.layers.iter().filter(|layer| layer.makes_ground());
        let areas = makers.flat_map(|layer| match &layer.source {
            Source::Land(land) => land.areas(),
            _ => vec![layer.ground_area()],
        });
        areas.map(|area| area.intersection(self.limit))
    }

    /// Whether any height layer makes ground.
    pub fn has_ground(&self) -> bool {
        self.layers
            .iter()
            .any(|layer| !matches!(layer.source, Source::Volume(..) | Source::Edits(_)) && layer.makes_ground())
    }

    /// How many cells a vertex near `area` may lie outside its own cell.
    pub fn stray_cells(&self, area: Rect, spacing: f64) -> usize {
        let stray_of = |layer: &Layer| {
            let stray = layer.sharp()?.stray_cells().min(MAX_STRAY_CELLS);
            let near = layer.influence(spacing).rect.padded((stray + 2) as f64 * spacing);
            (!near.intersection(area).is_empty()).then_some(stray)
        };
        self.layers.iter().filter_map(stray_of).max().unwrap_or(0)
    }

    /// The highest ground over `grid`, before any volume and the height bounds.
    pub fn ground(&self, grid: Grid) -> Ground {
        Ground::new(&self.layers, grid, |_, _, _| {}).0
    }

    /// Does the 2D work for `grid`.
    pub fn columns(&self, grid: Grid) -> Columns<'_> {
        Columns::new(&self.layers, Aabb { rect: self.limit, span: self.height_bounds }, grid)
    }

    /// Samples the paint over `grid`.
    pub fn coats(&self, grid: Grid) -> Coats {
        Coats::new(&self.layers, grid, None)
    }
}
