//! What some settings will cost, worked out before anything is allocated.

mod advice;

use std::f64::consts::PI;
use std::ops::RangeInclusive;

pub use advice::{Advice, Refusal};
use glam::DVec2;
use landwright_field::CHUNK_CELLS;
use landwright_mesh::Placement;

use crate::settings::MARGIN_WIDTHS;
use crate::stream::{BYTES_PER_CELL, SPARE_SHARE, STORE_SHARE};
use crate::{Clipmap, Prop, Settings, World, scatter};

/// The most images in a clipmap.
pub const MAX_CLIPMAP_LAYERS: u32 = 16;
/// The most texels along the side of the detail texture, which is what every GPU takes.
pub const MAX_DETAIL_TEXTURE: u32 = 8192;

/// Vertices to a column of cells. Level ground has 1.06, and mountains with caves over 3.
const VERTICES_PER_COLUMN: f64 = 2.2;
/// A colour with its height, or with its normal. The detail texture has four materials with their weights too.
const BYTES_PER_TEXEL: f64 = 8.0;
/// The share of the ground on which a rule for trees is taken to hold.
const WOODED_SHARE: f64 = 0.15;

/// The cost of streaming a world for one viewer that draws it, where it has most ground around.
///
/// It needs only the world's size, so it is quick enough to call while a slider moves.
#[derive(Clone, Debug)]
pub struct CostModel {
    size: DVec2,
    /// `None` if the world has no props at all.
    props_per_area: Option<f64>,
    trees_per_area: f64,
    /// The height resolutions that the agent and the scatter rules allow.
    resolutions: RangeInclusive<f64>,
}

/// What a [`CostModel`] expects. Meshes are an estimate for ground of usual roughness; images are exact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// Levels of detail.
    pub levels: u32,
    /// The ground's vertices in memory, at all levels.
    pub vertices: f64,
    /// The most that the streamer holds: meshes, colliders and props.
    pub chunk_bytes: f64,
    /// Texels along the side of the texture that tells which detail materials lie where.
    pub detail_texture_size: u32,
    /// Its memory.
    pub detail_bytes: f64,
    /// Images in the macro clipmap.
    pub macro_layers: u32,
    /// Images in the detail clipmap.
    pub detail_layers: u32,
    /// The memory of both, or 0 if they are not enabled.
    pub clipmap_bytes: f64,
}

impl Cost {
    /// What is held against the budget.
    pub fn total_bytes(&self) -> f64 {
        self.chunk_bytes + self.detail_bytes + self.clipmap_bytes
    }
}

impl CostModel {
    /// The model for a world, under any settings.
    pub fn new(world: &World) -> Self {
        let (settings, spacings) = (world.settings(), || world.scenery.scatters.iter().map(|rule| rule.spacing));
        let coarsest = spacings().fold(f64::INFINITY, f64::min) * scatter::MAX_OFFERS_ACROSS / scatter::TILE_CELLS;
        let trees = world.scenery.scatters.iter().filter(|rule| rule.is_seen_afar(world.models()));
        let finest = if settings.agent.radius > 0.5 { settings.agent.radius / CHUNK_CELLS as f64 } else { 0.0 };
        Self {
            size: world.queried_area().size().max(DVec2::ZERO),
            props_per_area: world.has_props().then(|| spacings().map(|spacing| spacing.powi(-2)).sum()),
            trees_per_area: WOODED_SHARE * trees.map(|rule| rule.spacing.powi(-2)).sum::<f64>(),
            resolutions: finest.min(settings.height_resolution)
                ..=((100.0 * coarsest).floor() / 100.0).max(settings.height_resolution),
        }
    }

    /// The cost of settings that are within their limits, whether or not it fits the budget.
    pub fn estimate(&self, settings: &Settings) -> Cost {
        let (ranges, cell) = (settings.ranges(), settings.height_resolution);
        let (vertex_copies, bytes_per_vertex) = match settings.placement {
            Placement::Smooth => (1.0, 50.0),
            Placement::Cubic => (4.0, 30.0),
        };
        let (mut vertices, mut cells) = (0.0, 0.0);
        for level in 0..ranges.levels {
            let (spacing, reach) = (cell * f64::from(1 << level), ranges.reach(level));
            let (area, nodes) = self.around(settings, reach, 2.0 * CHUNK_CELLS as f64 * spacing);
            // A new level is eased in, so that a slider's valid range has no gaps.
            let share = level.checked_sub(1).map_or(1.0, |finer| (reach / ranges.reach(finer) - 1.0).min(1.0));
            vertices += share * vertex_copies * VERTICES_PER_COLUMN * area / (spacing * spacing);
            cells += share * nodes;
        }
        let (collision_area, colliders) = self.around(settings, ranges.collision, CHUNK_CELLS as f64 * cell);
        let tile = scatter::TILE_CELLS * cell;
        let prop_bytes = self.props_per_area.map_or(0.0, |density| {
            self.around(settings, ranges.props, tile).0
                * (density * size_of::<Prop>() as f64 + BYTES_PER_CELL as f64 / (tile * tile))
        });
        let needed = vertices * bytes_per_vertex
            + 36.0 * VERTICES_PER_COLUMN * collision_area / (cell * cell)
            + prop_bytes
            + self.around(settings, ranges.forests, tile).0 * self.trees_per_area * size_of::<Prop>() as f64
            + (cells + colliders) * BYTES_PER_CELL as f64;

        let texels = (2.0 * ranges.detail_fade.end / settings.surface_resolution).ceil() as u32;
        let detail_texture_size = texels.checked_next_power_of_two().unwrap_or(u32::MAX);
        let clipmaps = settings.clipmaps;
        let macro_layers = clipmaps.macro_colour.layers(ranges.view);
        let detail_layers = clipmaps.detail.layers(ranges.detail_fade.end);
        let image_bytes = |size: u32| f64::from(size).powi(2) * BYTES_PER_TEXEL;
        let clipmap_bytes = f64::from(macro_layers) * image_bytes(clipmaps.macro_colour.size)
            + f64::from(detail_layers) * image_bytes(clipmaps.detail.size);
        Cost {
            levels: ranges.levels,
            vertices,
            chunk_bytes: needed * (1.0 + SPARE_SHARE).max(1.0 / STORE_SHARE),
            detail_texture_size,
            detail_bytes: 2.0 * image_bytes(detail_texture_size),
            macro_layers,
            detail_layers,
            clipmap_bytes: if clipmaps.enabled { clipmap_bytes } else { 0.0 },
        }
    }

    /// The area of ground in the cubes of side `width` that are loaded for `reach`, and how many those are.
    fn around(&self, settings: &Settings, reach: f64, width: f64) -> (f64, f64) {
        let radius = reach + MARGIN_WIDTHS * width;
        // The mean area of the squares that a disc touches.
        let side = DVec2::splat((width * width + 4.0 * radius * width + PI * radius * radius).sqrt());
        let height = (4.0 / 3.0 * radius).min(settings.height_bounds.high - settings.height_bounds.low) + width;
        (side.min(self.size).element_product(), side.min(self.size + width).element_product() * height / width.powi(3))
    }
}

impl Clipmap {
    /// How many images it takes to reach `distance` metres from the viewer.
    pub fn layers(&self, distance: f64) -> u32 {
        let finest_reach = f64::from(self.size) * self.resolution * (0.5 - self.margin);
        ((distance / finest_reach).log(self.scale_base).ceil() as u32).saturating_add(1)
    }
}
