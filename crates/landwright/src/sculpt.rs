//! Sculpting a world, and keeping what was sculpted.
//!
//! ```
//! use landwright::Example;
//! use landwright::sculpt::{Command, Sculptor, Shape};
//!
//! let mut world = Example::Endless.draft().open(&[])?;
//! let mut sculptor = Sculptor::in_memory(&mut world);
//! let ground = world.ground(0.0, 0.0).unwrap().position;
//! let shape = Shape::Sphere { centre: ground.into(), radius: 4.0 };
//! sculptor.apply(&mut world, &Command::Dig { shape, material: None })?;
//! assert!(world.height(0.0, 0.0).unwrap() < ground.y - 3.8);
//! # Ok::<(), landwright::Error>(())
//! ```

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use landwright_field::{Change, EditLayer, Layer, Rect};
pub use landwright_sculpt::{
    Area, Command, FORMAT, MAX_BRUSH_SIZE, MAX_STAMP_SIDE, MAX_UNDO, SculptError, Shape, Stamp, Touch, UNREADABLE,
};
use landwright_sculpt::{Sculpt, SculptLayer, Session, Surroundings};

use crate::{Error, World};

/// The folder of a world that holds its layers of sculpting.
pub const FOLDER: &str = "sculpt";
/// The extension of a layer's file.
pub const EXTENSION: &str = "sqlite";

/// Edits one layer of sculpting: one of a world's own, a player's save, or one that has no file.
///
/// Each finished stroke is saved on another thread, and stays in memory until it has been. Dropping
/// a sculptor waits for that; only [`Sculptor::flush`] tells whether it worked.
pub struct Sculptor {
    session: Session,
    name: LayerName,
}

/// Tells a world's layers of sculpting apart.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LayerName {
    File(PathBuf),
    Memory(u64),
}

/// One of a world's layers of sculpting.
#[derive(Clone)]
pub(crate) struct Sculpted {
    name: LayerName,
    sculpt: Sculpt,
    source: Arc<dyn EditLayer>,
}

impl LayerName {
    /// Whether both are a world's own, which lie in the order of their names.
    fn goes_under(&self, other: &Self) -> bool {
        let (Self::File(own), Self::File(other)) = (self, other) else { return false };
        own.parent() == other.parent()
            && own.parent().is_some_and(|folder| folder.ends_with(FOLDER))
            && own.file_stem() < other.file_stem()
    }

    /// The same for every spelling of a path.
    pub(crate) fn of(path: &Path) -> Self {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let resolved = |folder: &Path| Some(folder.canonicalize().ok()?.join(absolute.strip_prefix(folder).ok()?));
        Self::File(absolute.ancestors().find_map(resolved).unwrap_or(absolute.clone()))
    }
}

impl Sculptor {
    /// Edits the layer in a file, which goes on top of the world unless it is one of the world's own.
    /// If there is no such file, the first stroke makes it, with the world's present resolution.
    pub fn open(world: &mut World, path: impl AsRef<Path>) -> Result<Self, Error> {
        let session = Session::open(path.as_ref(), world.cell_size(0))?;
        Ok(Self::lay(world, session, LayerName::of(path.as_ref())))
    }

    /// Edits a new layer on top of the world, which is never saved.
    pub fn in_memory(world: &mut World) -> Self {
        Self::in_memory_with_spacing(world, world.cell_size(0))
    }

    /// The same with a lattice of its own, as a client needs whose resolution is not the server's.
    ///
    /// # Panics
    /// If `metres` could not be a world's resolution.
    pub fn in_memory_with_spacing(world: &mut World, metres: f64) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        assert!(crate::Setting::HeightResolution.limits().contains(&metres), "{metres} m is no resolution");
        Self::lay(world, Session::in_memory(metres), LayerName::Memory(COUNT.fetch_add(1, Ordering::Relaxed)))
    }

    /// Carries out a command, or refuses it and changes nothing. `world` gets the layer as it then is.
    pub fn apply(&mut self, world: &mut World, command: &Command) -> Result<Change, Error> {
        let (seen, materials) = (self.seen_from(world), world.materials.names().collect::<Vec<_>>());
        let surroundings = Surroundings { field: &seen.field, materials: &materials };
        let change = world.guarded(|_| self.session.apply(command, &surroundings))??;
        self.lay_on(world);
        Ok(change)
    }

    /// The world as this layer's brushes meet it: without the layers that lie over it.
    pub fn seen_from(&self, world: &World) -> World {
        let (mut seen, layers) = (world.clone(), world.field.layers());
        let own = world.sculpting.iter().find(|layer| layer.name == self.name);
        if let Some(place) = own.and_then(|own| layers.iter().position(|layer| layer.has_edits(&own.source))) {
            seen.field.splice(place + 1..layers.len(), Vec::new());
        }
        seen
    }

    /// Puts the layer on another world, such as one that has been opened again.
    pub fn lay_on(&self, world: &mut World) {
        world.put_sculpt(self.name.clone(), self.session.sculpt().clone());
    }

    /// Metres between the layer's lattice points.
    pub fn spacing(&self) -> f64 {
        self.session.sculpt().spacing()
    }

    /// How many strokes can be undone, and how many redone.
    pub fn depths(&self) -> [usize; 2] {
        self.session.depths()
    }

    /// The layer within an area, as bytes for a player who joins late. It is refused in the middle of a stroke.
    pub fn region(&self, area: Rect) -> Result<Vec<u8>, Error> {
        Ok(self.session.region(area)?)
    }

    /// Makes the layer equal to another's within the area of its [`Sculptor::region`]. Earlier strokes can then no longer be undone.
    pub fn take_region(&mut self, world: &mut World, bytes: &[u8]) -> Result<Change, Error> {
        let change = self.session.take_region(bytes)?;
        self.lay_on(world);
        Ok(change)
    }

    /// Whether every finished stroke is on disk. After an error they are still in memory, and the next stroke or flush tries again.
    pub fn is_saved(&self) -> Result<bool, Error> {
        Ok(self.session.is_saved()?)
    }

    /// Waits until every finished stroke is on disk.
    pub fn flush(&mut self) -> Result<(), Error> {
        Ok(self.session.flush()?)
    }

    /// Limits the memory of the edits that are also in the file. The default is 64 MiB.
    pub fn set_cache_bytes(&self, bytes: usize) {
        self.session.set_cache_bytes(bytes);
    }

    fn lay(world: &mut World, session: Session, name: LayerName) -> Self {
        let sculptor = Self { session, name };
        sculptor.lay_on(world);
        sculptor
    }
}

impl World {
    /// Puts a saved layer on top, to be read and not edited.
    pub fn add_save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        self.fingerprint ^= crate::load::file_stamp(path).map_err(Error::io(path))?;
        self.put_sculpt(LayerName::of(path), Sculpt::open(path)?);
        Ok(())
    }

    /// Reads all its sculpting, which otherwise happens only where that is needed, and refuses any that is damaged.
    pub fn verify_sculpting(&self) -> Result<usize, Error> {
        Ok(self.sculpting.iter().map(|layer| layer.sculpt.verify()).sum::<Result<_, _>>()?)
    }

    /// Replaces the layer of that name, or else puts it on top.
    pub(crate) fn put_sculpt(&mut self, name: LayerName, sculpt: Sculpt) {
        let source: Arc<dyn EditLayer> = Arc::new(SculptLayer::new(sculpt.clone(), self.materials.names()));
        let old = self.sculpting.iter().position(|layer| layer.name == name).map(|index| self.sculpting.remove(index));
        let layers = self.field.layers();
        let place = old.and_then(|old| layers.iter().position(|layer| layer.has_edits(&old.source)));
        let place = place.map(|place| place..place + 1).unwrap_or_else(|| {
            let later = self.sculpting.iter().filter(|other| name.goes_under(&other.name));
            let place = later.filter_map(|other| layers.iter().position(|layer| layer.has_edits(&other.source))).min();
            place.map_or(layers.len()..layers.len(), |place| place..place)
        });
        self.field.splice(place, vec![Layer::edits(source.clone())]);
        self.sculpting.push(Sculpted { name, sculpt, source });
    }
}

impl fmt::Debug for Sculpted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(out)
    }
}

/// A stamp from the first channel of a PNG or JPEG picture.
pub fn read_stamp(path: impl AsRef<Path>) -> Result<Stamp, Error> {
    let path = path.as_ref();
    let bytes = crate::files::read_file(path, 256 << 20).map_err(Error::io(path))?;
    let picture = landwright_formats::Picture::decode(&bytes).map_err(Error::decode(path))?;
    Ok(Stamp { size: picture.size, values: picture.into_weights().swap_remove(0), turn: 0.0 })
}
