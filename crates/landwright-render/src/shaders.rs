//! The shaders' text, with the constants that they share with the Rust code.

use crate::gpu::{Gpu, Pipelines};
use crate::{DebugView, Options, clipmaps, frame, grass, ground, materials, props, shadows};

const FILES: [&str; 12] = [
    include_str!("shaders/scene.wgsl"),
    include_str!("shaders/sky.wgsl"),
    include_str!("shaders/light.wgsl"),
    include_str!("shaders/materials.wgsl"),
    include_str!("shaders/clipmaps.wgsl"),
    include_str!("shaders/ground.wgsl"),
    include_str!("shaders/debug.wgsl"),
    include_str!("shaders/grass.wgsl"),
    include_str!("shaders/props.wgsl"),
    include_str!("shaders/impostors.wgsl"),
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
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        let is_linear = format.is_srgb() || matches!(format, Rg11b10Ufloat | Rgba16Float | Rgba32Float);
        Self { view: options.view, samples: options.samples(), uses, encodes_srgb: !is_linear }
    }

    fn text(self, is_software: bool) -> String {
        let views = DebugView::ALL.iter().map(|(name, view)| (name.to_uppercase(), *view as u32));
        let mut text: String = views.map(|(name, number)| format!("const {name} = {number};\n")).collect();
        let shared: [(&str, &dyn std::fmt::Debug); _] = [
            ("SAMPLES", &self.samples),
            ("IS_SOFTWARE", &is_software),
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
            ("IS_LEAFY", &props::IS_LEAFY),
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
        text
    }

    fn constants(self) -> Vec<(&'static str, f64)> {
        vec![
            ("DEBUG_VIEW", f64::from(self.view as u32)),
            ("HAS_CLIPMAPS", self.uses.clipmaps.into()),
            ("HAS_DETAIL_SHEET", self.uses.detail_sheet.into()),
            ("ENCODES_SRGB", self.encodes_srgb.into()),
        ]
    }

    pub fn pipelines(self, gpu: &Gpu) -> Pipelines {
        let source = wgpu::ShaderSource::Wgsl(self.text(gpu.is_software()).into());
        let module =
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("landwright"), source });
        Pipelines { module, constants: self.constants(), made: Default::default() }
    }
}

/// What picture tests in software never reach: the text for real GPUs, and the other platforms' languages.
#[cfg(test)]
mod tests {
    use naga::back::{hlsl, msl, pipeline_constants};
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    fn variant() -> Variant {
        let uses = clipmaps::Uses { clipmaps: true, detail_sheet: true, obstacles: false };
        Variant::new(&Options::default(), uses, wgpu::TextureFormat::Bgra8Unorm)
    }

    #[test]
    fn every_shader_translates_for_metal_and_direct3d() {
        let module = naga::front::wgsl::parse_str(&variant().text(false)).unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
        let constants = variant().constants().into_iter().map(|(name, value)| (name.into(), value)).collect();
        assert!(module.entry_points.len() > 20);
        for entry in &module.entry_points {
            let only = Some((entry.stage, entry.name.as_str()));
            let (module, info) = pipeline_constants::process_overrides(&module, &info, only, &constants).unwrap();
            let options = msl::Options { lang_version: (2, 4), ..Default::default() };
            let (metal, _) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
            let mut direct3d = String::new();
            hlsl::Writer::new(&mut direct3d, &Default::default(), &Default::default())
                .write(&module, &info, None)
                .unwrap();
            assert!(metal.contains(&entry.name) && direct3d.contains(&entry.name), "{}", entry.name);
        }
    }

    #[test]
    fn structs_are_as_large_as_their_twins() {
        let module = naga::front::wgsl::parse_str(&variant().text(true)).unwrap();
        for (name, size) in [
            ("Frame", size_of::<frame::Frame>()),
            ("Chunk", size_of::<ground::ChunkRow>()),
            ("Material", size_of::<materials::MaterialRow>()),
            ("Model", size_of::<props::ModelRow>()),
        ] {
            let (_, twin) = module.types.iter().find(|(_, own)| own.name.as_deref() == Some(name)).unwrap();
            assert_eq!(twin.inner.size(module.to_ctx()) as usize, size, "{name}");
        }
    }
}
