//! The world-wide keys of `world.toml`, as one value.

mod keys;
mod ranges;

pub use keys::Setting;
use landwright_field::{MaterialId, Span};
use landwright_mesh::Placement;
pub use ranges::Ranges;
pub(crate) use ranges::{MARGIN_WIDTHS, USUAL_FIRST_CELLS};

use crate::MAX_HEIGHT;

/// No ground lies farther from zero than this, however many layers are stacked.
pub(crate) const SKY: f64 = 16.0 * MAX_HEIGHT;

/// The world-wide keys of `world.toml`. Lengths are metres.
///
/// It holds the user's own numbers. [`Settings::ranges`] gives the distances that follow from them,
/// and [`CostModel`](crate::CostModel) what they cost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Varies every noise.
    pub seed: u64,
    /// Everything above these heights is air, and everything below them solid.
    pub height_bounds: Span,
    /// Between lattice points at the finest level, on all three axes.
    pub height_resolution: f64,
    /// Between material samples.
    pub surface_resolution: f64,
    /// Smooth ground, or cubes.
    pub placement: Placement,
    /// What unpainted ground is made of.
    pub base_material: MaterialId,
    /// The height of the water's surface, if there is water.
    pub water_level: Option<f64>,
    /// Who walks it.
    pub agent: Agent,
    /// How far things are streamed.
    pub lod: Lod,
    /// The textures that a renderer shows near the viewer.
    pub detail: Detail,
    /// The images in which a renderer keeps the ground's look.
    pub clipmaps: Clipmaps,
    /// The light and the air.
    pub sky: Sky,
    /// The most memory that streaming and those images may take, in millions of bytes.
    pub budget_megabytes: f64,
    /// A bit for each [`Setting`] that the user has given.
    stated: u64,
}

/// The walker that decides what is walkable. Lengths are metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// The steepest ground that it walks, in degrees.
    pub slope: f64,
    /// The highest ledge that it steps up.
    pub step: f64,
    /// How far it keeps from walls, drops and props.
    pub radius: f64,
    /// The room that it needs overhead.
    pub height: f64,
}

/// Distances from a viewer, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lod {
    /// The reach of the ground.
    pub view_distance: f64,
    /// The reach of the finest level. Each further level reaches twice as far.
    pub first_distance: f64,
    /// The reach of colliders.
    pub collision_distance: f64,
    /// The reach of props.
    pub prop_distance: f64,
    /// The reach of large props, for viewers with forests.
    pub forest_distance: f64,
    /// Whether each level turns smoothly into the next.
    pub morph: bool,
    /// How much of the stretch in which a level can morph is used, up to 1.
    pub morph_range: f64,
}

/// Detail materials: the textures that replace the ground's plain colour near the viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// Their reach, in metres.
    pub distance: f64,
    /// The outer share of that over which they fade out, from 0 to 1.
    pub fade: f64,
    /// How many times their own size they are drawn.
    pub scale: f64,
    /// Whether the higher texture shows where two meet, in place of an even mix.
    pub height_blend: bool,
    /// The reach of blades of grass, in metres.
    pub grass_distance: f64,
    /// How strongly the plain colour is mottled, and rock is broken into crags, at any distance. 0 is not at all.
    pub variation: f64,
}

/// The light and the air, for a renderer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sky {
    /// The sun's bearing, in degrees clockwise from north.
    pub sun_bearing: f64,
    /// The sun's height over the horizon, in degrees.
    pub sun_elevation: f64,
    /// The share of the sky that clouds cover.
    pub clouds: f64,
    /// How thick the air is; 0 is perfectly clear.
    pub haze: f64,
    /// Each 1 more makes the picture twice as bright.
    pub exposure: f64,
}

/// Stacks of ever coarser images, centred on the viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clipmaps {
    /// Whether they are used.
    pub enabled: bool,
    /// The plain colour, out to the view distance.
    pub macro_colour: Clipmap,
    /// The detail materials, out to their distance.
    pub detail: Clipmap,
}

/// One stack of images.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clipmap {
    /// Texels along each image's side.
    pub size: u32,
    /// Metres for each texel of the finest image.
    pub resolution: f64,
    /// How many times larger each image's texels are than those of the one before.
    pub scale_base: f64,
    /// The share of an image's side that the viewer may move before it is updated.
    pub margin: f64,
}

impl Settings {
    /// What a world gets that states only its resolutions. Distances follow those, so that any fits the budget.
    pub(crate) fn defaults(height_resolution: f64, surface_resolution: f64) -> Self {
        let clipmap = |resolution| Clipmap { size: 1024, resolution, scale_base: 2.0, margin: 0.02 };
        Self {
            seed: 0,
            height_bounds: Span { low: -SKY, high: SKY },
            height_resolution,
            surface_resolution,
            placement: Placement::Smooth,
            base_material: 0,
            water_level: None,
            agent: Agent { slope: 45.0, step: 0.5, radius: 0.4, height: 1.8 },
            lod: Lod {
                view_distance: 8000.0,
                first_distance: USUAL_FIRST_CELLS * height_resolution,
                collision_distance: 32.0 * height_resolution,
                prop_distance: 1000.0 * height_resolution.min(1.0),
                forest_distance: 8000.0 * height_resolution.min(1.0),
                morph: true,
                morph_range: 1.0,
            },
            detail: Detail {
                distance: (1000.0 * surface_resolution).min(200.0),
                fade: 0.25,
                scale: 1.0,
                height_blend: true,
                grass_distance: (1000.0 * surface_resolution).min(60.0),
                variation: 1.0,
            },
            clipmaps: Clipmaps { enabled: false, macro_colour: clipmap(0.5), detail: clipmap(0.004) },
            sky: Sky { sun_bearing: 250.0, sun_elevation: 27.0, clouds: 0.4, haze: 1.0, exposure: 0.0 },
            budget_megabytes: 2000.0,
            stated: 0,
        }
    }

    /// The same with one setting changed, just as if `world.toml` had that value: defaults that
    /// follow a resolution go on doing so. Nothing is checked until the settings are used.
    #[must_use]
    pub fn with(&self, setting: Setting, value: f64) -> Self {
        let mut changed = Self { stated: self.stated | 1 << setting as u32, ..self.clone() };
        changed.set(setting, value);
        if matches!(setting, Setting::HeightResolution | Setting::SurfaceResolution) {
            let before = Self::defaults(self.height_resolution, self.surface_resolution);
            let follows = |own: Setting| own != setting && !self.is_stated(own) && self.get(own) == before.get(own);
            if follows(Setting::SurfaceResolution) && self.surface_resolution == self.height_resolution {
                changed.surface_resolution = value;
            }
            let after = Self::defaults(changed.height_resolution, changed.surface_resolution);
            Setting::ALL.iter().filter(|own| follows(**own)).for_each(|own| changed.set(*own, after.get(*own)));
        }
        changed
    }

    /// Whether `world.toml` or [`Settings::with`] gave a setting its value.
    pub fn is_stated(&self, setting: Setting) -> bool {
        self.stated >> setting as u32 & 1 == 1
    }

    /// Whether both give the same meshes, colliders and props.
    pub(crate) fn has_same_ground(&self, other: &Self) -> bool {
        let Self { lod, detail, clipmaps, sky, budget_megabytes, stated, .. } = *other;
        Self { lod, detail, clipmaps, sky, budget_megabytes, stated, ..self.clone() } == *other
    }
}

impl Agent {
    /// The steepest triangle that passes for walkable, in degrees. A ramp built at exactly its slope must, though its vertices are rounded.
    pub fn steepest(&self) -> f64 {
        self.slope + 0.05
    }

    /// How far the steepest ground that it walks rises over `run` metres.
    pub(crate) fn rise_over(&self, run: f64) -> f64 {
        libm::tan(self.slope.min(89.9).to_radians()) * run
    }

    /// The narrowest ramp that it fits on, in metres.
    pub(crate) fn least_ramp_width(&self, height_resolution: f64) -> f32 {
        (2.0 * self.radius + 3.0 * height_resolution) as f32
    }
}
