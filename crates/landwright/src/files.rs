//! Where a world's files come from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::batch;

/// The file that describes a world.
pub(crate) const WORLD_FILE: &str = "world.toml";

/// The folder of a world that holds its painted map.
pub(crate) const MAP_FOLDER: &str = "map";

/// Gives the files of one world: from a folder, from memory, or from an engine's pack.
pub trait FileSource {
    /// The bytes of the file at `path`, which is relative to the world and uses `/`.
    ///
    /// A file of over `max_bytes` should be refused without being read.
    fn read(&self, path: &str, max_bytes: u64) -> io::Result<Cow<'_, [u8]>>;

    /// The names of the files in a folder, in any order. A folder that is missing has none.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;

    /// Whether [`FileSource::locate`] gives paths that can be opened, so that large files need not be read whole.
    fn is_on_disk(&self) -> bool {
        false
    }

    /// How messages name the file at `path`.
    fn locate(&self, path: &str) -> PathBuf {
        path.into()
    }
}

/// The files in a folder on disk.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// Programs that open or save one world at the same time take turns, until this is dropped.
    pub(crate) fn take_turn(&self, lock: fn(&File) -> io::Result<()>) -> io::Result<File> {
        File::open(self.locate(WORLD_FILE)).and_then(|file| lock(&file).map(|()| file))
    }
}

/// Files that a killed save had not yet moved into place are read where they are.
impl FileSource for Folder {
    fn read(&self, path: &str, max_bytes: u64) -> io::Result<Cow<'_, [u8]>> {
        let located = self.locate(path);
        let pending = Path::new(path).starts_with(MAP_FOLDER).then(|| batch::pending_file(&located)).flatten();
        match pending.map(|path| read_file(&path, max_bytes)).transpose()? {
            Some(bytes) if bytes.is_empty() => Err(io::ErrorKind::NotFound.into()),
            Some(bytes) => Ok(bytes.into()),
            None => read_file(&located, max_bytes).map(Cow::Owned),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let mut names = batch::names_in(&self.locate(folder))?;
        for (name, is_deleted) in batch::pending(&self.locate(folder))? {
            names.retain(|own| *own != name);
            names.extend((!is_deleted).then_some(name));
        }
        Ok(names)
    }

    fn is_on_disk(&self) -> bool {
        true
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.0.join(path)
    }
}

/// Files in memory, by relative path.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(pub BTreeMap<String, Vec<u8>>);

impl FileSource for MemoryFiles {
    fn read(&self, path: &str, _max_bytes: u64) -> io::Result<Cow<'_, [u8]>> {
        self.0.get(path).map(Cow::from).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let names = self.0.keys().filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/'));
        Ok(names.filter(|name| !name.contains('/')).map(String::from).collect())
    }
}

/// The bytes of a plain file. One of over `max_bytes` is refused without being read.
pub fn read_file(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a plain file"));
    }
    if metadata.len() > max_bytes {
        let cause = format!("{} bytes is too large; the limit for such a file is {max_bytes}", metadata.len());
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    std::fs::read(path)
}
