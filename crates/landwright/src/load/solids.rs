//! Solids, which are layers of a world or parts of a brick.

use glam::DVec3;
use landwright_field::VolumeBlend;
use landwright_field::layers::{Shape, Solid};

use super::table::Table;
use super::{COORDINATES, HEIGHTS, LENGTHS};
use crate::{Error, MAX_HEIGHT};

type Build = fn(&Table) -> Result<Solid, Error>;

pub const COMMON_KEYS: &[&str] = &["blend", "fillet", "material"];
const EDGED_KEYS: &[&str] = &["centre", "turn", "sharp"];

/// Each kind's name, its keys, and what builds it.
pub const KINDS: [(&str, &[&[&str]], Build); 5] = [
    ("box", &[COMMON_KEYS, EDGED_KEYS, &["size"]], |table| edged(table, Shape::Box { size: size(table)? })),
    ("ramp", &[COMMON_KEYS, EDGED_KEYS, &["size"]], |table| edged(table, Shape::Ramp { size: size(table)? })),
    ("cylinder", &[COMMON_KEYS, EDGED_KEYS, &["radius", "height"]], |table| {
        edged(table, Shape::Cylinder { radius: length(table, "radius")?, height: length(table, "height")? })
    }),
    ("sphere", &[COMMON_KEYS, &["centre", "radius"]], |table| capsule_between(table, "centre", "centre")),
    ("capsule", &[COMMON_KEYS, &["from", "to", "radius"]], |table| capsule_between(table, "from", "to")),
];

/// The solid of the table's `kind`.
pub fn solid(table: &Table) -> Result<Solid, Error> {
    table.required("kind", |table, key| table.choice(key, &KINDS.map(|(name, _, build)| (name, build))))?(table)
}

pub fn blend(table: &Table) -> Result<VolumeBlend, Error> {
    let fillet = fillet(table)?;
    let blends = [("add", VolumeBlend::Add { fillet }), ("subtract", VolumeBlend::Subtract { fillet })];
    Ok(table.choice("blend", &blends)?.unwrap_or(blends[0].1))
}

pub fn fillet(table: &Table) -> Result<f32, Error> {
    Ok(table.number("fillet", 0.0..=1000.0)?.filter(|metres| *metres >= *LENGTHS.start()).unwrap_or(0.0) as f32)
}

pub fn capsule(from: DVec3, to: DVec3, radius: f64) -> Solid {
    Solid::new(Shape::Capsule { half_axis: (to - from) / 2.0, radius }, from.midpoint(to))
}

fn capsule_between(table: &Table, from: &str, to: &str) -> Result<Solid, Error> {
    Ok(capsule(point(table, from)?, point(table, to)?, length(table, "radius")?))
}

fn edged(table: &Table, shape: Shape) -> Result<Solid, Error> {
    let turn =
        table.number_or_numbers("turn", "degrees about [x, y, z]", -360.0..=360.0, |degrees| [0.0, degrees, 0.0])?;
    let solid = Solid::new(shape, point(table, "centre")?).turned(turn.unwrap_or_default().into());
    Ok(solid.with_sharp(table.flag("sharp")?.unwrap_or(true)))
}

pub fn length(table: &Table, key: &str) -> Result<f64, Error> {
    table.required(key, |table, key| table.number(key, LENGTHS))
}

pub fn size(table: &Table) -> Result<DVec3, Error> {
    table
        .required("size", |table, key| table.number_or_numbers(key, "[x, y, z]", LENGTHS, |side| [side; 3]))
        .map(DVec3::from)
}

fn point(table: &Table, key: &str) -> Result<DVec3, Error> {
    let point = DVec3::from(table.required(key, |table, key| table.numbers(key, "[x, y, z]", COORDINATES))?);
    HEIGHTS
        .contains(&point.y)
        .then_some(point)
        .ok_or_else(|| table.error(key, format!("its y must be within ±{MAX_HEIGHT} m")))
}
