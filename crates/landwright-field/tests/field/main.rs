//! The field's contracts: exact, independent of chunking, bounded and filtered.

mod heightmap;
mod noise;
mod paint;
mod stack;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn mean_and_deviation(values: &[f32]) -> (f64, f64) {
    let mean_of =
        |term: &dyn Fn(f64) -> f64| values.iter().map(|value| term((*value).into())).sum::<f64>() / values.len() as f64;
    let mean = mean_of(&|value| value);
    (mean, mean_of(&|value| (value - mean).powi(2)).sqrt())
}
