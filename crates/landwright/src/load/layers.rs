//! The `[[layer]]` tables.

use std::collections::HashSet;

use glam::DVec3;
use landwright_field::layers::{CaveStyle, Caves, Flat, NoiseHeights, Overhangs, PaintRule, Shape, Solid};
use landwright_field::math::derive_seed;
use landwright_field::{Band, HeightBlend, Layer, Noise, VolumeBlend};

use super::parts::{self, NOISE_KEYS, WAVELENGTHS};
use super::table::Table;
use super::{COORDINATES, HEIGHTS, LENGTHS, Loader, images, material};
use crate::{Error, MAX_HEIGHT};

type Build = fn(&mut Loader, &Table) -> Result<Layer, Error>;

const COMMON_KEYS: &[&str] = &["kind", "name", "mask"];
const SOLID_KEYS: &[&str] = &["blend", "fillet", "material"];
const EDGED_KEYS: &[&str] = &["centre", "turn", "sharp"];
const PAINT_KEYS: &[&str] = &[
    "material",
    "min_altitude",
    "max_altitude",
    "altitude_feather",
    "wobble",
    "wobble_wavelength",
    "min_slope",
    "max_slope",
    "slope_feather",
];

/// Each kind's name, the keys that it takes beside the common ones, and what builds it.
const KINDS: [(&str, &[&[&str]], Build); 14] = [
    ("flat", &[&["height", "blend", "material"]], flat),
    ("heightmap", &[images::HEIGHTMAP_KEYS, &["material"]], images::heightmap),
    ("noise", &[NOISE_KEYS, &["amplitude", "height", "blend", "material"]], noise),
    ("overhangs", &[NOISE_KEYS, &["amplitude", "flatten"]], overhangs),
    ("tunnels", &[CAVE_KEYS, &["radius"]], tunnels),
    ("caverns", &[CAVE_KEYS, &["threshold"]], caverns),
    ("box", &[SOLID_KEYS, EDGED_KEYS, &["size"]], |_, table| edged(table, Shape::Box { size: size(table)? })),
    ("ramp", &[SOLID_KEYS, EDGED_KEYS, &["size"]], |_, table| edged(table, Shape::Ramp { size: size(table)? })),
    ("cylinder", &[SOLID_KEYS, EDGED_KEYS, &["radius", "height"]], |_, table| {
        edged(table, Shape::Cylinder { radius: length(table, "radius")?, height: length(table, "height")? })
    }),
    ("sphere", &[SOLID_KEYS, &["centre", "radius"]], |_, table| capsule(table, "centre", "centre")),
    ("capsule", &[SOLID_KEYS, &["from", "to", "radius"]], |_, table| capsule(table, "from", "to")),
    ("paint", &[PAINT_KEYS], paint),
    ("splat", &[images::SPLAT_KEYS], images::splat),
    ("colour", &[images::COLOUR_KEYS], images::colour),
];
const CAVE_KEYS: &[&str] = &[
    "seed",
    "wavelength",
    "octaves",
    "gain",
    "warp",
    "warp_wavelength",
    "flatten",
    "roof",
    "depth",
    "fillet",
    "material",
];

pub fn add_all(loader: &mut Loader, tables: &[Table]) -> Result<(), Error> {
    let mut names = HashSet::new();
    for table in tables {
        if !table.has("kind") {
            // It may only be mistyped.
            let own_keys = KINDS.iter().flat_map(|(_, keys, _)| keys.concat());
            table.allow(&own_keys.chain(COMMON_KEYS.iter().copied()).collect::<Vec<_>>())?;
        }
        let kinds = KINDS.map(|(name, keys, build)| (name, (keys, build)));
        let (keys, build) = table.required("kind", |table, key| table.choice(key, &kinds))?;
        table.allow(&[COMMON_KEYS, &keys.concat()].concat())?;
        if let Some(name) = table.text("name")?.filter(|name| !names.insert(*name)) {
            return Err(table.error("name", format!("an earlier layer is also named `{name}`")));
        }

        let mut layer = build(loader, table)?;
        if let Some(mask) = parts::mask(loader, table)? {
            layer = layer.masked(mask);
        }
        if let Some(material) = material(table, "material", &loader.world.materials)? {
            layer = layer.with_material(material);
        }
        loader.world.field.push(layer);
    }
    let field = &loader.world.field;
    let is_idle =
        |layer: &Layer| field.ground_areas().all(|area| area.intersection(layer.influence(0.0).rect).is_empty());
    for (_, table) in field.layers().iter().zip(tables).filter(|(layer, _)| is_idle(layer)) {
        let advice = "it lies outside `bounds`, or where no layer makes ground (`blend = \"replace\"` makes some)";
        loader.world.notes.push(format!("{}: this layer has no effect: {advice}", table.place()));
    }
    Ok(())
}

/// The layer's blend. With no ground below it to blend with, the default is to make some.
pub fn height_blend(loader: &Loader, table: &Table, default: HeightBlend) -> Result<HeightBlend, Error> {
    use HeightBlend::{Add, Max, Min, Replace, Subtract};
    let blends = [("replace", Replace), ("add", Add), ("subtract", Subtract), ("max", Max), ("min", Min)];
    match (table.choice("blend", &blends)?, loader.world.field.has_ground()) {
        (Some(Add | Subtract | Min), false) => {
            Err(table.error("blend", "no earlier layer makes ground for this one to blend with"))
        }
        (blend, has_ground) => Ok(blend.unwrap_or(if has_ground { default } else { Replace })),
    }
}

fn flat(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    Ok(Layer::heights(Flat { height: height(table)? }, height_blend(loader, table, HeightBlend::Replace)?))
}

fn noise(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    let noise = parts::noise(table, Noise { octaves: 6, ..default_noise(loader, "noise", 256.0) })?;
    let amplitude = table.number("amplitude", HEIGHTS)?.unwrap_or(noise.wavelength.min(MAX_HEIGHT) / 8.0) as f32;
    Ok(Layer::heights(
        NoiseHeights { noise, amplitude, height: height(table)? },
        height_blend(loader, table, HeightBlend::Add)?,
    ))
}

fn overhangs(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    let noise = parts::noise(table, Noise { octaves: 3, flatten: 2.0, ..default_noise(loader, "overhangs", 32.0) })?;
    let amplitude =
        table.number("amplitude", 0.0..=MAX_HEIGHT)?.unwrap_or(noise.wavelength.min(MAX_HEIGHT) / 3.0) as f32;
    Ok(Layer::volume(Overhangs { noise, amplitude }, VolumeBlend::Displace))
}

fn tunnels(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    let noise = parts::noise(table, Noise { octaves: 2, ..default_noise(loader, "tunnels", 96.0) })?;
    let radius = table.number("radius", LENGTHS)?.unwrap_or(noise.wavelength / 24.0) as f32;
    caves(loader, table, noise, CaveStyle::Tunnels { radius })
}

fn caverns(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    let noise = parts::noise(table, Noise { octaves: 3, ..default_noise(loader, "caverns", 64.0) })?;
    let threshold = table.number("threshold", 0.0..=1.0)?.unwrap_or(0.4) as f32;
    caves(loader, table, noise, CaveStyle::Caverns { threshold })
}

fn caves(loader: &Loader, table: &Table, mut noise: Noise, style: CaveStyle) -> Result<Layer, Error> {
    if !table.has("flatten") {
        noise.flatten = 1.5;
    }
    let depth = table.number("depth", LENGTHS)?.unwrap_or(48.0);
    let roof = table.number("roof", 0.0..=depth)?.map(|metres| metres as f32);
    let layer = Layer::volume(
        Caves { noise, style, roof, depth: depth as f32 },
        VolumeBlend::Subtract { fillet: fillet(table)? },
    );
    Ok(layer.with_material(loader.world.materials.find("rock").expect("rock is a starter material")))
}

fn edged(table: &Table, shape: Shape) -> Result<Layer, Error> {
    let turn =
        table.number_or_numbers("turn", "degrees about [x, y, z]", -360.0..=360.0, |degrees| [0.0, degrees, 0.0])?;
    let solid = Solid::new(shape, point(table, "centre")?).turned(turn.unwrap_or_default().into());
    solid_layer(table, solid.with_sharp(table.flag("sharp")?.unwrap_or(true)))
}

fn capsule(table: &Table, from: &str, to: &str) -> Result<Layer, Error> {
    let (from, to) = (point(table, from)?, point(table, to)?);
    let shape = Shape::Capsule { half_axis: (to - from) / 2.0, radius: length(table, "radius")? };
    solid_layer(table, Solid::new(shape, from.midpoint(to)))
}

fn solid_layer(table: &Table, solid: Solid) -> Result<Layer, Error> {
    let fillet = fillet(table)?;
    let blends = [("add", VolumeBlend::Add { fillet }), ("subtract", VolumeBlend::Subtract { fillet })];
    Ok(Layer::volume(solid, table.choice("blend", &blends)?.unwrap_or(blends[0].1)))
}

fn paint(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    let limits = |keys: [&str; 2], range: super::Limits| {
        let least = table.number(keys[0], range.clone())?;
        Ok::<_, Error>((least, table.number(keys[1], least.unwrap_or(*range.start())..=*range.end())?))
    };
    let (low, high) = limits(["min_altitude", "max_altitude"], HEIGHTS)?;
    let feather = table.number("altitude_feather", 0.0..=MAX_HEIGHT)?.unwrap_or(2.0);
    let altitude = low.or(high).map(|_| Band::of_altitudes(low, high, feather));

    let (least, most) = limits(["min_slope", "max_slope"], 0.0..=180.0)?;
    let feather = table.number("slope_feather", 0.0..=90.0)?.unwrap_or(6.0);
    let uprightness = least.or(most).map(|_| Band::of_slopes(least, most, feather));

    let material = table.required("material", |table, key| material(table, key, &loader.world.materials))?;
    let wavelength = table.number("wobble_wavelength", WAVELENGTHS)?.unwrap_or(64.0);
    let noise = Noise {
        gain: 0.6,
        ..default_noise(loader, &loader.world.materials.list()[usize::from(material)].name, wavelength)
    };
    let wobble = table.number("wobble", 0.0..=MAX_HEIGHT)?.map(|metres| (noise, metres as f32));
    Ok(Layer::paint(PaintRule { material, altitude, wobble, uprightness }))
}

/// Seeded by the layer's kind and not its place, so that adding a layer changes no other.
fn default_noise(loader: &Loader, kind: &str, wavelength: f64) -> Noise {
    let seed = kind.bytes().map(u64::from).fold(loader.world.settings.seed, derive_seed);
    Noise { seed, wavelength, ..Noise::default() }
}

fn height(table: &Table) -> Result<f32, Error> {
    Ok(table.number("height", HEIGHTS)?.unwrap_or(0.0) as f32)
}

fn fillet(table: &Table) -> Result<f32, Error> {
    Ok(table.number("fillet", 0.0..=1000.0)?.filter(|metres| *metres >= *LENGTHS.start()).unwrap_or(0.0) as f32)
}

fn length(table: &Table, key: &str) -> Result<f64, Error> {
    table.required(key, |table, key| table.number(key, LENGTHS))
}

fn size(table: &Table) -> Result<DVec3, Error> {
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
