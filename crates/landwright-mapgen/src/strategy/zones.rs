//! Gives each tile a zone: a Voronoi diagram, distorted by noise, and weighted until the areas are right.

use glam::{IVec2, Vec2};
use landwright_field::dice::Dice;

use super::Strategy;
use super::graph::Graph;
use super::layout::{Layout, distance_to_segment};
use super::search::{Search, TILE, step_bits};
use super::symmetry::Images;
use crate::plane::{disc, noise_plane, places_between};
use crate::{Plane, SIDES};

/// The zone of the tiles round the map's rim.
pub const NO_ZONE: u8 = u8::MAX;
/// In a claim: any zone may take the tile.
const ANY_ZONE: u8 = NO_ZONE - 1;
const ROUNDS: usize = 8;
/// The usual toll of a tile, by which the length of a step onto it is multiplied.
const TOLL: f32 = 6.0;

/// The zones' tiles.
pub struct Zones {
    pub labels: Plane<u8>,
    /// Whether a tile is in the largest piece of its zone that touches no other. All the rest are borders.
    pub is_inner: Plane<bool>,
    /// The inner tiles of each zone.
    pub tiles: Vec<Vec<IVec2>>,
    /// For each zone, an inner tile near its middle with room round it.
    pub hearts: Vec<IVec2>,
    /// Each zone's centre in the layout, in tiles.
    pub centres: Vec<Vec2>,
    /// The greatest share of its area that any zone lacks.
    pub shortfall: f32,
}

impl Zones {
    pub fn new(
        strategy: &Strategy,
        graph: &Graph,
        layout: &Layout,
        images: &Images,
        dice: &mut Dice,
    ) -> Result<Self, &'static str> {
        let size = IVec2::splat(strategy.side() as i32);
        let middle = (size - 1).as_vec2() / 2.0;
        let centres: Vec<_> = layout.centres.iter().map(|centre| middle + centre * (middle - 2.0)).collect();
        let wavelength = (size.x as f64 / (graph.zones.len() as f64).sqrt() / 2.0).max(8.0);
        let noise = images.copied(noise_plane(size, dice.bits(), wavelength, 3));
        let mut claims = Plane::from_fn(size, |at| {
            let is_inside = at.min(size - 1 - at).min_element() > 0
                && !(strategy.is_round() && at.as_vec2().distance(middle) > middle.x * (1.02 + 0.06 * noise[at]));
            [if is_inside { ANY_ZONE } else { NO_ZONE }; 2]
        });
        reserve(&mut claims, graph, layout, &centres);
        let tolls = noise.map(|noise| (0.5 + TOLL * (1.0 + 1.7 * noise)).clamp(2.0, 2.0 * TOLL) as u8);

        let (mut labels, shortfall) = balanced(&claims, &tolls, &centres, &layout.radii);
        images.copy(&mut labels, |zone, image| image.zones.get(usize::from(*zone)).map_or(NO_ZONE, |zone| *zone as u8));
        let (is_inner, tiles) = inner_tiles(&labels, centres.len());
        let mut zones = Self { labels, is_inner, tiles, hearts: Vec::new(), centres, shortfall };
        for zone in 0..zones.tiles.len() {
            let heart = match images.source_of(zone) {
                Some((source, image)) => Some(image.tile(zones.hearts[source])),
                None => zones.heart(zone),
            };
            zones.hearts.push(heart.filter(|at| zones.is_inner[*at]).ok_or("a zone has no room")?);
        }
        Ok(zones)
    }

    pub fn at(&self, at: IVec2) -> usize {
        self.labels[at].into()
    }

    /// Whether no border comes within a distance of a tile.
    pub fn has_room(&self, at: IVec2, radius: f32) -> bool {
        disc(at, radius).all(|at| self.is_inner.get(at) == Some(&true))
    }

    fn heart(&self, zone: usize) -> Option<IVec2> {
        let mut tiles = self.tiles[zone].clone();
        let mean = tiles.iter().sum::<IVec2>().as_vec2() / tiles.len() as f32;
        tiles.sort_by_cached_key(|at| at.as_vec2().distance_squared(mean).to_bits());
        [4.0, 2.5, 0.0].into_iter().find_map(|room| tiles.iter().copied().find(|at| self.has_room(*at, room)))
    }
}

/// Keeps the strip between two linked zones for those two, so that they meet, and each zone's centre for itself.
fn reserve(claims: &mut Plane<[u8; 2]>, graph: &Graph, layout: &Layout, centres: &[Vec2]) {
    let mut nearest = claims.map(|_| f32::MAX);
    let strips = layout.borders.iter().map(|pair| {
        let gates = graph.links.iter().filter(|link| link.wants_border() && link.pair() == *pair).count();
        (*pair, 1.0 + 2.0 * gates as f32, 0.0)
    });
    for (pair, width, priority) in strips.chain((0..centres.len()).map(|zone| ([zone; 2], 2.5, 100.0))) {
        let [a, b] = pair.map(|zone| centres[zone]);
        for at in places_between((a.min(b) - width).as_ivec2(), (a.max(b) + width).as_ivec2()) {
            let distance = distance_to_segment(at.as_vec2(), [a, b]);
            if distance <= width
                && claims.get(at).is_some_and(|own| own[0] != NO_ZONE)
                && distance - priority < nearest[at]
            {
                (claims[at], nearest[at]) = (pair.map(|zone| zone as u8), distance - priority);
            }
        }
    }
}

/// The zones' tiles, and the greatest share of its area that any lacks. A zone that has too many sets out later in the
/// next round. On a large map, all rounds but the last take only some of the tiles.
fn balanced(claims: &Plane<[u8; 2]>, tolls: &Plane<u8>, centres: &[Vec2], radii: &[f32]) -> (Plane<u8>, f32) {
    let stride = (claims.size().x / 10 / radii.len().isqrt().max(5) as i32).clamp(1, 4);
    let size = (claims.size() - 2) / stride + 2;
    let few_claims = Plane::from_fn(size, |at| *claims.get(at * stride).unwrap_or(&[NO_ZONE; 2]));
    let few_tolls = Plane::from_fn(size, |at| *tolls.get(at * stride).unwrap_or(&1));
    let few_centres: Vec<_> = centres.iter().map(|centre| centre / stride as f32).collect();

    // Sizes are the sides of squares of the same area, in tiles.
    let sides_of = |labels: &Plane<u8>, stride: i32| {
        let mut areas = [0_i32; 256];
        labels.values().iter().for_each(|zone| areas[usize::from(*zone)] += stride * stride);
        areas.map(|area| (area as f32).sqrt())
    };
    let tiles = claims.values().iter().filter(|claim| claim[0] != NO_ZONE).count() as f32;
    let scale = (tiles / radii.iter().map(|radius| radius * radius).sum::<f32>()).sqrt();
    let wanted: Vec<_> = radii.iter().map(|radius| radius * scale).collect();
    let (mut delays, mut gains) =
        (wanted.iter().map(|side| -0.5 * side).collect::<Vec<_>>(), vec![(0.45, 0.0); radii.len()]);
    for _ in 1..ROUNDS {
        let sides = sides_of(&grow(&few_claims, &few_tolls, &few_centres, &delays, stride), stride);
        if sides.iter().zip(&wanted).all(|(side, wanted)| (side - wanted).abs() < 0.02 * wanted) {
            break;
        }
        for (zone, (delay, (gain, before))) in delays.iter_mut().zip(&mut gains).enumerate() {
            // A zone that overshot is corrected more gently.
            let excess = sides[zone] - wanted[zone];
            *gain *= if excess * *before < 0.0 { 0.6 } else { 1.15 };
            (*delay, *before) = (*delay + *gain * excess, excess);
        }
    }
    let labels = grow(claims, tolls, centres, &delays, 1);
    let shortfall = sides_of(&labels, 1)
        .iter()
        .zip(&wanted)
        .map(|(side, wanted)| 1.0 - (side / wanted).powi(2))
        .fold(0.0, f32::max);
    (labels, shortfall)
}

fn grow(claims: &Plane<[u8; 2]>, tolls: &Plane<u8>, centres: &[Vec2], delays: &[f32], stride: i32) -> Plane<u8> {
    let (mut labels, mut search) = (claims.map(|_| NO_ZONE), Search::new(claims.size()));
    let earliest = delays.iter().copied().fold(f32::MAX, f32::min);
    for (zone, (centre, delay)) in (0..).zip(centres.iter().zip(delays)) {
        let at = centre.round().as_ivec2().clamp(IVec2::ONE, claims.size() - 2);
        if search.offer(at, ((delay - earliest) * TILE as f32 * TOLL) as u32 / stride as u32) {
            labels[at] = zone;
        }
    }
    while let Some(at) = search.pop() {
        let zone = labels[at];
        let is_free = |[a, b]: [u8; 2]| (a == ANY_ZONE) | (a == zone) | (b == zone);
        search.spread::<8>(at, tolls[at].into(), step_bits(|step| is_free(claims[at + step])), |next| {
            labels[next] = zone
        });
    }
    labels
}

fn inner_tiles(labels: &Plane<u8>, count: usize) -> (Plane<bool>, Vec<Vec<IVec2>>) {
    let is_apart = |at: IVec2| labels[at] != NO_ZONE && SIDES.iter().all(|side| labels[at + side] == labels[at]);
    let (apart, mut seen) = (Plane::from_fn(labels.size(), is_apart), labels.map(|_| false));
    let mut tiles = vec![Vec::new(); count];
    for at in labels.places().filter(|at| apart[*at]) {
        let (piece, largest) = (apart.flood(at, &mut seen, |is_apart| *is_apart), &mut tiles[usize::from(labels[at])]);
        if piece.len() > largest.len() {
            *largest = piece;
        }
    }
    let mut is_inner = labels.map(|_| false);
    tiles.iter().flatten().for_each(|at| is_inner[*at] = true);
    (is_inner, tiles)
}
