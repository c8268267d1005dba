//! `sculpt`.

mod brushes;

use std::path::{Path, PathBuf};

use brushes::Brush;
use clap::Args;
use landwright::sculpt::{self, Command, SculptError, Sculptor, Shape};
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
    if let Some((line, _)) = lines.iter().find(|(_, command)| !is_brush(command)) {
        return Err(at_line(*line, "only brushes go here, since all the lines make one stroke").into());
    }
    let file = save.map_or_else(|| layer_file(&path, &layer), Ok)?;
    loop {
        let mut world = World::open_with(&path, overrides)?;
        let mut sculptor = Sculptor::open(&mut world, &file)?;
        let seen = sculptor.seen_from(&world);
        let own = brush.command(&seen)?;
        let commands = own.iter().map(|command| (None, command));
        let commands: Vec<_> = commands.chain(lines.iter().map(|(line, command)| (Some(*line), command))).collect();
        if commands.iter().any(|(_, command)| !is_brush(command)) && !file.exists() {
            return Err(Error::refused(&file, "there is no such layer, so there is nothing to undo or redo").into());
        }
        let is_changed = match carry_out(&mut sculptor, &mut world, &commands, &path) {
            // Another command got there first, so this one goes on top of that.
            Err(Error::Sculpt(SculptError::Changed { .. })) => continue,
            result => result?,
        };

        say_notes(&world);
        let is_thin = |(_, command): &(_, &Command)| match command {
            Command::Dig { shape, .. } | Command::Add { shape, .. } if !matches!(shape, Shape::Block { .. }) => {
                shape.thickness() < Some(2.0 * sculptor.spacing())
            }
            _ => false,
        };
        if commands.iter().any(is_thin) {
            say(format_args!("note: a shape under two of the layer's cells of {} m may not show", sculptor.spacing()));
        }
        let moves_ground = |(_, command): &(_, &Command)| {
            matches!(command, Command::Raise { .. } | Command::Flatten { .. } | Command::Ramp { .. })
        };
        if !world.field().has_ground() && commands.iter().any(moves_ground) {
            say("note: this world is all cells or solids, which have no heights to move; `dig` and `add` shape them");
        }
        if seen.field().layers().len() < world.field().layers().len() {
            say("note: layers with later names lie over this one, and act on its ground");
        }
        if !is_changed {
            say("note: the stroke changed nothing, and is not kept");
        }
        return Ok(());
    }
}

fn is_brush(command: &Command) -> bool {
    !matches!(command, Command::Begin | Command::End | Command::Undo | Command::Redo)
}

/// Says whether anything was saved. Brushes make one stroke, of which nothing is saved until it ends.
fn carry_out(
    sculptor: &mut Sculptor,
    world: &mut World,
    commands: &[(Option<usize>, &Command)],
    path: &Path,
) -> Result<bool, Error> {
    let is_stroke = commands.iter().all(|(_, command)| is_brush(command));
    let mut is_changed = !is_stroke;
    if is_stroke {
        sculptor.apply(world, &Command::Begin)?;
    }
    for (line, command) in commands {
        let change = sculptor.apply(world, command).map_err(|error| name_the_input(error, path, *line))?;
        is_changed |= !change.dirtied(1.0).rect.is_empty();
    }
    if is_stroke && is_changed {
        sculptor.apply(world, &Command::End)?;
    }
    sculptor.flush().map(|()| is_changed)
}

fn name_the_input(error: Error, world: &Path, line: Option<usize>) -> Error {
    match (error, line) {
        (Error::Sculpt(SculptError::Refused(cause)), Some(line)) => at_line(line, cause),
        (Error::Sculpt(SculptError::Refused(cause)), None) => Error::refused(world, cause),
        (other, _) => other,
    }
}

fn layer_file(world: &Path, name: &str) -> Result<PathBuf, Error> {
    let (folder, name) = (World::folder(world)?.join(sculpt::FOLDER), format!("{name}.{}", sculpt::EXTENSION));
    // Names that differ only in case would collide on other systems.
    let known =
        folder.read_dir().into_iter().flatten().flatten().find(|entry| entry.file_name().eq_ignore_ascii_case(&name));
    Ok(known.map_or(folder.join(name), |entry| entry.path()))
}

fn layer_name(text: &str) -> Result<String, &'static str> {
    let is_plain = !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    is_plain.then(|| text.into()).ok_or("expected letters, digits, `-` and `_`")
}
