//! What a consumer is given.

use std::sync::Arc;

use glam::DVec3;
use landwright_field::{Aabb, CHUNK_CELLS, Rect, Surface};
use landwright_mesh::{LodMesh, NestedMesh, Seams};

use crate::{Collider, Prop};

/// Names a piece from its preparing to its drop. A streamer never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(pub u64);

/// Something to show. It never changes, is cheap to clone, and can go to any thread.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its name in later events.
    pub id: PieceId,
    /// What it is.
    pub content: Content,
}

/// The kinds of [`Piece`].
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Ground to draw.
    Ground(Ground),
    /// Ground to collide with: the finest level's own triangles, whatever is drawn.
    Collider(Arc<Collider>),
    /// Props to draw and to collide with.
    Props(Arc<PropTile>),
    /// The large props again, roughly seated, for a viewer [with forests](super::Viewer::with_forests).
    /// Draw those that lie beyond the prop distance.
    Forest(Arc<PropTile>),
}

/// One chunk of ground, which meets the chunks that are shown with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    pub(super) level: u32,
    pub(super) nested: Arc<NestedMesh>,
    pub(super) seams: Seams,
}

/// The props on one square of the world.
#[derive(Clone, Debug, PartialEq)]
pub struct PropTile {
    /// The square that their origins lie in.
    pub area: Rect,
    /// Seated on the finest level's ground, or for a forest near it.
    pub props: Vec<Prop>,
}

impl Ground {
    /// Its level of detail; 0 is the finest.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// Its index (x, y, z) among the chunks of its level.
    pub fn chunk(&self) -> [i64; 3] {
        self.nested.block().chunk_index()
    }

    /// The cube that it stands for. Those of the pieces that are shown never overlap, though vertices lie a little outside.
    pub fn cube(&self) -> Aabb {
        let width = self.nested.block().grid.spacing * CHUNK_CELLS as f64;
        let corner = DVec3::from(self.chunk().map(|index| index as f64));
        Aabb::between(corner * width, (corner + 1.0) * width)
    }

    /// Its triangles, of which there is at least one.
    pub fn mesh(&self) -> LodMesh {
        let mut mesh = LodMesh::default();
        self.write_mesh(&mut mesh);
        mesh
    }

    /// For each vertex of its mesh, the surface that the next coarser level has there, so that colours can morph too.
    pub fn coarser_surfaces(&self) -> impl Iterator<Item = Surface> {
        self.nested.coarser_surfaces()
    }

    /// As [`Ground::mesh`], reusing the memory of an earlier one.
    pub fn write_mesh(&self, mesh: &mut LodMesh) {
        self.nested.close(self.seams, mesh);
    }
}
