//! From `world.toml` to a [`World`].

mod brick;
mod grids;
mod images;
mod interior;
mod kit;
mod layers;
mod map;
mod materials;
mod models;
mod overrides;
mod parts;
mod scenery;
mod sculpting;
mod settings;
mod solids;
mod table;

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use landwright_field::{Field, Rect};
use landwright_formats::text;
use landwright_mapgen::cells::Frame;
use toml_edit::{Document, DocumentMut};

pub(crate) use images::Decoded;
pub(crate) use kit::KitFiles;
use materials::{colour, material, material_named};
pub use overrides::Override;
pub(crate) use sculpting::file_stamp;
use table::{Origin, Table};

use crate::cells::Trim;
use crate::files::WORLD_FILE;
use crate::scenery::Scenery;
use crate::{Error, FileSource, MAX_COORDINATE, MAX_HEIGHT, Materials, World};

/// The version of a world's files that this program reads and writes.
pub(crate) const FORMAT: u64 = 1;
pub(crate) const MAX_TEXT_BYTES: u64 = 16 << 20;

type Limits = std::ops::RangeInclusive<f64>;
const COORDINATES: Limits = -MAX_COORDINATE..=MAX_COORDINATE;
const HEIGHTS: Limits = -MAX_HEIGHT..=MAX_HEIGHT;
const LENGTHS: Limits = 0.001..=MAX_HEIGHT;
const DISTANCES: Limits = 0.0..=MAX_COORDINATE;

const ROOT_KEYS: &[&str] = &[
    "format",
    "seed",
    "bounds",
    "placement",
    "material",
    "height_bounds",
    "resolution",
    "lod",
    "detail",
    "clipmap",
    "sky",
    "budget",
    "water",
    "agent",
    "materials",
    "layer",
    "bricks",
    "cells",
    "models",
    "prop",
    "scatter",
    "marker",
    "route",
];

/// A world being read.
struct Loader<'a> {
    files: &'a dyn FileSource,
    decoded: Option<Decoded>,
    hasher: DefaultHasher,
    scenery: Scenery,
    cell_settings: (Frame, Trim),
    world: World,
}

pub(crate) fn world(files: &dyn FileSource, overrides: &[Override], decoded: Option<Decoded>) -> Result<World, Error> {
    let bytes = files.read(WORLD_FILE, MAX_TEXT_BYTES).map_err(Error::io(&files.locate(WORLD_FILE)))?;
    let mut hasher = DefaultHasher::new();
    (&bytes, overrides.iter().map(Override::to_string).collect::<Vec<_>>()).hash(&mut hasher);
    with_root(files, WORLD_FILE, &bytes, overrides, |root| {
        check_format(root)?;
        root.allow(ROOT_KEYS)?;
        let (mut field, settings) =
            (Field::within(parts::rect(root, "bounds")?.unwrap_or(Rect::ALL)), settings::read(root)?);
        field.bound_heights(settings.height_bounds);
        let world = World {
            field,
            settings,
            materials: Materials::default(),
            bricks: None,
            cells: None,
            sculpting: Vec::new(),
            scenery: Default::default(),
            kit_files: Default::default(),
            fingerprint: 0,
            notes: Vec::new(),
            sources: Vec::new(),
        };
        let cell_settings = grids::settings(root)?;
        let mut loader = Loader { files, decoded, hasher, scenery: Scenery::default(), cell_settings, world };
        // What the world defines replaces what its kit does, and the kit's bricks may use either.
        let (layers, bricks) = (root.tables("layer")?, root.section("bricks", kit::BRICKS_KEYS)?);
        let is_bricks =
            |layer: &Table| matches!(layer.text("kind"), Ok(Some(kind)) if kind.eq_ignore_ascii_case("bricks"));
        models::add_starters(&mut loader);
        let header = layers.iter().any(is_bricks).then(|| kit::read_header(&mut loader, &bricks)).transpose()?;
        materials::add_all(&mut loader, root, "")?;
        models::add_all(&mut loader, root, "")?;
        loader.world.settings.base_material = material(root, "material", &loader.world.materials)?.unwrap_or(0);
        if let Some(header) = header {
            kit::read(&mut loader, &bricks, &header)?;
        }
        layers::add_all(&mut loader, &layers)?;
        sculpting::add_all(&mut loader)?;
        scenery::add_all(&mut loader, root)?;
        Ok(World { scenery: loader.scenery.into(), fingerprint: loader.hasher.finish(), ..loader.world })
    })
}

impl<'a> Loader<'a> {
    /// The bytes of a file that the world is made from.
    fn read(&mut self, path: &str, max_bytes: u64) -> Result<Cow<'a, [u8]>, Error> {
        let bytes = self.files.read(path, max_bytes).map_err(Error::io(&self.files.locate(path)))?;
        // Nothing is cached for other worlds, whose heightmaps would take long to hash.
        if !self.world.kit_files.folder.is_empty() {
            (path, &bytes).hash(&mut self.hasher);
        }
        Ok(bytes)
    }

    /// What `read` makes of a TOML file.
    fn read_toml<T>(
        &mut self,
        path: &str,
        read: impl FnOnce(&mut Self, &Table) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let bytes = self.read(path, MAX_TEXT_BYTES)?;
        with_root(self.files, path, &bytes, &[], |root| read(self, root))
    }

    /// The stem and path of each file of one kind in a folder, in order.
    fn files_in(&mut self, folder: &str, wanted: &str) -> Result<Vec<(String, String)>, Error> {
        let mut names = self.files.list(folder).map_err(Error::io(&self.files.locate(folder)))?;
        // SQLite keeps one beside a file while it commits.
        names.retain(|name| !name.ends_with("-journal"));
        let entry = |name: &String| {
            let (stem, extension) = name.rsplit_once('.').filter(|_| !name.starts_with('.'))?;
            extension.eq_ignore_ascii_case(wanted).then(|| (stem.to_owned(), format!("{folder}/{name}")))
        };
        let mut files: Vec<_> = names.iter().filter_map(entry).collect();
        files.sort();
        let mut others: Vec<_> = names.iter().filter(|name| !name.starts_with('.') && entry(name).is_none()).collect();
        others.sort();
        let skipped = others.first().map(|name| self.files.locate(&format!("{folder}/{name}")));
        self.world
            .notes
            .extend(skipped.map(|path| format!("{}: it is not read, since it is no .{wanted} file", path.display())));
        Ok(files)
    }
}

fn with_root<T>(
    files: &dyn FileSource,
    path: &str,
    bytes: &[u8],
    overrides: &[Override],
    read: impl FnOnce(&Table) -> Result<T, Error>,
) -> Result<T, Error> {
    let origin = Origin { path: files.locate(path), text: &text::decode(bytes), overrides };
    let mut entries = parse(&origin)?;
    overrides.iter().try_for_each(|change| change.apply(&mut entries))?;
    read(&Table::root(&origin, &entries))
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
    Ok(document.into_table())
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
