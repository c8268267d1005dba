//! The `landwright-editor` program.

mod render;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use landwright_cli::CommonArguments;

/// Draws Landwright worlds. Lengths are metres: X east, Y up, Z south.
#[derive(Parser)]
#[command(name = "landwright-editor", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: CommonArguments,
}

#[derive(Subcommand)]
enum Command {
    /// Draw a picture of a world, without a window
    Render(render::Render),
}

fn main() -> ExitCode {
    let Arguments { command: Command::Render(render), common } = Arguments::parse();
    common.run(|overrides, out| render::run(render, overrides, out))
}
