//! Roads from a hub in each zone to its towns and its passages.

use glam::IVec2;
use landwright_field::dice::Dice;
use petgraph::unionfind::UnionFind;

use super::attempt::{Crossing, Site};
use super::map::{Object, ObjectKind, Way};
use super::search::{Search, step_bits};
use super::walking::Walking;
use crate::plane::noise_plane;

/// Decides which crossings have roads, and returns the roads' tiles.
pub fn lay(
    site: &Site,
    walking: &Walking,
    objects: &[Object],
    crossings: &mut [Crossing],
    dice: &mut Dice,
) -> Vec<Vec<IVec2>> {
    let towns = objects.iter().filter(|object| object.kind == ObjectKind::Town);
    choose(crossings, site.graph.zones.len(), |zone| towns.clone().any(|town| town.zone == zone));
    let hubs = hubs(site, towns.clone().map(|town| town.at.as_ivec2()), crossings);

    let (mut search, mut back) = (Search::new(site.board.size()), site.zones.labels.map(|_| None));
    let noise = noise_plane(site.board.size(), dice.bits(), 7.0, 1);
    hubs.iter().for_each(|hub| _ = search.offer(*hub, 0));
    while let Some(at) = search.pop() {
        // Roads keep clear of rock, and wander a little.
        let steps = walking.short_steps(at);
        let toll = (3.0 + 2.5 * noise[at]).max(1.0) as u32 + (9 - steps.count_ones()) / 2;
        let inside = step_bits(|step| site.zones.at(at + step) == site.zones.at(at));
        search.spread::<8>(at, toll, steps & inside, |next| back[next] = Some(at));
    }
    let to_hub = |from: IVec2| std::iter::successors(Some(from), |at| back[*at]).collect::<Vec<_>>();

    let mut roads: Vec<_> = towns.clone().map(|town| to_hub(town.at.as_ivec2())).collect();
    for Crossing { passage, tiles, .. } in crossings.iter().filter(|crossing| crossing.passage.road) {
        roads.extend(match passage.way {
            Way::Portal => [tiles[0], tiles[1]].map(to_hub),
            _ => [[2, 1, 0], [1, 2, 3]]
                .map(|[beyond, own, inner]| [vec![tiles[beyond], tiles[own]], to_hub(tiles[inner])].concat()),
        });
    }
    // The images of a hub in the middle lie beside it.
    let beside = |hub: IVec2| {
        site.images.orbit(hub).filter(move |at| hub.chebyshev_distance(*at) == 1).map(move |at| vec![at, hub])
    };
    roads
        .extend(hubs.iter().flat_map(|hub| beside(*hub)).flat_map(|road| [road.iter().rev().copied().collect(), road]));
    roads.retain(|road| road.len() > 1 && site.images.is_original(road[0]));
    let copies =
        site.images.0.iter().flat_map(|image| roads.iter().map(|road| road.iter().map(|at| image.tile(*at)).collect()));
    roads.iter().cloned().chain(copies).collect()
}

/// Of the passages that leave it open, the least guarded that it takes to join the towns get roads.
fn choose(crossings: &mut [Crossing], zones: usize, has_town: impl Fn(usize) -> bool) {
    let (mut joined, mut order) = (UnionFind::new(zones), Vec::from_iter(0..crossings.len()));
    order.sort_by_key(|index| (crossings[*index].road.is_none(), crossings[*index].passage.guard));
    for index in order {
        let Crossing { passage, road, .. } = &mut crossings[index];
        passage.road = *road != Some(false) && (joined.union(passage.zones[0], passage.zones[1]) || road.is_some());
    }
    let is_idle = |crossings: &[Crossing], crossing: &Crossing| {
        let roads = |zone: &usize| {
            crossings.iter().filter(|other| other.passage.road && other.passage.zones.contains(zone)).count()
        };
        crossing.passage.road
            && crossing.road.is_none()
            && crossing.passage.zones.iter().any(|zone| !has_town(*zone) && roads(zone) == 1)
    };
    while let Some(idle) = crossings.iter().position(|crossing| is_idle(crossings, crossing)) {
        crossings[idle].passage.road = false;
    }
}

/// A zone's first town; or else, if only two roads enter it, where one does; or else its heart.
fn hubs(site: &Site, towns: impl Iterator<Item = IVec2> + Clone, crossings: &[Crossing]) -> Vec<IVec2> {
    let mut hubs = Vec::new();
    for (zone, heart) in site.zones.hearts.iter().enumerate() {
        let is_in_zone = |at: &IVec2| site.zones.at(*at) == zone;
        let ends = crossings
            .iter()
            .filter(|crossing| crossing.passage.road)
            .flat_map(|own| [own.tiles[0], own.tiles[own.tiles.len() - 1]]);
        let ends: Vec<_> = ends.filter(is_in_zone).collect();
        let is_own_image = site.images.0.iter().any(|image| image.zones[zone] == zone);
        hubs.push(match site.images.source_of(zone) {
            Some((source, image)) => image.tile(hubs[source]),
            None => towns.clone().find(is_in_zone).unwrap_or(if ends.len() == 2 && !is_own_image {
                ends[0]
            } else {
                *heart
            }),
        });
    }
    hubs
}
