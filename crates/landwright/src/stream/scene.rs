//! A world with its checked settings, and the cells that it is streamed in.

use glam::{DVec3, I64Vec2, I64Vec3, Vec3Swizzles};
use landwright_field::{Aabb, CHUNK_CELLS, Rect, indices_between};

use crate::{CostModel, Error, Ranges, World, scatter};

/// All that a plan or a job needs to know, as it was when that began.
pub struct Scene {
    pub world: World,
    pub ranges: Ranges,
    /// Counts the changes after which nothing that was loaded holds.
    pub generation: u64,
    /// Counts the edits.
    pub revision: u64,
    /// The budget, less what a renderer's images take.
    pub budget_bytes: f64,
    pub has_props: bool,
    extent: Aabb,
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// The eight chunks of this level that take the place of one of the next. Such a cell has that chunk's index.
    Brood(u32),
    Collider,
    /// These lie in one plane, at a y of 0.
    Props,
    /// The large props of a wider square, likewise.
    Forest,
}

/// Colliders are handed over apart from all else, so that they never wait for a slow upload.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Physics,
    Drawing,
}

impl Lane {
    pub const ALL: [Self; 2] = [Self::Physics, Self::Drawing];
}

impl Kind {
    pub fn has_props(self) -> bool {
        matches!(self, Self::Props | Self::Forest)
    }

    pub fn lane(self) -> Lane {
        if self == Self::Collider { Lane::Physics } else { Lane::Drawing }
    }
}

/// The unit of loading and of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub kind: Kind,
    pub index: I64Vec3,
}

/// The cells above and below one another, which share their 2D work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    pub kind: Kind,
    pub index: I64Vec2,
}

impl Cell {
    pub fn brood(level: u32, index: I64Vec3) -> Self {
        Self { kind: Kind::Brood(level), index }
    }

    /// The indices of a brood's chunks, each with its [`eighth_bit`].
    pub fn eighths(self) -> impl Iterator<Item = (u8, I64Vec3)> {
        (0..8).map(move |slot| (1 << slot, self.index * 2 + I64Vec3::new(slot & 1, slot >> 1 & 1, slot >> 2)))
    }

    pub fn column(self) -> Column {
        Column { kind: self.kind, index: self.index.xz() }
    }
}

/// Tells a chunk from the seven others of its brood.
pub fn eighth_bit(chunk: I64Vec3) -> u8 {
    1 << (chunk & 1_i64).dot(I64Vec3::new(1, 2, 4))
}

/// The parents of a chunk and of all its neighbours. Entry `x + 2y + 4z` lies a step outwards along those axes.
pub fn enclosing(chunk: I64Vec3) -> impl Iterator<Item = I64Vec3> {
    let (parent, outwards) = (chunk >> 1_i64, (chunk & 1_i64) * 2 - 1);
    (0..8).map(move |steps| parent + outwards * I64Vec3::new(steps & 1, steps >> 1 & 1, steps >> 2))
}

/// How many tiles of props lie along a forest tile's side.
pub fn forest_side(world: &World) -> i64 {
    if world.cell_size(0) <= 1.0 { 4 } else { 1 }
}

impl Scene {
    pub fn new(world: World, generation: u64, revision: u64) -> Result<Self, Error> {
        let (model, rect) = world.guarded(|world| (CostModel::new(world), world.queried_area()))?;
        let settings = world.settings();
        let cost = model.check(settings)?;
        Ok(Self {
            ranges: settings.ranges(),
            generation,
            revision,
            budget_bytes: 1e6 * settings.budget_megabytes - cost.detail_bytes - cost.clipmap_bytes,
            has_props: world.has_props(),
            extent: Aabb { rect, span: settings.height_bounds },
            world,
        })
    }

    /// The level of the coarsest chunks, whose broods are the roots.
    pub fn top_level(&self) -> u32 {
        self.ranges.levels - 1
    }

    /// The cells of a lane for which nothing coarser can stand in.
    pub fn cover_kind(&self, lane: Lane) -> Kind {
        match lane {
            Lane::Physics => Kind::Collider,
            Lane::Drawing => Kind::Brood(self.top_level()),
        }
    }

    /// The side of a cell, in metres.
    pub fn width(&self, kind: Kind) -> f64 {
        match kind {
            Kind::Brood(level) => 2.0 * CHUNK_CELLS as f64 * self.world.cell_size(level),
            Kind::Collider => CHUNK_CELLS as f64 * self.world.cell_size(0),
            Kind::Props => scatter::tile_side(&self.world),
            Kind::Forest => scatter::tile_side(&self.world) * forest_side(&self.world) as f64,
        }
    }

    pub fn cube(&self, cell: Cell) -> Aabb {
        let width = self.width(cell.kind);
        Aabb::between(cell.index.as_dvec3() * width, (cell.index + 1).as_dvec3() * width)
    }

    pub fn area(&self, Column { kind, index }: Column) -> Rect {
        self.cube(Cell { kind, index: I64Vec3::new(index.x, 0, index.y) }).rect
    }

    /// Whether a cell lies clear of the world.
    pub fn is_void(&self, cell: Cell) -> bool {
        let [first, last] = self.cells_of_world(cell.kind);
        cell.index.cmplt(first).any() || cell.index.cmpgt(last).any()
    }

    /// The cells of the world within `radius` of a point, with their distances in their own widths.
    pub fn cells_near(&self, kind: Kind, point: DVec3, radius: f64) -> impl Iterator<Item = (Cell, f64)> + use<> {
        let ([first, last], width) = (self.cells_of_world(kind), self.width(kind));
        let (point, radius) = (if kind.has_props() { point.with_y(0.0) } else { point } / width, radius / width);
        let first = (point - radius).floor().as_i64vec3().max(first);
        let last = (point + radius).floor().as_i64vec3().min(last);
        let gap =
            move |axis: usize, index: i64| (index as f64 - point[axis]).max(point[axis] - index as f64 - 1.0).max(0.0);
        indices_between(first.xz(), last.xz()).flat_map(move |I64Vec2 { x, y: z }| {
            let across = gap(0, x).powi(2) + gap(2, z).powi(2);
            (first.y..=last.y).filter_map(move |y| {
                let distance = (across + gap(1, y).powi(2)).sqrt();
                (distance <= radius).then_some((Cell { kind, index: I64Vec3::new(x, y, z) }, distance))
            })
        })
    }

    /// The first and last cell that can hold anything.
    fn cells_of_world(&self, kind: Kind) -> [I64Vec3; 2] {
        let width = self.width(kind);
        // Ground reaches a few cells of the next level past the rim.
        let [first, last] =
            self.extent.padded(width / 8.0).corners().map(|corner| (corner / width).floor().as_i64vec3());
        if kind.has_props() { [first.with_y(0), last.with_y(0)] } else { [first, last] }
    }
}
