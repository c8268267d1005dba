use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use glam::Vec2;
use landwright_mapgen::strategy::{Ground, Measures, Object, ObjectKind, Strategy, StrategyMap, Symmetry, Way};
use landwright_mapgen::{IVec2, Plane};
use rayon::prelude::*;

fn is_open(map: &StrategyMap, at: IVec2) -> bool {
    map.tiles.get(at).is_some_and(|tile| tile.ground == Ground::Open)
}

/// Tiles from a place, by steps to the 16 nearest directions over open tiles, and through portals.
fn distances(map: &StrategyMap, from: Vec2) -> Plane<f32> {
    let square = (0..25).map(|index| IVec2::new(index % 5, index / 5) - 2);
    let steps: Vec<_> = square.filter(|step| [1, 2, 5].contains(&step.length_squared())).collect();
    let exits: Vec<_> = map
        .objects
        .iter()
        .filter_map(|portal| Some([portal.at, map.objects[portal.exit?].at].map(|at| at.as_ivec2())))
        .collect();
    let (mut distances, mut open) =
        (map.tiles.map(|_| f32::INFINITY), BinaryHeap::from([Reverse((0, from.as_ivec2().to_array()))]));
    while let Some(Reverse((bits, at))) = open.pop() {
        let (distance, at) = (f32::from_bits(bits), IVec2::from(at));
        if distances[at].is_infinite() {
            distances[at] = distance;
            let is_open = |step: IVec2| is_open(map, at + step);
            let walks = steps.iter().filter(|step| match step.length_squared() {
                5 => is_open(**step) && is_open(*step / 2) && is_open(step.signum()),
                _ => is_open(**step) && (is_open(*step * IVec2::X) || is_open(*step * IVec2::Y)),
            });
            let jumps = exits.iter().filter(|ends| ends[0] == at).map(|ends| (ends[1], 1.0));
            let nexts = walks
                .map(|step| (at + step, step.as_vec2().length()))
                .chain(jumps)
                .filter(|(next, _)| distances[*next].is_infinite());
            open.extend(nexts.map(|(next, length)| Reverse(((distance + length).to_bits(), next.to_array()))));
        }
    }
    distances
}

/// All that any map promises: its objects can be reached, and its zones meet at their passages and nowhere else.
pub fn assert_sound(map: &StrategyMap) {
    let (reach, name) = (distances(map, map.objects[0].at), format!("seed {}, {} players", map.seed, map.players));
    assert!(map.objects.iter().all(|object| reach[object.at.as_ivec2()].is_finite()), "{name}");
    assert!(map.tiles.places().all(|at| is_open(map, at) == reach[at].is_finite()), "{name}");
    assert!(map.roads.iter().flatten().all(|at| is_open(map, at.as_ivec2())), "{name}");
    assert!(
        (1..)
            .zip(&map.objects[..map.players])
            .all(|(player, town)| (town.kind, town.owner) == (ObjectKind::Town, Some(player)))
    );

    let sorted = |[a, b]: [usize; 2]| [a.min(b), a.max(b)];
    let mut openings = BTreeMap::<_, usize>::new();
    for (at, step) in
        map.tiles.places().flat_map(|at| [[1, 0], [0, 1], [1, 1], [1, -1]].map(|step| (at, IVec2::from(step))))
    {
        let zones = || [at, at + step].map(|at| usize::from(map.tiles[at].zone.unwrap()));
        if is_open(map, at) && is_open(map, at + step) && zones()[0] != zones()[1] {
            *openings.entry(sorted(zones())).or_default() += usize::from(step.length_squared() == 1);
        }
    }
    let mut expected = BTreeMap::new();
    for passage in map.passages.iter().filter(|passage| passage.way != Way::Portal) {
        let (pair, is_wide) =
            (sorted(passage.zones), |other: &&landwright_mapgen::strategy::Passage| other.way == Way::Wide);
        let gates = expected.entry(pair).or_insert(0);
        *gates = if map.passages.iter().filter(is_wide).any(|wide| sorted(wide.zones) == pair) {
            openings[&pair]
        } else {
            *gates + 1
        };
    }
    assert_eq!(openings, expected, "{name}");
}

/// Each player's distances to like objects, and to the nearest of each class, differ by 10% or two tiles at most.
fn assert_fair(map: &StrategyMap) {
    let fields: Vec<_> = map.objects[..map.players].iter().map(|town| distances(map, town.at)).collect();
    let assert_even = |what: &str, counts: &dyn Fn(usize, &Object) -> bool| {
        let nearest = |(player, field): (usize, &Plane<f32>)| {
            let counted = map.objects.iter().filter(|object| counts(player + 1, object));
            counted
                .map(|object| field[object.at.as_ivec2()])
                .filter(|distance| *distance > 0.0)
                .fold(f32::INFINITY, f32::min)
        };
        let tiles: Vec<_> = fields.iter().enumerate().map(nearest).collect();
        let (least, most) = (tiles.iter().copied().fold(f32::MAX, f32::min), tiles.iter().copied().fold(0.0, f32::max));
        assert!(
            most - least <= (0.1 * least).max(2.0),
            "seed {}, {} players, {what}: {tiles:?}",
            map.seed,
            map.players
        );
    };
    for like in map.objects.iter().filter_map(|object| object.like).collect::<BTreeSet<_>>() {
        assert_even("like objects", &|player, object| (object.like, object.player) == (Some(like), Some(player)));
    }
    for class in map.objects.iter().map(|object| (object.kind, &object.resource)).collect::<BTreeSet<_>>() {
        assert_even(&format!("{class:?}"), &|_, object| (object.kind, &object.resource) == class);
    }
    assert_even("rivals", &|_, object| object.kind == ObjectKind::Town && object.owner.is_some());
    let is_placed_alike = |object: &&Object| object.like.is_some() || object.kind == ObjectKind::Guard;
    assert_eq!(map.objects.iter().filter(is_placed_alike).count() + map.players, map.objects.len());
    assert!(
        map.fairness.is_even() && map.fairness.guard_spread == 0.0 && map.fairness.area_spread < 0.25,
        "{:?}",
        map.fairness
    );
}

#[test]
fn every_map_is_sound_and_fair() {
    let seeds = std::env::var("LANDWRIGHT_MAP_SEEDS").map_or(100, |count| count.parse().unwrap());
    (0..seeds).into_par_iter().for_each(|seed: u64| {
        let usual = Strategy { seed, players: 2 + seed as usize % 7, ..Strategy::default() };
        let dial = |salt: u64| 1 + (seed / salt % 5) as u32;
        let other = Strategy {
            size: Some(usual.side() - 20 + seed as u32 % 61),
            towns: Some(dial(2)),
            richness: dial(3),
            difficulty: dial(11),
            branching: dial(1),
            ..usual.clone()
        };
        for map in
            [usual, other].map(|strategy| strategy.generate().unwrap_or_else(|error| panic!("{strategy:?}: {error}")))
        {
            assert_sound(&map);
            assert_fair(&map);
            assert_eq!(map.measures().portals, 0);
        }
    });
}

#[test]
fn a_seed_gives_one_map_on_any_number_of_threads() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| Strategy { players: 7, ..Strategy::default() }.generate())
    };
    assert!(on(1) == on(2) && on(1) == on(5));
    assert!(on(1) != Strategy { players: 7, seed: 1, ..Strategy::default() }.generate());
}

#[test]
fn each_setting_moves_its_measure() {
    type Case = (fn(u32) -> Strategy, fn(Measures) -> f64);
    let cases: [Case; 7] = [
        (|step| Strategy { size: Some(50 + 20 * step), ..Strategy::default() }, |measures| measures.open_tiles as f64),
        (|step| Strategy { players: 1 + step as usize, ..Strategy::default() }, |measures| measures.towns as f64),
        (|step| Strategy { towns: Some(step), ..Strategy::default() }, |measures| measures.towns as f64),
        (|richness| Strategy { richness, ..Strategy::default() }, |measures| measures.treasure_value as f64),
        (|richness| Strategy { richness, ..Strategy::default() }, |measures| measures.mines as f64),
        (|difficulty| Strategy { difficulty, ..Strategy::default() }, |measures| measures.guard_strength as f64),
        (|branching| Strategy { branching, ..Strategy::default() }, |measures| measures.passages_per_zone),
    ];
    for (index, (strategy, measure)) in cases.into_iter().enumerate() {
        let total = |step| {
            (0..10).map(|seed| measure(Strategy { seed, ..strategy(step) }.generate().unwrap().measures())).sum::<f64>()
        };
        let totals = [1, 3, 5].map(total);
        assert!(totals.is_sorted_by(|a, b| 1.1 * a < *b), "case {index}: {totals:?}");
    }
}

#[test]
fn symmetry_is_exact() {
    for (seed, symmetry, players) in (0..24)
        .map(|seed| (seed, [Symmetry::Mirror, Symmetry::Rotation][seed as usize / 4 % 2], 2 + seed as usize % 4 * 2))
    {
        let map = Strategy { seed, players, symmetry, ..Strategy::default() }.generate().unwrap();
        assert_sound(&map);
        assert_fair(&map);
        let side = map.tiles.size().x as f32;
        let image = |at: Vec2| match (symmetry, players % 4 == 0 && seed % 3 > 0) {
            (Symmetry::Mirror, false) => Vec2::new(side - at.x, at.y),
            (Symmetry::Mirror, true) => Vec2::new(at.x, side - at.y),
            (_, false) => side - at,
            (_, true) => Vec2::new(side - at.y, at.x),
        };
        let look = |at: Vec2| {
            Some(map.tiles[at.as_ivec2()])
                .map(|tile| (tile.ground, tile.altitude, tile.zone.map(|zone| map.zones[usize::from(zone)].terrain)))
        };
        assert!(map.tiles.places().map(|at| at.as_vec2() + 0.5).all(|at| look(at) == look(image(at))), "seed {seed}");
        let is_image = |a: &Object, b: &Object| {
            (image(a.at), a.kind, a.value, &a.resource) == (b.at, b.kind, b.value, &b.resource)
        };
        assert!(map.objects.iter().all(|a| map.objects.iter().any(|b| is_image(a, b))), "seed {seed}");
        assert!(
            map.roads.iter().flatten().all(|at| map.roads.iter().flatten().any(|other| image(*at) == *other)),
            "seed {seed}"
        );
    }
}

#[test]
fn what_cannot_be_made_is_refused_with_the_reason() {
    let usual = Strategy::default;
    for (strategy, cause) in [
        (Strategy { players: 9, ..usual() }, "the number of players is 9, and must be from 2 to 8"),
        (Strategy { players: 8, size: Some(36), ..usual() }, "need a size of 56 tiles at least"),
        (Strategy { towns: Some(8), size: Some(40), ..usual() }, "2 players with 8 towns each need"),
        (Strategy { size: Some(100_000), ..usual() }, "must be from 24 to 512"),
        (Strategy { richness: 0, ..usual() }, "the richness is 0"),
        (Strategy { players: 3, symmetry: Symmetry::Rotation, ..usual() }, "no exact symmetry for 3 players"),
        (Strategy { size: Some(71), symmetry: Symmetry::Mirror, ..usual() }, "for 71 tiles a side"),
    ] {
        let error = strategy.generate().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
