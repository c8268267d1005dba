//! Where a plan has ground, or colliders, at all, whatever the detail.
//!
//! A plan is made for where the viewers were. Before it is committed, its cover is held against
//! where they are, so that a late plan never takes ground away from one that has come back.

use std::sync::Arc;

use glam::{DVec3, I64Vec3, Vec3Swizzles};
use landwright_field::Rect;
use rustc_hash::FxHashMap;

use super::Viewer;
use super::scene::{Cell, Kind, Lane, Scene};
use crate::settings::MARGIN_WIDTHS;

/// What a plan makes of a cell that is due.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Shown,
    Awaited,
    /// It cannot be made, or does not fit the budget.
    GivenUp,
}

pub struct Cover {
    scene: Arc<Scene>,
    viewers: Arc<[Viewer]>,
    lane: Lane,
    pub kind: Kind,
    /// The cells of that kind that are not awaited.
    cells: FxHashMap<I64Vec3, Fate>,
    /// Whether all of that kind that are due are shown.
    is_whole: bool,
    /// Whether it shows every one that the cover before it did.
    pub only_adds: bool,
    pub due_broods: usize,
    pub shown_broods: usize,
}

impl Cover {
    pub fn new(scene: Arc<Scene>, viewers: Arc<[Viewer]>, lane: Lane) -> Self {
        let (kind, cells) = (scene.cover_kind(lane), FxHashMap::default());
        Self { scene, viewers, lane, kind, cells, is_whole: true, only_adds: false, due_broods: 0, shown_broods: 0 }
    }

    pub fn note(&mut self, cell: Cell, fate: Fate) {
        self.is_whole &= cell.kind != self.kind || fate == Fate::Shown;
        if let Kind::Brood(_) = cell.kind {
            self.due_broods += 1;
            self.shown_broods += usize::from(fate == Fate::Shown);
        }
        if cell.kind == self.kind && fate != Fate::Awaited {
            self.cells.insert(cell.index, fate);
        }
    }

    pub fn shown(&self) -> impl Iterator<Item = Cell> {
        let shown = self.cells.iter().filter(|(_, fate)| **fate == Fate::Shown);
        shown.map(|(index, _)| Cell { kind: self.kind, index: *index })
    }

    /// Whether it shows every cell whose triangles can come within `radius` of a point.
    pub fn includes(&self, point: DVec3, radius: f64) -> bool {
        let reach = || radius + self.scene.world.overhang_of_chunks(Rect::around(point.xz(), radius));
        point.is_finite() && radius >= 0.0 && self.all_within(point, reach(), |cell| self.shows(cell.index))
    }

    /// Whether it shows the ground of `now` as far as the viewers need it.
    pub fn suffices(&self, now: &Arc<Scene>, viewers: &[Viewer]) -> bool {
        self.scene.generation == now.generation && self.all_needed(now, viewers, |cell| self.shows(cell.index))
    }

    /// Whether it has all of `present` that the viewers need under the settings of `now`.
    pub fn keeps(&self, present: &Self, now: &Arc<Scene>, viewers: &[Viewer]) -> bool {
        let is_kept = |cell: Cell| self.cells.contains_key(&cell.index) || !present.overlaps(&self.scene, cell);
        self.only_adds || self.all_needed(now, viewers, is_kept)
    }

    /// Tests the cells that the viewers need. Those that it shows must pass, and may be skipped.
    fn all_needed(&self, now: &Arc<Scene>, viewers: &[Viewer], test: impl Fn(Cell) -> bool) -> bool {
        let reach_of = |viewer: &Viewer| match self.lane {
            Lane::Physics => viewer.collision(&now.ranges),
            Lane::Drawing => viewer.view(&now.ranges),
        };
        // A whole cover serves a viewer anywhere within the margin of where it was.
        let planned = if self.is_whole && Arc::ptr_eq(now, &self.scene) { &self.viewers[..] } else { &[] };
        let margin = MARGIN_WIDTHS * self.scene.width(self.kind);
        viewers.iter().enumerate().all(|(index, viewer)| {
            let reach = reach_of(viewer);
            let serves = |then: &Viewer| reach_of(then) == reach && then.position.distance(viewer.position) < margin;
            reach == 0.0 || planned.get(index).is_some_and(serves) || self.all_within(viewer.position, reach, &test)
        })
    }

    /// False for a reach far beyond any that it was planned for, which has too many cells to search.
    fn all_within(&self, point: DVec3, reach: f64, test: impl Fn(Cell) -> bool) -> bool {
        let longest = if self.lane == Lane::Physics { self.scene.ranges.first } else { self.scene.ranges.view };
        reach <= 2.0 * longest + self.scene.width(self.kind)
            && self.scene.cells_near(self.kind, point, reach).all(|(cell, _)| test(cell))
    }

    fn shows(&self, index: I64Vec3) -> bool {
        self.cells.get(&index) == Some(&Fate::Shown)
    }

    /// Whether it shows anything within a cell of another scene.
    fn overlaps(&self, scene: &Scene, cell: Cell) -> bool {
        let (width, [low, high]) = (self.scene.width(self.kind), scene.cube(cell).corners());
        if width == scene.width(cell.kind) {
            return self.shows(cell.index);
        }
        // Triangles lie up to a lattice cell further on than their cubes, and the two lattices differ.
        let (low, high) = (low - width / 32.0, high + scene.width(cell.kind) / 32.0);
        let (first, end) = ((low / width).floor().as_i64vec3(), (high / width).ceil().as_i64vec3());
        if (end - first).as_dvec3().element_product() > self.cells.len() as f64 {
            return self
                .cells
                .keys()
                .any(|index| index.cmpge(first).all() && index.cmplt(end).all() && self.shows(*index));
        }
        let row = |y: i64, z: i64| (first.x..end.x).any(|x| self.shows(I64Vec3::new(x, y, z)));
        (first.y..end.y).any(|y| (first.z..end.z).any(|z| row(y, z)))
    }
}
