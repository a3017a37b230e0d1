//! Which system a file belongs to.

use crate::history::Scope;

/// The system of the files that are in no folder.
const ROOT_SYSTEM: &str = ".";

/// The named system of the config that holds `path`, else its folder down to `depth`. At depth 2,
/// `src/pay/card/visa.py` is in `src/pay`, and `src/main.py` is in `src`.
pub fn system_of<'a>(scope: &'a Scope, depth: u32, path: &'a str) -> &'a str {
    for (name, files) in &scope.config.systems.named {
        if files.matches(path) {
            return name;
        }
    }
    match path.match_indices('/').take(depth as usize).last() {
        Some((slash, _)) => &path[..slash],
        None => ROOT_SYSTEM,
    }
}

/// Whether a system is still there at the head. A folder may have been deleted or renamed.
pub fn system_exists(scope: &Scope, name: &str) -> bool {
    name == ROOT_SYSTEM || scope.is_folder(name) || scope.config.systems.named.contains_key(name)
}
