//! The streamer's work, in parts that any thread can run.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use landwright_field::Change;

use super::board::{Board, Task};
use super::handover::Swap;
use super::plan::Finished;
use super::scene::Scene;
use super::{Problem, Status, Viewer};

/// A streamer's waiting work. Clones share it.
#[derive(Clone)]
pub struct Jobs(Arc<(Mutex<Board>, Condvar)>);

/// A few milliseconds of work. Jobs may be run late and in any order; one that is dropped comes up again.
pub struct Job {
    jobs: Jobs,
    task: Option<Task>,
}

impl Jobs {
    pub(super) fn new(scene: Arc<Scene>) -> Self {
        Self(Arc::new((Mutex::new(Board::new(scene)), Condvar::new())))
    }

    /// The most urgent job, if there is one now. Running one may bring up more.
    pub fn take(&self) -> Option<Job> {
        self.take_unless(|board| board.is_closed || !board.has_task())
    }

    /// Runs jobs until the streamer is dropped.
    pub(super) fn work(&self) {
        while let Some(job) = self.take_unless(|board| board.is_closed) {
            job.run();
        }
    }

    /// Runs jobs until it is the caller's turn.
    pub(super) fn help(&self) {
        while let Some(job) = self.take_unless(Board::awaits_caller) {
            job.run();
        }
    }

    pub(super) fn exchange(
        &self,
        scene: &Arc<Scene>,
        viewers: &[Viewer],
        changes: &mut Vec<Change>,
        wants_swap: [bool; 2],
        spent: impl Iterator<Item = Swap>,
    ) -> ([Option<Swap>; 2], Vec<Problem>) {
        let mut board = self.board();
        board.spent.extend(spent);
        board.add_changes(changes);
        let (news, has_task) = (board.exchange(scene, viewers, wants_swap), board.has_task());
        drop(board);
        if has_task {
            // One thread is enough for the plan, and it wakes the others.
            self.0.1.notify_one();
        }
        news
    }

    pub(super) fn is_idle(&self, scene: &Arc<Scene>) -> bool {
        self.board().is_idle(scene)
    }

    pub(super) fn status(&self) -> Status {
        self.board().status()
    }

    pub(super) fn close(&self) {
        self.post(Board::close);
    }

    /// Waits for a job, or for `stop`.
    fn take_unless(&self, stop: impl Fn(&Board) -> bool) -> Option<Job> {
        let mut board = self.board();
        while !stop(&board) {
            if let Some(task) = board.take() {
                return Some(Job { jobs: self.clone(), task: Some(task) });
            }
            // Looking for a task can use up the queue.
            if !stop(&board) {
                board = self.0.1.wait(board).unwrap_or_else(PoisonError::into_inner);
            }
        }
        None
    }

    fn post(&self, change: impl FnOnce(&mut Board)) {
        change(&mut self.board());
        self.0.1.notify_all();
    }

    fn board(&self) -> MutexGuard<'_, Board> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Job {
    /// Does the work, or stops early if it is no longer wanted. A layer's panic does not get out.
    pub fn run(mut self) {
        match self.task.take().expect("a job is run once") {
            Task::Plan(mut planner, brief) => {
                let shelved: Vec<_> = brief.finished.iter().map(|job| (job.generation, job.request.column)).collect();
                let (mut plan, scene) = planner.step(brief);
                let asked = plan.requests.iter().map(|request| request.column).collect();
                plan.requests.reverse();
                self.jobs.post(|board| board.finish_plan(planner, scene, &shelved, &asked, &mut plan));
            }
            Task::Load(scene, request, is_wanted) => {
                let loaded = request.load(&scene, &|| is_wanted.load(Ordering::Relaxed));
                self.jobs.post(|board| match loaded {
                    Some(loaded) => board.finish_load(Finished {
                        generation: scene.generation,
                        revision: scene.revision,
                        request,
                        loaded,
                    }),
                    None => board.abandon(Task::Load(scene, request, is_wanted)),
                });
            }
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some(task) = self.task.take() {
            self.jobs.post(|board| board.abandon(task));
        }
    }
}
