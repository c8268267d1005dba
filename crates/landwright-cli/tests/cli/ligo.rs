use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use landwright::bricks::{Cell, Cut, Edge, Map, Pose};
use landwright::mesh::open_edges;
use landwright::{DVec2, World};
use landwright_formats::ligo::Land;
use serde_json::{Value, json};

use crate::{Desk, terrain_triangles};

const UNUSED: &str = "< UNUSED >";
/// Three columns by two rows, from the south: name, part, turn and flip.
const CELLS: [(&str, [u8; 4]); 6] = [
    ("low-big/one", [1, 0, 0, 1]),
    ("low-big/one", [0, 0, 0, 1]),
    (UNUSED, [0; 4]),
    ("low-high-x-6", [0, 0, 2, 0]),
    ("low-high-x-6", [0, 0, 2, 0]),
    ("", [0; 4]),
];

fn binary() -> Vec<u8> {
    let text = |text: &str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    let header = [b"\x01LAND".to_vec(), [5, -9, 7, -8, 6].map(i32::to_le_bytes).concat()];
    let cell = |(name, bytes): (&str, [u8; 4])| {
        [vec![0], text(name), bytes.into(), [text(UNUSED), vec![0]].concat().repeat(4), vec![0; 8]].concat()
    };
    [header.concat(), CELLS.map(cell).concat()].concat()
}

fn xml() -> String {
    let cell = |(name, [x, y, turn, flip]): (&str, [u8; 4])| {
        let corners = "<MAT_NAMES><S>&lt; UNUSED &gt;</S></MAT_NAMES><CUR_EDGES>0</CUR_EDGES>".repeat(4);
        let name = name.replace('<', "&lt;");
        format!(
            "<ELM><VERSION>0</VERSION><NAME><S>{name}</S></NAME><X>{x}</X><Y>{y}</Y><ROT>{turn}</ROT><FLIP>{flip}</FLIP>{corners}<LOW>0</LOW><HIGH>0</HIGH></ELM>\r\n"
        )
    };
    format!(
        "<?xml version=\"1.0\"?>\r\n<LAND><VERSION>1</VERSION><CHECK>1145979212</CHECK><MIN_X>5</MIN_X><MIN_Y>-9</MIN_Y><MAX_X>7</MAX_X><MAX_Y>-8</MAX_Y>\r\n<VECTOR size=\"6\">\r\n{}</VECTOR></LAND>",
        CELLS.map(cell).concat()
    )
}

fn profile() -> String {
    let edge = |points: &[&str]| {
        format!(
            "<ELM><VERSION>0</VERSION><VERTICES><VECTOR><ELM>{}</ELM></VECTOR></VERTICES></ELM>",
            points.join("</ELM><ELM>")
        )
    };
    let cliff = edge(&["0 0 7,5", "50 0 7,5", "58 0 20", "40 0 42,5", "160 0 42,5"]);
    let edges = [edge(&["0 0 7,5", "160 0 7,5"]), edge(&["0 0 42,5", "160 0 42,5"]), cliff.clone(), cliff].concat();
    format!(
        "<LIGO_TRANSITION><CHECK>1398032204</CHECK><VERSION>0</VERSION><EDGE_ZONES>{edges}</EDGE_ZONES></LIGO_TRANSITION>"
    )
}

#[test]
fn xml_and_binary_give_the_same_world_with_cliffs_from_a_profile() {
    let desk = Desk::new();
    desk.write("a.land", binary());
    desk.write("beside/b.LAND", xml());
    desk.write("beside/low-high.ligotrans", profile());
    assert!(desk.ok("import a.land -o bare").contains("low-high.ligotrans could not be found"));
    desk.ok("import a.land -o named --profiles beside/low-high.ligotrans");
    let cells = desk.json("bricks named --json", b"");
    assert_eq!(cells, desk.json("bricks beside/b.LAND --json", b""));
    let names: Vec<_> = cells.iter().map(|cell| cell["brick"].as_str().unwrap()).collect();
    assert_eq!(names, ["low-high-x-6", "low-high-x-6", "unnamed", "low-big/one", "low-big/one"]);
    assert_eq!((&cells[0]["corners"], &cells[4]["flip"]), (&json!(["high", "high", "low", "low"]), &json!(true)));
    for world in ["named", "beside/b.LAND"] {
        assert_eq!(desk.heights(world, &[[100.0, 2.0], [100.0, 300.0], [400.0, 300.0]]), [Some(42.5), Some(7.5), None]);
    }
}

#[test]
fn a_damaged_map_is_refused_with_its_place() {
    let (desk, bytes) = (Desk::new(), binary());
    assert!((0..bytes.len()).all(|length| Land::decode(&bytes[..length]).is_err()));
    assert!((0..xml().len()).step_by(7).all(|length| Land::decode(&xml().as_bytes()[..length]).is_err()));
    desk.write("cut.land", &bytes[..60]);
    desk.write("wrong.land", xml().replace("<ROT>2", "<ROT>9"));
    desk.write("huge.land", xml().replace("<MAX_X>7", "<MAX_X>999999"));
    for (name, cause) in [("cut", "byte 60: the file ends"), ("wrong", "line 7: ROT is `9`"), ("huge", "too large")] {
        let message = desk.refused(&format!("import {name}.land -o out"));
        assert!(message.contains(cause) && !desk.path("out").exists(), "{message}");
    }
}

fn real(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("LANDWRIGHT_DATA").unwrap()).join("ligo").join(name)
}

fn cells_of(land: &Land) -> impl Iterator<Item = (Cell, &landwright_formats::ligo::LandCell)> {
    let place = |index: usize| Cell::new((index % land.size[0]) as i32, (index / land.size[0]) as i32);
    land.cells.iter().enumerate().filter(|(_, cell)| cell.name.is_some()).map(move |(index, cell)| (place(index), cell))
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn every_real_map_imports_as_it_is() {
    let truths: BTreeMap<String, Value> = serde_json::from_slice(&std::fs::read(real("truth.json")).unwrap()).unwrap();
    let desk = Desk::new();
    for (name, truth) in &truths {
        let path = real(&format!("maps/{name}"));
        assert!(desk.command(&format!("import -o {name}")).arg(&path).output().unwrap().status.success());
        let (cells, land) =
            (desk.json(&format!("bricks {name} --json"), b""), Land::decode(&std::fs::read(path).unwrap()).unwrap());
        assert_eq!(json!([land.min, land.size]), json!([truth["min"], [truth["width"], truth["height"]]]));
        let distinct: BTreeSet<_> = cells.iter().map(|cell| cell["brick"].as_str().unwrap()).collect();
        let world = World::open(desk.path(name)).unwrap();
        let kit = world.bricks().unwrap().kit();
        let transitions = cells
            .iter()
            .filter(|cell| kit.brick(kit.brick_named(cell["brick"].as_str().unwrap()).unwrap()).transition.is_some());
        assert_eq!(
            json!([cells.len(), distinct.len(), transitions.count()]),
            json!([truth["used"], truth["distinct"], truth["transition"]]),
            "{name}"
        );
        for (ours, (place, theirs)) in cells.iter().zip(cells_of(&land)) {
            assert_eq!(
                json!([ours["column"], ours["row"], ours["turn"], ours["flip"]]),
                json!([place.x, place.y, theirs.turn, theirs.flip])
            );
        }
        desk.ok(&format!("check {name}"));
    }
    assert_eq!(truths.len(), 12);
}

/// The corners and cuts come from the Ligo editor's own notes, which the import does not rely on.
#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn the_solver_picks_the_same_of_the_nine_bricks_as_the_real_maps() {
    let mut compared = 0;
    for name in ["bagne", "sources", "nexus", "fyros_newbie", "tryker_newbie"] {
        let path = real(&format!("maps/{name}.land"));
        let (world, land) = (World::open(&path).unwrap(), Land::decode(&std::fs::read(&path).unwrap()).unwrap());
        let (imported, mut map) = (world.bricks().unwrap(), Map::default());
        for (place, cell) in cells_of(&land) {
            for (corner, set) in (0..4).zip(&cell.corners) {
                map.put_set(
                    place + Cell::new(corner % 2, corner / 2),
                    Some(imported.kit().find_set(set.as_ref().unwrap()).unwrap()),
                );
            }
            for (side, edge) in
                Edge::around_cell(place).into_iter().enumerate().filter(|(side, _)| cell.cuts[*side] > 0)
            {
                let cut = if (cell.cuts[side] == 1) == (side < 2) { Cut::Near } else { Cut::Far };
                map.edit_site(edge.corner, |site| site.edges[edge.axis as usize].cut = Some(cut));
            }
        }
        let solver = imported.with_map(map);
        for (place, cell) in cells_of(&land).filter(|(_, cell)| cell.name.as_ref().unwrap().matches('-').count() >= 3) {
            let pin = solver.solve(place).unwrap().brick.unwrap();
            let (_, shape) = solver.kit().brick(pin.brick).transition.unwrap();
            assert!(cell.name.as_ref().unwrap().ends_with(&format!("-{}", shape.number())), "{name} at {place}");
            assert_eq!(shape.pattern(pin.pose), shape.pattern(Pose { turn: cell.turn, flip: cell.flip }));
            compared += 1;
        }
    }
    assert_eq!(compared, 30 + 32 + 48 + 74 + 90);
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn newbieland_builds_watertight_with_its_overhangs() {
    let (desk, path) = (Desk::new(), real("maps/newbieland.land"));
    assert!(desk.command("build -o out").arg(&path).output().unwrap().status.success());
    let (triangles, world) = (terrain_triangles(&desk.path("out/terrain.glb")), World::open(path).unwrap());
    let bricks = world.bricks().unwrap();
    let is_on_rim = |point: &landwright::DVec3| {
        let around = [[-6.0, -6.0], [6.0, -6.0], [-6.0, 6.0], [6.0, 6.0]]
            .map(|step| DVec2::new(point.x, point.z) + DVec2::from(step));
        around.iter().any(|at| bricks.solve(bricks.cell_at(*at)).is_none())
    };
    assert!(open_edges(triangles.iter().copied()).iter().flatten().all(is_on_rim));
    let overhang: f64 = triangles.iter().map(|[a, b, c]| (-(b - a).cross(c - a).y / 2.0).max(0.0)).sum();
    assert!(overhang > 30_000.0, "{overhang} m²");
}
