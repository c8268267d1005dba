//! `fly`, `build --viewer`, and the cost that `check` prints.

use landwright::DVec3;
use landwright::mesh::open_edges;

use crate::{Desk, EVERYTHING, messages, terrain_triangles};

#[test]
fn a_flight_has_no_hole_and_reports_what_it_measured() {
    let desk = Desk::new();
    desk.ok("new w --example endless --set lod.view_distance=500");
    let report = &desk.json("fly w --speed 20 --seconds 0.3 --json", b"")[0];
    assert_eq!((&report["holes"], &report["metres"]), (&0.into(), &6.0.into()));
    let number = |key: &str| report[key].as_f64().unwrap();
    assert!(0.0 < number("cover_ms") && number("cover_ms") <= number("full_view_ms"), "{report}");
    assert!(0.0 < number("update_p99_ms") && number("update_p99_ms") <= number("update_max_ms"), "{report}");
    assert!(number("peak_bytes") > number("streamer_peak_bytes") && number("triangles") > 3e5, "{report}");

    let outrun = &desk.json("fly w --speed 100000 --seconds 0.3 --json", b"")[0];
    assert!(outrun["holes"].as_u64() > Some(0) && outrun["finest_share"].as_f64() < Some(0.9), "{outrun}");
    for wrong in ["--speed -1", "--speed nan", "--seconds inf"] {
        assert!(messages(&desk.run(&format!("fly w {wrong}"), b""), 2).contains("expected a number from 0"));
    }
}

#[test]
fn a_viewers_build_is_closed_across_levels_and_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.write("w/world.toml", format!("lod.view_distance = 300\n{EVERYTHING}"));
    for (settings, [x, z]) in [
        ("resolution.height=1", [-190.0, 20.0]),
        ("placement=cubic", [-190.0, 20.0]),
        ("resolution.height=0.7", [-6_455_808.0, 1_920_960.0]),
    ] {
        assert!(desk.ok(&format!("build w -o out --viewer {x},30,{z} --set {settings}")).contains("levels 0 to "));
        let triangles = terrain_triangles(&desk.path("out/terrain.glb"));
        let distance = |point: DVec3| point.distance(DVec3::new(x, 30.0, z));
        let open = open_edges(triangles.into_iter().filter(|triangle| distance(triangle[0]) < 340.0));
        assert!(open.len() > 100 && open.iter().all(|edge| distance(edge[0]) > 300.0), "{settings}");
    }
    for threads in [1, 3] {
        desk.ok(&format!("build w -o out{threads} --viewer 5,30,-7 --region -50,-50,300,50 --threads {threads}"));
    }
    assert!(desk.read("out1/terrain.glb") == desk.read("out3/terrain.glb"));
    assert!(terrain_triangles(&desk.path("out1/terrain.glb")).iter().flatten().all(|corner| corner.z.abs() < 70.0));

    assert!(desk.refused("build w -o none --viewer 0,9000,0").contains("no ground lies within its view distance"));
    assert!(!desk.path("none").exists());
    messages(&desk.run("build w -o none --viewer 0,0,0 --lod 1", b""), 2);
}

#[test]
fn settings_over_the_budget_are_refused_wherever_they_would_stream_and_the_advice_passes() {
    let (desk, fine) = (Desk::new(), "--set resolution.height=0.1 --set lod.first_distance=500");
    desk.ok("new w --example endless");
    for command in ["check w", "fly w", "build w -o out --viewer 0,0,0", "new out"] {
        let message = desk.refused(&format!("{command} {fine}"));
        assert!(message.contains("lod.first_distance is 500; the nearest value that fits is"), "{message}");
        assert!(!desk.path("out").exists());
    }
    let message = desk.refused(&format!("check w {fine}"));
    let advice: Vec<_> = message
        .lines()
        .filter_map(|line| Some((line.split_whitespace().next()?, line.split_once("fits is ")?.1)))
        .collect();
    assert!(advice.len() >= 3, "{message}");
    advice
        .iter()
        .for_each(|(key, value)| drop(desk.ok(&format!("check w --region 0,0,9,9 {fine} --set {key}={value}"))));
    desk.ok(&format!("build w -o out --region 0,0,9,9 {fine}"));

    assert!(desk.refused("check w --set clipmap.detail.scale_base=1.1").contains("clipmap.detail.scale_base is 1.1"));
    for value in ["0", "-5", "nan", "1e30"] {
        assert!(
            desk.refused(&format!("check w --set lod.view_distance={value}")).contains("must be a number from 1 to")
        );
    }
    assert!(desk.refused("check w --set clipmap.macro.sise=512").contains("`size`"));
    assert!(desk.refused("check w --set height_bounds={low=5,high=5}").contains("`low` must be below `high`"));
}

#[test]
fn check_prints_the_cost_and_the_distances_in_force() {
    let desk = Desk::new();
    desk.ok("new w");
    let text = String::from_utf8(desk.read("w/world.toml")).unwrap();
    assert!(text.contains("first_distance = 160") && text.contains("view_distance = 8000"));
    let cost = &desk.json("check w --json --set lod.first_distance=20 --set clipmap.enabled=true", b"")[0]["streaming"];
    assert_eq!((&cost["levels"], &cost["first_distance"]), (&7.into(), &160.0.into()));
    assert_eq!(cost["settings"]["lod.first_distance"]["value"], 20.0);
    assert_eq!(cost["clipmap_bytes"], (7 + 8) * 1024 * 1024 * 8);
    assert!(desk.ok("check w --set lod.first_distance=20").contains("lod.first_distance is 20 m, and 160 m is used"));

    desk.ok("new fine --set resolution.height=0.05");
    assert!(String::from_utf8(desk.read("fine/world.toml")).unwrap().contains("first_distance = 8 #"));
}
