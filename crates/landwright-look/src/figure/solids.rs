//! Walls, roofs and boulders.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::builder::Builder;
use super::{Part, SQUARE, Shape};
use crate::pattern::noise;
use crate::{Corner, Pattern};
use landwright_field::dice::{Dice, heading};

/// The corners of a part's walls seen from above, from -1 to 1, anticlockwise.
pub fn plan(shape: Shape) -> Vec<Vec2> {
    const SIDES: usize = 16;
    if shape.is_round() {
        (0..SIDES).map(|side| heading(-(side as f32) / SIDES as f32)).collect()
    } else {
        SQUARE.into()
    }
}

pub fn plain(builder: &mut Builder, part: &Part) {
    let ring = |step: u8| heading(f32::from(step) / 20.0);
    let globe: Vec<_> = (0..=10).map(ring).map(|own| [0.5 - 0.5 * own.x, own.y, own.y]).collect();
    for triangle in
        part.triangles(&plan(part.shape), if part.shape == Shape::Ball { &globe } else { part.shape.rings() })
    {
        builder.face((part.pattern, part.colour), &triangle);
    }
}

/// Two thick slopes over gables of planks.
pub fn roof(builder: &mut Builder, part: &Part) {
    let (half, cover) = (part.size / 2.0, (part.pattern, part.colour));
    let thickness = part.size.y * if part.pattern == Some(Pattern::Thatch) { 0.06 } else { 0.022 };
    let ridge = part.at + Vec3::Y * part.size.y;
    for side in [1.0, -1.0] {
        let (along, down) = (Vec3::X * side * half.x, Vec3::new(0.0, -half.y, side * half.z / 2.0));
        builder.block(cover, ridge + down, [along, down.cross(along).normalize() * thickness, down]);
        let gable = part.at + along * (1.0 - (0.4 / half.x).min(0.1));
        let eaves = Vec3::Z * side * half.z;
        let boards = (Some(Pattern::Planks), Vec3::new(0.15, 0.1, 0.06));
        builder.face(boards, &[gable + eaves, gable - eaves, gable.with_y(ridge.y)]);
    }
    let cap = 1.5 * thickness;
    builder.block(
        (part.pattern, 0.7 * part.colour),
        ridge,
        [Vec3::X * (half.x + 0.02), Vec3::new(0.0, cap, cap) * 0.8, Vec3::new(0.0, -cap, cap) * 0.8],
    );
}

/// A ball or a block from which flakes have broken.
pub fn boulder(builder: &mut Builder, part: &Part, dice: &mut Dice) {
    const STEPS: u32 = 8;
    let breaks: Vec<_> = (0..22).map(|_| dice.direction() / dice.between(0.72, 1.0)).collect();
    let point = |on_cube: Vec3| {
        let whole = if part.shape == Shape::Ball {
            on_cube.normalize() * 1.12
        } else {
            on_cube.lerp(on_cube.normalize(), 0.15)
        };
        let excess = breaks.iter().map(|plane| plane.dot(whole)).fold(1.0, f32::max);
        let broken = whole / if part.shape == Shape::Ball { excess } else { excess.sqrt().sqrt() };
        let lumps = noise(broken.xy() / 8.0, [16; 2], 1) + noise(broken.zy() / 8.0, [16; 2], 2);
        part.middle() + broken * (1.0 + 0.025 * lumps) * part.size / 2.0
    };
    for out in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let right = Vec3::Y.cross(out).normalize_or(Vec3::X);
        let up = out.cross(right);
        let corner = |index: u32| {
            let step = Vec2::new((index % (STEPS + 1)) as f32, (index / (STEPS + 1)) as f32) * 2.0 / STEPS as f32 - 1.0;
            let on_cube = out + step.x * right + step.y * up;
            // The same two tangents on every face, so that the faces' normals agree along their edges.
            let (a, b) = on_cube.normalize().any_orthonormal_pair();
            let across = |tangent: Vec3| {
                let [ahead, behind] = [0.1, -0.1].map(|step| on_cube + step * tangent);
                point(ahead / ahead.abs().max_element()) - point(behind / behind.abs().max_element())
            };
            let position = point(on_cube);
            let uv = Vec2::new(position.dot(right), -position.dot(up)) * 2.0 / Pattern::Rock.size();
            Corner { position, normal: across(a).cross(across(b)).normalize_or(out), uv, colour: part.colour }
        };
        builder.sheet(part.pattern, &(0..(STEPS + 1).pow(2)).map(corner).collect::<Vec<_>>(), STEPS + 1);
    }
}
