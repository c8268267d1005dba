//! A sparse pyramid of texels: an octree, or a quadtree for the flat kinds, with a plane at every level.

mod edit;
mod read;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use edit::{Edit, Reach};
use glam::{DVec3, I64Vec3};
use landwright_field::{Aabb, Span};

use crate::node::{Link, Plane};
use crate::texel::Texel;

/// The level of the roots. Coarser lattices read that.
pub const TOP_LEVEL: u32 = 12;

/// By index.
pub type Roots = BTreeMap<[i64; 3], Arc<Link>>;

/// Where a node lies.
#[derive(Clone, Copy)]
pub struct Place {
    pub level: u32,
    pub index: I64Vec3,
    /// Metres between its texels.
    pub spacing: f64,
    cells: I64Vec3,
}

impl Place {
    pub fn root<T: Texel>(finest_spacing: f64, index: [i64; 3]) -> Self {
        let (spacing, cells) = (finest_spacing * f64::from(1 << TOP_LEVEL), T::CELLS.map(|cells| cells as i64).into());
        Self { level: TOP_LEVEL, index: index.into(), spacing, cells }
    }

    /// Each with its slot, which is x + 2y + 4z.
    pub fn children(self) -> impl Iterator<Item = (usize, Self)> {
        (0..8).filter(move |slot| self.level > 0 && (self.cells.y > 0 || slot & 2 == 0)).map(move |slot| {
            let index = self.index * 2 + I64Vec3::new(slot & 1, slot >> 1 & 1, slot >> 2);
            (slot as usize, Self { level: self.level - 1, index, spacing: self.spacing / 2.0, ..self })
        })
    }

    /// The lattice point of its first texel.
    pub fn first(self) -> I64Vec3 {
        self.index * self.cells
    }

    /// A flat node has all heights.
    pub fn cube(self) -> Aabb {
        let cube = Aabb::between(
            self.first().as_dvec3() * self.spacing,
            (self.first() + self.cells).as_dvec3() * self.spacing,
        );
        if self.cells.y == 0 { Aabb { span: Span::ALL, ..cube } } else { cube }
    }

    pub fn centre(self) -> DVec3 {
        (self.first().as_dvec3() + self.cells.as_dvec3() / 2.0) * self.spacing
    }

    /// From its centre to a corner.
    pub fn radius(self) -> f64 {
        self.cells.as_dvec3().length() * self.spacing / 2.0
    }
}

/// The level whose spacing is nearest to a lattice's.
pub fn level_for(finest_spacing: f64, spacing: f64) -> u32 {
    let is_too_fine = |level: &u32| finest_spacing * f64::from(1 << level) * std::f64::consts::SQRT_2 < spacing;
    (0..TOP_LEVEL).take_while(is_too_fine).count() as u32
}

fn texels<T: Texel>(plane: &Plane) -> Option<&[T]> {
    plane.as_deref().map(bytemuck::cast_slice)
}

/// Texels are stored as samples are: along x, then z, then y.
#[inline(always)]
fn offset<T: Texel>([x, y, z]: [usize; 3]) -> usize {
    x + (T::CELLS[0] + 1) * (z + (T::CELLS[2] + 1) * y)
}

/// A cell along one axis, and how far into it a point lies.
type Along = (usize, f32);

#[inline(always)]
fn interpolate<T: Texel>(texels: &[T], [(x, across), (y, up), (z, down)]: [Along; 3]) -> T {
    #[inline(always)]
    fn between<T: Texel>(share: f32, at: impl Fn(usize) -> T) -> T {
        if share == 0.0 { at(0) } else { at(0).mix(at(1), share) }
    }
    between(up, |j| between(down, |k| between(across, |i| texels[offset::<T>([x + i, y + j, z + k])])))
}
