//! `build.json`: what a build's folder holds, for people, scripts and the next build.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use landwright::output::{STAGED_PREFIX, StagedFile};
use landwright::{Error, Region};
use serde::{Deserialize, Serialize};

pub const SINGLE_FILE: &str = "terrain.glb";
pub const OVERVIEW_FILE: &str = "overview.png";
const TILE_FOLDER: &str = "tiles";
const RECORD_FILE: &str = "build.json";
const EARLIER_FOLDER: &str = ".landwright-earlier";
const GENERATOR: &str = "landwright";

#[derive(Clone, Deserialize, Serialize)]
pub struct Record {
    generator: String,
    /// False while the build runs, and so after it is killed.
    complete: bool,
    lod: u32,
    cell_size: f64,
    region: [f64; 4],
    /// Metres along a tile's side, if there are tiles.
    tile_size: Option<f64>,
    /// Whom it was streamed for. `lod` is then the finest of its levels.
    #[serde(skip_serializing_if = "Option::is_none")]
    viewer: Option<[f64; 3]>,
}

pub fn tile_path(folder: &Path, [x, z]: [i64; 2]) -> PathBuf {
    folder.join(TILE_FOLDER).join(format!("terrain_{x}_{z}.glb"))
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The tiles in a build's folder.
fn tiles_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_tile = |path: &PathBuf| {
        let index = || {
            let (x, z) = path.file_stem()?.to_str()?.strip_prefix("terrain_")?.split_once('_')?;
            Some([x.parse().ok()?, z.parse().ok()?])
        };
        index().is_some_and(|index| tile_path(folder, index) == *path)
    };
    files_in(&folder.join(TILE_FOLDER)).filter(is_tile)
}

/// Deletes the unpublished files that a killed build left.
pub fn sweep(folder: &Path) {
    let is_staged =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(STAGED_PREFIX));
    files_in(folder)
        .chain(files_in(&folder.join(TILE_FOLDER)))
        .filter(is_staged)
        .for_each(|path| drop(fs::remove_file(path)));
}

impl Record {
    pub fn new(lod: u32, region: Region, tile_cells: Option<usize>, viewer: Option<[f64; 3]>) -> Self {
        let (cell_size, region) = (region.cell_size(), region.area().corners());
        Self {
            generator: GENERATOR.into(),
            complete: false,
            lod,
            cell_size,
            region,
            tile_size: tile_cells.map(|cells| cells as f64 * cell_size),
            viewer,
        }
    }

    /// Refuses a folder in which someone else's file has a name that builds use.
    pub fn check_folder(folder: &Path) -> Result<(), Error> {
        let bytes = fs::read(folder.join(RECORD_FILE)).unwrap_or_default();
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
            None => Ok(()),
        }
    }

    pub fn terrain_path(&self, folder: &Path) -> PathBuf {
        folder.join(if self.tile_size.is_some() { TILE_FOLDER } else { SINGLE_FILE })
    }

    pub fn write(&self, folder: &Path, complete: bool) -> Result<(), Error> {
        let contents = |file: &mut dyn Write| {
            serde_json::to_writer_pretty(&mut *file, &Self { complete, ..self.clone() })?;
            writeln!(file)
        };
        StagedFile::write(&folder.join(RECORD_FILE), contents)?.publish()
    }
}

/// The files in a folder that have a build's names, with the record last.
fn build_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let named = [SINGLE_FILE, OVERVIEW_FILE, RECORD_FILE].map(|name| folder.join(name));
    tiles_in(folder).chain(named.into_iter().filter(|path| path.exists()))
}

fn move_build(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.join(TILE_FOLDER))?;
    let moved = |path: PathBuf| fs::rename(&path, to.join(path.strip_prefix(from).expect("it was found there")));
    build_files(from).try_for_each(moved)
}

/// An earlier build, hidden while a new one takes its place. It is deleted when this is dropped.
pub struct SetAside<'a> {
    folder: &'a Path,
    hidden: PathBuf,
}

impl<'a> SetAside<'a> {
    pub fn new(folder: &'a Path) -> Result<Self, Error> {
        let earlier = Self { folder, hidden: folder.join(EARLIER_FOLDER) };
        // What a killed build had set aside is two builds old by now.
        drop(fs::remove_dir_all(&earlier.hidden));
        move_build(folder, &earlier.hidden)
            .inspect_err(|_| drop(move_build(&earlier.hidden, folder)))
            .map_err(Error::io(folder))?;
        Ok(earlier)
    }

    /// Deletes the new build and brings the earlier one back, as far as that can be done.
    pub fn restore(&self) {
        build_files(self.folder).for_each(|path| drop(fs::remove_file(path)));
        drop(move_build(&self.hidden, self.folder));
    }
}

impl Drop for SetAside<'_> {
    fn drop(&mut self) {
        drop(fs::remove_dir_all(&self.hidden));
        // This fails, as it should, if the folder has files.
        drop(fs::remove_dir(self.folder.join(TILE_FOLDER)));
    }
}
