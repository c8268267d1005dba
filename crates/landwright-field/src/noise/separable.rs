//! 3D noise over a whole block, sharing each stage of the interpolation between samples.

use std::cell::RefCell;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use super::gradient::{Across, Fade, Knot, LANES, Octave, OnLine, Place};
use crate::{Block, Grid};

thread_local! {
    /// Memory for the knots. Clearing it for each block would take a tenth of the time.
    static KNOTS: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
}

/// Writes the sum of `octaves` at each sample.
#[inline(always)]
pub fn fill<S: Simd>(simd: S, octaves: &[Octave], block: &Block, values: &mut [f32]) {
    let count = block.grid.count();
    let plane_length = (count + LANES).next_multiple_of(LANES);
    let mut memory = KNOTS.take();
    memory.resize(memory.len().max(4 * plane_length * octaves.len() + LANES), 0.0);
    let aligned = memory.as_ptr().align_offset(size_of::<[f32; LANES]>()).min(LANES);
    let mut levels = Vec::with_capacity(octaves.len());
    for (octave, memory) in octaves.iter().zip(memory[aligned..].chunks_exact_mut(4 * plane_length))
    {
        levels.push(Level::new(simd, octave, &block.grid, memory));
    }

    let last = levels.len() - 1;
    for (index, values) in values.chunks_exact_mut(count).enumerate() {
        let y = octaves[last].locate(1, block.y(index));
        for level in 0..=last {
            let (coarser, rest) = levels.split_at_mut(level);
            rest[0].move_to(y.cell >> (last - level), coarser.last());
        }
        let (fade, [below, above]) = (Fade::hermite(y.splat(simd).within), &levels[last].planes);
        let (vectors, rest) = values.as_chunks_mut::<LANES>();
        let (below, above) = (below.run(0, vectors.len() + 1), above.run(0, vectors.len() + 1));
        for i in 0..vectors.len() {
            fade.between(below.load(simd, i), above.load(simd, i)).store_array(&mut vectors[i]);
        }
        let tail = fade.between(below.load(simd, vectors.len()), above.load(simd, vectors.len()));
        rest.iter_mut().zip(tail.to_array()).for_each(|(value, own)| *value = own);
    }
    KNOTS.set(memory);
}

/// A knot for each column, and one vector to spare.
#[derive(Clone, Copy)]
struct Plane<T> {
    values: T,
    slopes: T,
}

impl Plane<&mut [f32]> {
    #[inline(always)]
    fn run(&self, start: usize, vectors: usize) -> Plane<&[[f32; LANES]]> {
        Plane {
            values: &self.values[start..].as_chunks().0[..vectors],
            slopes: &self.slopes[start..].as_chunks().0[..vectors],
        }
    }
}

impl Plane<&[[f32; LANES]]> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, index: usize) -> Knot<S> {
        Knot {
            value: f32x8::load_array_ref(simd, &self.values[index]),
            slope: f32x8::load_array_ref(simd, &self.slopes[index]),
        }
    }
}

/// The sum of one octave and all coarser ones, at the bottom and top of one of its cells.
struct Level<'a, S: Simd> {
    simd: S,
    octave: &'a Octave,
    width: usize,
    across: Vec<Across<S>>,
    first_line: i32,
    /// For each row, the lattice line north of it.
    rows: Vec<(usize, Fade<S>)>,
    lines: Vec<OnLine<S>>,
    cell: Option<i32>,
    planes: [Plane<&'a mut [f32]>; 2],
}

impl<'a, S: Simd> Level<'a, S> {
    #[inline(always)]
    fn new(simd: S, octave: &'a Octave, grid: &Grid, memory: &'a mut [f32]) -> Self {
        let mut across = Vec::with_capacity(grid.size[0].div_ceil(LANES));
        for start in (0..grid.size[0]).step_by(LANES) {
            across.push(octave.across(
                octave.locate_lanes(simd, &std::array::from_fn(|lane| grid.x(start + lane))),
            ));
        }
        let first_line = octave.locate(2, grid.z(0)).cell;
        let mut rows = Vec::with_capacity(grid.size[1]);
        for row in 0..grid.size[1] {
            let Place { cell, within } = octave.locate(2, grid.z(row));
            rows.push((
                cell.wrapping_sub(first_line) as usize,
                Fade::at(f32x8::splat(simd, within)),
            ));
        }
        let lines = vec![OnLine::zero(simd); (rows[rows.len() - 1].0 + 2) * across.len()];
        let mut parts = memory.chunks_exact_mut(memory.len() / 4);
        let mut part = || parts.next().expect("there are four parts");
        let planes = [(); 2].map(|()| Plane { values: part(), slopes: part() });
        Self {
            simd,
            octave,
            width: grid.size[0],
            across,
            first_line,
            rows,
            lines,
            cell: None,
            planes,
        }
    }

    /// `coarser` must already be at the cell that holds this one.
    #[inline(always)]
    fn move_to(&mut self, cell: i32, coarser: Option<&Self>) {
        let kept = match self.cell.replace(cell) {
            Some(before) if before == cell => return,
            Some(before) if before.wrapping_add(1) == cell => 1,
            _ => 0,
        };
        self.planes.swap(0, 1);
        for end in kept..2 {
            self.find_lines(cell.wrapping_add(end as i32));
            let Some(Self { planes: [below, above], .. }) = coarser else {
                self.write_plane::<0>(end, []);
                continue;
            };
            match (cell & 1) as usize + end {
                0 => self.write_plane(end, [below]),
                1 => self.write_plane(end, [below, above]),
                _ => self.write_plane(end, [above]),
            }
        }
    }

    #[inline(always)]
    fn find_lines(&mut self, cell_y: i32) {
        let (simd, vectors) = (self.simd, self.across.len());
        for (column, x) in self.across.iter().enumerate() {
            let (x, mut cell_z) = (*x, i32x8::splat(simd, self.first_line));
            for line in self.lines[column..].iter_mut().step_by(vectors) {
                *line = self.octave.on_line(&x, i32x8::splat(simd, cell_y), cell_z);
                cell_z += 1;
            }
        }
    }

    /// Adds this octave to the coarser ones' plane, or to the one halfway between two of them.
    #[inline(always)]
    fn write_plane<const N: usize>(&mut self, end: usize, coarser: [&Plane<&mut [f32]>; N]) {
        let (simd, vectors, plane) = (self.simd, self.across.len(), &mut self.planes[end]);
        for (row, (line, fade)) in self.rows.iter().enumerate() {
            // A row's last vector spills into the next row, which then writes over it.
            let start = row * self.width;
            let (north, south) = self.lines[line * vectors..][..2 * vectors].split_at(vectors);
            let values = &mut plane.values[start..].as_chunks_mut().0[..vectors];
            let slopes = &mut plane.slopes[start..].as_chunks_mut().0[..vectors];
            let (fade, mut runs) = (*fade, [Plane { values: &[][..], slopes: &[] }; N]);
            for (run, plane) in runs.iter_mut().zip(coarser) {
                *run = plane.run(start, vectors);
            }
            for i in 0..vectors {
                let own = Knot::between(&north[i], &south[i], &fade);
                let knot = match &runs[..] {
                    [level] => own.over(level.load(simd, i)),
                    [below, above] => {
                        own.over(Knot::halfway(below.load(simd, i), above.load(simd, i)))
                    }
                    _ => own,
                };
                knot.value.store_array(&mut values[i]);
                knot.slope.store_array(&mut slopes[i]);
            }
        }
    }
}
