fn main() -> std::process::ExitCode {
    fixlens::cli::main()
}
