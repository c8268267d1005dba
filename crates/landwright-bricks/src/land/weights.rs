//! Each set's share of each column, and what the bricks add.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec2;
use landwright_field::math::{mix, smoothstep};
use rustc_hash::FxHashMap;

use super::Frame;
use super::layout::Spots;
use crate::cells::CORNERS;
use crate::{Brick, Bricks, Cell, CellRect, Cut, Edge, RampSite, SetId, Solved};

/// How strongly a saddle's joined corners are favoured in its middle.
const SADDLE_BOOST: f32 = 96.0;

pub struct Weights {
    /// They add up to 1.
    pub by_set: BTreeMap<SetId, Vec<f32>>,
    /// From 0 outside a set with inland relief to 1 deep in it.
    pub inland: Vec<f32>,
    /// The bricks' heights above their templates.
    pub lift: Vec<f32>,
    /// How far the bricks move their cliffs.
    pub push: Vec<f32>,
    plans: Vec<Plan>,
    runs: Vec<(Range<usize>, usize)>,
}

/// What one cell needs of the map.
pub struct Plan {
    pub cell: Cell,
    pub solved: Solved,
    /// On its north, south, west and east edges.
    pub ramps: [Option<RampSite>; 4],
    inland: [f32; 4],
    /// In a saddle, the corners that are joined.
    joined: Option<[usize; 2]>,
}

impl Plan {
    fn new(bricks: &Bricks, cell: Cell) -> Self {
        let solved = bricks.solve(cell).expect("every spot lies on ground");
        let mut edges = Edge::around_cell(cell).into_iter().zip(solved.cuts);
        let ramps = std::array::from_fn(|_| edges.next().and_then(|(edge, cut)| cut.and_then(|_| bricks.ramp(edge))));
        let inland = std::array::from_fn(|corner| depth(bricks, cell + CORNERS[corner], solved.corners[corner]));

        let [nw, ne, sw, se] = solved.corners.map(|set| bricks.kit.tier(set));
        let transition = solved.brick.and_then(|pin| bricks.kit.brick(pin.brick).transition);
        let chosen = transition.and_then(|(sets, shape)| Some(sets[shape.joined_set()?]));
        let is_main_joined = match chosen {
            Some(set) => set == solved.corners[0],
            None => nw < ne,
        };
        let is_saddle = nw.max(se) < ne.min(sw) || ne.max(sw) < nw.min(se) || chosen.is_some();
        Self { cell, solved, ramps, inland, joined: is_saddle.then_some(if is_main_joined { [0, 3] } else { [1, 2] }) }
    }

    /// Its brick, and for a place in the cell, that place on the brick in cells with how much of
    /// the interior shows there.
    pub fn interior<'a>(&self, bricks: &'a Bricks) -> Option<(&'a Brick, impl Fn(Vec2) -> (Vec2, f32) + use<>)> {
        let pin = self.solved.brick?;
        let (brick, offset) = (bricks.kit.brick(pin.brick), (self.cell - pin.at).as_vec2());
        let size = brick.footprint.size.as_vec2();
        let on_brick = move |within: Vec2| pin.pose.unplace(offset + within, size);
        let window = brick.footprint.window(on_brick(Vec2::splat(0.5)).as_ivec2());
        Some((brick, move |within| (on_brick(within), window(on_brick(within)))))
    }

    /// Each corner's share of a place. On an edge they depend on its cut alone, and do not change across it.
    #[inline(always)]
    pub fn shares(&self) -> impl Fn(f32, f32) -> [f32; 4] + use<> {
        let [north, south, west, east] = self.solved.cuts;
        let cuts =
            [north.or(south), south.or(north), west.or(east), east.or(west)].map(|cut| cut.map_or(0.5, Cut::share));
        let boosts =
            [0, 1, 2, 3].map(|corner| SADDLE_BOOST * f32::from(self.joined.is_some_and(|own| own.contains(&corner))));
        #[inline(always)]
        move |u, v| {
            let a = mix(ease(u, cuts[0]), ease(u, cuts[1]), smoothstep(v));
            let b = mix(ease(v, cuts[2]), ease(v, cuts[3]), smoothstep(u));
            let middle = a * (1.0 - a) * b * (1.0 - b);
            let boosted = |share: f32, corner: usize| share * (1.0 + boosts[corner] * middle);
            let [nw, ne] = [boosted((1.0 - a) * (1.0 - b), 0), boosted(a * (1.0 - b), 1)];
            let [sw, se] = [boosted((1.0 - a) * b, 2), boosted(a * b, 3)];
            let scale = 1.0 / ((nw + ne) + (sw + se));
            [nw * scale, ne * scale, sw * scale, se * scale]
        }
    }
}

/// Rises from 0 to 1, level at both ends, and is a half at `cut`.
#[inline(always)]
fn ease(t: f32, cut: f32) -> f32 {
    let ahead = t * (1.0 - cut);
    smoothstep(ahead / (ahead + cut * (1.0 - t)))
}

/// How deep a corner lies in its set, if that has inland relief.
fn depth(bricks: &Bricks, corner: Cell, set: SetId) -> f32 {
    if !bricks.kit.set(set).relief.iter().any(|relief| relief.inland) {
        return 0.0;
    }
    let around = CellRect::between(corner, corner).padded(2).cells();
    let others = around.filter(|other| bricks.map.set(*other).is_some_and(|other| other != set));
    let nearest = others.map(|other| other.distance_squared(corner)).min().unwrap_or(9);
    ((nearest as f32).sqrt() - 0.35) / 2.65
}

impl Weights {
    pub fn new(frame: Frame, spots: &Spots) -> Self {
        let (mut plans, mut indices) = (Vec::new(), FxHashMap::default());
        let mut plan_of = |cell| {
            *indices.entry(cell).or_insert_with(|| {
                plans.push(Plan::new(frame.bricks, cell));
                plans.len() - 1
            })
        };
        let runs: Vec<_> = spots.runs().into_iter().map(|(run, cell)| (run, plan_of(cell))).collect();
        let sets =
            plans.iter().fold(0_u64, |all, plan| plan.solved.corners.iter().fold(all, |all, set| all | 1 << set));
        let mut by_set: BTreeMap<_, _> =
            (0..64).filter(|set| sets >> set & 1 == 1).map(|set| (set, frame.plane(0.0))).collect();
        let [mut inland, mut lift, mut push] = [(); 3].map(|()| frame.plane(0.0));
        let mut shares = Vec::new();
        for (run, plan) in runs.iter().map(|(run, plan)| (run.clone(), &plans[*plan])) {
            let corners = plan.solved.corners;
            if corners == [corners[0]; 4] {
                by_set.get_mut(&corners[0]).expect("every set has a plane")[run.clone()].fill(1.0);
            } else {
                let (shares_at, places) = (plan.shares(), spots.u[run.clone()].iter().zip(&spots.v[run.clone()]));
                shares.resize(run.len(), [0.0; 4]);
                landwright_field::vectorised!(
                    shares.iter_mut().zip(places).for_each(|(own, (u, v))| *own = shares_at(*u, *v))
                );
                for (corner, set) in corners.iter().enumerate() {
                    let plane = &mut by_set.get_mut(set).expect("every set has a plane")[run.clone()];
                    plane.iter_mut().zip(&shares).for_each(|(weight, shares)| *weight += shares[corner]);
                }
            }
            spots.spread(run.clone(), plan.inland, &mut inland);
            let Some((brick, on_brick)) = plan.interior(frame.bricks) else { continue };
            let per_cell = brick.footprint.size.as_vec2().recip();
            for (patch, plane) in [(&brick.surface, &mut lift), (&brick.wall, &mut push)] {
                for (patch, column) in patch.iter().flat_map(|patch| run.clone().map(move |column| (patch, column))) {
                    let (place, window) = on_brick(spots.within(column));
                    plane[column] = window * patch.at(place * per_cell);
                }
            }
        }
        Self { by_set, inland, lift, push, plans, runs }
    }

    /// The stretches of columns that share a cell.
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, &Plan)> {
        self.runs.iter().map(|(run, plan)| (run.clone(), &self.plans[*plan]))
    }
}
