//! Saving a painted map without writing over what another program has saved meanwhile.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use landwright_bricks::{Bricks, Map};

use crate::files::{MAP_FOLDER, WORLD_FILE};
use crate::load::MAX_TEXT_BYTES;
use crate::world::editable_folder;
use crate::{Error, FileSource, Folder, Override, World, batch, map_file};

/// A map as it is on disk.
pub struct Saved {
    folder: Folder,
    map: Map,
    /// The bytes of each of its files, by path.
    files: RefCell<HashMap<String, Vec<u8>>>,
}

/// Reading through it records the map's files.
impl FileSource for Saved {
    fn read(&self, path: &str, max_bytes: u64) -> io::Result<Cow<'_, [u8]>> {
        let bytes = self.folder.read(path, max_bytes)?;
        if Path::new(path).starts_with(MAP_FOLDER) {
            self.files.borrow_mut().insert(path.into(), bytes.to_vec());
        }
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.folder.list(folder)
    }

    fn is_on_disk(&self) -> bool {
        true
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.folder.locate(path)
    }
}

impl Saved {
    pub fn open(path: &Path, overrides: &[Override]) -> Result<(World, Self), Error> {
        let saved = Self { folder: editable_folder(path)?, map: Map::default(), files: RefCell::default() };
        let _turn = saved.folder.take_turn(File::lock_shared);
        let world = World::load(&saved, overrides)?;
        let map = world.bricks().ok_or_else(|| Error::no_bricks(path))?.map().clone();
        Ok((world, Self { map, ..saved }))
    }

    pub fn update(&mut self, bricks: &Bricks) -> Result<(), Error> {
        let patch = self.map.patch_to(bricks.map());
        let regions: HashSet<_> =
            [&self.map, bricks.map()].into_iter().flat_map(|map| map_file::holders(map, patch.regions())).collect();
        let texts: Vec<_> =
            regions.into_iter().map(|region| (map_file::path(region), map_file::text(bricks, region))).collect();

        let _turn = self.folder.take_turn(File::lock).map_err(Error::io(&self.locate(WORLD_FILE)))?;
        for (name, _) in &texts {
            if self.folder.read(name, MAX_TEXT_BYTES).ok().as_deref()
                != self.files.get_mut().get(name).map(Vec::as_slice)
            {
                return Err(Error::Changed { path: self.locate(name).display().to_string() });
            }
        }
        let files: Vec<_> = texts.iter().map(|(name, text)| (&name[MAP_FOLDER.len() + 1..], text.as_deref())).collect();
        if !files.is_empty() {
            batch::replace(&self.locate(MAP_FOLDER), &files).map_err(Error::io(&self.locate(MAP_FOLDER)))?;
        }
        for (name, text) in texts {
            self.files.get_mut().remove(&name);
            self.files.get_mut().extend(text.map(|text| (name, text.into())));
        }
        self.map = bricks.map().clone();
        Ok(())
    }
}
