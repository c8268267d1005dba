//! `build.json`: what a build's folder holds, for people, scripts and the next build.

use std::path::{Path, PathBuf};

use landwright::output::{STAGED_PREFIX, StagedFile};
use landwright::{Error, Region};
use serde::{Deserialize, Serialize};

pub const SINGLE_FILE: &str = "terrain.glb";
pub const OVERVIEW_FILE: &str = "overview.png";
const TILE_FOLDER: &str = "tiles";
const RECORD_FILE: &str = "build.json";
const GENERATOR: &str = "landwright";

#[derive(Deserialize, Serialize)]
pub struct Record {
    generator: String,
    lod: u32,
    cell_size: f64,
    region: [f64; 4],
    /// Metres along a tile's side, if there are tiles.
    tile_size: Option<f64>,
}

pub fn tile_path(folder: &Path, [x, z]: [i64; 2]) -> PathBuf {
    folder.join(TILE_FOLDER).join(format!("terrain_{x}_{z}.glb"))
}

/// The tiles in a build's folder, and any that a killed build left unfinished.
fn tiles_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_tile = |path: &PathBuf| {
        let index = || {
            let (x, z) = path.file_stem()?.to_str()?.strip_prefix("terrain_")?.split_once('_')?;
            Some([x.parse().ok()?, z.parse().ok()?])
        };
        let is_staged = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(STAGED_PREFIX));
        is_staged || index().is_some_and(|index| tile_path(folder, index) == *path)
    };
    folder.join(TILE_FOLDER).read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_tile)
}

impl Record {
    pub fn new(lod: u32, region: Region, tile_cells: Option<usize>) -> Self {
        let (cell_size, region) = (region.cell_size(), region.area().corners());
        Self {
            generator: GENERATOR.into(),
            lod,
            cell_size,
            region,
            tile_size: tile_cells.map(|cells| cells as f64 * cell_size),
        }
    }

    /// The record of an earlier build. It is an error if someone else's file has a name that builds use.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let bytes = std::fs::read(folder.join(RECORD_FILE)).unwrap_or_default();
        let record = serde_json::from_slice::<Self>(&bytes).ok().filter(|record| record.generator == GENERATOR);
        let is_tiled = record.as_ref().map(|record| record.tile_size.is_some());
        let foreign = match is_tiled {
            None => &[RECORD_FILE, OVERVIEW_FILE, SINGLE_FILE][..],
            Some(true) => &[SINGLE_FILE],
            Some(false) => &[],
        };
        let foreign_tiles = tiles_in(folder).filter(|_| is_tiled != Some(true));
        match foreign.iter().map(|name| folder.join(name)).chain(foreign_tiles).find(|path| path.exists()) {
            Some(path) => Err(Error::refused(
                path,
                "no build made this file, so it is not replaced; move it, or choose another folder",
            )),
            None => Ok(record),
        }
    }

    pub fn terrain_path(&self, folder: &Path) -> PathBuf {
        folder.join(if self.tile_size.is_some() { TILE_FOLDER } else { SINGLE_FILE })
    }

    pub fn stage(&self, folder: &Path) -> Result<StagedFile, Error> {
        StagedFile::write(&folder.join(RECORD_FILE), |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            writeln!(file)
        })
    }

    /// What cannot be removed is left; it can do no harm.
    pub fn remove_tiles(&self, folder: &Path) {
        if self.tile_size.is_some() {
            tiles_in(folder).for_each(|tile| drop(std::fs::remove_file(tile)));
            drop(std::fs::remove_dir(folder.join(TILE_FOLDER)));
        }
    }

    pub fn remove_all(&self, folder: &Path) {
        self.remove_tiles(folder);
        [SINGLE_FILE, OVERVIEW_FILE, RECORD_FILE]
            .into_iter()
            .for_each(|name| drop(std::fs::remove_file(folder.join(name))));
    }
}
