//! The shaders' text, with the constants that they share with the Rust code.

use crate::gpu::{Gpu, Pipelines};
use crate::{DebugView, Options, clipmaps, frame, grass, ground, materials, props, shadows};

const FILES: [&str; 11] = [
    include_str!("shaders/scene.wgsl"),
    include_str!("shaders/sky.wgsl"),
    include_str!("shaders/light.wgsl"),
    include_str!("shaders/materials.wgsl"),
    include_str!("shaders/clipmaps.wgsl"),
    include_str!("shaders/ground.wgsl"),
    include_str!("shaders/debug.wgsl"),
    include_str!("shaders/grass.wgsl"),
    include_str!("shaders/props.wgsl"),
    include_str!("shaders/water.wgsl"),
    include_str!("shaders/shrink.wgsl"),
];

/// All that pipelines differ by.
#[derive(Clone, Copy, PartialEq)]
pub struct Variant {
    view: DebugView,
    samples: u32,
    uses: clipmaps::Uses,
    encodes_srgb: bool,
}

impl Variant {
    pub fn new(options: &Options, uses: clipmaps::Uses, format: wgpu::TextureFormat) -> Self {
        use wgpu::TextureFormat::{Rgba16Float, Rgba32Float};
        let is_linear = format.is_srgb() || matches!(format, Rgba16Float | Rgba32Float);
        Self { view: options.view, samples: options.samples(), uses, encodes_srgb: !is_linear }
    }

    pub fn pipelines(self, gpu: &Gpu) -> Pipelines {
        let views = DebugView::ALL.iter().map(|(name, view)| (name.to_uppercase(), *view as u32));
        let mut text: String = views.map(|(name, number)| format!("const {name} = {number};\n")).collect();
        let shared: [(&str, &dyn std::fmt::Debug); _] = [
            ("SAMPLES", &self.samples),
            ("IS_SOFTWARE", &gpu.is_software()),
            ("PERIOD", &frame::PERIOD),
            ("CLOUD_PERIOD", &frame::CLOUD_PERIOD),
            ("NO_WATER", &frame::NO_WATER),
            ("CASCADES", &shadows::CASCADES),
            ("MOST_LAYERS", &landwright::MAX_CLIPMAP_LAYERS),
            ("VERTEX_WORDS", &ground::VERTEX_WORDS),
            ("CRAGS", &materials::CRAGS),
            ("NOISE_SIDE", &materials::NOISE_SIDE),
            ("TURF_SIDE", &grass::TURF_SIDE),
            ("GRASS_PLOT", &grass::PLOT),
            ("GRASS_BLADES", &grass::BLADES),
            ("GRASS_FULL_REACH", &grass::FULL_REACH),
            ("GRASS_THINNING", &grass::THINNING),
            ("IMPOSTOR_TURNS", &props::TURNS),
            ("IMPOSTOR_TILTS", &props::TILTS),
            ("LEAST_PIXELS", &props::LEAST_PIXELS),
            ("IS_CROWN", &props::IS_CROWN),
            ("IS_CUT_OUT", &props::IS_CUT_OUT),
            ("STRETCHES", &props::STRETCHES),
            ("SKIN_FLAGS", &props::SKIN_FLAGS),
        ];
        text.extend(shared.map(|(name, value)| format!("const {name} = {value:?};\n")));
        text += if self.samples > 1 {
            "alias SceneDepth = texture_depth_multisampled_2d;\n"
        } else {
            "alias SceneDepth = texture_depth_2d;\n"
        };
        text.extend(FILES);
        let source = wgpu::ShaderSource::Wgsl(text.into());
        Pipelines {
            module: gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("landwright"), source }),
            constants: vec![
                ("DEBUG_VIEW", f64::from(self.view as u32)),
                ("HAS_CLIPMAPS", self.uses.clipmaps.into()),
                ("HAS_DETAIL_SHEET", self.uses.detail_sheet.into()),
                ("ENCODES_SRGB", self.encodes_srgb.into()),
            ],
            made: Default::default(),
        }
    }
}
