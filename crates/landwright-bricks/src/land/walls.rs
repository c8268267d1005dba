//! The density near cliffs: the lowest ground, joined with each higher tier where that is
//! both under its ground and behind its wall.

use std::ops::Range;

use landwright_field::math::{max, min, smooth_min};
use landwright_field::{Block, Span, vectorised};

use super::Frame;
use super::cliffs::CliffNoises;
use super::tiers::{FAR, Tier, Tiers, blend_faces};
use crate::kit::Curve;

/// The radius of a wall's foot and lip, in cells.
const ROUNDING: f32 = 0.02;
/// How far the rock's noise moves a wall of usual roughness, in cells.
const BEDDING: f32 = 0.02;

/// A wall's density falls this much faster than the ground's, which keeps a low wall from being
/// rounded into a slope by the lattice.
const CRISPNESS: f32 = 2.0;

/// The sheets are the lowest ground, and then for each wall its ground, its base and the base below.
const SHEETS_PER_WALL: usize = 3;

pub struct Walls<'a> {
    frame: Frame<'a>,
    list: Vec<Wall<'a>>,
    /// For each column that is clear of all walls, its tier.
    pub tiers: Vec<Option<u8>>,
}

/// In the world's metres.
struct Wall<'a> {
    /// How far inside the cut each column lies; `-FAR` where the wall has no say.
    inside: Vec<f32>,
    bedding: Vec<f32>,
    /// Each face's curve, and the metres that a unit of that moves the wall.
    faces: Vec<(&'a Curve, Vec<f32>)>,
    /// The columns in which it may have a say.
    columns: Range<usize>,
}

impl<'a> Walls<'a> {
    /// The walls, the top and the sheets.
    pub fn new(frame: Frame<'a>, tiers: &Tiers<'a>) -> (Self, Vec<f32>, Vec<Vec<f32>>) {
        let (mut lowest, mut top) = (frame.plane(0.0), frame.plane(0.0));
        let mut walls = Self { frame, list: Vec::new(), tiers: vec![None; top.len()] };
        let mut sheets = Vec::new();
        let (scale, margin) = (frame.scale, 2.0 * ROUNDING * frame.cell + 3.0 * frame.grid.spacing as f32);
        for Tier { number, inside, base, base_below, ground, faces, .. } in &tiers.list {
            let noises = tiers.noises.as_ref().filter(|_| !faces.is_empty());
            // 1 well behind the wall, 0 well before it, and a half near it.
            let mut side = planewise!(inside => f32::from(inside > 0.0));
            let mut is_top = side.clone();
            if let Some(CliffNoises { lean, .. }) = noises {
                let bedding = blend_faces(faces, |face| face.transition.roughness * BEDDING * frame.cell);
                let [front, back] = [0, 1].map(|end| blend_faces(faces, |face| face.cliff.reach[end]));
                side = planewise!(inside, front, back, lean, bedding =>
                    0.5 * f32::from(inside > front * lean - bedding - margin) + 0.5 * f32::from(inside > back * lean + bedding + margin));
                let lip = blend_faces(faces, |face| face.cliff.lip);
                is_top = planewise!(inside, lip, lean => f32::from(inside > lip * lean));
                if let Some((first, last)) =
                    side.iter().position(|side| *side == 0.5).zip(side.iter().rposition(|side| *side == 0.5))
                {
                    let faces = faces.iter().map(|face| {
                        let share = &face.share;
                        (&face.cliff.wall, planewise!(share, lean => share * lean * scale))
                    });
                    walls.list.push(Wall {
                        inside: planewise!(inside, side => if side == 0.5 { inside * scale } else { -FAR }),
                        bedding: planewise!(bedding => bedding * scale),
                        faces: faces.collect(),
                        columns: first..last + 1,
                    });
                    sheets.extend([ground, base, base_below].map(|sheet| planewise!(sheet => sheet * scale)));
                }
            }
            top = planewise!(top, ground, is_top => if is_top == 1.0 { ground * scale } else { top });
            lowest = planewise!(lowest, ground, side => if side == 1.0 { ground * scale } else { lowest });
            for Wall { inside, .. } in &mut walls.list {
                *inside = planewise!(inside, side => if side == 1.0 { -FAR } else { inside });
            }
            for (tier, side) in walls.tiers.iter_mut().zip(&side).filter(|(_, side)| **side > 0.0) {
                *tier = (*side == 1.0).then_some(*number);
            }
        }
        if !sheets.is_empty() {
            sheets.insert(0, lowest);
        }
        (walls, top, sheets)
    }

    fn with_sheets<'s>(
        &self,
        sheets: &'s [Vec<f32>],
    ) -> impl Iterator<Item = (&Wall<'a>, &'s [Vec<f32>; SHEETS_PER_WALL])> {
        self.list.iter().zip(sheets.get(1..).unwrap_or_default().as_chunks().0)
    }

    pub fn span(&self, sheets: &[Vec<f32>]) -> Option<Span> {
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        for (wall, [ground, ..]) in self.with_sheets(sheets) {
            for column in wall.columns.clone().filter(|column| wall.inside[*column] > -FAR) {
                let (lowest, ground) = (sheets[0][column], ground[column]);
                (low, high) = (min(low, lowest), max(high, max(lowest, ground)));
            }
        }
        let rounding = f64::from(ROUNDING * self.frame.cell * self.frame.scale);
        (low <= high).then(|| Span { low: low.into(), high: high.into() }.padded(rounding))
    }

    pub fn fill(&self, sheets: &[Vec<f32>], block: &Block, density: &mut [f32]) {
        let (lowest, count) = (&sheets[0], block.grid.count());
        vectorised!(for (index, plane) in density.chunks_exact_mut(count).enumerate() {
            let y = block.y(index) as f32;
            plane.iter_mut().zip(lowest).for_each(|(density, lowest)| *density = y - lowest);
        });
        let (noise, rounding) = (self.frame.rock().fill(block), ROUNDING * self.frame.cell * self.frame.scale);
        for (wall, [ground, base, base_below]) in self.with_sheets(sheets) {
            let per_metre = planewise!(base, base_below => 1.0 / max(base - base_below, 1e-3));
            // A ramp draws the grounds together, and must not be left with a bump.
            let radius = planewise!(ground, lowest => min(max(0.5 * (ground - lowest), 1e-3), rounding));
            let mut outside = vec![0.0; wall.columns.len()];
            for (index, (plane, noise)) in density.chunks_exact_mut(count).zip(noise.chunks_exact(count)).enumerate() {
                let (y, part) = (block.y(index) as f32, || wall.columns.clone());
                vectorised!({
                    let beds = noise[part()].iter().zip(&wall.bedding[part()]).zip(&wall.inside[part()]);
                    for (outside, ((noise, bedding), inside)) in outside.iter_mut().zip(beds) {
                        *outside = min(max(*noise, -1.0), 1.0) * bedding - inside;
                    }
                    for (curve, metres) in &wall.faces {
                        let heights = base_below[part()].iter().zip(&per_metre[part()]).zip(&metres[part()]);
                        for (outside, ((foot, per_metre), metres)) in outside.iter_mut().zip(heights) {
                            *outside += metres * curve.at((y - foot) * per_metre);
                        }
                    }
                    let walls = outside.iter().zip(&ground[part()]).zip(&radius[part()]);
                    for (density, ((outside, ground), radius)) in plane[part()].iter_mut().zip(walls) {
                        *density =
                            smooth_min(*density, -smooth_min(ground - y, -CRISPNESS * outside, *radius), *radius);
                    }
                });
            }
        }
    }
}
