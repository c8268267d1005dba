//! The finest triangles, in the form that physics engines take.

use glam::{DVec3, Vec3};
use landwright_field::{Aabb, Block, CHUNK_CELLS, Columns, Grid, Rect, indices_between};
use landwright_mesh::{Mesh, STEPS_PER_CELL};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::World;
use crate::chunks::Workbench;

/// One chunk's ground as a welded triangle mesh: the same triangles that are drawn at level 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    /// The index (x, y, z) of its chunk. The colliders of different chunks meet, and do not overlap.
    pub chunk: [i64; 3],
    /// Where its vertices start from, in metres.
    pub origin: DVec3,
    /// Metres from the origin.
    pub vertices: Vec<[f32; 3]>,
    /// Anticlockwise when seen from the air.
    pub triangles: Vec<[u32; 3]>,
}

impl World {
    /// The colliders of all chunks whose ground may touch `bounds`, made as they are taken.
    pub fn colliders(&self, bounds: Aabb) -> impl Iterator<Item = Collider> {
        let cell = self.cell_size(0);
        let bounds = bounds.padded(self.overhang_of_chunks(bounds.rect));
        let area = bounds.rect.intersection(self.queried_area());
        let side = cell * CHUNK_CELLS as f64;
        let [first, last] = [area.min, area.max].map(|corner| (corner / side).floor().as_i64vec2());
        let indices = indices_between(first, last).map(<[i64; 2]>::from);
        indices.flat_map(move |index| {
            let columns = self.field.columns(Grid::chunk(cell, index));
            let is_near = move |block: &Block| !block.span().intersection(bounds.span).is_empty();
            columns.surface_blocks().into_iter().filter(is_near).filter_map(move |block| self.collider(&columns, block))
        })
    }

    /// How many metres the finest triangles near an area can reach out of their chunks.
    pub(crate) fn overhang_of_chunks(&self, area: Rect) -> f64 {
        (self.field.stray_cells(area, self.cell_size(0)) + 1) as f64 * self.cell_size(0)
    }

    pub(crate) fn collider(&self, columns: &Columns, block: Block) -> Option<Collider> {
        let collider = Workbench::with(|bench| {
            bench.mesh(self, columns, block);
            welded(&block, &bench.mesh)
        });
        (!collider.triangles.is_empty()).then_some(collider)
    }
}

fn welded(block: &Block, mesh: &Mesh) -> Collider {
    let mut vertices = Vec::with_capacity(mesh.positions.len());
    let mut by_position = FxHashMap::with_capacity_and_hasher(mesh.positions.len(), FxBuildHasher);
    let mut is_used = vec![false; mesh.positions.len()];
    mesh.triangles.as_flattened().iter().for_each(|vertex| is_used[*vertex as usize] = true);
    let mut weld = |cells: [f32; 3]| {
        *by_position.entry(cells.map(|cells| (cells * STEPS_PER_CELL) as i32)).or_insert_with(|| {
            vertices.push((Vec3::from(cells) * block.grid.spacing as f32).into());
            vertices.len() as u32 - 1
        })
    };
    let renumbered: Vec<_> =
        mesh.positions.iter().zip(is_used).map(|(cells, is_used)| if is_used { weld(*cells) } else { 0 }).collect();
    let mut triangles: Vec<_> =
        mesh.triangles.iter().map(|triangle| triangle.map(|vertex| renumbered[vertex as usize])).collect();
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    Collider { chunk: block.chunk_index(), origin: block.world_from_cells(DVec3::ZERO), vertices, triangles }
}
