//! `path`.

use std::io::Write;

use clap::Args;
use landwright::{Error, MAX_COORDINATE, Override, Place, Walker};
use serde_json::json;

use crate::Failure;
use crate::arguments::{WorldArgument, numbers};
use crate::words::rounded;

#[derive(Args)]
pub struct Path {
    #[command(flatten)]
    world: WorldArgument,
    /// The start: X,Z on the topmost ground, X,Y,Z for the ground at that height, or a marker's name
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = end)]
    from: End,
    /// The goal, in the same way
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = end)]
    to: End,
    /// The most tiles of 32 × 32 cells to search; each takes about 10 kB
    #[arg(long, value_name = "N", default_value_t = Walker::SEARCH_LIMIT)]
    limit: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
enum End {
    Place(Place),
    Marker(String),
}

pub fn run(arguments: Path, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let world = arguments.world.open(overrides)?;
    let find = |end| match end {
        End::Place(place) => Ok(place),
        End::Marker(name) => world.find_marker(&name).map_err(|cause| Error::refused(&arguments.world.world, cause)),
    };
    let mut walker = Walker::new(&world);
    walker.search_limit = arguments.limit;
    let route = walker.route(find(arguments.from)?, find(arguments.to)?)?;
    let length = rounded(route.length(), 1e3);
    let points: Vec<_> = route.points.iter().map(|point| point.to_array().map(|metres| rounded(metres, 1e3))).collect();
    if arguments.json {
        return Ok(writeln!(out, "{}", json!({ "length": length, "points": points }))?);
    }
    writeln!(out, "length {length:.1} m, through {} points of X Y Z:", points.len())?;
    Ok(points.iter().try_for_each(|[x, y, z]| writeln!(out, "{x} {y} {z}"))?)
}

fn end(text: &str) -> Result<End, String> {
    if text.starts_with(char::is_alphabetic) {
        return Ok(End::Marker(text.into()));
    }
    let place = numbers::<2>(text).map(Vec::from).or(numbers::<3>(text).map(Vec::from)).ok();
    let place = place.and_then(|numbers| Place::from_numbers(&numbers));
    place.map(End::Place).ok_or(format!("expected X,Z or X,Y,Z within ±{MAX_COORDINATE} m, or a marker's name"))
}
