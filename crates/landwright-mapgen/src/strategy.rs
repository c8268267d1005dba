//! Strategy maps: zones with towns, mines, treasure and guards, laid out fairly for several players.
//!
//! ```
//! use landwright_mapgen::strategy::{ObjectKind, Strategy};
//!
//! let map = Strategy { players: 3, seed: 7, ..Strategy::default() }.generate()?;
//! assert_eq!(map.objects.iter().filter(|object| object.kind == ObjectKind::Town).count(), 6);
//! assert!(map.fairness.is_even());
//! # Ok::<(), landwright_mapgen::Error>(())
//! ```
//!
//! Each attempt goes through the same stages, and the fairest is kept:
//! a graph of zones, their layout, their tiles, gates, obstacles, and then the objects and roads.

mod attempt;
mod fairness;
mod gates;
mod grammar;
mod graph;
mod layout;
mod map;
mod objects;
mod obstacles;
mod overview;
mod planar;
mod relief;
mod roads;
mod search;
mod starts;
mod stock;
mod symmetry;
mod template;
mod walking;
mod zones;

use attempt::Attempt;
pub use fairness::{Comparison, Fairness};
use graph::Graph;
pub use graph::{Band, Link, LinkKind, Role, Terrain, ZonePlan};
use landwright_field::dice::Dice;
use landwright_field::math::derive_seed;
use layout::Layout;
pub use map::{Ground, Measures, Object, ObjectKind, Passage, StrategyMap, Tile, Way, Zone};
pub use overview::PLAYER_COLOURS;
use rayon::prelude::*;
pub use symmetry::Symmetry;
pub use template::Template;

use crate::{Error, check_range, refuse};

/// The most players.
pub const MAX_PLAYERS: usize = 8;
/// The fewest and the most tiles along a map's side.
pub const SIZES: std::ops::RangeInclusive<u32> = 24..=512;

/// The fewest tiles for a zone of a template, and for a player's home.
const ZONE_TILES: u32 = 150;
const HOME_TILES: u32 = 300;
/// The tiles that each further town of a player needs.
const TOWN_TILES: u32 = 300;

/// Attempts are made this many at a time, whatever the threads.
const BATCH: u64 = 2;

/// What a map is to be like.
#[derive(Clone, Debug, PartialEq)]
pub struct Strategy {
    /// Varies every random choice.
    pub seed: u64,
    /// From 2 to 8, or from 1 if a template allows it.
    pub players: usize,
    /// Tiles along a side. `None` is the template's least size, or one that suits the players.
    pub size: Option<u32>,
    /// Towns for each player, with the one that they start in: from 1 to 8. `None` is 2 if there is room. Not for templates.
    pub towns: Option<u32>,
    /// How many mines and how much treasure, from 1 to 5.
    pub richness: u32,
    /// How strong the guards are, from 1 to 5.
    pub difficulty: u32,
    /// How many ways lead between the zones, from 1 to 5. Not for templates.
    pub branching: u32,
    /// Whether parts of the map are exact copies. Not for templates.
    pub symmetry: Symmetry,
    /// Takes the grammar's place.
    pub template: Option<Template>,
}

impl Default for Strategy {
    fn default() -> Self {
        Self {
            seed: 0,
            players: 2,
            size: None,
            towns: None,
            richness: 3,
            difficulty: 3,
            branching: 3,
            symmetry: Symmetry::None,
            template: None,
        }
    }
}

impl Strategy {
    /// Makes the map, or says why there can be none.
    pub fn generate(&self) -> Result<StrategyMap, Error> {
        self.check()?;
        let attempt = |number: u64| {
            let dice = &mut Dice(derive_seed(self.seed, number));
            let (graph, layout) = self.plan(number, dice)?;
            Attempt::new(self, graph, &layout, dice)
        };
        let (mut best, mut last_cause) = (None::<Attempt>, "");
        // After `patience` attempts, one that is not good will do. A template's all have one graph, so they differ less.
        let (patience, most) = if self.template.is_some() { (4, 32) } else { (6, 400) };
        for first in (0..most).step_by(BATCH as usize) {
            for result in (first..first + BATCH).into_par_iter().map(attempt).collect::<Vec<_>>() {
                match result {
                    Ok(new) => best = best.into_iter().chain([new]).min_by(|a, b| a.flaws().total_cmp(&b.flaws())),
                    Err(cause) => last_cause = cause,
                }
            }
            if best
                .as_ref()
                .is_some_and(|best| best.is_good() || (first + BATCH >= patience && !best.has_needless_portals()))
            {
                break;
            }
        }
        let side = self.side();
        let cause = || format!("no map fits on {side} × {side} tiles: {last_cause}; make it larger");
        best.map(|best| best.finish(self)).ok_or_else(|| Error::Impossible(cause()))
    }

    /// A graph and its layout. These are quick, so many are tried before the tiles are.
    fn plan(&self, attempt: u64, dice: &mut Dice) -> Result<(Graph, Layout), &'static str> {
        // What has not fitted after many attempts is asked for less.
        let ambition = (1.0 - attempt.saturating_sub(15) as f32 / 16.0).max(0.0);
        // The grammar keeps to one number of zones for as long, so that the other settings do not change it.
        let outline = Dice(derive_seed(!self.seed, attempt / 16));
        let mut plan = || {
            let graph = self
                .template
                .as_ref()
                .map_or_else(|| grammar::grow(self, ambition, outline.clone(), dice), |template| template.graph(self));
            Layout::new(self, &graph, ambition, dice).map(|layout| (graph, layout))
        };
        (0..16).find_map(|_| plan().ok()).map_or_else(plan, Ok)
    }

    /// Tiles along the map's side.
    pub fn side(&self) -> u32 {
        let usual = [72, 72, 72, 96, 108, 126, 132, 138, 144][self.players.min(MAX_PLAYERS)];
        let usual = self.template.as_ref().map_or(usual, Template::least_side);
        self.size.unwrap_or(usual.max(self.least_side(self.towns.unwrap_or(1)).next_multiple_of(2)))
    }

    /// Whether the map is a disc, since the corners could not be shared out evenly.
    fn is_round(&self) -> bool {
        self.template.is_none() && 4 % self.players.max(1) != 0
    }

    fn played_share(&self) -> f32 {
        if self.is_round() { std::f32::consts::FRAC_PI_4 } else { 1.0 }
    }

    fn tiles_for_each(&self) -> f32 {
        self.side().pow(2) as f32 * self.played_share() / self.players as f32
    }

    fn least_side(&self, towns: u32) -> u32 {
        let tiles = match &self.template {
            Some(template) => template.zones.len() * ZONE_TILES as usize + self.players * HOME_TILES as usize / 2,
            None => self.players * (HOME_TILES + towns.saturating_sub(1).min(8) * TOWN_TILES) as usize,
        };
        (tiles as f32 / self.played_share()).sqrt().ceil() as u32
    }

    /// On the scale of [`graph::guard_strength`].
    fn guard_step(&self) -> i32 {
        self.difficulty as i32 - 1
    }

    fn towns_for_each(&self) -> u32 {
        self.towns.unwrap_or(if self.side() >= self.least_side(2) { 2 } else { 1 })
    }

    fn check(&self) -> Result<(), Error> {
        check_range("the number of players", self.players, if self.template.is_some() { 1 } else { 2 }..=MAX_PLAYERS)?;
        check_range("the number of towns", self.towns.unwrap_or(1), 1..=8)?;
        check_range("the richness", self.richness, 1..=5)?;
        check_range("the difficulty", self.difficulty, 1..=5)?;
        check_range("the branching", self.branching, 1..=5)?;
        check_range("the size", self.side(), SIZES)?;
        let (side, players, towns) = (self.side(), self.players, self.towns_for_each());
        if self.symmetry != Symmetry::None {
            if self.template.is_some() {
                return refuse("a template's map cannot be mirrored or rotated, since its zones need not be symmetric");
            }
            if players % 2 == 1 || side % 2 == 1 {
                let odd = if players % 2 == 1 { format!("{players} players") } else { format!("{side} tiles a side") };
                return refuse(format!("square tiles have no exact symmetry for {odd}; it takes an even number"));
            }
        }
        let request = match &self.template {
            Some(template) => template
                .check_players(players)
                .map(|()| format!("the {} zones of `{}`", template.zones.len(), template.name))?,
            None => format!("{players} players with {towns} {} each", if towns == 1 { "town" } else { "towns" }),
        };
        match self.least_side(towns) {
            least if side < least => {
                refuse(format!("{request} need a size of {least} tiles at least, and it is {side}"))
            }
            _ => Ok(()),
        }
    }
}
