//! `map`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use landwright::output::StagedFile;
use landwright::{Error, Override, Walker, World};
use landwright_export::{MAX_MAP_SIDE, MapTiles};

use crate::arguments::{AreaArguments, check_picture_path};
use crate::{Failure, say, words};

/// A map with fewer cells is drawn in about the time that its cache would take.
const CACHED_CELLS: u64 = 128 * 128;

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
    /// Colour each walkable region, the largest green, and darken what cannot be walked
    #[arg(long)]
    walk: bool,
    /// Draw the bricks' cells, with the numbers of their columns and rows
    #[arg(long)]
    grid: bool,
}

pub fn run(
    Map { area, output, size, walk, grid }: Map,
    overrides: &[Override],
    out: &mut impl Write,
) -> Result<(), Failure> {
    let path = area.world.world.clone();
    let (world, area) = area.open(overrides)?;
    check_picture_path(&output, &world)?;
    let cells = grid.then(|| world.bricks().ok_or_else(|| Error::no_bricks(&path))).transpose()?;
    let mut walker = Walker::new(&world);
    let regions = walk.then(|| walker.regions(area)).transpose()?;
    let cache = cache_file(&world, &path);
    let mut tiles = cache.as_ref().and_then(|path| MapTiles::read(path).ok()).unwrap_or_default();
    let mut map = landwright_export::Map::draw_with(&world, area, size.map(|pixels| pixels as usize), &mut tiles);
    if let Some(path) = cache.filter(|_| tiles.sampled() > 0) {
        // The map is right without it.
        _ = tiles.stage(&path).and_then(StagedFile::publish);
    }
    regions.inspect(|regions| map.overlay(regions));
    cells.inspect(|bricks| map.draw_grid(bricks.settings().cell_size));
    map.stage(&output)?.publish()?;
    let [width, height] = map.size();
    say(format_args!("drew {width} × {height} pixels of {} each, north up", words::length(map.metres_per_pixel())));
    if tiles.reused() > 0 {
        say(format_args!("{} of {} tiles were cached", tiles.reused(), tiles.reused() + tiles.sampled()));
    }
    Ok(writeln!(out, "{}", output.display())?)
}

/// Where a continent's tiles are kept between runs: outside the world, which is only read.
fn cache_file(world: &World, path: &Path) -> Option<PathBuf> {
    world.bricks().filter(|bricks| bricks.bounds().count() >= CACHED_CELLS)?;
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(path.canonicalize().ok()?);
    Some(dirs::cache_dir()?.join(format!("landwright/maps/{key:016x}")))
}
