use std::process::Command;

use serde_json::{Value, json};

use crate::{Desk, messages};

/// A desk with the starter kit in `w`, on cells of 64 m.
fn plain() -> Desk {
    let desk = Desk::new();
    desk.ok("new w --set bricks.cell_size=64");
    desk
}

fn cell(desk: &Desk, column: i32, row: i32) -> Value {
    desk.json("bricks w --json", b"").into_iter().find(|cell| cell["column"] == column && cell["row"] == row).unwrap()
}

fn edit(desk: &Desk, file: &str, from: &str, to: &str) {
    let text = String::from_utf8(desk.read(file)).unwrap();
    assert!(text.contains(from), "{text}");
    desk.write(file, text.replacen(from, to, 1));
}

#[test]
fn a_plateau_is_out_of_reach_until_it_has_a_ramp() {
    let desk = plain();
    desk.ok("paint w --with Plateau --cells 6,6,4,4");
    assert_eq!(cell(&desk, 3, 4)["corners"], json!(["plain", "plateau", "plain", "plateau"]));
    assert!(desk.refused("path w --from 100,340 --to 350,350").contains("there is no route"));
    assert!(desk.refused("path w --from 100,340 --to 900,900 --limit 3").contains("search limit"));

    desk.ok("edge w --between 3,5,4,5 --cut 66 --position -0.2");
    desk.ok("edge w --between 4,5,3,5 --width 12");
    let route = &desk.json("path w --from 100,340 --to 350,350 --json", b"")[0];
    let points: Vec<[f64; 3]> = serde_json::from_value(route["points"].clone()).unwrap();
    let on_cliff = points.iter().find(|point| point[0] > 222.0).unwrap();
    assert!(
        (on_cliff[2] - (320.0 - 0.2 * 64.0)).abs() < 9.0 && route["length"].as_f64().unwrap() < 290.0,
        "{on_cliff:?}"
    );
    for (answer, point) in
        desk.probe("w", &points.iter().map(|[x, _, z]| [*x, *z]).collect::<Vec<_>>()).iter().zip(&points)
    {
        assert!(
            answer["walkable"] == true && (answer["height"].as_f64().unwrap() - point[1]).abs() < 0.002,
            "{answer}"
        );
    }
    assert_eq!(desk.json("path w --from 100,340 --to 350,350 --json --threads 1", b"")[0], *route);
    assert_eq!(desk.json("check w --walk --json", b"")[0]["findings"], json!([]));
}

#[test]
fn the_overlay_colours_each_region_and_darkens_cliffs() {
    let desk = plain();
    desk.ok("paint w --with plateau --cells 4,4,6,6");
    desk.ok("map w -o walk.png --walk --size 512");
    let picture = desk.picture("walk.png");
    let [low, high] = [(50, 50), (176, 176)].map(|(x, y)| picture.get_pixel(x, y).0);
    assert!(low[1] > low[0] + 40 && high[0] > high[1], "{low:?}, {high:?}");
    assert!((90..140).any(|x| picture.get_pixel(x, 176).0[..3].iter().all(|channel| *channel < 128)));
}

#[test]
fn a_refused_command_says_why_and_changes_nothing() {
    let desk = plain();
    let before = desk.read("w/map/0_0.toml");
    for (line, cause) in [
        ("paint w --with platau --cells 1,1,2,2", "did you mean `plateau`?"),
        ("paint w --with plain --cells 1,1,2,2 --filter generic~and~hily", "character 13: unknown tag `hily`"),
        ("paint w --with marsh --cells 1,1,2,2 --filter set~=~plain", "matches nothing"),
        ("paint w --with mountain --cells 1,1,2,2 --passable", "corner 1,0 to 1,1 (at x 64, z 32) would climb 48.0 m"),
        ("paint w --with plain --cells 0,0,9000,9000", "over 16777216 cells"),
        ("paint w --with plain --fill -4,2", "not painted"),
        ("place w citty --at 1,1", "did you mean `city`?"),
        ("edge w --between 1,1,2,1 --ramp", "does not join two different sets"),
        ("unpin w --at 1,1", "no brick is pinned"),
        ("new-brick w arch --from plain", "already there"),
        ("kit w --filter city~and~village", "matches nothing"),
    ] {
        let message = desk.refused(line);
        assert!(message.contains(cause), "{line}: {message}");
    }
    let lines = b"{\"command\":\"erase\",\"cells\":[0,0,3,3]}\n\n{\"command\":\"place\",\"brick\":\"x\",\"at\":[0,0]}";
    assert!(messages(&desk.run("apply w", lines), 1).contains("line 3: unknown brick `x`"));
    assert_eq!((desk.read("w/map/0_0.toml"), desk.list("w/map").len()), (before, 1));
}

#[test]
fn commands_as_json_and_in_another_order_give_the_same_files() {
    let (desk, other) = (plain(), plain());
    for line in [
        "paint w --with canyon --cells -40,2,3,3 --passable",
        "paint w --with plateau --cells 6,2,7,3 --filter hilly",
        "place w village --at 9,9 --turn -1 --flip",
    ] {
        desk.ok(line);
    }
    let lines = br#"{"command": "place", "brick": "village", "at": [9, 9], "turn": 3, "flip": true}
        {"command": "paint", "set": "plateau", "cells": [6, 2, 7, 3], "brush": {"filter": "hilly"}}
        {"command": "paint", "set": "canyon", "cells": [-40, 2, 3, 3], "passable": true}"#;
    messages(&other.run("apply w", lines), 0);
    assert_eq!(desk.list("w/map"), ["-1_0.toml", "-2_0.toml", "0_0.toml"]);
    assert!(
        desk.list("w/map")
            .iter()
            .all(|name| desk.read(&format!("w/map/{name}")) == other.read(&format!("w/map/{name}")))
    );
    assert_eq!([&cell(&desk, 9, 10)["brick"], &cell(&desk, 9, 10)["turn"]], [&json!("village"), &json!(3)]);
}

#[test]
fn commands_that_run_at_once_lose_nothing() {
    let desk = plain();
    let children: Vec<_> =
        (0..8).map(|index| desk.command(&format!("place w arch --at {index},0")).spawn().unwrap()).collect();
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    assert_eq!(desk.json("bricks w --json", b"").iter().filter(|cell| cell["brick"] == "arch").count(), 8);
}

#[test]
#[ignore = "needs git"]
fn branches_that_paint_different_places_merge_cleanly() {
    let (desk, expected) = (plain(), plain());
    let git = |line: &str| {
        let settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        messages(
            &Command::new("git").args(settings).args(line.split(' ')).current_dir(desk.path("w")).output().unwrap(),
            0,
        );
    };
    ["init -q -b main", "add .", "commit -qm start"].into_iter().for_each(git);
    let ours = ["paint w --with plateau --cells 2,2,4,4 --passable", "place w city --at -9,3"];
    let theirs = ["paint w --with canyon --cells 9,10,12,12", "paint w --with marsh --cells 40,0,44,4 --filter wet"];
    for (branch, lines) in [("ours", ours), ("theirs", theirs)] {
        git(&format!("checkout -q -b {branch} main"));
        lines.iter().for_each(|line| _ = (desk.ok(line), expected.ok(line)));
        ["add .", "commit -qm paint"].into_iter().for_each(git);
    }
    git("merge -q --no-edit ours");
    assert_eq!(desk.json("bricks w --json", b""), expected.json("bricks w --json", b""));
}

#[test]
fn a_template_moves_all_its_bricks_and_check_names_one_that_breaks_it() {
    let desk = plain();
    let points = [[100.0, 100.0], [333.0, 512.0], [800.0, 90.0]];
    let before = desk.heights("w", &points);
    edit(&desk, "w/kit/sets/plain.toml", "height = 0", "height = 5");
    assert!(
        desk.heights("w", &points)
            .iter()
            .zip(before)
            .all(|(after, before)| (after.unwrap() - before.unwrap() - 2.0).abs() < 0.02)
    );

    desk.ok("new-brick w mound --from plain --tags generic");
    edit(&desk, "w/kit/bricks/mound.toml", "[0, 0, 0, 0,", "[0, 0, 0, 3,");
    let output = desk.run("check w", b"");
    let report = String::from_utf8_lossy(&output.stdout).into_owned() + &messages(&output, 1);
    assert!(report.contains("mound.toml:2: brick `mound` breaks its template: `heights` must be 0 on the border, and is 3.00 at 80.0, 0.0"), "{report}");
}

#[test]
fn one_of_the_nine_is_refined_and_painted_inside_its_border() {
    let desk = plain();
    desk.ok("place w plain-plateau-1-6 --at 5,5");
    let points = [[352.0, 378.0], [320.0, 378.0]];
    let before = desk.probe("w", &points);
    desk.ok("new-brick w plain-plateau-1-6 --from plain-plateau-1-6");
    let refinements = "heights = [[0, 0, 0], [0, 90, 0], [0, 0, 0]]\npaint = [{ material = 'snow', points = [[0, 145], [160, 145]], radius = 12 }]\nshape";
    edit(&desk, "w/kit/bricks/plain-plateau-1-6.toml", "shape", refinements);
    let after = desk.probe("w", &points);
    assert!(
        after[0]["material"] == "snow"
            && after[0]["height"].as_f64() > before[0]["height"].as_f64().map(|height| height + 1.0)
    );
    assert_eq!(after[1]["height"], before[1]["height"]);
}

#[test]
fn a_heightmap_or_a_mesh_becomes_a_brick() {
    let desk = plain();
    let cone =
        |index: i32| (30.0 - f64::from(index % 65 - 20).hypot((index / 65 - 32).into()) * 2.0).max(0.0) as f32 + 700.0;
    desk.write("cone.r32", (0..65 * 65).flat_map(|index| cone(index).to_le_bytes()).collect::<Vec<_>>());
    desk.ok("new-brick w cone --from plain --heightmap cone.r32");
    desk.ok("place w cone --at 2,2 --turn 2");
    let heights = desk.heights("w", &[[128.0 + 39.0, 160.0], [128.0 + 20.0, 160.0]]);
    assert!((heights[0].unwrap() - 8.0).abs() < 0.2 && heights[1].unwrap().abs() < 0.01, "{heights:?}");

    // A gate, 64 m square: two posts and a lintel on a sheet of ground.
    let gate = "format = 1\nbounds = [0, 0, 63, 63]\nlayer = [{ kind = 'flat', height = 3.5 },
        { kind = 'box', centre = [32, 10, 32], size = [36, 20, 10] },
        { kind = 'box', centre = [32, 8.5, 32], size = [16, 10, 20], blend = 'subtract' }]";
    desk.write("gate/world.toml", gate);
    desk.ok("build gate -o gate/out");
    desk.ok("new-brick w gate --from plain --mesh gate/out/terrain.glb");
    desk.ok("place w gate --at 6,6");
    let heights = desk.heights("w", &[[416.0, 416.0], [402.0, 416.0], [416.0, 400.0]]);
    assert!(
        heights.iter().zip([16.5, 16.5, 0.0]).all(|(own, meant)| (own.unwrap() - meant).abs() < 0.4),
        "{heights:?}"
    );
    assert!(desk.json("path w --from 416,396 --to 416,436 --json", b"")[0]["length"].as_f64().unwrap() < 41.0);
    desk.ok("check w");

    // With no ground under it, it keeps its proportions.
    desk.write(
        "gate/world.toml",
        gate.replace("{ kind = 'flat', height = 3.5 },", "")
            .replace("8.5, 32], size = [16, 10", "4.5, 32], size = [16, 18"),
    );
    desk.ok("build gate -o gate/out");
    desk.ok("new-brick w bare --from plain --mesh gate/out/terrain.glb");
    desk.ok("place w bare --at 6,6");
    let heights = desk.heights("w", &[[416.0, 416.0], [416.0, 400.0]]);
    assert!(
        (heights[0].unwrap() - 20.0 * 0.7 * 64.0 / 36.0).abs() < 0.4 && heights[1].unwrap().abs() < 0.01,
        "{heights:?}"
    );
    assert!(desk.json("path w --from 416,396 --to 416,436 --json", b"")[0]["length"].as_f64().unwrap() < 41.0);
}

#[test]
fn a_wrong_kit_or_map_is_refused_at_its_place() {
    for (file, from, to, cause) in [
        ("kit/sets/marsh.toml", "height = -5", "height = -5\nborder = [0, 1, 2]", "marsh.toml:4:10: `border` must"),
        ("kit/transitions/marsh-plain.toml", "\"marsh\",", "\"mars\",", "marsh-plain.toml:2:8: unknown set `mars`"),
        (
            "kit/transitions/sea-beach.toml",
            "\"beach\"]",
            "\"plain\"]",
            "beach-plain.toml: this is a cliff, but the kit's slopes (beach-canyon, marsh-plain, sea-plain)",
        ),
        (
            "kit/bricks/plain-lea.toml",
            "    [0,",
            "    [0, 0,",
            "plain-lea.toml:7:5: each list in `heights` must be 10 numbers",
        ),
        ("kit/bricks/village.toml", "\"well\"", "\"wel\"", "did you mean `well`?"),
        ("map/0_0.toml", "....", "..x.", "`x` at corner 2,0 is not among the `sets`"),
        ("kit/bricks/city.toml", "from = [", "from = [99", "`from` lies outside the brick"),
        ("map/0_0.toml", "format = 1", "format = 1\nholes = [{ cell = [38, 5] }]", "38,5 belongs in map/1_0.toml"),
        ("map/0_0.toml", "format = 1", "<<<<<<< ours", "merge conflict"),
        ("map/0_0.toml", "format = 1", "format = 2", "format 2 is newer"),
    ] {
        let desk = plain();
        edit(&desk, &format!("w/{file}"), from, to);
        let message = desk.refused("check w");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_continent_is_redrawn_from_its_cache_but_for_what_was_painted() {
    let desk = plain();
    desk.ok("paint w --with plain --cells 0,0,255,255");
    let draw = || (desk.ok("map w -o map.png --size 256"), desk.read("map.png"));
    let (first, again) = (draw(), draw());
    assert!(
        !first.0.contains("cached") && again.0.contains("64 of 64 tiles were cached") && first.1 == again.1,
        "{}",
        again.0
    );
    desk.ok("paint w --with mountain --cells 40,40,50,50");
    let painted = draw();
    assert!(painted.0.contains("55 of 64") && painted.1 != first.1, "{}", painted.0);
    std::fs::remove_dir_all(desk.path(".cache")).unwrap();
    assert!(draw().1 == painted.1);
    edit(&desk, "w/kit/kit.toml", "#6a7448", "#6a7400");
    assert!(!draw().0.contains("cached"));
}

#[test]
fn a_slope_that_reaches_the_top_of_a_cliff_is_refused() {
    let desk = plain();
    desk.write("w/kit/sets/hill.toml", "height = 60");
    desk.write("w/kit/transitions/hill.toml", "sets = ['plain', 'hill']\nsection = [[-70, 0], [70, 1]]");
    assert!(desk.refused("check w").contains("plain-plateau.toml: this is a cliff"));
}

#[test]
fn a_build_follows_the_painted_cells_however_far_apart_they_lie() {
    let desk = plain();
    let near = desk.json("check w --json", b"").remove(0);
    desk.ok("paint w --with plain --cells 900000,900000,900001,900001");
    let far = desk.json("check w --json", b"").remove(0);
    let triangles = |report: &Value| report["finest_build"]["triangles"].as_f64().unwrap();
    assert!(
        far["default_build"]["lod"].as_u64() <= Some(1) && (1.0..1.2).contains(&(triangles(&far) / triangles(&near))),
        "{far}"
    );
    desk.ok("build w -o out --lod 2");
    assert!(crate::terrain_triangles(&desk.path("out/terrain.glb")).iter().any(|triangle| triangle[0].x > 5.7e7));
}

#[test]
fn a_ramp_that_is_painted_over_is_mentioned_and_rings_need_no_transitions() {
    let desk = plain();
    desk.write("w/kit/sets/desert.toml", "height = 0\nmaterial = 'sand'");
    desk.ok("paint w --with desert --fill 0,0");
    desk.ok("paint w --with mountain --cells 7,7,8,8 --rings");
    assert_eq!(cell(&desk, 5, 7)["corners"], json!(["desert", "plateau", "desert", "plateau"]));
    messages(&desk.run("apply w", br#"{"command": "ramp", "edge": [5, 7, 6, 7]}"#), 0);
    assert!(
        desk.ok("paint w --with plateau --cells 5,7,5,7")
            .contains("the ramp on the edge from corner 5,7 to 6,7 is gone")
    );
}
