//! All the coats over one grid, and their effect at points of the surface.

use glam::DVec2;

use super::surface::strongest_of_planes;
use super::{Coat, Pigment, Surface, SurfacePoint};
use crate::finite::assert_finite;
use crate::fold::Settled;
use crate::layer::Source;
use crate::mask::product;
use crate::math::{max, min, mix, saturate};
use crate::{Grid, Ground, Layer, MaterialId, vectorised};

/// All the paint over one grid, lowest coat first.
pub struct Coats {
    grid: Grid,
    coats: Vec<Coat>,
}

/// Some points, with a list for each thing that a coat may ask of them.
struct Places {
    altitudes: Vec<f32>,
    uprightness: Vec<f32>,
    /// Each one's cell in the grid, and its place within that along x and z. Empty if no coat varies.
    cells: Vec<u32>,
    within: [Vec<f32>; 2],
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
                (Source::Edits(source), _) => (source.coats(&grid), None),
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
        let places = self.places(points);
        let mut shares = vec![(base, vec![1.0; points.len()])];
        // Premultiplied by opacity, and empty until a colour is laid.
        let mut tints: Vec<[f32; 4]> = Vec::new();
        for coat in &self.coats {
            let opacity = self.opacity(coat, &places);
            match &coat.pigment {
                Pigment::Material(_)
                    if vectorised!(opacity.iter().fold(true, |all, opacity| all & (*opacity == 0.0))) => {}
                Pigment::Material(material) => {
                    lay_material(&mut shares, *material, &opacity);
                    tints.iter_mut().zip(&opacity).for_each(|(tint, cover)| *tint = tint.map(|c| c * (1.0 - cover)));
                }
                Pigment::Colour(channels) => {
                    tints.resize(points.len(), [0.0; 4]);
                    for (channel, values) in channels.iter().map(|values| self.read(values, &places)).enumerate() {
                        let laid = tints.iter_mut().zip(values).zip(&opacity);
                        laid.for_each(|((tint, own), cover)| tint[channel] = mix(tint[channel], own, *cover));
                    }
                    tints.iter_mut().zip(&opacity).for_each(|(tint, cover)| tint[3] = mix(tint[3], 1.0, *cover));
                }
            }
        }
        let mut surfaces =
            if shares.len() > 1 { strongest_of_planes(shares) } else { vec![Surface::pure(base); points.len()] };
        surfaces.iter_mut().zip(&tints).for_each(|(surface, tint)| surface.tint = straight_bytes(tint));
        for (surface, point) in surfaces.iter_mut().zip(points) {
            if let Some(material) = point.material {
                *surface = Surface::pure(material);
            }
        }
        surfaces
    }

    fn places(&self, points: &[SurfacePoint]) -> Places {
        let count = if self.coats.iter().any(|coat| coat.planes().next().is_some()) { points.len() } else { 0 };
        let (mut cells, mut across, mut down) = (vec![0; count], vec![0.0; count], vec![0.0; count]);
        let Grid { spacing, min: first, size } = self.grid;
        let (first, last) =
            (DVec2::from(first.map(|first| first as f64)), DVec2::from(size.map(|columns| columns as f64 - 2.0)));
        vectorised!(
            for (((point, cell), across), down) in points.iter().zip(&mut cells).zip(&mut across).zip(&mut down) {
                let (x, z) = (point.position.x / spacing - first.x, point.position.z / spacing - first.y);
                let (column, row) = (max(min(x.floor(), last.x), 0.0), max(min(z.floor(), last.y), 0.0));
                // Adding 2^52 leaves a whole number in the low bits, in any SIMD lane.
                *cell = (row * size[0] as f64 + column + 4_503_599_627_370_496.0).to_bits() as u32;
                (*across, *down) = (saturate((x - column) as f32), saturate((z - row) as f32));
            }
        );
        Places {
            altitudes: points.iter().map(|point| point.position.y as f32).collect(),
            uprightness: points.iter().map(|point| point.uprightness).collect(),
            cells,
            within: [across, down],
        }
    }

    fn opacity(&self, coat: &Coat, places: &Places) -> Vec<f32> {
        let read_or = |values: &Option<Vec<f32>>, default| match values {
            Some(values) => self.read(values, places),
            None => vec![default; places.altitudes.len()],
        };
        let mut opacity = read_or(&coat.opacity, 1.0);
        if let Some(band) = coat.altitude {
            let shifts = read_or(&coat.altitude_shift, 0.0);
            vectorised!(for ((opacity, altitude), shift) in opacity.iter_mut().zip(&places.altitudes).zip(&shifts) {
                *opacity *= band.weight(altitude + shift);
            });
        }
        if let Some(band) = coat.uprightness {
            vectorised!(
                opacity.iter_mut().zip(&places.uprightness).for_each(|(opacity, own)| *opacity *= band.weight(*own))
            );
        }
        opacity
    }

    /// A plane's values at the points.
    fn read(&self, values: &[f32], Places { cells, within: [across, down], .. }: &Places) -> Vec<f32> {
        // The corners are fetched in pairs, which is quicker than gathering them in vectors.
        let pairs = |row: &[f32]| -> Vec<[f32; 2]> {
            cells.iter().map(|cell| *row[*cell as usize..].first_chunk().expect("a cell has four corners")).collect()
        };
        let (north, south, mut read) = (pairs(values), pairs(&values[self.grid.size[0]..]), vec![0.0; cells.len()]);
        vectorised!(for ((((read, north), south), x), z) in
            read.iter_mut().zip(&north).zip(&south).zip(across).zip(down)
        {
            *read = mix(mix(north[0], north[1], *x), mix(south[0], south[1], *x), *z);
        });
        read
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
