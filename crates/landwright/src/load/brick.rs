//! A brick's file.

use glam::{DVec2, DVec3, IVec2, Vec2};
use landwright_bricks::{
    Brick, BrickMarker, BrickProp, BrickSolid, Footprint, Form, Kit, MAX_BRICK_SIDE, Shape, Stroke,
};

use super::kit::{KIT_METRES, set_pair};
use super::table::Table;
use super::{Limits, Loader, interior, material, models, scenery, solids};
use crate::Error;

const KEYS: &[&str] = &[
    "name",
    "set",
    "transition",
    "shape",
    "tags",
    "weight",
    "size",
    "mask",
    "corners",
    "heights",
    "heightmap",
    "height_range",
    "mesh",
    "wall",
    "paint",
    "solid",
    "prop",
    "marker",
];
/// A place on the largest brick of the largest cells.
const PLACES: Limits = -1e6..=1e6;

/// `faults` gets each way in which the brick breaks its template.
pub fn read(
    loader: &mut Loader,
    root: &Table,
    stem: &str,
    kit: &Kit,
    faults: &mut Vec<String>,
) -> Result<Brick, Error> {
    root.allow(KEYS)?;
    let mut brick = outline(root, root.text("name")?.unwrap_or(stem), kit)?;
    let tidy = |tag: &str| tag.split('=').map(str::trim).collect::<Vec<_>>().join("=").to_lowercase();
    brick.tags = root.texts("tags")?.into_iter().flatten().map(tidy).collect();
    brick.weight = root.number("weight", 0.0..=1e6)?.unwrap_or(1.0) as f32;
    brick.wall = interior::typed(root, "wall")?;
    interior::read_surface(loader, root, kit, &mut brick)?;
    for table in root.tables("paint")? {
        table.allow(&["material", "points", "radius"])?;
        let points = table.required("points", |table, key| table.rows(key, Some(2), PLACES))?;
        brick.strokes.push(Stroke {
            material: table.required("material", |table, key| material(table, key, &loader.world.materials))?,
            points: points.iter().map(|point| DVec2::from_slice(point).as_vec2()).collect(),
            radius: solids::length(&table, "radius")? as f32,
        });
    }
    let meshed = std::mem::take(&mut brick.solids);
    for table in root.tables("solid")? {
        brick.solids.push(solid(loader, &table)?);
    }
    for table in root.tables("prop")? {
        brick.props.push(prop(loader, &table, brick.footprint.size.as_vec2() * kit.cell_size())?);
    }
    for table in root.tables("marker")? {
        table.allow(&["name", "at"])?;
        let (at, height) = place(&table, "at")?;
        brick.markers.push(BrickMarker { name: table.required("name", Table::text)?.into(), at, height });
    }
    let source = ["heightmap", "mesh"].into_iter().find(|key| root.has(key));
    for (part, fault) in brick.faults(kit.cell_size(), source.is_some()) {
        let key = source.filter(|_| !root.has(part)).unwrap_or(part);
        faults.push(format!("{}: brick `{}` breaks its template: {fault}", root.place(key), brick.name));
    }
    brick.solids.splice(0..0, meshed);
    Ok(brick)
}

/// The brick with its sets and its footprint.
fn outline(root: &Table, name: &str, kit: &Kit) -> Result<Brick, Error> {
    let generated = kit.brick_named(name).map(|id| kit.brick(id));
    if let Some(sets) = set_pair(root, "transition", kit.sets())? {
        if let Some(key) = ["set", "size", "mask", "corners"].into_iter().find(|key| root.has(key)) {
            return Err(root.error(key, format!("a brick of a transition is one cell, and takes no `{key}`")));
        }
        let number = root.required("shape", |table, key| table.whole(key, 0..=Shape::COUNT as u64 - 1))?;
        let shape = Shape::numbered(number as u8).expect("its range was checked");
        if kit.transition(sets).sets != sets {
            let [first, second] = kit.transition(sets).sets.map(|set| &kit.set(set).name);
            return Err(root.error(
                "transition",
                format!("the shapes of this transition are numbered for [\"{first}\", \"{second}\"], in that order"),
            ));
        }
        if generated.is_some_and(|generated| generated.transition != Some((sets, shape))) {
            return Err(root.error("name", format!("`{name}` is the name of a set, or of another shape")));
        }
        return Ok(Brick::of_transition(name.into(), sets, shape));
    }
    if generated.is_some() {
        return Err(root.error("name", format!("`{name}` is the name of a set or of a transition's brick")));
    }
    let find = |key, name| kit.find_set(name).map_err(|cause| root.error(key, cause));
    let mut brick = Brick::new(name.into(), find("set", root.required("set", Table::text)?)?, footprint(root)?);
    if let Some(rows) = root.texts("corners")? {
        let size = (brick.footprint.size + 1).as_usizevec2();
        if rows.len() != size.y || rows.iter().any(|row| row.split_whitespace().count() != size.x) {
            return Err(root.error(
                "corners",
                format!("`corners` must be {} texts, each of {} sets with spaces between", size.y, size.x),
            ));
        }
        brick.corners = rows
            .iter()
            .flat_map(|row| row.split_whitespace())
            .map(|name| find("corners", name))
            .collect::<Result<_, _>>()?;
    }
    Ok(brick)
}

fn footprint(root: &Table) -> Result<Footprint, Error> {
    let size = root.wholes("size", "[columns, rows]", 1..=MAX_BRICK_SIDE)?.map(IVec2::from);
    let Some(rows) = root.letters("mask")? else {
        let size = size.unwrap_or(IVec2::ONE);
        return Ok(Footprint { size, covered: vec![true; size.element_product() as usize] });
    };
    let (letters, drawn) = (rows.concat(), IVec2::new(rows.first().map_or(0, Vec::len) as i32, rows.len() as i32));
    let is_sound = rows.iter().all(|row| row.len() == rows[0].len())
        && letters.contains(&'#')
        && letters.iter().all(|letter| "#.".contains(*letter))
        && size.is_none_or(|size| size == drawn)
        && drawn.max_element() <= MAX_BRICK_SIDE;
    let cause = format!(
        "`mask` must be equal rows of `#` for the brick's cells and `.` for others, as large as `size` and at most {MAX_BRICK_SIDE} a side"
    );
    is_sound
        .then(|| Footprint { size: drawn, covered: letters.iter().map(|letter| *letter == '#').collect() })
        .ok_or_else(|| root.error("mask", cause))
}

fn solid(loader: &Loader, table: &Table) -> Result<BrickSolid, Error> {
    const TUBE_KEYS: &[&[&str]] = &[solids::COMMON_KEYS, &["points"]];
    let kinds: Vec<_> =
        solids::KINDS.iter().map(|(name, keys, _)| (*name, *keys)).chain([("tube", TUBE_KEYS)]).collect();
    let keys = table.required("kind", |table, key| table.choice(key, &kinds))?.concat();
    table.allow(
        &keys.into_iter().filter(|key| *key != "sharp").chain(["kind", "roughness", "floor"]).collect::<Vec<_>>(),
    )?;
    let solids = if table.text("kind")?.is_some_and(|kind| kind.eq_ignore_ascii_case("tube")) {
        let points = table.required("points", |table, key| table.rows(key, Some(4), KIT_METRES))?;
        if points.len() < 2 || points.iter().any(|point| point[3] <= 0.0) {
            return Err(table.error("points", "`points` must be two or more of [x, y, z, radius], with radii above 0"));
        }
        let capsule =
            |[a, b]: &[Vec<f64>; 2]| solids::capsule(DVec3::from_slice(a), DVec3::from_slice(b), a[3].midpoint(b[3]));
        points.array_windows().map(capsule).collect()
    } else {
        vec![solids::solid(table)?]
    };
    Ok(BrickSolid {
        forms: solids.into_iter().map(Form::Simple).collect(),
        blend: solids::blend(table)?,
        material: material(table, "material", &loader.world.materials)?,
        roughness: table.number("roughness", 0.0..=100.0)?.unwrap_or(0.0) as f32,
        floor: table.number("floor", KIT_METRES)?.map(|metres| metres as f32),
    })
}

fn prop(loader: &Loader, table: &Table, size: Vec2) -> Result<BrickProp, Error> {
    let (model, scale) =
        (models::named(loader, table, "model", table.required("model", Table::text)?)?, scenery::scale(table)?);
    scenery::check_reach(loader, table, model, scale)?;
    if !table.has("from") {
        table.allow(&["model", "at", "turn", "scale"])?;
        let (at, height) = place(table, "at")?;
        return Ok(BrickProp { model, at, height, turn: scenery::turn(table)?, scale, length: None });
    }
    table.allow(&["model", "from", "to", "scale"])?;
    let ((from, height), (to, _)) = (place(table, "from")?, place(table, "to")?);
    if let Some((key, _)) =
        [("from", from), ("to", to)].into_iter().find(|(_, end)| end.clamp(Vec2::ZERO, size) != *end)
    {
        return Err(table.error(key, format!("`{key}` lies outside the brick, which is {} × {} m", size.x, size.y)));
    }
    let turn = libm::atan2f(from.y - to.y, to.x - from.x).to_degrees();
    Ok(BrickProp { model, at: from.midpoint(to), height, turn, scale, length: Some(from.distance(to).max(0.01)) })
}

fn place(table: &Table, key: &str) -> Result<(Vec2, Option<f32>), Error> {
    scenery::coordinates(table, key, PLACES).map(|place| (place.at.as_vec2(), place.height.map(|metres| metres as f32)))
}
