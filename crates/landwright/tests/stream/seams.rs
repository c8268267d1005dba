//! What is shown at rest: closed across levels, free of fins, and smooth to approach.

use std::collections::HashSet;

use landwright::field::{Block, Ground, Layer, Span, Volume, VolumeBlend, VolumeLayer, math};
use landwright::mesh::open_edges;
use landwright::{DVec2, DVec3, Example, I64Vec2, World, pierce};

use crate::consumer::Consumer;
use crate::{fresh, hills, viewer, world};

/// The open edges within `reach` of a point.
fn cracks(consumer: &Consumer, centre: DVec3, reach: f64) -> Vec<[DVec3; 2]> {
    let near = consumer.triangles().into_iter().filter(|triangle| triangle[0].distance(centre) < reach + 60.0);
    open_edges(near).into_iter().filter(|edge| edge[0].distance(centre) < reach).collect()
}

/// Noise that has nothing in common from one level to the next, in a box across the finest level's border.
struct Static;

impl VolumeLayer for Static {
    fn prepare(&self, _: Ground, _: f64) -> Option<Volume<'_>> {
        let fill = |block: &Block, values: &mut [f32]| {
            for (index, value) in values.iter_mut().enumerate() {
                let point = block.world_from_cells(DVec3::from(block.point_of(index).map(|i| i as f64)));
                let hash = point
                    .to_array()
                    .into_iter()
                    .fold(block.grid.spacing as u64, |all, at| math::derive_seed(all, at.to_bits()));
                let is_inside = (point - DVec3::new(128.0, 64.0, 128.0)).abs().max_element() < 14.0;
                *value = if is_inside { (hash % 1000) as f32 / 500.0 - 1.0 } else { 1.0 };
            }
        };
        Some(Volume { span: Span { low: 40.0, high: 88.0 }, depth: 1.0, fill: Box::new(fill) })
    }
}

#[test]
fn white_noise_closes_across_every_mix_of_levels_round_a_corner() {
    let mut mixes = HashSet::new();
    for placement in ["smooth", "cubic"] {
        let mut world =
            world(&format!("placement = '{placement}'\nbounds = [100, 100, 156, 156]\nlod.view_distance = 600"));
        world.field_mut().push(Layer::volume(Static, VolumeBlend::Add { fillet: 0.0 }));
        // Each viewer reaches just one of the eight cells round the corner.
        for chosen in 1..256 {
            let corners = (0..8).filter(|corner| chosen >> corner & 1 == 1);
            let side = |corner: i32, bit: i32| if corner & bit == 0 { -40.0 } else { 40.0 };
            let at = |corner| viewer(128.0 + side(corner, 1), 64.0 + side(corner, 2), 128.0 + side(corner, 4));
            let viewers: Vec<_> =
                corners.map(|corner| at(corner).with_view_distance(1.0).with_collision_distance(0.0)).collect();
            if placement == "cubic" && chosen % 5 != 0 {
                continue;
            }
            let (_, consumer) = fresh(&world, &viewers);
            let mut ledger = crate::ledger::Ledger::new(crate::ledger::Probes {
                first: DVec2::ZERO,
                spacing: 1.0,
                last: I64Vec2::ZERO,
            });
            consumer.grounds().values().zip(&consumer.shown).for_each(|(ground, id)| ledger.show(*id, ground));
            assert_eq!(ledger.open.len(), 0, "{placement}, {chosen:08b}");
            mixes.insert(consumer.grounds().into_keys().collect::<Vec<_>>());
        }
    }
    assert_eq!(mixes.len(), 255);
}

#[test]
fn cliffs_spikes_and_bricks_have_no_crack() {
    let solids = "lod.view_distance = 700\nlayer = [{ kind = 'flat', height = 0.5 },
        { kind = 'box', centre = [192, 0, 192], size = [150, 400, 90], turn = 45 },
        { kind = 'cylinder', centre = [-190, 500, 3], radius = 1.6, height = 1000 },
        { kind = 'sphere', centre = [0, 0, -192], radius = 1, blend = 'subtract' }]";
    let highlands = Example::Highlands.draft().open(&["lod.view_distance=600".parse().unwrap()]).unwrap();
    for (world, centre) in [(world(solids), DVec3::new(0.0, 20.0, 0.0)), (highlands, DVec3::new(2400.0, 90.0, 1300.0))]
    {
        let (_, consumer) = fresh(&world, &[landwright::stream::Viewer::at(centre)]);
        assert_eq!(
            consumer.grounds().keys().map(|(level, _)| *level).collect::<HashSet<_>>().len() as u32,
            world.settings().ranges().levels
        );
        assert_eq!(cracks(&consumer, centre, 400.0), [] as [[DVec3; 2]; 0]);
    }
}

#[test]
fn no_border_between_levels_has_faces_back_to_back() {
    for placement in ["smooth", "cubic"] {
        let mut world = hills(500.0);
        let mut settings = world.settings().clone();
        settings.placement = if placement == "cubic" { landwright::Placement::Cubic } else { settings.placement };
        world.set_settings(settings).unwrap();
        let mut seen = HashSet::new();
        for triangle in fresh(&world, &[viewer(5.0, 150.0, 9.0)]).1.triangles() {
            let mut corners = triangle.map(|corner| corner.to_array().map(f64::to_bits));
            corners.sort();
            assert!(
                corners[0] != corners[1] && corners[1] != corners[2] && seen.insert(corners),
                "{placement}: {triangle:?}"
            );
        }
    }
}

#[test]
fn the_finest_level_is_the_ground_that_queries_find() {
    let world = hills(400.0);
    let (_, consumer) = fresh(&world, &[viewer(0.0, 10.0, 0.0)]);
    for (x, z) in [(0.3, 0.4), (-90.1, 31.9), (64.2, -100.6)] {
        let (height, level) = drawn_height(&world, &consumer, DVec2::new(x, z), None);
        assert!(level == 0 && (height - world.height(x, z).unwrap()).abs() < 1e-9);
    }
}

/// The height and level of the ground at a place, morphed for a camera if there is one.
fn drawn_height(world: &World, consumer: &Consumer, at: DVec2, camera: Option<DVec3>) -> (f64, u32) {
    let (ranges, mut found) = (world.settings().ranges(), Vec::new());
    for ground in consumer.grounds().values().filter(|ground| ground.cube().rect.depth_of(at) > -20.0) {
        let mesh = ground.mesh();
        let morphed = |vertex: u32| {
            let [position, target] =
                [&mesh.positions, &mesh.targets].map(|points| mesh.world_point(points[vertex as usize]));
            let level = ground.level() + u32::from(mesh.is_coarser[vertex as usize]);
            position.lerp(target, camera.map_or(0.0, |camera| ranges.morph_weight(level, camera.distance(target))))
                - DVec3::new(at.x, 0.0, at.y)
        };
        mesh.triangles
            .iter()
            .for_each(|corners| pierce(corners.map(morphed), I64Vec2::ZERO, |_, y| found.push((y, ground.level()))));
    }
    found.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn morphing_takes_the_jump_out_of_a_swap() {
    let world = world(
        "bounds = [-100, -40, 40, 40]\nlayer = [{ kind = 'noise', wavelength = 40, amplitude = 10, gain = 0.7 }]",
    );
    let places: Vec<_> =
        (0..12).map(|index| DVec2::new(-5.0 - 4.3 * f64::from(index), 2.1 * f64::from(index) - 9.0)).collect();
    let (mut streamer, mut consumer) = fresh(&world, &[viewer(161.0, 5.0, 0.0)]);
    let camera = DVec3::new(160.0, 5.0, 0.0);
    let heights = |consumer: &Consumer, camera| {
        places.iter().map(|at| drawn_height(&world, consumer, *at, camera)).collect::<Vec<_>>()
    };
    let before = [None, Some(camera)].map(|camera| heights(&consumer, camera));
    consumer.settle(&mut streamer, &[viewer(159.0, 5.0, 0.0)]);
    let jumps = [None, Some(camera)].into_iter().zip(before).map(|(camera, before)| {
        let pairs = heights(&consumer, camera).into_iter().zip(before);
        pairs.map(|(after, before)| (after.0 - before.0).abs() * f64::from((after.1, before.1) == (0, 1))).sum::<f64>()
    });
    let [plain, morphed] = jumps.collect::<Vec<_>>()[..] else { unreachable!() };
    assert!(plain > 1.0 && morphed < 0.25 * plain, "{plain} m without morphing, and {morphed} m with it");
}
