//! Room for many small meshes in a few large buffers.

use std::ops::Range;

use landwright::stream::PieceId;
use range_alloc::RangeAllocator;
use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::{Gpu, Slice};

/// Pages of records that all have one size.
pub struct Pool {
    pages: Vec<Option<(wgpu::Buffer, RangeAllocator<u32>)>>,
    record_bytes: u64,
    page_bytes: u64,
}

/// Some records of a page.
pub struct Lease {
    pub page: usize,
    pub records: Range<u32>,
}

impl Pool {
    pub fn new<Record>(page_bytes: u64) -> Self {
        Self { pages: Vec::new(), record_bytes: size_of::<Record>() as u64, page_bytes }
    }

    /// Room for `bytes`, which are more than none.
    pub fn lease(&mut self, gpu: &Gpu, bytes: usize) -> Lease {
        let count = (bytes as u64).div_ceil(self.record_bytes) as u32;
        for (page, own) in self.pages.iter_mut().enumerate() {
            if let Some(records) = own.as_mut().and_then(|(_, room)| room.allocate_range(count).ok()) {
                return Lease { page, records };
            }
        }
        let records = count.max((self.page_bytes / self.record_bytes) as u32);
        let usage = BufferUsages::VERTEX | BufferUsages::INDEX | BufferUsages::STORAGE;
        let buffer = gpu.buffer("pool", u64::from(records) * self.record_bytes, usage);
        put(&mut self.pages, (buffer, RangeAllocator::new(0..records)));
        self.lease(gpu, bytes)
    }

    pub fn write(&self, gpu: &Gpu, lease: &Lease, bytes: &[u8]) {
        gpu.queue.write_buffer(
            &self.page(lease.page).buffer,
            u64::from(lease.records.start) * self.record_bytes,
            bytes,
        );
    }

    /// A page that falls empty is freed, unless it is the first.
    pub fn release(&mut self, Lease { page, records }: Lease) {
        self.pages[page].take_if(|(_, room)| {
            room.free_range(records);
            page > 0 && room.is_empty()
        });
    }

    pub fn page(&self, page: usize) -> Slice {
        Slice::whole(self.pages[page].as_ref().expect("a leased page is kept").0.clone())
    }

    pub fn bytes(&self) -> u64 {
        self.pages.iter().flatten().map(|(buffer, _)| buffer.size()).sum()
    }
}

/// Sorts pieces into batches that each lie in one page, roughly from the nearest, so that less is shaded only to be covered.
pub fn batches<T>(pieces: &mut [T], place: impl Fn(&T) -> (f32, usize)) -> impl Iterator<Item = &[T]> {
    let band = |distance: f32| (distance as u32 / 100 + 1).ilog2();
    pieces.sort_by_cached_key(|piece| {
        let (distance, page) = place(piece);
        (band(distance), page, distance.to_bits())
    });
    pieces.chunk_by(move |a, b| place(a).1 == place(b).1)
}

fn put<T>(places: &mut Vec<Option<T>>, value: T) {
    match places.iter_mut().find(|place| place.is_none()) {
        Some(place) => *place = Some(value),
        None => places.push(Some(value)),
    }
}

/// A streamer's pieces, each with a small number by which shaders find it.
pub struct Slots<T> {
    /// With whether each is shown.
    pieces: Vec<Option<(T, bool)>>,
    free: Vec<usize>,
    by_id: FxHashMap<PieceId, usize>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { pieces: Vec::new(), free: Vec::new(), by_id: FxHashMap::default() }
    }
}

impl<T> Slots<T> {
    /// Adds what `make` makes for a slot, hidden.
    pub fn insert(&mut self, id: PieceId, make: impl FnOnce(u32) -> T) {
        let slot = self.free.pop().unwrap_or(self.pieces.len());
        self.pieces.resize_with(self.pieces.len().max(slot + 1), || None);
        self.pieces[slot] = Some((make(slot as u32), false));
        self.by_id.insert(id, slot);
    }

    pub fn remove(&mut self, id: PieceId) -> Option<T> {
        let slot = self.by_id.remove(&id)?;
        self.free.push(slot);
        self.pieces[slot].take().map(|(piece, _)| piece)
    }

    /// The piece, if it is one of these.
    pub fn set_shown(&mut self, id: PieceId, is_shown: bool) -> Option<&T> {
        let piece = self.pieces[*self.by_id.get(&id)?].as_mut()?;
        piece.1 = is_shown;
        Some(&piece.0)
    }

    pub fn shown(&self) -> impl Iterator<Item = &T> {
        self.pieces.iter().flatten().filter(|(_, is_shown)| *is_shown).map(|(piece, _)| piece)
    }

    /// A row for each slot, and one more, since a binding cannot be empty.
    pub fn table<Row: Default>(&self, row: impl Fn(&T) -> Row) -> Vec<Row> {
        let rows = self.pieces.iter().chain([&None]);
        rows.map(|piece| piece.as_ref().map_or_else(Row::default, |(piece, _)| row(piece))).collect()
    }
}
