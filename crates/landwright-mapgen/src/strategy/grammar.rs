//! Grows one player's zones by a graph grammar, and repeats them for each.
//!
//! ```text
//! start        → home
//! extend(a)    → a — new zone         one step deeper, and better guarded
//! hoard(a)     → a — vault            a dead end behind a strong guard
//! meet(a)      → a — middle           the zone that all players share
//! border(a, b) → a — the next player's b
//! loop(a, b)   → a — b
//! ```

use landwright_field::dice::Dice;

use super::graph::{Band, Graph, Link, LinkKind, Role, Terrain, ZonePlan, ordered};
use super::{Strategy, Symmetry};

/// The far end of one of a player's links.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Own(usize),
    Next(usize),
    Middle,
}

/// One player's zones. The first is the home.
#[derive(Default)]
struct Sector {
    /// Passages from the home, or `None` for a vault.
    depths: Vec<Option<u32>>,
    joints: Vec<Joint>,
}

/// One of a player's links.
#[derive(Clone, Copy)]
struct Joint {
    from: usize,
    to: End,
    guard: u32,
    has_road: bool,
}

impl Sector {
    fn extend(&mut self, parent: usize, is_vault: bool) {
        let depth = self.depths[parent].expect("vaults are dead ends") + 1;
        let guard = if is_vault { 14_000 } else { 2500 * depth + 1500 };
        self.joints.push(Joint { from: parent, to: End::Own(self.depths.len()), guard, has_road: !is_vault });
        self.depths.push((!is_vault).then_some(depth));
    }

    /// The zones that are no vaults, deepest first.
    fn ways(&self) -> Vec<usize> {
        let mut ways: Vec<_> = (0..self.depths.len()).filter(|zone| self.depths[*zone].is_some()).collect();
        ways.sort_by_key(|zone| std::cmp::Reverse(self.depths[*zone]));
        ways
    }

    /// Its guard is strong enough that no way from another player's home is easier than the owner's.
    fn join(&mut self, zone: usize, end: End, has_road: bool) {
        let is_same = |&Joint { from, to, .. }: &Joint| {
            (from, to) == (zone, end) || (End::Own(from), to) == (end, End::Own(zone))
        };
        let deepest = self.depths[self.ways()[0]].unwrap_or(0);
        let guard = match end {
            End::Own(_) => 3000 * deepest + 3000,
            End::Next(_) | End::Middle => 1250 * deepest * (deepest + 2) + 9000,
        };
        if end != End::Own(zone) && !self.joints.iter().any(is_same) {
            self.joints.push(Joint { from: zone, to: end, guard, has_road });
        }
    }

    fn grow(strategy: &Strategy, ambition: f32, outline: &mut Dice, dice: &mut Dice) -> Self {
        let mut sector = Self { depths: vec![Some(0)], ..Self::default() };
        let rounding = outline.between(0.25, 1.0);
        let count = ((strategy.tiles_for_each() / 200.0).sqrt() + outline.between(-0.2, 0.6)).clamp(1.0, 9.0) as usize;
        for index in 1..count {
            let ways = sector.ways();
            let forks = dice.chance(0.1 + 0.14 * strategy.branching as f32);
            sector.extend(if forks { dice.pick(&ways) } else { ways[0] }, index % 3 == 0 && dice.chance(0.7));
        }
        // Players meet far from their homes, if they have anywhere else.
        let ways = sector.ways();
        let fronts = &ways[..(ways.len() - 1).clamp(1, 3)];
        let has_middle = strategy.tiles_for_each() > 450.0 && outline.chance(0.85);
        let border = |sector: &mut Self, dice: &mut Dice| {
            sector.join(dice.pick(fronts), End::Next(dice.pick(fronts)), !has_middle)
        };
        if has_middle {
            sector.join(fronts[0], End::Middle, true);
        } else {
            border(&mut sector, dice);
        }
        let wanted = sector.joints.len() + (0.75 * (strategy.branching - 1) as f32 * ambition + rounding) as usize;
        for _ in 0..20 {
            let has_border = sector.joints.iter().any(|joint| matches!(joint.to, End::Next(_)));
            match dice.below(4) {
                _ if sector.joints.len() >= wanted => break,
                choice if choice == 0 || !has_border => border(&mut sector, dice),
                1 if has_middle => sector.join(dice.pick(fronts), End::Middle, false),
                _ => sector.join(dice.pick(&ways), End::Own(dice.pick(&ways)), false),
            }
        }
        sector
    }

    fn zones(&self, strategy: &Strategy, dice: &mut Dice) -> Vec<ZonePlan> {
        let mut rare = ["gems", "crystal", "sulfur", "mercury"];
        dice.shuffle(&mut rare);
        let mut rare = rare.into_iter().cycle().map(String::from);
        // Large zones and rich maps have more mines.
        let mines = strategy.tiles_for_each() / self.depths.len() as f32 / 1000.0 + 0.5 * strategy.richness as f32;
        let plan = |depth: &Option<u32>| match *depth {
            Some(0) => ZonePlan {
                player_towns: 1,
                terrains: vec![Terrain::Grass],
                mines: ["wood", "ore"]
                    .map(String::from)
                    .into_iter()
                    .chain(rare.by_ref().take((mines / 2.5) as usize))
                    .collect(),
                treasure: bands(&[(3000, 6000, 0.8), (500, 2500, 4.0)]),
                ..ZonePlan::new("home", Role::Start, 1.1)
            },
            Some(depth) => ZonePlan {
                mines: rare.by_ref().take((mines as usize).clamp(1, 4)).collect(),
                treasure: bands(&[
                    (4000 * depth + 3000, 5000 * depth + 5000, 0.6),
                    (3000, 6000, 1.6),
                    (1000, 3000, 2.4),
                ]),
                ..ZonePlan::new(if depth == 1 { "field" } else { "frontier" }, Role::Treasure, dice.between(0.9, 1.1))
            },
            None => ZonePlan {
                mines: vec!["gold".into()],
                treasure: bands(&[(15_000, 25_000, 2.0), (6000, 12_000, 4.0)]),
                ..ZonePlan::new("vault", Role::Treasure, 0.75)
            },
        };
        let mut zones: Vec<_> = self.depths.iter().map(plan).collect();
        let mut hosts = self.ways();
        hosts.rotate_right(1);
        hosts
            .iter()
            .rev()
            .cycle()
            .take(strategy.towns_for_each() as usize - 1)
            .for_each(|zone| zones[*zone].neutral_towns += 1);
        zones
    }
}

fn bands(bands: &[(u32, u32, f32)]) -> Vec<Band> {
    bands.iter().map(|&(least, most, density)| Band { values: [least, most], density }).collect()
}

/// `outline` decides how many zones there are, and `dice` all else. `ambition` is the share of the branching that is tried for.
pub fn grow(strategy: &Strategy, ambition: f32, mut outline: Dice, dice: &mut Dice) -> Graph {
    let (sector, players) = (Sector::grow(strategy, ambition, &mut outline, dice), strategy.players);
    let (own, each) = (sector.zones(strategy, dice), sector.depths.len());
    let copy = |player: usize| {
        own.iter().map(move |zone| ZonePlan { owner: (zone.role == Role::Start).then_some(player + 1), ..zone.clone() })
    };
    let mut zones: Vec<_> = (0..players).flat_map(copy).collect();
    if sector.joints.iter().any(|joint| joint.to == End::Middle) {
        zones.push(ZonePlan {
            mines: vec!["gold".into(); players],
            treasure: bands(&[(20_000, 30_000, 1.0), (8000, 16_000, 3.0)]),
            ..ZonePlan::new("middle", Role::Treasure, (0.6 + 0.33 * players as f32).sqrt())
        });
    }
    let link = |player: usize, &Joint { from: zone, to: end, guard, has_road }: &Joint| {
        let (first, next) = (player * each, (player + 1) % players * each);
        let zones = match end {
            End::Own(other) => [first + zone, first + other],
            End::Middle => [first + zone, players * each],
            // In a mirror a zone faces its own image: one of the two on one side, and the other on the other.
            End::Next(other) if strategy.symmetry == Symmetry::Mirror => {
                [first, next].map(|first| first + [zone, other][player % 2])
            }
            End::Next(other) => [first + zone, next + other],
        };
        Link { zones: ordered(zones), kind: LinkKind::Guarded, guard, road: Some(has_road) }
    };
    let links = sector.joints.iter().flat_map(|own| (0..players).map(move |player| link(player, own))).collect();
    Graph { players, zones, links, is_repeated: true }
}
