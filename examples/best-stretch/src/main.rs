//! `stress`, `gen`, `shrink`, `replay` and `verify` for the pair.

fn main() -> std::process::ExitCode {
    best_stretch::pair().main()
}
