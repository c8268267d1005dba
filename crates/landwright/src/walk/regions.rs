//! All the walkable ground of an area, parted into the regions that are joined within it.

use glam::{DVec2, I64Vec2};
use landwright_field::Rect;
use rustc_hash::FxHashMap;

use super::Walker;
use super::tile::{Footing, Patch, SIDE, in_rows};
use crate::Error;

/// The most tiles of 32 × 32 cells that can be measured at once: 67 km² at a resolution of 1 m.
pub const MAX_SURVEY_TILES: usize = 65_536;

/// The regions of an area, numbered from the largest.
pub struct Regions<'a> {
    walker: &'a Walker,
    numbers: FxHashMap<Patch, usize>,
    areas: Vec<f64>,
}

impl Walker {
    /// Measures all of an area, or refuses one of over [`MAX_SURVEY_TILES`].
    pub fn regions(&mut self, area: Rect) -> Result<Regions<'_>, Error> {
        let tiles = self.survey_tiles(area)?;
        self.measure(tiles.iter().copied());
        let links = self.links(&tiles);
        let (mut numbers, mut sizes) = (FxHashMap::default(), Vec::new());
        for start in self.patches(&tiles) {
            if numbers.contains_key(&start) {
                continue;
            }
            let (mut open, mut size) = (vec![start], 0);
            numbers.insert(start, sizes.len());
            while let Some(patch) = open.pop() {
                size += u64::from(self.tiles[&patch.0].sizes[usize::from(patch.1)]);
                let beyond = links.get(&patch).into_iter().flatten().map(|to| to.patch());
                open.extend(beyond.filter(|next| numbers.insert(*next, sizes.len()).is_none()));
            }
            sizes.push(size);
        }
        let mut order: Vec<_> = (0..sizes.len()).collect();
        order.sort_by_key(|number| std::cmp::Reverse(sizes[*number]));
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, number)| ranks[*number] = rank);
        numbers.values_mut().for_each(|number| *number = ranks[*number]);
        let areas = order.iter().map(|number| sizes[*number] as f64 * self.world.cell_size(0).powi(2)).collect();
        Ok(Regions { walker: self, numbers, areas })
    }

    /// The tiles in which an area may have ground, in rows from the north.
    pub(super) fn survey_tiles(&self, area: Rect) -> Result<Vec<I64Vec2>, Error> {
        let (world, area) = (&self.world, area.intersection(self.world.queried_area()));
        let side = SIDE as f64 * world.cell_size(0);
        // A painted map may be mostly void.
        let only_bricks = world
            .bricks()
            .filter(|_| world.field.layers().iter().all(|layer| layer.is_land() || !layer.makes_ground()));
        let parts: Vec<_> = match only_bricks {
            Some(bricks) => {
                let cells =
                    bricks.map().cells().map(|cell| bricks.area(landwright_bricks::CellRect::between(cell, cell)));
                cells.map(|cell| cell.intersection(area)).filter(|part| !part.is_empty()).collect()
            }
            None => Vec::from_iter((!area.is_empty()).then_some(area)),
        };
        let count = parts.iter().map(|part| part.size().element_product()).sum::<f64>() / (side * side);
        if count.max(area.size().max_element() / side / 1024.0) > MAX_SURVEY_TILES as f64 {
            let most = MAX_SURVEY_TILES as f64 * side * side / 1e6;
            let cause = format!(
                "it has over {most:.0} km² of ground, which is the most that is walked at once; take a part with `--region`"
            );
            return Err(Error::refused("the region", cause));
        }
        Ok(in_rows(parts.into_iter().flat_map(|part| self.tiles_in(part))))
    }

    pub(super) fn patches(&self, tiles: &[I64Vec2]) -> impl Iterator<Item = Patch> {
        tiles.iter().flat_map(|tile| (0..self.tiles[tile].sizes.len() as u16).map(|region| (*tile, region)))
    }

    /// For each patch of some measured tiles, which are in rows, a footing in each patch of theirs that it leads to.
    pub(super) fn links(&self, tiles: &[I64Vec2]) -> FxHashMap<Patch, Vec<Footing>> {
        let is_listed = |tile: I64Vec2| tiles.binary_search_by_key(&(tile.y, tile.x), |own| (own.y, own.x)).is_ok();
        let mut links = FxHashMap::<_, Vec<Footing>>::default();
        for (tile, (side, step)) in tiles.iter().flat_map(|tile| [(tile, (1, I64Vec2::Y)), (tile, (3, I64Vec2::X))]) {
            let mut exits: Vec<_> = if is_listed(tile + step) { self.exits(*tile, side).collect() } else { continue };
            exits.dedup_by_key(|(from, to)| (from.floor.region, to.floor.region));
            for (from, to) in exits.into_iter().flat_map(|(from, to)| [(from, to), (to, from)]) {
                links.entry(from.patch()).or_default().push(to);
            }
        }
        links
    }
}

impl Regions<'_> {
    /// Each region's square metres, largest first.
    pub fn areas(&self) -> &[f64] {
        &self.areas
    }

    /// The region of the topmost ground at a point, if that is walkable.
    pub fn at(&self, point: DVec2) -> Option<usize> {
        let footing = self.walker.footings(self.walker.column_at(point)).next();
        self.of(footing.filter(|footing| footing.floor.is_topmost())?)
    }

    pub(super) fn of(&self, footing: Footing) -> Option<usize> {
        self.numbers.get(&footing.patch()).copied()
    }
}
