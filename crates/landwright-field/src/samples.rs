//! A block's samples, and how volumes are blended into them.

mod exact;

pub use exact::ExactCell;
use exact::{Exact, Term};

use crate::math::{max, min, smooth_min};
use crate::scratch::grown;
use crate::{Block, Clamps, Layer, MaterialId, NO_EFFECT, REACH_CELLS, Rect, Span, VolumeBlend, vectorised};

/// Stands for "whatever is painted here" among the per-sample materials.
const PAINTED: MaterialId = MaterialId::MAX;

/// The field at the points of one block. Keep one and refill it: its memory is reused.
#[derive(Default)]
pub struct Samples {
    block: Block,
    /// At least as long as the block; never shortened, so that it is never cleared again.
    density: Vec<f32>,
    /// Empty if every sample is covered.
    covered: Vec<bool>,
    /// Empty if no volume gave a material.
    materials: Vec<MaterialId>,
    /// Kept only near sharp shapes.
    exact: Option<Exact>,
    scratch: Vec<f32>,
}

impl Samples {
    /// Wraps densities that come from elsewhere.
    ///
    /// # Panics
    /// If there is not one for each sample of the block.
    pub fn from_density(block: Block, density: Vec<f32>) -> Self {
        assert_eq!(density.len(), block.count(), "each sample needs a density");
        Self { block, density, ..Self::default() }
    }

    /// Where the samples lie.
    pub fn block(&self) -> &Block {
        &self.block
    }

    /// The density at each sample.
    pub fn density(&self) -> &[f32] {
        &self.density[..self.block.count()]
    }

    /// Whether any sample lacks coverage.
    pub fn has_gaps(&self) -> bool {
        !self.covered.is_empty()
    }

    /// Whether a sample is real. A face needs both ends of its lattice edge covered.
    #[inline]
    pub fn is_covered(&self, index: usize) -> bool {
        self.covered.get(index).is_none_or(|covered| *covered)
    }

    /// Whether any volume gave a material here.
    pub fn has_materials(&self) -> bool {
        !self.materials.is_empty()
    }

    /// The material of the volume that shapes a sample, if that has one.
    #[inline]
    pub fn material(&self, index: usize) -> Option<MaterialId> {
        self.materials.get(index).copied().filter(|material| *material != PAINTED)
    }

    /// Whether a sharp shape comes near the block.
    pub fn has_sharp_shapes(&self) -> bool {
        self.exact.is_some()
    }

    /// The field inside the cell whose least corner is the sample `index`, if a sharp shape is near.
    pub fn exact_cell(&self, index: usize) -> Option<ExactCell<'_>> {
        self.exact.as_ref()?.cell(&self.block, index)
    }

    /// Starts again from bare ground, whose densities come from `fill`.
    pub(crate) fn start(&mut self, block: Block, covered: &[bool], keep_exact: bool, fill: impl FnOnce(&mut [f32])) {
        self.block = block;
        fill(grown(&mut self.density, block.count()));
        self.covered.clear();
        if covered.contains(&false) {
            (0..block.planes).for_each(|_| self.covered.extend_from_slice(covered));
        }
        self.materials.clear();
        self.exact = keep_exact.then(|| Exact { ground: self.density().to_vec(), terms: Vec::new(), free: Span::ALL });
    }

    /// Blends in a volume, whose distances over `part` come from `fill`. Displacements come first.
    pub(crate) fn blend(&mut self, layer: &Layer, blend: VolumeBlend, part: Block, fill: impl FnOnce(&mut [f32])) {
        let count = self.block.count();
        let mut scratch = std::mem::take(&mut self.scratch);
        let distances = grown(&mut scratch, part.count());
        fill(distances);
        if layer.material.is_some() && blend != VolumeBlend::Displace {
            self.materials.resize(count, PAINTED);
        }

        let mut rest = &*distances;
        for run in self.block.runs_of(&part) {
            let own = rest.split_off(..run.len()).expect("the runs add up to the part");
            if matches!(blend, VolumeBlend::Add { .. }) && self.has_gaps() {
                self.cover(run.start, own);
            }
            let density = &mut self.density[run.clone()];
            if let Some(materials) = self.materials.get_mut(run) {
                claim(materials, layer.material.unwrap_or(PAINTED), blend, density, own);
            }
            combine(density, blend, own);
        }

        match &mut self.exact {
            Some(exact) if blend == VolumeBlend::Displace => exact.ground.copy_from_slice(&self.density[..count]),
            Some(exact) => exact.terms.push(Term { layer: layer.clone(), blend, part, distances: distances.to_vec() }),
            None => {}
        }
        self.scratch = scratch;
    }

    /// Holds the densities of some whole planes between bounds, which is to carve one volume and add another.
    pub(crate) fn clamp(&mut self, layer: &Layer, part: Block, Clamps { least, most, materials }: &Clamps) {
        let carved =
            |distances: &mut [f32]| distances.iter_mut().zip(least).for_each(|(distance, least)| *distance = -least);
        self.blend(layer, VolumeBlend::Subtract { fillet: 0.0 }, part, carved);
        self.blend(layer, VolumeBlend::Add { fillet: 0.0 }, part, |distances| distances.copy_from_slice(most));
        let start = (part.bottom - self.block.bottom) as usize * part.grid.count();
        for &(index, material, always_shows) in materials {
            let density = self.density[start + index];
            if always_shows || density == least[index] || density == most[index] || most[index] < 0.0 {
                self.materials.resize(self.block.count(), PAINTED);
                self.materials[start + index] = material;
            }
        }
    }

    /// Lets a solid stand where there is no ground: the space around it becomes real air.
    fn cover(&mut self, start: usize, distances: &[f32]) {
        for (index, distance) in (start..).zip(distances) {
            if *distance < NO_EFFECT && !self.covered[index] {
                (self.covered[index], self.density[index]) = (true, NO_EFFECT);
                if let Some(exact) = &mut self.exact {
                    exact.ground[index] = NO_EFFECT;
                }
            }
        }
    }

    /// Makes everything above `bounds` air, and everything below them solid.
    pub(crate) fn flatten_outside(&mut self, bounds: Span) {
        let block = self.block;
        let free = bounds.padded(-REACH_CELLS * block.grid.spacing);
        for (index, plane) in self.density[..block.count()].chunks_exact_mut(block.grid.count()).enumerate() {
            let y = block.y(index);
            if y < free.low || y > free.high {
                let (least, most) = ((y - bounds.high) as f32, (y - bounds.low) as f32);
                let (least, most) =
                    (if y > free.high { least } else { f32::MIN }, if y < free.low { most } else { f32::MAX });
                plane.iter_mut().for_each(|density| *density = max(min(*density, most), least));
            }
        }
        self.exact.iter_mut().for_each(|exact| exact.free = free);
    }

    pub(crate) fn uncover_outside(&mut self, limit: Rect) {
        let grid = self.block.grid;
        let inside = grid.crop(limit);
        if inside == Some(grid) {
            return;
        }
        let mut kept = vec![false; grid.count()];
        inside.iter().flat_map(|inside| grid.rows_of(inside)).for_each(|row| kept[row].fill(true));
        self.covered.resize(self.block.count(), true);
        for plane in self.covered.chunks_exact_mut(kept.len()) {
            plane.iter_mut().zip(&kept).for_each(|(covered, kept)| *covered &= kept);
        }
    }
}

fn combine(density: &mut [f32], blend: VolumeBlend, distances: &[f32]) {
    let pairs = density.iter_mut().zip(distances);
    vectorised!(match blend {
        VolumeBlend::Displace => pairs.for_each(|(d, own)| *d += own),
        // Adding zero keeps these from becoming masked stores, which are ten times slower on AMD.
        VolumeBlend::Add { fillet: 0.0 } => pairs.for_each(|(d, own)| *d = min(*own, *d) + 0.0),
        VolumeBlend::Subtract { fillet: 0.0 } => pairs.for_each(|(d, own)| *d = max(-own, *d) + 0.0),
        VolumeBlend::Add { fillet } => pairs.for_each(|(d, own)| *d = smooth_min(*own, *d, fillet)),
        VolumeBlend::Subtract { fillet } => pairs.for_each(|(d, own)| *d = -smooth_min(*own, -*d, fillet)),
    });
}

/// Gives `material` to the samples inside a volume, or nearer to it than to the surface so far.
fn claim(materials: &mut [MaterialId], material: MaterialId, blend: VolumeBlend, density: &[f32], distances: &[f32]) {
    let side = if matches!(blend, VolumeBlend::Add { .. }) { 1.0 } else { -1.0 };
    vectorised!(for ((slot, density), own) in materials.iter_mut().zip(density).zip(distances) {
        // Bit operations, because a conditional store of bytes would not vectorise.
        let claimed = u8::from(*own < max(side * density, 0.0)).wrapping_neg();
        *slot ^= (*slot ^ material) & claimed;
    });
}
