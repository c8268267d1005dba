//! One bit for each sample: whether the surface crosses the cell that starts there.
//!
//! A neighbour along any axis is a fixed number of bits further on, so the whole block is tested
//! with a few shifts of one long bit string.

use fearless_simd::{Simd, f32x8, prelude::*};
use landwright_field::scratch::grown;
use landwright_field::{Block, Samples};

use crate::cells::LANES;

#[derive(Default)]
pub struct Crossed {
    /// Whether any, and whether all, of the corners looked at so far are solid.
    any: Vec<u64>,
    all: Vec<u64>,
    next: Vec<u64>,
    /// Clear for the last sample of each row and the last row of each plane, which start no cell.
    starts_cell: Vec<u64>,
    starts_cell_for: [usize; 2],
}

impl Crossed {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, samples: &Samples) -> &[u64] {
        let block = samples.block();
        let cell_bits = block.count() - block.grid.count();
        // Each shift reads one word past what it needs.
        let words = block.count().div_ceil(64) + 4;
        pack_signs(simd, samples.density(), grown(&mut self.any, words));
        grown(&mut self.all, words).copy_from_slice(&self.any[..words]);
        grown(&mut self.next, words);
        for stride in block.strides() {
            join_shifted(&self.any[..words], stride, &mut self.next, |a, b| a | b);
            std::mem::swap(&mut self.any, &mut self.next);
            join_shifted(&self.all[..words], stride, &mut self.next, |a, b| a & b);
            std::mem::swap(&mut self.all, &mut self.next);
        }

        self.mark_cell_starts(block);
        let crossed = &mut self.any[..cell_bits.div_ceil(64)];
        for ((any, all), starts_cell) in crossed.iter_mut().zip(&self.all).zip(&self.starts_cell) {
            *any &= !all & starts_cell;
        }
        crossed[crossed.len() - 1] &= u64::MAX >> (cell_bits.wrapping_neg() % 64);
        crossed
    }

    fn mark_cell_starts(&mut self, block: &Block) {
        let ([width, rows], words) = (block.grid.size, block.count().div_ceil(64));
        if self.starts_cell_for == block.grid.size && self.starts_cell.len() > words {
            return;
        }
        self.starts_cell_for = block.grid.size;
        self.starts_cell.clear();
        self.starts_cell.resize(words + 1, 0);
        // The last word is filled to its end, so that it serves a taller block too.
        let all_rows = (0..(64 * words).div_ceil(width)).filter(|row| row % rows != rows - 1);
        for first in all_rows.map(|row| row * width) {
            let cells = ((1_u128 << (width - 1)) - 1) << (first % 64);
            self.starts_cell[first / 64] |= cells as u64;
            self.starts_cell[first / 64 + 1] |= (cells >> 64) as u64;
        }
    }
}

#[inline(always)]
fn pack_signs<S: Simd>(simd: S, density: &[f32], words: &mut [u64]) {
    let (groups, rest) = density.as_chunks::<64>();
    for (word, group) in words.iter_mut().zip(groups) {
        let mut bytes = [0; 8];
        for (byte, values) in bytes.iter_mut().zip(group.as_chunks::<LANES>().0) {
            *byte = f32x8::load_array_ref(simd, values).simd_lt(0.0).to_bitmask() as u8;
        }
        *word = u64::from_le_bytes(bytes);
    }
    words[groups.len()] = rest.iter().rev().fold(0, |bits, value| bits << 1 | u64::from(*value < 0.0));
}

/// Joins each bit with the one `shift` further on, as far as there is one.
#[inline(always)]
fn join_shifted(bits: &[u64], shift: usize, joined: &mut [u64], join: impl Fn(u64, u64) -> u64) {
    let (ahead, within) = (&bits[shift / 64..], shift % 64);
    for (((joined, own), low), high) in joined.iter_mut().zip(bits).zip(ahead).zip(&ahead[1..]) {
        *joined = join(*own, low >> within | high << 1 << (63 - within));
    }
}
