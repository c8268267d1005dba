//! The `[[prop]]`, `[[scatter]]`, `[[marker]]` and `[[route]]` tables.

use glam::{DVec2, DVec3, Vec3};
use landwright_field::math::{derive_seed, named_seed};

use super::table::Table;
use super::{COORDINATES, HEIGHTS, Limits, Loader, material_named, models, parts};
use crate::scatter::{self, Scatter};
use crate::{Error, MAX_PROP_REACH, Marker, Place, PropSite, RouteRule};

const SCALES: Limits = 0.01..=100.0;

pub fn add_all(loader: &mut Loader, root: &Table) -> Result<(), Error> {
    for table in root.tables("prop")? {
        table.allow(&["model", "at", "turn", "scale"])?;
        let (name, place) = (table.required("model", Table::text)?, coordinates(&table, "at", COORDINATES)?);
        let id = place.at.to_array().map(f64::to_bits).into_iter().fold(named_seed(0, name), derive_seed);
        let model = models::named(loader, &table, "model", name)?;
        loader.scenery.props.push(PropSite { id, model, place, turn: turn(&table)?, scale: scale(&table)? });
    }
    for table in root.tables("scatter")? {
        let rule = scatter(loader, &table)?;
        rule.models
            .iter()
            .try_for_each(|model| check_reach(loader, &table, *model, Vec3::splat(rule.scales.max_element())))?;
        loader.scenery.scatters.push(rule);
    }
    for table in root.tables("marker")? {
        table.allow(&["name", "at"])?;
        let name = table.required("name", Table::text)?;
        if loader.scenery.markers.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(name)) {
            return Err(table.error("name", format!("an earlier marker is also named `{name}`")));
        }
        loader.scenery.markers.push(Marker { name: name.into(), place: coordinates(&table, "at", COORDINATES)? });
    }
    for table in root.tables("route")? {
        table.allow(&["from", "to", "reachable"])?;
        // A marker is looked up when the route is checked, since painting may remove it.
        let end = |key| match table.is_text(key) {
            true => Ok(Err(table.required(key, Table::text)?.into())),
            false => coordinates(&table, key, COORDINATES).map(Ok),
        };
        let is_reachable = table.flag("reachable")?.unwrap_or(true);
        loader.scenery.routes.push(RouteRule {
            ends: [end("from")?, end("to")?],
            is_reachable,
            source: table.place(""),
        });
    }
    Ok(())
}

pub fn check_reach(loader: &Loader, table: &Table, model: usize, scale: Vec3) -> Result<(), Error> {
    let reach = loader.scenery.models[model].reach(scale);
    let cause = || {
        format!(
            "this prop reaches {reach:.0} m from its origin; only a `[[prop]]` of the world may reach over {MAX_PROP_REACH} m"
        )
    };
    if reach <= MAX_PROP_REACH { Ok(()) } else { Err(table.error("scale", cause())) }
}

pub fn turn(table: &Table) -> Result<f32, Error> {
    Ok(table.number("turn", -360.0..=360.0)?.unwrap_or(0.0) as f32)
}

pub fn scale(table: &Table) -> Result<Vec3, Error> {
    let scale = table.number_or_numbers("scale", "[x, y, z]", SCALES, |all| [all; 3])?;
    Ok(scale.map_or(Vec3::ONE, |scale| DVec3::from(scale).as_vec3()))
}

pub fn coordinates(table: &Table, key: &str, limits: Limits) -> Result<Place, Error> {
    let numbers = table.required(key, |table, key| table.list(key, limits))?;
    Place::from_numbers(&numbers).ok_or_else(|| table.error(key, format!("`{key}` must be [x, z], or [x, y, z]")))
}

fn scatter(loader: &mut Loader, table: &Table) -> Result<Scatter, Error> {
    table.allow(&[
        "model",
        "density",
        "on",
        "min_slope",
        "max_slope",
        "min_altitude",
        "max_altitude",
        "scale",
        "seed",
        "mask",
    ])?;
    let names = table.required("model", |table, key| Ok(table.texts(key)?.filter(|names| !names.is_empty())))?;
    let materials = table.texts("on")?.unwrap_or_default().into_iter();
    let (least, most) = parts::limits(table, ["min_slope", "max_slope"], 0.0..=90.0)?;
    let (low, high) = parts::limits(table, ["min_altitude", "max_altitude"], HEIGHTS)?;
    let densest = (100.0 * scatter::MAX_OFFERS_ACROSS / scatter::tile_side(&loader.world)).powi(2);
    let density = table.required("density", |table, key| table.number(key, 0.001..=densest.clamp(0.001, 10_000.0)))?;
    let mut seed = names.iter().fold(loader.world.settings.seed, |seed, name| named_seed(seed, name));
    seed = derive_seed(seed, table.whole("seed", 0..=u64::MAX)?.unwrap_or(0));
    while loader.scenery.scatters.iter().any(|earlier| earlier.seed == seed) {
        seed = derive_seed(seed, 0);
    }
    let tangent = |degrees: f64| libm::tan(degrees.to_radians()) as f32;
    Ok(Scatter {
        seed,
        models: names.iter().map(|name| models::named(loader, table, "model", name)).collect::<Result<_, _>>()?,
        spacing: 100.0 / density.sqrt(),
        materials: materials
            .map(|name| material_named(table, "on", name, &loader.world.materials))
            .collect::<Result<_, _>>()?,
        slopes: tangent(least.unwrap_or(0.0))..=tangent(most.unwrap_or(if least.is_some() { 90.0 } else { 35.0 })),
        altitudes: low.or(loader.world.settings.water_level).unwrap_or(f64::MIN)..=high.unwrap_or(f64::MAX),
        scales: DVec2::from(
            table.number_or_numbers("scale", "[least, most]", SCALES, |own| [own; 2])?.unwrap_or([0.8, 1.25]),
        )
        .as_vec2(),
        mask: parts::mask(loader, table)?,
    })
}
