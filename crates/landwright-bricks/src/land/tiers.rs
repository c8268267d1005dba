//! From the sets' shares to a ground for each tier, and a distance from its cliff.
//!
//! A tier's cliff stands where its share equals that of all lower tiers. The distance is a
//! function of that ratio. It is true near the wall, and endless where either side is absent, so
//! junctions need no case of their own.

use glam::Vec2;
use landwright_field::HeightLayer;
use landwright_field::math::{max, min, mix};

use super::Frame;
use super::cliffs::{self, CliffNoises};
use super::layout::Layout;
use super::weights::Weights;
use crate::kit::{Cliff, Profile};
use crate::{Patch, SetId, Transition};

/// The distance from a cliff that is not there.
pub const FAR: f32 = 1e6;

pub struct Tiers<'a> {
    /// Those with a share of any cell under the grid, lowest first.
    pub list: Vec<Tier<'a>>,
    /// Present if there are two tiers.
    pub noises: Option<CliffNoises>,
}

pub struct Tier<'a> {
    pub number: u8,
    /// Its share of each column.
    pub share: Vec<f32>,
    /// How far inside its cliff each column lies.
    pub inside: Vec<f32>,
    /// The height at which its wall's section has climbed the whole rise.
    pub base: Vec<f32>,
    /// The same for the tiers below.
    pub base_below: Vec<f32>,
    /// Its ground.
    pub ground: Vec<f32>,
    /// What its cliff is a blend of.
    pub faces: Vec<Face<'a>>,
}

/// One transition's part in a cliff.
pub struct Face<'a> {
    pub transition: &'a Transition,
    pub cliff: &'a Cliff,
    /// The lower and the higher set.
    pub sets: [SetId; 2],
    pub rise: f32,
    /// Those of a tier's faces add up to 1 wherever it has a cliff.
    pub share: Vec<f32>,
}

#[inline(always)]
pub fn ratio(part: f32, whole: f32) -> f32 {
    part / max(whole, f32::MIN_POSITIVE)
}

/// How far a place with these shares lies on the `upper` side of the cut between them.
#[inline(always)]
pub fn distance(upper: f32, lower: f32, cell: f32) -> f32 {
    // This follows the logarithm of their ratio, which grows by 6.75 a cell at a cut.
    let root = ratio(upper, lower).sqrt().sqrt();
    min(max((root - 1.0 / root) * (2.0 / 6.75) * cell, -FAR), FAR)
}

/// A set's ground, without its bricks' interiors.
pub fn heights_of(frame: Frame, layout: &Layout, weights: &Weights, set: SetId) -> Vec<f32> {
    let (set, freedom) = (frame.bricks.kit.set(set), &layout.freedom);
    let mut heights = frame.plane(set.height);
    for relief in &set.relief {
        let (own, inland) = (relief.heights.heights(&frame.grid).metres, &weights.inland);
        let is_inland = f32::from(relief.inland);
        heights = planewise!(heights, own, freedom, inland => heights + own * freedom * mix(1.0, inland, is_inland));
    }
    if !set.border.is_empty() {
        let border = Patch::new([set.border.len(), 2], &set.border.repeat(2));
        let along = |share: &f32| border.at(Vec2::new(*share, 0.0));
        // Each edge's profile runs straight across. Where two cross, they are no deeper than one.
        let extreme = set
            .border
            .iter()
            .copied()
            .max_by(|a, b| a.abs().total_cmp(&b.abs()))
            .filter(|own| *own != 0.0)
            .unwrap_or(1.0);
        for ((height, u), v) in heights.iter_mut().zip(&layout.bent.u).zip(&layout.bent.v) {
            *height += along(u) + along(v) - along(u) * along(v) / extreme;
        }
    }
    heights
}

impl<'a> Tiers<'a> {
    pub fn new(frame: Frame<'a>, layout: &Layout, weights: &Weights) -> Self {
        let kit = &*frame.bricks.kit;
        let sets: Vec<_> = weights.by_set.keys().copied().collect();
        let groups: Vec<_> = sets.chunk_by(|a, b| kit.tier(*a) == kit.tier(*b)).collect();
        let mut tiers =
            Self { list: Vec::new(), noises: (groups.len() > 1).then(|| CliffNoises::new(frame, &layout.freedom)) };
        let mut below = frame.plane(0.0);
        for group in groups {
            let (share, base) = blend_sets(frame, layout, weights, group);
            let mut faces = Vec::new();
            for sets in
                sets.iter().take_while(|set| **set < group[0]).flat_map(|low| group.iter().map(|high| [*low, *high]))
            {
                let Profile::Cliff(cliff) = &kit.join(sets).profile else { unreachable!("cliffs part the tiers") };
                let [low, high] = sets.map(|set| &weights.by_set[&set]);
                let own = planewise!(low, high, share, below => ratio(low, below) * ratio(high, share));
                if own.iter().any(|share| *share > 0.0) {
                    faces.push(Face {
                        transition: kit.transition(sets),
                        cliff,
                        sets,
                        rise: kit.rise(sets),
                        share: own,
                    });
                }
            }
            let (cell, lift) = (frame.cell, &weights.lift);
            let mut inside = planewise!(share, below => if below > 0.0 { distance(share, below, cell) } else if share > 0.0 { FAR } else { -FAR });
            if let Some(CliffNoises { sway, gullies, .. }) = tiers.noises.as_ref().filter(|_| !faces.is_empty()) {
                let (rough, push) = (blend_faces(&faces, |face| face.transition.roughness), &weights.push);
                inside = planewise!(inside, rough, sway, gullies, push =>
                    inside + f32::from(inside.abs() < FAR) * (push + rough * cell * (0.12 * sway - 0.05 * gullies)));
            }
            below = planewise!(below, share => below + share);
            let base = planewise!(base, lift => base + lift);
            let ground = base.clone();
            tiers.list.push(Tier {
                number: kit.tier(group[0]),
                share,
                inside,
                base,
                base_below: Vec::new(),
                ground,
                faces,
            });
        }
        cliffs::shape(frame, weights, &mut tiers);
        tiers
    }
}

/// The mean of a value over a cliff's faces, of which there is at least one.
pub fn blend_faces(faces: &[Face], value_of: impl Fn(&Face) -> f32) -> Vec<f32> {
    faces.iter().fold(vec![0.0; faces[0].share.len()], |sum, face| {
        let (share, value) = (&face.share, value_of(face));
        planewise!(sum, share => sum + share * value)
    })
}

/// The share of one tier's sets, and their ground.
fn blend_sets(frame: Frame, layout: &Layout, weights: &Weights, sets: &[SetId]) -> (Vec<f32>, Vec<f32>) {
    let (kit, cell) = (&frame.bricks.kit, frame.cell);
    let (mut share, mut sum) = (frame.plane(0.0), frame.plane(0.0));
    for (index, set) in sets.iter().enumerate() {
        let (high, heights) = (&weights.by_set[set], heights_of(frame, layout, weights, *set));
        share = planewise!(share, high => share + high);
        sum = planewise!(sum, high, heights => sum + high * heights);
        for lower in &sets[..index] {
            let Profile::Slope(Some(curve)) = &kit.join([*lower, *set]).profile else { continue };
            let (low, rise) = (&weights.by_set[lower], kit.rise([*lower, *set]));
            // The weights alone have already climbed by `high`.
            sum = planewise!(sum, low, high =>
                sum + f32::from(low * high > 0.0) * rise * (curve.at(distance(high, low, cell)) * (low + high) - high));
        }
    }
    let base = planewise!(sum, share => ratio(sum, share));
    (share, base)
}
