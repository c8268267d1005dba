//! Text and numbers as people and spreadsheets write them.

use std::borrow::Cow;

/// UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Splits a line at spaces, tabs and semicolons, and at commas unless they are decimal.
///
/// Commas are decimal when something else separates the fields and each lies between digits.
pub fn fields(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || c == ';' || c == '"';
    let between_digits = |(at, _)| {
        line[..at].ends_with(|c: char| c.is_ascii_digit()) && line[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    let commas_separate = line.contains(',')
        && !(line.trim_matches(is_gap).contains(is_gap) && line.match_indices(',').all(between_digits));
    line.split(move |c| is_gap(c) || (c == ',' && commas_separate)).filter(|field| !field.is_empty())
}

/// A number with a decimal point or a decimal comma.
pub fn number(field: &str) -> Option<f64> {
    field.parse().ok().or_else(|| field.replacen(',', ".", 1).replacen('−', "-", 1).parse().ok())
}

/// Whether a field such as `1,234` could equally be a fraction or a whole number of thousands.
pub fn is_ambiguous(field: &str) -> bool {
    field
        .trim_start_matches(['-', '+'])
        .split_once(',')
        .is_some_and(|(whole, rest)| (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3)
}

/// Why a field that [`is_ambiguous`] is refused.
pub fn ambiguity(field: &str) -> String {
    format!("`{field}` could be thousands or a fraction; write it with a point, or no comma")
}

/// The start of a field, short enough for a message.
pub fn excerpt(field: &str) -> String {
    field.chars().take(32).flat_map(char::escape_debug).collect()
}

/// "Unknown `what`", with the nearest of the `known` names, or else the first few.
pub fn unknown(what: &str, name: &str, known: &[&str]) -> String {
    const LISTED: usize = 32;
    let lower = excerpt(name).to_lowercase();
    let scored = known.iter().map(|known| (strsim::normalized_damerau_levenshtein(&lower, known), known));
    let advice = match scored.filter(|(likeness, _)| *likeness >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, nearest)) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none to choose from.".into(),
        None if known.len() > LISTED => format!("the choices here include {}.", known[..LISTED].join(", ")),
        None => format!("the choices here are {}.", known.join(", ")),
    };
    format!("unknown {what} `{}`; {advice}", excerpt(name))
}
