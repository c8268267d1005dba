//! The command line, and the arguments that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use landwright::stream::Streamer;
use landwright::{Cost, CostModel, DVec2, DVec3, Error, MAX_COORDINATE, Override, Rect, Settings, World};

use crate::{build, cave, check, create, edit, fly, generate, kit, map, path, probe, say, say_notes, scenario, sculpt};

/// Seamless 3D terrain for games. Lengths are metres: X east, Y up, Z south.
#[derive(Parser)]
#[command(name = "landwright", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: CommonArguments,
}

/// What every command takes.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct CommonArguments {
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Common options")]
    pub threads: Option<u16>,
    /// Override a key of world.toml, such as resolution.height=0.5 or layer.hills.amplitude=20
    #[arg(long = "set", global = true, value_name = "KEY=VALUE", help_heading = "Common options")]
    pub overrides: Vec<Override>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a world from an example
    New(create::New),
    /// Make a world from a heightmap, a grid of cells, a cave's board or a NeL Ligo map
    Import(create::Import),
    /// Make a random grid of cells for a tactics game
    Scenario(scenario::Scenario),
    /// Grow a cave by cellular automaton, as a board or a world
    Cave(cave::Cave),
    /// Make a fair strategy map as a world
    Generate(generate::Generate),
    /// Validate a world, and print what it will cost
    Check(check::Check),
    /// Export a world as glTF, with an overview picture
    Build(build::Build),
    /// Draw a shaded overview from above
    Map(map::Map),
    /// Read `X Z` lines, and write a JSON line for the topmost ground at each
    Probe(probe::Probe),
    /// Find a walking route
    Path(path::Path),
    /// Stream a flight without a window, and report holes, times and memory
    Fly(fly::Fly),
    /// Paint cells with a set of bricks, fill them or erase them
    Paint(edit::Paint),
    /// Pin a brick of any size
    Place(edit::Place),
    /// Remove the brick that is pinned over a cell
    Unpin(edit::Unpin),
    /// Choose the cut or the ramp on an edge
    Edge(edit::Edge),
    /// Read commands as JSON lines, and carry out all of them or none
    Apply(edit::Apply),
    /// Dig, add, raise, smooth or paint, in a layer over the world
    Sculpt(sculpt::Sculpt),
    /// Write a line for each cell of the map
    Bricks(kit::Cells),
    /// List the bricks of the kit
    Kit(kit::List),
    /// Add a brick to the kit: a copy of another, or from a heightmap or a mesh
    NewBrick(kit::New),
}

#[derive(Args)]
pub struct SeedArgument {
    /// Varies every random choice [default: a fresh one, which is printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl SeedArgument {
    pub fn or_fresh(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            // Short enough to type, and for any reader of JSON.
            let seed = RandomState::new().hash_one(()) >> 32;
            say(format_args!("seed {seed}"));
            seed
        })
    }
}

/// The world that a command reads.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct WorldArgument {
    /// A world's folder, or any file that `import` reads
    pub world: PathBuf,
    /// A player's save, to lay over the world
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

impl WorldArgument {
    pub(crate) fn open(&self, overrides: &[Override]) -> Result<World, Error> {
        let mut world = World::open_with(&self.world, overrides).inspect(say_notes)?;
        self.save.iter().try_for_each(|path| world.add_save(path))?;
        Ok(world)
    }

    /// What streaming will take, or a refusal that names the world.
    pub(crate) fn cost(&self, model: &CostModel, settings: &Settings) -> Result<Cost, Error> {
        model.check(settings).map_err(|refusal| Error::refused(&self.world, refusal.to_string()))
    }

    /// Streams the world on as many threads as were asked for, one of them the caller's while it settles.
    pub fn stream(&self, world: World) -> Result<Streamer, Error> {
        self.cost(&CostModel::new(&world), world.settings())?;
        Streamer::with_threads(world, rayon::current_num_threads() - 1)
    }

    /// Opens it, prints its notes, and refuses it if it is empty.
    pub fn open_with_ground(&self, overrides: &[Override]) -> Result<World, Error> {
        let advice = "paint some bricks, or add a [[layer]] that makes some, such as a flat or noise";
        Some(self.open(overrides)?)
            .filter(|world| !world.field().extent().is_empty())
            .ok_or_else(|| Error::refused(&self.world, format!("it has no ground; {advice}")))
    }
}

#[derive(Args)]
pub struct AreaArguments {
    #[command(flatten)]
    pub world: WorldArgument,
    /// Only this area [default: all of it, or 2,048 m around the origin of an endless world]
    #[arg(long, value_name = "X0,Z0,X1,Z1", allow_hyphen_values = true, value_parser = region)]
    pub region: Option<Rect>,
}

impl AreaArguments {
    /// The world, and the part of it that is asked for.
    pub fn open(&self, overrides: &[Override]) -> Result<(World, Rect), Error> {
        let world = self.world.open_with_ground(overrides)?;
        let (extent, refused) = (world.field().extent(), |cause: String| Error::refused(&self.world.world, cause));
        let area = self.region.unwrap_or(world.default_area()).intersection(extent);
        if area.is_empty() || area.size().min_element() == 0.0 {
            return Err(refused(format!("the region lies outside the world, which covers {}", corners(extent))));
        }
        if self.region.is_none() && !extent.is_finite() {
            say(format_args!(
                "note: the world is endless, so the region is {} (change this with `--region`)",
                corners(area)
            ));
        }
        Ok((world, area))
    }
}

/// Refuses to write a picture under a name that is not a PNG's, or over one of the world's own files.
pub fn check_picture_path(output: &Path, world: &World) -> Result<(), Error> {
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Error::refused(output, "the picture is a PNG file, so its name must end in .png"));
    }
    let target = output.canonicalize().ok();
    if world.sources().iter().any(|source| target.is_some() && source.canonicalize().ok() == target) {
        return Err(Error::refused(output, "the world is made from this file, so it is not replaced"));
    }
    Ok(())
}

/// As `--region` takes them.
pub fn corners(area: Rect) -> String {
    area.corners().map(|metres| crate::words::rounded(metres, 100.0).to_string()).join(",")
}

/// `N` finite numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers = text.split(',').map(|field| field.trim().parse::<f64>().ok().filter(|number| number.is_finite()));
    let numbers = numbers.collect::<Option<Vec<_>>>().and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or(format!("expected {N} numbers with commas between them"))
}

/// A parser of one number.
pub fn number_within(limits: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| limits.contains(number));
        number.ok_or(format!("expected a number from {} to {}", limits.start(), limits.end()))
    }
}

/// Parses `X,Y,Z`.
pub fn point(text: &str) -> Result<DVec3, String> {
    let point = DVec3::from(numbers(text)?);
    within_world(&point.to_array()).map(|()| point)
}

pub fn place(text: &str) -> Result<DVec2, String> {
    let place = numbers(text)?;
    within_world(&place).map(|()| place.into())
}

fn within_world(coordinates: &[f64]) -> Result<(), String> {
    let is_within = coordinates.iter().all(|metres| metres.abs() <= MAX_COORDINATE);
    is_within.then_some(()).ok_or(format!("coordinates must be within ±{MAX_COORDINATE} m"))
}

/// `N` whole numbers with commas between them.
pub fn wholes<const N: usize>(text: &str) -> Result<[i32; N], String> {
    let numbers = numbers::<N>(text).ok().filter(|numbers| numbers.iter().all(|number| number.fract() == 0.0));
    // The cast saturates, and the command then refuses the place as too far.
    numbers
        .map(|numbers| numbers.map(|number| number as i32))
        .ok_or(format!("expected {N} whole numbers with commas between them"))
}

/// Parses `WxH`.
pub fn size(text: &str) -> Result<[u64; 2], &'static str> {
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(w, h)| Some([w.trim().parse().ok()?, h.trim().parse().ok()?]));
    sides.ok_or("expected columns and rows, such as 3x2")
}

fn region(text: &str) -> Result<Rect, String> {
    let rect = Rect::from_corners(numbers(text)?);
    within_world(&rect.corners())?;
    (rect.size().min_element() > 0.0).then_some(rect).ok_or("it has no area".into())
}
