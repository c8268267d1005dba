//! The `landwright` program, and the parts of its command line that `landwright-editor` shares.

mod arguments;
mod build;
mod cave;
mod check;
mod cost;
mod create;
mod edit;
mod fly;
mod generate;
mod kit;
mod map;
mod path;
mod probe;
mod scenario;
mod sculpt;
mod words;

use std::io::{self, Write};
use std::panic;
use std::process::ExitCode;

use arguments::{Arguments, Command};
pub use arguments::{CommonArguments, WorldArgument, check_picture_path, number_within, point, size};
use clap::Parser;
use landwright::Override;
use landwright::sculpt::UNREADABLE;

const INPUT: &str = "standard input";

/// Why a command stopped. Wrong usage is clap's to report.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] landwright::Error),
    #[error(transparent)]
    NoRoute(#[from] landwright::NoRoute),
    #[error(transparent)]
    Impossible(#[from] landwright::mapgen::Error),
    #[error("the check found {0} {faults}", faults = if *.0 == 1 { "fault" } else { "faults" })]
    Faults(usize),
    #[error("{0}")]
    Other(String),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("standard output: {0}")]
    Output(#[from] io::Error),
}

/// Runs the `landwright` program.
pub fn main() -> ExitCode {
    let Arguments { command, common } = Arguments::parse();
    common.run(|overrides, out| run(command, overrides, out))
}

impl CommonArguments {
    /// Starts the threads, runs a command with the overrides and standard output, and reports how it ended.
    pub fn run(self, command: impl FnOnce(&[Override], &mut dyn Write) -> Result<(), Failure>) -> ExitCode {
        // Damage to a layer's file shows only when a query reads that part, deep inside any command.
        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !info.payload_as_str().is_some_and(|text| text.starts_with(UNREADABLE)) {
                usual_hook(info);
            }
        }));
        let whole = || {
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build_global()?;
            let out = &mut io::BufWriter::new(io::stdout().lock());
            command(&self.overrides, out)?;
            Ok(out.flush()?)
        };
        let result = panic::catch_unwind(panic::AssertUnwindSafe(whole)).unwrap_or_else(|payload| {
            match payload.downcast_ref::<String>().and_then(|text| text.strip_prefix(UNREADABLE)) {
                Some(cause) => Err(Failure::Other(cause.into())),
                None => panic::resume_unwind(payload),
            }
        });
        match result {
            Ok(()) => ExitCode::SUCCESS,
            // The reader has all that it wants, as with `| head`.
            Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
            Err(failure) => {
                say(format_args!("error: {failure}"));
                ExitCode::FAILURE
            }
        }
    }
}

fn run(command: Command, overrides: &[Override], mut out: &mut dyn Write) -> Result<(), Failure> {
    let out = &mut out;
    match command {
        Command::New(arguments) => create::new(arguments, overrides, out),
        Command::Import(arguments) => create::import(arguments, overrides, out),
        Command::Scenario(arguments) => scenario::run(arguments, overrides, out),
        Command::Cave(arguments) => cave::run(arguments, overrides, out),
        Command::Generate(arguments) => generate::run(arguments, overrides, out),
        Command::Check(arguments) => check::run(arguments, overrides, out),
        Command::Build(arguments) => build::run(arguments, overrides, out),
        Command::Map(arguments) => map::run(arguments, overrides, out),
        Command::Probe(arguments) => probe::run(arguments, overrides, out),
        Command::Path(arguments) => path::run(arguments, overrides, out),
        Command::Fly(arguments) => fly::run(arguments, overrides, out),
        Command::Paint(arguments) => edit::paint(arguments, overrides),
        Command::Place(arguments) => edit::place(arguments, overrides),
        Command::Unpin(arguments) => edit::unpin(arguments, overrides),
        Command::Edge(arguments) => edit::edge(arguments, overrides),
        Command::Apply(arguments) => edit::apply(arguments, overrides),
        Command::Sculpt(arguments) => sculpt::run(arguments, overrides),
        Command::Bricks(arguments) => kit::cells(arguments, overrides, out),
        Command::Kit(arguments) => kit::list(arguments, overrides, out),
        Command::NewBrick(arguments) => kit::new(arguments, overrides, out),
    }
}

/// A line on standard error. If that is closed, there is nobody to tell.
pub fn say(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn say_notes(world: &landwright::World) {
    world.notes().iter().for_each(|note| say(format_args!("note: {note}")));
}
