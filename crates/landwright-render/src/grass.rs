//! Blades of grass, which the vertex shader makes up plot by plot.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, I64Vec2, Vec2, Vec3, Vec3Swizzles};
use landwright::Ranges;
use landwright::field::indices_between;
use landwright::field::math::derive_seed;
use wgpu::TextureFormat;

use crate::camera::{Bounds, Sight};
use crate::frame::{Frame, PERIOD};
use crate::gpu::{DEPTH_FORMAT, Gpu, Group, Image, Pass, Recipe, Recorder, Slice};
use crate::ground::{Chunks, Style};
use crate::survey::{Plan, Survey};

pub const TURF_SIDE: u32 = 768;
/// Metres along a plot's side.
pub const PLOT: f32 = 4.0;
/// On a plot that is within `FULL_REACH` metres. Beyond, they thin out by a power of the distance.
pub const BLADES: u32 = 4096;
pub const FULL_REACH: f32 = 6.0;
pub const THINNING: f32 = 1.6;
/// Metres, with their lean.
const LONGEST_BLADE: f32 = 3.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Plot {
    corner: Vec2,
    seed: u32,
}

const PLOTS: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Plot>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Uint32],
};

pub struct Grass {
    pub survey: Survey,
    /// Its colours, its shapes and its depths.
    turf: [Image; 3],
    indices: Slice,
    /// The chunks that are near enough to have any.
    near: Vec<Bounds>,
    reach: f32,
}

impl Grass {
    pub fn new(gpu: &Gpu) -> Self {
        let blade = |blade: u32| [0, 1, 2, 2, 1, 3, 2, 3, 4].map(|corner| 5 * blade + corner);
        let formats = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba16Float, DEPTH_FORMAT];
        Self {
            survey: Survey::default(),
            turf: formats.map(|format| Image::stack(gpu, "turf", format, TURF_SIDE, 1)),
            indices: gpu.filled("grass", &(0..BLADES).map(blade).collect::<Vec<_>>(), wgpu::BufferUsages::INDEX),
            near: Vec::new(),
            reach: 0.0,
        }
    }

    /// Whether the turf is to be drawn in this frame.
    pub fn plan(&mut self, chunks: &Chunks, ranges: &Ranges, eye: DVec3, frame: &mut Frame) -> bool {
        self.reach = ranges.grass as f32;
        self.near = chunks.grassy().filter(|bounds| bounds.gap(eye).length() < self.reach).copied().collect();
        let plan = Plan { towards: DVec3::Y, reach: ranges.grass, depth: ranges.view, side: TURF_SIDE, stride: 1 };
        let is_due = !self.near.is_empty() && (self.survey.is_lost(&plan, eye) || self.survey.is_spoilt());
        if is_due {
            self.survey.move_to(plan, eye);
        }
        frame.turf = self.survey.row(eye);
        is_due
    }

    pub fn draw_turf(&self, recorder: &mut Recorder, scene: &Group, chunks: &Chunks, eye: DVec3) {
        let [colours, shapes, depths] = self.turf.each_ref().map(|image| image.target(0, 0));
        if let Some(sight) = self.survey.sight(eye) {
            let mut pass = recorder.pass("turf", &[colours, shapes], Some(&depths), None);
            pass.look(&sight, scene);
            chunks.draw(&mut pass, &sight, Style::Turf);
        }
    }

    pub fn draw(&self, pass: &mut Pass, sight: &Sight) {
        let mut plots = self.plots(sight);
        if plots.is_empty() {
            return;
        }
        plots.sort_by_key(|(blades, _)| std::cmp::Reverse(*blades));
        let instances = pass.upload(&plots.iter().map(|(_, plot)| *plot).collect::<Vec<_>>());
        pass.bind(3, &pass.gpu.group(&[self.turf[0].bound(), self.turf[1].bound()]));
        let (vertex, fragment) = ("grass_vertex", Some("grass_fragment"));
        pass.follow(Recipe { vertex, fragment, buffers: &[Some(PLOTS)], has_own_group: true, ..Recipe::default() });
        pass.raw.set_vertex_buffer(0, instances.get());
        pass.raw.set_index_buffer(self.indices.get(), wgpu::IndexFormat::Uint32);
        let mut first = 0;
        for alike in plots.chunk_by(|a, b| a.0 == b.0) {
            pass.draw_indexed(0..9 * alike[0].0, first..first + alike.len() as u32);
            first += alike.len() as u32;
        }
    }

    /// Those in view, each with enough blades for its nearest point.
    fn plots(&self, sight: &Sight) -> Vec<(u32, Plot)> {
        let (side, mut nearest) = (f64::from(PLOT), BTreeMap::new());
        let corner_of = |index: I64Vec2| (index.as_dvec2() * side - sight.eye.xz()).as_vec2();
        for chunk in &self.near {
            let (own, reach) = ((chunk.middle - sight.eye).as_vec3(), Vec2::splat(self.reach));
            let corners = [(own - chunk.half).xz().max(-reach), (own + chunk.half).xz().min(reach)];
            let [first, last] =
                corners.map(|corner| ((sight.eye.xz() + corner.as_dvec2()) / side).floor().as_i64vec2());
            for index in indices_between(first, last) {
                let flat = corner_of(index) + PLOT / 2.0;
                let (middle, half) =
                    (Vec3::new(flat.x, own.y, flat.y), Vec3::splat(PLOT / 2.0 + 0.1).with_y(chunk.half.y));
                let distance = (middle.abs() - half).max(Vec3::ZERO).length();
                if distance < self.reach && sight.sees_local(middle, half + LONGEST_BLADE) {
                    nearest.entry(index.to_array()).and_modify(|own| *own = distance.min(*own)).or_insert(distance);
                }
            }
        }
        let plot = |(index, distance): ([i64; 2], f32)| {
            let blades = BLADES as f32 * (FULL_REACH / distance).powf(THINNING).min(1.0);
            // In steps of √2, so that many plots share a draw call.
            let blades = ((2.0 * blades.log2()).ceil() / 2.0).exp2().ceil() as u32;
            let [x, z] = index.map(|own| own.rem_euclid((PERIOD / side) as i64) as u64);
            (blades.min(BLADES), Plot { corner: corner_of(index.into()), seed: derive_seed(x, z) as u32 })
        };
        nearest.into_iter().map(plot).collect()
    }
}
