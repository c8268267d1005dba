//! Finds the crossed lattice edges that a block owns: one quad each.

use fearless_simd::{Simd, i32x8, prelude::*};
use landwright_field::Samples;
use landwright_field::scratch::grown;

use crate::cells::{Cells, LANES};

/// For each axis, the cells whose edge from their least corner along that axis has a quad.
#[derive(Default)]
pub struct Quads {
    /// Twice the cell's vertex, plus 1 if the edge starts in solid. Lists only ever grow.
    lists: [Vec<i32>; 3],
    counts: [usize; 3],
}

#[derive(Clone, Copy)]
pub struct Quad {
    /// Vertices, anticlockwise when seen from the air.
    pub corners: [u32; 4],
    /// The axis of its edge.
    pub axis: usize,
    /// The index of the sample at which its edge starts.
    pub start: usize,
    /// Whether that sample is the solid one.
    pub faces_forward: bool,
}

impl Quad {
    pub fn solid_sample(&self, samples: &Samples) -> usize {
        self.start + if self.faces_forward { 0 } else { samples.block().strides()[self.axis] }
    }
}

/// The two triangles of a quad, cut from corner 0 to 2 or else from 1 to 3.
#[inline(always)]
pub fn halves([a, b, c, d]: [u32; 4], cut_from_first: bool) -> [[u32; 3]; 2] {
    let pick = |first, second| std::hint::select_unpredictable(cut_from_first, first, second);
    [[a, b, pick(c, d)], [c, d, pick(a, b)]]
}

impl Quads {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, samples: &Samples, cells: &Cells) {
        let size = samples.block().size();
        self.counts = [0; 3];
        let lists = self.lists.each_mut().map(|list| grown(list, cells.count + 2 * LANES));
        for batch in 0..cells.batches() {
            let (corners, coordinates) = (cells.corners(simd, batch), cells.coordinates(simd, batch));
            let vertices = i32x8::from_fn(simd, |lane| lane as i32) + (batch * LANES) as i32;
            let starts_solid = corners[0].simd_lt(0.0);
            let entries = starts_solid.select(vertices * 2 + 1, vertices * 2);
            for axis in 0..3 {
                let owned = vertices.simd_lt(cells.count as i32)
                    & coordinates[axis].simd_lt(size[axis] as i32 - 2)
                    & coordinates[(axis + 1) % 3].simd_gt(0)
                    & coordinates[(axis + 2) % 3].simd_gt(0);
                let wanted = owned & (starts_solid ^ corners[1 << axis].simd_lt(0.0));
                entries.compress(wanted).store_slice(&mut lists[axis][self.counts[axis]..][..LANES]);
                self.counts[axis] += wanted.to_bitmask().count_ones() as usize;
            }
        }
        if samples.has_gaps() {
            self.keep_covered(samples, cells);
        }
    }

    fn keep_covered(&mut self, samples: &Samples, cells: &Cells) {
        for ((list, count), stride) in self.lists.iter_mut().zip(&mut self.counts).zip(samples.block().strides()) {
            list.truncate(*count);
            list.retain(|entry| {
                let start = cells.samples[*entry as usize / 2] as usize;
                samples.is_covered(start) && samples.is_covered(start + stride)
            });
            *count = list.len();
        }
    }

    pub fn count(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The quads whose edges run along `axis`.
    #[inline(always)]
    pub fn along(&self, axis: usize, samples: &Samples, cells: &Cells) -> impl ExactSizeIterator<Item = Quad> {
        let strides = samples.block().strides();
        let (u, v) = (strides[(axis + 1) % 3], strides[(axis + 2) % 3]);
        let (starts, vertex_at) = (&cells.samples[..], &cells.vertex_at[..]);
        self.lists[axis][..self.counts[axis]].iter().map(move |entry| {
            let (vertex, faces_forward) = (*entry as u32 / 2, entry & 1 == 1);
            let start = starts[vertex as usize] as usize;
            let turn = std::hint::select_unpredictable(faces_forward, u, v);
            let at = |back: usize| u32::from(vertex_at[start - back]);
            Quad { corners: [vertex, at(turn), at(u + v), at(u + v - turn)], axis, start, faces_forward }
        })
    }

    pub fn iter(&self, samples: &Samples, cells: &Cells) -> impl Iterator<Item = Quad> {
        (0..3).flat_map(|axis| self.along(axis, samples, cells))
    }
}
