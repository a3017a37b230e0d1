//! Reads a repository in-process. Only this module knows gix; it never writes, locks or fetches.
//!
//! [`Repo`] is the way in. An object that a clone lacks is `None`, and is listed by
//! [`Repo::missing`].

mod attributes;
mod commit;
mod conversion;
mod encodings;
mod environment;
mod handles;
mod in_progress;
mod index;
mod mailmap;
mod nested;
mod object_folders;
mod objects;
mod opening;
mod packs;
mod real_path;
mod refs;
mod reftable;
mod remotes;
mod repo;
mod revision;
mod tree;
mod tree_diff;

pub use attributes::Attributes;
pub use conversion::FileConversion;
pub use encodings::DeclaredEncodings;
pub use in_progress::{merge_heads, revert_head};
pub use index::{GitIndex, TouchedFile};
pub use mailmap::{AuthorIdentity, Mailmap};
pub use nested::{clones_directly_in, search_below};
pub use objects::{Blob, MAX_FILE_BYTES};
pub use opening::NotInRepository;
pub use real_path::real_path;
pub use remotes::fetch_url;
pub use repo::Repo;
pub use revision::{Reference, Revision};
pub use tree::TreeChild;
