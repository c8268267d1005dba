//! Faces and sheets, gathered by pattern.

use glam::{Vec2, Vec3};

use super::{Figure, Group};
use crate::{Corner, Pattern};

/// What a face is covered in, and its mean colour.
pub type Cover = (Option<Pattern>, Vec3);

#[derive(Default)]
pub struct Builder(Vec<(Option<Pattern>, Group)>);

impl Builder {
    /// The corners' colours are the mean ones that are wanted.
    pub fn add(&mut self, pattern: Option<Pattern>, corners: &[Corner], triangles: impl IntoIterator<Item = [u32; 3]>) {
        let index = self.0.iter().position(|(own, _)| *own == pattern).unwrap_or(self.0.len());
        if index == self.0.len() {
            let (texture, is_crown) = (pattern.map(Pattern::texture), pattern.is_some_and(Pattern::is_foliage));
            self.0.push((
                pattern,
                Group {
                    corners: Vec::new(),
                    triangles: Vec::new(),
                    texture,
                    is_crown,
                    is_projected: pattern.is_some_and(Pattern::is_regular),
                },
            ));
        }
        let group = &mut self.0[index].1;
        let first = group.corners.len() as u32;
        group.corners.extend(corners);
        group.triangles.extend(triangles.into_iter().map(|triangle| triangle.map(|corner| first + corner)));
    }

    /// A grid of corners, in rows of `columns`.
    pub fn sheet(&mut self, pattern: Option<Pattern>, corners: &[Corner], columns: u32) {
        let firsts = (0..corners.len() as u32 - columns).filter(|first| (first + 1) % columns != 0);
        let quad =
            |first: u32| [[first, first + 1, first + columns + 1], [first, first + columns + 1, first + columns]];
        self.add(pattern, corners, firsts.flat_map(quad));
    }

    /// A flat, convex face, anticlockwise from outside. Its pattern stands upright.
    pub fn face(&mut self, (pattern, colour): Cover, points: &[Vec3]) {
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize_or(Vec3::Y);
        let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        let (down, size) = (right.cross(normal), pattern.map_or(1.0, Pattern::size));
        let corner = |&position: &Vec3| Corner {
            position,
            normal,
            uv: Vec2::new(position.dot(right), position.dot(down)) / size,
            colour,
        };
        let fan = (2..points.len() as u32).map(|last| [0, last - 1, last]);
        self.add(pattern, &points.iter().map(corner).collect::<Vec<_>>(), fan);
    }

    /// A box that reaches along three right-handed `halves` from its middle.
    pub fn block(&mut self, cover: Cover, middle: Vec3, halves: [Vec3; 3]) {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let (centre, a, b) = (middle + side * halves[axis], side * halves[(axis + 1) % 3], halves[(axis + 2) % 3]);
            self.face(cover, &[centre - a - b, centre + a - b, centre + a + b, centre - a + b]);
        }
    }

    pub fn finish(self) -> Figure {
        let finished = |(_, mut group): (_, Group)| {
            let mean = group.texture.as_ref().map_or(Vec3::ONE, |texture| texture.mean());
            group.corners.iter_mut().for_each(|corner| corner.colour /= mean);
            group
        };
        Figure { groups: self.0.into_iter().map(finished).collect() }
    }
}
