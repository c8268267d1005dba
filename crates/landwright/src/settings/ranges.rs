//! The distances that are in force, once those that must nest have been made to.

use std::ops::Range;

use landwright_field::CHUNK_CELLS;

use super::Settings;

/// Detail is loaded this many of its node's widths before it is due, and kept as far beyond.
pub const MARGIN_WIDTHS: f64 = 0.1;
/// The least first distance that leaves room to morph, in cells.
pub const USUAL_FIRST_CELLS: f64 = 160.0;
/// The least without morphing. Any less, and keeping neighbours within one level would undo the saving.
const LEAST_FIRST_CELLS: f64 = 128.0;
/// How much farther than a chunk's nearest point one of its targets can be, and how much nearer
/// than its parent's, in the chunk's widths.
const TARGET_SPREAD: [f64; 2] = [1.83, 0.2];

/// The distances that follow from some [`Settings`], in metres.
///
/// One rule resolves them: the first distance is raised to the least that the levels need, and
/// then each distance is cut to the one around it. The first distance, props, forests and detail
/// materials lie inside the view distance, colliders inside the first distance, and grass inside the detail materials.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranges {
    /// The reach of the ground.
    pub view: f64,
    /// The reach of the finest level.
    pub first: f64,
    /// The reach of colliders, for viewers that state none.
    pub collision: f64,
    /// The reach of props.
    pub props: f64,
    /// The reach of forests.
    pub forests: f64,
    /// The reach of blades of grass.
    pub grass: f64,
    /// Where detail materials start to fade, and where they are gone.
    pub detail_fade: Range<f64>,
    /// How many levels of detail there are.
    pub levels: u32,
    chunk_width: f64,
    morph_range: Option<f64>,
}

impl Settings {
    /// The distances that are in force. They depend only on the present values, never on the order of editing.
    pub fn ranges(&self) -> Ranges {
        let (lod, view) = (self.lod, self.lod.view_distance);
        let least = self.height_resolution * if lod.morph { USUAL_FIRST_CELLS } else { LEAST_FIRST_CELLS };
        let (first, detail) = (lod.first_distance.max(least).min(view), self.detail.distance.min(view));
        Ranges {
            view,
            first,
            collision: lod.collision_distance.min(first),
            props: lod.prop_distance.min(view),
            forests: lod.forest_distance.min(view),
            grass: self.detail.grass_distance.min(detail),
            detail_fade: detail * (1.0 - self.detail.fade)..detail,
            levels: 1 + (0..crate::MAX_LEVEL).take_while(|level| first * f64::from(1 << level) < view).count() as u32,
            chunk_width: self.height_resolution * CHUNK_CELLS as f64,
            morph_range: lod.morph.then_some(lod.morph_range),
        }
    }
}

impl Ranges {
    /// How far from a viewer the ground has this level or a finer one.
    pub fn reach(&self, level: u32) -> f64 {
        (self.first * doubled(level)).min(self.view)
    }

    /// The distances over which a level turns into the next. `None` for the coarsest, and with morphing off.
    ///
    /// They lie where every chunk of the level is too far to split and too near to merge.
    pub fn morph(&self, level: u32) -> Option<Range<f64>> {
        let share = self.morph_range.filter(|_| level < self.levels - 1)?;
        let earliest = self.first / 2.0 + (MARGIN_WIDTHS + TARGET_SPREAD[0]) * self.chunk_width;
        let end = self.first - TARGET_SPREAD[1] * self.chunk_width;
        Some((end - share * (end - earliest)) * doubled(level)..end * doubled(level))
    }

    /// How far a vertex has moved to its target, from 0 to 1, when that *target* is `distance` from the camera.
    /// `level` is the vertex's own; see [`LodMesh::is_coarser`](crate::mesh::LodMesh::is_coarser).
    pub fn morph_weight(&self, level: u32, distance: f64) -> f64 {
        self.morph(level).map_or(0.0, |range| ((distance - range.start) / (range.end - range.start)).clamp(0.0, 1.0))
    }
}

fn doubled(times: u32) -> f64 {
    f64::from(1 << times.min(30))
}
