//! Checks that triangles close up.

use std::collections::BTreeMap;

use glam::DVec3;

/// The edges of `triangles` that no other triangle runs along in the opposite direction, after
/// joining vertices whose positions are exactly equal. A closed, consistently wound surface has none.
pub fn open_edges(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Vec<[DVec3; 2]> {
    // Adding zero makes -0 and +0 one key.
    let key = |point: DVec3| (point + 0.0).to_array().map(f64::to_bits);
    let mut balance = BTreeMap::new();
    for triangle in triangles {
        let [a, b, c] = triangle.map(key);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry([from.min(to), from.max(to)]).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    let point = |bits: [u64; 3]| DVec3::from(bits.map(f64::from_bits));
    balance.into_iter().filter(|(_, balance)| *balance != 0).map(|(edge, _)| edge.map(point)).collect()
}
