//! What the dashboard's map needs of every product file, in few bytes.
//!
//! This list is never cut, so each entry is an array without field names, and leaves out the
//! folders that it shares with the entry before. After `src/pay/card.py`, `src/tax.py` is `[1,
//! "tax.py", …]`.
//!
//! *Fix mass* is the number of fixes with each fading by age: 1 today, 0.5 after one half-life. A
//! *magnet* is a file whose mass reaches a threshold.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::ledger::View;
use crate::model::Id;

/// Keeps a mass such as 0.29, whose hundredfold is 28.999… in binary, from being rounded to 0.28.
const ROUNDING_SLACK: f64 = 1e-7;
/// A file with a fix has at least this mass on the map, since 0 stands for none.
const MIN_MASS: f64 = 0.01;

/// How many leading folders a path shares with the one before, the rest of it, its size in bytes
/// (null when the clone lacks the file), and its fix mass.
#[derive(Serialize, JsonSchema)]
pub struct MapEntry(usize, String, Option<u64>, f64);

/// An entry for each of the files, which are given by path and blob, in the order of paths.
pub fn map_entries(view: &View, product_files: &[(String, Id)]) -> Vec<MapEntry> {
    let mut files: Vec<&(String, Id)> = product_files.iter().collect();
    files.sort_unstable();
    (0..files.len())
        .into_par_iter()
        .map(|index| {
            let (path, blob) = files[index];
            let mut previous_path = "";
            if index > 0 {
                let (path_before, _blob) = files[index - 1];
                previous_path = path_before;
            }
            map_entry(view, path, blob, previous_path)
        })
        .collect()
}

fn map_entry(view: &View, path: &str, blob: &Id, previous_path: &str) -> MapEntry {
    let mut shared_folders = 0;
    let mut rest = path;
    for folder in previous_path.split_inclusive('/') {
        if !folder.ends_with('/') || !rest.starts_with(folder) {
            break;
        }
        shared_folders += 1;
        rest = &rest[folder.len()..];
    }
    let bytes = view.scope.repo().object_size(blob);
    MapEntry(shared_folders, rest.to_owned(), bytes, mass(view, path))
}

/// The file's fix mass in hundredths. It is rounded down, so that no file takes a magnet's colour
/// without being one.
fn mass(view: &View, path: &str) -> f64 {
    let Some(file) = view.file(path) else {
        return 0.0;
    };
    let hundredths = (file.tally.mass() * 100.0 + ROUNDING_SLACK).floor();
    (hundredths / 100.0).max(MIN_MASS)
}
