//! Repository paths, and what their names and the folders around them say about a file.
//!
//! A repository path is relative to the root and separated by `/`. Bytes that are not UTF-8 are
//! spelled `\xNN`.

mod conventions;
mod documentation;
mod folder_signs;
mod generated;
mod parts;
mod shape;
mod shipped;
mod spelling;
mod split_path;
mod test_code;

pub use crate::languages::extension;
pub use folder_signs::{FolderSigns, HeadFiles};
pub use parts::{file_name, is_within};
pub use shape::{DeniedShapes, conventional_shape, is_build_recipe};
pub use spelling::{decode, encode, from_relative, on_disk};
