//! `check`.

use std::io::Write;

use clap::Args;
use landwright::field::simd;
use landwright::{CostModel, Finding, Override, Walker};
use landwright_export::BuildPlan;
use serde_json::json;

use crate::arguments::{AreaArguments, corners};
use crate::{Failure, cost, say, words};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    area: AreaArguments,
    /// Also walk the ramps, cliffs, villages and routes
    #[arg(long)]
    walk: bool,
    /// Print the valid range of every setting, and not only of the chief three
    #[arg(long)]
    ranges: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Check, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let (world, area) = arguments.area.open(overrides)?;
    world.verify_sculpting()?;
    let unreadable = world.verify_textures()?;
    let (model, settings) = (CostModel::new(&world), world.settings());
    let streaming = arguments.area.world.cost(&model, settings)?;
    world
        .remarks()
        .into_iter()
        .chain(unreadable)
        .chain(cost::resolved(settings))
        .for_each(|remark| say(format_args!("note: {remark}")));
    let mut findings = world.check(area);
    if arguments.walk {
        findings.extend(Walker::new(&world).check(area)?);
    }
    let verdict = if findings.is_empty() { Ok(()) } else { Err(Failure::Faults(findings.len())) };
    let (extent, layers) = (world.field().extent(), world.field().layers().len());
    let usual = BuildPlan::new(&world, area, None);
    let finest = if usual.level() == 0 { usual } else { BuildPlan::new(&world, area, Some(0)) };
    if arguments.json {
        let build = |plan: &BuildPlan| {
            let (triangles, bytes) = (plan.triangles() as u64, plan.bytes() as u64);
            json!({ "lod": plan.level(), "cell_size": plan.cell_size(), "triangles": triangles, "bytes": bytes, "tiles": plan.tiles() })
        };
        let finding = |Finding { kind, at, message }: &Finding| {
            let [x, z] = [0, 1].map(|axis| at.map(|at| words::rounded(at[axis], 100.0)));
            json!({ "kind": kind.name(), "x": x, "z": z, "message": message })
        };
        let report = json!({
            "findings": findings.iter().map(finding).collect::<Vec<_>>(),
            "extent": extent.is_finite().then(|| extent.corners()),
            "region": area.corners(),
            "layers": layers,
            "default_build": build(&usual),
            "finest_build": build(&finest),
            "streaming": cost::to_json(&model, settings, &streaming),
            "notes": world.notes(),
            "simd": simd::level_name(),
        });
        writeln!(out, "{report}")?;
        return verdict;
    }
    let [width, depth] = area.size().to_array().map(words::length);
    let kind = if extent.is_finite() { "bounded" } else { "endless" };
    let state = if findings.is_empty() { "valid" } else { "faulty" };
    writeln!(out, "world          {state}, {kind}, {layers} layer{}", if layers == 1 { "" } else { "s" })?;
    writeln!(out, "region         {} ({width} × {depth})", corners(area))?;
    writeln!(out, "build          {}", words::plan(&usual))?;
    writeln!(out, "build --lod 0  {}", words::plan(&finest))?;
    cost::print(&model, settings, &streaming, arguments.ranges, out)?;
    if arguments.walk && findings.is_empty() {
        writeln!(out, "walk           every ramp, cliff, village and route is as it was meant")?;
    }
    findings.iter().try_for_each(|Finding { kind, message, .. }| writeln!(out, "{:<15}{message}", kind.name()))?;
    verdict
}
