//! VCMI's dialect of JSON: a part of JSON5, in which a comma may be missing.

use json5::{ErrorCode, Position};
use serde_json::Value;

use crate::{Error, refuse};

/// The parser takes stack for each level.
const MAX_DEPTH: usize = 64;
const MAX_MISSING_COMMAS: usize = 32;

/// The value, and a note for each comma that had to be put in.
pub fn parse(text: &str) -> Result<(Value, Vec<String>), Error> {
    if text.trim().is_empty() {
        return refuse("the file is empty");
    }
    let deepen = |depth: usize, byte: u8| match byte {
        b'[' | b'{' => Some(depth + 1).filter(|depth| *depth <= MAX_DEPTH),
        b']' | b'}' => Some(depth.saturating_sub(1)),
        _ => Some(depth),
    };
    if text.bytes().try_fold(0, deepen).is_none() {
        return refuse(format!("its brackets are nested over {MAX_DEPTH} deep"));
    }
    let (mut text, mut notes) = (text.to_owned(), Vec::new());
    loop {
        let error = match json5::from_str(&text) {
            Ok(value) => return Ok((value, notes)),
            Err(error) => error,
        };
        let lacks_comma = error.code() == Some(ErrorCode::ExpectedComma) && notes.len() < MAX_MISSING_COMMAS;
        let gap = error
            .position()
            .filter(|_| lacks_comma)
            .and_then(|position| Some((position, start_of_item(&text, position)?)));
        let (position, offset) = gap.ok_or_else(|| Error::Impossible(error.to_string()))?;
        text.insert(offset, ',');
        notes.push(format!("a comma is missing before {position}, and was taken as read"));
    }
}

/// The offset of a place, if a name in quotes or an object starts there.
fn start_of_item(text: &str, Position { line, column }: Position) -> Option<usize> {
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let (offset, letter) = text[start..].char_indices().nth(column)?;
    ['"', '\'', '{'].contains(&letter).then_some(start + offset)
}
