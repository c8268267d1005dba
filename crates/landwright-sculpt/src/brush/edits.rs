//! The two ways in which brushes change texels: exactly, by a shape, and softly, by a function.

use glam::DVec3;
use landwright_field::{Aabb, VolumeLayer};

use super::forms::Form;
use crate::texel::{BAND_CELLS, Bounds, Texel};
use crate::tree::{Edit, Place, Reach};

/// Digs, adds or restores a shape.
pub struct Carve {
    pub form: Form,
    pub effect: Effect,
    pub material: u32,
    pub finest_level: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Dig,
    Add,
    /// Cuts the shape out of all that was dug or added.
    Restore,
}

impl Carve {
    /// How far outside the shape its distance is kept. On a lattice that is coarser than the shape,
    /// a true distance would dent ground that lies most of a cell away.
    pub fn band(&self, spacing: f64) -> f64 {
        BAND_CELLS * spacing.min(self.form.thickness)
    }
}

impl Edit<Bounds> for Carve {
    fn bounds(&self, spacing: f64) -> Aabb {
        self.form.solid.bounds(0.0).padded(self.band(spacing))
    }

    fn finest_level(&self) -> u32 {
        self.finest_level
    }

    fn reach(&self, place: Place) -> Reach {
        match self.form.solid.distance(place.centre()) {
            distance if distance - place.radius() >= self.band(place.spacing) => Reach::Nothing,
            distance if distance + place.radius() <= -BAND_CELLS * place.spacing => Reach::Overwrites,
            _ => Reach::Some,
        }
    }

    #[inline(always)]
    fn apply(&self, texel: Bounds, point: DVec3, spacing: f64) -> Bounds {
        let distance = self.form.solid.lattice_distance(point, spacing);
        let distance = if distance > 0.0 { distance * BAND_CELLS * spacing / self.band(spacing) } else { distance };
        let Bounds { least, most, material } = texel;
        let (outside, inside) = (Bounds::steps(distance, spacing), Bounds::steps(-distance, spacing));
        let (least, most, wins) = match self.effect {
            Effect::Dig => (least.max(inside), most.max(inside), inside > least),
            Effect::Add => (least.min(outside), most.min(outside), outside < most),
            Effect::Restore => (least.min(outside), most.max(inside), false),
        };
        // Paint that lies beside the shape stays.
        let claims = distance < 0.0 || wins && material & Bounds::PAINTED == 0;
        Bounds { least, most, material: if claims { self.material } else { material } }
    }
}

/// Any change that ends within a box.
pub struct Soft<F, G> {
    pub bounds: Aabb,
    pub finest_level: u32,
    /// About how far outside the change a point lies, and never more than that.
    pub distance: G,
    pub change: F,
}

impl<T: Texel, F: Fn(T, DVec3, f64) -> T, G: Fn(DVec3) -> f64> Edit<T> for Soft<F, G> {
    fn bounds(&self, _: f64) -> Aabb {
        self.bounds
    }

    fn finest_level(&self) -> u32 {
        self.finest_level
    }

    fn reach(&self, place: Place) -> Reach {
        if (self.distance)(place.centre()) > place.radius() { Reach::Nothing } else { Reach::Some }
    }

    #[inline(always)]
    fn apply(&self, texel: T, point: DVec3, spacing: f64) -> T {
        (self.change)(texel, point, spacing)
    }
}
