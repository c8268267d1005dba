//! Simple shapes to add or subtract.

use glam::{DMat3, DVec3, Vec3Swizzles};

use crate::math::max;
use crate::{Aabb, Block, FacePoint, Ground, NO_EFFECT, SharpShape, Span, Volume, VolumeLayer, vectorised};

/// Solids are grown by this many cells, far less than a vertex can show, so that two which touch
/// leave no gap. They are also moved down, north and west by twice as much: a sample on one of those
/// faces is then inside, and one on the opposite face is outside, as on the ground's own surface.
const GROWTH_CELLS: f64 = 1.0 / 262_144.0;

/// A shape around the origin, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A box.
    Box {
        /// Its length along x, y and z.
        size: DVec3,
    },
    /// The half of a box that lies under a slope, which rises towards +x.
    Ramp {
        /// The box's length along x, y and z.
        size: DVec3,
    },
    /// An upright cylinder.
    Cylinder {
        /// Its radius.
        radius: f64,
        /// Its full height.
        height: f64,
    },
    /// The points near a line through the origin; with no length, a sphere.
    Capsule {
        /// From the origin to one end of the line.
        half_axis: DVec3,
        /// Its radius.
        radius: f64,
    },
}

/// A shape placed in the world. Levels whose cells are larger than all of it leave it out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    shape: Shape,
    centre: DVec3,
    world_from_shape: DMat3,
    sharp: bool,
}

impl Shape {
    fn half_size(&self) -> DVec3 {
        match *self {
            Self::Box { size } | Self::Ramp { size } => size / 2.0,
            Self::Cylinder { radius, height } => DVec3::new(radius, height / 2.0, radius),
            Self::Capsule { half_axis, radius } => half_axis.abs() + radius,
        }
    }

    /// The distance from each face that is towards `point`, and its outward direction, which has
    /// unit length if the face is flat. The shape is where all the distances are negative.
    #[inline(always)]
    fn faces(&self, point: DVec3) -> [(f64, DVec3); 4] {
        const NONE: (f64, DVec3) = (f64::NEG_INFINITY, DVec3::Y);
        let (beyond, outward) = (point.abs() - self.half_size(), DVec3::ONE.copysign(point));
        let [x, y, z] =
            [(beyond.x, outward * DVec3::X), (beyond.y, outward * DVec3::Y), (beyond.z, outward * DVec3::Z)];
        match *self {
            Self::Box { .. } => [x, y, z, NONE],
            Self::Ramp { size } => {
                let normal = DVec3::new(-size.y, size.x, 0.0).normalize();
                [(point.dot(normal), normal), x, y, z]
            }
            Self::Cylinder { radius, .. } => [(point.xz().length() - radius, point.with_y(0.0)), y, NONE, NONE],
            Self::Capsule { half_axis, radius } => {
                let along = point.dot(half_axis) / max(half_axis.length_squared(), f64::MIN_POSITIVE);
                let offset = point - half_axis * along.clamp(-1.0, 1.0);
                [(offset.length() - radius, offset), NONE, NONE, NONE]
            }
        }
    }
}

impl Solid {
    /// An unturned solid with exact edges.
    pub fn new(shape: Shape, centre: DVec3) -> Self {
        Self { shape, centre, world_from_shape: DMat3::IDENTITY, sharp: !matches!(shape, Shape::Capsule { .. }) }
    }

    /// Turns it about the world's x, then z, then y axis, anticlockwise seen from the axis's tip.
    pub fn turned(self, degrees: DVec3) -> Self {
        let [(sx, cx), (sy, cy), (sz, cz)] = degrees.to_array().map(|angle| libm::sincos(angle.to_radians()));
        let about_x = DMat3::from_cols_array(&[1.0, 0.0, 0.0, 0.0, cx, sx, 0.0, -sx, cx]);
        let about_y = DMat3::from_cols_array(&[cy, 0.0, -sy, 0.0, 1.0, 0.0, sy, 0.0, cy]);
        let about_z = DMat3::from_cols_array(&[cz, sz, 0.0, -sz, cz, 0.0, 0.0, 0.0, 1.0]);
        Self { world_from_shape: about_y * about_z * about_x * self.world_from_shape, ..self }
    }

    /// Chooses between exact edges and edges rounded by the lattice.
    pub fn with_sharp(self, sharp: bool) -> Self {
        Self { sharp, ..self }
    }

    /// About how far outside it a point lies; negative inside.
    #[inline(always)]
    pub fn distance(&self, point: DVec3) -> f64 {
        self.grown_distance(point, 0.0)
    }

    /// The distance as a lattice of `spacing` samples it, which decides the points that lie on a face.
    #[inline(always)]
    pub fn lattice_distance(&self, point: DVec3, spacing: f64) -> f64 {
        self.grown_distance(point, GROWTH_CELLS * spacing)
    }

    #[inline(always)]
    fn grown_distance(&self, point: DVec3, growth: f64) -> f64 {
        let [a, b, c, d] = self.shape.faces(self.shape_from_world(point, growth));
        max(max(a.0, b.0), max(c.0, d.0)) - growth
    }

    #[inline(always)]
    fn shape_from_world(&self, point: DVec3, growth: f64) -> DVec3 {
        self.world_from_shape.transpose() * (point - self.centre + 2.0 * growth)
    }

    fn fill(&self, block: &Block, reach: f64, values: &mut [f32]) {
        let [width, _, rows] = block.size();
        let growth = GROWTH_CELLS * block.grid.spacing;
        let xs: Vec<_> = (0..width).map(|column| block.grid.x(column)).collect();
        vectorised!(for (index, row) in values.chunks_exact_mut(width).enumerate() {
            let (y, z) = (block.y(index / rows), block.grid.z(index % rows));
            for (value, x) in row.iter_mut().zip(&xs) {
                let distance = self.grown_distance(DVec3::new(*x, y, z), growth);
                *value = if distance < reach { distance as f32 } else { NO_EFFECT };
            }
        });
    }
}

impl VolumeLayer for Solid {
    fn bounds(&self, reach: f64) -> Aabb {
        let half_size = self.world_from_shape.abs() * (self.shape.half_size() + reach);
        Aabb::between(self.centre - half_size, self.centre + half_size)
    }

    fn prepare(&self, ground: Ground, reach: f64) -> Option<Volume<'_>> {
        let half_size = self.shape.half_size();
        (2.0 * half_size.max_element() >= ground.grid.spacing).then(|| Volume {
            span: Span::ALL,
            depth: half_size.min_element() as f32,
            fill: Box::new(move |block, values| self.fill(block, reach, values)),
        })
    }

    fn sharp(&self) -> Option<&dyn SharpShape> {
        self.sharp.then_some(self)
    }
}

impl SharpShape for Solid {
    fn nearest_face(&self, point: DVec3, spacing: f64) -> FacePoint {
        let growth = GROWTH_CELLS * spacing;
        let faces = self.shape.faces(self.shape_from_world(point, growth));
        let index = (1..faces.len()).fold(0, |best, i| if faces[i].0 > faces[best].0 { i } else { best });
        let (distance, outward) = faces[index];
        // Opposite sides of a box share an entry, and are told apart by their direction.
        let is_round = index == 0 && matches!(self.shape, Shape::Cylinder { .. } | Shape::Capsule { .. });
        let is_opposite = !is_round && outward.element_sum() < 0.0;
        FacePoint {
            distance: distance - growth,
            gradient: self.world_from_shape * if is_round { outward.normalize_or(DVec3::Y) } else { outward },
            face: 2 * index as u32 + u32::from(is_opposite),
        }
    }

    fn stray_cells(&self) -> usize {
        match self.shape {
            // A wedge is thinner than a cell for this far from its tip.
            Shape::Ramp { size } => (1.5 * (size.x / size.y).max(size.y / size.x)).ceil() as usize + 1,
            _ => 2,
        }
    }
}
