//! Scalar helpers that vectorise and give the same bits on every platform.

use std::hint::select_unpredictable;

/// The lesser value. Unlike [`f32::min`], it is one instruction and fixes the sign of a zero.
#[inline(always)]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    select_unpredictable(a < b, a, b)
}

/// The greater value; see [`min`].
#[inline(always)]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    select_unpredictable(a > b, a, b)
}

/// Limits a value to 0..=1.
#[inline(always)]
pub fn saturate(value: f32) -> f32 {
    min(max(value, 0.0), 1.0)
}

/// Linear interpolation that is exact at both ends.
#[inline(always)]
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from * (1.0 - share) + to * share
}

/// Eases from 0 at `t <= 0` to 1 at `t >= 1`.
#[inline(always)]
pub fn smoothstep(t: f32) -> f32 {
    let t = saturate(t);
    t * t * (3.0 - 2.0 * t)
}

/// A weight that is above zero wherever `inside >= 0`, and reaches 1 at `feather` inside.
#[inline(always)]
pub fn feathered(inside: f64, feather: f64) -> f32 {
    if inside < 0.0 {
        0.0
    } else if inside >= feather {
        1.0
    } else {
        max(smoothstep((inside / feather) as f32), 1e-20)
    }
}

/// [`min`] with its crease rounded over `radius`, which must be positive.
#[inline(always)]
pub fn smooth_min(a: f32, b: f32, radius: f32) -> f32 {
    let overlap = max(radius - (a - b).abs(), 0.0);
    min(a, b) - overlap * overlap * (0.25 / radius)
}

/// Random bits from any others: a step of SplitMix64.
#[inline(always)]
pub fn scramble(mut bits: u64) -> u64 {
    bits = bits.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// Derives an independent seed.
#[inline]
pub fn derive_seed(seed: u64, salt: u64) -> u64 {
    scramble(scramble(seed) ^ salt)
}

/// A number from 0 up to 1, from random bits.
#[inline]
pub fn fraction(bits: u64) -> f32 {
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// Derives an independent seed from a name.
pub fn named_seed(seed: u64, name: &str) -> u64 {
    name.bytes().map(u64::from).fold(seed, derive_seed)
}
