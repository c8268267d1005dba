//! Which cells are shown.
//!
//! That follows from what is loaded, from the coarsest level down: a brood takes its parent's
//! place if it is due and ready, and if the parent's neighbours are there too. A parent stays
//! loaded while its brood is wanted, so going back to it never has to wait.

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::cover::{Cover, Fate};
use super::display::Display;
use super::handover::Swap;
use super::scene::{Cell, Kind, Scene, enclosing};
use super::store::{State, Store};

/// What one lane shows once every swap so far has been taken.
#[derive(Default)]
pub struct Stage {
    /// With or without goods. A brood's chunks may be hidden by their own broods.
    shown: FxHashSet<Cell>,
    /// Those of them that make its cover.
    cover: Vec<Cell>,
    top_level: u32,
    display: Display,
}

/// What a lane is to show next.
pub struct Cast {
    shown: FxHashSet<Cell>,
    /// Those that have goods, most urgent first.
    filled: Vec<Cell>,
    cover: Cover,
    pub lacked_room: bool,
}

impl Stage {
    pub fn shows(&self, cell: &Cell) -> bool {
        self.shown.contains(cell)
    }

    /// Its pieces stay until the next change hides them.
    pub fn forget(&mut self) {
        self.shown.clear();
    }

    /// `due` is in order of urgency. If it has to stay as it is for now, the error lists the edited cells that it waits for.
    pub fn cast(
        &self,
        scene: &Scene,
        cover: Cover,
        due: impl Iterator<Item = (Cell, State)>,
        mut room: usize,
    ) -> Result<Cast, Vec<Cell>> {
        let shown = FxHashSet::with_capacity_and_hasher(self.shown.len(), FxBuildHasher);
        let mut cast = Cast { shown, filled: Vec::new(), cover, lacked_room: false };
        let (mut gaps, mut awaits_new_level, mut loses_detail) = (FxHashSet::default(), false, false);
        let mut edited = Vec::new();
        for (cell, stock) in due {
            let is_new_level =
                matches!(cell.kind, Kind::Brood(level) if level > self.top_level) && !self.shown.is_empty();
            let parents = || parents(scene, cell);
            let is_placed = parents().all(|parent| cast.shown.contains(&parent));
            let fate = match stock {
                State::Stale { .. } | State::Missing if is_placed && self.shows(&cell) => {
                    edited.push((cell, if let State::Stale { eighths } = stock { eighths } else { u8::MAX }));
                    Fate::Shown
                }
                State::Stale { .. } | State::Missing => Fate::Awaited,
                State::OverBudget => Fate::GivenUp,
                State::Failed => {
                    // With nothing coarser to stand in, finer broods hang from it and narrow the gap.
                    if is_placed && parents().next().is_none_or(|parent| gaps.contains(&parent)) {
                        gaps.insert(cell);
                        cast.shown.insert(cell);
                    }
                    Fate::GivenUp
                }
                State::Ready { .. } if !is_placed => {
                    loses_detail |= self.shows(&cell);
                    Fate::Awaited
                }
                State::Ready { pieces } if pieces == 0 || is_new_level || self.shows(&cell) => Fate::Shown,
                State::Ready { pieces } if room > 0 => {
                    room = room.saturating_sub(pieces);
                    Fate::Shown
                }
                State::Ready { .. } => {
                    cast.lacked_room = true;
                    Fate::Awaited
                }
            };
            if fate == Fate::Shown {
                cast.shown.insert(cell);
                cast.filled.extend((stock != State::Ready { pieces: 0 }).then_some(cell));
            }
            cast.cover.note(cell, fate);
            awaits_new_level |= is_new_level && stock == State::Missing;
        }
        // Stale ground may stay only where finer ground hides it. Props need not meet anything.
        edited.retain(|&(cell, stale)| match cell.kind {
            Kind::Brood(level @ 1..) => cell
                .eighths()
                .any(|(bit, chunk)| stale & bit != 0 && !cast.shown.contains(&Cell::brood(level - 1, chunk))),
            kind => !kind.has_props(),
        });
        // When the view grows, the old levels wait for the new ones that they hang from.
        if !edited.is_empty() || awaits_new_level && loses_detail {
            return Err(edited.into_iter().map(|(cell, _)| cell).collect());
        }
        Ok(cast)
    }

    pub fn change_to(&mut self, mut cast: Cast, scene: &Scene, store: &Store, last_id: &mut u64) -> Swap {
        let (show, hide) = self.display.change_to(scene, store, &cast.filled, &cast.shown, last_id);
        let stays = |cell: &Cell| cell.kind == cast.cover.kind && self.shows(cell) && cast.shown.contains(cell);
        cast.cover.only_adds = self.cover.iter().all(stays);
        (self.shown, self.cover, self.top_level) = (cast.shown, cast.cover.shown().collect(), scene.top_level());
        Swap { show, hide, cover: cast.cover }
    }
}

/// The broods that must be shown before a cell, so that touching chunks stay within one level. Its own parent's is first.
fn parents(scene: &Scene, cell: Cell) -> impl Iterator<Item = Cell> {
    let above = match cell.kind {
        Kind::Brood(level) if level < scene.top_level() => Some(level + 1),
        _ => None,
    };
    above.into_iter().flat_map(move |level| enclosing(cell.index).map(move |index| Cell::brood(level, index)))
}
