//! The eye, and what it can see.

use glam::camera::rh::{proj, view};
use glam::{DVec3, Mat4, Vec3, Vec4};
use landwright::stream::Viewer;

/// Metres to the nearest thing that shows. Depth is reversed, so there is no farthest.
pub const NEAR: f32 = 0.05;

/// An upright eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Metres.
    pub eye: DVec3,
    /// Which way it looks. Straight down has north at the top.
    pub direction: Vec3,
    /// Degrees from the picture's bottom to its top.
    pub field_of_view: f32,
}

impl Camera {
    /// From one point towards another, with a field of view of 50°.
    pub fn looking(eye: DVec3, at: DVec3) -> Self {
        Self { eye, direction: (at - eye).normalize_or(DVec3::NEG_Z).as_vec3(), field_of_view: 50.0 }
    }

    /// What a streamer needs to load its view.
    pub fn viewer(&self) -> Viewer {
        Viewer::at(self.eye).with_forests()
    }

    /// Projects points that are given in metres from the eye. Depth is 1 at 5 cm, and falls towards 0.
    pub fn clip_from_local(&self, [width, height]: [u32; 2]) -> Mat4 {
        let direction = self.direction.normalize_or(Vec3::NEG_Z);
        let up = if direction.with_y(0.0).length() > 1e-5 { Vec3::Y } else { Vec3::NEG_Z };
        proj::directx::perspective_infinite_reverse(self.angle(), width as f32 / height as f32, NEAR)
            * view::look_to_mat4(Vec3::ZERO, direction, up)
    }

    /// The pixels that something spans whose size is its distance.
    pub(crate) fn focal(&self, height: u32) -> f32 {
        height as f32 / 2.0 / (self.angle() / 2.0).tan()
    }

    fn angle(&self) -> f32 {
        self.field_of_view.clamp(1.0, 170.0).to_radians()
    }
}

/// A box in the world.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub middle: DVec3,
    pub half: Vec3,
}

impl Bounds {
    /// Round some points, which are metres from `origin`.
    pub fn around(origin: DVec3, points: impl Iterator<Item = Vec3>) -> Self {
        let [low, high] = points
            .map(|point| [point; 2])
            .reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
            .unwrap_or_default();
        Self { middle: origin + low.midpoint(high).as_dvec3(), half: (high - low) / 2.0 }
    }

    /// From a point to the box's nearest one, along each axis.
    pub fn gap(&self, point: DVec3) -> Vec3 {
        ((self.middle - point).as_vec3().abs() - self.half).max(Vec3::ZERO)
    }
}

/// One way of looking at the scene: the camera's, or along parallel rays.
#[derive(Clone, Copy)]
pub struct Sight {
    /// The camera's, from which local points are measured.
    pub eye: DVec3,
    pub clip_from_local: Mat4,
    /// Towards the source of parallel rays; zero for the camera.
    pub towards: Vec3,
    planes: [Vec4; 6],
}

impl Sight {
    pub fn new(eye: DVec3, clip_from_local: Mat4, towards: Vec3) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_local.row(row));
        Self { eye, clip_from_local, towards, planes: [w + x, w - x, w + y, w - y, z, w - z] }
    }

    /// Whether any of a box may show.
    pub fn sees(&self, bounds: &Bounds) -> bool {
        self.sees_local((bounds.middle - self.eye).as_vec3(), bounds.half)
    }

    pub fn sees_local(&self, middle: Vec3, half: Vec3) -> bool {
        self.planes.iter().all(|plane| plane.dot(middle.extend(1.0)) + plane.truncate().abs().dot(half) >= 0.0)
    }

    pub fn is_camera(&self) -> bool {
        self.towards == Vec3::ZERO
    }
}
