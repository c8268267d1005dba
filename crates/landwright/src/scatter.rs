//! Props by rule. Each square of a rule's own grid offers one place, which the ground accepts or not.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, Vec2, Vec3};
use landwright_field::math::{derive_seed, fraction, mix};
use landwright_field::{CHUNK_CELLS, Change, Grid, Mask, MaterialId, Rect, Samples, SurfacePoint, indices_between};

use crate::{Model, Place, Prop, PropSite, World};

/// The level of detail at which the ground is judged. A chunk of it is one tile of props.
const LEVEL: u32 = 2;
/// The finest level's cells along a tile's side.
pub const TILE_CELLS: f64 = (CHUNK_CELLS << LEVEL) as f64;
/// The most places that a rule may offer along a tile's side.
pub const MAX_OFFERS_ACROSS: f64 = 512.0;

#[derive(Clone, Debug)]
pub struct Scatter {
    pub seed: u64,
    pub models: Vec<usize>,
    /// The side of its squares, in metres.
    pub spacing: f64,
    /// What it grows on; empty for anything.
    pub materials: Vec<MaterialId>,
    /// Rise over run.
    pub slopes: RangeInclusive<f32>,
    pub altitudes: RangeInclusive<f64>,
    pub scales: Vec2,
    pub mask: Option<Mask>,
}

/// A place that a rule offers.
struct Offer {
    rule: usize,
    id: u64,
    at: DVec2,
}

/// One of a place's own random numbers, from 0 up to 1.
fn chance(id: u64, salt: u64) -> f32 {
    fraction(derive_seed(id, salt))
}

impl Scatter {
    /// Whether any of its props can be part of a forest.
    pub fn is_seen_afar(&self, models: &[Model]) -> bool {
        self.models.iter().any(|model| models[*model].is_seen_afar(Vec3::splat(self.scales.max_element())))
    }

    fn offers(&self, rule: usize, area: Rect) -> impl Iterator<Item = Offer> {
        let [first, last] = [area.min, area.max].map(|corner| (corner / self.spacing).floor().as_i64vec2());
        let squares = indices_between(first, last).map(<[i64; 2]>::from);
        let offers = squares.map(move |[x, z]| {
            let id = derive_seed(derive_seed(self.seed, x as u64), z as u64);
            // A little of each square stays bare, so that neighbours never touch.
            let within = Vec2::new(chance(id, 0), chance(id, 1)) * 0.8 + 0.1;
            Offer { rule, id, at: (DVec2::new(x as f64, z as f64) + within.as_dvec2()) * self.spacing }
        });
        offers.filter(move |offer| area.holds(offer.at))
    }
}

pub fn tile_side(world: &World) -> f64 {
    world.cell_size(0) * TILE_CELLS
}

pub fn tile_area(world: &World, index: [i64; 2]) -> Rect {
    let corner = |step: i64| DVec2::from(index.map(|index| (index + step) as f64)) * tile_side(world);
    Rect { min: corner(0), max: corner(1) }
}

impl World {
    /// The area in which a change can alter the finest ground, or what is scattered on it.
    pub(crate) fn scatter_dirtied(&self, change: &Change) -> Rect {
        change
            .dirtied(self.cell_size(0))
            .union(change.dirtied(self.cell_size(LEVEL)))
            .rect
            .padded(self.cell_size(LEVEL))
    }
}

/// The tiles that an area touches.
pub fn tiles(world: &World, area: Rect) -> impl Iterator<Item = [i64; 2]> + use<> {
    let [first, last] = [area.min, area.max].map(|corner| (corner / tile_side(world)).floor().as_i64vec2());
    indices_between(first, last).map(<[i64; 2]>::from)
}

/// What the rules put on one tile.
pub fn sites(world: &World, index: [i64; 2]) -> impl Iterator<Item = PropSite> + use<> {
    props(world, index, |_| true).into_iter().map(|prop| prop.site)
}

/// What some of the rules put on one tile, at the heights at which the ground was judged.
pub fn props(world: &World, index: [i64; 2], is_wanted: impl Fn(&Scatter) -> bool) -> Vec<Prop> {
    let (area, rules) = (tile_area(world, index), &world.scenery.scatters);
    let is_bare = |offer: &Offer| {
        let bricks = world.bricks.as_ref();
        let pin =
            bricks.and_then(|bricks| Some(bricks.kit().brick(bricks.map().site(bricks.cell_at(offer.at)).pin?.brick)));
        pin.is_some_and(|brick| brick.has_tag("bare"))
    };
    let offers =
        rules.iter().enumerate().filter(|(_, rule)| is_wanted(rule)).flat_map(|(index, rule)| rule.offers(index, area));
    let offers: Vec<_> = offers.filter(|offer| !is_bare(offer)).collect();
    if offers.is_empty() {
        return Vec::new();
    }
    let grid = Grid { size: [CHUNK_CELLS + 1; 2], ..Grid::chunk(world.cell_size(LEVEL), index) };
    let columns = world.field.columns(grid);
    let tops = columns.tops(&mut Samples::default());
    let masks: Vec<_> = rules.iter().map(|rule| rule.mask.as_ref().map(|mask| mask.weights(&grid))).collect();
    let judge = |offer: Offer| {
        let (rule, steps) = (&rules[offer.rule], (offer.at - area.min) / grid.spacing);
        let cell = steps.as_usizevec2().min([CHUNK_CELLS - 1; 2].into());
        let (first, within) = (cell.y * grid.size[0] + cell.x, (steps - cell.as_dvec2()).as_vec2());
        let height = |offset: usize| tops[first + offset].map(|top| top.height);
        let [nw, ne, sw, se] = [height(0)?, height(1)?, height(grid.size[0])?, height(grid.size[0] + 1)?];
        let rises = Vec2::new(ne - nw, sw - nw).abs().max(Vec2::new(se - sw, se - ne).abs());
        let (slope, y) =
            (rises.length() / grid.spacing as f32, mix(mix(nw, ne, within.x), mix(sw, se, within.x), within.y));
        let is_allowed = rule.slopes.contains(&slope)
            && rule.altitudes.contains(&y.into())
            && masks[offer.rule].as_ref().is_none_or(|mask| chance(offer.id, 2) < mask[first]);
        let position = DVec3::new(offer.at.x, y.into(), offer.at.y);
        let point =
            SurfacePoint { position, uprightness: 1.0 / (1.0 + slope * slope).sqrt(), material: tops[first]?.material };
        is_allowed.then_some((offer, point))
    };
    let (offers, points): (Vec<_>, Vec<_>) = offers.into_iter().filter_map(judge).unzip();
    let surfaces = columns.coats().resolve(world.settings.base_material, &points);
    let grown = offers.into_iter().zip(points).zip(surfaces).filter(|((offer, _), surface)| {
        let wanted = &rules[offer.rule].materials;
        let share: f32 =
            surface.shares().filter(|(own, _)| wanted.contains(own)).map(|(_, weight)| f32::from(weight) / 255.0).sum();
        // It thins out towards the edge of its materials, and stops where they are under half.
        wanted.is_empty() || share > 0.5 + 0.5 * chance(offer.id, 3)
    });
    let prop = |((Offer { rule, id, at }, point), _): ((_, SurfacePoint), _)| {
        let Scatter { models, scales, .. }: &Scatter = &rules[rule];
        let site = PropSite {
            id,
            model: models[derive_seed(id, 4) as usize % models.len()],
            place: Place { at, height: None },
            turn: 360.0 * chance(id, 5),
            scale: Vec3::splat(mix(scales.x, scales.y, chance(id, 6))),
        };
        Prop { site, position: point.position }
    };
    grown.map(prop).collect()
}
