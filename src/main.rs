//! The `fanorona` command.

fn main() -> std::process::ExitCode {
    fanorona::cli::main()
}
