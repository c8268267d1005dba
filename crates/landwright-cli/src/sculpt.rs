//! `sculpt`.

mod brushes;

use std::path::{Path, PathBuf};

use brushes::Brush;
use clap::Args;
use landwright::sculpt::{self, Command, SculptError, Sculptor};
use landwright::{Error, Override, World};

use crate::edit::{at_line, read_json_lines};
use crate::{Failure, say, say_notes};

#[derive(Args)]
#[command(subcommand_value_name = "BRUSH", subcommand_help_heading = "Brushes")]
pub struct Sculpt {
    /// A world's folder
    world: PathBuf,
    /// The world's layer to edit, which is the file sculpt/NAME.sqlite
    #[arg(long, global = true, value_name = "NAME", default_value = "main", value_parser = layer_name)]
    layer: String,
    /// Edit a player's save instead, and leave the world as it is
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "layer")]
    save: Option<PathBuf>,
    #[command(subcommand)]
    brush: Brush,
}

pub fn run(Sculpt { world: path, layer, save, brush }: Sculpt, overrides: &[Override]) -> Result<(), Failure> {
    let lines: Vec<(usize, Command)> = if matches!(brush, Brush::Apply) { read_json_lines()? } else { Vec::new() };
    let file = save.map_or_else(|| layer_file(&path, &layer), Ok)?;
    loop {
        let mut world = World::open_with(&path, overrides)?;
        let mut sculptor = Sculptor::open(&mut world, &file)?;
        let own = brush.command(&world)?;
        let is_stroke = !matches!(own, Some(Command::Undo | Command::Redo));
        let (mut is_changed, mut apply) = (false, |command: &Command| sculptor.apply(&mut world, command));
        // Nothing is saved until the stroke ends, so a refused line leaves the file as it was.
        let mut carry_out = || {
            is_stroke.then(|| apply(&Command::Begin)).transpose()?;
            for (line, command) in own
                .iter()
                .map(|command| (None, command))
                .chain(lines.iter().map(|(line, command)| (Some(*line), command)))
            {
                let change = match (line, command) {
                    (Some(line), Command::Begin | Command::End | Command::Undo | Command::Redo) => {
                        Err(at_line(line, "only brushes go here, since all the lines make one stroke"))
                    }
                    _ => apply(command).map_err(|error| name_the_input(error, &path, line)),
                };
                is_changed |= !change?.dirtied(1.0).rect.is_empty();
            }
            (is_stroke && (own.is_some() || !lines.is_empty())).then(|| apply(&Command::End)).transpose()
        };
        match carry_out().and_then(|_| sculptor.flush()) {
            // Another command got there first, so this one goes on top of that.
            Err(Error::Sculpt(SculptError::Changed { .. })) => continue,
            result => result?,
        }
        say_notes(&world);
        if is_stroke && !is_changed {
            say("note: the stroke changed nothing");
        }
        return Ok(());
    }
}

fn name_the_input(error: Error, world: &Path, line: Option<usize>) -> Error {
    match (error, line) {
        (Error::Sculpt(SculptError::Refused(cause)), Some(line)) => at_line(line, cause),
        (Error::Sculpt(SculptError::Refused(cause)), None) => Error::refused(world, cause),
        (other, _) => other,
    }
}

fn layer_file(world: &Path, name: &str) -> Result<PathBuf, Error> {
    Ok(World::folder(world)?.join(sculpt::FOLDER).join(format!("{name}.{}", sculpt::EXTENSION)))
}

fn layer_name(text: &str) -> Result<String, &'static str> {
    let is_plain = !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    is_plain.then(|| text.into()).ok_or("expected letters, digits, `-` and `_`")
}
