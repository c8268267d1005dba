//! Replacing keys of `world.toml` without editing the file.

use std::fmt;
use std::str::FromStr;

use toml_edit::{Item, Key, Table, TableLike, Value};

use super::table::as_number;
use crate::Error;

/// A `KEY=VALUE` pair, such as `resolution.height=0.5`.
///
/// The value is TOML; anything else is taken as text. A layer is picked by its name, as in
/// `layer.hills.amplitude=20`, or by its place, counted from 0.
#[derive(Clone, Debug)]
pub struct Override {
    written: String,
    path: Vec<String>,
    value: Value,
}

impl FromStr for Override {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        let parts = written.split_once('=').and_then(|(key, value)| Some((Key::parse(key.trim()).ok()?, value.trim())));
        let (keys, value) =
            parts.ok_or_else(|| Error::refused(written, "an override is written KEY=VALUE, such as seed=7"))?;
        let path = keys.iter().map(|key| key.get().into()).collect();
        Ok(Self { written: written.into(), path, value: value.parse().unwrap_or_else(|_| value.into()) })
    }
}

impl fmt::Display for Override {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.written)
    }
}

impl Override {
    /// The numbers that it gives to `key` of the first layer, whose name is `name`.
    pub(crate) fn first_layer_numbers(&self, name: &str, key: &str) -> Option<Vec<f64>> {
        let items = self.value.as_array().map_or(vec![&self.value], |list| list.iter().collect());
        let numbers: Option<_> = items.into_iter().map(|item| as_number(item, &(f64::MIN..=f64::MAX))).collect();
        numbers.filter(|_| self.path == ["layer", name, key] || self.path == ["layer", "0", key])
    }

    pub(crate) fn mentions(&self, key: &str) -> bool {
        self.path.iter().any(|part| part == key)
    }

    /// Whether it replaces a dotted key, or a table that holds it.
    pub(crate) fn sets(&self, key: &str) -> bool {
        self.path.iter().zip(key.split('.')).all(|(own, part)| own == part)
    }

    pub(super) fn refused(&self, cause: String) -> Error {
        Error::Refused { subject: format!("--set {self}"), cause }
    }

    pub(super) fn apply(&self, root: &mut Table) -> Result<(), Error> {
        let (last, parents) = self.path.split_last().expect("a key has at least one part");
        let (mut table, mut parents) = (root as &mut dyn TableLike, parents.iter());
        while let Some(key) = parents.next() {
            let mut item = table.entry(key).or_insert_with(toml_edit::table);
            if item.is_array_of_tables() || item.is_array() {
                let name = parents
                    .next()
                    .ok_or_else(|| self.refused(format!("name the {key} too, as in {key}.NAME.{last}")))?;
                item = element(item, name)
                    .ok_or_else(|| self.refused(format!("no {key} has the name or number `{name}`")))?;
            }
            table = item.as_table_like_mut().ok_or_else(|| self.refused(format!("`{key}` is not a table")))?;
        }
        let (slot, mut value) = (table.entry(last).or_insert(Item::None), self.value.clone());
        *value.decor_mut() = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        *slot = Item::Value(value);
        Ok(())
    }
}

fn element<'a>(list: &'a mut Item, name: &str) -> Option<&'a mut Item> {
    let mut elements = (0..).map_while(|index: usize| list.get(index));
    let named = elements.position(|element| element.get("name").and_then(Item::as_str) == Some(name));
    list.get_mut(named.or(name.parse().ok())?)
}
