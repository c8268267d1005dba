use glam::{DVec2, DVec3};
use landwright_mapgen::IVec2;
use landwright_mapgen::cells::{Cell, CellGrid, Direction, Frame, Kind, Moves, Scenario};
use proptest::prelude::*;

use crate::seeded;

fn grid(text: &str) -> CellGrid {
    CellGrid::from_text(text).unwrap_or_else(|error| panic!("{text:?}: {error}")).0
}

#[test]
fn a_grid_reads_the_same_however_it_is_typed() {
    let clean = grid("F0 V0 O12\nW3 A-1 D0\n");
    assert_eq!(clean.cells()[IVec2::new(1, 1)], Cell { kind: Kind::Slope(Direction::West), altitude: -1 });
    assert_eq!(clean.to_text().unwrap(), "F0  V0  O12\nW3  A-1 D0\n");
    for text in [
        "f0\tv\to12\r\n\r\nw3\ta-1\td0",
        "F0, V0, O12,\rW3; A-1; D0;",
        "\"F0\",\"V0\",\"O12\"\n,,\n\"W3\",\"A-1\",\"D0\"\n",
        "sep=;\n;F0;V0;O12;;\n;W3;A-1;D0;;\n",
        "Arena v2\n# F9 F9 F9\nF0 V0 O12 // top\nW3 A-1 D0 # bottom",
        "F0 V0 O12/W3 A-1 D0",
        "\tF0\t\tV0\t\tO12\n\tW3\t\tA-1\t\tD0",
    ] {
        assert_eq!(grid(text), clean, "{text:?}");
    }
}

#[test]
fn a_wrong_grid_is_refused_with_its_row_and_column() {
    for (text, cause) in [
        ("# nothing\n", "it has no cells"),
        ("F0 F0\n\nF0 X1", "line 3: row 2, column 2: `X1` is no cell"),
        ("FO FO\nF0 F0", "row 1, column 1: `FO` needs an altitude"),
        ("F0 floor\nF0 F0", "row 1, column 2: `floor` needs an altitude"),
        ("F0 F1.5", "row 1, column 2: `F1.5` needs"),
        ("F10000", "within ±9999"),
        ("F0 F0 F0\nF0 F0", "row 2, column 3: this row has 2 cells, and the first has 3"),
        ("F0F0\nF0 F0", "row 1, column 1: `F0F0` needs"),
        ("F0\t\tF1\nF2\tF3\t", "row 2, column 2: in the first row the cell is empty"),
        ("F0,,F0", "row 1, column 2: the cell is empty"),
        ("F0,F0,\n,F0,F0", "row 2, column 1: the cell is empty"),
        (&"F0 ".repeat(3000), "column 2049: a grid has 2048 columns at most"),
    ] {
        let error = CellGrid::from_text(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn each_slope_climbs_towards_its_own_side() {
    let mut grid = grid("W1 S1 A1 D1");
    grid.frame = Frame { origin: DVec3::new(10.0, 5.0, -20.0), cell_size: 3.0, level_height: 2.0 };
    let heights = [0, 1, 2, 3].map(|column| grid.corners(IVec2::new(column, 0)).map(|corner| corner.y as i32));
    assert_eq!(heights, [[9, 9, 7, 7], [7, 7, 9, 9], [9, 7, 9, 7], [7, 9, 7, 9]]);
    assert_eq!(grid.centre(IVec2::X), DVec3::new(14.5, 8.0, -18.5));
    let cells = [[13.0, -20.0], [12.9, -17.1], [22.0, -19.0], [9.9, -19.0], [f64::NAN, -19.0]]
        .map(|point| grid.cell_at(DVec2::from(point)));
    assert_eq!(cells, [Some(IVec2::X), Some(IVec2::ZERO), None, None, None]);
}

#[test]
fn moves_keep_to_their_rules() {
    let (grid, usual) = (grid("F0 F1 F0 / F0 D0 F1 / O0 V0 F1"), Moves::default());
    let moves = |from: [i32; 2], rules| grid.moves(from.into(), rules).map(<[i32; 2]>::from).collect::<Vec<_>>();
    assert_eq!(moves([1, 1], usual), [[2, 1], [0, 1]]);
    assert_eq!(moves([1, 1], Moves { climb: 0.5, ..usual }), [[1, 0], [2, 1], [0, 1]]);
    assert_eq!(moves([1, 0], Moves { drop: 1.0, ..usual }), [[2, 0], [1, 1], [0, 0]]);
    assert_eq!(moves([0, 0], Moves { diagonals: true, ..usual }), [[0, 1]]);
    assert_eq!(moves([0, 0], Moves { diagonals: true, climb: 1.0, drop: 1.0 }), [[1, 0], [0, 1], [1, 1]]);
    assert_eq!(grid.range(IVec2::ZERO, 2, usual), [(IVec2::ZERO, 0), (IVec2::Y, 1), (IVec2::ONE, 2)]);
    assert_eq!(grid.path(IVec2::ZERO, IVec2::splat(2), usual).unwrap().len(), 5);
    assert_eq!(grid.path(IVec2::ZERO, IVec2::X, usual), None);
}

#[test]
fn a_cell_has_one_occupant_and_an_occupant_one_cell() {
    let mut grid = grid("F0 F0 F0 V0");
    grid.occupy(IVec2::ZERO, 1).and_then(|()| grid.occupy(IVec2::X, 1)).unwrap();
    assert_eq!((grid.occupant(IVec2::ZERO), grid.place_of(1)), (None, Some(IVec2::X)));
    assert!([1, 3, 4].iter().all(|column| grid.occupy(IVec2::new(*column, 0), 2).is_err()));
    assert_eq!(grid.range(IVec2::ZERO, 9, Moves::default()).len(), 1);
    assert_eq!(grid.remove(1), Some(IVec2::X));
    assert_eq!(grid.range(IVec2::ZERO, 9, Moves::default()).len(), 3);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_floor_of_a_scenario_is_reached_from_every_spawn(seed: u64, size in [4..40, 4..30], levels in 1..9_u32, pits in 0.0..0.3_f32, spikes in 0.0..0.3_f32, spawns in 1..5_usize) {
        let (grid, starts) = Scenario { seed, size: size.into(), levels, pits, spikes, spawns }.generate().unwrap();
        let walkable = grid.cells().values().iter().filter(|cell| cell.is_walkable()).count();
        prop_assert!(starts.len() == spawns && 4 * walkable > grid.cells().values().len());
        for start in starts {
            prop_assert_eq!(grid.range(start, u32::MAX, Moves::default()).len(), walkable);
        }
        prop_assert_eq!(&crate::cells::grid(&grid.to_text().unwrap()), &grid);
    }
}
