//! Fractal gradient noise whose bits depend only on the seed, the position and the spacing.

mod gradient;
mod pointwise;
mod separable;

use fearless_simd::dispatch;
use glam::DVec3;
use gradient::{LANES, Octave};

use crate::math::{derive_seed, max, mix, saturate};
use crate::{Block, Grid, simd, vectorised};

/// Stretches raw gradient noise so that its peaks come near ±1.
const CONTRAST: f32 = 2.0;
/// One octave's typical change per cell along one axis, where it crosses zero.
const AXIS_STEEPNESS: f32 = 1.1;
/// The mean of [`ridge`], which stands in for an octave that is too fine for the lattice.
const MEAN_RIDGE: f32 = 0.555;

/// How octaves are summed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NoiseStyle {
    /// Rolling shapes, mostly within ±1.
    #[default]
    Fractal,
    /// Sharp crests over smooth valleys, from 0 to 1: a ridged multifractal.
    Ridged,
}

/// Bends a noise by looking it up at a place that another noise has moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    /// About how many metres a place moves.
    pub distance: f32,
    /// The size of the bends, in metres.
    pub wavelength: f64,
}

/// A sum of gradient noises, in 2D or 3D.
///
/// Octaves too fine for the spacing that is asked for fade out, so coarse levels do not alias.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// Picks one noise of its kind.
    pub seed: u64,
    /// The size of the largest shapes: metres between the first octave's gradients.
    pub wavelength: f64,
    /// How many octaves are summed, each of half the wavelength of the one before; from 1 to 24.
    pub octaves: u32,
    /// Each octave's strength relative to the one before.
    pub gain: f32,
    /// How many times wider than tall the shapes are in 3D.
    pub flatten: f64,
    /// How the octaves are summed.
    pub style: NoiseStyle,
    /// Bends the shapes.
    pub warp: Option<Warp>,
}

impl Default for Noise {
    fn default() -> Self {
        Self { seed: 0, wavelength: 256.0, octaves: 4, gain: 0.5, flatten: 1.0, style: NoiseStyle::Fractal, warp: None }
    }
}

impl Noise {
    /// 2D noise at each column of `grid`.
    pub fn grid(&self, grid: &Grid) -> Vec<f32> {
        let (padded, mut values) = (whole_vectors(grid), vec![0.0; grid.count()]);
        let mut sums = vec![0.0; padded.count()];
        if let Some((distance, [x, _, z])) = self.warps() {
            let shifts = [x.grid(&padded), vec![0.0; sums.len()], z.grid(&padded)];
            let block = Block { grid: padded, bottom: 0, planes: 1 };
            self.sum_at::<false>(grid.spacing, &axes(&block), &scaled(shifts, distance), &mut sums);
        } else {
            self.sum(grid.spacing, &mut sums, |octaves, sums| {
                dispatch!(simd::level(), simd => separable::fill_grid(simd, octaves, &padded, sums));
            });
        }
        trim_rows(&sums, grid, &mut values);
        values
    }

    /// 3D noise at each sample of `block`.
    ///
    /// # Panics
    /// If `values` does not match the block.
    pub fn fill(&self, block: &Block, values: &mut [f32]) {
        assert_eq!(values.len(), block.count(), "each sample needs a slot");
        let Some((distance, warps)) = self.warps() else {
            return self.sum(block.grid.spacing, values, |octaves, values| {
                dispatch!(simd::level(), simd => separable::fill_block(simd, octaves, block, values));
            });
        };
        let padded = Block { grid: whole_vectors(&block.grid), ..*block };
        let [mut sums, mut shifts @ ..] = [(); 4].map(|()| vec![0.0; padded.count()]);
        warps.iter().zip(&mut shifts).for_each(|(warp, shifts)| warp.fill(&padded, shifts));
        self.sum_at::<true>(block.grid.spacing, &axes(&padded), &scaled(shifts, distance), &mut sums);
        trim_rows(&sums, &block.grid, values);
    }

    /// 3D noise at any point, equal to what a block of `spacing` has there.
    pub fn at(&self, point: DVec3, spacing: f64) -> f32 {
        let shifts =
            self.warps().map_or([0.0; 3], |(distance, warps)| warps.map(|warp| distance * warp.at(point, spacing)));
        let (axes, mut values) = ([vec![point.x; LANES], vec![point.y], vec![point.z]], [0.0; LANES]);
        self.sum_at::<true>(spacing, &axes, &shifts.map(|shift| vec![shift; LANES]), &mut values);
        values[0]
    }

    /// How much of the first octave a lattice of `spacing` carries, from 0 to 1.
    pub fn clarity(&self, spacing: f64) -> f32 {
        clarity(self.wavelength / self.flatten.max(1.0), spacing)
    }

    /// About how much fractal noise changes over a metre in 3D, which turns values into distances.
    pub fn steepness(&self) -> f32 {
        let rises = self.shares().zip(0..).map(|(share, octave)| share * (1 << octave) as f32);
        let per_cell = rises.map(|rise| rise * rise).sum::<f32>().sqrt();
        AXIS_STEEPNESS * per_cell * ((2.0 + self.flatten * self.flatten).sqrt() / self.wavelength) as f32
    }

    /// Each octave's strength; together they make 1.
    fn shares(&self) -> impl Iterator<Item = f32> {
        let strengths = std::iter::successors(Some(1.0), |strength| Some(strength * self.gain));
        let strengths = strengths.take(self.octaves as usize);
        let total: f32 = strengths.clone().sum();
        strengths.map(move |strength| strength / total)
    }

    fn warps(&self) -> Option<(f32, [Self; 3])> {
        let Warp { distance, wavelength } = self.warp?;
        let along = |axis: u64| Self { seed: derive_seed(self.seed, !axis), wavelength, octaves: 2, ..Self::default() };
        Some((distance, [0, 1, 2].map(along)))
    }

    /// The noise at every combination of the coordinates in `axes`, each moved by its shift.
    fn sum_at<const SOLID: bool>(
        &self,
        spacing: f64,
        axes: &[Vec<f64>; 3],
        shifts: &[Vec<f32>; 3],
        values: &mut [f32],
    ) {
        self.sum(spacing, values, |octaves, values| {
            dispatch!(simd::level(), simd => pointwise::fill::<_, SOLID>(simd, octaves, axes, shifts, values));
        });
    }

    /// Combines the octaves. `fill` writes the sum of one or more that follow each other.
    fn sum(&self, spacing: f64, values: &mut [f32], fill: impl Fn(&[Octave], &mut [f32])) {
        let wavelengths = std::iter::successors(Some(self.wavelength), |length| Some(length / 2.0));
        let octaves = (0..).zip(wavelengths).zip(self.shares()).map(|((index, wavelength), share)| {
            let octave = Octave::new(derive_seed(self.seed, index), wavelength, self.flatten, CONTRAST);
            (octave, share, Self { wavelength, ..*self }.clarity(spacing))
        });

        if self.style == NoiseStyle::Fractal {
            let visible = octaves.filter(|(_, _, clarity)| *clarity > 0.0);
            let weighted = visible.map(|(octave, share, clarity)| octave.scaled(share * clarity));
            let weighted: Vec<_> = weighted.collect();
            return if weighted.is_empty() { values.fill(0.0) } else { fill(&weighted, values) };
        }
        values.fill(0.0);
        let (mut raw, mut roughness) = (vec![0.0; values.len()], vec![1.0; values.len()]);
        for (octave, share, clarity) in octaves {
            // A real ridge often saturates the roughness, and its mean never does.
            let gain = mix(1.6, 2.0, clarity);
            if clarity > 0.0 {
                fill(&[octave], &mut raw);
            }
            vectorised!(for ((value, raw), roughness) in values.iter_mut().zip(&raw).zip(&mut roughness) {
                let signal = mix(MEAN_RIDGE, ridge(*raw), clarity) * *roughness;
                *value += signal * share;
                *roughness = saturate(gain * signal);
            });
        }
    }
}

/// The grid with its rows lengthened to whole vectors.
fn whole_vectors(grid: &Grid) -> Grid {
    Grid { size: [grid.size[0].next_multiple_of(LANES), grid.size[1]], ..*grid }
}

/// Undoes [`whole_vectors`].
fn trim_rows(padded: &[f32], grid: &Grid, values: &mut [f32]) {
    for (row, padded) in values.chunks_exact_mut(grid.size[0]).zip(padded.chunks_exact(whole_vectors(grid).size[0])) {
        row.copy_from_slice(&padded[..row.len()]);
    }
}

fn axes(block: &Block) -> [Vec<f64>; 3] {
    let [width, planes, rows] = block.size();
    [
        (0..width).map(|column| block.grid.x(column)).collect(),
        (0..planes).map(|plane| block.y(plane)).collect(),
        (0..rows).map(|row| block.grid.z(row)).collect(),
    ]
}

fn scaled(mut shifts: [Vec<f32>; 3], distance: f32) -> [Vec<f32>; 3] {
    shifts.iter_mut().for_each(|shifts| shifts.iter_mut().for_each(|shift| *shift *= distance));
    shifts
}

/// Gradient noise has little energy at wavelengths under its cell size, so a cell of 3 samples is
/// carried whole, and one of 1.5 would mostly alias.
fn clarity(wavelength: f64, spacing: f64) -> f32 {
    saturate((wavelength / spacing / 1.5 - 1.0) as f32)
}

#[inline(always)]
fn ridge(value: f32) -> f32 {
    let crest = max(1.0 - value.abs(), 0.0);
    crest * crest
}
