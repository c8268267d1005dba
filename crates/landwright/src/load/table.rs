//! Typed, checked reads from a TOML table, with errors that point at the place.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::LazyLock;

use landwright_formats::text::unknown;
use toml_edit::{Item, TableLike, Value};

use super::Limits;
use crate::{Error, Override};

/// Where the entries came from.
pub struct Origin<'a> {
    pub path: PathBuf,
    pub text: &'a str,
    pub overrides: &'a [Override],
}

impl Origin<'_> {
    pub fn error_at(&self, span: Range<usize>, cause: String) -> Error {
        const SHOWN: usize = 100;
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(span.start));
        let (line, lead) = (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap_or_default());
        let column = lead.chars().count() + 1;
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let lead: String = lead.chars().skip(column.saturating_sub(SHOWN)).map(printable).collect();
        let rest: String = after.lines().next().unwrap_or_default().chars().take(SHOWN).map(printable).collect();
        let marks = "^".repeat(rest.char_indices().take_while(|(at, _)| *at < span.len()).count().max(1));
        let excerpt = format!("    {lead}{rest}\n    {}{marks}", " ".repeat(lead.chars().count()));
        Error::Setting { path: self.path.display().to_string(), line, column, cause, excerpt }
    }

    /// What has no place in the text came from an override.
    fn error(&self, span: Option<Range<usize>>, key: &str, cause: String) -> Error {
        let culprit = self.overrides.iter().rfind(|change| change.mentions(key)).or(self.overrides.last());
        match (span, culprit) {
            (None, Some(change)) => change.refused(cause),
            (span, _) => self.error_at(span.unwrap_or(0..0), cause),
        }
    }
}

#[derive(Clone)]
pub struct Table<'a> {
    origin: &'a Origin<'a>,
    entries: &'a dyn TableLike,
    span: Option<Range<usize>>,
}

pub fn as_number(value: &Value, limits: &Limits) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).filter(|number| limits.contains(number))
}

fn as_list<'v, T>(value: &'v Value, item: impl Fn(&'v Value) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(item).collect()
}

impl<'a> Table<'a> {
    pub fn root(origin: &'a Origin<'a>, entries: &'a toml_edit::Table) -> Self {
        Self { origin, entries, span: Some(0..0) }
    }

    /// An error at the value of `key`, or at the table if there is none.
    pub fn error(&self, key: &str, cause: impl Into<String>) -> Error {
        self.origin.error(self.span_of(key), key, cause.into())
    }

    /// The file and line of `key`, or of the table if there is none.
    pub fn place(&self, key: &str) -> String {
        let before = &self.origin.text[..self.span_of(key).map_or(0, |span| span.start)];
        format!("{}:{}", self.origin.path.display(), before.matches('\n').count() + 1)
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.entries.iter().map(|(key, _)| key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Refuses any other key.
    pub fn allow(&self, known: &[&str]) -> Result<(), Error> {
        match self.keys().find(|key| !known.contains(key)) {
            Some(key) => Err(self.origin.error(
                self.entries.key(key).and_then(|key| key.span()),
                key,
                unknown("key", key, known),
            )),
            None => Ok(()),
        }
    }

    /// What `read` gives for a key that must be there.
    pub fn required<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Self, &str) -> Result<Option<T>, Error>,
    ) -> Result<T, Error> {
        read(self, key)?.ok_or_else(|| self.error(key, format!("`{key}` is missing")))
    }

    pub fn number(&self, key: &str, limits: Limits) -> Result<Option<f64>, Error> {
        self.read(
            key,
            || format!("a number from {} to {}", limits.start(), limits.end()),
            |value| as_number(value, &limits),
        )
    }

    pub fn whole(&self, key: &str, limits: RangeInclusive<u64>) -> Result<Option<u64>, Error> {
        let wanted = || format!("a whole number from {} to {}", limits.start(), limits.end().min(&(i64::MAX as u64)));
        self.read(key, wanted, |value| u64::try_from(value.as_integer()?).ok().filter(|whole| limits.contains(whole)))
    }

    /// A list of `N` numbers, whose meaning is spelt out by `form`.
    pub fn numbers<const N: usize>(&self, key: &str, form: &str, limits: Limits) -> Result<Option<[f64; N]>, Error> {
        let wanted = || format!("{form}, with numbers from {} to {}", limits.start(), limits.end());
        self.read(key, wanted, |value| as_list(value, |item| as_number(item, &limits))?.try_into().ok())
    }

    /// A list of `N` whole numbers, whose meaning is spelt out by `form`.
    pub fn wholes<const N: usize>(
        &self,
        key: &str,
        form: &str,
        limits: RangeInclusive<i32>,
    ) -> Result<Option<[i32; N]>, Error> {
        let wanted = || format!("{form}, with whole numbers from {} to {}", limits.start(), limits.end());
        let whole = |item: &Value| i32::try_from(item.as_integer()?).ok().filter(|whole| limits.contains(whole));
        self.read(key, wanted, |value| as_list(value, whole)?.try_into().ok())
    }

    /// A list of any number of numbers.
    pub fn list(&self, key: &str, limits: Limits) -> Result<Option<Vec<f64>>, Error> {
        let wanted = || format!("a list of numbers from {} to {}", limits.start(), limits.end());
        self.read(key, wanted, |value| as_list(value, |item| as_number(item, &limits)))
    }

    /// One or more lists of numbers, each with `length` of them or else as many as the first.
    pub fn rows(&self, key: &str, length: Option<usize>, limits: Limits) -> Result<Option<Vec<Vec<f64>>>, Error> {
        let rows = |value: &'a Value| value.as_array().filter(|rows| rows.get(0).is_some_and(Value::is_array));
        let Some(rows) = self.read(key, || "a list of lists of numbers, such as [[0, 1], [2, 3]]".into(), rows)? else {
            return Ok(None);
        };
        let length = length.or(rows.get(0).and_then(Value::as_array).map(|first| first.len())).unwrap_or(0);
        let read = |row: &Value| {
            as_list(row, |item| as_number(item, &limits)).filter(|row| row.len() == length).ok_or_else(|| {
                let (low, high) = (limits.start(), limits.end());
                self.origin.error(
                    row.span(),
                    key,
                    format!("each list in `{key}` must be {length} numbers from {low} to {high}"),
                )
            })
        };
        rows.iter().map(read).collect::<Result<_, _>>().map(Some)
    }

    /// A picture made of letters, as rows. Spaces and blank lines do not count.
    pub fn letters(&self, key: &str) -> Result<Option<Vec<Vec<char>>>, Error> {
        let row = |line: &str| line.chars().filter(|letter| !letter.is_whitespace()).collect::<Vec<_>>();
        Ok(self.text(key)?.map(|text| text.lines().map(row).filter(|row| !row.is_empty()).collect()))
    }

    pub fn is_text(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(Item::is_str)
    }

    /// As [`Table::numbers`], but one number alone is passed to `spread`.
    pub fn number_or_numbers<const N: usize>(
        &self,
        key: &str,
        form: &str,
        limits: Limits,
        spread: fn(f64) -> [f64; N],
    ) -> Result<Option<[f64; N]>, Error> {
        if self.entries.get(key).is_some_and(Item::is_array) {
            return self.numbers(key, form, limits);
        }
        Ok(self.number(key, limits)?.map(spread))
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, Error> {
        self.read(key, || "true or false".into(), Value::as_bool)
    }

    pub fn text(&self, key: &str) -> Result<Option<&'a str>, Error> {
        self.read(key, || "text in quotes".into(), Value::as_str)
    }

    /// A list of texts, or one alone.
    pub fn texts(&self, key: &str) -> Result<Option<Vec<&'a str>>, Error> {
        let texts = |value: &'a Value| as_list(value, Value::as_str).or(value.as_str().map(|text| vec![text]));
        self.read(key, || "a list of texts in quotes".into(), texts)
    }

    /// One of some names, in any letter case.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, Error> {
        self.text(key)?.map(|name| self.chosen(key, name, choices)).transpose()
    }

    /// Any number of some names.
    pub fn choices<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Vec<T>, Error> {
        self.texts(key)?.into_iter().flatten().map(|name| self.chosen(key, name, choices)).collect()
    }

    /// The table under `key`; an empty one if there is none.
    pub fn table(&self, key: &str) -> Result<Self, Error> {
        static EMPTY: LazyLock<toml_edit::Table> = LazyLock::new(toml_edit::Table::new);
        let entries = self.entries.get(key).map_or(Some(&*EMPTY as _), Item::as_table_like);
        let entries = entries.ok_or_else(|| self.error(key, format!("`{key}` must be a table")))?;
        Ok(Self { entries, span: self.span_of(key), ..*self })
    }

    /// As [`Table::table`], with only the `known` keys.
    pub fn section(&self, key: &str, known: &[&str]) -> Result<Self, Error> {
        let table = self.table(key)?;
        table.allow(known).map(|()| table)
    }

    pub fn tables(&self, key: &str) -> Result<Vec<Self>, Error> {
        let child = |entries, span| Self { entries, span, ..*self };
        let tables = match self.entries.get(key) {
            None => Some(Vec::new()),
            Some(Item::ArrayOfTables(tables)) => {
                Some(tables.iter().map(|table| child(table as _, table.span())).collect())
            }
            Some(item) => item
                .as_value()
                .and_then(|list| as_list(list, |item| Some(child(item.as_inline_table()? as _, item.span())))),
        };
        tables.ok_or_else(|| self.error(key, format!("each `{key}` must start with `[[{key}]]`, in double brackets")))
    }

    fn chosen<T: Copy>(&self, key: &str, name: &str, choices: &[(&str, T)]) -> Result<T, Error> {
        let chosen = choices.iter().find(|(choice, _)| choice.eq_ignore_ascii_case(name));
        let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>();
        chosen.map(|(_, value)| *value).ok_or_else(|| self.error(key, unknown(key, name, &names())))
    }

    fn span_of(&self, key: &str) -> Option<Range<usize>> {
        match self.entries.get_key_value(key) {
            Some((_, Item::Value(value))) if !value.is_inline_table() => value.span(),
            Some((key, item)) => item.span().or(key.span()),
            None => self.span.clone(),
        }
    }

    fn read<T>(
        &self,
        key: &str,
        wanted: impl FnOnce() -> String,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let Some(item) = self.entries.get(key) else { return Ok(None) };
        item.as_value()
            .and_then(convert)
            .map(Some)
            .ok_or_else(|| self.error(key, format!("`{key}` must be {}", wanted())))
    }
}
