//! A fixed flight over 100,000 trees with an 8 km view, and what its frames cost.
//!
//! `cargo run --release -p landwright-render --example flight [KEY=VALUE]...`

use std::time::{Duration, Instant};

use landwright::stream::Streamer;
use landwright::{DVec3, Example, Override};
use landwright_render::{Camera, Headless, Options};

const SIZE: [u32; 2] = [1920, 1080];
const FRAMES: u32 = 24;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// It skims the edge of a wood towards mountains, at 150 m/s.
const START: DVec3 = DVec3::new(815.0, 52.0, -110.0);
const STEP: DVec3 = DVec3::new(-0.35, -0.25, -2.45);

/// These thin the example's woods to the count.
const WOODS: [&str; 2] = ["scatter.0.density=15.2", "scatter.1.density=20.2"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let overrides = WOODS
        .map(String::from)
        .into_iter()
        .chain(std::env::args().skip(1))
        .map(|text| text.parse())
        .collect::<Result<Vec<Override>, _>>()?;
    let mut streamer = Streamer::new(Example::Endless.draft().open(&overrides)?)?;
    let camera_at = |frame: u32| Camera::looking(START + STEP * f64::from(frame), START + STEP * 1000.0);
    let headless = Headless::new()?;
    let (mut renderer, target) = (headless.renderer(&streamer, Options::default())?, headless.target(SIZE)?);
    renderer.settle(&mut streamer, &camera_at(0), |_| {})?;
    renderer.draw(&camera_at(0), &target);
    headless.wait()?;

    let mut frames = Vec::new();
    for frame in 1..=FRAMES {
        let (camera, start) = (camera_at(frame), Instant::now());
        streamer.update(&[camera.viewer()]);
        renderer.update(&mut streamer, |_| {})?;
        renderer.set_time((FRAME * frame).as_secs_f64());
        let stats = renderer.draw(&camera, &target);
        let recorded = start.elapsed();
        headless.wait()?;
        frames.push((stats, [start.elapsed(), recorded].map(|time| 1e3 * time.as_secs_f64())));
        std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }

    let adapter = headless.adapter();
    println!("{} ({}), {} × {}, {FRAMES} frames", adapter.name, adapter.driver_info, SIZE[0], SIZE[1]);
    println!("{:<28}{:>12}{:>12}", "", "median", "most");
    let row = |name: &str, decimals: usize, of: fn(&(landwright_render::Stats, [f64; 2])) -> f64| {
        let mut values: Vec<_> = frames.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        println!("{name:<28}{:>12.decimals$}{:>12.decimals$}", values[values.len() / 2], values[values.len() - 1]);
    };
    row("frame, ms", 1, |(_, times)| times[0]);
    row("  update and record, ms", 2, |(_, times)| times[1]);
    row("triangles", 0, |(stats, _)| stats.triangles as f64);
    row("draw calls", 0, |(stats, _)| stats.draw_calls.into());
    row("  meshes in those", 0, |(stats, _)| stats.meshes.into());
    row("chunks in view", 0, |(stats, _)| stats.chunks.into());
    row("props loaded", 0, |(stats, _)| stats.props.into());
    row("uploaded, MB", 2, |(stats, _)| stats.uploaded_bytes as f64 / 1e6);
    row("pools, MB", 0, |(stats, _)| stats.pool_bytes as f64 / 1e6);
    Ok(())
}
