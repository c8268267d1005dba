//! What a designer has asked for, and nothing that can be worked out from it.

mod shards;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::IVec2;
use shards::Shards;

use crate::cells::CORNERS;
use crate::{BrickId, Cell, CellRect, CompiledBrush, Cut, Edge, Pose, Ramp, SetId};

/// Corners along the side of a region. Each region is stored, and saved, on its own.
pub const REGION_SIDE: i32 = 32;

const SIDE: usize = REGION_SIDE as usize;

/// A painted map without edges. Cloning is cheap, and a change copies only the regions it touches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    regions: Shards<Region>,
}

#[derive(Clone, Debug, PartialEq)]
struct Region {
    /// For each row, a bit for each painted corner.
    painted: [u32; SIDE],
    /// Zero where nothing is painted.
    sets: [[SetId; SIDE]; SIDE],
    /// By row and column. None is the default.
    sites: BTreeMap<(u8, u8), Site>,
}

/// All that is said of one corner, of the cell south-east of it, and of the edges east and south.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    /// Whether a cliff north, south, west or east of the corner gets a ramp.
    pub open: [bool; 4],
    /// For the edges, at their [`Axis`](crate::Axis).
    pub edges: [EdgeChoice; 2],
    /// Whether the cell has no ground, though its corners are painted.
    pub is_hole: bool,
    /// How the cell's brick is picked.
    pub brush: Option<Arc<CompiledBrush>>,
    /// The brick that covers the cell.
    pub pin: Option<Pin>,
}

/// What has been chosen for an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EdgeChoice {
    /// Its cut.
    pub cut: Option<Cut>,
    /// Its ramp.
    pub ramp: Option<Ramp>,
}

/// A brick in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pin {
    /// The brick.
    pub brick: BrickId,
    /// The north-west cell of its rectangle, as it lies.
    pub at: Cell,
    /// How it lies.
    pub pose: Pose,
}

/// The regions in which one map differs from another.
#[derive(Clone, Debug)]
pub struct MapPatch(Vec<(IVec2, Option<Arc<Region>>)>);

impl MapPatch {
    /// Its regions, in no order.
    pub fn regions(&self) -> impl Iterator<Item = IVec2> + Clone {
        self.0.iter().map(|(key, _)| *key)
    }
}

impl Pin {
    /// Each once, in rows from the north.
    pub(crate) fn in_order(pins: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut pins: Vec<_> = pins.collect();
        pins.sort_by_key(|pin| (pin.at.y, pin.at.x, pin.brick, pin.pose.turn, pin.pose.flip));
        pins.dedup();
        pins
    }
}

static NOTHING_SAID: Site =
    Site { open: [false; 4], edges: [EdgeChoice { cut: None, ramp: None }; 2], is_hole: false, brush: None, pin: None };

fn split(place: Cell) -> (IVec2, (u8, u8)) {
    (place >> REGION_SIDE.ilog2(), ((place.y & (REGION_SIDE - 1)) as u8, (place.x & (REGION_SIDE - 1)) as u8))
}

impl Map {
    /// The set on a corner.
    #[inline]
    pub fn set(&self, corner: Cell) -> Option<SetId> {
        let (region, (row, column)) = split(corner);
        let (region, row) = (self.regions.get(region)?, usize::from(row));
        (region.painted[row] >> column & 1 == 1).then(|| region.sets[row][usize::from(column)])
    }

    /// All else that is said of a place.
    #[inline]
    pub fn site(&self, place: Cell) -> &Site {
        let (region, within) = split(place);
        self.regions.get(region).and_then(|region| region.sites.get(&within)).unwrap_or(&NOTHING_SAID)
    }

    /// What is chosen for an edge.
    pub fn choice(&self, edge: Edge) -> EdgeChoice {
        self.site(edge.corner).edges[edge.axis as usize]
    }

    /// The sets on the NW, NE, SW and SE corners of a cell, if it has ground.
    #[inline]
    pub fn corners(&self, cell: Cell) -> Option<[SetId; 4]> {
        let set = |corner: usize| self.set(cell + CORNERS[corner]);
        Some([set(0)?, set(1)?, set(2)?, set(3)?]).filter(|_| !self.site(cell).is_hole)
    }

    /// Paints one corner and nothing else.
    pub fn put_set(&mut self, corner: Cell, set: Option<SetId>) {
        if self.set(corner) != set {
            self.put_row(corner, &[set]);
        }
    }

    /// Paints corners eastwards from `first` and nothing else, as a reader of files does.
    ///
    /// # Panics
    /// If they run out of its region.
    pub fn put_row(&mut self, first: Cell, sets: &[Option<SetId>]) {
        self.change(first, |region, (row, first)| {
            let (painted, own) = (&mut region.painted[usize::from(row)], &mut region.sets[usize::from(row)]);
            for (column, set) in (usize::from(first)..).zip(sets) {
                own[column] = set.unwrap_or(0);
                *painted = *painted & !(1 << column) | u32::from(set.is_some()) << column;
            }
        });
    }

    /// Changes one site and nothing else.
    pub fn edit_site(&mut self, place: Cell, edit: impl FnOnce(&mut Site)) {
        let mut site = self.site(place).clone();
        edit(&mut site);
        if site != *self.site(place) {
            self.change(place, |region, within| {
                if site == NOTHING_SAID {
                    region.sites.remove(&within)
                } else {
                    region.sites.insert(within, site)
                };
            });
        }
    }

    /// The least rectangle that holds every cell with ground.
    pub fn bounds(&self) -> CellRect {
        let keys = self.regions.iter().fold(CellRect::EMPTY, |all, (key, _)| all.union(CellRect::between(key, key)));
        let outer = self.regions.iter().filter(|(key, _)| !keys.padded(-1).contains(*key));
        let corners = outer.fold(CellRect::EMPTY, |all, (key, region)| all.union(region.bounds(key)));
        CellRect { last: corners.last - 1, ..corners }
    }

    /// The regions in which anything is said, in rows from the north.
    pub fn regions(&self) -> Vec<IVec2> {
        let mut keys: Vec<_> = self.regions.iter().map(|(key, _)| key).collect();
        keys.sort_by_key(|key| (key.y, key.x));
        keys
    }

    /// The region that a place lies in.
    pub fn region_of(place: Cell) -> IVec2 {
        split(place).0
    }

    /// The places of a region.
    pub fn region_rect(region: IVec2) -> CellRect {
        CellRect { first: region * REGION_SIDE, last: (region + 1) * REGION_SIDE - 1 }
    }

    /// The sites of a region that say anything, in rows from the north.
    pub fn sites(&self, region: IVec2) -> impl Iterator<Item = (Cell, &Site)> {
        let sites = self.regions.get(region).into_iter().flat_map(|region| &region.sites);
        sites.map(move |((row, column), site)| {
            (region * REGION_SIDE + IVec2::new((*column).into(), (*row).into()), site)
        })
    }

    /// The cells that have ground, in rows from the north.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let bands: Vec<Vec<_>> = self.regions().chunk_by(|a, b| a.y == b.y).map(<[_]>::to_vec).collect();
        let rows = bands.into_iter().flat_map(|band| (0..REGION_SIDE).map(move |row| (band.clone(), row)));
        let runs = rows.flat_map(|(band, row)| band.into_iter().map(move |key| key * REGION_SIDE + IVec2::Y * row));
        let cells = runs.flat_map(|first| (0..REGION_SIDE).map(move |column| first + IVec2::X * column));
        cells.filter(|cell| self.corners(*cell).is_some())
    }

    /// The bricks that are pinned over any cell of some regions, each once, in rows from the north.
    pub fn pins(&self, regions: impl IntoIterator<Item = IVec2>) -> Vec<Pin> {
        Pin::in_order(regions.into_iter().flat_map(|region| self.sites(region)).filter_map(|(_, site)| site.pin))
    }

    /// What turns this map into `other`.
    pub fn patch_to(&self, other: &Self) -> MapPatch {
        MapPatch(self.regions.changes_to(&other.regions))
    }

    /// The map with a patch's regions in place of its own.
    pub fn patched(&self, patch: MapPatch) -> Self {
        let mut regions = self.regions.clone();
        for (key, region) in patch.0 {
            regions.part_mut(key).remove(&key);
            regions.part_mut(key).extend(region.map(|region| (key, region)));
        }
        Self { regions }
    }

    /// The cells between each region's painted corners and the next region's.
    pub(crate) fn patches(&self) -> Vec<CellRect> {
        self.regions.iter().map(|(key, region)| region.bounds(key)).collect()
    }

    /// A hash of the regions that some cells touch.
    pub(crate) fn fingerprint(&self, cells: CellRect) -> u64 {
        let keys = CellRect { first: split(cells.first).0, last: split(cells.last).0 };
        let keys: Vec<_> = match keys.count() < self.regions.count() as u64 {
            true => keys.cells().collect(),
            false => self.regions().into_iter().filter(|key| keys.contains(*key)).collect(),
        };
        let mut hasher = DefaultHasher::new();
        for (key, Region { painted, sets, sites }) in keys.iter().filter_map(|key| Some((key, self.regions.get(*key)?)))
        {
            (key, painted, sets).hash(&mut hasher);
            for (place, Site { open, edges, is_hole, brush, pin }) in sites {
                let bits = |ramp: Ramp| [ramp.position, ramp.width].map(|number| number.map(f32::to_bits));
                let edges = edges.map(|edge| (edge.cut, edge.ramp.map(bits)));
                (place, open, edges, is_hole, brush.as_ref().map(|own| &own.brush), pin).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    fn change(&mut self, place: Cell, change: impl FnOnce(&mut Region, (u8, u8))) {
        let (key, within) = split(place);
        let blank = || Arc::new(Region { painted: [0; SIDE], sets: [[0; SIDE]; SIDE], sites: BTreeMap::new() });
        let region = Arc::make_mut(self.regions.part_mut(key).entry(key).or_insert_with(blank));
        change(region, within);
        if region.sites.is_empty() && region.painted[usize::from(within.0)] == 0 && region.painted == [0; SIDE] {
            self.regions.part_mut(key).remove(&key);
        }
    }
}

impl Region {
    /// Of its painted corners, or of all of it if it has only sites.
    fn bounds(&self, key: IVec2) -> CellRect {
        let (columns, is_painted) = (self.painted.iter().fold(0, |all, row| all | row), |row: &u32| *row != 0);
        let rows = self.painted.iter().position(is_painted).zip(self.painted.iter().rposition(is_painted));
        rows.map_or(Map::region_rect(key), |(first, last)| CellRect {
            first: key * REGION_SIDE + IVec2::new(columns.trailing_zeros() as i32, first as i32),
            last: key * REGION_SIDE + IVec2::new(columns.ilog2() as i32, last as i32),
        })
    }
}
