//! What each brush does, at every level and under a world that changes.

use landwright::bricks::{Brush, Command as Paint};
use landwright::field::Grid;
use landwright::mesh::open_edges;
use landwright::sculpt::{Area, Command, Sculptor, Shape, Stamp, Touch};
use landwright::{Aabb, DVec2, DVec3, Editor, Example, Place, Rect, Region, Setting, Walker, World};
use rayon::prelude::*;

use crate::{Random, add, area, assert_height, dig, hills, plain, samples, sculpted, sphere, world};

fn material(world: &World, x: f64, z: f64) -> &str {
    world.material_name(&world.ground(x, z).unwrap().surface)
}

/// The height of the ground at a level, at one of its lattice points.
fn top_at(world: &World, level: u32, at: [f64; 2]) -> f64 {
    let spacing = world.cell_size(level);
    let grid = Grid { spacing, min: at.map(|metres| (metres / spacing).round() as i64), size: [1, 1] };
    world.field().columns(grid).tops(&mut Default::default())[0].unwrap().height.into()
}

#[test]
fn shapes_are_dug_and_added_in_order_even_far_from_the_origin() {
    for x in [0.0, -6_455_808.0] {
        let world = sculpted(
            plain(),
            &[
                dig(sphere([x, 10.0, 0.0], 6.0)),
                add(Shape::Box { centre: [x + 20.0, 12.0, 0.0], size: [16.0, 8.0, 4.0], turn: 90.0 }),
                dig(Shape::Capsule { from: [x + 20.0, 16.0, -9.0], to: [x + 20.0, 16.0, -4.0], radius: 2.0 }),
                add(sphere([x, 500.0, 40.0], 5.0)),
            ],
        );
        for ([east, z], height) in [
            ([0.0, 0.0], 4.0),
            ([7.5, 0.0], 10.0),
            ([20.0, 6.0], 16.0),
            ([25.0, 0.0], 10.0),
            ([20.0, -6.0], 14.0),
            ([0.0, 40.0], 505.0),
        ] {
            assert_height(&world, [x + east, z], height, 0.15);
        }
        let colliders = world.colliders(Aabb::between(DVec3::new(x, 4.0, 0.0), DVec3::new(x, 4.0, 0.0)));
        assert!(colliders.into_iter().any(|own| own.vertices.iter().any(|at| own.origin.y + f64::from(at[1]) < 4.3)));
    }
}

#[test]
fn an_added_shape_needs_no_ground_and_widens_the_world() {
    let world = sculpted(
        world("layer = [{ kind = 'sphere', centre = [0, 0, 0], radius = 5 }]"),
        &[add(sphere([300.0, 0.0, 0.0], 8.0))],
    );
    assert_height(&world, [300.0, 0.0], 8.0, 0.1);
    assert!(world.field().extent().max.x >= 308.0 && world.height(150.0, 0.0).is_none());
}

#[test]
fn raising_follows_strength_falloff_and_a_stamp() {
    let raised = |area| sculpted(plain(), &[Command::Raise { area, height: 8.0 }]);
    let world = raised(Area { touch: Touch { strength: 0.5, falloff: 0.4 }, ..area([0.0, 0.0], 50.0) });
    [(0.0, 14.0), (28.0, 14.0), (40.0, 12.0), (52.0, 10.0)]
        .into_iter()
        .for_each(|(x, height)| assert_height(&world, [x, 0.0], height, 0.02));

    // White in the north-east corner alone.
    for (turn, corner) in [(0.0, [15.0, -15.0]), (90.0, [-15.0, -15.0])] {
        let stamp = Some(Stamp { size: [2, 2], values: vec![0, u16::MAX, 0, 0], turn });
        let world = raised(Area { stamp, touch: Touch { strength: 1.0, falloff: 0.0 }, ..area([0.0, 0.0], 20.0) });
        assert_height(&world, corner, 10.0 + 8.0 * 0.875 * 0.875, 0.05);
        assert_height(&world, corner.map(|metres| -metres), 10.0 + 8.0 * 0.125 * 0.125, 0.05);
    }
}

#[test]
fn flattening_and_ramps_take_away_hills_and_craters() {
    let crater = [dig(sphere([0.0, 0.0, 0.0], 7.0)), add(sphere([5.0, 6.0, 0.0], 4.0))];
    let world =
        sculpted(hills(), &[&crater[..], &[Command::Flatten { area: area([0.0, 0.0], 40.0), height: 3.0 }]].concat());
    (-9..9).for_each(|step| assert_height(&world, [2.0 * f64::from(step), 1.0], 3.0, 1e-3));

    let world = sculpted(
        hills(),
        &[Command::Ramp { from: [0.0, -5.0, 0.0], to: [60.0, 25.0, 0.0], width: 8.0, touch: Touch::default() }],
    );
    (1..20).for_each(|step| assert_height(&world, [3.0 * f64::from(step), 2.5], 1.5 * f64::from(step) - 5.0, 1e-3));
    assert_eq!(world.height(30.0, 10.0), hills().height(30.0, 10.0));
}

#[test]
fn smoothing_evens_out_the_ground_and_what_was_added() {
    let smooth = |centre| vec![Command::Smooth { centre, radius: 16.0, touch: Touch::default() }; 4];
    let rough = world("layer = [{ kind = 'noise', wavelength = 5, amplitude = 2, octaves = 1 }]");
    let roughness = |world: &World| (-5..5).map(|x| world.height(x.into(), 0.0).unwrap().abs()).sum::<f64>();
    let smoothed = sculpted(rough.clone(), &smooth([0.0; 3]));
    assert!(roughness(&smoothed) < 0.3 * roughness(&rough) && smoothed.height(20.0, 0.0) == rough.height(20.0, 0.0));

    let cube = add(Shape::Box { centre: [0.0, 20.0, 0.0], size: [20.0; 3], turn: 0.0 });
    let world = sculpted(plain(), &[&[cube][..], &smooth([10.0, 30.0, 0.0])].concat());
    assert!((20.0..28.5).contains(&world.height(9.0, 0.0).unwrap()), "{:?}", world.height(9.0, 0.0));
    assert_height(&world, [-8.0, 0.0], 30.0, 0.01);
}

#[test]
fn paint_fades_and_shapes_keep_their_materials() {
    let paint = |material: &str, x, strength| Command::Paint {
        area: Area { touch: Touch { strength, falloff: 0.5 }, ..area([x, 0.0], 10.0) },
        material: material.into(),
    };
    let world = sculpted(
        plain(),
        &[
            paint("sand", 0.0, 1.0),
            paint("Snow", 0.0, 0.25),
            Command::Add { shape: sphere([30.0, 10.0, 0.0], 4.0), material: Some("rock".into()) },
            Command::Dig { shape: sphere([60.0, 10.0, 0.0], 4.0), material: Some("dirt".into()) },
            Command::Coat { shape: sphere([90.0, 10.0, 0.0], 4.0), material: "heath".into() },
        ],
    );
    let found = [0.0, 12.0, 30.0, 35.6, 60.0, 65.6, 90.0, 96.0].map(|x| material(&world, x, 0.0));
    assert_eq!(found, ["sand", "grass", "rock", "grass", "dirt", "grass", "heath", "grass"]);
    assert!(
        world.ground(0.0, 0.0).unwrap().surface.weights[..2]
            .iter()
            .zip([191, 64])
            .all(|(own, meant)| own.abs_diff(meant) <= 2)
    );
}

#[test]
fn restoring_takes_every_kind_of_edit_away() {
    let mut commands = vec![
        dig(sphere([0.0, 10.0, 0.0], 4.0)),
        Command::Raise { area: area([0.0, 0.0], 8.0), height: 3.0 },
        Command::Paint { area: area([0.0, 0.0], 8.0), material: "snow".into() },
    ];
    commands.push(Command::Restore { centre: [0.0, 10.0, 0.0], radius: 30.0, touch: Touch::default() });
    assert!(
        sculpted(plain(), &commands)
            .mesh_column([0, 0], 0)
            .iter()
            .map(|chunk| chunk.triangles().collect::<Vec<_>>())
            .eq(plain().mesh_column([0, 0], 0).iter().map(|chunk| chunk.triangles().collect::<Vec<_>>()))
    );
    assert_eq!(material(&sculpted(plain(), &commands), 0.0, 0.0), "grass");
}

#[test]
fn single_blocks_change_one_cube_each() {
    let (cubes, block) =
        (world("placement = 'cubic'\nlayer = [{ kind = 'flat', height = 10 }]"), |at| Shape::Block { at, size: 1.0 });
    let world = sculpted(
        cubes.clone(),
        &[dig(block([0.4, 9.2, -0.3])), Command::Add { shape: block([3.0, 10.0, 0.0]), material: Some("snow".into()) }],
    );
    let changed = samples(&world, DVec3::Y * 10.0, 1.0, 12).into_iter().zip(samples(&cubes, DVec3::Y * 10.0, 1.0, 12));
    let changed: Vec<_> = changed.filter(|(new, old)| (new.1 < 0.0) != (old.1 < 0.0)).map(|(new, _)| new.0).collect();
    assert_eq!(changed, [DVec3::new(0.0, 9.0, 0.0), DVec3::new(3.0, 10.0, 0.0)]);
    assert_eq!([material(&world, 3.1, 0.1), material(&world, 4.1, 0.1)], ["snow", "grass"]);
}

#[test]
fn edits_show_at_every_level_that_can_hold_them_and_dent_no_other() {
    let many_small = (-8..=8)
        .flat_map(|x| (-8..=8).map(move |z| dig(sphere([3000.0 + 4.0 * f64::from(x), 8.0, 4.0 * f64::from(z)], 6.0))));
    let mut commands =
        vec![dig(sphere([0.0, 10.0, 0.0], 500.0)), Command::Raise { area: area([-4096.0, 0.0], 500.0), height: 90.0 }];
    commands.extend(many_small.chain([dig(sphere([8192.0 + 14.0, -60.0, 0.0], 3.0))]));
    let world = sculpted(plain(), &commands);
    for level in 0..8 {
        assert!(
            (top_at(&world, level, [0.0, 0.0]) + 490.0).abs() < 0.5,
            "level {level}: {}",
            top_at(&world, level, [0.0, 0.0])
        );
        assert!((top_at(&world, level, [-4096.0, 0.0]) - 100.0).abs() < 1e-3);
        assert!((top_at(&world, level, [8192.0, 0.0]) - 10.0).abs() < 1e-3);
        assert!(level > 2 || (top_at(&world, level, [3000.0, 0.0]) - 2.0).abs() < 0.5);
    }
    // Though it is kept coarsely, the bowl has no terraces.
    for x in (0..80).map(|step| 100.0 + 0.7 * f64::from(step)) {
        assert_height(&world, [x, 0.0], 10.0 - (500.0_f64.powi(2) - x * x).sqrt(), 0.25);
        assert!(world.height(x + 0.7, 0.0).unwrap() - world.height(x, 0.0).unwrap() > 0.1);
    }
    assert_height(&world, [600.0, 0.0], 10.0, 1e-3);
}

#[test]
fn a_tunnel_outlives_new_bricks_new_noise_and_a_new_resolution() {
    let mut world = Example::Flat.draft().open(&[]).unwrap();
    let mut sculptor = Sculptor::in_memory(&mut world);
    let mut editor = Editor::new(world).unwrap();
    editor
        .sculpt(
            &mut sculptor,
            &dig(Shape::Capsule { from: [440.0, -20.0, 480.0], to: [520.0, -20.0, 480.0], radius: 4.0 }),
        )
        .unwrap();
    editor
        .apply(&Paint::Paint {
            set: "plateau".into(),
            cells: [2, 2, 3, 3],
            brush: Brush::default(),
            passable: false,
            rings: false,
        })
        .unwrap();
    let mut others = vec![hills(), plain()];
    others.iter_mut().for_each(|world| sculptor.lay_on(world));
    others.push(editor.world().clone());
    for (mut world, resolution) in
        others.into_iter().flat_map(|world| [0.4, 1.0, 1.5].map(|metres| (world.clone(), metres)))
    {
        world.set_settings(world.settings().with(Setting::HeightResolution, resolution)).unwrap();
        for direction in [DVec3::Y, DVec3::NEG_Y, DVec3::Z] {
            let wall = world.raycast(DVec3::new(470.0, -20.0, 480.0), direction, 9.0).unwrap().position;
            assert!((wall.distance(DVec3::new(470.0, -20.0, 480.0)) - 4.0).abs() < 0.3, "{wall} at {resolution} m");
        }
    }
    let untouched = Editor::new(Example::Flat.draft().open(&[]).unwrap()).unwrap();
    assert!(editor.world().height(480.0, 480.0).unwrap() > untouched.world().height(480.0, 480.0).unwrap() + 10.0);
}

#[test]
fn routes_and_scatter_follow_an_edit() {
    let mut world =
        world("bounds = [0, 0, 200, 40]\nscatter = [{ model = 'bush', density = 40 }]\nlayer = [{ kind = 'flat' }]");
    let (mut sculptor, mut walker) = (Sculptor::in_memory(&mut world), Walker::new(&world));
    let [from, to] = [20.0, 180.0].map(|x| Place { at: DVec2::new(x, 20.0), height: None });
    assert!(walker.route(from, to).is_ok());
    let trench = dig(Shape::Box { centre: [100.0, 0.0, 20.0], size: [40.0, 20.0, 60.0], turn: 0.0 });
    for (command, is_joined, floor) in [(trench, false, -10.0), (Command::Undo, true, 0.0)] {
        let change = sculptor.apply(&mut world, &command).unwrap();
        walker.update(&world, &change);
        assert_eq!(walker.route(from, to).is_ok(), is_joined);
        let props = world.props(Rect::from_corners([85.0, 0.0, 115.0, 40.0]));
        assert!(!props.is_empty() && props.iter().all(|prop| (prop.position.y - floor).abs() < 0.01));
    }
}

#[test]
fn random_brushes_leave_closed_ground_and_change_nothing_outside_their_boxes() {
    (0..16).into_par_iter().for_each(|seed| {
        let (mut random, mut world) = (Random(seed), hills());
        let mut sculptor = Sculptor::in_memory(&mut world);
        for _ in 0..12 {
            let (before, command) = (world.clone(), random.brush());
            let change = sculptor.apply(&mut world, &command).unwrap();
            for spacing in [0.7, 1.0, 2.0, 3.0, 8.0] {
                let (centre, dirty) = (DVec3::from(random.point(15.0)), change.dirtied(spacing));
                for ((place, new), (_, old)) in
                    samples(&world, centre, spacing, 30).into_iter().zip(samples(&before, centre, spacing, 30))
                {
                    assert!(
                        new == old || dirty.meets(Aabb::between(place, place)),
                        "seed {seed}: {command:?} changed {place} at {spacing} m"
                    );
                }
            }
        }
        for level in 0..3 {
            let region = Region::new(&world, Rect::around(DVec2::ZERO, 48.0), level);
            let open = open_edges(
                world.meshes(region).flat_map_iter(|chunk| chunk.triangles().collect::<Vec<_>>()).collect::<Vec<_>>(),
            );
            assert!(open.iter().all(|[end, _]| end.x.abs().max(end.z.abs()) > 43.0), "seed {seed}, level {level}");
        }
    });
}

#[test]
fn a_refused_command_says_why_and_changes_nothing() {
    let mut world = plain();
    let mut sculptor = Sculptor::in_memory(&mut world);
    let stamp = Some(Stamp { size: [3, 3], values: vec![0; 8], turn: 0.0 });
    for (command, words) in [
        (dig(sphere([0.0; 3], f64::NAN)), "the radius is NaN"),
        (dig(sphere([0.0, 2e5, 0.0], 1.0)), "y is 200000"),
        (dig(sphere([0.0; 3], 1e6)), "from 0.001 to 10000"),
        (add(Shape::Box { centre: [0.0; 3], size: [5000.0, 1.0, 5000.0], turn: 0.0 }), "too large for its thickness"),
        (Command::Paint { area: area([0.0, 0.0], 5.0), material: "lava".into() }, "no material `lava`"),
        (Command::Raise { area: Area { stamp, ..area([0.0, 0.0], 5.0) }, height: 1.0 }, "has 8 values"),
        (
            Command::Smooth { centre: [0.0; 3], radius: 5.0, touch: Touch { strength: 2.0, falloff: 0.5 } },
            "the strength is 2",
        ),
        (Command::Undo, "nothing to undo"),
        (Command::End, "no stroke has begun"),
    ] {
        let error = sculptor.apply(&mut world, &command).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!((sculptor.depths(), world.verify_sculpting().unwrap()), ([0, 0], 0));
}

#[test]
fn a_small_edit_leaves_no_mark_in_a_huge_brush_that_follows() {
    let touch = Touch { strength: 1.0, falloff: 0.0 };
    let speck = Command::Raise { area: area([5.0, 5.0], 2.0), height: 0.01 };
    let table = Command::Flatten { area: Area { touch, ..area([-2990.0, 0.0], 3000.0) }, height: 100.0 };
    let (bowl, pit) = (dig(sphere([0.0; 3], 500.0)), dig(sphere([4.0, -500.0, 4.0], 1.0)));
    let restore = |strength| Command::Restore {
        centre: [0.0, -600.0, 0.0],
        radius: 150.0,
        touch: Touch { strength, falloff: 0.5 },
    };
    for commands in [vec![speck, table], vec![pit.clone(), bowl.clone(), restore(0.4)], vec![pit, bowl, restore(0.9)]] {
        let (with, without) = (sculpted(plain(), &commands), sculpted(plain(), &commands[1..]));
        (-4..18)
            .map(|x| [2.0 * f64::from(x), 9.5])
            .for_each(|[x, z]| assert_height(&with, [x, z], without.height(x, z).unwrap(), 0.8));
    }
}

#[test]
fn a_brush_that_would_rewrite_a_great_many_fine_edits_is_refused_unless_it_replaces_them() {
    let mut world = plain();
    let mut sculptor = Sculptor::in_memory(&mut world);
    for index in 0..16 {
        sculptor
            .apply(&mut world, &dig(sphere([f64::from(index % 4) * 90.0, 0.0, f64::from(index / 4) * 90.0], 38.0)))
            .unwrap();
    }
    let all = sphere([130.0, 0.0, 130.0], 500.0);
    let refusal = sculptor.apply(&mut world, &Command::Coat { shape: all, material: "sand".into() }).err().unwrap();
    assert!(refusal.to_string().contains("too many finer edits"));
    sculptor.apply(&mut world, &add(all)).unwrap();
    assert!(world.verify_sculpting().unwrap() < 2500);
}

#[test]
fn smoothing_melts_a_cliff_of_bricks_and_cuts_no_crevice() {
    let mut editor = Editor::new(Example::Flat.draft().open(&[]).unwrap()).unwrap();
    editor
        .apply(&Paint::Paint {
            set: "plateau".into(),
            cells: [4, 4, 7, 6],
            brush: Brush::default(),
            passable: false,
            rings: false,
        })
        .unwrap();
    let steps = |world: &World| {
        (540..562)
            .map(|x| world.height(f64::from(x + 1), 760.0).unwrap() - world.height(x.into(), 760.0).unwrap())
            .collect::<Vec<_>>()
    };
    assert!(steps(editor.world()).iter().any(|step| *step > 15.0));
    for radius in [15.0, 50.0] {
        let smooth = Command::Smooth { centre: [551.0, 32.0, 760.0], radius, touch: Touch::default() };
        let smoothed = sculpted(editor.world().clone(), &vec![smooth; 3]);
        assert!(steps(&smoothed).iter().all(|step| (-1.0..7.0).contains(step)), "{:?}", steps(&smoothed));
    }
}
