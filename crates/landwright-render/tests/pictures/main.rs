//! What the renderer draws. Each test fails if there is no adapter.

mod clipmaps;
mod feeding;
mod levels;
mod materials;
mod props;
mod settings;

use std::sync::LazyLock;

use landwright::stream::{Event, Streamer};
use landwright::{DVec3, MemoryFiles, Override, World};
use landwright_render::{Camera, DebugView, Headless, Options, Renderer, Stats};

const SIZE: [u32; 2] = [320, 180];

static HEADLESS: LazyLock<Headless> = LazyLock::new(|| Headless::new().unwrap_or_else(|error| panic!("{error}")));

/// Hills with overhangs, painted by height, slope and patches.
const HILLS: &str = r#"
    lod.view_distance = 900
    layer = [
        { kind = "noise", wavelength = 140, amplitude = 34, octaves = 6 },
        { kind = "overhangs", wavelength = 22, amplitude = 7, mask.noise.wavelength = 120 },
        { kind = "paint", material = "sand", mask.noise = { wavelength = 45, seed = 3, threshold = 0.15 } },
        { kind = "paint", material = "snow", min_altitude = 15, wobble = 5 },
        { kind = "paint", material = "rock", min_slope = 40 },
    ]"#;

fn world_with(text: &str, overrides: &[&str], files: &[(&str, Vec<u8>)]) -> World {
    let mut all = MemoryFiles::default();
    all.0.insert("world.toml".into(), format!("format = 1\n{text}").into_bytes());
    all.0.extend(files.iter().map(|(name, bytes)| ((*name).into(), bytes.clone())));
    let overrides: Vec<Override> = overrides.iter().map(|text| text.parse().unwrap()).collect();
    World::load(&all, &overrides).unwrap_or_else(|error| panic!("{error}"))
}

fn world(text: &str, overrides: &[&str]) -> World {
    world_with(text, overrides, &[])
}

fn camera(eye: [f64; 3], at: [f64; 3]) -> Camera {
    Camera::looking(eye.into(), at.into())
}

fn png(side: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(side, side, |x, y| pixel(x, y).into())
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn no_problem(event: &Event) {
    assert!(!matches!(event, Event::Problem(_)), "{event:?}");
}

/// A world that is streamed and drawn.
struct Studio {
    streamer: Streamer,
    renderer: Renderer,
}

impl Studio {
    fn new(world: World, view: DebugView) -> Self {
        let (streamer, mut options) = (Streamer::with_threads(world, 1).unwrap(), Options::default());
        (options.view, options.shadow_size, options.antialiasing) = (view, 512, false);
        Self { renderer: HEADLESS.renderer(&streamer, options).unwrap(), streamer }
    }

    fn options(&mut self, change: impl FnOnce(&mut Options)) -> &mut Self {
        let mut options = self.renderer.options();
        change(&mut options);
        self.renderer.set_options(options).unwrap();
        self
    }

    fn settings(&mut self, change: impl FnOnce(&mut landwright::Settings)) -> &mut Self {
        let mut settings = self.streamer.world().settings().clone();
        change(&mut settings);
        self.streamer.set_settings(settings).unwrap();
        self
    }

    /// Draws what is loaded.
    fn draw(&mut self, camera: &Camera) -> Picture {
        let (pixels, stats) = HEADLESS.picture(&mut self.renderer, camera, SIZE).unwrap();
        Picture { pixels, stats, camera: *camera }
    }

    /// Loads everything first.
    fn shoot(&mut self, camera: &Camera) -> Picture {
        self.renderer.settle(&mut self.streamer, camera, no_problem).unwrap();
        self.draw(camera)
    }

    /// One turn of a game's loop.
    fn play(&mut self, camera: &Camera) -> Picture {
        self.streamer.update(&[camera.viewer()]);
        self.renderer.update(&mut self.streamer, no_problem).unwrap();
        self.draw(camera)
    }
}

struct Picture {
    pixels: Vec<[u8; 3]>,
    stats: Stats,
    camera: Camera,
}

impl Picture {
    /// The column and row in which a point shows.
    fn place_of(&self, point: impl Into<DVec3>) -> [usize; 2] {
        let at = self.camera.clip_from_local(SIZE).project_point3((point.into() - self.camera.eye).as_vec3());
        assert!(at.x.abs() < 1.0 && at.y.abs() < 1.0 && at.z > 0.0, "the point is out of view: {at}");
        [(0.5 + at.x / 2.0) * SIZE[0] as f32, (0.5 - at.y / 2.0) * SIZE[1] as f32].map(|pixels| pixels as usize)
    }

    fn at(&self, point: impl Into<DVec3>) -> [u8; 3] {
        let [column, row] = self.place_of(point);
        self.pixels[row * SIZE[0] as usize + column]
    }

    /// The pixels within `reach` of a point.
    fn around(&self, point: impl Into<DVec3>, reach: usize) -> Vec<[u8; 3]> {
        let [column, row] = self.place_of(point);
        let rows = self.pixels.chunks(SIZE[0] as usize).take(row + reach + 1).skip(row.saturating_sub(reach));
        rows.flat_map(|row| row.iter().take(column + reach + 1).skip(column.saturating_sub(reach))).copied().collect()
    }

    fn background(&self) -> usize {
        self.pixels.iter().filter(|pixel| **pixel == [0; 3]).count()
    }
}

/// For each pixel, the most that any channel differs.
fn differences<'a>(a: &'a [[u8; 3]], b: &'a [[u8; 3]]) -> impl Iterator<Item = u8> {
    a.iter().zip(b).map(|(a, b)| (0..3).fold(0, |most, channel| a[channel].abs_diff(b[channel]).max(most)))
}

fn mean_difference(a: &[[u8; 3]], b: &[[u8; 3]]) -> f64 {
    differences(a, b).map(f64::from).sum::<f64>() / a.len() as f64
}

fn count_differing(a: &Picture, b: &Picture, by_over: u8) -> usize {
    differences(&a.pixels, &b.pixels).filter(|own| *own > by_over).count()
}

fn brightness(pixels: &[[u8; 3]]) -> f64 {
    pixels.as_flattened().iter().copied().map(f64::from).sum::<f64>() / (3 * pixels.len()) as f64
}

/// How much neighbouring pixels differ.
fn grain(pixels: &[[u8; 3]]) -> f64 {
    mean_difference(&pixels[1..], pixels)
}

fn assert_near(found: [u8; 3], wanted: [u8; 3], tolerance: u8) {
    assert!(differences(&[found], &[wanted]).all(|own| own <= tolerance), "{found:?} is not {wanted:?}");
}
