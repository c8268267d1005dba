//! The text of a painted map: one file for each region, the same for the same map.

use std::fmt::Write;

use glam::IVec2;
use landwright_bricks::{
    Axis, Bricks, Brush, Cell, CellRect, Edge, EdgeChoice, Kit, Map, Pick, Pin, REGION_SIDE, Site,
};
use toml_edit::Value;

use crate::files::MAP_FOLDER;
use crate::load::FORMAT;

/// Stands for a corner that is not painted.
pub const UNPAINTED: char = '-';
/// As [`Site::open`] lists them.
pub const SIDE_NAMES: [&str; 4] = ["north", "south", "west", "east"];

pub fn is_symbol(symbol: char) -> bool {
    symbol.is_ascii_graphic() && ![UNPAINTED, '\'', '"'].contains(&symbol)
}

pub fn path(region: IVec2) -> String {
    format!("{MAP_FOLDER}/{}_{}.toml", region.x, region.y)
}

/// The files that say anything of some regions. A pin is filed under its north-west cell, which
/// may lie in another region than the cells that it covers.
pub fn holders(map: &Map, regions: impl Iterator<Item = IVec2> + Clone) -> impl Iterator<Item = IVec2> {
    map.pins(regions.clone()).into_iter().map(|pin| Map::region_of(pin.at)).chain(regions)
}

/// `None` if the region is blank.
pub fn text(bricks: &Bricks, region: IVec2) -> Option<String> {
    let (kit, map, rect) = (bricks.kit(), bricks.map(), Map::region_rect(region));
    let symbols = symbols(kit);
    let corners: Vec<_> =
        rect.cells().map(|corner| map.set(corner).map_or(UNPAINTED, |set| symbols[usize::from(set)])).collect();
    let mut pins = map.pins(CellRect::between(region, Map::region_of(rect.last + kit.longest_side() - 1)).cells());
    pins.retain(|pin| rect.contains(pin.at));
    if corners.iter().all(|symbol| *symbol == UNPAINTED) && map.sites(region).next().is_none() && pins.is_empty() {
        return None;
    }
    let (first, last) = (rect.first, rect.last);
    let mut text = format!(
        "# Corners {},{} to {},{}. Painting rewrites this file.\nformat = {FORMAT}\n",
        first.x, first.y, last.x, last.y
    );
    // Every set is listed, so that two people who paint here do not both change the line.
    let legend = symbols.iter().zip(kit.sets()).map(|(symbol, set)| format!("'{symbol}' = {}", Value::from(&set.name)));
    _ = writeln!(text, "sets = {{ {} }}\ncorners = '''", legend.collect::<Vec<_>>().join(", "));
    corners.chunks(REGION_SIDE as usize).for_each(|row| text.extend(row.iter().chain(&['\n'])));
    text += "'''\n";

    let mut list = |name: &str, entries_of: &dyn Fn(Cell, &Site) -> Vec<String>| {
        text += &list_of(name, map.sites(region).flat_map(|(place, site)| entries_of(place, site)));
    };
    list("holes", &|cell, site| Vec::from_iter(site.is_hole.then(|| format!("cell = {cell}"))));
    list("brushes", &|cell, site| {
        // Each entry is a run of equal cells in one row.
        let is_same = |other: &Cell| rect.contains(*other) && map.site(*other).brush == site.brush;
        let Some(own) = site.brush.as_ref().filter(|_| !is_same(&(cell - IVec2::X))) else { return Vec::new() };
        let end = (0..).map(|step| cell + IVec2::X * step).take_while(is_same).last().unwrap_or(cell);
        vec![format!("cells = [{}, {}, {}, {}]{}", cell.x, cell.y, end.x, end.y, brush_keys(&own.brush))]
    });
    list("passable", &|corner, site| {
        let sides = SIDE_NAMES.iter().zip(site.open).filter(|(_, is_open)| *is_open).map(|(name, _)| *name);
        Vec::from_iter(
            site.open.contains(&true).then(|| format!("corner = {corner}, towards = {}", Value::from_iter(sides))),
        )
    });
    list("edges", &|corner, site| {
        let edges = [Axis::East, Axis::South].map(|axis| (Edge { corner, axis }, site.edges[axis as usize]));
        edges
            .into_iter()
            .filter(|(_, choice)| *choice != EdgeChoice::default())
            .map(|(edge, choice)| edge_keys(edge, choice))
            .collect()
    });
    let pin_keys = |Pin { brick, at, pose }| {
        let pose =
            optional("turn", Some(pose.turn).filter(|turn| *turn > 0)) + &optional("flip", pose.flip.then_some(true));
        format!("at = {at}, brick = {}{pose}", Value::from(&kit.brick(brick).name))
    };
    Some(text + &list_of("pins", pins.into_iter().map(pin_keys)))
}

fn list_of(name: &str, entries: impl Iterator<Item = String>) -> String {
    let lines: String = entries.map(|entry| format!("    {{ {entry} }},\n")).collect();
    if lines.is_empty() { lines } else { format!("{name} = [\n{lines}]\n") }
}

fn optional(key: &str, value: Option<impl std::fmt::Display>) -> String {
    value.map_or(String::new(), |value| format!(", {key} = {value}"))
}

fn brush_keys(Brush { filter, pick, turn, flip }: &Brush) -> String {
    let pick = match pick {
        Pick::Random => String::new(),
        Pick::Cycle => optional("cycle", Some(true)),
        Pick::Fixed(name) => optional("brick", Some(Value::from(name))),
    };
    optional("filter", filter.as_ref().map(Value::from)) + &pick + &optional("turn", *turn) + &optional("flip", *flip)
}

fn edge_keys(edge: Edge, EdgeChoice { cut, ramp }: EdgeChoice) -> String {
    let ([from, to], own) = (edge.ends(), ramp.unwrap_or_default());
    format!("ends = [{}, {}, {}, {}]", from.x, from.y, to.x, to.y)
        + &optional("cut", cut.map(u8::from))
        + &optional("ramp", ramp.map(|_| true))
        + &optional("position", own.position)
        + &optional("width", own.width)
}

/// Each set's own symbol, or else the first that is free among the letters of its name and then all.
fn symbols(kit: &Kit) -> Vec<char> {
    let mut symbols = Vec::new();
    for set in kit.sets() {
        let is_unclaimed =
            |symbol: &char| is_symbol(*symbol) && kit.sets().iter().all(|set| set.symbol != Some(*symbol));
        let others = set.name.chars().chain('a'..='z').chain('!'..='~').filter(is_unclaimed);
        let free = set.symbol.into_iter().chain(others).find(|symbol| !symbols.contains(symbol));
        symbols.push(free.expect("there are more symbols than sets"));
    }
    symbols
}
