//! What the map needs of every product file, in few bytes.

use rayon::prelude::*;
use serde::Serialize;

use crate::ledger::View;
use crate::model::Id;

/// How many leading folders a path shares with the one before, the rest of it, its size in bytes
/// (null when the clone lacks the file), and its fix mass.
#[derive(Serialize)]
pub struct Size(usize, String, Option<u64>, f64);

fn shared_folders(before: &str, path: &str) -> (usize, usize) {
    let pairs = before.split_inclusive('/').zip(path.split_inclusive('/'));
    let shared = pairs.take_while(|(one, other)| one == other && one.ends_with('/'));
    shared.fold((0, 0), |(folders, bytes), (name, _)| {
        (folders + 1, bytes + name.len())
    })
}

pub fn of(view: &View, product: &[(String, Id)]) -> Vec<Size> {
    let mut files: Vec<&(String, Id)> = product.iter().collect();
    files.sort_unstable();
    let size = |(at, (path, blob)): (usize, &&(String, Id))| {
        let (folders, bytes) = at
            .checked_sub(1)
            .map_or((0, 0), |before| shared_folders(&files[before].0, path));
        // Rounded down, so that no file takes a magnet's colour without being one.
        let mass = view.file(path).map_or(0.0, |file| {
            ((file.tally.mass() * 100.0 + 1e-7).floor() / 100.0).max(0.01)
        });
        Size(
            folders,
            path[bytes..].to_owned(),
            view.scope.repo().size(blob),
            mass,
        )
    };
    files.par_iter().enumerate().map(size).collect()
}
