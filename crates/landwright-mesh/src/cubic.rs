//! Cubes: each quad has its own four vertices, so that it is flat and of one material.

use landwright_field::Samples;

use crate::cells::Cells;
use crate::quads::{Quads, halves};
use crate::{Mesh, Source};

pub fn build(samples: &Samples, cells: &Cells, quads: &Quads, mesh: &mut Mesh) {
    mesh.positions.clear();
    mesh.normals.clear();
    mesh.sources.clear();
    mesh.triangles.clear();
    for quad in quads.iter(samples, cells) {
        let first = mesh.positions.len() as u32;
        let mut normal = [0.0; 3];
        normal[quad.axis] = if quad.faces_forward { 1.0 } else { -1.0 };
        mesh.positions.extend(quad.corners.map(|vertex| cells.cell(vertex as usize).map(|i| f32::from(i) + 0.5)));
        mesh.normals.extend([normal; 4]);
        let behind = quad.solid_sample(samples);
        mesh.sources.extend(quad.corners.map(|vertex| Source::new(cells.samples[vertex as usize] as usize, behind)));
        mesh.triangles.extend(halves([0, 1, 2, 3].map(|corner| first + corner), true));
    }
}
