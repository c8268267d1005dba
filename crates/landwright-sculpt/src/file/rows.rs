//! The bytes of nodes and states.

use std::sync::Arc;

use landwright_field::Rect;

use crate::node::Node;
use crate::sculpt::{Footprint, Sculpt};
use crate::vault::Vault;

/// No row is larger than this when it is unpacked.
const MAX_ROW_BYTES: usize = 16 << 20;

/// A CRC-32 of the id and the rest, then the length of `bytes`, then those as one LZ4 block.
pub fn seal(id: u64, bytes: &[u8]) -> Vec<u8> {
    let packed = lz4_flex::compress_prepend_size(bytes);
    [&checksum(id, &packed).to_le_bytes(), &packed[..]].concat()
}

pub fn unseal(id: u64, sealed: &[u8]) -> Option<Vec<u8>> {
    let (sum, packed) = sealed.split_first_chunk()?;
    let is_sound = u32::from_le_bytes(*sum) == checksum(id, packed)
        && u32::from_le_bytes(*packed.first_chunk()?) as usize <= MAX_ROW_BYTES;
    is_sound.then(|| lz4_flex::decompress_size_prepended(packed).ok())?
}

fn checksum(id: u64, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&id.to_le_bytes());
    hasher.update(bytes);
    hasher.finalize()
}

/// Takes a plain value from the front of some bytes.
pub fn take<T: bytemuck::Pod>(bytes: &mut &[u8]) -> Option<T> {
    bytes.split_off(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

pub fn put<T: bytemuck::Pod>(bytes: &mut Vec<u8>, value: T) {
    bytes.extend(bytemuck::bytes_of(&value));
}

pub fn take_rect(bytes: &mut &[u8]) -> Option<Rect> {
    take::<[[f64; 2]; 2]>(bytes).map(|[min, max]| Rect { min: min.into(), max: max.into() })
}

pub fn node_bytes(node: &Node) -> Vec<u8> {
    let mut bytes = Vec::new();
    put(&mut bytes, node.children.each_ref().map(|child| child.as_ref().map_or(0, |link| link.id)));
    node.write_planes(&mut bytes);
    bytes
}

/// The ids of its children, and the rest of it.
pub fn read_node(tree: usize, mut bytes: &[u8]) -> Option<([u64; 8], Node)> {
    Some((take(&mut bytes)?, Node::read_planes(tree, &mut bytes)?)).filter(|_| bytes.is_empty())
}

pub fn state_bytes(state: &Sculpt) -> Vec<u8> {
    let mut bytes = Vec::new();
    put(&mut bytes, state.added.corners());
    put(&mut bytes, state.footprint.numbers());
    for (index, link) in state.trees.iter().flatten() {
        put(&mut bytes, [link.tree as i64, index[0], index[1], index[2], link.id as i64]);
    }
    bytes
}

pub fn read_state(vault: &Arc<Vault>, id: u64, mut bytes: &[u8]) -> Option<Sculpt> {
    let (added, footprint) = (take_rect(&mut bytes)?, Footprint::from_numbers(take(&mut bytes)?));
    let mut state = Sculpt { id, vault: vault.clone(), trees: Default::default(), added, footprint };
    while !bytes.is_empty() {
        let [tree, x, y, z, root]: [i64; 5] = take(&mut bytes)?;
        state.trees.get_mut(tree as usize)?.insert([x, y, z], vault.link(root as u64, tree as usize));
    }
    Some(state)
}
