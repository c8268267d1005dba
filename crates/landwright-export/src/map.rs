//! The world from above, north up: shaded relief with materials and water.

mod light;
mod relief;

use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use landwright::field::math::smoothstep;
use landwright::field::{Grid, SurfacePoint};
use landwright::output::StagedFile;
use landwright::{DVec3, Error, Rect, Vec3, World, linear_from_srgb, srgb_from_linear};
use light::Lighting;
use rayon::prelude::*;
use relief::{Relief, TILE};

/// The most pixels along a map's side.
pub const MAX_MAP_SIDE: usize = 16_384;

/// A picture of an area. Where there is no ground it is clear.
pub struct Map {
    size: [usize; 2],
    metres_per_pixel: f64,
    /// sRGB with alpha.
    pixels: Vec<[u8; 4]>,
}

impl Map {
    /// Draws `area` with `longer_side` pixels, up to [`MAX_MAP_SIDE`]. The default is four to a
    /// cell, within 512 to 1,600.
    pub fn draw(world: &World, area: Rect, longer_side: Option<usize>) -> Self {
        let metres = area.size().max_element().max(world.cell_size(0));
        let side = longer_side
            .unwrap_or(((4.0 * metres / world.cell_size(0)) as usize).clamp(512, 1600))
            .clamp(2, MAX_MAP_SIDE);
        let spacing = metres / side as f64;
        let grid = Grid {
            spacing,
            min: (area.min / spacing).ceil().as_i64vec2().into(),
            size: (area.size() / spacing).round().to_array().map(|pixels| (pixels as usize).max(1)),
        };
        let relief = Relief::sample(world, grid);
        let water = world.settings().water_level.map(|level| Water::new(level as f32, &relief));
        let lighting = Lighting::new(&relief, water.as_ref().map_or(f32::NEG_INFINITY, |water| water.level));

        let mut pixels = vec![[0; 4]; grid.count()];
        pixels.par_chunks_mut(TILE * grid.size[0]).enumerate().for_each(|(band, pixels)| {
            for tile in relief.tiles_in(band) {
                for (index, colour) in ground_colours(world, &relief, tile) {
                    let lit = colour * lighting.at(&relief, index);
                    // Highlights roll off, so that sunlit snow keeps its shape.
                    let lit = lit / (1.0 + lit * lit).map(f32::sqrt);
                    let shown = water.as_ref().map_or(lit, |water| water.over(lit, &relief, &lighting, index));
                    let [r, g, b] = srgb_from_linear(shown);
                    pixels[index % (TILE * grid.size[0])] = [r, g, b, u8::MAX];
                }
            }
        });
        Self { size: grid.size, metres_per_pixel: spacing, pixels }
    }

    /// Columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The map's scale.
    pub fn metres_per_pixel(&self) -> f64 {
        self.metres_per_pixel
    }

    /// sRGB with alpha, in rows from the north.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Encodes it as a PNG file that is yet to be published at `path`.
    pub fn stage(&self, path: &Path) -> Result<StagedFile, Error> {
        let [width, height] = self.size.map(|pixels| pixels as u32);
        StagedFile::write(path, |file| {
            let encoder = PngEncoder::new_with_quality(file, CompressionType::Fast, FilterType::Adaptive);
            encoder
                .write_image(self.pixels.as_flattened(), width, height, ExtendedColorType::Rgba8)
                .map_err(std::io::Error::other)
        })
    }
}

/// The index and unlit colour of each pixel of a tile that has ground.
fn ground_colours(world: &World, relief: &Relief, tile: Grid) -> impl Iterator<Item = (usize, Vec3)> {
    let (mut indices, mut points) = (Vec::new(), Vec::new());
    for (column, row) in (0..tile.size[1]).flat_map(|row| (0..tile.size[0]).map(move |column| (column, row))) {
        let index = relief.index_of(&tile, column, row);
        if let Some(top) = relief.tops[index] {
            let position = DVec3::new(tile.x(column), top.height.into(), tile.z(row));
            points.push(SurfacePoint { position, uprightness: relief.normal(index, 1.0).y, material: top.material });
            indices.push(index);
        }
    }
    let surfaces = world.surfaces(&world.coats(tile.rect(), tile.spacing), &points);
    indices.into_iter().zip(surfaces).map(|(index, surface)| (index, world.materials().colour(&surface)))
}

struct Water {
    level: f32,
    /// The depth at which the bed no longer shows.
    murk: f32,
}

impl Water {
    fn new(level: f32, relief: &Relief) -> Self {
        // A survey's sea is a level sheet just under the surface, and must still read as sea.
        let depths = relief.tops.iter().flatten().map(|top| level - top.height).filter(|depth| *depth > 0.0);
        let (count, total) = depths.fold((0.0, 0.0), |(count, total), depth| (count + 1.0, total + f64::from(depth)));
        Self { level, murk: ((total / count) as f32).clamp(0.05, 60.0) }
    }

    fn over(&self, bed: Vec3, relief: &Relief, lighting: &Lighting, index: usize) -> Vec3 {
        let depth = relief.tops[index].map_or(0.0, |top| self.level - top.height);
        // The shore is smoothed over the height that the ground gains in one pixel.
        let rise = (relief.gradient(index).length() * relief.grid.spacing as f32).max(1e-3);
        let wet = smoothstep(depth / rise + 0.5);
        if wet == 0.0 {
            return bed;
        }
        let deep = depth.max(0.0) / (depth.max(0.0) + 0.45 * self.murk);
        let own = linear_from_srgb(0x63B9B8).lerp(linear_from_srgb(0x16466E), (1.25 * deep).min(1.0));
        let colour = (bed * Vec3::new(0.6, 0.85, 0.9))
            .lerp(own * (0.75 + 0.25 * lighting.sunlit(index)), (0.35 + 1.1 * deep).min(0.96));
        bed.lerp(colour, wet)
    }
}
