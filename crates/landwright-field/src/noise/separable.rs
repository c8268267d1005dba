//! Noise over a whole grid or block, sharing each stage of the interpolation between samples.

use std::cell::Cell;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use super::gradient::{Across, Fade, Knot, LANES, Octave, OnLine, Place};
use crate::scratch::grown;
use crate::{Block, Grid};

thread_local! {
    /// Memory for the knots, kept so that it need not be cleared for each block.
    static KNOTS: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
}

/// Writes the 2D sum of `octaves` at each column. The grid's rows fill whole vectors.
#[inline(always)]
pub fn fill_grid<S: Simd>(simd: S, octaves: &[Octave], grid: &Grid, values: &mut [f32]) {
    values.fill(0.0);
    for octave in octaves {
        let mut lines = Lines::new(simd, octave, grid);
        lines.move_to(0);
        for (row, sums) in values.chunks_exact_mut(grid.size[0]).enumerate() {
            let (north, south, fade) = lines.around(row);
            for ((sums, north), south) in sums.as_chunks_mut().0.iter_mut().zip(north).zip(south) {
                (f32x8::load_array_ref(simd, sums) + Knot::between(north, south, &fade).value).store_array(sums);
            }
        }
    }
}

/// Writes the 3D sum of `octaves` at each sample.
#[inline(always)]
pub fn fill_block<S: Simd>(simd: S, octaves: &[Octave], block: &Block, values: &mut [f32]) {
    let count = block.grid.count();
    let plane_length = (count + LANES).next_multiple_of(LANES);
    let mut kept = KNOTS.take();
    let memory = grown(&mut kept, 4 * plane_length * octaves.len() + LANES);
    let aligned = memory.as_ptr().align_offset(size_of::<[f32; LANES]>()).min(LANES);
    let mut parts = memory[aligned..].chunks_exact_mut(plane_length);
    let mut levels = Vec::with_capacity(octaves.len());
    for octave in octaves {
        let mut part = || parts.next().expect("there are four parts for each octave");
        let planes = [(); 2].map(|()| Plane { values: part(), slopes: part() });
        levels.push(Level { lines: Lines::new(simd, octave, &block.grid), cell: None, planes });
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
        let whole = vectors.len();
        let (below, above) = (below.run(0, whole + 1), above.run(0, whole + 1));
        #[expect(clippy::needless_range_loop, reason = "one counter lets every bounds check go")]
        for i in 0..whole {
            fade.between(below.load(simd, i), above.load(simd, i)).store_array(&mut vectors[i]);
        }
        let tail = fade.between(below.load(simd, whole), above.load(simd, whole));
        rest.iter_mut().zip(tail.to_array()).for_each(|(value, own)| *value = own);
    }
    KNOTS.set(kept);
}

/// One octave on the lattice lines of one level plane that pass near a grid.
struct Lines<'a, S: Simd> {
    simd: S,
    octave: &'a Octave,
    width: usize,
    across: Vec<Across<S>>,
    first: i32,
    /// For each row of the grid, the line north of it.
    rows: Vec<(usize, Fade<S>)>,
    vectors: Vec<OnLine<S>>,
}

impl<'a, S: Simd> Lines<'a, S> {
    #[inline(always)]
    fn new(simd: S, octave: &'a Octave, grid: &Grid) -> Self {
        let mut across = Vec::with_capacity(grid.size[0].div_ceil(LANES));
        for start in (0..grid.size[0]).step_by(LANES) {
            let mut xs = [0.0; LANES];
            xs.iter_mut().zip(start..).for_each(|(x, column)| *x = grid.x(column));
            across.push(octave.across(octave.locate_lanes(simd, &xs)));
        }
        let first = octave.locate(2, grid.z(0)).cell;
        let mut rows = Vec::with_capacity(grid.size[1]);
        for row in 0..grid.size[1] {
            let Place { cell, within } = octave.locate(2, grid.z(row));
            rows.push((cell.wrapping_sub(first) as usize, Fade::at(f32x8::splat(simd, within))));
        }
        let vectors = vec![OnLine::zero(simd); (rows[rows.len() - 1].0 + 2) * across.len()];
        Self { simd, octave, width: grid.size[0], across, first, rows, vectors }
    }

    #[inline(always)]
    fn move_to(&mut self, cell_y: i32) {
        for (column, x) in self.across.iter().enumerate() {
            let (x, mut cell_z) = (*x, i32x8::splat(self.simd, self.first));
            for vector in self.vectors[column..].iter_mut().step_by(self.across.len()) {
                *vector = self.octave.on_line(&x, i32x8::splat(self.simd, cell_y), cell_z);
                cell_z += 1;
            }
        }
    }

    /// The lines north and south of a row, and its place between them.
    #[inline(always)]
    fn around(&self, row: usize) -> (&[OnLine<S>], &[OnLine<S>], Fade<S>) {
        let ((line, fade), length) = (self.rows[row], self.across.len());
        let (north, south) = self.vectors[line * length..].split_at(length);
        (north, &south[..length], fade)
    }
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
    lines: Lines<'a, S>,
    cell: Option<i32>,
    planes: [Plane<&'a mut [f32]>; 2],
}

impl<S: Simd> Level<'_, S> {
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
            self.lines.move_to(cell.wrapping_add(end as i32));
            match (coarser.map(|level| &level.planes), (cell & 1) as usize + end) {
                (None, _) => self.write_plane(end, []),
                (Some([below, above]), 1) => self.write_plane(end, [below, above]),
                (Some(planes), halves) => self.write_plane(end, [&planes[halves / 2]]),
            }
        }
    }

    /// Adds this octave to the coarser ones' plane, or to the one halfway between two of them.
    #[inline(always)]
    fn write_plane<const N: usize>(&mut self, end: usize, coarser: [&Plane<&mut [f32]>; N]) {
        let (lines, plane) = (&self.lines, &mut self.planes[end]);
        for row in 0..lines.rows.len() {
            // A row's last vector spills into the next row, which then writes over it.
            let (start, (north, south, fade)) = (row * lines.width, lines.around(row));
            let values = &mut plane.values[start..].as_chunks_mut().0[..north.len()];
            let slopes = &mut plane.slopes[start..].as_chunks_mut().0[..north.len()];
            let mut runs = [Plane { values: &[][..], slopes: &[] }; N];
            for (run, plane) in runs.iter_mut().zip(coarser) {
                *run = plane.run(start, north.len());
            }
            for i in 0..north.len() {
                let own = Knot::between(&north[i], &south[i], &fade);
                let knot = match &runs[..] {
                    [level] => own.over(level.load(lines.simd, i)),
                    [below, above] => own.over(Knot::halfway(below.load(lines.simd, i), above.load(lines.simd, i))),
                    _ => own,
                };
                knot.value.store_array(&mut values[i]);
                knot.slope.store_array(&mut slopes[i]);
            }
        }
    }
}
