//! Textures in layers.

use std::sync::Arc;

use landwright::look::Texture;
use rayon::prelude::*;
use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use super::{Bound, Gpu};
use crate::Error;

#[derive(Clone)]
pub struct Image {
    /// Of all its layers.
    view: wgpu::TextureView,
}

/// One layer and level to draw into.
#[derive(Clone)]
pub struct Target {
    pub view: wgpu::TextureView,
    pub format: TextureFormat,
}

impl Image {
    pub fn new(gpu: &Gpu, label: &str, format: TextureFormat, [width, height, layers]: [u32; 3], levels: u32) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            mip_level_count: levels,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST,
            ..Target::descriptor(label, format, [width, height, layers])
        });
        let dimension = Some(TextureViewDimension::D2Array);
        Self { view: texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }) }
    }

    /// Square and without mipmaps. If it has no layers, it is one texel that only stands in a binding.
    pub fn stack(gpu: &Gpu, label: &str, format: TextureFormat, side: u32, layers: u32) -> Self {
        Self::new(gpu, label, format, if layers == 0 { [1; 3] } else { [side, side, layers] }, 1)
    }

    /// The colours and the normals of some textures, a layer each, all as large as the largest up to a limit.
    pub fn from_textures(
        gpu: &Gpu,
        label: &str,
        textures: &[Arc<Texture>],
        largest_side: u32,
    ) -> Result<[Self; 2], Error> {
        let (layers, most) = (textures.len() as u32, gpu.device.limits().max_texture_array_layers);
        if layers > most {
            return Err(Error::Adapter(format!("takes {most} {label}, and the world has {layers}")));
        }
        let side = textures.iter().fold(1, |side, texture| side.max(texture.side as u32)).min(largest_side);
        let images = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm]
            .map(|format| Self::new(gpu, label, format, [side, side, layers], side.ilog2() + 1));
        textures.par_iter().enumerate().for_each(|(layer, texture)| {
            let mut texture = texture.resized(side as usize);
            for level in 0..=side.ilog2() {
                if level > 0 {
                    texture = texture.resized((side >> level) as usize);
                }
                for (image, texels) in images.iter().zip([&texture.colours, &texture.normals]) {
                    image.write(gpu, [0, 0, layer as u32], level, [side >> level; 2], texels.as_flattened());
                }
            }
        });
        Ok(images)
    }

    pub fn texture(&self) -> &wgpu::Texture {
        self.view.texture()
    }

    pub fn bound(&self) -> Bound<'_> {
        Bound::Layers(&self.view)
    }

    pub fn target(&self, layer: u32, level: u32) -> Target {
        Target { view: self.part(layer, level, TextureViewDimension::D2), format: self.texture().format() }
    }

    /// One layer and level, to read while another is drawn.
    pub fn source(&self, layer: u32, level: u32) -> wgpu::TextureView {
        self.part(layer, level, TextureViewDimension::D2Array)
    }

    /// Writes a rectangle whose first texel is at x, y and a layer.
    pub fn write(&self, gpu: &Gpu, [x, y, z]: [u32; 3], mip_level: u32, [width, height]: [u32; 2], bytes: &[u8]) {
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x, y, z },
                ..self.texture().as_image_copy()
            },
            bytes,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes.len() as u32 / height), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    fn part(&self, layer: u32, level: u32, dimension: TextureViewDimension) -> wgpu::TextureView {
        self.texture().create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            base_mip_level: level,
            mip_level_count: Some(1),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        })
    }
}

impl Target {
    /// A texture of its own, which is drawn into and has one other use.
    pub fn new(
        gpu: &Gpu,
        label: &str,
        format: TextureFormat,
        [width, height]: [u32; 2],
        samples: u32,
        usage: TextureUsages,
    ) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            sample_count: samples,
            usage: usage | TextureUsages::RENDER_ATTACHMENT,
            ..Self::descriptor(label, format, [width, height, 1])
        });
        Self { view: texture.create_view(&Default::default()), format }
    }

    fn descriptor(
        label: &str,
        format: TextureFormat,
        [width, height, layers]: [u32; 3],
    ) -> wgpu::TextureDescriptor<'_> {
        wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::empty(),
            view_formats: &[],
        }
    }
}
