//! A brick's surface: typed as a grid, or taken from a heightmap or a mesh.

use glam::{DVec2, DVec3, Vec3Swizzles};
use landwright_bricks::{Brick, BrickSolid, Form, Kit, Patch, Voxels};
use landwright_field::VolumeBlend;
use landwright_formats::{MeshFile, RawLayout};

use super::Loader;
use super::kit::KIT_METRES;
use super::table::Table;
use crate::Error;
use crate::heights::{Requested, Scaling};
use crate::pierce::pierce;

/// A mesh is sampled this often along each cell, and at most twice that along the brick.
const MESH_STEPS: i32 = 128;

/// The share of a brick's width that a mesh takes if it is not land.
const OBJECT_SHARE: f64 = 0.7;
/// How many times as tall as the brick is long a mesh is made at most.
const TALLEST: f64 = 3.0;

pub fn typed(table: &Table, key: &str) -> Result<Option<Patch>, Error> {
    let Some(rows) = table.rows(key, None, KIT_METRES)? else { return Ok(None) };
    if rows.len() < 2 || rows[0].len() < 2 {
        return Err(table.error(key, format!("`{key}` needs at least two rows of two numbers")));
    }
    let values: Vec<_> = rows.iter().flatten().map(|metres| *metres as f32).collect();
    Ok(Some(Patch::new([rows[0].len(), rows.len()], &values)))
}

pub fn read_surface(loader: &mut Loader, root: &Table, kit: &Kit, brick: &mut Brick) -> Result<(), Error> {
    if let Some(second) = ["heights", "heightmap", "mesh"].into_iter().filter(|key| root.has(key)).nth(1) {
        return Err(root.error(second, "a brick takes only one of `heights`, `heightmap` and `mesh`"));
    }
    let folder = format!("{}/", loader.world.kit_files.folder);
    let metres = brick.footprint.size.as_dvec2() * f64::from(kit.cell_size());
    brick.surface = typed(root, "heights")?;
    if let Some(name) = root.text("heightmap")? {
        let range = root.numbers("height_range", "[low, high]", KIT_METRES)?;
        let surface = from_heightmap(loader, &format!("{folder}{name}"), range, metres);
        brick.surface = Some(surface.map_err(|error| root.error("heightmap", error.to_string()))?);
    }
    if let Some((mesh, _)) = loader.mesh_file(root, "mesh", &folder)? {
        let steps = MESH_STEPS * brick.footprint.size.max_element().min(2);
        let (surface, rest) = from_mesh(&mesh, metres, steps).map_err(|cause| root.error("mesh", cause))?;
        brick.surface = Some(surface);
        brick.solids.extend(rest.map(|voxels| BrickSolid {
            forms: vec![Form::Sampled(voxels)],
            blend: VolumeBlend::Add { fillet: 0.0 },
            material: None,
            roughness: 0.0,
            floor: None,
        }));
    }
    Ok(())
}

fn from_heightmap(loader: &mut Loader, name: &str, range: Option<[f64; 2]>, metres: DVec2) -> Result<Patch, Error> {
    let (name, path) = loader.source(name);
    let file = loader.height_file(&name, &path, RawLayout::default())?;
    if file.size.contains(&1) {
        return Err(Error::refused(path, "a brick needs at least two rows of two samples"));
    }
    let spacing = Some([0, 1].map(|axis| metres[axis] / (file.size[axis] - 1) as f64));
    let to_metres = Scaling::new(&path, &file, Requested { spacing, range, scale: None, lift: None })?.metres(&file);
    let heights: Vec<_> = file.values.iter().map(|value| to_metres(*value) as f32).collect();
    let level = border_level(file.size, &heights).unwrap_or_else(|| to_metres(file.value_range[0]) as f32);
    Ok(levelled(file.size, &heights, level))
}

/// The ground of a mesh, and whatever stands clear above that. A piece of land is stretched to fill
/// the brick. Anything else keeps its proportions, and stands in the middle.
fn from_mesh(mesh: &MeshFile, metres: DVec2, steps: i32) -> Result<(Patch, Option<Voxels>), &'static str> {
    let [low, high] = mesh.bounds().map(|corner| corner.as_dvec3());
    let cell = metres.max_element() / f64::from(steps);
    let last = (metres / cell).round().max(DVec2::ONE);
    // It is a hair too large, so that the outermost samples meet it.
    let [across, down] = ((last + 0.002) / (high - low).xz()).to_array();
    let least = across.min(down).min(TALLEST * f64::from(steps) / (high.y - low.y));
    let size = (last + 1.0).as_usizevec2().to_array();
    let sample = |scale: DVec3| {
        let mut crossings = vec![Vec::new(); size[0] * size[1]];
        let (base, middle) = (low.midpoint(high).with_y(low.y), DVec3::new(last.x, 0.0, last.y) / 2.0);
        for triangle in mesh.triangles.iter().filter(|_| scale.is_finite()) {
            let triangle = triangle.map(|corner| (corner.as_dvec3() - base) * scale + middle);
            let looks_up = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).y > 0.0;
            pierce(triangle, last.as_i64vec2(), |column, height| {
                crossings[column.y as usize * size[0] + column.x as usize].push(((height * cell) as f32, looks_up));
            });
        }
        crossings.into_iter().map(solid_spans).collect::<Vec<_>>()
    };
    let filling = sample(DVec3::new(across, least, down));
    let lowest_tops: Vec<_> = filling.iter().map(|spans| spans.last().map_or(f32::NAN, |span| span[1])).collect();
    if lowest_tops.iter().all(|top| top.is_nan()) {
        return Err("no face of the mesh looks up; Y must be up, and its normals may be inside out");
    }
    // The walls of a building reach its outline too, but they stand far above its base, or it is far from the brick's shape.
    let is_land =
        |level: &f32| f64::from(*level) < 0.3 * metres.min_element() && across.max(down) < 2.5 * across.min(down);
    let (mut spans, level) = match border_level(size, &lowest_tops).filter(is_land) {
        Some(level) => (filling, level),
        None => (sample(DVec3::splat(OBJECT_SHARE * least)), 0.0),
    };
    let take_ground = |spans: &mut Vec<[f32; 2]>| {
        spans.pop_if(|span| span[0] <= level + cell as f32).map_or(f32::NAN, |span| span[1])
    };
    let ground: Vec<_> = spans.iter_mut().map(take_ground).collect();
    let mut rest = Vec::new();
    for (index, own) in spans.iter().enumerate() {
        let column = [(index % size[0]) as i32, (index / size[0]) as i32];
        rest.extend(own.iter().map(|span| (column, span.map(|height| height - level))));
        // What stands beside an overhang joins it, so that the two meet without a step.
        let around = [index.wrapping_sub(1), index + 1, index.wrapping_sub(size[0]), index + size[0]];
        let roofed = around.into_iter().filter(|other| spans.get(*other).is_some_and(|spans| !spans.is_empty()));
        let floor = roofed.map(|other| if ground[other].is_nan() { level } else { ground[other] }).reduce(f32::min);
        if let Some(floor) = floor.filter(|floor| *floor < ground[index]) {
            rest.push((column, [floor - level - 2.0 * cell as f32, ground[index] - level]));
        }
    }
    Ok((levelled(size, &ground, level), Voxels::from_spans(cell as f32, &rest)))
}

/// The solid stretches of a column, highest first, from the heights of the faces that it crosses
/// and whether they look up. Shapes may overlap, and a sheet of ground needs no underside.
fn solid_spans(mut crossings: Vec<(f32, bool)>) -> Vec<[f32; 2]> {
    crossings.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let (mut spans, mut depth) = (Vec::<[f32; 2]>::new(), 0_u32);
    for (height, looks_up) in crossings {
        match (looks_up, depth, spans.last_mut()) {
            (true, 0, _) => spans.push([f32::MIN, height]),
            (false, 1, Some([bottom, _])) => *bottom = height,
            _ => {}
        }
        depth = if looks_up { depth + 1 } else { depth.saturating_sub(1) };
    }
    spans
}

/// The median height on the border, where that has any.
fn border_level([width, rows]: [usize; 2], heights: &[f32]) -> Option<f32> {
    let is_outer =
        |index: &usize| [0, width - 1].contains(&(index % width)) || [0, rows - 1].contains(&(index / width));
    let mut border: Vec<_> =
        (0..heights.len()).filter(is_outer).map(|index| heights[index]).filter(|own| !own.is_nan()).collect();
    border.sort_by(f32::total_cmp);
    border.get(border.len() / 2).copied().filter(|_| border.len() > width + rows)
}

/// Heights above `level`, which is also what voids get.
fn levelled(size: [usize; 2], heights: &[f32], level: f32) -> Patch {
    Patch::new(
        size,
        &heights.iter().map(|height| if height.is_nan() { 0.0 } else { height - level }).collect::<Vec<_>>(),
    )
}
