//! The painted map's files.

use std::sync::Arc;

use glam::IVec2;
use landwright_bricks::{
    Bricks, Brush, Cell, CellRect, CompiledBrush, Cut, Edge, EdgeChoice, MAX_CELL, Map, Pick, Pin, Pose, REGION_SIDE,
    Ramp,
};

use super::table::Table;
use super::{Loader, MAX_TEXT_BYTES, check_format, with_root};
use crate::Error;
use crate::files::MAP_FOLDER;
use crate::map_file::{self, SIDE_NAMES, UNPAINTED};

const PLACES: std::ops::RangeInclusive<i32> = -MAX_CELL..=MAX_CELL + 1;

struct Reader<'a> {
    /// For its kit and its settings.
    bricks: &'a Bricks,
    map: Map,
    /// The places of the file that is being read.
    region: CellRect,
    brushes: Vec<Arc<CompiledBrush>>,
}

pub fn read(loader: &mut Loader, bricks: &Bricks) -> Result<Map, Error> {
    let mut reader = Reader { bricks, map: Map::default(), region: CellRect::EMPTY, brushes: Vec::new() };
    for (stem, path) in loader.files_in(MAP_FOLDER, "toml")? {
        let region = stem.split_once('_').and_then(|(x, z)| Some(IVec2::new(x.parse().ok()?, z.parse().ok()?)));
        let is_sound = |region: &IVec2| {
            region.to_array().iter().all(|index| index.unsigned_abs() <= (MAX_CELL / REGION_SIDE) as u32)
                && map_file::path(*region) == path
        };
        let located = loader.files.locate(&path);
        let region = region.filter(is_sound).ok_or_else(|| {
            Error::refused(&located, "a region's file is named like `0_-1.toml`; rename this, or move it away")
        })?;
        let bytes = loader.files.read(&path, MAX_TEXT_BYTES).map_err(Error::io(&located))?;
        reader.region = Map::region_rect(region);
        with_root(loader.files, &path, &bytes, &[], |root| reader.file(root))?;
    }
    Ok(reader.map)
}

impl Reader<'_> {
    fn file(&mut self, root: &Table) -> Result<(), Error> {
        check_format(root)?;
        root.allow(&["format", "sets", "corners", "holes", "brushes", "passable", "edges", "pins"])?;
        self.corners(root, self.region.first)?;
        for table in root.tables("holes")? {
            table.allow(&["cell"])?;
            self.map.edit_site(self.place(&table, "cell")?, |site| site.is_hole = true);
        }
        for table in root.tables("brushes")? {
            self.brush(&table)?;
        }
        for table in root.tables("passable")? {
            table.allow(&["corner", "towards"])?;
            let corner = self.place(&table, "corner")?;
            for name in table.required("towards", Table::texts)? {
                let side = SIDE_NAMES.iter().position(|side| side.eq_ignore_ascii_case(name));
                let side = side.ok_or_else(|| table.error("towards", "a side is north, south, west or east"))?;
                self.map.edit_site(corner, |site| site.open[side] = true);
            }
        }
        root.tables("edges")?.iter().try_for_each(|table| self.edge(table))?;
        root.tables("pins")?.iter().try_for_each(|table| self.pin(table))
    }

    fn corners(&mut self, root: &Table, first: Cell) -> Result<(), Error> {
        let (legend, rows) = (root.table("sets")?, root.letters("corners")?.unwrap_or_default());
        if let Some(row) = (0..rows.len()).find(|row| rows[*row].len().max(row + 1) > REGION_SIDE as usize) {
            let (count, row) = (rows[row].len(), first.y + row as i32);
            return Err(root.error(
                "corners",
                format!("row {row} has {count} corners, and a file holds {REGION_SIDE} rows of {REGION_SIDE} at most"),
            ));
        }
        let set_of = |symbol: char, corner: Cell| {
            let is_alike = |key: &&str| key.eq_ignore_ascii_case(&symbol.to_string());
            let key = legend.keys().find(|key| *key == symbol.to_string()).or_else(|| legend.keys().find(is_alike));
            let key = key.ok_or_else(|| {
                root.error("corners", format!("`{symbol}` at corner {},{} is not among the `sets`", corner.x, corner.y))
            })?;
            self.bricks.kit().find_set(legend.required(key, Table::text)?).map_err(|cause| legend.error(key, cause))
        };
        let (mut known, mut sets) = (vec![(UNPAINTED, None)], Vec::new());
        for (start, symbols) in (0..).map(|row| first + IVec2::Y * row).zip(rows) {
            sets.clear();
            for (column, symbol) in (0..).zip(symbols) {
                let index = known.iter().position(|(own, _)| *own == symbol).unwrap_or(known.len());
                if index == known.len() {
                    known.push((symbol, Some(set_of(symbol, start + IVec2::X * column)?)));
                }
                sets.push(known[index].1);
            }
            self.map.put_row(start, &sets);
        }
        Ok(())
    }

    fn brush(&mut self, table: &Table) -> Result<(), Error> {
        table.allow(&["cells", "filter", "cycle", "brick", "turn", "flip"])?;
        let cycle = if table.flag("cycle")? == Some(true) { Pick::Cycle } else { Pick::Random };
        let brush = Brush {
            filter: table.text("filter")?.map(String::from),
            pick: table.text("brick")?.map_or(cycle, |name| Pick::Fixed(name.into())),
            turn: turn(table)?,
            flip: table.flag("flip")?,
        };
        let known = self.brushes.iter().position(|known| known.brush == brush).unwrap_or(self.brushes.len());
        if known == self.brushes.len() {
            let key = if brush.filter.is_some() { "filter" } else { "brick" };
            self.brushes
                .push(brush.compile(self.bricks.kit()).map_err(|error| table.error(key, error.to_string()))?.into());
        }
        let [from, to] = two_places(table, "cells")?;
        let (from, to) = (self.own(table, "cells", from)?, self.own(table, "cells", to)?);
        for cell in CellRect::between(from, to).cells() {
            self.map.edit_site(cell, |site| site.brush = Some(self.brushes[known].clone()));
        }
        Ok(())
    }

    fn edge(&mut self, table: &Table) -> Result<(), Error> {
        table.allow(&["ends", "cut", "ramp", "position", "width"])?;
        let [from, to] = two_places(table, "ends")?;
        let edge = Edge::between(from, to).ok_or_else(|| table.error("ends", "these corners are not neighbours"))?;
        let cut = table
            .whole("cut", 0..=100)?
            .map(|percent| Cut::try_from(percent as u8).map_err(|cause| table.error("cut", cause)));
        let most = f64::from(Ramp::MAX_POSITION);
        let ramp = Ramp {
            position: table.number("position", -most..=most)?.map(|cells| cells as f32),
            width: table.number("width", 1.0..=1000.0)?.map(|metres| metres as f32),
        };
        let is_ramp = table.flag("ramp")?.unwrap_or(ramp != Ramp::default());
        let choice = EdgeChoice { cut: cut.transpose()?, ramp: is_ramp.then_some(ramp) };
        self.map.edit_site(self.own(table, "ends", edge.corner)?, |site| site.edges[edge.axis as usize] = choice);
        Ok(())
    }

    fn pin(&mut self, table: &Table) -> Result<(), Error> {
        table.allow(&["at", "brick", "turn", "flip"])?;
        let kit = self.bricks.kit();
        let pin = Pin {
            brick: kit
                .find_brick(table.required("brick", Table::text)?)
                .map_err(|cause| table.error("brick", format!("{cause} Deleting this entry unpins it.")))?,
            at: self.place(table, "at")?,
            pose: Pose { turn: turn(table)?.unwrap_or(0), flip: table.flag("flip")?.unwrap_or(false) },
        };
        for cell in self.bricks.cells_of(pin) {
            if let Some(Pin { brick, at, .. }) = self.map.site(cell).pin {
                let other = &kit.brick(brick).name;
                return Err(table
                    .error("at", format!("this brick overlaps `{other}` at {},{}; delete one of them", at.x, at.y)));
            }
            self.map.edit_site(cell, |site| site.pin = Some(pin));
        }
        Ok(())
    }

    fn place(&self, table: &Table, key: &str) -> Result<Cell, Error> {
        self.own(table, key, table.required(key, |table, key| table.wholes(key, "[column, row]", PLACES))?.into())
    }

    /// Refuses a place of another file, from which saving this one would drop it.
    fn own(&self, table: &Table, key: &str, place: Cell) -> Result<Cell, Error> {
        let elsewhere = || format!("{},{} belongs in {}", place.x, place.y, map_file::path(Map::region_of(place)));
        self.region.contains(place).then_some(place).ok_or_else(|| table.error(key, elsewhere()))
    }
}

fn two_places(table: &Table, key: &str) -> Result<[Cell; 2], Error> {
    let [x0, z0, x1, z1] = table.required(key, |table, key| table.wholes(key, "[column, row, column, row]", PLACES))?;
    Ok([Cell::new(x0, z0), Cell::new(x1, z1)])
}

fn turn(table: &Table) -> Result<Option<u8>, Error> {
    Ok(table.whole("turn", 0..=3)?.map(|turn| turn as u8))
}
