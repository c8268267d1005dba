//! The one way to change a painted map: commands, which can be undone and saved.

use std::path::Path;

use landwright_bricks::{Bricks, CellRect, Command, Edit, MapPatch};
use landwright_field::{Change, Layer};

use crate::saving::Saved;
use crate::sculpt::{self, Sculptor};
use crate::{Error, Override, World};

/// A world with a history of commands.
///
/// A step keeps only the regions that it changed, so the history needs no limit.
pub struct Editor {
    world: World,
    saved: Option<Saved>,
    done: Vec<Step>,
    undone: Vec<Step>,
}

/// What takes the map back, and the cells that this changes.
type Step = (MapPatch, CellRect);

impl Editor {
    /// Edits a world in memory.
    pub fn new(world: World) -> Result<Self, Error> {
        if !world.field.layers().iter().any(Layer::is_land) || world.bricks.is_none() {
            return Err(Error::no_bricks(Path::new("the world")));
        }
        Ok(Self { world, saved: None, done: Vec::new(), undone: Vec::new() })
    }

    /// Edits the world in a folder.
    pub fn open(path: impl AsRef<Path>, overrides: &[Override]) -> Result<Self, Error> {
        let (world, saved) = Saved::open(path.as_ref(), overrides)?;
        Ok(Self { saved: Some(saved), ..Self::new(world)? })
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
        let (back, change) = self.put(bricks, edit.dirty);
        if let Err(refusal) = edit.ramps.iter().try_for_each(|ramp| self.world.check_ramp(self.bricks(), ramp)) {
            self.take(back);
            return Err(refusal.into());
        }
        self.done.push(back);
        self.undone.clear();
        Ok((edit, change))
    }

    /// Carries out a brush's command on the same world. The sculptor keeps its own history.
    pub fn sculpt(&mut self, sculptor: &mut Sculptor, command: &sculpt::Command) -> Result<Change, Error> {
        sculptor.apply(&mut self.world, command)
    }

    /// Takes back the last command, if there is one.
    pub fn undo(&mut self) -> Option<Change> {
        let step = self.done.pop()?;
        let (back, change) = self.take(step);
        self.undone.push(back);
        Some(change)
    }

    /// Carries out again the last command that was undone, if there is one.
    pub fn redo(&mut self) -> Option<Change> {
        let step = self.undone.pop()?;
        let (back, change) = self.take(step);
        self.done.push(back);
        Some(change)
    }

    /// Writes the regions that have changed. All are replaced or none, whenever the program is killed, and none
    /// if another program has changed one of them, which gives [`Error::Changed`].
    pub fn save(&mut self) -> Result<(), Error> {
        let saved =
            self.saved.as_mut().ok_or_else(|| Error::refused("the world", "it was not opened from a folder"))?;
        saved.update(self.world.bricks().expect("that was checked"))
    }

    fn take(&mut self, (patch, dirty): Step) -> (Step, Change) {
        self.put(self.bricks().with_map(self.bricks().map().patched(patch)), dirty)
    }

    /// Puts `bricks` in the world, and returns the step back.
    fn put(&mut self, bricks: Bricks, dirty: CellRect) -> (Step, Change) {
        let back = bricks.map().patch_to(self.bricks().map());
        let area = bricks.area(dirty);
        let change = self.world.put_bricks(bricks).expect("that was checked").within(area);
        ((back, dirty), change)
    }
}
