//! What has been loaded, by column. Air and solid rock take no room.

use landwright_field::Span;
use rustc_hash::FxHashMap;

use super::load::{Goods, Loaded, Request};
use super::scene::{Cell, Column, Scene};

/// The share of the budget that the store may fill. The rest is for results on their way to it.
pub const STORE_SHARE: f64 = 0.8;
/// How much that is no longer wanted is kept for a viewer that turns back, as a share of what is wanted.
pub const SPARE_SHARE: f64 = 0.15;
/// What it takes to keep track of one wanted cell.
pub const BYTES_PER_CELL: f64 = 250.0;

#[derive(Default)]
pub struct Store {
    columns: FxHashMap<Column, Shelf>,
    /// Counts the plans, to tell how long ago something was wanted.
    now: u64,
    next_serial: u64,
}

#[derive(Default)]
struct Shelf {
    spans: Vec<Span>,
    has_failed: bool,
    cells: Vec<Stored>,
    wanted_at: u64,
}

pub struct Stored {
    y: i64,
    pub goods: Goods,
    /// Tells it from all else that was ever stored.
    pub serial: u64,
    pub bytes: usize,
    wanted_at: u64,
}

pub enum State<'a> {
    Missing,
    Failed,
    Empty,
    Ready(&'a Stored),
}

impl Store {
    pub fn clear(&mut self) {
        self.columns = FxHashMap::default();
    }

    /// `None` marks the column as one that cannot be made.
    pub fn put(&mut self, scene: &Scene, request: Request, loaded: Option<Loaded>) {
        let shelf = self.columns.entry(request.column).or_default();
        let Some(Loaded { spans, goods }) = loaded else { return shelf.has_failed = true };
        shelf.spans = spans;
        let width = scene.width(request.column.kind);
        for (y, goods) in request.layers.into_iter().zip(goods) {
            if shelf.may_fill(y, width) && shelf.cells.iter().all(|stored| stored.y != y) {
                self.next_serial += 1;
                shelf.cells.push(Stored {
                    y,
                    bytes: goods.bytes(),
                    goods,
                    serial: self.next_serial,
                    wanted_at: self.now,
                });
            }
        }
    }

    /// Looks a cell up, and keeps it through the next [`Store::trim`].
    pub fn want(&mut self, scene: &Scene, cell: Cell) -> State<'_> {
        let Some(shelf) = self.columns.get_mut(&cell.column()) else {
            return if scene.is_void(cell) { State::Empty } else { State::Missing };
        };
        shelf.wanted_at = self.now;
        if let Some(slot) = shelf.cells.iter().position(|stored| stored.y == cell.index.y) {
            shelf.cells[slot].wanted_at = self.now;
            State::Ready(&shelf.cells[slot])
        } else if shelf.has_failed {
            State::Failed
        } else if shelf.may_fill(cell.index.y, scene.width(cell.kind)) && !scene.is_void(cell) {
            State::Missing
        } else {
            State::Empty
        }
    }

    pub fn get(&self, cell: Cell) -> Option<&Stored> {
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
            let bytes = stored.bytes + BYTES_PER_CELL as usize;
            if kept + bytes > spare_bytes {
                break;
            }
            (kept, oldest) = (kept + bytes, age(stored));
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
        self.spans.iter().any(|span| !span.intersection(heights).is_empty())
    }
}
