//! Chunks that meet their neighbours of the next coarser and finer level, and morph into the coarser.
//!
//! A chunk is meshed once, from its own samples and those of the two levels above it; it needs
//! nothing of its neighbours. Each vertex is linked to the vertex of its *parent* cell, which is the
//! coarser cell that holds its own, and that one to the grandparent's. Once the neighbours' levels
//! are known, three rules close the seams:
//!
//! 1. A vertex whose parent cell touches a coarser chunk *snaps* to its parent.
//! 2. Faces that would lie flat in the border between two levels are left out, on both sides.
//! 3. The finer side fills that border with *caps*: a face wherever its own last sample and the
//!    coarser side's first differ in sign.
//!
//! ```text
//!   coarse          |  fine
//!     S       S     |  s   s   s      S, s  samples
//!   o-------o-------o-------o---o     o     vertices
//!                   |
//!                   cells 0 and 1 snap to here, where a cap parts S from the first even s
//! ```
//!
//! The result is the boundary of one solid, so it is closed whatever the two levels hold. Touching
//! chunks must differ by one level at most, across corners too.

mod ancestors;
mod caps;
mod packed;
mod seams;

use ancestors::{Ancestor, Ancestors};
use landwright_field::scratch::grown;
use landwright_field::{Block, CHUNK_CELLS, CHUNK_SAMPLES, Samples, Surface, SurfacePoint, vectorised};
use packed::{Normal, Surfaces, Triangles};
pub use seams::{LodMesh, Neighbours, Seams};

use crate::{Mesh, Mesher, Placement, Source, share_materials};

/// A chunk's mesh with all that it needs to meet any neighbours; see [`NestedMesh::close`].
#[derive(Debug, PartialEq)]
pub struct NestedMesh {
    block: Block,
    placement: Placement,
    positions: Box<[[f32; 3]]>,
    normals: Box<[Normal]>,
    surfaces: Surfaces,
    sides: Box<[Sides]>,
    /// For each vertex, its parent's place in `ancestors`.
    parents: Box<[u16]>,
    ancestors: Box<[Ancestor]>,
    /// For each ancestor, once [`NestedMesher::paint_parents`] has been called.
    ancestor_surfaces: Option<Surfaces>,
    /// The chunk's own, and then the caps across each axis.
    triangles: Triangles,
    cap_starts: [usize; 4],
    /// Those of its own triangles that seams may take away, in order.
    at_risk: Box<[u32]>,
    /// A bit for each set of outer sides that some vertex lies on.
    outer_sets: u8,
    /// A bit for each axis across which some face lies in the chunk's first cells.
    flat_faces: u8,
}

/// Where a vertex lies in its chunk. Bits 0 to 2 tell, for each axis, whether its parent cell touches
/// the chunk's *outer* side, which is also a side of the parent chunk. Bits 3 to 5 tell whether its cell is the first.
type Sides = u8;

/// Working memory for nested meshes. Keep one for each thread.
#[derive(Default)]
pub struct NestedMesher {
    mesher: Mesher,
    mesh: Mesh,
    ancestors: Ancestors,
    parent_cells: Vec<u16>,
    risks: Vec<u32>,
}

impl NestedMesher {
    /// Meshes a chunk from its samples, its parent's and its grandparent's. `None` if it has no
    /// triangle beside any neighbours. `paint` gives each point's surface, strongest material first.
    ///
    /// The first block must hold the planes of [`Columns::seam_spans`](landwright_field::Columns::seam_spans).
    ///
    /// # Panics
    /// If it has other columns than a chunk's, or the others are not its [`Block::coarser`] and that one's.
    pub fn mesh(
        &mut self,
        [own, parent, grandparent]: &[Samples; 3],
        placement: Placement,
        paint: impl FnOnce(&[SurfacePoint]) -> Vec<Surface>,
    ) -> Option<NestedMesh> {
        let block = *own.block();
        assert_eq!(block.grid.size, [CHUNK_SAMPLES; 2], "only whole chunks nest");
        assert_eq!([*parent.block(), *grandparent.block()], [block.coarser(), block.coarser().coarser()]);
        let Self { mesher, mesh, ancestors, parent_cells, risks } = self;
        mesher.mesh(own, placement, mesh);
        let caps = caps::find(own, parent);
        if mesh.triangles.is_empty() && caps.is_empty() {
            return None;
        }
        let mut family = ancestors.place(&block, [parent, grandparent], placement);
        let cap_starts = caps::append(&caps, &mut family, mesh);

        let mut surfaces = paint(&mesh.surface_points(own, placement));
        share_materials(mesh, &mut surfaces);
        let sides = locate(&block, &mesh.sources, parent_cells);
        let parents = parent_cells.iter().map(|cell| family.parent_in(usize::from(*cell))).collect();
        let at_risk = at_risk(&mesh.triangles[..cap_starts[0]], &sides, risks);
        let flat_faces =
            at_risk.iter().fold(0, |all, triangle| all | shared(&sides, &mesh.triangles[*triangle as usize]));
        Some(NestedMesh {
            block,
            placement,
            positions: mesh.positions[..].into(),
            normals: packed::converted(&mesh.normals, packed::pack_component),
            surfaces: Surfaces::new(&surfaces),
            outer_sets: sides.iter().fold(0, |sets, sides| sets | 1 << (sides & 7)),
            flat_faces: flat_faces >> 3,
            sides,
            parents,
            ancestors: ancestors.list[..].into(),
            ancestor_surfaces: None,
            triangles: Triangles::new(&mesh.triangles, mesh.positions.len()),
            cap_starts,
            at_risk,
        })
    }

    /// Paints the last mesh's morph targets, so that its colours can morph too. `parent` are the samples that
    /// it was made with, and `paint` is to paint as it does for that level.
    pub fn paint_parents(
        &self,
        nested: &mut NestedMesh,
        parent: &Samples,
        paint: impl FnOnce(&[SurfacePoint]) -> Vec<Surface>,
    ) {
        if nested.placement == Placement::Smooth {
            nested.ancestor_surfaces = Some(Surfaces::new(&paint(&self.ancestors.points(&nested.block, parent))));
        }
    }
}

impl NestedMesh {
    /// The samples that it was made from. Positions are in cells from the first.
    pub fn block(&self) -> &Block {
        &self.block
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let per_vertex = size_of::<[f32; 3]>() + size_of::<Normal>() + size_of::<Sides>() + size_of::<u16>();
        let lists = self.surfaces.bytes()
            + size_of_val(&*self.ancestors)
            + self.ancestor_surfaces.as_ref().map_or(0, Surfaces::bytes)
            + size_of_val(&*self.at_risk)
            + self.triangles.bytes();
        size_of::<Self>() + self.positions.len() * per_vertex + lists
    }
}

/// Whether a chunk's outer side along each axis is its far one.
fn is_far(block: &Block) -> [bool; 3] {
    block.chunk_index().map(|index| index & 1 == 1)
}

/// The sides that a whole triangle lies on.
#[inline(always)]
fn shared(sides: &[Sides], [a, b, c]: &[u32; 3]) -> Sides {
    sides[*a as usize] & sides[*b as usize] & sides[*c as usize]
}

/// The triangles that have two vertices or more on the chunk's sides.
fn at_risk(triangles: &[[u32; 3]], sides: &[Sides], scratch: &mut Vec<u32>) -> Box<[u32]> {
    let (found, mut count) = (grown(scratch, triangles.len()), 0);
    for (triangle, &[a, b, c]) in (0..).zip(triangles) {
        let [a, b, c] = [sides[a as usize] != 0, sides[b as usize] != 0, sides[c as usize] != 0];
        found[count] = triangle;
        count += usize::from(a & b | c & (a | b));
    }
    found[..count].into()
}

/// Each vertex's sides. `parent_cells` gets the index of its parent cell's least corner.
fn locate(block: &Block, sources: &[Source], parent_cells: &mut Vec<u16>) -> Box<[Sides]> {
    const ROW: u16 = CHUNK_SAMPLES as u16;
    const PARENT_ROW: u16 = ROW / 2 + 1;
    let bottom = block.bottom.rem_euclid(CHUNK_CELLS as i64) as u16;
    let [outer_x, outer_y, outer_z] = is_far(block).map(|is_far| if is_far { CHUNK_CELLS as u16 / 2 } else { 0 });
    let mut sides: Box<[Sides]> = vec![0; sources.len()].into();
    parent_cells.resize(sources.len(), 0);
    vectorised!(for ((sides, parent_cell), source) in sides.iter_mut().zip(parent_cells.iter_mut()).zip(sources) {
        let (x, y, z) = (source.cell % ROW, source.cell / (ROW * ROW) + bottom, source.cell / ROW % ROW);
        let along = |cell: u16, outer: u16| u8::from(cell / 2 == outer) | u8::from(cell == 0) << 3;
        *sides = along(x, outer_x) | along(y, outer_y) << 1 | along(z, outer_z) << 2;
        *parent_cell = x / 2 + PARENT_ROW * (z / 2 + PARENT_ROW * (y / 2 - bottom / 2));
    });
    sides
}
