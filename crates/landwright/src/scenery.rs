//! Props and markers: from `world.toml`, from bricks and from scatter rules.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use landwright_bricks::{Bricks, Pin, PlacedMarker, PlacedProp};
use landwright_field::math::derive_seed;
use landwright_field::{Grid, Rect};
use landwright_formats::text::unknown;
use rayon::prelude::*;

use crate::scatter::{self, Scatter};
use crate::{MAX_COORDINATE, Model, World};

/// The farthest that a scattered prop or a brick's may reach from its origin, in metres, unless it is stretched.
pub const MAX_PROP_REACH: f32 = 200.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Scenery {
    pub models: Vec<Model>,
    pub props: Vec<PropSite>,
    pub scatters: Vec<Scatter>,
    pub markers: Vec<Marker>,
    pub routes: Vec<RouteRule>,
}

/// A point on the topmost ground, or at a height of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// Its x and z, in metres.
    pub at: DVec2,
    /// Its y.
    pub height: Option<f64>,
}

/// A named place.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// A brick's marker is followed by the brick's north-west cell, as in `square@12,7`.
    pub name: String,
    /// Where it is.
    pub place: Place,
}

/// Two places that the designer wants joined, or kept apart.
#[derive(Clone, Debug, PartialEq)]
pub struct RouteRule {
    /// Each is a place, or else the name of a marker.
    pub ends: [Result<Place, String>; 2],
    /// Whether the agent must be able to walk between them, or must not.
    pub is_reachable: bool,
    /// The file and line that ask for it.
    pub source: String,
}

/// A prop that has not been seated on the ground, which is the slow part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PropSite {
    /// Stays the same while the prop does.
    pub id: u64,
    /// Its place in [`World::models`].
    pub model: usize,
    /// Where it stands.
    pub place: Place,
    /// Degrees anticlockwise, seen from above.
    pub turn: f32,
    /// Its size along its own axes.
    pub scale: Vec3,
}

/// A model on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    /// What it is, and how it lies.
    pub site: PropSite,
    /// Its origin, in metres.
    pub position: DVec3,
}

impl Place {
    /// From x and z, or from x, y and z, within the world's limits.
    pub fn from_numbers(numbers: &[f64]) -> Option<Self> {
        match *numbers {
            _ if !numbers.iter().all(|metres| metres.abs() <= MAX_COORDINATE) => None,
            [x, z] => Some(Self { at: DVec2::new(x, z), height: None }),
            [x, y, z] => Some(Self { at: DVec2::new(x, z), height: Some(y) }),
            _ => None,
        }
    }
}

impl PropSite {
    /// Turns a direction from the prop's own x and z into the world's, by [`Vec2::rotate`].
    pub fn rotation(&self) -> Vec2 {
        let (sin, cos) = libm::sincosf(self.turn.to_radians());
        Vec2::new(cos, -sin)
    }

    /// A test of how far a point lies outside a part of the prop's model, seen from above.
    pub fn distance_from(&self, [low, high]: [Vec3; 2], is_round: bool) -> impl Fn(DVec2) -> f32 + use<> {
        let (middle, half) = ((low.midpoint(high) * self.scale).xz(), ((high - low) * self.scale).xz() / 2.0);
        let (back, origin) = (self.rotation() * Vec2::new(1.0, -1.0), self.place.at);
        move |point| {
            let offset = back.rotate((point - origin).as_vec2()) - middle;
            if is_round {
                ((offset / half).length() - 1.0) * half.min_element()
            } else {
                (offset.abs() - half).max_element()
            }
        }
    }
}

impl World {
    /// The starter models, then those of its kit and its own.
    pub fn models(&self) -> &[Model] {
        &self.scenery.models
    }

    /// The pairs of places that `check --walk` tests.
    pub fn route_rules(&self) -> &[RouteRule] {
        &self.scenery.routes
    }

    /// The markers in an area: the world's own, then its bricks'.
    pub fn markers(&self, area: Rect) -> Vec<Marker> {
        let marker = |PlacedMarker { name, at, lift }| Marker { name, place: self.lifted(at, lift) };
        let on_bricks = self.bricks.iter().flat_map(|bricks| {
            let pins = bricks.placements(area, |brick| !brick.markers.is_empty());
            pins.into_iter().flat_map(|pin| bricks.markers(pin))
        });
        let all = self.scenery.markers.iter().cloned().chain(on_bricks.map(marker));
        all.filter(|marker| area.depth_of(marker.place.at) >= 0.0).collect()
    }

    /// The place of the marker with a name, in any letter case, or else a sentence that says why
    /// there is none. A brick's marker needs no cell if there is only one of it.
    pub fn find_marker(&self, name: &str) -> Result<Place, String> {
        if let Some(own) = self.scenery.markers.iter().find(|marker| marker.name.eq_ignore_ascii_case(name)) {
            return Ok(own.place);
        }
        let all = self.markers(Rect::ALL);
        let is_meant = |marker: &&Marker| {
            [&*marker.name, marker.name.rsplit_once('@').map_or("", |(own, _)| own)]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(name))
        };
        match all.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [marker] => Ok(marker.place),
            [] => Err(unknown("marker", name, &all.iter().map(|marker| marker.name.as_str()).collect::<Vec<_>>())),
            [a, b, ..] => Err(format!("several markers are named `{name}`, such as `{}` and `{}`", a.name, b.name)),
        }
    }

    /// The props whose origins lie in a bounded area, less its east and south sides, on the finest
    /// level's ground. Areas that share a side therefore have each prop once.
    pub fn props(&self, area: Rect) -> Vec<Prop> {
        self.prop_sites(area).into_par_iter().filter_map(|site| self.seat(site)).collect()
    }

    /// As [`World::props`], before they are seated.
    pub fn prop_sites(&self, area: Rect) -> Vec<PropSite> {
        let area = area.intersection(self.queried_area());
        let pins: Vec<_> = self.furnished_pins(area).collect();
        let on_bricks = pins.into_par_iter().flat_map_iter(|(bricks, pin)| self.brick_props(bricks, pin));
        let grounds = self.field.ground_areas().filter(|_| !self.scenery.scatters.is_empty());
        let tiles: BTreeSet<_> = grounds.flat_map(|ground| scatter::tiles(self, ground.intersection(area))).collect();
        let scattered = tiles.into_par_iter().flat_map_iter(|tile| scatter::sites(self, tile));
        self.scenery
            .props
            .par_iter()
            .copied()
            .chain(on_bricks)
            .chain(scattered)
            .filter(|site| area.holds(site.place.at))
            .collect()
    }

    /// [`World::prop_sites`] for one tile of scatter, on this thread alone.
    pub(crate) fn tile_sites(&self, tile: [i64; 2]) -> impl Iterator<Item = PropSite> {
        let area = self.tile_area(tile);
        self.placed_sites(area).chain(scatter::sites(self, tile).filter(move |site| area.holds(site.place.at)))
    }

    /// The large props of one tile. Those that are scattered are seated only as well as their ground was judged.
    pub(crate) fn forest(&self, tile: [i64; 2]) -> impl Iterator<Item = Prop> {
        let (area, models) = (self.tile_area(tile), self.models());
        let is_large = move |site: &PropSite| models[site.model].is_seen_afar(site.scale);
        let scattered = scatter::props(self, tile, |rule| rule.is_seen_afar(models)).into_iter();
        let placed = self.placed_sites(area).filter(is_large).filter_map(|site| self.seat(site));
        placed.chain(scattered.filter(move |prop| area.holds(prop.site.place.at) && is_large(&prop.site)))
    }

    fn tile_area(&self, tile: [i64; 2]) -> Rect {
        scatter::tile_area(self, tile).intersection(self.queried_area())
    }

    /// The world's own props and its bricks'.
    fn placed_sites(&self, area: Rect) -> impl Iterator<Item = PropSite> {
        let on_bricks = self.furnished_pins(area).flat_map(|(bricks, pin)| self.brick_props(bricks, pin));
        self.scenery.props.iter().copied().chain(on_bricks).filter(move |site| area.holds(site.place.at))
    }

    /// The bricks near an area that have props.
    fn furnished_pins(&self, area: Rect) -> impl Iterator<Item = (&Bricks, Pin)> {
        self.bricks.iter().flat_map(move |bricks| {
            bricks.placements(area, |brick| !brick.props.is_empty()).into_iter().map(move |pin| (bricks, pin))
        })
    }

    /// The prop on the ground, if there is any there.
    pub fn seat(&self, site: PropSite) -> Option<Prop> {
        Some(Prop { site, position: self.position(site.place)? })
    }

    /// Where a place is, unless it needs ground and there is none.
    pub fn position(&self, Place { at, height }: Place) -> Option<DVec3> {
        Some(DVec3::new(at.x, height.or_else(|| self.height(at.x, at.y))?, at.y))
    }

    /// Whether it places or scatters props, or has a kit that does.
    pub fn has_props(&self) -> bool {
        let has_furnished_brick = |bricks: &Bricks| bricks.kit().bricks().iter().any(|brick| !brick.props.is_empty());
        !self.scenery.props.is_empty()
            || !self.scenery.scatters.is_empty()
            || self.bricks().is_some_and(has_furnished_brick)
    }

    /// The place that lies `lift` above the bricks' top, wherever later layers have moved that.
    fn lifted(&self, at: DVec2, lift: Option<f64>) -> Place {
        Place { at, height: lift.map(|lift| f64::from(self.field.ground(Grid::at(at)).heights[0]) + lift) }
    }

    /// Props keep their size whatever the cells', so on cells that are smaller than the kit's a
    /// solid one is left out where it would crowd an earlier one.
    pub(crate) fn brick_props(&self, bricks: &Bricks, pin: Pin) -> Vec<PropSite> {
        let seed =
            pin.at.to_array().into_iter().fold(self.settings.seed, |seed, index| derive_seed(seed, index as u64));
        let (mut sites, mut solid) = (Vec::new(), Vec::new());
        for (index, PlacedProp { model, at, lift, turn, mut scale, length }) in (0..).zip(bricks.props(pin)) {
            let Model { bounds, obstacles, .. } = &self.scenery.models[model];
            scale.x = length.map_or(scale.x, |length| length / (bounds[1].x - bounds[0].x).max(0.01));
            let site = PropSite { id: derive_seed(seed, index), model, place: self.lifted(at, lift), turn, scale };
            if bricks.scale() < 1.0 && !obstacles.is_empty() {
                let room = ((bounds[1] - bounds[0]) * scale).xz().max_element() / 2.0
                    + 1.0
                    + 2.0 * self.settings.agent.radius as f32;
                let crowds = |(other, is_wall): &(PropSite, bool)| {
                    let gap = other.distance_from(self.scenery.models[other.model].bounds, false)(at);
                    // A tower is meant to stand on a wall.
                    gap < room && !(*is_wall && gap < 0.5)
                };
                if length.is_none() && solid.iter().any(crowds) {
                    continue;
                }
                solid.push((site, length.is_some()));
            }
            sites.push(site);
        }
        sites
    }
}
