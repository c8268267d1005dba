//! A strategy map as JSON, in the world's metres.

use glam::Vec2;
use landwright_mapgen::strategy::{Fairness, Measures, Object, Passage, StrategyMap, Zone};
use serde::Serialize;

#[derive(Serialize)]
struct Report<'a> {
    seed: u64,
    players: usize,
    size: i32,
    tile_size: f64,
    fairness: &'a Fairness,
    measures: Measures,
    zones: Vec<Placed<'a, Zone>>,
    passages: Vec<Placed<'a, Passage>>,
    objects: Vec<Placed<'a, Object>>,
    roads: Vec<Vec<[f64; 2]>>,
    ground: Vec<String>,
    zone_of: Vec<Vec<Option<u8>>>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Placed<'a, T> {
    #[serde(flatten)]
    item: &'a T,
    x: f64,
    z: f64,
}

/// What a world of the map has in `map.json`: one line, with its fairness, zones, passages, objects and tiles.
pub fn strategy_json(map: &StrategyMap, tile_size: f64) -> String {
    fn placed<T>(items: &[T], at: impl Fn(&T) -> [f64; 2]) -> Vec<Placed<'_, T>> {
        items.iter().map(|item| Placed { item, x: at(item)[0], z: at(item)[1] }).collect()
    }
    let (metres, rows) =
        (|at: Vec2| (at.as_dvec2() * tile_size).to_array(), map.tiles.values().chunks(map.tiles.size().x as usize));
    let report = Report {
        seed: map.seed,
        players: map.players,
        size: map.tiles.size().x,
        tile_size,
        fairness: &map.fairness,
        measures: map.measures(),
        zones: placed(&map.zones, |zone| metres(zone.at)),
        passages: placed(&map.passages, |passage| metres(passage.at)),
        objects: placed(&map.objects, |object| metres(object.at)),
        roads: map.roads.iter().map(|road| road.iter().copied().map(metres).collect()).collect(),
        ground: rows
            .clone()
            .map(|row| row.iter().map(|tile| ['.', '#', '~', '$'][tile.ground as usize]).collect())
            .collect(),
        zone_of: rows.map(|row| row.iter().map(|tile| tile.zone).collect()).collect(),
        notes: &map.notes,
    };
    serde_json::to_string(&report).expect("it has only text, numbers and lists")
}
