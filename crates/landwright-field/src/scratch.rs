//! Working memory that is reused without being cleared.

/// The first `count` entries of a list that only ever grows. They may hold leftovers.
pub fn grown<T: Clone + Default>(list: &mut Vec<T>, count: usize) -> &mut [T] {
    if list.len() < count {
        list.resize(count, T::default());
    }
    &mut list[..count]
}
