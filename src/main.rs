//! The `fanorona` command.

fn main() -> std::process::ExitCode {
    fanorona::run_command(std::env::args_os().skip(1).collect()).into()
}
