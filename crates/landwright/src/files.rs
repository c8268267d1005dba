//! Where a world's files come from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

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

    /// How messages name the file at `path`.
    fn locate(&self, path: &str) -> PathBuf {
        path.into()
    }
}

/// The files in a folder on disk.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl FileSource for Folder {
    fn read(&self, path: &str, max_bytes: u64) -> io::Result<Cow<'_, [u8]>> {
        read_file(&self.locate(path), max_bytes).map(Cow::Owned)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        match self.locate(folder).read_dir() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect(),
        }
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

pub(crate) fn read_file(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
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
