//! The generators, as plain data.

mod boards;
mod caves;
mod cells;
mod strategy;
mod templates;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The path of a real file.
fn data(name: &str) -> std::path::PathBuf {
    std::path::Path::new(&std::env::var_os("LANDWRIGHT_DATA").unwrap()).join(name)
}

/// The fields of each row of a real table, after its heading.
fn table(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(data(name)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
}
