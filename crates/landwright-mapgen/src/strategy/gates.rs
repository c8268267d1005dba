//! The gaps in the zones' borders.

use std::collections::BTreeMap;

use glam::IVec2;

use super::graph::{Graph, ordered};
use super::symmetry::Images;
use super::zones::Zones;
use crate::plane::places_between;

/// Gates between the same two zones lie at least this many tiles apart.
const LEAST_GAP: i32 = 3;

/// A straight line of four tiles: an inner one and a border of one zone, then a border and an inner one of another.
#[derive(Clone, Copy, PartialEq)]
pub struct Gate(pub [IVec2; 4]);

impl Gate {
    /// Twice the place at which it crosses from one zone to the other.
    fn doubled_middle(&self) -> IVec2 {
        self.0[1] + self.0[2]
    }
}

/// The gate of each link that has one.
pub fn choose(graph: &Graph, zones: &Zones, images: &Images) -> Result<Vec<Option<Gate>>, &'static str> {
    let (candidates, mut gates) = (candidates(zones), vec![None::<Gate>; graph.links.len()]);
    for (index, link) in graph.links.iter().enumerate().filter(|(_, link)| link.wants_border()) {
        let Some(candidates) = candidates.get(&link.pair()).filter(|_| gates[index].is_none()) else { continue };
        let is_twin = |other: &usize| graph.links[*other].wants_border() && graph.links[*other].pair() == link.pair();
        let twins: Vec<_> = (0..gates.len()).filter(is_twin).collect();
        let gap = |gate: &Gate| {
            let gaps = twins
                .iter()
                .filter_map(|other| gates[*other])
                .map(|other| other.doubled_middle().distance_squared(gate.doubled_middle()));
            gaps.min().unwrap_or(i32::MAX)
        };
        // A lone gate lies on the way between the zones' centres, and several as far apart as they can.
        let [a, b] = link.zones.map(|zone| zones.centres[zone]);
        let detour = |gate: &Gate| {
            let at = gate.doubled_middle().as_vec2() / 2.0;
            (16.0 * (at.distance(a) + at.distance(b))) as i32 * if twins.len() > 1 { -1 } else { 1 }
        };
        let spaced = candidates.iter().filter(|gate| gap(gate) >= (2 * LEAST_GAP).pow(2));
        let Some(&gate) = spaced.min_by_key(|gate| (-gap(gate), detour(gate))) else { continue };
        gates[index] = Some(gate);
        for image in &images.0 {
            let (copy, pair) =
                (Gate(gate.0.map(|at| image.tile(at))), ordered(link.zones.map(|zone| image.zones[zone])));
            if gates.iter().flatten().all(|gate| gate.doubled_middle() != copy.doubled_middle()) {
                let is_like =
                    |other: &usize| (graph.links[*other].pair(), graph.links[*other].guard) == (pair, link.guard);
                let other = (0..gates.len()).filter(is_like).find(|other| gates[*other].is_none());
                gates[other.ok_or("a gate has no image")?] = Some(copy);
            }
        }
    }
    Ok(gates)
}

/// For each pair of zones, the gates that no third zone touches.
fn candidates(zones: &Zones) -> BTreeMap<[usize; 2], Vec<Gate>> {
    let mut candidates = BTreeMap::<_, Vec<_>>::new();
    for at in zones.labels.places().filter(|at| zones.is_inner[*at]) {
        for step in [IVec2::X, IVec2::Y].into_iter().filter(|step| zones.is_inner.get(at + 3 * step) == Some(&true)) {
            let tiles = [0, 1, 2, 3].map(|count| at + count * step);
            let pair = [zones.at(tiles[0]), zones.at(tiles[3])];
            let mut around = places_between(tiles[1] - 1, tiles[2] + 1);
            if pair[0] != pair[1] && around.all(|at| pair.contains(&zones.at(at))) {
                candidates.entry(ordered(pair)).or_default().push(Gate(tiles));
            }
        }
    }
    candidates
}
