//! An object as it comes out of a pack.

use std::sync::Arc;

use gix::objs::Kind;

/// No larger object is unpacked here, so a damaged size cannot take much memory. Every source file
/// that is read fits, apart from notebooks.
pub(super) const MAX_OBJECT_BYTES: usize = 2 << 20;

#[derive(Clone)]
pub struct UnpackedObject {
    pub kind: Kind,
    pub bytes: Arc<Vec<u8>>,
}
