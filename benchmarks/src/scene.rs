//! The terrain that both sides make: hills with caves.

use landwright_field::layers::{CaveStyle, Caves, NoiseHeights, PaintRule};
use landwright_field::{Band, Block, Coats, Field, Grid, HeightBlend, Layer, Noise, Samples, VolumeBlend};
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

/// The [`typical_chunks`] with the samples of the two levels above, under four materials: one by
/// slope, one by a wandering altitude, and one for the caves' walls.
pub fn painted_chunks() -> Vec<([Samples; 3], Coats)> {
    let (mut field, rule) = (field(), PaintRule { material: 1, altitude: None, wobble: None, uprightness: None });
    field.splice(1..2, vec![field.layers()[1].clone().with_material(3)]);
    field.push(Layer::paint(PaintRule { uprightness: Some(Band::of_slopes(Some(35.0), None, 10.0)), ..rule }));
    let (altitude, wobble) = (Some(Band::of_altitudes(Some(0.0), None, 10.0)), Some((noise(64.0), 8.0)));
    field.push(Layer::paint(PaintRule { material: 2, altitude, wobble, ..rule }));
    let sampled = |block: Block| {
        let mut samples = Samples::default();
        field.columns(block.grid).sample(block, &mut samples);
        samples
    };
    let nest =
        |block: Block| ([block, block.coarser(), block.coarser().coarser()].map(sampled), field.coats(block.grid));
    typical_chunks().iter().map(|samples| nest(*samples.block())).collect()
}

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
}
