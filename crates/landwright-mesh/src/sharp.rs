//! Exact edges and corners, after Ju et al., "Dual Contouring of Hermite Data", 2002.
//!
//! Each crossing is found on the true surface, with the face that it lies on. A cell's vertex goes
//! where its faces meet. All four vertices of a quad then lie on the face that its edge crosses.

mod feature;

use glam::{DVec3, Vec3};
use landwright_field::{ExactCell, FacePoint, Samples};

use crate::cells::{Cells, corner_offsets};
use crate::quads::{Quad, Quads, halves};
use crate::smooth::{EDGE_STARTS, first_diagonal_is_shorter};
use crate::{Mesh, STEPS_PER_CELL, Source};

/// Crossings are found to this many cells.
const TOLERANCE: f64 = 5e-7;

/// One smooth piece of surface within a cell.
pub struct Face {
    id: u32,
    /// The mean of its crossings, in cells from the cell's least corner.
    point: DVec3,
    normal: DVec3,
    /// The lattice edges that cross it: the sample at which each starts, and its axis.
    edges: Vec<(usize, usize)>,
    /// The copy of the cell's vertex that has this face's normal.
    vertex: Option<u32>,
}

/// Moves the smooth vertices that are near sharp shapes, and returns each vertex's faces.
pub fn move_vertices(samples: &Samples, cells: &Cells, mesh: &mut Mesh) -> Vec<Vec<Face>> {
    let mut faces: Vec<Vec<Face>> = Vec::new();
    faces.resize_with(cells.count, Vec::new);
    for (vertex, faces) in faces.iter_mut().enumerate() {
        let first_sample = cells.samples[vertex] as usize;
        let Some(cell) = samples.exact_cell(first_sample) else { continue };
        *faces = faces_in(&cell, samples, first_sample);
        let steps = (feature::meeting_point(&cell, faces) * f64::from(STEPS_PER_CELL)).round().as_vec3();
        mesh.positions[vertex] = (Vec3::from(cells.cell(vertex).map(f32::from)) + steps / STEPS_PER_CELL).into();
    }
    faces
}

pub fn triangulate(samples: &Samples, cells: &Cells, quads: &Quads, mut faces: Vec<Vec<Face>>, mesh: &mut Mesh) {
    mesh.triangles.clear();
    for quad in quads.iter(samples, cells) {
        let corners =
            quad.corners.map(|vertex| vertex_on_face(vertex, &mut faces[vertex as usize], &quad, samples, mesh));
        let mut cut_from_first = first_diagonal_is_shorter(corners, &mesh.positions);
        if quad.corners.iter().any(|vertex| faces[*vertex as usize].len() > 1) {
            // A quad along a crease may be concave, and then only one cut does not fold it.
            let facing =
                |cut| halves(corners, cut).map(|triangle| forward_area(triangle, mesh)).into_iter().fold(0.0, f32::min);
            cut_from_first ^= facing(!cut_from_first) > facing(cut_from_first);
        }
        mesh.triangles.extend(halves(corners, cut_from_first));
    }
}

/// Twice a triangle's area, negative if it faces against its vertices' normals.
fn forward_area(triangle: [u32; 3], mesh: &Mesh) -> f32 {
    let [a, b, c] = triangle.map(|vertex| Vec3::from(mesh.positions[vertex as usize]));
    let normal: Vec3 = triangle.iter().map(|vertex| Vec3::from(mesh.normals[*vertex as usize])).sum();
    (b - a).cross(c - a).dot(normal)
}

/// The copy of `vertex` for the face that the quad's edge crosses.
fn vertex_on_face(vertex: u32, faces: &mut [Face], quad: &Quad, samples: &Samples, mesh: &mut Mesh) -> u32 {
    let is_first_use = faces.iter().all(|face| face.vertex.is_none());
    let Some(face) = faces.iter_mut().find(|face| face.edges.contains(&(quad.start, quad.axis))) else {
        return vertex;
    };
    *face.vertex.get_or_insert_with(|| {
        let copy = if is_first_use { vertex } else { mesh.split_vertex(vertex) };
        let (start, axis) = face.edges[0];
        let first_edge = Quad { start, axis, faces_forward: samples.density()[start] < 0.0, ..*quad };
        mesh.normals[copy as usize] = face.normal.as_vec3().into();
        let source = &mut mesh.sources[copy as usize];
        *source = Source::new(source.cell(), first_edge.solid_sample(samples));
        copy
    })
}

fn faces_in(cell: &ExactCell, samples: &Samples, first_sample: usize) -> Vec<Face> {
    let corners = corner_offsets(samples.block()).map(|offset| first_sample + offset);
    let density = |corner: usize| f64::from(samples.density()[corners[corner]]);
    let is_solid = |corner: usize| density(corner) < 0.0;
    let position = |corner: usize| DVec3::from([0, 1, 2].map(|axis| (corner >> axis & 1) as f64));
    let mut faces: Vec<Face> = Vec::new();
    for (axis, start) in (0..3).flat_map(|axis| EDGE_STARTS[axis].map(|start| (axis, start))) {
        let end = start + (1 << axis);
        if is_solid(start) == is_solid(end) {
            continue;
        }
        let (solid, air) = if is_solid(start) { (start, end) } else { (end, start) };
        let guess = density(solid) / (density(solid) - density(air));
        let (point, nearest) = last_solid_point(cell, position(solid), position(air), guess);
        let index = faces.iter().position(|face| face.id == nearest.face).unwrap_or_else(|| {
            faces.push(Face {
                id: nearest.face,
                point: DVec3::ZERO,
                normal: DVec3::ZERO,
                edges: Vec::new(),
                vertex: None,
            });
            faces.len() - 1
        });
        faces[index].point += point;
        faces[index].normal += nearest.gradient.normalize_or_zero();
        faces[index].edges.push((corners[start], axis));
    }
    for face in &mut faces {
        face.point /= face.edges.len() as f64;
        face.normal = face.normal.normalize_or(DVec3::Y);
    }
    faces
}

/// Where an edge leaves the solid, and by which face: Newton's method, kept inside a bracket.
fn last_solid_point(cell: &ExactCell, solid: DVec3, air: DVec3, guess: f64) -> (DVec3, FacePoint) {
    let direction = air - solid;
    let (mut inside, mut outside, mut face) = (0.0, 1.0, None);
    let mut along = (guess - 0.4 * TOLERANCE).max(0.0);
    for step in 0.. {
        let nearest = cell.nearest_face(solid + direction * along);
        let is_solid = nearest.distance < 0.0;
        if is_solid {
            (inside, face) = (along, Some(nearest));
        } else {
            outside = along;
        }
        let to_root = -nearest.distance / nearest.gradient.dot(direction);
        if outside - inside <= TOLERANCE || (is_solid && (0.0..TOLERANCE).contains(&to_root)) {
            break;
        }
        // Aim just short of the root: the solid side knows which face is left.
        let root = along + to_root - 0.4 * TOLERANCE;
        along = if step < 8 && inside < root && root < outside { root } else { 0.5 * (inside + outside) };
    }
    (solid + direction * inside, face.unwrap_or_else(|| cell.nearest_face(solid)))
}
