//! Tells whether a word such as `task:` is a kind of work, or a module of this project.

use crate::facts::CommitInfo;
use crate::history::Scope;
use crate::message::MessageVerdict;

/// No convention for commit types has these words, so a module beside the changed files is enough
/// to make one a scope. For `perf:` or `build:` the commit must change the module itself.
const UNCONVENTIONAL_TYPES: &[&str] = &["task", "maint"];

/// The verdict of the commit's message, as it reads in this project.
pub fn message_verdict(scope: &Scope, commit: &CommitInfo) -> MessageVerdict {
    let message = scope.facts.message_facts(commit);
    match &message.module_reading {
        Some(reading) if names_module(scope, commit) => reading.verdict,
        _ => message.verdict,
    }
}

/// Whether the commit's type or scope is the name of a module that it works in, and that changes
/// its verdict.
pub fn names_module(scope: &Scope, commit: &CommitInfo) -> bool {
    let Some(reading) = &scope.facts.message_facts(commit).module_reading else {
        return false;
    };
    let Some(changes) = scope.facts.changes(commit) else {
        return false;
    };
    let module = reading.module.as_str();
    let may_lie_beside = UNCONVENTIONAL_TYPES.contains(&module);
    changes.iter().any(|change| {
        scope.is_product_change(change)
            && (lies_in_module(&change.path, module)
                || (may_lie_beside && lies_beside_module(scope, &change.path, module)))
    })
}

/// `src/task/join.rs` and `src/Task.php` lie in the module `task`.
fn lies_in_module(path: &str, module: &str) -> bool {
    path.split('/').any(|name| {
        let stem = name.split('.').next().unwrap_or(name);
        stem.eq_ignore_ascii_case(module)
    })
}

/// `src/runtime/queue.rs` lies beside `src/task/` and `src/runtime/task.rs`.
fn lies_beside_module(scope: &Scope, path: &str, module: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let mut folder = String::new();
    for name in path.split('/') {
        if scope.is_folder(&format!("{folder}{module}"))
            || scope
                .blob(&format!("{folder}{module}.{extension}"))
                .is_some()
        {
            return true;
        }
        folder = format!("{folder}{name}/");
    }
    false
}
