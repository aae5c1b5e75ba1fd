//! A command line with `stress`, `gen`, `shrink`, `replay` and `verify` for the two functions.

fn main() -> std::process::ExitCode {
    best_stretch::pair().main()
}
