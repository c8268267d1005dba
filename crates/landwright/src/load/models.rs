//! The `[models.NAME]` tables.

use glam::{DVec3, Vec3};
use landwright_formats::text::unknown;
use landwright_look::{Part, Pattern, Shape, Trim};

use super::table::Table;
use super::{Loader, colour, solids, with_root};
use crate::{Error, Model, Obstacle};

pub fn add_starters(loader: &mut Loader) {
    let text = include_bytes!("../../worlds/models.toml");
    with_root(loader.files, "models.toml", text, &[], |root| add_all(loader, root, ""))
        .expect("the starter models are valid");
}

/// Each replaces any earlier model of its name. Files are relative to `folder`.
pub fn add_all(loader: &mut Loader, root: &Table, folder: &str) -> Result<(), Error> {
    let all = root.table("models")?;
    for name in all.keys() {
        let model = read(loader, &all.section(name, &["file", "solid", "parts"])?, name, folder)?;
        let models = &mut loader.scenery.models;
        match models.iter_mut().find(|earlier| earlier.name.eq_ignore_ascii_case(name)) {
            Some(earlier) => *earlier = model,
            None => models.push(model),
        }
    }
    Ok(())
}

pub fn named(loader: &Loader, table: &Table, key: &str, name: &str) -> Result<usize, Error> {
    let names: Vec<_> = loader.scenery.models.iter().map(|model| model.name.as_str()).collect();
    names
        .iter()
        .position(|own| own.eq_ignore_ascii_case(name))
        .ok_or_else(|| table.error(key, unknown("model", name, &names)))
}

fn read(loader: &mut Loader, table: &Table, name: &str, folder: &str) -> Result<Model, Error> {
    let is_solid = table.flag("solid")?.unwrap_or(true);
    let (mesh, file) = loader.mesh_file(table, "file", folder)?.unzip();
    let mut model = Model { name: name.into(), mesh: mesh.unwrap_or_default(), file, ..Model::default() };
    if table.has("file") && is_solid {
        model.obstacles.push(Obstacle { bounds: model.mesh.bounds(), is_round: false });
    }
    for part in table.tables("parts")? {
        part.allow(&["shape", "size", "at", "colour", "pattern", "trim", "solid"])?;
        let shape = part.required("shape", |table, key| table.choice(key, Shape::ALL))?;
        let at = DVec3::from(part.numbers("at", "[x, y, z]", -1000.0..=1000.0)?.unwrap_or_default()).as_vec3();
        let size = solids::size(&part)?.as_vec3();
        let (colour, pattern) =
            (colour(&part, "colour")?.unwrap_or(Vec3::splat(0.3)), part.choice("pattern", Pattern::ALL)?);
        let trims = part.choices("trim", Trim::ALL)?;
        if !trims.is_empty() && !matches!(shape, Shape::Box | Shape::Cylinder) {
            return Err(part.error("trim", "only a box or a cylinder has walls to fit a `trim` to"));
        }
        model.add_part(Part { shape, at, size, colour, pattern, trims });
        if part.flag("solid")?.unwrap_or(is_solid) {
            let bounds = [at - size * Vec3::new(0.5, 0.0, 0.5), at + size * Vec3::new(0.5, 1.0, 0.5)];
            model.obstacles.push(Obstacle { bounds, is_round: shape.is_round() });
        }
    }
    model.bounds = model.mesh.bounds();
    if model.mesh.triangles.is_empty() {
        return Err(table.error("file", "a model needs a `file`, or `parts` of over a millimetre"));
    }
    if let reach @ 1000.001.. = model.reach(Vec3::ONE) {
        let cause = format!("this model reaches {reach:.0} m from its origin, and may reach 1,000 m; is it in metres?");
        return Err(table.error(if table.has("file") { "file" } else { "parts" }, cause));
    }
    Ok(model)
}
