//! Noise with every sample evaluated on its own, which lets each be moved by a warp.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};

use super::gradient::{Fade, Knot, LANES, Octave, Places};

/// Writes the sum of `octaves`, in 3D if `SOLID`, at every combination of the coordinates in
/// `axes`, each moved by its entry in `shifts`. The x coordinates fill whole vectors.
#[inline(always)]
pub fn fill<S: Simd, const SOLID: bool>(
    simd: S,
    octaves: &[Octave],
    [xs, ys, zs]: &[Vec<f64>; 3],
    shifts: &[Vec<f32>; 3],
    values: &mut [f32],
) {
    let mut across = Vec::with_capacity(xs.len() / LANES * octaves.len());
    for xs in xs.as_chunks::<LANES>().0 {
        for octave in octaves {
            across.push(octave.locate_lanes(simd, xs));
        }
    }
    let finest = &octaves[octaves.len() - 1];
    let (mut down, mut start) = (Vec::with_capacity(octaves.len()), 0);
    for y in ys {
        let y = finest.locate(1, *y).splat(simd);
        for z in zs {
            down.clear();
            for octave in octaves {
                down.push(octave.locate(2, *z).splat(simd));
            }
            for across in across.chunks_exact(octaves.len()) {
                let lanes = start..start + LANES;
                let mut shift = [f32x8::splat(simd, 0.0); 3];
                for (shift, shifts) in shift.iter_mut().zip(shifts) {
                    *shift = f32x8::from_slice(simd, &shifts[lanes.clone()]);
                }
                sum::<S, SOLID>(simd, octaves, (across, y, &down), shift).store_slice(&mut values[lanes]);
                start += LANES;
            }
        }
    }
}

/// Takes x and z in each octave's cells, and y in the finest one's.
#[inline(always)]
fn sum<S: Simd, const SOLID: bool>(
    simd: S,
    octaves: &[Octave],
    (across, y, down): (&[Places<S>], Places<S>, &[Places<S>]),
    shift: [f32x8<S>; 3],
) -> f32x8<S> {
    let last = octaves.len() - 1;
    let y = octaves[last].shift(1, y, shift[1]);
    let zero = f32x8::splat(simd, 0.0);
    let (mut total, mut knots) = (zero, [Knot { value: zero, slope: zero }; 2]);
    for (index, octave) in octaves.iter().enumerate() {
        let (x, z) = (octave.across(octave.shift(0, across[index], shift[0])), octave.shift(2, down[index], shift[2]));
        if !SOLID {
            total += octave.knot(&x, i32x8::splat(simd, 0), z).value;
            continue;
        }
        let cell = y.cell >> (last - index) as u32;
        let [below, above] = [octave.knot(&x, cell, z), octave.knot(&x, cell + 1, z)];
        knots = if index == 0 {
            [below, above]
        } else {
            let (halfway, is_upper) = (Knot::halfway(knots[0], knots[1]), (cell & 1).simd_eq(1));
            [below.over(pick(is_upper, halfway, knots[0])), above.over(pick(is_upper, knots[1], halfway))]
        };
    }
    if SOLID { Fade::hermite(y.within).between(knots[0], knots[1]) } else { total }
}

#[inline(always)]
fn pick<S: Simd>(mask: mask32x8<S>, set: Knot<S>, clear: Knot<S>) -> Knot<S> {
    Knot { value: mask.select(set.value, clear.value), slope: mask.select(set.slope, clear.slope) }
}
