//! The peers' side of each case: fast-surface-nets, quick-noise's grid path and rayon.

use std::hint::black_box;

use fast_surface_nets::ndshape::ConstShape3u32;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use landwright_field::CHUNK_SAMPLES as SIDE;
use landwright_field::math::{max, min};
use quick_noise::{Fbm, Grid, Perlin};
use rayon::prelude::*;

use crate::cases::{Case, Job};
use crate::scene::{self, CAVE_DEPTH, CAVE_THRESHOLD, CAVE_WAVELENGTH, HILL_AMPLITUDE, HILL_WAVELENGTH, OCTAVES};

type OwnedMesh = (Vec<[f32; 3]>, Vec<[f32; 3]>, Vec<u32>);

/// quick-noise is tried both with rows of the size asked for and with rows `padded` to whole vectors.
pub fn job(case: Case, padded: bool) -> Job {
    match case {
        Case::Mesh | Case::StreamedMesh => {
            let (chunks, mut buffer) = (scene::typical_chunks(), SurfaceNetsBuffer::default());
            Box::new(move || chunks.iter().map(|chunk| mesh(chunk.density(), SIDE, &mut buffer)).sum())
        }
        Case::Noise { side, wavelength } => {
            let width = if padded { side.next_multiple_of(8) } else { side };
            let mut values = vec![0.0; width * side * side];
            Box::new(move || {
                let samples = |index: usize| {
                    let at = 32.0 * index as f64;
                    noise_3d([width, side, side], [at, -at, at], wavelength, &mut values);
                    black_box(&values);
                    side.pow(3)
                };
                (0..scene::BATCH).map(samples).sum()
            })
        }
        Case::Region { threads } => {
            let (terrain, pool) = (Terrain::like_ours(padded), scene::pool(threads));
            Box::new(move || pool.install(|| terrain.mesh_region()))
        }
    }
}

/// Meshes the lowest `planes` of a chunk. Its third axis is up, as in our own samples.
fn mesh(density: &[f32], planes: usize, buffer: &mut SurfaceNetsBuffer) -> usize {
    surface_nets(density, &ConstShape3u32::<34, 34, 34>, [0; 3], [33, 33, planes as u32 - 1], buffer);
    black_box(&buffer).indices.len() / 3
}

fn noise_2d([x, z]: [f64; 2], values: &mut [f32]) {
    let grid = Grid::<2>::new(SIDE, SIDE).sample_position(x, z);
    grid.builder::<Fbm, Perlin>().octaves(OCTAVES as usize).frequency(1.0 / HILL_WAVELENGTH as f32).fill(values);
}

fn noise_3d(size: [usize; 3], [x, z, y]: [f64; 3], wavelength: f64, values: &mut [f32]) {
    let grid = Grid::<3>::new(size[0], size[1], size[2]).sample_position(x, z, y);
    grid.builder::<Fbm, Perlin>().octaves(OCTAVES as usize).frequency(1.0 / wavelength as f32).fill(values);
}

/// The scene in the peer's noise, which has other values than ours. Its hills are scaled to the
/// same spread, and its caves until the region has as many triangles.
struct Terrain {
    hill_scale: f32,
    cave_scale: f32,
    padded: bool,
}

#[derive(Default)]
struct Scratch {
    noise: Vec<f32>,
    density: Vec<f32>,
    buffer: SurfaceNetsBuffer,
}

impl Terrain {
    fn like_ours(padded: bool) -> Self {
        let energy = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>();
        let (mut heights, mut ours, mut theirs) = ([0.0; SIDE * SIDE], 0.0, 0.0);
        for index in scene::region() {
            noise_2d(index.map(|i| 32.0 * i as f64), &mut heights);
            theirs += energy(&heights);
            ours += energy(&scene::noise(HILL_WAVELENGTH).grid(&landwright_field::Grid::chunk(1.0, index)));
        }
        let wanted = crate::ours::job(Case::Region { threads: 1 })();
        let with_caves = |cave_scale| Self { hill_scale: (ours / theirs).sqrt(), cave_scale, padded };
        let (mut low, mut high) = (0.5, 3.0);
        for _ in 0..11 {
            let middle = (low + high) / 2.0;
            *(if with_caves(middle).mesh_region() < wanted { &mut low } else { &mut high }) = middle;
        }
        with_caves(low)
    }

    fn mesh_region(&self) -> usize {
        let columns = scene::region()
            .into_par_iter()
            .map_init(Scratch::default, |scratch, index| self.mesh_column(index, scratch));
        let meshes: Vec<_> = columns.collect();
        black_box(&meshes).iter().flatten().map(|(_, _, indices)| indices.len() / 3).sum()
    }

    /// Heights are found once for each column, and only the planes that can hold surface are
    /// sampled and meshed, just as on our side.
    fn mesh_column(&self, index: [i64; 2], Scratch { noise, density, buffer }: &mut Scratch) -> Vec<OwnedMesh> {
        let width = if self.padded { SIDE.next_multiple_of(8) } else { SIDE };
        noise.resize(width * SIDE * SIDE, 0.0);
        density.resize(SIDE.pow(3), 0.0);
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
            let noise = &mut noise[..planes * width * SIDE];
            noise_3d([width, SIDE, planes], [x, z, bottom as f64], CAVE_WAVELENGTH, noise);
            let carve = |out: &mut [f32], noise: &[f32], heights: &[f32], y: i64| {
                for ((out, noise), height) in out.iter_mut().zip(noise).zip(heights) {
                    let (above, open) = (y as f32 - height, (noise * self.cave_scale - CAVE_THRESHOLD) * metres);
                    *out = max(min(open, above + CAVE_DEPTH), above);
                }
            };
            for ((plane, noise), y) in
                density.chunks_exact_mut(SIDE * SIDE).zip(noise.chunks_exact(width * SIDE)).zip(bottom..)
            {
                if self.padded {
                    let rows = plane.as_chunks_mut::<SIDE>().0.iter_mut().zip(heights.as_chunks::<SIDE>().0);
                    rows.zip(noise.chunks_exact(width))
                        .for_each(|((row, heights), noise)| carve(row, &noise[..SIDE], heights, y));
                } else {
                    carve(plane, noise, &heights, y);
                }
            }
            mesh(density, planes, buffer);
            (buffer.positions.clone(), buffer.normals.clone(), buffer.indices.clone())
        });
        meshes.collect()
    }
}
