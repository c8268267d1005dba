//! The work of one job: some cells of one column.

use std::sync::Arc;

use glam::{I64Vec2, I64Vec3};
use landwright_field::{Block, CHUNK_CELLS, Grid, Span, indices_between};
use landwright_mesh::NestedMesh;

use super::PropTile;
use super::scene::{Column, Kind, Scene};
use crate::chunks::Workbench;
use crate::{Collider, Prop, World};

/// What is asked of a job.
#[derive(Clone)]
pub struct Request {
    pub column: Column,
    /// The y of each cell.
    pub layers: Vec<i64>,
    /// Whether there is a hole until it is done.
    pub is_cover: bool,
}

/// What a cell holds.
#[derive(Clone)]
pub enum Goods {
    /// Only the chunks that have triangles, or may get some at a seam.
    Brood(Vec<(I64Vec3, Arc<NestedMesh>)>),
    Collider(Arc<Collider>),
    Props(Arc<PropTile>),
    Nothing,
}

pub struct Loaded {
    /// The column is all air or all solid outside these heights.
    pub spans: Vec<Span>,
    /// For each of the request's layers.
    pub goods: Vec<Goods>,
}

impl Goods {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Brood(chunks) => chunks.iter().map(|(_, nested)| nested.bytes()).sum(),
            Self::Collider(collider) => size_of_val(&collider.vertices[..]) + size_of_val(&collider.triangles[..]),
            Self::Props(tile) => size_of::<Prop>() * tile.props.len(),
            Self::Nothing => 0,
        }
    }

    /// The most pieces that it can give.
    pub fn count(&self) -> usize {
        match self {
            Self::Brood(chunks) => chunks.len(),
            Self::Collider(_) | Self::Props(_) => 1,
            Self::Nothing => 0,
        }
    }
}

impl Request {
    /// `None` if it was no longer wanted at some point on the way.
    pub fn load(&self, scene: &Scene, is_wanted: &dyn Fn() -> bool) -> Option<Loaded> {
        match self.column.kind {
            Kind::Brood(level) => self.broods(&scene.world, level, is_wanted),
            Kind::Collider => self.colliders(&scene.world, is_wanted),
            Kind::Props => self.props(scene, is_wanted),
        }
    }

    fn broods(&self, world: &World, level: u32, is_wanted: &dyn Fn() -> bool) -> Option<Loaded> {
        let (mut all_spans, mut broods) = (Vec::new(), vec![Vec::new(); self.layers.len()]);
        for quarter in indices_between(I64Vec2::ZERO, I64Vec2::ONE) {
            let grid = Grid::chunk(world.cell_size(level), (self.column.index * 2 + quarter).into());
            let (own, parent) = (world.field.columns(grid), world.field.columns(grid.coarser()));
            let (spans, mut rest) = (own.seam_spans(&parent), None);
            for (slot, block) in self.blocks(grid, &spans, 2) {
                is_wanted().then_some(())?;
                let (grandparent, coats) =
                    rest.get_or_insert_with(|| (world.field.columns(grid.coarser().coarser()), world.mesh_coats(&own)));
                let nested = Workbench::with(|bench| bench.nest(world, [&own, &parent, grandparent], coats, block));
                broods[slot].extend(nested.map(|nested| (block.chunk_index().into(), Arc::new(nested))));
            }
            all_spans.extend(spans);
        }
        Some(Loaded { spans: all_spans, goods: broods.into_iter().map(Goods::Brood).collect() })
    }

    fn colliders(&self, world: &World, is_wanted: &dyn Fn() -> bool) -> Option<Loaded> {
        let columns = world.field.columns(Grid::chunk(world.cell_size(0), self.column.index.into()));
        let (spans, mut goods) = (columns.surface_spans().collect::<Vec<_>>(), vec![Goods::Nothing; self.layers.len()]);
        for (slot, block) in self.blocks(columns.grid(), &spans, 1) {
            is_wanted().then_some(())?;
            goods[slot] = world.collider(&columns, block).map_or(Goods::Nothing, |found| Goods::Collider(found.into()));
        }
        Some(Loaded { spans, goods })
    }

    fn props(&self, scene: &Scene, is_wanted: &dyn Fn() -> bool) -> Option<Loaded> {
        let mut tile = PropTile { area: scene.area(self.column), props: Vec::new() };
        for site in scene.world.tile_sites(self.column.index.into()) {
            is_wanted().then_some(())?;
            tile.props.extend(scene.world.seat(site));
        }
        tile.props.shrink_to_fit();
        let goods = if tile.props.is_empty() { Goods::Nothing } else { Goods::Props(tile.into()) };
        Some(Loaded { spans: vec![Span::ALL], goods: vec![goods] })
    }

    /// The blocks over `spans` that lie in the layers, each with its layer's place in the request.
    fn blocks(&self, grid: Grid, spans: &[Span], chunks_per_layer: i64) -> Vec<(usize, Block)> {
        let height = grid.spacing * (CHUNK_CELLS as i64 * chunks_per_layer) as f64;
        let in_layer = |(slot, &y): (usize, &i64)| {
            // Spans are cut far enough outside the layer that its blocks do not depend on the cut.
            let around = Span { low: y as f64 * height, high: (y + 1) as f64 * height }.padded(4.0 * grid.spacing);
            let blocks = grid.blocks_over(spans.iter().map(|span| span.intersection(around))).into_iter();
            blocks
                .filter(move |block| block.chunk_index()[1].div_euclid(chunks_per_layer) == y)
                .map(move |block| (slot, block))
        };
        self.layers.iter().enumerate().flat_map(in_layer).collect()
    }
}
