use glam::{DVec2, DVec3};
use landwright_field::layers::{CaveStyle, Caves, Flat, NoiseHeights, Overhangs, Shape, Solid};
use landwright_field::{Block, Field, Grid, HeightBlend, Layer, Mask, MaskPart, Noise, Rect, Samples, VolumeBlend};
use proptest::prelude::*;

use crate::seeded;

fn circle(centre: [f64; 2], radius: f64, feather: f64) -> Mask {
    Mask { parts: vec![MaskPart::Circle { centre: centre.into(), radius, feather }], ..Mask::default() }
}

fn any_layer() -> impl Strategy<Value = Layer> {
    use HeightBlend::{Add, Max, Min, Replace, Subtract};
    let noise = || {
        (any::<u64>(), 12.0..60.0).prop_map(|(seed, wavelength)| Noise {
            seed,
            wavelength,
            octaves: 2,
            ..Noise::default()
        })
    };
    let fillet = || prop::sample::select(vec![0.0, 3.0]);
    let hills = (noise(), 0.0..40_f32, prop::sample::select(vec![Replace, Max, Min, Add, Subtract]))
        .prop_map(|(noise, amplitude, blend)| Layer::heights(NoiseHeights { noise, amplitude, height: 3.0 }, blend));
    let overhangs = (noise(), 0.0..9_f32)
        .prop_map(|(noise, amplitude)| Layer::volume(Overhangs { noise, amplitude }, VolumeBlend::Displace));
    let styles = vec![CaveStyle::Tunnels { radius: 3.0 }, CaveStyle::Caverns { threshold: 0.1 }];
    let caves = (noise(), prop::sample::select(styles), prop::option::of(0.0..5_f32), fillet()).prop_map(
        |(noise, style, roof, fillet)| {
            Layer::volume(Caves { noise, style, roof, depth: 15.0 }, VolumeBlend::Subtract { fillet })
        },
    );
    let solid =
        (prop::array::uniform3(2.0..25.0), prop::array::uniform3(-30.0..30.0), 0..4_usize, any::<bool>(), fillet())
            .prop_map(|(size, centre, shape, adds, fillet)| {
                let (size, radius) = (DVec3::from(size), size[0] / 2.0);
                let shapes = [
                    Shape::Box { size },
                    Shape::Ramp { size },
                    Shape::Cylinder { radius, height: size.y },
                    Shape::Capsule { half_axis: size / 3.0, radius },
                ];
                let blend = if adds { VolumeBlend::Add { fillet } } else { VolumeBlend::Subtract { fillet } };
                Layer::volume(Solid::new(shapes[shape], centre.into()).turned(size * 9.0), blend)
                    .with_material(shape as u8)
            });
    let mask = prop::option::weighted(0.3, (prop::array::uniform2(-20.0..20.0), 5.0..30.0, 0.0..9.0));
    (prop_oneof![2 => hills, 1 => overhangs, 1 => caves, 3 => solid], mask).prop_map(|(layer, mask)| {
        mask.into_iter().fold(layer, |layer, (centre, radius, feather)| layer.masked(circle(centre, radius, feather)))
    })
}

fn any_layers() -> impl Strategy<Value = Vec<Layer>> {
    prop::collection::vec(any_layer(), 1..7)
}

fn field_of(layers: Vec<Layer>) -> Field {
    let mut field = Field::default();
    field.splice(0..0, layers);
    field
}

fn sampled(field: &Field, block: Block) -> Samples {
    let mut samples = Samples::default();
    field.columns(block.grid).sample(block, &mut samples);
    samples
}

/// All that a mesher can learn of one sample.
fn reading(samples: &Samples, index: usize) -> (u32, bool, Option<u8>) {
    (samples.density()[index].to_bits(), samples.is_covered(index), samples.material(index))
}

const WHOLE: Block = Block { grid: Grid { spacing: 1.5, min: [-20, -20], size: [40, 40] }, bottom: -100, planes: 200 };

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_sample_does_not_depend_on_its_block(layers in any_layers(), starts in prop::collection::vec([0..37_usize, 70..130, 0..37], 30)) {
        let field = field_of(layers);
        let whole = sampled(&field, WHOLE);
        for [x, y, z] in starts {
            let grid = Grid { min: [x as i64 - 20, z as i64 - 20], size: [3, 2], ..WHOLE.grid };
            let part = sampled(&field, Block { grid, bottom: y as i64 - 100, planes: 4 });
            for index in 0..part.block().count() {
                let [dx, dy, dz] = part.block().point_of(index);
                prop_assert_eq!(reading(&part, index), reading(&whole, ((y + dy) * 40 + z + dz) * 40 + x + dx));
            }
        }
    }

    #[test]
    fn every_crossed_edge_is_owned_by_a_surface_block(layers in any_layers()) {
        let field = field_of(layers);
        let (whole, blocks) = (sampled(&field, WHOLE), field.columns(WHOLE.grid).surface_blocks());
        for (axis, stride) in WHOLE.strides().into_iter().enumerate() {
            for index in 0..WHOLE.count() - stride {
                let crosses = (whole.density()[index] < 0.0) != (whole.density()[index + stride] < 0.0);
                if crosses && whole.is_covered(index) && whole.is_covered(index + stride) && WHOLE.point_of(index)[axis] + 1 < WHOLE.size()[axis] {
                    let plane = WHOLE.bottom + WHOLE.point_of(index)[1] as i64 - i64::from(axis != 1);
                    prop_assert_eq!(blocks.iter().filter(|block| (block.bottom..block.bottom + block.planes as i64 - 2).contains(&plane)).count(), 1);
                }
            }
        }
    }

    #[test]
    fn a_change_stays_inside_its_dirty_box(layers in any_layers(), added in any_layer(), place in any::<prop::sample::Index>()) {
        let before = field_of(layers);
        let (mut after, place) = (before.clone(), place.index(before.layers().len()));
        let dirty = after.splice(place..place + 1, vec![added]).dirtied(WHOLE.grid.spacing);
        prop_assert_eq!(after.revision(), before.revision() + 1);
        let (old, new) = (sampled(&before, WHOLE), sampled(&after, WHOLE));
        for index in (0..WHOLE.count()).filter(|index| reading(&old, *index) != reading(&new, *index)) {
            let point = WHOLE.world_from_cells(WHOLE.point_of(index).map(|i| i as f64).into());
            prop_assert!(dirty.rect.depth_of(DVec2::new(point.x, point.z)) >= 0.0 && (dirty.span.low..=dirty.span.high).contains(&point.y));
        }
    }
}

fn top_at(field: &Field, x: i64) -> Option<f32> {
    field.columns(Grid { spacing: 1.0, min: [x, 0], size: [1, 1] }).tops(&mut Samples::default())[0]
        .map(|top| top.height)
}

#[test]
fn height_blends_follow_their_mask() {
    use HeightBlend::{Add, Max, Min, Replace, Subtract};
    for (blend, full) in [(Replace, 4.0), (Add, 14.0), (Subtract, 6.0), (Max, 10.0), (Min, 4.0)] {
        let top = Layer::heights(Flat { height: 4.0 }, blend).masked(circle([0.0; 2], 20.0, 10.0));
        let field = field_of(vec![Layer::heights(Flat { height: 10.0 }, Replace), top]);
        assert_eq!([0, 15, 21].map(|x| top_at(&field, x)), [full, (full + 10.0) / 2.0, 10.0].map(Some), "{blend:?}");
    }
}

#[test]
fn only_layers_that_make_ground_give_coverage() {
    let island = Layer::heights(Flat { height: 10.0 }, HeightBlend::Replace).masked(circle([0.0; 2], 20.0, 10.0));
    let mut field = field_of(vec![island, Layer::heights(Flat { height: 1.0 }, HeightBlend::Add)]);
    assert_eq!(field.extent(), Rect::around(DVec2::ZERO, 20.0));
    assert_eq!([19, 21].map(|x| top_at(&field, x)), [Some(11.0), None]);

    let ball = Solid::new(Shape::Capsule { half_axis: DVec3::ZERO, radius: 4.5 }, DVec3::new(50.0, -30.0, 0.0));
    field.push(Layer::volume(ball, VolumeBlend::Add { fillet: 0.0 }));
    assert!((top_at(&field, 50).unwrap() + 25.5).abs() < 1e-3);
    assert_eq!(top_at(&field, 55), None);
}

#[test]
fn empty_and_solid_chunks_are_left_out() {
    let sky_box = Solid::new(Shape::Box { size: DVec3::splat(4.0) }, DVec3::new(9.0, 9000.0, 9.0));
    let field = field_of(vec![
        Layer::heights(Flat { height: 10.5 }, HeightBlend::Replace),
        Layer::volume(sky_box, VolumeBlend::Add { fillet: 0.0 }),
    ]);
    let planes: Vec<_> =
        field.columns(Grid::chunk(1.0, [0, 0])).surface_blocks().iter().map(|block| block.planes).collect();
    assert_eq!(planes, [3, 12]);
}

#[test]
fn tunnels_have_about_their_radius_and_close_on_coarse_levels() {
    let noise = Noise { wavelength: 60.0, octaves: 2, ..Noise::default() };
    let tunnels = Caves { noise, style: CaveStyle::Tunnels { radius: 3.0 }, roof: None, depth: 5000.0 };
    let field = field_of(vec![
        Layer::heights(Flat { height: 2000.0 }, HeightBlend::Replace),
        Layer::volume(tunnels, VolumeBlend::Subtract { fillet: 0.0 }),
    ]);
    let air_at = |spacing| {
        let samples =
            sampled(&field, Block { grid: Grid { spacing, min: [0, 0], size: [150, 150] }, bottom: 0, planes: 150 });
        samples.density().iter().map(|density| *density >= 0.0).collect::<Vec<_>>()
    };
    let air = air_at(1.0);
    // A tube's volume over its area is half its radius, and lines cross half an area's worth of it.
    let walls = air.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64;
    let radius = air.iter().filter(|is_air| **is_air).count() as f64 / walls;
    assert!((2.4..3.8).contains(&radius), "the radius is {radius}");
    assert!(!air_at(6.0).contains(&true));
}
