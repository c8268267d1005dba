//! The props that stand for a strategy map's objects.

use glam::Vec2;
use landwright_field::dice::{Dice, heading};
use landwright_mapgen::SIDES;
use landwright_mapgen::strategy::{Ground, Object, ObjectKind, PLAYER_COLOURS, StrategyMap};

use super::flat;

/// From a town's middle to its houses, in tiles. They leave a lane inside the edge of its clearing.
const RING: f32 = 1.42;
/// The houses are their own size on tiles of this many metres, or larger.
const FULL_SIZE: f64 = 8.0;
/// In the order in which they are put up.
const BUILDINGS: [(&str, f64); 6] =
    [("tower", 0.8), ("house", 0.7), ("cottage", 0.85), ("cottage", 0.8), ("house", 0.65), ("cottage", 0.85)];

/// A model on a tile, facing one way.
struct Piece {
    model: String,
    at: Vec2,
    facing: Vec2,
    scale: f64,
}

/// The key `prop`.
pub fn props(map: &StrategyMap, tile_size: f64) -> String {
    let line = |Piece { model, at, facing, scale }: Piece| {
        let (turn, scale) =
            (libm::atan2f(facing.x, facing.y).to_degrees().round() + 0.0, scale * (tile_size / FULL_SIZE).min(1.0));
        let scale = if scale == 1.0 { String::new() } else { format!(", scale = {scale:.2}") };
        format!("    {{ model = \"{model}\", at = {}, turn = {turn}{scale} }},\n", flat(at.as_dvec2() * tile_size))
    };
    let pieces = map.objects.iter().flat_map(|object| match object.kind {
        ObjectKind::Town => village(map, object),
        kind => {
            vec![Piece { model: kind.name().into(), at: object.at, facing: away_from_rock(map, object.at), scale: 1.0 }]
        }
    });
    format!("prop = [\n{}]\n", pieces.map(line).collect::<String>())
}

/// A model for each player's banner.
pub fn banners(players: usize) -> String {
    let model = |(player, colour): (usize, &u32)| {
        let pole = r##"{ shape = "cylinder", size = [0.25, 13, 0.25], at = [0, -1, 0], colour = "#5b4430" }"##;
        let flag =
            format!(r##"{{ shape = "box", size = [3.6, 2.4, 0.1], at = [1.9, 9.4, 0], colour = "#{colour:06x}" }}"##);
        format!("\n[models.banner-{player}]\nsolid = false\nparts = [\n    {pole},\n    {flag},\n]\n")
    };
    (1..=players).zip(&PLAYER_COLOURS).map(model).collect()
}

fn away_from_rock(map: &StrategyMap, at: Vec2) -> Vec2 {
    let around = SIDES.into_iter().flat_map(|side| [side, side + side.perp()]);
    let open = around.filter(|step| map.tiles[at.as_ivec2() + step].ground == Ground::Open);
    open.sum::<glam::IVec2>().as_vec2().normalize_or(Vec2::Y)
}

/// Houses round a square, wherever no road leaves it.
fn village(map: &StrategyMap, town: &Object) -> Vec<Piece> {
    const PLACES: usize = 36;
    let roads = map.roads.iter().flat_map(|road| road.windows(2)).flat_map(|step| [step[0], step[0].midpoint(step[1])]);
    let roads: Vec<_> = roads.filter(|at| at.distance(town.at) < RING + 2.0).collect();
    let (mut pieces, first) = (Vec::<Piece>::new(), Dice(map.seed ^ u64::from(town.at.element_sum().to_bits())).roll());
    for outwards in (0..PLACES).map(|place| heading(first + place as f32 / PLACES as f32)) {
        let at = town.at + RING * outwards;
        let is_free =
            roads.iter().all(|road| road.distance(at) > 0.8) && pieces.iter().all(|piece| piece.at.distance(at) > 1.35);
        let building = BUILDINGS.get(pieces.len() + usize::from(town.owner.is_none())).filter(|_| is_free);
        pieces.extend(building.map(|&(model, scale)| Piece { model: model.into(), at, facing: -outwards, scale }));
    }
    let beside =
        |share: f32| town.at + pieces.first().map_or(Vec2::X, |piece| -piece.facing).rotate(heading(share)) * 0.55;
    let (well, banner) = (beside(0.0), beside(0.3));
    pieces.push(Piece { model: "well".into(), at: well, facing: Vec2::Y, scale: 1.0 });
    pieces.extend(town.owner.map(|player| Piece {
        model: format!("banner-{player}"),
        at: banner,
        facing: Vec2::Y,
        scale: 1.0,
    }));
    pieces
}
