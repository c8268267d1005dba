//! The consumer's side: prepare, commit, drop.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cover::Cover;
use super::scene::Scene;
use super::{Piece, PieceId, Problem, Viewer};

/// What a consumer is to do next. A piece is prepared, perhaps shown and hidden again, and then dropped.
#[derive(Clone, Debug)]
pub enum Event {
    /// Make this ready to show, now or in a later frame, and then [acknowledge](super::Streamer::acknowledge) it.
    Prepare(Piece),
    /// Show and hide these pieces, all in one frame. Colliders have commits of their own.
    Commit {
        /// Each has been acknowledged.
        show: Vec<PieceId>,
        /// Each is dropped next.
        hide: Vec<PieceId>,
    },
    /// Free this piece, which is not shown. It need not be acknowledged any more.
    Drop(PieceId),
    /// Tell the game's developer.
    Problem(Problem),
}

/// The way from one whole state to another.
pub struct Swap {
    /// In the order of their ids, which is that of their urgency.
    pub show: VecDeque<Piece>,
    pub hide: Vec<PieceId>,
    pub cover: Cover,
}

/// The state of one lane.
#[derive(Default)]
pub struct Handover {
    /// Its `show` holds only the pieces that have not been offered yet.
    open: Option<Swap>,
    /// Whether it would uncover ground, and so waits for a later swap to be added.
    is_held: bool,
    offered: BTreeSet<PieceId>,
    unacknowledged: BTreeSet<PieceId>,
    drops: VecDeque<PieceId>,
    committed: Option<Swap>,
    /// Swaps that are done with go back to the jobs. Freeing them here could wait on another thread's allocator.
    pub spent: Vec<Swap>,
}

impl Swap {
    /// Makes the swap that is `waiting`, if one is, go on to where this one leads. What that would show
    /// only for this to hide is left out, so a swap is never larger than the two states that it joins.
    pub fn add_to(mut self, waiting: &mut Option<Self>) {
        let Some(first) = waiting else { return *waiting = Some(self) };
        let mut never_shown = FxHashSet::default();
        for id in self.hide {
            match first.show.binary_search_by_key(&id, |piece| piece.id) {
                Ok(_) => drop(never_shown.insert(id)),
                Err(_) => first.hide.push(id),
            }
        }
        first.show.retain(|piece| !never_shown.contains(&piece.id));
        first.show.append(&mut self.show);
        self.cover.only_adds &= first.cover.only_adds;
        first.cover = self.cover;
    }
}

impl Handover {
    /// Whether it is time for the next swap.
    pub fn can_take(&mut self, scene: &Arc<Scene>, viewers: &[Viewer]) -> bool {
        let both = self.open.as_ref().zip(self.committed.as_ref());
        self.is_held = both.is_some_and(|(swap, present)| !swap.cover.keeps(&present.cover, scene, viewers));
        self.open.is_none() || self.is_held
    }

    pub fn take(&mut self, mut next: Swap, scene: &Arc<Scene>, viewers: &[Viewer]) {
        for id in next.hide.extract_if(.., |id| self.offered.remove(id)) {
            self.unacknowledged.remove(&id);
            self.drops.push_back(id);
        }
        next.add_to(&mut self.open);
        self.can_take(scene, viewers);
    }

    pub fn poll(&mut self) -> Option<Event> {
        if let Some(id) = self.drops.pop_front() {
            return Some(Event::Drop(id));
        }
        if let Some(piece) = self.open.as_mut()?.show.pop_front() {
            self.offered.insert(piece.id);
            self.unacknowledged.insert(piece.id);
            return Some(Event::Prepare(piece));
        }
        let swap = self.open.take_if(|_| !self.is_held && self.unacknowledged.is_empty())?;
        let (show, hide) = (Vec::from_iter(std::mem::take(&mut self.offered)), swap.hide.clone());
        self.drops.extend(&hide);
        self.spent.extend(self.committed.replace(swap));
        (!show.is_empty() || !hide.is_empty()).then_some(Event::Commit { show, hide })
    }

    pub fn acknowledge(&mut self, piece: PieceId) {
        self.unacknowledged.remove(&piece);
    }

    pub fn acknowledge_all(&mut self) {
        self.unacknowledged.clear();
    }

    /// The cover of what the consumer shows.
    pub fn cover(&self) -> Option<&Cover> {
        self.committed.as_ref().map(|swap| &swap.cover)
    }

    pub fn is_idle(&self) -> bool {
        self.open.is_none() && self.drops.is_empty()
    }
}
