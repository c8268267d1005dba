//! One square of floors, parted into the regions that are joined within it.

use glam::{DVec3, I64Vec2};
use landwright_bricks::Standing;
use landwright_field::{CHUNK_CELLS, Grid};

use super::Walker;
use super::floors::{Floor, Floors, SIDES, Stride};

/// Columns along a tile's side.
pub const SIDE: i64 = CHUNK_CELLS as i64;

const UNLABELLED: u16 = u16::MAX;

pub struct Tile {
    pub floors: Floors,
    /// How many floors each region has.
    pub sizes: Vec<u32>,
}

/// A floor, and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing {
    pub column: I64Vec2,
    /// Its place among its tile's floors.
    pub index: usize,
    pub floor: Floor,
}

/// A tile, and one of its regions.
pub type Patch = (I64Vec2, u16);

impl Footing {
    pub fn patch(self) -> Patch {
        (index_of(self.column), self.floor.region)
    }
}

/// The tile that holds a column. Its columns are those whose quads one chunk owns.
#[inline]
pub fn index_of(column: I64Vec2) -> I64Vec2 {
    (column - 1) >> SIDE.ilog2()
}

/// Each tile once, in rows from the north.
pub fn in_rows(indices: impl Iterator<Item = I64Vec2>) -> Vec<I64Vec2> {
    let mut indices: Vec<_> = indices.collect();
    indices.sort_by_key(|index| (index.y, index.x));
    indices.dedup();
    indices
}

pub fn grid_of(index: I64Vec2, spacing: f64) -> Grid {
    Grid { spacing, min: (index * SIDE + 1).into(), size: [SIDE as usize; 2] }
}

impl Tile {
    pub fn new(walker: &Walker, index: I64Vec2) -> Self {
        let (world, agent) = (&walker.world, &walker.world.settings.agent);
        let grid = grid_of(index, world.cell_size(0));
        let mut floors = Floors::measure(world, grid.min.into(), SIDE, walker.stride());
        // No prop is so thin that it can stand between two columns.
        let margin = agent.radius.max(0.5 * grid.spacing);
        let blocks = if floors.list.is_empty() { Vec::new() } else { walker.blocks(grid.rect().padded(margin)) };
        let standings = world.bricks().filter(|_| walker.shuns_ramps).map(|bricks| bricks.standings(&grid));
        let first = floors.first;
        let place = |column: I64Vec2| ((column.y - first.y) * SIDE + column.x - first.x) as usize;
        let mut is_barred = vec![false; floors.list.len()];
        for (block, part) in blocks.iter().filter_map(|block| Some((block, grid.crop(block.area.padded(margin))?))) {
            for (column, row) in (0..part.size[1]).flat_map(|row| (0..part.size[0]).map(move |column| (column, row))) {
                for index in floors.range(I64Vec2::from(part.min) + I64Vec2::new(column as i64, row as i64)) {
                    let floor = floors.list[index];
                    let point = DVec3::new(part.x(column), floor.height.into(), part.z(row));
                    is_barred[index] |= block.blocks(point, floor.is_topmost(), agent, margin);
                }
            }
        }
        floors
            .list
            .iter_mut()
            .zip(is_barred)
            .for_each(|(floor, is_barred)| floor.region = if is_barred { 0 } else { UNLABELLED });
        if !blocks.is_empty() || standings.is_some() {
            let is_free = |column| standings.as_ref().is_some_and(|all| all[place(column)] == Standing::Free);
            floors = floors.kept(|column, floor| floor.region == UNLABELLED && !is_free(column));
        }
        let sizes = label(&mut floors, walker.stride());
        Self { floors, sizes }
    }

    #[inline]
    pub fn footings(&self, column: I64Vec2) -> impl Iterator<Item = Footing> {
        self.floors.range(column).map(move |index| Footing { column, index, floor: self.floors.list[index] })
    }

    /// The footings along its north, south, west or east side.
    pub fn border(&self, side: usize) -> impl Iterator<Item = Footing> {
        let (start, along) = (self.floors.first + SIDES[side].max(I64Vec2::ZERO) * (SIDE - 1), 1 - SIDES[side].abs());
        (0..SIDE).flat_map(move |step| self.footings(start + along * step))
    }
}

/// Floods each region in turn, and returns their sizes.
fn label(floors: &mut Floors, stride: Stride) -> Vec<u32> {
    let (mut sizes, mut open) = (Vec::new(), Vec::new());
    for column in floors.columns() {
        for start in floors.range(column) {
            if floors.list[start].region != UNLABELLED {
                continue;
            }
            let (region, mut size) = (sizes.len() as u16, 0);
            floors.list[start].region = region;
            open.push((column, floors.list[start]));
            while let Some((column, floor)) = open.pop() {
                size += 1;
                for column in [column + SIDES[0], column + SIDES[1], column + SIDES[2], column + SIDES[3]] {
                    let range = floors.range(column);
                    for next in floors.list[range]
                        .iter_mut()
                        .filter(|next| next.region == UNLABELLED && stride.joins(floor, **next))
                    {
                        next.region = region;
                        open.push((column, *next));
                    }
                }
            }
            sizes.push(size);
        }
    }
    sizes
}

impl Walker {
    pub(super) fn stride(&self) -> Stride {
        Stride { climb: self.climb, height: self.world.settings.agent.height as f32 }
    }

    /// Each step from a tile into the measured tile on one side of it.
    pub(super) fn exits(&self, index: I64Vec2, side: usize) -> impl Iterator<Item = (Footing, Footing)> {
        let (stride, beyond) = (self.stride(), self.tiles.get(&(index + SIDES[side])));
        let pairs = beyond.into_iter().flat_map(move |beyond| {
            self.tiles[&index]
                .border(side)
                .flat_map(move |from| beyond.footings(from.column + SIDES[side]).map(move |to| (from, to)))
        });
        pairs.filter(move |(from, to)| stride.joins(from.floor, to.floor))
    }
}
