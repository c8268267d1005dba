use image::{GrayImage, ImageBuffer, Luma, RgbImage, RgbaImage};

use crate::Desk;

fn assert_near(found: Vec<Option<f64>>, expected: &[f64], tolerance: f64) {
    let is_near =
        |(found, expected): (&Option<f64>, &f64)| found.is_some_and(|found| (found - expected).abs() <= tolerance);
    assert!(found.iter().zip(expected).all(is_near), "{found:?} against {expected:?}");
}

/// Rises by 1,000 for each column and 100 for each row.
fn write_slope(desk: &Desk, name: &str) {
    ImageBuffer::from_fn(33, 17, |x, y| Luma([(1000 * x + 100 * y) as u16])).save(desk.path(name)).unwrap();
}

#[test]
fn a_sample_lies_at_its_column_and_row_within_the_height_range() {
    let desk = Desk::new();
    write_slope(&desk, "slope.png");
    assert_eq!(desk.ok("import slope.png -o world --spacing 4 --height-range -100,555.35"), "");
    std::fs::remove_file(desk.path("slope.png")).unwrap();
    assert_near(desk.heights("world", &[[8.0, 4.0], [100.0, 60.0], [10.0, 6.0]]), &[-79.0, 165.0, -73.5], 0.01);
    let rim = desk.heights("world", &[[0.0, 0.0], [128.0, 64.0], [-2.0, 9.0], [9.0, 66.0]]);
    assert_eq!(rim.iter().map(Option::is_some).collect::<Vec<_>>(), [true, true, false, false]);
}

#[test]
fn a_file_without_units_says_its_range_and_opens_as_it_imports() {
    let desk = Desk::new();
    write_slope(&desk, "slope.png");
    let said = desk.ok("import slope.png -o world");
    assert!(said.contains("slope.png: it has no units, so it was given a height range of 0 to 10 m"), "{said}");
    assert_eq!(desk.probe("slope.png", &[[9.5, 3.0]]), desk.probe("world", &[[9.5, 3.0]]));
    assert_eq!(desk.ok("check world"), "");
}

#[test]
fn an_8_bit_ramp_is_smoothed_within_half_a_step() {
    let desk = Desk::new();
    GrayImage::from_fn(400, 40, |x, _| Luma([((x + 4) / 8) as u8])).save(desk.path("ramp.png")).unwrap();
    assert!(desk.ok("import ramp.png -o world --height-range 0,1020").contains("steps of 4.00 m"));
    let columns = (40..360).map(f64::from);
    let heights = desk.heights("world", &columns.clone().map(|x| [x, 20.0]).collect::<Vec<_>>());
    assert_near(heights.clone(), &columns.clone().map(|x| 4.0 * ((x + 4.0) / 8.0).floor()).collect::<Vec<_>>(), 2.0);
    assert_near(heights, &columns.map(|x| (x + 0.5) / 2.0).collect::<Vec<_>>(), 0.1);
}

#[test]
fn nodata_is_no_ground_and_never_a_pit() {
    let desk = Desk::new();
    desk.write("hole.asc", "ncols 4\nnrows 3\ncellsize 10\n500 500 500 500\n500 -32768 NaN 500\n500 500 500 500\n");
    assert_eq!(desk.heights("hole.asc", &[[10.0, 10.0], [20.0, 10.0], [4.0, 10.0]]), [None, None, Some(500.0)]);
    desk.ok("build hole.asc -o out");
    assert!(crate::terrain_triangles(&desk.path("out/terrain.glb")).iter().flatten().all(|point| point.y == 500.0));
}

#[test]
fn a_heightmap_over_other_ground_leaves_no_cliff() {
    let desk = Desk::new();
    desk.write("world/top.asc", "ncols 2\nnrows 2\ncellsize 5000\n500 500\n500 500\n");
    desk.write("world/world.toml", "format = 1\nlayer = [{ kind = 'flat' }, { kind = 'heightmap', file = 'top.asc' }]");
    assert_near(
        desk.heights("world", &[[-5.0, 2500.0], [2.0, 2500.0], [250.0, 2500.0], [510.0, 2500.0]]),
        &[0.0, 0.0, 250.0, 500.0],
        1.0,
    );
}

#[test]
fn splat_maps_masks_and_colour_become_paint() {
    let desk = Desk::new();
    write_slope(&desk, "slope.png");
    let channel = |x: u32| std::array::from_fn(|channel| if x / 8 == channel as u32 { 255 } else { 0 });
    RgbaImage::from_fn(32, 16, |x, _| channel(x).into()).save(desk.path("splat.png")).unwrap();
    GrayImage::from_fn(8, 8, |_, y| Luma([if y < 3 { 255 } else { 0 }])).save(desk.path("old\"road.png")).unwrap();
    RgbImage::from_pixel(4, 4, [255, 0, 255].into()).save(desk.path("photo.png")).unwrap();
    let materials = |world, z| {
        desk.probe(world, &[4.0, 12.0, 20.0, 28.0].map(|x| [x, z]))
            .iter()
            .map(|answer| answer["material"].clone())
            .collect::<Vec<_>>()
    };

    assert!(desk.ok("import slope.png -o a --splat snow,lava=splat.png").contains("snow, lava, grass, rock"));
    assert_eq!(materials("a", 8.0), ["snow", "lava", "grass", "rock"]);
    desk.ok("import slope.png -o b --mask old\"road.png");
    assert_eq!(materials("b", 1.0), ["old\"road"; 4]);
    assert!(materials("b", 14.0).iter().all(|material| material != "old\"road"));
    assert!(desk.refused("import slope.png -o c --mask photo.png").contains("must be grey"));
    desk.ok("import slope.png -o c --colour photo.png");
    desk.ok("map c -o map.png --size 32");
    let [r, g, b, _] = desk.picture("map.png").get_pixel(16, 8).0;
    assert!(r > 150 && g == 0 && b > 150);
}

#[test]
fn overrides_of_the_heightmap_reach_its_decoding_notes_and_paint() {
    let desk = Desk::new();
    desk.write("wide.r16", (0..40 * 20_u16).flat_map(|index| (index % 40 * 1000).to_le_bytes()).collect::<Vec<_>>());
    let plain =
        "wide.r16 --set layer.0.size=[40,20] --set layer.ground.spacing=9 --set layer.ground.height_range=[0,90]";
    assert_eq!(desk.ok(&format!("check {plain}")), "");
    let materials = |world: &str| {
        desk.probe(world, &[[9.0, 50.0], [350.0, 50.0]])
            .iter()
            .map(|answer| answer["material"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(materials(plain), ["meadow", "snow"]);
    assert_eq!(
        materials(&format!("{plain} --set layer.ground.scale=2 --set layer.ground.height=500")),
        ["meadow", "snow"]
    );
}
