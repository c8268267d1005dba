//! Bricks as a layer of the field.
//!
//! A grid goes through named stages, each of which gives planes with a value for every column:
//!
//! 1. [`layout`] bends the grid, and finds each column's cell.
//! 2. [`weights`] shares each column among the sets on that cell's corners. On an edge the shares
//!    depend on that edge alone, and a brick's interior is zero.
//! 3. [`tiers`] turns the shares into a ground for each tier and a distance from its cliff. It
//!    knows nothing of cells, so it cannot make a seam. [`cliffs`] adds their scree and crests.
//! 4. [`ramps`] draws two grounds together where a cliff is passable.
//! 5. [`walls`], [`solids`] and [`coats`] give the density and the paint.
//!
//! The stages work in kit metres. A set that is absent from a column has exactly no effect on it,
//! so a column does not depend on the grid that it is asked for in.

/// A new plane: `$value` for each column, in which the planes' names stand for their values there.
macro_rules! planewise {
    ($first:ident $(, $rest:ident)* => $value:expr) => {{
        let mut plane = vec![0.0_f32; $first.len()];
        landwright_field::vectorised!({
            let out = &mut plane[..];
            let ($first, $($rest,)*) = (&$first[..out.len()], $(&$rest[..out.len()],)*);
            for (column, out) in out.iter_mut().enumerate() {
                let ($first, $($rest,)*) = ($first[column], $($rest[column],)*);
                *out = $value;
            }
        });
        plane
    }};
}

mod cliffs;
mod coats;
pub(crate) mod layout;
mod ramps;
mod solids;
mod tiers;
mod walls;
mod weights;

use landwright_field::math::derive_seed;
use landwright_field::{Block, Body, Coat, Grid, Land, LandLayer, LandSolid, Noise, Pad, Rect, Span};
use layout::Layout;
use ramps::Ramps;
use tiers::Tiers;
use walls::Walls;
use weights::Weights;

use crate::{Bricks, REGION_SIDE, SetId};

/// Where a column lies among the cliffs, as the map means it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// On one tier's ground, clear of any wall.
    Tier(u8),
    /// Near a wall.
    Wall,
    /// On a ramp or a brick that is tagged `passable`, or off the land.
    Free,
}

/// A grid as the stages see it.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    bricks: &'a Bricks,
    /// In kit metres.
    grid: Grid,
    /// The side of a cell in kit metres.
    cell: f32,
    /// The world's metres in one of the kit's.
    scale: f32,
}

impl<'a> Frame<'a> {
    pub fn new(bricks: &'a Bricks, grid: &Grid) -> Self {
        let grid = Grid { spacing: grid.spacing / bricks.scale(), ..*grid };
        Self { bricks, grid, cell: bricks.kit.cell_size(), scale: bricks.scale() as f32 }
    }

    /// One of the land's own noises, whose wavelength is given in cells.
    fn noise(&self, salt: u64, cells: f64, octaves: u32) -> Noise {
        let seed = derive_seed(self.bricks.settings.seed, !salt);
        Noise { seed, wavelength: cells * f64::from(self.cell), octaves, ..Noise::default() }
    }

    fn rock(&self) -> Rock {
        Rock { noise: Noise { flatten: 2.6, gain: 0.55, ..self.noise(9, 0.2, 3) }, spacing: self.grid.spacing }
    }

    fn plane(&self, value: f32) -> Vec<f32> {
        vec![value; self.grid.count()]
    }
}

/// The noise that makes the sides of walls and solids uneven, in flat beds.
#[derive(Clone, Copy)]
struct Rock {
    noise: Noise,
    /// In kit metres.
    spacing: f64,
}

impl Rock {
    fn fill(&self, block: &Block) -> Vec<f32> {
        let mut values = vec![0.0; block.count()];
        self.noise.fill(&Block { grid: Grid { spacing: self.spacing, ..block.grid }, ..*block }, &mut values);
        values
    }
}

/// Every stage's planes for one grid.
struct Survey<'a> {
    frame: Frame<'a>,
    spacing: f64,
    layout: Layout,
    weights: Weights,
    tiers: Tiers<'a>,
    ramps: Ramps,
    walls: Walls<'a>,
}

impl<'a> Survey<'a> {
    /// The survey, with the top and the sheets in metres.
    fn new(bricks: &'a Bricks, grid: &Grid) -> (Self, Vec<f32>, Vec<Vec<f32>>) {
        let frame = Frame::new(bricks, grid);
        let layout = Layout::new(frame, grid);
        let weights = Weights::new(frame, &layout.bent);
        let mut tiers = Tiers::new(frame, &layout, &weights);
        let ramps = Ramps::lay(frame, &layout.bent, &weights, &mut tiers);
        let (walls, top, mut sheets) = Walls::new(frame, &tiers);
        sheets.extend(solids::datum(frame, &layout, &weights));
        (Self { frame, spacing: grid.spacing, layout, weights, tiers, ramps, walls }, top, sheets)
    }
}

impl LandLayer for Bricks {
    fn extent(&self) -> Rect {
        self.area(self.bounds())
    }

    fn pad_reach(&self) -> f64 {
        (f64::from(self.kit.longest_side()) / 2.0 + 1.0) * self.settings.cell_size
    }

    fn areas(&self) -> Vec<Rect> {
        let patches = self.map.patches();
        let is_sparse = patches.len() <= 256
            && self.bounds().count() > 4 * (patches.len() as u64) * (REGION_SIDE * REGION_SIDE) as u64;
        let mut cells: Vec<_> = if is_sparse { patches } else { vec![self.bounds()] };
        cells.sort_by_key(|cells| cells.first.to_array());
        cells.into_iter().map(|cells| self.area(cells.intersection(self.bounds()))).collect()
    }

    fn survey(&self, grid: &Grid) -> Land<'_> {
        let (mut survey, top, sheets) = Survey::new(self, grid);
        Land { top, covered: std::mem::take(&mut survey.layout.covered), sheets, body: Box::new(survey) }
    }
}

impl Body for Survey<'_> {
    fn pads(&self) -> Vec<Pad> {
        self.layout.pads(self.frame.bricks)
    }

    fn give(&self) -> Option<Vec<f32>> {
        let anchored = self.weights.by_set.iter().filter(|(set, _)| self.frame.bricks.kit.set(**set).is_anchored);
        anchored.fold(None, |give, (_, weight)| {
            let give = give.unwrap_or_else(|| self.frame.plane(1.0));
            Some(planewise!(give, weight => give - weight))
        })
    }

    fn span(&self, sheets: &[Vec<f32>]) -> Option<Span> {
        self.walls.span(sheets)
    }

    fn fill(&self, sheets: &[Vec<f32>], block: &Block, density: &mut [f32]) {
        self.walls.fill(sheets, block, density);
    }

    fn solids(&self, sheets: &[Vec<f32>]) -> Vec<LandSolid> {
        sheets.last().map_or(Vec::new(), |datum| solids::place(self, datum))
    }

    fn coats(&self) -> Vec<Coat> {
        coats::paint(self)
    }
}

impl Bricks {
    /// How far a set's own ground lies above the top, in metres, at the first column of a grid.
    pub(crate) fn above_top(&self, set: SetId, grid: &Grid) -> f32 {
        let (Survey { frame, layout, weights, .. }, top, _) = Survey::new(self, grid);
        tiers::heights_of(frame, &layout, &weights, set)[0] * frame.scale - top[0]
    }

    /// Where each column of `grid` lies among the cliffs.
    pub fn standings(&self, grid: &Grid) -> Vec<Standing> {
        let Survey { layout, weights, ramps, walls, .. } = Survey::new(self, grid).0;
        let mut standings: Vec<_> =
            walls.tiers.iter().map(|tier| tier.map_or(Standing::Wall, Standing::Tier)).collect();
        for (run, plan) in weights.runs() {
            if plan.solved.brick.is_some_and(|pin| self.kit.brick(pin.brick).has_tag("passable")) {
                standings[run].fill(Standing::Free);
            }
        }
        let is_free = |column: &usize| !layout.covered[*column] || ramps.grip[*column] > 0.0;
        (0..grid.count()).filter(is_free).for_each(|column| standings[column] = Standing::Free);
        standings
    }
}
