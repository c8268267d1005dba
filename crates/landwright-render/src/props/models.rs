//! Each model's meshes, from fine to coarse, and the pictures that stand in for it far away.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};
use landwright::World;
use landwright::look::{Figure, Group, Texture};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;
use wgpu::{BufferUsages, TextureFormat};

use crate::Error;
use crate::gpu::{self, DEPTH_FORMAT, Gpu, Image, Pass, Recipe, Recorder, Slice};

/// A model has a picture from each of these many sides, at each of these many heights.
pub const TURNS: u32 = 8;
pub const TILTS: u32 = 4;
pub const IS_CROWN: u32 = 1;
pub const IS_CUT_OUT: u32 = 2;
pub const STRETCHES: u32 = 4;
pub const IS_LEAFY: u32 = 8;
pub const SKIN_FLAGS: u32 = 16;
/// How far each coarser mesh may stray, as a share of the radius.
const ERRORS: [f32; 3] = [1.0 / 512.0, 1.0 / 128.0, 1.0 / 40.0];
/// A model without leaves is a mesh down to this many pixels across, since straight edges give an impostor away.
const LEAST_SOLID_PIXELS: f32 = 24.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    colour: Vec3,
    skin: u32,
}

pub const VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x3, 4 => Uint32],
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ModelRow {
    pub middle: Vec3,
    pub radius: f32,
    half_size: Vec2,
    pub mesh_reach: f32,
    has_crown: u32,
}

struct Meshes {
    row: ModelRow,
    vertices: Slice,
    indices: Slice,
    /// How many metres each strays, and its indices.
    levels: Vec<(f32, Range<u32>)>,
}

pub struct Models {
    all: Vec<Meshes>,
    pub table: Slice,
    pub textures: [Image; 2],
    /// Their colours and normals. `None` until they have been drawn.
    pub portraits: Option<[Image; 2]>,
}

/// Texels along a portrait's side, for so many models.
fn portrait_side(models: usize) -> u32 {
    if models <= 32 { 128 } else { 64 }
}

impl Models {
    pub fn new(gpu: &Gpu, world: &World, largest_side: u32) -> Result<Self, Error> {
        let models = if world.has_props() { world.models() } else { &[] };
        let most = gpu.device.limits().max_texture_array_layers as usize;
        if models.len() > most {
            return Err(Error::Adapter(format!("takes {most} models, and the world has {}", models.len())));
        }
        let figures =
            models.par_iter().map(|model| model.figure(largest_side as usize)).collect::<Result<Vec<_>, _>>()?;
        let mut textures = vec![Arc::new(Texture::blank())];
        for texture in figures.iter().flat_map(|figure| &figure.groups).flat_map(|group| &group.texture) {
            textures.extend((!textures.iter().any(|own| Arc::ptr_eq(own, texture))).then(|| texture.clone()));
        }
        let meshes = |(figure, model): (_, &landwright::Model)| {
            Meshes::new(gpu, figure, &textures, portrait_side(models.len())).ok_or_else(|| {
                Error::Adapter(format!(
                    "has no buffer large enough for the model `{}`; give it fewer vertices",
                    model.name
                ))
            })
        };
        let all = figures.par_iter().zip(models).map(meshes).collect::<Result<Vec<_>, _>>()?;
        let rows: Vec<_> = all.iter().map(|meshes| meshes.row).chain([Zeroable::zeroed()]).collect();
        Ok(Self {
            all,
            table: gpu.filled("models", &rows, BufferUsages::STORAGE),
            textures: Image::from_textures(gpu, "prop textures", &textures, largest_side)?,
            portraits: None,
        })
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn row(&self, model: u32) -> &ModelRow {
        &self.all[model as usize].row
    }

    /// The coarsest mesh that strays by no more than a pixel, which is so many of the model's metres.
    pub fn level_for(&self, model: u32, pixel: f32) -> usize {
        self.all[model as usize].levels.iter().rposition(|(error, _)| *error <= pixel).unwrap_or(0)
    }

    pub fn draw(&self, pass: &mut Pass, (model, level): (u32, usize), instances: Range<u32>) {
        let meshes = &self.all[model as usize];
        // A part can be too small to have any triangle.
        if meshes.indices.bytes.is_empty() {
            return;
        }
        pass.raw.set_vertex_buffer(0, meshes.vertices.get());
        pass.raw.set_index_buffer(meshes.indices.get(), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(meshes.levels[level].1.clone(), instances);
    }

    pub fn draw_portraits(&self, recorder: &mut Recorder, scene: &gpu::Group) -> [Image; 2] {
        let (side, count) = (portrait_side(self.count()), self.count() as u32);
        let image = |format, layers, levels| {
            Image::new(recorder.gpu, "portraits", format, [TURNS * side, TILTS * side, layers], levels)
        };
        // The last level has four texels to a portrait's side, so that they never run together.
        let images = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm]
            .map(|format| image(format, count.max(1), side.ilog2() - 1));
        let depth = image(DEPTH_FORMAT, 1, 1).target(0, 0);
        for model in 0..count {
            let mut pass =
                recorder.pass("portraits", &images.each_ref().map(|image| image.target(model, 0)), Some(&depth), None);
            pass.bind(1, scene);
            let (vertex, fragment) = ("portrait_vertex", Some("portrait_fragment"));
            pass.follow(Recipe { vertex, fragment, buffers: &[Some(VERTICES)], ..Recipe::default() });
            let level = self.level_for(model, self.row(model).radius / side as f32);
            for picture in 0..TURNS * TILTS {
                let [x, y, side] = [picture % TURNS * side, picture / TURNS * side, side].map(|texels| texels as f32);
                pass.raw.set_viewport(x, y, side, side, 0.0, 1.0);
                let instance = model * TURNS * TILTS + picture;
                self.draw(&mut pass, (model, level), instance..instance + 1);
            }
            drop(pass);
            images.iter().for_each(|image| recorder.shrink("mean_fragment", image, model));
        }
        images
    }
}

impl Meshes {
    /// `None` if it is too large for the device.
    fn new(gpu: &Gpu, figure: &Figure, textures: &[Arc<Texture>], portrait_side: u32) -> Option<Self> {
        let is_cut_out = |group: &Group| group.texture.as_ref().is_some_and(|texture| texture.is_cut_out);
        let area = |is_cut: bool| {
            figure.groups.iter().filter(|group| is_cut_out(group) == is_cut).map(Group::area).sum::<f32>()
        };
        // A house with a cut-out window is no plant.
        let is_plant = area(true) > 0.5 * area(false);
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for group in &figure.groups {
            let layer =
                group.texture.as_ref().and_then(|texture| textures.iter().position(|own| Arc::ptr_eq(own, texture)));
            let flags = [
                (group.is_crown, IS_CROWN),
                (is_cut_out(group), IS_CUT_OUT),
                (group.is_projected, STRETCHES),
                (group.is_crown || is_plant && is_cut_out(group), IS_LEAFY),
            ];
            let skin = layer.unwrap_or(0) as u32 * SKIN_FLAGS
                + flags.iter().map(|(is_set, flag)| u32::from(*is_set) * flag).sum::<u32>();
            indices.extend(group.triangles.as_flattened().iter().map(|index| index + vertices.len() as u32));
            vertices.extend(group.corners.iter().map(|own| Vertex {
                position: own.position,
                normal: own.normal,
                uv: own.uv,
                colour: own.colour,
                skin,
            }));
        }
        let points = || indices.iter().map(|index| vertices[*index as usize].position);
        let bounds = crate::camera::Bounds::around(Default::default(), points());
        let middle = bounds.middle.as_vec3();
        let widest = |of: fn(Vec3) -> f32| points().map(|point| of(point - middle)).fold(1e-3, f32::max);

        let row = ModelRow {
            middle,
            radius: widest(Vec3::length),
            half_size: Vec2::new(widest(|offset| offset.xz().length()), widest(|offset| offset.y.abs())),
            mesh_reach: 2.0 / if is_plant { portrait_side as f32 } else { LEAST_SOLID_PIXELS },
            has_crown: figure.groups.iter().any(|group| group.is_crown).into(),
        };

        let mut levels = vec![(0.0, 0..indices.len() as u32)];
        let positions = VertexDataAdapter::new(bytemuck::cast_slice(&vertices), size_of::<Vertex>(), 0).ok()?;
        let freely = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Prune | SimplifyOptions::Permissive;
        for error in ERRORS.map(|share| share * row.radius) {
            let finer = &indices[levels[levels.len() - 1].1.start as usize..];
            let coarser = meshopt::simplify(finer, &positions, 0, error, freely, None);
            if (1..finer.len() * 2 / 3).contains(&coarser.len()) {
                levels.push((2.0 * error, indices.len() as u32..(indices.len() + coarser.len()) as u32));
                indices.extend(coarser);
            }
        }
        (size_of_val(&vertices[..]) as u64 <= gpu.device.limits().max_buffer_size).then(|| Self {
            row,
            vertices: gpu.filled("model", &vertices, BufferUsages::VERTEX),
            indices: gpu.filled("model", &indices, BufferUsages::INDEX),
            levels,
        })
    }
}
