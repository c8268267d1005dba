use std::collections::BTreeSet;

use glam::DVec3;
use landwright_field::{Block, Grid, Noise, NoiseStyle, Warp};
use proptest::prelude::*;

use crate::{mean_and_deviation, seeded};

fn any_noise() -> impl Strategy<Value = Noise> {
    (any::<u64>(), 3.0..200.0, 1..7_u32, 0.3..3.0, any::<[bool; 2]>()).prop_map(
        |(seed, wavelength, octaves, flatten, [ridged, warped])| Noise {
            seed,
            wavelength,
            octaves,
            flatten,
            style: if ridged { NoiseStyle::Ridged } else { NoiseStyle::Fractal },
            warp: warped.then_some(Warp { distance: 20.0, wavelength: 50.0 }),
            ..Noise::default()
        },
    )
}

fn any_block() -> impl Strategy<Value = Block> {
    let far = prop_oneof![-100..100_i64, -1_000_000_000..1_000_000_000_i64];
    (0.2..4.0, [far.clone(), far], -500..500_i64, [1..20_usize, 1..20, 1..20]).prop_map(
        |(spacing, min, bottom, [x, planes, z])| Block { grid: Grid { spacing, min, size: [x, z] }, bottom, planes },
    )
}

fn filled(noise: &Noise, block: &Block) -> Vec<f32> {
    let mut values = vec![f32::NAN; block.count()];
    noise.fill(block, &mut values);
    values
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_block_has_the_bits_of_point_queries(noise in any_noise(), block in any_block()) {
        for (index, value) in filled(&noise, &block).into_iter().enumerate().step_by(7) {
            let point = block.world_from_cells(DVec3::from(block.point_of(index).map(|i| i as f64)));
            prop_assert_eq!(value.to_bits(), noise.at(point, block.grid.spacing).to_bits());
        }
    }

    #[test]
    fn a_grid_has_the_bits_of_lone_columns(noise in any_noise(), Block { grid, .. } in any_block()) {
        for (index, value) in noise.grid(&grid).into_iter().enumerate() {
            let min = [grid.min[0] + (index % grid.size[0]) as i64, grid.min[1] + (index / grid.size[0]) as i64];
            prop_assert_eq!(value.to_bits(), noise.grid(&Grid { min, size: [1, 1], ..grid })[0].to_bits());
        }
    }
}

#[test]
fn noise_is_as_good_far_from_the_origin() {
    let noise = Noise { wavelength: 2.0, octaves: 2, ..Noise::default() };
    for metres in [0.0, 1e5, 1e7, 1e9] {
        let values = noise.grid(&Grid { spacing: 0.25, min: [(metres / 0.25) as i64; 2], size: [64, 64] });
        let (_, deviation) = mean_and_deviation(&values);
        assert!((0.22..0.42).contains(&deviation), "deviation {deviation} at {metres} m");
        assert!(values.iter().map(|value| value.to_bits()).collect::<BTreeSet<_>>().len() > 4000);
    }
}

#[test]
fn solid_noise_is_smooth_and_as_steep_along_every_axis() {
    let noise = Noise { wavelength: 24.0, octaves: 2, ..Noise::default() };
    let block = Block { grid: Grid { spacing: 1.0, min: [-70, -70], size: [140, 140] }, bottom: -70, planes: 140 };
    let values = filled(&noise, &block);
    for (axis, stride) in block.strides().into_iter().enumerate() {
        let inner = (0..values.len()).filter(|index| block.point_of(*index)[axis] < 139);
        let steps: Vec<_> = inner.map(|index| values[index + stride] - values[index]).collect();
        let share = mean_and_deviation(&steps).1 * 3_f64.sqrt() / f64::from(noise.steepness());
        assert!((0.8..1.25).contains(&share), "axis {axis} is {share} times as steep as stated");
        assert!(steps.iter().all(|step| step.abs() < 4.0 * noise.steepness()), "a jump along axis {axis}");
    }
}

#[test]
fn octaves_that_a_level_cannot_carry_leave_only_their_mean() {
    for style in [NoiseStyle::Fractal, NoiseStyle::Ridged] {
        let noise = Noise { wavelength: 8.0, style, ..Noise::default() };
        let at = |spacing| mean_and_deviation(&noise.grid(&Grid { spacing, min: [0, 0], size: [900, 900] }));
        let ((fine_mean, fine_deviation), (coarse_mean, coarse_deviation)) = (at(0.3), at(7.0));
        assert!(fine_deviation > 0.15 && coarse_deviation < 1e-6);
        assert!((fine_mean - coarse_mean).abs() < 0.04, "{style:?} moves from {fine_mean} to {coarse_mean}");
    }
}
