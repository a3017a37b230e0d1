//! The allocator. Parsing makes millions of small allocations, which mimalloc serves faster than
//! the system's allocators do.

use libmimalloc_sys::{mi_calloc, mi_collect, mi_free, mi_malloc, mi_realloc};

/// Makes tree-sitter, which is written in C, allocate as the Rust code does.
///
/// # Safety
///
/// It must be called before tree-sitter is first used, and while there is only one thread.
pub unsafe fn share_allocator_with_parser() {
    let allocator = tree_sitter::Allocator {
        malloc: mi_malloc,
        calloc: mi_calloc,
        realloc: mi_realloc,
        free: mi_free,
    };
    // SAFETY: the four functions belong together, and the caller vouches for the moment.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
}

/// Gives freed memory back to the system. An idle worker would keep its peak for good.
pub fn return_memory() {
    rayon::spawn_broadcast(|_| return_own_memory());
    return_own_memory();
}

fn return_own_memory() {
    // SAFETY: the call takes no pointers, and frees only what is no longer in use.
    unsafe { mi_collect(true) };
}
