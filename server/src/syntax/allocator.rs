//! The parser's allocator.
//!
//! Parsing makes millions of small allocations, which mimalloc serves faster than the system does.
//! All else stays with the system's allocator, which wastes less on the large buffers of files.

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

/// # Safety
///
/// It must be called before tree-sitter is first used, and while there is only one thread.
pub unsafe fn set_parser_allocator() {
    let allocator = tree_sitter::Allocator {
        malloc: mi_malloc,
        calloc: mi_calloc,
        realloc: mi_realloc,
        free: mi_free,
    };
    // SAFETY: the four functions belong together, and the caller vouches for the moment.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
}
