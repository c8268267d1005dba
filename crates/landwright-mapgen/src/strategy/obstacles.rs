//! Rock within the zones, by the automaton.

use glam::IVec2;
use landwright_field::dice::Dice;

use super::gates::Gate;
use super::graph::{Family, Graph, LinkKind, Role};
use super::symmetry::Images;
use super::zones::Zones;
use crate::cave::{Automaton, Board, Neighbourhood, Rule, State};
use crate::plane::{disc, places_between};
use crate::{Plane, SIDES};

const MAJORITY: Rule = Rule { neighbourhood: Neighbourhood::Moore, self_weight: 1, threshold: 5 };
const STEPS: usize = 4;
/// Each round corrects the zones' starting probabilities, so that like zones end with equal open ground.
const ROUNDS: usize = 6;

/// A board whose locked rock is the borders, and in which each zone's open ground is all joined.
pub fn board(
    graph: &Graph,
    families: &[Family],
    zones: &Zones,
    gates: &[Option<Gate>],
    images: &Images,
    dice: &mut Dice,
) -> Board {
    let frame = frame(graph, zones, gates, images);
    // Rock gathers on the borders, so less is sown near them.
    let handicap = |at: IVec2| {
        SIDES
            .iter()
            .flat_map(|side| [1, 2].map(|steps| at + side * steps))
            .filter(|near| frame.get(*near) == State::LockedSolid)
            .count()
    };
    let draws = images.copied(Plane::from_fn(frame.size(), |at| dice.roll() + 0.11 * handicap(at).min(3) as f32));
    let mut wanted = vec![0.0; graph.zones.len()];
    for Family { zones: own, .. } in families {
        let open = if graph.zones[own[0]].role == Role::Junction { 0.4 } else { dice.between(0.66, 0.74) };
        let mean = own.iter().map(|zone| zones.tiles[*zone].len()).sum::<usize>() as f32 / own.len() as f32;
        own.iter().for_each(|zone| wanted[*zone] = open * mean);
    }

    let (mut chances, mut board) = (vec![0.44; graph.zones.len()], frame.clone());
    for round in 0..ROUNDS {
        board.clone_from(&frame);
        for (tiles, chance) in zones.tiles.iter().zip(&chances) {
            let rock = tiles.iter().filter(|at| draws[**at] < *chance && !frame.get(**at).is_locked());
            rock.for_each(|at| board.set(*at, State::Solid));
        }
        let mut automaton = Automaton::new(board);
        (0..STEPS).for_each(|_| automaton.step(&MAJORITY));
        board = automaton.into_board();
        for ((tiles, chance), wanted) in zones.tiles.iter().zip(&mut chances).zip(&wanted) {
            let open = tiles.iter().filter(|at| !board.get(**at).is_solid()).count() as f32;
            *chance += (open - wanted) / tiles.len() as f32 * if round < ROUNDS / 2 { 0.35 } else { 0.2 };
        }
    }

    // The gates are still shut, so no zone comes to need a way round through another.
    board.dig_tunnels();
    for at in board.places().filter(|at| !images.0.is_empty() && images.is_original(*at)) {
        if images.orbit(at).any(|at| board.get(at) == State::Open) {
            images.orbit(at).for_each(|at| board.set(at, State::Open));
        }
    }
    gates.iter().flatten().flat_map(|gate| gate.0).for_each(|at| board.set(at, State::LockedOpen));
    board
}

/// The cells that the automaton must leave alone.
fn frame(graph: &Graph, zones: &Zones, gates: &[Option<Gate>], images: &Images) -> Board {
    let wide: Vec<_> =
        graph.links.iter().zip(gates).filter(|(link, gate)| link.kind == LinkKind::Wide && gate.is_some()).collect();
    let is_free = |at: IVec2| {
        let is_between = |pair: [usize; 2]| places_between(at - 1, at + 1).all(|at| pair.contains(&zones.at(at)));
        let is_sealed = graph.zones.get(zones.at(at)).is_none_or(|zone| zone.role == Role::Sealed);
        !is_sealed && (zones.is_inner[at] || wide.iter().any(|(link, _)| is_between(link.zones)))
    };
    let state = |at| if is_free(at) { State::Open } else { State::LockedSolid };
    let mut frame = Board::from_fn(zones.labels.size().as_u64vec2().into(), state).expect("a map is within the limits");

    let hearts =
        zones.hearts.iter().zip(&graph.zones).map(|(at, zone)| (*at, if zone.role == Role::Start { 3.5 } else { 1.5 }));
    let mouths = gates.iter().flatten().flat_map(|gate| [(gate.0[0], 1.5), (gate.0[3], 1.5)]);
    // A lane from each gate to its zone's heart keeps the ways through like zones about as long as each other.
    let lanes = mouths.clone().flat_map(|(mouth, _)| {
        let heart = zones.hearts[zones.at(mouth)];
        let steps = mouth.chebyshev_distance(heart);
        (0..steps).map(move |step| {
            (mouth.as_vec2().lerp(heart.as_vec2(), step as f32 / steps as f32).round().as_ivec2(), 1.0)
        })
    });
    for (centre, radius) in hearts.chain(mouths).chain(lanes) {
        for at in disc(centre, radius).flat_map(|at| images.orbit(at)) {
            if frame.get(at) == State::Open && zones.is_inner[at] {
                frame.set(at, State::LockedOpen);
            }
        }
    }
    frame
}
