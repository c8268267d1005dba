//! The renderer in a game's loop.

use landwright::sculpt::{Command, Sculptor, Shape};
use landwright::stream::Content;
use landwright_render::wgpu;

use super::*;

#[test]
fn uploads_keep_to_their_limit_and_end_in_the_settled_picture() {
    const LIMIT: usize = 1 << 20;
    let (mut studio, camera) =
        (Studio::new(world(HILLS, &[]), DebugView::Chunks), camera([0.0, 24.0, 0.0], [200.0, 0.0, 0.0]));
    studio.options(|options| options.upload_bytes = LIMIT);
    let (mut colliders, mut full_frames) = (0, 0);
    loop {
        studio.streamer.update(&[camera.viewer()]);
        std::iter::from_fn(|| studio.streamer.jobs().take()).for_each(|job| job.run());
        let count = |event: &Event| {
            colliders +=
                usize::from(matches!(event, Event::Prepare(piece) if matches!(piece.content, Content::Collider(_))))
        };
        studio.renderer.update(&mut studio.streamer, count).unwrap();
        let uploaded = studio.draw(&camera).stats.uploaded_bytes;
        assert!(uploaded < LIMIT + 500_000, "{uploaded} is more than the limit and one chunk");
        full_frames += usize::from(uploaded >= LIMIT);
        if studio.streamer.is_settled() {
            break;
        }
    }
    assert!(full_frames > 10, "{full_frames}");
    assert!(colliders > 0, "the game must see the events too");
    let settled = Studio::new(world(HILLS, &[]), DebugView::Chunks).shoot(&camera);
    assert_eq!(count_differing(&studio.draw(&camera), &settled, 0), 0);
}

#[test]
fn pools_are_reused_and_what_is_out_of_view_is_not_drawn() {
    let mut studio = Studio::new(world(HILLS, &[]), DebugView::Levels);
    let at = |x: f64, field_of_view| Camera { field_of_view, ..camera([x, 60.0, 0.0], [x + 100.0, 40.0, 0.0]) };
    let (wide, narrow) = (studio.shoot(&at(0.0, 100.0)).stats, studio.draw(&at(0.0, 15.0)).stats);
    assert!(
        narrow.chunks * 3 < wide.chunks && narrow.triangles * 3 < wide.triangles && wide.draw_calls < 10,
        "{wide:?}, {narrow:?}"
    );
    let later: Vec<_> = (1..8).map(|jump| studio.shoot(&at(5000.0 * f64::from(jump), 50.0)).stats).collect();
    assert!(later.iter().map(|stats| stats.uploaded_bytes as u64).sum::<u64>() > 4 * wide.pool_bytes);
    assert!(later.iter().all(|stats| stats.pool_bytes <= 3 * wide.pool_bytes), "{later:?}");
}

#[test]
fn a_dig_and_a_new_world_come_to_look_as_if_they_had_always_been_there() {
    let text = "lod.view_distance = 300\nlayer = [{ kind = 'flat' }]\nprop = [{ model = 'well', at = [6, 0] }]";
    let (folder, mut dug) = (tempfile::tempdir().unwrap(), world(text, &[]));
    let mut sculptor = Sculptor::open(&mut dug, folder.path().join("save.sqlite")).unwrap();
    let (mut studio, camera) = (Studio::new(dug.clone(), DebugView::Shaded), camera([0.0, 5.0, 9.0], [0.0; 3]));
    let mut before = studio.shoot(&camera);
    let dig = Command::Dig { shape: Shape::Sphere { centre: [0.0; 3], radius: 3.0 }, material: None };
    let change = sculptor.apply(&mut dug, &dig).unwrap();
    studio.streamer.edit(&dug, change).unwrap();
    let other = world(text, &["materials.grass.pattern=sand", "models.well.parts=[{ shape = 'box', size = 3 }]"]);
    for (world, is_new) in [(dug, false), (other, true)] {
        if is_new {
            studio.streamer.set_world(world.clone()).unwrap();
        }
        studio.play(&camera);
        while !studio.streamer.is_settled() {
            studio.play(&camera);
        }
        // The shadow maps take turns.
        let after = (0..36).map(|_| studio.play(&camera)).last().unwrap();
        assert!(count_differing(&before, &after, 20) > 1000);
        assert_eq!(count_differing(&after, &Studio::new(world, DebugView::Shaded).shoot(&camera), 1), 0);
        before = after;
    }
}

#[test]
fn a_program_draws_its_own_things_among_the_ground_into_its_own_format() {
    let (device, format) = (HEADLESS.device(), wgpu::TextureFormat::Bgra8Unorm);
    let camera = camera([0.0, 5.0, 0.0], [0.0, 5.0, -20.0]);
    let mut studio = Studio::new(world("lod.view_distance = 300\nlayer = [{ kind = 'flat' }]", &[]), DebugView::Shaded);
    let usual = studio.shoot(&camera);
    let mut streamer = Streamer::with_threads(studio.streamer.world().clone(), 0).unwrap();
    let mut renderer = Renderer::new(device, HEADLESS.queue(), format, &streamer, studio.renderer.options()).unwrap();
    renderer.settle(&mut streamer, &camera, no_problem).unwrap();

    // A red triangle, half sunk in the ground.
    let corners = [[-6.0, -9.0], [6.0, -9.0], [0.0, 4.0]]
        .map(|[x, y]| camera.clip_from_local(SIZE) * landwright::Vec3::new(x, y, -20.0).extend(1.0));
    let corners = corners.map(|own| format!("vec4f({:?}, {:?}, {:?}, {:?})", own.x, own.y, own.z, own.w)).join(", ");
    let text = format!(
        "@vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{ return array({corners})[index]; }}
        @fragment fn paint() -> @location(0) vec4f {{ return vec4f(3.0, 0.0, 0.0, 1.0); }}"
    );
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(text.into()),
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(Renderer::SCENE_FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: Renderer::DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: renderer.options().samples(), ..Default::default() },
        multiview_mask: None,
        cache: None,
    });
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let target = target.create_view(&Default::default());
    let stats = renderer.draw_with(&camera, &target, |pass| {
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..1);
    });
    let pixels = HEADLESS.read(&target).unwrap().into_iter().map(|[b, g, r]| [r, g, b]).collect();
    let picture = Picture { pixels, stats, camera };
    assert!(picture.at([0.0, 3.0, -20.0])[0] > 220 && picture.at([0.0, 3.0, -20.0])[2] < 90);
    for hidden in [[0.0, -2.0, -20.0], [9.0, 9.0, -20.0]] {
        assert_near(picture.at(hidden), usual.at(hidden), 1);
    }
}

#[test]
fn a_camera_that_is_not_finite_spoils_no_later_frame() {
    let text =
        "lod.view_distance = 300\nlayer = [{ kind = 'flat' }, { kind = 'sphere', centre = [0, 0, 0], radius = 3 }]
        clipmap = { enabled = true, macro.size = 64, detail.size = 64, detail.resolution = 0.05 }";
    let (mut studio, good) = (Studio::new(world(text, &[]), DebugView::Shaded), camera([0.0, 3.0, 9.0], [0.0; 3]));
    let usual = studio.shoot(&good);
    for bad in [
        Camera { eye: DVec3::NAN, ..good },
        Camera { eye: DVec3::INFINITY, ..good },
        Camera { field_of_view: f32::NAN, ..good },
    ] {
        assert_eq!([bad, good].map(|camera| count_differing(&studio.draw(&camera), &usual, 0)), [0; 2]);
    }
}

#[test]
fn it_settles_inside_a_pool_of_one_thread_with_a_model_that_has_no_triangles() {
    let text = "lod.view_distance = 200\nresolution.surface = 0.5\nlayer = [{ kind = 'flat' }]
        models.speck.parts = [{ shape = 'cone', size = [0.002, 0.001, 0.002] }]\nprop = [{ model = 'speck', at = [0, 0] }]";
    let shoot = || Studio::new(world(text, &[]), DebugView::Shaded).shoot(&camera([0.0, 0.1, 0.1], [0.0; 3])).stats;
    let stats = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(shoot);
    assert!(stats.props == 1 && stats.clipmap_texels > 0);
}
