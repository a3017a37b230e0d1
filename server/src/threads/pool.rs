//! The worker threads: how many there are, their stacks and their priority.

use std::sync::LazyLock;

use rayon::ThreadPoolBuilder;

/// More workers gain little, and each adds a parser and a share of the cache of objects.
const MAX_WORKERS: usize = 16;
/// Syntax trees are walked by recursion, so each thread gets the stack of a main thread on Linux.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    /// Somebody is waiting for the answer.
    Normal,
    /// The work yields to the editor.
    Background,
}

/// Starts the workers. Later calls change nothing.
pub fn start_workers(priority: Priority) {
    let builder = pool_builder().start_handler(move |_| {
        if priority == Priority::Background {
            lower_priority();
        }
    });
    if let Err(error) = builder.build_global() {
        tracing::debug!("no new workers were started: {error}");
    }
}

/// How many workers there are: `RAYON_NUM_THREADS`, else one for each core.
pub fn count() -> usize {
    // On Linux, asking for the number of cores reads several files.
    static COUNT: LazyLock<usize> = LazyLock::new(choose_count);
    *COUNT
}

fn choose_count() -> usize {
    if let Ok(asked) = std::env::var("RAYON_NUM_THREADS")
        && let Ok(count @ 1..) = asked.parse::<usize>()
    {
        return count;
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min(MAX_WORKERS)
}

/// Starts a thread with as much stack as a worker.
pub fn spawn(work: impl FnOnce() + Send + 'static) {
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
    if let Err(error) = builder.spawn(work) {
        tracing::error!("cannot start a thread: {error}");
    }
}

/// Runs `work` on workers of its own, so that it does not queue behind what the others are doing.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match pool_builder().build() {
        Ok(pool) => pool.install(work),
        Err(error) => {
            tracing::warn!("cannot start more workers, so the usual ones are used: {error}");
            work()
        }
    }
}

/// Makes the calling thread yield to interactive work, where the system allows that for one thread.
pub fn lower_priority() {
    // SAFETY: the call takes no pointers, and on Linux it affects the calling thread alone.
    #[cfg(target_os = "linux")]
    unsafe {
        /// What `nice` gives by default.
        const NICENESS: libc::c_int = 10;
        libc::setpriority(libc::PRIO_PROCESS, 0, NICENESS);
    }
    // SAFETY: the call takes no pointers and affects the calling thread alone.
    #[cfg(target_os = "macos")]
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0);
    }
}

fn pool_builder() -> ThreadPoolBuilder {
    ThreadPoolBuilder::new()
        .num_threads(count())
        .stack_size(STACK_BYTES)
}
