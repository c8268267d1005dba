//! Levels of detail meet, morph, and work anywhere.

use super::*;

/// 10,002 km, which is a whole number of all periods.
const FAR: f64 = 8192.0 * 1221.0;

#[test]
fn no_background_shows_inside_the_ground_along_a_flight() {
    for (start, overrides) in [(0.0, &[][..]), (FAR, &["resolution.height=0.7"]), (-3000.0, &["placement=cubic"])] {
        let mut studio = Studio::new(world(HILLS, overrides), DebugView::Levels);
        let at = |step: u32| {
            let eye = DVec3::new(start + 6.3 * f64::from(step), 125.0, start - 4.1 * f64::from(step));
            let turn = landwright::DVec2::from_angle(0.4 * f64::from(step));
            Camera::looking(eye, eye + DVec3::new(turn.x, -0.92, turn.y))
        };
        let first = studio.shoot(&at(0));
        let is_level = |level: [bool; 3]| first.pixels.iter().any(|pixel| pixel.map(|own| own > 120) == level);
        assert!(is_level([true, true, false]) && is_level([false, true, false]), "the view must span levels 1 and 2");
        let mut uploaded = 0;
        for step in 0..24 {
            let picture = studio.play(&at(step));
            assert_eq!(picture.background(), 0, "at step {step} from {start}");
            uploaded += picture.stats.uploaded_bytes;
        }
        assert!(uploaded > 1 << 20, "levels must have swapped on the way");
        let up = studio.draw(&camera([start, 125.0, start], [start + 1.0, 200.0, start]));
        assert_eq!(up.background(), up.pixels.len(), "what is not ground is background");
    }
}

/// Over a walk, the most pixels that change by over 12 of 255 when the levels for a new place come in.
fn jumps(view: DebugView, overrides: &[&str]) -> usize {
    let mut studio = Studio::new(world(HILLS, overrides), view);
    let at =
        |step: u32| Camera { field_of_view: 30.0, ..camera([2.5 * f64::from(step), 95.0, 0.0], [230.0, 0.0, 30.0]) };
    studio.shoot(&at(0));
    let mut swapped = 0;
    let jump = |step| {
        let (before, after) = (studio.draw(&at(step)), studio.shoot(&at(step)));
        swapped += usize::from(before.stats.chunks != after.stats.chunks);
        count_differing(&before, &after, 12)
    };
    let jumps = (1..=20).map(jump).max().unwrap();
    assert!(swapped >= 3, "levels must swap in view");
    jumps
}

#[test]
fn nothing_jumps_when_a_level_swaps() {
    // Textures reach over all levels here. What is left comes from quads that the two levels cut along different diagonals.
    for view in [DebugView::Colour, DebugView::Normals] {
        let [morphing, abrupt] =
            ["lod.morph=true", "lod.morph=false"].map(|morph| jumps(view, &[morph, "detail.distance=900"]));
        let report = format!("{view:?}: {morphing} pixels jump, and {abrupt} without morphing");
        println!("{report}");
        assert!(morphing < 300 && abrupt > 8 * morphing, "{report}");
    }
}

#[test]
fn a_place_ten_thousand_kilometres_out_looks_as_it_does_at_the_origin() {
    let shoot = |out: f64, clipmaps: bool| {
        let at = |x: f64, y: f64, z: f64| format!("[{}, {y}, {}]", out + x, z - out);
        let text = format!(
            r#"lod.view_distance = 500
            water.level = -0.7
            clipmap = {{ enabled = {clipmaps}, macro.size = 256, detail.size = 256 }}
            layer = [
                {{ kind = "flat" }},
                {{ kind = "sphere", centre = {}, radius = 7, material = "rock", fillet = 2 }},
                {{ kind = "sphere", centre = {}, radius = 5, material = "sand", blend = "subtract" }},
                {{ kind = "sphere", centre = {}, radius = 90, material = "snow" }},
            ]
            prop = [{{ model = "cottage", at = {} }}]"#,
            at(-9.0, 2.0, -20.0),
            at(1.0, 3.0, -9.0),
            at(40.0, -40.0, -260.0),
            at(10.0, 0.0, -24.0),
        );
        let mut studio = Studio::new(world(&text, &[]), DebugView::Shaded);
        studio
            .options(|options| options.shadow_size = 2048)
            .shoot(&camera([out + 0.37, 2.2, 0.81 - out], [out, 0.0, -30.0 - out]))
    };
    for clipmaps in [false, true] {
        let (near, far) = (shoot(0.0, clipmaps), shoot(FAR, clipmaps));
        // The cottage's tone and the shadows' texels do depend on the place.
        let (difference, grains) =
            (mean_difference(&near.pixels, &far.pixels), [&near, &far].map(|own| grain(&own.pixels)));
        println!("{difference} {grains:?}");
        assert!(difference < 1.0, "they differ by {difference}");
        assert!(grains[0] > 4.0 && (grains[1] / grains[0] - 1.0).abs() < 0.02, "{grains:?}");
    }
}
