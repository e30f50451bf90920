//! The `arena` program.

fn main() -> std::process::ExitCode {
    arena::cli::main(arena::Catalogue::standard())
}
