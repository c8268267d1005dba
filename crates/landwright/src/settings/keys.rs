//! The numbers among the settings, by name, for files, messages and sliders.

use std::fmt;
use std::ops::RangeInclusive;

use super::{SKY, Settings};

const RESOLUTIONS: RangeInclusive<f64> = 0.01..=1000.0;
const REACHES: RangeInclusive<f64> = 1.0..=1e6;
const REACHES_OR_NONE: RangeInclusive<f64> = 0.0..=1e6;
const IMAGE_SIZES: RangeInclusive<f64> = 64.0..=8192.0;
const TEXEL_SIZES: RangeInclusive<f64> = 1e-4..=1000.0;
const SCALE_BASES: RangeInclusive<f64> = 1.01..=10.0;
const MARGINS: RangeInclusive<f64> = 0.0..=0.25;

macro_rules! settings {
    ($($name:ident: $key:literal, $($field:ident).+, $limits:expr;)*) => {
        /// One of the numbers in [`Settings`] that can change while a world streams.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = concat!("`", $key, "`")] $name,)*
        }

        impl Setting {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its key in `world.toml`.
            pub fn key(self) -> &'static str {
                match self { $(Self::$name => $key,)* }
            }

            /// The values that it can ever have. [`CostModel::range`](crate::CostModel::range) gives those that fit the other settings.
            pub fn limits(self) -> RangeInclusive<f64> {
                match self { $(Self::$name => $limits,)* }
            }
        }

        impl Settings {
            /// The value of one setting.
            pub fn get(&self, setting: Setting) -> f64 {
                match setting { $(Setting::$name => self.$($field).+.into(),)* }
            }

            pub(super) fn set(&mut self, setting: Setting, value: f64) {
                match setting { $(Setting::$name => self.$($field).+ = value as _,)* }
            }
        }
    };
}

settings! {
    LowestHeight: "height_bounds.low", height_bounds.low, -SKY..=SKY;
    HighestHeight: "height_bounds.high", height_bounds.high, -SKY..=SKY;
    HeightResolution: "resolution.height", height_resolution, RESOLUTIONS;
    SurfaceResolution: "resolution.surface", surface_resolution, RESOLUTIONS;
    ViewDistance: "lod.view_distance", lod.view_distance, REACHES;
    FirstDistance: "lod.first_distance", lod.first_distance, REACHES;
    CollisionDistance: "lod.collision_distance", lod.collision_distance, REACHES_OR_NONE;
    PropDistance: "lod.prop_distance", lod.prop_distance, REACHES_OR_NONE;
    ForestDistance: "lod.forest_distance", lod.forest_distance, REACHES_OR_NONE;
    MorphRange: "lod.morph_range", lod.morph_range, 0.01..=1.0;
    DetailDistance: "detail.distance", detail.distance, REACHES_OR_NONE;
    DetailFade: "detail.fade", detail.fade, 0.0..=1.0;
    DetailScale: "detail.scale", detail.scale, 0.01..=100.0;
    GrassDistance: "detail.grass_distance", detail.grass_distance, 0.0..=200.0;
    DetailVariation: "detail.variation", detail.variation, 0.0..=2.0;
    MacroClipmapSize: "clipmap.macro.size", clipmaps.macro_colour.size, IMAGE_SIZES;
    MacroClipmapResolution: "clipmap.macro.resolution", clipmaps.macro_colour.resolution, TEXEL_SIZES;
    MacroClipmapScaleBase: "clipmap.macro.scale_base", clipmaps.macro_colour.scale_base, SCALE_BASES;
    MacroClipmapMargin: "clipmap.macro.margin", clipmaps.macro_colour.margin, MARGINS;
    DetailClipmapSize: "clipmap.detail.size", clipmaps.detail.size, IMAGE_SIZES;
    DetailClipmapResolution: "clipmap.detail.resolution", clipmaps.detail.resolution, TEXEL_SIZES;
    DetailClipmapScaleBase: "clipmap.detail.scale_base", clipmaps.detail.scale_base, SCALE_BASES;
    DetailClipmapMargin: "clipmap.detail.margin", clipmaps.detail.margin, MARGINS;
    SunBearing: "sky.sun_bearing", sky.sun_bearing, -360.0..=360.0;
    SunElevation: "sky.sun_elevation", sky.sun_elevation, 1.0..=90.0;
    Clouds: "sky.clouds", sky.clouds, 0.0..=1.0;
    Haze: "sky.haze", sky.haze, 0.0..=100.0;
    Exposure: "sky.exposure", sky.exposure, -8.0..=8.0;
    Budget: "budget.megabytes", budget_megabytes, 10.0..=1e6;
}

impl Setting {
    /// Whether it takes whole numbers only.
    pub fn is_whole(self) -> bool {
        matches!(self, Self::MacroClipmapSize | Self::DetailClipmapSize)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.key())
    }
}
