//! A world: its field, settings and materials.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;
use landwright_bricks::Bricks;
use landwright_field::math::named_seed;
use landwright_field::{Change, Field, Layer, MAX_COORDINATE, Rect, Surface};

use crate::files::WORLD_FILE;
use crate::load::KitFiles;
use crate::scenery::Scenery;
use crate::{CostModel, Error, FileSource, Folder, Import, Materials, Override, Settings, load};

/// How far the default region of an endless world reaches from the origin, in metres.
const DEFAULT_REACH: f64 = 1024.0;

/// A terrain. Cloning takes a cheap snapshot, and any number of threads can read one.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) field: Field,
    pub(crate) settings: Settings,
    pub(crate) materials: Materials,
    pub(crate) bricks: Option<Bricks>,
    pub(crate) cells: Option<crate::cells::Cells>,
    pub(crate) sculpting: Vec<crate::sculpt::Sculpted>,
    pub(crate) scenery: Arc<Scenery>,
    pub(crate) kit_files: Arc<KitFiles>,
    pub(crate) fingerprint: u64,
    pub(crate) notes: Vec<String>,
    pub(crate) sources: Vec<PathBuf>,
}

impl World {
    /// Opens a world's folder or its `world.toml`, or any file that [`Import`] reads, with defaults. Nothing is written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &[])
    }

    /// As [`World::open`], with some keys of `world.toml` replaced.
    pub fn open_with(path: impl AsRef<Path>, overrides: &[Override]) -> Result<Self, Error> {
        let path = path.as_ref();
        match folder_of(path)? {
            Some(folder) => {
                let _turn = folder.take_turn(std::fs::File::lock_shared);
                Self::load(&folder, overrides)
            }
            None => Import::new(path).draft(overrides)?.open(overrides),
        }
    }

    /// Reads a world from any source of files.
    pub fn load(files: &dyn FileSource, overrides: &[Override]) -> Result<Self, Error> {
        load::world(files, overrides, None)
    }

    /// The folder of the world at a path, which must not be a file to import.
    pub fn folder(path: impl AsRef<Path>) -> Result<PathBuf, Error> {
        editable_folder(path.as_ref()).map(|folder| folder.0)
    }

    /// Its layers.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// Its layers, to add a game's own.
    pub fn field_mut(&mut self) -> &mut Field {
        &mut self.field
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes its settings, or refuses them and changes nothing. The seed, the agent and the water level are
    /// built into the layers and scatter, so they take an [`Override`] when the world is opened.
    ///
    /// The budget is not checked, since only streaming needs it; see [`CostModel::check`].
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        let built_in = |settings: &Settings| (settings.seed, settings.agent, settings.water_level);
        if built_in(&settings) != built_in(&self.settings) {
            return Err(Error::refused(
                "the settings",
                "the seed, agent and water level change only when a world is opened",
            ));
        }
        CostModel::new(self).check_limits(&settings)?;
        self.field.bound_heights(settings.height_bounds);
        let least_ramp_width = settings.agent.least_ramp_width(settings.height_resolution);
        if let Some(bricks) =
            self.bricks.as_ref().filter(|bricks| bricks.settings().least_ramp_width != least_ramp_width)
        {
            self.put_bricks(
                bricks.with_settings(landwright_bricks::Settings { least_ramp_width, ..*bricks.settings() }),
            );
        }
        if !settings.has_same_ground(&self.settings) {
            self.fingerprint = named_seed(self.fingerprint, &format!("{settings:?}"));
        }
        self.settings = settings;
        Ok(())
    }

    /// Replaces its bricks, and their layer if it still has that.
    pub(crate) fn put_bricks(&mut self, bricks: Bricks) -> Option<Change> {
        self.bricks = Some(bricks.clone());
        let index = self.field.layers().iter().position(Layer::is_land)?;
        Some(self.field.splice(index..index + 1, vec![Layer::land(bricks)]))
    }

    /// Its materials.
    pub fn materials(&self) -> &Materials {
        &self.materials
    }

    /// Its materials, to add a game's own.
    pub fn materials_mut(&mut self) -> &mut Materials {
        &mut self.materials
    }

    /// Its kit and painted map, if it has a `bricks` layer.
    pub fn bricks(&self) -> Option<&Bricks> {
        self.bricks.as_ref()
    }

    /// A hash of every override and file that it was read from, but for the painted map.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The name of a surface's strongest material.
    pub fn material_name(&self, surface: &Surface) -> &str {
        let strongest = surface.shares().min_by_key(|(_, weight)| std::cmp::Reverse(*weight));
        let material = strongest.and_then(|(id, _)| self.materials.list().get(usize::from(id)));
        material.map_or("", |material| &material.name)
    }

    /// What was assumed while reading its files, a line each, for the user to confirm.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The heightmaps and images that it was made from.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The area to show when none is asked for: all of a bounded world, or 2,048 m square around
    /// the origin of an endless one.
    pub fn default_area(&self) -> Rect {
        let extent = self.field.extent();
        if extent.is_finite() { extent } else { Rect::around(DVec2::ZERO, DEFAULT_REACH) }
    }

    /// The area in which the finest level can have triangles, with its rim.
    pub(crate) fn queried_area(&self) -> Rect {
        self.field.extent().padded(2.0 * self.cell_size(0)).intersection(Rect::around(DVec2::ZERO, MAX_COORDINATE))
    }

    /// Metres between lattice points at a level of detail. Level 0 is the finest.
    pub fn cell_size(&self, level: u32) -> f64 {
        self.settings.height_resolution * f64::from(1 << level.min(crate::MAX_LEVEL))
    }
}

/// The folder of the world at `path`, or `None` if that is a file to import.
fn folder_of(path: &Path) -> Result<Option<Folder>, Error> {
    let folder = match path.parent() {
        _ if path.metadata().map_err(Error::io(path))?.is_dir() => path,
        Some(folder) if path.ends_with(WORLD_FILE) => folder,
        _ => return Ok(None),
    };
    if !folder.join(WORLD_FILE).exists() {
        return Err(Error::refused(folder, "not a world, since it has no world.toml; `landwright new` makes one"));
    }
    Ok(Some(Folder(folder.into())))
}

pub(crate) fn editable_folder(path: &Path) -> Result<Folder, Error> {
    folder_of(path)?
        .ok_or_else(|| Error::refused(path, "only a world's folder can be changed; `landwright import` makes one"))
}
