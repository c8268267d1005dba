//! A solid of any shape, as distances on a lattice of its own.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use landwright_field::Aabb;
use landwright_field::math::mix;

/// Distances are kept to this many cells on each side of the surface.
const MARGIN: i32 = 4;

/// Distances to a shape, in cubic cells.
#[derive(Clone, Debug)]
pub struct Voxels {
    first: Vec3,
    cell: f32,
    size: IVec3,
    /// y runs fastest, then x.
    distances: Arc<[f32]>,
}

impl Voxels {
    /// The shape that fills, at each column (x, z) × `cell`, some spans of heights.
    /// It is `None` if there are none.
    pub fn from_spans(cell: f32, spans: &[([i32; 2], [f32; 2])]) -> Option<Self> {
        let ends = spans.iter().flat_map(|([x, z], ends)| ends.map(|y| IVec3::new(*x, (y / cell).round() as i32, *z)));
        let (first, last) = (ends.clone().reduce(IVec3::min)? - MARGIN, ends.reduce(IVec3::max)? + MARGIN);
        let size = last - first + 1;
        let strides = [size.y, 1, size.y * size.x].map(|stride| stride as usize);
        let mut distances = vec![MARGIN as f32; size.element_product() as usize];
        for ([x, z], [low, high]) in spans {
            let start = (x - first.x) as usize * strides[0] + (z - first.z) as usize * strides[2];
            for (plane, distance) in (first.y..).zip(&mut distances[start..start + size.y as usize]) {
                let own = (low / cell - plane as f32).max(plane as f32 - high / cell);
                *distance = distance.min(own.max(-MARGIN as f32));
            }
        }
        // So far only heights count. Sweeps sideways make each distance differ by a cell at most
        // from its neighbours', with the surface halfway between columns that disagree.
        for stride in [strides[0], strides[2]] {
            let forwards = (stride..distances.len()).map(|index| (index - stride, index));
            for (from, to) in forwards.clone().chain(forwards.rev().map(|(from, to)| (to, from))) {
                let (near, own) = (distances[from], distances[to]);
                let most = if (near < 0.0) == (own < 0.0) { near.abs() + 1.0 } else { 0.5 };
                distances[to] = own.clamp(-most, most);
            }
        }
        Some(Self { first: first.as_vec3() * cell, cell, size, distances: distances.into() })
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let last = self.first + (self.size - 1).as_vec3() * self.cell;
        Aabb::between(self.first.as_dvec3(), last.as_dvec3()).padded(f64::from(self.cell) * (0.5 - f64::from(MARGIN)))
    }

    #[inline]
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        let place = (point - self.first) / self.cell;
        let inside = place.clamp(Vec3::ZERO, self.size.as_vec3() - 1.001);
        let (corner, within) = (inside.as_ivec3(), inside.fract());
        let column = |x: i32, z: i32| {
            let index = (((corner.z + z) * self.size.x + corner.x + x) * self.size.y + corner.y) as usize;
            mix(self.distances[index], self.distances[index + 1], within.y)
        };
        let row = |z: i32| mix(column(0, z), column(1, z), within.x);
        (mix(row(0), row(1), within.z) + place.distance(inside)) * self.cell
    }
}
