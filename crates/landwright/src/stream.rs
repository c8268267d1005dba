//! Streaming: viewers go in, and finished meshes, props and colliders come out.
//!
//! ```
//! use landwright::stream::{Content, Event, Streamer, Viewer};
//! use landwright::{DVec3, Example};
//!
//! let mut streamer = Streamer::new(Example::Endless.draft().open(&[])?)?;
//! let viewers = [Viewer::at(DVec3::new(0.0, 80.0, 0.0)).with_view_distance(200.0)];
//! let mut triangles = 0;
//! while !streamer.is_settled() {
//!     // Once a frame:
//!     streamer.update(&viewers);
//!     while let Some(event) = streamer.poll() {
//!         match event {
//!             Event::Prepare(piece) => {
//!                 if let Content::Ground(ground) = &piece.content {
//!                     triangles += ground.mesh().triangles.len(); // Upload it, hidden.
//!                 }
//!                 streamer.acknowledge(piece.id);
//!             }
//!             Event::Commit { show, hide } => {} // Show and hide these in one frame.
//!             Event::Drop(id) => {}              // Free it.
//!             Event::Problem(problem) => eprintln!("{problem}"),
//!         }
//!     }
//! }
//! assert!(triangles > 100_000);
//! # Ok::<(), landwright::Error>(())
//! ```

mod board;
mod cover;
mod display;
mod edits;
mod handover;
mod jobs;
mod load;
mod piece;
mod plan;
mod problem;
mod scene;
mod stage;
mod store;
mod viewer;
mod wants;

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use glam::DVec3;
pub use handover::Event;
use handover::Handover;
pub use jobs::{Job, Jobs};
use landwright_field::Change;
pub use piece::{Content, Ground, Piece, PieceId, PropTile};
pub use problem::Problem;
use scene::{Lane, Scene};
pub(crate) use store::{BYTES_PER_CELL, SPARE_SHARE, STORE_SHARE};
pub use viewer::Viewer;

use crate::{Error, Ranges, Settings, World};

/// Keeps the ground around some viewers loaded, at the detail that each distance needs.
///
/// All its work is done by [`Jobs`], so no method waits but [`Streamer::settle`].
pub struct Streamer {
    scene: Arc<Scene>,
    viewers: Vec<Viewer>,
    /// The edits since the last update.
    changes: Vec<Change>,
    /// The last few edits, oldest first.
    history: VecDeque<Change>,
    /// What was last reported of the viewers, so that it is not reported every frame.
    viewer_problem: Option<Problem>,
    has_had_viewer: bool,
    problems: VecDeque<Problem>,
    /// By lane.
    handovers: [Handover; 2],
    jobs: Jobs,
    workers: Vec<JoinHandle<()>>,
}

/// A state of one [`Streamer`]'s world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision {
    generation: u64,
    edits: u64,
}

/// What a [`Streamer`] holds and has left to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// Whether the ground that is shown reaches as far as the viewers now see, however coarsely.
    pub is_covered: bool,
    /// Whether it also had all the detail that was due, as of the last commit.
    pub is_detailed: bool,
    /// How much of that detail it had, from 0 to 1. It is 0 until the ground is covered.
    pub progress: f32,
    /// Jobs that wait or run.
    pub jobs: usize,
    /// The memory of its meshes, colliders and props.
    pub bytes: usize,
    /// The most that this has been.
    pub peak_bytes: usize,
}

impl Streamer {
    /// Streams a world on a thread for each core. Settings that are over the budget are refused.
    pub fn new(world: World) -> Result<Self, Error> {
        Self::with_threads(world, thread::available_parallelism().map_or(1, usize::from))
    }

    /// As [`Streamer::new`]. With no threads, only [`Streamer::jobs`] and [`Streamer::settle`] do any work.
    pub fn with_threads(world: World, threads: usize) -> Result<Self, Error> {
        let scene = Arc::new(Scene::new(world, 0, 0)?);
        let mut streamer = Self {
            jobs: Jobs::new(scene.clone()),
            scene,
            viewers: Vec::new(),
            changes: Vec::new(),
            history: VecDeque::new(),
            viewer_problem: None,
            has_had_viewer: false,
            problems: VecDeque::new(),
            handovers: Default::default(),
            workers: Vec::new(),
        };
        for _ in 0..threads {
            let jobs = streamer.jobs.clone();
            let worker = thread::Builder::new().name("landwright".into()).spawn(move || jobs.work());
            streamer.workers.push(worker.map_err(Error::io("a streaming thread".as_ref()))?);
        }
        Ok(streamer)
    }

    /// The world. Its queries answer anywhere, whatever has been streamed.
    pub fn world(&self) -> &World {
        &self.scene.world
    }

    /// The distances that are in force.
    pub fn ranges(&self) -> &Ranges {
        &self.scene.ranges
    }

    /// Its work, for a game that runs that on threads of its own.
    pub fn jobs(&self) -> Jobs {
        self.jobs.clone()
    }

    /// Takes other settings from the next update on, or refuses them and changes nothing.
    ///
    /// If they change the ground itself, as a resolution does, see [`Streamer::set_world`].
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        let (mut world, is_same) = (self.world().clone(), settings.has_same_ground(self.world().settings()));
        world.set_settings(settings)?;
        self.scene = Arc::new(Scene::new(world, self.scene.generation + u64::from(!is_same), self.scene.revision)?);
        Ok(())
    }

    /// Streams another world, with its own settings, from the next update on. The old ground stays until the new one's coarsest
    /// level can take its place in one commit, and the old colliders likewise.
    pub fn set_world(&mut self, world: World) -> Result<(), Error> {
        self.scene = Arc::new(Scene::new(world, self.scene.generation + 1, 0)?);
        Ok(())
    }

    /// Follows an edit, from the next update on. `world` must differ from the last one only by
    /// `change`; the streamer keeps its own settings. All ground that an edit touches changes in one commit.
    pub fn edit(&mut self, world: &World, change: Change) -> Result<(), Error> {
        let mut world = world.clone();
        world.set_settings(self.world().settings().clone())?;
        self.scene = Arc::new(Scene::new(world, self.scene.generation, self.scene.revision + 1)?);
        self.history.drain(..self.history.len().saturating_sub(edits::REMEMBERED));
        self.history.push_back(change.clone());
        self.changes.push(change);
        Ok(())
    }

    /// Names the present state of its world, for a consumer that keeps things made from that.
    pub fn revision(&self) -> Revision {
        Revision { generation: self.scene.generation, edits: self.scene.revision }
    }

    /// The edits since an earlier [`Streamer::revision`], or `None` if all of the ground may differ.
    pub fn edits_since(&self, earlier: Revision) -> Option<impl Iterator<Item = &Change>> {
        let count = self.scene.revision.checked_sub(earlier.edits)?;
        let first = self.history.len().checked_sub(count as usize)?;
        (earlier.generation == self.scene.generation).then(|| self.history.range(first..))
    }

    /// Says where the viewers are now. Call it once a frame, and then [`Streamer::poll`].
    pub fn update(&mut self, viewers: &[Viewer]) {
        self.take_viewers(viewers);
        let Self { scene, viewers, handovers, .. } = self;
        let wants_swap = handovers.each_mut().map(|handover| handover.can_take(scene, viewers));
        let spent = handovers.iter_mut().flat_map(|handover| handover.spent.drain(..));
        let (swaps, problems) = self.jobs.exchange(scene, viewers, &mut self.changes, wants_swap, spent);
        for (handover, swap) in handovers.iter_mut().zip(swaps) {
            swap.into_iter().for_each(|swap| handover.take(swap, scene, viewers));
        }
        self.report(problems);
    }

    /// The next thing to do, if there is any. What is not polled now waits, and takes no more memory meanwhile.
    pub fn poll(&mut self) -> Option<Event> {
        self.problems.pop_front().map(Event::Problem).or_else(|| self.handovers.iter_mut().find_map(Handover::poll))
    }

    /// Says that a piece is ready to be shown. A commit comes only when all of its pieces are.
    pub fn acknowledge(&mut self, piece: PieceId) {
        self.handovers.iter_mut().for_each(|handover| handover.acknowledge(piece));
    }

    /// Works and waits until everything for these viewers is shown, as a loading screen would. Each
    /// piece counts as acknowledged when `on_event` returns. Jobs that were taken by hand must not be held back.
    pub fn settle(&mut self, viewers: &[Viewer], mut on_event: impl FnMut(Event)) {
        loop {
            self.update(viewers);
            self.handovers.iter_mut().for_each(Handover::acknowledge_all);
            while let Some(event) = self.poll() {
                on_event(event);
                self.handovers.iter_mut().for_each(Handover::acknowledge_all);
            }
            if self.is_settled() {
                return;
            }
            self.jobs.help();
        }
    }

    /// Whether everything for the last update's viewers has been loaded, polled and committed.
    pub fn is_settled(&self) -> bool {
        self.problems.is_empty() && self.handovers.iter().all(Handover::is_idle) && self.jobs.is_idle(&self.scene)
    }

    /// Whether the colliders that are shown include all ground within `radius` of a point, which is a
    /// body's size or so. Hold a body still after a teleport until they do.
    pub fn has_collision(&self, point: DVec3, radius: f64) -> bool {
        self.handovers[Lane::Physics as usize].cover().is_some_and(|cover| cover.includes(point, radius))
    }

    /// What it holds and has left to do.
    pub fn status(&self) -> Status {
        let cover =
            self.handovers[Lane::Drawing as usize].cover().filter(|cover| cover.suffices(&self.scene, &self.viewers));
        Status {
            is_covered: cover.is_some(),
            is_detailed: cover.is_some_and(|cover| cover.shown_broods == cover.due_broods),
            progress: cover.map_or(0.0, |cover| (cover.shown_broods + 1) as f32 / (cover.due_broods + 1) as f32),
            ..self.jobs.status()
        }
    }

    /// A viewer that is not valid stays as it was, so that one bad frame unloads nothing.
    fn take_viewers(&mut self, viewers: &[Viewer]) {
        let absent = Viewer::at(DVec3::ZERO).with_view_distance(0.0).with_collision_distance(0.0);
        self.viewers.resize(viewers.len(), absent);
        self.viewers.iter_mut().zip(viewers).filter(|(_, new)| new.is_valid()).for_each(|(old, new)| *old = *new);
        self.has_had_viewer |= !viewers.is_empty();
        let invalid = viewers.iter().position(|viewer| !viewer.is_valid()).map(Problem::InvalidViewer);
        let problem = invalid.or((!self.has_had_viewer).then_some(Problem::NoViewer));
        if std::mem::replace(&mut self.viewer_problem, problem.clone()) != problem {
            self.report(problem);
        }
    }

    fn report(&mut self, problems: impl IntoIterator<Item = Problem>) {
        self.problems.extend(problems);
        self.problems.truncate(problem::MOST_PROBLEMS);
    }
}

impl Drop for Streamer {
    /// Cancels the jobs, and waits for each thread to finish the chunk that it is on.
    fn drop(&mut self) {
        self.jobs.close();
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
    }
}
