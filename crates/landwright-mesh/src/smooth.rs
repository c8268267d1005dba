//! Smooth vertices, eight at a time, and their triangles.

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};
use glam::Vec3;
use landwright_field::{Block, Samples};

use crate::cells::{Cells, LANES, corner_offsets};
use crate::quads::{Quads, halves};
use crate::{Mesh, STEPS_PER_CELL, Source};

/// The corners at which a cell's four edges along each axis start. Edge `i` lies on the far side
/// of the next axis if bit 0 of `i` is set, and of the axis after that if bit 1 is.
pub const EDGE_STARTS: [[usize; 4]; 3] = [[0, 2, 4, 6], [0, 4, 1, 5], [0, 1, 2, 3]];

#[inline(always)]
pub fn place_vertices<S: Simd>(simd: S, block: &Block, cells: &Cells, mesh: &mut Mesh) {
    mesh.sources.resize(cells.batches() * LANES, Source::default());
    mesh.positions.resize(cells.batches() * LANES, [0.0; 3]);
    mesh.normals.resize(cells.batches() * LANES, [0.0; 3]);
    let batches = mesh.positions.as_chunks_mut().0.iter_mut().zip(mesh.normals.as_chunks_mut().0);
    for (batch, (positions, normals)) in batches.enumerate() {
        let corners = cells.corners(simd, batch);
        let within = mean_crossing(simd, &corners);
        let mut position = within;
        for (position, cell) in position.iter_mut().zip(cells.coordinates(simd, batch)) {
            *position =
                (*position * STEPS_PER_CELL).round_ties_even() * (1.0 / STEPS_PER_CELL) + cell.to_float::<f32x8<S>>();
        }
        store_points(position, positions);
        store_points(unit_gradient(simd, &corners, within), normals);
        let firsts = u32x8::from_slice(simd, &cells.samples[batch * LANES..][..LANES]);
        let (firsts, nearest) = (firsts.to_array(), (firsts + nearest_corner(simd, block, &corners)).to_array());
        for (lane, source) in mesh.sources[batch * LANES..][..LANES].iter_mut().enumerate() {
            *source = Source::new(firsts[lane] as usize, nearest[lane] as usize);
        }
    }
    mesh.positions.truncate(cells.count);
    mesh.normals.truncate(cells.count);
    mesh.sources.truncate(cells.count);
}

/// From each cell's least corner to the one that is nearest to the surface.
#[inline(always)]
fn nearest_corner<S: Simd>(simd: S, block: &Block, corners: &[f32x8<S>; 8]) -> u32x8<S> {
    let (mut least, mut offset) = (corners[0].abs(), u32x8::splat(simd, 0));
    for (corner, own) in corners.iter().zip(corner_offsets(block)).skip(1) {
        offset = corner.abs().simd_lt(least).select(u32x8::splat(simd, own as u32), offset);
        least = least.min(corner.abs());
    }
    offset
}

#[inline(always)]
fn mean_crossing<S: Simd>(simd: S, corners: &[f32x8<S>; 8]) -> [f32x8<S>; 3] {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let (mut sum, mut count) = ([zero; 3], zero);
    for axis in 0..3 {
        let (mut crossed, mut along) = ([zero; 4], [zero; 4]);
        for edge in 0..4 {
            let start = EDGE_STARTS[axis][edge];
            let (from, to) = (corners[start], corners[start + (1 << axis)]);
            let crosses = from.simd_lt(0.0) ^ to.simd_lt(0.0);
            (crossed[edge], along[edge]) = (crosses.select(one, zero), crosses.select(from / (from - to), zero));
        }
        sum[axis] += (along[0] + along[1]) + (along[2] + along[3]);
        sum[(axis + 1) % 3] += crossed[1] + crossed[3];
        sum[(axis + 2) % 3] += crossed[2] + crossed[3];
        count += (crossed[0] + crossed[1]) + (crossed[2] + crossed[3]);
    }
    let share = one / count;
    [sum[0] * share, sum[1] * share, sum[2] * share]
}

/// The direction in which the trilinear density grows, or up where it is level.
#[inline(always)]
fn unit_gradient<S: Simd>(simd: S, corners: &[f32x8<S>; 8], within: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let mut gradient = [zero; 3];
    for axis in 0..3 {
        let mut rise = [zero; 4];
        for (rise, start) in rise.iter_mut().zip(EDGE_STARTS[axis]) {
            *rise = corners[start + (1 << axis)] - corners[start];
        }
        let (u, v) = (within[(axis + 1) % 3], within[(axis + 2) % 3]);
        let (near, far) = (rise[0] + (rise[1] - rise[0]) * u, rise[2] + (rise[3] - rise[2]) * u);
        gradient[axis] = near + (far - near) * v;
    }
    let [x, y, z] = gradient;
    let length_squared = x * x + y * y + z * z;
    let (has_length, scale) = (length_squared.simd_gt(1e-30), one / length_squared.sqrt());
    [has_length.select(x * scale, zero), has_length.select(y * scale, one), has_length.select(z * scale, zero)]
}

#[inline(always)]
fn store_points<S: Simd>([x, y, z]: [f32x8<S>; 3], points: &mut [[f32; 3]; LANES]) {
    for (lane, point) in points.iter_mut().enumerate() {
        *point = [x[lane], y[lane], z[lane]];
    }
}

#[inline(always)]
pub fn triangulate(samples: &Samples, cells: &Cells, quads: &Quads, mesh: &mut Mesh) {
    mesh.triangles.resize(2 * quads.count(), [0; 3]);
    let mut pairs = mesh.triangles.as_chunks_mut().0;
    for axis in 0..3 {
        let quads = quads.along(axis, samples, cells);
        let own = pairs.split_off_mut(..quads.len()).expect("there is room for every quad");
        for (pair, quad) in own.iter_mut().zip(quads) {
            *pair = halves(quad.corners, first_diagonal_is_shorter(quad.corners, &mesh.positions));
        }
    }
}

#[inline(always)]
pub fn first_diagonal_is_shorter([a, b, c, d]: [u32; 4], positions: &[[f32; 3]]) -> bool {
    let at = |vertex: u32| Vec3::from(positions[vertex as usize]);
    at(a).distance_squared(at(c)) < at(b).distance_squared(at(d))
}
