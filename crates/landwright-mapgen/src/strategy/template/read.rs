//! The members of a template, with the meanings that VCMI 1.8 gives them. What has no bearing on a map's shape is ignored.

use std::cell::RefCell;

use landwright_formats::text::{excerpt, unknown};
use serde_json::Value;

use super::Template;
use crate::strategy::graph::{Band, Link, LinkKind, Role, Terrain, ZonePlan, mine_worth};
use crate::strategy::{MAX_PLAYERS, planar};
use crate::{Error, refuse};

const MAX_LINKS: usize = 512;
const MAX_MINES: u32 = 100;
const MAX_BANDS: usize = 32;
const RESOURCES: [&str; 7] = ["wood", "ore", "mercury", "sulfur", "crystal", "gems", "gold"];
const SIZE_CODES: [(&str, u32); 7] =
    [("s", 36), ("m", 72), ("l", 108), ("xl", 144), ("h", 180), ("xh", 216), ("g", 252)];
const TERRAINS: [(&str, Terrain); 8] = [
    ("grass", Terrain::Grass),
    ("dirt", Terrain::Dirt),
    ("sand", Terrain::Sand),
    ("snow", Terrain::Snow),
    ("swamp", Terrain::Swamp),
    ("rough", Terrain::Rough),
    ("subterra", Terrain::Rough),
    ("lava", Terrain::Lava),
];

/// A value, which may be absent, with the words that lead a user to it.
#[derive(Clone)]
struct Node<'a> {
    value: &'a Value,
    place: String,
    notes: &'a RefCell<Vec<String>>,
}

/// Without any flag for merging mods.
fn bare(key: &str) -> &str {
    key.split('#').next().unwrap_or(key)
}

impl<'a> Node<'a> {
    fn child(&self, value: &'a Value, name: impl std::fmt::Display) -> Self {
        Self { value, place: format!("{} > {name}", self.place), notes: self.notes }
    }

    fn refuse<T>(&self, cause: impl std::fmt::Display) -> Result<T, Error> {
        refuse(format!("{}: {cause}", self.place))
    }

    fn note(&self, remark: impl std::fmt::Display) {
        let (note, mut notes) = (format!("{}: {remark}", self.place), self.notes.borrow_mut());
        // Several zones may take one's values.
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    fn get(&self, key: &str) -> Self {
        let found = self.value.as_object().into_iter().flatten().find(|(own, _)| bare(own).eq_ignore_ascii_case(key));
        self.child(found.map_or(&Value::Null, |(_, value)| value), key)
    }

    fn required(&self, key: &str) -> Result<Self, Error> {
        Some(self.get(key))
            .filter(|node| !node.value.is_null())
            .map_or_else(|| self.refuse(format!("`{key}` is missing")), Ok)
    }

    fn members(&self) -> Result<Vec<(&'a str, Self)>, Error> {
        match self.value {
            Value::Object(members) => {
                Ok(members.iter().map(|(key, value)| (bare(key), self.child(value, excerpt(key)))).collect())
            }
            Value::Null => Ok(Vec::new()),
            _ => self.refuse("expected names and values in { }"),
        }
    }

    fn items(&self) -> Result<Vec<Self>, Error> {
        match self.value {
            Value::Array(items) => {
                Ok(items.iter().zip(1..).map(|(item, number)| self.child(item, format!("item {number}"))).collect())
            }
            Value::Null => Ok(Vec::new()),
            _ => self.refuse("expected a list in [ ]"),
        }
    }

    /// Text, a number or a truth value, in lower case and without a mod's prefix.
    fn word(&self) -> String {
        let text = self.value.as_str().map_or_else(|| self.value.to_string(), String::from);
        text.rsplit(':').next().unwrap_or_default().trim().to_lowercase()
    }

    fn whole(&self, most: u32) -> Result<Option<u32>, Error> {
        match self.word().parse::<f64>().ok().filter(|number| (0.0..=f64::from(most)).contains(number)) {
            None if !self.value.is_null() => {
                self.refuse(format!("expected a number from 0 to {most}, and found `{}`", excerpt(&self.word())))
            }
            number => Ok(number.map(|number| number as u32)),
        }
    }

    /// The first choice is the default, which VCMI also takes for an unknown word.
    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> T {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.word()));
        if found.is_none() && !self.value.is_null() {
            let cause = unknown("word", &self.word(), &choices.iter().map(|(name, _)| *name).collect::<Vec<_>>());
            self.note(format_args!("{cause} It was read as `{}`", choices[0].0));
        }
        found.unwrap_or(&choices[0]).1
    }
}

pub fn all(text: &str) -> Result<Vec<Template>, Error> {
    let (root, mended) = super::json::parse(text)?;
    let Some(templates) = root.as_object().filter(|root| !root.is_empty() && !root.contains_key("zones")) else {
        return refuse("it has no template; a file gives each a name, as in { \"Duel\": { \"zones\": … } }");
    };
    let read = |(name, value): (&String, _)| {
        template(
            bare(name),
            &Node { value, place: format!("`{}`", excerpt(name)), notes: &RefCell::new(mended.clone()) },
        )
    };
    templates.iter().map(read).collect()
}

fn template(name: &str, node: &Node) -> Result<Template, Error> {
    let (zones, links) = (node.required("zones")?, node.required("connections")?);
    let number = |(key, zone): (&str, Node<'_>)| {
        key.trim().parse::<u32>().or_else(|_| zone.refuse("a zone's name must be a whole number"))
    };
    let members = zones.members()?;
    if !(1..=planar::MAX_NODES).contains(&members.len()) || links.items()?.len() > MAX_LINKS {
        return node.refuse(format!(
            "a template has from 1 to {} zones, and up to {MAX_LINKS} connections",
            planar::MAX_NODES
        ));
    }
    let mut zones =
        Zones(members.into_iter().map(|member| Ok((number(member.clone())?, member.1))).collect::<Result<_, Error>>()?);
    zones.0.sort_by_key(|(number, _)| *number);
    let [least, most] = [tiles(&node.required("minSize")?)?, tiles(&node.required("maxSize")?)?];
    Ok(Template {
        name: name.into(),
        players: players(&node.required("players")?)?,
        tiles: least..=most.max(least),
        zones: (0..zones.0.len()).map(|index| zones.plan(index)).collect::<Result<_, _>>()?,
        links: links.items()?.iter().map(|link| zones.link(link)).collect::<Result<_, _>>()?,
        notes: node.notes.take(),
    })
}

fn tiles(node: &Node) -> Result<u32, Error> {
    let word = node.word();
    let (code, levels) = word.strip_suffix("+u").map_or((&word[..], 1), |code| (code, 2));
    let coded = SIZE_CODES.iter().find(|(own, _)| *own == code).map(|(_, side)| side * side * levels);
    let factors = word.split('x').map(|factor| factor.trim().parse::<u32>().ok()).collect::<Option<Vec<_>>>();
    let spelt = factors
        .filter(|factors| factors.len() > 1)
        .and_then(|factors| factors.into_iter().try_fold(1, u32::checked_mul));
    coded
        .or(spelt)
        .map_or_else(|| node.refuse("expected s, m, l, xl, h, xh or g, perhaps with +u, or a size such as 72x72x1"), Ok)
}

fn players(node: &Node) -> Result<Vec<usize>, Error> {
    let range = |part: &str| {
        let (least, most) = part.split_once('-').unwrap_or((part, part));
        let range = least.trim().parse::<usize>().ok()?..=most.trim().parse().ok()?;
        Some((1..=MAX_PLAYERS).filter(move |count| range.contains(count)))
    };
    let ranges: Option<Vec<_>> = node.word().split(',').map(range).collect();
    let counts =
        ranges.map(|ranges| ranges.into_iter().flatten().collect::<Vec<_>>()).filter(|counts| !counts.is_empty());
    counts.map_or_else(
        || node.refuse(format!("expected numbers from 1 to {MAX_PLAYERS}, such as \"2\" or \"2,4-6\"")),
        Ok,
    )
}

/// Each with its number.
struct Zones<'a>(Vec<(u32, Node<'a>)>);

impl<'a> Zones<'a> {
    fn index(&self, reference: &Node) -> Result<usize, Error> {
        let number = reference.whole(u32::MAX)?;
        let index = self.0.iter().position(|(own, _)| Some(*own) == number);
        index.map_or_else(|| reference.refuse(format!("there is no zone `{}`", excerpt(&reference.word()))), Ok)
    }

    /// The zone at the end of a chain of `…LikeZone` members.
    fn source(&self, first: usize, key: &str) -> Result<&Node<'a>, Error> {
        let mut zone = &self.0[first].1;
        for _ in 0..self.0.len() {
            match zone.get(key) {
                reference if reference.value.is_null() => return Ok(zone),
                reference => zone = &self.0[self.index(&reference)?].1,
            }
        }
        self.0[first].1.get(key).refuse("these links go round in a circle")
    }

    fn plan(&self, index: usize) -> Result<ZonePlan, Error> {
        use Role::{Junction, Sealed, Start, Treasure};
        let ((number, zone), source) = (&self.0[index], |key| self.source(index, key));
        let towns = |key| {
            let towns = source("townsLikeZone")?.get(key);
            towns.members()?;
            Ok::<_, Error>(towns.get("castles").whole(32)?.unwrap_or(0) + towns.get("towns").whole(32)?.unwrap_or(0))
        };
        let mut mines = Vec::new();
        for (resource, count) in source("minesLikeZone")?.get("mines").members()? {
            let name = excerpt(resource.rsplit(':').next().unwrap_or(resource)).to_lowercase();
            if !RESOURCES.contains(&name.as_str()) {
                count.note(format_args!("{} It counts as a rare one", unknown("resource", &name, &RESOURCES)));
            }
            mines.extend(std::iter::repeat_n(name, count.whole(MAX_MINES)?.unwrap_or(0) as usize));
            if mines.len() > MAX_MINES as usize {
                return count.refuse(format!("a zone has {MAX_MINES} mines at most"));
            }
        }
        // Like zones are matched mine for mine, so those of one worth go together.
        mines.sort_by_key(|resource| mine_worth(resource));
        let band = |band: &Node| {
            let [least, most, density] = [("min", 10_000_000), ("max", 10_000_000), ("density", 400)]
                .map(|(key, most)| band.get(key).whole(most));
            let values = [least?.unwrap_or(0), most?.unwrap_or(0)];
            if values[0] > values[1] && values[1] > 0 {
                band.note("`min` is over `max`, and was lowered to it");
            }
            Ok(Band { values: [values[0].min(values[1]), values[1]], density: density?.unwrap_or(0) as f32 })
        };
        let bands = source("treasureLikeZone")?.get("treasure").items()?;
        if bands.len() > MAX_BANDS {
            return bands[MAX_BANDS].refuse(format!("a zone has {MAX_BANDS} bands of treasure at most"));
        }
        let roles = [
            ("playerStart", Start),
            ("cpuStart", Start),
            ("treasure", Treasure),
            ("junction", Junction),
            ("sealed", Sealed),
        ];
        Ok(ZonePlan {
            owner: zone.get("owner").whole(255)?.map(|owner| owner as usize),
            terrains: terrains(source("terrainTypeLikeZone")?)?,
            player_towns: towns("playerTowns")?,
            neutral_towns: towns("neutralTowns")?,
            mines,
            treasure: bands.iter().map(band).collect::<Result<_, Error>>()?,
            monsters: zone.get("monsters").choice(&[
                ("normal", Some(0)),
                ("none", None),
                ("weak", Some(-1)),
                ("strong", Some(1)),
            ]),
            ..ZonePlan::new(
                number.to_string(),
                zone.get("type").choice(&roles),
                zone.get("size").whole(100_000)?.unwrap_or(1).max(1) as f32,
            )
        })
    }

    fn link(&self, link: &Node) -> Result<Link, Error> {
        use LinkKind::{Fictive, Guarded, Portal, Repulsive, Wide};
        let kinds = [
            ("guarded", Guarded),
            ("wide", Wide),
            ("forcePortal", Portal),
            ("fictive", Fictive),
            ("repulsive", Repulsive),
        ];
        Ok(Link {
            zones: [self.index(&link.required("a")?)?, self.index(&link.required("b")?)?],
            kind: link.get("type").choice(&kinds),
            guard: link.get("guard").whole(10_000_000)?.unwrap_or(0),
            road: link.get("road").choice(&[("random", None), ("true", Some(true)), ("false", Some(false))]),
        })
    }
}

/// Terrains of mods are left out.
fn terrains(zone: &Node) -> Result<Vec<Terrain>, Error> {
    let named = |key| {
        let words: Vec<_> = zone.get(key).items()?.iter().map(Node::word).collect();
        Ok::<_, Error>(TERRAINS.map(|(name, terrain)| (terrain, words.iter().any(|word| word == name))))
    };
    let keep = |list: [(Terrain, bool); 8], wanted| {
        list.into_iter().filter(|own| own.1 == wanted).map(|own| own.0).collect::<Vec<_>>()
    };
    let (allowed, unbanned) = (keep(named("terrainTypes")?, true), keep(named("bannedTerrains")?, false));
    Ok(if allowed.is_empty() && unbanned.len() < TERRAINS.len() { unbanned } else { allowed })
}
