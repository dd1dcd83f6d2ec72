//! The `sim` command.

fn main() -> std::process::ExitCode {
    aggravation::cli::main(std::env::args_os()).into()
}
