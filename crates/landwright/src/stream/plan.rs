//! One step of streaming: what to load, what to keep and what to show.
//!
//! What is shown follows from what is loaded, from the coarsest level down: a brood takes its
//! parent's place if it is due and ready, and if the parent's neighbours are there too. A parent
//! stays loaded while its brood is wanted, so going back to it never has to wait.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cover::Cover;
use super::display::Display;
use super::handover::Swap;
use super::load::{Loaded, Request};
use super::scene::{Cell, Kind, Scene, enclosing};
use super::store::{BYTES_PER_CELL, SPARE_SHARE, STORE_SHARE, State, Store};
use super::{Problem, Viewer, wants};
use crate::LayerError;

#[derive(Default)]
pub struct Planner {
    store: Store,
    display: Display,
    /// The cells whose goods are shown, or which have none. A brood's may be hidden by its own broods.
    shown: FxHashSet<Cell>,
    generation: u64,
    top_level: u32,
    was_over_budget: bool,
}

/// The end of a job.
pub struct Finished {
    pub generation: u64,
    pub request: Request,
    pub result: Result<Loaded, LayerError>,
}

/// What a step starts from.
pub struct Brief {
    pub scene: Arc<Scene>,
    pub viewers: Vec<Viewer>,
    pub finished: Vec<Finished>,
    /// About how many more pieces may be added to the swap that is waiting.
    pub room: usize,
    /// Here only to be freed.
    pub _spent: Vec<Swap>,
}

#[derive(Default)]
pub struct Plan {
    /// Most urgent first.
    pub requests: Vec<Request>,
    pub swap: Option<Swap>,
    pub problems: Vec<Problem>,
    /// Whether more is ready to be shown than there was room for.
    pub lacked_room: bool,
    pub bytes: usize,
}

/// What became of a wanted cell.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Shown,
    Waiting,
    /// It cannot be made, or does not fit the budget.
    GivenUp,
}

impl Planner {
    pub fn step(&mut self, Brief { scene, viewers, finished, mut room, .. }: Brief) -> Plan {
        let mut plan = Plan::default();
        self.shelve(&scene, finished, &mut plan.problems);
        let wants = wants::find(&scene, &viewers, |cell| self.shown.contains(cell));
        let (mut shown, mut in_order) =
            (FxHashSet::with_capacity_and_hasher(self.shown.len(), Default::default()), Vec::new());
        let (mut cover, mut slots) = (Cover::new(scene.clone()), FxHashMap::default());
        let (cap, mut held) = (STORE_SHARE * scene.budget_bytes, 0.0);
        let (mut is_over_budget, mut lacks_new_top) = (false, false);

        for want in &wants {
            let (cell, fits) = (want.cell, held < cap);
            is_over_budget |= !fits && want.is_due;
            let pieces = match fits.then(|| self.store.want(&scene, cell)) {
                None | Some(State::Failed) => Err(Fate::GivenUp),
                Some(State::Missing) => {
                    let slot = *slots.entry(cell.column()).or_insert_with(|| {
                        let is_cover = want.is_due && scene.is_cover(cell.kind);
                        plan.requests.push(Request { column: cell.column(), layers: Vec::new(), is_cover });
                        plan.requests.len() - 1
                    });
                    plan.requests[slot].layers.push(cell.index.y);

                    Err(Fate::Waiting)
                }
                Some(State::Empty) => Ok(0),
                Some(State::Ready(stored)) => {
                    held += stored.bytes as f64;
                    Ok(stored.goods.count())
                }
            };
            held += if fits { BYTES_PER_CELL } else { 0.0 };
            if !want.is_due {
                continue;
            }
            let fate = match pieces {
                Err(fate) => fate,
                Ok(_) if !has_surroundings(&scene, cell, &shown) => Fate::Waiting,
                Ok(pieces) if pieces == 0 || self.shown.contains(&cell) => Fate::Shown,
                Ok(pieces) if room > 0 => {
                    room = room.saturating_sub(pieces);
                    Fate::Shown
                }
                Ok(_) => {
                    plan.lacked_room = true;
                    Fate::Waiting
                }
            };
            if fate == Fate::Shown {
                shown.insert(cell);
                in_order.extend((pieces != Ok(0)).then_some(cell));
            }
            cover.note(cell, (fate != Fate::Waiting).then_some(fate == Fate::Shown));
            lacks_new_top |=
                pieces == Err(Fate::Waiting) && matches!(cell.kind, Kind::Brood(level) if level > self.top_level);
        }

        // The old levels hang from new ones, and are not taken down only to be put up again.
        if !lacks_new_top || self.shown.is_empty() {
            let (show, hide) = self.display.change_to(&scene, &self.store, &in_order, &shown);
            (self.shown, self.top_level, plan.swap) = (shown, scene.top_level(), Some(Swap { show, hide, cover }));
        }
        let spare = (SPARE_SHARE * held).min(cap - held);
        plan.bytes = held as usize + self.store.trim(spare as usize);
        plan.problems.extend((is_over_budget && !self.was_over_budget).then_some(Problem::OverBudget));
        self.was_over_budget = is_over_budget || self.was_over_budget && held > 0.5 * cap;
        plan
    }

    fn shelve(&mut self, scene: &Scene, finished: Vec<Finished>, problems: &mut Vec<Problem>) {
        if std::mem::replace(&mut self.generation, scene.generation) != scene.generation {
            self.store.clear();
            self.shown.clear();
        }
        for Finished { request, result, .. } in finished.into_iter().filter(|job| job.generation == scene.generation) {
            let area = scene.area(request.column);
            self.store.put(scene, request, result.map_err(|cause| problems.push(Problem::Layer { area, cause })).ok());
        }
    }
}

/// Whether showing a cell leaves all touching chunks within one level of each other.
fn has_surroundings(scene: &Scene, cell: Cell, shown: &FxHashSet<Cell>) -> bool {
    match cell.kind {
        Kind::Brood(level) if level < scene.top_level() => {
            enclosing(cell.index).all(|index| shown.contains(&Cell::brood(level + 1, index)))
        }
        _ => true,
    }
}
