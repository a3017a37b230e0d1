//! The stamp that tells this build's index from those of other builds.

use crate::threads::faults;

/// A hash of the sources, the embedded data and the versions of all grammars and libraries.
pub(super) fn build_stamp() -> &'static str {
    faults::pretended_build().unwrap_or(env!("FIXLENS_BUILD"))
}
