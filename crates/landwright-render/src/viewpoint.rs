//! A good view of any world: the one in which most kinds of ground show at most distances (after Vázquez et al.,
//! "Viewpoint Selection using Viewpoint Entropy", 2001), under a rough skyline and with the sun to one side.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use landwright::field::{Grid, Samples};
use landwright::{Rect, World};
use rayon::prelude::*;

use crate::{Camera, frame};

/// Samples along the longer side of the map that is searched, and places for the eye.
const SAMPLES: f64 = 128.0;
const PLACES: usize = 14;
/// Rays round each place, and how many of them a picture holds.
const RAYS: usize = 48;
const RAYS_IN_VIEW: usize = 11;
/// Rises over runs: of the camera's axis, and of its picture's lower and upper edge.
const PITCH: f64 = -0.14;
const EDGES: [f64; 2] = [-0.65, 0.25];
const DISTANCE_BANDS: usize = 5;
/// A world that is shorter than this, in metres, is shown whole from outside.
const SMALL_WORLD: f64 = 200.0;
/// After the materials, as kinds of ground.
const WATER: usize = 256;

struct Map {
    grid: Grid,
    /// The height and the kind of what is on top.
    tops: Vec<Option<(f64, usize)>>,
}

/// What shows along one ray.
struct Column {
    /// Kinds and distance bands, with how much of the picture's height each fills.
    seen: Vec<([usize; 2], f64)>,
    skyline: f64,
}

impl Camera {
    /// A view that shows the world well. It takes some tens of milliseconds, and is always the same.
    pub fn overlooking(world: &World) -> Self {
        let (whole, reach) = (world.default_area(), world.settings().lod.view_distance);
        if whole.is_empty() {
            return Self::looking(DVec3::Y * 50.0, DVec3::NEG_Z * 200.0);
        }
        let (overview, sun) = (Map::new(world, whole), frame::sun(&world.settings().sky));
        if whole.size().max_element() < SMALL_WORLD {
            return overview.portrait(sun);
        }
        let (summit, relief) = overview.summit().unwrap_or((whole.min.midpoint(whole.max), 0.0));
        // Farther from the summit than this, the land would look flat.
        let area = whole.intersection(Rect::around(summit, (5.0 * relief).max(3000.0).min(0.6 * reach)));
        let (map, sun) = (if area == whole { overview } else { Map::new(world, area) }, sun.xz().normalize_or_zero());
        let lift = (area.size().max_element() / 32.0).max(relief / 3.5).max(if world.has_props() { 30.0 } else { 2.0 });
        let best_from = |index: usize| {
            let at = area.min
                + area.size() * (DVec2::new((index % PLACES) as f64, (index / PLACES) as f64) + 0.5) / PLACES as f64;
            let eye = DVec3::new(at.x, map.at(at)?.0 + lift, at.y);
            let columns: Vec<_> = (0..RAYS).map(|ray| map.look(eye, heading(ray))).collect();
            let view = |first: usize| {
                let towards = heading(first + RAYS_IN_VIEW / 2);
                let in_view: Vec<_> = columns.iter().cycle().skip(first).take(RAYS_IN_VIEW).collect();
                (interest(&in_view) - 0.5 * (towards.dot(sun) + 0.25).abs(), eye, towards)
            };
            (0..RAYS).map(view).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let best = (0..PLACES * PLACES).into_par_iter().filter_map(best_from).max_by(|a, b| a.0.total_cmp(&b.0));
        let (_, mut eye, towards) = best.unwrap_or((0.0, DVec3::new(summit.x, lift, summit.y), DVec2::NEG_Y));
        eye.y = eye.y.max(world.height(eye.x, eye.z).map_or(eye.y, |ground| ground + lift / 2.0));
        Self::looking(eye, eye + DVec3::new(towards.x, PITCH, towards.y))
    }
}

fn heading(ray: usize) -> DVec2 {
    DVec2::from_angle(TAU * ray as f64 / RAYS as f64)
}

fn interest(columns: &[&Column]) -> f64 {
    let entropy = |of: usize| {
        let mut shares = std::collections::BTreeMap::new();
        for (traits, height) in columns.iter().flat_map(|column| &column.seen) {
            *shares.entry(traits[of]).or_insert(0.0) += height / (EDGES[1] - EDGES[0]) / columns.len() as f64;
        }
        shares.values().map(|share: &f64| -share * share.ln()).sum::<f64>()
    };
    let roughness: f64 = columns.array_windows().map(|[a, b]| (a.skyline - b.skyline).abs().min(0.05)).sum();
    // Ground that is cut off by the picture's top, or that ends well below the horizon, spoils it.
    let misfit = |column: &&Column| f64::from(column.skyline >= EDGES[1]) + 6.0 * (-0.03 - column.skyline).max(0.0);
    0.7 * entropy(0) + 1.5 * entropy(1) + 2.0 * roughness
        - columns.iter().map(misfit).sum::<f64>() / columns.len() as f64
}

impl Map {
    fn new(world: &World, area: Rect) -> Self {
        let grid = Grid::covering((area.size().max_element() / SAMPLES).max(1e-3), area, 1);
        let mut tops = vec![None; grid.count()];
        // In pieces that the field can sample whole.
        let pieces = (0..grid.size[1]).step_by(32).flat_map(|z| (0..grid.size[0]).step_by(32).map(move |x| [x, z]));
        for [x, z] in pieces {
            let size = [(grid.size[0] - x).min(32), (grid.size[1] - z).min(32)];
            let piece = Grid { min: [grid.min[0] + x as i64, grid.min[1] + z as i64], size, ..grid };
            let (found, surfaces) = world.top_view(piece, &mut Samples::default());
            for (index, (height, surface)) in
                grid.rows_of(&piece).flatten().zip(found.heights.into_iter().zip(surfaces))
            {
                let water = world.settings().water_level.filter(|level| surface.is_none() || *level > height.into());
                tops[index] =
                    water.map(|level| (level, WATER)).or(surface.map(|own| (height.into(), own.materials[0].into())));
            }
        }
        Self { grid, tops }
    }

    /// The highest place, and its height over the lowest.
    fn summit(&self) -> Option<(DVec2, f64)> {
        let heights = self.tops.iter().enumerate().filter_map(|(index, top)| Some((index, top.as_ref()?.0)));
        let (index, height) = heights.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let relief = heights.fold(0.0, |most, (_, own)| (height - own).max(most));
        Some((DVec2::new(self.grid.x(index % self.grid.size[0]), self.grid.z(index / self.grid.size[0])), relief))
    }

    fn portrait(&self, sun: DVec3) -> Camera {
        let heights = self.tops.iter().flatten().map(|(height, _)| *height);
        let [low, high] = [f64::min, f64::max].map(|pick| heights.clone().reduce(pick).unwrap_or(0.0));
        let (area, side) = (self.grid.rect(), DVec2::from_angle(-1.0).rotate(sun.xz().normalize_or(DVec2::Y)));
        let middle = area.min.midpoint(area.max).extend(low.midpoint(high)).xzy();
        let radius = area.size().extend(high - low).length() / 2.0;
        Camera::looking(middle + 1.7 * radius * DVec3::new(side.x, 0.65, side.y), middle - DVec3::Y * 0.15 * radius)
    }

    fn at(&self, point: DVec2) -> Option<(f64, usize)> {
        let index = (point / self.grid.spacing).round().as_i64vec2() - glam::I64Vec2::from(self.grid.min);
        let [x, z] = [0, 1].map(|axis| usize::try_from(index[axis]).ok().filter(|own| *own < self.grid.size[axis]));
        self.tops[z? * self.grid.size[0] + x?]
    }

    fn look(&self, eye: DVec3, towards: DVec2) -> Column {
        let mut column = Column { seen: Vec::new(), skyline: EDGES[0] };
        for step in 1..SAMPLES as usize {
            let distance = step as f64 * self.grid.spacing;
            let Some((height, kind)) = self.at(eye.xz() + towards * distance) else { continue };
            let rise = ((height - eye.y) / distance).min(EDGES[1]);
            if rise > column.skyline {
                let band = ((step / 6 + 1).ilog2() as usize).min(DISTANCE_BANDS - 1);
                column.seen.push(([kind, band], rise - std::mem::replace(&mut column.skyline, rise)));
            }
        }
        column
    }
}
