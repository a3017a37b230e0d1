#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // SAFETY: nothing has been parsed yet, and there is no other thread.
    unsafe { fixlens::threads::share_allocator_with_parser() };
    fixlens::cli::main()
}
