//! A table that snapshots share, so that a change costs little more in a large one than in a small one.

use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashMap;

const SHARDS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Shards<T>([Arc<FxHashMap<IVec2, Arc<T>>>; SHARDS]);

impl<T> Default for Shards<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

fn shard_of(key: IVec2) -> usize {
    (key.x + 7 * key.y) as usize % SHARDS
}

impl<T: PartialEq> Shards<T> {
    #[inline]
    pub fn get(&self, key: IVec2) -> Option<&T> {
        self.0[shard_of(key)].get(&key).map(|value| &**value)
    }

    /// The part that holds `key`, copied first if a snapshot shares it.
    pub fn part_mut(&mut self, key: IVec2) -> &mut FxHashMap<IVec2, Arc<T>> {
        Arc::make_mut(&mut self.0[shard_of(key)])
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|shard| shard.len()).sum()
    }

    /// In no order.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, &T)> {
        self.0.iter().flat_map(|shard| shard.iter()).map(|(key, value)| (*key, &**value))
    }

    /// What `other` has under each key at which the two differ.
    pub fn changes_to(&self, other: &Self) -> Vec<(IVec2, Option<Arc<T>>)> {
        let is_same = |a: &Arc<T>, b: &Arc<T>| Arc::ptr_eq(a, b) || a == b;
        let unshared = self.0.iter().zip(&other.0).filter(|(own, theirs)| !Arc::ptr_eq(own, theirs));
        let changes = unshared.flat_map(|(own, theirs)| {
            let changed = theirs.iter().filter(move |(key, value)| own.get(key).is_none_or(|own| !is_same(own, value)));
            let gone = own.keys().filter(|key| !theirs.contains_key(key));
            changed.map(|(key, value)| (*key, Some(value.clone()))).chain(gone.map(|key| (*key, None)))
        });
        changes.collect()
    }
}
