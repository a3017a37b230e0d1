//! The parser's allocator, and giving memory back.
//!
//! Parsing makes millions of small allocations, which mimalloc serves faster than the system does.
//! All else stays with the system's allocator, which wastes less on the large buffers of files.

use libmimalloc_sys::{mi_calloc, mi_collect, mi_free, mi_malloc, mi_realloc};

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

/// Gives freed memory back to the system. An idle worker would keep its peak for good.
pub fn return_memory() {
    rayon::spawn_broadcast(|_| return_own_memory());
    return_own_memory();
    // SAFETY: the call takes no pointers and locks each arena itself.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Calls [`return_memory`] when some work ends, also if it is cancelled.
pub struct ReturnMemoryOnDrop;

impl Drop for ReturnMemoryOnDrop {
    fn drop(&mut self) {
        return_memory();
    }
}

fn return_own_memory() {
    // SAFETY: the call takes no pointers, and frees only what is no longer in use.
    unsafe { mi_collect(true) };
}
