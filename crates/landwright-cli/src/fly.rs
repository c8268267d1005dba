//! `fly`.

mod screen;

use std::io::Write;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use landwright::stream::{Streamer, Viewer};
use landwright::{CostModel, DVec2, DVec3, Error, Override, Rect, World};
use screen::Screen;
use serde_json::json;

use crate::arguments::{WorldArgument, number_within, place};
use crate::{Failure, say, words};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Metres above the ground.
const ALTITUDE: f64 = 10.0;
/// Askew to the lattice, so that chunk borders of every kind are crossed.
const HEADING: DVec2 = DVec2::new(0.8, 0.6);

#[derive(Args)]
pub struct Fly {
    #[command(flatten)]
    world: WorldArgument,
    /// Metres a second
    #[arg(long, value_name = "M/S", default_value_t = 200.0, allow_hyphen_values = true, value_parser = number_within(0.0..=100_000.0))]
    speed: f64,
    /// How long to fly once the first view is loaded
    #[arg(long, value_name = "S", default_value_t = 10.0, allow_hyphen_values = true, value_parser = number_within(0.0..=86_400.0))]
    seconds: f64,
    /// Where to start [default: the middle of the world]
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = place)]
    from: Option<DVec2>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// A game loop at 60 frames a second, and what it measures.
struct Flight {
    streamer: Streamer,
    screen: Screen,
    position: DVec3,
    next_frame: Instant,
    update_times: Vec<Duration>,
    peak_bytes: usize,
}

pub fn run(
    Fly { world, speed, seconds, from, json }: Fly,
    overrides: &[Override],
    out: &mut impl Write,
) -> Result<(), Failure> {
    let world = world.open_with_ground(overrides)?;
    let estimate = CostModel::new(&world).check(world.settings()).map_err(Error::from)?;
    let (course, start) = (Course::new(&world, from), Instant::now());
    let mut flight = Flight {
        streamer: Streamer::with_threads(world, rayon::current_num_threads())?,
        screen: Screen::default(),
        position: DVec3::Y * ALTITUDE,
        next_frame: start,
        update_times: Vec::new(),
        peak_bytes: 0,
    };
    let (mut cover, mut full_view) = (None, None);
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("the template is valid");
    let progress = ProgressBar::new(1000).with_style(style).with_message("loading");
    while !flight.streamer.is_settled() {
        flight.frame(course.at(0.0));
        let status = flight.streamer.status();
        progress.set_position((1000.0 * status.progress) as u64);
        cover = cover.or(status.is_covered.then(|| start.elapsed()));
        full_view = full_view.or(status.is_detailed.then(|| start.elapsed()));
    }
    let (loaded, triangles) = (start.elapsed(), flight.screen.triangles());

    progress.set_message("flying");
    let (mut frames, mut holes, mut over_ground, mut over_finest) = (0, 0, 0_u32, 0_u32);
    loop {
        let flown = (flight.next_frame - start).saturating_sub(loaded).as_secs_f64().min(seconds);
        flight.frame(course.at(speed * flown));
        holes += flight.screen.count_holes(&flight.streamer, flight.position, frames);
        if let Some(level) = flight.screen.level_under(&flight.streamer, flight.position) {
            (over_ground, over_finest) = (over_ground + 1, over_finest + u32::from(level == 0));
        }
        frames += 1;
        progress.set_position((1000.0 * flown / seconds) as u64);
        if flown >= seconds {
            break progress.finish_and_clear();
        }
    }

    if flight.screen.probes == 0 {
        say("warning: no probe fell on ground, so holes were not tested; `--from` starts elsewhere");
    }

    flight.update_times.sort();
    let ms = |time: Duration| words::rounded(time.as_secs_f64() * 1e3, 1000.0);
    let update_ms =
        |share: f64| ms(flight.update_times[((flight.update_times.len() - 1) as f64 * share).round() as usize]);
    let [cover, full_view] = [cover, full_view].map(|time| time.map(ms));
    let finest_share = f64::from(over_finest) / f64::from(over_ground.max(1));
    let (peak, streamed) = (flight.peak_bytes, flight.streamer.status().peak_bytes);
    if json {
        let report = json!({
            "holes": holes,
            "probes": flight.screen.probes,
            "cover_ms": cover,
            "full_view_ms": full_view,
            "loaded_ms": ms(loaded),
            "update_p99_ms": update_ms(0.99),
            "update_max_ms": update_ms(1.0),
            "finest_share": words::rounded(finest_share, 1e4),
            "peak_bytes": peak,
            "streamer_peak_bytes": streamed,
            "estimated_bytes": estimate.chunk_bytes as u64,
            "triangles": triangles,
            "pieces": flight.screen.prepared,
            "frames": frames,
            "metres": speed * seconds,
        });
        return Ok(writeln!(out, "{report}")?);
    }
    let [peak, streamed, estimate] = [peak as f64, streamed as f64, estimate.chunk_bytes].map(words::bytes);
    let [cover, full_view] = [cover, full_view].map(|ms| ms.map_or("never".into(), |ms| format!("in {ms:.0} ms")));
    writeln!(out, "first view     coarse {cover}, fully detailed {full_view}, with props in {:.0} ms", ms(loaded))?;
    writeln!(out, "triangles      {}", words::count(triangles as f64))?;
    writeln!(out, "flight         {} at {speed} m/s, {frames} frames", words::length(speed * seconds))?;
    writeln!(out, "holes          {holes} in {} probes", flight.screen.probes)?;
    writeln!(out, "finest level   under the viewer in {:.1}% of frames", 100.0 * finest_share)?;
    writeln!(out, "update         {} ms at the 99th percentile, {} ms at most", update_ms(0.99), update_ms(1.0))?;
    Ok(writeln!(out, "peak memory    {peak}; the streamer held {streamed}, estimated at {estimate}")?)
}

impl Flight {
    /// Waits for the frame's turn, and streams for a place.
    fn frame(&mut self, at: DVec2) {
        std::thread::sleep(self.next_frame.saturating_duration_since(Instant::now()));
        self.next_frame = (self.next_frame + FRAME).max(Instant::now());
        let height = self.streamer.world().height(at.x, at.y).map_or(self.position.y, |ground| ground + ALTITUDE);
        self.position = DVec3::new(at.x, height, at.y);

        let (start, mut events) = (Instant::now(), Vec::new());
        self.streamer.update(&[Viewer::at(self.position)]);
        while let Some(event) = self.streamer.poll() {
            if let landwright::stream::Event::Prepare(piece) = &event {
                self.streamer.acknowledge(piece.id);
            }
            events.push(event);
        }
        self.update_times.push(start.elapsed());
        events.into_iter().for_each(|event| self.screen.apply(event));
        self.peak_bytes = self.peak_bytes.max(memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem));
    }
}

/// A straight line, which turns back like a ball at the sides of an area.
struct Course {
    area: Rect,
    start: DVec2,
}

impl Course {
    fn new(world: &World, start: Option<DVec2>) -> Self {
        let extent = world.field().extent();
        let whole = if extent.is_finite() { extent } else { Rect::around(DVec2::ZERO, landwright::MAX_COORDINATE) };
        let start = start.unwrap_or(whole.min.midpoint(whole.max));
        Self { area: whole.padded(-0.1 * whole.size().min_element()).union(Rect::around(start, 1e-3)), start }
    }

    fn at(&self, metres: f64) -> DVec2 {
        let (size, along) = (self.area.size(), self.start - self.area.min + HEADING * metres);
        self.area.max - (along.rem_euclid(2.0 * size) - size).abs()
    }
}
