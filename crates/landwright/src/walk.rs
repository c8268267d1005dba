//! Where the world's agent can go, measured on the finest level's triangles.
//!
//! Each lattice column has any number of floors. They are found a tile at a time, when a search
//! first needs them, and kept. A route is sought between the tiles' regions, and then within them.

mod check;
mod crossings;
mod floors;
mod nearby;
mod regions;
mod route;
mod steps;
mod tile;

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use landwright_field::{Change, MAX_STRAY_CELLS, Rect, indices_between};
use nearby::NearbyProps;
use rayon::prelude::*;
pub use regions::{MAX_SURVEY_TILES, Regions};
pub use route::{NoRoute, Route};
use rustc_hash::FxHashMap;
use tile::{Footing, SIDE, Tile};

use crate::{Agent, Hit, MAX_PROP_REACH, Obstacle, Place, World};

/// Finds routes in one snapshot of a world. It remembers what it has measured, about 10 kB for
/// each tile of 32 × 32 cells, so later searches nearby are quick.
pub struct Walker {
    world: World,
    /// The most that the agent rises from one column to the next.
    climb: f32,
    /// Whether ramps count as out of bounds, which leaves only the cliffs to be tried.
    shuns_ramps: bool,
    tiles: FxHashMap<I64Vec2, Tile>,
    props: NearbyProps,
    /// The most regions of tiles that one search visits.
    pub search_limit: usize,
}

/// A part of a prop that is in the agent's way.
struct Block<F> {
    distance_from: F,
    area: Rect,
    /// The height of the prop's origin, unless it stands on the topmost ground.
    base: Option<f64>,
    /// Above that.
    heights: [f32; 2],
}

impl<F: Fn(DVec2) -> f32> Block<F> {
    fn blocks(&self, point: DVec3, is_topmost: bool, agent: &Agent, margin: f64) -> bool {
        let above_base = self.base.map_or(is_topmost.then_some(0.0), |base| Some(point.y - base));
        let is_level =
            |y: f64| f64::from(self.heights[1]) > y + agent.step && f64::from(self.heights[0]) < y + agent.height;
        above_base.is_some_and(is_level) && f64::from((self.distance_from)(point.xz())) < margin
    }
}

impl Walker {
    /// The default of [`Walker::search_limit`]: about 33 km² of open ground at a resolution of 1 m.
    pub const SEARCH_LIMIT: usize = 32_768;

    /// A walker that has measured nothing yet.
    pub fn new(world: &World) -> Self {
        let (agent, spacing) = (world.settings.agent, world.cell_size(0));
        let climb = agent.step.max(agent.rise_over(spacing)) + 2e-3 * spacing;
        Self {
            world: world.clone(),
            climb: climb as f32,
            shuns_ramps: false,
            tiles: FxHashMap::default(),
            props: NearbyProps::new(world),
            search_limit: Self::SEARCH_LIMIT,
        }
    }

    /// Goes on with a world that has been edited, and forgets only what the change can have touched.
    pub fn update(&mut self, world: &World, change: &Change) {
        let (cell, agent) = (world.cell_size(0), world.settings.agent);
        let props = if world.has_props() { f64::from(MAX_PROP_REACH) } else { 0.0 };
        let area = world.scatter_dirtied(change).padded(props + agent.radius + (MAX_STRAY_CELLS + 4) as f64 * cell);
        self.tiles.retain(|index, _| tile::grid_of(*index, cell).rect().intersection(area).is_empty());
        (self.world, self.props) = (world.clone(), NearbyProps::new(world));
    }

    /// Whether the agent can stand on the topmost ground: [`World::is_walkable`], and clear of solid props.
    pub fn can_stand(&self, hit: &Hit) -> bool {
        let agent = &self.world.settings.agent;
        let is_clear = |block: &Block<_>| !block.blocks(hit.position, true, agent, agent.radius);
        self.world.is_walkable(hit) && self.blocks(Rect::around(hit.position.xz(), agent.radius)).iter().all(is_clear)
    }

    /// The solid parts of props that may reach into an area.
    fn blocks(&self, area: Rect) -> Vec<Block<impl Fn(DVec2) -> f32 + use<>>> {
        let mut blocks = Vec::new();
        self.props.visit(&self.world, area, |site| {
            let model = &self.world.models()[site.model];
            let own = Rect::around(site.place.at, model.reach(site.scale).into());
            let obstacles = model.obstacles.iter().filter(|_| !own.intersection(area).is_empty());
            blocks.extend(obstacles.map(|Obstacle { bounds, is_round }| Block {
                distance_from: site.distance_from(*bounds, *is_round),
                area: own,
                base: site.place.height,
                heights: bounds.map(|corner| corner.y * site.scale.y),
            }));
        });
        blocks
    }

    /// Measures those of some tiles that are new, on all threads.
    fn measure(&mut self, indices: impl IntoIterator<Item = I64Vec2>) {
        let missing = tile::in_rows(indices.into_iter().filter(|index| !self.tiles.contains_key(index)));
        let tiles: Vec<_> = missing.into_par_iter().map(|index| (index, Tile::new(self, index))).collect();
        self.tiles.extend(tiles);
    }

    /// The tiles that an area touches, which must be bounded.
    fn tiles_in(&self, area: Rect) -> impl Iterator<Item = I64Vec2> + use<> {
        let [first, last] = [area.min, area.max].map(|corner| tile::index_of(self.column_at(corner)));
        indices_between(first, last)
    }

    fn column_at(&self, point: DVec2) -> I64Vec2 {
        (point / self.world.cell_size(0)).round().as_i64vec2()
    }

    fn position(&self, footing: Footing) -> DVec3 {
        let at = footing.column.as_dvec2() * self.world.cell_size(0);
        DVec3::new(at.x, footing.floor.height.into(), at.y)
    }

    /// The floors of a column, highest first, if its tile has been measured.
    fn footings(&self, column: I64Vec2) -> impl Iterator<Item = Footing> {
        self.tiles.get(&tile::index_of(column)).into_iter().flat_map(move |tile| tile.footings(column))
    }

    /// The ground that a place means, and the nearest footing within `reach` metres of that.
    fn settle(&mut self, Place { at, height }: Place, reach: f64) -> Result<(DVec3, Footing), &'static str> {
        let agent = self.world.settings.agent;
        let ground = match height {
            // A height may be that of the feet, a little under the ground, or of the head.
            Some(y) => self.world.raycast(DVec3::new(at.x, y + agent.height / 2.0, at.y), DVec3::NEG_Y, f64::INFINITY),
            None => None,
        };
        let ground = ground.or_else(|| self.world.ground(at.x, at.y)).ok_or("there is no ground there")?;
        if self.world.settings.water_level.is_some_and(|level| ground.position.y < level) {
            return Err("it is under water");
        }
        let cells = ((reach / self.world.cell_size(0)).ceil() as i64).clamp(1, SIDE);
        self.measure(self.tiles_in(Rect::around(at, (cells + 1) as f64 * self.world.cell_size(0))));
        let near = floors::square(self.column_at(at) - cells, 2 * cells + 1).flat_map(|column| self.footings(column));
        let gap = |footing: &Footing| self.position(*footing).distance(ground.position);
        let nearest = near.min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let footing = nearest.filter(|footing| gap(footing) <= reach.max(1.5 * self.world.cell_size(0)));
        let cause = if self.world.is_walkable(&ground) { "there is no room to stand" } else { "it is too steep" };
        Ok((ground.position, footing.ok_or(cause)?))
    }
}
