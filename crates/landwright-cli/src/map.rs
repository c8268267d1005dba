//! `map`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use landwright::{Error, Override};
use landwright_export::MAX_MAP_SIDE;

use crate::arguments::AreaArguments;
use crate::{Failure, say, words};

#[derive(Args)]
pub struct Map {
    #[command(flatten)]
    area: AreaArguments,
    /// The picture to write
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// Pixels along the longer side [default: up to 1600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(16..=MAX_MAP_SIDE as i64))]
    size: Option<u32>,
}

pub fn run(Map { area, output, size }: Map, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Error::refused(output, "a map is a PNG file, so its name must end in .png").into());
    }
    let (world, area) = area.open(overrides)?;
    let target = output.canonicalize().ok();
    if world.sources().iter().any(|source| target.is_some() && source.canonicalize().ok() == target) {
        return Err(Error::refused(output, "the world is made from this file, so it is not replaced").into());
    }
    let map = landwright_export::Map::draw(&world, area, size.map(|pixels| pixels as usize));
    map.stage(&output)?.publish()?;
    let [width, height] = map.size();
    say(format_args!("drew {width} × {height} pixels of {} each, north up", words::length(map.metres_per_pixel())));
    Ok(writeln!(out, "{}", output.display())?)
}
