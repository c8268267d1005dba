//! Worlds from the maps of [`mapgen`](crate::mapgen). Each is an ordinary folder of layers, props and markers.

mod cave;
mod cells;
mod report;
mod roads;
mod strategy;
mod village;

use std::ops::RangeInclusive;

pub use cave::CaveStyle;
use glam::DVec2;
pub use report::strategy_json;
use toml_edit::Value;

use crate::files::WORLD_FILE;
use crate::{Draft, Error};

/// The text of a `world.toml` as far as its settings. `keys` go above the first table.
fn header(title: &str, seed: u64, keys: &str) -> String {
    // TOML has no larger numbers.
    let (seed, settings) = (seed & i64::MAX as u64, include_str!("../worlds/generated/common.toml"));
    format!("# {title} Lengths are metres: X east, Y up, Z south.\nformat = 1\nseed = {seed}\n{keys}\n{settings}")
}

/// A list in TOML, to the centimetre.
fn numbers<const N: usize>(numbers: [f64; N]) -> String {
    format!("[{}]", numbers.map(|number| ((number * 100.0).round() / 100.0 + 0.0).to_string()).join(", "))
}

fn checked_size(name: &str, metres: f64, sizes: RangeInclusive<f64>) -> Result<f64, Error> {
    let cause = || format!("it is {metres} m, and must be from {} to {}", sizes.start(), sizes.end());
    sizes.contains(&metres).then_some(metres).ok_or_else(|| Error::refused(name, cause()))
}

fn marker(name: &str, at: &str) -> String {
    format!("\n[[marker]]\nname = {}\nat = {at}\n", Value::from(name))
}

fn route(from: &str, to: &str) -> String {
    format!("\n[[route]]\nfrom = {}\nto = {}\n", Value::from(from), Value::from(to))
}

fn flat(point: DVec2) -> String {
    numbers(point.to_array())
}

impl Draft {
    fn described(mut self, text: String) -> Self {
        self.add_file(WORLD_FILE, text);
        self
    }
}
