//! `bricks`, `kit` and `new-brick`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use landwright::bricks::{Bricks, Selector};
use landwright::{BrickSource, Error, NewBrick, Override};
use serde::Serialize;
use serde_json::json;

use crate::Failure;
use crate::arguments::{WorldArgument, numbers, size};

#[derive(Args)]
pub struct Cells {
    #[command(flatten)]
    world: WorldArgument,
    /// Print JSON lines
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    world: WorldArgument,
    /// Only those that match, such as "set = plateau and not generic" [default: all but the transitions' own]
    #[arg(long, value_name = "EXPR")]
    filter: Option<String>,
    /// Print JSON lines
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct New {
    /// A world's folder
    world: PathBuf,
    /// Letters, digits, - and _
    name: String,
    /// The brick to copy, or a set for its bare template
    #[arg(long, value_name = "BRICK")]
    from: String,
    /// Take its surface from a heightmap
    #[arg(long, value_name = "FILE", conflicts_with = "mesh")]
    heightmap: Option<PathBuf>,
    /// Heights of the heightmap's lowest and highest possible values
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true, value_parser = numbers::<2>, requires = "heightmap")]
    height_range: Option<[f64; 2]>,
    /// Take its surface and its overhangs from a GLB file
    #[arg(long, value_name = "FILE")]
    mesh: Option<PathBuf>,
    /// Its columns and rows [default: those of the original]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u64; 2]>,
    /// Its tags, with commas between them [default: those of the original]
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    tags: Option<Vec<String>>,
}

#[derive(Serialize)]
struct CellLine<'a> {
    column: i32,
    row: i32,
    brick: String,
    turn: u8,
    flip: bool,
    corners: [&'a str; 4],
    /// On its north, south, west and east edges.
    cuts: [Option<u8>; 4],
    pinned: bool,
}

fn open(world: &WorldArgument, overrides: &[Override]) -> Result<Bricks, Error> {
    world.open(overrides)?.bricks().cloned().ok_or_else(|| Error::no_bricks(&world.world))
}

pub fn cells(Cells { world, json }: Cells, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let bricks = open(&world, overrides)?;
    for (cell, solved) in bricks.map().cells().filter_map(|cell| Some((cell, bricks.solve(cell)?))) {
        let (pose, brick) = (solved.brick.map(|pin| pin.pose).unwrap_or_default(), solved.name(bricks.kit()));
        let corners = solved.corners.map(|set| bricks.kit().set(set).name.as_str());
        if json {
            let (cuts, pinned) = (solved.cuts.map(|cut| cut.map(u8::from)), solved.is_pinned);
            let line = CellLine {
                column: cell.x,
                row: cell.y,
                brick,
                turn: pose.turn,
                flip: pose.flip,
                corners,
                cuts,
                pinned,
            };
            writeln!(out, "{}", serde_json::to_string(&line).expect("a line is plain data"))?;
        } else {
            let (place, flip) = (format!("{},{}", cell.x, cell.y), if pose.flip { "flip" } else { "-" });
            writeln!(out, "{place:<9} {brick:<28} turn {} {flip:<4}  {}", pose.turn, corners.join(" "))?;
        }
    }
    Ok(())
}

pub fn list(List { world, filter, json }: List, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let bricks = open(&world, overrides)?;
    let (kit, refused) = (bricks.kit(), |cause: String| Error::refused(&world.world, cause));
    let mut listed: Vec<_> = match &filter {
        Some(filter) => {
            let selector = Selector::parse(filter, kit).map_err(|error| refused(error.to_string()))?;
            selector.matches(kit).into_iter().map(|id| kit.brick(id)).collect()
        }
        None => kit.bricks().iter().filter(|brick| brick.transition.is_none() || !brick.tags.is_empty()).collect(),
    };
    if listed.is_empty() {
        return Err(refused(format!("`{}` matches nothing in the kit", filter.unwrap_or_default())).into());
    }
    listed.sort_by_key(|brick| (brick.transition.is_some(), brick.set));
    for brick in listed {
        let (name, size, tags) = (&brick.name, brick.footprint.size, &brick.tags);
        let set = brick.transition.map_or_else(|| kit.set(brick.set).name.clone(), |(sets, _)| kit.pair_name(sets));
        if json {
            let weight = crate::words::rounded(brick.weight.into(), 1e4);
            writeln!(
                out,
                "{}",
                json!({ "name": name, "set": set, "size": size.to_array(), "weight": weight, "tags": tags })
            )?;
        } else {
            writeln!(out, "{}", format!("{name:<24} {set:<18} {}x{}  {}", size.x, size.y, tags.join(" ")).trim_end())?;
        }
    }
    Ok(())
}

pub fn new(arguments: New, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let New { world, name, from, heightmap, height_range, mesh, size, tags } = arguments;
    let source = heightmap.map(|file| BrickSource::Heightmap(file, height_range)).or(mesh.map(BrickSource::Mesh));
    Ok(writeln!(out, "{}", NewBrick { name, from, source, size, tags }.save(&world, overrides)?.display())?)
}
