//! Paint by rule, and paint from images.

use crate::mask::image_weights;
use crate::{Band, Coat, Grid, MaterialId, Noise, PaintLayer, Pigment, Raster, Rect};

/// A material on all ground of some heights and slopes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaintRule {
    /// The material.
    pub material: MaterialId,
    /// The heights that it covers.
    pub altitude: Option<Band>,
    /// Makes those heights wander: a noise, and its amplitude in metres.
    pub wobble: Option<(Noise, f32)>,
    /// The slopes that it covers; see [`Band::of_slopes`].
    pub uprightness: Option<Band>,
}

impl PaintLayer for PaintRule {
    fn coats(&self, grid: &Grid) -> Vec<Coat> {
        let shifts = |(noise, metres): (Noise, f32)| noise.grid(grid).into_iter().map(|value| value * metres).collect();
        vec![Coat {
            altitude: self.altitude,
            altitude_shift: self.wobble.map(shifts),
            uprightness: self.uprightness,
            ..Coat::new(Pigment::Material(self.material), None)
        }]
    }
}

/// Materials from weight images: the channels of a splat map, or grey masks.
#[derive(Clone, Debug)]
pub struct Splat {
    /// Each material with its weights.
    pub channels: Vec<(MaterialId, Raster<u16>)>,
    /// The area that the images are stretched over.
    pub rect: Rect,
    /// Whether weights that add up to less than 1 are scaled up, or let the paint below show.
    pub normalise: bool,
}

impl PaintLayer for Splat {
    fn extent(&self) -> Rect {
        self.rect
    }

    fn coats(&self, grid: &Grid) -> Vec<Coat> {
        let weights = self.channels.iter().map(|(material, image)| (*material, paint_weights(image, self.rect, grid)));
        Coat::side_by_side(weights.collect(), self.normalise)
    }
}

/// A picture draped over the ground, such as an aerial photograph.
#[derive(Clone, Debug)]
pub struct ColourImage {
    /// Its sRGB red, green and blue.
    pub colour: [Raster<u16>; 3],
    /// Its own opacity, if it has one.
    pub alpha: Option<Raster<u16>>,
    /// The area that it is stretched over.
    pub rect: Rect,
    /// How much it covers the materials, from 0 to 1.
    pub opacity: f32,
}

impl PaintLayer for ColourImage {
    fn extent(&self) -> Rect {
        self.rect
    }

    fn coats(&self, grid: &Grid) -> Vec<Coat> {
        let solid = Raster::new([1, 1], vec![u16::MAX]);
        let mut opacity = paint_weights(self.alpha.as_ref().unwrap_or(&solid), self.rect, grid);
        opacity.iter_mut().for_each(|opacity| *opacity *= self.opacity);
        let colour = self.colour.each_ref().map(|channel| image_weights(channel, self.rect, f64::INFINITY, grid));
        vec![Coat::new(Pigment::Colour(colour), Some(opacity))]
    }
}

/// The ground's rim lies a little outside its heightmap, so paint must reach that far too.
fn paint_weights(image: &Raster<u16>, rect: Rect, grid: &Grid) -> Vec<f32> {
    image_weights(image, rect, 1.5 * grid.spacing, grid)
}
