//! `paint`, `place`, `unpin`, `edge` and `apply`: the commands that change a map.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use landwright::bricks::{self, Brush, Command, Cut, Map, Pick, Pin, Ramp};
use landwright::{Editor, Error, Override};
use landwright_formats::text;
use serde::de::DeserializeOwned;

use crate::arguments::wholes;
use crate::{Failure, say, say_notes};

#[derive(Args)]
#[command(group = ArgGroup::new("where").required(true), group = ArgGroup::new("what").required(true))]
pub struct Paint {
    /// A world's folder
    world: PathBuf,
    /// The set to paint with
    #[arg(long, value_name = "SET", group = "what")]
    with: Option<String>,
    /// Take the cells' ground away instead
    #[arg(long, group = "what", conflicts_with_all = ["fill", "filter", "cycle", "brick", "turn", "flip", "passable", "rings"])]
    erase: bool,
    /// Two opposite cells of a rectangle, both included; every corner of it is painted
    #[arg(long, value_name = "C0,R0,C1,R1", allow_hyphen_values = true, value_parser = wholes::<4>, group = "where")]
    cells: Option<[i32; 4]>,
    /// Flood from this corner over all that has its set
    #[arg(long, value_name = "C,R", allow_hyphen_values = true, value_parser = wholes::<2>, group = "where")]
    fill: Option<[i32; 2]>,
    /// Which bricks to pick from, such as "generic and not rocky" [default: generic]
    #[arg(long, value_name = "EXPR")]
    filter: Option<String>,
    /// Lay the bricks in turn, and not at random by weight
    #[arg(long)]
    cycle: bool,
    /// Lay only this brick
    #[arg(long, value_name = "NAME", conflicts_with = "cycle")]
    brick: Option<String>,
    /// Quarter turns anticlockwise [default: any]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = turn)]
    turn: Option<i32>,
    /// Whether to mirror the bricks [default: either]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    flip: Option<bool>,
    /// Make a ramp of each cliff that touches a painted corner
    #[arg(long)]
    passable: bool,
    /// Lay a ring of each set that lies between this one and its surroundings
    #[arg(long, conflicts_with = "fill")]
    rings: bool,
}

#[derive(Args)]
pub struct Place {
    /// A world's folder
    world: PathBuf,
    /// A brick of the kit; `landwright kit` lists them
    brick: String,
    /// The north-west cell of its rectangle, once it is turned
    #[arg(long, value_name = "C,R", allow_hyphen_values = true, value_parser = wholes::<2>)]
    at: [i32; 2],
    /// Quarter turns anticlockwise, seen from above
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = turn, default_value_t = 0)]
    turn: i32,
    /// Swap its east and west, before it is turned
    #[arg(long)]
    flip: bool,
}

#[derive(Args)]
pub struct Unpin {
    /// A world's folder
    world: PathBuf,
    /// Any cell that the brick covers
    #[arg(long, value_name = "C,R", allow_hyphen_values = true, value_parser = wholes::<2>)]
    at: [i32; 2],
}

#[derive(Args)]
#[command(group = ArgGroup::new("change").required(true).multiple(true))]
pub struct Edge {
    /// A world's folder
    world: PathBuf,
    /// Two neighbouring corners with different sets
    #[arg(long, value_name = "C0,R0,C1,R1", allow_hyphen_values = true, value_parser = wholes::<4>)]
    between: [i32; 4],
    /// Where the transition crosses it, in per cent from its west or north end
    #[arg(long, value_name = "33|66|random", value_parser = cut, group = "change")]
    cut: Option<Choice>,
    /// Make its cliff passable
    #[arg(long, group = "change")]
    ramp: bool,
    /// How far east or south of the edge the ramp crosses the cliff, in cells, within ±0.3
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true, group = "change")]
    position: Option<f32>,
    /// The ramp's width
    #[arg(long, value_name = "M", group = "change")]
    width: Option<f32>,
    /// Take its ramp away
    #[arg(long, group = "change", conflicts_with_all = ["ramp", "position", "width"])]
    cliff: bool,
}

#[derive(Clone)]
struct Choice(Option<Cut>);

#[derive(Args)]
pub struct Apply {
    /// A world's folder
    world: PathBuf,
}

pub fn paint(arguments: Paint, overrides: &[Override]) -> Result<(), Failure> {
    let Paint { world, with, cells, fill, filter, cycle, brick, turn, flip, passable, rings, .. } = arguments;
    let pick = brick.map_or(if cycle { Pick::Cycle } else { Pick::Random }, Pick::Fixed);
    let brush = Brush { filter, pick, turn: turn.map(|turn| turn.rem_euclid(4) as u8), flip };
    let command = match (with, fill, cells.unwrap_or_default()) {
        (Some(set), Some(at), _) => Command::Fill { set, at, brush, passable },
        (Some(set), None, cells) => Command::Paint { set, cells, brush, passable, rings },
        (None, _, cells) => Command::Erase { cells },
    };
    carry_out_one(&world, overrides, command)
}

pub fn place(Place { world, brick, at, turn, flip }: Place, overrides: &[Override]) -> Result<(), Failure> {
    carry_out_one(&world, overrides, Command::Place { brick, at, turn, flip })
}

pub fn unpin(Unpin { world, at }: Unpin, overrides: &[Override]) -> Result<(), Failure> {
    carry_out_one(&world, overrides, Command::Unpin { at })
}

pub fn edge(
    Edge { world, between: edge, cut, ramp, position, width, cliff }: Edge,
    overrides: &[Override],
) -> Result<(), Failure> {
    carry_out(&world, overrides, |map| {
        let own = bricks::Edge::between([edge[0], edge[1]].into(), [edge[2], edge[3]].into());
        let earlier = own.and_then(|edge| map.choice(edge).ramp).unwrap_or_default();
        let wanted = Ramp { position: position.or(earlier.position), width: width.or(earlier.width) };
        let ramp = (ramp || position.is_some() || width.is_some()).then_some(wanted);
        let cut = cut.as_ref().map(|Choice(cut)| Command::Cut { edge, cut: *cut });
        let ramp = (cliff || ramp.is_some()).then_some(Command::Ramp { edge, ramp });
        cut.into_iter().chain(ramp).map(|command| (None, command)).collect()
    })
}

pub fn apply(Apply { world }: Apply, overrides: &[Override]) -> Result<(), Failure> {
    let commands: Vec<_> = read_json_lines()?.into_iter().map(|(line, command)| (Some(line), command)).collect();
    carry_out(&world, overrides, |_| commands.clone())
}

/// Each value on standard input, with its line.
pub fn read_json_lines<T: DeserializeOwned>() -> Result<Vec<(usize, T)>, Error> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(Error::io(Path::new(crate::INPUT)))?;
    let text = text::decode(&bytes);
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let read = |(number, line)| match serde_json::from_str(line) {
        Ok(command) => Ok((number, command)),
        Err(error) => Err(at_line(number, error.to_string().replace(" at line 1 column", ", at column"))),
    };
    lines.map(read).collect()
}

pub fn at_line(number: usize, cause: impl std::fmt::Display) -> Error {
    Error::refused(crate::INPUT, format!("line {number}: {cause}"))
}

/// The commands may depend on the map. Each comes with its line, if it was read. Nothing is saved
/// unless all succeed.
fn carry_out(
    world: &Path,
    overrides: &[Override],
    commands: impl Fn(&Map) -> Vec<(Option<usize>, Command)>,
) -> Result<(), Failure> {
    let mut editor = Editor::open(world, overrides)?;
    let mut edits = Vec::new();
    for (line, command) in commands(editor.bricks().map()) {
        let refusal =
            |error: Error| line.map_or_else(|| Error::refused(world, error.to_string()), |line| at_line(line, &error));
        edits.push(editor.apply(&command).map_err(refusal)?.0);
    }
    match editor.save() {
        // Another command got there first, so this one goes on top of that.
        Err(Error::Changed { .. }) => return carry_out(world, overrides, commands),
        saved => saved?,
    }
    say_notes(editor.world());
    for Pin { brick, at, .. } in edits.iter().flat_map(|edit| &edit.unpinned) {
        say(format_args!(
            "note: `{}` is no longer pinned at {},{}",
            editor.bricks().kit().brick(*brick).name,
            at.x,
            at.y
        ));
    }
    let shut: Vec<_> = edits.iter().flat_map(|edit| &edit.shut).collect();
    if let Some(edge) = shut.first() {
        let others = if shut.len() > 1 { format!("; so are {} more", shut.len() - 1) } else { String::new() };
        say(format_args!("note: the ramp on {edge} is gone, since its cliff has moved or is now too high{others}"));
    }
    Ok(())
}

fn carry_out_one(world: &Path, overrides: &[Override], command: Command) -> Result<(), Failure> {
    carry_out(world, overrides, |_| vec![(None, command.clone())])
}

fn turn(text: &str) -> Result<i32, &'static str> {
    text.parse()
        .ok()
        .filter(|turns| (-15..=15).contains(turns))
        .ok_or("expected quarter turns, such as 1 for 90° anticlockwise")
}

fn cut(text: &str) -> Result<Choice, &'static str> {
    match text.trim_end_matches('%').parse::<u8>() {
        Ok(percent) => percent.try_into().map(|cut| Choice(Some(cut))),
        Err(_) => text.eq_ignore_ascii_case("random").then_some(Choice(None)).ok_or("expected 33, 66 or random"),
    }
}
