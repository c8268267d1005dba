//! One frame, pass by pass.

use glam::{Vec3, Vec3Swizzles};
use wgpu::{AddressMode, FilterMode, TextureFormat, TextureUsages};

use super::Renderer;
use crate::camera::Sight;
use crate::frame::Frame;
use crate::gpu::{Bound, DEPTH_FORMAT, Gpu, Image, Recorder, Target};
use crate::ground::Style;
use crate::shaders::Variant;
use crate::{Camera, DebugView, Error, Stats, materials};

/// What is the same for every world.
pub struct Fixtures {
    /// Repeating and anisotropic, clamped, and repeating.
    samplers: [wgpu::Sampler; 3],
    comparer: wgpu::Sampler,
    noises: Image,
}

/// What the scene is drawn into, before water and tone mapping.
pub struct Targets {
    shape: ([u32; 2], u32),
    colour: Image,
    /// Resolved into `colour`, with anti-aliasing.
    samples: Option<Target>,
    depth: Target,
}

impl Fixtures {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let sampler = |mode, anisotropy_clamp, compare| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp,
                compare,
                ..Default::default()
            })
        };
        // In software, anisotropic filtering makes a frame take minutes.
        let anisotropy = if gpu.is_software() { 1 } else { 4 };
        let (repeat, clamp) = (AddressMode::Repeat, AddressMode::ClampToEdge);
        Ok(Self {
            samplers: [sampler(repeat, anisotropy, None), sampler(clamp, 1, None), sampler(repeat, 1, None)],
            comparer: sampler(clamp, 1, Some(wgpu::CompareFunction::GreaterEqual)),
            noises: materials::noises(gpu)?,
        })
    }
}

impl Targets {
    fn new(gpu: &Gpu, size @ [width, height]: [u32; 2], samples: u32) -> Self {
        let format = Renderer::SCENE_FORMAT;
        Self {
            shape: (size, samples),
            colour: Image::new(gpu, "scene", format, [width, height, 1], 1),
            samples: (samples > 1).then(|| Target::new(gpu, "scene", format, size, samples, TextureUsages::empty())),
            depth: Target::new(gpu, "scene depth", DEPTH_FORMAT, size, samples, TextureUsages::TEXTURE_BINDING),
        }
    }
}

impl Renderer {
    /// The colour target of the pass that [`Renderer::draw_with`] lends. It holds linear light.
    pub const SCENE_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
    /// Its depth target. Nearer is greater.
    pub const DEPTH_FORMAT: TextureFormat = DEPTH_FORMAT;

    /// Draws a frame over the whole of a texture that has one sample, and submits it to the queue.
    /// A camera that is not finite stays where it was.
    pub fn draw(&mut self, camera: &Camera, target: &wgpu::TextureView) -> Stats {
        self.draw_with(camera, target, |_| {})
    }

    /// As [`Renderer::draw`], and lends you the scene's pass to draw your own things among the terrain, before
    /// water and tone mapping. It has [`Options::samples`](crate::Options::samples); project with [`Camera::clip_from_local`].
    pub fn draw_with(
        &mut self,
        camera: &Camera,
        target: &wgpu::TextureView,
        own: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Stats {
        let camera = self.accept(camera);
        let Self { gpu, options, world, textures, models, chunks, props, clipmaps, shadows, grass, fixtures, .. } =
            self;
        let (size, eye, settings) =
            ([target.texture().width(), target.texture().height()], camera.eye, world.settings());
        let (sight, focal) = (Sight::new(eye, camera.clip_from_local(size), Vec3::ZERO), camera.focal(size[1]));
        let (ranges, is_shaded) = (settings.ranges(), options.view == DebugView::Shaded);

        let mut stats = std::mem::take(&mut self.stats);
        (stats.props, stats.pool_bytes) = (props.count(), chunks.bytes() + props.bytes());
        let mut frame = Frame::new(settings, &sight, focal, self.seconds);
        frame.lamp = options.lamp.into();
        clipmaps.follow(gpu, eye.xz(), Some(options.upload_bytes), &mut stats);
        let patches = clipmaps.plan(eye.xz(), &mut frame, &mut stats);
        let surveys = shadows.plan(settings, options, eye, &mut frame);
        let is_turf_due = is_shaded && grass.plan(chunks, &ranges, eye, &mut frame);
        props.plan(models, &ranges, eye, focal);

        let variant = Variant::new(options, clipmaps.uses, self.format);
        self.pipelines.take_if(|(own, _)| *own != variant);
        self.targets.take_if(|targets| targets.shape != (size, options.samples()));
        let (_, pipelines) = self.pipelines.get_or_insert_with(|| (variant, variant.pipelines(gpu)));
        let targets = self.targets.get_or_insert_with(|| Targets::new(gpu, size, options.samples()));
        let mut recorder = Recorder::new(gpu, pipelines, &mut self.scratch, stats);

        let frame = recorder.upload(&[frame]);
        let material_table = recorder.upload(&textures.table(world.materials(), settings.detail.scale));
        let (chunk_table, tile_table) =
            (recorder.upload(&chunks.table(eye, &ranges)), recorder.upload(&props.table(eye)));
        let (model_table, prop_textures) = (models.table.clone(), models.textures.clone());
        let scene_with = |portraits: &[Image; 2]| {
            let [repeating, clamped, smooth] = fixtures.samplers.each_ref().map(Bound::Sampler);
            let [ground, props, portraits] =
                [&textures.images, &prop_textures, portraits].map(|pair| pair.each_ref().map(Image::bound));
            let sheets = [&clipmaps.detail_sheet, &clipmaps.macro_sheets].map(|sheets| sheets.image.bound());
            let groups: [&[Bound]; _] = [
                &[Bound::Uniform(&frame), repeating, clamped, smooth, Bound::Storage(&material_table)],
                &ground,
                &[fixtures.noises.bound(), Bound::Storage(&model_table)],
                &props,
                &portraits,
                &[Bound::Storage(&chunk_table), Bound::Storage(&tile_table)],
                &sheets,
            ];
            gpu.group(&groups.concat())
        };
        // While the portraits are drawn, other textures take their place in the group.
        let portraits = models
            .portraits
            .take()
            .unwrap_or_else(|| models.draw_portraits(&mut recorder, &scene_with(&prop_textures)));
        let scene = scene_with(models.portraits.insert(portraits));

        clipmaps.draw(&mut recorder, &scene, &patches);
        for survey in surveys {
            shadows.draw(&mut recorder, &scene, eye, survey, |pass, sight| {
                chunks.draw(pass, sight, Style::Depth);
                props.draw_meshes(pass, sight, models);
                props.draw_impostors(pass, sight);
            });
        }
        if is_turf_due {
            grass.draw_turf(&mut recorder, &scene, chunks, eye);
        }
        let [colours, normals] = clipmaps.detail.each_ref().map(Image::bound);
        let drawn = gpu.group(&[
            shadows.cascades.bound(),
            Bound::Comparer(&fixtures.comparer),
            shadows.cover.bound(),
            colours,
            normals,
        ]);

        let colour = targets.colour.target(0, 0);
        let (first, resolved) =
            (targets.samples.as_ref().unwrap_or(&colour), targets.samples.as_ref().map(|_| &colour));
        let mut pass = recorder.pass("scene", std::slice::from_ref(first), Some(&targets.depth), resolved);
        pass.look(&sight, &scene);
        pass.bind(2, &drawn);
        if is_shaded {
            grass.draw(&mut pass, &sight);
            props.draw_meshes(&mut pass, &sight, models);
        }
        chunks.draw(
            &mut pass,
            &sight,
            if options.view == DebugView::Wireframe { Style::Wireframe } else { Style::Shaded },
        );
        if is_shaded {
            props.draw_impostors(&mut pass, &sight);
            pass.cover("sky_fragment", false);
        }
        own(&mut pass.raw);
        drop(pass);

        let mut pass = recorder.pass("water", &[Target { view: target.clone(), format: self.format }], None, None);
        pass.look(&sight, &scene);
        pass.bind(2, &drawn);
        pass.bind(3, &gpu.group(&[targets.colour.bound(), Bound::Single(&targets.depth.view)]));
        pass.cover("finish_fragment", true);
        drop(pass);
        recorder.submit()
    }
}
