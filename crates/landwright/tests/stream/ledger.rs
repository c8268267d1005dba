//! Keeps count, as pieces come and go, of where the shown ground is open and how often it covers each probe.
//!
//! Each edge adds its end's hash to its start and takes its start's from its end, so a vertex whose
//! edges all pair up sums to zero. A hash takes in the position, the morph target and the level:
//! ground that is closed by this count stays closed for any morph.

use std::collections::hash_map::Entry;

use landwright::field::math::derive_seed;
use landwright::stream::{Ground, PieceId};
use landwright::{DVec2, DVec3, I64Vec2, pierce};
use rustc_hash::FxHashMap;

/// Upright lines in a grid.
#[derive(Clone, Copy)]
pub struct Probes {
    pub first: DVec2,
    pub spacing: f64,
    pub last: I64Vec2,
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: DVec3,
    pub cell_size: f64,
    sum: u64,
}

/// One piece's open vertices, and its crossings of the probes.
type Share = (Vec<(u64, Vertex)>, Vec<(I64Vec2, i32)>);

pub struct Ledger {
    probes: Probes,
    /// For each probe, the faces that look up less those that look down.
    pub windings: FxHashMap<I64Vec2, i32>,
    /// By hash.
    pub open: FxHashMap<u64, Vertex>,
    entries: FxHashMap<PieceId, Share>,
}

impl Ledger {
    pub fn new(probes: Probes) -> Self {
        Self { probes, windings: FxHashMap::default(), open: FxHashMap::default(), entries: FxHashMap::default() }
    }

    pub fn show(&mut self, id: PieceId, ground: &Ground) {
        let mesh = ground.mesh();
        assert!(!mesh.triangles.is_empty());
        let vertex = |index: usize| {
            let [position, target] =
                [mesh.positions[index], mesh.targets[index]].map(|cells| mesh.world_point(cells) + 0.0);
            let cell_size = mesh.cell_size() * if mesh.is_coarser[index] { 2.0 } else { 1.0 };
            let numbers = [position.x, position.y, position.z, target.x, target.y, target.z, cell_size];
            let mixed = numbers.iter().fold(0_u64, |all, number| {
                (all ^ number.to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
            });
            (derive_seed(mixed, 0), Vertex { position, cell_size, sum: 0 })
        };
        let (mut vertices, mut crossings): (Vec<_>, _) = ((0..mesh.positions.len()).map(vertex).collect(), Vec::new());
        let Probes { first, spacing, last } = self.probes;
        let on_grid: Vec<_> = vertices
            .iter()
            .map(|(_, vertex)| (vertex.position - DVec3::new(first.x, 0.0, first.y)) / spacing)
            .collect();
        for &[a, b, c] in &mesh.triangles {
            let [a, b, c] = [a as usize, b as usize, c as usize];
            for (own, next, before) in [(a, b, c), (b, c, a), (c, a, b)] {
                let change = vertices[next].0.wrapping_sub(vertices[before].0);
                vertices[own].1.sum = vertices[own].1.sum.wrapping_add(change);
            }
            let [a, b, c] = [on_grid[a], on_grid[b], on_grid[c]];
            pierce([a, b, c], last, |probe, _| crossings.push((probe, (b - a).cross(c - a).y.signum() as i32)));
        }
        let mut own = FxHashMap::default();
        vertices
            .into_iter()
            .filter(|(_, vertex)| vertex.sum != 0)
            .for_each(|(hash, vertex)| add(&mut own, hash, vertex, 1));
        self.entries.insert(id, (own.into_iter().collect(), crossings));
        self.count(id, 1);
    }

    pub fn hide(&mut self, id: PieceId) {
        self.count(id, -1);
        self.entries.remove(&id);
    }

    fn count(&mut self, id: PieceId, sign: i32) {
        let Some((vertices, crossings)) = self.entries.get(&id) else { return };
        vertices.iter().for_each(|(hash, vertex)| add(&mut self.open, *hash, *vertex, sign));
        crossings.iter().for_each(|(probe, facing)| *self.windings.entry(*probe).or_default() += sign * facing);
    }
}

fn add(open: &mut FxHashMap<u64, Vertex>, hash: u64, vertex: Vertex, sign: i32) {
    let change = vertex.sum.wrapping_mul(sign as u64);
    match open.entry(hash) {
        Entry::Occupied(entry) if entry.get().sum.wrapping_add(change) == 0 => drop(entry.remove()),
        entry => {
            let sum = &mut entry.or_insert(Vertex { sum: 0, ..vertex }).sum;
            *sum = sum.wrapping_add(change);
        }
    }
}
