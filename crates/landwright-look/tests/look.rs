//! Generated textures and figures.

use glam::Vec3;
use landwright_look::{Figure, Part, Pattern, Shape, Trim};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

#[test]
fn no_pattern_has_a_seam() {
    for (name, pattern) in Pattern::ALL.iter().filter(|(_, pattern)| !pattern.is_foliage()) {
        let texture = pattern.texture();
        for [across, along] in [[1, texture.side], [texture.side, 1]] {
            let step_after = |line: usize| -> u32 {
                let green =
                    |line: usize, place: usize| texture.colours[line % texture.side * across + place * along][1];
                (0..texture.side).map(|place| u32::from(green(line, place).abs_diff(green(line + 1, place)))).sum()
            };
            let inner = (0..texture.side - 1).map(step_after).max().unwrap();
            assert!(step_after(texture.side - 1) <= inner + inner / 4, "{name}");
        }
    }
}

#[test]
fn foliage_is_cut_out_and_stays_inside_its_picture() {
    for (name, pattern) in Pattern::ALL.iter().filter(|(_, pattern)| pattern.is_foliage()) {
        let texture = pattern.texture();
        let is_covered = |index: &usize| texture.colours[*index][3] > 0;
        let covered = (0..texture.colours.len()).filter(is_covered).count() as f32 / texture.colours.len() as f32;
        assert!(texture.is_cut_out && (0.15..0.7).contains(&covered), "{name}: {covered}");
        assert_eq!(
            (0..texture.side).flat_map(|step| [step, step * texture.side]).filter(is_covered).count(),
            0,
            "{name}"
        );
    }
}

#[test]
fn resizing_keeps_the_mean_colour() {
    for pattern in [Pattern::Gravel, Pattern::Meadow] {
        let texture = pattern.texture();
        for side in [1, 64, 1024] {
            let resized = texture.resized(side);
            assert_eq!([resized.colours.len(), resized.normals.len()], [side * side; 2]);
            assert!((resized.mean() / texture.mean()).abs_diff_eq(Vec3::ONE, 0.04), "{pattern:?} at {side}");
        }
    }
}

fn part() -> impl Strategy<Value = Part> {
    let length = (-3.0..2.5_f32).prop_map(|power| 10_f32.powf(power));
    let (shape, pattern, trims) =
        (select(Shape::ALL), prop::option::of(select(Pattern::ALL)), subsequence(Trim::ALL, 0..=3));
    (shape, [-20.0..20.0_f32, -20.0..20.0, -20.0..20.0], [length.clone(), length.clone(), length], pattern, trims)
        .prop_map(|((_, shape), at, size, pattern, trims)| Part {
            shape,
            at: at.into(),
            size: size.into(),
            colour: Vec3::splat(0.2),
            pattern: pattern.map(|(_, own)| own),
            trims: trims.into_iter().map(|(_, own)| own).collect(),
        })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(300) })]

    #[test]
    fn any_part_gives_a_sound_mesh_near_its_own_box(part in part(), seed: u64) {
        let (middle, reach) = (part.at + Vec3::Y * part.size.y / 2.0, 1.5 * part.size.max_element() + 2.0);
        for group in Figure::from_parts(std::slice::from_ref(&part), seed).groups {
            prop_assert!(group.triangles.len() < 200_000);
            prop_assert!(group.triangles.as_flattened().iter().all(|corner| (*corner as usize) < group.corners.len()));
            for corner in group.corners {
                prop_assert!(corner.position.distance(middle) < reach, "{corner:?}");
                prop_assert!(corner.normal.is_normalized() && corner.uv.is_finite() && corner.colour.is_finite(), "{corner:?}");
            }
        }
    }
}
