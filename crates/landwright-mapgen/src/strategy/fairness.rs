//! How evenly a finished map treats its players.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Strategy;
use super::attempt::Site;
use super::graph::{RARE_MINE, guard_strength, mine_worth};
use super::map::{Object, ObjectKind};
use super::search::{TILE, UNREACHED};

/// How evenly a map treats its players. A spread is the most less the least, as a share of the least.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fairness {
    /// The worst spread of the distances below. Any under 20 tiles counts as that, so 10% also allows two tiles.
    pub distance_spread: f32,
    /// The worst spread of their guards, with any under 1,000 as that.
    pub guard_spread: f32,
    /// The spread of the areas.
    pub area_spread: f32,
    /// The open tiles in each player's share of the zones.
    pub areas: Vec<usize>,
    /// Each player's way to the nearest rival, town, mine of each resource, treasure and guard.
    pub nearest: Vec<Comparison>,
    /// Their ways to the like objects whose distances differ most.
    pub worst_like: Option<Comparison>,
}

/// Each player's way to something.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// Such as `rival` or `gold mine`.
    pub to: String,
    /// The shortest walk from the start, whatever the guards.
    pub tiles: Vec<f32>,
    /// The least total strength of the guards that must be beaten to take it.
    pub guards: Vec<u64>,
}

fn spread(values: impl Iterator<Item = f32> + Clone, floor: f32) -> f32 {
    let (least, most) = (values.clone().fold(f32::MAX, f32::min), values.fold(0.0, f32::max));
    (most - least) / least.max(floor)
}

impl Comparison {
    fn distance_spread(&self) -> f32 {
        spread(self.tiles.iter().copied(), 20.0)
    }
}

impl Fairness {
    /// Whether all the distances agree to within 10% or two tiles.
    pub fn is_even(&self) -> bool {
        self.distance_spread <= 0.1
    }

    /// `None` if a player cannot reach an object.
    pub(super) fn measure(strategy: &Strategy, site: &Site, objects: &[Object]) -> Option<Self> {
        let (graph, players) = (&site.graph, 0..site.graph.players);
        let distance = |player: usize, object: &Object| site.distances[player][object.at.as_ivec2()];
        objects.iter().all(|object| distance(0, object) != UNREACHED).then_some(())?;
        let strength = |link: &super::Link| guard_strength(link.guard, strategy.guard_step());
        let efforts: Vec<_> = players.clone().map(|player| graph.efforts(graph.home(player), strength)).collect();
        let guards = |player: usize, object: &Object| {
            let own = object.guard.and_then(|guard| objects[guard].value).unwrap_or(0);
            efforts[player][object.zone].map_or(0, |(guards, _)| guards) + u64::from(own)
        };
        // Of the objects that count for a player, the nearest and the least guarded need not be the same one.
        let compare = |to: String, class: &[&Object], counts: &dyn Fn(usize, &Object) -> bool| {
            let least = |measure: &dyn Fn(usize, &Object) -> u64| -> Option<Vec<u64>> {
                let own = |player| {
                    class.iter().filter(|object| counts(player, object)).map(|object| measure(player, object)).min()
                };
                players.clone().map(own).collect()
            };
            let tiles = least(&|player, object| distance(player, object).into())?
                .iter()
                .map(|own| *own as f32 / TILE as f32)
                .collect();
            Some(Comparison { to, tiles, guards: least(&guards)? })
        };

        let (mut classes, mut likes) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for object in objects.iter().filter(|object| object.kind != ObjectKind::Portal) {
            classes.entry((object.kind, name(object, graph.is_repeated))).or_default().push(object);
            object.like.into_iter().for_each(|like| likes.entry(like).or_default().push(object));
        }
        let is_elsewhere = |player: usize, object: &Object| distance(player, object) > 0;
        let rivals = compare("rival".into(), &Vec::from_iter(&objects[players.clone()]), &is_elsewhere);
        let classes = classes.into_iter().filter_map(|((_, name), class)| compare(name, &class, &is_elsewhere));
        let nearest: Vec<_> = rivals.into_iter().chain(classes).collect();
        let is_theirs = |player: usize, object: &Object| object.player == Some(player + 1);
        let likes: Vec<_> =
            likes.values().filter_map(|like| compare(name(like[0], graph.is_repeated), like, &is_theirs)).collect();

        let mut areas = vec![0; graph.players];
        site.sides()
            .into_iter()
            .zip(site.open_tiles())
            .for_each(|(side, open)| side.into_iter().for_each(|side| areas[side - 1] += open));
        let worst = |spread: fn(&Comparison) -> f32| nearest.iter().chain(&likes).map(spread).fold(0.0, f32::max);
        Some(Self {
            distance_spread: worst(Comparison::distance_spread),
            guard_spread: worst(|own| spread(own.guards.iter().map(|guards| *guards as f32), 1000.0)),
            area_spread: spread(areas.iter().map(|area| *area as f32), 1.0),
            worst_like: likes.iter().max_by_key(|like| like.distance_spread().to_bits()).cloned(),
            areas,
            nearest,
        })
    }
}

/// A template often gives each player other rare resources, so there they count as one.
fn name(object: &Object, tells_rare_apart: bool) -> String {
    match object.resource.as_deref() {
        Some(resource) if tells_rare_apart || mine_worth(resource) != RARE_MINE => format!("{resource} mine"),
        Some(_) => "rare mine".into(),
        None => object.kind.name().into(),
    }
}
