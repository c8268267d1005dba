//! A mask of a strategy map's roads and town squares.

use glam::Vec2;
use landwright_field::math::saturate;
use landwright_mapgen::strategy::{ObjectKind, StrategyMap};
use landwright_mapgen::{Plane, places_between};

const PIXELS_PER_TILE: f32 = 4.0;
/// In tiles.
const HALF_WIDTH: f32 = 0.24;
const SQUARE_RADIUS: f32 = 0.85;

/// Its corner pixels lie on the map's corners.
pub fn mask(map: &StrategyMap) -> Plane<u8> {
    let mut mask = Plane::filled(map.tiles.size() * PIXELS_PER_TILE as i32 + 1, 0);
    let mut dab = |at: Vec2, radius: f32| {
        let (at, radius) = (at * PIXELS_PER_TILE, radius * PIXELS_PER_TILE);
        for pixel in places_between((at - radius).as_ivec2(), (at + radius + 1.0).as_ivec2()) {
            let cover = (255.0 * saturate(radius + 0.5 - pixel.as_vec2().distance(at))) as u8;
            mask.get_mut(pixel).into_iter().for_each(|own| *own = cover.max(*own));
        }
    };
    for road in &map.roads {
        // A cubic B-spline, with its ends repeated so that it reaches them, rounds the steps from tile to tile.
        let point = |index: usize| road[index.saturating_sub(2).min(road.len() - 1)];
        for (index, t) in (0..=road.len()).flat_map(|index| (0..10).map(move |step| (index, step as f32 / 10.0))) {
            let ease = |t: f32| [t * t * t / 6.0, (4.0 - 3.0 * t * t * (2.0 - t)) / 6.0];
            let ([last, second], [first, third]) = (ease(t), ease(1.0 - t));
            dab(
                point(index) * first + point(index + 1) * second + point(index + 2) * third + point(index + 3) * last,
                HALF_WIDTH,
            );
        }
    }
    map.objects.iter().filter(|object| object.kind == ObjectKind::Town).for_each(|town| dab(town.at, SQUARE_RADIUS));
    mask
}
