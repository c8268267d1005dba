use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use landwright_mapgen::cave::{Automaton, Board, Cave, Neighbourhood, Rule, Start, State};
use landwright_mapgen::{IVec2, SIDES};
use proptest::prelude::*;

use crate::boards::noisy;
use crate::{seeded, table};

/// The rule, a cell at a time.
fn plain_step(board: &Board, rule: &Rule) -> Board {
    let rock = |at: IVec2| i32::from(board.get(at).is_solid());
    let state = |at: IVec2| {
        let weights = (0..).zip(rule.neighbourhood.weights().into_iter().flatten());
        let around: i32 =
            weights.map(|(tap, weight)| i32::from(weight) * rock(at + IVec2::new(tap % 5, tap / 5) - 2)).sum();
        match board.get(at) {
            _ if at.min(board.size() - 1 - at).min_element() < 2 => State::LockedSolid,
            state if state.is_locked() => state,
            _ if around + rule.self_weight * rock(at) >= rule.threshold => State::Solid,
            _ => State::Open,
        }
    };
    Board::from_fn(board.size().as_u64vec2().into(), state).unwrap()
}

/// For each cell that can be reached from one, the least free rock on the way.
fn digging(board: &Board, from: IVec2) -> HashMap<IVec2, usize> {
    let (mut costs, mut open) = (HashMap::new(), VecDeque::from([(from, 0)]));
    while let Some((at, cost)) = open.pop_front() {
        if let Entry::Vacant(unseen) = costs.entry(at) {
            unseen.insert(cost);
            SIDES.map(|side| at + side).into_iter().for_each(|next| match board.get(next) {
                State::LockedSolid => {}
                State::Solid => open.push_back((next, cost + 1)),
                _ => open.push_front((next, cost)),
            });
        }
    }
    costs
}

fn any_rule() -> impl Strategy<Value = Rule> {
    let custom =
        |most: i8| prop::array::uniform5(prop::array::uniform5(-most - 1..=most)).prop_map(Neighbourhood::Custom);
    let small = prop_oneof![Just(Neighbourhood::Moore), Just(Neighbourhood::Neumann), custom(1)];
    prop_oneof![3 => (small, -9..10, -3..14), 1 => (custom(127), -300..300, -400..400)]
        .prop_map(|(neighbourhood, self_weight, threshold)| Rule { neighbourhood, self_weight, threshold })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn steps_follow_the_rule(size in [1..200_u64, 1..40_u64], seed: u64, rock in 0.1..0.9_f32, rule in any_rule()) {
        let mut expected = noisy(size, seed, rock, 0.1);
        let mut automaton = Automaton::new(expected.clone());
        for _ in 0..3 {
            automaton.step(&rule);
            expected = plain_step(&expected, &rule);
            prop_assert_eq!(automaton.board(), &expected);
        }
    }

    #[test]
    fn any_fill_rate_is_met(size in [12..90_u64, 12..70_u64], seed: u64, fill in 0.02..0.98, start in 0..3_usize, probability in 0.1..0.9, is_moore: bool, self_weight in 0..4, tunnels: bool) {
        let start = [Start::Random, Start::Keep, Start::Probability(probability)][start];
        let neighbourhood = if is_moore { Neighbourhood::Moore } else { Neighbourhood::Neumann };
        let cave = Cave { seed, fill: Some(fill), start, neighbourhood, self_weight, tunnels, ..Cave::default() };
        let measures = cave.generate(&noisy(size, seed, 0.45, 0.0)).unwrap().board.measures();
        prop_assert!((measures.fill - fill).abs() <= 0.03 && (!tunnels || measures.regions <= 1), "{measures:?}");
    }
}

#[test]
fn tunnels_join_all_that_can_be_joined_by_about_the_least_digging() {
    // The tall ones are searched in bands.
    for (seed, size, rock) in
        (0..40).map(|seed| (seed, [30, 24], 0.6 + 0.01 * seed as f32)).chain([(1, [6, 700], 0.99), (2, [9, 640], 0.9)])
    {
        let before = noisy(size, seed, rock, if seed % 2 == 0 { 0.35 } else { 0.0 });
        let (mut after, regions) = (before.clone(), before.regions());
        let cut_off = after.dig_tunnels();
        let dug = before.places().filter(|at| before.get(*at) != after.get(*at));
        assert!(dug.clone().all(|at| (before.get(at), after.get(at)) == (State::Solid, State::Open)));

        // Prim's algorithm, with a new tree for each group that cannot be joined to those before.
        let costs: Vec<_> = regions.iter().map(|region| digging(&before, region.first)).collect();
        let (mut gaps, mut least, mut groups) =
            (regions.iter().map(|region| (usize::MAX, region.first)).enumerate().collect::<Vec<_>>(), 0, 0_usize);
        while let Some(nearest) = (0..gaps.len()).min_by_key(|index| gaps[*index].1.0) {
            let (region, (gap, _)) = gaps.swap_remove(nearest);
            if gap == usize::MAX {
                groups += 1
            } else {
                least += gap
            }
            gaps.iter_mut().for_each(|(_, (gap, at))| *gap = *costs[region].get(at).unwrap_or(gap).min(gap));
        }
        assert_eq!((after.regions().len(), cut_off.len()), (groups, groups.saturating_sub(1)), "seed {seed}");
        assert!(dug.count() <= least + least / 10, "seed {seed}");
    }
}

#[test]
fn a_large_board_gets_its_fill_where_its_middle_misleads() {
    let is_outer = |at: IVec2| (at - 400).abs().max_element() > 200;
    let board =
        Board::from_fn([800, 800], |at| if is_outer(at) && at.x % 6 == 0 { State::LockedOpen } else { State::Open });
    let made = Cave { fill: Some(0.3), ..Cave::default() }.generate(&board.unwrap()).unwrap();
    assert!((made.board.fill() - 0.3).abs() <= 0.03 && made.board.regions().len() == 1);
}

#[test]
fn negative_weights_get_their_fill_too() {
    let neighbourhood = Neighbourhood::Custom(Neighbourhood::Moore.weights().map(|row| row.map(|weight| -weight)));
    let odd = Cave { iterations: Some(3), fill: Some(0.3), ..Cave::default() };
    for cave in [Cave { neighbourhood, self_weight: 0, ..odd }, Cave { self_weight: -8, ..odd }] {
        assert!((cave.generate(&Board::new([60, 50]).unwrap()).unwrap().board.fill() - 0.3).abs() <= 0.03);
    }
}

#[test]
fn a_fill_rate_that_nothing_is_left_to_meet_is_refused() {
    let cave = Cave { start: Start::Probability(0.2), threshold: Some(5), fill: Some(0.6), ..Cave::default() };
    assert!(cave.generate(&Board::new([50, 50]).unwrap()).unwrap_err().to_string().contains("cannot be met"));
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn the_rates_of_the_original_hold_within_their_spread() {
    const BOARDS: u64 = 20;
    let (rows, board) = (table("automaton/rates.csv"), Board::new([128, 128]).unwrap());
    assert_eq!(rows.len(), 540);
    for row in rows {
        let number = |column: usize| row[column].parse::<f64>().unwrap();
        let cave = Cave {
            neighbourhood: if row[0] == "moore" { Neighbourhood::Moore } else { Neighbourhood::Neumann },
            start: Start::Probability(number(1)),
            self_weight: number(2) as i32,
            iterations: Some(number(3) as u32),
            threshold: Some(number(7) as i32),
            tunnels: false,
            ..Cave::default()
        };
        let mean = (0..BOARDS).map(|seed| Cave { seed, ..cave }.generate(&board).unwrap().board.fill()).sum::<f64>()
            / BOARDS as f64;
        // Two means of 20 differ by a third of one board's deviation. The table has four decimals.
        assert!((mean - number(13)).abs() <= 1.5 * number(14) + 1e-4, "{row:?}: {mean}");
    }
}
