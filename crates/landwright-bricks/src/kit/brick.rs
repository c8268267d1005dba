//! A brick: what it adds inside its template. Points count from its north-west corner.

use glam::Vec2;
use landwright_field::layers::Solid;
use landwright_field::{Aabb, MaterialId, VolumeBlend, VolumeLayer};

use super::footprint::FADE;
use super::{Footprint, Patch, SetId, Shape, Voxels};
use crate::Pose;

/// The most cells along a brick's side.
pub const MAX_BRICK_SIDE: i32 = 255;

/// A surface that is farther from the template at its border breaks it, in shares of a cell.
const BORDER_TOLERANCE: f32 = 1e-4;

/// One piece of land.
#[derive(Clone, Debug)]
pub struct Brick {
    /// What the map and the selector call it.
    pub name: String,
    /// Its set, whose ground its solids' heights count from.
    pub set: SetId,
    /// In lower case. One may be `key=value`.
    pub tags: Vec<String>,
    /// How often it is picked, against the others that may be.
    pub weight: f32,
    /// The cells that it covers.
    pub footprint: Footprint,
    /// The set that placing it gives each corner, in rows from the north.
    pub corners: Vec<SetId>,
    /// The transition that it is a brick of.
    pub transition: Option<([SetId; 2], Shape)>,
    /// Heights above the template.
    pub surface: Option<Patch>,
    /// How far its cliffs are moved towards the lower ground.
    pub wall: Option<Patch>,
    /// Its paint, lowest first.
    pub strokes: Vec<Stroke>,
    /// Shapes added and subtracted, in order.
    pub solids: Vec<BrickSolid>,
    /// What stands on it, most important first.
    pub props: Vec<BrickProp>,
    /// Its named places.
    pub markers: Vec<BrickMarker>,
}

/// A material along a line, or in a disc if that has one point.
#[derive(Clone, Debug)]
pub struct Stroke {
    /// The material.
    pub material: MaterialId,
    /// The line.
    pub points: Vec<Vec2>,
    /// From the line to its edge.
    pub radius: f32,
}

/// A shape in a brick.
#[derive(Clone, Debug)]
pub struct BrickSolid {
    /// What it is the union of.
    pub forms: Vec<Form>,
    /// Whether it adds or subtracts.
    pub blend: VolumeBlend,
    /// What it is made of, if not what is painted there.
    pub material: Option<MaterialId>,
    /// How far noise moves its sides.
    pub roughness: f32,
    /// The height below which it is cut off, which gives a tunnel a level floor.
    pub floor: Option<f32>,
}

/// A part of a [`BrickSolid`].
#[derive(Clone, Debug)]
pub enum Form {
    /// A box, ramp, cylinder or capsule.
    Simple(Solid),
    /// Any shape.
    Sampled(Voxels),
}

/// A model that stands on a brick.
#[derive(Clone, Debug)]
pub struct BrickProp {
    /// Its place in the world's list of models.
    pub model: usize,
    /// Where it stands.
    pub at: Vec2,
    /// Above its set's ground, or `None` for the topmost ground.
    pub height: Option<f32>,
    /// Degrees anticlockwise, seen from above.
    pub turn: f32,
    /// Its size along its own axes. The world's cell size does not change it.
    pub scale: glam::Vec3,
    /// If set, its x is stretched to this length, which the cell size does change: for walls.
    pub length: Option<f32>,
}

/// A named place on a brick.
#[derive(Clone, Debug)]
pub struct BrickMarker {
    /// Its name.
    pub name: String,
    /// Where it is.
    pub at: Vec2,
    /// Above its set's ground, or `None` for the topmost ground.
    pub height: Option<f32>,
}

impl Form {
    pub(crate) fn bounds(&self, reach: f64) -> Aabb {
        match self {
            Self::Simple(solid) => solid.bounds(reach),
            Self::Sampled(voxels) => voxels.bounds().padded(reach),
        }
    }
}

impl Brick {
    /// A copy of a set's template over `footprint`.
    pub fn new(name: String, set: SetId, footprint: Footprint) -> Self {
        let corners = vec![set; (footprint.size + 1).element_product() as usize];
        let (strokes, solids, props, markers) = Default::default();
        let (tags, weight, transition, surface, wall) = (Vec::new(), 1.0, None, None, None);
        Self { name, set, tags, weight, footprint, corners, transition, surface, wall, strokes, solids, props, markers }
    }

    /// One shape of the transition between `sets`, as it is generated.
    pub fn of_transition(name: String, sets: [SetId; 2], shape: Shape) -> Self {
        let corners = shape.pattern(Pose::default()).0.map(|is_second| sets[usize::from(is_second)]).into();
        Self { corners, transition: Some((sets, shape)), ..Self::new(name, sets[0].min(sets[1]), Footprint::single()) }
    }

    /// Whether it has a tag, which is given in lower case.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Whether a brush can lay it: it is one cell of one set.
    pub fn is_paintable(&self) -> bool {
        self.corners.len() == 4 && self.corners.iter().all(|corner| *corner == self.set)
    }

    /// Each way in which it leaves its template's border, as the part at fault and a sentence.
    /// The land stays seamless all the same, since that part is faded out there.
    ///
    /// A surface that `is_sampled` from a file is meant to be faded, and is at fault only if that makes a wall.
    pub fn faults(&self, cell_size: f32, is_sampled: bool) -> Vec<(&'static str, String)> {
        let place = |point: Vec2| format!("{:.1}, {:.1}", point.x * cell_size, point.y * cell_size);
        let size = self.footprint.size.as_vec2();
        let mut faults = Vec::new();
        let surface = if is_sampled { ("the surface", 0.6 * FADE) } else { ("`heights`", BORDER_TOLERANCE) };
        for ((part, tolerance), patch) in [(surface, &self.surface), (("`wall`", BORDER_TOLERANCE), &self.wall)] {
            let offsets = patch.iter().flat_map(|patch| self.footprint.outline().map(|at| (at, patch.at(at / size))));
            let worst = offsets.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
            if let Some((at, offset)) = worst.filter(|(_, offset)| offset.abs() > tolerance * cell_size) {
                faults.push((
                    part.trim_matches('`'),
                    format!("{part} must be 0 on the border, and is {offset:.2} at {}", place(at)),
                ));
            }
        }
        for (number, solid) in (1..).zip(&self.solids) {
            let rects: Vec<_> = solid.forms.iter().map(|form| form.bounds(0.0).rect).collect();
            let is_inside = |at: &Vec2| rects.iter().any(|rect| rect.depth_of((at * cell_size).as_dvec2()) > 0.0);
            if let Some(at) = self.footprint.outline().find(is_inside) {
                faults.push(("solid", format!("solid {number} crosses the border at {}", place(at))));
            }
        }
        let strays = self.props.iter().map(|prop| prop.at / cell_size);
        for (number, at) in (1..).zip(strays).filter(|(_, at)| !self.footprint.covers(at.floor().as_ivec2())) {
            faults.push(("prop", format!("prop {number} stands outside the brick, at {}", place(at))));
        }
        faults
    }
}
