//! The meshes of props, and the simple parts that the starter ones are made of.

use glam::{Vec2, Vec3, Vec3Swizzles};
use landwright_formats::MeshFile;

/// What a prop looks like, and what of it is in the way. Its origin is where it meets the ground.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// What props call it.
    pub name: String,
    /// Its triangles, each of one colour.
    pub mesh: MeshFile,
    /// The parts that cannot be walked through.
    pub obstacles: Vec<Obstacle>,
    /// The least and the greatest corner of the box around it.
    pub bounds: [Vec3; 2],
}

/// An upright box, or the cylinder inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    /// Its least and its greatest corner.
    pub bounds: [Vec3; 2],
    /// Whether it is the cylinder.
    pub is_round: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct PartShape {
    pub is_round: bool,
    /// From the bottom up: a share of the height, and of the size along x and z there.
    rings: &'static [[f32; 3]],
}

const STRAIGHT: &[[f32; 3]] = &[[0.0, 1.0, 1.0], [1.0, 1.0, 1.0]];
const POINTED: &[[f32; 3]] = &[[0.0, 1.0, 1.0], [1.0, 0.0, 0.0]];
const BULGING: &[[f32; 3]] = &[[0.0, 0.45, 0.45], [0.3, 1.0, 1.0], [0.72, 0.85, 0.85], [1.0, 0.3, 0.3]];

pub(crate) const PART_SHAPES: [(&str, PartShape); 6] = [
    ("box", PartShape { is_round: false, rings: STRAIGHT }),
    ("roof", PartShape { is_round: false, rings: &[[0.0, 1.0, 1.0], [1.0, 1.0, 0.0]] }),
    ("pyramid", PartShape { is_round: false, rings: POINTED }),
    ("cylinder", PartShape { is_round: true, rings: STRAIGHT }),
    ("cone", PartShape { is_round: true, rings: POINTED }),
    ("ball", PartShape { is_round: true, rings: BULGING }),
];

impl Model {
    /// How far it reaches from its origin, seen from above, when it is scaled.
    pub fn reach(&self, scale: Vec3) -> f32 {
        (self.bounds[0].abs().max(self.bounds[1].abs()) * scale).xz().length()
    }

    /// Adds a shape whose base has its middle at `at`.
    pub(crate) fn add_part(&mut self, shape: PartShape, at: Vec3, size: Vec3, colour: Vec3) {
        const SQUARE: &[[f32; 2]] = &[[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]];
        const HEXAGON: &[[f32; 2]] = &[[1.0, 0.0], [0.5, -0.92], [-0.5, -0.92], [-1.0, 0.0], [-0.5, 0.92], [0.5, 0.92]];
        let outline = if shape.is_round { HEXAGON } else { SQUARE };
        let point = |[y, x, z]: [f32; 3], corner: usize| {
            let flat = Vec2::from(outline[corner % outline.len()]) / 2.0;
            at + size * Vec3::new(flat.x * x, y, flat.y * z)
        };
        let (bottom, top) = (shape.rings[0], shape.rings[shape.rings.len() - 1]);
        let mut triangles = Vec::new();
        for corner in 0..outline.len() {
            for &[below, above] in shape.rings.array_windows() {
                triangles.push([point(below, corner), point(below, corner + 1), point(above, corner + 1)]);
                triangles.push([point(below, corner), point(above, corner + 1), point(above, corner)]);
            }
            triangles.push([point(top, 0), point(top, corner), point(top, corner + 1)]);
            triangles.push([point(bottom, 0), point(bottom, corner + 1), point(bottom, corner)]);
        }
        self.mesh.triangles.extend(triangles.into_iter().filter(|[a, b, c]| (b - a).cross(c - a).length() > 1e-6));
        self.mesh.colours.resize(self.mesh.triangles.len(), colour);
    }
}
