//! The text of a `.cells` file.

use std::fmt::Write;

use glam::IVec2;
use landwright_formats::text::excerpt;

use super::{Cell, CellGrid, Direction, Kind, MAX_ALTITUDE, MAX_SIDE};
use crate::{Error, Plane, refuse};

static LETTERS: [(char, Kind); 7] = [
    ('F', Kind::Floor),
    ('V', Kind::Pit),
    ('O', Kind::Spikes),
    ('W', Kind::Slope(Direction::North)),
    ('S', Kind::Slope(Direction::South)),
    ('A', Kind::Slope(Direction::West)),
    ('D', Kind::Slope(Direction::East)),
];

impl CellGrid {
    /// The most bytes in the file of a grid.
    pub const MAX_FILE_BYTES: u64 = 64 << 20;

    /// Reads rows of tokens such as `F0`, and returns a note for each title line that it skipped.
    ///
    /// Tokens are parted by spaces, tabs, commas or semicolons, and rows by line breaks or `/`. Letter case,
    /// quotes and blank rows do not matter, and `#` or `//` starts a comment.
    pub fn from_text(text: &str) -> Result<(Self, Vec<String>), Error> {
        let (mut cells, mut notes, mut first_gaps, mut rows) = (Vec::new(), Vec::new(), None, 0);
        let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
        for (line, content) in lines.map(|(line, text)| (line, without_comment(text))) {
            if rows == 0 && is_title(content) {
                notes.push(format!("line {line}: `{}` was skipped as a title", excerpt(content.trim())));
                continue;
            }
            for row in content.split('/').filter(|row| tokens(row).next().is_some()) {
                rows += 1;
                let at = |(column, cause)| Error::Line { line, cause: format!("row {rows}, column {column}: {cause}") };
                within_limit(rows, "rows").map_err(|cause| at((1, cause)))?;
                let gaps = read_row(row, &mut cells).map_err(at)?;
                check_alike(first_gaps.get_or_insert_with(|| gaps.clone()), &gaps).map_err(at)?;
            }
        }
        if cells.is_empty() {
            return refuse("it has no cells; a row of three floors is `F0 F0 F0`");
        }
        Ok((Self::of(Plane::from_values(IVec2::new((cells.len() / rows) as i32, rows as i32), cells)), notes))
    }

    /// What [`CellGrid::from_text`] reads, in straight columns. A cell with a height function has no text, and is refused.
    pub fn to_text(&self) -> Result<String, Error> {
        let digits = self.cells.values().iter().map(|cell| cell.altitude.to_string().len()).max().unwrap_or(1);
        let mut text = String::new();
        for at in self.cells.places() {
            let Cell { kind, altitude } = &self.cells[at];
            let Some((letter, _)) = LETTERS.iter().find(|(_, own)| own == kind) else {
                return refuse(format!(
                    "cell {},{} has a height function, which cannot be written as text",
                    at.x, at.y
                ));
            };
            _ = match at.x + 1 == self.cells.size().x {
                true => writeln!(text, "{letter}{altitude}"),
                false => write!(text, "{letter}{altitude:<digits$} "),
            };
        }
        Ok(text)
    }
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().and_then(|line| line.split("//").next()).unwrap_or_default()
}

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || ",;/\"'".contains(letter)
}

fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_gap).filter(|token| !token.is_empty())
}

/// A line with a word in it, and with no more cells than other tokens. `FO` is a mistyped cell, and no word.
fn is_title(line: &str) -> bool {
    let is_word = |token: &str| token.split(|letter: char| !letter.is_alphabetic()).any(|run| run.chars().count() >= 3);
    let cells = tokens(line).filter(|token| cell(token).is_ok()).count();
    let starts_with_cell = tokens(line).next().is_some_and(|token| cell(token).is_ok());
    tokens(line).any(is_word) && !starts_with_cell && 2 * cells <= tokens(line).count()
}

fn within_limit(count: usize, what: &str) -> Result<(), String> {
    if count <= MAX_SIDE as usize { Ok(()) } else { Err(format!("a grid has {MAX_SIDE} {what} at most")) }
}

/// A column, from 1, and what is wrong there.
type Fault = (usize, String);

const EMPTY: &str = "the cell is empty; a pit is `V0`";

/// Adds a row's cells, and returns how many of a spreadsheet's empty fields come before each.
fn read_row(row: &str, cells: &mut Vec<Cell>) -> Result<Vec<usize>, Fault> {
    let has_tabs = !row.contains([',', ';']) && row.trim().contains('\t');
    let (mut gaps, mut empty) = (Vec::new(), 0);
    for field in row.split(if has_tabs { ['\t'; 2] } else { [',', ';'] }) {
        empty += usize::from(tokens(field).next().is_none());
        for token in tokens(field) {
            let column = gaps.len() + 1;
            // Tabs may be doubled just to space the columns out.
            if empty > 0 && column > 1 && !has_tabs {
                return Err((column, EMPTY.into()));
            }
            cells.push(within_limit(column, "columns").and_then(|()| cell(token)).map_err(|cause| (column, cause))?);
            gaps.push(std::mem::take(&mut empty));
        }
    }
    Ok(gaps)
}

/// Empty fields are margins only if all rows have them alike.
fn check_alike(first: &[usize], own: &[usize]) -> Result<(), Fault> {
    match first.iter().zip(own).position(|(first, own)| first != own) {
        Some(index) if own[index] > first[index] => Err((index + 1, EMPTY.into())),
        Some(index) => Err((index + 1, format!("in the first row {EMPTY}"))),
        None if first.len() == own.len() => Ok(()),
        None => Err((
            first.len().min(own.len()) + 1,
            format!("this row has {} cells, and the first has {}", own.len(), first.len()),
        )),
    }
}

fn cell(token: &str) -> Result<Cell, String> {
    let mut letters = token.chars();
    let first = letters.next().map(|letter| letter.to_ascii_uppercase());
    let Some((letter, kind)) = LETTERS.iter().find(|(own, _)| Some(*own) == first) else {
        let known = "F (floor), V (pit), O (spikes), or W, S, A or D (slopes)";
        return Err(format!("`{}` is no cell, which starts with {known}", excerpt(token)));
    };
    let digits = if *kind == Kind::Pit && token.len() == 1 { "0" } else { letters.as_str() };
    let altitude = digits.parse().ok().filter(|own| (-MAX_ALTITUDE..=MAX_ALTITUDE).contains(own)).ok_or_else(|| {
        format!("`{}` needs an altitude, as in `{letter}0`: a whole number within ±{MAX_ALTITUDE}", excerpt(token))
    })?;
    Ok(Cell { kind: kind.clone(), altitude })
}
