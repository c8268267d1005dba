//! The shape of a grid: an upright prism under each cell's surface, and under each piece of its border.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use landwright_field::math::max;
use landwright_field::{
    Aabb, Block, FacePoint, Ground, NO_EFFECT, Rect, SharpShape, Span, Volume, VolumeLayer, vectorised,
};
use landwright_mapgen::SIDES;
use landwright_mapgen::cells::{Cell, CellGrid, Kind};

/// The solid is moved by this many cells, far less than a vertex can show. A sample on a floor is then in the air,
/// and one on a cell's north or west side is in that cell.
const NUDGE_CELLS: DVec3 = DVec3::new(1.0 / 262_144.0, 4.0 / 262_144.0, 1.0 / 262_144.0);
/// Spikes along a cell's side.
const SPIKES: f64 = 2.0;

/// Faces 0 to 3 are walls. Each kind of top has a range of its own, so that two which differ never share a number in one cell.
const UNDERSIDE: u32 = 4;
const LEVEL_TOPS: u32 = 16;
const SLOPED_TOPS: u32 = 32;
const SPIKE_FACETS: u32 = 96;
const OTHER_TOPS: u32 = 128;

/// What stands round and under the cells, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Trim {
    /// The width of a wall round the grid, one level higher than the cells beside it.
    pub border: f64,
    /// How far the solid reaches below the lowest floor.
    pub base_depth: f64,
    /// Without the base, the solid is open underneath.
    pub shows_base: bool,
}

#[derive(Clone, Debug)]
pub struct CellSolid {
    pub grid: Arc<CellGrid>,
    pub trim: Trim,
    /// Of all the surfaces, in metres above the origin.
    pub lowest: f64,
    pub highest: f64,
}

/// A cell, or the piece of border beside one.
#[derive(Clone, Copy)]
pub struct Prism<'a> {
    /// Those of the border lie one outside the grid.
    pub at: IVec2,
    pub cell: &'a Cell,
    pub is_border: bool,
}

/// The plane of a prism's top at some point.
struct Top {
    height: f64,
    gradient: DVec2,
    face: u32,
}

impl CellSolid {
    pub fn new(grid: Arc<CellGrid>, trim: Trim) -> Self {
        let ranges = grid.cells().values().iter().filter(|cell| cell.kind != Kind::Pit).map(Cell::level_range);
        let [low, high] = ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let level = grid.frame.level_height;
        let mut solid = Self { grid, trim, lowest: low * level, highest: high * level };
        solid.highest += solid.spike_height().max(level);
        solid
    }

    /// Of the slopes, in degrees.
    pub fn incline(&self) -> f64 {
        libm::atan2(self.grid.frame.level_height, self.grid.frame.cell_size).to_degrees()
    }

    /// They are steeper than any slope.
    fn spike_height(&self) -> f64 {
        (0.55 * self.grid.frame.cell_size).max(0.6 * self.grid.frame.level_height)
    }

    /// From the world to metres from the origin.
    pub fn local(&self, point: DVec3, spacing: f64) -> DVec3 {
        point - self.grid.frame.origin + NUDGE_CELLS * spacing
    }

    /// The place of the prism over a point, which is two outside the grid if it is beyond the border.
    #[inline(always)]
    pub fn place_at(&self, point: DVec2) -> IVec2 {
        let (size, cell) = (self.grid.cells().size(), self.grid.frame.cell_size);
        let index = |axis: usize| match point[axis] {
            metres if metres < -self.trim.border => -2,
            metres if metres >= f64::from(size[axis]) * cell + self.trim.border => size[axis] + 1,
            ..0.0 => -1,
            metres => ((metres / cell) as i32).min(size[axis]),
        };
        IVec2::new(index(0), index(1))
    }

    #[inline(always)]
    pub fn prism(&self, at: IVec2) -> Option<Prism<'_>> {
        let inside = at.clamp(IVec2::ZERO, self.grid.cells().size() - 1);
        let prism = Prism { at, cell: &self.grid.cells()[inside], is_border: at != inside };
        let is_there = if prism.is_border {
            self.trim.border > 0.0 && at.chebyshev_distance(inside) == 1
        } else {
            prism.cell.kind != Kind::Pit
        };
        is_there.then_some(prism)
    }

    #[inline(always)]
    fn area(&self, at: IVec2) -> Rect {
        let (size, cell) = (self.grid.cells().size(), self.grid.frame.cell_size);
        let corner = |at: IVec2| {
            let inside = at.clamp(IVec2::ZERO, size);
            inside.as_dvec2() * cell + (at - inside).as_dvec2() * self.trim.border
        };
        Rect { min: corner(at), max: corner(at + 1) }
    }

    /// The base is never too thin for a lattice.
    fn bottom(&self, spacing: f64) -> f64 {
        self.lowest - if self.trim.shows_base { self.trim.base_depth.max(2.0 * spacing) } else { 4.0 * spacing }
    }

    /// A flat top goes on beyond its prism.
    #[inline(always)]
    fn top(&self, Prism { at, cell, is_border }: Prism, point: DVec2) -> Top {
        let (side, level) = (self.grid.frame.cell_size, self.grid.frame.level_height);
        let (within, parity) = (point / side - at.as_dvec2(), |at: IVec2| ((at.x & 1) + 2 * (at.y & 1)) as u32);
        let level_top = |levels: f64| Top {
            height: levels * level,
            gradient: DVec2::ZERO,
            face: LEVEL_TOPS + (levels as i32 & 15) as u32,
        };
        let height = cell.levels_at(within) * level;
        match &cell.kind {
            _ if is_border => {
                level_top(cell.level_range()[1].clamp(self.lowest / level, self.highest / level - 1.0) + 1.0)
            }
            Kind::Floor | Kind::Pit => level_top(cell.altitude.into()),
            Kind::Slope(towards) => {
                let face = SLOPED_TOPS + 16 * *towards as u32 + (cell.altitude & 15) as u32;
                Top { height, gradient: towards.step().as_dvec2() * level / side, face }
            }
            Kind::Spikes => {
                let spike = (within * SPIKES).floor().clamp(DVec2::ZERO, DVec2::splat(SPIKES - 1.0));
                let from_tip = 2.0 * (within * SPIKES - spike) - 1.0;
                let facet = (0..4)
                    .max_by(|a, b| from_tip.dot(SIDES[*a].into()).total_cmp(&from_tip.dot(SIDES[*b].into())))
                    .unwrap_or(0);
                let (outwards, tall) = (SIDES[facet].as_dvec2(), self.spike_height());
                let face = SPIKE_FACETS + 4 * parity(spike.as_ivec2()) + facet as u32;
                Top {
                    height: height + tall * (1.0 - from_tip.dot(outwards)),
                    gradient: -outwards * tall * 2.0 * SPIKES / side,
                    face,
                }
            }
            Kind::Shaped(_) => {
                let rise = |step: DVec2| {
                    let [from, to] = [-step, step].map(|step| (within + step).clamp(DVec2::ZERO, DVec2::ONE));
                    (cell.levels_at(to) - cell.levels_at(from)) * level / (from.distance(to) * side).max(1e-9)
                };
                Top {
                    height,
                    gradient: DVec2::new(rise(DVec2::X / 256.0), rise(DVec2::Y / 256.0)),
                    face: OTHER_TOPS + parity(at),
                }
            }
        }
    }

    /// The four walls, as [`SIDES`] lists them, then the top and the underside. A point is inside if it is behind them all.
    #[inline(always)]
    fn faces(&self, prism: Prism, point: DVec3, spacing: f64) -> [FacePoint; 6] {
        let (area, top) = (self.area(prism.at), self.top(prism, point.xz()));
        let wall = |face: usize, distance: f64| FacePoint {
            distance,
            gradient: SIDES[face].as_dvec2().extend(0.0).xzy(),
            face: face as u32,
        };
        let upright = (1.0 + top.gradient.length_squared()).sqrt().recip();
        [
            wall(0, area.min.y - point.z),
            wall(1, point.x - area.max.x),
            wall(2, point.z - area.max.y),
            wall(3, area.min.x - point.x),
            FacePoint {
                distance: (point.y - top.height) * upright,
                gradient: (-top.gradient).extend(1.0).xzy() * upright,
                face: top.face,
            },
            FacePoint { distance: self.bottom(spacing) - point.y, gradient: DVec3::NEG_Y, face: UNDERSIDE },
        ]
    }
}

#[inline(always)]
fn outermost(faces: impl IntoIterator<Item = FacePoint>) -> FacePoint {
    faces.into_iter().reduce(|a, b| if b.distance > a.distance { b } else { a }).expect("a prism has faces")
}

impl SharpShape for CellSolid {
    fn nearest_face(&self, point: DVec3, spacing: f64) -> FacePoint {
        let point = self.local(point, spacing);
        let at = self.place_at(point.xz());
        let own = self.prism(at).map(|prism| self.faces(prism, point, spacing));
        if let Some(faces) = own.filter(|faces| faces[4].distance < 0.0 && faces[5].distance < 0.0) {
            // A wall counts only where there is air beyond it.
            let cap = outermost([faces[4], faces[5]]);
            let is_bare = |wall: &FacePoint| {
                let on_wall = point.xz() - wall.gradient.xz() * wall.distance;
                self.prism(at + SIDES[wall.face as usize]).is_none_or(|next| self.top(next, on_wall).height <= point.y)
            };
            return outermost(
                faces[..4].iter().copied().filter(|wall| wall.distance > cap.distance && is_bare(wall)).chain([cap]),
            );
        }
        if let Some(faces) =
            own.filter(|faces| faces[..4].iter().all(|wall| -wall.distance >= faces[4].distance.max(faces[5].distance)))
        {
            return outermost(faces);
        }
        let area = self.area(at);
        let across = IVec2::select(point.xz().cmplt(area.min.midpoint(area.max)), IVec2::NEG_ONE, IVec2::ONE);
        let inwards = (at + across).clamp(IVec2::NEG_ONE, self.grid.cells().size());
        let others = [IVec2::new(inwards.x, at.y), IVec2::new(at.x, inwards.y), inwards]
            .into_iter()
            .filter_map(|at| self.prism(at));
        let near = own.into_iter().chain(others.map(|prism| self.faces(prism, point, spacing))).map(outermost);
        let far = FacePoint { distance: self.grid.frame.cell_size, gradient: DVec3::Y, face: UNDERSIDE };
        near.reduce(|a, b| if b.distance < a.distance { b } else { a }).unwrap_or(far)
    }

    fn is_plain(&self, cell: &Block) -> bool {
        let [least, most] =
            [DVec3::ZERO, DVec3::ONE].map(|corner| self.local(cell.world_from_cells(corner), cell.grid.spacing));
        let [first, last] = [least, most].map(|corner| self.place_at(corner.xz()));
        let floor = |at: IVec2| {
            let prism = self
                .prism(at)
                .filter(|prism| most.y < self.lowest || (prism.cell.kind == Kind::Floor && !prism.is_border))?;
            Some(if most.y < self.lowest { 0 } else { prism.cell.altitude })
        };
        floor(first).is_some_and(|own| {
            first == last
                || [last, first.with_x(last.x), last.with_x(first.x)].into_iter().all(|at| floor(at) == Some(own))
        })
    }

    fn stray_cells(&self) -> usize {
        // The wedge under a slope is thinner than a cell for this far from its tip.
        (1.5 * self.grid.frame.cell_size / self.grid.frame.level_height).clamp(2.0, 16.0).ceil() as usize + 1
    }
}

impl VolumeLayer for CellSolid {
    fn bounds(&self, reach: f64) -> Aabb {
        let far = self.grid.cells().size().as_dvec2() * self.grid.frame.cell_size + self.trim.border;
        let low = DVec3::new(-self.trim.border, self.lowest - self.trim.base_depth - reach, -self.trim.border);
        let origin = self.grid.frame.origin;
        Aabb::between(origin + low, origin + DVec3::new(far.x, self.highest, far.y)).padded(reach)
    }

    fn prepare(&self, Ground { grid, .. }: Ground, reach: f64) -> Option<Volume<'_>> {
        let (spacing, bottom) = (grid.spacing, self.bottom(grid.spacing));
        let tops = grid.map(|point| {
            let point = self.local(DVec3::new(point.x, 0.0, point.y), spacing).xz();
            self.prism(self.place_at(point)).map_or(f64::NEG_INFINITY, |prism| self.top(prism, point).height)
        });
        // Samples that the solid leaves alone make no faces, which is what leaves it open underneath.
        let left_alone = if self.trim.shows_base { f64::NEG_INFINITY } else { self.lowest - 1.5 * spacing };
        let fill = move |block: &Block, values: &mut [f32]| {
            for (index, plane) in values.chunks_exact_mut(tops.len()).enumerate() {
                let y = self.local(DVec3::Y * block.y(index), spacing).y;
                let least = if y < left_alone { NO_EFFECT } else { (bottom - y) as f32 };
                vectorised!(
                    plane
                        .iter_mut()
                        .zip(&tops)
                        .for_each(|(value, top)| *value = max((y - top).min(reach) as f32, least))
                );
            }
        };
        Some(Volume { span: Span::ALL, depth: (self.highest - bottom) as f32, fill: Box::new(fill) })
    }

    fn sharp(&self) -> Option<&dyn SharpShape> {
        Some(self)
    }
}
