//! The `sharkfuzz` command.

fn main() -> std::process::ExitCode {
    sharkfuzz::main()
}
