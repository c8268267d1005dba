//! The tiles of props on the GPU, and the choice of each prop's level of detail.

mod models;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use landwright::field::math::derive_seed;
use landwright::stream::{PieceId, PropTile};
use landwright::{Prop, Ranges};
#[cfg(test)]
pub use models::ModelRow;
pub use models::{IS_CROWN, IS_CUT_OUT, IS_LEAFY, Models, SKIN_FLAGS, STRETCHES, TILTS, TURNS};

use crate::camera::{Bounds, Sight};
use crate::gpu::{Bound, Gpu, Lease, Pass, Pool, Recipe, Slice, Slots, Writes, batches};

/// The most impostors in one run of indices.
const RUN: u32 = 4096;
/// A prop whose radius is fewer pixels is not drawn.
pub const LEAST_PIXELS: f32 = 0.35;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    position: Vec3,
    tile: u32,
    scale: Vec3,
    model: u32,
    rotation: Vec2,
    tone: f32,
    /// The radius of the sphere round it.
    size: f32,
}

const INSTANCES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        5 => Float32x3, 6 => Uint32, 7 => Float32x3, 8 => Uint32, 9 => Float32x2, 10 => Float32, 11 => Float32
    ],
};

struct Tile {
    lease: Lease,
    origin: DVec3,
    bounds: Bounds,
    is_forest: bool,
    instances: Vec<Instance>,
    largest_size: f32,
    /// How far any of them is a mesh, for each pixel of focal length.
    mesh_reach: f32,
}

pub struct Props {
    pool: Pool,
    slots: Slots<Tile>,
    quads: Slice,
    /// The props that are near enough to be meshes in this frame, in the order of their meshes.
    near: Vec<Near>,
    focal: f32,
    /// Of props and of forests.
    reaches: [f32; 2],
}

struct Near {
    mesh: (u32, usize),
    middle: Vec3,
    instance: Instance,
}

impl Props {
    pub fn new(gpu: &Gpu) -> Self {
        let quads: Vec<_> = (0..RUN).map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
        Self {
            pool: Pool::new::<Instance>(8 << 20),
            slots: Slots::default(),
            quads: gpu.filled("impostors", &quads, wgpu::BufferUsages::INDEX),
            near: Vec::new(),
            focal: 0.0,
            reaches: [0.0; 2],
        }
    }

    /// Returns how many bytes it uploaded.
    pub fn add(&mut self, gpu: &Gpu, id: PieceId, tile: &PropTile, is_forest: bool, models: &Models) -> usize {
        // A tile that was made just before the world was replaced can name a model that is gone.
        let props: Vec<_> = tile.props.iter().filter(|prop| prop.site.model < models.count()).collect();
        let Some(origin) = props.first().map(|prop| prop.position) else { return 0 };
        let bytes = props.len() * size_of::<Instance>();
        let lease = self.pool.lease(gpu, bytes);
        self.slots.insert(id, |slot| {
            let instance = |Prop { site, position }: &Prop| Instance {
                position: (position - origin).as_vec3(),
                tile: slot,
                scale: site.scale,
                model: site.model as u32,
                rotation: site.rotation(),
                tone: f32::from(derive_seed(site.id, 7) as u16) / 65536.0,
                size: models.row(site.model as u32).radius * site.scale.max_element(),
            };
            let instances: Vec<_> = props.into_iter().map(instance).collect();
            self.pool.write(gpu, &lease, bytemuck::cast_slice(&instances));
            let corners = instances.iter().flat_map(|own| [-own.size, own.size].map(|step| middle(own, models) + step));
            let most = |of: &dyn Fn(&Instance) -> f32| instances.iter().map(of).fold(0.0, f32::max);
            Tile {
                lease,
                origin,
                is_forest,
                bounds: Bounds::around(origin, corners.chain(instances.iter().map(|own| own.position))),
                largest_size: most(&|own| own.size),
                mesh_reach: most(&|own| own.size * models.row(own.model).mesh_reach),
                instances,
            }
        });
        bytes
    }

    pub fn set_shown(&mut self, id: PieceId, is_shown: bool) -> Option<Bounds> {
        self.slots.set_shown(id, is_shown).map(|tile| tile.bounds)
    }

    pub fn remove(&mut self, id: PieceId) {
        self.slots.remove(id).into_iter().for_each(|tile| self.pool.release(tile.lease));
    }

    pub fn bytes(&self) -> u64 {
        self.pool.bytes()
    }

    /// How many are shown. Forests repeat the large props of the other tiles.
    pub fn count(&self) -> u32 {
        let sum = |is_forest| {
            self.slots
                .shown()
                .filter(|tile| tile.is_forest == is_forest)
                .map(|tile| tile.lease.records.len())
                .sum::<usize>()
        };
        sum(true).max(sum(false)) as u32
    }

    pub fn table(&self, eye: DVec3) -> Vec<Vec4> {
        self.slots.table(|tile| (tile.origin - eye).as_vec3().extend(tile.is_forest.into()))
    }

    /// Chooses the meshes for all of a frame's passes. The shader leaves the same props out of the impostors.
    pub fn plan(&mut self, models: &Models, ranges: &Ranges, eye: DVec3, focal: f32) {
        (self.focal, self.reaches) = (focal, [ranges.props as f32, ranges.forests as f32]);
        self.near.clear();
        for tile in self.slots.shown().filter(|tile| tile.bounds.gap(eye).length() < tile.mesh_reach * focal) {
            let origin = (tile.origin - eye).as_vec3();
            for instance in tile.instances.iter().map(|own| Instance { position: origin + own.position, ..*own }) {
                let (distance, reach) =
                    (instance.position.length(), instance.size * models.row(instance.model).mesh_reach);
                let across = instance.position.xz().length();
                let is_in_reach =
                    tile.is_forest == (across > self.reaches[0]) && across <= self.reaches[usize::from(tile.is_forest)];
                if distance < reach * focal && is_in_reach {
                    let middle = middle(&instance, models);
                    let pixel = (middle.length() - instance.size) / focal / instance.scale.max_element();
                    self.near.push(Near {
                        mesh: (instance.model, models.level_for(instance.model, pixel)),
                        middle,
                        instance,
                    });
                }
            }
        }
        self.near.sort_unstable_by_key(|near| (near.mesh, near.middle.length_squared().to_bits()));
    }

    pub fn draw_meshes(&self, pass: &mut Pass, sight: &Sight, models: &Models) {
        let seen: Vec<_> =
            self.near.iter().filter(|near| sight.sees_local(near.middle, Vec3::splat(near.instance.size))).collect();
        if seen.is_empty() {
            return;
        }
        let instances = pass.upload(&seen.iter().map(|near| near.instance).collect::<Vec<_>>());
        pass.raw.set_vertex_buffer(1, instances.get());
        // Leaves lie many deep, so what shows is found first and only that is shaded.
        let turns: &[_] = match sight.is_camera() {
            true => &[
                ("prop_vertex", "prop_coverage_fragment", Writes::Depth),
                ("prop_vertex", "prop_fragment", Writes::Colour),
            ],
            false => &[("prop_depth_vertex", "prop_depth_fragment", Writes::Both)],
        };
        for &(vertex, fragment, writes) in turns {
            let (buffers, is_cut_out) = (&[Some(models::VERTICES), Some(INSTANCES)], writes == Writes::Depth);
            pass.follow(Recipe { vertex, fragment: Some(fragment), buffers, is_cut_out, writes, ..Recipe::default() });
            let mut first = 0;
            for alike in seen.chunk_by(|a, b| a.mesh == b.mesh) {
                models.draw(pass, alike[0].mesh, first..first + alike.len() as u32);
                first += alike.len() as u32;
            }
        }
    }

    pub fn draw_impostors(&self, pass: &mut Pass, sight: &Sight) {
        let is_wanted = |tile: &&Tile| {
            let gap = tile.bounds.gap(sight.eye);
            let farthest = ((tile.bounds.middle - sight.eye).as_vec3().abs() + tile.bounds.half).xz().length();
            gap.xz().length() <= self.reaches[usize::from(tile.is_forest)]
                && (!tile.is_forest || farthest > self.reaches[0])
                && tile.largest_size * self.focal >= LEAST_PIXELS * gap.length()
                && sight.sees(&tile.bounds)
        };
        let mut seen: Vec<_> = self.slots.shown().filter(is_wanted).collect();
        let (vertex, fragment) = if sight.is_camera() {
            ("impostor_vertex", "impostor_fragment")
        } else {
            ("impostor_depth_vertex", "impostor_depth_fragment")
        };
        pass.raw.set_index_buffer(self.quads.get(), wgpu::IndexFormat::Uint32);
        for tiles in batches(&mut seen, |tile| (tile.bounds.gap(sight.eye).length(), tile.lease.page)) {
            pass.bind(3, &pass.gpu.group(&[Bound::Storage(&self.pool.page(tiles[0].lease.page))]));
            pass.follow(Recipe {
                vertex,
                fragment: Some(fragment),
                is_cut_out: true,
                has_own_group: true,
                ..Recipe::default()
            });
            pass.draw_runs(tiles.iter().flat_map(|Tile { lease: Lease { records, .. }, .. }| {
                records.clone().step_by(RUN as usize).map(|first| (0..6 * RUN.min(records.end - first), 4 * first))
            }));
        }
    }
}

/// Of the sphere round it.
fn middle(instance: &Instance, models: &Models) -> Vec3 {
    let own = models.row(instance.model).middle * instance.scale;
    let flat = instance.rotation.rotate(own.xz());
    instance.position + Vec3::new(flat.x, own.y, flat.y)
}
