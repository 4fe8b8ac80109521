//! The `puzzlespace` command.

use std::process::ExitCode;

use puzzlespace::Registry;

fn main() -> ExitCode {
    puzzlespace::cli::main(Registry::builtin())
}
