use std::collections::BTreeMap;

use landwright::field::dice::Dice;
use landwright::mapgen::cave::{Board, Cave, State};
use landwright::mapgen::strategy::{Ground, Strategy, StrategyMap};
use landwright::{CaveStyle, DVec2, Draft, IVec2, Walker, World};

use crate::at;

/// Noise has many narrow ways, and many open cells that share only a corner.
fn noise(seed: u64, side: u64) -> Board {
    let mut dice = Dice(seed);
    let is_rim = |at: IVec2| at.min_element() == 0 || at.max_element() as u64 == side - 1;
    Board::from_fn([side; 2], |at| if is_rim(at) || dice.chance(0.42) { State::Solid } else { State::Open }).unwrap()
}

#[test]
fn underground_the_agent_gets_to_just_the_cells_that_are_joined() {
    let mut walked = 0;
    for seed in 0..6 {
        let (board, cell) = (noise(seed, 16), [5.0, 6.0][seed as usize % 2]);
        let world = Draft::from_board(&board, CaveStyle::Underground, Some(cell), seed).unwrap().open(&[]).unwrap();
        let (mut walker, main) = (Walker::new(&world), board.main_region().collect::<Vec<_>>());
        if matches!(world.notes(), [note] if note.contains("cuts into regions")) {
            continue;
        }
        walked += 1;
        for own in board.places().filter(|own| !board.get(*own).is_solid()) {
            let middle = (own.as_dvec2() + 0.5) * cell;
            let route = walker.route(world.find_marker("entrance").unwrap(), at(&[middle.x, 0.5, middle.y]));
            assert_eq!(route.is_ok(), main.contains(&own), "seed {seed}, cell {own}: {route:?}\n{}", board.to_text());
            assert!(world.height(middle.x, middle.y).unwrap() > 1.6 * cell);
        }
    }
    assert!(walked >= 3);
}

#[test]
fn among_cliffs_the_agent_gets_to_just_the_cells_that_are_joined() {
    for (seed, cell) in [(0, 32.0), (1, 48.0)] {
        let board = noise(seed, 13);
        let world = Draft::from_board(&board, CaveStyle::Cliffs, Some(cell), seed).unwrap().open(&[]).unwrap();
        let (mut walker, main) = (Walker::new(&world), board.main_region().collect::<Vec<_>>());
        for own in board.places().filter(|own| own.min(board.size() - 1 - own).min_element() > 0) {
            let route = walker.route(world.find_marker("north").unwrap(), at(&(own.as_dvec2() * cell).to_array()));
            assert_eq!(route.is_ok(), main.contains(&own), "seed {seed}, cell {own}: {route:?}\n{}", board.to_text());
        }
    }
}

#[test]
fn a_grown_cave_passes_its_own_check() {
    let board = Cave::default().generate(&Board::new([40, 30]).unwrap()).unwrap().board;
    let world = Draft::from_board(&board, CaveStyle::Underground, None, 0).unwrap().open(&[]).unwrap();
    assert_eq!((world.route_rules().len(), world.notes().len()), (1, 0));
    assert_eq!(Walker::new(&world).check(world.default_area()).unwrap(), []);
}

/// With a pit across each gate, no zone's ground is joined to another's.
fn assert_no_leak(map: &StrategyMap, world: &World, tile: f64) {
    use landwright::field::layers::{Shape, Solid};
    use landwright::field::{Layer, VolumeBlend};
    let mut shut = world.clone();
    for gate in map.passages.iter().map(|passage| passage.at.as_dvec2() * tile) {
        let pit = Solid::new(
            Shape::Cylinder { radius: 0.9 * tile, height: 40.0 * tile },
            [gate.x, 19.0 * tile, gate.y].into(),
        );
        shut.field_mut().push(Layer::volume(pit.with_sharp(false), VolumeBlend::Subtract { fillet: 0.0 }));
    }
    let (mut walker, mut zones) = (Walker::new(&shut), BTreeMap::new());
    let regions = walker.regions(world.default_area()).unwrap();
    for at in map.tiles.places().filter(|at| map.tiles[*at].ground == Ground::Open) {
        let Some(region) = regions.at((at.as_dvec2() + 0.5) * tile) else { continue };
        assert_eq!(
            *zones.entry(region).or_insert(map.tiles[at].zone),
            map.tiles[at].zone,
            "seed {}, tile {at}",
            map.seed
        );
    }
    assert!(zones.len() >= map.zones.len());
}

#[test]
fn strategy_worlds_are_walked_as_their_tiles_say() {
    let seeds: u64 = std::env::var("LANDWRIGHT_MAP_SEEDS").map_or(100, |count| count.parse().unwrap());
    let mut spreads = Vec::new();
    for seed in 0..seeds / 25 {
        let map = Strategy { seed, players: 2 + 2 * seed as usize % 7, ..Strategy::default() }.generate().unwrap();
        let tile = if seed % 4 == 1 { 6.0 } else { Draft::USUAL_TILE_SIZE };
        let world = Draft::from_strategy(&map, tile).unwrap().open(&[]).unwrap();
        assert_eq!(world.notes(), [] as [String; 0]);
        assert_eq!(world.default_area().size(), (map.tiles.size() - 1).as_dvec2() * tile);

        let (mut walker, mut lengths) = (Walker::new(&world), BTreeMap::<_, Vec<_>>::new());
        for object in &map.objects {
            let [start, own]: [DVec2; 2] =
                [&map.objects[object.player.unwrap_or(1) - 1], object].map(|own| own.at.as_dvec2() * tile);
            assert!(walker.can_stand(&world.ground(own.x, own.y).unwrap()), "seed {seed}: {object:?}");
            let route = walker
                .route(at(&start.to_array()), at(&own.to_array()))
                .unwrap_or_else(|error| panic!("seed {seed}, {object:?}: {error}"));
            object.like.into_iter().for_each(|like| lengths.entry(like).or_default().push(route.length() / tile));
        }
        for lengths in lengths.values() {
            let (least, most) =
                (lengths.iter().copied().fold(f64::MAX, f64::min), lengths.iter().copied().fold(0.0, f64::max));
            spreads.push((most - least) / least.max(20.0));
        }
        assert_eq!(walker.check(world.default_area()).unwrap(), []);
        assert_no_leak(&map, &world, tile);
    }
    // A route is not always the shortest, and it goes round houses and over hills.
    let (uneven, worst) =
        (spreads.iter().filter(|spread| **spread > 0.1).count(), spreads.iter().copied().fold(0.0, f64::max));
    println!("{uneven} of {} groups of like objects differ by over 10%, the worst by {worst:.3}", spreads.len());
    assert!(30 * uneven < spreads.len() && worst < 0.25);
}
