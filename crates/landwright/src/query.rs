//! Ground height and ray casts, on the finest level's triangles.
//!
//! A query meshes only the few cells around it. A vertex does not depend on the block that it is
//! made in, so these are the very triangles of the chunks.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use landwright_field::{Aabb, Grid, Rect, Span, Surface, SurfacePoint};
use landwright_mesh::{MAX_BLOCK_SIDE, Placement};

use crate::World;
use crate::chunks::Workbench;
use crate::settings::SKY;

/// A ray is followed this many cells at a time, measured along x or z.
const STEP_CELLS: usize = 12;
/// Rays that leave these heights meet nothing more.
const ABOVE_ALL: f64 = SKY + 1e4;

/// A place on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Metres.
    pub position: DVec3,
    /// The unit normal of its triangle.
    pub normal: Vec3,
    /// What it is made of, strongest material first.
    pub surface: Surface,
}

impl Hit {
    /// How steep its triangle is, in degrees: 0 is level, and over 90 overhangs.
    pub fn slope(&self) -> f64 {
        libm::atan2(self.normal.xz().length().into(), self.normal.y.into()).to_degrees()
    }
}

#[derive(Clone, Copy)]
struct Ray {
    origin: DVec3,
    /// Of unit length.
    direction: DVec3,
}

/// A triangle that a ray meets, not yet painted.
struct Crossing {
    distance: f64,
    position: DVec3,
    normal: Vec3,
    point: SurfacePoint,
}

impl World {
    /// The topmost ground at (x, z), or `None` where the world has none.
    pub fn ground(&self, x: f64, z: f64) -> Option<Hit> {
        let hit = self.raycast(DVec3::new(x, ABOVE_ALL, z), DVec3::NEG_Y, f64::INFINITY)?;
        Some(Hit { position: DVec3::new(x, hit.position.y, z), ..hit })
    }

    /// The height of [`World::ground`], without the work of painting it.
    pub fn height(&self, x: f64, z: f64) -> Option<f64> {
        Some(self.trace(DVec3::new(x, ABOVE_ALL, z), DVec3::NEG_Y, f64::INFINITY)?.position.y)
    }

    /// The first ground that faces a ray, within `max_distance` metres.
    ///
    /// The time grows with the distance crossed, so limit it in an endless world.
    pub fn raycast(&self, origin: DVec3, direction: DVec3, max_distance: f64) -> Option<Hit> {
        self.trace(origin, direction, max_distance).map(|crossing| self.painted(crossing))
    }

    fn trace(&self, origin: DVec3, direction: DVec3, max_distance: f64) -> Option<Crossing> {
        let ray =
            Ray { origin, direction: direction.try_normalize().filter(|_| origin.is_finite() && max_distance >= 0.0)? };
        let cell = self.cell_size(0);
        let (mut near, end) = ray
            .clip(Aabb { rect: self.queried_area(), span: Span { low: -ABOVE_ALL, high: ABOVE_ALL } }, max_distance)?;
        let metres_per_cell = cell / ray.direction.xz().abs().max_element();
        loop {
            let stretch = |cells: usize| {
                let far = end.min(near + metres_per_cell * cells as f64);
                (far, Aabb::between(ray.at(near), ray.at(far)))
            };
            let stray = self.field.stray_cells(stretch(STEP_CELLS).1.rect, cell);
            let (far, bounds) = stretch(STEP_CELLS.min(MAX_BLOCK_SIDE - 5 - 2 * stray));
            if let Some(crossing) = self.first_crossing(ray, bounds, stray).filter(|crossing| crossing.distance <= far)
            {
                return Some(crossing);
            }
            if far >= end || far <= near {
                return None;
            }
            near = far;
        }
    }

    /// Whether the ground is neither too steep for the agent nor under water. A [`Walker`](crate::Walker) knows of props too.
    pub fn is_walkable(&self, hit: &Hit) -> bool {
        hit.slope() <= self.settings.agent.steepest()
            && self.settings.water_level.is_none_or(|level| hit.position.y >= level)
    }

    /// The nearest crossing among the triangles that can reach into `bounds`.
    fn first_crossing(&self, ray: Ray, bounds: Aabb, stray: usize) -> Option<Crossing> {
        let cell = self.cell_size(0);
        let reach = (stray + 1) as f64 * cell;
        let columns = self.field.columns(Grid::covering(cell, bounds.rect, stray + 1));
        let mut blocks = columns.surface_blocks_within(bounds.span.padded(reach));
        if ray.direction.y < 0.0 {
            blocks.reverse();
        }
        let mut best: Option<Crossing> = None;
        for block in blocks {
            let passed = |best: &Crossing| {
                block.span().padded(reach).intersection(Aabb::between(ray.origin, best.position).span).is_empty()
            };
            if best.as_ref().is_some_and(passed) {
                break;
            }
            let found = Workbench::with(|bench| {
                bench.mesh(self, &columns, block);
                self.crossing_in(bench, ray)
            });
            best = best.into_iter().chain(found).min_by(|a, b| a.distance.total_cmp(&b.distance));
        }
        best
    }

    fn crossing_in(&self, bench: &Workbench, ray: Ray) -> Option<Crossing> {
        let (block, mesh) = (bench.samples.block(), &bench.mesh);
        let positions: Vec<_> =
            mesh.positions.iter().map(|cells| block.world_from_cells(Vec3::from(*cells).as_dvec3())).collect();
        let projected: Vec<_> = positions.iter().map(ray.projection()).collect();
        let crossings = mesh.triangles.iter().filter_map(|triangle| {
            let vertices = triangle.map(|vertex| vertex as usize);
            let shares = facing_shares(vertices.map(|vertex| projected[vertex]))?;
            let [a, b, c] = vertices.map(|vertex| positions[vertex]);
            let position = a + (b - a) * shares.y + (c - a) * shares.z;
            let distance = (position - ray.origin).dot(ray.direction);
            (distance >= 0.0).then(|| (distance, position, (b - a).cross(c - a), vertices, shares))
        });
        let (distance, position, normal, vertices, shares) = crossings.min_by(|a, b| a.0.total_cmp(&b.0))?;

        let mut point = mesh.surface_point(&bench.samples, self.settings.placement, vertices[shares.max_position()]);
        if self.settings.placement == Placement::Smooth {
            let uprightness = Vec3::from(vertices.map(|vertex| mesh.normals[vertex][1])).dot(shares.as_vec3());
            point = SurfacePoint { position, uprightness, ..point };
        }
        Some(Crossing { distance, position, normal: normal.normalize_or(DVec3::Y).as_vec3(), point })
    }

    fn painted(&self, Crossing { position, normal, point, .. }: Crossing) -> Hit {
        let coats = self.coats(Rect::around(point.position.xz(), 0.0), 0.0);
        Hit { position, normal, surface: self.surfaces(&coats, &[point])[0] }
    }
}

impl Ray {
    fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The distances between which it is inside `bounds`.
    fn clip(&self, Aabb { rect, span }: Aabb, max_distance: f64) -> Option<(f64, f64)> {
        let (mut near, mut far) = (0.0_f64, max_distance);
        for (axis, low, high) in [(0, rect.min.x, rect.max.x), (1, span.low, span.high), (2, rect.min.y, rect.max.y)] {
            let (origin, step) = (self.origin[axis], self.direction[axis]);
            if step != 0.0 && low <= high {
                let (a, b) = ((low - origin) / step, (high - origin) / step);
                (near, far) = (near.max(a.min(b)), far.min(a.max(b)));
            } else if !(low..=high).contains(&origin) {
                return None;
            }
        }
        (near <= far).then_some((near, far))
    }

    /// Where points appear to an eye that looks along the ray, which itself appears at zero.
    fn projection(self) -> impl Fn(&DVec3) -> DVec2 {
        let right = self.direction.any_orthonormal_vector();
        let up = right.cross(self.direction);
        move |point| DVec2::new((point - self.origin).dot(right), (point - self.origin).dot(up))
    }
}

/// The barycentric weights of zero in a projected triangle that faces the eye and holds it.
///
/// Neighbours compute the same number for their shared edge, but for its sign, so no ray slips
/// between them (Woop et al., "Watertight Ray/Triangle Intersection", 2013).
fn facing_shares([a, b, c]: [DVec2; 3]) -> Option<DVec3> {
    let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    // Rounding can give a triangle with no area any sign, along the whole line that it lies on.
    let is_round_zero = || a.min(b).min(c).max_element() <= 0.0 && a.max(b).max(c).min_element() >= 0.0;
    (areas.min_element() >= 0.0 && areas.element_sum() > 0.0 && is_round_zero()).then(|| areas / areas.element_sum())
}
