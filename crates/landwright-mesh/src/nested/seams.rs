//! From a nested mesh and its neighbours' levels to plain triangles.

use std::ops::Range;

use glam::{DVec3, Vec3};
use landwright_field::{Block, Surface};

use super::packed::{convert, unpack_component, unpack_normal};
use super::{NestedMesh, shared};
use crate::Placement;

/// Which of a chunk's neighbours have another level than it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Neighbours {
    /// Only the seven chunks round the corner that it shares with its parent can be coarser. Bit
    /// `x + 2y + 4z` is set if the one is that lies a step towards that corner along those axes.
    pub coarser: u8,
    /// Bit 0, 1 or 2 is set if the one that lies a step back along x, y or z is finer.
    pub finer: u8,
}

/// What some [`Neighbours`] change in one mesh. Equal seams give equal triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seams {
    /// A bit for each set of outer sides whose vertices snap.
    snapping: u8,
    /// Triangles that lie wholly on one of these sides are left out. The outer ones get their caps.
    replaced: u8,
}

/// A chunk as it is drawn beside its present neighbours. Its lists have an entry for each vertex,
/// some of which no triangle uses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LodMesh {
    /// The samples that it was made from.
    pub block: Block,
    /// In cells from [`LodMesh::origin`].
    pub positions: Vec<[f32; 3]>,
    /// Unit vectors that point into the air.
    pub normals: Vec<[f32; 3]>,
    /// A triangle's vertices list the same four materials.
    pub surfaces: Vec<Surface>,
    /// Where each vertex lies at the next coarser level than its own.
    pub targets: Vec<[f32; 3]>,
    /// Its normal there.
    pub target_normals: Vec<[f32; 3]>,
    /// Whether it lies on a border with the next coarser level, and so belongs to that level and morphs with it.
    pub is_coarser: Vec<bool>,
    /// Anticlockwise when seen from the air.
    pub triangles: Vec<[u32; 3]>,
}

impl LodMesh {
    /// Where its positions start from, in metres.
    pub fn origin(&self) -> DVec3 {
        self.block.world_from_cells(DVec3::ZERO)
    }

    /// Metres for each unit of its positions.
    pub fn cell_size(&self) -> f64 {
        self.block.grid.spacing
    }

    /// A position or a target in the world. Chunks that share it give the same bits, at any level.
    #[inline]
    pub fn world_point(&self, cells: [f32; 3]) -> DVec3 {
        self.block.world_from_cells(Vec3::from(cells).as_dvec3())
    }

    /// Its triangles in the world, not morphed.
    pub fn world_triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|corners| corners.map(|vertex| self.world_point(self.positions[vertex as usize])))
    }
}

impl NestedMesh {
    /// How it has to change to meet `neighbours`.
    pub fn seams(&self, Neighbours { coarser, finer }: Neighbours) -> Seams {
        let mut seams = Seams { snapping: 0, replaced: (finer & self.flat_faces) << 3 };
        for set in (1..8).filter(|set| self.outer_sets >> set & 1 == 1) {
            for step in (1..8_u8).filter(|step| step & set == *step && coarser >> step & 1 == 1) {
                seams.snapping |= 1 << set;
                seams.replaced |= if step.is_power_of_two() { step } else { 0 };
            }
        }
        seams
    }

    /// Whether any triangle is left with these seams.
    pub fn has_triangles(&self, seams: Seams) -> bool {
        self.removed(seams).count() < self.cap_starts[0] || self.caps(seams).any(|caps| !caps.is_empty())
    }

    /// Replaces the contents of `mesh` with the chunk as it is with these seams.
    pub fn close(&self, seams: Seams, mesh: &mut LodMesh) {
        mesh.block = self.block;
        self.positions[..].clone_into(&mut mesh.positions);
        convert(&self.normals, &mut mesh.normals, unpack_component);
        self.surfaces.unpack(self.positions.len(), &mut mesh.surfaces);
        mesh.targets.resize(self.parents.len(), [0.0; 3]);
        mesh.target_normals.resize(self.parents.len(), [0.0; 3]);
        for ((target, normal), parent) in mesh.targets.iter_mut().zip(&mut mesh.target_normals).zip(&self.parents) {
            let parent = &self.ancestors[usize::from(*parent)];
            (*target, *normal) = (parent.position, unpack_normal(parent.normal));
        }
        if self.placement == Placement::Cubic {
            mesh.target_normals.copy_from_slice(&mesh.normals);
        }
        mesh.is_coarser.clear();
        mesh.is_coarser.resize(self.sides.len(), false);
        if seams.snapping != 0 {
            (0..self.sides.len()).filter(|vertex| seams.snaps(self.sides[*vertex])).for_each(|at| self.snap(at, mesh));
        }

        self.triangles.unpack(&mut mesh.triangles);
        let (mut kept, mut next) = (0, 0);
        let mut keep = |run: Range<usize>| {
            mesh.triangles.copy_within(run.clone(), kept);
            kept += run.len();
        };
        self.removed(seams).for_each(|removed| keep(std::mem::replace(&mut next, removed + 1)..removed));
        std::iter::once(next..self.cap_starts[0]).chain(self.caps(seams)).for_each(keep);
        mesh.triangles.truncate(kept);
    }

    /// For each vertex, the surface that the next coarser level has there, or its own if that was not painted.
    pub fn coarser_surfaces(&self) -> impl Iterator<Item = Surface> {
        self.parents.iter().enumerate().map(|(vertex, parent)| match &self.ancestor_surfaces {
            Some(surfaces) => surfaces.get(usize::from(*parent)),
            None => self.surfaces.get(vertex),
        })
    }

    fn snap(&self, vertex: usize, mesh: &mut LodMesh) {
        let parent = &self.ancestors[usize::from(self.parents[vertex])];
        let grandparent = &self.ancestors[usize::from(parent.parent)];
        (mesh.positions[vertex], mesh.targets[vertex]) = (parent.position, grandparent.position);
        if self.placement == Placement::Smooth {
            (mesh.normals[vertex], mesh.target_normals[vertex]) =
                (unpack_normal(parent.normal), unpack_normal(grandparent.normal));
        }
        mesh.is_coarser[vertex] = true;
    }

    /// Those of its own triangles that lie in a border between levels, or that snapping squeezes to nothing.
    fn removed(&self, seams: Seams) -> impl Iterator<Item = usize> {
        let at_risk = if seams == Seams::default() { &[] } else { &self.at_risk[..] };
        at_risk.iter().map(|triangle| *triangle as usize).filter(move |triangle| {
            let corners @ [a, b, c] = self.triangles.get(*triangle);
            let merge = |a: u32, b: u32| {
                let (a, b) = (a as usize, b as usize);
                (self.parents[a] == self.parents[b]) & seams.snaps(self.sides[a]) & seams.snaps(self.sides[b])
            };
            (shared(&self.sides, &corners) & seams.replaced != 0) | merge(a, b) | merge(b, c) | merge(c, a)
        })
    }

    fn caps(&self, seams: Seams) -> impl Iterator<Item = Range<usize>> {
        let axes = (0..3).filter(move |axis| seams.replaced >> axis & 1 == 1);
        axes.map(|axis| self.cap_starts[axis]..self.cap_starts[axis + 1])
    }
}

impl Seams {
    #[inline(always)]
    fn snaps(self, sides: u8) -> bool {
        self.snapping >> (sides & 7) & 1 == 1
    }
}
