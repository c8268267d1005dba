//! Chooses what a [`Cave`] leaves open, so that it gets its fill rate.
//!
//! Whole thresholds are too coarse for that: one more can take a board from 50% rock to 12%. So one fine
//! dial is turned by bisection. It is the starting probability if that is free, under the majority rule.
//! Otherwise it is the threshold, with a share of the cells counting one more than the rest.

use landwright_field::math::derive_seed;

use super::board::CERTAIN;
use super::{Automaton, Board, Cave, Made, Rule, Start, State};
use crate::SIDES;

/// A large board is tuned on a piece of this side first.
const SAMPLE_SIDE: usize = 512;
/// A fill rate this near to the wanted one ends a search.
const AIM: f64 = 0.004;
/// The notches that are tried before a fill rate is given up.
const SCANNED: u64 = 32;
/// A board has settled when a step changes less than this share of its free cells.
const SETTLED: f64 = 0.005;
const MOST_CHOSEN_ITERATIONS: u32 = 12;

/// A cave with its iterations chosen, and one dial that adds rock as it is turned up.
struct Trial<'a> {
    cave: &'a Cave,
    iterations: u32,
    sums: [i32; 2],
}

pub fn make(cave: &Cave, board: &Board, wanted: Option<f64>) -> Made {
    let mut trial = Trial { cave, iterations: 0, sums: cave.neighbourhood.sums(cave.self_weight) };
    let sample = board.middle(SAMPLE_SIDE);
    trial.iterations = cave.iterations.unwrap_or_else(|| trial.settling_time(&sample));
    let Some(wanted) = wanted.filter(|_| trial.last_notch() > 0) else {
        return trial.run(board, trial.usual_notch());
    };
    // If the sample misleads, it is first aimed off by as much.
    let mut aim = wanted;
    for _ in (0..2).filter(|_| sample.size() != board.size()) {
        let made = trial.run(board, trial.search(&sample, aim).0);
        let excess = made.board.fill() - wanted;
        if excess.abs() <= 0.7 * Cave::FILL_TOLERANCE {
            return made;
        }
        aim = (aim - excess).clamp(0.0, 1.0);
    }
    trial.search(board, wanted).1
}

impl Trial<'_> {
    fn last_notch(&self) -> u32 {
        match self.cave.start {
            Start::Random => CERTAIN,
            _ if self.cave.threshold.is_some() || self.iterations == 0 => 0,
            _ => CERTAIN * (self.sums[1] + 1 - self.sums[0]) as u32,
        }
    }

    /// Half rock, or the majority rule.
    fn usual_notch(&self) -> u32 {
        match self.cave.start {
            Start::Random => CERTAIN / 2,
            _ => CERTAIN * (self.sums[1] + 1 - self.majority()) as u32,
        }
    }

    fn majority(&self) -> i32 {
        (self.sums[0] + self.sums[1]).div_euclid(2) + 1
    }

    /// The chance of starting as rock, the threshold, and the chance of counting one more.
    fn settings(&self, notch: u32) -> (Option<u32>, i32, u32) {
        let chance = match self.cave.start {
            Start::Random => return (Some(notch), self.cave.threshold.unwrap_or(self.majority()), 0),
            Start::Probability(probability) => Some((probability * f64::from(CERTAIN)).round() as u32),
            Start::Keep => None,
        };
        match self.cave.threshold {
            Some(threshold) => (chance, threshold, 0),
            None => (chance, self.sums[1] + 1 - (notch / CERTAIN) as i32, notch % CERTAIN),
        }
    }

    fn start(&self, board: &Board, notch: u32) -> (Automaton, Rule) {
        let (Cave { seed, neighbourhood, self_weight, .. }, mut board) = (*self.cave, board.clone());
        let (chance, threshold, favour) = self.settings(notch);
        chance.into_iter().for_each(|chance| board.scatter_rock(derive_seed(seed, 0), chance));
        let favoured = (favour > 0).then(|| board.random_plane(derive_seed(seed, 1), favour));
        (Automaton::new(board).favouring(favoured), Rule { neighbourhood, self_weight, threshold })
    }

    fn settling_time(&self, board: &Board) -> u32 {
        let (mut automaton, rule) = self.start(board, self.usual_notch());
        let is_settled = |steps: &u32| {
            automaton.step(&rule);
            *steps > 2 && automaton.changes() as f64 <= SETTLED * automaton.board().free_cells() as f64
        };
        (1..MOST_CHOSEN_ITERATIONS).find(is_settled).unwrap_or(MOST_CHOSEN_ITERATIONS)
    }

    fn run(&self, board: &Board, notch: u32) -> Made {
        let ((mut automaton, rule), (chance, threshold, favour)) = (self.start(board, notch), self.settings(notch));
        (0..self.iterations).for_each(|_| automaton.step(&rule));
        let (mut board, share) = (automaton.into_board(), |chance: u32| f64::from(chance) / f64::from(CERTAIN));
        let cut_off = if self.cave.tunnels { board.dig_tunnels() } else { Vec::new() };
        let threshold = f64::from(threshold) - share(favour);
        Made { board, probability: chance.map(share), threshold, iterations: self.iterations, cut_off }
    }

    /// The notch that comes nearest to a fill rate, and what it makes.
    fn search(&self, board: &Board, wanted: f64) -> (u32, Made) {
        let (run, excess) =
            (|notch| (notch, self.run(board, notch)), |(_, made): &(u32, Made)| made.board.fill() - wanted);
        // The dial's ends lie either side of the answer, unless negative weights make the rock come and go.
        let scan = (1..SCANNED).map(|step| (u64::from(self.last_notch()) * step / SCANNED) as u32);
        let mut sides = [None, None];
        for trial in [0, self.last_notch()].into_iter().chain(scan).map(run) {
            let side = &mut sides[usize::from(excess(&trial) > 0.0)];
            *side = side.take().into_iter().chain([trial]).min_by(|a, b| excess(a).abs().total_cmp(&excess(b).abs()));
            if sides.iter().all(Option::is_some) {
                break;
            }
        }
        let (mut under, mut over) = match sides {
            [Some(under), Some(over)] => (under, over),
            [None, Some(over)] if self.cave.threshold.is_none() => return self.worn_down(over, wanted),
            [under, over] => return under.or(over).expect("the dial has a notch"),
        };
        while under.0.abs_diff(over.0) > 1 {
            match run(under.0.midpoint(over.0)) {
                trial if excess(&trial).abs() <= AIM => return trial,
                trial if excess(&trial) > 0.0 => over = trial,
                trial => under = trial,
            }
        }
        // On a small board, one starting cell can tip a whole patch.
        self.worn_down(over, wanted)
    }

    fn worn_down(&self, (notch, mut made): (u32, Made), wanted: f64) -> (u32, Made) {
        wear_down(&mut made.board, wanted);
        made.cut_off = if self.cave.tunnels { made.board.dig_tunnels() } else { Vec::new() };
        (notch, made)
    }
}

/// Opens free rock, the most exposed first, until no more than the wanted share is left.
fn wear_down(board: &mut Board, wanted: f64) {
    let mut excess = ((board.fill() - wanted) * board.free_cells() as f64).round() as usize;
    for open_sides in (0..=3).rev() {
        for at in board.places() {
            let exposure = |board: &Board| SIDES.iter().filter(|side| !board.get(at + **side).is_solid()).count();
            if excess > 0 && board.get(at) == State::Solid && exposure(board) >= open_sides {
                board.set(at, State::Open);
                excess -= 1;
            }
        }
    }
}
