//! The work of one job: some cells of one column.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use glam::{I64Vec2, I64Vec3};
use landwright_field::{Block, CHUNK_CELLS, Coats, Columns, Grid, Span, indices_between};
use landwright_mesh::NestedMesh;

use super::PropTile;
use super::scene::{Column, Kind, Scene, eighth_bit, forest_side};
use crate::chunks::Workbench;
use crate::{Collider, LayerError, Prop, World};

/// A job that has made this much leaves its other cells to later jobs.
const ENOUGH_BYTES: usize = 2 << 20;
/// About the most that a job makes, with a last cell of very rough ground.
pub const JOB_BYTES: usize = 4 * ENOUGH_BYTES;

/// What is asked of a job.
#[derive(Clone)]
pub struct Request {
    pub column: Column,
    pub layers: Vec<Layer>,
    /// What is known of [`Loaded::spans`], for a job that looks at only part of the column.
    pub spans: Vec<Span>,
}

/// One cell of a request.
#[derive(Clone)]
pub struct Layer {
    pub y: i64,
    /// What it held before an edit. Whatever comes out the same is kept, so that it is not sent again.
    pub old: Goods,
    /// A bit for each of its eighths that has to be made.
    pub stale: u8,
}

/// What a cell holds.
#[derive(Clone)]
pub enum Goods {
    /// Only the chunks that have triangles, or may get some at a seam.
    Brood(Vec<(I64Vec3, Arc<NestedMesh>)>),
    Collider(Arc<Collider>),
    Props(Arc<PropTile>),
    Nothing,
    /// A layer was faulty there.
    Failed,
}

#[derive(Default)]
pub struct Loaded {
    /// The column is all air or all solid outside these heights. `None` if finding them failed.
    pub spans: Option<Vec<Span>>,
    /// For the request's first layers, or for all.
    pub goods: Vec<Goods>,
    /// The first that came up.
    pub error: Option<LayerError>,
}

/// One level's columns for a chunk, with the two levels above.
struct Quarter<'a> {
    own: Columns<'a>,
    parent: Columns<'a>,
    spans: Vec<Span>,
    /// The grandparent's columns, and its own and its parent's paint, which only a chunk with a surface needs.
    rest: OnceCell<(Columns<'a>, [Coats; 2])>,
}

impl Goods {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Brood(chunks) => chunks.iter().map(|(_, nested)| nested.bytes()).sum(),
            Self::Collider(collider) => size_of_val(&collider.vertices[..]) + size_of_val(&collider.triangles[..]),
            Self::Props(tile) => size_of::<Prop>() * tile.props.len(),
            Self::Nothing | Self::Failed => 0,
        }
    }

    /// The most pieces that it can give.
    pub fn count(&self) -> usize {
        match self {
            Self::Brood(chunks) => chunks.len(),
            Self::Collider(_) | Self::Props(_) => 1,
            Self::Nothing | Self::Failed => 0,
        }
    }
}

impl Request {
    /// `None` if it was no longer wanted at some point on the way.
    pub fn load(&self, scene: &Scene, is_wanted: &dyn Fn() -> bool) -> Option<Loaded> {
        let load = |world: &World| match self.column.kind {
            Kind::Brood(level) => self.broods(world, level, is_wanted),
            Kind::Collider => self.colliders(world, is_wanted),
            Kind::Props | Kind::Forest => {
                self.each_layer(world, vec![Span::ALL], |layer| self.props(scene, layer, is_wanted))
            }
        };
        is_wanted().then_some(())?;
        scene.world.guarded(load).unwrap_or_else(|error| Some(Loaded { error: Some(error), ..Loaded::default() }))
    }

    fn each_layer(&self, world: &World, spans: Vec<Span>, load: impl Fn(&Layer) -> Option<Goods>) -> Option<Loaded> {
        let mut loaded = Loaded { spans: Some(spans), ..Loaded::default() };
        for layer in &self.layers {
            let goods = world.guarded(|_| load(layer)).unwrap_or_else(|error| {
                loaded.error.get_or_insert(error);
                Some(Goods::Failed)
            });
            loaded.goods.push(goods?);
            if loaded.bytes() > ENOUGH_BYTES {
                break;
            }
        }
        Some(loaded)
    }

    fn broods(&self, world: &World, level: u32, is_wanted: &dyn Fn() -> bool) -> Option<Loaded> {
        let quarter = |index: I64Vec2| {
            let grid = Grid::chunk(world.cell_size(level), index.into());
            let (own, parent) = (world.field.columns(grid), world.field.columns(grid.coarser()));
            Quarter { spans: own.seam_spans(&parent), own, parent, rest: OnceCell::new() }
        };
        let stale = self.layers.iter().fold(0, |all, layer| all | layer.stale);
        let is_stale = |index: &I64Vec2| (0..2).any(|y| stale & eighth_bit(I64Vec3::new(index.x, y, index.y)) != 0);
        let quarters: Vec<_> =
            indices_between(self.column.index * 2, self.column.index * 2 + 1).filter(is_stale).map(quarter).collect();
        let spans = if quarters.len() < 4 {
            self.spans.clone()
        } else {
            quarters.iter().flat_map(|own| own.spans.clone()).collect()
        };
        self.each_layer(world, spans, |Layer { y, old, stale }| {
            let old = if let Goods::Brood(chunks) = old { &chunks[..] } else { &[] };
            let mut chunks: Vec<_> = old.iter().filter(|(index, _)| stale & eighth_bit(*index) == 0).cloned().collect();
            for Quarter { own, parent, spans, rest } in &quarters {
                let blocks = blocks(own.grid(), spans, 2 * y..2 * y + 2)
                    .map(|block| (I64Vec3::from(block.chunk_index()), block));
                for (index, block) in blocks.filter(|(index, _)| stale & eighth_bit(*index) != 0) {
                    is_wanted().then_some(())?;
                    let (grandparent, coats) = rest.get_or_init(|| {
                        (
                            world.field.columns(parent.grid().coarser()),
                            [own, parent].map(|columns| world.mesh_coats(columns)),
                        )
                    });
                    let nested = Workbench::with(|bench| bench.nest(world, [own, parent, grandparent], coats, block));
                    let old = old.iter().find(|(own, _)| *own == index).map(|(_, nested)| nested);
                    chunks.extend(nested.map(|nested| (index, shared(nested, old))));
                }
            }
            Some(Goods::Brood(chunks))
        })
    }

    fn colliders(&self, world: &World, is_wanted: &dyn Fn() -> bool) -> Option<Loaded> {
        let columns = world.field.columns(Grid::chunk(world.cell_size(0), self.column.index.into()));
        let spans: Vec<_> = columns.surface_spans().collect();
        self.each_layer(world, spans.clone(), |&Layer { y, ref old, .. }| {
            let old = if let Goods::Collider(old) = old { Some(old) } else { None };
            is_wanted().then_some(())?;
            let collider = blocks(columns.grid(), &spans, y..y + 1).find_map(|block| world.collider(&columns, block));
            Some(collider.map_or(Goods::Nothing, |collider| Goods::Collider(shared(collider, old))))
        })
    }

    fn props(&self, scene: &Scene, layer: &Layer, is_wanted: &dyn Fn() -> bool) -> Option<Goods> {
        let mut tile = PropTile { area: scene.area(self.column), props: Vec::new() };
        if self.column.kind == Kind::Forest {
            let (side, first) = (forest_side(&scene.world), self.column.index * forest_side(&scene.world));
            for index in indices_between(first, first + side - 1) {
                is_wanted().then_some(())?;
                tile.props.extend(scene.world.forest(index.into()));
            }
        } else {
            for site in scene.world.tile_sites(self.column.index.into()) {
                is_wanted().then_some(())?;
                tile.props.extend(scene.world.seat(site));
            }
        }
        tile.props.shrink_to_fit();
        let old = if let Goods::Props(old) = &layer.old { Some(old) } else { None };
        Some(if tile.props.is_empty() { Goods::Nothing } else { Goods::Props(shared(tile, old)) })
    }
}

impl Loaded {
    pub fn bytes(&self) -> usize {
        self.goods.iter().map(Goods::bytes).sum()
    }
}

fn shared<T: PartialEq>(new: T, old: Option<&Arc<T>>) -> Arc<T> {
    old.filter(|old| ***old == new).cloned().unwrap_or_else(|| Arc::new(new))
}

/// The blocks over `spans` in the chunks whose y is in `chunks`.
fn blocks(grid: Grid, spans: &[Span], chunks: Range<i64>) -> impl Iterator<Item = Block> + use<> {
    let height = grid.spacing * CHUNK_CELLS as f64;
    // Spans are cut far enough outside the chunks that their blocks do not depend on the cut.
    let around =
        Span { low: chunks.start as f64 * height, high: chunks.end as f64 * height }.padded(4.0 * grid.spacing);
    let blocks = grid.blocks_over(spans.iter().map(|span| span.intersection(around)));
    blocks.into_iter().filter(move |block| chunks.contains(&block.chunk_index()[1]))
}
