//! The layers that are made from grids of cells and from boards.

use std::borrow::Cow;
use std::path::PathBuf;

use glam::{DVec2, DVec3, Vec3Swizzles};
use landwright_field::math::named_seed;
use landwright_field::{HeightBlend, Layer, VolumeBlend};
use landwright_formats::text;
use landwright_mapgen::cave::{Board, State};
use landwright_mapgen::cells::{CellGrid, Frame};

use super::table::Table;
use super::{COORDINATES, HEIGHTS, Limits, Loader, material, material_named};
use crate::Error;
use crate::board::{Crags, Grotto, Outline};
use crate::cells::{CellMaterials, Cells, Trim};

const SETTING_KEYS: &[&str] = &["size", "level_height", "origin", "border", "base", "base_depth"];
pub const CELLS_KEYS: &[&str] = &["file", "floor", "slope", "spikes", "wall"];
pub const BOARD_KEYS: &[&str] = &["file", "origin", "cell_size", "height", "material"];

const SIZES: Limits = 0.1..=1000.0;

/// Reads the `[cells]` table, which a world may have before it has a layer for it.
pub fn settings(root: &Table) -> Result<(Frame, Trim), Error> {
    let (table, usual) = (root.section("cells", SETTING_KEYS)?, Frame::default());
    let frame = Frame {
        origin: origin(&table)?,
        cell_size: table.number("size", SIZES)?.unwrap_or(usual.cell_size),
        level_height: table.number("level_height", 0.02..=1000.0)?.unwrap_or(usual.level_height),
    };
    let trim = Trim {
        border: table.number("border", 0.0..=1000.0)?.unwrap_or(0.0),
        base_depth: table.number("base_depth", 0.0..=1000.0)?.unwrap_or(2.0),
        shows_base: table.flag("base")?.unwrap_or(true),
    };
    Ok((frame, trim))
}

fn origin(table: &Table) -> Result<DVec3, Error> {
    let origin = table.numbers("origin", "[x, y, z]", COORDINATES)?.map_or(DVec3::ZERO, DVec3::from);
    let cause = || table.error("origin", format!("the y of `origin` must be within ±{}", HEIGHTS.end()));
    HEIGHTS.contains(&origin.y).then_some(origin).ok_or_else(cause)
}

/// The bytes of the table's `file`, and its path for messages.
fn file<'a>(loader: &mut Loader<'a>, table: &Table, max_bytes: u64) -> Result<(Cow<'a, [u8]>, PathBuf), Error> {
    let (name, path) = loader.source(table.required("file", Table::text)?);
    Ok((loader.read(&name, max_bytes).map_err(|error| table.error("file", error.to_string()))?, path))
}

/// Pushes the solid, and returns the paint.
pub fn cells(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    if loader.world.cells.is_some() {
        return Err(table.error("kind", "a world has one `cells` layer at most"));
    }
    if table.has("mask") {
        return Err(table.error("mask", "a `cells` layer takes no mask; make pits of its cells instead"));
    }
    let (bytes, path) = file(loader, table, CellGrid::MAX_FILE_BYTES)?;
    let (mut grid, notes) = CellGrid::from_text(&text::decode(&bytes)).map_err(Error::mapgen(&path))?;
    loader.world.notes.extend(notes.into_iter().map(|note| format!("{}: {note}", path.display())));

    let known = &loader.world.materials;
    let floors = match table.texts("floor")?.as_deref() {
        None => ["grass", "meadow"],
        Some(&[only]) => [only; 2],
        Some(&[first, second]) => [first, second],
        Some(_) => return Err(table.error("floor", "`floor` is one material, or two for a chequerboard")),
    };
    let or_usual =
        |key, usual| material(table, key, known)?.map_or_else(|| material_named(table, key, usual, known), Ok);
    let materials = CellMaterials {
        floors: [material_named(table, "floor", floors[0], known)?, material_named(table, "floor", floors[1], known)?],
        slope: or_usual("slope", "dirt")?,
        spikes: or_usual("spikes", "gravel")?,
        wall: or_usual("wall", "rock")?,
    };
    let trim;
    (grid.frame, trim) = loader.cell_settings;
    let cells = Cells::new(grid, trim, materials).map_err(|cause| Error::refused(&path, cause))?;
    loader.world.notes.extend(cells.misfits(&loader.world.settings));
    let [solid, paint] = loader.world.cells.insert(cells).layers.clone();
    loader.world.field.push(solid);
    Ok(paint)
}

/// The board, and the side of its cells.
fn board(loader: &mut Loader, table: &Table, usual_size: f64) -> Result<(Board, f64), Error> {
    let (bytes, path) = file(loader, table, Board::MAX_FILE_BYTES)?;
    let (board, cell_size) =
        (Board::decode(&bytes).map_err(Error::mapgen(&path))?, table.number("cell_size", SIZES)?.unwrap_or(usual_size));
    if cell_size < 5.0 * loader.world.settings.height_resolution {
        let cause = "a cell is under five samples of `resolution.height`, so narrow ways may close and thin walls open";
        loader.world.notes.push(format!("{}: {cause}", table.place("cell_size")));
    }
    Ok((board, cell_size))
}

pub fn cave(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    let ((board, cell_size), origin) = (board(loader, table, 6.0)?, origin(table)?);
    let grotto = Grotto {
        outline: Outline::new(&board, origin.xz(), cell_size, State::is_solid),
        floor: origin.y,
        height: table.number("height", SIZES)?.unwrap_or(1.5 * cell_size),
        seed: named_seed(loader.world.settings.seed, "cave"),
    };
    Ok(Layer::volume(grotto, VolumeBlend::Subtract { fillet: 0.0 }))
}

pub fn crags(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    if !loader.world.field.has_ground() {
        return Err(table.error("kind", "no earlier layer makes ground for the crags to stand on"));
    }
    let (board, cell_size) = board(loader, table, 8.0)?;
    let origin = table.numbers("origin", "[x, z]", COORDINATES)?.map_or(DVec2::ZERO, DVec2::from);
    let (rock, locked) = rayon::join(
        || Outline::new(&board, origin, cell_size, State::is_solid),
        || Outline::new(&board, origin, cell_size, |state| state == State::LockedSolid),
    );
    let height = table.number("height", SIZES)?.unwrap_or(0.6 * cell_size) as f32;
    Ok(Layer::heights(
        Crags { rock, locked, height, seed: named_seed(loader.world.settings.seed, "crags") },
        HeightBlend::Add,
    ))
}
