//! The faces that fill a chunk's three outer sides when the neighbour there is coarser.

use landwright_field::scratch::grown;
use landwright_field::{CHUNK_CELLS, Samples};

use super::ancestors::Family;
use super::is_far;
use super::packed::unpack_normal;
use crate::quads::halves;
use crate::smooth::first_diagonal_is_shorter;
use crate::{Mesh, Placement, Source};

/// A quad around a lattice edge of the chunk, one end of which the coarser level speaks for.
pub struct Cap {
    axis: usize,
    /// The sample at which the edge starts.
    start: [usize; 3],
    faces_forward: bool,
}

/// The caps across x, then those across y, then z.
pub fn find(own: &Samples, parent: &Samples) -> Vec<Cap> {
    let (block, mut caps) = (own.block(), Vec::new());
    let (size, strides, parent_strides) = (block.size(), block.strides(), parent.block().strides());
    let first = [0, block.bottom.rem_euclid(CHUNK_CELLS as i64) as usize, 0];
    // From here on, points are counted from the chunk's corner.
    let even_points = |axis: usize| (first[axis] / 2 * 2 + 2..first[axis] + size[axis] - 1).step_by(2);
    let own_offset = |axis: usize, point: usize| (point - first[axis]) * strides[axis];
    let parent_offset = |axis: usize, point: usize| (point / 2 - first[axis] / 2) * parent_strides[axis];
    for (axis, is_far) in is_far(block).into_iter().enumerate() {
        let (start, inner, outer) = if is_far { (CHUNK_CELLS, CHUNK_CELLS, CHUNK_CELLS + 2) } else { (1, 2, 0) };
        if start < first[axis] || start + 1 >= first[axis] + size[axis] {
            continue;
        }
        let (across, down) = ((axis + 1) % 3, (axis + 2) % 3);
        for v in even_points(down) {
            for u in even_points(across) {
                let inside = own_offset(axis, inner) + own_offset(across, u) + own_offset(down, v);
                let outside = parent_offset(axis, outer) + parent_offset(across, u) + parent_offset(down, v);
                let is_solid = own.density()[inside] < 0.0;
                if is_solid != (parent.density()[outside] < 0.0) && own.is_covered(inside) && parent.is_covered(outside)
                {
                    let mut point = [0; 3];
                    (point[axis], point[across], point[down]) = (start, u, v);
                    point[1] -= first[1];
                    caps.push(Cap { axis, start: point, faces_forward: is_solid == is_far });
                }
            }
        }
    }
    caps
}

/// Adds caps to a mesh, with vertices of their own that already lie on their parents. Returns
/// where each axis's triangles start, and where the last end.
pub fn append(caps: &[Cap], family: &mut Family, mesh: &mut Mesh) -> [usize; 4] {
    let (strides, is_cubic) = (family.own_block().strides(), family.placement() == Placement::Cubic);
    let index = |[x, y, z]: [usize; 3]| x + y * strides[1] + z * strides[2];
    // Smooth caps share a vertex for each parent.
    let (mut starts, mut vertex_of) = ([mesh.triangles.len(); 4], Vec::new());
    for &Cap { axis, start, faces_forward } in caps {
        let (mut corners, mut flat) = ([0; 4], [0.0; 3]);
        flat[axis] = if faces_forward { 1.0 } else { -1.0 };
        let behind = index(start) + if faces_forward { 0 } else { strides[axis] };
        let (across, down) = ((axis + 1) % 3, (axis + 2) % 3);
        let (across, down) = if faces_forward { (across, down) } else { (down, across) };
        for (corner, (back, up)) in corners.iter_mut().zip([(0, 0), (1, 0), (1, 1), (0, 1)]) {
            let mut cell = start;
            (cell[across], cell[down]) = (cell[across] - back, cell[down] - up);
            let (parent, place) = family.parent_of(cell);
            let known: &mut Option<u32> = &mut grown(&mut vertex_of, place + 1)[place];
            *corner = known.filter(|_| !is_cubic).unwrap_or_else(|| {
                mesh.positions.push(parent.position);
                mesh.normals.push(if is_cubic { flat } else { unpack_normal(parent.normal) });
                mesh.sources.push(Source::new(index(cell), behind));
                *known.insert(mesh.positions.len() as u32 - 1)
            });
        }
        mesh.triangles.extend(halves(corners, first_diagonal_is_shorter(corners, &mesh.positions)));
        starts[axis + 1..].fill(mesh.triangles.len());
    }
    starts
}
