//! Recording a frame: passes, their pipelines, and data that lasts one frame.

use std::ops::Range;

use bytemuck::Pod;
use rustc_hash::FxHashMap;
use wgpu::util::DrawIndexedIndirectArgs;
use wgpu::{BufferUsages, LoadOp, Operations, StoreOp, TextureFormat};

use super::{Bound, DEPTH_FORMAT, Gpu, Group, Image, Slice, Target};
use crate::Stats;
use crate::camera::Sight;

/// How something is drawn. Its shaders and targets name its pipeline, so each pair of shaders has one recipe.
#[derive(Clone, Copy, Default)]
pub struct Recipe<'a> {
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    /// In software, the fragment shader must do it.
    pub culls_back_faces: bool,
    /// Whether its alpha is the share of the pixel that it covers.
    pub is_cut_out: bool,
    pub writes: Writes,
    /// Whether it reads bind group 3.
    pub has_own_group: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Writes {
    #[default]
    Both,
    Depth,
    /// Only where its depth has been written before.
    Colour,
}

pub struct Pipelines {
    pub module: wgpu::ShaderModule,
    pub constants: Vec<(&'static str, f64)>,
    pub made: FxHashMap<(&'static str, Option<&'static str>, Vec<TextureFormat>), wgpu::RenderPipeline>,
}

/// A buffer that each frame fills from its start.
#[derive(Default)]
pub struct Scratch {
    buffer: Option<wgpu::Buffer>,
    used: u64,
}

pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub stats: Stats,
    encoder: wgpu::CommandEncoder,
    pipelines: &'a mut Pipelines,
    scratch: &'a mut Scratch,
}

pub struct Pass<'a> {
    pub raw: wgpu::RenderPass<'a>,
    pub gpu: &'a Gpu,
    pub stats: &'a mut Stats,
    pipelines: &'a mut Pipelines,
    scratch: &'a mut Scratch,
    layouts: [Option<wgpu::BindGroupLayout>; 4],
    formats: Vec<TextureFormat>,
    has_depth: bool,
    samples: u32,
}

impl Scratch {
    fn push(&mut self, gpu: &Gpu, values: &[impl Pod]) -> Slice {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let start = self.used.next_multiple_of(256);
        self.used = start + bytes.len() as u64;
        // What has been recorded keeps a buffer that is outgrown.
        self.buffer.take_if(|buffer| buffer.size() < self.used);
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::INDIRECT;
        let buffer =
            self.buffer.get_or_insert_with(|| gpu.buffer("scratch", self.used.max(1 << 20).next_power_of_two(), usage));
        gpu.queue.write_buffer(buffer, start, bytes);
        Slice { buffer: buffer.clone(), bytes: start..self.used }
    }
}

impl<'a> Recorder<'a> {
    pub fn new(gpu: &'a Gpu, pipelines: &'a mut Pipelines, scratch: &'a mut Scratch, stats: Stats) -> Self {
        scratch.used = 0;
        Self { gpu, stats, encoder: gpu.device.create_command_encoder(&Default::default()), pipelines, scratch }
    }

    pub fn upload(&mut self, values: &[impl Pod]) -> Slice {
        self.scratch.push(self.gpu, values)
    }

    /// A pass with depth starts afresh, and one without draws over what is there. `resolved` gets the first target's means.
    pub fn pass(
        &mut self,
        label: &str,
        colours: &[Target],
        depth: Option<&Target>,
        resolved: Option<&Target>,
    ) -> Pass<'_> {
        let load = if depth.is_some() { LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { LoadOp::Load };
        let ops = Operations { load, store: if resolved.is_some() { StoreOp::Discard } else { StoreOp::Store } };
        let resolve_target = resolved.map(|target| &target.view);
        let attachments: Vec<_> = colours
            .iter()
            .map(|Target { view, .. }| {
                Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
            })
            .collect();
        let raw = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &attachments,
            depth_stencil_attachment: depth.map(|Target { view, .. }| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        Pass {
            raw,
            gpu: self.gpu,
            stats: &mut self.stats,
            pipelines: self.pipelines,
            scratch: self.scratch,
            layouts: Default::default(),
            formats: colours.iter().map(|target| target.format).collect(),
            has_depth: depth.is_some(),
            samples: depth.map_or(1, |depth| depth.view.texture().sample_count()),
        }
    }

    /// Runs a fragment shader over a whole target, with one bind group.
    pub fn filter(&mut self, fragment: &'static str, sources: &[Bound], target: Target) {
        let mut pass = self.pass(fragment, &[target], None, None);
        pass.bind(0, &pass.gpu.group(sources));
        pass.cover(fragment, false);
    }

    /// Makes each level of a layer from the one before.
    pub fn shrink(&mut self, fragment: &'static str, image: &Image, layer: u32) {
        for level in 1..image.texture().mip_level_count() {
            self.filter(fragment, &[Bound::Layers(&image.source(layer, level - 1))], image.target(layer, level));
        }
    }

    pub fn submit(self) -> Stats {
        self.gpu.queue.submit([self.encoder.finish()]);
        self.stats
    }
}

impl Pass<'_> {
    pub fn upload(&mut self, values: &[impl Pod]) -> Slice {
        self.scratch.push(self.gpu, values)
    }

    pub fn bind(&mut self, index: usize, Group { layout, group }: &Group) {
        self.raw.set_bind_group(index as u32, group, &[]);
        self.layouts[index] = Some(layout.clone());
    }

    /// Binds the first two groups.
    pub fn look(&mut self, sight: &Sight, scene: &Group) {
        let [a, b, c, d] = sight.clip_from_local.to_cols_array_2d();
        let view = self.upload(&[a, b, c, d, sight.towards.extend(0.0).into()]);
        self.bind(0, &self.gpu.group(&[Bound::Uniform(&view)]));
        self.bind(1, scene);
    }

    /// Sets the pipeline. The groups that it reads must be bound.
    pub fn follow(&mut self, recipe: Recipe) {
        let key = (recipe.vertex, recipe.fragment, self.formats.clone());
        if !self.pipelines.made.contains_key(&key) {
            self.pipelines.made.insert(key.clone(), self.pipeline(recipe));
        }
        self.raw.set_pipeline(&self.pipelines.made[&key]);
    }

    /// Runs a fragment shader wherever nothing nearer has been drawn.
    pub fn cover(&mut self, fragment: &'static str, has_own_group: bool) {
        self.follow(Recipe { vertex: "screen_vertex", fragment: Some(fragment), has_own_group, ..Recipe::default() });
        self.draw(0..3, 0..1);
    }

    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        self.count(vertices.len() * instances.len());
        self.raw.draw(vertices, instances);
    }

    pub fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        self.count(indices.len() * instances.len());
        self.raw.draw_indexed(indices, 0, instances);
    }

    /// One call for many runs of indices, each with a number that is added to them.
    pub fn draw_runs(&mut self, runs: impl Iterator<Item = (Range<u32>, u32)>) {
        let arguments = |(run, base): (Range<u32>, u32)| DrawIndexedIndirectArgs {
            first_index: run.start,
            index_count: run.len() as u32,
            base_vertex: base as i32,
            instance_count: 1,
            first_instance: 0,
        };
        let runs: Vec<_> = runs.map(arguments).collect();
        let Slice { buffer, bytes } = self.upload(&runs);
        self.count(runs.iter().map(|run| run.index_count as usize).sum());
        self.stats.meshes += runs.len() as u32 - 1;
        self.raw.multi_draw_indexed_indirect(&buffer, bytes.start, runs.len() as u32);
    }

    fn count(&mut self, corners: usize) {
        self.stats.draw_calls += 1;
        self.stats.meshes += 1;
        self.stats.triangles += corners as u64 / 3;
    }

    fn pipeline(&self, recipe: Recipe) -> wgpu::RenderPipeline {
        let Pipelines { module, constants, .. } = &*self.pipelines;
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let groups: Vec<_> = self.layouts[..3 + usize::from(recipe.has_own_group)].iter().map(Option::as_ref).collect();
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        let write_mask =
            if recipe.writes == Writes::Depth { wgpu::ColorWrites::empty() } else { wgpu::ColorWrites::ALL };
        let is_repeat = recipe.writes == Writes::Colour;
        let targets: Vec<_> =
            self.formats.iter().map(|format| Some(wgpu::ColorTargetState { write_mask, ..(*format).into() })).collect();
        // Mesa's software driver culls before it rounds corners to pixels, which now and then leaves a hole where a sliver was.
        let cull_mode = (recipe.culls_back_faces && !self.gpu.is_software()).then_some(wgpu::Face::Back);
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: recipe.fragment.or(Some(recipe.vertex)),
            layout: Some(&self.gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(recipe.vertex),
                compilation_options: options.clone(),
                buffers: recipe.buffers,
            },
            fragment: recipe.fragment.map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: options,
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: self.has_depth.then(|| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!is_repeat),
                depth_compare: Some(if is_repeat {
                    wgpu::CompareFunction::Equal
                } else {
                    wgpu::CompareFunction::GreaterEqual
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: self.samples,
                mask: !0,
                alpha_to_coverage_enabled: recipe.is_cut_out && self.samples > 1,
            },
            multiview_mask: None,
            cache: None,
        })
    }
}
