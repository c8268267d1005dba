//! Coarse tiles of the field, which outlive one drawing.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

use landwright::field::{Grid, Samples, indices_between};
use landwright::output::StagedFile;
use landwright::{Error, I64Vec2, Tops, World};
use rayon::prelude::*;

use super::relief::Relief;

/// Pixels along a tile's side.
const SIDE: usize = 32;
/// With the ring that its slopes need.
const PIXELS: usize = (SIDE + 2) * (SIDE + 2);
/// A key, then the heights, then the colours.
const TILE_BYTES: usize = 8 + 7 * PIXELS;

/// The ground under the last map that was drawn, in tiles.
///
/// A tile's key is a hash of its place and scale, of the program and the world's files, and of the painted map
/// around it. Painting therefore spoils only the tiles nearby, and none is ever stale. Layers
/// that a program adds itself are not in the key, so start afresh after adding one.
#[derive(Default)]
pub struct MapTiles {
    by_key: HashMap<u64, Relief>,
    sampled: usize,
}

impl MapTiles {
    /// How many tiles the last drawing had to sample.
    pub fn sampled(&self) -> usize {
        self.sampled
    }

    /// How many it took from the one before.
    pub fn reused(&self) -> usize {
        self.by_key.len() - self.sampled
    }

    /// Reads what [`MapTiles::stage`] wrote on this machine.
    pub fn read(path: &Path) -> io::Result<Self> {
        let bytes = std::fs::read(path)?;
        let (tiles, []) = bytes.as_chunks::<TILE_BYTES>() else { return Err(io::ErrorKind::InvalidData.into()) };
        let tile = |bytes: &[u8; TILE_BYTES]| {
            let (key, (heights, colours)) = (&bytes[..8], bytes[8..].split_at(4 * PIXELS));
            let (heights, colours) = (bytemuck::pod_collect_to_vec(heights), colours.as_chunks().0.into());
            (bytemuck::pod_read_unaligned(key), Relief { tops: Tops { grid: Grid::default(), heights }, colours })
        };
        Ok(Self { by_key: tiles.iter().map(tile).collect(), sampled: 0 })
    }

    /// Writes them to a file that is yet to be published at `path`.
    pub fn stage(&self, path: &Path) -> Result<StagedFile, Error> {
        StagedFile::write(path, |file| {
            self.by_key.iter().try_for_each(|(key, Relief { tops, colours })| {
                [&key.to_ne_bytes(), bytemuck::cast_slice(&tops.heights), colours.as_flattened()]
                    .iter()
                    .try_for_each(|bytes| file.write_all(bytes))
            })
        })
    }

    /// Keeps or samples the tiles under `grid`, and drops the rest.
    pub(super) fn update(&mut self, world: &World, grid: Grid) {
        let first = I64Vec2::from(grid.min);
        let last = first + I64Vec2::from(grid.size.map(|side| side as i64 - 1));
        let [first, last] = [first, last].map(|pixel| pixel.div_euclid(I64Vec2::splat(SIDE as i64)));
        let indices = indices_between(first, last);
        let grids: Vec<_> =
            indices.map(|index| Grid { min: (index * SIDE as i64 - 1).into(), size: [SIDE + 2; 2], ..grid }).collect();
        let keyed: Vec<_> = grids.into_par_iter().map(|grid| (key(world, &grid), grid)).collect();

        // Only a world of bricks has a fingerprint of all its files.
        let mut earlier = std::mem::take(&mut self.by_key);
        earlier.retain(|_, _| world.bricks().is_some());
        let mut missing = Vec::new();
        for (key, grid) in keyed {
            match earlier.remove(&key) {
                Some(relief) => _ = self.by_key.insert(key, Relief { tops: Tops { grid, ..relief.tops }, ..relief }),
                None => missing.push((key, grid)),
            }
        }
        self.sampled = missing.len();
        let sample = |samples: &mut Samples, (key, grid)| (key, Relief::sample(world, grid, samples));
        self.by_key.par_extend(missing.into_par_iter().map_init(Samples::default, sample));
    }

    /// The ground under the grid that they were last updated for.
    pub(super) fn relief(&self, grid: Grid) -> Relief {
        let mut relief = Relief::blank(grid);
        for tile in self.by_key.values() {
            let part =
                grid.crop(tile.tops.grid.rect().padded(-0.5 * grid.spacing)).expect("each tile lies under the grid");
            relief.copy_from(tile, &part);
        }
        relief
    }
}

fn key(world: &World, grid: &Grid) -> u64 {
    static PROGRAM_BUILT: LazyLock<Option<SystemTime>> =
        LazyLock::new(|| std::env::current_exe().and_then(|path| path.metadata()?.modified()).ok());
    let mut hasher = DefaultHasher::new();
    (*PROGRAM_BUILT, world.fingerprint(), grid.spacing.to_bits(), grid.min).hash(&mut hasher);
    world.bricks().map(|bricks| bricks.fingerprint(grid.rect())).hash(&mut hasher);
    hasher.finish()
}
