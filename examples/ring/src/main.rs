//! A command line with `stress`, `gen`, `shrink` and `replay` for the ring and its model.

fn main() -> std::process::ExitCode {
    ring::pair().main()
}
