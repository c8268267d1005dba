//! `scenario`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use landwright::mapgen::cells;
use landwright::{Draft, IVec2, Override};

use crate::arguments::{SeedArgument, size};
use crate::{Failure, create};

#[derive(Args)]
pub struct Scenario {
    /// Make a world in a new folder, and do not print the grid
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Columns and rows
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "20x16")]
    size: [u64; 2],
    #[command(flatten)]
    seed: SeedArgument,
    /// How many altitudes the terraces have, up to 16
    #[arg(long, value_name = "N", default_value_t = cells::Scenario::default().levels)]
    levels: u32,
    /// The share of the cells that are pits, up to 0.3
    #[arg(long, value_name = "SHARE", default_value_t = cells::Scenario::default().pits)]
    pits: f32,
    /// The same for spikes
    #[arg(long, value_name = "SHARE", default_value_t = cells::Scenario::default().spikes)]
    spikes: f32,
    /// How many places to start from, up to 64
    #[arg(long, value_name = "N", default_value_t = cells::Scenario::default().spawns)]
    spawns: usize,
}

pub fn run(arguments: Scenario, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let Scenario { output, size, seed, levels, pits, spikes, spawns } = arguments;
    let (seed, size) = (seed.or_fresh(), IVec2::from(size.map(|side| side.try_into().unwrap_or(i32::MAX))));
    let (grid, spawns) = cells::Scenario { seed, size, levels, pits, spikes, spawns }.generate()?;
    if let Some(folder) = output {
        return create::save(Draft::from_cells(&grid, &spawns)?, &folder, overrides, out);
    }
    let spawns: Vec<_> = spawns.iter().map(|at| format!("{},{}", at.x, at.y)).collect();
    Ok(write!(out, "# Seed {seed}. Spawns, as column,row from 0: {}\n{}", spawns.join(" "), grid.to_text()?)?)
}
