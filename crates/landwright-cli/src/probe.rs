//! `probe`.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use clap::Args;
use encoding_rs_io::DecodeReaderBytesBuilder;
use landwright::{Error, MAX_COORDINATE, Override, Walker, World};
use landwright_formats::text;
use rayon::prelude::*;
use serde::Serialize;

use crate::arguments::WorldArgument;
use crate::words::rounded;
use crate::{Failure, INPUT};

#[derive(Args)]
pub struct Probe {
    #[command(flatten)]
    world: WorldArgument,
}

#[derive(Serialize)]
struct Answer<'a> {
    x: f64,
    z: f64,
    height: Option<f64>,
    material: Option<&'a str>,
    walkable: bool,
    /// Degrees.
    slope: Option<f64>,
}

pub fn run(arguments: Probe, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let world = arguments.world.open(overrides)?;
    let walker = Walker::new(&world);
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(io::stdin().lock());
    let mut input = BufReader::with_capacity(1 << 16, decoded);
    let (mut points, mut bytes, mut heading) = (Vec::new(), Vec::new(), Heading::Allowed);
    for number in 1.. {
        bytes.clear();
        if input.read_until(b'\n', &mut bytes).map_err(Error::io(Path::new(INPUT)))? == 0 {
            break;
        }
        let text = String::from_utf8_lossy(&bytes);
        let read =
            text.split('\r').try_for_each(|line| read_point(line, &mut heading).map(|point| points.extend(point)));
        // Whatever has arrived is answered, so that a program can hold a conversation.
        if read.is_err() || !input.buffer().contains(&b'\n') {
            let answers: Vec<_> =
                points.par_drain(..).with_min_len(16).map(|point| answer(&world, &walker, point)).collect();
            answers.iter().try_for_each(|answer| writeln!(out, "{answer}"))?;
            out.flush()?;
        }
        read.map_err(|cause| Error::refused(INPUT, format!("line {number}: {cause}")))?;
    }
    match heading {
        Heading::Seen(line) => {
            Err(Error::refused(INPUT, format!("expected lines of `X Z`, and found only `{line}`")).into())
        }
        _ => Ok(()),
    }
}

/// Titles and column names may stand above the first point.
#[derive(PartialEq)]
enum Heading {
    Allowed,
    Seen(String),
    Over,
}

fn read_point(line: &str, heading: &mut Heading) -> Result<Option<[f64; 2]>, String> {
    let fields: Vec<_> = text::fields(line.split('#').next().unwrap_or_default()).collect();
    let Some(first) = fields.first() else { return Ok(None) };
    let is_wordy = |field: &&str| field.starts_with(char::is_alphabetic) && text::number(field).is_none();
    if *heading != Heading::Over && is_wordy(first) && (fields.len() != 2 || is_wordy(&fields[1])) {
        if fields.len() == 2 && first.eq_ignore_ascii_case("z") {
            return Err("the columns must be in the order X, Z".into());
        }
        *heading = Heading::Seen(text::excerpt(line.trim()));
        return Ok(None);
    }
    *heading = Heading::Over;
    let [x, z] = fields[..] else {
        return Err(format!("expected `X Z`, and found `{}`", text::excerpt(line.trim())));
    };
    let coordinate = |field: &str| match text::number(field) {
        _ if text::is_ambiguous(field) => Err(text::ambiguity(field)),
        Some(metres) if metres.abs() <= MAX_COORDINATE => Ok(metres),
        _ => Err(format!("`{}` is not a number within ±{MAX_COORDINATE}", text::excerpt(field))),
    };
    Ok(Some([coordinate(x)?, coordinate(z)?]))
}

fn answer(world: &World, walker: &Walker, [x, z]: [f64; 2]) -> String {
    let hit = world.ground(x, z);
    let answer = Answer {
        x,
        z,
        height: hit.map(|hit| rounded(hit.position.y, 1e5)),
        material: hit.map(|hit| world.material_name(&hit.surface)),
        walkable: hit.is_some_and(|hit| walker.can_stand(&hit)),
        slope: hit.map(|hit| rounded(hit.slope(), 10.0)),
    };
    serde_json::to_string(&answer).expect("an answer is plain data")
}
