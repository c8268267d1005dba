//! The cave automaton's step, beside lifelib's.

use std::error::Error;
use std::hint::black_box;

use landwright::field::dice::Dice;
use landwright::mapgen::cave::{Automaton, Board, Neighbourhood, Rule, State};

use crate::cases::Job;
use crate::{Peer, ROUNDS, Timing, duration, least, round};

const SIDE: u64 = 1024;
const STEPS: usize = 16;
const TARGET: f64 = 2.0;

/// A board of which a tenth is locked. A step costs the same whatever it holds.
fn job(neighbourhood: Neighbourhood, threshold: i32) -> Job {
    let (mut dice, states) = (Dice(1), [State::Open, State::Solid, State::LockedOpen, State::LockedSolid]);
    let state = |_| states[usize::from(dice.chance(0.5)) + 2 * usize::from(dice.chance(0.1))];
    let mut automaton = Automaton::new(Board::from_fn([SIDE; 2], state).expect("it is within the limits"));
    Box::new(move || {
        (0..STEPS).for_each(|_| automaton.step(black_box(&Rule { neighbourhood, self_weight: 1, threshold })));
        black_box(automaton.board()).size().element_product() as usize
    })
}

/// `python` has lifelib.
pub fn print(python: &str) -> Result<(), Box<dyn Error>> {
    let mut peer = Peer::start(python, concat!(env!("CARGO_MANIFEST_DIR"), "/lifelib_peer.py"))?;
    let rules = [
        ("Moore", Neighbourhood::Moore, 5),
        ("von Neumann", Neighbourhood::Neumann, 3),
        ("5 × 5 weights", Neighbourhood::Custom([[1; 5]; 5]), 14),
    ];
    let (mut jobs, mut theirs) =
        (rules.map(|(_, neighbourhood, threshold)| (job(neighbourhood, threshold), Vec::new())), 0.0);
    for _ in 0..ROUNDS {
        jobs.iter_mut().for_each(|(job, rounds)| rounds.push(round(job)));
        theirs = peer.round(0)?.seconds;
    }
    peer.0.wait()?;

    println!("\n| Automaton step, 1024², one thread | Time | Million cells a second | Ratio |\n|---|---|---|---|");
    let row = |name: &str, seconds: f64, ratio: String| {
        println!("| {name} | {} | {:.0} | {ratio} |", duration(seconds), (SIDE * SIDE) as f64 / seconds / 1e6)
    };
    row("lifelib", theirs, String::new());
    for ((name, neighbourhood, _), (_, rounds)) in rules.into_iter().zip(jobs) {
        let Timing { seconds, .. } = least(rounds);
        let ratio = theirs / (seconds / STEPS as f64);
        let verdict = format!("{ratio:.2}×{}", if ratio < TARGET { " MISSED" } else { "" });
        row(name, seconds / STEPS as f64, if neighbourhood == Neighbourhood::Moore { verdict } else { String::new() });
    }
    Ok(())
}
