//! Density samples in, triangles out: surface nets (Gibson, "Constrained Elastic Surface Nets",
//! 1998) with three vertex placements.
//!
//! Each cell that the surface crosses gets one vertex. Each lattice edge that it crosses gets one
//! quad, which joins the vertices of the four cells around that edge:
//!
//! ```text
//!   +-------+-------+
//!   |   o---|---o   |     + lattice edges, seen end on
//!   +---|---*---|---+     * one that the surface crosses
//!   |   o---|---o   |     o vertices
//!   +-------+-------+
//! ```
//!
//! A block of `n` samples a side owns the edges that start at `0..n-2` along their own axis and lie
//! at `1..n-1` on the other two. Blocks that overlap by two samples therefore own each edge once,
//! and put the vertices that they share at exactly the same place.
//!
//! ```
//! use landwright_field::{Block, Samples};
//! use landwright_mesh::{Mesh, Mesher, Placement};
//!
//! let block = Block::chunk(1.0, [0, 0, 0]);
//! let ball = (0..block.count()).map(|index| {
//!     let [x, y, z] = block.point_of(index).map(|i| i as f32 - 16.0);
//!     (x * x + y * y + z * z).sqrt() - 9.5
//! });
//! let mut mesh = Mesh::default();
//! Mesher::default().mesh(&Samples::from_density(block, ball.collect()), Placement::Smooth, &mut mesh);
//! assert!(mesh.triangles.len() > 3000);
//! ```

mod cells;
mod crossed;
mod cubic;
mod nested;
mod palette;
mod quads;
mod sharp;
mod smooth;
mod weld;

use std::ops::Range;

use cells::Cells;
use fearless_simd::{Level, dispatch};
use glam::Vec3;
use landwright_field::{Samples, SurfacePoint, simd};
pub use nested::{LodMesh, Neighbours, NestedMesh, NestedMesher, Seams};
pub use palette::share_materials;
use quads::Quads;
pub use weld::open_edges;

/// The most samples that a block may have along any side.
pub const MAX_BLOCK_SIDE: usize = 40;

/// Positions are whole multiples of a cell over this, so that moving them by whole cells is exact.
pub const STEPS_PER_CELL: f32 = 16384.0;

/// Where each cell's vertex goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// At the mean of the crossings on the cell's edges, or on the exact edge or corner of a
    /// layer that asks to be sharp.
    #[default]
    Smooth,
    /// At the cell's centre, which makes a cube of each solid sample.
    Cubic,
}

/// Triangles for one block. It is watertight by position: vertices may be split, or unused.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// In cells from the block's first sample.
    pub positions: Vec<[f32; 3]>,
    /// Unit vectors that point into the air.
    pub normals: Vec<[f32; 3]>,
    /// For each vertex, where in the block it was made.
    pub sources: Vec<Source>,
    /// Anticlockwise when seen from the air.
    pub triangles: Vec<[u32; 3]>,
}

/// Ties a vertex to the block's samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source {
    cell: u16,
    sample: u16,
}

impl Source {
    #[inline(always)]
    fn new(cell: usize, sample: usize) -> Self {
        const { assert!(MAX_BLOCK_SIDE.pow(3) <= u16::MAX as usize) };
        Self { cell: cell as u16, sample: sample as u16 }
    }

    /// The index of the least corner of the vertex's cell; see [`Block::point_of`](landwright_field::Block::point_of).
    pub fn cell(self) -> usize {
        self.cell.into()
    }

    /// The index of the sample whose material the vertex shows: the solid one behind its face if
    /// it has just one face, or else the corner of its cell that is nearest to the surface.
    pub fn sample(self) -> usize {
        self.sample.into()
    }
}

impl Mesh {
    /// What is to be painted for a vertex. All vertices of a cube's face give its middle.
    pub fn surface_point(&self, samples: &Samples, placement: Placement, vertex: usize) -> SurfacePoint {
        self.surface_points_of(samples, placement, vertex..vertex + 1)[0]
    }

    /// [`Mesh::surface_point`] for every vertex.
    pub fn surface_points(&self, samples: &Samples, placement: Placement) -> Vec<SurfacePoint> {
        self.surface_points_of(samples, placement, 0..self.positions.len())
    }

    fn surface_points_of(&self, samples: &Samples, placement: Placement, part: Range<usize>) -> Vec<SurfacePoint> {
        let block = *samples.block();
        let (positions, normals, sources) =
            (&self.positions[part.clone()], &self.normals[part.clone()], &self.sources[part]);
        let point = |cells: Vec3, normal: &[f32; 3], source: &Source| SurfacePoint {
            position: block.world_from_cells(cells.as_dvec3()),
            uprightness: normal[1],
            material: samples.material(source.sample()),
        };
        let vertices = normals.iter().zip(sources);
        match placement {
            Placement::Smooth => vertices
                .zip(positions)
                .map(|((normal, source), cells)| point((*cells).into(), normal, source))
                .collect(),
            Placement::Cubic => vertices
                .map(|(normal, source)| {
                    let [x, y, z] = block.point_of(source.sample());
                    point(Vec3::new(x as f32, y as f32, z as f32) + Vec3::from(*normal) * 0.5, normal, source)
                })
                .collect(),
        }
    }

    /// Adds a copy of a vertex, and returns its index.
    fn split_vertex(&mut self, vertex: u32) -> u32 {
        let vertex = vertex as usize;
        self.positions.push(self.positions[vertex]);
        self.normals.push(self.normals[vertex]);
        self.sources.push(self.sources[vertex]);
        self.positions.len() as u32 - 1
    }
}

/// Working memory for meshing. Keep one for each thread.
pub struct Mesher {
    level: Level,
    cells: Cells,
    quads: Quads,
}

impl Default for Mesher {
    fn default() -> Self {
        Self::with_simd(simd::level())
    }
}

impl Mesher {
    /// A mesher that uses one instruction set. All of them give the same bits.
    pub fn with_simd(level: Level) -> Self {
        Self { level, cells: Cells::default(), quads: Quads::default() }
    }

    /// Replaces the contents of `mesh` with the surface of `samples`, whose densities must be finite.
    ///
    /// The surface has open edges only at the block's sides and at the rim of its coverage. It need
    /// not be manifold: where a cell holds two sheets, they share its vertex.
    ///
    /// # Panics
    /// If a side of the block is under 2 samples or over [`MAX_BLOCK_SIDE`].
    pub fn mesh(&mut self, samples: &Samples, placement: Placement, mesh: &mut Mesh) {
        let size = samples.block().size();
        assert!(size.iter().all(|side| (2..=MAX_BLOCK_SIDE).contains(side)), "cannot mesh a block of {size:?}");
        let Self { level, cells, quads } = self;
        dispatch!(*level, simd => cells.find(simd, samples));
        dispatch!(*level, simd => quads.find(simd, samples, cells));
        if placement == Placement::Cubic {
            return cubic::build(samples, cells, quads, mesh);
        }
        dispatch!(*level, simd => smooth::place_vertices(simd, samples.block(), cells, mesh));
        if samples.has_sharp_shapes() {
            let faces = sharp::move_vertices(samples, cells, mesh);
            sharp::triangulate(samples, cells, quads, faces, mesh);
        } else {
            dispatch!(*level, _simd => smooth::triangulate(samples, cells, quads, mesh));
        }
    }

    /// One vertex for each crossed cell, just where smooth placement puts it. Triangles are left as they were.
    fn place_vertices(&mut self, samples: &Samples, mesh: &mut Mesh) {
        let Self { level, cells, .. } = self;
        dispatch!(*level, simd => cells.find(simd, samples));
        dispatch!(*level, simd => smooth::place_vertices(simd, samples.block(), cells, mesh));
        if samples.has_sharp_shapes() {
            sharp::move_vertices(samples, cells, mesh);
        }
    }
}
