use serde_json::Value;

use crate::{Desk, messages, terrain_triangles};

/// What a command that must succeed prints, and its messages.
fn printed(desk: &Desk, line: &str, input: &str) -> (String, String) {
    let output = desk.run(line, input.as_bytes());
    (String::from_utf8_lossy(&output.stdout).into(), messages(&output, 0))
}

#[test]
fn a_typed_grid_is_a_world_with_flat_floors_and_upright_walls() {
    let desk = Desk::new();
    desk.write("a 'b.CSV", "Level one,,\r\nf0,f0,v0\r\nf0,f12,f0\r\n");
    assert!(
        desk.ok("import a~'b.CSV -o w --set cells.size=3 --set cells.level_height=0.5").contains("skipped as a title")
    );
    let heights = desk.heights("w", &[[1.5, 1.5], [3.1, 3.1], [2.9, 3.1], [7.5, 1.5]]);
    assert_eq!(heights, [Some(0.0), Some(6.0), Some(0.0), None]);
    desk.ok("build w -o out");
    for [a, b, c] in terrain_triangles(&desk.path("out/terrain.glb")) {
        let normal = (b - a).cross(c - a);
        assert!(normal.length() < 1e-4 || normal.normalize().abs().max_element() > 0.9999, "{a} {b} {c}");
    }
    assert!(desk.ok("check w --set cells.size=0.5").contains("`resolution.height = 0.0625` suits them"));

    desk.write("bad.cells", "F0 F0\nF0 Q1\n");
    assert!(desk.refused("import bad.cells -o none").contains("bad.cells: line 2: row 2, column 2"));
    assert!(!desk.path("none").exists());
}

#[test]
fn a_scenario_is_text_or_a_world_whose_spawns_are_joined() {
    let desk = Desk::new();
    let (text, _) = printed(&desk, "scenario --seed 4 --size 12x9", "");
    desk.ok("scenario --seed 4 --size 12x9 --spawns 2 -o w --set cells.size=3");
    assert_eq!(text.split_once('\n').unwrap().1.as_bytes(), desk.read("w/grid.cells"));
    desk.ok("path w --from spawn-1 --to spawn-2");
    desk.ok("scenario --seed 4 --size 60x50 -o large --set lod.first_distance=1");
    let flight = desk.json("fly large --speed 10 --seconds 1 --json", b"").remove(0);
    assert!(flight["holes"] == 0 && flight["probes"].as_u64().unwrap() > 0, "{flight}");
    desk.ok("build large -o seen --viewer 5,5,5");
    assert_eq!(landwright::mesh::open_edges(terrain_triangles(&desk.path("seen/terrain.glb"))).len(), 0);
    desk.ok("new arena --example arena");
    desk.ok("check arena --walk");
}

#[test]
fn a_cave_can_be_made_again_from_the_seed_that_it_printed() {
    let desk = Desk::new();
    let (board, said) = printed(&desk, "cave --size 70x30", "");
    let seed = said.strip_prefix("seed ").unwrap().lines().next().unwrap();
    assert!(board.starts_with("30 70\n") && board != printed(&desk, "cave --size 70x30", "").0);
    for file in ["a.txt", "a.png", "a.BMP"] {
        desk.ok(&format!("cave --size 70x30 --seed {seed} -o {file}"));
        assert_eq!(printed(&desk, &format!("cave {file} --keep --iterations 0"), "").0, board);
    }
    desk.ok("import a.txt -o w");
    desk.ok("path w --from entrance --to depths");
}

#[test]
fn a_large_cave_is_the_same_on_any_threads_and_instructions() {
    let desk = Desk::new();
    let run = |threads: u32, simd: &str| {
        desk.command(&format!("cave --size 300x900 --seed 1 --weights 1,2,1,2,0,2,1,2,1 --threads {threads}"))
            .env("LANDWRIGHT_SIMD", simd)
            .output()
            .unwrap()
            .stdout
    };
    assert!(run(1, "baseline").len() > 270_000 && run(1, "baseline") == run(3, ""));
}

#[test]
fn a_region_behind_locked_rock_is_reported() {
    let output = Desk::new().run("cave - --keep --iterations 0 --json", b"1 8\n # #$ # \n");
    assert!(messages(&output, 0).contains("3 cells, from column 5, row 0"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&report["regions"], &report["cut_off"][0]["column"]), (&2.into(), &5.into()));
}

#[test]
fn a_strategy_world_is_the_same_on_any_threads_and_its_objects_can_be_walked_to() {
    let desk = Desk::new();
    let map = desk.json("generate -o a --players 3 --seed 5 --json --threads 1", b"").remove(0);
    desk.ok("generate -o b --players 3 --seed 5 --threads 4");
    for name in
        ["world.toml", "map.json", "overview.png", "sources/heights.png", "sources/rock.txt", "sources/roads.png"]
    {
        assert!(desk.read(&format!("a/{name}")) == desk.read(&format!("b/{name}")), "{name}");
    }
    assert_eq!(map, serde_json::from_slice::<Value>(&desk.read("a/map.json")).unwrap());
    assert!(map["fairness"]["distance_spread"].as_f64().unwrap() <= 0.1);

    let objects = map["objects"].as_array().unwrap();
    let places: Vec<_> = objects.iter().map(|object| ["x", "z"].map(|axis| object[axis].as_f64().unwrap())).collect();
    assert!(desk.probe("a", &places).iter().all(|answer| answer["walkable"] == true));
    let mine = objects.iter().position(|object| object["kind"] == "mine" && object["owner"] == 3).unwrap();
    desk.ok(&format!("path a --from start-1 --to {},{}", places[mine][0], places[mine][1]));

    assert!(desk.refused("generate -o c --players 8 --size 30").contains("need a size of"));
    assert!(desk.refused("generate -o a").contains("not empty") && !desk.path("c").exists());
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn the_boards_of_the_original_automaton_are_reproduced() {
    let folder = std::path::PathBuf::from(std::env::var_os("LANDWRIGHT_DATA").unwrap());
    let (desk, cases) = (Desk::new(), std::fs::read_to_string(folder.join("automaton/vectors.jsonl")).unwrap());
    assert_eq!(cases.lines().count(), 24);
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let board = |key: &str| {
            let rows = case[key].as_array().unwrap().iter().map(|row| format!("{}\n", row.as_str().unwrap()));
            format!("{} {}\n{}", case["rows"], case["cols"], rows.collect::<String>())
        };
        let flags = ["neighbourhood", "self_weight", "threshold", "iterations"]
            .map(|key| format!("--{} {}", key.replace('_', "-"), case[key]));
        let line = format!("cave - --keep --no-tunnels {}", flags.join(" ").replace('"', ""));
        assert_eq!(printed(&desk, &line, &board("initial")).0, board("expected"), "{}", case["id"]);
    }
}
