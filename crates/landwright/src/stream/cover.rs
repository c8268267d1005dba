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
    lane: Lane,
    kind: Kind,
    /// The cells of that kind that are not awaited.
    cells: FxHashMap<I64Vec3, Fate>,
    /// Whether all of that kind that are due are shown.
    pub is_whole: bool,
    /// Whether all broods that are due are shown.
    pub is_detailed: bool,
}

impl Cover {
    pub fn new(scene: Arc<Scene>, lane: Lane) -> Self {
        Self {
            kind: scene.cover_kind(lane),
            scene,
            lane,
            cells: FxHashMap::default(),
            is_whole: true,
            is_detailed: true,
        }
    }

    pub fn note(&mut self, cell: Cell, fate: Fate) {
        self.is_whole &= cell.kind != self.kind || fate == Fate::Shown;
        self.is_detailed &= !matches!(cell.kind, Kind::Brood(_)) || fate == Fate::Shown;
        if cell.kind == self.kind && fate != Fate::Awaited {
            self.cells.insert(cell.index, fate);
        }
    }

    /// Whether it shows every cell whose triangles can come within `radius` of a point.
    pub fn includes(&self, point: DVec3, radius: f64) -> bool {
        let reach = radius.max(0.0) + self.scene.world.overhang_of_chunks(Rect::around(point.xz(), radius.max(0.0)));
        point.is_finite() && self.scene.cells_near(self.kind, point, reach).all(|(cell, _)| self.shows(cell.index))
    }

    /// Whether it has all of `present` that the viewers need under the settings of `now`.
    pub fn keeps(&self, present: &Self, now: &Scene, viewers: &[Viewer]) -> bool {
        let reaches = viewers.iter().map(|viewer| match self.lane {
            Lane::Physics => (viewer.position, viewer.collision(&now.ranges), self.scene.ranges.first),
            Lane::Drawing => (viewer.position, viewer.view(&now.ranges), self.scene.ranges.view),
        });
        reaches.filter(|(_, reach, _)| *reach > 0.0).all(|(position, reach, planned_for)| {
            let mut cells = self.scene.cells_near(self.kind, position, reach);
            // A plan for far shorter distances has too many cells to search.
            reach <= 2.0 * planned_for
                && cells.all(|(cell, _)| self.cells.contains_key(&cell.index) || !present.overlaps(&self.scene, cell))
        })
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
