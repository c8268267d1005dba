//! Each setting and option does to the picture what the manual says.

use landwright::Setting;

use super::*;

/// A meadow with a pillar, a cave, a pond and a far hill.
const YARD: &str = r#"
    lod.view_distance = 1500
    water.level = -1
    sky = { clouds = 0, sun_bearing = 270, sun_elevation = 40 }
    layer = [
        { kind = "flat" },
        { kind = "box", centre = [0, 0, -30], size = [6, 24, 6], material = "snow" },
        { kind = "box", centre = [0, -8, 60], size = [30, 5, 30], material = "rock", blend = "subtract" },
        { kind = "sphere", centre = [-70, 40, -30], radius = 50, material = "sand", blend = "subtract" },
        { kind = "sphere", centre = [300, 0, -700], radius = 120, material = "rock" },
    ]"#;
const HILL: [f64; 3] = [260.0, 50.0, -600.0];

fn yard(view: DebugView) -> (Studio, Camera) {
    (Studio::new(world(YARD, &[]), view), camera([0.0, 9.0, 0.0], [0.0, 2.0, -30.0]))
}

impl Studio {
    /// The picture with one setting changed, which is then put back.
    fn with(&mut self, setting: Setting, value: f64, camera: &Camera) -> Picture {
        let before = self.streamer.world().settings().clone();
        let picture = self.settings(|settings| *settings = settings.with(setting, value)).shoot(camera);
        self.settings(|settings| *settings = before);
        picture
    }
}

#[test]
fn the_sky_settings_move_the_sun_and_change_the_air() {
    let (mut studio, camera) = yard(DebugView::Shaded);
    let usual = studio.shoot(&camera);
    let light = |picture: &Picture, x: f64| brightness(&picture.around([x, 0.0, -30.0], 1));
    assert!(light(&usual, 10.0) < 0.7 * light(&usual, -10.0), "a western sun casts shadows eastwards");
    let eastern = studio.with(Setting::SunBearing, 90.0, &camera);
    assert!(light(&eastern, -10.0) < 0.7 * light(&eastern, 10.0));
    let high = studio.with(Setting::SunElevation, 80.0, &camera);
    assert!(light(&high, 10.0) > 1.4 * light(&usual, 10.0), "a high sun casts short ones");

    let exposed = [-1.0, 1.0].map(|stops| brightness(&studio.with(Setting::Exposure, stops, &camera).pixels));
    assert!(exposed[0] + 20.0 < brightness(&usual.pixels) && brightness(&usual.pixels) + 20.0 < exposed[1]);

    let horizon = usual.at([300.0, 20.0, -1400.0]);
    let contrast = |picture: &Picture| mean_difference(&picture.around(HILL, 2), &[horizon; 25]);
    let [clear, thick] = [0.0, 60.0].map(|haze| studio.with(Setting::Haze, haze, &camera));
    assert!(contrast(&clear) > contrast(&usual) + 3.0 && contrast(&thick) < contrast(&usual) / 2.0);

    let up = super::camera([0.0, 9.0, 0.0], [0.0, 30.0, -30.0]);
    let white = [0.0, 0.4, 1.0].map(|clouds| {
        studio
            .with(Setting::Clouds, clouds, &up)
            .pixels
            .iter()
            .filter(|[r, _, b]| i32::from(*b) - i32::from(*r) < 45)
            .count()
            * 100
            / 57_600
    });
    assert!(white[0] < 3 && (8..60).contains(&white[1]) && white[2] > 85, "{white:?}");
}

#[test]
fn the_detail_settings_place_and_size_the_textures() {
    let text = "lod.view_distance = 500\ndetail.variation = 0\nmaterial = 'gravel'\nmaterials.gravel.size = 40\nlayer = [{ kind = 'flat' }]";
    let (mut studio, camera) =
        (Studio::new(world(text, &[]), DebugView::Colour), camera([0.0, 100.0, 0.0], [0.0, 0.0, -100.0]));
    // At 120, 141 and 197 m.
    let grains = |picture: Picture| [-66.0, -100.0, -170.0].map(|z| grain(&picture.around([0.0, 0.0, z], 5)));
    let usual = grains(studio.shoot(&camera));
    assert!(usual[0] > 3.0 && usual[1] > 3.0 && usual[2] < 1.0, "{usual:?}");
    let short = grains(studio.with(Setting::DetailDistance, 130.0, &camera));
    assert!(short[0] > 0.5 && short[1] == 0.0, "{short:?}");
    let [abrupt, gradual] = [0.0, 1.0].map(|fade| grains(studio.with(Setting::DetailFade, fade, &camera)));
    assert!(abrupt[2] > 1.5 && gradual[1] < usual[1] / 2.0, "{abrupt:?}, {gradual:?}");

    let above = |height| super::camera([0.0, height, 0.0], [0.0; 3]);
    let (near, doubled) = (studio.shoot(&above(20.0)), studio.with(Setting::DetailScale, 2.0, &above(40.0)));
    let unscaled = studio.shoot(&above(40.0));
    assert!(mean_difference(&near.pixels, &doubled.pixels) < mean_difference(&near.pixels, &unscaled.pixels) / 2.0);

    let [none, some, more] =
        [0.0, 1.0, 2.0].map(|own| grain(&studio.with(Setting::DetailVariation, own, &above(300.0)).pixels));
    assert!(none == 0.0 && some > 0.5 && more > 1.5 * some, "{none}, {some}, {more}");
}

#[test]
fn grass_grows_to_its_distance_on_its_materials() {
    let (mut studio, camera) = (yard(DebugView::Shaded).0, camera([20.0, 1.5, 0.0], [20.0, 0.0, -6.0]));
    let [none, short, long] = [0.0, 6.0, 60.0].map(|reach| studio.with(Setting::GrassDistance, reach, &camera));
    let change = |picture: &Picture, z: f64| {
        mean_difference(&none.around([20.0, 0.0, z], 3), &picture.around([20.0, 0.0, z], 3))
    };
    assert!(change(&short, -2.5) > 5.0 && change(&short, -12.0) == 0.0 && change(&long, -12.0) > 3.0);
    let mown = Studio::new(world(YARD, &["materials.grass.grass=0"]), DebugView::Shaded).shoot(&camera);
    assert_eq!(count_differing(&mown, &none, 0), 0);
}

#[test]
fn the_distances_place_the_levels() {
    let text = "lod.view_distance = 1000\nlayer = [{ kind = 'flat' }]";
    let (mut studio, camera) =
        (Studio::new(world(text, &[]), DebugView::Levels), camera([0.0, 60.0, 0.0], [0.0, 0.0, -220.0]));
    // 0 at the finest level, and 1 at the next.
    let level = |picture: &Picture, distance: f64| {
        let [r, g, _] = picture.at([0.0, 0.0, -(distance * distance - 3600.0).sqrt()]).map(f64::from);
        (g - 56.0) / (r - 56.0)
    };
    assert!(level(&studio.shoot(&camera), 200.0) > 0.99);
    studio.settings(|settings| settings.lod.first_distance = 400.0);
    let (wide, narrow) = (studio.shoot(&camera), studio.with(Setting::MorphRange, 0.2, &camera));
    assert!(level(&wide, 200.0) < 0.05 && (0.3..0.9).contains(&level(&wide, 330.0)) && level(&narrow, 330.0) < 0.05);
    assert!(
        studio.with(Setting::ViewDistance, 300.0, &camera).at([0.0, 0.0, -800.0]) == [0; 3]
            && wide.at([0.0, 0.0, -800.0]) != [0; 3]
    );
}

#[test]
fn each_option_takes_its_effect_away() {
    let (mut studio, camera) = yard(DebugView::Shaded);
    let cave = super::camera([0.0, -8.0, 60.0], [0.0, -11.0, 55.0]);
    let (usual, lit_cave) = (studio.shoot(&camera), brightness(&studio.shoot(&cave).pixels));
    let dark_cave = brightness(&studio.options(|options| options.lamp = false).shoot(&cave).pixels);
    let open_cave = brightness(&studio.options(|options| options.occlusion = false).shoot(&cave).pixels);
    assert!(2.0 * dark_cave < lit_cave && 1.7 * dark_cave < open_cave, "{lit_cave}, {dark_cave}, {open_cave}");

    let (foot, open) = ([-3.4, 0.0, -28.0], [-15.0, 0.0, -20.0]);
    let bare = studio.shoot(&camera);
    let loss = |point| brightness(&bare.around(point, 1)) - brightness(&usual.around(point, 1));
    assert!(loss(foot) > 2.0 && loss(open).abs() < 1.0, "{}, {}", loss(foot), loss(open));

    let sunny = studio.options(|options| options.shadows = false).shoot(&camera);
    assert!(brightness(&sunny.around([10.0, 0.0, -30.0], 1)) > 1.3 * brightness(&bare.around([10.0, 0.0, -30.0], 1)));

    let mut between = |antialiasing| {
        studio.options(|options| (options.view, options.antialiasing) = (DebugView::Chunks, antialiasing));
        let skyline = studio.shoot(&camera).pixels.into_iter().take(30 * SIZE[0] as usize);
        skyline.filter(|pixel| (1..130).contains(pixel.iter().max().unwrap())).count()
    };
    let (hard, soft) = (between(false), between(true));
    assert!(hard < 5 && soft > 20, "{hard}, {soft}");
}

#[test]
fn water_darkens_with_depth_and_foams_at_the_shore() {
    let camera = camera([-70.0, 85.0, -29.0], [-70.0, 0.0, -30.0]);
    let [wet, dry] = ["water.level=-1", "water.level=-99"]
        .map(|level| Studio::new(world(YARD, &[level]), DebugView::Shaded).shoot(&camera));
    // The pond's rim is 28.6 m from its middle.
    let [deep, shallow, land] = [0.0, 25.0, 33.0].map(|out| [-70.0, -1.0, -30.0 + out]);
    let red = |point| f64::from(wet.at(point)[0]) / f64::from(dry.at(point)[0]);
    assert!(red(deep) < 0.3 && red(shallow) > red(deep) + 0.15 && red(land) == 1.0, "{}, {}", red(deep), red(shallow));
    assert!(wet.at(deep)[2] > wet.at(deep)[0] + 30);
    let foam = wet.pixels.iter().zip(&dry.pixels).filter(|(wet, dry)| wet[2] > dry[2].saturating_add(15)).count();
    assert!(foam > 30, "{foam}");
}

#[test]
fn the_debug_views_show_what_they_name() {
    let text = format!("{YARD}\nprop = [{{ model = 'house', at = [16, -28] }}]");
    let (mut studio, camera) =
        (Studio::new(world(&text, &[]), DebugView::Walkability), camera([-10.0, 50.0, 10.0], [-12.0, 0.0, -30.0]));
    let picture = studio.shoot(&camera);
    let is_green = |point: [f64; 3]| picture.at(point)[1] > picture.at(point)[0];
    let (lawn, wall, house, pond) = ([-10.0, 0.0, -15.0], [0.0, 6.0, -27.0], [16.0, 0.0, -28.0], [-46.0, -3.0, -36.0]);
    assert_eq!([lawn, wall, house, pond].map(is_green), [true, false, false, false]);

    studio.settings(|settings| (settings.detail.distance, settings.detail.variation) = (0.0, 0.0));
    let mut shoot = |view| studio.options(|options| options.view = view).shoot(&camera);
    let (normals, chunks) = (shoot(DebugView::Normals), shoot(DebugView::Chunks));
    assert_near(normals.at(lawn), [128, 255, 128], 2);
    assert_near(normals.at(wall), [128, 128, 255], 2);
    assert!(chunks.at(lawn) == chunks.at([-20.0, 0.0, -12.0]) && chunks.at(lawn) != chunks.at([10.0, 0.0, -15.0]));

    let close = super::camera([20.0, 4.0, 0.0], [20.0, 0.0, 0.0]);
    let wires = studio.options(|options| options.view = DebugView::Wireframe).shoot(&close);
    let darkest = |point| wires.around(point, 1).iter().map(|pixel| pixel[0]).min().unwrap();
    assert!(
        darkest([20.5, 0.0, 0.0]) < 170 && darkest([20.25, 0.0, 0.0]) > 190,
        "vertices lie in the middles of cells"
    );
}

#[test]
fn water_shows_from_its_own_level_and_from_below() {
    let [mut wet, mut dry] =
        ["water.level=-1", "water.level=-99"].map(|level| Studio::new(world(YARD, &[level]), DebugView::Shaded));
    for (height, towards) in [(-1.0, -9.0), (-5.0, 3.0)] {
        let camera = camera([-70.0, height, -30.0], [-70.0, towards, -45.0]);
        let [wet, dry] = [&mut wet, &mut dry].map(|studio| studio.shoot(&camera).at([-70.0, towards, -45.0]));
        let is_sea_green = |[r, g, _]: [u8; 3]| g / 2 > r;
        assert!(is_sea_green(wet) && !is_sea_green(dry), "from {height} m: {wet:?}, {dry:?}");
    }
}
