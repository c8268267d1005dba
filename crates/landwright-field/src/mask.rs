//! Weights from 0 to 1 that limit a layer to part of the world.

use glam::DVec2;

use crate::math::{feathered, saturate, smoothstep};
use crate::{Grid, Noise, Raster, RasterPlacement, Rect};

/// The product of its parts.
#[derive(Clone, Debug, Default)]
pub struct Mask {
    /// The conditions, all of which must hold.
    pub parts: Vec<MaskPart>,
    /// Makes circles and rectangles ragged: a noise, and the most metres that it eats into them.
    pub wobble: Option<(Noise, f32)>,
    /// Whether the layer acts outside the mask instead.
    pub invert: bool,
}

/// One condition of a [`Mask`].
#[derive(Clone, Debug)]
pub enum MaskPart {
    /// A disc.
    Circle {
        /// Its middle.
        centre: DVec2,
        /// Its radius in metres.
        radius: f64,
        /// Metres inside its edge over which it fades in.
        feather: f64,
    },
    /// A rectangle.
    Rect {
        /// Its area.
        rect: Rect,
        /// Metres inside its edge over which it fades in.
        feather: f64,
    },
    /// A grey image, white for full weight.
    Image {
        /// Its pixels.
        image: Raster<u16>,
        /// The area that it is stretched over.
        rect: Rect,
    },
    /// The patches where a noise is high.
    Noise {
        /// The noise.
        noise: Noise,
        /// The value at a patch's edge.
        threshold: f32,
        /// The range of values over which a patch fades in; positive.
        softness: f32,
    },
}

impl Mask {
    /// The area outside which it is zero.
    pub fn extent(&self) -> Rect {
        let parts = if self.invert { &[] } else { &self.parts[..] };
        parts.iter().map(MaskPart::extent).fold(Rect::ALL, Rect::intersection)
    }

    /// Its weight at each column.
    pub fn weights(&self, grid: &Grid) -> Vec<f32> {
        let mut weights = vec![1.0; grid.count()];
        let bite = |(noise, metres): (Noise, f32)| {
            noise.grid(grid).into_iter().map(move |value| metres * saturate(0.5 + 0.7 * value))
        };
        let bites: Vec<_> = self.wobble.into_iter().flat_map(bite).collect();
        for part in &self.parts {
            weights.iter_mut().zip(part.weights(grid, &bites)).for_each(|(weight, own)| *weight *= own);
        }
        if self.invert {
            weights.iter_mut().for_each(|weight| *weight = 1.0 - *weight);
        }
        weights
    }
}

impl MaskPart {
    fn extent(&self) -> Rect {
        match self {
            Self::Circle { centre, radius, .. } => Rect::around(*centre, *radius),
            Self::Rect { rect, .. } | Self::Image { rect, .. } => *rect,
            Self::Noise { .. } => Rect::ALL,
        }
    }

    /// `bites` is empty, or says how far each column's edge is moved inwards.
    fn weights(&self, grid: &Grid, bites: &[f32]) -> Vec<f32> {
        let mut bites = bites.iter();
        let mut faded =
            |depth: f64, feather: f64| feathered(depth - bites.next().map_or(0.0, |bite| f64::from(*bite)), feather);
        match self {
            Self::Circle { centre, radius, feather } => {
                grid.map(|point| faded(radius - point.distance(*centre), *feather))
            }
            Self::Rect { rect, feather } => grid.map(|point| faded(rect.depth_of(point), *feather)),
            Self::Image { image, rect } => image_weights(image, *rect, 0.0, grid),
            Self::Noise { noise, threshold, softness } => {
                let mut values = noise.grid(grid);
                values.iter_mut().for_each(|value| *value = smoothstep((*value - threshold) / softness + 0.5));
                values
            }
        }
    }
}

/// An image stretched over `rect`, as weights that are zero from `margin` metres outside it.
pub(crate) fn image_weights(image: &Raster<u16>, rect: Rect, margin: f64, grid: &Grid) -> Vec<f32> {
    let mut values = image.sample(RasterPlacement::stretched(image.size(), rect), grid).into_iter();
    let shown = rect.padded(margin);
    grid.map(|point| {
        let value = values.next().expect("a value for each column") / f32::from(u16::MAX);
        if shown.depth_of(point) >= 0.0 { saturate(value) } else { 0.0 }
    })
}

/// The product of two optional planes of weights, where a missing one is all ones.
pub(crate) fn product(a: Option<Vec<f32>>, b: Option<&[f32]>) -> Option<Vec<f32>> {
    let Some(mut a) = a else { return b.map(<[f32]>::to_vec) };
    a.iter_mut().zip(b.unwrap_or_default()).for_each(|(a, b)| *a *= b);
    Some(a)
}
