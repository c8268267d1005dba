//! `render`.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use landwright::stream::{Event, Problem, Streamer};
use landwright::{DVec3, Error, Override, World};
use landwright_cli::{Failure, WorldArgument, check_picture_path, number_within, point, say};
use landwright_render::{Camera, DebugView, Headless, Options};

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    world: WorldArgument,
    /// The picture to write
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// Where the camera is [default: a good view]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point, requires = "look")]
    eye: Option<DVec3>,
    /// The point in the middle of the picture
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point, requires = "eye")]
    look: Option<DVec3>,
    /// Pixels across and down
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    size: [u32; 2],
    /// Degrees from the picture's bottom to its top
    #[arg(long, value_name = "DEGREES", default_value_t = 50.0, allow_hyphen_values = true, value_parser = number_within(1.0..=170.0))]
    fov: f64,
    /// The finished picture, or a debug view
    #[arg(long, default_value = "shaded", ignore_case = true, value_parser = view())]
    view: DebugView,
    /// Leave these out, with commas between them
    #[arg(long, value_name = "EFFECTS", value_delimiter = ',', ignore_case = true)]
    without: Vec<Effect>,
    /// Shrink larger textures to this side, a power of two
    #[arg(long, value_name = "N", default_value_t = Options::default().texture_size)]
    texture_size: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Effect {
    Antialiasing,
    Shadows,
    Occlusion,
    Lamp,
}

struct Drawing {
    pixels: Vec<[u8; 3]>,
    adapter: String,
    /// The first thing that kept ground from loading.
    problem: Option<Problem>,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = landwright_cli::size(text)
        .ok()
        .filter(|sides| sides.iter().all(|side| (1..=Headless::MAX_SIDE.into()).contains(side)));
    sides
        .map(|sides| sides.map(|side| side as u32))
        .ok_or(format!("expected pixels such as 1280x720, from 1 to {} each", Headless::MAX_SIDE))
}

fn view() -> impl TypedValueParser<Value = DebugView> {
    let named =
        |name: String| DebugView::ALL.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name)).map(|(_, view)| *view);
    PossibleValuesParser::new(DebugView::ALL.iter().map(|(name, _)| *name))
        .map(move |name| named(name).unwrap_or_default())
}

pub fn run(arguments: Render, overrides: &[Override], out: &mut dyn Write) -> Result<(), Failure> {
    let Render { world: source, output, size, .. } = &arguments;
    let world = source.open_with_ground(overrides)?;
    check_picture_path(output, &world)?;
    let camera = Camera { field_of_view: arguments.fov as f32, ..arguments.camera(&world)? };
    let mut streamer = source.stream(world)?;
    let Drawing { pixels, adapter, problem } =
        draw(&arguments, &mut streamer, &camera).map_err(|error| Failure::Other(error.to_string()))?;
    if let Some(problem) = problem {
        return Err(Error::refused(&source.world, landwright_export::unfinished(&problem)).into());
    }
    landwright_export::stage_png(output, *size, &pixels)?.publish()?;
    say(format_args!("drew {} × {} pixels on {adapter}", size[0], size[1]));
    Ok(writeln!(out, "{}", output.display())?)
}

fn draw(arguments: &Render, streamer: &mut Streamer, camera: &Camera) -> Result<Drawing, landwright_render::Error> {
    // The ground loads while the adapter starts and the textures are made.
    streamer.update(&[camera.viewer()]);
    let headless = Headless::new()?;
    let (mut renderer, mut problem) = (headless.renderer(streamer, arguments.options())?, None);
    renderer.settle(streamer, camera, |event| {
        if let Event::Problem(found) = event {
            problem.get_or_insert_with(|| found.clone());
        }
    })?;
    let (pixels, stats) = headless.picture(&mut renderer, camera, arguments.size)?;
    if stats.chunks == 0 {
        say("note: no ground is in view; leave out --eye and --look to have a view chosen");
    }
    Ok(Drawing { pixels, adapter: headless.adapter().name.clone(), problem })
}

impl Render {
    fn camera(&self, world: &World) -> Result<Camera, Failure> {
        let Some((eye, look)) = self.eye.zip(self.look) else {
            let chosen = Camera::overlooking(world);
            // Rounded first, so that the flags that are printed give this very picture.
            let (eye, look) =
                ((chosen.eye * 10.0).round() / 10.0, (chosen.eye + 1000.0 * chosen.direction.as_dvec3()).round());
            say(format_args!(
                "note: the view is --eye {},{},{} --look {},{},{}",
                eye.x, eye.y, eye.z, look.x, look.y, look.z
            ));
            return Ok(Camera::looking(eye, look));
        };
        if eye == look {
            return Err(Failure::Other(
                "--eye and --look are the same point, so there is no direction to look in".into(),
            ));
        }
        let reach = world.settings().lod.view_distance;
        if world.height(eye.x, eye.z).is_some_and(|top| eye.y - top > 0.7 * reach) {
            say(format_args!(
                "note: from this high the ground is lost in haze, since `lod.view_distance` is {reach} m"
            ));
        }
        // Rays meet only ground that faces them, so from inside rock the first one that shows from above is the one overhead.
        if let Some(top) = world.height(eye.x, eye.z).filter(|top| *top > eye.y) {
            let ceiling = world.raycast(eye, DVec3::Y, top - eye.y).map(|hit| hit.position.y);
            let floor = world.raycast(eye.with_y(ceiling.unwrap_or(top + 1.0)), DVec3::NEG_Y, f64::INFINITY);
            if let Some(floor) = floor.filter(|floor| floor.position.y > eye.y) {
                say(format_args!(
                    "note: the eye is inside the ground, whose surface is at y = {:.1}",
                    floor.position.y
                ));
            }
        }
        Ok(Camera::looking(eye, look))
    }

    fn options(&self) -> Options {
        let (mut options, has) = (Options::default(), |effect| !self.without.contains(&effect));
        (options.view, options.texture_size) = (self.view, self.texture_size);
        (options.antialiasing, options.shadows) = (has(Effect::Antialiasing), has(Effect::Shadows));
        (options.occlusion, options.lamp) = (has(Effect::Occlusion), has(Effect::Lamp));
        options
    }
}
