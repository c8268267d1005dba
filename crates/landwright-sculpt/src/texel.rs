//! What a layer keeps for one lattice point.

use bytemuck::{Pod, Zeroable};
use landwright_field::NO_EFFECT;
use landwright_field::math::{mix, named_seed};

/// How far from a shape's surface its distance is kept, in cells: enough for every corner of a cell that it crosses.
pub const BAND_CELLS: f64 = 2.0;

/// One kind of edit. Each has a tree of its own.
pub trait Texel: Pod + PartialEq {
    /// Its tree's place in a layer.
    const TREE: usize;
    /// Cells along a node's x, y and z. A flat node has none along y.
    const CELLS: [usize; 3];
    /// Leaves the ground alone.
    const NONE: Self;

    fn mix(self, other: Self, share: f32) -> Self;

    /// The same on a lattice of half the spacing.
    fn refined(self) -> Self {
        self
    }
}

/// How many bytes a node of each tree has in a plane.
pub const PLANE_BYTES: [usize; 3] = [plane_bytes::<Bounds>(), plane_bytes::<Height>(), plane_bytes::<Paint>()];

pub const fn plane_count<T: Texel>() -> usize {
    (T::CELLS[0] + 1) * (T::CELLS[1] + 1) * (T::CELLS[2] + 1)
}

const fn plane_bytes<T: Texel>() -> usize {
    plane_count::<T>() * size_of::<T>()
}

/// A material goes by a hash of its name, which outlives changes to a world's list. It has 24 bits, and is never 0.
pub fn material_key(name: &str) -> u32 {
    ((named_seed(0, &name.to_lowercase()) >> 40) as u32).max(1)
}

/// Holds the density between two bounds, in steps of [`BAND_CELLS`] / 32,767. The far ends mean no bound.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    pub least: i16,
    pub most: i16,
    /// A material's key or 0, and perhaps [`Bounds::PAINTED`].
    pub material: u32,
}

impl Bounds {
    /// The material shows on any surface, and not only on one that these bounds make.
    pub const PAINTED: u32 = 1 << 24;
    const STEPS: f64 = i16::MAX as f64;

    /// Rounded down, so that no sign changes.
    #[inline]
    pub fn steps(metres: f64, spacing: f64) -> i16 {
        let steps = (metres * (Self::STEPS / BAND_CELLS / spacing)).clamp(-Self::STEPS, Self::STEPS);
        steps as i16 - i16::from(steps < f64::from(steps as i16))
    }

    #[inline]
    pub fn metres(steps: i16, spacing: f64) -> f32 {
        f32::from(steps) * (BAND_CELLS * spacing / Self::STEPS) as f32
    }

    /// The two bounds as the field takes them.
    #[inline]
    pub fn limits(self, spacing: f64) -> [f32; 2] {
        [
            if self.least == Self::NONE.least { -NO_EFFECT } else { Self::metres(self.least, spacing) },
            if self.most == Self::NONE.most { NO_EFFECT } else { Self::metres(self.most, spacing) },
        ]
    }
}

impl Texel for Bounds {
    const TREE: usize = 0;
    const CELLS: [usize; 3] = [8; 3];
    const NONE: Self = Self { least: -i16::MAX, most: i16::MAX, material: 0 };

    #[inline]
    fn mix(self, other: Self, share: f32) -> Self {
        let between =
            |from: i16, to: i16| (i32::from(from) + ((f32::from(to) - f32::from(from)) * share) as i32) as i16;
        let material = if share <= 0.5 { self.material } else { other.material };
        Self { least: between(self.least, other.least), most: between(self.most, other.most), material }
    }

    fn refined(self) -> Self {
        let doubled = |steps: i16| steps.saturating_mul(2).max(-i16::MAX);
        Self { least: doubled(self.least), most: doubled(self.most), ..self }
    }
}

/// Takes a height to `keep × height + rise`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Height {
    pub keep: f32,
    pub rise: f32,
}

impl Texel for Height {
    const TREE: usize = 1;
    const CELLS: [usize; 3] = [32, 0, 32];
    const NONE: Self = Self { keep: 1.0, rise: 0.0 };

    #[inline]
    fn mix(self, other: Self, share: f32) -> Self {
        let between = |from: f32, to: f32| if from == to { from } else { mix(from, to, share) };
        Self { keep: between(self.keep, other.keep), rise: between(self.rise, other.rise) }
    }
}

/// Up to four materials, strongest first: each a weight in the high byte, over its key. What the weights lack of 255 shows through.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Paint([u32; 4]);

impl Paint {
    pub fn pure(key: u32) -> Self {
        Self([255 << 24 | key, 0, 0, 0])
    }

    pub fn weights(self) -> impl Iterator<Item = (u32, f32)> {
        self.0.into_iter().filter(|slot| *slot != 0).map(|slot| (slot & 0xFF_FFFF, (slot >> 24) as f32 / 255.0))
    }
}

impl Texel for Paint {
    const TREE: usize = 2;
    const CELLS: [usize; 3] = [32, 0, 32];
    const NONE: Self = Self([0; 4]);

    fn mix(self, other: Self, share: f32) -> Self {
        if self == other {
            return self;
        }
        let mut all = [(0, 0.0); 8];
        let ours = self.weights().map(|(key, weight)| (key, weight * (1.0 - share)));
        for (key, weight) in ours.chain(other.weights().map(|(key, weight)| (key, weight * share))) {
            let slot = all.iter_mut().find(|(own, _)| *own == key || *own == 0).expect("there is room for both");
            *slot = (key, slot.1 + weight);
        }
        let mut slots = all.map(|(key, weight): (u32, f32)| match (weight * 255.0 + 0.5) as u8 {
            0 => 0,
            weight => u32::from(weight) << 24 | key,
        });
        slots.sort_unstable_by(|a, b| b.cmp(a));
        Self([slots[0], slots[1], slots[2], slots[3]])
    }
}
