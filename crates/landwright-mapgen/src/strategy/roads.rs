//! Roads from each zone's first town, or its heart, to its other towns and its passages.

use glam::IVec2;
use landwright_field::dice::Dice;
use petgraph::unionfind::UnionFind;

use super::attempt::{Crossing, Site};
use super::map::{Object, ObjectKind, Way};
use super::search::Search;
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
    let (towns, mut hubs) =
        (objects.iter().filter(|object| object.kind == ObjectKind::Town), site.zones.hearts.clone());
    towns.clone().rev().for_each(|town| hubs[town.zone] = town.at.as_ivec2());
    choose(crossings, hubs.len(), |zone| towns.clone().any(|town| town.zone == zone));

    let (mut search, mut back) = (Search::new(site.board.size()), site.zones.labels.map(|_| None));
    let noise = noise_plane(site.board.size(), dice.bits(), 7.0, 1);
    hubs.iter().for_each(|hub| _ = search.offer(*hub, 0));
    while let Some((at, cost)) = search.pop() {
        // Roads keep clear of rock, and wander a little.
        let toll = (4.0 + 3.0 * noise[at]) as u32 + 8 - walking.short_steps(at).count() as u32;
        for (step, length) in walking.short_steps(at).filter(|(step, _)| site.zones.at(at + step) == site.zones.at(at))
        {
            if search.offer(at + step, cost + toll.max(1) * length / 2) {
                back[at + step] = Some(at);
            }
        }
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
    for zone in (0..hubs.len()).filter(|zone| towns.clone().all(|town| town.zone != *zone)) {
        end_at_junction(roads.iter_mut().filter(|road| road.last() == Some(&hubs[zone])).collect());
    }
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

/// Takes away the last stretch that all the roads to one place share, since nothing is there.
fn end_at_junction(mut roads: Vec<&mut Vec<IVec2>>) {
    let last_but_one = |road: &[IVec2]| road.iter().nth_back(1).copied().filter(|_| road.len() > 3);
    while roads.len() > 1
        && roads.iter().all(|road| last_but_one(road).is_some_and(|at| Some(at) == last_but_one(roads[0])))
    {
        roads.iter_mut().for_each(|road| _ = road.pop());
    }
}
