use glam::DVec2;
use landwright_field::layers::{Heightmap, smooth_steps};
use landwright_field::{Grid, HeightLayer, RasterPlacement};
use proptest::prelude::*;

use crate::{mean_and_deviation, seeded};

fn heightmap(side: usize, spacing: f64, height: impl Fn(usize, usize) -> f32) -> Heightmap {
    let metres = (0..side * side).map(|index| height(index % side, index / side)).collect();
    Heightmap::new([side; 2], metres, RasterPlacement { origin: DVec2::ZERO, spacing: DVec2::splat(spacing) }, 0.0)
}

fn grid(spacing: f64, side: usize) -> Grid {
    Grid { spacing, min: [0, 0], size: [side; 2] }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn the_surface_passes_through_every_sample(metres in prop::collection::vec(-500.0..9000_f32, 49), step in 1..6_usize) {
        let side = 6 * step + 1;
        let sampled = heightmap(7, step as f64, |x, z| metres[z * 7 + x]).heights(&grid(1.0, side)).metres;
        for (index, height) in metres.iter().enumerate() {
            prop_assert_eq!(sampled[(index / 7 * side + index % 7) * step], *height);
        }
    }

    #[test]
    fn smoothing_moves_no_sample_by_half_a_step(steps in prop::collection::vec(0..=255_u8, 40 * 9), width in prop::sample::select(vec![2, 9, 40])) {
        let mut smoothed: Vec<_> = steps.iter().map(|step| f32::from(*step)).collect();
        smooth_steps([width, steps.len() / width], &mut smoothed);
        prop_assert!(smoothed.iter().zip(&steps).all(|(after, before)| (after - f32::from(*before)).abs() < 0.5));
    }
}

#[test]
fn a_parabola_is_reproduced_and_a_slope_stays_straight_to_the_edge() {
    let sampled = heightmap(9, 4.0, |x, z| (x * x + 3 * z) as f32).heights(&grid(1.0, 33)).metres;
    for (x, z) in (4..=28).flat_map(|x| (0..=32).map(move |z| (x, z))) {
        let expected = (x as f32 / 4.0).powi(2) + 0.75 * z as f32;
        assert!((sampled[z * 33 + x] - expected).abs() < 1e-4, "at {x}, {z}");
    }
}

#[test]
fn a_void_is_uncovered_and_pulls_nothing_down() {
    let is_void = |x, z| (3..6).contains(&x) && (3..6).contains(&z);
    let heights = heightmap(9, 5.0, |x, z| if is_void(x, z) { f32::NAN } else { 700.0 }).heights(&grid(1.0, 41));
    assert!(heights.metres.iter().all(|height| *height == 700.0));
    for (index, weight) in heights.coverage.unwrap().into_iter().enumerate() {
        assert_eq!(weight == 0.0, is_void((index % 41 + 2) / 5, (index / 41 + 2) / 5));
    }
}

#[test]
fn ripples_finer_than_a_level_do_not_alias() {
    // Point samples 8 m apart would turn a 7 m ripple into a swell of full height.
    let ripples = heightmap(257, 1.0, |x, _| 100.0 + 10.0 * (x as f32 * std::f32::consts::TAU / 7.0).sin());
    let (mean, deviation) = mean_and_deviation(&ripples.heights(&Grid { min: [2, 2], ..grid(8.0, 28) }).metres);
    assert!((mean - 100.0).abs() < 0.1 && deviation < 0.3, "{mean} ± {deviation}");
}

#[test]
fn a_terraced_slope_comes_out_even() {
    for terrace in [3.0, 10.0, 25.0] {
        let mut steps: Vec<_> = (0..300 * 50).map(|index| ((index % 300) as f32 / terrace).round()).collect();
        smooth_steps([300, 50], &mut steps);
        for pair in steps[25 * 300..][40..260].windows(2) {
            let slope = (pair[1] - pair[0]) * terrace;
            assert!((0.8..1.2).contains(&slope), "terraces of {terrace} leave a slope of {slope}");
        }
    }
}

#[test]
fn only_the_axis_that_is_too_fine_is_filtered() {
    let ridge = (0..200 * 5).map(|index| if index / 200 == 2 { 50.0 } else { 0.0 }).collect();
    let placement = RasterPlacement { origin: DVec2::ZERO, spacing: DVec2::new(0.3, 20.0) };
    assert_eq!(Heightmap::new([200, 5], ridge, placement, 0.0).heights(&grid(1.0, 41)).metres[40 * 41 + 20], 50.0);
}
