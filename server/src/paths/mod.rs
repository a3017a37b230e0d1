//! Repository paths, and what their names say about a file.
//!
//! A repository path is relative to the root and separated by `/`. Bytes that are not UTF-8 are
//! spelled `\xNN`.

mod by_name;
mod conventions;
mod parts;
mod spelling;

pub use crate::languages::extension;
pub use by_name::{DeniedShapes, conventional_shape};
pub use parts::{file_name, is_within};
pub use spelling::{decode, encode, from_relative, on_disk};
