//! Making a world from a NeL Ligo map. The bricks' own geometry is in other files, so each gets a
//! stand-in of its name, and is pinned where the map has it.

mod kit;
mod layout;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use landwright_bricks::{Cell, Edge, EdgeChoice, Map, Pin};
use landwright_formats::ligo::{self, Land, Profile};
use layout::Layout;

use crate::files::read_file;
use crate::{Draft, Error, Import, load};

/// Enough for the largest map as XML.
const MAX_LAND_BYTES: u64 = 1 << 30;
const MAX_PROFILE_BYTES: u64 = 1 << 20;

/// The profiles that were found, by their files' stems in lower case.
#[derive(Default)]
struct Profiles {
    materials: BTreeMap<String, Profile>,
    transitions: BTreeMap<String, [Profile; 4]>,
}

pub fn draft(import: &Import) -> Result<Draft, Error> {
    let Import { file, profiles, .. } = import;
    let bytes = read_file(file, MAX_LAND_BYTES).map_err(Error::io(file))?;
    let land = Land::decode(&bytes).map_err(Error::decode(file))?;
    let layout = Layout::new(&land).map_err(|cause| Error::refused(file, cause))?;

    let [x, z] = [land.min[0], -land.min[1] - land.size[1] as i32].map(|cells| f64::from(cells) * ligo::CELL_SIZE);
    let mut draft = Draft::from_toml(&format!(
        "# Lengths are metres: X east, Y up, Z south. The origin is the map's north-west corner, at x {x}, y {} in Ligo.\n{}",
        -z + 0.0,
        include_str!("../../worlds/ligo.toml")
    ));
    draft.is_users_text = false;
    let (files, notes) = kit::files(&layout, &Profiles::find(file, profiles, &layout)?);
    draft.notes.extend(notes.into_iter().map(|note| format!("{}: {note}", file.display())));
    for (name, text) in files {
        draft.files.origins.insert(name.clone(), format!("{} (as {name})", file.display()).into());
        draft.add_file(&name, text);
    }

    let blank = load::world(&draft.files, &[], None)?.bricks.expect("its world.toml has a bricks layer");
    let (kit, mut map) = (blank.kit(), Map::default());
    for (corner, set) in &layout.corners {
        map.put_set(Cell::from(*corner), kit.find_set(set).ok());
    }
    for (Edge { corner, axis }, cut) in &layout.cuts {
        map.edit_site(*corner, |site| site.edges[*axis as usize] = EdgeChoice { cut: Some(*cut), ramp: None });
    }
    for placement in &layout.placements {
        let brick = kit.brick_named(&placement.brick).expect("each brick has a stand-in");
        let pin = Pin { brick, at: placement.at, pose: placement.pose };
        blank.cells_of(pin).for_each(|cell| map.edit_site(cell, |site| site.pin = Some(pin)));
    }
    let unused: Vec<_> = map.cells().filter(|cell| map.site(*cell).pin.is_none()).collect();
    unused.into_iter().for_each(|cell| map.edit_site(cell, |site| site.is_hole = true));
    draft.add_map(&blank.with_map(map));
    Ok(draft)
}

impl Profiles {
    /// Reads those of the map's sets and transitions that lie beside it or in a `profiles` folder
    /// next to its own, and then any that are named, which take their place.
    fn find(map: &Path, named: &[PathBuf], layout: &Layout) -> Result<Self, Error> {
        let folder = map.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let nearby = [folder.join("../profiles"), folder.join("profiles"), folder.into()];
        let mut paths = BTreeMap::new();
        for source in nearby.iter().filter(|folder| folder.is_dir()).chain(named) {
            let entries = match source.metadata().map_err(Error::io(source))?.is_dir() {
                true => source.read_dir().map_err(Error::io(source))?.flatten().map(|entry| entry.path()).collect(),
                false => vec![source.clone()],
            };
            for path in entries {
                let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                let is_profile = name.ends_with(".ligotrans") || name.ends_with(".ligomat");
                if !is_profile && path == *source {
                    return Err(Error::refused(path, "a profile's name ends in .ligotrans or .ligomat"));
                }
                paths.insert(name, path);
            }
        }
        let bytes_of = |path: &Path| read_file(path, MAX_PROFILE_BYTES).map_err(Error::io(path));
        let mut found = Self::default();
        for (name, path) in &paths {
            let is_used = |set: &str| layout.sets.contains(set);
            match name.rsplit_once('.') {
                Some((set, "ligomat")) if is_used(set) => {
                    found
                        .materials
                        .insert(set.into(), ligo::material_edge(&bytes_of(path)?).map_err(Error::decode(path))?);
                }
                Some((pair, "ligotrans"))
                    if pair.split_once('-').is_some_and(|(a, b)| a != b && (is_used(a) || is_used(b))) =>
                {
                    found
                        .transitions
                        .insert(pair.into(), ligo::transition_edges(&bytes_of(path)?).map_err(Error::decode(path))?);
                }
                _ => {}
            }
        }
        Ok(found)
    }
}
