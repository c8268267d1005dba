//! Exporting a region: choosing its level, and writing one file or many tiles.

use std::path::{Path, PathBuf};

use landwright::output::{OutputFolder, StagedFile};
use landwright::{Aabb, Error, MAX_LEVEL, Rect, Region, World};
use rayon::prelude::*;

use crate::glb::Scene;
use crate::record::{OVERVIEW_FILE, Record, SINGLE_FILE, SetAside, sweep, tile_path};
use crate::{Map, View};

/// With no level given, the finest is taken that has at most about this many triangles.
pub const TRIANGLE_BUDGET: f64 = 2e6;
/// Cells along the side of a tile.
const TILE_CELLS: usize = 512;
/// Half a vertex of 40 bytes and three 16-bit indices, with a little for the seams.
const BYTES_PER_TRIANGLE: f64 = 27.5;
/// However little ground it has, no finer level is taken by default than has this many tiles.
const MOST_TILES_SEARCHED: f64 = 1024.0;
/// A grid of cells keeps its shape by default if that takes no more tiles.
const MOST_TILES_OF_CELLS: f64 = 17.0;

/// What a build will write. Making one takes a moment, whatever the size of the world.
#[derive(Clone, Copy)]
pub struct BuildPlan<'a> {
    world: &'a World,
    area: Rect,
    level: u32,
    region: Region,
    triangles: f64,
    view: Option<&'a View>,
}

/// What a build wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildReport {
    /// The GLB file, or the folder of tiles.
    pub terrain: PathBuf,
    /// The picture from above.
    pub overview: PathBuf,
    /// How many GLB files there are.
    pub files: u64,
    /// The ground's triangles in them.
    pub triangles: u64,
    /// Their size.
    pub bytes: u64,
}

impl<'a> BuildPlan<'a> {
    /// Plans `area` at `level`, or else at the finest level within [`TRIANGLE_BUDGET`].
    pub fn new(world: &'a World, area: Rect, level: Option<u32>) -> Self {
        let at_level = |level| {
            let region = Region::new(world, area, level);
            Self { world, area, level, region, triangles: world.estimate_triangles(region), view: None }
        };
        if let Some(level) = level {
            return at_level(level);
        }
        let tiles_at = |level| {
            let patches = Region::new(world, area, level).patches(world);
            patches.iter().map(|patch| patch.count_of(1)).sum::<f64>() / (TILE_CELLS * TILE_CELLS) as f64
        };
        // Start where bare ground would fit. Caves then push the level up, and voids pull it down.
        let mut plan = at_level((0..MAX_LEVEL).find(|level| tiles_at(*level) <= 4.5).unwrap_or(MAX_LEVEL));
        while plan.level > 0
            && plan.triangles <= 0.4 * TRIANGLE_BUDGET
            && tiles_at(plan.level - 1) <= MOST_TILES_SEARCHED
        {
            let Some(finer) = Some(at_level(plan.level - 1)).filter(Self::is_within_budget) else { break };
            plan = finer;
        }
        while !plan.is_within_budget() && plan.level < MAX_LEVEL {
            plan = at_level(plan.level + 1);
        }
        // A coarser level would not be the same grid of cells, so they may cost more.
        let keeps_cells =
            |level: &u32| world.cells().is_none_or(|grid| 4.0 * world.cell_size(*level) <= grid.frame.cell_size);
        let exact = (0..=plan.level)
            .rfind(keeps_cells)
            .filter(|level| *level < plan.level && tiles_at(*level) <= MOST_TILES_OF_CELLS);
        exact.map_or(plan, at_level)
    }

    /// Whether it has no more than about [`TRIANGLE_BUDGET`].
    pub fn is_within_budget(&self) -> bool {
        self.triangles <= 1.1 * TRIANGLE_BUDGET
    }

    /// Plans one file with all the levels of a view.
    pub fn of_view(world: &'a World, view: &'a View) -> Self {
        let triangles = view.grounds.par_iter().map(|ground| ground.mesh().triangles.len() as f64).sum();
        let (area, [level, _]) = (view.area, view.levels());
        Self { world, area, level, region: Region::new(world, area, level), triangles, view: Some(view) }
    }

    /// The level of detail, or the finest of a view's.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// Metres between lattice points.
    pub fn cell_size(&self) -> f64 {
        self.region.cell_size()
    }

    /// About how many triangles it will write.
    pub fn triangles(&self) -> f64 {
        self.triangles
    }

    /// About how many bytes it will write.
    pub fn bytes(&self) -> f64 {
        let has_cubes = self.world.settings().placement == landwright::Placement::Cubic;
        self.triangles * if has_cubes { 86.0 } else { BYTES_PER_TRIANGLE }
    }

    /// How many solids in the region are under two cells thick, and so may be lost.
    pub fn thin_solids(&self) -> usize {
        let bounds = self.world.field().layers().iter().map(|layer| layer.influence(0.0));
        let solids =
            bounds.filter(|bounds| bounds.span.low.is_finite() && !bounds.rect.intersection(self.area).is_empty());
        solids
            .filter(|Aabb { rect, span }| {
                rect.size().min_element().min(span.high - span.low) < 1.999 * self.cell_size()
            })
            .count()
    }

    /// The most tiles that it will look at, if it is too large for one file. Empty ones are not written.
    pub fn tiles(&self) -> Option<u64> {
        let near_ground: f64 = self.region.patches(self.world).iter().map(|patch| patch.count_of(TILE_CELLS)).sum();
        (self.view.is_none() && self.triangles > 2.0 * TRIANGLE_BUDGET)
            .then_some(near_ground.min(self.region.count_of(TILE_CELLS)) as u64)
    }

    /// Writes the terrain and an overview into `folder`, in place of any earlier build there.
    /// `on_tile` is called as each tile is done.
    ///
    /// Files that no build made are never replaced. A failure leaves the folder as it was.
    pub fn write(&self, folder: &Path, on_tile: impl Fn() + Sync) -> Result<BuildReport, Error> {
        let _folder = OutputFolder::create(folder)?;
        Record::check_folder(folder)?;
        sweep(folder);
        let record = Record::new(
            self.level,
            self.region,
            self.tiles().map(|_| TILE_CELLS),
            self.view.map(|view| view.viewer.into()),
        );
        let draw_overview = || Map::draw(self.world, self.area, None).stage(&folder.join(OVERVIEW_FILE));
        let (overview, single) = rayon::join(draw_overview, || match self.tiles() {
            None => self.stage_glb(self.region, &folder.join(SINGLE_FILE))?.ok_or_else(|| self.no_ground()).map(Some),
            Some(_) => Ok(None),
        });
        let (overview, single) = (overview?, single?);
        let mut report = BuildReport {
            terrain: record.terrain_path(folder),
            overview: folder.join(OVERVIEW_FILE),
            files: 0,
            triangles: 0,
            bytes: 0,
        };

        let earlier = SetAside::new(folder)?;
        let write = || {
            record.write(folder, false)?;
            overview.publish()?;
            match single {
                Some(glb) => glb.publish(&mut report)?,
                None => self.write_tiles(folder, &mut report, on_tile)?,
            }
            record.write(folder, true)
        };
        write().inspect_err(|_| earlier.restore()).map(|()| report)
    }

    /// A few tiles at a time, so that memory does not grow with the area.
    fn write_tiles(&self, folder: &Path, report: &mut BuildReport, on_tile: impl Fn() + Sync) -> Result<(), Error> {
        let _folder = OutputFolder::create(&report.terrain)?;
        let mut tiles = self.region.ground_squares(self.world, TILE_CELLS).peekable();
        while tiles.peek().is_some() {
            let batch: Vec<_> = tiles.by_ref().take(2 * rayon::current_num_threads()).collect();
            let staged = batch.into_par_iter().map(|tile| {
                self.stage_glb(tile, &tile_path(folder, tile.first_square(TILE_CELLS).into())).inspect(|_| on_tile())
            });
            staged.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().try_for_each(|glb| glb.publish(report))?;
        }
        Ok(())
    }

    /// The file for a region, if that has ground.
    fn stage_glb(&self, region: Region, path: &Path) -> Result<Option<StagedGlb>, Error> {
        let scene =
            self.view.map_or_else(|| Scene::of_region(self.world, region), |view| Scene::of_view(self.world, view));
        let Some(scene) = scene else { return Ok(None) };
        let mut bytes = 0;
        let file = StagedFile::write(path, |file| scene.write(file).map(|written| bytes = written))?;
        Ok(Some(StagedGlb { file, triangles: scene.triangles(), bytes }))
    }

    fn no_ground(&self) -> Error {
        let [x0, z0, x1, z1] = self.area.corners();
        let cause = format!("it has no ground that shows in cells of {} m, so nothing was written", self.cell_size());
        Error::Refused { subject: format!("region {x0},{z0},{x1},{z1}"), cause }
    }
}

struct StagedGlb {
    file: StagedFile,
    triangles: u64,
    bytes: u64,
}

impl StagedGlb {
    fn publish(self, report: &mut BuildReport) -> Result<(), Error> {
        report.files += 1;
        report.triangles += self.triangles;
        report.bytes += self.bytes;
        self.file.publish()
    }
}
