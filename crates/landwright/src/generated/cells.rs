//! Worlds of one grid of cells.

use std::path::Path;

use glam::{IVec2, Vec3Swizzles};
use landwright_mapgen::cells::{CellGrid, Frame};
use toml_edit::Value;

use super::{flat, marker, route};
use crate::{Draft, Error, Override};

const TEMPLATE: &str = include_str!("../../worlds/generated/cells.toml");

impl Draft {
    /// A world of a grid, in its frame, with markers named `spawn-1` and so on.
    ///
    /// Cells with height functions cannot be written, and are refused; [`World::set_cells`](crate::World::set_cells) takes those.
    pub fn from_cells(grid: &CellGrid, spawns: &[IVec2]) -> Result<Self, Error> {
        let (mut draft, name) = (Self::default(), "grid.cells");
        draft.add_file(name, grid.to_text().map_err(Error::mapgen(name.as_ref()))?);
        let Frame { origin, cell_size, level_height } = grid.frame;
        if grid.frame != Frame::default() {
            let keys = [
                format!("size={cell_size:?}"),
                format!("level_height={level_height:?}"),
                format!("origin={:?}", origin.to_array()),
            ];
            draft.presets = keys.iter().map(|key| format!("cells.{key}").parse()).collect::<Result<_, _>>()?;
        }
        Ok(draft.with_cells(name, spawns))
    }

    pub(crate) fn import_cells(path: &Path) -> Result<Self, Error> {
        let mut draft = Self::default();
        let (name, _) = draft.copy_in(path, CellGrid::MAX_FILE_BYTES)?;
        Ok(draft.with_cells(&name, &[]))
    }

    /// Describes a world of a file that it has. The markers get their places once the cells' frame is known.
    pub(crate) fn with_cells(self, name: &str, spawns: &[IVec2]) -> Self {
        let (mut text, names) = (format!("{TEMPLATE}file = {}\n", Value::from(name)), spawn_names(spawns));
        text.extend(names.clone().map(|name| marker(&name, "[0, 0]")));
        text.extend(names.skip(1).map(|name| route("spawn-1", &name)));
        Self { spawns: spawns.to_vec(), ..self }.described(text)
    }
}

fn spawn_names(spawns: &[IVec2]) -> impl Iterator<Item = String> + Clone {
    (1..=spawns.len()).map(|number| format!("spawn-{number}"))
}

impl crate::World {
    /// What a draft's own keys must be to suit its cells, where the user has given none.
    pub(crate) fn keys_for_cells(&self, spawns: &[IVec2], given: &[Override]) -> Result<Vec<Override>, Error> {
        let Some((cells, grid)) = self.cells.as_ref().zip(self.cells()) else { return Ok(Vec::new()) };
        let is_given = |key: &str| given.iter().any(|change| change.sets(key));
        let (spacing, agent) = cells.fitting(self.settings.agent);
        let spacing = if is_given("resolution.height") { self.settings.height_resolution } else { spacing };
        let numbers = [
            ("resolution.height", spacing),
            ("resolution.surface", spacing),
            ("lod.first_distance", 320.0 * spacing),
            ("lod.view_distance", (16_000.0 * spacing).min(64_000.0)),
            ("agent.slope", agent.slope),
            ("agent.step", agent.step),
            ("agent.radius", agent.radius),
        ];
        let is_rescaled = given.iter().any(|change| change.mentions("cells") || change.mentions("resolution"));
        let fitted = numbers.into_iter().filter(|(key, _)| is_rescaled && !is_given(key));
        let places = spawn_names(spawns)
            .zip(spawns)
            .map(|(name, at)| format!("marker.{name}.at={}", flat(grid.centre(*at).xz())));
        fitted
            .map(|(key, value)| format!("{key}={}", (value * 1e6).round() / 1e6))
            .chain(places)
            .map(|change| change.parse())
            .collect()
    }
}
