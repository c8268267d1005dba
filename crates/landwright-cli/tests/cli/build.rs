use landwright::field::simd;
use landwright::mesh::open_edges;
use landwright::{DVec2, DVec3, Rect};

use crate::{Desk, EVERYTHING, messages, terrain_triangles};

fn assert_open_only_at_border(triangles: Vec<[DVec3; 3]>, corners: [f64; 4], cell: f64) {
    let (edges, area) = (open_edges(triangles), Rect::from_corners(corners));
    let inner = edges.iter().flatten().find(|point| area.depth_of(DVec2::new(point.x, point.z)).abs() > 1.5 * cell);
    assert!(!edges.is_empty() && inner.is_none(), "open at {inner:?}");
}

#[test]
fn the_main_job_writes_a_terrain_and_a_picture() {
    let desk = Desk::new();
    desk.ok("new island --example highlands");
    assert!(desk.ok("build island -o out").contains("finest level within about 2 million triangles"));
    assert_eq!(desk.list("out"), ["build.json", "overview.png", "terrain.glb"]);
    let count = terrain_triangles(&desk.path("out/terrain.glb")).len();
    assert!((1_000_000..2_300_000).contains(&count), "{count} triangles");

    let picture = desk.picture("out/overview.png");
    let share = |test: fn([u8; 4]) -> bool| {
        picture.pixels().filter(|pixel| test(pixel.0)).count() as f64 / picture.pixels().len() as f64
    };
    assert!(share(|[r, g, b, _]| b > g && g > r + 20) > 0.2, "there is no sea");
    assert!(share(|[r, g, b, _]| g > r && g > b + 20) > 0.15, "there is no land");
}

#[test]
fn a_glb_is_watertight_at_any_cell_size_and_distance() {
    let desk = Desk::new();
    desk.write("world/world.toml", EVERYTHING);
    for (cell, [x, z]) in [(1.0, [0.0, 0.0]), (0.7, [0.0, 0.0]), (1.3, [1e7, -1e7])] {
        let corners = [x - 60.0, z - 60.0, x + 140.0, z + 50.0];
        let region = corners.map(|metres| metres.to_string()).join(",");
        desk.ok(&format!("build world -o out --lod 0 --region {region} --set resolution.height={cell}"));
        assert_open_only_at_border(terrain_triangles(&desk.path("out/terrain.glb")), corners, cell);
    }
}

#[test]
fn threads_and_instruction_sets_give_the_same_bytes() {
    let desk = Desk::new();
    let images = r#"{ kind = "heightmap", file = "a.png", blend = "add", spacing = 2.7, height_range = [0, 9] },
        { kind = "splat", files = "a.png", materials = "snow", rect = [0, 0, 50, 50] },
        { kind = "colour", file = "a.png", rect = [-50, 0, 0, 50] },]"#;
    desk.write("world/world.toml", format!("{}{images}", EVERYTHING.trim_end_matches(']')));
    image::GrayImage::from_fn(30, 30, |x, y| [(x * y % 200) as u8].into()).save(desk.path("world/a.png")).unwrap();
    let build = |level: &str, threads: usize| {
        let run = |line: &str| {
            let output = desk.command(line).env("LANDWRIGHT_SIMD", level).output().unwrap();
            messages(&output, 0);
            String::from_utf8(output.stdout).unwrap()
        };
        assert!(run("check world --json --region 0,0,9,9").contains(&format!("\"simd\":\"{level}\"")));
        run(&format!("build world -o out --region -70,-70,70,70 --threads {threads}"));
        [desk.read("out/terrain.glb"), desk.read("out/overview.png")]
    };
    let expected = build(simd::supported()[0].0, 1);
    for (level, _) in simd::supported() {
        assert!(build(level, 2) == expected, "{level} differs");
    }
}

#[test]
fn a_large_level_0_is_announced_and_written_as_tiles_that_meet() {
    let desk = Desk::new();
    desk.write("world/world.toml", "format = 1\nlayer = [{ kind = 'noise' }]");
    desk.ok("build world -o out --region 0,0,64,64");
    let said = desk.ok("build world -o out --lod 0 --region -10,0,1500,1500");
    assert!(said.contains("million triangles") && said.contains("MB in up to 12 tiles"), "{said}");
    assert_eq!(desk.list("out"), ["build.json", "overview.png", "tiles"]);
    assert_eq!(desk.list("out/tiles").len(), 12);
    let pair = ["-1_1", "0_1"]
        .iter()
        .flat_map(|index| terrain_triangles(&desk.path(&format!("out/tiles/terrain_{index}.glb"))));
    assert_open_only_at_border(pair.collect(), [-10.0, 512.0, 512.0, 1024.0], 1.0);

    desk.write("out/tiles/notes.txt", "mine");
    assert!(desk.ok("build world -o out --lod 4").contains("endless"));
    assert_eq!(desk.list("out"), ["build.json", "overview.png", "terrain.glb", "tiles"]);
    assert_eq!(desk.list("out/tiles"), ["notes.txt"]);
}

#[test]
fn check_predicts_the_build() {
    let desk = Desk::new();
    desk.ok("new world --example endless");
    let cost = &desk.json("check world --json --region -300,0,300,500", b"")[0]["default_build"];
    desk.ok("build world -o out --region -300,0,300,500");
    let triangles = terrain_triangles(&desk.path("out/terrain.glb")).len();
    for (key, actual) in [("triangles", triangles), ("bytes", desk.read("out/terrain.glb").len())] {
        assert!((cost[key].as_f64().unwrap() / actual as f64 - 1.0).abs() < 0.15, "{cost} against {actual} {key}");
    }
}

#[test]
fn the_map_is_north_up_with_water_and_clear_voids() {
    let desk = Desk::new();
    desk.write(
        "world/world.toml",
        r#"format = 1
        water.level = -1
        layer = [
            { kind = "flat", material = "snow", mask.rect = [0, 0, 50, 50] },
            { kind = "flat", height = -9, mask.rect = [50, 0, 100, 50] },
            { kind = "flat", mask.rect = [0, 50, 50, 100] },
        ]"#,
    );
    desk.ok("map world -o map.png --size 100");
    let map = desk.picture("map.png");
    let [snow, water, grass, void] = [(25, 25), (85, 25), (25, 75), (75, 75)].map(|(x, y)| map.get_pixel(x, y).0);
    assert!(snow.iter().all(|channel| *channel > 200), "{snow:?}");
    assert!(water[2] > water[0] + 40 && grass[1] > grass[2] + 40, "{water:?}, {grass:?}");
    assert_eq!(void[3], 0);
}
