//! What each zone is stocked with.

use landwright_field::dice::Dice;

use super::Strategy;
use super::attempt::Site;
use super::graph::{COMMON_MINE, Family, RARE_MINE, Role, ZonePlan, guard_strength, mine_worth};
use super::map::ObjectKind;
use super::objects::{Objects, Share, Wish};
use super::search::TILE;

/// The walk to what a player needs first.
const NEARBY: u32 = 12 * TILE;
/// The worth of the hoard by each start, which is guarded at any difficulty.
const FIRST_HOARD: u32 = 6500;

/// The tiles on which a family's objects can go.
struct Stockroom<'a> {
    site: &'a Site,
    family: &'a Family,
    plan: &'a ZonePlan,
    shares: Vec<Share>,
    wholes: Vec<Share>,
}

impl<'a> Stockroom<'a> {
    fn new(site: &'a Site, family: &'a Family) -> Self {
        let zones = &family.zones[..if family.is_shared() { 1 } else { family.zones.len() }];
        let wholes = zones.iter().filter(|_| !site.graph.is_repeated).map(|zone| Share::whole(site, *zone)).collect();
        Self { site, family, plan: &site.graph.zones[zones[0]], shares: Share::each(site, &family.zones), wholes }
    }

    /// How many objects of one zone a round of like objects stands for.
    fn each_round(&self) -> usize {
        if self.family.is_shared() { self.shares.len() } else { 1 }
    }

    /// Places some of a thing in each zone, as like objects if it can. Those of a template go anywhere otherwise.
    /// Returns their places in the list, if all fit.
    fn add(&self, objects: &mut Objects, count: usize, wish: &Wish, dice: &mut Dice) -> Result<Vec<usize>, ()> {
        let mut placed = Vec::new();
        let mut alike =
            |_: &usize| objects.place(self.site, &self.shares, wish, dice).map(|new| placed.extend(new)).is_some();
        let left = count - self.each_round() * (0..count / self.each_round()).take_while(&mut alike).count();
        if left > 0 && self.wholes.is_empty() {
            return Err(());
        }
        for whole in self.wholes.iter().flat_map(|whole| std::iter::repeat_n(whole, left)) {
            placed.extend(objects.place(self.site, std::slice::from_ref(whole), wish, dice).ok_or(())?);
        }
        Ok(placed)
    }

    fn add_mines(&self, strategy: &Strategy, objects: &mut Objects, dice: &mut Dice) -> Result<(), ()> {
        let (mines, is_home) = (&self.plan.mines, self.plan.role == Role::Start);
        let mut used = vec![0; self.site.graph.zones.len()];
        for run in mines.chunk_by(|a, b| a == b) {
            let worth = mine_worth(&run[0]);
            let within = if is_home && worth == COMMON_MINE { NEARBY } else { u32::MAX };
            let wish = Wish { within, is_owned: true, ..guarded(strategy, self.plan, ObjectKind::Mine, worth) };
            // Like zones have mines of the same worths, but each its own resources.
            for index in self.add(objects, run.len(), &wish, dice)? {
                let mine = &mut objects.list[index];
                mine.resource = Some(self.site.graph.zones[mine.zone].mines[used[mine.zone]].clone());
                used[mine.zone] += 1;
            }
        }
        Ok(())
    }

    fn add_treasure(&self, strategy: &Strategy, objects: &mut Objects, dice: &mut Dice) {
        let tiles: usize = self.family.zones.iter().map(|zone| self.site.zones.tiles[*zone].len()).sum();
        let rounds_per_density = tiles as f32 / 400.0 / (self.family.zones.len() * self.each_round()) as f32;
        let mut bands = self.plan.treasure.clone();
        bands.sort_by_key(|band| std::cmp::Reverse(band.values[1]));
        for band in bands.iter().filter(|band| band.values[1] > 0) {
            let density = band.density * [0.5, 0.75, 1.0, 1.35, 1.8][strategy.richness as usize - 1];
            let mut misses = 0;
            for _ in 0..(rounds_per_density * density + dice.roll()) as usize {
                let worth = dice.between(band.values[0] as f32, band.values[1] as f32) as u32;
                let worth = worth.next_multiple_of(100).clamp(band.values[0], band.values[1]);
                misses += usize::from(
                    self.add(
                        objects,
                        self.each_round(),
                        &guarded(strategy, self.plan, ObjectKind::Treasure, worth),
                        dice,
                    )
                    .is_err(),
                );
                if misses > 4 {
                    break;
                }
            }
        }
    }
}

fn guarded(strategy: &Strategy, zone: &ZonePlan, kind: ObjectKind, worth: u32) -> Wish {
    let guard = zone.monsters.map_or(0, |steps| guard_strength(worth, strategy.guard_step() + steps));
    Wish { value: Some(worth), guard, ..Wish::new(kind) }
}

/// Where each player's nearest of something lies in a zone that is like no other, still places those alike, and nearby.
/// `count` is how many a zone has yet to get. Returns their places in the list.
fn nearest_alike(
    site: &Site,
    objects: &mut Objects,
    count: impl Fn(&ZonePlan) -> usize,
    wish: impl Fn(&ZonePlan) -> Wish,
    dice: &mut Dice,
) -> Option<Vec<usize>> {
    let mut zones: Vec<usize> = Vec::new();
    for distances in &site.distances {
        let has_one_left =
            |zone: &usize| count(&site.graph.zones[*zone]) > zones.iter().filter(|own| *own == zone).count();
        let nearest =
            (0..site.graph.zones.len()).filter(has_one_left).min_by_key(|zone| distances[site.zones.hearts[*zone]]);
        zones.push(nearest.filter(|zone| site.families.iter().any(|family| family.zones == [*zone]))?);
    }
    objects.place(site, &Share::each(site, &zones), &Wish { within: NEARBY, ..wish(&site.graph.zones[zones[0]]) }, dice)
}

/// Adds the towns that nobody starts in.
pub fn towns(site: &mut Site, objects: &mut Objects, dice: &mut Dice) -> Result<(), &'static str> {
    let first = nearest_alike(site, objects, |zone| zone.neutral_towns as usize, |_| Wish::new(ObjectKind::Town), dice);
    first.into_iter().flatten().for_each(|town| site.graph.zones[objects.list[town].zone].neutral_towns -= 1);
    for family in &site.families {
        let plan = &site.graph.zones[family.zones[0]];
        for (count, is_owned) in [(plan.player_towns.saturating_sub(1), true), (plan.neutral_towns, false)] {
            if count > 0 {
                let wish = Wish { is_owned, ..Wish::new(ObjectKind::Town) };
                Stockroom::new(site, family)
                    .add(objects, count as usize, &wish, dice)
                    .map_err(|()| "a zone has no room for its towns")?;
            }
        }
    }
    Ok(())
}

/// Adds mines and treasure, with their guards.
pub fn riches(
    strategy: &Strategy,
    site: &mut Site,
    objects: &mut Objects,
    dice: &mut Dice,
) -> Result<(), &'static str> {
    // Any rare resource stands for the others.
    for class in ["wood", "ore", "gold", "gems"] {
        let worth = mine_worth(class);
        let is_meant = |resource: &String| resource == class || (worth, mine_worth(resource)) == (RARE_MINE, RARE_MINE);
        let wish = |zone: &ZonePlan| Wish { is_owned: true, ..guarded(strategy, zone, ObjectKind::Mine, worth) };
        let first =
            nearest_alike(site, objects, |zone| zone.mines.iter().filter(|own| is_meant(own)).count(), wish, dice);
        for mine in first.into_iter().flatten() {
            let left = &mut site.graph.zones[objects.list[mine].zone].mines;
            objects.list[mine].resource = left.iter().position(is_meant).map(|index| left.remove(index));
        }
    }
    let site = &*site;
    for room in site.families.iter().map(|family| Stockroom::new(site, family)) {
        if site.graph.is_repeated && room.plan.role == Role::Start {
            // Gates lie where the zones meet, so it is this that gives all players their first fight equally soon.
            let guards = objects.list.iter().filter(|object| object.kind == ObjectKind::Guard);
            let gates = guards.flat_map(|guard| site.distances.iter().map(|own| own[guard.at.as_ivec2()]));
            let within = gates.min().unwrap_or(u32::MAX).min(14 * TILE);
            _ = room.add(
                objects,
                1,
                &Wish { within, ..guarded(strategy, room.plan, ObjectKind::Treasure, FIRST_HOARD) },
                dice,
            );
        }
        room.add_mines(strategy, objects, dice).map_err(|()| "a zone has no room for its mines")?;
        room.add_treasure(strategy, objects, dice);
    }
    Ok(())
}
