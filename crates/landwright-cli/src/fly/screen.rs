//! Stands in for a renderer: it keeps what it is told to show, and looks for holes in that.

use std::collections::HashMap;

use landwright::field::{CHUNK_CELLS, Grid};
use landwright::mapgen::cells::{CellGrid, Kind};
use landwright::mesh::LodMesh;
use landwright::stream::{Content, Event, Ground, PieceId, Streamer};
use landwright::{DVec2, DVec3, I64Vec2, Rect, pierce};

use crate::say;

/// Places that are tested in each frame.
const PROBES: u32 = 6;

#[derive(Default)]
pub struct Screen {
    /// Each with its count of triangles.
    grounds: HashMap<PieceId, (Ground, usize)>,
    /// By level, x and z.
    shown: HashMap<(u32, I64Vec2), Vec<PieceId>>,
    mesh: LodMesh,
    pub prepared: u64,
    /// How many places with ground have been tested for holes.
    pub probes: usize,
}

impl Screen {
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Prepare(piece) => {
                self.prepared += 1;
                if let Content::Ground(ground) = piece.content {
                    ground.write_mesh(&mut self.mesh);
                    self.grounds.insert(piece.id, (ground, self.mesh.triangles.len()));
                }
            }
            Event::Commit { show, hide } => {
                let column = |id: PieceId| {
                    let (ground, _) = self.grounds.get(&id)?;
                    Some((id, (ground.level(), I64Vec2::new(ground.chunk()[0], ground.chunk()[2]))))
                };
                show.into_iter().filter_map(column).for_each(|(id, key)| self.shown.entry(key).or_default().push(id));
                for (id, key) in hide.into_iter().filter_map(column) {
                    let others: Vec<_> =
                        self.shown.remove(&key).into_iter().flatten().filter(|other| *other != id).collect();
                    self.shown.extend((!others.is_empty()).then_some((key, others)));
                }
            }
            Event::Drop(id) => drop(self.grounds.remove(&id)),
            Event::Problem(problem) => say(format_args!("warning: {problem}")),
        }
    }

    pub fn triangles(&self) -> usize {
        self.shown.values().flatten().map(|id| self.grounds[id].1).sum()
    }

    /// Drops lines at a few places round the viewer, other ones in each frame, and counts those that
    /// meet no triangle though the world has ground there.
    pub fn count_holes(&mut self, streamer: &Streamer, viewer: DVec3, frame: u32) -> usize {
        let reach = 0.9 * streamer.ranges().view;
        let places = (frame * PROBES..(frame + 1) * PROBES).map(|index| {
            // As many fall near the viewer as on each ring of twice the distance.
            let [turn, far] = [0.618_034, 0.754_878].map(|step| (f64::from(index) * step).fract());
            DVec2::new(viewer.x, viewer.z)
                + DVec2::from_angle(turn * std::f64::consts::TAU) * reach * 512_f64.powf(-far)
        });
        let places: Vec<_> = places.filter(|at| is_inland(streamer, viewer, *at)).collect();
        self.probes += places.len();
        places.into_iter().filter(|at| self.level_at(streamer, *at).is_none()).count()
    }

    /// The level of the topmost ground under the viewer, or the coarsest if that is missing. `None` over a void.
    pub fn level_under(&mut self, streamer: &Streamer, viewer: DVec3) -> Option<u32> {
        let at = DVec2::new(viewer.x, viewer.z);
        self.level_at(streamer, at).or_else(|| is_inland(streamer, viewer, at).then_some(u32::MAX))
    }

    fn level_at(&mut self, streamer: &Streamer, at: DVec2) -> Option<u32> {
        let mut top = None::<(f64, u32)>;
        for level in 0..streamer.ranges().levels {
            // Vertices lie a little outside their chunks, and those of sharp solids up to half a chunk.
            let cell = streamer.world().cell_size(level);
            let reach = (3 + streamer.world().field().stray_cells(Rect::around(at, 0.0), cell)) as f64 * cell;
            let [first, last] =
                [at - reach, at + reach].map(|end| (end / cell / CHUNK_CELLS as f64).floor().as_i64vec2());
            let columns = landwright::field::indices_between(first, last);
            for id in columns.filter_map(|index| self.shown.get(&(level, index))).flatten() {
                self.grounds[id].0.write_mesh(&mut self.mesh);
                let line = (DVec3::new(at.x, 0.0, at.y) - self.mesh.origin()) / cell;
                for corners in &self.mesh.triangles {
                    let corner = |index: usize| {
                        landwright::Vec3::from(self.mesh.positions[corners[index] as usize]).as_dvec3() - line
                    };
                    pierce([corner(0), corner(1), corner(2)], I64Vec2::ZERO, |_, cells| {
                        top = top.filter(|(height, _)| *height >= cells * cell).or(Some((cells * cell, level)));
                    });
                }
            }
        }
        top.map(|(_, level)| level)
    }
}

/// Whether there is ground at a place at every level, and within sight. The rim differs from level to level.
fn is_inland(streamer: &Streamer, viewer: DVec3, at: DVec2) -> bool {
    let (world, ranges) = (streamer.world(), streamer.ranges());
    let Some(height) = world.height(at.x, at.y) else { return false };
    let distance = viewer.distance(DVec3::new(at.x, height, at.y));
    let due = (0..ranges.levels).take_while(|level| ranges.reach(*level) < distance).count() as u32;
    let is_whole = |level: u32| {
        let grid = Grid::covering(world.cell_size(level), Rect::around(at, 0.0), 2);
        let is_on_cells = |cells: &CellGrid| {
            grid.map(|at| cells.cell_at(at))
                .into_iter()
                .all(|at| at.is_some_and(|at| cells.cells()[at].kind != Kind::Pit))
        };
        grid.crop(world.field().extent()) == Some(grid)
            && (world.cells().is_some_and(is_on_cells) || !world.field().ground(grid).covered.contains(&false))
    };
    distance < 0.95 * ranges.view && is_whole(due) && is_whole(due + 1)
}
