//! One step of streaming: what to load, what to keep and what to show.

use std::sync::Arc;

use landwright_field::Change;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cover::Cover;
use super::edits::Revisions;
use super::handover::Swap;
use super::load::{Loaded, Request};
use super::scene::{Cell, Column, Lane, Scene};
use super::stage::Stage;
use super::store::{BYTES_PER_CELL, SPARE_SHARE, STORE_SHARE, State, Store};
use super::wants::{self, Want};
use super::{Problem, Viewer};

#[derive(Default)]
pub struct Planner {
    store: Store,
    /// By lane.
    stages: [Stage; 2],
    last_id: u64,
    revisions: Revisions,
    was_over_budget: bool,
}

/// The end of a job.
pub struct Finished {
    pub generation: u64,
    pub revision: u64,
    pub request: Request,
    pub loaded: Loaded,
}

/// What a step starts from.
pub struct Brief {
    pub scene: Arc<Scene>,
    pub viewers: Arc<[Viewer]>,
    pub finished: Vec<Finished>,
    /// The edits since the last step.
    pub changes: Vec<Change>,
    /// By lane, about how many more pieces may be added to the swap that is waiting.
    pub room: [usize; 2],
    /// Here only to be freed.
    pub _spent: Vec<Swap>,
}

#[derive(Default)]
pub struct Plan {
    /// Most urgent first.
    pub requests: Vec<Request>,
    /// Those without which there is a hole, or an edit does not show.
    pub urgent: FxHashSet<Column>,
    /// By lane.
    pub swaps: [Option<Swap>; 2],
    pub problems: Vec<Problem>,
    /// Whether more is ready to be shown than there was room for.
    pub lacked_room: bool,
    /// Whether an edit waits to be shown, and later edits for that.
    pub is_held: bool,
    /// How many cells are wanted, which is what a plan's own time grows with.
    pub cells: usize,
    pub bytes: usize,
}

impl Planner {
    /// Also gives the scene that it planned for, which may be older than the brief's.
    pub fn step(&mut self, Brief { scene, viewers, finished, changes, room, .. }: Brief) -> (Plan, Arc<Scene>) {
        let (scene, is_new) =
            self.revisions.advance(&scene, changes, |scene, dirt| self.store.spoil(scene, dirt, None));
        if is_new {
            self.store.clear();
            self.stages.iter_mut().for_each(Stage::forget);
        }
        let (mut plan, mut awaited) = (Plan::default(), FxHashSet::default());
        self.shelve(&scene, finished, &mut plan.problems);
        let wants = wants::find(&scene, &viewers, |cell| self.stages[cell.kind.lane() as usize].shows(cell));
        let stock = self.take_stock(&scene, &wants, &mut plan);
        for (lane, stage) in Lane::ALL.into_iter().zip(&mut self.stages) {
            let due = wants.iter().zip(&stock).filter(|(want, _)| want.is_due && want.cell.kind.lane() == lane);
            let (due, cover) =
                (due.map(|(want, stock)| (want.cell, *stock)), Cover::new(scene.clone(), viewers.clone(), lane));
            match stage.cast(&scene, cover, due, room[lane as usize]) {
                Ok(cast) => {
                    plan.lacked_room |= cast.lacked_room;
                    plan.swaps[lane as usize] = Some(stage.change_to(cast, &scene, &self.store, &mut self.last_id));
                }
                Err(edited) => awaited.extend(edited.into_iter().map(Cell::column)),
            }
        }
        (plan.cells, plan.is_held, self.revisions.is_held) = (wants.len(), !awaited.is_empty(), !awaited.is_empty());
        if plan.is_held {
            plan.requests.sort_by_key(|request| !awaited.contains(&request.column));
            plan.urgent = awaited;
        }
        (plan, scene)
    }

    fn shelve(&mut self, scene: &Scene, finished: Vec<Finished>, problems: &mut Vec<Problem>) {
        for Finished { generation, revision, request, mut loaded } in finished {
            let (Some(missed), column) = (self.revisions.since(generation, revision), request.column) else { continue };
            problems.extend(loaded.error.take().map(|cause| Problem::Layer { area: scene.area(column), cause }));
            self.store.put(scene, request, loaded);
            missed.for_each(|dirt| self.store.spoil(scene, dirt, Some(column)));
        }
    }

    /// Keeps the wanted cells until the budget is reached, asks for those that are missing, and drops the rest.
    fn take_stock(&mut self, scene: &Scene, wants: &[Want], plan: &mut Plan) -> Vec<State> {
        let (cap, mut held) = ((STORE_SHARE * scene.budget_bytes) as usize, 0);
        let (mut stock, mut slots) = (Vec::with_capacity(wants.len()), FxHashMap::default());
        for &Want { cell, is_due, .. } in wants {
            let (state, bytes) = self.store.want(scene, cell);
            if held + bytes + BYTES_PER_CELL > cap {
                self.store.empty(cell);
                break;
            }
            // What is missing takes no room yet, but one whose size is known has its room kept.
            held += bytes + BYTES_PER_CELL;
            if matches!(state, State::Missing | State::Stale { .. }) {
                let slot = *slots.entry(cell.column()).or_insert(plan.requests.len());
                if slot == plan.requests.len() {
                    plan.urgent
                        .extend((is_due && cell.kind == scene.cover_kind(cell.kind.lane())).then(|| cell.column()));
                    plan.requests.push(Request {
                        column: cell.column(),
                        layers: Vec::new(),
                        spans: self.store.spans(cell.column()),
                    });
                }
                plan.requests[slot].layers.push(self.store.layer(cell));
            }
            stock.push(state);
        }
        let is_over_budget = wants.get(stock.len()).is_some_and(|want| want.is_due);
        plan.problems.extend((is_over_budget && !self.was_over_budget).then_some(Problem::OverBudget));
        self.was_over_budget = is_over_budget || self.was_over_budget && held > cap / 2;
        plan.bytes = held + self.store.trim(((SPARE_SHARE * held as f64) as usize).min(cap - held));
        stock.resize(wants.len(), State::OverBudget);
        stock
    }
}
