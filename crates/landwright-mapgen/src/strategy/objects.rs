//! Places objects by following all the players as they spread from their starts.
//!
//! Zones are taken in the order of their guards. Each object of a zone is placed for every player at once: a distance
//! is drawn, and each gets it on a tile that they reach after walking that far, before any rival does.

use glam::IVec2;
use landwright_field::dice::Dice;

use super::attempt::Site;
use super::map::{Object, ObjectKind};
use super::search::{STEPS, TILE, UNREACHED};
use crate::Plane;
use crate::plane::{disc, is_bypassed, places_between};

/// The open ground round a town, in tiles.
pub const TOWN_RADIUS: f32 = 2.5;
/// Like objects lie within this much of one distance or, where their zones are too unlike for that, within this share of it.
const SLACK: u32 = 3 * TILE / 10;
const LOOSE_SLACK: f32 = 0.025;

/// The objects so far, and the room that they leave.
pub struct Objects {
    pub list: Vec<Object>,
    /// Tiles to the nearest one's edge, up to a limit.
    room: Plane<f32>,
    likes: usize,
}

/// Something to place.
#[derive(Clone)]
pub struct Wish {
    pub kind: ObjectKind,
    pub value: Option<u32>,
    /// The strength of its guard, or 0.
    pub guard: u32,
    /// The farthest from a start that it may be.
    pub within: u32,
    /// Whether the owner of its zone starts with it.
    pub is_owned: bool,
}

/// The open tiles of a zone that one player reaches first, nearest first; or, with no player, all of them.
pub struct Share {
    pub zone: usize,
    player: Option<usize>,
    tiles: Vec<(u32, IVec2)>,
}

/// The tiles of an object and of its guard.
type Spot = [IVec2; 2];

impl Wish {
    pub fn new(kind: ObjectKind) -> Self {
        Self { kind, value: None, guard: 0, within: u32::MAX, is_owned: false }
    }
}

impl Share {
    /// Its tiles are numbered in place of distances.
    pub fn whole(site: &Site, zone: usize) -> Self {
        let open = site.zones.tiles[zone].iter().filter(|at| !site.board.get(**at).is_solid());
        Self { zone, player: None, tiles: (0..).zip(open.copied()).collect() }
    }

    /// One for each player, if there is a zone for each.
    pub fn each(site: &Site, zones: &[usize]) -> Vec<Self> {
        let distances = &site.distances;
        let share = |(player, &zone): (usize, &usize)| {
            let reached = site.zones.tiles[zone].iter().map(|at| (distances[player][*at], *at));
            let is_first =
                |(own, at): &(u32, IVec2)| *own != UNREACHED && distances.iter().all(|other| other[*at] >= *own);
            let mut tiles: Vec<_> = reached.filter(is_first).collect();
            tiles.sort_by_key(|(distance, _)| *distance);
            Self { zone, player: Some(player), tiles }
        };
        zones.iter().enumerate().filter(|_| zones.len() == distances.len()).map(share).collect()
    }

    fn between(&self, least: u32, most: u32) -> &[(u32, IVec2)] {
        let tiles = &self.tiles[self.tiles.partition_point(|(distance, _)| *distance < least)..];
        &tiles[..tiles.partition_point(|(distance, _)| *distance <= most)]
    }
}

/// In tiles.
struct Spacing {
    /// From an object to any other's edge.
    least: f32,
    radius: f32,
    /// More room than this is no better.
    ample: f32,
}

impl ObjectKind {
    fn spacing(self) -> Spacing {
        match self {
            Self::Town => Spacing { least: TOWN_RADIUS + 1.0, radius: TOWN_RADIUS - 0.5, ample: 16.0 },
            Self::Mine | Self::Portal => Spacing { least: 2.0, radius: 0.5, ample: 9.0 },
            Self::Treasure | Self::Guard => Spacing { least: 2.0, radius: 0.0, ample: 6.0 },
        }
    }
}

impl Objects {
    pub fn new(size: IVec2) -> Self {
        Self { list: Vec::new(), room: Plane::filled(size, f32::MAX), likes: 0 }
    }

    pub fn has_room(&self, at: IVec2, kind: ObjectKind) -> bool {
        self.room[at] >= kind.spacing().least
    }

    pub fn keep_off(&mut self, at: IVec2) {
        self.room[at] = 0.0;
    }

    /// Puts the players' first towns at the head of the list.
    pub fn add_starts(&mut self, site: &Site, starts: &[IVec2]) {
        let links = self.list.iter_mut().flat_map(|object| [&mut object.guard, &mut object.exit]);
        links.flatten().for_each(|index| *index += starts.len());
        for (at, player) in starts.iter().zip((1..).map(Some)) {
            self.add(Object {
                owner: player,
                player,
                ..Object::new(ObjectKind::Town, at.as_vec2() + 0.5, site.zones.at(*at))
            });
        }
        self.list.rotate_right(starts.len());
    }

    fn add(&mut self, object: Object) -> usize {
        self.crowd(object.at.as_ivec2(), object.kind);
        self.list.push(object);
        self.list.len() - 1
    }

    /// Takes the room that an object of a kind would.
    pub fn crowd(&mut self, centre: IVec2, kind: ObjectKind) {
        let Spacing { radius, ample: reach, .. } = kind.spacing();
        let (first, last) =
            ((centre - reach as i32).max(IVec2::ZERO), (centre + reach as i32).min(self.room.size() - 1));
        places_between(first, last).for_each(|at| {
            self.room[at] = self.room[at].min((at.distance_squared(centre) as f32).sqrt() - radius);
        });
    }

    /// Places one in each share, or none at all. Returns their places in the list.
    pub fn place(&mut self, site: &Site, shares: &[Share], wish: &Wish, dice: &mut Dice) -> Option<Vec<usize>> {
        let ends = shares.iter().map(|share| Some((share.tiles.first()?.0, share.tiles.last()?.0)));
        let (least, most) = ends.reduce(|a, b| Some((a?.0.max(b?.0), a?.1.min(b?.1))))??;
        let within = shares[0].player.map_or(u32::MAX, |_| wish.within.max(least + 4 * TILE));
        let (tries, wanted) = if wish.kind == ObjectKind::Treasure { (8, 2) } else { (40, 5) };
        let (_, spots) =
            [SLACK, (2 * SLACK).max((LOOSE_SLACK * least as f32) as u32)].into_iter().find_map(|slack| {
                let [least, most] = [least.saturating_sub(slack - SLACK), (most + slack - SLACK).min(within)];
                let found = (0..tries).filter(|_| least <= most).filter_map(|_| {
                    let distance = least + dice.below((most - least) as usize + 1) as u32;
                    self.spots(site, shares, wish.kind, [distance.saturating_sub(slack), distance + slack])
                });
                found.take(wanted).max_by(|a, b| a.0.total_cmp(&b.0))
            })?;

        let like = (shares[0].player.is_some()).then_some(self.likes);
        self.likes += usize::from(like.is_some());
        let add = |(share, [at, post]): (&Share, Spot)| {
            let player = share.player.map(|player| player + 1);
            let object = |kind, at: IVec2| Object { player, ..Object::new(kind, at.as_vec2() + 0.5, share.zone) };
            let guard = (wish.guard > 0)
                .then(|| self.add(Object { value: Some(wish.guard), ..object(ObjectKind::Guard, post) }));
            let owner = site.graph.zones[share.zone].owner.filter(|_| wish.is_owned);
            self.add(Object { owner, like, value: wish.value, guard, ..object(wish.kind, at) })
        };
        Some(shares.iter().zip(spots).map(add).collect())
    }

    /// The best spot in each share between two distances, and how good the worst of them is.
    fn spots(
        &self,
        site: &Site,
        shares: &[Share],
        kind: ObjectKind,
        [least, most]: [u32; 2],
    ) -> Option<(f32, Vec<Spot>)> {
        let (mut spots, mut worst): (Vec<Spot>, _) = (Vec::new(), f32::MAX);
        for share in shares {
            let is_apart = |at: IVec2| {
                spots
                    .iter()
                    .flatten()
                    .all(|other| other.distance_squared(at) as f32 >= (kind.spacing().least + 1.0).powi(2))
            };
            let spot = match share.player.and_then(|player| site.source_player(player)) {
                Some((source, image)) => {
                    Some(spots[source].map(|at| image.tile(at))).filter(|[at, _]| is_apart(*at))?
                }
                None => {
                    let near = share.between(least, most).iter().map(|(_, at)| *at);
                    let scored = near
                        .filter(|at| self.has_room(*at, kind) && is_apart(*at))
                        .filter_map(|at| Some((self.score(site, at, kind)?, [at, site.guard_post(share.player, at)?])));
                    let (score, spot) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
                    worst = worst.min(score);
                    spot
                }
            };
            spots.push(spot);
        }
        Some((worst, spots))
    }

    /// Towns like open ground. All else likes nooks, and is in nobody's way.
    fn score(&self, site: &Site, at: IVec2, kind: ObjectKind) -> Option<f32> {
        let room = self.room[at].min(kind.spacing().ample);
        let is_rock = |at: IVec2| site.board.get(at).is_solid();
        if kind == ObjectKind::Town {
            let rock = || disc(at, 2.0 * TOWN_RADIUS).filter(|at| is_rock(*at)).count();
            return site.zones.has_room(at, TOWN_RADIUS).then(|| room - 0.3 * rock() as f32);
        }
        let rock = STEPS[..8].iter().filter(|(step, _)| is_rock(at + step)).count();
        is_bypassed(at, |at| !is_rock(at)).then_some(room + 0.7 * rock as f32)
    }
}
