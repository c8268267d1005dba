//! Props, seen from above, as part of the relief.

use landwright::{DVec3, I64Vec2, MAX_PROP_REACH, Vec2, World, pierce, srgb_from_linear};

use super::relief::Relief;

/// Props are left off a map whose pixels are larger, in metres.
const MAX_PIXEL: f64 = 4.0;
/// Props are drawn this much lower than they are, or their shadows would hide the ground.
const SQUASH: f32 = 0.45;

pub fn stand(world: &World, relief: &mut Relief) {
    let grid = relief.tops.grid;
    if grid.spacing > MAX_PIXEL || !world.has_props() {
        return;
    }
    let (ground, first) = (relief.tops.heights.clone(), I64Vec2::from(grid.min));
    let last = I64Vec2::from(grid.size.map(|side| side as i64 - 1));
    let index_of = |pixel: I64Vec2| pixel.y as usize * grid.size[0] + pixel.x as usize;
    for site in world.prop_sites(grid.rect().padded(MAX_PROP_REACH.into())) {
        let (mesh, rotation) = (&world.models()[site.model].mesh, site.rotation());
        let origin = site.place.at / grid.spacing - first.as_dvec2();
        let base = site
            .place
            .height
            .map_or(ground[index_of(origin.round().as_i64vec2().clamp(I64Vec2::ZERO, last))], |y| y as f32);
        for (triangle, colour) in mesh.triangles.iter().zip(&mesh.colours) {
            let triangle = triangle.map(|corner| {
                let corner = corner * site.scale;
                let at = origin + rotation.rotate(Vec2::new(corner.x, corner.z)).as_dvec2() / grid.spacing;
                DVec3::new(at.x, (base + SQUASH * corner.y).into(), at.y)
            });
            pierce(triangle, last, |pixel, height| {
                let index = index_of(pixel);
                if height as f32 > relief.tops.heights[index] {
                    (relief.tops.heights[index], relief.colours[index]) = (height as f32, srgb_from_linear(*colour));
                }
            });
        }
    }
}
