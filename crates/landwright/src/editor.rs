//! The one way to change a painted map: commands, which can be undone and saved.

use std::path::Path;

use landwright_bricks::{Bricks, CellRect, Command, Edit};
use landwright_field::{Change, Layer};

use crate::output::StagedFile;
use crate::world::folder_of;
use crate::{Error, FileSource, Folder, Override, World, map_file};

/// A world with a history of commands.
///
/// A step keeps only the regions that it changed, so the history needs no limit.
pub struct Editor {
    world: World,
    /// Where it is saved, and the map that is there.
    saved: Option<(Folder, Bricks)>,
    /// The map before each step, and the cells that the step changed.
    done: Vec<(Bricks, CellRect)>,
    undone: Vec<(Bricks, CellRect)>,
}

impl Editor {
    /// Edits a world in memory.
    pub fn new(world: World) -> Result<Self, Error> {
        Self::checked(world, Path::new("the world"))
    }

    /// Edits the world in a folder.
    pub fn open(path: impl AsRef<Path>, overrides: &[Override]) -> Result<Self, Error> {
        let folder = editable_folder(path.as_ref())?;
        let editor = Self::checked(World::load(&folder, overrides)?, path.as_ref())?;
        Ok(Self { saved: Some((folder, editor.bricks().clone())), ..editor })
    }

    /// The world as it is now. A clone of it is a snapshot that later commands do not touch.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Its kit and map.
    pub fn bricks(&self) -> &Bricks {
        self.world.bricks().expect("that was checked")
    }

    /// Carries out a command, or refuses it and changes nothing.
    pub fn apply(&mut self, command: &Command) -> Result<(Edit, Change), Error> {
        let (bricks, edit) = self.bricks().apply(command)?;
        let (before, change) = self.swap(bricks, edit.dirty);
        if let Err(refusal) = edit.ramps.iter().try_for_each(|ramp| self.world.check_ramp(self.bricks(), ramp)) {
            self.swap(before, edit.dirty);
            return Err(refusal.into());
        }
        self.done.push((before, edit.dirty));
        self.undone.clear();
        Ok((edit, change))
    }

    /// Takes back the last command, if there is one.
    pub fn undo(&mut self) -> Option<Change> {
        let (bricks, dirty) = self.done.pop()?;
        let (before, change) = self.swap(bricks, dirty);
        self.undone.push((before, dirty));
        Some(change)
    }

    /// Carries out again the last command that was undone, if there is one.
    pub fn redo(&mut self) -> Option<Change> {
        let (bricks, dirty) = self.undone.pop()?;
        let (before, change) = self.swap(bricks, dirty);
        self.done.push((before, dirty));
        Some(change)
    }

    /// Writes the regions that have changed. None is replaced until all have been written.
    pub fn save(&mut self) -> Result<(), Error> {
        let bricks = self.bricks().clone();
        let (folder, saved) =
            self.saved.as_mut().ok_or_else(|| Error::refused("the world", "it was not opened from a folder"))?;
        let (mut staged, mut blank) = (Vec::new(), Vec::new());
        for region in bricks.map().differences(saved.map()) {
            let path = folder.locate(&map_file::path(region));
            match map_file::text(&bricks, region) {
                Some(text) => staged.push(StagedFile::write(&path, |file| file.write_all(text.as_bytes()))?),
                None => blank.extend(path.exists().then_some(path)),
            }
        }
        staged.into_iter().try_for_each(StagedFile::publish)?;
        blank.iter().try_for_each(|path| std::fs::remove_file(path).map_err(Error::io(path)))?;
        *saved = bricks;
        Ok(())
    }

    fn checked(world: World, path: &Path) -> Result<Self, Error> {
        if !world.field.layers().iter().any(Layer::is_land) || world.bricks.is_none() {
            return Err(Error::no_bricks(path));
        }
        Ok(Self { world, saved: None, done: Vec::new(), undone: Vec::new() })
    }

    /// Puts `bricks` in the world, and returns what was there.
    fn swap(&mut self, bricks: Bricks, dirty: CellRect) -> (Bricks, Change) {
        let index = self.world.field.layers().iter().position(Layer::is_land).expect("that was checked");
        let change =
            self.world.field.splice(index..index + 1, vec![Layer::land(bricks.clone())]).within(bricks.area(dirty));
        (self.world.bricks.replace(bricks).expect("that was checked"), change)
    }
}

pub(crate) fn editable_folder(path: &Path) -> Result<Folder, Error> {
    folder_of(path)?
        .ok_or_else(|| Error::refused(path, "only a world's folder can be changed; `landwright import` makes one"))
}
