//! Adding a brick to a kit.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use landwright_formats::{MAX_FILE_BYTES, text};
use toml_edit::{DocumentMut, Value, value};

use crate::files::read_file;
use crate::load::MAX_TEXT_BYTES;
use crate::output::StagedFile;
use crate::world::editable_folder;
use crate::{Error, FileSource, Folder, MemoryFiles, Override, World};

/// A brick to be made as a copy of another.
#[derive(Clone, Debug, Default)]
pub struct NewBrick {
    /// Letters, digits, `-` and `_`. The name of a generated brick replaces that brick.
    pub name: String,
    /// A brick, or a set for its bare template.
    pub from: String,
    /// Replaces the copy's surface.
    pub source: Option<BrickSource>,
    /// Replaces the copy's columns and rows.
    pub size: Option<[u64; 2]>,
    /// Replace the copy's tags.
    pub tags: Option<Vec<String>>,
}

/// A file that gives a brick its surface. It is copied into the kit.
#[derive(Clone, Debug)]
pub enum BrickSource {
    /// A heightmap, with the heights of its lowest and highest possible values.
    Heightmap(PathBuf, Option<[f64; 2]>),
    /// A GLB file.
    Mesh(PathBuf),
}

/// A folder with some files that are not in it yet.
struct Overlay<'a> {
    folder: &'a Folder,
    added: &'a MemoryFiles,
}

impl FileSource for Overlay<'_> {
    fn read(&self, path: &str, max_bytes: u64) -> io::Result<Cow<'_, [u8]>> {
        self.added.read(path, max_bytes).or_else(|_| self.folder.read(path, max_bytes))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        Ok([self.added.list(folder)?, self.folder.list(folder)?].concat())
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.folder.locate(path)
    }
}

impl NewBrick {
    /// Writes it into the kit of the world at `path`, if it is valid, and returns its file.
    pub fn save(&self, path: &Path, overrides: &[Override]) -> Result<PathBuf, Error> {
        if self.name.is_empty() || !self.name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter)) {
            return Err(Error::refused(
                text::excerpt(&self.name),
                "a brick's name is made of letters, digits, `-` and `_`",
            ));
        }
        let folder = editable_folder(path)?;
        let world = World::load(&folder, overrides)?;
        let (mut document, kit) = (self.copy(&world, &folder)?, &world.kit_files.folder);
        let mut added = MemoryFiles::default();
        if let Some(source) = &self.source {
            let (key, file, range) = match source {
                BrickSource::Heightmap(file, range) => ("heightmap", file, *range),
                BrickSource::Mesh(file) => ("mesh", file, None),
            };
            // An SRTM tile's name says where it lies.
            let copy = format!(
                "sources/{}/{}",
                self.name,
                file.file_name().unwrap_or_default().to_string_lossy().replace('\\', "_")
            );
            added.0.insert(format!("{kit}/{copy}"), read_file(file, MAX_FILE_BYTES).map_err(Error::io(file))?);
            ["heights", "heightmap", "height_range", "mesh"].iter().for_each(|key| _ = document.remove(key));
            document[key] = value(copy);
            range.into_iter().for_each(|range| document["height_range"] = value(Value::from_iter(range)));
        }
        let own = format!("{kit}/bricks/{}.toml", self.name);
        added.0.insert(own.clone(), document.to_string().into());
        if let Some(taken) = added.0.keys().map(|name| folder.locate(name)).find(|path| path.exists()) {
            return Err(Error::refused(taken, "it is already there, and is not replaced"));
        }
        let overlay = Overlay { folder: &folder, added: &added };
        World::load(&overlay, overrides).map_err(|error| {
            Error::refused(&self.name, format!("it was not added, since its file would be refused:\n{error}"))
        })?;
        // The brick's file goes last, since it names the other.
        let staged = added
            .0
            .iter()
            .rev()
            .map(|(name, bytes)| StagedFile::write(&folder.locate(name), |file| file.write_all(bytes)));
        staged.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(StagedFile::publish)?;
        Ok(folder.locate(&own))
    }

    fn copy(&self, world: &World, folder: &Folder) -> Result<DocumentMut, Error> {
        let kit = world.bricks().ok_or_else(|| Error::no_bricks(&folder.0))?.kit();
        let original = kit.brick(kit.find_brick(&self.from).map_err(|cause| Error::refused(&folder.0, cause))?);
        let mut document = DocumentMut::new();
        if let Some(file) = world.kit_files.bricks.get(&original.name.to_lowercase()) {
            let bytes = folder.read(file, MAX_TEXT_BYTES).map_err(Error::io(&folder.locate(file)))?;
            document = text::decode(&bytes)
                .parse()
                .map_err(|_| Error::refused(folder.locate(file), "it changed while it was read"))?;
            document.remove("name");
        } else if let Some((sets, shape)) = original.transition {
            document["transition"] = value(Value::from_iter(sets.map(|set| &kit.set(set).name)));
            document["shape"] = value(i64::from(shape.number()));
        } else {
            document["set"] = value(&kit.set(original.set).name);
            if self.source.is_none() {
                let rows = ["    [0, 0, 0, 0, 0, 0, 0],\n"; 7].concat();
                document["heights"] = value(format!("[\n{rows}]").parse::<Value>().expect("it is a list"));
            }
        }
        if let Some(size) = self.size {
            if document.contains_key("mask") || document.contains_key("corners") || original.transition.is_some() {
                return Err(Error::refused(
                    &self.from,
                    "its mask or its corners fix its size; copy it as it is, and edit the copy",
                ));
            }
            document["size"] = value(Value::from_iter(size.map(|side| side as i64)));
        }
        if let Some(tags) = &self.tags {
            document["tags"] = value(Value::from_iter(tags));
        }
        Ok(document)
    }
}
