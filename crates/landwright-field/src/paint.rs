//! Materials and colour: coats of paint over a grid, resolved at points of the surface.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::finite::assert_finite;
use crate::fold::Settled;
use crate::layer::Source;
use crate::mask::product;
use crate::math::{mix, saturate, smoothstep};
use crate::{Grid, Ground, Layer, MaterialId, vectorised};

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

    /// All that it has a value of for each column.
    fn planes(&self) -> impl Iterator<Item = &Vec<f32>> {
        let colour = if let Pigment::Colour(channels) = &self.pigment { &channels[..] } else { &[] };
        self.opacity.iter().chain(&self.altitude_shift).chain(colour)
    }
}

/// A place on the surface to be painted.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePoint {
    /// Metres.
    pub position: DVec3,
    /// The y of the unit normal.
    pub uprightness: f32,
    /// The material of the volume that makes it, which covers all paint.
    pub material: Option<MaterialId>,
}

/// What a place on the surface is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Surface {
    /// Up to four materials. One whose weight is zero means nothing.
    pub materials: [MaterialId; 4],
    /// Their shares, which add up to 255.
    pub weights: [u8; 4],
    /// An sRGB colour over them, and its opacity.
    pub tint: [u8; 4],
}

impl Surface {
    /// One material alone.
    pub fn pure(material: MaterialId) -> Self {
        Self { materials: [material, 0, 0, 0], weights: [u8::MAX, 0, 0, 0], tint: [0; 4] }
    }

    /// The four strongest of `shares`, strongest first. None is negative, and one is positive.
    #[inline]
    pub fn strongest(shares: impl IntoIterator<Item = (MaterialId, f32)>) -> Self {
        // Positive floats sort as their bits do, so each share carries its material in its lowest
        // byte, and is sorted in without a branch. The lower material wins a tie.
        let mut best = [0xFF; 4];
        for (material, share) in shares {
            let mut key = share.to_bits() & 0x7FFF_FF00 | u32::from(!material);
            for slot in &mut best {
                (*slot, key) = (key.max(*slot), key.min(*slot));
            }
        }
        let shares = best.map(|key| f32::from_bits(key & !0xFF));
        let scale = 255.0 / (shares[0] + shares[1] + shares[2] + shares[3]);
        let [_, second, third, fourth] = shares.map(|share| (share * scale) as u8);
        Self {
            materials: best.map(|key| !(key as u8)),
            weights: [255 - second - third - fourth, second, third, fourth],
            tint: [0; 4],
        }
    }

    /// The materials that are present, with their weights.
    pub fn shares(&self) -> impl Iterator<Item = (MaterialId, u8)> + use<> {
        self.materials.into_iter().zip(self.weights).filter(|(_, weight)| *weight > 0)
    }
}

/// All the paint over one grid, lowest coat first.
pub struct Coats {
    grid: Grid,
    coats: Vec<Coat>,
}

/// A point's cell in the grid, and its place within that.
#[derive(Clone, Copy, Default)]
struct Lookup {
    index: usize,
    within: [f32; 2],
}

impl Coats {
    /// `land` spares surveying the same grid again.
    pub(crate) fn new(layers: &[Layer], grid: Grid, land: Option<&Settled>) -> Self {
        let mut by_layer = Vec::new();
        if layers.iter().any(|layer| layer.is_heights() && layer.material.is_some()) {
            Ground::new(layers, grid, |index, material, shares| {
                by_layer.push((index, Coat::new(Pigment::Material(material), Some(shares))));
            });
        }
        for (index, layer) in layers.iter().enumerate() {
            let is_near = || grid.crop(layer.influence(grid.spacing).rect).is_some();
            let (coats, mask) = match (&layer.source, land) {
                (Source::Paint(source), _) if is_near() => (source.coats(&grid), layer.mask_weights(&grid)),
                (Source::Land(_), Some(land)) if land.index == index => (land.body.coats(), None),
                (Source::Land(source), _) if is_near() => (source.survey(&grid).body.coats(), None),
                _ => continue,
            };
            for coat in coats {
                coat.planes().for_each(|plane| assert_finite(plane, "paint", &grid));
                by_layer.push((index, Coat { opacity: product(coat.opacity, mask.as_deref()), ..coat }));
            }
        }
        by_layer.sort_by_key(|(index, _)| *index);
        let shows = |coat: &Coat| coat.opacity.as_ref().is_none_or(|opacity| opacity.iter().any(|o| *o > 0.0));
        Self { grid, coats: by_layer.into_iter().map(|(_, coat)| coat).filter(shows).collect() }
    }

    /// Paints `points`, which lie over the grid, starting from the `base` material.
    pub fn resolve(&self, base: MaterialId, points: &[SurfacePoint]) -> Vec<Surface> {
        let varies = |coat: &Coat| coat.planes().next().is_some();
        let mut lookups = vec![Lookup::default(); if self.coats.iter().any(varies) { points.len() } else { 0 }];
        vectorised!(lookups.iter_mut().zip(points).for_each(|(lookup, point)| *lookup = self.lookup(point.position)));
        let mut shares = vec![(base, vec![1.0; points.len()])];
        // Premultiplied by opacity, and empty until a colour is laid.
        let mut tints: Vec<[f32; 4]> = Vec::new();
        for coat in &self.coats {
            let opacity = self.opacity(coat, points, &lookups);
            match &coat.pigment {
                Pigment::Material(_) if opacity.iter().all(|opacity| *opacity == 0.0) => {}
                Pigment::Material(material) => {
                    lay_material(&mut shares, *material, &opacity);
                    tints.iter_mut().zip(&opacity).for_each(|(tint, cover)| *tint = tint.map(|c| c * (1.0 - cover)));
                }
                Pigment::Colour(channels) => {
                    tints.resize(points.len(), [0.0; 4]);
                    for ((tint, cover), lookup) in tints.iter_mut().zip(&opacity).zip(&lookups) {
                        let [r, g, b] = channels.each_ref().map(|channel| self.read(channel, lookup));
                        tint.iter_mut().zip([r, g, b, 1.0]).for_each(|(below, own)| *below = mix(*below, own, *cover));
                    }
                }
            }
        }
        let mut surfaces = vec![Surface::pure(base); points.len()];
        if shares.len() > 1 {
            for (index, surface) in surfaces.iter_mut().enumerate() {
                *surface = Surface::strongest(shares.iter().map(|(material, shares)| (*material, shares[index])));
            }
        }
        surfaces.iter_mut().zip(&tints).for_each(|(surface, tint)| surface.tint = straight_bytes(tint));
        for (surface, point) in surfaces.iter_mut().zip(points) {
            *surface = point.material.map_or(*surface, Surface::pure);
        }
        surfaces
    }

    fn opacity(&self, coat: &Coat, points: &[SurfacePoint], lookups: &[Lookup]) -> Vec<f32> {
        let read_all = |values: &Option<Vec<f32>>, default| match values {
            Some(values) => lookups.iter().map(|lookup| self.read(values, lookup)).collect(),
            None => vec![default; points.len()],
        };
        let mut opacity: Vec<f32> = read_all(&coat.opacity, 1.0);
        if let Some(band) = coat.altitude {
            let shifts = read_all(&coat.altitude_shift, 0.0);
            vectorised!(for ((opacity, point), shift) in opacity.iter_mut().zip(points).zip(&shifts) {
                *opacity *= band.weight(point.position.y as f32 + shift);
            });
        }
        if let Some(band) = coat.uprightness {
            vectorised!(
                opacity.iter_mut().zip(points).for_each(|(opacity, point)| *opacity *= band.weight(point.uprightness))
            );
        }
        opacity
    }

    #[inline(always)]
    fn lookup(&self, position: DVec3) -> Lookup {
        let steps = position.xz() / self.grid.spacing - DVec2::from(self.grid.min.map(|first| first as f64));
        let cell =
            steps.floor().min(DVec2::from(self.grid.size.map(|columns| (columns as i32 - 2).into()))).max(DVec2::ZERO);
        let index = (cell.y * f64::from(self.grid.size[0] as i32) + cell.x) as u32;
        Lookup { index: index as usize, within: (steps - cell).as_vec2().to_array().map(saturate) }
    }

    #[inline]
    fn read(&self, values: &[f32], Lookup { index, within: [x, z] }: &Lookup) -> f32 {
        let row = |index: usize| mix(values[index], values[index + 1], *x);
        mix(row(*index), row(index + self.grid.size[0]), *z)
    }
}

fn lay_material(shares: &mut Vec<(MaterialId, Vec<f32>)>, material: MaterialId, opacity: &[f32]) {
    if shares.iter().all(|(present, _)| *present != material) {
        shares.push((material, vec![0.0; opacity.len()]));
    }
    for (present, shares) in shares {
        let own = f32::from(*present == material);
        vectorised!(shares.iter_mut().zip(opacity).for_each(|(share, cover)| *share = mix(*share, own, *cover)));
    }
}

fn straight_bytes(&[r, g, b, opacity]: &[f32; 4]) -> [u8; 4] {
    // With no opacity the quotients are NaN, which casts to zero.
    [r / opacity, g / opacity, b / opacity, opacity].map(|channel| (channel * 255.0 + 0.5) as u8)
}
