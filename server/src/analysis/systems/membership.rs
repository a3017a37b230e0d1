//! Which system a file belongs to.
//!
//! No one depth suits every repository. At depth 2, a product in `packages/app/src` is one system,
//! and its verdict says nothing. So a folder that draws too much of the work is split: its busy
//! subfolders become systems, and what is left stays under the folder's own name.
//!
//! A *landing* is a pull request or topic branch, or a commit that belongs to none.

use std::collections::{BTreeMap, BTreeSet};

use super::landing::Landing;
use crate::history::Scope;
use crate::paths;

/// The system of the files that are in no folder.
const ROOT_SYSTEM: &str = ".";
/// A system with more than this share of all changes is too large to point a reader anywhere.
const MAX_SHARE_OF_CHANGES: f64 = 0.25;
/// A subfolder with too few changes for a verdict is still a main part of its folder from this
/// share of the folder's changes on.
const MAIN_PART_SHARE: f64 = 0.2;
/// A folder in which more files than this have changed is too much to read as one system. So in
/// a large flat `src`, the busy files become systems.
const MAX_CHANGED_FILES: usize = 20;

/// For each changed file, the indexes of the landings that changed it.
type ChangesByFile<'a> = BTreeMap<&'a str, Vec<usize>>;

pub struct SystemMap<'a> {
    scope: &'a Scope,
    depth: u32,
    /// The folders and files below `depth` that are systems of their own.
    parts: BTreeSet<String>,
}

impl<'a> SystemMap<'a> {
    /// The named systems of the config, and folders down to `depth`.
    pub fn at_depth(scope: &'a Scope, depth: u32) -> SystemMap<'a> {
        SystemMap {
            scope,
            depth,
            parts: BTreeSet::new(),
        }
    }

    /// Splits the systems that have too many of the `landings`.
    pub fn split_large_systems(&mut self, landings: &[&Landing]) {
        let mut by_system: BTreeMap<String, ChangesByFile<'_>> = BTreeMap::new();
        for (index, landing) in landings.iter().enumerate() {
            for path in &landing.counted_paths {
                let name = self.system_of(path).to_owned();
                let files = by_system.entry(name).or_default();
                files.entry(path).or_default().push(index);
            }
        }
        let changes = landings
            .iter()
            .filter(|landing| !landing.counted_paths.is_empty());
        let max_changes = (MAX_SHARE_OF_CHANGES * changes.count() as f64) as usize;
        for (name, files) in by_system {
            self.split(&name, files, max_changes);
        }
    }

    pub fn is_split(&self) -> bool {
        !self.parts.is_empty()
    }

    /// Whether a system is only what is left of its folder, after parts were split off.
    pub fn is_remainder(&self, system: &str) -> bool {
        let mut others = self.parts.iter().filter(|part| *part != system);
        others.any(|part| paths::is_within(part, system))
    }

    /// The named system of the config that holds `path`, else the innermost part that does, else
    /// its folder down to the depth. At depth 2, `src/pay/card/visa.py` is in `src/pay`, and
    /// `src/main.py` is in `src`.
    pub fn system_of<'p>(&'p self, path: &'p str) -> &'p str {
        for (name, files) in &self.scope.config.systems.named {
            if files.matches(path) {
                return name;
            }
        }
        if self.parts.contains(path) {
            return path;
        }
        for (slash, _) in path.rmatch_indices('/') {
            if self.parts.contains(&path[..slash]) {
                return &path[..slash];
            }
        }
        match path.match_indices('/').take(self.depth as usize).last() {
            Some((slash, _)) => &path[..slash],
            None => ROOT_SYSTEM,
        }
    }

    /// Tells a landing which systems it changed and fixed.
    pub fn assign(&self, landing: &mut Landing) {
        landing.cited.systems = self.systems_of(&landing.counted_paths);
        landing.fixed_systems = self.systems_of(&landing.fixed.all);
        landing.spans_systems = are_separate(&self.systems_of(&landing.fixed.edited));
    }

    fn split(&mut self, folder: &str, files: ChangesByFile<'_>, max_changes: usize) {
        let changes = count_changes(&files);
        if changes <= max_changes {
            return;
        }
        let mut own_files = ChangesByFile::new();
        let mut subfolders: BTreeMap<&str, ChangesByFile<'_>> = BTreeMap::new();
        for (path, landings) in files {
            let owner = match subfolder_of(folder, path) {
                Some(subfolder) => subfolders.entry(subfolder).or_default(),
                None => &mut own_files,
            };
            owner.insert(path, landings);
        }
        let config = &self.scope.config.systems;
        let min_changes = config.min_changes.get() as usize;
        let busy_changes = config.busy_changes.get() as usize;
        for (subfolder, files) in subfolders {
            let own = count_changes(&files);
            if own >= min_changes || own as f64 >= MAIN_PART_SHARE * changes as f64 {
                self.parts.insert(subfolder.to_owned());
                self.split(subfolder, files, max_changes);
            }
        }
        if own_files.len() > MAX_CHANGED_FILES && count_changes(&own_files) > max_changes {
            for (path, landings) in own_files {
                if landings.len() >= busy_changes {
                    self.parts.insert(path.to_owned());
                }
            }
        }
    }

    /// The systems of the files, each once, by name.
    fn systems_of(&self, paths: &BTreeSet<String>) -> Vec<String> {
        let names: BTreeSet<&str> = paths.iter().map(|path| self.system_of(path)).collect();
        names.into_iter().map(str::to_owned).collect()
    }
}

/// How many landings changed any of the files.
fn count_changes(files: &ChangesByFile<'_>) -> usize {
    let landings: BTreeSet<&usize> = files.values().flatten().collect();
    landings.len()
}

/// In `src`, the file `src/pay/card/visa.py` is in `src/pay`, and `src/main.py` in no subfolder.
fn subfolder_of<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    if folder == ROOT_SYSTEM {
        return None;
    }
    let start = folder.len() + 1;
    let length = path[start..].find('/')?;
    Some(&path[..start + length])
}

/// Whether two of the systems lie apart. A fix to `src/pay` and to the rest of `src` around it is
/// no sign of coupling, since only the split has made them two.
fn are_separate(systems: &[String]) -> bool {
    for (index, one) in systems.iter().enumerate() {
        for other in &systems[index + 1..] {
            if !paths::is_within(one, other) && !paths::is_within(other, one) {
                return true;
            }
        }
    }
    false
}
