//! Where the lattice's columns cross the finest level's triangles.

use glam::{DVec3, I64Vec2, Vec3};
use landwright_field::{Block, Grid, Span};
use landwright_mesh::{MAX_BLOCK_SIDE, Mesh};

use super::floors::square;
use crate::World;
use crate::chunks::Workbench;
use crate::pierce::pierce;

#[derive(Clone, Copy)]
pub struct Crossing {
    /// Its place in the square, in rows from the north.
    pub column: u32,
    pub height: f32,
    pub face: Face,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Face {
    /// A steep triangle passes within a hair of the column.
    NearSteep,
    Gentle,
    Steep,
    Roof,
}

/// The crossings above the water of a square of columns, by column and then from the top down.
pub fn crossings(world: &World, first: I64Vec2, side: i64) -> Vec<Crossing> {
    const PIECE: i64 = MAX_BLOCK_SIDE as i64 - 2;
    let spacing = world.cell_size(0);
    let whole = Grid { spacing, min: first.into(), size: [side as usize; 2] };
    let stray = world.field.stray_cells(whole.rect(), spacing) as i64;
    let dry = Span { low: world.settings.water_level.unwrap_or(f64::MIN) - stray as f64 * spacing, ..Span::ALL };
    let least_upright = libm::cos(world.settings.agent.steepest().to_radians()) as f32;
    let mut found = Vec::with_capacity(whole.count());
    for piece in square(I64Vec2::ZERO, (side + 2 * stray - 1) / PIECE + 1) {
        let size = (side + 2 * stray - piece * PIECE).min(I64Vec2::splat(PIECE)) + 2;
        let grid = Grid { spacing, min: (first - stray - 1 + piece * PIECE).into(), size: size.as_usizevec2().into() };
        let columns = world.field.columns(grid);
        for block in columns.surface_blocks_within(dry) {
            Workbench::with(|bench| {
                bench.mesh(world, &columns, block);
                cross(&bench.mesh, &block, &whole, least_upright, &mut found);
            });
        }
    }
    sorted(&found, whole.count())
}

fn cross(mesh: &Mesh, block: &Block, square: &Grid, least_upright: f32, found: &mut Vec<Crossing>) {
    // A column runs through the diagonal of its quad, and the steeper half must decide.
    const HAIR: DVec3 = DVec3::new(0.02, 0.0, 0.007);
    let [x, z] = [0, 1].map(|axis| (block.grid.min[axis] - square.min[axis]) as f64);
    let (origin, side) = (DVec3::new(x, block.bottom as f64, z), square.size[0] as i64);
    for triangle in &mesh.triangles {
        let corner = |corner: usize| Vec3::from(mesh.positions[triangle[corner] as usize]);
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let normal = (b - a).cross(c - a);
        let face = match normal.y {
            ..=0.0 => Face::Roof,
            y if y * y < least_upright * least_upright * normal.length_squared() => Face::Steep,
            _ => Face::Gentle,
        };
        let shifts = [(DVec3::ZERO, face), (HAIR, Face::NearSteep), (-HAIR, Face::NearSteep)];
        for (shift, face) in &shifts[..if face == Face::Steep { 3 } else { 1 }] {
            let origin = origin + shift;
            let triangle = [origin + a.as_dvec3(), origin + b.as_dvec3(), origin + c.as_dvec3()];
            pierce(triangle, I64Vec2::splat(side - 1), |column, y| {
                found.push(Crossing {
                    column: (column.y * side + column.x) as u32,
                    height: (y * square.spacing) as f32,
                    face: *face,
                });
            });
        }
    }
}

/// By counting, since most columns have one.
fn sorted(found: &[Crossing], columns: usize) -> Vec<Crossing> {
    let mut next = vec![0; columns + 1];
    found.iter().for_each(|crossing| next[crossing.column as usize + 1] += 1);
    (1..columns).for_each(|column| next[column] += next[column - 1]);
    let mut sorted = found.to_vec();
    for crossing in found {
        sorted[next[crossing.column as usize]] = *crossing;
        next[crossing.column as usize] += 1;
    }
    for column in sorted.chunk_by_mut(|a, b| a.column == b.column).filter(|column| column.len() > 1) {
        column.sort_unstable_by(|a, b| b.height.total_cmp(&a.height).then(a.face.cmp(&b.face)));
    }
    sorted
}
