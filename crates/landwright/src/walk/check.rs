//! Tests that the ground can be walked as the designer meant, and no further.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec2, I64Vec2, Vec3Swizzles};
use landwright_bricks::{Axis, Bricks, RampSite, Standing};
use landwright_field::Rect;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::floors::SIDES;
use super::steps::Corridor;
use super::tile::{Footing, Patch, grid_of, in_rows};
use super::{NoRoute, Walker};
use crate::check::finding;
use crate::{Error, Finding, FindingKind, Place, RouteRule};

/// The tags of bricks that must be reachable.
const SETTLED: [&str; 2] = ["village", "city"];
/// The marker that they must be reachable from.
const SPAWN: &str = "spawn";
/// How far around a ramp's end or a village's marker a footing is sought, in metres.
const LEEWAY: f64 = 6.0;

fn on_ground(at: DVec2) -> Place {
    Place { at, height: None }
}

impl Walker {
    /// Walks the ramps, cliffs and villages in an area, and the routes that start or end in it.
    pub fn check(&mut self, area: Rect) -> Result<Vec<Finding>, Error> {
        let (world, mut findings) = (self.world.clone(), Vec::new());
        if let Some(bricks) = world.bricks() {
            let cliffs = Self { shuns_ramps: true, ..Self::new(&world) }.climbable_cliffs(bricks, area)?;
            let ramps =
                bricks.ramps(bricks.cells_in(area)).into_iter().filter(|ramp| world.check_ramp(bricks, ramp).is_ok());
            findings.extend(ramps.filter_map(|ramp| self.walk_ramp(bricks, ramp)));
            findings.extend(cliffs);
            findings.extend(self.lost_villages(bricks, area)?);
        }
        findings.extend(world.route_rules().iter().filter_map(|rule| self.check_route(rule, area)));
        Ok(findings)
    }

    /// The way must keep to the ramp's own strip, or the next ramp along could stand in for it.
    fn walk_ramp(&mut self, bricks: &Bricks, ramp: RampSite) -> Option<Finding> {
        let [foot, head] = ramp.ends.map(|corner| bricks.position(corner));
        let water = self.world.settings.water_level.unwrap_or(f64::MIN);
        // A ramp that leads into the water is walked from its first dry place.
        let shares = (1..10).map(|step| f64::from(step) / 20.0);
        let dry = shares
            .map(|share| foot.lerp(head, share))
            .find(|at| self.world.height(at.x, at.y).is_none_or(|y| y > water))?;
        let half_width = f64::from(ramp.position.abs() + ramp.width / 2.0 + 0.1) * bricks.settings().cell_size;
        let across = if ramp.edge.axis == Axis::East { DVec2::Y } else { DVec2::X } * half_width;
        let strip = Rect { min: foot.min(head) - across, max: foot.max(head) + across }.padded(LEEWAY);
        let (tiles, spacing) = (self.tiles_in(strip).collect(), self.world.cell_size(0));
        let [start, goal] =
            [dry, foot.lerp(head, 0.95)].map(|at| self.settle(on_ground(at), LEEWAY).map(|(_, footing)| footing));
        let is_on_strip = |column: I64Vec2| strip.holds(column.as_dvec2() * spacing);
        let corridor = Corridor::new(self, tiles);
        let cause = match (start, goal) {
            (Ok(start), Ok(goal)) if corridor.way(start, goal, is_on_strip).is_some() => return None,
            (Ok(_), Ok(_)) => "part of it is too steep, too narrow or blocked".into(),
            (Err(cause), _) => format!("at its foot {cause}"),
            (_, Err(cause)) => format!("at its head {cause}"),
        };
        Some(finding(FindingKind::Ramp, foot.midpoint(head), |at| {
            format!("the ramp on {} (at {at}) cannot be walked: {cause}", ramp.edge)
        }))
    }

    /// Spreads each tier from its own ground. With the ramps shut, two tiers meet only on a faulty cliff.
    fn climbable_cliffs(&mut self, bricks: &Bricks, area: Rect) -> Result<Vec<Finding>, Error> {
        let (spacing, all) = (self.world.cell_size(0), self.survey_tiles(area)?);
        let standings_of = |tile: I64Vec2| bricks.standings(&grid_of(tile, spacing));
        let walled: Vec<_> = all.into_par_iter().filter(|tile| standings_of(*tile).contains(&Standing::Wall)).collect();
        let tiles = in_rows(
            walled.iter().flat_map(|tile| SIDES.into_iter().chain([I64Vec2::ZERO]).map(move |side| tile + side)),
        );
        self.measure(tiles.iter().copied());

        let seeds: Vec<_> = tiles.par_iter().flat_map_iter(|tile| self.seeds(*tile, &standings_of(*tile))).collect();
        let (links, mut tiers, mut open, mut meetings) =
            (self.links(&tiles), FxHashMap::default(), VecDeque::new(), Vec::new());
        for (patch, own, on_wall) in seeds {
            meetings.extend(on_wall.filter(|_| own.count_ones() > 1));
            tiers.insert(patch, own);
            open.push_back(patch);
        }
        while let Some(patch) = open.pop_front() {
            for next in links.get(&patch).into_iter().flatten() {
                let own = tiers[&patch];
                let theirs = *tiers.entry(next.patch()).or_insert_with(|| {
                    open.push_back(next.patch());
                    own
                });
                meetings.extend((own & theirs == 0).then_some(*next));
            }
        }
        let places = meetings.into_iter().rev().map(|footing| self.position(footing).xz()).filter(|at| area.holds(*at));
        let by_cell: BTreeMap<_, _> = places.map(|at| (bricks.cell_at(at).to_array(), at)).collect();
        let report = |([column, row], at): ([i32; 2], _)| {
            finding(FindingKind::Cliff, at, |at| format!("the cliff in cell {column},{row} can be climbed, near {at}"))
        };
        Ok(by_cell.into_iter().map(report).collect())
    }

    /// Each patch of a tile that has some tier's own ground: a bit for each tier, and a footing near a wall.
    fn seeds(&self, index: I64Vec2, standings: &[Standing]) -> Vec<(Patch, u64, Option<Footing>)> {
        let tile = &self.tiles[&index];
        let mut regions = vec![(0, Vec::new()); tile.sizes.len()];
        for (column, standing) in tile.floors.columns().zip(standings) {
            for footing in tile.footings(column) {
                let (tiers, on_wall) = &mut regions[usize::from(footing.floor.region)];
                match standing {
                    Standing::Tier(tier) if footing.floor.is_topmost() => *tiers |= 1 << tier,
                    _ => on_wall.push(footing),
                }
            }
        }
        let seeded = (0..).zip(regions).filter(|(_, (tiers, _))| *tiers != 0);
        seeded
            .map(|(region, (tiers, on_wall))| ((index, region), tiers, on_wall.get(on_wall.len() / 2).copied()))
            .collect()
    }

    fn lost_villages(&mut self, bricks: &Bricks, area: Rect) -> Result<Vec<Finding>, Error> {
        let mut villages = Vec::new();
        for pin in bricks.placements(area, |brick| SETTLED.iter().any(|tag| brick.has_tag(tag))) {
            let first_cell = bricks.cells_of(pin).next().expect("a brick covers a cell");
            let middle = bricks.position(first_cell).midpoint(bricks.position(first_cell + 1));
            let at = bricks.markers(pin).next().map_or(middle, |marker| marker.at);
            villages.extend(area.holds(at).then(|| (pin, at, self.settle(on_ground(at), LEEWAY))));
        }
        if villages.is_empty() {
            return Ok(Vec::new());
        }
        let causes: Vec<_> = if let Ok(spawn) = self.world.find_marker(SPAWN) {
            let start = self.settle(spawn, LEEWAY).map_err(|cause| format!("at the marker `{SPAWN}` {cause}"));
            let mut cause = |goal: Result<(_, Footing), &str>| match self.tiles_between(start.clone()?.1, goal?.1) {
                Err(limit @ NoRoute::Limit(_)) => Err(limit.to_string()),
                Err(_) => Err(format!("no route leads to it from the marker `{SPAWN}`")),
                Ok(_) => Ok(()),
            };
            villages.iter().map(|(.., goal)| cause(*goal)).collect()
        } else {
            let regions = self.regions(area)?;
            let cause = |goal: Result<(_, Footing), &str>| match regions.of(goal?.1) {
                Some(0) => Ok(()),
                _ => Err(format!(
                    "it is cut off from the largest walkable region, which stands in for a marker named `{SPAWN}`"
                )),
            };
            villages.iter().map(|(.., goal)| cause(*goal)).collect()
        };
        let lost = villages.into_iter().zip(causes).filter_map(|((pin, at, _), cause): (_, Result<(), String>)| {
            let (name, cause) = (&bricks.kit().brick(pin.brick).name, cause.err()?);
            Some(finding(FindingKind::Village, at, |at| {
                format!("`{name}` in cell {},{} (at {at}) cannot be reached: {cause}", pin.at.x, pin.at.y)
            }))
        });
        Ok(lost.collect())
    }

    fn check_route(&mut self, RouteRule { ends, is_reachable, source }: &RouteRule, area: Rect) -> Option<Finding> {
        let names = ends.each_ref().map(|end| {
            end.as_ref().map_or_else(|name| format!("`{name}`"), |place| format!("{},{}", place.at.x, place.at.y))
        });
        let message = |cause: String| {
            let rule = if *is_reachable { "must be" } else { "must not be" };
            format!("{source}: {} {rule} reachable from {}, but {cause}", names[1], names[0])
        };
        let [from, to] = match ends.clone().map(|end| end.or_else(|name| self.world.find_marker(&name))) {
            [Ok(from), Ok(to)] => [from, to],
            [Err(cause), _] | [_, Err(cause)] => {
                return Some(Finding { kind: FindingKind::Route, at: None, message: message(cause) });
            }
        };
        let is_whole = area == self.world.default_area();
        if !is_whole && [from, to].iter().all(|end| area.depth_of(end.at) < 0.0) {
            return None;
        }
        let cause = match (self.route(from, to), is_reachable) {
            (Ok(_), true) | (Err(NoRoute::Apart(_)), false) => return None,
            (Ok(route), false) => format!("a route of {:.0} m joins them", route.length()),
            (Err(cause), _) => cause.to_string(),
        };
        Some(finding(FindingKind::Route, to.at, |at| message(format!("{cause} (at {at})"))))
    }
}
