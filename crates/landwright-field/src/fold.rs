//! Folds the height layers into one ground.

use std::cell::OnceCell;

use crate::finite::assert_finite;
use crate::layer::Source;
use crate::mask::product;
use crate::math::mix;
use crate::{Body, Grid, Ground, HeightBlend, HeightLayer, Land, Layer, MaterialId, Pad, vectorised};

/// The topmost [`Land`] of a stack, with its sheets where the later layers have left them.
pub(crate) struct Settled<'a> {
    /// Its place in the stack.
    pub index: usize,
    pub sheets: Vec<Vec<f32>>,
    pub body: Box<dyn Body + 'a>,
    pads: OnceCell<Vec<Pad>>,
}

/// The state of a fold.
struct Fold<'a> {
    ground: Ground,
    land: Option<Settled<'a>>,
    /// Whether a column without ground already continues some layer's rim.
    continued: Vec<bool>,
}

impl<'a> Fold<'a> {
    fn sheets(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        std::iter::once(&mut self.ground.heights).chain(self.land.iter_mut().flat_map(|land| &mut land.sheets))
    }

    fn lay_land(&mut self, index: usize, Land { mut top, covered, mut sheets, body }: Land<'a>) {
        sheets.iter().chain([&top]).for_each(|sheet| assert_finite(sheet, "a height", &self.ground.grid));
        for column in (0..covered.len()).filter(|column| !covered[*column] && self.continued[*column]) {
            sheets.iter_mut().chain([&mut top]).for_each(|sheet| sheet[column] = self.ground.heights[column]);
        }
        self.ground.covered.iter_mut().zip(covered).for_each(|(below, own)| *below |= own);
        self.continued.fill(true);
        self.ground.heights = top;
        self.land = Some(Settled { index, sheets, body, pads: OnceCell::new() });
    }

    /// Adds `sign` times a layer's heights, held level over the land's pads.
    fn shift(&mut self, mut shifts: Vec<f32>, sign: f32, shift_at: impl Fn(Grid) -> f32) {
        let pads = self.land.as_ref().map_or(&[][..], |land| land.pads.get_or_init(|| land.body.pads()));
        let free = if pads.is_empty() { Vec::new() } else { shifts.clone() };
        for Pad { anchor, holds } in pads {
            let level = anchor.map_or(0.0, |at| shift_at(Grid::at(at)));
            holds.iter().for_each(|&(column, hold)| shifts[column] += hold * (level - free[column]));
        }
        let shifts = product(self.land.as_ref().and_then(|land| land.body.give()), Some(&shifts)).unwrap_or(shifts);
        for sheet in self.sheets() {
            vectorised!(sheet.iter_mut().zip(&shifts).for_each(|(height, shift)| *height += sign * shift));
        }
    }

    /// Moves every sheet, pads or not.
    fn edit(&mut self, edits: &[[f32; 2]]) {
        assert_finite(
            edits.iter().map(|[keep, rise]| keep + rise).collect::<Vec<_>>().as_slice(),
            "an edit",
            &self.ground.grid,
        );
        for sheet in self.sheets() {
            sheet.iter_mut().zip(edits).for_each(|(height, [keep, rise])| *height = keep * *height + rise);
        }
    }

    /// Moves the ground towards a layer's heights, and returns the layer's share of each column.
    fn blend(&mut self, blend: HeightBlend, part: &Grid, own: &[f32], mut weights: Vec<f32>) -> Vec<f32> {
        let shows = |below: f32, own: f32| match blend {
            HeightBlend::Max => own > below,
            HeightBlend::Min => own < below,
            _ => true,
        };
        let (mut shares, mut fresh) = (vec![0.0; own.len()], vec![false; own.len()]);
        for at in self.ground.grid.rows_of(part).flatten() {
            let is_on = weights[at] > 0.0;
            if blend.makes_ground() && !self.ground.covered[at] {
                // An earlier layer's rim keeps its own continuation.
                fresh[at] = is_on || !self.continued[at];
                (self.ground.covered[at], self.continued[at]) = (is_on, true);
                (shares[at], weights[at]) = (f32::from(is_on), f32::from(fresh[at]));
            } else {
                shares[at] = weights[at] * f32::from(shows(self.ground.heights[at], own[at]));
            }
        }
        for sheet in self.sheets() {
            for (((height, own), weight), fresh) in sheet.iter_mut().zip(own).zip(&weights).zip(&fresh) {
                *height = mix(*height, *own, if *fresh || shows(*height, *own) { *weight } else { 0.0 });
            }
        }
        shares
    }
}

/// The part of `grid` that a layer reaches, with the layer's heights and weights over all of `grid`.
fn read(layer: &Layer, source: &dyn HeightLayer, grid: &Grid) -> Option<(Grid, Vec<f32>, Vec<f32>)> {
    let part = grid.crop(layer.influence(grid.spacing).rect)?;
    let given = source.heights(&part);
    assert_finite(&given.metres, "a height", &part);
    given.coverage.iter().for_each(|coverage| assert_finite(coverage, "a coverage", &part));
    let weights = product(given.coverage, layer.mask_weights(&part).as_deref());
    let spread = |values: Vec<f32>| {
        if part == *grid {
            return values;
        }
        let mut all = vec![0.0; grid.count()];
        grid.rows_of(&part).zip(values.chunks_exact(part.size[0])).for_each(|(row, own)| all[row].copy_from_slice(own));
        all
    };
    Some((part, spread(given.metres), spread(weights.unwrap_or_else(|| vec![1.0; part.count()]))))
}

impl Ground {
    /// Folds the height layers. `on_material` gets the index of each that has a material, and
    /// its share of each column.
    pub(crate) fn new(
        layers: &[Layer],
        grid: Grid,
        mut on_material: impl FnMut(usize, MaterialId, Vec<f32>),
    ) -> (Self, Option<Settled<'_>>) {
        let count = grid.count();
        let ground = Self { grid, heights: vec![0.0; count], covered: vec![false; count] };
        let mut fold = Fold { ground, land: None, continued: vec![false; count] };
        for (index, layer) in layers.iter().enumerate() {
            let shares = match &layer.source {
                Source::Land(source) if grid.crop(layer.influence(grid.spacing).rect).is_some() => {
                    fold.lay_land(index, source.survey(&grid));
                    None
                }
                Source::Heights(source, blend @ (HeightBlend::Add | HeightBlend::Subtract)) => {
                    let shifts_over = |grid: Grid| match read(layer, &**source, &grid) {
                        Some((_, own, weights)) => {
                            (product(Some(own), Some(&weights)).unwrap_or_default(), Some(weights))
                        }
                        None => (vec![0.0; grid.count()], None),
                    };
                    let (shifts, shares) = shifts_over(grid);
                    let sign = if *blend == HeightBlend::Add { 1.0 } else { -1.0 };
                    fold.shift(shifts, sign, |point| shifts_over(point).0[0]);
                    shares
                }
                Source::Heights(source, blend) => read(layer, &**source, &grid).map(|(part, own, weights)| {
                    let is_whole =
                        *blend == HeightBlend::Replace && weights.iter().fold(true, |all, w| all & (*w == 1.0));
                    if !is_whole {
                        return fold.blend(*blend, &part, &own, weights);
                    }
                    fold.sheets().for_each(|sheet| sheet.copy_from_slice(&own));
                    fold.ground.covered.fill(true);
                    fold.continued.fill(true);
                    weights
                }),
                Source::Edits(source) => {
                    source.heights(&grid).into_iter().for_each(|edits| fold.edit(&edits));
                    None
                }
                _ => None,
            };
            if let Some((material, shares)) = layer.material.zip(shares) {
                on_material(index, material, shares);
            }
        }
        (fold.ground, fold.land)
    }
}
