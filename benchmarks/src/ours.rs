//! Landwright's side of each case.

use std::hint::black_box;

use landwright_field::{Block, Coats, Grid, Samples};
use landwright_mesh::{LodMesh, Mesh, Mesher, Neighbours, NestedMesher, Placement};
use rayon::prelude::*;

use crate::cases::{Case, Job};
use crate::scene;

pub fn job(case: Case) -> Job {
    match case {
        Case::Mesh => {
            let (chunks, mut mesher, mut mesh) = (scene::typical_chunks(), Mesher::default(), Mesh::default());
            Box::new(move || {
                let triangles = |samples| {
                    mesher.mesh(samples, Placement::Smooth, &mut mesh);
                    black_box(&mesh).triangles.len()
                };
                chunks.iter().map(triangles).sum()
            })
        }
        Case::StreamedMesh => {
            let (chunks, mut mesher, mut mesh) = (scene::painted_chunks(), NestedMesher::default(), LodMesh::default());
            Box::new(move || {
                let triangles = |(samples, coats): &(_, Coats)| {
                    let nested = mesher
                        .mesh(samples, Placement::Smooth, |points| coats.resolve(0, points))
                        .expect("it has ground");
                    // One side is coarser, and the one at right angles to it finer.
                    nested.close(nested.seams(Neighbours { coarser: 0b10, finer: 0b100 }), &mut mesh);
                    black_box(&mesh).triangles.len()
                };
                chunks.iter().map(triangles).sum()
            })
        }
        Case::Noise { side, wavelength } => {
            let (noise, mut values) = (scene::noise(wavelength), vec![0.0; side.pow(3)]);
            Box::new(move || {
                let samples = |index: usize| {
                    let at = 32 * index as i64;
                    let grid = Grid { spacing: 1.0, min: [at, -at], size: [side; 2] };
                    noise.fill(&Block { grid, bottom: at, planes: side }, &mut values);
                    black_box(&values).len()
                };
                (0..scene::BATCH).map(samples).sum()
            })
        }
        Case::Region { threads } => {
            let (field, pool) = (scene::field(), scene::pool(threads));
            Box::new(move || {
                let scratch = <(Samples, Mesher)>::default;
                let columns = scene::region().into_par_iter().map_init(scratch, |(samples, mesher), index| {
                    let columns = field.columns(Grid::chunk(1.0, index));
                    let meshes = columns.surface_blocks().into_iter().map(|block| {
                        columns.sample(block, samples);
                        let mut mesh = Mesh::default();
                        mesher.mesh(samples, Placement::Smooth, &mut mesh);
                        (mesh.positions, mesh.normals, mesh.triangles)
                    });
                    meshes.collect::<Vec<_>>()
                });
                let meshes: Vec<_> = pool.install(|| columns.collect());
                black_box(&meshes).iter().flatten().map(|(_, _, triangles)| triangles.len()).sum()
            })
        }
    }
}
