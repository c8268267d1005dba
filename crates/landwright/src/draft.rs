//! New worlds, before they are on disk.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::files::WORLD_FILE;
use crate::load::{self, Decoded};
use crate::output::{OutputFolder, StagedFile};
use crate::{Error, FileSource, MemoryFiles, Override, World};

/// The worlds that come with Landwright.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Example {
    /// A level field to start from.
    Flat,
    /// A mountainous island with caves, an arch and a fort.
    Highlands,
    /// Hills, ranges, lakes and caves without end.
    Endless,
}

impl Example {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Flat, Self::Highlands, Self::Endless];

    /// What `landwright new --example` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Highlands => "highlands",
            Self::Endless => "endless",
        }
    }

    /// Its files.
    pub fn draft(self) -> Draft {
        Draft::from_toml(match self {
            Self::Flat => include_str!("../worlds/flat/world.toml"),
            Self::Highlands => include_str!("../worlds/highlands/world.toml"),
            Self::Endless => include_str!("../worlds/endless/world.toml"),
        })
    }
}

/// A world's files in memory, to be opened or saved.
#[derive(Default)]
pub struct Draft {
    pub(crate) files: DraftFiles,
    pub(crate) notes: Vec<String>,
    /// Spares decoding an imported file a second time.
    pub(crate) decoded: Option<Decoded>,
}

#[derive(Default)]
pub(crate) struct DraftFiles {
    pub contents: MemoryFiles,
    /// Where copied files came from, which is what messages must name.
    pub origins: BTreeMap<String, PathBuf>,
}

impl FileSource for DraftFiles {
    fn read(&self, path: &str, max_bytes: u64) -> io::Result<Cow<'_, [u8]>> {
        self.contents.read(path, max_bytes)
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.origins.get(path).cloned().unwrap_or_else(|| path.into())
    }
}

impl Draft {
    /// A world that is only the text of a `world.toml`.
    pub fn from_toml(text: &str) -> Self {
        let mut draft = Self::default();
        draft.files.contents.0.insert(WORLD_FILE.into(), text.into());
        draft
    }

    /// Opens it without writing anything.
    pub fn open(mut self, overrides: &[Override]) -> Result<World, Error> {
        self.load(overrides)
    }

    /// Writes it, with `overrides` in its `world.toml`, to a folder that is new or empty, and opens it.
    ///
    /// Nothing is written unless the world is valid.
    pub fn save(mut self, folder: &Path, overrides: &[Override]) -> Result<World, Error> {
        // A folder that holds only `.git` and the like counts as empty.
        let is_hidden = |entry: &std::fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        if folder.read_dir().is_ok_and(|entries| entries.flatten().any(|entry| !is_hidden(&entry))) {
            return Err(Error::refused(folder, "the folder is not empty; a new world needs one of its own"));
        }
        let world = self.load(overrides)?;
        let mut files = self.files.contents.0;
        let description = files.remove(WORLD_FILE).expect("the world was read from it");
        let description = load::with_overrides(&description, overrides)?;

        let _folder = OutputFolder::create(folder)?;
        // The folder is a world only once world.toml is in it, so that goes last.
        let files =
            files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).chain([(WORLD_FILE, description.as_bytes())]);
        let staged = files.map(|(name, bytes)| StagedFile::write(&folder.join(name), |file| file.write_all(bytes)));
        staged.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(StagedFile::publish)?;
        Ok(world)
    }

    fn load(&mut self, overrides: &[Override]) -> Result<World, Error> {
        let mut world = load::world(&self.files, overrides, self.decoded.take())?;
        world.notes.retain(|note| !self.notes.contains(note));
        world.notes.splice(0..0, self.notes.drain(..));
        Ok(world)
    }
}
