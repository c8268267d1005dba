use landwright::bricks::{Bricks, Cell, Command, Edge, Pin, Pose, Ramp};
use landwright::field::math::derive_seed;
use landwright::{DVec2, Editor, FindingKind, NoRoute, Place, Rect, Route, Vec2, Walker, World};

use crate::{at, flat, paint, place, world};

fn route(world: &World, from: &[f64], to: &[f64]) -> Result<Route, NoRoute> {
    Walker::new(world).route(at(from), at(to))
}

/// Level ground from 0 to 100, with more layers.
fn yard(settings: &str, layers: &str) -> World {
    world(&format!("bounds = [0, 0, 100, 100]\n{settings}\nlayer = [{{ kind = 'flat', height = 0.2 }}, {layers}]"))
}

/// Each corner of `side` × `side` cells has a random set, and about a third of the cliffs a ramp.
fn random_painting(seed: u64, cell_size: u32, side: i32) -> Editor {
    const SETS: [&str; 5] = ["canyon", "marsh", "plain", "plateau", "mountain"];
    let mut editor = flat(&[&format!("seed={seed}"), &format!("bricks.cell_size={cell_size}")]);
    let mut draws = (0..).map(|index| derive_seed(seed, index) as usize >> 8);
    let mut draw = |count: usize| draws.next().unwrap() % count;
    // Each stroke covers all but one corner of the one before.
    let cells: Vec<_> = (0..=side).flat_map(|row| (0..=side).map(move |column| [column, row])).collect();
    cells
        .iter()
        .for_each(|&[x, z]| _ = editor.apply(&paint(SETS[draw(4 + seed as usize % 2)], [x, z, x, z], false)).unwrap());
    for cells in [[side, 0, 40, 40], [0, side, 40, 40]] {
        editor.apply(&Command::Erase { cells }).unwrap();
    }
    for edge in cells.iter().flat_map(|&[x, z]| [[x, z, x + 1, z], [x, z, x, z + 1]]) {
        let position = (draw(2) == 0).then(|| draw(61) as f32 / 100.0 - 0.3);
        if draw(3) == 0 {
            // Many edges have no cliff, or one that is too high.
            _ = editor.apply(&Command::Ramp { edge, ramp: Some(Ramp { position, width: None }) });
        }
    }
    editor
}

/// The corners that the map alone allows to be joined to `start`.
fn joined(bricks: &Bricks, start: Cell) -> Vec<Cell> {
    let (tier, mut reached) = (|corner| Some(bricks.kit().tier(bricks.map().set(corner)?)), vec![start]);
    for index in 0.. {
        let Some(&corner) = reached.get(index) else { break };
        for next in (0..9).map(|index| corner + Cell::new(index % 3 - 1, index / 3 - 1)) {
            let is_joined = match Edge::between(corner, next) {
                Some(edge) => tier(next) == tier(corner) || bricks.ramp(edge).is_some(),
                None => tier(next) == tier(corner),
            };
            if is_joined && !reached.contains(&next) {
                reached.push(next);
            }
        }
    }
    reached
}

#[test]
fn on_random_paintings_every_ramp_can_be_walked_and_no_cliff() {
    let seeds = std::env::var("LANDWRIGHT_SEEDS").map_or(12, |count| count.parse().unwrap());
    let (mut ramps, mut apart) = (0, 0);
    for (seed, (cell_size, side)) in (0..seeds).zip([(32, 10), (64, 6), (160, 4)].into_iter().cycle()) {
        let editor = random_painting(seed, cell_size, side);
        let (world, bricks, mut walker) = (editor.world(), editor.bricks(), Walker::new(editor.world()));
        assert_eq!(walker.check(world.default_area()).unwrap(), [], "seed {seed}");

        // The same again from `route`, against what the map says.
        let spot = |corner: Cell| {
            let at = bricks.point_on(Pin { brick: 0, at: corner, pose: Pose::default() }, Vec2::ZERO);
            Place { at: at.clamp(DVec2::ONE, world.default_area().max - 1.0), height: None }
        };
        for ramp in bricks.ramps(bricks.bounds()) {
            let found = walker.route(spot(ramp.ends[0]), spot(ramp.ends[1]));
            assert!(found.is_ok(), "seed {seed}, {}: {found:?}", ramp.edge);
            ramps += 1;
        }
        let corners: Vec<_> = bricks.bounds().corners().cells().collect();
        for start in corners.iter().step_by(7) {
            let reachable = joined(bricks, *start);
            for goal in corners.iter().filter(|goal| !reachable.contains(goal)) {
                let found = walker.route(spot(*start), spot(*goal));
                assert!(found.is_err(), "seed {seed}: a cliff was crossed from {start} to {goal}");
                apart += usize::from(matches!(found, Err(NoRoute::Apart(_))));
            }
        }
    }
    assert!(ramps > 5 * seeds && apart as u64 > 20 * seeds, "{ramps} ramps, {apart} pairs apart");
}

#[test]
fn a_saddle_joins_the_lower_ground_unless_the_other_brick_is_pinned() {
    let mut editor = flat(&["bricks.cell_size=32", "bricks.warp=0"]);
    // Two walls of plateau reach the rim, and touch at a corner.
    for cells in [[0, 6, 6, 6], [8, 8, 15, 8]] {
        editor.apply(&paint("plateau", cells, false)).unwrap();
    }
    let crossings = |world: &World| {
        [route(world, &[250.0, 100.0], &[250.0, 400.0]).is_ok(), route(world, &[100.0, 208.0], &[400.0, 272.0]).is_ok()]
    };
    assert_eq!(crossings(editor.world()), [true, false]);
    editor.apply(&place("plain-plateau-1-10", [7, 7], 0, false)).unwrap();
    assert_eq!(crossings(editor.world()), [false, true]);
}

#[test]
fn the_starter_landmarks_and_settlements_can_be_walked_at_every_cell_size() {
    for cell_size in [32, 64, 160] {
        let (mut editor, size) = (flat(&[&format!("bricks.cell_size={cell_size}")]), f64::from(cell_size));
        let commands = [
            Command::Erase { cells: [0, 4, 15, 15] },
            Command::Erase { cells: [9, 0, 15, 15] },
            paint("plateau", [4, 0, 4, 3], false),
            paint("plain", [5, 0, 8, 3], false),
            place("city", [0, 0], 1, true),
            place("village", [6, 0], 3, false),
            place("arch", [7, 3], 0, false),
        ];
        commands.iter().for_each(|command| _ = editor.apply(command).unwrap());
        let [city, village] = ["city", "village"].map(|name| editor.world().find_marker(name).unwrap());
        assert!(matches!(Walker::new(editor.world()).route(city, village), Err(NoRoute::Apart(_))));
        let findings = Walker::new(editor.world()).check(editor.world().default_area()).unwrap();
        assert_eq!(findings.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [FindingKind::Village]);

        editor.apply(&place("tunnel", [3, 2], 0, false)).unwrap();
        let (world, mut walker) = (editor.world(), Walker::new(editor.world()));
        let is_roofed = |route: Route| {
            let points =
                route.points.array_windows().flat_map(|[a, b]| [0.0, 0.25, 0.5, 0.75].map(|share| a.lerp(*b, share)));
            points.into_iter().any(|point| world.height(point.x, point.z).unwrap() > point.y + 4.0)
        };
        assert!(is_roofed(walker.route(city, village).unwrap()), "{cell_size}");
        assert!(is_roofed(walker.route(at(&[7.5 * size, 3.1 * size]), at(&[7.5 * size, 3.9 * size])).unwrap()));
        assert!(walker.route(village, world.find_marker("arch").unwrap()).is_ok());
        assert_eq!(walker.check(world.default_area()).unwrap(), []);
        assert!(world.props(Rect::from_corners([0.0, 0.0, 3.0 * size, 3.0 * size])).len() > 30);
    }
}

#[test]
fn check_finds_each_kind_of_fault_with_its_place() {
    let layers = "layer=[{ kind = 'bricks' },
        { kind = 'flat', height = 6, mask = { circle = [256, 115, 60], feather = 50 } },
        { kind = 'box', centre = [112, 5, 160], size = [4, 40, 30] }]";
    let routes = "route=[{ from = [20, 20], to = [200, 200], reachable = false }, { from = [20, 20], to = 'nowhere' }]";
    let mut editor = flat(&["bricks.cell_size=32", layers, routes]);
    editor.apply(&paint("plateau", [4, 4, 10, 7], false)).unwrap();
    editor.apply(&Command::Ramp { edge: [3, 5, 4, 5], ramp: Some(Ramp::default()) }).unwrap();
    let findings = Walker::new(editor.world()).check(editor.world().default_area()).unwrap();
    let of_kind = |kind| findings.iter().filter(move |finding| finding.kind == kind);
    assert_eq!(
        of_kind(FindingKind::Ramp).map(|finding| finding.at).collect::<Vec<_>>(),
        [Some(DVec2::new(112.0, 160.0))]
    );
    assert!(of_kind(FindingKind::Cliff).count() > 0);
    assert!(
        of_kind(FindingKind::Cliff).all(|finding| finding.at.unwrap().distance(DVec2::new(256.0, 115.0)) < 60.0),
        "{findings:?}"
    );
    let messages: Vec<_> = of_kind(FindingKind::Route).map(|finding| &finding.message).collect();
    assert!(
        messages[0].contains("must not be reachable") && messages[1].contains("unknown marker `nowhere`"),
        "{messages:?}"
    );
}

#[test]
fn a_route_over_open_ground_is_straight_and_keeps_its_ends() {
    let found = route(&yard("", ""), &[3.3, 8.1], &[91.6, 55.0]).unwrap();
    let (first, last) = (found.points[0], found.points[found.points.len() - 1]);
    assert_eq!([first.x, first.z, last.x, last.z], [3.3, 8.1, 91.6, 55.0]);
    assert!(found.length() < 1.02 * first.distance(last));
    assert!(found.points.array_windows().all(|[a, b]| a.distance(*b) < 6.0 && (a.y - 0.2).abs() < 1e-3));
}

#[test]
fn the_agents_radius_height_step_and_slope_each_decide_a_way() {
    let wall = "{ kind = 'box', centre = [50, 5, 50], size = [6, 14, 200] }";
    let door = format!("{wall}, {{ kind = 'box', centre = [50, 1.7, 50], size = [12, 3, 4], blend = 'subtract' }}");
    let ledge = "{ kind = 'box', centre = [100, 0, 50], size = [100, 1.2, 200] }";
    let bank = "{ kind = 'ramp', centre = [50, 3.2, 50], size = [12, 6, 200] }, { kind = 'box', centre = [106, 0, 50], size = [100, 12.4, 200] }";
    let cubes = "{ kind = 'flat', height = 1.2, mask.rect = [50, -9, 109, 109] }";
    for (layers, passes, fails) in [
        (&*door, "agent.radius = 1.2", "agent.radius = 2.6"),
        (&door, "agent.height = 2.9", "agent.height = 3.1"),
        (ledge, "resolution.height = 0.25\nagent.step = 0.45", "resolution.height = 0.25\nagent.step = 0.3"),
        (bank, "agent.slope = 27", "agent = { slope = 26, step = 0.1 }"),
        (
            cubes,
            "placement = 'cubic'\nagent = { slope = 10, step = 1 }",
            "placement = 'cubic'\nagent = { slope = 10, step = 0.9 }",
        ),
    ] {
        let [passes, fails] =
            [passes, fails].map(|settings| (settings, route(&yard(settings, layers), &[38.0, 45.0], &[62.0, 45.0])));
        assert!(passes.1.is_ok(), "{passes:?}");
        assert!(matches!(fails.1, Err(NoRoute::Apart(_))), "{fails:?}");
    }
}

#[test]
fn a_height_picks_the_floor_over_or_under_a_bridge() {
    let world = yard("", "{ kind = 'box', centre = [50, 9, 50], size = [20, 3, 20] }");
    assert!(route(&world, &[10.0, 10.0], &[50.0, 0.0, 50.0]).is_ok());
    assert_eq!(route(&world, &[10.0, 10.0], &[50.0, 50.0]), Err(NoRoute::Apart("goal")));
    assert!(route(&world, &[45.0, 11.0, 45.0], &[50.0, 50.0]).is_ok());
}

#[test]
fn a_search_says_why_it_failed() {
    let cause = |found| {
        if let Err(NoRoute::NoFooting { end, cause, .. }) = found {
            format!("{end}: {cause}")
        } else {
            format!("{found:?}")
        }
    };
    let world = yard(
        "water.level = 0",
        "{ kind = 'flat', height = -5, mask.circle = [50, 50, 9] }, { kind = 'sphere', centre = [20, 0, 70], radius = 19 }",
    );
    assert_eq!(cause(route(&world, &[-50.0, 0.0], &[9.0, 9.0])), "start: there is no ground there");
    assert_eq!(cause(route(&world, &[9.0, 9.0], &[50.0, 50.0])), "goal: it is under water");
    assert_eq!(cause(route(&world, &[9.0, 9.0], &[37.0, 70.0])), "goal: it is too steep");

    let endless =
        crate::world("layer = [{ kind = 'flat' }, { kind = 'flat', height = 9, mask.rect = [50, -1e6, 1e6, 1e6] }]");
    let mut walker = Walker::new(&endless);
    walker.search_limit = 50;
    assert_eq!(walker.route(at(&[0.0, 0.0]), at(&[99.0, 0.0])), Err(NoRoute::Limit(50)));
}
