//! The arithmetic of gradient noise, eight lanes at a time.
//!
//! An octave is zero at its lattice points and has a random gradient there. It is interpolated
//! along x, then z, with the fade of Perlin's "Improving Noise" (2002), and last along y, as a
//! cubic Hermite spline. Each stage depends only on the axes before it, so a block can share
//! results between samples and still do exactly the arithmetic of a lone point.
//!
//! A Hermite spline stays the same curve when a knot is added halfway. Each octave is therefore
//! folded into the knots of the next, and a sample costs one cubic however many octaves there are.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*, u32x8};

use crate::math::{derive_seed, min};

pub const LANES: usize = 8;

/// Odd multipliers that spread cell numbers along x, y and z over 32 bits.
const SPREAD: [u32; 3] = [0x9E37_79B1, 0x85EB_CA77, 0xC2B2_AE3D];
/// A slope bulges a Hermite spline less than a faded one; this evens out the three axes.
const UPWARD_GAIN: f32 = 1.8;

#[derive(Clone, Copy)]
pub struct Octave {
    seed: u32,
    /// Cells per metre along each axis.
    frequency: [f64; 3],
    /// Keeps the octaves' zeros from lining up. There is none along y, where knots must nest.
    offset: [f64; 3],
    weight: f32,
}

/// A coordinate, split in f64 so that it is as precise far from the origin as near it.
#[derive(Clone, Copy)]
pub struct Place {
    pub cell: i32,
    pub within: f32,
}

#[derive(Clone, Copy)]
pub struct Places<S: Simd> {
    pub cell: i32x8<S>,
    pub within: f32x8<S>,
}

/// What the two ends of a cell contribute at a point in it: by their values, and by their slopes.
#[derive(Clone, Copy)]
pub struct Fade<S: Simd> {
    value: [f32x8<S>; 2],
    slope: [f32x8<S>; 2],
}

/// What [`Octave::on_line`] needs to know of eight places along x.
#[derive(Clone, Copy)]
pub struct Across<S: Simd> {
    spread: u32x8<S>,
    fade: Fade<S>,
}

/// The noise on a lattice line that runs along x, with its slopes across the line.
#[derive(Clone, Copy)]
pub struct OnLine<S: Simd> {
    value: f32x8<S>,
    slope_y: f32x8<S>,
    slope_z: f32x8<S>,
}

/// The noise on a level lattice plane, and its rise per cell.
#[derive(Clone, Copy)]
pub struct Knot<S: Simd> {
    pub value: f32x8<S>,
    pub slope: f32x8<S>,
}

impl Octave {
    pub fn new(seed: u64, wavelength: f64, flatten: f64, weight: f32) -> Self {
        let offset = |salt| (derive_seed(seed, salt) >> 48) as f64 / 65536.0;
        let frequency = [1.0, flatten, 1.0].map(|cells| cells / wavelength);
        Self { seed: seed as u32, frequency, offset: [offset(0), 0.0, offset(1)], weight }
    }

    pub fn scaled(self, by: f32) -> Self {
        Self { weight: self.weight * by, ..self }
    }

    #[inline(always)]
    pub fn locate(&self, axis: usize, metres: f64) -> Place {
        let cells = metres * self.frequency[axis] + self.offset[axis];
        let cell = cells.floor();
        // Adding 1.5 × 2^52 leaves a whole number's low bits in the mantissa, in any SIMD lane.
        Place {
            cell: (cell + 6_755_399_441_055_744.0).to_bits() as i32,
            within: min((cells - cell) as f32, 1_f32.next_down()),
        }
    }

    #[inline(always)]
    pub fn locate_lanes<S: Simd>(&self, simd: S, xs: &[f64; LANES]) -> Places<S> {
        let (mut cell, mut within) = ([0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            Place { cell: cell[lane], within: within[lane] } = self.locate(0, xs[lane]);
        }
        Places { cell: cell.simd_into(simd), within: within.simd_into(simd) }
    }

    #[inline(always)]
    pub fn shift<S: Simd>(&self, axis: usize, places: Places<S>, metres: f32x8<S>) -> Places<S> {
        let within = places.within + metres * self.frequency[axis] as f32;
        let whole = within.floor();
        Places { cell: places.cell + whole.to_int::<i32x8<S>>(), within: within - whole }
    }

    #[inline(always)]
    pub fn across<S: Simd>(&self, x: Places<S>) -> Across<S> {
        // The gradients are 32-bit integers, which this scales to ± the weight.
        let (scale, Fade { value, slope }) = (self.weight / 2_147_483_648.0, Fade::at(x.within));
        let fade = Fade { value: [value[0] * scale, value[1] * scale], slope: [slope[0] * scale, slope[1] * scale] };
        Across { spread: x.cell.bitcast::<u32x8<S>>() * SPREAD[0], fade }
    }

    #[inline(always)]
    pub fn on_line<S: Simd>(&self, x: &Across<S>, cell_y: i32x8<S>, cell_z: i32x8<S>) -> OnLine<S> {
        let line = (cell_y.bitcast::<u32x8<S>>() * SPREAD[1] + self.seed) ^ (cell_z.bitcast::<u32x8<S>>() * SPREAD[2]);
        let (west, east) = (gradient(x.spread ^ line), gradient((x.spread + SPREAD[0]) ^ line));
        OnLine {
            value: dot(x.fade.slope, [west[0], east[0]]),
            slope_y: dot(x.fade.value, [west[1], east[1]]) * UPWARD_GAIN,
            slope_z: dot(x.fade.value, [west[2], east[2]]),
        }
    }

    #[inline(always)]
    pub fn knot<S: Simd>(&self, x: &Across<S>, cell_y: i32x8<S>, z: Places<S>) -> Knot<S> {
        Knot::between(&self.on_line(x, cell_y, z.cell), &self.on_line(x, cell_y, z.cell + 1), &Fade::at(z.within))
    }
}

impl Place {
    #[inline(always)]
    pub fn splat<S: Simd>(self, simd: S) -> Places<S> {
        Places { cell: i32x8::splat(simd, self.cell), within: f32x8::splat(simd, self.within) }
    }
}

impl<S: Simd> OnLine<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self { value: zero, slope_y: zero, slope_z: zero }
    }
}

impl<S: Simd> Fade<S> {
    #[inline(always)]
    pub fn at(t: f32x8<S>) -> Self {
        let far = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        let near = -far + 1.0;
        Self { value: [near, far], slope: [near * t, far * (t - 1.0)] }
    }

    #[inline(always)]
    pub fn hermite(t: f32x8<S>) -> Self {
        let (far, back) = (t * t * (t * -2.0 + 3.0), t - 1.0);
        Self { value: [-far + 1.0, far], slope: [t * back * back, t * t * back] }
    }

    /// The noise between two knots.
    #[inline(always)]
    pub fn between(&self, below: Knot<S>, above: Knot<S>) -> f32x8<S> {
        dot(self.value, [below.value, above.value]) + dot(self.slope, [below.slope, above.slope])
    }
}

impl<S: Simd> Knot<S> {
    /// One octave's noise between two of its lines.
    #[inline(always)]
    pub fn between(north: &OnLine<S>, south: &OnLine<S>, z: &Fade<S>) -> Self {
        Self {
            value: dot(z.value, [north.value, south.value]) + dot(z.slope, [north.slope_z, south.slope_z]),
            slope: dot(z.value, [north.slope_y, south.slope_y]),
        }
    }

    /// The knot that leaves the spline from `below` to `above` as it is.
    #[inline(always)]
    pub fn halfway(below: Self, above: Self) -> Self {
        Self {
            value: (below.value + above.value) * 0.5 + (below.slope - above.slope) * 0.125,
            slope: (above.value - below.value) * 1.5 - (below.slope + above.slope) * 0.25,
        }
    }

    /// With the coarser octaves' knot at the same height added, whose cells are twice as tall.
    #[inline(always)]
    pub fn over(self, coarser: Self) -> Self {
        Self { value: self.value + coarser.value, slope: self.slope + coarser.slope * 0.5 }
    }
}

#[inline(always)]
fn dot<S: Simd>(a: [f32x8<S>; 2], b: [f32x8<S>; 2]) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1]
}

/// Three runs of a hash's bits, as signed numbers: a random point in a cube.
#[inline(always)]
fn gradient<S: Simd>(corner: u32x8<S>) -> [f32x8<S>; 3] {
    let mixed = (corner ^ (corner >> 15)) * 0x2C1B_3C6D;
    let hash: i32x8<S> = ((mixed ^ (mixed >> 13)) * 0x297A_2D39).bitcast();
    [hash.to_float(), (hash << 20).to_float(), (hash << 10).to_float()]
}
