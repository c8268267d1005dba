//! New worlds, before they are on disk.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use glam::IVec2;
use include_dir::{Dir, include_dir};
use landwright_bricks::Bricks;

use crate::files::WORLD_FILE;
use crate::load::{self, Decoded};
use crate::output::{OutputFolder, StagedFile, sync_folder};
use crate::settings::USUAL_FIRST_CELLS;
use crate::{CostModel, Error, FileSource, MemoryFiles, Override, Setting, World, map_file};

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/worlds");

/// The worlds that come with Landwright.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Example {
    /// The starter kit, painted plain.
    Flat,
    /// An island of bricks that shows the whole starter kit.
    Highlands,
    /// Hills, ranges, lakes and caves without end.
    Endless,
    /// A grid of cells for a tactics game, with slopes, pits and spikes.
    Arena,
}

impl Example {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Flat, Self::Highlands, Self::Endless, Self::Arena];

    /// What `landwright new --example` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Highlands => "highlands",
            Self::Endless => "endless",
            Self::Arena => "arena",
        }
    }

    /// Its files.
    pub fn draft(self) -> Draft {
        let mut draft = Draft::default();
        draft.embed(EMBEDDED.get_dir(self.name()).expect("each example has a folder"), self.name());
        match self {
            Self::Flat | Self::Highlands => draft.embed_kit(),
            Self::Endless => {}
            Self::Arena => {
                draft.presets = vec!["cells.border=1.0".parse().expect("it is a key and a value")];
                return draft.with_cells("arena.cells", &[IVec2::new(1, 0), IVec2::new(16, 13)]);
            }
        }
        draft
    }
}

/// A world's files in memory, to be opened or saved.
#[derive(Default)]
pub struct Draft {
    pub(crate) files: DraftFiles,
    pub(crate) notes: Vec<String>,
    /// Spares decoding an imported file a second time.
    pub(crate) decoded: Option<Decoded>,
    pub(crate) is_users_text: bool,
    /// Go before the user's overrides.
    pub(crate) presets: Vec<Override>,
    /// The cells that its markers stand on.
    pub(crate) spawns: Vec<IVec2>,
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

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.contents.list(folder)
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.origins.get(path).cloned().unwrap_or_else(|| path.into())
    }
}

impl Draft {
    /// A world that is only the text of a `world.toml`.
    pub fn from_toml(text: &str) -> Self {
        let mut draft = Self { is_users_text: true, ..Self::default() };
        draft.add_file(WORLD_FILE, text);
        draft
    }

    /// Opens it without writing anything.
    pub fn open(mut self, overrides: &[Override]) -> Result<World, Error> {
        Ok(self.load(overrides)?.0)
    }

    /// Writes it, with `overrides` in its `world.toml`, to a folder that is new or empty, and opens it.
    ///
    /// Nothing is written unless the world is valid and within its budget.
    pub fn save(mut self, folder: &Path, overrides: &[Override]) -> Result<World, Error> {
        // A folder that holds only `.git` and the like counts as empty.
        let is_hidden = |entry: &std::fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        if folder.read_dir().is_ok_and(|entries| entries.flatten().any(|entry| !is_hidden(&entry))) {
            return Err(Error::refused(folder, "the folder is not empty; a new world needs one of its own"));
        }
        let (world, overrides) = self.load(overrides)?;
        CostModel::new(&world).check(world.settings())?;
        let mut files = self.files.contents.0;
        let description = files.remove(WORLD_FILE).expect("the world was read from it");
        let description = load::with_overrides(&description, &overrides)?;

        let _folder = OutputFolder::create(folder)?;
        let stage =
            |name: &str, bytes: &[u8]| StagedFile::write(&folder.join(name), |file| file.write_all(bytes))?.synced();
        let staged = files.iter().map(|(name, bytes)| stage(name, bytes)).collect::<Result<Vec<_>, _>>()?;
        let description = stage(WORLD_FILE, description.as_bytes())?;
        staged.into_iter().try_for_each(StagedFile::publish)?;
        let folders: BTreeSet<_> = files.keys().flat_map(|name| Path::new(name).ancestors().skip(1)).collect();
        folders.into_iter().for_each(|inner| sync_folder(&folder.join(inner)));
        // The folder is a world only once world.toml is in it, so that goes last.
        description.publish()?;
        folder.ancestors().take(2).for_each(sync_folder);
        Ok(world)
    }

    pub(crate) fn add_file(&mut self, name: &str, contents: impl Into<Vec<u8>>) {
        self.files.contents.0.insert(name.into(), contents.into());
    }

    pub(crate) fn embed_kit(&mut self) {
        self.embed(EMBEDDED.get_dir("kit").expect("the starter kit has a folder"), "");
    }

    /// Adds the files of a painted map.
    pub(crate) fn add_map(&mut self, bricks: &Bricks) {
        for region in map_file::holders(bricks.map(), bricks.map().regions().into_iter()).collect::<HashSet<_>>() {
            map_file::text(bricks, region).into_iter().for_each(|text| self.add_file(&map_file::path(region), text));
        }
    }

    /// Adds the files under a folder, less `prefix` in their names.
    fn embed(&mut self, folder: &Dir, prefix: &str) {
        for file in folder.files() {
            let path = file.path().strip_prefix(prefix).expect("it lies under the prefix");
            self.add_file(&path.to_string_lossy().replace('\\', "/"), file.contents());
        }
        folder.dirs().for_each(|folder| self.embed(folder, prefix));
    }

    /// The world, and all the overrides that it took.
    fn load(&mut self, overrides: &[Override]) -> Result<(World, Vec<Override>), Error> {
        let mut overrides = [&self.presets, overrides].concat();
        let mut world = load::world(&self.files, &overrides, self.decoded.take())?;
        let for_cells = if self.is_users_text { Vec::new() } else { world.keys_for_cells(&self.spawns, &overrides)? };
        if !for_cells.is_empty() {
            overrides.splice(0..0, for_cells);
            world = load::world(&self.files, &overrides, None)?;
        }
        world.notes.retain(|note| !self.notes.contains(note));
        world.notes.splice(0..0, self.notes.drain(..));
        let fitted = if self.is_users_text { None } else { fit_first_distance(&mut world, &overrides)? };
        overrides.extend(fitted);
        Ok((world, overrides))
    }
}

/// Shortens the first distance that we wrote, if the user's resolution is too fine for it.
fn fit_first_distance(world: &mut World, overrides: &[Override]) -> Result<Option<Override>, Error> {
    let (settings, mentions) = (world.settings(), |key| overrides.iter().any(|change| change.mentions(key)));
    if !mentions("resolution") || mentions("first_distance") || CostModel::new(world).check(settings).is_ok() {
        return Ok(None);
    }
    let metres = (USUAL_FIRST_CELLS * settings.height_resolution).ceil();
    world.set_settings(settings.with(Setting::FirstDistance, metres))?;
    format!("{}={metres}", Setting::FirstDistance).parse().map(Some)
}
