//! The chunks of ground on the GPU.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use landwright::field::math::derive_seed;
use landwright::mesh::LodMesh;
use landwright::stream::{Ground, PieceId};
use landwright::{Materials, Ranges, Surface};

use crate::camera::{Bounds, Sight};
use crate::gpu::{Bound, Gpu, Lease, Pass, Pool, Recipe, Slots, batches};
use crate::materials::packed_colour;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    owner: u32,
    goal: Vec3,
    normals: [[i8; 2]; 2],
    materials: [u8; 4],
    weights: [u8; 4],
    goal_weights: [u8; 4],
    colour: [u8; 4],
    goal_colour: [u8; 4],
}

pub const VERTEX_WORDS: usize = size_of::<Vertex>() / 4;

const VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Uint32, 2 => Float32x3, 3 => Uint32, 4 => Uint32, 5 => Uint32, 6 => Uint32, 7 => Uint32, 8 => Uint32
    ],
};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ChunkRow {
    corner: Vec3,
    cells_per_step: f32,
    anchor: Vec3,
    finest_cell: f32,
    morph: [Vec2; 2],
    name: [f32; 4],
}

struct Chunk {
    /// Its vertices, and then its indices.
    lease: Lease,
    indices: Range<u32>,
    bounds: Bounds,
    /// Its origin, in the finest level's cells.
    corner: DVec3,
    finest_cell: f64,
    level: u32,
    name: f32,
    has_grass: bool,
}

/// How the ground is drawn in a pass.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Shaded,
    Wireframe,
    Turf,
    Depth,
}

pub struct Chunks {
    pool: Pool,
    slots: Slots<Chunk>,
    mesh: LodMesh,
    words: Vec<u32>,
}

impl Default for Chunks {
    fn default() -> Self {
        Self {
            pool: Pool::new::<Vertex>(32 << 20),
            slots: Slots::default(),
            mesh: LodMesh::default(),
            words: Vec::new(),
        }
    }
}

/// A unit vector as a point of an unfolded octahedron.
fn folded(normal: [f32; 3]) -> [i8; 2] {
    let normal = Vec3::from(normal) / Vec3::from(normal).abs().element_sum();
    let flat = normal.xz() + normal.xz().signum() * (-normal.y).max(0.0);
    (flat * 127.0 + 128.5).to_array().map(|steps| (steps as i32 - 128) as i8)
}

/// A surface's weights for the materials that `own` lists. What those cannot give stays as in `own`.
fn weights_of(surface: &Surface, own: &Surface) -> [u8; 4] {
    if surface.materials == own.materials {
        return surface.weights;
    }
    let mut weights = [0; 4];
    for (material, weight) in surface.shares() {
        own.materials.iter().position(|id| *id == material).into_iter().for_each(|slot| weights[slot] += weight);
    }
    let missing = u16::from(u8::MAX - weights.iter().sum::<u8>());
    std::array::from_fn(|slot| weights[slot] + (missing * u16::from(own.weights[slot]) / 255) as u8)
}

impl Chunks {
    /// Returns how many bytes it uploaded.
    pub fn add(&mut self, gpu: &Gpu, id: PieceId, ground: &Ground, materials: &Materials) -> usize {
        let Self { pool, slots, mesh, words } = self;
        ground.write_mesh(mesh);
        let lease = pool.lease(gpu, mesh.positions.len() * size_of::<Vertex>() + size_of_val(&mesh.triangles[..]));
        // Neighbouring vertices mostly have the same surface.
        let mut last = None;
        let mut colour_of = |surface| {
            last.insert(
                last.filter(|(own, _)| *own == surface)
                    .unwrap_or_else(|| (surface, packed_colour(materials, &surface))),
            )
            .1
        };
        slots.insert(id, |slot| {
            words.clear();
            for (index, coarser) in ground.coarser_surfaces().enumerate() {
                let (surface, is_coarser) = (mesh.surfaces[index], mesh.is_coarser[index]);
                let goal_weights = weights_of(&coarser, &surface);
                words.extend(bytemuck::cast::<_, [u32; VERTEX_WORDS]>(Vertex {
                    position: mesh.positions[index].into(),
                    owner: 2 * slot + u32::from(is_coarser),
                    goal: mesh.targets[index].into(),
                    normals: [folded(mesh.normals[index]), folded(mesh.target_normals[index])],
                    materials: surface.materials,
                    weights: if is_coarser { goal_weights } else { surface.weights },
                    goal_weights,
                    colour: colour_of(if is_coarser { coarser } else { surface }),
                    goal_colour: colour_of(coarser),
                }));
            }
            let first = VERTEX_WORDS as u32 * lease.records.start + words.len() as u32;
            words.extend(mesh.triangles.as_flattened().iter().map(|index| index + lease.records.start));
            pool.write(gpu, &lease, bytemuck::cast_slice(words));
            let points =
                mesh.positions.iter().chain(&mesh.targets).map(|cells| Vec3::from(*cells) * mesh.cell_size() as f32);
            let (level, steps) = (ground.level(), f64::from(1 << ground.level()));
            Chunk {
                indices: first..first + 3 * mesh.triangles.len() as u32,
                lease,
                bounds: Bounds::around(mesh.origin(), points),
                corner: DVec3::from(mesh.block.min().map(|index| index as f64)) * steps,
                finest_cell: mesh.cell_size() / steps,
                level,
                has_grass: mesh
                    .surfaces
                    .iter()
                    .flat_map(Surface::shares)
                    .any(|(id, _)| materials.finishes().get(usize::from(id)).is_some_and(|own| own.grass > 0.0)),
                name: ground.chunk().into_iter().fold(level.into(), |seed, index| derive_seed(seed, index as u64))
                    as u16 as f32
                    / 65536.0,
            }
        });
        size_of_val(&words[..])
    }

    pub fn set_shown(&mut self, id: PieceId, is_shown: bool) -> Option<Bounds> {
        self.slots.set_shown(id, is_shown).map(|chunk| chunk.bounds)
    }

    pub fn remove(&mut self, id: PieceId) {
        self.slots.remove(id).into_iter().for_each(|chunk| self.pool.release(chunk.lease));
    }

    pub fn bytes(&self) -> u64 {
        self.pool.bytes()
    }

    /// The boxes of those that are shown and have a material with grass.
    pub fn grassy(&self) -> impl Iterator<Item = &Bounds> {
        self.slots.shown().filter(|chunk| chunk.has_grass).map(|chunk| &chunk.bounds)
    }

    pub fn table(&self, eye: DVec3, ranges: &Ranges) -> Vec<ChunkRow> {
        let morph = |level| {
            ranges
                .morph(level)
                .map_or(Vec2::ZERO, |own| Vec2::new(own.start as f32, (own.end - own.start).recip() as f32))
        };
        self.slots.table(|chunk| {
            let anchor = (eye / chunk.finest_cell / 32.0).round() * 32.0;
            ChunkRow {
                corner: (chunk.corner - anchor).as_vec3(),
                cells_per_step: (1 << chunk.level) as f32,
                anchor: (anchor * chunk.finest_cell - eye).as_vec3(),
                finest_cell: chunk.finest_cell as f32,
                morph: [morph(chunk.level), morph(chunk.level + 1)],
                name: [chunk.name; 4],
            }
        })
    }

    pub fn draw(&self, pass: &mut Pass, sight: &Sight, style: Style) {
        let mut seen: Vec<_> = self.slots.shown().filter(|chunk| sight.sees(&chunk.bounds)).collect();
        pass.stats.chunks += if sight.is_camera() { seen.len() as u32 } else { 0 };
        let (vertex, fragment) = match style {
            Style::Shaded => ("ground_vertex", Some("ground_fragment")),
            Style::Wireframe => ("wireframe_vertex", Some("ground_fragment")),
            Style::Turf => ("ground_vertex", Some("turf_fragment")),
            Style::Depth => ("ground_depth_vertex", None),
        };
        let culls_back_faces = matches!(style, Style::Shaded | Style::Wireframe);
        let recipe = Recipe { vertex, fragment, culls_back_faces, ..Recipe::default() };
        for chunks in batches(&mut seen, |chunk| (chunk.bounds.gap(sight.eye).length(), chunk.lease.page)) {
            let (page, runs) = (self.pool.page(chunks[0].lease.page), chunks.iter().map(|chunk| chunk.indices.clone()));
            if style == Style::Wireframe {
                // An indexed vertex cannot know which corner of its triangle it is.
                pass.bind(3, &pass.gpu.group(&[Bound::Storage(&page); 2]));
                pass.follow(Recipe { has_own_group: true, ..recipe });
                runs.for_each(|run| pass.draw(run, 0..1));
            } else {
                pass.raw.set_vertex_buffer(0, page.get());
                pass.raw.set_index_buffer(page.get(), wgpu::IndexFormat::Uint32);
                pass.follow(Recipe { buffers: &[Some(VERTICES)], ..recipe });
                pass.draw_runs(runs.map(|run| (run, 0)));
            }
        }
    }
}
