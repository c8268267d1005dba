//! The renderer, and how it follows a streamer.

mod draw;

use glam::{DVec3, Vec3Swizzles};
use landwright::stream::{Content, Event, Piece, Revision, Streamer};
use landwright::{Settings, World};
use rustc_hash::FxHashSet;

use crate::clipmaps::{Clipmaps, Uses};
use crate::gpu::{Gpu, Pipelines, Scratch};
use crate::grass::Grass;
use crate::ground::Chunks;
use crate::materials::GroundTextures;
use crate::props::{Models, Props};
use crate::shaders::Variant;
use crate::shadows::Shadows;
use crate::{Camera, Error, Options, Stats};

/// Draws one streamer's world for one camera at a time.
///
/// It must be given every event of that streamer from the first, through [`Renderer::update`] or [`Renderer::settle`].
pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    options: Options,
    /// The state of the streamer that all below was made for.
    world: World,
    revision: Revision,
    textures: GroundTextures,
    models: Models,
    chunks: Chunks,
    props: Props,
    clipmaps: Clipmaps,
    shadows: Shadows,
    grass: Grass,
    fixtures: draw::Fixtures,
    pipelines: Option<(Variant, Pipelines)>,
    targets: Option<draw::Targets>,
    scratch: Scratch,
    seconds: f64,
    /// The last that was finite.
    camera: Camera,
    /// What has been done towards the next frame.
    stats: Stats,
}

impl Renderer {
    /// Generates and loads the world's textures and models. It will draw into textures of `format`.
    ///
    /// The device needs wgpu's default limits, and no feature.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
        streamer: &Streamer,
        options: Options,
    ) -> Result<Self, Error> {
        options.check()?;
        let (gpu, world) = (Gpu { device: device.clone(), queue: queue.clone() }, streamer.world().clone());
        let (textures, models) = assets(&gpu, &world, &options)?;
        Ok(Self {
            format,
            revision: streamer.revision(),
            textures,
            models,
            chunks: Chunks::default(),
            props: Props::new(&gpu),
            clipmaps: Clipmaps::new(&gpu, &world, Uses::new(world.settings(), options.view)),
            shadows: Shadows::new(&gpu, &options),
            grass: Grass::new(&gpu),
            fixtures: draw::Fixtures::new(&gpu)?,
            pipelines: None,
            targets: None,
            scratch: Scratch::default(),
            seconds: 0.0,
            camera: Camera::looking(DVec3::ZERO, DVec3::NEG_Z),
            stats: Stats::default(),
            options,
            world,
            gpu,
        })
    }

    /// How well it draws.
    pub fn options(&self) -> Options {
        self.options
    }

    /// Takes other options from the next frame on, or refuses them and changes nothing.
    pub fn set_options(&mut self, options: Options) -> Result<(), Error> {
        options.check()?;
        if options.texture_size != self.options.texture_size {
            (self.textures, self.models) = assets(&self.gpu, &self.world, &options)?;
        }
        let uses = Uses::new(self.world.settings(), options.view);
        if uses != self.clipmaps.uses || options.texture_size != self.options.texture_size {
            self.clipmaps = Clipmaps::new(&self.gpu, &self.world, uses);
        }
        if (options.shadows, options.shadow_size) != (self.options.shadows, self.options.shadow_size) {
            self.shadows = Shadows::new(&self.gpu, &options);
        }
        self.options = options;
        Ok(())
    }

    /// Sets the clock by which water, grass and clouds move.
    pub fn set_time(&mut self, seconds: f64) {
        self.seconds = if seconds.is_finite() { seconds } else { self.seconds };
    }

    /// Polls the streamer until [`Options::upload_bytes`] have been sent. Call it once a frame, after [`Streamer::update`].
    ///
    /// `on_event` sees each event too, for colliders and problems. A piece is acknowledged when it returns.
    /// An error means that the streamer has a new world whose textures or models cannot be read.
    pub fn update(&mut self, streamer: &mut Streamer, mut on_event: impl FnMut(&Event)) -> Result<(), Error> {
        self.follow(streamer)?;
        let mut sent = 0;
        while let Some(event) = (sent < self.options.upload_bytes.max(1)).then(|| streamer.poll()).flatten() {
            sent += self.take(&event);
            on_event(&event);
            if let Event::Prepare(piece) = event {
                streamer.acknowledge(piece.id);
            }
        }
        Ok(())
    }

    /// Works and waits until the next frame from a camera will be complete, as a loading screen would.
    pub fn settle(
        &mut self,
        streamer: &mut Streamer,
        camera: &Camera,
        mut on_event: impl FnMut(&Event),
    ) -> Result<(), Error> {
        self.follow(streamer)?;
        let mut events = Vec::new();
        streamer.settle(&[camera.viewer()], |event| events.push(event));
        let dropped = |event: &Event| if let Event::Drop(id) = event { Some(*id) } else { None };
        let dropped: FxHashSet<_> = events.iter().filter_map(dropped).collect();
        for event in &events {
            // Coarse ground that only stood in is never seen.
            if !matches!(event, Event::Prepare(piece) if dropped.contains(&piece.id)) {
                self.take(event);
            }
            on_event(event);
        }
        let eye = self.accept(camera).eye;
        self.clipmaps.follow(&self.gpu, eye.xz(), None, &mut self.stats);
        self.shadows.forget();
        self.grass.survey = Default::default();
        Ok(())
    }

    /// Catches up with the streamer's edits, settings and world.
    fn follow(&mut self, streamer: &Streamer) -> Result<(), Error> {
        let (world, old) = (streamer.world(), &self.world);
        if streamer.revision() == self.revision && world.settings() == old.settings() {
            return Ok(());
        }
        let has_same_models = world.has_props() == old.has_props()
            && (std::ptr::eq(world.models(), old.models()) || world.models() == old.models());
        let has_same_assets = has_same_models && world.materials() == old.materials();
        if !has_same_assets {
            (self.textures, self.models) = assets(&self.gpu, world, &self.options)?;
        }
        if !has_same_models {
            self.props = Props::new(&self.gpu);
        }
        let images = |world: &World| {
            let Settings { clipmaps, detail, lod, .. } = world.settings();
            (*clipmaps, detail.distance, detail.scale, detail.height_blend, lod.view_distance)
        };
        match streamer.edits_since(self.revision).filter(|_| has_same_assets && images(world) == images(old)) {
            Some(changes) => self.clipmaps.edit(world, changes),
            None => self.clipmaps = Clipmaps::new(&self.gpu, world, Uses::new(world.settings(), self.options.view)),
        }
        if !has_same_assets || world.settings().lod != old.settings().lod {
            self.shadows.forget();
        }
        if !has_same_assets || world.settings().detail != old.settings().detail {
            self.grass.survey = Default::default();
        }
        (self.world, self.revision) = (world.clone(), streamer.revision());
        Ok(())
    }

    /// Returns how many bytes it uploaded.
    fn take(&mut self, event: &Event) -> usize {
        let Self { gpu, chunks, props, models, .. } = self;
        let mut bytes = 0;
        match event {
            Event::Prepare(Piece { id, content }) => {
                bytes = match content {
                    Content::Ground(ground) => chunks.add(gpu, *id, ground, self.world.materials()),
                    Content::Props(tile) => props.add(gpu, *id, tile, false, models),
                    Content::Forest(tile) => props.add(gpu, *id, tile, true, models),
                    Content::Collider(_) => 0,
                };
            }
            Event::Commit { show, hide } => {
                let switches = || show.iter().map(|id| (*id, true)).chain(hide.iter().map(|id| (*id, false)));
                let mut changed: Vec<_> =
                    switches().filter_map(|(id, is_shown)| chunks.set_shown(id, is_shown)).collect();
                self.grass.survey.spoil(&changed);
                changed.extend(switches().filter_map(|(id, is_shown)| props.set_shown(id, is_shown)));
                self.shadows.spoil(&changed);
            }
            Event::Drop(id) => {
                chunks.remove(*id);
                props.remove(*id);
            }
            Event::Problem(_) => {}
        }
        self.stats.uploaded_bytes += bytes;
        bytes
    }

    /// As in the streamer, one bad frame spoils nothing.
    fn accept(&mut self, camera: &Camera) -> Camera {
        let is_valid = camera.eye.abs().cmplt(DVec3::splat(1e12)).all() && camera.field_of_view.is_finite();
        self.camera = if is_valid { *camera } else { self.camera };
        self.camera
    }
}

fn assets(gpu: &Gpu, world: &World, options: &Options) -> Result<(GroundTextures, Models), Error> {
    let side = options.texture_size;
    let (textures, models) =
        rayon::join(|| GroundTextures::new(gpu, world.materials(), side), || Models::new(gpu, world, side));
    Ok((textures?, models?))
}
