//! Where upright lines cross triangles.

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};

/// Calls `visit` with each whole (x, z) from zero to `last` that lies over a triangle, and
/// the triangle's height there.
///
/// A line through an edge or a corner that triangles share meets just one of them.
#[inline(always)]
pub fn pierce(triangle: [DVec3; 3], last: I64Vec2, mut visit: impl FnMut(I64Vec2, f64)) {
    let [a, b, c] = [triangle[0].xz(), triangle[1].xz(), triangle[2].xz()];
    // Casts stand in for `floor` and `ceil`, which are calls on the oldest processors.
    let (least, most) = (a.min(b).min(c).max(DVec2::ZERO), a.max(b).max(c));
    let low = least.as_i64vec2() + I64Vec2::from(least.cmpgt(least.as_i64vec2().as_dvec2()));
    let high = ((most + 1.0).as_i64vec2() - 1).min(last);
    if low.cmpgt(high).any() {
        return;
    }
    let side = (b - a).perp_dot(c - a).signum();
    for (x, z) in (low.y..high.y + 1).flat_map(|z| (low.x..high.x + 1).map(move |x| (x, z))) {
        let column = I64Vec2::new(x, z);
        let [a, b, c] = [a - column.as_dvec2(), b - column.as_dvec2(), c - column.as_dvec2()];
        let area = |from: DVec2, to: DVec2| {
            let (area, along) = (side * from.perp_dot(to), side * (to - from));
            (area > 0.0 || area == 0.0 && (along.y, along.x) > (0.0, 0.0)).then_some(area)
        };
        if let (Some(a), Some(b), Some(c)) = (area(b, c), area(c, a), area(a, b))
            && a + b + c > 0.0
        {
            visit(column, (a * triangle[0].y + b * triangle[1].y + c * triangle[2].y) / (a + b + c));
        }
    }
}
