//! `sculpt`, as a user types it.

use std::path::Path;
use std::process::Stdio;

use crate::{Desk, messages, terrain_triangles};

pub const PLAIN: &str = "format = 1\nlayer = [{ kind = 'flat', height = 10 }]";

#[track_caller]
pub fn assert_heights(desk: &Desk, world: &str, expected: &[([f64; 2], f64)], within: f64) {
    let found = desk.heights(world, &expected.iter().map(|(at, _)| *at).collect::<Vec<_>>());
    for (found, (at, height)) in found.into_iter().zip(expected) {
        assert!(found.is_some_and(|found| (found - height).abs() <= within), "{found:?} at {at:?}, and not {height}");
    }
}

#[test]
fn every_brush_reaches_probe_and_build_and_is_undone_stroke_by_stroke() {
    let desk = Desk::new();
    desk.write("w/world.toml", PLAIN);
    image::GrayImage::from_raw(2, 1, vec![0, 255]).unwrap().save(desk.path("east.png")).unwrap();
    let strokes = [
        ("dig --sphere -100,10,0,4", [-100.0, 0.0], 6.0),
        ("add --box 0,12,-50,10,8,4 --turn 90 --material rock", [0.0, -53.5], 16.0),
        ("dig --capsule 40,10,0,60,10,0,3", [50.0, 0.0], 7.0),
        ("raise --circle 100,0,20 --by 7", [100.0, 0.0], 17.0),
        ("lower --sphere 200,10,0,20 --strength 0.5", [200.0, 0.0], 7.5),
        ("raise --circle 300,0,20 --by 8 --falloff 0 --stamp east.png", [310.0, 0.0], 16.0),
        ("flatten --circle 400,0,20 --height -3", [400.0, 0.0], -3.0),
        ("ramp --from 500,0 --to 540,30,0", [520.0, 0.0], 20.0),
        ("restore --circle 100,0,60", [100.0, 0.0], 10.0),
    ];
    for (brush, at, height) in strokes {
        assert_eq!(desk.ok(&format!("sculpt w {brush}")), "");
        assert_heights(&desk, "w", &[(at, height)], 0.15);
    }
    for brush in
        ["paint --circle 0,50,9 --material snow", "coat --sphere 50,7,0,2 --material sand", "smooth --circle 0,-50,8"]
    {
        desk.ok(&format!("sculpt w {brush}"));
    }
    let materials = desk.probe("w", &[[0.0, 50.0], [50.0, 0.0], [0.0, -50.0]]);
    assert!(materials.iter().map(|answer| &answer["material"]).eq(["snow", "sand", "rock"]), "{materials:?}");
    desk.ok("build w -o out --region -120,-20,-80,20");
    assert!(terrain_triangles(&desk.path("out/terrain.glb")).iter().flatten().any(|corner| corner.y < 6.3));

    (0..12).for_each(|_| drop(desk.ok("sculpt w undo")));
    assert_heights(&desk, "w", &strokes.map(|(_, at, _)| (at, 10.0)), 1e-3);
    assert!(desk.refused("sculpt w undo").contains("nothing to undo"));
    assert!(desk.ok("sculpt w raise --circle 0,0,9 --strength 0 --layer MAIN").contains("changed nothing"));
    desk.ok("sculpt w redo");
    assert_heights(&desk, "w", &[([-100.0, 0.0], 6.0), ([50.0, 0.0], 10.0)], 0.15);
    assert_eq!(desk.list("w/sculpt"), ["main.sqlite"]);
}

#[test]
fn layers_and_saves_stay_apart() {
    let desk = Desk::new();
    desk.write("w/world.toml", PLAIN);
    desk.ok("sculpt w add --sphere 0,10,0,5 --layer hills");
    desk.ok("sculpt w --layer mines dig --sphere 0,15,0,3");
    let before = desk.read("w/sculpt/mines.sqlite");
    desk.ok("sculpt w dig --sphere 0,12,0,3 --save player.sqlite");
    assert_heights(&desk, "w", &[([0.0, 0.0], 12.0)], 0.2);
    assert_heights(&desk, "w --save player.sqlite", &[([0.0, 0.0], 9.0)], 0.2);
    assert!(desk.read("w/sculpt/mines.sqlite") == before && desk.list("w/sculpt").len() == 2);
    desk.ok("sculpt w raise --circle 90,0,30 --by 5 --layer mines");
    assert!(desk.ok("sculpt w flatten --circle 90,0,20").contains("lie over this one"));
    assert_heights(&desk, "w", &[([90.0, 0.0], 15.0)], 1e-3);
    assert!(desk.refused("probe w --save nobody.sqlite").contains("nobody.sqlite"));
}

#[test]
fn a_refused_stroke_leaves_nothing_behind() {
    let desk = Desk::new();
    desk.write("w/world.toml", PLAIN);
    assert!(desk.refused("sculpt w dig --sphere 0,0,0,-1").contains("the radius is -1"));
    assert!(desk.refused("sculpt w paint --circle 0,0,5 --material lava").contains("no material `lava`"));
    assert!(desk.refused("sculpt w raise --circle 0,0,5 --stamp none.png").contains("none.png"));
    for usage in ["dig", "dig --sphere 1,2,3", "dig --sphere 0,0,0,1 --block 0,0,0", "dig --block 0,0,0 --layer ../x"] {
        messages(&desk.run(&format!("sculpt w {usage}"), b""), 2);
    }
    let dig = r#"{"command": "dig", "shape": {"sphere": {"centre": [0, 10, 0], "radius": 4}}}"#;
    for bad in [r#"{"command": "undo"}"#, r#"{"command": "dig"}"#, &dig.replace('4', "0")] {
        assert!(messages(&desk.run("sculpt w apply", format!("{dig}\n\n{bad}").as_bytes()), 1).contains("line 3"));
    }
    assert_eq!(desk.list("w"), ["world.toml"]);
}

#[test]
fn damage_is_an_error_in_every_command_that_meets_it() {
    let desk = Desk::new();
    desk.write("w/world.toml", PLAIN);
    desk.ok("sculpt w dig --sphere 0,10,0,9");
    let mut bytes = desk.read("w/sculpt/main.sqlite");
    let tail = bytes.len() - 20_000;
    bytes[tail..].iter_mut().step_by(97).skip(1).for_each(|byte| *byte ^= 1);
    desk.write("w/sculpt/main.sqlite", &bytes);
    for command in [
        "check w",
        "map w -o map.png --region -20,-20,20,20",
        "build w -o out --region -20,-20,20,20",
        "build w -o out --viewer 0,10,0 --set lod.view_distance=50",
        "sculpt w add --sphere 0,10,0,12",
    ] {
        let message = desk.refused(command);
        assert!(message.contains("main.sqlite") && !message.contains("panicked"), "{command}: {message}");
    }
    assert!(desk.list(".") == ["w"] && desk.read("w/sculpt/main.sqlite") == bytes);
}

#[test]
fn commands_that_run_at_once_all_count() {
    let desk = Desk::new();
    desk.write("w/world.toml", PLAIN);
    let start = |index| {
        desk.command(&format!("sculpt w dig --sphere {},10,0,3", 20 * index)).stderr(Stdio::piped()).spawn().unwrap()
    };
    let running: Vec<_> = (0..8).map(start).collect();
    running.into_iter().for_each(|child| drop(messages(&child.wait_with_output().unwrap(), 0)));
    assert_heights(&desk, "w", &(0..8).map(|index| ([20.0 * f64::from(index), 0.0], 7.0)).collect::<Vec<_>>(), 0.2);
}

/// The file is never made again: later formats have to open it as it is.
#[test]
fn a_world_saved_in_format_1_keeps_its_ground() {
    let (desk, saved) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1"));
    for name in ["world.toml", "sculpt/main.sqlite"] {
        desk.write(&format!("w/{name}"), std::fs::read(saved.join(name)).unwrap());
    }
    let expected = std::fs::read_to_string(saved.join("ground.jsonl")).unwrap();
    let expected: Vec<serde_json::Value> = expected.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let points: Vec<_> = expected.iter().map(|answer| ["x", "z"].map(|key| answer[key].as_f64().unwrap())).collect();
    assert!(points.len() > 20 && desk.probe("w", &points) == expected);
    desk.ok("sculpt w redo");
    assert!(desk.probe("w", &points) != expected);
}
