//! From `world.toml` to a [`World`].

mod images;
mod layers;
mod overrides;
mod parts;
mod table;

use landwright_field::{Field, MaterialId, Rect};
use landwright_formats::text;
use landwright_mesh::Placement;
use toml_edit::{Document, DocumentMut};

pub(crate) use images::Decoded;
pub use overrides::Override;
use table::{Origin, Table};

use crate::files::WORLD_FILE;
use crate::{Error, FileSource, MAX_COORDINATE, MAX_HEIGHT, Material, Materials, Settings, World, linear_from_srgb};

/// The version of `world.toml` that this program reads and writes.
const FORMAT: u64 = 1;
const MAX_WORLD_FILE_BYTES: u64 = 16 << 20;

type Limits = std::ops::RangeInclusive<f64>;
const COORDINATES: Limits = -MAX_COORDINATE..=MAX_COORDINATE;
const HEIGHTS: Limits = -MAX_HEIGHT..=MAX_HEIGHT;
const LENGTHS: Limits = 0.001..=MAX_HEIGHT;
const DISTANCES: Limits = 0.0..=MAX_COORDINATE;
const RESOLUTIONS: Limits = 0.01..=1000.0;

/// A world being read.
struct Loader<'a> {
    files: &'a dyn FileSource,
    decoded: Option<Decoded>,
    world: World,
}

pub(crate) fn world(files: &dyn FileSource, overrides: &[Override], decoded: Option<Decoded>) -> Result<World, Error> {
    let path = files.locate(WORLD_FILE);
    let bytes = files.read(WORLD_FILE, MAX_WORLD_FILE_BYTES).map_err(Error::io(&path))?;
    let origin = Origin { path, text: &text::decode(&bytes), overrides };
    let mut entries = parse(&origin)?;
    overrides.iter().try_for_each(|change| change.apply(&mut entries))?;

    let root = Table::root(&origin, &entries);
    check_format(&root)?;
    root.allow(&[
        "format",
        "seed",
        "bounds",
        "placement",
        "material",
        "resolution",
        "water",
        "agent",
        "materials",
        "layer",
    ])?;
    let materials = read_materials(&root)?;
    let world = World {
        field: Field::within(parts::rect(&root, "bounds")?.unwrap_or(Rect::ALL)),
        settings: read_settings(&root, &materials)?,
        materials,
        notes: Vec::new(),
        sources: Vec::new(),
    };
    let mut loader = Loader { files, decoded, world };
    layers::add_all(&mut loader, &root.tables("layer")?)?;
    Ok(loader.world)
}

/// The text of a valid `world.toml` with overrides written into it. Comments are kept.
pub(crate) fn with_overrides(bytes: &[u8], overrides: &[Override]) -> Result<String, Error> {
    let mut document =
        text::decode(bytes).parse::<DocumentMut>().map_err(|error| Error::refused(WORLD_FILE, error.message()))?;
    overrides.iter().try_for_each(|change| change.apply(&mut document))?;
    Ok(document.to_string())
}

fn parse(origin: &Origin) -> Result<toml_edit::Table, Error> {
    if origin.text.trim().is_empty() {
        return Err(Error::refused(&origin.path, "the file is empty"));
    }
    let mut start = 0;
    for line in origin.text.split_inclusive('\n') {
        if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
            let cause = "a merge conflict was left here; keep one side and delete the marker lines";
            return Err(origin.error_at(start..start + 7, cause.into()));
        }
        start += line.len();
    }
    let document = Document::parse(origin.text)
        .map_err(|error| origin.error_at(error.span().unwrap_or(0..0), error.message().into()))?;
    Ok(document.as_table().clone())
}

/// Comes first, since a newer format has keys that are unknown here.
fn check_format(root: &Table) -> Result<(), Error> {
    match root.whole("format", 1..=u64::MAX)? {
        Some(FORMAT) => Ok(()),
        Some(newer) => {
            Err(root
                .error("format", format!("format {newer} is newer than this Landwright, which reads format {FORMAT}")))
        }
        None => Err(root.error("format", format!("`format = {FORMAT}` is missing; it goes above the first table"))),
    }
}

fn read_settings(root: &Table, materials: &Materials) -> Result<Settings, Error> {
    let resolution = root.section("resolution", &["height", "surface"])?;
    let height_resolution = resolution.number("height", RESOLUTIONS)?.unwrap_or(1.0);
    Ok(Settings {
        seed: root.whole("seed", 0..=u64::MAX)?.unwrap_or(0),
        height_resolution,
        surface_resolution: resolution.number("surface", RESOLUTIONS)?.unwrap_or(height_resolution),
        placement: root
            .choice("placement", &[("smooth", Placement::Smooth), ("cubic", Placement::Cubic)])?
            .unwrap_or_default(),
        base_material: material(root, "material", materials)?.unwrap_or(0),
        water_level: root.section("water", &["level"])?.number("level", HEIGHTS)?,
        agent_slope: root.section("agent", &["slope"])?.number("slope", 0.0..=90.0)?.unwrap_or(45.0),
    })
}

fn read_materials(root: &Table) -> Result<Materials, Error> {
    let (mut materials, all) = (Materials::default(), root.table("materials")?);
    for name in all.keys() {
        let table = all.section(name, &["colour"])?;
        let colour = table.required("colour", Table::text)?.strip_prefix('#').filter(|digits| digits.len() == 6);
        let colour = colour.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let colour = colour.ok_or_else(|| table.error("colour", "`colour` must be written like \"#7a9a52\""))?;
        materials
            .define(Material { name: name.into(), colour: linear_from_srgb(colour) })
            .ok_or_else(|| all.error(name, format!("a world can have at most {} materials", Materials::LIMIT)))?;
    }
    Ok(materials)
}

fn material(table: &Table, key: &str, materials: &Materials) -> Result<Option<MaterialId>, Error> {
    table.text(key)?.map(|name| material_named(table, key, name, materials)).transpose()
}

fn material_named(table: &Table, key: &str, name: &str, materials: &Materials) -> Result<MaterialId, Error> {
    materials.find(name).ok_or_else(|| {
        let known: Vec<_> = materials.list().iter().map(|material| material.name.as_str()).collect();
        table.error(
            key,
            format!(
                "{} A `[materials.NAME]` table with a `colour` adds one.",
                table::unknown("material", name, &known)
            ),
        )
    })
}
