use glam::{DVec2, DVec3};
use landwright_field::layers::{ColourImage, Flat, PaintRule, Splat};
use landwright_field::{Band, Field, Grid, HeightBlend, Layer, Mask, MaskPart, Raster, Rect, Surface, SurfacePoint};

const AREA: Rect = Rect { min: DVec2::ZERO, max: DVec2::splat(10.0) };

fn surface(layers: Vec<Layer>, position: [f64; 3], slope_degrees: f32) -> Surface {
    let mut field = Field::default();
    field.splice(0..0, layers);
    let point =
        SurfacePoint { position: DVec3::from(position), uprightness: slope_degrees.to_radians().cos(), material: None };
    field.coats(Grid::covering(1.0, AREA, 0)).resolve(0, &[point])[0]
}

fn shares(surface: Surface) -> Vec<(u8, u8)> {
    surface.shares().collect()
}

fn even(weight: f32) -> Raster<u16> {
    Raster::new([2, 2], vec![(weight * 65535.0).round() as u16; 4])
}

#[test]
fn rules_paint_by_altitude_and_slope_in_order() {
    let rule = PaintRule { material: 1, altitude: None, wobble: None, uprightness: None };
    let snow = PaintRule { altitude: Some(Band::of_altitudes(Some(100.0), None, 10.0)), ..rule };
    let rock = PaintRule { material: 2, uprightness: Some(Band::of_slopes(Some(40.0), None, 6.0)), ..rule };
    let at = |height, slope| shares(surface(vec![Layer::paint(snow), Layer::paint(rock)], [5.0, height, 5.0], slope));
    assert_eq!(at(94.0, 36.0), [(0, 255)]);
    assert_eq!(at(100.0, 0.0), [(0, 128), (1, 127)]);
    assert_eq!(at(106.0, 36.0), [(1, 255)]);
    assert_eq!(at(106.0, 44.0), [(2, 255)]);
    assert_eq!(at(0.0, 170.0), [(2, 255)]);
}

#[test]
fn a_height_layer_paints_where_it_shows() {
    let patch = Mask {
        parts: vec![MaskPart::Rect { rect: Rect::from_corners([0.0, 0.0, 4.0, 10.0]), feather: 0.0 }],
        ..Mask::default()
    };
    let layers = |height| {
        let top = Layer::heights(Flat { height }, HeightBlend::Max).masked(patch.clone()).with_material(3);
        vec![Layer::heights(Flat { height: 5.0 }, HeightBlend::Replace).with_material(2), top]
    };
    assert_eq!(shares(surface(layers(9.0), [2.0, 9.0, 5.0], 0.0)), [(3, 255)]);
    assert_eq!(shares(surface(layers(9.0), [8.0, 5.0, 5.0], 0.0)), [(2, 255)]);
    assert_eq!(shares(surface(layers(1.0), [2.0, 5.0, 5.0], 0.0)), [(2, 255)]);
}

#[test]
fn masks_keep_their_proportions_whatever_they_add_up_to() {
    let at = |weights: &[f32], normalise| {
        let channels = (1..).zip(weights.iter().map(|weight| even(*weight))).collect();
        shares(surface(vec![Layer::paint(Splat { channels, rect: AREA, normalise })], [5.0, 0.0, 5.0], 0.0))
    };
    assert_eq!(at(&[0.2, 0.9, 0.1, 0.4, 0.05], false), [(2, 146), (4, 63), (1, 31), (3, 15)]);
    assert_eq!(at(&[0.1, 0.3], true), [(2, 192), (1, 63)]);
    assert_eq!(at(&[0.1, 0.3], false), [(0, 154), (2, 76), (1, 25)]);
}

#[test]
fn a_colour_image_is_north_up_and_later_paint_covers_it() {
    let colour =
        [vec![65535, 0, 0, 0], vec![0, 65535, 0, 0], vec![0, 0, 65535, 0]].map(|values| Raster::new([2, 2], values));
    let image = Layer::paint(ColourImage { colour, alpha: None, rect: AREA, opacity: 0.8 });
    let tint = |x, z| surface(vec![image.clone()], [x, 0.0, z], 0.0).tint;
    assert_eq!(
        [tint(0.0, 0.0), tint(10.0, 0.0), tint(0.0, 10.0)],
        [[255, 0, 0, 204], [0, 255, 0, 204], [0, 0, 255, 204]]
    );

    let cover = Layer::paint(PaintRule { material: 1, altitude: None, wobble: None, uprightness: None });
    assert_eq!(surface(vec![image, cover], [0.0; 3], 0.0).tint[3], 0);
}
