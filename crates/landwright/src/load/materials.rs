//! The `[materials.NAME]` tables.

use glam::Vec3;
use landwright_field::MaterialId;
use landwright_formats::text;
use landwright_look::{Pattern, PictureFile, Pictures};

use super::Loader;
use super::table::Table;
use crate::{Error, Finish, Material, Materials, TextureSource, linear_from_srgb};

const MAX_PICTURE_BYTES: u64 = 512 << 20;

/// Each changes any earlier material of its name. Files are relative to `folder`.
pub fn add_all(loader: &mut Loader, root: &Table, folder: &str) -> Result<(), Error> {
    let all = root.table("materials")?;
    for name in all.keys() {
        let table = all.section(name, &["colour", "pattern", "textures", "size", "shuffle", "grass", "crags"])?;
        let pictures = pictures(loader, &table, folder)?;
        let materials = &mut loader.world.materials;
        let earlier = materials.find(name).map(usize::from);
        let colour = match (colour(&table, "colour")?, &pictures, earlier) {
            (Some(colour), ..) => colour,
            (_, Some(pictures), _) => {
                pictures.colour.mean().map_err(|error| table.error("textures", Error::texture(error).to_string()))?
            }
            (.., Some(id)) => materials.list()[id].colour,
            _ => return Err(table.error("colour", "`colour` is missing; a new material needs that, or `textures`")),
        };
        let id = materials
            .define(Material { name: name.into(), colour })
            .ok_or_else(|| all.error(name, format!("a world can have at most {} materials", Materials::LIMIT)))?;
        let finish = finish(&table, pictures, materials.finishes()[usize::from(id)].clone())?;
        materials.set_finish(id, finish);
    }
    Ok(())
}

fn finish(table: &Table, pictures: Option<Pictures>, earlier: Finish) -> Result<Finish, Error> {
    let usual = match (table.choice("pattern", Pattern::ALL)?, pictures) {
        (Some(_), Some(_)) => return Err(table.error("pattern", "a material has a `pattern` or `textures`, not both")),
        (Some(pattern), None) if pattern.is_foliage() => {
            return Err(
                table.error("pattern", "foliage is for the parts of models; for ground, try `litter` or `grass`")
            );
        }
        (Some(pattern), None) => Finish::of(pattern),
        (None, Some(pictures)) => Finish { source: TextureSource::Pictures(pictures.into()), ..earlier },
        (None, None) => earlier,
    };
    let number = |key, limits, usual: f32| Ok::<_, Error>(table.number(key, limits)?.map_or(usual, |own| own as f32));
    Ok(Finish {
        size: number("size", 0.05..=200.0, usual.size)?,
        is_shuffled: table.flag("shuffle")?.unwrap_or(usual.is_shuffled),
        grass: number("grass", 0.0..=2.0, usual.grass)?,
        crags: number("crags", 0.0..=1.0, usual.crags)?,
        ..usual
    })
}

/// Only their headers are checked, since most commands never draw them.
fn pictures(loader: &mut Loader, material: &Table, folder: &str) -> Result<Option<Pictures>, Error> {
    if material.is_text("textures") {
        return Err(
            material.error("textures", "`textures` is a table, such as { colour = \"a.png\", normal = \"b.png\" }")
        );
    }
    let table = material.section("textures", &["colour", "normal", "roughness", "height", "normal_format"])?;
    let mut file = |table: &Table, key: &str| {
        let Some(written) = table.text(key)? else { return Ok(None) };
        let (name, path) = loader.source(&format!("{folder}{written}"));
        let file = loader.read(&name, MAX_PICTURE_BYTES).and_then(|bytes| {
            let file = PictureFile { name: path.display().to_string(), bytes: bytes.into() };
            file.side().map(|_| file).map_err(Error::texture)
        });
        file.map(Some).map_err(|error| table.error(key, error.to_string()))
    };
    if !material.has("textures") {
        return Ok(None);
    }
    Ok(Some(Pictures {
        colour: table.required("colour", &mut file)?,
        normal: file(&table, "normal")?,
        roughness: file(&table, "roughness")?,
        height: file(&table, "height")?,
        is_green_down: table.choice("normal_format", &[("opengl", false), ("directx", true)])?.unwrap_or(false),
    }))
}

/// In linear RGB.
pub fn colour(table: &Table, key: &str) -> Result<Option<Vec3>, Error> {
    let Some(text) = table.text(key)? else { return Ok(None) };
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
    let colour = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(linear_from_srgb);
    colour.map(Some).ok_or_else(|| table.error(key, format!("`{key}` must be written like \"#7a9a52\"")))
}

pub fn material(table: &Table, key: &str, materials: &Materials) -> Result<Option<MaterialId>, Error> {
    table.text(key)?.map(|name| material_named(table, key, name, materials)).transpose()
}

pub fn material_named(table: &Table, key: &str, name: &str, materials: &Materials) -> Result<MaterialId, Error> {
    materials.find(name).ok_or_else(|| {
        let known: Vec<_> = materials.list().iter().map(|material| material.name.as_str()).collect();
        table.error(
            key,
            format!("{} A `[materials.NAME]` table with a `colour` adds one.", text::unknown("material", name, &known)),
        )
    })
}
