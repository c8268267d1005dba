//! What zones a map is to have, what is in them, and which are joined.

use serde::Serialize;

/// What a zone is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A player starts here.
    Start,
    /// It is there to be taken.
    Treasure,
    /// It is mostly corridors.
    Junction,
    /// It is solid.
    Sealed,
}

/// What a zone's ground is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Terrain {
    Grass,
    Meadow,
    Swamp,
    Dirt,
    Rough,
    Sand,
    Snow,
    Lava,
}

/// Piles of treasure of about one worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// The least and the most that one is worth.
    pub values: [u32; 2],
    /// Piles for every 400 tiles of the zone.
    pub density: f32,
}

/// A zone, before it has tiles.
#[derive(Clone, Debug, PartialEq)]
pub struct ZonePlan {
    /// A template's number for it, or the grammar's word.
    pub name: String,
    /// What it is for.
    pub role: Role,
    /// Its radius, relative to the others'.
    pub size: f32,
    /// The player who starts in it, from 1.
    pub owner: Option<usize>,
    /// The terrains that it may have; empty for any.
    pub terrains: Vec<Terrain>,
    /// The towns that its owner starts with.
    pub player_towns: u32,
    /// The towns that nobody does.
    pub neutral_towns: u32,
    /// A resource for each mine.
    pub mines: Vec<String>,
    /// Its treasure.
    pub treasure: Vec<Band>,
    /// Steps by which the guards within it are stronger than the map's; `None` for no guards.
    pub monsters: Option<i32>,
}

/// How two zones are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// By a gap in their border.
    Guarded,
    /// They have no border, and no guard.
    Wide,
    /// By a pair of portals.
    Portal,
    /// Not at all, but they lie near each other.
    Fictive,
    /// Not at all, and they lie far apart.
    Repulsive,
}

/// A wanted passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// Places in the list of zones. They may be the same, and several links may have the same two.
    pub zones: [usize; 2],
    /// How they are joined.
    pub kind: LinkKind,
    /// The worth that its guard defends.
    pub guard: u32,
    /// Whether a road runs through it. `None` lays one if the towns need it.
    pub road: Option<bool>,
}

#[derive(Clone)]
pub struct Graph {
    pub players: usize,
    pub zones: Vec<ZonePlan>,
    pub links: Vec<Link>,
    /// Whether the zones are one player's, then each other's in the same order, and perhaps one in the middle.
    pub is_repeated: bool,
}

/// Zones that get like objects.
pub struct Family {
    /// One for each player, perhaps the same one; or else one that no rule shares out.
    pub zones: Vec<usize>,
    /// The guards, and then the passages, on the way there.
    pub effort: Effort,
}

pub type Effort = (u64, u32);
const OUT_OF_REACH: Effort = (u64::MAX / 2, 0);

impl ZonePlan {
    pub(super) fn new(name: impl Into<String>, role: Role, size: f32) -> Self {
        let (terrains, mines, treasure) = Default::default();
        let name = name.into();
        Self {
            name,
            role,
            size,
            owner: None,
            terrains,
            player_towns: 0,
            neutral_towns: 0,
            mines,
            treasure,
            monsters: Some(0),
        }
    }

    fn has_objects_of(&self, other: &Self) -> bool {
        let counts = |zone: &Self| (zone.role, zone.player_towns, zone.neutral_towns, zone.monsters);
        let worths = |zone: &Self| zone.mines.iter().map(|resource| mine_worth(resource)).collect::<Vec<_>>();
        counts(self) == counts(other) && worths(self) == worths(other) && self.treasure == other.treasure
    }
}

impl Link {
    pub(super) fn is_passage(&self) -> bool {
        !matches!(self.kind, LinkKind::Fictive | LinkKind::Repulsive)
    }

    pub(super) fn wants_border(&self) -> bool {
        matches!(self.kind, LinkKind::Guarded | LinkKind::Wide) && self.zones[0] != self.zones[1]
    }

    pub(super) fn pair(&self) -> [usize; 2] {
        ordered(self.zones)
    }
}

pub fn ordered([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

/// The worth of a mine of building material, and of one of a rare resource.
pub const COMMON_MINE: u32 = 1500;
pub const RARE_MINE: u32 = 3500;

pub fn mine_worth(resource: &str) -> u32 {
    match resource {
        "wood" | "ore" => COMMON_MINE,
        "gold" => 2 * RARE_MINE,
        _ => RARE_MINE,
    }
}

/// The strength of the guard of something of a worth, on VCMI's scale, at a step from 0 (weakest) to 4. 0 is no guard.
pub fn guard_strength(worth: u32, step: i32) -> u32 {
    // Two thresholds, each with the quarters of strength for the worth above it.
    const STEPS: [[(u32, u64); 2]; 5] = [
        [(2500, 2), (7500, 2)],
        [(1500, 3), (7500, 3)],
        [(1000, 4), (7500, 4)],
        [(500, 6), (5000, 4)],
        [(0, 6), (5000, 6)],
    ];
    let parts =
        STEPS[step.clamp(0, 4) as usize].map(|(from, quarters)| u64::from(worth.saturating_sub(from)) * quarters / 4);
    Some((parts[0] + parts[1]).min(u32::MAX.into()) as u32).filter(|strength| *strength >= 2000).unwrap_or(0)
}

impl Graph {
    /// The zone in which a player, from 0, starts.
    pub fn home(&self, player: usize) -> usize {
        self.zones.iter().position(|zone| zone.owner == Some(player + 1)).expect("each player has a start")
    }

    /// The least effort from one zone to each, where each link costs what `strength` says.
    pub fn efforts(&self, from: usize, strength: impl Fn(&Link) -> u32) -> Vec<Option<Effort>> {
        let (mut efforts, mut changed) = (vec![OUT_OF_REACH; self.zones.len()], true);
        efforts[from] = (0, 0);
        while std::mem::take(&mut changed) {
            for link in self.links.iter().filter(|link| link.is_passage()) {
                for [a, b] in [link.zones, [link.zones[1], link.zones[0]]] {
                    let through = (efforts[a].0 + u64::from(strength(link)), efforts[a].1 + 1);
                    changed |= through < efforts[b];
                    efforts[b] = efforts[b].min(through);
                }
            }
        }
        efforts.into_iter().map(|effort| (effort < OUT_OF_REACH).then_some(effort)).collect()
    }

    /// Every zone but the sealed ones, in the order in which players take them.
    pub fn families(&self) -> Vec<Family> {
        let efforts: Vec<_> =
            (0..self.players).map(|player| self.efforts(self.home(player), |link| link.guard)).collect();
        let least = |zone: usize| efforts.iter().filter_map(|own| own[zone]).min();
        let is_nearest = |player: usize, zone: usize| efforts[player][zone] == least(zone);
        let (mut families, mut taken) = (Vec::new(), vec![false; self.zones.len()]);
        // The first player's zones come first, since the others' are matched to them.
        let mut order: Vec<_> = (0..self.zones.len()).collect();
        order.sort_by_key(|zone| !self.is_repeated && !is_nearest(0, *zone));
        for zone in order {
            let Some(effort) = least(zone).filter(|_| !taken[zone]) else { continue };
            let each = self.zones.len() / self.players;
            let mut zones = vec![zone];
            for (player, efforts) in efforts.iter().enumerate().skip(1) {
                let is_like = |other: &usize| {
                    let is_free = !taken[*other] && !zones.contains(other);
                    is_free && efforts[*other] == Some(effort) && self.zones[*other].has_objects_of(&self.zones[zone])
                };
                let like = match self.is_repeated {
                    true => Some(zone + player * each).filter(|_| zone < each),
                    false => (0..self.zones.len())
                        .find(|other| is_nearest(0, zone) && is_nearest(player, *other) && is_like(other)),
                };
                zones.extend(like);
            }
            if zones.len() < self.players {
                let is_shared = (0..self.players).all(|player| is_nearest(player, zone));
                zones = vec![zone; if is_shared { self.players } else { 1 }];
            }
            zones.iter().for_each(|zone| taken[*zone] = true);
            families.push(Family { zones, effort });
        }
        families.sort_by_key(|family| family.effort);
        families
    }
}

impl Family {
    /// Whether all the players' objects go in one zone.
    pub fn is_shared(&self) -> bool {
        self.zones.len() > 1 && self.zones[0] == self.zones[1]
    }
}
