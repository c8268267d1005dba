//! What props look like, and what of them is in the way.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use landwright_field::math::named_seed;
use landwright_formats::MeshFile;
use landwright_look::{Figure, Part};

use crate::Error;

/// The name and the contents of a GLB file.
pub(crate) type ModelFile = (String, Arc<[u8]>);

/// What a prop looks like, and what of it is in the way. Its origin is where it meets the ground.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// What props call it.
    pub name: String,
    /// Its bare shape, with one colour for each triangle.
    pub mesh: MeshFile,
    /// The parts that cannot be walked through.
    pub obstacles: Vec<Obstacle>,
    /// The least and the greatest corner of the box around it.
    pub bounds: [Vec3; 2],
    pub(crate) file: Option<ModelFile>,
    pub(crate) parts: Vec<Part>,
}

/// An upright box, or the cylinder inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    /// Its least and its greatest corner.
    pub bounds: [Vec3; 2],
    /// Whether it is the cylinder.
    pub is_round: bool,
}

impl Model {
    /// How far it reaches from its origin, seen from above, when it is scaled.
    pub fn reach(&self, scale: Vec3) -> f32 {
        (self.bounds[0].abs().max(self.bounds[1].abs()) * scale).xz().length()
    }

    /// Makes its full, textured mesh. A file's textures are shrunk to `largest_side`, which is a power of two.
    pub fn figure(&self, largest_side: usize) -> Result<Figure, Error> {
        let mut figure = Figure::from_parts(&self.parts, named_seed(0, &self.name));
        if let Some((name, bytes)) = &self.file {
            figure.groups.extend(Figure::from_glb(name, bytes, largest_side).map_err(Error::texture)?.groups);
        }
        Ok(figure)
    }

    /// Whether it is large enough for a [forest](crate::stream::Content::Forest), when it is scaled.
    pub(crate) fn is_seen_afar(&self, scale: Vec3) -> bool {
        ((self.bounds[1] - self.bounds[0].with_y(0.0)) * scale).max_element() >= 6.0
    }

    pub(crate) fn add_part(&mut self, part: Part) {
        self.mesh.triangles.extend(part.outline());
        self.mesh.colours.resize(self.mesh.triangles.len(), part.colour);
        self.parts.push(part);
    }
}
