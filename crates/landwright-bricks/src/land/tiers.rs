//! From the sets' shares to a ground for each tier, and a distance from its cliff.
//!
//! A tier's cliff stands where its share equals that of all lower tiers. The distance is a
//! function of that ratio. It is true near the wall, and endless where either side is absent, so
//! junctions need no case of their own.

use glam::Vec2;
use landwright_field::math::{max, min, mix, smoothstep};
use landwright_field::{HeightLayer, Noise, NoiseStyle};

use super::Frame;
use super::layout::Layout;
use super::weights::Weights;
use crate::kit::{Cliff, Profile};
use crate::{Patch, SetId, Transition};

/// The distance from a cliff that is not there.
pub const FAR: f32 = 1e6;
/// A cliff keeps this share of its height, whatever the relief and the scree around it.
const LEAST_WALL: f32 = 0.5;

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
    sets: [SetId; 2],
    rise: f32,
    /// Those of a tier's faces add up to 1 wherever it has a cliff.
    pub share: Vec<f32>,
}

/// What makes no two stretches of cliff alike. All but the gullies fade out over pinned bricks and ramps.
pub struct CliffNoises {
    /// Bays and headlands, around 0.
    sway: Vec<f32>,
    /// Around 0.
    pub gullies: Vec<f32>,
    /// How much the wall leans and overhangs, around 1.
    pub lean: Vec<f32>,
    /// How high the scree is piled, around 1.
    pub scree: Vec<f32>,
}

impl CliffNoises {
    fn new(frame: Frame, freedom: &[f32]) -> Self {
        let [sway, mood, piles] = [(2, 0.7, 4), (3, 1.1, 1), (4, 0.42, 3)]
            .map(|(salt, cells, octaves)| frame.noise(salt, cells, octaves).grid(&frame.grid));
        let ridges = Noise { style: NoiseStyle::Ridged, ..frame.noise(5, 0.3, 3) }.grid(&frame.grid);
        let gullies = planewise!(ridges, mood => (ridges - 0.5) * min(max(1.0 - mood, 0.3), 1.5));
        let lean = planewise!(mood, freedom => 1.0 + freedom * min(max(0.9 * mood, -0.6), 0.6));
        // Scree fans out below the gullies.
        let scree =
            planewise!(piles, gullies, freedom => 1.0 + min(max(1.1 * piles * freedom + 0.4 * gullies, -0.85), 0.8));
        Self { sway: planewise!(sway, freedom => sway * freedom), gullies, lean, scree }
    }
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
            let (ground, base) = (planewise!(base, lift => base + lift), planewise!(base, lift => base + lift));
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
        tiers.shape_cliffs(frame, weights);
        tiers
    }

    /// Adds each cliff's foot to the ground below it, and its top to its own.
    fn shape_cliffs(&mut self, frame: Frame, weights: &Weights) {
        let Some(CliffNoises { sway, scree, .. }) = &self.noises else { return };
        for upper in 1..self.list.len() {
            let (lower, [Tier { share: upper_share, inside, base, ground, faces, .. }, ..]) =
                self.list.split_at_mut(upper)
            else {
                continue;
            };
            for Face { transition, cliff, sets, rise, share } in &*faces {
                let number = frame.bricks.kit.tier(sets[0]);
                let tier = lower.iter_mut().find(|tier| tier.number == number).expect("its set has a share");
                let ([low, high], lower_share, below) =
                    (sets.map(|set| &weights.by_set[&set]), &tier.share, &tier.ground);
                let (rise, crest, fade) = (*rise, 0.2 * transition.roughness, 1.0 / (0.45 * frame.cell));
                tier.ground = planewise!(below, low, high, lower_share, upper_share, inside, scree =>
                    below + ratio(low, lower_share) * ratio(high, upper_share) * cliff.foot.at(inside) * scree * rise);
                // The base moves with the crest, so that the wall is stretched and not cut short.
                let crest =
                    planewise!(share, inside, sway => share * rise * crest * sway * smoothstep(1.0 - inside * fade));
                *ground =
                    planewise!(ground, share, inside, crest => ground + crest + share * rise * cliff.top.at(inside));
                *base = planewise!(base, crest => base + crest);
            }
        }
        let (mut ground_below, mut base_below, near) = (frame.plane(0.0), frame.plane(0.0), 1.0 / (0.15 * frame.cell));
        for Tier { inside, base, base_below: own_base_below, ground, faces, .. } in &mut self.list {
            if !faces.is_empty() {
                let rise = blend_faces(faces, |face| face.rise);
                let lift = planewise!(ground, ground_below, rise, inside =>
                    max(ground_below + LEAST_WALL * rise - ground, 0.0) * smoothstep(1.5 - 0.5 * inside * near));
                (*ground, *base) = (planewise!(ground, lift => ground + lift), planewise!(base, lift => base + lift));
            }
            ground_below =
                planewise!(ground_below, ground, inside => mix(ground_below, ground, smoothstep(inside * near + 1.0)));
            let next = planewise!(base_below, base, inside => mix(base_below, base, smoothstep(inside * near + 1.0)));
            *own_base_below = std::mem::replace(&mut base_below, next);
        }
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
