//! What changes no way: the zones' terrains, the lie of the land, and where there is water.

use glam::IVec2;
use landwright_field::dice::Dice;
use landwright_field::math::{mix, smoothstep};

use super::attempt::Site;
use super::graph::Terrain;
use super::map::{Ground, Object, ObjectKind, Tile};
use super::objects::TOWN_RADIUS;
use super::zones::NO_ZONE;
use crate::cave::State;
use crate::plane::{disc, noise_plane};
use crate::{Plane, SIDES};

/// Altitudes, in tiles.
const SHORE: f32 = 0.14;
const LAKE_BED: f32 = -0.3;
const SEA_BED: f32 = -1.0;
const HILLS: f32 = 0.55;
/// In tiles.
const LEAST_LAKE: usize = 9;

impl Terrain {
    /// Zones that lie higher than their neighbours are reached by ramps.
    fn altitude(self) -> f32 {
        match self {
            Self::Grass | Self::Swamp => 0.0,
            Self::Meadow | Self::Dirt | Self::Sand => 0.6,
            Self::Rough | Self::Snow | Self::Lava => 1.2,
        }
    }
}

/// Each zone's terrain, and the tiles.
pub fn shape(site: &Site, objects: &[Object], dice: &mut Dice) -> (Vec<Terrain>, Plane<Tile>) {
    use Terrain::{Dirt, Meadow, Rough, Sand, Snow, Swamp};
    let mut usual = [Meadow, Swamp, Dirt, Rough, Sand, Snow];
    dice.shuffle(&mut usual);
    let mut terrains = vec![Rough; site.graph.zones.len()];
    for (family, usual) in site.families.iter().zip(usual.into_iter().cycle()) {
        let choice = dice.below(1 << 16);
        for zone in &family.zones {
            let allowed = &site.graph.zones[*zone].terrains;
            terrains[*zone] = if allowed.is_empty() { usual } else { allowed[choice % allowed.len()] };
        }
    }

    let (labels, size) = (&site.zones.labels, site.board.size());
    let levels = labels.map(|zone| terrains.get(usize::from(*zone)).map_or(0.6, |terrain| terrain.altitude()));
    let mut grounds = Plane::from_fn(size, |at| match site.board.get(at) {
        State::Solid => Ground::Crag,
        State::LockedSolid => Ground::Border,
        _ => Ground::Open,
    });
    flood_lakes(&mut grounds, &levels);

    let hills = site.images.copied(noise_plane(size, dice.bits(), 14.0, 2));
    let mut altitudes =
        blurred(&blurred(&Plane::from_fn(size, |at| SHORE + levels[at] + HILLS * (0.45 + hills[at]).max(0.0))));
    for town in objects.iter().filter(|object| object.kind == ObjectKind::Town).map(|town| town.at.as_ivec2()) {
        let square = altitudes[town];
        level(&mut altitudes, town, TOWN_RADIUS, square);
    }
    for at in grounds.places().filter(|at| grounds[*at] == Ground::Water) {
        level(&mut altitudes, at, 1.5, SHORE);
    }
    for at in labels.places() {
        let is_coast = at.min(size - 1 - at).min_element() > 0
            && (labels[at] != NO_ZONE || disc(at, 2.0).any(|at| labels.get(at).is_some_and(|zone| *zone != NO_ZONE)));
        match grounds[at] {
            Ground::Water => altitudes[at] = LAKE_BED,
            _ if !is_coast => (grounds[at], altitudes[at]) = (Ground::Water, SEA_BED),
            _ => {}
        }
    }
    let altitudes = site.images.copied(altitudes);
    let tile = |at: IVec2| Tile {
        zone: Some(labels[at]).filter(|zone| *zone != NO_ZONE),
        ground: grounds[at],
        altitude: altitudes[at],
    };
    (terrains, Plane::from_fn(size, tile))
}

/// Obstacles in the lowlands that stand alone, and are large enough.
fn flood_lakes(grounds: &mut Plane<Ground>, levels: &Plane<f32>) {
    let mut seen = grounds.map(|_| false);
    for at in grounds.places().filter(|at| levels[*at] == 0.0) {
        let crag = grounds.flood(at, &mut seen, |ground| *ground == Ground::Crag);
        if crag.len() < LEAST_LAKE {
            continue;
        }
        // A shore does not close a gap between two corners, as a cliff does.
        let is_open = |at: IVec2| grounds[at] == Ground::Open;
        let is_apart = |at: &IVec2, side: IVec2| {
            let [beside, corner, next] = [side, side + side.perp(), side.perp()].map(|step| at + step);
            grounds[beside] != Ground::Border
                && (is_open(corner) || (grounds[corner] == Ground::Crag && !(is_open(beside) && is_open(next))))
        };
        if crag.iter().all(|at| SIDES.iter().all(|side| is_apart(at, *side))) {
            crag.into_iter().for_each(|at| grounds[at] = Ground::Water);
        }
    }
}

fn blurred(plane: &Plane<f32>) -> Plane<f32> {
    let along = |plane: &Plane<f32>, step: IVec2| {
        Plane::from_fn(plane.size(), |at| {
            [at - step, at, at + step].map(|near| plane.get(near).unwrap_or(&plane[at])).into_iter().sum::<f32>() / 3.0
        })
    };
    along(&along(plane, IVec2::X), IVec2::Y)
}

/// Gives an altitude to all within a radius of a tile, and eases the ground beyond towards it.
fn level(altitudes: &mut Plane<f32>, centre: IVec2, radius: f32, wanted: f32) {
    const EASING: f32 = 2.5;
    for at in disc(centre, radius + EASING) {
        let beyond = at.as_vec2().distance(centre.as_vec2()) - radius;
        altitudes.get_mut(at).into_iter().for_each(|own| *own = mix(wanted, *own, smoothstep(beyond / EASING)));
    }
}
