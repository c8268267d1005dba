//! The textured meshes of props.

mod builder;
mod plants;
mod solids;
mod trims;

use std::collections::HashMap;
use std::sync::Arc;

use builder::Builder;
use glam::{Vec2, Vec3};
use landwright_formats::TexturedPart;

use crate::{Corner, Pattern, PictureFile, Texture, TextureError};
use landwright_field::dice::Dice;

/// A prop as it is drawn near by. Its origin is where it meets the ground.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// Its triangles, by texture.
    pub groups: Vec<Group>,
}

/// Triangles that share a texture. Both their sides show.
#[derive(Clone, Debug)]
pub struct Group {
    /// Their vertices.
    pub corners: Vec<Corner>,
    /// Anticlockwise when seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Figures that have the same texture share it.
    pub texture: Option<Arc<Texture>>,
    /// Whether the normals are those of a whole crown of leaves, and so hold for both sides.
    pub is_crown: bool,
    /// Whether the texture repeats and stands upright, so that a stretched prop can have more of it.
    pub is_projected: bool,
}

/// One of the simple shapes that a model can be made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Its outline.
    pub shape: Shape,
    /// The middle of its base, in metres.
    pub at: Vec3,
    /// Of the box around it.
    pub size: Vec3,
    /// Its mean colour, in linear RGB.
    pub colour: Vec3,
    /// What covers it. Foliage fills it with boughs, bark makes a trunk of it, and rock a boulder.
    pub pattern: Option<Pattern>,
    /// What is fitted to its walls.
    pub trims: Vec<Trim>,
}

/// The outline of a [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Shape {
    Box,
    /// Its ridge runs along x.
    Roof,
    Pyramid,
    Cylinder,
    Cone,
    Ball,
}

/// A fitting of a [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trim {
    /// A row for each storey.
    Windows,
    /// A frame of beams on a stone footing.
    Timbers,
    /// A notched parapet.
    Battlements,
}

impl Trim {
    /// All of them, with the names that files use.
    pub const ALL: &[(&str, Self)] =
        &[("windows", Self::Windows), ("timbers", Self::Timbers), ("battlements", Self::Battlements)];
}

impl Shape {
    /// All of them, with the names that files use.
    pub const ALL: &[(&str, Self)] = &[
        ("box", Self::Box),
        ("roof", Self::Roof),
        ("pyramid", Self::Pyramid),
        ("cylinder", Self::Cylinder),
        ("cone", Self::Cone),
        ("ball", Self::Ball),
    ];

    /// Whether it is round when seen from above.
    pub fn is_round(self) -> bool {
        matches!(self, Self::Cylinder | Self::Cone | Self::Ball)
    }

    /// From the bottom up: a share of the height, and of the size along x and z there.
    fn rings(self) -> &'static [[f32; 3]] {
        match self {
            Self::Box | Self::Cylinder => &[[0.0, 1.0, 1.0], [1.0, 1.0, 1.0]],
            Self::Roof => &[[0.0, 1.0, 1.0], [1.0, 1.0, 0.0]],
            Self::Pyramid | Self::Cone => &[[0.0, 1.0, 1.0], [1.0, 0.0, 0.0]],
            Self::Ball => &[[0.0, 0.45, 0.45], [0.3, 1.0, 1.0], [0.72, 0.85, 0.85], [1.0, 0.3, 0.3]],
        }
    }
}

const SQUARE: &[Vec2] = &[Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::NEG_ONE, Vec2::new(-1.0, 1.0)];

impl Part {
    /// Its bare shape in a few triangles, anticlockwise when seen from outside.
    pub fn outline(&self) -> Vec<[Vec3; 3]> {
        let hexagon = [[1.0, 0.0], [0.5, -0.92], [-0.5, -0.92], [-1.0, 0.0], [-0.5, 0.92], [0.5, 0.92]].map(Vec2::from);
        self.triangles(if self.shape.is_round() { &hexagon } else { SQUARE }, self.shape.rings())
    }

    fn triangles(&self, plan: &[Vec2], rings: &[[f32; 3]]) -> Vec<[Vec3; 3]> {
        let point = |[y, x, z]: [f32; 3], corner: usize| {
            let flat = plan[corner % plan.len()] / 2.0;
            self.at + self.size * Vec3::new(flat.x * x, y, flat.y * z)
        };
        let mut triangles = Vec::new();
        let (bottom, top) = (rings[0], rings[rings.len() - 1]);
        for corner in 0..plan.len() {
            for &[below, above] in rings.array_windows() {
                triangles.push([point(below, corner), point(below, corner + 1), point(above, corner + 1)]);
                triangles.push([point(below, corner), point(above, corner + 1), point(above, corner)]);
            }
            triangles.push([point(top, 0), point(top, corner), point(top, corner + 1)]);
            triangles.push([point(bottom, 0), point(bottom, corner + 1), point(bottom, corner)]);
        }
        triangles.retain(|[a, b, c]| (b - a).cross(c - a).length() > 1e-6);
        triangles
    }

    fn middle(&self) -> Vec3 {
        self.at + Vec3::Y * self.size.y / 2.0
    }
}

impl Group {
    /// Of one side of its triangles, in square metres.
    pub fn area(&self) -> f32 {
        let corners =
            self.triangles.iter().map(|triangle| triangle.map(|corner| self.corners[corner as usize].position));
        corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }
}

impl Figure {
    /// Grows or builds each part. `seed` varies plants and rocks.
    pub fn from_parts(parts: &[Part], seed: u64) -> Self {
        let (mut builder, mut dice) = (Builder::default(), Dice(seed));
        let trunk = parts.iter().find(|part| part.pattern == Some(Pattern::Bark));
        for part in parts {
            match (part.pattern, part.shape) {
                (Some(Pattern::Leaves), _) => plants::crown(&mut builder, part, trunk, &mut dice),
                (Some(Pattern::Needles), _) => plants::boughs(&mut builder, part, &mut dice),
                (Some(Pattern::Reeds), _) => plants::clump(&mut builder, part, &mut dice),
                (Some(Pattern::Bark), Shape::Cylinder | Shape::Cone) => plants::trunk(&mut builder, part, &mut dice),
                (Some(Pattern::Rock), Shape::Ball | Shape::Box) => solids::boulder(&mut builder, part, &mut dice),
                (Some(_), Shape::Roof) => solids::roof(&mut builder, part),
                _ => solids::plain(&mut builder, part),
            }
            part.trims.iter().for_each(|trim| trims::fit(&mut builder, part, *trim));
        }
        builder.finish()
    }

    /// Reads a GLB file, with textures of `largest_side` at most, which is a power of two. Errors call it `name`.
    pub fn from_glb(name: &str, bytes: &[u8], largest_side: usize) -> Result<Self, TextureError> {
        let (mut figure, mut textures) = (Self::default(), HashMap::new());
        for part in TexturedPart::decode_all(bytes).map_err(|error| (name.into(), error))? {
            let key = ([part.colour, part.normal].map(|file| file.map(<[u8]>::as_ptr)), part.cutoff.map(f32::to_bits));
            if (part.colour.or(part.normal)).is_some() && !textures.contains_key(&key) {
                let file = |bytes: &[u8]| PictureFile { name: format!("a texture in {name}"), bytes: bytes.into() };
                let [colour, normal] = [part.colour, part.normal].map(|bytes| bytes.map(file));
                let texture = Texture::decode(colour.as_ref(), normal.as_ref(), largest_side)?;
                let mut texture = Texture { is_cut_out: part.cutoff.is_some(), ..texture };
                let cutoff = 255.0 * part.cutoff.unwrap_or(0.0);
                texture.colours.iter_mut().for_each(|texel| texel[3] = u8::from(f32::from(texel[3]) >= cutoff) * 255);
                textures.insert(key, Arc::new(texture));
            }
            let TexturedPart { corners, triangles, .. } = part;
            figure.groups.push(Group {
                corners,
                triangles,
                texture: textures.get(&key).cloned(),
                is_crown: false,
                is_projected: false,
            });
        }
        Ok(figure)
    }
}
