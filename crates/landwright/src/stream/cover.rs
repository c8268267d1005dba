//! Where a plan has ground and colliders at all, whatever their detail.
//!
//! A plan is made for where the viewers were. Before it is committed, its cover is held against
//! where they are, so that a late plan never takes ground away from one that has come back.

use std::sync::Arc;

use glam::DVec3;
use landwright_field::Aabb;
use rustc_hash::FxHashMap;

use super::Viewer;
use super::scene::{Cell, Kind, Scene};

pub struct Cover {
    scene: Arc<Scene>,
    /// The roots and colliders that nobody waits for: true if they are shown, and false if they never will be.
    cells: FxHashMap<Cell, bool>,
    /// Whether no root is waited for.
    pub is_whole: bool,
    /// Whether all broods that are due are shown.
    pub is_detailed: bool,
}

impl Cover {
    pub fn new(scene: Arc<Scene>) -> Self {
        Self { scene, cells: FxHashMap::default(), is_whole: true, is_detailed: true }
    }

    /// Records whether a cell that is due is shown, or `None` if it is still waited for.
    pub fn note(&mut self, cell: Cell, is_shown: Option<bool>) {
        let is_root = cell.kind == self.scene.roots();
        self.is_whole &= !is_root || is_shown.is_some();
        self.is_detailed &= !matches!(cell.kind, Kind::Brood(_)) || is_shown == Some(true);
        if let Some(is_shown) = is_shown.filter(|_| self.scene.is_cover(cell.kind)) {
            self.cells.insert(cell, is_shown);
        }
    }

    pub fn has_collision(&self, point: DVec3, radius: f64) -> bool {
        // A chunk's triangles reach a cell into the next.
        let mut cells = self.scene.cells_near(Kind::Collider, point, radius.max(0.0) + self.scene.world.cell_size(0));
        point.is_finite() && cells.all(|(cell, _)| self.cells.get(&cell) == Some(&true))
    }

    /// Whether it has all of `present` that the viewers need under the settings of `now`.
    pub fn keeps(&self, present: &Self, now: &Scene, viewers: &[Viewer]) -> bool {
        // A plan for far shorter distances has far too small cells to search.
        if now.ranges.view > 2.0 * self.scene.ranges.view || now.ranges.first > 2.0 * self.scene.ranges.first {
            return false;
        }
        let keeps_around = |viewer: &Viewer, kind: Kind, reach: f64| {
            let mut cells = self.scene.cells_near(kind, viewer.position, reach);
            reach == 0.0
                || cells.all(|(cell, _)| self.cells.contains_key(&cell) || !present.overlaps(&self.scene, cell))
        };
        viewers.iter().all(|viewer| {
            keeps_around(viewer, self.scene.roots(), viewer.view(&now.ranges))
                && keeps_around(viewer, Kind::Collider, viewer.collision(&now.ranges))
        })
    }

    /// Whether it shows anything of the same sort within a cell of another scene.
    fn overlaps(&self, scene: &Scene, cell: Cell) -> bool {
        let kind = if cell.kind == Kind::Collider { Kind::Collider } else { self.scene.roots() };
        if self.scene.width(kind) == scene.width(cell.kind) {
            return self.cells.get(&Cell { kind, ..cell }) == Some(&true);
        }
        let [low, high] = scene.cube(cell).corners();
        let meets = |own: Aabb| own.corners()[0].cmplt(high).all() && own.corners()[1].cmpgt(low).all();
        self.cells.iter().any(|(own, is_shown)| *is_shown && own.kind == kind && meets(self.scene.cube(*own)))
    }
}
