//! The world of a strategy map.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};
use landwright_field::Rect;
use landwright_formats::PictureFormat;
use landwright_mapgen::Plane;
use landwright_mapgen::cave::State;
use landwright_mapgen::strategy::{Ground, ObjectKind, StrategyMap, Terrain};
use rayon::prelude::*;

use super::{flat, header, marker, numbers, roads, route, strategy_json, village};
use crate::{Draft, Error};

/// The altitudes that the heightmap's values span, in tiles.
const ALTITUDES: [f32; 2] = [-1.0, 3.0];

/// A file's name, and what makes its bytes.
type Maker<'a> = (String, Box<dyn Fn() -> Vec<u8> + Sync + 'a>);

impl Draft {
    /// The side of a strategy map's tile, in metres, unless another is wanted.
    pub const USUAL_TILE_SIZE: f64 = 8.0;

    /// The world of a strategy map, with `map.json` and `overview.png` in its folder. A tile is from 6 to 64 m.
    pub fn from_strategy(map: &StrategyMap, tile_size: f64) -> Result<Self, Error> {
        super::checked_size("the tile size", tile_size, 6.0..=64.0)?;
        let materials = &Plane::from_fn(map.tiles.size(), |at| material(map, at));
        let used =
            Vec::from_iter(materials.values().chunk_by(|a, b| a == b).map(|run| run[0]).collect::<BTreeSet<_>>());

        let mut makers: Vec<Maker> = vec![
            ("overview.png".into(), Box::new(|| png(&map.overview()))),
            ("sources/roads.png".into(), Box::new(|| png(&roads::mask(map).map(|cover| [*cover])))),
            ("map.json".into(), Box::new(|| (strategy_json(map, tile_size) + "\n").into())),
            ("sources/heights.png".into(), Box::new(|| png(&heights(map)))),
            ("sources/rock.txt".into(), Box::new(|| map.board(State::Open).to_text().into())),
        ];
        for own in &used {
            makers.push((
                paint_file(own),
                Box::new(move || png(&materials.map(|name| [u8::MAX * u8::from(name == own)]))),
            ));
        }
        let mut draft = Self { notes: map.notes.clone(), ..Self::default() };
        draft.files.contents.0.par_extend(makers.par_iter().with_max_len(1).map(|(name, make)| (name.clone(), make())));
        Ok(draft.described(description(map, tile_size, &used)))
    }
}

fn png<const BYTES: usize>(pixels: &Plane<[u8; BYTES]>) -> Vec<u8> {
    PictureFormat::Png.encode(pixels.size().as_uvec2().into(), pixels.values().as_flattened())
}

fn heights(map: &StrategyMap) -> Plane<[u8; 2]> {
    let [low, high] = ALTITUDES;
    map.tiles.map(|tile| (((tile.altitude - low) / (high - low) * f32::from(u16::MAX)).round() as u16).to_ne_bytes())
}

fn paint_file(material: &str) -> String {
    format!("sources/paint/{material}.png")
}

fn material(map: &StrategyMap, at: IVec2) -> &'static str {
    let tile = map.tiles[at];
    let [open, crag] = match tile.zone.map_or(Terrain::Rough, |zone| map.zones[usize::from(zone)].terrain) {
        Terrain::Grass => ["grass", "forest"],
        Terrain::Meadow => ["meadow", "forest"],
        Terrain::Swamp => ["bog", "forest"],
        Terrain::Dirt => ["clay", "forest"],
        Terrain::Rough => ["heath", "gravel"],
        Terrain::Sand => ["sand", "sandstone"],
        Terrain::Snow => ["snow", "taiga"],
        Terrain::Lava => ["ash", "ash"],
    };
    match tile.ground {
        Ground::Open => open,
        Ground::Crag => crag,
        Ground::Water => "mud",
        Ground::Border if open == "snow" => open,
        Ground::Border => "heath",
    }
}

fn description(map: &StrategyMap, tile: f64, materials: &[&str]) -> String {
    let area = Rect { min: DVec2::ZERO, max: map.tiles.size().as_dvec2() * tile };
    let title = "A strategy map; map.json has its objects as data.";
    let mut text = header(title, map.seed, &village::props(map, tile));
    text += &format!(
        r#"
[water]
level = 0

[[layer]]
kind = "heightmap"
name = "ground"
file = "sources/heights.png" # a pixel for each tile
origin = {origin}
spacing = {tile}
height_range = {range}

[[layer]]
kind = "crags"
name = "rock"
file = "sources/rock.txt" # a letter for each tile: # is a crag, and $ a border
cell_size = {tile}

[[layer]]
kind = "splat"
materials = {materials:?}
files = {files:?}
rect = {middles}

[[layer]]
kind = "paint"
name = "roads"
material = "road"
mask = {{ image = "sources/roads.png", rect = {whole} }}

[[layer]]
kind = "paint"
material = "rock"
min_slope = 41
"#,
        origin = flat(DVec2::splat(tile / 2.0)),
        range = numbers(ALTITUDES.map(|tiles| f64::from(tiles) * tile)),
        files = materials.iter().map(|material| paint_file(material)).collect::<Vec<_>>(),
        middles = numbers(area.padded(-tile / 2.0).corners()),
        whole = numbers(area.corners()),
    );
    text += "\n";
    text += include_str!("../../worlds/generated/strategy.toml");
    text += &village::banners(map.players);

    let towns = map.objects.iter().filter(|object| object.kind == ObjectKind::Town).zip(1..);
    let name = |number: usize| {
        if number <= map.players { format!("start-{number}") } else { format!("town-{}", number - map.players) }
    };
    text.extend(towns.clone().map(|(town, number)| marker(&name(number), &flat(town.at.as_dvec2() * tile))));
    // The walker knows no portals.
    let is_all_walked = map.objects.iter().all(|object| object.kind != ObjectKind::Portal);
    text.extend(towns.skip(1).filter(|_| is_all_walked).map(|(_, number)| route("start-1", &name(number))));
    text
}
