//! Trunks, and foliage made of cut-out cards.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::builder::Builder;
use super::{Part, Shape};
use crate::{Corner, Pattern};
use landwright_field::dice::{Dice, heading};

/// The share of a turn by which each leaf follows the last, so that none lies over another.
const GOLDEN_TURN: f32 = 0.381_966;

fn level(flat: Vec2) -> Vec3 {
    Vec3::new(flat.x, 0.0, flat.y)
}

/// A tube through points, each with its radius.
fn limb(builder: &mut Builder, colour: Vec3, sides: u32, points: &[(Vec3, f32)]) {
    let axis = (points[points.len() - 1].0 - points[0].0).normalize_or(Vec3::Y);
    let (a, b) = axis.any_orthonormal_pair();
    let ring = |&(middle, radius): &(Vec3, f32)| {
        (0..=sides).map(move |side| {
            let (share, length) = (side as f32 / sides as f32, middle.distance(points[0].0));
            let normal = a * heading(share).x + b * heading(share).y;
            Corner {
                position: middle + radius * normal,
                normal,
                uv: Vec2::new(share, -length / Pattern::Bark.size()),
                colour,
            }
        })
    };
    builder.sheet(Some(Pattern::Bark), &points.iter().flat_map(ring).collect::<Vec<_>>(), sides + 1);
}

pub fn trunk(builder: &mut Builder, part: &Part, dice: &mut Dice) {
    let (radius, top) = (part.size.x.max(part.size.z) / 2.0, part.at.y + part.size.y);
    // Roots flare where it meets the ground.
    let foot = part.at.y.max(0.0).min(top);
    let heights = [0.0, 0.05, 0.16, 0.55, 1.0].map(|share| foot + share * (top - foot));
    let (swell, sway) = (radius.min(part.size.y / 4.0), 0.12 * radius.min(part.size.y / 8.0));
    let rings = [part.at.y].into_iter().chain(heights).zip([0.6, 0.3, 0.02, -0.12, -0.26, -0.38]);
    let mut points: Vec<_> =
        rings.map(|(y, more)| (part.at.with_y(y) + level(dice.heading()) * sway, radius + more * swell)).collect();
    points.push((points[points.len() - 1].0, 0.0));
    limb(builder, part.colour, 8, &points);
}

/// A card that grows along `spine`, with the normal and shade that `light` gives each corner.
fn card(builder: &mut Builder, pattern: Pattern, spine: &[Vec3], wings: &[Vec3], light: impl Fn(Vec3) -> (Vec3, Vec3)) {
    let share = |index: usize, count: usize| index as f32 / (count - 1) as f32;
    let mut corners = Vec::new();
    for (row, point) in spine.iter().enumerate() {
        corners.extend(wings.iter().enumerate().map(|(column, wing)| {
            let (position, (normal, colour)) = (point + wing, light(point + wing));
            Corner {
                position,
                normal,
                uv: Vec2::new(share(column, wings.len()), 1.0 - share(row, spine.len())),
                colour,
            }
        }));
    }
    builder.sheet(Some(pattern), &corners, wings.len() as u32);
}

/// Clumps of leaves in an ellipsoid, each on a branch from the trunk if there is one.
pub fn crown(builder: &mut Builder, part: &Part, trunk: Option<&Part>, dice: &mut Dice) {
    let (middle, radii) = (part.middle(), part.size / 2.0);
    let radius = radii.element_sum() / 3.0;
    let spray = (0.5 * radius + 0.2).min(1.2 * radii.min_element());
    let area = 4.2 * radii.dot(radii.yzx());
    let clumps = (area / (1.7 * spray * spray)).clamp(6.0, 120.0) as usize;
    for index in 0..clumps {
        let y = 1.0 - 1.85 * (index as f32 + 0.5) / clumps as f32;
        let outwards = (level(heading(index as f32 * GOLDEN_TURN)) * (1.0 - y * y).sqrt()).with_y(y);
        let to_edge = if part.shape == Shape::Box { outwards / outwards.abs().max_element() } else { outwards };
        let centre = middle + (radii - 0.55 * spray) * to_edge * dice.between(0.7, 1.0);
        if let Some(trunk) = trunk {
            let (fork, girth) = (trunk.at + Vec3::Y * trunk.size.y * dice.between(0.75, 0.97), 0.17 * trunk.size.x);
            let elbow = fork.midpoint(centre) + 0.15 * spray * dice.direction();
            limb(builder, trunk.colour, 4, &[(fork, girth), (elbow, 0.6 * girth), (centre, 0.2 * girth)]);
        }
        let colour = part.colour * dice.between(0.85, 1.15) * Vec3::new(dice.between(0.88, 1.15), 1.0, 1.0);
        let light = |position: Vec3| {
            let within = (position - middle) / radii;
            let normal = within + 0.7 * (position - centre).normalize_or_zero() + 0.25 * Vec3::Y;
            let openness = (0.15 + 0.8 * within.length() + 0.3 * within.y).clamp(0.25, 1.15);
            (normal.normalize_or(Vec3::Y), colour * openness)
        };
        for _ in 0..11 {
            let along = (dice.direction() + 0.55 * outwards).normalize_or(Vec3::Y) * spray * dice.between(0.8, 1.15);
            let wing = along.cross(dice.direction() + 0.6 * outwards).normalize_or(Vec3::X) * along.length() / 2.0;
            let root = centre - 0.3 * along + 0.22 * spray * dice.direction();
            card(builder, Pattern::Leaves, &[root, root + along], &[-wing, wing], light);
        }
    }
}

/// Whorls of drooping boughs in a cone.
pub fn boughs(builder: &mut Builder, part: &Part, dice: &mut Dice) {
    let (radius, height) = (part.size.x.max(part.size.z) / 2.0, part.size.y);
    limb(builder, Vec3::new(0.07, 0.05, 0.03), 5, &[(part.at, 0.06 * radius), (part.at + Vec3::Y * height, 0.01)]);
    let count = (26.0 * height / radius).clamp(20.0, 160.0) as usize;
    for index in 0..count {
        let share = (index as f32 + 0.5) / count as f32;
        let length = radius * (1.12 - share) * dice.between(0.8, 1.1);
        let (root, outwards) =
            (part.at + Vec3::Y * height * (0.1 + 0.86 * share), level(heading(index as f32 * GOLDEN_TURN)));
        let droop = 0.42 - 0.95 * share.powi(4) + dice.between(-0.1, 0.1);
        let spine = [(0.0, 0.0), (0.55, 0.72), (1.0, 1.0)]
            .map(|(out, down)| root + length * (out * outwards - down * droop * Vec3::Y));
        let (wing, sag) = (outwards.cross(Vec3::Y) * 0.4 * length, Vec3::NEG_Y * 0.24 * length);
        let colour = part.colour * dice.between(0.85, 1.15);
        let light = |position: Vec3| {
            let out = (position - root).with_y(0.0) / length;
            ((out + Vec3::Y * 0.55).normalize(), colour * (0.4 + 0.6 * out.length() + 0.3 * share))
        };
        card(builder, Pattern::Needles, &spine, &[sag - wing, Vec3::ZERO, sag + wing], light);
    }
}

/// Upright cards that cross.
pub fn clump(builder: &mut Builder, part: &Part, dice: &mut Dice) {
    for index in 0..3 {
        let wing = level(heading(index as f32 / 6.0 + 0.05 * dice.roll())) * part.size.max_element() / 2.6;
        let root = part.at + level(dice.heading()) * part.size / 4.0;
        let light = |position: Vec3| (Vec3::Y, part.colour * (0.55 + 0.6 * (position.y - root.y) / part.size.y));
        card(builder, Pattern::Reeds, &[root, root + Vec3::Y * part.size.y], &[-wing, wing], light);
    }
}
