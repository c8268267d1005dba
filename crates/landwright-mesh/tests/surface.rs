//! Meshes close up, face outward, and are the same on every instruction set.

use glam::{DVec3, Vec3};
use landwright_field::{Block, Grid, Samples, Surface, simd};
use landwright_mesh::{Mesh, Mesher, Placement, open_edges, share_materials};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PLACEMENTS: [Placement; 2] = [Placement::Smooth, Placement::Cubic];

fn block([x, y, z]: [usize; 3]) -> Block {
    Block { grid: Grid { spacing: 1.0, min: [0, 0], size: [x, z] }, bottom: 0, planes: y }
}

fn samples(block: Block, density: impl Fn([usize; 3]) -> f32) -> Samples {
    Samples::from_density(block, (0..block.count()).map(|index| density(block.point_of(index))).collect())
}

fn meshed(samples: &Samples, placement: Placement) -> Mesh {
    let mut mesh = Mesh::default();
    Mesher::default().mesh(samples, placement, &mut mesh);
    mesh
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [DVec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|vertex| Vec3::from(mesh.positions[vertex as usize]).as_dvec3()))
}

/// 1 inside a closed surface that faces outward, and 0 outside it.
fn winding_number(mesh: &Mesh, point: DVec3) -> f64 {
    let solid_angle = |triangle: [DVec3; 3]| {
        let [a, b, c] = triangle.map(|corner| (corner - point).normalize());
        2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles(mesh).map(solid_angle).sum::<f64>() / (4.0 * std::f64::consts::PI)
}

/// White noise inside two layers of air.
fn any_closed_field() -> impl Strategy<Value = (Block, Vec<f32>)> {
    let density = prop_oneof![8 => -1.0..1_f32, 1 => Just(0.0), 1 => Just(-0.0), 1 => Just(1e9)];
    ([5..=40_usize, 5..=11, 5..=11], 0..3_usize).prop_flat_map(move |(mut size, turn)| {
        size.rotate_left(turn);
        let block = block(size);
        prop::collection::vec(density.clone(), block.count()).prop_map(move |mut values| {
            let is_rim = |index| block.point_of(index).into_iter().zip(size).any(|(at, side)| at < 2 || at + 2 >= side);
            (0..values.len()).filter(|index| is_rim(*index)).for_each(|index| values[index] = 1.0);
            (block, values)
        })
    })
}

#[test]
fn all_256_corner_patterns_close_up_around_their_solid_corners() {
    for (pattern, placement) in (0..256_usize).flat_map(|pattern| PLACEMENTS.map(|placement| (pattern, placement))) {
        let is_solid = |[x, y, z]: [usize; 3]| {
            [x, y, z].iter().all(|at| (2..4).contains(at)) && pattern >> (x - 2 + 2 * (y - 2) + 4 * (z - 2)) & 1 == 1
        };
        let block = block([6; 3]);
        let mesh = meshed(&samples(block, |point| if is_solid(point) { -1.0 } else { 0.8 }), placement);
        assert_eq!(open_edges(triangles(&mesh)), [] as [[DVec3; 2]; 0], "pattern {pattern}");
        for point in (0..block.count()).map(|index| block.point_of(index)) {
            let winding = winding_number(&mesh, point.map(|at| at as f64).into());
            assert!(
                (winding - f64::from(is_solid(point))).abs() < 1e-6,
                "pattern {pattern}, {placement:?}: {winding} at {point:?}"
            );
        }
    }
}

#[test]
fn a_missing_or_flipped_triangle_is_found() {
    let mut mesh = meshed(&samples(block([5; 3]), |point| if point == [2; 3] { -1.0 } else { 1.0 }), Placement::Smooth);
    mesh.triangles[0].reverse();
    assert_eq!(open_edges(triangles(&mesh)).len(), 3);
    mesh.triangles.swap_remove(0);
    assert_eq!(open_edges(triangles(&mesh)).len(), 3);
}

#[test]
fn a_ball_has_its_radius_and_outward_normals() {
    let centre = Vec3::new(16.3, 17.1, 15.8);
    let mesh = meshed(
        &samples(block([34; 3]), |point| Vec3::from(point.map(|at| at as f32)).distance(centre) - 12.0),
        Placement::Smooth,
    );
    assert!(mesh.positions.len() > 2000);
    for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
        let outward = Vec3::from(*position) - centre;
        assert!((outward.length() - 12.0).abs() < 0.05 && outward.normalize().dot((*normal).into()) > 0.998);
    }
    assert!(triangles(&mesh).all(|[a, b, c]| (b - a).cross(c - a).dot(a - centre.as_dvec3()) > 0.0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn white_noise_closes_up_with_unit_normals((block, density) in any_closed_field()) {
        let solid = density.iter().filter(|density| **density < 0.0).count() as f64;
        let samples = Samples::from_density(block, density);
        for placement in PLACEMENTS {
            let mesh = meshed(&samples, placement);
            prop_assert!(open_edges(triangles(&mesh)).is_empty());
            prop_assert!(mesh.normals.iter().all(|normal| (Vec3::from(*normal).length() - 1.0).abs() < 1e-5));
        }
        let volume = triangles(&meshed(&samples, Placement::Cubic)).map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0;
        prop_assert_eq!(volume, solid);
    }

    #[test]
    fn every_instruction_set_and_a_used_mesher_give_the_same_bits(earlier in any_closed_field(), (block, density) in any_closed_field()) {
        let (earlier, samples) = (Samples::from_density(earlier.0, earlier.1), Samples::from_density(block, density));
        let expected = meshed(&samples, Placement::Smooth);
        let bits = |mesh: &Mesh| [&mesh.positions, &mesh.normals].map(|list| list.as_flattened().iter().map(|value| value.to_bits()).collect::<Vec<_>>());
        for (_, level) in simd::supported() {
            let (mut mesher, mut mesh) = (Mesher::with_simd(level), Mesh::default());
            mesher.mesh(&earlier, Placement::Smooth, &mut mesh);
            mesher.mesh(&samples, Placement::Smooth, &mut mesh);
            prop_assert!(mesh == expected && bits(&mesh) == bits(&expected));
        }
    }

    #[test]
    fn a_triangle_shares_four_materials_and_keeps_the_strongest(
        (block, density) in any_closed_field(),
        mixes in prop::collection::vec(prop::collection::btree_map(0..9_u8, 0.01..1_f32, 1..4), 1..30),
    ) {
        let before = meshed(&Samples::from_density(block, density), Placement::Smooth);
        let wanted: Vec<_> = mixes.into_iter().map(Surface::strongest).cycle().take(before.positions.len()).collect();
        let (mut mesh, mut surfaces) = (before.clone(), wanted.clone());
        share_materials(&mut mesh, &mut surfaces);
        prop_assert!(triangles(&mesh).eq(triangles(&before)));
        for (triangle, original) in mesh.triangles.iter().zip(&before.triangles) {
            let (given, wanted) = (triangle.map(|vertex| surfaces[vertex as usize]), original.map(|vertex| wanted[vertex as usize]));
            let all_fit = wanted.iter().flat_map(Surface::shares).all(|(material, _)| given[0].materials.contains(&material));
            let distinct: std::collections::BTreeSet<_> = wanted.iter().flat_map(Surface::shares).map(|share| share.0).collect();
            prop_assert!(all_fit || distinct.len() > 4);
            for (own, wanted) in given.iter().zip(wanted) {
                prop_assert_eq!(own.materials, given[0].materials);
                prop_assert_eq!(own.weights.iter().map(|weight| u32::from(*weight)).sum::<u32>(), 255);
                prop_assert!(own.shares().any(|(material, weight)| material == wanted.materials[0] && weight >= wanted.weights[0]));
                prop_assert!(!all_fit || wanted.shares().all(|share| own.shares().any(|given| given == share)));
            }
        }
    }
}
