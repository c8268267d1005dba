//! VCMI's random-map templates, in place of the grammar.

mod json;
mod read;

use std::ops::RangeInclusive;

use super::Strategy;
use super::graph::{Graph, Link, LinkKind, Role, ZonePlan};
use crate::{Error, refuse};

/// A designer's graph of zones.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// Its key in its file.
    pub name: String,
    pub(super) players: Vec<usize>,
    pub(super) tiles: RangeInclusive<u32>,
    pub(super) zones: Vec<ZonePlan>,
    pub(super) links: Vec<Link>,
    notes: Vec<String>,
}

impl Template {
    /// The most bytes in a file of templates.
    pub const MAX_FILE_BYTES: u64 = 4 << 20;

    /// All the templates in the text of a file, smallest first.
    pub fn read_all(text: &str) -> Result<Vec<Self>, Error> {
        let mut templates = read::all(text)?;
        templates.sort_by_key(|template| *template.tiles.start());
        Ok(templates)
    }

    /// The numbers of players that it is for.
    pub fn players(&self) -> &[usize] {
        &self.players
    }

    /// The least and the most tiles that it is meant for, on all levels together.
    pub fn tiles(&self) -> RangeInclusive<u32> {
        self.tiles.clone()
    }

    /// Its zones, in the order of their numbers, with what they take from other zones filled in.
    pub fn zones(&self) -> &[ZonePlan] {
        &self.zones
    }

    /// Its connections.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The side of one level that has its least number of tiles.
    pub fn least_side(&self) -> u32 {
        f64::from(*self.tiles.start()).sqrt().ceil() as u32
    }

    /// Whether it is meant for one level of a side.
    pub fn suits(&self, side: u32) -> bool {
        side == self.least_side() || self.tiles.contains(&side.saturating_mul(side))
    }

    /// Its start zones, by their owners and then their numbers. The first few are used.
    fn starts(&self) -> Vec<usize> {
        let mut starts: Vec<_> = (0..self.zones.len()).filter(|zone| self.zones[*zone].role == Role::Start).collect();
        starts.sort_by_key(|zone| self.zones[*zone].owner.unwrap_or(usize::MAX));
        starts
    }

    pub(super) fn check_players(&self, players: usize) -> Result<(), Error> {
        let (name, starts) = (&self.name, self.starts().len());
        if !self.players.contains(&players) {
            let allowed = self.players.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
            return refuse(format!("`{name}` is not for {players} players; it allows {allowed}"));
        }
        if starts < players {
            refuse(format!("`{name}` has {starts} start zones, too few for {players} players"))
        } else {
            Ok(())
        }
    }

    pub(super) fn notes_for(&self, strategy: &Strategy) -> Vec<String> {
        let (name, side, most) = (&self.name, strategy.side(), self.tiles.end().isqrt().max(self.least_side()));
        let size = (!self.suits(side))
            .then(|| format!("`{name}` is meant for sizes from {} to {most}, and this is {side}", self.least_side()));
        let islands = self.graph(strategy).links.len() - self.usable_links().count();
        let islands = (islands > 0)
            .then(|| format!("portals that were added to join zones which `{name}` leaves apart: {islands}"));
        let sealed = self.links.iter().zip(self.usable_links()).filter(|(own, used)| own.kind != used.kind).count();
        let sealed =
            (sealed > 0).then(|| format!("passages that were left out, since they lead to sealed zones: {sealed}"));
        self.notes.iter().cloned().chain(size).chain(sealed).chain(islands).collect()
    }

    fn usable_links(&self) -> impl Iterator<Item = Link> {
        let is_sealed = |link: &Link| link.zones.iter().any(|zone| self.zones[*zone].role == Role::Sealed);
        self.links.iter().map(move |link| match link.kind {
            _ if link.is_passage() && is_sealed(link) => Link { kind: LinkKind::Fictive, ..*link },
            LinkKind::Wide => Link { guard: 0, ..*link },
            _ => *link,
        })
    }

    pub(super) fn graph(&self, strategy: &Strategy) -> Graph {
        let (mut zones, starts) = (self.zones.clone(), self.starts());
        // However large the others are, a zone keeps room for what it holds.
        let total: f32 = zones.iter().map(|zone| zone.size * zone.size).sum();
        let least = (total * super::ZONE_TILES as f32 / strategy.side().pow(2) as f32).sqrt();
        for (index, zone) in zones.iter_mut().enumerate() {
            zone.owner = starts[..strategy.players].iter().position(|start| *start == index).map(|player| player + 1);
            zone.size = zone.size.max(least * (1.0 + 0.5 * (zone.player_towns + zone.neutral_towns) as f32).sqrt());
            if zone.owner.is_none() && zone.role == Role::Start {
                (zone.role, zone.neutral_towns) = (Role::Treasure, zone.neutral_towns + zone.player_towns);
            }
            zone.player_towns = zone.owner.map_or(0, |_| zone.player_towns.max(1));
        }
        let mut graph =
            Graph { players: strategy.players, zones, links: self.usable_links().collect(), is_repeated: false };
        loop {
            let efforts = graph.efforts(starts[0], |link| link.guard);
            let is_apart = |zone: &usize| efforts[*zone].is_none() && graph.zones[*zone].role != Role::Sealed;
            let farthest = (0..efforts.len()).max_by_key(|zone| efforts[*zone]).unwrap_or(0);
            let Some(apart) = (0..efforts.len()).find(is_apart) else { return graph };
            graph.links.push(Link { zones: [farthest, apart], kind: LinkKind::Portal, guard: 0, road: Some(false) });
        }
    }
}
