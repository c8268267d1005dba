//! Which bricks a stroke may lay.

use serde::{Deserialize, Serialize};

use crate::{BrickId, EditError, Kit, Selector};

/// How painted cells get their bricks. Cells that later change their set fall back on the default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Brush {
    /// A [`Selector`]; the default is `generic`.
    pub filter: Option<String>,
    /// How one of its bricks is chosen.
    pub pick: Pick,
    /// Quarter turns anticlockwise, or `None` for any.
    pub turn: Option<u8>,
    /// Whether bricks are mirrored, or `None` for either.
    pub flip: Option<bool>,
}

/// How a cell's brick is chosen from several.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pick {
    /// By weight, and unlike its neighbours where that is possible.
    #[default]
    Random,
    /// Each in turn along the row.
    Cycle,
    /// Always the one with this name.
    Fixed(String),
}

/// A brush with the bricks that it can lay.
#[derive(Debug, PartialEq)]
pub struct CompiledBrush {
    /// As it was given.
    pub brush: Brush,
    /// For each set; empty where the set's generic bricks are meant.
    pub(crate) bricks: Vec<Vec<BrickId>>,
}

impl Brush {
    /// Finds the bricks that it can lay.
    pub fn compile(&self, kit: &Kit) -> Result<CompiledBrush, EditError> {
        let mut ids = match &self.filter {
            Some(filter) => Selector::parse(filter, kit)?.matches(kit),
            None => Vec::new(),
        };
        if let Pick::Fixed(name) = &self.pick {
            let fixed = kit.find_brick(name).map_err(EditError::Invalid)?;
            ids = [fixed].into_iter().filter(|id| self.filter.is_none() || ids.contains(id)).collect();
        }
        let mut bricks = vec![Vec::new(); kit.sets().len()];
        for id in ids.into_iter().filter(|id| kit.brick(*id).is_paintable()) {
            bricks[usize::from(kit.brick(id).set)].push(id);
        }
        // A brick without weight is laid only when nothing else is asked for.
        for own in bricks.iter_mut().filter(|own| own.iter().any(|id| kit.brick(*id).weight > 0.0)) {
            own.retain(|id| kit.brick(*id).weight > 0.0);
        }
        Ok(CompiledBrush { brush: Self { turn: self.turn.map(|turn| turn % 4), ..self.clone() }, bricks })
    }
}
