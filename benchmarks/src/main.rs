//! Times Landwright beside its peers, in one run. Start it with `scripts/bench`.
//!
//! Landwright runs here, in the default portable build. The peers run in other copies of this
//! program, built for this processor. They all take turns, and the least time of each side is kept.

mod automaton;
mod calls;
mod cases;
mod ours;
mod peers;
mod scene;
mod sculpting;

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use cases::{Case, Job};

const ROUNDS: usize = 12;
const ROUND_LENGTH: Duration = Duration::from_millis(60);

/// The least time of one side, and how much it made.
#[derive(Clone, Copy)]
struct Timing {
    seconds: f64,
    output: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [flag] if flag == "--serve" => serve(),
        [flag, python] if flag == "--lifelib" => automaton::print(python),
        [filter, peer_programs @ ..] if !peer_programs.is_empty() => compare(filter, peer_programs),
        _ => Err("usage: landwright-benchmarks FILTER PEER_PROGRAM...".into()),
    }
}

/// One build of the peers, which times a case when it is asked to.
struct Peer(Child);

impl Peer {
    fn start(program: &str, argument: &str) -> std::io::Result<Self> {
        Command::new(program).arg(argument).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map(Self)
    }

    fn round(&mut self, case: usize) -> Result<Timing, Box<dyn Error>> {
        writeln!(self.0.stdin.as_mut().expect("piped"), "{case}")?;
        let mut replies = BufReader::new(self.0.stdout.as_mut().expect("piped")).lines();
        let reply = replies.next().ok_or("a peer program stopped")??;
        let (seconds, output) = reply.split_once(' ').ok_or("a peer program gave no timing")?;
        Ok(Timing { seconds: seconds.parse()?, output: output.parse()? })
    }
}

fn compare(filter: &str, peer_programs: &[String]) -> Result<(), Box<dyn Error>> {
    let mut peers =
        peer_programs.iter().map(|program| Peer::start(program, "--serve")).collect::<Result<Vec<_>, _>>()?;

    println!("Landwright: portable build, {}. Peers: their best build.\n", landwright_field::simd::level_name());
    println!("| Work | Landwright | Peer | Ratio | Target | Output, ours / peer's |\n|---|---|---|---|---|---|");
    for (index, case) in cases::all().into_iter().enumerate().filter(|(_, case)| case.name().contains(filter)) {
        let mut job = ours::job(case);
        let (mut our_rounds, mut peer_rounds) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            our_rounds.push(round(&mut job));
            for peer in &mut peers {
                peer_rounds.push(peer.round(index)?);
            }
        }
        print_row(case, least(our_rounds), least(peer_rounds));
    }
    for mut peer in peers {
        peer.0.wait()?;
    }

    println!("\n| Library call, one thread | Mean time | Calls |\n|---|---|---|");
    for (name, mut job) in calls::all().into_iter().filter(|(name, _)| name.contains(filter)) {
        let Timing { seconds, output } = least((0..ROUNDS / 3).map(|_| round(&mut job)).collect());
        println!("| {name} | {} | {output} |", duration(seconds / output as f64));
    }
    if "sculpting".contains(filter) {
        sculpting::print()?;
    }
    Ok(())
}

/// Times the peer for each case number on standard input.
fn serve() -> Result<(), Box<dyn Error>> {
    let mut jobs: Vec<(Case, Option<[Job; 2]>)> = cases::all().into_iter().map(|case| (case, None)).collect();
    for line in std::io::stdin().lines() {
        let (case, job) = &mut jobs[line?.parse::<usize>()?];
        let ways = job.get_or_insert_with(|| [false, true].map(|padded| peers::job(*case, padded)));
        let Timing { seconds, output } = least(ways.iter_mut().map(round).collect());
        println!("{seconds} {output}");
    }
    Ok(())
}

fn round(job: &mut Job) -> Timing {
    let (round_start, mut timings) = (Instant::now(), Vec::new());
    while timings.len() < 3 || round_start.elapsed() < ROUND_LENGTH {
        let start = Instant::now();
        let output = job();
        timings.push(Timing { seconds: start.elapsed().as_secs_f64(), output });
    }
    least(timings)
}

fn least(timings: Vec<Timing>) -> Timing {
    timings.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there is at least one")
}

fn print_row(case: Case, ours: Timing, peer: Timing) {
    let time = |timing: Timing| duration(timing.seconds / case.repeats() as f64);
    let ratio = peer.seconds / ours.seconds;
    let target = case
        .target()
        .map_or("none".into(), |target| format!("{target}×{}", if ratio < target { " MISSED" } else { "" }));
    let [our_output, peer_output] = [ours, peer].map(|timing| timing.output / case.repeats());
    println!(
        "| {} | {} | {} | {ratio:.2}× | {target} | {our_output} / {peer_output} |",
        case.name(),
        time(ours),
        time(peer)
    );
}

fn duration(seconds: f64) -> String {
    if seconds < 1e-3 { format!("{:.1} µs", seconds * 1e6) } else { format!("{:.1} ms", seconds * 1e3) }
}
