//! What the caller and the jobs share. Each holds its lock only to hand something over.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use landwright_field::Change;
use rustc_hash::{FxHashMap, FxHashSet};

use super::handover::Swap;
use super::load::{JOB_BYTES, Request};
use super::plan::{Brief, Finished, Plan, Planner};
use super::problem::MOST_PROBLEMS;
use super::scene::{Column, Scene};
use super::store::STORE_SHARE;
use super::{Problem, Status, Viewer};

/// A swap grows to about this many pieces, and two more for each viewer, so that near detail does
/// not wait for far, and no frame is swamped.
const SWAP_PIECES: usize = 192;
/// Loads get at least as much time as plans, if one is handed out for each this many cells planned.
const CELLS_PER_LOAD: usize = 256;

pub struct Board {
    scene: Arc<Scene>,
    viewers: Vec<Viewer>,
    /// The edits that no plan has been told of.
    changes: Vec<Change>,
    is_held: bool,
    /// Away while a plan is being made.
    planner: Option<Box<Planner>>,
    needs_plan: bool,
    lacked_room: bool,
    has_begun: bool,
    /// Loads to hand out before the next plan, so that a viewer that always moves cannot starve them.
    loads_owed: usize,
    planned_cells: usize,
    /// Most urgent last. They are for `planned`.
    queue: Vec<Request>,
    planned: Arc<Scene>,
    /// What is left of the last plan's urgent columns. The next plan follows at once when they are done.
    urgent: FxHashSet<Column>,
    /// The columns whose results no plan has yet taken into account, each with whether it is still wanted.
    busy: FxHashMap<Ticket, Arc<AtomicBool>>,
    finished: Vec<Finished>,
    finished_bytes: usize,
    /// Of the results that a plan is working on.
    shelving_bytes: usize,
    shelving_jobs: usize,
    /// By lane.
    swaps: [Option<Swap>; 2],
    /// For the next plan to free.
    pub spent: Vec<Swap>,
    problems: Vec<Problem>,
    stored_bytes: usize,
    peak_bytes: usize,
    pub is_closed: bool,
}

/// A column of one generation.
pub type Ticket = (u64, Column);

pub enum Task {
    Plan(Box<Planner>, Brief),
    Load(Arc<Scene>, Request, Arc<AtomicBool>),
}

impl Board {
    pub fn new(scene: Arc<Scene>) -> Self {
        Self {
            planned: scene.clone(),
            scene,
            viewers: Vec::new(),
            changes: Vec::new(),
            is_held: false,
            planner: Some(Box::default()),
            needs_plan: false,
            lacked_room: false,
            has_begun: false,
            loads_owed: 0,
            planned_cells: 0,
            queue: Vec::new(),
            urgent: FxHashSet::default(),
            busy: FxHashMap::default(),
            finished: Vec::new(),
            finished_bytes: 0,
            shelving_bytes: 0,
            shelving_jobs: 0,
            swaps: [None, None],
            spent: Vec::new(),
            problems: Vec::new(),
            stored_bytes: 0,
            peak_bytes: 0,
            is_closed: false,
        }
    }

    /// An edit is planned for at once, unless an earlier one has yet to be shown.
    pub fn add_changes(&mut self, changes: &mut Vec<Change>) {
        self.loads_owed *= usize::from(changes.is_empty() || self.is_held);
        self.changes.append(changes);
    }

    /// Takes the caller's news, and gives back what the plans have made.
    pub fn exchange(
        &mut self,
        scene: &Arc<Scene>,
        viewers: &[Viewer],
        wants_swap: [bool; 2],
    ) -> ([Option<Swap>; 2], Vec<Problem>) {
        if !Arc::ptr_eq(&self.scene, scene) || self.viewers != viewers || !self.has_begun {
            (self.scene, self.needs_plan, self.has_begun) = (scene.clone(), true, true);
            viewers.clone_into(&mut self.viewers);
        }
        self.needs_plan |= !self.finished.is_empty() && !self.is_held || self.lacked_room && wants_swap.contains(&true);
        ([0, 1].map(|lane| self.swaps[lane].take_if(|_| wants_swap[lane])), std::mem::take(&mut self.problems))
    }

    /// Whether [`Board::take`] may give a task.
    pub fn has_task(&self) -> bool {
        self.is_plan_due() || !self.queue.is_empty() && !self.is_flooded()
    }

    pub fn take(&mut self) -> Option<Task> {
        // A column that is busy is asked for again by the plan that follows its result.
        let generation = self.planned.generation;
        while self.queue.pop_if(|request| self.busy.contains_key(&(generation, request.column))).is_some() {}
        if self.is_plan_due() {
            let most = SWAP_PIECES + 2 * self.viewers.len();
            let room =
                self.swaps.each_ref().map(|swap| most.saturating_sub(swap.as_ref().map_or(0, |swap| swap.show.len())));
            let (scene, viewers, finished) =
                (self.scene.clone(), self.viewers[..].into(), std::mem::take(&mut self.finished));
            (self.needs_plan, self.shelving_bytes) = (false, std::mem::take(&mut self.finished_bytes));
            (self.loads_owed, self.shelving_jobs) = (self.planned_cells.div_ceil(CELLS_PER_LOAD), finished.len());
            let brief = Brief {
                scene,
                viewers,
                finished,
                changes: self.changes.drain(..).collect(),
                room,
                _spent: self.spent.drain(..).collect(),
            };
            return self.planner.take().map(|planner| Task::Plan(planner, brief));
        }
        let is_flooded = self.is_flooded();
        let (request, is_wanted) = (self.queue.pop_if(|_| !is_flooded)?, Arc::new(AtomicBool::new(true)));
        self.loads_owed = self.loads_owed.saturating_sub(1);
        self.busy.insert((generation, request.column), is_wanted.clone());
        Some(Task::Load(self.planned.clone(), request, is_wanted))
    }

    /// Takes back a task that was not carried out.
    pub fn abandon(&mut self, task: Task) {
        self.needs_plan = true;
        match task {
            Task::Plan(planner, mut brief) => {
                (self.planner, self.shelving_jobs) = (Some(planner), 0);
                self.finished.append(&mut brief.finished);
                self.changes.append(&mut brief.changes);
                self.finished_bytes += std::mem::take(&mut self.shelving_bytes);
            }
            Task::Load(scene, request, _) => drop(self.busy.remove(&(scene.generation, request.column))),
        }
    }

    pub fn finish_load(&mut self, finished: Finished) {
        self.finished_bytes += finished.loaded.bytes();
        self.peak_bytes = self.peak_bytes.max(self.bytes());
        self.tick_off(finished.request.column);
        self.finished.push(finished);
    }

    fn tick_off(&mut self, column: Column) {
        if self.urgent.remove(&column) && self.urgent.is_empty() {
            (self.needs_plan, self.loads_owed) = (true, 0);
        }
    }

    /// `shelved` are the results that the plan was given. It gets the old queue back, to drop at leisure.
    pub fn finish_plan(
        &mut self,
        planner: Box<Planner>,
        scene: Arc<Scene>,
        shelved: &[Ticket],
        asked: &FxHashSet<Column>,
        plan: &mut Plan,
    ) {
        shelved.iter().for_each(|ticket| drop(self.busy.remove(ticket)));
        for ((generation, column), is_wanted) in &self.busy {
            is_wanted.store(*generation == scene.generation && asked.contains(column), Ordering::Relaxed);
        }
        std::mem::swap(&mut self.queue, &mut plan.requests);
        std::mem::swap(&mut self.urgent, &mut plan.urgent);
        (0..self.finished.len()).for_each(|index| self.tick_off(self.finished[index].request.column));
        for (waiting, next) in self.swaps.iter_mut().zip(&mut plan.swaps) {
            next.take().into_iter().for_each(|next| next.add_to(waiting));
        }
        self.problems.append(&mut plan.problems);
        self.problems.truncate(MOST_PROBLEMS);
        self.is_held = plan.is_held;
        self.needs_plan |= !plan.is_held && !Arc::ptr_eq(&scene, &self.scene);
        (self.planner, self.planned, self.lacked_room) = (Some(planner), scene, plan.lacked_room);
        (self.stored_bytes, self.planned_cells, self.shelving_bytes, self.shelving_jobs) =
            (plan.bytes, plan.cells, 0, 0);
        self.peak_bytes = self.peak_bytes.max(self.bytes());
    }

    pub fn close(&mut self) {
        self.is_closed = true;
        self.busy.values().for_each(|is_wanted| is_wanted.store(false, Ordering::Relaxed));
    }

    /// Whether only the caller can bring anything more about.
    pub fn awaits_caller(&self) -> bool {
        self.has_swap() || self.is_done()
    }

    pub fn is_idle(&self, scene: &Arc<Scene>) -> bool {
        let is_current = self.has_begun && Arc::ptr_eq(&self.scene, scene);
        is_current && self.is_done() && !self.lacked_room && !self.has_swap() && self.problems.is_empty()
    }

    pub fn status(&self) -> Status {
        Status {
            jobs: self.queue.len() + self.busy.len(),
            bytes: self.bytes(),
            peak_bytes: self.peak_bytes,
            ..Status::default()
        }
    }

    fn has_swap(&self) -> bool {
        self.swaps.iter().any(Option::is_some)
    }

    fn is_done(&self) -> bool {
        self.planner.is_some() && !self.needs_plan && self.queue.is_empty() && self.busy.is_empty()
    }

    fn bytes(&self) -> usize {
        self.stored_bytes + self.finished_bytes + self.shelving_bytes
    }

    /// Results are planned in batches, since a plan takes as long as a small job.
    fn is_plan_due(&self) -> bool {
        let is_last = self.queue.is_empty() && self.busy.len() == self.finished.len();
        let has_batch = || self.finished.len() > 8 + self.queue.len() / 16 || is_last || self.is_flooded();
        let owes_load = self.loads_owed > 0 && !self.queue.is_empty() && !self.is_flooded();
        self.planner.is_some() && !owes_load && (self.needs_plan || !self.finished.is_empty() && has_batch())
    }

    /// Whether one more job would risk the budget before a plan has made room. One alone always may run.
    fn is_flooded(&self) -> bool {
        let running = self.busy.len().saturating_sub(self.finished.len() + self.shelving_jobs);
        let on_the_way = self.finished_bytes + self.shelving_bytes + running * JOB_BYTES;
        on_the_way > 0 && (on_the_way + JOB_BYTES) as f64 > (1.0 - STORE_SHARE) * self.planned.budget_bytes
    }
}
