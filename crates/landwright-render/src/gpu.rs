//! What wgpu needs spelt out, in the few forms that the renderer uses.

mod image;
mod pass;
mod pool;

pub use image::{Image, Target};
pub use pass::{Pass, Pipelines, Recipe, Recorder, Scratch, Writes};
pub use pool::{Lease, Pool, Slots, batches};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, BufferBindingType, BufferUsages, SamplerBindingType, TextureViewDimension};

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// Part of a buffer.
#[derive(Clone)]
pub struct Slice {
    pub buffer: wgpu::Buffer,
    pub bytes: std::ops::Range<u64>,
}

/// Something for a shader to read.
#[derive(Clone, Copy)]
pub enum Bound<'a> {
    Uniform(&'a Slice),
    Storage(&'a Slice),
    Sampler(&'a wgpu::Sampler),
    Comparer(&'a wgpu::Sampler),
    /// As an array, even of one layer.
    Layers(&'a wgpu::TextureView),
    Single(&'a wgpu::TextureView),
}

/// A bind group with its layout.
#[derive(Clone)]
pub struct Group {
    layout: wgpu::BindGroupLayout,
    group: wgpu::BindGroup,
}

impl Slice {
    pub fn whole(buffer: wgpu::Buffer) -> Self {
        Self { bytes: 0..buffer.size(), buffer }
    }

    pub fn get(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.slice(self.bytes.clone())
    }
}

impl Gpu {
    /// Whether it draws on the CPU.
    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn filled(&self, label: &str, values: &[impl bytemuck::Pod], usage: BufferUsages) -> Slice {
        let contents = bytemuck::cast_slice(values);
        Slice::whole(self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents,
            usage,
        }))
    }

    /// Binds things in order, from binding 0.
    pub fn group(&self, things: &[Bound]) -> Group {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let (kinds, resources): (Vec<_>, Vec<_>) = (0..)
            .zip(things.iter().map(Bound::describe))
            .map(|(binding, (ty, resource))| {
                (
                    wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                    wgpu::BindGroupEntry { binding, resource },
                )
            })
            .unzip();
        let layout =
            self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &kinds });
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &resources,
        });
        Group { layout, group }
    }
}

impl<'a> Bound<'a> {
    fn describe(&self) -> (BindingType, BindingResource<'a>) {
        let buffer = |ty, Slice { buffer, bytes }: &'a Slice| {
            let binding = wgpu::BufferBinding {
                buffer,
                offset: bytes.start,
                size: wgpu::BufferSize::new(bytes.end - bytes.start),
            };
            (
                BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
                BindingResource::Buffer(binding),
            )
        };
        let texture = |view_dimension, view: &'a wgpu::TextureView| {
            let sample_type = view.texture().format().sample_type(None, None).expect("it has one aspect");
            let multisampled = view.texture().sample_count() > 1;
            (BindingType::Texture { sample_type, view_dimension, multisampled }, BindingResource::TextureView(view))
        };
        match *self {
            Self::Uniform(slice) => buffer(BufferBindingType::Uniform, slice),
            Self::Storage(slice) => buffer(BufferBindingType::Storage { read_only: true }, slice),
            Self::Sampler(own) => (BindingType::Sampler(SamplerBindingType::Filtering), BindingResource::Sampler(own)),
            Self::Comparer(own) => {
                (BindingType::Sampler(SamplerBindingType::Comparison), BindingResource::Sampler(own))
            }
            Self::Layers(view) => texture(TextureViewDimension::D2Array, view),
            Self::Single(view) => texture(TextureViewDimension::D2, view),
        }
    }
}
