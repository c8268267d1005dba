//! One try at a map: the ground, and then all that stands on it.

use glam::{IVec2, Vec2};
use landwright_field::dice::Dice;

use super::fairness::Fairness;
use super::gates::{self, Gate};
use super::graph::{Family, Graph, LinkKind, guard_strength};
use super::layout::Layout;
use super::map::{Object, ObjectKind, Passage, StrategyMap, Way, Zone};
use super::objects::{Objects, Share, TOWN_RADIUS, Wish};
use super::search::{STEPS, UNREACHED};
use super::symmetry::{Image, Images};
use super::walking::Walking;
use super::zones::Zones;
use super::{Strategy, obstacles, relief, roads, starts, stock};
use crate::Plane;
use crate::cave::{Board, State};
use crate::plane::{disc, is_bypassed};

/// Spreads of distances. Both are under the 10% that is promised, since any other way to measure a walk differs a little.
const MOST_SPREAD: f32 = 0.08;
const GOOD_SPREAD: f32 = 0.06;

/// The ground that objects are placed on.
pub struct Site {
    pub graph: Graph,
    pub families: Vec<Family>,
    pub images: Images,
    pub zones: Zones,
    pub board: Board,
    /// From each player's start, once there are starts.
    pub distances: Vec<Plane<u32>>,
}

/// A passage, with the open tiles that lead from one of its zones to the other.
pub struct Crossing {
    pub passage: Passage,
    pub tiles: Vec<IVec2>,
    /// As the link's.
    pub road: Option<bool>,
}

pub struct Attempt {
    site: Site,
    crossings: Vec<Crossing>,
    objects: Vec<Object>,
    roads: Vec<Vec<IVec2>>,
    fairness: Fairness,
    /// Pairs of portals between zones that the layout meant to touch.
    needless_portals: usize,
    /// Those that stand for passages which would cross others.
    forced_portals: usize,
}

impl Site {
    /// An earlier player whose part of the map this one's is an image of.
    pub fn source_player(&self, player: usize) -> Option<(usize, &Image)> {
        let (home, image) = self.images.source_of(self.graph.home(player))?;
        Some((self.graph.zones[home].owner? - 1, image))
    }

    /// The open tile beside one that a player comes from, unless other ways lead through it too.
    pub fn guard_post(&self, player: Option<usize>, at: IVec2) -> Option<IVec2> {
        let beside = STEPS[..4].iter().map(|(step, _)| at + step).filter(|next| !self.board.get(*next).is_solid());
        let distances = player.map_or(&self.distances[..], |player| &self.distances[player..=player]);
        let post = beside.min_by_key(|next| distances.iter().map(|own| own[*next]).min())?;
        is_bypassed(post, |other| other != at && !self.board.get(other).is_solid()).then_some(post)
    }

    /// The player whose share each zone is.
    pub fn sides(&self) -> Vec<Option<usize>> {
        let mut sides: Vec<_> = self.graph.zones.iter().map(|zone| zone.owner).collect();
        for family in
            self.families.iter().filter(|family| family.zones.len() == self.graph.players && !family.is_shared())
        {
            family.zones.iter().zip(1..).for_each(|(zone, player)| sides[*zone] = Some(player));
        }
        sides
    }

    pub fn open_tiles(&self) -> Vec<usize> {
        let mut counts = vec![0; self.graph.zones.len()];
        self.board.places().filter(|at| !self.board.get(*at).is_solid()).for_each(|at| counts[self.zones.at(at)] += 1);
        counts
    }

    /// Takes the rock from round each town, and measures again.
    fn clear_towns(&mut self, objects: &[Object], portals: &[[IVec2; 2]]) -> Walking {
        let towns = objects.iter().filter(|object| object.kind == ObjectKind::Town).map(|town| town.at.as_ivec2());
        towns.clone().flat_map(|at| disc(at, TOWN_RADIUS)).for_each(|at| self.board.set(at, State::LockedOpen));
        let walking = Walking::new(&self.board, portals);
        self.distances = walking.distances_from_each(&towns.take(self.graph.players).collect::<Vec<_>>());
        // A wide border can leave scraps of open ground that lead nowhere.
        for at in self.board.places().filter(|at| self.distances[0][*at] == UNREACHED) {
            if !self.board.get(at).is_solid() {
                self.board.set(at, State::Solid);
            }
        }
        walking
    }
}

impl Attempt {
    pub fn new(strategy: &Strategy, graph: Graph, layout: &Layout, dice: &mut Dice) -> Result<Self, &'static str> {
        let images = Images::new(strategy.symmetry, graph.players, strategy.side() as i32, layout);
        let zones = Zones::new(strategy, &graph, layout, &images, dice)?;
        let (gates, families) = (gates::choose(&graph, &zones, &images)?, graph.families());
        let gateless = graph.links.iter().zip(&gates).filter(|(link, gate)| link.wants_border() && gate.is_none());
        let needless_portals = gateless.clone().filter(|(link, _)| !layout.crossing.contains(&link.pair())).count();
        let forced_portals = gateless.count() - needless_portals;
        if graph.is_repeated && needless_portals > 0 {
            return Err("two zones have no border for their gate");
        }
        let board = obstacles::board(&graph, &families, &zones, &gates, &images, dice);
        let mut site = Site { graph, families, images, zones, board, distances: Vec::new() };

        let mut objects = Objects::new(site.board.size());
        gates.iter().flatten().flat_map(|gate| gate.0).for_each(|at| objects.crowd(at, ObjectKind::Guard));
        let mut crossings = cross(strategy, &site, &gates, &mut objects, dice)?;
        let ends = crossings.iter().filter(|crossing| crossing.passage.way == Way::Portal);
        let ends: Vec<_> = ends.map(|crossing| [crossing.tiles[0], crossing.tiles[1]]).collect();

        let has_room = |at| objects.has_room(at, ObjectKind::Town);
        let (starts, distances) = starts::choose(&site, &Walking::new(&site.board, &ends), has_room)?;
        site.distances = distances;
        objects.add_starts(&site, &starts);
        stock::towns(&mut site, &mut objects, dice)?;
        let walking = site.clear_towns(&objects.list, &ends);

        let roads = roads::lay(&site, &walking, &objects.list, &mut crossings, dice);
        roads.iter().flatten().for_each(|at| objects.keep_off(*at));
        stock::riches(strategy, &mut site, &mut objects, dice)?;

        let fairness = Fairness::measure(strategy, &site, &objects.list).ok_or("an object cannot be reached")?;
        if site.graph.is_repeated && fairness.distance_spread > MOST_SPREAD {
            return Err("the players cannot be treated alike");
        }
        Ok(Self { site, crossings, objects: objects.list, roads, fairness, needless_portals, forced_portals })
    }

    /// Lower is better. A portal outweighs any unfairness.
    pub fn flaws(&self) -> f32 {
        let Fairness { distance_spread, guard_spread, area_spread, .. } = self.fairness;
        1000.0 * (self.needless_portals + self.forced_portals) as f32
            + distance_spread
            + 0.25 * guard_spread
            + area_spread
            + 0.5 * self.site.zones.shortfall
    }

    pub fn is_good(&self) -> bool {
        self.needless_portals == 0
            && self.fairness.distance_spread <= GOOD_SPREAD
            && self.fairness.area_spread <= 0.1
            && self.site.zones.shortfall <= 0.35
    }

    pub fn has_needless_portals(&self) -> bool {
        self.needless_portals > 0
    }

    pub fn finish(self, strategy: &Strategy) -> StrategyMap {
        let Self { site, crossings, objects, roads, fairness, needless_portals, forced_portals } = self;
        let (terrains, tiles) = relief::shape(&site, &objects, &mut Dice(strategy.seed));
        let (sides, open_tiles) = (site.sides(), site.open_tiles());
        let zones = site.graph.zones.iter().enumerate().map(|(index, plan)| Zone {
            name: plan.name.clone(),
            role: plan.role,
            player: sides[index],
            terrain: terrains[index],
            open_tiles: open_tiles[index],
            at: site.zones.hearts[index].as_vec2() + 0.5,
        });
        let causes = ["their zones got too little border", "they would have to cross others"];
        let notes = [needless_portals, forced_portals].into_iter().zip(causes).filter(|(count, _)| *count > 0);
        let notes = notes.map(|(count, cause)| format!("passages that became portals, since {cause}: {count}"));
        let uneven = (!fairness.is_even()).then(|| {
            format!("the players' distances differ by up to {:.0}%; another seed may do better, if the template itself is even", 100.0 * fairness.distance_spread)
        });
        StrategyMap {
            seed: strategy.seed,
            players: strategy.players,
            tiles,
            zones: zones.collect(),
            passages: crossings.iter().map(|crossing| crossing.passage).collect(),
            objects,
            roads: roads.iter().map(|road| road.iter().map(|at| at.as_vec2() + 0.5).collect()).collect(),
            fairness,
            notes: strategy
                .template
                .iter()
                .flat_map(|template| template.notes_for(strategy))
                .chain(notes)
                .chain(uneven)
                .collect(),
        }
    }
}

/// Guards each gate, and gives portals to the passages that have none.
fn cross(
    strategy: &Strategy,
    site: &Site,
    gates: &[Option<Gate>],
    objects: &mut Objects,
    dice: &mut Dice,
) -> Result<Vec<Crossing>, &'static str> {
    let mut crossings = Vec::new();
    for (link, gate) in site.graph.links.iter().zip(gates).filter(|(link, _)| link.is_passage()) {
        let guard = guard_strength(link.guard, strategy.guard_step());
        let (way, at, tiles): (_, Vec2, _) = if let Some(Gate(tiles)) = *gate {
            let at = tiles[1].as_vec2().midpoint(tiles[2].as_vec2()) + 0.5;
            let sentry =
                Object { value: Some(guard), ..Object::new(ObjectKind::Guard, at, site.zones.at(at.as_ivec2())) };
            objects.list.extend((guard > 0).then_some(sentry));
            (if link.kind == LinkKind::Wide { Way::Wide } else { Way::Gate }, at, tiles.to_vec())
        } else {
            let mut portal = |zone| {
                let wish = Wish { guard, ..Wish::new(ObjectKind::Portal) };
                objects
                    .place(site, &[Share::whole(site, zone)], &wish, dice)
                    .ok_or("a zone has no room for a portal")
                    .map(|placed| placed[0])
            };
            let ends = [portal(link.zones[0])?, portal(link.zones[1])?];
            (objects.list[ends[0]].exit, objects.list[ends[1]].exit) = (Some(ends[1]), Some(ends[0]));
            (Way::Portal, objects.list[ends[0]].at, ends.map(|end| objects.list[end].at.as_ivec2()).to_vec())
        };
        crossings.push(Crossing {
            passage: Passage { zones: link.zones, way, guard, road: false, at },
            tiles,
            road: link.road,
        });
    }
    Ok(crossings)
}
