//! Finished meshes, chunk by chunk.

use std::cell::Cell;

use glam::{DVec3, Vec3};
use landwright_field::{Block, CHUNK_CELLS, Coats, Columns, Grid, Rect, Samples, Surface, SurfacePoint};
use landwright_mesh::{Mesh, Mesher, NestedMesh, NestedMesher, Placement, share_materials};
use rayon::prelude::*;

use crate::{Region, World};

/// The ground in one chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct ChunkMesh {
    /// The samples that it was made from: those of its chunk that lie near the surface.
    pub block: Block,
    /// Its triangles, in cells from [`ChunkMesh::origin`].
    pub mesh: Mesh,
    /// For each vertex. A triangle's vertices list the same four materials.
    pub surfaces: Vec<Surface>,
}

impl ChunkMesh {
    /// The index (x, y, z) of its chunk.
    pub fn chunk(&self) -> [i64; 3] {
        self.block.chunk_index()
    }

    /// Where its positions start from, in metres.
    pub fn origin(&self) -> DVec3 {
        self.block.world_from_cells(DVec3::ZERO)
    }

    /// Metres for each unit of its positions.
    pub fn cell_size(&self) -> f64 {
        self.block.grid.spacing
    }

    /// A vertex in the world. Chunks that share it give the same bits.
    #[inline]
    pub fn position(&self, vertex: u32) -> DVec3 {
        self.block.world_from_cells(Vec3::from(self.mesh.positions[vertex as usize]).as_dvec3())
    }

    /// Its triangles in the world.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.mesh.triangles.iter().map(|triangle| triangle.map(|vertex| self.position(vertex)))
    }
}

/// The memory that one thread meshes in, holding the last block's samples and triangles.
#[derive(Default)]
pub(crate) struct Workbench {
    pub samples: Samples,
    pub mesh: Mesh,
    mesher: Mesher,
    nested_mesher: NestedMesher,
    /// Of a chunk's own level and the two above it.
    nested_samples: [Samples; 3],
}

thread_local! {
    static WORKBENCH: Cell<Option<Box<Workbench>>> = const { Cell::new(None) };
}

impl Workbench {
    /// Lends this thread's workbench. It is taken out meanwhile, so a layer may query a world.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut bench = WORKBENCH.take().unwrap_or_default();
        let result = work(&mut bench);
        WORKBENCH.set(Some(bench));
        result
    }

    pub fn mesh(&mut self, world: &World, columns: &Columns, block: Block) {
        columns.sample(block, &mut self.samples);
        self.mesher.mesh(&self.samples, world.settings.placement, &mut self.mesh);
    }

    /// Meshes a chunk to meet other levels, from its own columns and those of the two levels above it.
    pub fn nest(
        &mut self,
        world: &World,
        columns: [&Columns; 3],
        [coats, parent_coats]: &[Coats; 2],
        mut block: Block,
    ) -> Option<NestedMesh> {
        for (columns, samples) in columns.into_iter().zip(&mut self.nested_samples) {
            columns.sample(block, samples);
            block = block.coarser();
        }
        let Self { nested_mesher: mesher, nested_samples: samples, .. } = self;
        let mut nested = mesher.mesh(samples, world.settings.placement, |points| world.surfaces(coats, points))?;
        mesher.paint_parents(&mut nested, &samples[1], |points| world.surfaces(parent_coats, points));
        Some(nested)
    }
}

impl World {
    /// The meshes of every chunk in `region` that has ground, made on all threads of the current
    /// rayon pool. Collecting them gives the same order for any number of threads.
    pub fn meshes(&self, region: Region) -> impl ParallelIterator<Item = ChunkMesh> {
        let [across, down] = region.square_counts(CHUNK_CELLS);
        let offsets = (0..down).into_par_iter().flat_map(move |z| (0..across).into_par_iter().map(move |x| [x, z]));
        offsets.flat_map_iter(move |offset| self.mesh_grid(region.square(CHUNK_CELLS, offset).1.grid()))
    }

    /// The meshes of the chunks above and below `index` (x, z) that have ground, lowest first.
    pub fn mesh_column(&self, index: [i64; 2], level: u32) -> Vec<ChunkMesh> {
        self.mesh_grid(Grid::chunk(self.cell_size(level), index))
    }

    /// The paint over `area`, as finely as the world samples it or as `cell_size` can show.
    pub fn coats(&self, area: Rect, cell_size: f64) -> Coats {
        self.field.coats(Grid::covering(cell_size.max(self.settings.surface_resolution), area, 0))
    }

    /// [`World::coats`] over some columns and `margin` metres around them, from their own work where that serves.
    pub fn coats_over(&self, columns: &Columns, margin: f64) -> Coats {
        let grid = columns.grid();
        if margin == 0.0 && self.settings.surface_resolution <= grid.spacing {
            return columns.coats();
        }
        self.coats(grid.rect().padded(margin), grid.spacing)
    }

    /// Paints points that lie under `coats`.
    pub fn surfaces(&self, coats: &Coats, points: &[SurfacePoint]) -> Vec<Surface> {
        let mut surfaces = coats.resolve(self.settings.base_material, points);
        if self.settings.placement == Placement::Cubic {
            surfaces.iter_mut().for_each(|surface| surface.weights = [u8::MAX, 0, 0, 0]);
        }
        surfaces
    }

    /// The paint under every vertex that some columns can give.
    pub(crate) fn mesh_coats(&self, columns: &Columns) -> Coats {
        let grid = columns.grid();
        self.coats_over(columns, self.field.stray_cells(grid.rect(), grid.spacing) as f64 * grid.spacing)
    }

    fn mesh_grid(&self, grid: Grid) -> Vec<ChunkMesh> {
        let (columns, mut coats) = (self.field.columns(grid), None);
        let mesh_block = |block| {
            Workbench::with(|bench| {
                bench.mesh(self, &columns, block);
                if bench.mesh.triangles.is_empty() {
                    return None;
                }
                let points = bench.mesh.surface_points(&bench.samples, self.settings.placement);
                let coats = coats.get_or_insert_with(|| self.mesh_coats(&columns));
                let mut surfaces = self.surfaces(coats, &points);
                share_materials(&mut bench.mesh, &mut surfaces);
                Some(ChunkMesh { block, mesh: std::mem::take(&mut bench.mesh), surfaces })
            })
        };
        columns.surface_blocks().into_iter().filter_map(mesh_block).collect()
    }
}
