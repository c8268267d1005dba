//! Where the players start: near the hearts of their homes, and equally far from a rival and from the middle.

use glam::IVec2;

use super::attempt::Site;
use super::objects::TOWN_RADIUS;
use super::search::TILE;
use super::walking::Walking;
use crate::Plane;

const ROUNDS: usize = 3;
/// A start moves a tile only to set right this much of one.
const INERTIA: f32 = 0.3;

/// Each player's start, and the distances from it.
pub fn choose(
    site: &Site,
    walking: &Walking,
    has_room: impl Fn(IVec2) -> bool,
) -> Result<(Vec<IVec2>, Vec<Plane<u32>>), &'static str> {
    let Site { graph, zones, images, .. } = site;
    let homes: Vec<_> = (0..graph.players).map(|player| graph.home(player)).collect();
    let fits = |at: IVec2| !site.board.get(at).is_solid() && has_room(at) && zones.has_room(at, TOWN_RADIUS);
    // The tile of a home that costs least, of those that fit a town.
    let best = |home: usize, cost: &dyn Fn(IVec2) -> f32| {
        let moved = |at: &IVec2| (INERTIA * at.as_vec2().distance(zones.hearts[home].as_vec2())).powi(2);
        let mut ranked: Vec<_> = zones.tiles[home].iter().map(|at| ((cost(*at) + moved(at)).to_bits(), *at)).collect();
        ranked.sort_unstable_by_key(|(cost, at)| (*cost, at.to_array()));
        ranked.into_iter().map(|(_, at)| at).find(|at| fits(*at)).ok_or("a home has no room for its town")
    };
    let mut starts = Vec::new();
    for home in &homes {
        let copy = site.source_player(starts.len()).map(|(source, image)| Ok(image.tile(starts[source])));
        starts.push(copy.unwrap_or_else(|| best(*home, &|_| 0.0))?);
    }

    let mut distances = walking.distances_from_each(&starts);
    let middle = site.families.iter().find(|family| graph.is_repeated && family.is_shared());
    let from_middle = middle.map(|family| walking.distances(zones.hearts[family.zones[0]]));
    let reach = |distances: &[Plane<u32>], player: usize, at: IVec2| {
        let rivals = distances.iter().enumerate().filter(|(other, _)| *other != player).map(|(_, own)| own[at]);
        glam::UVec2::new(rivals.min().unwrap_or(0), from_middle.as_ref().map_or(0, |own| own[at])).as_vec2()
            / TILE as f32
    };
    for _ in (0..ROUNDS).filter(|_| images.0.len() + 1 < graph.players) {
        let now = (0..graph.players).map(|player| reach(&distances, player, starts[player]));
        let mean = now.sum::<glam::Vec2>() / graph.players as f32;
        for (player, home) in homes.iter().enumerate() {
            let error =
                |at: IVec2| ((reach(&distances, player, at) - mean) * glam::Vec2::new(1.0, 0.8)).length_squared();
            let start = match site.source_player(player) {
                Some((source, image)) => image.tile(starts[source]),
                None if error(starts[player]) > (0.025 * mean.x).powi(2) => best(*home, &error)?,
                None => starts[player],
            };
            if start != starts[player] {
                (starts[player], distances[player]) = (start, walking.distances(start));
            }
        }
    }
    Ok((starts, distances))
}
