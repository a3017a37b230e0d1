//! The pool of worker threads, and a guard that keeps a panic to the item that caused it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// More workers gain little, and each holds a delta cache and a parser.
const MAX_WORKERS: usize = 16;
const STACK_BYTES: usize = 8 << 20;

/// How many workers there are: `RAYON_NUM_THREADS`, else one for each core.
pub fn count() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS")
        .ok()
        .and_then(|text| text.parse().ok());
    let cores = || {
        std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(MAX_WORKERS)
    };
    asked.filter(|count| *count > 0).unwrap_or_else(cores)
}

/// Starts the workers; in the `background` they yield to the editor. Later calls change nothing.
pub fn start(background: bool) {
    let builder = rayon::ThreadPoolBuilder::new()
        .num_threads(count())
        .stack_size(STACK_BYTES);
    let lower = move |_| {
        if background {
            lower_priority();
        }
    };
    let _ = builder.start_handler(lower).build_global();
}

/// Starts a thread with as much stack as a worker.
pub fn spawn(work: impl FnOnce() + Send + 'static) {
    let _ = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(work);
}

/// Runs `work` on workers of its own, so that it does not queue behind what the others are doing.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new()
        .num_threads(count())
        .stack_size(STACK_BYTES)
        .build()
    {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Gives freed memory back to the system; glibc would keep each worker's peak for good.
pub fn return_memory() {
    // SAFETY: the call takes no pointers and locks each arena itself.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Makes the calling thread yield to interactive work, where the system allows that for one thread.
pub fn lower_priority() {
    // SAFETY: the call takes no pointers, and on Linux it affects the calling thread alone.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::setpriority(libc::PRIO_PROCESS, 0, 10);
    }
    // SAFETY: the call takes no pointers and affects the calling thread alone.
    #[cfg(target_os = "macos")]
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0);
    }
}

/// The result of `work`, or `None` if it panicked.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Takes a lock, also after a guarded panic under it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
