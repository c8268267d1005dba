//! What the shaders are told of each frame. `scene.wgsl` has the same structs, with their meaning.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};
use landwright::{MAX_CLIPMAP_LAYERS, Settings, Sky};

use crate::camera::{NEAR, Sight};
use crate::shadows::CASCADES;

/// Every texture and noise repeats after this many metres, so that shaders never need a large coordinate.
pub const PERIOD: f64 = 2048.0;
/// The shadows of clouds repeat after this many.
pub const CLOUD_PERIOD: f64 = 8192.0;
/// A local height below any water.
pub const NO_WATER: f32 = -1e8;
/// All motion repeats after this many seconds.
const CYCLE: f64 = 4096.0;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SurveyRow {
    pub clip_from_local: Mat4,
    /// Its reach, its texel and its height.
    pub sizes: Vec4,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct WindowRow {
    pub valid: Vec4,
    pub within: Vec2,
    pub address: Vec2,
    /// Its texels per metre, its reach and its size.
    pub sizes: Vec4,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    local_from_clip: Mat4,
    wrapped_eye: Vec3,
    seconds: f32,
    sun: Vec3,
    focal: f32,
    sunlight: Vec3,
    haze: f32,
    detail_fade: Vec2,
    view_distance: f32,
    prop_distance: f32,
    forest_distance: f32,
    grass_distance: f32,
    variation: f32,
    height_blend: f32,
    clouds: f32,
    exposure: f32,
    water_height: f32,
    eye_height: f32,
    finest_cell: f32,
    first_distance: f32,
    walkable_uprightness: f32,
    pub lamp: f32,
    pub macro_layers: u32,
    pub detail_layers: u32,
    near: Vec2,
    eye_under_clouds: Vec4,
    pub cascades: [SurveyRow; CASCADES],
    pub overheads: [SurveyRow; 2],
    pub turf: SurveyRow,
    pub detail_sheet: WindowRow,
    pub macro_windows: [WindowRow; MAX_CLIPMAP_LAYERS as usize],
    pub detail_windows: [WindowRow; MAX_CLIPMAP_LAYERS as usize],
}

/// Less the nearest whole number of periods.
pub fn wrapped(metres: f64) -> f32 {
    (metres - PERIOD * (metres / PERIOD).round()) as f32
}

/// The unit vector towards the sun.
pub fn sun(sky: &Sky) -> DVec3 {
    let ((east, north), (up, level)) =
        (sky.sun_bearing.to_radians().sin_cos(), sky.sun_elevation.to_radians().sin_cos());
    DVec3::new(east * level, up, -north * level)
}

/// An eye that is level with the water would see it edge on, and so not at all.
fn water_height(metres: f64) -> f32 {
    if metres.abs() < 0.01 { -0.01 } else { metres as f32 }
}

impl Frame {
    pub fn new(settings: &Settings, sight: &Sight, focal: f32, seconds: f64) -> Self {
        let (ranges, sky, sun) = (settings.ranges(), settings.sky, sun(&settings.sky).as_vec3());
        Self {
            local_from_clip: sight.clip_from_local.as_dmat4().inverse().as_mat4(),
            wrapped_eye: sight.eye.to_array().map(wrapped).into(),
            seconds: seconds.rem_euclid(CYCLE) as f32,
            sun,
            focal,
            // A low sun shines through more air, which takes the blue out first.
            sunlight: 3.0 * (Vec3::new(-0.03, -0.065, -0.135) / (sun.y + 0.06)).exp(),
            haze: sky.haze as f32,
            detail_fade: Vec2::new(ranges.detail_fade.start as f32, ranges.detail_fade.end as f32),
            view_distance: ranges.view as f32,
            prop_distance: ranges.props as f32,
            forest_distance: ranges.forests as f32,
            grass_distance: ranges.grass as f32,
            variation: settings.detail.variation as f32,
            height_blend: settings.detail.height_blend.into(),
            clouds: sky.clouds as f32,
            exposure: 0.47 * sky.exposure.exp2() as f32,
            water_height: settings.water_level.map_or(NO_WATER, |level| water_height(level - sight.eye.y)),
            eye_height: sight.eye.y as f32,
            finest_cell: settings.height_resolution as f32,
            first_distance: ranges.first as f32,
            walkable_uprightness: settings.agent.steepest().to_radians().cos() as f32,
            near: Vec2::splat(NEAR),
            eye_under_clouds: (sight.eye - self::sun(&sky) * sight.eye.y / f64::from(sun.y))
                .rem_euclid(DVec3::splat(CLOUD_PERIOD))
                .as_vec3()
                .extend(0.0),
            ..Self::default()
        }
    }
}
