//! Editing one layer: strokes, undo and saving.

use std::path::Path;

use landwright_field::{Change, Rect};

use crate::brush::{self, Surroundings};
use crate::command::Command;
use crate::error::{Result, SculptError, refused};
use crate::file::{History, Writer};
use crate::region;
use crate::sculpt::{Footprint, Sculpt};

/// How many strokes can be undone.
pub const MAX_UNDO: usize = 100;

/// A layer that is being edited. Each finished stroke is saved on another thread, and stays in memory until it has been.
pub struct Session {
    history: History,
    /// The state that the stroke under way has reached.
    stroke: Option<Sculpt>,
    writer: Option<Writer>,
}

impl Sculpt {
    /// The layer in a file, as it is now.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(History::open(path)?.current().clone())
    }

    /// The layer in the bytes of a file. `name` is for messages.
    pub fn from_bytes(name: &Path, bytes: &[u8]) -> Result<Self> {
        Ok(History::from_bytes(name, bytes)?.current().clone())
    }
}

impl Session {
    /// A layer with no file, whose lattice has a spacing in metres.
    pub fn in_memory(spacing: f64) -> Self {
        Self { history: History::blank(Path::new(""), spacing), stroke: None, writer: None }
    }

    /// Edits the layer in a file. If there is none, the first stroke makes one, with a lattice of `spacing`.
    pub fn open(path: &Path, spacing: f64) -> Result<Self> {
        let failed =
            |error: std::io::Error| SculptError::Storage { path: path.display().to_string(), cause: error.to_string() };
        let found = path.try_exists().map_err(failed)?.then(|| History::open(path)).transpose()?;
        let writer =
            Writer::start(found.as_ref().map_or(Vec::new(), |history| history.states.clone())).map_err(failed)?;
        Ok(Self { history: found.unwrap_or_else(|| History::blank(path, spacing)), stroke: None, writer: Some(writer) })
    }

    /// The layer as it is now.
    pub fn sculpt(&self) -> &Sculpt {
        self.stroke.as_ref().unwrap_or(self.history.current())
    }

    /// How many strokes can be undone, and how many redone.
    pub fn depths(&self) -> [usize; 2] {
        [self.history.current, self.history.states.len() - 1 - self.history.current]
    }

    /// Carries out a command, or refuses it and changes nothing.
    pub fn apply(&mut self, command: &Command, world: &Surroundings) -> Result<Change> {
        if matches!(command, Command::Begin | Command::Undo | Command::Redo) {
            self.between_strokes()?;
        }
        let footprint = match (command, &self.stroke) {
            (Command::Begin, None) => self.stroke.insert(self.next_state()).footprint,
            (Command::End, None) => return refused("no stroke has begun"),
            (Command::End, Some(_)) => {
                self.stroke.take().into_iter().for_each(|state| self.push(state));
                Footprint::NONE
            }
            (Command::Undo, None) if self.depths()[0] == 0 => return refused("there is nothing to undo"),
            (Command::Redo, None) if self.depths()[1] == 0 => return refused("there is nothing to redo"),
            (Command::Undo, None) => self.step_to(self.history.current - 1),
            (Command::Redo, None) => self.step_to(self.history.current + 1),
            (brush, stroke) => {
                let mut state = stroke.clone().unwrap_or_else(|| self.next_state());
                let footprint = brush::apply(&mut state, brush, world)?;
                state.footprint = state.footprint.union(footprint);
                match &mut self.stroke {
                    Some(stroke) => *stroke = state,
                    None => self.push(state),
                }
                footprint
            }
        };
        Ok(self.sculpt().change(footprint))
    }

    /// The layer within an area, for [`Session::take_region`] in another program.
    pub fn region(&self, area: Rect) -> Result<Vec<u8>> {
        self.between_strokes()?;
        region::write(self.sculpt(), area)
    }

    /// Makes the layer equal to another's within the area of its [`Session::region`]. Earlier strokes can then no longer be undone.
    pub fn take_region(&mut self, bytes: &[u8]) -> Result<Change> {
        self.between_strokes()?;
        let state = region::read(self.next_state(), bytes)?;
        self.history = History { states: vec![state], current: 0 };
        self.save();
        Ok(self.sculpt().change(self.sculpt().footprint))
    }

    /// Whether every finished stroke is on disk. After an error they are still in memory, and the next stroke or flush tries again.
    pub fn is_saved(&self) -> Result<bool> {
        self.writer.as_ref().map_or(Ok(true), Writer::is_saved)
    }

    /// Waits until every finished stroke is on disk.
    pub fn flush(&mut self) -> Result<()> {
        if self.is_saved().is_err() {
            self.save();
        }
        self.writer.as_ref().map_or(Ok(()), Writer::wait)
    }

    /// Limits the memory of the edits that are both in the file and in memory. The default is 64 MiB.
    pub fn set_cache_bytes(&self, bytes: usize) {
        self.sculpt().vault.set_cache_bytes(bytes);
    }

    fn between_strokes(&self) -> Result<()> {
        if self.stroke.is_some() { refused("a stroke is under way; end it first") } else { Ok(()) }
    }

    fn next_state(&self) -> Sculpt {
        let current = self.history.current();
        Sculpt { id: current.vault.next_id(), footprint: Footprint::NONE, ..current.clone() }
    }

    fn push(&mut self, state: Sculpt) {
        let History { states, current } = &mut self.history;
        states.truncate(*current + 1);
        states.push(state);
        states.drain(..states.len().saturating_sub(MAX_UNDO + 1));
        *current = states.len() - 1;
        self.save();
    }

    fn step_to(&mut self, index: usize) -> Footprint {
        let later = index.max(std::mem::replace(&mut self.history.current, index));
        self.save();
        self.history.states[later].footprint
    }

    fn save(&self) {
        self.writer.iter().for_each(|writer| writer.save(self.history.clone()));
    }
}

impl Drop for Session {
    /// A last try, after which there is nobody to tell.
    fn drop(&mut self) {
        drop(self.flush());
    }
}
