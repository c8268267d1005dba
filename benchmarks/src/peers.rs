//! The peers' side of each case: fast-surface-nets, quick-noise's grid path and rayon.

use std::hint::black_box;

use fast_surface_nets::ndshape::ConstShape3u32;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use landwright_field::{Block, CHUNK_SAMPLES as SIDE};
use quick_noise::{Fbm, Grid, Perlin};
use rayon::prelude::*;

use crate::cases::{Case, Job};
use crate::scene::{
    self, CAVE_DEPTH, CAVE_THRESHOLD, CAVE_WAVELENGTH, HILL_AMPLITUDE, HILL_WAVELENGTH, OCTAVES,
};

type OwnedMesh = (Vec<[f32; 3]>, Vec<[f32; 3]>, Vec<u32>);

pub fn job(case: Case) -> Job {
    match case {
        Case::Mesh => {
            let (chunks, mut buffer) = (scene::typical_chunks(), SurfaceNetsBuffer::default());
            Box::new(move || {
                chunks.iter().map(|chunk| mesh(chunk.density(), SIDE, &mut buffer)).sum()
            })
        }
        Case::Noise { side, wavelength } => {
            let mut values = vec![0.0; side.pow(3)];
            Box::new(move || {
                let samples = |index: usize| {
                    let at = 32.0 * index as f64;
                    noise_3d([side; 3], [at, -at, at], wavelength, &mut values);
                    black_box(&values).len()
                };
                (0..scene::BATCH).map(samples).sum()
            })
        }
        Case::Region { threads } => {
            let (terrain, pool) = (Terrain::like_ours(), scene::pool(threads));
            Box::new(move || {
                let scratch = || (vec![0.0; SIDE.pow(3)], SurfaceNetsBuffer::default());
                let columns = scene::region()
                    .into_par_iter()
                    .map_init(scratch, |(density, buffer), index| {
                        terrain.mesh_column(index, density, buffer)
                    });
                let meshes: Vec<_> = pool.install(|| columns.collect());
                black_box(&meshes).iter().flatten().map(|(_, _, indices)| indices.len() / 3).sum()
            })
        }
    }
}

/// Meshes the lowest `planes` of a chunk. Its third axis is up, as in our own samples.
fn mesh(density: &[f32], planes: usize, buffer: &mut SurfaceNetsBuffer) -> usize {
    surface_nets(
        density,
        &ConstShape3u32::<34, 34, 34>,
        [0; 3],
        [33, 33, planes as u32 - 1],
        buffer,
    );
    black_box(&buffer).indices.len() / 3
}

fn noise_2d([x, z]: [f64; 2], values: &mut [f32]) {
    let grid = Grid::<2>::new(SIDE, SIDE).sample_position(x, z);
    grid.builder::<Fbm, Perlin>()
        .octaves(OCTAVES as usize)
        .frequency(1.0 / HILL_WAVELENGTH as f32)
        .fill(values);
}

fn noise_3d(size: [usize; 3], [x, z, y]: [f64; 3], wavelength: f64, values: &mut [f32]) {
    let grid = Grid::<3>::new(size[0], size[1], size[2]).sample_position(x, z, y);
    grid.builder::<Fbm, Perlin>()
        .octaves(OCTAVES as usize)
        .frequency(1.0 / wavelength as f32)
        .fill(values);
}

/// The scene in the peer's noise, which has other values than ours, so it is scaled to the same
/// spread. The triangle counts show how alike the two come out.
struct Terrain {
    hill_scale: f32,
    cave_scale: f32,
}

impl Terrain {
    fn like_ours() -> Self {
        let energy =
            |values: &[f32]| values.iter().map(|value| f64::from(value * value)).sum::<f64>();
        let (mut flat, mut solid, mut sums) =
            (vec![0.0; SIDE * SIDE], vec![0.0; SIDE.pow(3)], [0.0; 4]);
        for [x, z] in scene::region() {
            let (block, at) = (Block::chunk(1.0, [x, -1, z]), [x, z, -1].map(|i| 32.0 * i as f64));
            sums[0] += energy(&scene::noise(HILL_WAVELENGTH).grid(&block.grid));
            noise_2d([at[0], at[1]], &mut flat);
            sums[1] += energy(&flat);
            scene::noise(CAVE_WAVELENGTH).fill(&block, &mut solid);
            sums[2] += energy(&solid);
            noise_3d([SIDE; 3], at, CAVE_WAVELENGTH, &mut solid);
            sums[3] += energy(&solid);
        }
        Self {
            hill_scale: (sums[0] / sums[1]).sqrt() as f32,
            cave_scale: (sums[2] / sums[3]).sqrt() as f32,
        }
    }

    /// Heights are found once for each column, and only the planes that can hold surface are
    /// sampled and meshed, just as on our side.
    fn mesh_column(
        &self,
        index: [i64; 2],
        density: &mut [f32],
        buffer: &mut SurfaceNetsBuffer,
    ) -> Vec<OwnedMesh> {
        let [x, z] = index.map(|i| 32.0 * i as f64);
        let mut heights = [0.0; SIDE * SIDE];
        noise_2d([x, z], &mut heights);
        heights.iter_mut().for_each(|height| *height *= self.hill_scale * HILL_AMPLITUDE);
        let low = (heights.into_iter().fold(f32::MAX, f32::min) - CAVE_DEPTH).floor() as i64;
        let high = heights.into_iter().fold(f32::MIN, f32::max).ceil() as i64 + 1;

        let metres = 1.0 / scene::noise(CAVE_WAVELENGTH).steepness();
        let meshes = (low.div_euclid(32)..=(high - 2).div_euclid(32)).map(|chunk| {
            let bottom = low.max(32 * chunk);
            let planes = (high.min(32 * chunk + 33) - bottom + 1) as usize;
            let used = &mut density[..planes * SIDE * SIDE];
            noise_3d([SIDE, SIDE, planes], [x, z, bottom as f64], CAVE_WAVELENGTH, used);
            for (plane, y) in used.chunks_exact_mut(SIDE * SIDE).zip(bottom..) {
                for (value, height) in plane.iter_mut().zip(&heights) {
                    let above = y as f32 - height;
                    let open = (*value * self.cave_scale - CAVE_THRESHOLD) * metres;
                    let cave = if open < above + CAVE_DEPTH { open } else { above + CAVE_DEPTH };
                    *value = if cave > above { cave } else { above };
                }
            }
            mesh(density, planes, buffer);
            (buffer.positions.clone(), buffer.normals.clone(), buffer.indices.clone())
        });
        meshes.collect()
    }
}
