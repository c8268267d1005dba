//! Finds the cells that the surface crosses, a whole row at a time.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*, u32x8};
use landwright_field::scratch::grown;
use landwright_field::{Block, Samples};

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
    /// One bit for each sample: whether it is solid.
    signs: Vec<u8>,
    /// Rows that have crossed cells: y, z and a bit for each such cell.
    rows: Vec<(u32, u32, u64)>,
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
        self.pack_signs(simd, samples.density());
        let rows = self.find_rows(samples.block());
        self.list_cells(samples.block(), rows);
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
    fn pack_signs<S: Simd>(&mut self, simd: S, density: &[f32]) {
        // Rows are read eight bytes at a time, from any byte.
        let signs = grown(&mut self.signs, density.len() / 8 + 16).as_chunks_mut::<4>().0;
        let (groups, rest) = density.as_chunks::<32>();
        for (bytes, group) in signs.iter_mut().zip(groups) {
            for (byte, values) in bytes.iter_mut().zip(group.as_chunks::<LANES>().0) {
                *byte = f32x8::load_array_ref(simd, values).simd_lt(0.0).to_bitmask() as u8;
            }
        }
        let last = rest.iter().rev().fold(0, |bits, value| bits << 1 | u32::from(*value < 0.0));
        signs[groups.len()] = last.to_le_bytes();
    }

    /// Fills `rows` and `count`, and returns how many rows there are.
    #[inline(always)]
    fn find_rows(&mut self, block: &Block) -> usize {
        let [width, planes, depth] = block.size();
        let rows = grown(&mut self.rows, planes * depth);
        let read_plane = |y: usize, bits: &mut [u64]| {
            for (z, bits) in bits.iter_mut().enumerate() {
                let first = (y * depth + z) * width;
                let bytes = self.signs[first / 8..][..8].try_into().expect("eight bytes");
                *bits = u64::from_le_bytes(bytes) >> (first % 8);
            }
        };
        let (mut lower, mut upper) =
            (&mut [0; crate::MAX_BLOCK_SIDE][..depth], &mut [0; crate::MAX_BLOCK_SIDE][..depth]);
        read_plane(0, upper);
        let (mut found, mut count) = (0, 0);
        for y in 0..planes - 1 {
            std::mem::swap(&mut lower, &mut upper);
            read_plane(y + 1, upper);
            for z in 0..depth - 1 {
                let any = lower[z] | lower[z + 1] | upper[z] | upper[z + 1];
                let all = lower[z] & lower[z + 1] & upper[z] & upper[z + 1];
                let crossed = (any | any >> 1) & !(all & all >> 1) & ((1 << (width - 1)) - 1);
                rows[found] = (y as u32, z as u32, crossed);
                found += usize::from(crossed != 0);
                count += crossed.count_ones() as usize;
            }
        }
        self.count = count;
        found
    }

    #[inline(always)]
    fn list_cells(&mut self, block: &Block, rows: usize) {
        let room = self.count + LANES;
        let coordinates = grown(&mut self.coordinates, room);
        let mut next = 0;
        for &(y, z, mut crossed) in &self.rows[..rows] {
            // Writing whole groups, past the row's end, spares a mispredicted branch for each row.
            let end = next + crossed.count_ones() as usize;
            while next < end {
                for slot in &mut coordinates[next..][..LANES] {
                    *slot = crossed.trailing_zeros() | y << 8 | z << 16;
                    crossed &= crossed.wrapping_sub(1);
                }
                next += LANES;
            }
            next = end;
        }
        let [_, plane, row] = block.strides().map(|stride| stride as u32);
        for (sample, packed) in grown(&mut self.samples, room).iter_mut().zip(&*coordinates) {
            *sample = (packed & 255) + (packed >> 8 & 255) * plane + (packed >> 16) * row;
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
