fn main() -> std::process::ExitCode {
    // SAFETY: nothing has been parsed yet, and there is no other thread.
    unsafe { fixlens::syntax::set_parser_allocator() };
    fixlens::cli::main()
}
