//! The terrain that both sides make: hills with caves.

use landwright_field::layers::{CaveStyle, Caves, NoiseHeights};
use landwright_field::{Block, Field, Grid, HeightBlend, Layer, Noise, Samples, VolumeBlend};
use landwright_mesh::{Mesh, Mesher, Placement};

/// Different chunks in one timed run, so that neither side's branches are learnt by heart.
pub const BATCH: usize = 16;
pub const REGION_CHUNKS: i64 = 16;
pub const OCTAVES: u32 = 4;
pub const HILL_WAVELENGTH: f64 = 128.0;
pub const HILL_AMPLITUDE: f32 = 40.0;
pub const CAVE_WAVELENGTH: f64 = 32.0;
pub const CAVE_THRESHOLD: f32 = 0.35;
pub const CAVE_DEPTH: f32 = 64.0;

pub fn noise(wavelength: f64) -> Noise {
    Noise { seed: 1, wavelength, octaves: OCTAVES, ..Noise::default() }
}

pub fn field() -> Field {
    let hills = NoiseHeights { noise: noise(HILL_WAVELENGTH), amplitude: HILL_AMPLITUDE, height: 0.0 };
    let style = CaveStyle::Caverns { threshold: CAVE_THRESHOLD };
    let caves = Caves { noise: noise(CAVE_WAVELENGTH), style, roof: None, depth: CAVE_DEPTH };
    let mut field = Field::default();
    field.push(Layer::heights(hills, HeightBlend::Replace));
    field.push(Layer::volume(caves, VolumeBlend::Subtract { fillet: 0.0 }));
    field
}

/// The (x, z) of each column of chunks in the region.
pub fn region() -> Vec<[i64; 2]> {
    (0..REGION_CHUNKS).flat_map(|z| (0..REGION_CHUNKS).map(move |x| [x, z])).collect()
}

/// Whole chunks through the hills' surface, of about 2,900 triangles each.
pub fn typical_chunks() -> Vec<Samples> {
    let (field, mut mesher, mut mesh) = (field(), Mesher::default(), Mesh::default());
    let chunks = region().into_iter().flat_map(|[x, z]| [[x, -1, z], [x, 0, z]]).map(|[x, y, z]| {
        let mut samples = Samples::default();
        field.columns(Grid::chunk(1.0, [x, z])).sample(Block::chunk(1.0, [x, y, z]), &mut samples);
        samples
    });
    let typical = chunks.filter(|samples| {
        mesher.mesh(samples, Placement::Smooth, &mut mesh);
        (2500..3300).contains(&mesh.triangles.len())
    });
    let chunks: Vec<_> = typical.take(BATCH).collect();
    assert_eq!(chunks.len(), BATCH);
    chunks
}

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
}
