//! A state of a layer, as the field reads it.

use std::collections::BTreeMap;
use std::sync::Arc;

use landwright_field::{Block, Clamps, Coat, EditLayer, Grid, MaterialId, Rect, Span};
use rustc_hash::FxHashMap;

use crate::error::{Result, UNREADABLE};
use crate::sculpt::Sculpt;
use crate::texel::{Bounds, Height, Paint, Texel, material_key};

/// A [`Sculpt`] with the materials of the world that it lies on.
///
/// Sampling it panics where its file is damaged, with a message that starts with [`UNREADABLE`].
pub struct SculptLayer {
    sculpt: Sculpt,
    materials: FxHashMap<u32, MaterialId>,
    _watch: Arc<u64>,
}

impl SculptLayer {
    /// `materials` are the world's names, in order. Paint of any other material does not show, and is kept.
    pub fn new<'a>(sculpt: Sculpt, materials: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            _watch: sculpt.vault.watch(sculpt.id),
            sculpt,
            materials: materials.into_iter().map(material_key).zip(0..=MaterialId::MAX).collect(),
        }
    }
}

/// Ground that cannot be read must never pass for ground that was not edited.
fn or_panic<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("{UNREADABLE}{error}"))
}

fn one_plane(grid: &Grid) -> Block {
    Block { grid: *grid, bottom: 0, planes: 1 }
}

impl EditLayer for SculptLayer {
    fn added_area(&self) -> Rect {
        self.sculpt.added
    }

    fn heights(&self, grid: &Grid) -> Option<Vec<[f32; 2]>> {
        let mut all = None;
        or_panic(self.sculpt.read(&one_plane(grid), |index, Height { keep, rise }, _| {
            all.get_or_insert_with(|| vec![[Height::NONE.keep, Height::NONE.rise]; grid.count()])[index] = [keep, rise];
        }));
        all
    }

    fn spans(&self, grid: &Grid) -> Vec<Span> {
        or_panic(self.sculpt.spans::<Bounds>(grid))
    }

    fn clamps(&self, block: &Block, clamps: &mut Clamps) {
        let mut last = (0, None);
        or_panic(self.sculpt.read(block, |index, texel: Bounds, spacing| {
            [clamps.least[index], clamps.most[index]] = texel.limits(spacing);
            if texel.material != 0 {
                if last.0 != texel.material {
                    last = (texel.material, self.materials.get(&(texel.material & !Bounds::PAINTED)).copied());
                }
                clamps
                    .materials
                    .extend(last.1.map(|material| (index, material, texel.material & Bounds::PAINTED != 0)));
            }
        }));
    }

    fn coats(&self, grid: &Grid) -> Vec<Coat> {
        let mut weights = BTreeMap::new();
        or_panic(self.sculpt.read(&one_plane(grid), |index, paint: Paint, _| {
            for (material, weight) in
                paint.weights().filter_map(|(key, weight)| Some((*self.materials.get(&key)?, weight)))
            {
                weights.entry(material).or_insert_with(|| vec![0.0; grid.count()])[index] = weight;
            }
        }));
        Coat::side_by_side(weights.into_iter().collect(), false)
    }
}
