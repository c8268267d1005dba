//! `check`.

use std::io::Write;

use clap::Args;
use landwright::Override;
use landwright::field::simd;
use landwright_export::BuildPlan;
use serde_json::json;

use crate::arguments::{AreaArguments, corners};
use crate::{Failure, words};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    area: AreaArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Check, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let (world, area) = arguments.area.open(overrides)?;
    let (extent, layers) = (world.field().extent(), world.field().layers().len());
    let usual = BuildPlan::new(&world, area, None);
    let finest = if usual.level() == 0 { usual } else { BuildPlan::new(&world, area, Some(0)) };
    if arguments.json {
        let cost = |plan: &BuildPlan| {
            let (triangles, bytes) = (plan.triangles() as u64, plan.bytes() as u64);
            json!({ "lod": plan.level(), "cell_size": plan.cell_size(), "triangles": triangles, "bytes": bytes, "tiles": plan.tiles() })
        };
        let report = json!({
            "extent": extent.is_finite().then(|| extent.corners()),
            "region": area.corners(),
            "layers": layers,
            "default_build": cost(&usual),
            "finest_build": cost(&finest),
            "notes": world.notes(),
            "simd": simd::level_name(),
        });
        return Ok(writeln!(out, "{report}")?);
    }
    let [width, depth] = area.size().to_array().map(words::length);
    let kind = if extent.is_finite() { "bounded" } else { "endless" };
    writeln!(out, "world          valid, {kind}, {layers} layer{}", if layers == 1 { "" } else { "s" })?;
    writeln!(out, "region         {} ({width} × {depth})", corners(area))?;
    writeln!(out, "build          {}", words::plan(&usual))?;
    Ok(writeln!(out, "build --lod 0  {}", words::plan(&finest))?)
}
