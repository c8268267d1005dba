//! The clipmaps change how the ground's look is found, and hardly what it is.

use landwright::sculpt::{Command, Sculptor, Shape};

use super::*;

const SMALL: [&str; 3] = ["clipmap.enabled=true", "clipmap.macro.size=256", "clipmap.detail.size=256"];

fn on_hills(world: &World, x: f64, z: f64, lift: f64) -> Camera {
    let y = world.height(x, z).unwrap() + lift;
    camera([x, y, z], [x + 60.0, y - 22.0, z + 25.0])
}

#[test]
fn pictures_with_and_without_them_agree() {
    let mut studio = Studio::new(world(HILLS, &[]), DebugView::Shaded);
    for lift in [2.0, 25.0, 140.0] {
        let camera = on_hills(studio.streamer.world(), 10.0, 0.0, lift);
        let off = studio.settings(|settings| settings.clipmaps.enabled = false).shoot(&camera);
        let on = studio.settings(|settings| settings.clipmaps.enabled = true).shoot(&camera);
        let (mean, far_off) = (mean_difference(&off.pixels, &on.pixels), count_differing(&off, &on, 32));
        println!("{lift} m up: {mean} on average, and {far_off} pixels by over 32");
        assert!((0.1..5.0).contains(&mean) && far_off * 25 < off.pixels.len(), "{lift} m up: {mean}, {far_off}");
    }
}

#[test]
fn cliffs_caves_and_ground_under_overhangs_keep_their_own_look() {
    let text = r#"lod.view_distance = 300
        material = "dirt"
        layer = [
            { kind = "flat" },
            { kind = "box", centre = [0, 6, -20], size = [60, 3, 24], material = "snow" },
            { kind = "box", centre = [0, 10, -45], size = [80, 40, 20], material = "rock" },
            { kind = "box", centre = [0, -5, 40], size = [30, 4, 30], material = "gravel", blend = "subtract" },
        ]"#;
    let under_a_slab = camera([0.0, 2.0, -10.0], [0.0, -2.0, -15.0]);
    let at_a_wall = camera([0.0, 18.0, -25.0], [0.0, 18.0, -35.0]);
    let in_a_cave = camera([0.0, -5.0, 50.0], [0.0, -6.0, 40.0]);
    let in_the_open = camera([0.0, 3.0, 10.0], [0.0, -2.0, 15.0]);
    let [mut off, mut on] = [&[][..], &SMALL].map(|overrides| Studio::new(world(text, overrides), DebugView::Colour));
    for (camera, is_seen_from_above) in
        [(under_a_slab, false), (at_a_wall, false), (in_a_cave, false), (in_the_open, true)]
    {
        let differing = count_differing(&off.shoot(&camera), &on.shoot(&camera), 1);
        assert_eq!(differing > 0, is_seen_from_above, "{differing} pixels differ from {camera:?}");
    }
}

#[test]
fn updates_give_what_a_refill_does() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), world(HILLS, &SMALL));
    let mut sculptor = Sculptor::open(&mut world, folder.path().join("save.sqlite")).unwrap();
    let mut studio = Studio::new(world.clone(), DebugView::Colour);
    let walk = [
        [0.0, 0.0],
        [0.4, 0.1],
        [-3.0, 2.0],
        [9.0, -14.0],
        [70.0, -20.0],
        [5000.0, -7000.0],
        [5001.0, -7030.0],
        [4996.0, -7029.5],
    ];
    for (step, [x, z]) in walk.into_iter().enumerate() {
        let camera = on_hills(&world, x, z, 3.0);
        // Frames in between, with jobs still out.
        studio.play(&on_hills(&world, x - 6.0, z + 3.0, 3.0));
        if step % 3 == 1 {
            let shape = Shape::Sphere { centre: world.ground(x + 9.0, z + 4.0).unwrap().position.into(), radius: 3.5 };
            let change = sculptor.apply(&mut world, &Command::Dig { shape, material: Some("gravel".into()) }).unwrap();
            studio.streamer.edit(&world, change).unwrap();
        }
        let updated = studio.shoot(&camera);
        if step % 2 == 1 {
            studio
                .options(|options| options.view = DebugView::Walkability)
                .options(|options| options.view = DebugView::Colour);
            let refilled = studio.shoot(&camera);
            assert!(refilled.stats.clipmap_texels > 14 * 256 * 256, "it must start afresh");
            assert_eq!(count_differing(&updated, &refilled, 0), 0, "at step {step}");
        }
    }
}

#[test]
fn only_strips_are_updated_and_only_once_the_eye_leaves_the_margin() {
    let sizes = [
        "clipmap.detail.resolution=0.125",
        "clipmap.macro.resolution=0.125",
        "clipmap.detail.margin=0.0625",
        "clipmap.macro.margin=0.125",
    ];
    let mut studio = Studio::new(world(HILLS, &[&SMALL[..], &sizes].concat()), DebugView::Clipmaps);
    let mut texels_at = |x: f64| studio.shoot(&camera([x, 60.0, 0.0], [x, 0.0, -9.0])).stats.clipmap_texels;
    texels_at(0.0);
    // The finest layers' margins are 2 m and 4 m, and the next detail layer's is 4 m.
    assert_eq!([1.9, -1.9, 0.0].map(&mut texels_at), [0; 3]);
    assert_eq!(texels_at(3.0), 24 * 256);
    assert_eq!(texels_at(3.9), 0);
    assert_eq!(texels_at(4.5), (18 + 36) * 256);
}

#[test]
fn each_of_their_settings_moves_the_layers() {
    // How far the finest layer shows, along the picture's middle row.
    let reach = |overrides: &[&str]| {
        let text = "lod.view_distance = 400\nlayer = [{ kind = 'flat' }]";
        let mut studio = Studio::new(world(text, &[&SMALL, overrides].concat()), DebugView::Clipmaps);
        let picture = studio.shoot(&Camera { field_of_view: 80.0, ..camera([0.0, 38.0, 0.0], [0.0; 3]) });
        let row = &picture.pixels[90 * SIZE[0] as usize..][160..320];
        let count = |wanted: [bool; 3]| {
            row.iter().filter(|pixel| pixel.map(|own| own > pixel.iter().max().unwrap() / 2) == wanted).count()
        };
        [count([true, false, false]), count([true, true, false])]
    };
    for (name, other) in [("macro", "detail.distance=0"), ("detail", "clipmap.macro.resolution=4")] {
        let with = |change: &str| {
            reach(&[other, &format!("clipmap.{name}.resolution=0.42"), &format!("clipmap.{name}.{change}")])
        };
        let [first, second] = with("margin=0.02");
        assert!(first > 40 && second > 10, "{name}: {first}, {second}");
        assert!(with("size=320")[0] > first + 10, "{name}");
        assert!(with("resolution=0.55")[0] > first + 10, "{name}");
        assert!(with("margin=0.15")[0] < first - 10, "{name}");
        let [same, narrower] = with("scale_base=1.3");
        assert!(same.abs_diff(first) < 8 && narrower < second - 10, "{name}: {same}, {narrower}");
    }
}
