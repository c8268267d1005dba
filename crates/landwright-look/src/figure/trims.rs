//! Windows, beams and battlements, fitted to the upright walls of a part.

use glam::{Vec2, Vec3};

use super::builder::{Builder, Cover};
use super::{Part, Trim, solids};
use crate::Pattern;

const OAK: Cover = (Some(Pattern::Plaster), Vec3::new(0.06, 0.038, 0.022));
const SHUTTER: Cover = (Some(Pattern::Planks), Vec3::new(0.1, 0.13, 0.1));
const GLASS: Cover = (None, Vec3::new(0.015, 0.022, 0.03));
const FOOTING: Cover = (Some(Pattern::Masonry), Vec3::new(0.26, 0.245, 0.22));
/// Metres from floor to floor, and from post to post.
const STOREY: f32 = 3.1;
const BAY: f32 = 2.2;
/// The most bays or storeys that a wall is divided into.
const MOST: f32 = 24.0;

/// One wall. Its points are metres from its left end, and above the ground.
struct Wall<'a> {
    builder: &'a mut Builder,
    left: Vec3,
    right: Vec3,
    width: f32,
    /// The heights of its visible part.
    foot: f32,
    top: f32,
}

pub fn fit(builder: &mut Builder, part: &Part, trim: Trim) {
    let plan = solids::plan(part.shape);
    let corner = |index: usize| {
        let flat = plan[index % plan.len()];
        (part.at + Vec3::new(flat.x, 0.0, flat.y) * part.size / 2.0).with_y(0.0)
    };
    for side in 0..plan.len() {
        let (left, (right, width)) = (corner(side), (corner(side + 1) - corner(side)).normalize_and_length());
        let top = part.at.y + part.size.y;
        let mut wall = Wall { builder, left, right, width, foot: part.at.y.max(0.0).min(top), top };
        match trim {
            Trim::Windows if part.shape.is_round() && side % 4 != 0 => {}
            Trim::Windows => wall.windows(part.pattern != Some(Pattern::Masonry)),
            Trim::Timbers => wall.timbers(part.at.y),
            Trim::Battlements => wall.battlements((part.pattern, part.colour)),
        }
    }
}

/// Equal steps of about `step` from one place to another: their size, and where each starts.
fn steps(from: f32, to: f32, step: f32) -> (f32, impl Iterator<Item = f32> + Clone) {
    let count = ((to - from) / step).round().clamp(1.0, MOST);
    let step = (to - from) / count;
    (step, (0..count as usize).map(move |index| from + step * index as f32))
}

impl Wall<'_> {
    /// A bar between two points, which stands out by `proud`.
    fn bar(&mut self, cover: Cover, [from, to]: [[f32; 2]; 2], breadth: f32, proud: f32) {
        let [from, to] = [from, to].map(|point| self.left + self.right * point[0] + Vec3::Y * point[1]);
        let (along, out) = ((to - from) / 2.0, self.right.cross(Vec3::Y));
        self.builder.block(
            cover,
            from + along,
            [along, out.cross(along).normalize_or_zero() * breadth / 2.0, out * proud],
        );
    }

    fn windows(&mut self, has_shutters: bool) {
        let spread = if has_shutters { 1.0 } else { 1.7 };
        let ((bay, bays), (storey, floors)) =
            (steps(0.0, self.width, spread * BAY), steps(self.foot, self.top, spread * STOREY));
        let half = Vec2::new(0.38, 0.5 * spread).min(Vec2::new(bay, storey) / 4.0);
        for floor in floors {
            // The middle of the ground floor is left for a door.
            let is_free = |x: &f32| floor > self.foot || (x - self.width / 2.0).abs() > 0.6 * bay;
            for x in bays.clone().map(|start| start + bay / 2.0).filter(is_free).collect::<Vec<_>>() {
                let y = floor + 0.58 * storey;
                let upright = |x: f32, margin: f32| [[x, y - half.y - margin], [x, y + half.y + margin]];
                self.bar(OAK, upright(x, 0.08), 2.0 * half.x + 0.16, 0.04);
                self.bar(GLASS, upright(x, 0.0), 2.0 * half.x, 0.05);
                if has_shutters {
                    self.bar(OAK, upright(x, 0.0), 0.05, 0.07);
                    self.bar(OAK, [[x - half.x, y], [x + half.x, y]], 0.05, 0.065);
                    [-1.65, 1.65]
                        .into_iter()
                        .for_each(|side| self.bar(SHUTTER, upright(x + side * half.x, 0.04), half.x, 0.06));
                }
            }
        }
    }

    fn timbers(&mut self, bottom: f32) {
        let (sill, width) = ((self.foot + 0.6).min(self.top), self.width);
        self.bar(FOOTING, [[-0.1, sill.midpoint(bottom)], [width + 0.1, sill.midpoint(bottom)]], sill - bottom, 0.11);
        let ((bay, bays), (storey, floors)) = (steps(0.0, width, BAY), steps(self.foot, self.top, STOREY));
        for x in bays.chain([width]).filter(|x| (x - width / 2.0).abs() > 0.1) {
            self.bar(OAK, [[x, sill], [x, self.top]], 0.2, 0.06);
        }
        for y in floors.map(|floor| floor + storey - 0.15) {
            self.bar(OAK, [[0.0, y], [width, y]], 0.22, 0.08);
            self.bar(OAK, [[0.0, y - 0.8], [0.35 * bay, y]], 0.13, 0.035);
            self.bar(OAK, [[width, y - 0.8], [width - 0.35 * bay, y]], 0.13, 0.035);
        }
    }

    fn battlements(&mut self, cover: Cover) {
        let scale = ((self.top - self.foot) / 5.0).clamp(0.01, 1.0);
        let (step, starts) = steps(0.0, self.width, 2.0 * scale);
        self.bar(cover, [[0.0, self.top], [self.width, self.top]], 0.9 * scale, 0.22 * scale);
        for x in starts.map(|start| start + step / 2.0) {
            self.bar(cover, [[x, self.top + 0.45 * scale], [x, self.top + 1.3 * scale]], 0.6 * step, 0.22 * scale);
        }
    }
}
