//! A board of rock and open cells as part of a world: a cave underground, or crags on top.

mod crags;
mod grotto;

pub use crags::Crags;
use glam::{DVec2, IVec2};
pub use grotto::Grotto;
use landwright_field::{Grid, Raster, RasterPlacement, Rect};
use landwright_mapgen::Plane;
use landwright_mapgen::cave::{Board, State};

/// Depths are kept in steps of a tenth of a cell, up to this many.
const DEEPEST: i8 = 60;
/// A raster's value for a depth of 0, and for each step.
const ZERO: f32 = 32_768.0;
const STEP: f32 = 512.0;

/// The smooth line between a board's rock and its open cells.
pub struct Outline {
    depths: Raster<u16>,
    placement: RasterPlacement,
    pub area: Rect,
    pub cell_size: f64,
}

impl Outline {
    /// The board's north-west corner lies at `origin`, and all beyond it is rock.
    pub fn new(board: &Board, origin: DVec2, cell_size: f64, is_rock: impl Fn(State) -> bool) -> Self {
        let rock = Plane::from_fn(board.size() + 2, |at| is_rock(board.get(at - 1)));
        let depths = depths(&rock).values().iter().map(|steps| (ZERO + STEP * f32::from(*steps)) as u16).collect();
        Self {
            depths: Raster::new(rock.size().as_usizevec2().into(), depths),
            placement: RasterPlacement { origin: origin - cell_size / 2.0, spacing: DVec2::splat(cell_size) },
            area: Rect { min: origin, max: origin + board.size().as_dvec2() * cell_size },
            cell_size,
        }
    }

    /// About how many metres each column lies inside the rock, up to six cells; negative in the open.
    pub fn depths(&self, grid: &Grid) -> Vec<f32> {
        let metres = self.cell_size as f32 / 10.0 / STEP;
        self.depths.sample(self.placement, grid).into_iter().map(|value| (value - ZERO) * metres).collect()
    }
}

/// Each cell's signed distance from the outline, by two sweeps that each pass on what the cells behind have found.
fn depths(rock: &Plane<bool>) -> Plane<i8> {
    const BEHIND: [([i32; 2], i8); 4] = [([-1, 0], 10), ([-1, -1], 14), ([0, -1], 10), ([1, -1], 14)];
    let mut depths = rock.map(|_| DEEPEST);
    for way in [1, -1] {
        for at in rock.places().map(|at| if way > 0 { at } else { rock.size() - 1 - at }) {
            for (near, length) in BEHIND.map(|(step, length)| (at + way * IVec2::from(step), length)) {
                let Some(is_rock) = rock.get(near) else { continue };
                depths[at] = depths[at].min(length + if *is_rock == rock[at] { depths[near] } else { -5 });
            }
        }
    }
    Plane::from_fn(rock.size(), |at| {
        // Open cells that share only a corner must stay apart, so the rock between them swells.
        let is_open = |step: IVec2| rock.get(at + step) == Some(&false);
        let is_pinched = |side: &IVec2| is_open(*side) && is_open(side.perp()) && !is_open(side + side.perp());
        match rock[at] {
            true if depths[at] == 5 && landwright_mapgen::SIDES.iter().any(is_pinched) => 8,
            true => depths[at],
            false => -depths[at],
        }
    })
}
