//! A kit's folder: `kit.toml`, and a file for each set, transition and brick.

use std::collections::BTreeMap;
use std::sync::Arc;

use landwright_bricks::{Bricks, Kit, MAX_SETS, Relief, Set, SetId, SetPaint, Settings, Transition};
use landwright_field::MaterialId;

use super::layers::{PAINT_KEYS, noise_heights, paint_rule};
use super::parts::{self, NOISE_KEYS};
use super::table::Table;
use super::{Limits, Loader, brick, check_format, map, material, materials, models};
use crate::Error;
use crate::map_file::is_symbol;

/// The keys of `[bricks]` in `world.toml`.
pub const BRICKS_KEYS: &[&str] = &["kit", "cell_size", "warp"];

const CELL_SIZES: Limits = 8.0..=1000.0;
/// The fewest samples along a cell with which the starter kit's cliffs are known to hold.
const LEAST_SAMPLES: f64 = 32.0;
/// Any height or length in a kit.
pub const KIT_METRES: Limits = -10_000.0..=10_000.0;

/// Where a kit came from.
#[derive(Clone, Debug, Default)]
pub struct KitFiles {
    /// Relative to the world, and empty if there is no kit.
    pub folder: String,
    /// The file of each brick that has one, by its name in lower case.
    pub bricks: BTreeMap<String, String>,
    pub faults: Vec<String>,
}

/// What `kit.toml` says, beside its materials and models.
pub struct Header {
    cell_size: f64,
    water_level: Option<f64>,
}

pub fn read_header(loader: &mut Loader, bricks: &Table) -> Result<Header, Error> {
    let written = bricks.text("kit")?.unwrap_or("kit").replace('\\', "/");
    let folder = Some(written.trim_end_matches('/')).filter(|folder| !folder.is_empty()).unwrap_or(".").to_owned();
    loader.world.kit_files = Arc::new(KitFiles { folder: folder.clone(), ..KitFiles::default() });
    loader.read_toml(&format!("{folder}/kit.toml"), |loader, root| {
        check_format(root)?;
        root.allow(&["format", "cell_size", "water_level", "materials", "models"])?;
        materials::add_all(loader, root, &format!("{folder}/"))?;
        models::add_all(loader, root, &format!("{folder}/"))?;
        let cell_size = root.required("cell_size", |table, key| table.number(key, CELL_SIZES))?;
        Ok(Header { cell_size, water_level: root.number("water_level", KIT_METRES)? })
    })
}

/// Reads the rest of the kit, and the map.
pub fn read(loader: &mut Loader, table: &Table, header: &Header) -> Result<(), Error> {
    let mut files = (*loader.world.kit_files).clone();
    let sets = read_sets(loader, &format!("{}/sets", files.folder))?;
    let defaults =
        ["rock", "gravel", "dirt"].map(|name| loader.world.materials.find(name).expect("a starter material"));
    let (mut transitions, mut paths) = (Vec::new(), Vec::new());
    for (_, path) in loader.files_in(&format!("{}/transitions", files.folder), "toml")? {
        transitions
            .push(loader.read_toml(&path, |loader, root| transition(loader, root, &sets, &transitions, defaults))?);
        paths.push(path);
    }
    let mut kit = Kit::new(header.cell_size as f32, sets, transitions, defaults)
        .map_err(|error| Error::refused(loader.files.locate(&paths[error.transition]), error.to_string()))?;

    let mut bricks = Vec::new();
    for (stem, path) in loader.files_in(&format!("{}/bricks", files.folder), "toml")? {
        bricks.push(loader.read_toml(&path, |loader, root| {
            let brick = brick::read(loader, root, &stem, &kit, &mut files.faults)?;
            match files.bricks.insert(brick.name.to_lowercase(), path.clone()) {
                Some(other) => Err(root.error("name", format!("{other} is also a brick named `{}`", brick.name))),
                None => Ok(brick),
            }
        })?);
    }
    bricks.into_iter().for_each(|brick| kit.add(brick));

    let crate::Settings { seed, agent, height_resolution, .. } = loader.world.settings;
    let settings = Settings {
        seed,
        cell_size: table.number("cell_size", CELL_SIZES)?.unwrap_or(header.cell_size),
        warp: table.number("warp", 0.0..=2.0)?.unwrap_or(1.0) as f32,
        agent_slope: agent.slope,
        least_ramp_width: agent.least_ramp_width(height_resolution),
    };
    if settings.cell_size < LEAST_SAMPLES * height_resolution {
        let advice = "so low cliffs may be rounded into slopes; `check --walk` finds any that are";
        loader.world.notes.push(format!(
            "{}: a cell has under {LEAST_SAMPLES} samples of `resolution.height`, {advice}",
            table.place("cell_size")
        ));
    }
    let blank = Bricks::new(Arc::new(kit), Default::default(), settings);
    let water = &mut loader.world.settings.water_level;
    *water = water.or(header.water_level.map(|level| level * blank.scale()));
    loader.world.bricks = Some(blank.with_map(map::read(loader, &blank)?));
    loader.world.kit_files = Arc::new(files);
    Ok(())
}

/// Lowest first.
fn read_sets(loader: &mut Loader, folder: &str) -> Result<Vec<Set>, Error> {
    let (files, mut sets) = (loader.files_in(folder, "toml")?, Vec::new());
    if !(1..=MAX_SETS).contains(&files.len()) {
        let cause = format!("a kit needs 1 to {MAX_SETS} sets, each a TOML file here, and has {}", files.len());
        return Err(Error::refused(loader.files.locate(folder), cause));
    }
    for (stem, path) in files {
        sets.push(loader.read_toml(&path, |loader, root| set(loader, root, &stem, &sets))?);
    }
    sets.sort_by(|a: &Set, b| a.height.total_cmp(&b.height));
    Ok(sets)
}

fn set(loader: &mut Loader, root: &Table, stem: &str, earlier: &[Set]) -> Result<Set, Error> {
    root.allow(&["name", "symbol", "height", "anchored", "border", "material", "relief", "paint"])?;
    let name = root.text("name")?.unwrap_or(stem);
    if earlier.iter().any(|other| other.name.to_lowercase() == name.to_lowercase()) {
        return Err(root.error("name", format!("another set is also named `{name}`")));
    }
    let symbol = root.text("symbol")?.map(|text| {
        let symbol = text.parse().ok().filter(|symbol| is_symbol(*symbol));
        symbol.ok_or_else(|| root.error("symbol", "`symbol` must be one letter or sign, but not `-` or a quote"))
    });
    let border: Vec<_> = root.list("border", KIT_METRES)?.into_iter().flatten().map(|metres| metres as f32).collect();
    if border.first().is_some_and(|first| *first != 0.0) || !border.iter().eq(border.iter().rev()) {
        return Err(root
            .error("border", "`border` must start with 0 and read the same backwards, so that bricks can be turned"));
    }
    let mut set = Set {
        name: name.into(),
        symbol: symbol.transpose()?,
        height: root.required("height", |table, key| table.number(key, KIT_METRES))? as f32 + 0.0,
        border: if border.iter().all(|metres| *metres == 0.0) { Vec::new() } else { border },
        is_anchored: root.flag("anchored")?.unwrap_or(false),
        material: material(root, "material", &loader.world.materials)?.unwrap_or(0),
        ..Set::default()
    };
    for table in root.tables("relief")? {
        table.allow(&[NOISE_KEYS, &["amplitude", "height", "inland"]].concat())?;
        let heights = noise_heights(loader, &table, "relief")?;
        set.relief.push(Relief { heights, inland: table.flag("inland")?.unwrap_or(false) });
    }
    for table in root.tables("paint")? {
        table.allow(&[PAINT_KEYS, &["mask"]].concat())?;
        set.paint.push(SetPaint { rule: paint_rule(loader, &table)?, mask: parts::mask(loader, &table)? });
    }
    Ok(set)
}

/// The two different sets that `key` names.
pub fn set_pair(table: &Table, key: &str, sets: &[Set]) -> Result<Option<[SetId; 2]>, Error> {
    let Some(names) = table.texts(key)? else { return Ok(None) };
    let find = |name: &&str| Set::find(sets, name).map_err(|cause| table.error(key, cause));
    match names.iter().map(find).collect::<Result<Vec<_>, _>>() {
        Ok(ids) if ids.len() == 2 && ids[0] != ids[1] => Ok(Some([ids[0], ids[1]])),
        Err(error) if names.len() == 2 => Err(error),
        _ => Err(table.error(key, format!("`{key}` must name two different sets, as in [\"plain\", \"plateau\"]"))),
    }
}

fn transition(
    loader: &Loader,
    root: &Table,
    sets: &[Set],
    earlier: &[Transition],
    mut materials: [MaterialId; 3],
) -> Result<Transition, Error> {
    root.allow(&["sets", "section", "roughness", "wall", "foot", "ramp", "ramp_width"])?;
    let [a, b] = root.required("sets", |table, key| set_pair(table, key, sets))?;
    if earlier.iter().any(|other| other.sets == [a, b] || other.sets == [b, a]) {
        return Err(root.error("sets", "another file already gives the transition between these sets"));
    }
    let rows = root.rows("section", Some(2), KIT_METRES)?.unwrap_or_default();
    let section: Vec<_> = rows.iter().map(|point| [point[0] as f32, point[1] as f32]).collect();
    let is_sound = |(first, last): (&[f32; 2], &[f32; 2])| first[1] == 0.0 && last[1] == 1.0;
    if !section.first().zip(section.last()).is_none_or(is_sound) || section.iter().any(|point| point[1].abs() > 4.0) {
        let cause = "`section` is points of [metres from the cut, share of the rise], whose shares run from 0 to 1 and stay within ±4";
        return Err(root.error("section", cause));
    }
    for (slot, key) in materials.iter_mut().zip(["wall", "foot", "ramp"]) {
        *slot = material(root, key, &loader.world.materials)?.unwrap_or(*slot);
    }
    Ok(Transition {
        sets: [a, b],
        section,
        roughness: root.number("roughness", 0.0..=2.0)?.unwrap_or(1.0) as f32,
        materials,
        ramp_width: root.number("ramp_width", 1.0..=*KIT_METRES.end())?.map(|metres| metres as f32),
    })
}
