use landwright::field::{Grid, HeightBlend, HeightLayer, Heights, Layer, Span};
use landwright::{Aabb, DVec2, DVec3, Rect, Vec3};
use proptest::prelude::*;

use crate::{rough_world, seeded, triangles, world};

/// The nearest front face, by Möller and Trumbore's test on every triangle.
fn brute_force(triangles: &[[DVec3; 3]], origin: DVec3, direction: DVec3) -> Option<f64> {
    let distances = triangles.iter().filter_map(|[a, b, c]| {
        let (across, offset) = (direction.cross(c - a), origin - a);
        let (scale, lifted) = ((b - a).dot(across), offset.cross(b - a));
        let [u, v, distance] =
            [offset.dot(across), direction.dot(lifted), (c - a).dot(lifted)].map(|value| value / scale);
        (scale > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
    });
    distances.min_by(f64::total_cmp)
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn rays_heights_and_colliders_lie_on_the_meshed_triangles(
        seed in 0..1000_u32,
        centre in prop::sample::select(vec![[0.0, 0.0], [1e7, -1e7]]),
        settings in prop::sample::select(vec!["", "resolution.height = 1.3", "placement = 'cubic'"]),
        rays in prop::collection::vec([prop::array::uniform3(-30.0..30.0), prop::array::uniform3(-1.0..1.0)], 40),
    ) {
        let world = rough_world(seed, settings, centre);
        let meshed = triangles(&world, Rect::around(centre.into(), 80.0), 0);
        let bounds = Aabb { rect: Rect::around(centre.into(), 30.0), span: Span::ALL };
        let solid: Vec<_> = world
            .colliders(bounds)
            .flat_map(|collider| {
                let corner = move |vertex: u32| collider.origin + Vec3::from(collider.vertices[vertex as usize]).as_dvec3();
                collider.triangles.into_iter().map(move |triangle| triangle.map(&corner))
            })
            .collect();
        for [[x, y, z], direction] in rays {
            let (origin, direction) = (DVec3::new(centre[0] + x, y, centre[1] + z), DVec3::from(direction).normalize());
            let expected = brute_force(&meshed, origin, direction).filter(|distance| *distance <= 40.0);
            let found = world.raycast(origin, direction, 40.0).map(|hit| hit.position.distance(origin));
            prop_assert!((found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-5, "{found:?} against {expected:?}");

            let height = world.ground(origin.x, origin.z).unwrap().position.y;
            let top_of = |triangles| 500.0 - brute_force(triangles, origin.with_y(500.0), DVec3::NEG_Y).unwrap();
            prop_assert!((height - top_of(&meshed)).abs() < 1e-6 && (height - top_of(&solid)).abs() < 1e-3);
        }
    }
}

#[test]
fn no_probe_slips_between_triangles() {
    for settings in ["", "placement = 'cubic'"] {
        let world = world(&format!("{settings}\nlayer = [{{ kind = 'noise', wavelength = 20, amplitude = 3 }}]"));
        for (x, z) in (-70..70).flat_map(|x| (-70..70).map(move |z| (f64::from(x) / 2.0, f64::from(z) / 2.0))) {
            assert!(world.ground(x, z).is_some(), "nothing at {x}, {z}");
        }
    }
}

struct Incline;

impl HeightLayer for Incline {
    fn heights(&self, grid: &Grid) -> Heights {
        Heights { metres: grid.map(|point| ((point.x + 6_455_808.0) / 2.0) as f32), coverage: None }
    }
}

#[test]
fn a_game_s_own_layer_is_exact_to_a_centimetre_far_out() {
    let mut world = world("");
    let before = world.clone();
    world.field_mut().push(Layer::heights(Incline, HeightBlend::Replace));
    for metres in [0.0, 0.01, 0.02, 7.77] {
        let hit = world.ground(metres - 6_455_808.0, 1_920_960.0).unwrap();
        assert!((hit.position.y - metres / 2.0).abs() < 1e-4 && (hit.slope() - 26.565).abs() < 0.01);
    }
    assert_eq!(before.ground(0.0, 0.0), None);
}

#[test]
fn steep_or_drowned_ground_is_not_walkable() {
    let world = world(
        r#"water.level = 1
        agent.slope = 45
        layer = [
            { kind = "flat" },
            { kind = "ramp", centre = [0, 5, 0], size = 10 },
            { kind = "ramp", centre = [0, 5.5, 20], size = [10, 11, 10] },
        ]"#,
    );
    let walkable = |x, z| world.is_walkable(&world.ground(x, z).unwrap());
    assert_eq!([walkable(0.0, 0.0), walkable(0.0, 20.0), walkable(40.0, 0.0)], [true, false, false]);
}

#[test]
fn senseless_queries_find_nothing() {
    let world = world("bounds = [0, 0, 50, 50]\nlayer = [{ kind = 'flat' }]");
    let eye = DVec3::new(5.0, 2.0, 5.0);
    for (origin, direction, reach) in [
        (eye, DVec3::ZERO, 9.0),
        (eye, DVec3::NAN, 9.0),
        (DVec3::NAN, DVec3::NEG_Y, 9.0),
        (eye, DVec3::NEG_Y, f64::NAN),
        (eye, DVec3::NEG_Y, 1.9),
        (eye, DVec3::X, f64::INFINITY),
        (eye, DVec3::Y, f64::INFINITY),
        (eye * 1e300, DVec3::NEG_Y, f64::INFINITY),
    ] {
        assert_eq!(world.raycast(origin, direction, reach), None);
    }
    assert_eq!(world.colliders(Aabb { rect: Rect::around(DVec2::splat(900.0), 5.0), span: Span::ALL }).count(), 0);
    assert_eq!(world.colliders(Aabb::ALL).count(), 9);
}
