//! The world from above, north up: shaded relief with materials and water.

mod light;
mod overlays;
mod props;
mod relief;
mod tiles;

use std::path::Path;

use landwright::field::Grid;
use landwright::field::math::smoothstep;
use landwright::output::StagedFile;
use landwright::{Error, Rect, Vec3, World, linear_from_srgb, srgb_from_linear};
use landwright_formats::PictureFormat;
use light::Lighting;
use rayon::prelude::*;
use relief::Relief;
pub use tiles::MapTiles;

/// The most pixels along a map's side.
pub const MAX_MAP_SIDE: usize = 16_384;

/// A picture of an area. Where there is no ground it is clear.
pub struct Map {
    /// A column for each pixel.
    grid: Grid,
    /// sRGB with alpha.
    pixels: Vec<[u8; 4]>,
}

impl Map {
    /// Draws `area` with `longer_side` pixels, up to [`MAX_MAP_SIDE`]. The default is four to a
    /// cell, within 512 to 1,600.
    pub fn draw(world: &World, area: Rect, longer_side: Option<usize>) -> Self {
        Self::draw_with(world, area, longer_side, &mut MapTiles::default())
    }

    /// As [`Map::draw`], taking what it can from the tiles of an earlier drawing, and leaving its own there.
    pub fn draw_with(world: &World, area: Rect, longer_side: Option<usize>, tiles: &mut MapTiles) -> Self {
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
        tiles.update(world, grid);
        let mut relief = tiles.relief(grid);
        props::stand(world, &mut relief);
        let water = world.settings().water_level.map(|level| Water::new(level as f32, &relief));
        let lighting = Lighting::new(&relief, water.as_ref().map_or(f32::NEG_INFINITY, |water| water.level));

        let pixel = |(index, &[r, g, b]): (usize, &[u8; 3])| {
            if relief.tops.heights[index].is_nan() {
                return [0; 4];
            }
            let lit = linear_from_srgb(u32::from_be_bytes([0, r, g, b])) * lighting.at(&relief, index);
            // Highlights roll off, so that sunlit snow keeps its shape.
            let lit = lit / (1.0 + lit * lit).map(f32::sqrt);
            let [r, g, b] =
                srgb_from_linear(water.as_ref().map_or(lit, |water| water.over(lit, &relief, &lighting, index)));
            [r, g, b, u8::MAX]
        };
        Self { grid, pixels: relief.colours.par_iter().enumerate().map(pixel).collect() }
    }

    /// Columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.grid.size
    }

    /// The map's scale.
    pub fn metres_per_pixel(&self) -> f64 {
        self.grid.spacing
    }

    /// sRGB with alpha, in rows from the north.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Encodes it as a PNG file that is yet to be published at `path`.
    pub fn stage(&self, path: &Path) -> Result<StagedFile, Error> {
        stage_png(path, self.grid.size.map(|pixels| pixels as u32), &self.pixels)
    }
}

/// Writes RGB or RGBA pixels to a PNG file that is yet to be published at `path`.
pub fn stage_png<const CHANNELS: usize>(
    path: &Path,
    size: [u32; 2],
    pixels: &[[u8; CHANNELS]],
) -> Result<StagedFile, Error> {
    StagedFile::write(path, |file| file.write_all(&PictureFormat::Png.encode(size, pixels.as_flattened())))
}

struct Water {
    level: f32,
    /// The depth at which the bed no longer shows.
    murk: f32,
}

impl Water {
    fn new(level: f32, relief: &Relief) -> Self {
        // A survey's sea is a level sheet just under the surface, and must still read as sea.
        let depths = relief.tops.heights.iter().map(|height| level - height).filter(|depth| *depth > 0.0);
        let (count, total) = depths.fold((0.0, 0.0), |(count, total), depth| (count + 1.0, total + f64::from(depth)));
        Self { level, murk: ((total / count) as f32).clamp(0.05, 60.0) }
    }

    fn over(&self, bed: Vec3, relief: &Relief, lighting: &Lighting, index: usize) -> Vec3 {
        let depth = self.level - relief.tops.heights[index];
        // The shore is smoothed over the height that the ground gains in one pixel.
        let rise = (relief.tops.gradient(index).length() * relief.tops.grid.spacing as f32).max(1e-3);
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
