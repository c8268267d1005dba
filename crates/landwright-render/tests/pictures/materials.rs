//! Colours and textures.

use landwright::srgb_from_linear;

use super::*;

const LEVEL: &str = "lod.view_distance = 300\ndetail.variation = 0\nlayer = [{ kind = 'flat' }]\n";

fn from_above(x: f64, height: f64, z: f64) -> Camera {
    camera([x, height, z], [x, 0.0, z])
}

#[test]
fn the_plain_colour_is_that_of_the_function_below_the_renderer() {
    let tint = "{ kind = 'colour', file = 'tint.png', rect = [-20, -90, 90, 90], opacity = 0.5 },\n    ]";
    let text = HILLS.replace("\n    ]", tint);
    let world = world_with(
        &text,
        &["detail.distance=0", "detail.variation=0"],
        &[("tint.png", png(2, |x, _| [200, 40, 255 * x as u8, 255]))],
    );
    let camera = from_above(0.0, 90.0, 0.0);
    let picture = Studio::new(world.clone(), DebugView::Colour).shoot(&camera);
    let local_from_clip = camera.clip_from_local(SIZE).inverse();
    let error = |index: usize| {
        let at = [(index % 320) as f32 + 0.5, (index / 320) as f32 + 0.5];
        let ray = local_from_clip.project_point3(landwright::Vec3::new(at[0] / 160.0 - 1.0, 1.0 - at[1] / 90.0, 1.0));
        let wanted = srgb_from_linear(
            world.materials().colour(&world.raycast(camera.eye, ray.as_dvec3(), 200.0).unwrap().surface),
        );
        differences(&[wanted], &[picture.pixels[index]]).sum::<u8>()
    };
    // Between vertices a border is a blend, where a query finds it exactly.
    let mut errors: Vec<_> = (0..picture.pixels.len()).step_by(211).map(error).collect();
    errors.sort();
    assert!(errors[errors.len() / 2] <= 1 && errors[errors.len() * 9 / 10] <= 10, "{errors:?}");
}

#[test]
fn forty_materials_each_show_their_own_texture() {
    let colours = |index: usize| [[6 * index as u8, 200, 40], [90, 30, 255 - 6 * index as u8]];
    let corner = |index: usize| [index % 8, index / 8].map(|own| 8.0 * own as f64);
    let names: Vec<_> = (0..40).map(|index| format!("{index}.png")).collect();
    let half = |index, x: u32| colours(index)[usize::from(x >= 16)];
    let files: Vec<_> = names
        .iter()
        .enumerate()
        .map(|(index, name)| {
            (&**name, png(32, |x, _| std::array::from_fn(|own| *half(index, x).get(own).unwrap_or(&255))))
        })
        .collect();
    let mut text = String::from("detail.variation = 0\nlod.view_distance = 300\n[[layer]]\nkind = 'flat'\n");
    for (index, [x, z]) in (0..40).map(|index| (index, corner(index))) {
        text += &format!("[materials.m{index}]\ntextures.colour = '{index}.png'\nsize = 4\nshuffle = false\n");
        text += &format!(
            "[[layer]]\nkind = 'paint'\nmaterial = 'm{index}'\nmask.rect = [{x}, {z}, {}, {}]\n",
            x + 8.0,
            z + 8.0
        );
    }
    let picture = Studio::new(world_with(&text, &[], &files), DebugView::Colour).shoot(&from_above(32.0, 46.0, 20.0));
    for (index, [x, z]) in (0..40).map(|index| (index, corner(index))) {
        assert_near(picture.at([x + 5.0, 0.0, z + 4.0]), colours(index)[0], 5);
        assert_near(picture.at([x + 3.0, 0.0, z + 4.0]), colours(index)[1], 5);
    }
}

#[test]
fn a_normal_map_leans_the_way_that_its_format_says_on_floors_and_walls() {
    let files = [("grey.png", png(4, |_, _| [128, 128, 128, 255])), ("up.png", png(4, |_, _| [128, 204, 229, 255]))];
    let normals = |format: &str| {
        let text = format!(
            "lod.view_distance = 300\ndetail.variation = 0
            materials.grass.textures = {{ colour = 'grey.png', normal = 'up.png', normal_format = '{format}' }}
            layer = [{{ kind = 'flat' }}, {{ kind = 'box', centre = [0, 0, -20], size = 20 }}]"
        );
        let picture = Studio::new(world_with(&text, &[], &files), DebugView::Normals)
            .shoot(&camera([0.0, 6.0, 6.0], [0.0, 1.0, -10.0]));
        [picture.at([0.0, 0.0, -5.0]), picture.at([0.0, 5.0, -10.0])]
    };
    let ([floor, wall], [other_floor, other_wall]) = (normals("OpenGL"), normals("directx"));
    // The top of a picture is north on a floor, and up on a wall.
    for (found, wanted) in
        [(floor, [128, 229, 51]), (wall, [128, 204, 229]), (other_floor, [128, 229, 204]), (other_wall, [128, 51, 229])]
    {
        assert_near(found, wanted, 4);
    }
}

#[test]
fn walls_and_ceilings_have_as_much_grain_both_ways_as_floors() {
    let text = "lod.view_distance = 300\ndetail.variation = 0
        layer = [{ kind = 'flat', height = 30 }, { kind = 'box', centre = [0, 0, 0], size = 12, blend = 'subtract', material = 'gravel' }]";
    let mut studio = Studio::new(world(text, &[]), DebugView::Colour);
    let grains = [DVec3::NEG_Y, DVec3::Y, DVec3::X, DVec3::NEG_Z].map(|way| {
        let pixels = studio.shoot(&Camera::looking(3.0 * way, 9.0 * way)).pixels;
        [grain(&pixels), mean_difference(&pixels[SIZE[0] as usize..], &pixels)]
    });
    assert!(
        grains[0][0] > 3.0 && grains.as_flattened().iter().all(|own| (own / grains[0][0] - 1.0).abs() < 0.2),
        "{grains:?}"
    );
}

#[test]
fn a_texture_does_not_repeat_unless_it_is_asked_to() {
    let differences = |shuffle: bool| {
        let mut studio = Studio::new(
            world(&format!("{LEVEL}material = 'gravel'\nmaterials.gravel.shuffle = {shuffle}"), &[]),
            DebugView::Colour,
        );
        let first = studio.shoot(&from_above(0.0, 6.0, 0.0));
        let shifts = [[2.0, 0.0], [0.0, 2.0], [4.0, 4.0], [16.0, 0.0]];
        shifts.map(|[x, z]| {
            mean_difference(&first.pixels, &studio.shoot(&from_above(x, 6.0, z)).pixels) / grain(&first.pixels)
        })
    };
    let (shuffled, plain) = (differences(true), differences(false));
    assert!(shuffled.iter().all(|own| *own > 0.6) && plain.iter().all(|own| *own < 0.05), "{shuffled:?}, {plain:?}");
}

#[test]
fn every_pattern_has_its_materials_colour_on_average() {
    for (name, _) in landwright::look::Pattern::ALL.iter().filter(|(_, pattern)| !pattern.is_foliage()).step_by(3) {
        let text = format!("{LEVEL}materials.grass = {{ pattern = '{name}', colour = '#606870', size = 1 }}");
        let pixels = Studio::new(world(&text, &[]), DebugView::Colour).shoot(&from_above(0.0, 9.0, 0.0)).pixels;
        assert!((brightness(&pixels) - 104.0).abs() < 7.0 && grain(&pixels) > 0.2, "{name}: {}", brightness(&pixels));
    }
}

#[test]
fn the_higher_texture_shows_where_two_meet() {
    let files = [
        ("red.png", png(64, |x, _| [200, 0, 0, if x < 32 { 250 } else { 5 }])),
        ("blue.png", png(4, |_, _| [0, 0, 200, 128])),
    ];
    let text = "lod.view_distance = 300\ndetail.variation = 0
        materials.grass = { textures.colour = 'red.png', size = 4, shuffle = false }
        materials.blue.textures.colour = 'blue.png'
        layer = [{ kind = 'flat' }, { kind = 'paint', material = 'blue', min_altitude = 0, altitude_feather = 50 }]";
    let mut studio = Studio::new(world_with(text, &[], &files), DebugView::Colour);
    let mut halves = |height_blend| {
        let picture =
            studio.settings(|settings| settings.detail.height_blend = height_blend).shoot(&from_above(2.0, 5.0, 0.0));
        [1.0, 3.0].map(|x| picture.at([x, 0.0, 0.0]))
    };
    let ([high, low], [left, right]) = (halves(true), halves(false));
    assert!(high[0] > 185 && high[2] < 80 && low[0] < 80 && low[2] > 185, "{high:?}, {low:?}");
    assert_near(left, [146, 0, 146], 8);
    assert_near(right, left, 1);
}

#[test]
fn paint_that_is_finer_than_the_mesh_shows() {
    let text = "lod.view_distance = 300\ndetail.variation = 0
        layer = [{ kind = 'flat' }, { kind = 'paint', material = 'snow', mask.rect = [0.2, -9, 0.8, 9] }]";
    let stripe = |spacing| Studio::new(world(text, &[spacing]), DebugView::Colour).shoot(&from_above(0.0, 6.0, 0.0));
    let (fine, coarse) = (stripe("resolution.surface=0.125"), stripe("resolution.surface=1"));
    assert!(
        fine.at([0.5, 0.0, 0.0])[2] > 200 && fine.at([0.0, 0.0, 0.0])[2] < 120 && coarse.at([0.5, 0.0, 0.0])[2] < 120
    );
}

#[test]
fn a_damaged_texture_is_found_by_checking_and_by_drawing_but_not_by_opening() {
    let whole = png(64, |x, y| [(x * y) as u8, 9, 9, 255]);
    let files = [("whole.png", whole.clone()), ("cut.png", whole[..whole.len() / 2].into())];
    let world = world_with(
        &format!("{LEVEL}materials.rock.textures = {{ colour = 'whole.png', height = 'cut.png' }}"),
        &[],
        &files,
    );
    let found = world.verify_textures().unwrap_err().to_string();
    let streamer = Streamer::with_threads(world, 0).unwrap();
    assert!(found.starts_with("cut.png: ") && found.contains("truncated"), "{found}");
    assert_eq!(HEADLESS.renderer(&streamer, Options::default()).err().unwrap().to_string(), found);
}
