//! Places each zone's centre, by annealing: zones fill the map, linked ones touch, and no links cross.

use glam::Vec2;
use landwright_field::dice::{Dice, heading};

use super::graph::{Graph, Link, LinkKind, Role};
use super::{Strategy, planar};

/// Outweighs all else that one move can change.
const CROSSING: f32 = 100.0;

/// No centre lies farther out.
const MOST_REACH: f32 = 0.93;
/// Linked zones of the grammar that lie farther apart would meet only through a corridor.
const MOST_STRETCH: f32 = 1.45;

/// Zones as circles, in a square or a disc from -1 to 1.
pub struct Layout {
    pub centres: Vec<Vec2>,
    pub radii: Vec<f32>,
    /// The pairs of zones that are to touch, each once.
    pub borders: Vec<[usize; 2]>,
    /// The linked pairs that cannot, since their links would cross others.
    pub crossing: Vec<[usize; 2]>,
}

struct Annealing<'a> {
    layout: Layout,
    strategy: &'a Strategy,
    /// For each zone, those that it is to touch, to lie near, and to lie far from.
    touching: Vec<Vec<usize>>,
    near: Vec<Vec<usize>>,
    far: Vec<Vec<usize>>,
}

/// Whether two segments that share no end cross.
pub fn cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let parts =
        |from: Vec2, to: Vec2, [p, q]: [Vec2; 2]| (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) < 0.0;
    parts(a, b, [c, d]) && parts(c, d, [a, b])
}

pub fn distance_to_segment(point: Vec2, [a, b]: [Vec2; 2]) -> f32 {
    let along = (point - a).dot(b - a) / a.distance_squared(b).max(1e-12);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

impl Layout {
    /// With an `ambition` under 1, the grammar's links may stretch farther, and a template tries for only that share of its borders.
    pub fn new(strategy: &Strategy, graph: &Graph, ambition: f32, dice: &mut Dice) -> Result<Self, &'static str> {
        let total: f32 = graph.zones.iter().map(|zone| zone.size * zone.size).sum();
        let scale = (4.0 * strategy.played_share() / std::f32::consts::PI / total).sqrt();
        let radii = graph.zones.iter().map(|zone| zone.size * scale).collect();
        let homes: Vec<_> = (0..graph.players).map(|player| graph.home(player)).collect();

        let mut pairs: Vec<_> = graph.links.iter().filter(|link| link.wants_border()).map(|link| link.pair()).collect();
        pairs.sort_unstable();
        let mut runs: Vec<_> = pairs.chunk_by(|a, b| a == b).collect();
        let count = graph.zones.len();
        let linked: Vec<_> = runs.iter().map(|run| run[0]).collect();
        let (centres, borders, crossing) = if graph.is_repeated {
            (vec![Vec2::ZERO; count], linked, Vec::new())
        } else {
            let mut borders = uncrossed(count, &mut runs, dice);
            let crossing = linked.into_iter().filter(|pair| !borders.contains(pair)).collect();
            borders.truncate((ambition * borders.len() as f32) as usize);
            (planar::draw(count, &borders, &homes, dice), borders, crossing)
        };
        let of_kind = |kind| graph.links.iter().filter(move |link| link.kind == kind).map(|link| link.zones);
        let rivals = homes.iter().flat_map(|a| homes.iter().filter(move |b| a < *b).map(move |b| [*a, *b]));
        let mut annealing = Annealing {
            touching: neighbours(count, borders.iter().copied()),
            near: neighbours(count, of_kind(LinkKind::Fictive)),
            far: neighbours(count, of_kind(LinkKind::Repulsive).chain(rivals)),
            layout: Self { centres, radii, borders, crossing },
            strategy,
        };
        annealing.run(graph, dice);
        // A template has no other graph to try, and portals make up for any border that its zones do not get.
        if graph.is_repeated {
            annealing.check(graph, ambition)?;
        }
        Ok(annealing.layout)
    }

    /// Whether, going from centre to centre, the first player is well ahead of all others to each zone of theirs.
    fn is_each_nearest_its_own(&self, graph: &Graph) -> bool {
        const STEPS: f32 = 1000.0;
        let length = |link: &Link| (STEPS * self.centres[link.zones[0]].distance(self.centres[link.zones[1]])) as u32;
        let ways: Vec<_> = (0..graph.players).map(|player| graph.efforts(graph.home(player), length)).collect();
        (0..graph.zones.len() / graph.players).all(|zone| {
            let own = ways[0][zone].map(|(length, _)| (length + (0.4 * STEPS * self.radii[zone]) as u64, 0));
            ways[1..].iter().all(|theirs| own < theirs[zone])
        })
    }

    /// The distance between two zones' centres, as a share of that at which they touch.
    fn stretch(&self, [a, b]: [usize; 2]) -> f32 {
        self.centres[a].distance(self.centres[b]) / (self.radii[a] + self.radii[b])
    }

    fn segment(&self, zones: [usize; 2]) -> [Vec2; 2] {
        zones.map(|zone| self.centres[zone])
    }
}

/// The pairs that can be linked without crossings, keeping as many passages as some tries can. Each run is those of one pair.
fn uncrossed(count: usize, runs: &mut [&[[usize; 2]]], dice: &mut Dice) -> Vec<[usize; 2]> {
    let mut best = (0, Vec::new());
    for _ in 0..(500 / runs.len().max(1)).clamp(1, 16) {
        dice.shuffle(runs);
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        let kept = planar::planar_part(count, &runs.iter().map(|run| run[0]).collect::<Vec<_>>());
        best = best.max((runs.iter().filter(|run| kept.contains(&run[0])).map(|run| run.len()).sum(), kept));
        if best.1.len() == runs.len() {
            break;
        }
    }
    best.1
}

fn neighbours(count: usize, pairs: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new(); count];
    for [a, b] in pairs.filter(|[a, b]| a != b) {
        lists[a].push(b);
        lists[b].push(a);
    }
    lists
}

impl Annealing<'_> {
    fn run(&mut self, graph: &Graph, dice: &mut Dice) {
        // A repeated graph has only one player's zones to place, and starts tangled. Any other starts untangled.
        let (copies, sweeps, heat) = if graph.is_repeated { (graph.players, 220, 1.0) } else { (1, 130, 0.02) };
        let (each, symmetry) = (graph.zones.len() / copies, self.strategy.symmetry);
        let put = |layout: &mut Layout, zone: usize, at: Vec2| {
            (0..copies).for_each(|copy| layout.centres[zone + copy * each] = symmetry.sector_point(at, copy, copies));
        };
        for zone in (0..each).filter(|_| graph.is_repeated) {
            let reach = if graph.zones[zone].role == Role::Start { 0.8 } else { dice.between(0.3, 0.8) };
            put(&mut self.layout, zone, heading(dice.between(0.2, 0.8) / copies as f32).perp() * reach);
        }
        for sweep in 0..sweeps {
            let left = 1.0 - sweep as f32 / sweeps as f32;
            for zone in 0..each {
                let (from, radius) = (self.layout.centres[zone], self.layout.radii[zone]);
                let allowed = self.energy(zone, f32::MAX) + heat * (left * left * radius).powi(2) * dice.roll();
                let reach = radius * (0.2 + 2.5 * left) * dice.roll() * dice.roll().sqrt();
                put(&mut self.layout, zone, from + dice.heading() * reach);
                if self.energy(zone, allowed) > allowed {
                    put(&mut self.layout, zone, from);
                }
            }
        }
    }

    /// Why a repeated graph's layout will not do, if it will not.
    fn check(&self, graph: &Graph, ambition: f32) -> Result<(), &'static str> {
        if (0..graph.zones.len()).any(|zone| self.crossings(zone) > 0) {
            return Err("its passages cross");
        }
        if self.layout.borders.iter().any(|pair| ambition * self.layout.stretch(*pair) > MOST_STRETCH) {
            return Err("two linked zones lie too far apart");
        }
        self.layout.is_each_nearest_its_own(graph).then_some(()).ok_or("a player would be first to another's zones")
    }

    /// All that depends on where one zone lies. It may stop counting once that is over `limit`.
    fn energy(&self, zone: usize, limit: f32) -> f32 {
        let Layout { centres, radii, borders, .. } = &self.layout;
        let (at, radius, over) = (centres[zone], radii[zone], |excess: f32| excess.max(0.0).powi(2));
        let gap = |other: &usize| at.distance(centres[*other]) - radius - radii[*other];

        let reach = if self.strategy.is_round() { Vec2::new(at.length(), 0.0) } else { at.abs() };
        if reach.max_element() > MOST_REACH {
            return f32::INFINITY;
        }
        let mut energy = 2.0 * (reach + 0.65 * radius - 1.0).max(Vec2::ZERO).length_squared();
        energy += (0..centres.len()).filter(|other| *other != zone).map(|other| over(-gap(&other))).sum::<f32>();
        // A template's graph may wrap zones round others, which needs slack links.
        let pull = if self.strategy.template.is_some() { 0.05 } else { 0.25 };
        energy += pull * self.touching[zone].iter().chain(&self.near[zone]).map(|other| over(gap(other))).sum::<f32>();
        energy +=
            self.far[zone].iter().map(|other| radius.powi(3) / (at.distance(centres[*other]) + radius)).sum::<f32>();
        if energy > limit {
            return energy;
        }

        let squeeze = |other: usize, ends: [usize; 2]| match ends.contains(&other) {
            true => 0.0,
            false => 6.0 * over(1.05 * radii[other] - distance_to_segment(centres[other], self.layout.segment(ends))),
        };
        energy += borders.iter().map(|ends| squeeze(zone, *ends)).sum::<f32>();
        for end in &self.touching[zone] {
            energy += (0..centres.len()).map(|other| squeeze(other, [zone, *end])).sum::<f32>();
        }
        energy + CROSSING * self.crossings(zone) as f32
    }

    fn crossings(&self, zone: usize) -> usize {
        let count = |end: &usize| {
            let others = self.layout.borders.iter().filter(|ends| !ends.contains(&zone) && !ends.contains(end));
            others.filter(|ends| cross(self.layout.segment([zone, *end]), self.layout.segment(**ends))).count()
        };
        self.touching[zone].iter().map(count).sum()
    }
}
