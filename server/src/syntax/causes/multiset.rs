//! Finds what one version of a file has more often than the other.

use rustc_hash::FxHashMap;

/// An item, with the text by which it is recognised in the other version.
#[derive(Clone)]
pub(super) struct Keyed<T> {
    pub key: String,
    pub item: T,
}

/// The items of `ours` that are left when each item of `theirs` has cancelled one with its key.
/// With the keys `a b a` and `a c`, these are `b` and the second `a`.
pub(super) fn surplus<T: Clone>(ours: &[Keyed<T>], theirs: &[Keyed<T>]) -> Vec<Keyed<T>> {
    let mut unused: FxHashMap<&str, usize> = FxHashMap::default();
    for their in theirs {
        *unused.entry(&their.key).or_default() += 1;
    }
    let mut left = Vec::new();
    for our in ours {
        match unused.get_mut(our.key.as_str()) {
            Some(count) if *count > 0 => *count -= 1,
            _ => left.push(our.clone()),
        }
    }
    left
}
