//! The places that ground is streamed around.

use glam::DVec3;

use crate::Ranges;

/// A camera, or a body that needs ground to stand on. Distances are metres, and 0 asks for nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewer {
    /// Where it is.
    pub position: DVec3,
    /// How far it needs ground to be drawn, up to the world's view distance, which is the default.
    pub view_distance: Option<f64>,
    /// How far it needs colliders, up to the world's first distance. The default is the world's collision distance.
    pub collision_distance: Option<f64>,
    /// Whether it wants [`Content::Forest`](super::Content::Forest).
    pub sees_forests: bool,
}

impl Viewer {
    /// A player: it sees, and collides.
    pub fn at(position: DVec3) -> Self {
        Self { position, view_distance: None, collision_distance: None, sees_forests: false }
    }

    /// A body on a server: it gets the colliders and props near it, and nothing to draw.
    pub fn collision_only(position: DVec3) -> Self {
        Self::at(position).with_view_distance(0.0)
    }

    /// With a view distance of its own.
    #[must_use]
    pub fn with_view_distance(self, metres: f64) -> Self {
        Self { view_distance: Some(metres), ..self }
    }

    /// With a collision distance of its own.
    #[must_use]
    pub fn with_collision_distance(self, metres: f64) -> Self {
        Self { collision_distance: Some(metres), ..self }
    }

    /// With forests, for a renderer that can draw many small props.
    #[must_use]
    pub fn with_forests(self) -> Self {
        Self { sees_forests: true, ..self }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.position.is_finite()
            && self.view_distance.iter().chain(&self.collision_distance).all(|metres| *metres >= 0.0)
    }

    pub(super) fn view(&self, ranges: &Ranges) -> f64 {
        self.view_distance.map_or(ranges.view, |own| own.min(ranges.view))
    }

    pub(super) fn collision(&self, ranges: &Ranges) -> f64 {
        self.collision_distance.map_or(ranges.collision, |own| own.min(ranges.first))
    }

    pub(super) fn forests(&self, ranges: &Ranges) -> f64 {
        let reach = self.view(ranges).min(ranges.forests);
        if self.sees_forests && reach > ranges.props { reach } else { 0.0 }
    }

    /// Props are obstacles too, so they reach as far as colliders at least.
    pub(super) fn props(&self, ranges: &Ranges) -> f64 {
        self.view(ranges).min(ranges.props).max(self.collision(ranges))
    }
}
