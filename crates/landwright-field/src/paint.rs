//! Materials and colour: coats of paint over a grid, resolved at points of the surface.

mod coats;
mod surface;

pub use coats::Coats;
pub use surface::{Surface, SurfacePoint};

use crate::MaterialId;
use crate::math::{max, min, smoothstep};

/// What a coat puts on.
#[derive(Clone, Debug)]
pub enum Pigment {
    /// A material.
    Material(MaterialId),
    /// A colour over the materials: sRGB red, green and blue from 0 to 1, for each column.
    Colour([Vec<f32>; 3]),
}

/// A range of values with soft ends, each at half strength on its limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// The lower limit, or minus infinity.
    pub low: f32,
    /// The upper limit, or infinity.
    pub high: f32,
    /// The width of the fade at the lower and the upper limit; positive.
    pub feather: [f32; 2],
}

impl Band {
    /// The ground between two heights, in metres.
    pub fn of_altitudes(low: Option<f64>, high: Option<f64>, feather: f64) -> Self {
        let (low, high) = (low.unwrap_or(f64::NEG_INFINITY) as f32, high.unwrap_or(f64::INFINITY) as f32);
        Self { low, high, feather: [(feather as f32).max(1e-6); 2] }
    }

    /// The `uprightness` of ground that slopes between two angles, in degrees.
    pub fn of_slopes(least: Option<f64>, most: Option<f64>, feather: f64) -> Self {
        let cos = |degrees: f64| libm::cos(degrees.clamp(0.0, 180.0).to_radians()) as f32;
        let width = |limit: f64| (cos(limit - feather / 2.0) - cos(limit + feather / 2.0)).max(1e-6);
        // Level ground is wholly inside a band that starts at 0°.
        let least = least.filter(|degrees| *degrees > 0.0);
        Self {
            low: most.map_or(f32::NEG_INFINITY, cos),
            high: least.map_or(f32::INFINITY, cos),
            feather: [most, least].map(|limit| limit.map_or(1.0, width)),
        }
    }

    /// The same band on ground that is `factor` times as large.
    pub fn scaled(self, factor: f32) -> Self {
        Self { low: self.low * factor, high: self.high * factor, feather: self.feather.map(|width| width * factor) }
    }

    #[inline(always)]
    fn weight(&self, value: f32) -> f32 {
        smoothstep((value - self.low) / self.feather[0] + 0.5) * smoothstep((self.high - value) / self.feather[1] + 0.5)
    }
}

/// One pigment, laid over what is below it. Its opacity is the product of its conditions.
#[derive(Clone, Debug)]
pub struct Coat {
    /// What it puts on.
    pub pigment: Pigment,
    /// From 0 to 1 for each column; `None` means 1.
    pub opacity: Option<Vec<f32>>,
    /// The heights that it covers.
    pub altitude: Option<Band>,
    /// Metres added to each column's height before that is tested.
    pub altitude_shift: Option<Vec<f32>>,
    /// The slopes that it covers; see [`Band::of_slopes`].
    pub uprightness: Option<Band>,
}

impl Coat {
    /// A coat on ground of any height and slope.
    pub fn new(pigment: Pigment, opacity: Option<Vec<f32>>) -> Self {
        Self { pigment, opacity, altitude: None, altitude_shift: None, uprightness: None }
    }

    /// Coats that together give each material its weights. Where those add up to less than 1, they
    /// are scaled up if `normalise` is set, and otherwise let the paint below show.
    pub fn side_by_side(materials: Vec<(MaterialId, Vec<f32>)>, normalise: bool) -> Vec<Self> {
        let unpainted = |column: usize| {
            let total: f32 = materials.iter().map(|(_, weights)| weights[column]).sum();
            if normalise { 0.0 } else { max(1.0 - total, 0.0) }
        };
        // Coats cover one another, so each takes its share of all that has been laid so far.
        let mut laid: Vec<f32> =
            (0..materials.first().map_or(0, |(_, weights)| weights.len())).map(unpainted).collect();
        let coat = |(material, mut weights): (MaterialId, Vec<f32>)| {
            for (weight, laid) in weights.iter_mut().zip(&mut laid).filter(|(weight, _)| **weight > 0.0) {
                *laid += *weight;
                *weight = min(*weight / *laid, 1.0);
            }
            Self::new(Pigment::Material(material), Some(weights))
        };
        materials.into_iter().map(coat).collect()
    }

    /// All that it has a value of for each column.
    fn planes(&self) -> impl Iterator<Item = &Vec<f32>> {
        let colour = if let Pigment::Colour(channels) = &self.pigment { &channels[..] } else { &[] };
        self.opacity.iter().chain(&self.altitude_shift).chain(colour)
    }
}
