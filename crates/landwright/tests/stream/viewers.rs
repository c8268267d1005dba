//! Viewers: their ranges, their colliders and props, and what they cost.

use landwright::field::Span;
use landwright::stream::{Problem, Streamer, Viewer};
use landwright::{Aabb, DVec2, DVec3, Example, Placement, Rect};

use crate::consumer::Consumer;
use crate::{fresh, hills, run_jobs, viewer, world};

#[test]
fn players_far_apart_get_exact_colliders_and_a_server_draws_nothing() {
    for placement in ["smooth", "cubic"] {
        let world = Example::Endless.draft().open(&[format!("placement={placement}").parse().unwrap()]).unwrap();
        let places = [(0.0, 0.0), (5000.0, -40.0), (-6_455_808.0, 1_920_960.0)]
            .map(|(x, z)| world.ground(x, z).unwrap().position);
        let (streamer, consumer) = fresh(&world, &places.map(Viewer::collision_only));
        assert!(consumer.grounds().is_empty() && !streamer.has_collision(DVec3::X * 2500.0, 1.0));
        for place in places {
            assert!(streamer.has_collision(place, 30.0) && !streamer.has_collision(place, 100.0));
            let expected: Vec<_> = world.colliders(Aabb::between(place - 15.0, place + 15.0)).collect();
            assert!(
                !expected.is_empty() && expected.iter().all(|own| consumer.colliders().get(&own.chunk) == Some(&own))
            );
        }
    }
}

#[test]
fn queries_answer_in_the_frame_of_a_teleport() {
    let (mut streamer, _) = fresh(&hills(100.0), &[viewer(0.0, 0.0, 0.0)]);
    streamer.update(&[viewer(10_000.0, 0.0, 0.0)]);
    assert!(!streamer.has_collision(DVec3::X * 10_000.0, 1.0));
    assert!(!streamer.status().is_covered && streamer.status().progress == 0.0);
    assert!(streamer.world().height(10_000.0, 0.0).is_some());
    assert!(streamer.has_collision(DVec3::ZERO, 1.0));
    assert!(
        [1e9, f64::INFINITY, f64::NAN, -1.0].into_iter().all(|radius| !streamer.has_collision(DVec3::ZERO, radius))
    );
}

#[test]
fn a_crowd_costs_what_the_ground_under_it_does() {
    let world = hills(8000.0);
    let cost = |viewers: Vec<Viewer>| {
        let (streamer, consumer) = fresh(&world, &viewers);
        (consumer.prepared, streamer.status().peak_bytes)
    };
    let crowd = |count: u32, apart: f64| {
        (0..count).map(|index| Viewer::collision_only(DVec3::new(f64::from(index) * apart, 0.0, 9.0))).collect()
    };
    let (one, huddle, scattered) = (cost(crowd(1, 0.0)), cost(crowd(1000, 1e-4)), cost(crowd(30, 640.0)));
    assert_eq!(huddle, one);
    assert!((20 * one.1..40 * one.1).contains(&scattered.1), "{scattered:?} against {one:?}");
}

#[test]
fn a_viewer_with_a_short_range_gets_its_detail_and_little_else() {
    let world = hills(8000.0);
    let (_, near) = fresh(&world, &[viewer(700.0, 0.0, 700.0).with_view_distance(60.0)]);
    let finest: Vec<_> =
        near.grounds().into_values().filter(|ground| ground.level() == 0).map(|ground| ground.cube().rect).collect();
    assert!([-55.0, 55.0].iter().all(|step| finest.iter().any(|rect| rect.holds(DVec2::new(700.0 + step, 700.0)))));
    assert!(finest.iter().all(|rect| rect.depth_of(DVec2::splat(700.0)) > -130.0));
}

#[test]
fn props_are_those_of_the_world_once_each() {
    let world = Example::Highlands.draft().open(&["lod.view_distance=200".parse().unwrap()]).unwrap();
    let village = world.position(world.find_marker("village@25,11").unwrap()).unwrap();
    let (_, consumer) = fresh(&world, &[Viewer::at(village)]);
    let (props, expected) = (consumer.props(), world.props(Rect::around(DVec2::new(village.x, village.z), 140.0)));
    assert!(expected.len() > 10 && expected.iter().all(|prop| props.get(&prop.site.id) == Some(prop)));
    assert!(props.values().all(|prop| prop.position.with_y(0.0).distance(village.with_y(0.0)) < 420.0));
}

#[test]
fn cubic_chunks_have_one_material_to_a_face() {
    let world = Example::Endless
        .draft()
        .open(&["placement=cubic", "lod.view_distance=200"].map(|text| text.parse().unwrap()))
        .unwrap();
    assert_eq!(world.settings().placement, Placement::Cubic);
    let mut materials = std::collections::HashSet::new();
    for mesh in fresh(&world, &[viewer(0.0, 20.0, 0.0)]).1.grounds().values().map(|ground| ground.mesh()) {
        for [a, b, c] in mesh.triangles.iter().map(|corners| corners.map(|vertex| mesh.surfaces[vertex as usize])) {
            assert!(a == b && b == c && a.shares().count() == 1);
            materials.insert(world.material_name(&a));
        }
    }
    assert!(materials.len() >= 3 && materials.contains("rock"), "{materials:?}");
}

#[test]
fn jitter_on_a_threshold_swaps_once() {
    let (mut streamer, mut consumer) = fresh(&hills(400.0), &[viewer(31.99, 0.0, 0.0)]);
    let mut prepared = vec![consumer.prepared];
    for x in [32.01, 31.99, 32.01, 31.99] {
        consumer.settle(&mut streamer, &[viewer(x, 0.0, 0.0)]);
        prepared.push(consumer.prepared);
    }
    assert!(prepared[1] > prepared[0] && prepared[4] == prepared[1], "{prepared:?}");
}

#[test]
fn threads_give_what_one_caller_does_and_the_nearest_detail_first() {
    let (world, viewers) = (hills(700.0), [viewer(10.0, 5.0, 10.0)]);
    let (mut streamer, mut consumer) = (Streamer::with_threads(world.clone(), 3).unwrap(), Consumer::default());
    consumer.settle(&mut streamer, &viewers);
    let (_, alone) = fresh(&world, &viewers);
    assert!(consumer.grounds() == alone.grounds() && consumer.colliders() == alone.colliders());

    let finest = alone.pieces.values().filter_map(|content| match content {
        landwright::stream::Content::Ground(ground) if ground.level() == 0 => {
            Some(-ground.cube().rect.depth_of(DVec2::splat(10.0)))
        }
        _ => None,
    });
    let distances: Vec<_> = finest.collect();
    assert!(distances[0] < 64.0 && distances[distances.len() - 1] > 100.0, "{distances:?}");
}

#[test]
fn work_that_is_no_longer_wanted_is_not_done() {
    let mut streamer = Streamer::with_threads(hills(8000.0), 0).unwrap();
    streamer.update(&[viewer(0.0, 0.0, 0.0)]);
    streamer.jobs().take().unwrap().run();
    let taken = streamer.jobs().take().unwrap();
    assert!(streamer.status().jobs > 200);
    streamer.update(&[]);
    assert!(run_jobs(&streamer) < 8);
    taken.run();
    run_jobs(&streamer);
    assert_eq!((streamer.status().jobs, streamer.status().bytes), (0, 0));
}

#[test]
fn air_and_rock_cost_nothing() {
    let flat = world("lod.view_distance = 150\nlayer = [{ kind = 'flat', height = 16 }]");
    let (streamer, consumer) = fresh(&flat, &[viewer(0.0, -900.0, 0.0), viewer(0.0, 900.0, 0.0)]);
    assert!(consumer.prepared == 0 && streamer.status().peak_bytes < 300_000);
}

#[test]
fn height_bounds_level_the_ground_for_drawing_and_physics_alike() {
    let mut world = hills(100.0);
    let mut settings = world.settings().clone();
    settings.height_bounds = Span { low: -2.25, high: 3.5 };
    world.set_settings(settings).unwrap();
    let (_, consumer) = fresh(&world, &[viewer(0.0, 0.0, 0.0).with_collision_distance(100.0)]);
    let drawn = consumer.triangles().into_iter().flatten().map(|corner| corner.y).collect();
    let felt = consumer
        .colliders()
        .values()
        .flat_map(|own| own.vertices.iter().map(|at| own.origin.y + f64::from(at[1])))
        .collect();
    let queried =
        (-50..50).map(|step| world.height(2.0 * f64::from(step), f64::from(step % 7) * 9.0).unwrap()).collect();
    for heights in [drawn, felt, queried] as [Vec<f64>; 3] {
        let [low, high] = [f64::min, f64::max].map(|pick| heights.iter().copied().reduce(pick).unwrap());
        assert!((low + 2.25).abs() < 1e-3 && (high - 3.5).abs() < 1e-3, "{low} to {high}");
    }
}

#[test]
fn missing_and_invalid_viewers_are_named_once_and_unload_nothing() {
    let (mut streamer, mut consumer) = fresh(&hills(80.0), &[]);
    consumer.settle(&mut streamer, &[]);
    consumer.settle(&mut streamer, &[viewer(0.0, 0.0, 0.0)]);
    let shown = consumer.shown.clone();
    for bad in [viewer(f64::NAN, 0.0, 0.0), viewer(0.0, 0.0, 0.0).with_view_distance(-1.0)] {
        consumer.settle(&mut streamer, &[bad]);
    }
    assert!(!shown.is_empty() && consumer.shown == shown);
    consumer.settle(&mut streamer, &[viewer(1e300, -1e300, 0.0).with_view_distance(f64::INFINITY)]);
    consumer.settle(&mut streamer, &[]);
    assert!(consumer.shown.is_empty());
    assert_eq!(consumer.problems, [Problem::NoViewer, Problem::InvalidViewer(0)]);
}

#[test]
fn forests_repeat_the_large_props_and_go_only_to_viewers_that_ask() {
    let world = world(
        "lod = { view_distance = 1500, prop_distance = 200 }
        layer = [{ kind = 'noise', wavelength = 90, amplitude = 20, octaves = 3 }]
        scatter = [{ model = ['pine', 'bush'], density = 9 }]
        prop = [{ model = 'tower', at = [1200, 0] }, { model = 'well', at = [1200, 30] }]",
    );
    assert!(fresh(&world, &[viewer(0.0, 30.0, 0.0)]).1.forests().is_empty());
    let (_, consumer) = fresh(&world, &[viewer(0.0, 30.0, 0.0).with_forests()]);
    let (forests, name) = (consumer.forests(), |prop: &landwright::Prop| world.models()[prop.site.model].name.as_str());
    let exact = world.props(landwright::Rect::from_corners([-300.0, -300.0, 1300.0, 300.0]));
    assert!(exact.len() > 500);
    for prop in exact {
        let far = forests.get(&prop.site.id);
        assert_eq!(far.is_some(), ["pine", "tower"].contains(&name(&prop)));
        assert!(
            far.is_none_or(|far| far.site == prop.site && far.position.distance(prop.position) < 1.0),
            "{far:?}, {prop:?}"
        );
    }
}
