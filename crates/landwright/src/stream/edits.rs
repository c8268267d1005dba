//! Which revision of a world is being planned for, and what its edits have made stale.
//!
//! A revision is kept until all that it changed has been shown. Otherwise, a brush that is dragged
//! faster than chunks are made would never show at all.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::I64Vec3;
use landwright_field::{Aabb, Change, Span};

use super::scene::{Cell, Kind, Scene};

/// Results that are older than this many revisions are dropped.
pub const REMEMBERED: usize = 64;

#[derive(Default)]
pub struct Revisions {
    scene: Option<Arc<Scene>>,
    /// The changes from that to the newest.
    waiting: Vec<Change>,
    /// Each revision that was left, with what changed after it.
    log: VecDeque<(u64, Vec<Dirt>)>,
    /// Whether what is shown still waits for the present revision.
    pub is_held: bool,
}

/// One change, as the box that a chunk's cube must meet to be stale.
pub struct Dirt {
    by_level: Vec<Aabb>,
    colliders: Aabb,
    props: Aabb,
}

impl Revisions {
    /// The scene to plan for, and whether nothing that was loaded holds for it.
    pub fn advance(
        &mut self,
        newest: &Arc<Scene>,
        changes: Vec<Change>,
        mut spoil: impl FnMut(&Scene, &Dirt),
    ) -> (Arc<Scene>, bool) {
        self.waiting.extend(changes);
        let Some(present) = self.scene.as_ref().filter(|scene| scene.generation == newest.generation) else {
            *self = Self { scene: Some(newest.clone()), ..Self::default() };
            return (newest.clone(), true);
        };
        if self.is_held {
            return (present.clone(), false);
        }
        if !self.waiting.is_empty() {
            let dirt: Vec<_> = self.waiting.drain(..).map(|change| Dirt::new(newest, &change)).collect();
            dirt.iter().for_each(|dirt| spoil(newest, dirt));
            self.log.push_back((present.revision, dirt));
            self.log.drain(..self.log.len().saturating_sub(REMEMBERED));
        }
        (self.scene.insert(newest.clone()).clone(), false)
    }

    /// What has changed since a scene, or `None` if that is no longer known.
    pub fn since(&self, generation: u64, revision: u64) -> Option<impl Iterator<Item = &Dirt>> {
        let present = self.scene.as_ref().filter(|scene| scene.generation == generation)?;
        let oldest = self.log.front().map_or(present.revision, |(revision, _)| *revision);
        (revision >= oldest)
            .then(|| self.log.iter().filter(move |(left, _)| *left >= revision).flat_map(|(_, dirt)| dirt))
    }
}

impl Dirt {
    fn new(scene: &Scene, change: &Change) -> Self {
        let (world, paint) = (&scene.world, scene.world.settings().surface_resolution);
        // A chunk reads cells of up to `widest` that start in its cube, and paint under vertices that stray.
        let reached = |cell: f64, widest: f64| {
            let spacings = [cell, widest.min(2.0 * cell), widest, cell.max(paint)];
            let dirty = spacings.into_iter().map(|spacing| change.dirtied(spacing)).fold(Aabb::EMPTY, Aabb::union);
            let stray = world.guarded(|world| world.field().stray_cells(dirty.rect, cell)).unwrap_or(0) as f64 * cell;
            let Aabb { mut rect, mut span } = dirty.padded(stray + if paint > cell { paint } else { 1e-3 * cell });
            (rect.min, span.low) = (rect.min - widest, span.low - widest);
            Aabb { rect, span }
        };
        let finest = world.cell_size(0);
        Self {
            by_level: (0..=crate::MAX_LEVEL)
                .map(|level| reached(world.cell_size(level), 4.0 * world.cell_size(level)))
                .collect(),
            colliders: reached(finest, finest),
            props: Aabb { rect: world.scatter_dirtied(change).padded(18.0 * finest), span: Span::ALL },
        }
    }

    pub fn within(&self, kind: Kind) -> Aabb {
        match kind {
            Kind::Brood(level) => self.by_level[level as usize],
            Kind::Collider => self.colliders,
            Kind::Props | Kind::Forest => self.props,
        }
    }

    /// A bit for each of a cell's eighths that is stale.
    pub fn eighths(&self, scene: &Scene, cell: Cell) -> u8 {
        let (dirty, half) = (self.within(cell.kind), scene.width(cell.kind) / 2.0);
        let is_stale =
            |eighth: I64Vec3| Aabb::between(eighth.as_dvec3() * half, (eighth + 1).as_dvec3() * half).meets(dirty);
        cell.eighths().filter(|(_, eighth)| is_stale(*eighth)).map(|(bit, _)| bit).sum()
    }
}
