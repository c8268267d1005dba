//! `build`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use landwright::{DVec3, Error, MAX_LEVEL, Override, Rect};
use landwright_export::{BuildPlan, MAX_PROP_CELL, TRIANGLE_BUDGET, View};

use crate::arguments::{AreaArguments, point};
use crate::{Failure, say, words};

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    area: AreaArguments,
    /// The folder to write in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// What to write
    #[arg(long, value_name = "T", default_value = "gltf")]
    target: Target,
    /// Level of detail: 0 is the finest, and each doubles the cells [default: the finest within about 2 million triangles]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_LEVEL)))]
    lod: Option<u32>,
    /// Write what is streamed for a viewer here: every level of detail, out to the view distance
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point, conflicts_with = "lod")]
    viewer: Option<DVec3>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// Binary glTF with vertex colours
    Gltf,
}

pub fn run(
    Build { area, output, target: Target::Gltf, lod, viewer }: Build,
    overrides: &[Override],
    out: &mut impl Write,
) -> Result<(), Failure> {
    if !output.is_dir() && output.extension().is_some_and(|extension| extension == "glb" || extension == "gltf") {
        return Err(Error::refused(output, "`-o` names a folder, which gets terrain.glb and an overview").into());
    }
    if let Some(viewer) = viewer {
        let world = area.world.open_with_ground(overrides)?;
        let view = View::new(&world, viewer, area.region.unwrap_or(Rect::ALL))?;
        let [finest, coarsest] = view.levels();
        say(format_args!("building levels {finest} to {coarsest}, as they are streamed for the viewer"));
        return write(&BuildPlan::of_view(&world, &view), &output, out);
    }
    let (world, area) = area.open(overrides)?;
    let plan = BuildPlan::new(&world, area, lod);
    say(format_args!("building {}", words::plan(&plan)));
    if lod.is_none() && plan.is_within_budget() {
        let budget = words::count(TRIANGLE_BUDGET);
        say(format_args!(
            "note: that is the finest level within about {budget} triangles (choose another with `--lod`)"
        ));
    }
    if world.has_props() && plan.cell_size() > MAX_PROP_CELL {
        say(format_args!("note: props are left out of levels whose cells are over {MAX_PROP_CELL} m"));
    }
    if let thin @ 1.. = plan.thin_solids() {
        say(format_args!(
            "note: solids under two cells thick may lose their shape or be left out, and there are {thin}"
        ));
    }
    write(&plan, &output, out)
}

fn write(plan: &BuildPlan, output: &Path, out: &mut impl Write) -> Result<(), Failure> {
    if let Some(free) = free_bytes(output).filter(|free| *free < plan.bytes()) {
        say(format_args!(
            "warning: the disk has only {} free; `--region` or a higher `--lod` writes less",
            words::bytes(free)
        ));
    }

    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} tiles, {eta} left").expect("the template is valid");
    let progress = plan.tiles().map_or(ProgressBar::hidden(), ProgressBar::new).with_style(style);
    let report = plan.write(output, || progress.inc(1));
    progress.finish_and_clear();
    let report = report?;

    let tiles = plan.tiles().map(|_| format!(" in {} tiles", report.files)).unwrap_or_default();
    say(format_args!(
        "wrote {} triangles, {}{tiles}",
        words::count(report.triangles as f64),
        words::bytes(report.bytes as f64)
    ));
    Ok(writeln!(out, "{}\n{}", report.terrain.display(), report.overview.display())?)
}

fn free_bytes(folder: &Path) -> Option<f64> {
    std::path::absolute(folder)
        .ok()?
        .ancestors()
        .find_map(|path| fs4::available_space(path).ok())
        .map(|bytes| bytes as f64)
}
