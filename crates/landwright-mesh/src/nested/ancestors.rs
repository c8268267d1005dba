//! The vertices of a chunk's parent and grandparent cells.

use glam::{I64Vec3, Vec3};
use landwright_field::{Block, Samples, SurfacePoint};

use super::packed::{Normal, pack_component, unpack_component};
use crate::cells::corner_offsets;
use crate::{Mesh, Mesher, Placement, STEPS_PER_CELL};

const UNPLACED: u16 = u16::MAX;

/// A coarser cell's vertex, in the chunk's own cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ancestor {
    pub position: [f32; 3],
    pub normal: Normal,
    /// The place of its own parent. A grandparent's means nothing.
    pub parent: u16,
}

#[derive(Default)]
pub struct Ancestors {
    pub list: Vec<Ancestor>,
    /// For the parent's and the grandparent's cells, their places in the list.
    places: [Vec<u16>; 2],
    /// One for each generation, since a mesher prepares itself for a size of block.
    meshers: [Mesher; 2],
    vertices: Mesh,
}

/// The ancestors of one chunk. Those of cells that the surface does not cross are placed on demand.
pub struct Family<'a> {
    list: &'a mut Vec<Ancestor>,
    generations: [Generation<'a>; 2],
    own: Block,
    placement: Placement,
}

struct Generation<'a> {
    samples: &'a Samples,
    places: &'a mut Vec<u16>,
    /// From its cells to the chunk's. Both steps are exact.
    scale: f32,
    shift: Vec3,
}

impl Ancestors {
    pub fn place<'a>(
        &'a mut self,
        own: &Block,
        [parent, grandparent]: [&'a Samples; 2],
        placement: Placement,
    ) -> Family<'a> {
        let generation = |samples: &'a Samples, places: &'a mut Vec<u16>, scale: i64| {
            places.clear();
            places.resize(samples.block().count(), UNPLACED);
            let shift = I64Vec3::from(samples.block().min()) * scale - I64Vec3::from(own.min());
            Generation { samples, places, scale: scale as f32, shift: shift.as_vec3() }
        };
        let [parents, grandparents] = &mut self.places;
        let generations = [generation(parent, parents, 2), generation(grandparent, grandparents, 4)];
        self.list.clear();
        let mut family = Family { list: &mut self.list, generations, own: *own, placement };
        if placement == Placement::Smooth {
            self.meshers[1].place_vertices(grandparent, &mut self.vertices);
            family.add_crossed::<1>(&self.meshers[1], &self.vertices);
            self.meshers[0].place_vertices(parent, &mut self.vertices);
            family.add_crossed::<0>(&self.meshers[0], &self.vertices);
        }
        family
    }

    /// What is to be painted for each of the list.
    pub fn points(&self, own: &Block, parent: &Samples) -> Vec<SurfacePoint> {
        let point = |ancestor: &Ancestor| SurfacePoint {
            position: own.world_from_cells(Vec3::from(ancestor.position).as_dvec3()),
            uprightness: unpack_component(ancestor.normal[1]),
            material: None,
        };
        let mut points: Vec<_> = self.list.iter().map(point).collect();
        if parent.has_materials() {
            let (corners, depth) = (corner_offsets(parent.block()), |sample: &usize| parent.density()[*sample].abs());
            for (cell, place) in self.places[0].iter().enumerate().filter(|(_, place)| **place != UNPLACED) {
                let nearest = corners.iter().map(|offset| cell + offset).min_by(|a, b| depth(a).total_cmp(&depth(b)));
                points[usize::from(*place)].material = nearest.and_then(|sample| parent.material(sample));
            }
        }
        points
    }
}

impl Family<'_> {
    /// The place of the vertex of the parent cell whose least corner is the sample `cell`.
    #[inline(always)]
    pub fn parent_in(&mut self, cell: usize) -> u16 {
        self.place_of::<0>(cell)
    }

    /// The parent of one of the chunk's own cells, and its place.
    pub fn parent_of(&mut self, cell: [usize; 3]) -> (Ancestor, usize) {
        let place = usize::from(self.parent_in(coarser_cell(&self.own, cell, self.generations[0].samples.block())));
        (self.list[place], place)
    }

    pub fn own_block(&self) -> Block {
        self.own
    }

    pub fn placement(&self) -> Placement {
        self.placement
    }

    #[inline(always)]
    fn place_of<const UP: usize>(&mut self, cell: usize) -> u16 {
        match self.generations[UP].places[cell] {
            UNPLACED => self.add_uncrossed::<UP>(cell),
            place => place,
        }
    }

    fn add_crossed<const UP: usize>(&mut self, mesher: &Mesher, vertices: &Mesh) {
        for (vertex, (position, normal)) in vertices.positions.iter().zip(&vertices.normals).enumerate() {
            let cell = (mesher.cells.samples[vertex] as usize, mesher.cells.cell(vertex).map(usize::from));
            self.add::<UP>(cell, (*position).into(), *normal);
        }
    }

    /// One Newton step from the cell's centre towards the surface, of a cell at most. It reads only
    /// the cell's own corners, so that every chunk that shares the cell finds the same point.
    #[inline(never)]
    fn add_uncrossed<const UP: usize>(&mut self, cell: usize) -> u16 {
        let samples = self.generations[UP].samples;
        let point = samples.block().point_of(cell);
        let centre = Vec3::new(point[0] as f32, point[1] as f32, point[2] as f32) + 0.5;
        if self.placement == Placement::Cubic {
            return self.add::<UP>((cell, point), centre, [0.0, 1.0, 0.0]);
        }
        let (mut mean, mut gradient) = (0.0, Vec3::ZERO);
        for (corner, offset) in corner_offsets(samples.block()).into_iter().enumerate() {
            let density = samples.density()[cell + offset];
            let towards = |axis: usize| if corner >> axis & 1 == 1 { density } else { -density };
            (mean, gradient) =
                (mean + 0.125 * density, gradient + 0.25 * Vec3::new(towards(0), towards(1), towards(2)));
        }
        let (normal, slope) = gradient.normalize_and_length();
        let (normal, cells) = if slope > 0.0 { (normal, (mean / slope).clamp(-1.0, 1.0)) } else { (Vec3::Y, 0.0) };
        let step = (normal * (cells * STEPS_PER_CELL)).as_ivec3().as_vec3() / STEPS_PER_CELL;
        self.add::<UP>((cell, point), centre - step, normal.into())
    }

    #[inline(always)]
    fn add<const UP: usize>(&mut self, (cell, point): (usize, [usize; 3]), position: Vec3, normal: [f32; 3]) -> u16 {
        let [parents, grandparents] = [self.generations[0].samples.block(), self.generations[1].samples.block()];
        let parent = if UP == 0 { self.place_of::<1>(coarser_cell(parents, point, grandparents)) } else { 0 };
        let Generation { places, scale, shift, .. } = &mut self.generations[UP];
        places[cell] = self.list.len() as u16;
        let normal = [pack_component(normal[0]), pack_component(normal[1]), pack_component(normal[2])];
        self.list.push(Ancestor { position: (position * *scale + *shift).into(), normal, parent });
        places[cell]
    }
}

/// The index in `coarser` of the cell that holds a cell of `finer`, whose first column is even.
#[inline(always)]
fn coarser_cell(finer: &Block, [x, y, z]: [usize; 3], coarser: &Block) -> usize {
    let [_, plane, row] = coarser.strides();
    x / 2 + (y + (finer.bottom & 1) as usize) / 2 * plane + z / 2 * row
}
