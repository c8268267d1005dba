//! The images of the ground that follow the eye: the macro clipmap, the detail sheet, and the detail clipmap
//! that is drawn from that.

mod sheets;
mod window;

use std::sync::Arc;

use glam::{DVec2, Vec2};
use landwright::field::Change;
use landwright::{CostModel, MAX_PROP_REACH, Rect, Settings, Walker, World};
use sheets::{Sheets, Source};
use window::Window;

use crate::frame::{Frame, wrapped};
use crate::gpu::{Gpu, Group, Image, Recipe, Recorder};
use crate::{DebugView, Stats};

/// The share of the detail sheet's side that the eye may move before it is updated.
const SHEET_MARGIN: f64 = 0.02;

const PATCHES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<[Vec2; 5]>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x2],
};

/// Which images are kept.
#[derive(Clone, Copy, PartialEq)]
pub struct Uses {
    pub clipmaps: bool,
    pub detail_sheet: bool,
    /// Whether the detail sheet marks where props are in the way.
    pub obstacles: bool,
}

pub struct Clipmaps {
    pub uses: Uses,
    pub macro_sheets: Sheets,
    pub detail_sheet: Sheets,
    /// Its colours and its normals.
    pub detail: [Image; 2],
    detail_windows: Vec<Window>,
    /// Where the detail sheet has changed since the detail clipmap was drawn.
    repainted: Vec<Rect>,
    source: Arc<Source>,
}

impl Uses {
    pub fn new(settings: &Settings, view: DebugView) -> Self {
        let (clipmaps, obstacles) = (settings.clipmaps.enabled, view == DebugView::Walkability);
        // Otherwise the vertices carry all the paint that there is.
        let is_paint_finer = settings.surface_resolution < settings.height_resolution;
        Self { clipmaps, detail_sheet: clipmaps || obstacles || is_paint_finer, obstacles }
    }
}

impl Clipmaps {
    pub fn new(gpu: &Gpu, world: &World, uses: Uses) -> Self {
        let settings = world.settings();
        let (cost, own) = (CostModel::new(world).estimate(settings), settings.clipmaps);
        let stack = |clipmap, layers| Window::stack(clipmap, if uses.clipmaps { layers } else { 0 });
        let sheet = uses
            .detail_sheet
            .then(|| Window::new(cost.detail_texture_size.max(16), settings.surface_resolution, SHEET_MARGIN));
        let detail_windows = stack(&own.detail, cost.detail_layers);
        let detail = |label| {
            Image::stack(gpu, label, wgpu::TextureFormat::Rgba8Unorm, own.detail.size, detail_windows.len() as u32)
        };
        Self {
            uses,
            macro_sheets: Sheets::new(gpu, stack(&own.macro_colour, cost.macro_layers), false),
            detail_sheet: Sheets::new(gpu, sheet.into_iter().collect(), true),
            detail: ["detail colours", "detail normals"].map(detail),
            detail_windows,
            repainted: Vec::new(),
            source: source(world, uses),
        }
    }

    pub fn edit<'a>(&mut self, world: &World, changes: impl Iterator<Item = &'a Change>) {
        self.source = source(world, self.uses);
        let paint = world.settings().surface_resolution;
        for change in changes {
            self.macro_sheets.spoil(change, paint, 0.0);
            self.detail_sheet.spoil(change, paint, if self.uses.obstacles { MAX_PROP_REACH.into() } else { 0.0 });
        }
    }

    /// Starts sampling what the eye needs, and uploads what has been sampled: up to a limit, or with none, all of it.
    pub fn follow(&mut self, gpu: &Gpu, eye: DVec2, upload_bytes: Option<usize>, stats: &mut Stats) {
        for (sheets, is_painted_from) in [(&mut self.detail_sheet, self.uses.clipmaps), (&mut self.macro_sheets, false)]
        {
            loop {
                sheets.follow(eye, &self.source);
                let Some((texels, bytes)) = sheets.receive(gpu, upload_bytes.is_none()) else { break };
                stats.uploaded_bytes += bytes;
                stats.clipmap_texels += texels.count();
                let window = sheets.windows().next().filter(|_| is_painted_from);
                self.repainted.extend(window.map(|window| window.area(&texels).padded(window.spacing)));
                // At least one has gone, so a flood of meshes cannot starve them.
                if upload_bytes.is_some_and(|limit| stats.uploaded_bytes >= limit) {
                    break;
                }
            }
        }
    }

    /// Moves the detail clipmap, and returns what is to be drawn of each layer.
    pub fn plan(&mut self, eye: DVec2, frame: &mut Frame, stats: &mut Stats) -> Vec<Vec<[Vec2; 5]>> {
        let mut layers = Vec::new();
        for window in &mut self.detail_windows {
            let sheet = self.detail_sheet.windows().next().expect("the detail clipmap is drawn from the sheet");
            let mut wanted = window.follow(eye);
            if wanted != [window.held] {
                wanted.extend(self.repainted.iter().map(|area| window.over(*area)));
            }
            let patch = |texels: window::Texels| {
                stats.clipmap_texels += texels.count();
                let first = window.address(texels.first);
                let start = (texels.first - first).as_dvec2() * window.spacing;
                let [least, most] = [first, first + texels.size()].map(|corner| corner.as_vec2() / window.size as f32);
                let on_sheet = (start / sheet.spacing).rem_euclid(DVec2::splat(sheet.size as f64));
                let steps = DVec2::new(window.spacing, window.spacing / sheet.spacing);
                [least, most, start.to_array().map(wrapped).into(), on_sheet.as_vec2(), steps.as_vec2()]
            };
            layers.push(wanted.into_iter().flat_map(|own| own.cut(window.size)).map(patch).collect());
        }
        self.repainted.clear();

        frame.detail_sheet = self.detail_sheet.rows(eye).next().unwrap_or_default();
        frame.macro_windows.iter_mut().zip(self.macro_sheets.rows(eye)).for_each(|(row, own)| *row = own);
        frame.detail_windows.iter_mut().zip(&self.detail_windows).for_each(|(row, own)| *row = own.row(eye, &own.held));
        (frame.macro_layers, frame.detail_layers) = (self.macro_sheets.windows().count() as u32, layers.len() as u32);
        layers
    }

    pub fn draw(&self, recorder: &mut Recorder, scene: &Group, layers: &[Vec<[Vec2; 5]>]) {
        for (layer, patches) in (0..).zip(layers).filter(|(_, patches)| !patches.is_empty()) {
            let mut pass = recorder.pass(
                "detail clipmap",
                &self.detail.each_ref().map(|image| image.target(layer, 0)),
                None,
                None,
            );
            pass.bind(1, scene);
            let (vertex, fragment) = ("patch_vertex", Some("patch_fragment"));
            pass.follow(Recipe { vertex, fragment, buffers: &[Some(PATCHES)], ..Recipe::default() });
            let instances = pass.upload(patches);
            pass.raw.set_vertex_buffer(0, instances.get());
            pass.draw(0..6, 0..patches.len() as u32);
        }
    }
}

fn source(world: &World, uses: Uses) -> Arc<Source> {
    Arc::new(Source { world: world.clone(), walker: uses.obstacles.then(|| Walker::new(world)) })
}
