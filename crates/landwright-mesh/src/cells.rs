//! Lists the cells that the surface crosses, with their corners ready for SIMD.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*, u32x8};
use landwright_field::scratch::grown;
use landwright_field::{Block, Samples};

use crate::crossed::Crossed;

pub const LANES: usize = 8;

/// The crossed cells of a block, in the order of their samples. A cell's place in the list is
/// the index of its vertex.
///
/// The lists are never shortened, so they are never cleared either. Past `count` they hold
/// leftovers, which lets the last vector be a whole one.
#[derive(Default)]
pub struct Cells {
    pub count: usize,
    /// The index of each cell's least corner.
    pub samples: Vec<u32>,
    /// Each cell's x, y and z, a byte each from the lowest.
    coordinates: Vec<u32>,
    /// The densities at both ends of each cell's four edges along x.
    pairs: [Vec<[f32; 2]>; 4],
    /// For the least corner of each crossed cell, the cell's place in the list.
    pub vertex_at: Vec<u16>,
    crossed: Crossed,
    /// The words of `crossed` that have a bit set, each with the sample at which it starts.
    words: Vec<(u32, u64)>,
}

/// From a cell's least corner to each of its corners, which are numbered x + 2y + 4z.
#[inline]
pub fn corner_offsets(block: &Block) -> [usize; 8] {
    let [x, y, z] = block.strides();
    [0, x, y, x + y, z, x + z, y + z, x + y + z]
}

impl Cells {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, samples: &Samples) {
        self.list_cells(simd, samples);
        self.find_coordinates(simd, samples.block());
        self.gather_corners(samples);
    }

    /// Whole vectors needed to hold every cell.
    pub fn batches(&self) -> usize {
        self.count.div_ceil(LANES)
    }

    /// The x, y and z of one cell.
    pub fn cell(&self, vertex: usize) -> [u8; 3] {
        let [x, y, z, _] = self.coordinates[vertex].to_le_bytes();
        [x, y, z]
    }

    /// The densities at the corners of one vector of cells.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, batch: usize) -> [f32x8<S>; 8] {
        let mut corners = [f32x8::splat(simd, 0.0); 8];
        for edge in 0..4 {
            let (first, second) = self.pairs[edge][batch * LANES..][..LANES].as_flattened().split_at(LANES);
            (corners[2 * edge], corners[2 * edge + 1]) =
                f32x8::from_slice(simd, first).deinterleave(f32x8::from_slice(simd, second));
        }
        corners
    }

    /// The x, y and z of one vector of cells.
    #[inline(always)]
    pub fn coordinates<S: Simd>(&self, simd: S, batch: usize) -> [i32x8<S>; 3] {
        let packed = u32x8::from_slice(simd, &self.coordinates[batch * LANES..][..LANES]);
        [(packed & 255).bitcast(), ((packed >> 8) & 255).bitcast(), (packed >> 16).bitcast()]
    }

    #[inline(always)]
    fn list_cells<S: Simd>(&mut self, simd: S, samples: &Samples) {
        let crossed = self.crossed.find(simd, samples);
        let (words, mut found) = (grown(&mut self.words, crossed.len()), 0);
        for (start, word) in (0..).step_by(64).zip(crossed) {
            words[found] = (start, *word);
            found += usize::from(*word != 0);
        }
        self.count = crossed.iter().map(|word| word.count_ones() as usize).sum();

        let (list, mut next) = (grown(&mut self.samples, self.count + LANES), 0);
        for &(start, mut word) in &words[..found] {
            // Writing whole groups, past the word's end, spares a mispredicted branch for each word.
            let end = next + word.count_ones() as usize;
            while next < end {
                for slot in &mut list[next..][..LANES] {
                    *slot = start + word.trailing_zeros();
                    word &= word.wrapping_sub(1);
                }
                next += LANES;
            }
            next = end;
        }
    }

    #[inline(always)]
    fn find_coordinates<S: Simd>(&mut self, simd: S, block: &Block) {
        let [_, plane, row] = block.strides().map(|stride| stride as i32);
        let coordinates = grown(&mut self.coordinates, self.count + LANES).as_chunks_mut::<LANES>().0;
        for (packed, samples) in coordinates.iter_mut().zip(self.samples.as_chunks().0) {
            let (y, within_plane) = divide(u32x8::load_array_ref(simd, samples).bitcast(), plane);
            let (z, x) = divide(within_plane, row);
            (x | y << 8 | z << 16).bitcast::<u32x8<S>>().store_array(packed);
        }
    }

    #[inline(always)]
    fn gather_corners(&mut self, samples: &Samples) {
        let (density, cells) = (samples.density(), &self.samples[..self.count]);
        let vertex_at = grown(&mut self.vertex_at, density.len());
        for (vertex, sample) in cells.iter().enumerate() {
            vertex_at[*sample as usize] = vertex as u16;
        }
        let offsets = corner_offsets(samples.block());
        for (edge, pairs) in self.pairs.iter_mut().enumerate() {
            let density = &density[offsets[2 * edge]..];
            for (pair, sample) in grown(pairs, cells.len() + LANES).iter_mut().zip(cells) {
                pair.copy_from_slice(&density[*sample as usize..*sample as usize + 2]);
            }
        }
    }
}

/// The quotient and remainder of numbers small enough for f32.
#[inline(always)]
fn divide<S: Simd>(numbers: i32x8<S>, by: i32) -> (i32x8<S>, i32x8<S>) {
    let quotient: i32x8<S> = ((numbers.to_float::<f32x8<S>>() + 0.5) * (1.0 / by as f32)).to_int();
    (quotient, numbers - quotient * by)
}
