//! Props, near and far.

use super::*;

const SNOWFIELD: &str = "material = 'snow'\nsky = { clouds = 0, haze = 0 }\nlayer = [{ kind = 'flat' }]\n";

fn is_green([r, g, b]: &[u8; 3]) -> bool {
    *g > b.saturating_add(8) && g >= r
}

/// A square of 8 m that faces south, with a texture whose alpha cuts it, and which a transform fits to it.
fn glb(texture: &[u8], image: &str) -> Vec<u8> {
    let floats =
        [-4.0_f32, 0.0, 0.0, 4.0, 0.0, 0.0, 4.0, 8.0, 0.0, -4.0, 8.0, 0.0, -0.5, 1.0, 1.5, 1.0, 1.5, 0.0, -0.5, 0.0];
    let mut blob = [bytemuck::cast_slice(&floats), &[0, 1, 2, 0, 2, 3, 0, 0], texture].concat();
    blob.resize(blob.len().next_multiple_of(4), 0);
    let view = |start: usize, length: usize| format!(r#"{{"buffer":0,"byteOffset":{start},"byteLength":{length}}}"#);
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"TEXCOORD_0":1}},"indices":2,"material":0}}]}}],
        "materials":[{{"alphaMode":"MASK","alphaCutoff":0.3,"pbrMetallicRoughness":{{"baseColorTexture":{{"index":0,
        "extensions":{{"KHR_texture_transform":{{"offset":[0.25,0],"scale":[0.5,1]}}}}}}}}}}],
        "textures":[{{"source":0}}],"images":[{image}],"buffers":[{{"byteLength":{}}}],"bufferViews":[{}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3","min":[-4,0,0],"max":[4,8,0]}},
        {{"bufferView":1,"componentType":5126,"count":4,"type":"VEC2"}},{{"bufferView":2,"componentType":5121,"count":6,"type":"SCALAR"}}]}}"#,
        blob.len(),
        [view(0, 48), view(48, 32), view(80, 6), view(88, texture.len())].join(",")
    );
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let word = |value: usize| (value as u32).to_le_bytes();
    [
        b"glTF",
        &word(2)[..],
        &word(28 + json.len() + blob.len()),
        &word(json.len()),
        b"JSON",
        json.as_bytes(),
        &word(blob.len()),
        b"BIN\0",
        &blob,
    ]
    .concat()
}

const SIGN: &str = "lod.view_distance = 400\nmodels.sign.file = 'sign.glb'\nprop = [{ model = 'sign', at = [0, 0] }]\n";

#[test]
fn a_users_model_keeps_its_texture_and_its_holes_as_a_mesh_and_as_an_impostor() {
    // Red at the top left, green below, and too faint to show at the top right.
    let texture = png(64, |x, y| if y >= 32 { [0, 160, 0, 100] } else { [200, 0, 0, if x < 32 { 255 } else { 60 }] });
    let files = [("sign.glb", glb(&texture, r#"{"bufferView":3,"mimeType":"image/png"}"#))];
    let mut studio =
        Studio::new(world_with(&format!("{SNOWFIELD}{SIGN}"), &["sky.sun_bearing=180"], &files), DebugView::Shaded);
    for distance in [10.0, 60.0] {
        let picture = studio.shoot(&camera([0.0, 4.0, distance], [0.0, 4.0, 0.0]));
        let [left, right, below] = [[-2.0, 6.0, 0.0], [2.0, 6.0, 0.0], [2.0, 2.0, 0.0]].map(|point| picture.at(point));
        assert!(
            left[0] > 150 && left[2] < 100 && right[2] > 180 && is_green(&below),
            "{distance} m: {left:?}, {right:?}, {below:?}"
        );
    }
    let behind =
        studio.options(|options| options.shadow_size = 2048).shoot(&camera([0.0, 14.0, -22.0], [0.0, 0.0, -8.0]));
    let [shadow, gap] = [-2.0, 2.0].map(|x| brightness(&behind.around([x, 0.0, -11.8], 1)));
    assert!(shadow + 25.0 < gap, "{shadow}, {gap}");
}

#[test]
fn a_model_whose_texture_cannot_be_read_is_refused_by_name() {
    for (texture, image, cause) in [
        (&b"RIFF0000WEBP"[..], r#"{"bufferView":3,"mimeType":"image/webp"}"#, "must be PNG, JPEG or BMP"),
        (b"none", r#"{"uri":"sign.png"}"#, "not in the file"),
    ] {
        let streamer = Streamer::with_threads(
            world_with(&format!("{SNOWFIELD}{SIGN}"), &[], &[("sign.glb", glb(texture, image))]),
            0,
        )
        .unwrap();
        let message = HEADLESS.renderer(&streamer, Options::default()).err().unwrap().to_string();
        assert!(message.contains("sign.glb") && message.contains(cause), "{message}");
        assert!(matches!(&streamer.world().verify_textures().unwrap()[..], [note] if note.starts_with(&message)));
    }
}

#[test]
fn a_tree_keeps_its_size_and_colour_when_it_becomes_an_impostor() {
    for model in ["oak", "pine"] {
        let text =
            format!("{SNOWFIELD}lod.view_distance = 400\nprop = [{{ model = '{model}', at = [0, 0], turn = 70 }}]");
        let mut studio = Studio::new(world(&text, &[]), DebugView::Shaded);
        let mut look = |distance: f64| {
            let picture =
                studio.shoot(&Camera { field_of_view: 20.0, ..camera([0.0, 12.0, distance], [0.0, 7.0, 0.0]) });
            let leaves: Vec<_> = picture.pixels.iter().copied().filter(is_green).collect();
            (
                leaves.len() as f64 * distance * distance,
                brightness(&leaves),
                studio.draw(&picture.camera).stats.draw_calls,
            )
        };
        let (mesh, impostor) = (look(55.0), look(85.0));
        assert!(mesh.2 > impostor.2, "{model}: the nearer must be a mesh, and the farther not");
        assert!(
            (impostor.0 / mesh.0 - 1.0).abs() < 0.15 && (impostor.1 - mesh.1).abs() < 12.0,
            "{model}: {mesh:?}, {impostor:?}"
        );
    }
}

#[test]
fn forests_go_on_beyond_the_props_to_their_own_distance() {
    let text = format!(
        "{SNOWFIELD}lod = {{ view_distance = 3000, prop_distance = 300 }}\nscatter = [{{ model = 'pine', density = 40 }}]"
    );
    let mut studio = Studio::new(world(&text, &[]), DebugView::Shaded);
    let camera = Camera { field_of_view: 40.0, ..camera([0.0, 150.0, 0.0], [0.0, 0.0, -500.0]) };
    let wooded =
        |picture: Picture| [-240.0, -450.0, -2000.0].map(|z| picture.around([0.0, 0.0, z], 6).iter().any(is_green));
    let whole = studio.shoot(&camera);
    let stats = studio.draw(&camera).stats;
    assert!(stats.props > 100_000 && stats.draw_calls < 20, "{stats:?}");
    assert_eq!(wooded(whole), [true; 3]);
    assert_eq!(
        wooded(studio.settings(|settings| settings.lod.forest_distance = 900.0).shoot(&camera)),
        [true, true, false]
    );
    assert_eq!(
        wooded(studio.settings(|settings| settings.lod.forest_distance = 0.0).shoot(&camera)),
        [true, false, false]
    );
    assert_eq!(wooded(studio.settings(|settings| settings.lod.prop_distance = 100.0).shoot(&camera)), [false; 3]);
}
