//! The vertex and index lists of one glTF node.

use std::collections::BTreeMap;

use landwright::field::CHUNK_CELLS;
use landwright::mesh::{LodMesh, STEPS_PER_CELL};
use landwright::stream::Ground;
use landwright::{ChunkMesh, DVec3, Model, Rect, Region, Vec3, World};
use rayon::prelude::*;

use super::NODE_CELLS;

/// 1.5 × 2^52: adding this many steps and taking them away again leaves a whole number of steps.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

#[derive(Default)]
pub struct Part {
    pub name: String,
    pub origin: DVec3,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<[u16; 4]>,
    pub materials: Vec<[u8; 4]>,
    pub weights: Vec<[u8; 4]>,
    pub indices: Indices,
}

pub enum Indices {
    Short(Vec<u16>),
    Long(Vec<u32>),
}

impl Default for Indices {
    fn default() -> Self {
        Self::Short(Vec::new())
    }
}

impl Part {
    /// One part for each cube of [`NODE_CELLS`] above and below `square` that has ground.
    pub fn ground(world: &World, square: Region) -> Vec<Self> {
        let mut cubes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ChunkMesh { block, mesh, surfaces } in world.meshes(square).collect::<Vec<_>>() {
            let (positions, normals, triangles) = (mesh.positions, mesh.normals, mesh.triangles);
            let chunk = LodMesh { block, positions, normals, surfaces, triangles, ..LodMesh::default() };
            cubes.entry(node_of(block.chunk_index())).or_default().push(chunk);
        }
        cubes.into_iter().filter_map(|(index, chunks)| Self::joined(world, "terrain", index, &chunks)).collect()
    }

    /// One part for each cube of [`NODE_CELLS`] at each level.
    pub fn streamed(world: &World, grounds: &[Ground]) -> Vec<Self> {
        let mut cubes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        grounds
            .iter()
            .for_each(|ground| cubes.entry((ground.level(), node_of(ground.chunk()))).or_default().push(ground));
        let part = |((level, index), grounds): (_, Vec<&Ground>)| {
            let chunks: Vec<_> = grounds.into_iter().map(Ground::mesh).collect();
            Self::joined(world, &format!("terrain_lod{level}"), index, &chunks)
        };
        cubes.into_par_iter().filter_map(part).collect()
    }

    pub fn water(area: Rect, level: f64) -> Self {
        let [width, depth] = area.size().as_vec2().into();
        Self {
            name: "water".into(),
            origin: DVec3::new(area.min.x, level, area.min.y),
            positions: vec![[0.0; 3], [0.0, 0.0, depth], [width, 0.0, depth], [width, 0.0, 0.0]],
            normals: vec![[0.0, 1.0, 0.0]; 4],
            indices: Indices::Short(vec![0, 1, 2, 2, 3, 0]),
            ..Self::default()
        }
    }

    /// With flat faces.
    pub fn model(Model { name, mesh, .. }: &Model) -> Self {
        let mut part = Self { name: format!("prop_{name}"), ..Self::default() };
        for ([a, b, c], colour) in mesh.triangles.iter().zip(&mesh.colours) {
            part.positions.extend([a, b, c].map(Vec3::to_array));
            part.normals.extend([(b - a).cross(c - a).normalize_or(Vec3::Y).to_array(); 3]);
            part.colours.extend([packed(*colour); 3]);
        }
        Self { indices: Indices::Long((0..part.positions.len() as u32).collect()), ..part }
    }

    pub fn index_count(&self) -> usize {
        match &self.indices {
            Indices::Short(indices) => indices.len(),
            Indices::Long(indices) => indices.len(),
        }
    }

    /// The least and greatest position.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let widen =
            |[min, max]: [Vec3; 2], position: &[f32; 3]| [min.min((*position).into()), max.max((*position).into())];
        self.positions.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widen).map(Vec3::into)
    }

    /// `None` if no triangle is left. The chunks need no morph targets.
    fn joined(world: &World, stem: &str, index: [i64; 3], chunks: &[LodMesh]) -> Option<Self> {
        // Positions are rounded to a power of two that f32 holds across a node. Origin plus position
        // is then exact, so nodes meet bit for bit at any cell size.
        let cell = chunks[0].cell_size();
        let step = f64::from_bits(cell.to_bits() & f64::INFINITY.to_bits()) / f64::from(STEPS_PER_CELL);
        let rounded = |metres: DVec3, step: f64| (metres + step * ROUNDER) - step * ROUNDER;
        let corner = DVec3::from(index.map(|i| i as f64)) * NODE_CELLS as f64 * cell;
        let origin = rounded(corner, step * f64::from(STEPS_PER_CELL) * 16.0);

        let [x, y, z] = index;
        let vertices = chunks.iter().map(|chunk| chunk.positions.len()).sum();
        let mut part = Self {
            name: format!("{stem}_{x}_{y}_{z}"),
            origin,
            positions: Vec::with_capacity(vertices),
            normals: Vec::with_capacity(vertices),
            colours: Vec::with_capacity(vertices),
            materials: Vec::with_capacity(vertices),
            weights: Vec::with_capacity(vertices),
            indices: Indices::default(),
        };
        let mut indices = Vec::with_capacity(chunks.iter().map(|chunk| 3 * chunk.triangles.len()).sum());
        for chunk in chunks {
            let local = |(vertex, cells): (usize, &[f32; 3])| {
                // A vertex that a coarser node shares is rounded as it is there.
                let step = if chunk.is_coarser.get(vertex) == Some(&true) { 2.0 * step } else { step };
                (rounded(chunk.world_point(*cells), step) - origin).as_vec3().into()
            };
            let positions: Vec<[f32; 3]> = chunk.positions.iter().enumerate().map(local).collect();
            let mut renumbered = vec![u32::MAX; positions.len()];
            for triangle in &chunk.triangles {
                let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
                if a == b || b == c || c == a {
                    continue;
                }
                for vertex in triangle.map(|vertex| vertex as usize) {
                    if renumbered[vertex] == u32::MAX {
                        renumbered[vertex] = part.positions.len() as u32;
                        part.push_vertex(world, chunk, vertex, positions[vertex]);
                    }
                    indices.push(renumbered[vertex]);
                }
            }
        }
        // The greatest value of an index's type is reserved.
        part.indices = if part.positions.len() < usize::from(u16::MAX) {
            Indices::Short(indices.into_iter().map(|index| index as u16).collect())
        } else {
            Indices::Long(indices)
        };
        (part.index_count() > 0).then_some(part)
    }

    fn push_vertex(&mut self, world: &World, chunk: &LodMesh, vertex: usize, position: [f32; 3]) {
        let surface = &chunk.surfaces[vertex];
        self.positions.push(position);
        self.normals.push(chunk.normals[vertex]);
        self.colours.push(packed(world.materials().colour(surface)));
        self.materials.push(surface.materials);
        self.weights.push(surface.weights);
    }
}

fn node_of(chunk: [i64; 3]) -> [i64; 3] {
    chunk.map(|index| index.div_euclid((NODE_CELLS / CHUNK_CELLS) as i64))
}

fn packed(colour: Vec3) -> [u16; 4] {
    (colour.extend(1.0) * 65535.0 + 0.5).as_u16vec4().into()
}
