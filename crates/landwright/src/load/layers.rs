//! The `[[layer]]` tables.

use std::collections::HashSet;

use landwright_field::layers::{CaveStyle, Caves, Flat, NoiseHeights, Overhangs, PaintRule};
use landwright_field::math::named_seed;
use landwright_field::{Band, HeightBlend, Layer, Noise, VolumeBlend};

use super::parts::{self, NOISE_KEYS, WAVELENGTHS};
use super::table::Table;
use super::{HEIGHTS, LENGTHS, Loader, grids, images, material, solids};
use crate::{Error, MAX_HEIGHT};

type Build = fn(&mut Loader, &Table) -> Result<Layer, Error>;

const COMMON_KEYS: &[&str] = &["kind", "name", "mask"];
pub const PAINT_KEYS: &[&str] = &[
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
const KINDS: [(&str, &[&[&str]], Build); 13] = [
    ("cells", &[grids::CELLS_KEYS], grids::cells),
    ("cave", &[grids::BOARD_KEYS], grids::cave),
    ("crags", &[grids::BOARD_KEYS], grids::crags),
    ("bricks", &[], bricks),
    ("flat", &[&["height", "blend", "material"]], flat),
    ("heightmap", &[images::HEIGHTMAP_KEYS, &["material"]], images::heightmap),
    ("noise", &[NOISE_KEYS, &["amplitude", "height", "blend", "material"]], noise),
    ("overhangs", &[NOISE_KEYS, &["amplitude", "flatten"]], overhangs),
    ("tunnels", &[CAVE_KEYS, &["radius"]], tunnels),
    ("caverns", &[CAVE_KEYS, &["threshold"]], caverns),
    ("paint", &[PAINT_KEYS], |loader, table| paint_rule(loader, table).map(Layer::paint)),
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
    let shapes = solids::KINDS.map(|(name, keys, _)| (name, keys, solid as Build));
    let kinds: Vec<_> = KINDS.into_iter().chain(shapes).map(|(name, keys, build)| (name, (keys, build))).collect();
    let (mut names, mut sources) = (HashSet::new(), Vec::new());
    for table in tables {
        if !table.has("kind") {
            // It may only be mistyped.
            let own_keys = kinds.iter().flat_map(|(_, (keys, _))| keys.concat());
            table.allow(&own_keys.chain(COMMON_KEYS.iter().copied()).collect::<Vec<_>>())?;
        }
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
        sources.resize(loader.world.field.layers().len(), table);
    }
    let field = &loader.world.field;
    let is_idle = |layer: &Layer| {
        !layer.is_land() && field.ground_areas().all(|area| area.intersection(layer.influence(0.0).rect).is_empty())
    };
    for (_, table) in field.layers().iter().zip(sources).filter(|(layer, _)| is_idle(layer)) {
        let advice = "it lies outside `bounds`, or where no layer makes ground (`blend = \"replace\"` makes some)";
        loader.world.notes.push(format!("{}: this layer has no effect: {advice}", table.place("")));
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
    Ok(Layer::heights(noise_heights(loader, table, "noise")?, height_blend(loader, table, HeightBlend::Add)?))
}

pub fn noise_heights(loader: &Loader, table: &Table, kind: &str) -> Result<NoiseHeights, Error> {
    let noise = parts::noise(table, Noise { octaves: 6, ..default_noise(loader, kind, 256.0) })?;
    let amplitude = table.number("amplitude", HEIGHTS)?.unwrap_or(noise.wavelength.min(MAX_HEIGHT) / 8.0) as f32;
    Ok(NoiseHeights { noise, amplitude, height: height(table)? })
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
        VolumeBlend::Subtract { fillet: solids::fillet(table)? },
    );
    Ok(layer.with_material(loader.world.materials.find("rock").expect("rock is a starter material")))
}

fn bricks(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    if loader.world.field.layers().iter().any(Layer::is_land) {
        return Err(table.error("kind", "a world has one `bricks` layer at most"));
    }
    if table.has("mask") {
        return Err(table.error("mask", "a `bricks` layer takes no mask; erase its cells instead"));
    }
    Ok(Layer::land(loader.world.bricks.clone().expect("the kit is read before the layers")))
}

fn solid(_: &mut Loader, table: &Table) -> Result<Layer, Error> {
    Ok(Layer::volume(solids::solid(table)?, solids::blend(table)?))
}

pub fn paint_rule(loader: &Loader, table: &Table) -> Result<PaintRule, Error> {
    let (low, high) = parts::limits(table, ["min_altitude", "max_altitude"], HEIGHTS)?;
    let feather = table.number("altitude_feather", 0.0..=MAX_HEIGHT)?.unwrap_or(2.0);
    let altitude = low.or(high).map(|_| Band::of_altitudes(low, high, feather));

    let (least, most) = parts::limits(table, ["min_slope", "max_slope"], 0.0..=180.0)?;
    let feather = table.number("slope_feather", 0.0..=90.0)?.unwrap_or(6.0);
    let uprightness = least.or(most).map(|_| Band::of_slopes(least, most, feather));

    let material = table.required("material", |table, key| material(table, key, &loader.world.materials))?;
    let wavelength = table.number("wobble_wavelength", WAVELENGTHS)?.unwrap_or(64.0);
    let noise = Noise {
        gain: 0.6,
        ..default_noise(loader, &loader.world.materials.list()[usize::from(material)].name, wavelength)
    };
    let wobble = table.number("wobble", 0.0..=MAX_HEIGHT)?.map(|metres| (noise, metres as f32));
    Ok(PaintRule { material, altitude, wobble, uprightness })
}

/// Seeded by the layer's kind and not its place, so that adding a layer changes no other.
fn default_noise(loader: &Loader, kind: &str, wavelength: f64) -> Noise {
    Noise { seed: named_seed(loader.world.settings.seed, kind), wavelength, ..Noise::default() }
}

fn height(table: &Table) -> Result<f32, Error> {
    Ok(table.number("height", HEIGHTS)?.unwrap_or(0.0) as f32)
}
