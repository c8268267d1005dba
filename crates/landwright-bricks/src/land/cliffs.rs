//! The ground below and above each cliff: its scree, its crest, and the least height between them.

use landwright_field::math::{max, min, mix, smoothstep};
use landwright_field::{Noise, NoiseStyle};

use super::Frame;
use super::tiers::{Face, Tier, Tiers, blend_faces, ratio};
use super::weights::Weights;

/// A cliff keeps this share of its height, whatever the relief and the scree around it.
const LEAST_WALL: f32 = 0.5;

/// What makes no two stretches of cliff alike. All but the gullies fade out over pinned bricks and ramps.
pub struct CliffNoises {
    /// Bays and headlands, around 0.
    pub sway: Vec<f32>,
    /// Around 0.
    pub gullies: Vec<f32>,
    /// How much the wall leans and overhangs, around 1.
    pub lean: Vec<f32>,
    /// How high the scree is piled, around 1.
    pub scree: Vec<f32>,
}

impl CliffNoises {
    pub fn new(frame: Frame, freedom: &[f32]) -> Self {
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

pub fn shape(frame: Frame, weights: &Weights, Tiers { list, noises }: &mut Tiers) {
    let Some(noises) = noises else { return };
    for index in 1..list.len() {
        let (lower, upper) = list.split_at_mut(index);
        pile_scree(frame, weights, noises, lower, &upper[0]);
        raise_crest(frame, noises, &mut upper[0]);
    }
    keep_walls(frame, list);
}

fn pile_scree(frame: Frame, weights: &Weights, noises: &CliffNoises, lower: &mut [Tier], upper: &Tier) {
    for Face { cliff, sets, rise, .. } in &upper.faces {
        let number = frame.bricks.kit.tier(sets[0]);
        let index = lower.iter().position(|tier| tier.number == number).expect("its set has a share");
        // Scree dies away before it reaches a tier in between, or it would be a way up that.
        let between = lower[index + 1..]
            .iter()
            .fold(frame.plane(0.0), |sum, Tier { share, .. }| planewise!(sum, share => sum + share));
        let (Tier { share, ground, .. }, scree, rise) = (&mut lower[index], &noises.scree, *rise);
        let piled = planewise!(scree, share, between => rise * scree * smoothstep((ratio(share, share + between) - 0.55) / 0.35));
        let ([low, high], above, inside) = (sets.map(|set| &weights.by_set[&set]), &upper.share, &upper.inside);
        *ground = planewise!(ground, low, share, high, above, inside, piled =>
            ground + ratio(low, share) * ratio(high, above) * cliff.foot.at(inside) * piled);
    }
}

fn raise_crest(
    frame: Frame,
    CliffNoises { sway, .. }: &CliffNoises,
    Tier { inside, base, ground, faces, .. }: &mut Tier,
) {
    for Face { transition, cliff, rise, share, .. } in &*faces {
        let (rise, swell, fade) = (*rise, 0.2 * transition.roughness, 1.0 / (0.45 * frame.cell));
        let crest = planewise!(share, inside, sway => share * rise * swell * sway * smoothstep(1.0 - inside * fade));
        *ground = planewise!(ground, share, inside, crest => ground + crest + share * rise * cliff.top.at(inside));
        // The base moves too, so that the wall is stretched and not cut short.
        *base = planewise!(base, crest => base + crest);
    }
}

/// Lifts the top of any cliff that has become too low, and finds the base below each.
fn keep_walls(frame: Frame, tiers: &mut [Tier]) {
    let (mut ground_below, mut base_below, near) = (frame.plane(0.0), frame.plane(0.0), 1.0 / (0.15 * frame.cell));
    for Tier { inside, base, base_below: own_base_below, ground, faces, .. } in tiers {
        if !faces.is_empty() {
            let rise = blend_faces(faces, |face| face.rise);
            let lift = planewise!(ground, ground_below, rise, inside =>
                max(ground_below + LEAST_WALL * rise - ground, 0.0) * smoothstep(1.5 - 0.5 * inside * near));
            (*ground, *base) = (planewise!(ground, lift => ground + lift), planewise!(base, lift => base + lift));
        }
        let shown = planewise!(inside => smoothstep(inside * near + 1.0));
        ground_below = planewise!(ground_below, ground, shown => mix(ground_below, ground, shown));
        let next = planewise!(base_below, base, shown => mix(base_below, base, shown));
        *own_base_below = std::mem::replace(&mut base_below, next);
    }
}
