//! The files in a world's `sculpt` folder.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

use landwright_sculpt::Sculpt;

use super::Loader;
use crate::Error;
use crate::sculpt::{EXTENSION, FOLDER, LayerName};

/// A layer that is not on disk is held in memory whole.
const MAX_PACKED_BYTES: u64 = 2 << 30;

/// They go on top of all other layers, in the order of their names.
pub fn add_all(loader: &mut Loader) -> Result<(), Error> {
    for (_, name) in loader.files_in(FOLDER, EXTENSION)? {
        let path = loader.files.locate(&name);
        let sculpt = if loader.files.is_on_disk() {
            file_stamp(&path).map_err(Error::io(&path))?.hash(&mut loader.hasher);
            Sculpt::open(&path)?
        } else {
            Sculpt::from_bytes(&path, &loader.read(&name, MAX_PACKED_BYTES)?)?
        };
        loader.world.put_sculpt(LayerName::of(&path), sculpt);
    }
    Ok(())
}

/// Changes when a file does, without reading it.
pub fn file_stamp(path: &Path) -> io::Result<u64> {
    let (metadata, mut hasher) = (path.metadata()?, DefaultHasher::new());
    (metadata.len(), metadata.modified()?).hash(&mut hasher);
    Ok(hasher.finish())
}
