//! From viewers to the cells that they need, most urgent first.

use rustc_hash::FxHashMap;

use super::Viewer;
use super::scene::{Cell, Kind, Scene, enclosing};
use crate::settings::MARGIN_WIDTHS;

/// A cell to keep loaded.
#[derive(Clone, Copy)]
pub struct Want {
    pub cell: Cell,
    /// Whether it is to be shown too. Others lie in the margin.
    pub is_due: bool,
    /// From the nearest viewer, in its own widths, so that all levels fill in and give way evenly.
    distance: f32,
}

type Wants = FxHashMap<Cell, Want>;

/// A brood comes after all that it needs: those that hold its parent and that parent's neighbours.
///
/// A cell that `is_shown` stays due throughout the margin, so that it does not flicker.
pub fn find(scene: &Scene, viewers: &[Viewer], is_shown: impl Fn(&Cell) -> bool) -> Vec<Want> {
    let (ranges, top) = (&scene.ranges, scene.top_level());
    // Where nothing coarser can stand in, a cell is due a margin early.
    let gather = |wants: &mut Wants, kind: Kind, is_early: bool, reach_of: &dyn Fn(&Viewer) -> f64| {
        let width = scene.width(kind);
        for (viewer, reach) in viewers.iter().map(|viewer| (viewer, reach_of(viewer))).filter(|(_, reach)| *reach > 0.0)
        {
            let due = reach / width + if is_early { MARGIN_WIDTHS } else { 0.0 };
            scene.cells_near(kind, viewer.position, (due + MARGIN_WIDTHS) * width).for_each(|(cell, distance)| {
                add(wants, Want { cell, is_due: distance <= due || is_shown(&cell), distance: distance as f32 });
            });
        }
    };
    let mut wants = Wants::default();
    gather(&mut wants, Kind::Collider, true, &|viewer| viewer.collision(ranges));
    if scene.has_props {
        gather(&mut wants, Kind::Props, true, &|viewer| viewer.props(ranges));
        gather(&mut wants, Kind::Forest, true, &|viewer| viewer.forests(ranges));
    }
    let mut all: Vec<_> = wants.drain().map(|(_, want)| want).collect();
    for level in 0..=top {
        gather(&mut wants, Kind::Brood(level), level == top, &|viewer| viewer.view(ranges).min(ranges.reach(level)));
        let start = all.len();
        all.extend(wants.drain().map(|(_, want)| want));
        for want in all[start..].iter().filter(|_| level < top) {
            // What is on show lacks a parent only when the view has grown, and must not wait long for it.
            let is_orphan = is_shown(&want.cell) && !is_shown(&Cell::brood(level + 1, want.cell.index >> 1_i64));
            let distance = if is_orphan { 0.0 } else { want.distance };
            for index in enclosing(want.cell.index) {
                add(&mut wants, Want { cell: Cell::brood(level + 1, index), distance, ..*want });
            }
        }
    }
    all.sort_unstable_by_key(|want| want.rank(top));
    all
}

fn add(wants: &mut Wants, want: Want) {
    let known = wants.entry(want.cell).or_insert(want);
    (known.is_due, known.distance) = (known.is_due | want.is_due, known.distance.min(want.distance));
}

impl Want {
    /// Nobody falls and nothing has a hole before any detail is added. The margin comes last.
    fn rank(&self, top: u32) -> u64 {
        let (class, fineness) = match self.cell.kind {
            Kind::Collider => (0, 0),
            Kind::Brood(level) if level == top => (1, 0),
            Kind::Props if self.distance < 1.0 => (2, 0),
            Kind::Brood(level) => (3, top - level),
            Kind::Props => (4, 0),
            Kind::Forest => (5, 0),
        };
        u64::from(!self.is_due) << 48
            | class << 40
            | u64::from(self.distance.abs().to_bits()) << 8
            | u64::from(fineness)
    }
}
