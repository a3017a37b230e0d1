//! Gives freed memory back to the system, from its own allocator and from the parser's.

use libmimalloc_sys::mi_collect;

/// Without this, an idle worker would keep its peak for good.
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
