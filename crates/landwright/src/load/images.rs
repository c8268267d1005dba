//! The layers that are made from source files.

use std::path::{Path, PathBuf};

use glam::DVec2;
use landwright_field::layers::{ColourImage, Heightmap, Splat, smooth_steps};
use landwright_field::{HeightBlend, Layer, Raster, RasterPlacement, Rect};
use landwright_formats::{
    ByteOrder, HeightFile, HeightFormat, MAX_FILE_BYTES, MAX_SAMPLES, MeshFile, Picture, RawLayout,
};

use super::layers::height_blend;
use super::table::Table;
use super::{COORDINATES, DISTANCES, HEIGHTS, Loader, material_named, parts};
use crate::Error;
use crate::heights::{self, Requested, SPACINGS, Scaling};
use crate::model::ModelFile;

/// A heightmap that has been decoded already.
pub struct Decoded {
    pub name: String,
    pub layout: RawLayout,
    pub file: HeightFile,
}

impl Loader<'_> {
    fn picture(&mut self, table: &Table, key: &str, name: &str) -> Result<Picture, Error> {
        let (name, path) = self.source(name);
        let bytes = self.read(&name, MAX_FILE_BYTES);
        let picture = bytes.and_then(|bytes| Picture::decode(&bytes).map_err(Error::decode(&path)));
        picture.map_err(|error| table.error(key, error.to_string()))
    }

    /// Records a source file, and returns the name to read it by and the one for messages.
    pub(super) fn source(&mut self, written: &str) -> (String, PathBuf) {
        let name = written.replace('\\', "/");
        let path = self.files.locate(&name);
        self.world.sources.push(path.clone());
        (name, path)
    }

    pub(super) fn grey_image(&mut self, table: &Table, key: &str, name: &str) -> Result<Raster<u16>, Error> {
        let picture = self.picture(table, key, name)?;
        let size = picture.size;
        let weights = <[_; 1]>::try_from(picture.into_weights());
        let [grey] =
            weights.map_err(|_| table.error(key, format!("{name} is a colour picture, and a mask must be grey")))?;
        Ok(Raster::new(size, grey))
    }

    /// The mesh that `key` names, relative to `folder`, and its file.
    pub(super) fn mesh_file(
        &mut self,
        table: &Table,
        key: &str,
        folder: &str,
    ) -> Result<Option<(MeshFile, ModelFile)>, Error> {
        let Some(name) = table.text(key)? else { return Ok(None) };
        let (name, path) = self.source(&format!("{folder}{name}"));
        let mesh = self.read(&name, MAX_FILE_BYTES).and_then(|bytes| {
            Ok((MeshFile::decode(&bytes).map_err(Error::decode(&path))?, (path.display().to_string(), bytes.into())))
        });
        mesh.map(Some).map_err(|error| table.error(key, error.to_string()))
    }

    /// The table's `rect`, or else all the ground so far.
    pub(super) fn image_area(&self, table: &Table) -> Result<Rect, Error> {
        parts::rect(table, "rect")?.or(Some(self.world.field.extent()).filter(|extent| extent.is_finite())).ok_or_else(
            || {
                table.error(
                    "rect",
                    "the layers so far have no edge to stretch the image to, so it needs `rect = [x0, z0, x1, z1]`",
                )
            },
        )
    }

    pub(super) fn height_file(&mut self, name: &str, path: &Path, layout: RawLayout) -> Result<HeightFile, Error> {
        if let Some(decoded) = self.decoded.take_if(|decoded| decoded.name == name && decoded.layout == layout) {
            return Ok(decoded.file);
        }
        let max_bytes = HeightFormat::of(name).map_err(Error::decode(path))?.max_bytes();
        let bytes = self.read(name, max_bytes)?;
        HeightFile::decode(name, &bytes, layout).map_err(Error::decode(path))
    }
}

pub const HEIGHTMAP_KEYS: &[&str] = &[
    "file",
    "blend",
    "origin",
    "spacing",
    "height_range",
    "scale",
    "height",
    "edge_fade",
    "smooth",
    "size",
    "byte_order",
];

pub fn heightmap(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    let (name, path) = loader.source(table.required("file", Table::text)?);
    let layout = RawLayout {
        size: table
            .numbers("size", "[columns, rows]", 1.0..=MAX_SAMPLES as f64)?
            .map(|size| size.map(|side| side as u64)),
        byte_order: table.choice("byte_order", &[("little", ByteOrder::Little), ("big", ByteOrder::Big)])?,
    };
    let requested = Requested {
        spacing: table.number_or_numbers("spacing", "[x, z]", SPACINGS, |metres| [metres; 2])?,
        range: table.numbers("height_range", "[low, high]", -1e7..=1e7)?,
        scale: table.number("scale", -1e6..=1e6)?,
        lift: table.number("height", HEIGHTS)?,
    };
    let origin = table.numbers("origin", "[x, z]", COORDINATES)?.map_or(DVec2::ZERO, DVec2::from);

    let at_file = |error: Error| table.error("file", error.to_string());
    let mut file = loader.height_file(&name, &path, layout).map_err(at_file)?;
    let scaling = Scaling::new(&path, &file, requested).map_err(at_file)?;
    let (size, metres) = (file.size, scaling.metres(&file));
    if table.flag("smooth")?.unwrap_or(heights::is_8_bit(&file)) && file.integer_range.is_some() {
        smooth_steps(size, &mut file.values);
    }
    let heights = file.values.into_iter().map(|value| metres(value) as f32).collect();
    loader.world.notes.extend(scaling.notes);

    let placement = RasterPlacement { origin, spacing: scaling.spacing.into() };
    let edge_fade = table.number("edge_fade", DISTANCES)?.unwrap_or(0.1 * placement.rect(size).size().min_element());
    Ok(Layer::heights(
        Heightmap::new(size, heights, placement, edge_fade),
        height_blend(loader, table, HeightBlend::Replace)?,
    ))
}

pub const SPLAT_KEYS: &[&str] = &["files", "materials", "rect", "normalise"];

pub fn splat(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    let names = table.required("materials", Table::texts)?;
    let mut images = Vec::new();
    for file in table.required("files", Table::texts)? {
        let picture = loader.picture(table, "files", file)?;
        let size = picture.size;
        images.extend(picture.into_weights().into_iter().map(|values| Raster::new(size, values)));
    }
    let is_unused = |image: &Raster<u16>| image.values().iter().all(|value| *value == 0);
    if names.len() > images.len() || !images[names.len()..].iter().all(is_unused) {
        let cause = format!("the files have {} channels, and {} materials are named", images.len(), names.len());
        return Err(table.error("materials", cause));
    }
    let normalise = table.flag("normalise")?.unwrap_or_else(|| leave_no_gap(&images));
    let materials = names.iter().map(|name| material_named(table, "materials", name, &loader.world.materials));
    let channels = materials.collect::<Result<Vec<_>, _>>()?.into_iter().zip(images).collect();
    Ok(Layer::paint(Splat { channels, rect: loader.image_area(table)?, normalise }))
}

/// Whether several images are a whole set of weights, and not patches to lay over other paint.
fn leave_no_gap(images: &[Raster<u16>]) -> bool {
    let [first, _, ..] = images else { return false };
    let is_painted = |pixel: usize| images.iter().any(|image| image.values()[pixel] > 0);
    images.iter().all(|image| image.size() == first.size()) && (0..first.values().len()).all(is_painted)
}

pub const COLOUR_KEYS: &[&str] = &["file", "rect", "opacity"];

pub fn colour(loader: &mut Loader, table: &Table) -> Result<Layer, Error> {
    let Picture { size, mut colour, alpha, .. } =
        loader.picture(table, "file", table.required("file", Table::text)?)?;
    while colour.len() < 3 {
        colour.push(colour[0].clone());
    }
    Ok(Layer::paint(ColourImage {
        colour: [0, 1, 2].map(|channel| Raster::new(size, std::mem::take(&mut colour[channel]))),
        alpha: alpha.map(|alpha| Raster::new(size, alpha)),
        rect: loader.image_area(table)?,
        opacity: table.number("opacity", 0.0..=1.0)?.unwrap_or(1.0) as f32,
    }))
}
