//! The ground's textures, and the table that says which material has which.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use landwright::look::{Pattern, Texture, tiling_noise};
use landwright::{Finish, Materials, Surface, srgb_from_linear};
use rayon::prelude::*;

use crate::Error;
use crate::frame::PERIOD;
use crate::gpu::{Gpu, Image};

/// The row of the table that holds the crags, which no material's id reaches.
pub const CRAGS: usize = Materials::LIMIT;
const CRAG_SIZE: f64 = 64.0;
pub const NOISE_SIDE: usize = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialRow {
    colour: Vec3,
    layer: u32,
    gain: Vec3,
    repeats_per_metre: f32,
    grass: f32,
    is_shuffled: u32,
    padding: [u32; 2],
}

pub struct GroundTextures {
    pub images: [Image; 2],
    /// The layer and its mean colour for each material, and last for the crags.
    layers: Vec<(u32, Vec3)>,
}

impl GroundTextures {
    pub fn new(gpu: &Gpu, materials: &Materials, largest_side: u32) -> Result<Self, Error> {
        let (crags, mut distinct) = (Finish::of(Pattern::Rock), Vec::<&Finish>::new());
        let layer_of = |finish| {
            distinct.iter().position(|own| own.source == (finish as &Finish).source).unwrap_or_else(|| {
                distinct.push(finish);
                distinct.len() - 1
            })
        };
        let layers: Vec<_> = materials.finishes().iter().chain([&crags]).map(layer_of).collect();
        let textures = distinct.par_iter().map(|finish| finish.texture(largest_side as usize));
        let textures = textures.collect::<Result<Vec<_>, _>>()?;
        let means: Vec<_> = textures.par_iter().map(|texture| texture.mean().max(Vec3::splat(1e-4))).collect();
        Ok(Self {
            images: Image::from_textures(gpu, "ground textures", &textures, largest_side)?,
            layers: layers.into_iter().map(|layer| (layer as u32, means[layer])).collect(),
        })
    }

    /// For the materials that they were made from, drawn `scale` times their size.
    pub fn table(&self, materials: &Materials, scale: f64) -> Vec<MaterialRow> {
        let row = |&(layer, mean): &(u32, Vec3), colour: Vec3, size: f64| MaterialRow {
            // Shaders divide by it.
            colour: colour.max(Vec3::splat(1e-3)),
            layer,
            gain: colour.max(Vec3::splat(1e-3)) / mean,
            repeats_per_metre: ((PERIOD / size).round().max(1.0) / PERIOD) as f32,
            is_shuffled: 1,
            ..Zeroable::zeroed()
        };
        let mut table = vec![row(&self.layers[self.layers.len() - 1], Vec3::ONE, CRAG_SIZE); CRAGS + 1];
        for (id, (material, finish)) in materials.list().iter().zip(materials.finishes()).enumerate() {
            let own = row(&self.layers[id], material.colour, f64::from(finish.size) * scale);
            table[id] = MaterialRow { grass: finish.grass, is_shuffled: finish.is_shuffled.into(), ..own };
        }
        table
    }
}

/// A surface's plain colour in sRGB, and how craggy it is.
pub fn packed_colour(materials: &Materials, surface: &Surface) -> [u8; 4] {
    let [r, g, b] = srgb_from_linear(materials.colour(surface));
    let crags = |(id, weight): (u8, u8)| {
        materials.finishes().get(usize::from(id)).map_or(0.0, |own| own.crags * f32::from(weight))
    };
    [r, g, b, surface.shares().map(crags).sum::<f32>() as u8]
}

/// What the shaders' `noise` reads.
pub fn noises(gpu: &Gpu) -> Result<Image, Error> {
    let texel = |index: usize| {
        let uv = Vec2::new((index % NOISE_SIDE) as f32, (index / NOISE_SIDE) as f32) / NOISE_SIDE as f32;
        let wave = |step: Vec2| tiling_noise(uv + step / NOISE_SIDE as f32, [12, 16], 3, 3);
        let [x, z] = Vec2::AXES.map(|step| 1.7 * (wave(step) - wave(-step)));
        [tiling_noise(uv, [8; 2], 5, 1), tiling_noise(uv, [8; 2], 3, 2), x, z]
            .map(|value| (128.0 + 127.0 * value) as u8)
    };
    let normals: Vec<_> = (0..NOISE_SIDE.pow(2)).into_par_iter().map(texel).collect();
    let texture = Texture { side: NOISE_SIDE, colours: normals.clone(), normals, is_cut_out: false };
    Image::from_textures(gpu, "noises", &[Arc::new(texture)], u32::MAX).map(|[_, linear]| linear)
}
