//! What has been loaded, by column. Air and solid rock take no room.

use glam::I64Vec3;
use landwright_field::Span;
use rustc_hash::FxHashMap;

use super::edits::Dirt;
use super::load::{Goods, Layer, Loaded, Request};
use super::scene::{Cell, Column, Scene};

/// The share of the budget that the store may fill. The rest is for results on their way to it.
pub const STORE_SHARE: f64 = 0.8;
/// How much that is no longer wanted is kept for a viewer that turns back, as a share of what is wanted.
pub const SPARE_SHARE: f64 = 0.15;
/// What it takes to keep track of one wanted cell.
pub const BYTES_PER_CELL: usize = 250;

pub struct Store {
    columns: FxHashMap<Column, Shelf>,
    /// Counts the plans from 1, to tell how long ago something was wanted.
    now: u64,
    last_serial: u64,
}

#[derive(Default)]
struct Shelf {
    /// `None` if the column's 2D work failed, and with it every cell.
    spans: Option<Vec<Span>>,
    cells: Vec<Stored>,
    wanted_at: u64,
}

struct Stored {
    y: i64,
    /// `None` if they did not fit. Their size is kept, so that they are not loaded again in vain.
    goods: Option<Goods>,
    bytes: usize,
    /// A bit for each of its eighths that an edit has touched.
    stale: u8,
    /// Orders those that were last wanted at one time.
    serial: u64,
    wanted_at: u64,
}

/// What there is of a wanted cell.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Ready {
        pieces: usize,
    },
    /// It is from before an edit, which touched these of its eighths.
    Stale {
        eighths: u8,
    },
    Missing,
    Failed,
    OverBudget,
}

impl Default for Store {
    fn default() -> Self {
        Self { columns: FxHashMap::default(), now: 1, last_serial: 0 }
    }
}

impl Store {
    pub fn clear(&mut self) {
        self.columns = FxHashMap::default();
    }

    pub fn put(&mut self, scene: &Scene, request: Request, Loaded { spans, goods, .. }: Loaded) {
        let (shelf, width) = (self.columns.entry(request.column).or_default(), scene.width(request.column.kind));
        shelf.spans = spans;
        for (Layer { y, .. }, goods) in request.layers.into_iter().zip(goods) {
            shelf.cells.retain(|stored| stored.y != y || stored.goods.is_some() && stored.stale == 0);
            if shelf.may_fill(y, width) && shelf.cells.iter().all(|stored| stored.y != y) {
                self.last_serial += 1;
                let (bytes, serial) = (goods.bytes(), self.last_serial);
                shelf.cells.push(Stored { y, goods: Some(goods), bytes, stale: 0, serial, wanted_at: self.now - 1 });
            }
        }
    }

    /// Marks what a change has touched as stale, in one column or in all.
    pub fn spoil(&mut self, scene: &Scene, dirt: &Dirt, only: Option<Column>) {
        self.columns.retain(|column, shelf| {
            let dirty = dirt.within(column.kind);
            if only.is_some_and(|only| only != *column) || dirty.rect.intersection(scene.area(*column)).is_empty() {
                return true;
            }
            for stored in &mut shelf.cells {
                let index = I64Vec3::new(column.index.x, stored.y, column.index.y);
                stored.stale |= dirt.eighths(scene, Cell { kind: column.kind, index });
            }
            // Air and rock there must be looked at again.
            let Some(spans) = &mut shelf.spans else { return false };
            let joined =
                spans.extract_if(.., |span| !span.intersection(dirty.span).is_empty()).fold(dirty.span, Span::union);
            spans.push(joined);
            true
        });
    }

    pub fn spans(&self, column: Column) -> Vec<Span> {
        self.columns.get(&column).and_then(|shelf| shelf.spans.clone()).unwrap_or_default()
    }

    /// What a job needs to make a cell, or to bring it up to date.
    pub fn layer(&self, cell: Cell) -> Layer {
        match self.stored(cell) {
            Some(Stored { goods: Some(old), stale, .. }) if !matches!(old, Goods::Failed) => {
                Layer { y: cell.index.y, old: old.clone(), stale: *stale }
            }
            _ => Layer { y: cell.index.y, old: Goods::Nothing, stale: u8::MAX },
        }
    }

    /// A cell's state and, if that is known, its size. It is kept through the next [`Store::trim`].
    pub fn want(&mut self, scene: &Scene, cell: Cell) -> (State, usize) {
        let if_filled =
            |may_fill: bool| if may_fill && !scene.is_void(cell) { State::Missing } else { State::Ready { pieces: 0 } };
        let Some(shelf) = self.columns.get_mut(&cell.column()) else { return (if_filled(true), 0) };
        shelf.wanted_at = self.now;
        let Some(stored) = shelf.cells.iter_mut().find(|stored| stored.y == cell.index.y) else {
            let may_fill = shelf.may_fill(cell.index.y, scene.width(cell.kind));
            return (if shelf.spans.is_none() { State::Failed } else { if_filled(may_fill) }, 0);
        };
        stored.wanted_at = self.now;
        let state = match &stored.goods {
            Some(Goods::Failed) if stored.stale == 0 => State::Failed,
            Some(Goods::Failed) => State::Missing,
            Some(_) if stored.stale != 0 => State::Stale { eighths: stored.stale },
            Some(goods) => State::Ready { pieces: goods.count() },
            None => State::Missing,
        };
        (state, stored.bytes)
    }

    /// Drops a cell's goods, and remembers their size.
    pub fn empty(&mut self, cell: Cell) {
        let cells = self.columns.get_mut(&cell.column()).into_iter().flat_map(|shelf| &mut shelf.cells);
        cells.filter(|stored| stored.y == cell.index.y).for_each(|stored| stored.goods = None);
    }

    pub fn get(&self, cell: Cell) -> Option<&Goods> {
        self.stored(cell)?.goods.as_ref()
    }

    fn stored(&self, cell: Cell) -> Option<&Stored> {
        self.columns.get(&cell.column())?.cells.iter().find(|stored| stored.y == cell.index.y)
    }

    /// Drops all that this plan did not want, but for the most recent `spare_bytes`. Returns the bytes of that spare.
    pub fn trim(&mut self, spare_bytes: usize) -> usize {
        let (now, cells) = (self.now, self.columns.values().flat_map(|shelf| &shelf.cells));
        let age = |stored: &Stored| (stored.wanted_at, stored.serial);
        let mut spare: Vec<_> = cells.filter(|stored| stored.wanted_at < now).collect();
        spare.sort_unstable_by_key(|stored| std::cmp::Reverse(age(stored)));
        let (mut kept, mut oldest) = (0, (now, 0));
        for stored in spare {
            if kept + stored.bytes + BYTES_PER_CELL > spare_bytes {
                break;
            }
            (kept, oldest) = (kept + stored.bytes + BYTES_PER_CELL, age(stored));
        }
        self.columns.retain(|_, shelf| {
            shelf.cells.retain(|stored| age(stored) >= oldest);
            shelf.wanted_at == now || !shelf.cells.is_empty()
        });
        self.now += 1;
        kept
    }
}

impl Shelf {
    fn may_fill(&self, y: i64, width: f64) -> bool {
        let heights = Span { low: y as f64 * width, high: (y + 1) as f64 * width }.padded(width / 8.0);
        self.spans.iter().flatten().any(|span| !span.intersection(heights).is_empty())
    }
}
