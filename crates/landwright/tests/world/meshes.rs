use landwright::mesh::open_edges;
use landwright::{DVec2, DVec3, Example, Rect, Region, Vec3};
use proptest::prelude::*;
use rayon::prelude::*;

use crate::{rough_world, seeded, triangles, world};

fn inner_open_edges(triangles: &[[DVec3; 3]], area: Rect, cell: f64) -> Vec<[DVec3; 2]> {
    let is_inner = |point: &DVec3| area.depth_of(DVec2::new(point.x, point.z)) > 1.001 * cell;
    open_edges(triangles.iter().copied()).into_iter().filter(|edge| edge.iter().any(is_inner)).collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn only_the_border_is_open_near_and_far(
        seed in 0..1000_u32,
        centre in prop::sample::select(vec![[0.0, 0.0], [1e7, -1e7], [-6_455_808.3, 1_920_960.7]]),
        settings in prop::sample::select(vec!["", "resolution.height = 0.7", "placement = 'cubic'"]),
        level in 0..2_u32,
    ) {
        let (world, area) = (rough_world(seed, settings, centre), Rect::around(centre.into(), 50.0));
        let (region, triangles) = (Region::new(&world, area, level), triangles(&world, area, level));
        prop_assert_eq!(inner_open_edges(&triangles, region.area(), region.cell_size()), [] as [[DVec3; 2]; 0]);

        // Seen from above, faces that point up outweigh those that point down by the area itself.
        let upward: f64 = triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
        prop_assert!((upward / region.area().size().element_product() - 1.0).abs() < 0.02);
    }
}

#[test]
fn triangles_face_the_way_of_their_normals_and_share_their_materials() {
    let world = rough_world(7, "", [0.0; 2]);
    let (mut total, mut agreeing, mut materials) = (0.0, 0.0, std::collections::BTreeSet::new());
    for chunk in world.meshes(Region::new(&world, Rect::around(DVec2::ZERO, 64.0), 0)).collect::<Vec<_>>() {
        for (triangle, [a, b, c]) in chunk.mesh.triangles.iter().zip(chunk.triangles()) {
            let (area, vertices) = ((b - a).cross(c - a).as_vec3(), triangle.map(|vertex| vertex as usize));
            total += area.length();
            agreeing += area.length()
                * f32::from(
                    area.dot(vertices.iter().map(|vertex| Vec3::from(chunk.mesh.normals[*vertex])).sum()) > 0.0,
                );
            assert!(
                vertices
                    .iter()
                    .all(|vertex| chunk.surfaces[*vertex].materials == chunk.surfaces[vertices[0]].materials)
            );
            materials.insert(world.material_name(&chunk.surfaces[vertices[0]]));
        }
    }
    // The rest are walls thinner than a cell, whose two sides share their vertices.
    assert!(agreeing / total > 0.995, "{agreeing} of {total}");
    assert_eq!(Vec::from_iter(materials), ["dirt", "grass", "gravel", "rock", "sand", "snow"]);
}

#[test]
fn neighbouring_regions_meet_exactly() {
    let world = rough_world(3, "", [0.0; 2]);
    let quarters = [[-40.0, -40.0], [-40.0, 40.0], [40.0, -40.0], [40.0, 40.0]]
        .map(|[x, z]| Rect::from_corners([x, z, 5.3, -11.6]));
    let joined: Vec<_> = quarters.into_iter().flat_map(|quarter| triangles(&world, quarter, 0)).collect();
    let whole = Rect::around(DVec2::ZERO, 40.0);
    assert_eq!(joined.len(), triangles(&world, whole, 0).len());
    assert!(inner_open_edges(&joined, whole, 1.0).is_empty());
}

#[test]
fn a_bounded_world_is_open_only_at_its_rim() {
    let world = rough_world(5, "bounds = [-30, -30, 30, 30]", [0.0; 2]);
    let triangles = triangles(&world, Rect::ALL, 0);
    assert!(inner_open_edges(&triangles, world.default_area(), 0.0).is_empty());
    assert!(triangles.iter().flatten().all(|point| point.x.abs().max(point.z.abs()) <= 31.0));
    assert!(world.ground(30.0, -30.0).is_some() && world.ground(31.5, 0.0).is_none());
}

#[test]
fn solids_alone_make_closed_meshes() {
    let world = world(
        r#"layer = [
            { kind = "sphere", centre = [0, -20, 0], radius = 9 },
            { kind = "cylinder", centre = [5, -12, 0], radius = 4, height = 30, fillet = 3 },
            { kind = "capsule", from = [-20, -20, 0], to = [20, -18, 3], radius = 2.5, blend = "subtract" },
        ]"#,
    );
    let triangles = triangles(&world, Rect::ALL, 0);
    assert!(triangles.len() > 2000 && open_edges(triangles).is_empty());
}

fn estimate_over_truth(world: &landwright::World, area: Rect, level: u32) -> f64 {
    let region = Region::new(world, area, level);
    let actual: usize = world.meshes(region).map(|chunk| chunk.mesh.triangles.len()).sum();
    world.estimate_triangles(region) / actual as f64
}

#[test]
fn estimates_are_near_the_truth_on_the_examples() {
    for example in Example::ALL {
        let world = example.draft().open(&[]).unwrap();
        let ratio = estimate_over_truth(&world, world.default_area(), 1);
        assert!((0.85..1.15).contains(&ratio), "{example:?}: {ratio}");
    }
}

#[test]
fn estimates_find_the_ground_of_a_sparse_world() {
    let world = world(
        r#"layer = [
            { kind = "noise", mask.circle = [0, 0, 200] },
            { kind = "flat", mask.rect = [100, 0, 400, 150] },
            { kind = "caverns", threshold = 0.1, wavelength = 32 },
            { kind = "box", centre = [6000, 0, -6000], size = 20 },
        ]"#,
    );
    let ratio = estimate_over_truth(&world, Rect::ALL, 0);
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
}

#[test]
fn a_vertex_that_leaves_its_chunk_is_painted_where_it_lies() {
    let world = world(
        r#"layer = [
            { kind = "ramp", centre = [41, 1.6, 10], size = [30, 3, 8] },
            { kind = "paint", material = "snow", mask.rect = [30, -50, 40, 99] },
        ]"#,
    );
    let mut tips = Vec::new();
    for chunk in world.meshes(Region::new(&world, Rect::ALL, 0)).collect::<Vec<_>>() {
        let at_tip = chunk.mesh.triangles.as_flattened().iter().filter(|vertex| chunk.position(**vertex).x < 27.0);
        tips.extend(at_tip.map(|vertex| world.material_name(&chunk.surfaces[*vertex as usize])));
    }
    assert!(!tips.is_empty() && tips.iter().all(|material| *material == "grass"));
}
