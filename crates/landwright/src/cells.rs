//! A grid of cells as part of a world: one sharp solid, and its paint.

mod paint;
mod solid;

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use landwright_field::{Change, Layer, MAX_COORDINATE, MAX_HEIGHT, Rect, VolumeBlend, VolumeLayer};
use landwright_mapgen::cells::{CellGrid, Frame, Kind};
pub(crate) use paint::CellMaterials;
use paint::CellPaint;
use solid::CellSolid;
pub(crate) use solid::Trim;

use crate::{Agent, Error, Settings, World};

/// Samples along a cell's side that keep its spikes sharp.
const SAMPLES_PER_CELL: f64 = 8.0;

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    solid: CellSolid,
    materials: CellMaterials,
    /// The solid's and the paint's.
    pub layers: [Layer; 2],
}

impl Cells {
    pub fn new(grid: CellGrid, trim: Trim, materials: CellMaterials) -> Result<Self, String> {
        let Frame { origin, cell_size, level_height } = grid.frame;
        if !(cell_size > 0.0 && level_height > 0.0 && origin.is_finite()) {
            return Err("the cells' size and level height must be above 0, and their origin finite".into());
        }
        let solid = CellSolid::new(Arc::new(grid), trim);
        let [low, high] = solid.bounds(0.0).corners().map(glam::DVec3::abs);
        if low.y.max(high.y) > MAX_HEIGHT || low.max(high).max_element() > MAX_COORDINATE {
            return Err(format!("the cells reach beyond the world's limits, such as heights of ±{MAX_HEIGHT} m"));
        }
        let paint = CellPaint { solid: solid.clone(), materials };
        let layers = [Layer::volume(solid.clone(), VolumeBlend::Add { fillet: 0.0 }), Layer::paint(paint)];
        Ok(Self { solid, materials, layers })
    }

    /// A resolution that keeps the edges exact, and an agent that climbs every slope and no wall.
    pub fn fitting(&self, agent: Agent) -> (f64, Agent) {
        let Frame { cell_size, level_height, .. } = self.solid.grid.frame;
        let spacing = (cell_size / SAMPLES_PER_CELL).min(level_height / 2.0).max(cell_size / 32.0).max(0.01);
        let slope = (self.solid.incline() + 3.0).ceil().clamp(45.0, 89.0);
        (spacing, Agent { slope, step: (level_height / 4.0).min(0.5), radius: (cell_size / 5.0).min(0.4), ..agent })
    }

    /// Where a world's settings do not suit the cells.
    pub fn misfits(&self, settings: &Settings) -> Vec<String> {
        let (Frame { cell_size, level_height, .. }, agent) = (self.solid.grid.frame, settings.agent);
        let (spacing, suited) = self.fitting(agent);
        let has_slopes = self.solid.grid.cells().values().iter().any(|cell| matches!(cell.kind, Kind::Slope(_)));
        let misfits = [
            (
                settings.height_resolution > 2.0 * spacing,
                "their edges and spikes may not be exact",
                "resolution.height",
                spacing,
            ),
            (
                has_slopes && agent.rise_over(cell_size) < level_height,
                "the agent cannot climb their slopes",
                "agent.slope",
                suited.slope,
            ),
            (agent.step >= level_height, "the agent steps up their walls", "agent.step", suited.step),
            (3.0 * agent.radius > cell_size, "the agent may not fit on one", "agent.radius", suited.radius),
        ];
        let note = |(_, fault, key, value)| {
            format!("with cells of {cell_size} m and levels of {level_height} m, {fault}; `{key} = {value}` suits them")
        };
        misfits.into_iter().filter(|misfit| misfit.0).map(note).collect()
    }
}

impl World {
    /// Its grid, if it has a `cells` layer.
    pub fn cells(&self) -> Option<&CellGrid> {
        self.cells.as_ref().map(|cells| &*cells.solid.grid)
    }

    /// Puts another grid in the place of its own, in memory. The change is what a streamer or a walker must be told.
    pub fn set_cells(&mut self, grid: CellGrid) -> Result<Change, Error> {
        let refused = |cause: String| Error::refused("the cells", cause);
        let is_own = |pair: &[Layer]| {
            self.cells.as_ref().is_some_and(|cells| pair.iter().zip(&cells.layers).all(|(a, b)| a.is_same(b)))
        };
        let (Some(index), Some(old)) = (self.field.layers().windows(2).position(is_own), &self.cells) else {
            return Err(refused("the world has no `cells` layer; `Draft::from_cells` makes one that has".into()));
        };
        let new = Cells::new(grid, old.solid.trim, old.materials).map_err(refused)?;
        let change =
            self.field.splice(index..index + 2, new.layers.to_vec()).within(difference(&old.solid, &new.solid));
        (self.cells, self.fingerprint) =
            (Some(new), landwright_field::math::derive_seed(self.fingerprint, self.field.revision()));
        Ok(change)
    }
}

/// The area outside which two solids are the same.
fn difference(old: &CellSolid, new: &CellSolid) -> Rect {
    let (frame, cells, others) = (new.grid.frame, new.grid.cells(), old.grid.cells());
    // The border beside a pit is held under the highest cell.
    let moves_border = new.trim.border > 0.0 && new.highest != old.highest;
    if moves_border || (frame, cells.size(), new.lowest) != (old.grid.frame, others.size(), old.lowest) {
        return Rect::ALL;
    }
    let changed = cells.places().filter(|at| cells[*at] != others[*at]);
    let around = |at| Rect::around(new.grid.point(at, DVec2::splat(0.5)).xz(), frame.cell_size / 2.0 + new.trim.border);
    changed.map(around).fold(Rect::EMPTY, Rect::union)
}
