//! Ramps: corridors in which the grounds above and below a cliff become one slope.
//!
//! A ramp runs from corner to corner of its edge, and the relief and the warp are held still
//! there. Its slope therefore follows from its two sets alone, and is known when it is painted.

use std::collections::BTreeMap;

use glam::Vec2;
use landwright_field::MaterialId;
use landwright_field::math::{mix, smoothstep};

use super::Frame;
use super::layout::Spots;
use super::tiers::Tiers;
use super::weights::Weights;
use crate::RampSite;

/// The usual width of the banks beside a ramp, in cells.
const BANK: f32 = 0.13;

pub struct Ramps {
    /// How far each column is drawn to a ramp, from 0 to 1.
    pub grip: Vec<f32>,
    /// The paint along their middles.
    pub treads: BTreeMap<MaterialId, Vec<f32>>,
}

impl Ramps {
    pub fn lay(frame: Frame, spots: &Spots, weights: &Weights, tiers: &mut Tiers) -> Self {
        let (kit, mut ramps) = (&frame.bricks.kit, Self { grip: frame.plane(0.0), treads: BTreeMap::new() });
        for (run, plan) in weights.runs() {
            for (side, ramp) in plan.ramps.iter().enumerate().filter_map(|(side, ramp)| Some((side, ramp.as_ref()?))) {
                let noises = tiers.noises.as_ref().expect("a ramp joins two tiers");
                let index_of = |set| {
                    tiers.list.iter().position(|tier| tier.number == kit.tier(set)).expect("its corners have shares")
                };
                let indices = ramp.sets.map(index_of);
                let [lower, upper] = tiers.list.get_disjoint_mut(indices).expect("a ramp joins two tiers");
                let tread =
                    ramps.treads.entry(kit.transition(ramp.sets).materials[2]).or_insert_with(|| frame.plane(0.0));
                for column in run.clone() {
                    let (along, aside) = place_on(ramp, side, spots.within(column));
                    // It lets go before it reaches a third tier, whose cliff must stay whole.
                    let hold = smoothstep((lower.share[column] + upper.share[column] - 0.72) / 0.18)
                        * smoothstep(along.min(1.0 - along) / 0.1);
                    let bank = BANK * (1.0 + 0.5 * noises.gullies[column]);
                    let grip = hold * smoothstep(1.0 - (aside.abs() - ramp.width / 2.0) / bank);
                    let height = ramp.height(kit, along);
                    for ground in [&mut lower.ground[column], &mut upper.ground[column]] {
                        *ground = mix(*ground, height, grip);
                    }
                    ramps.grip[column] = ramps.grip[column].max(grip);
                    let edge = 0.26 * ramp.width - (aside + 0.2 * ramp.width * noises.gullies[column]).abs();
                    tread[column] = tread[column].max(hold * smoothstep(edge / (0.16 * ramp.width) + 0.5));
                }
            }
        }
        ramps
    }
}

/// How far along a ramp a place lies, and how far beside its middle, in cells. The ramp is on the
/// north, south, west or east `side` of the place's cell.
fn place_on(ramp: &RampSite, side: usize, within: Vec2) -> (f32, f32) {
    let (along, across) = if side < 2 { (within.x, within.y) } else { (within.y, within.x) };
    let aside = across - (side % 2) as f32 - ramp.swing(along);
    (if ramp.ends[0] == ramp.edge.corner { along } else { 1.0 - along }, aside)
}
