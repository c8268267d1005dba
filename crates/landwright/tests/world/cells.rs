use std::collections::HashSet;

use landwright::field::dice::Dice;
use landwright::mapgen::cells::{Cell, CellGrid, Direction, Frame, Kind, Moves, Scenario};
use landwright::mapgen::places_between;
use landwright::mesh::open_edges;
use landwright::{DVec2, DVec3, Draft, IVec2, Override, Rect, Walker, World};

use crate::triangles;

const FRAMES: [([f64; 3], f64, f64); 5] = [
    ([0.0; 3], 2.0, 1.0),
    ([0.0; 3], 1.0, 1.0),
    ([0.0; 3], 3.0, 0.5),
    ([-7.3, -11.4, 5000.1], 1.5, 0.8),
    ([0.0; 3], 4.0, 6.0),
];

fn open(grid: &CellGrid, overrides: &[&str]) -> World {
    let overrides: Vec<Override> = overrides.iter().map(|text| text.parse().unwrap()).collect();
    Draft::from_cells(grid, &[]).unwrap().open(&overrides).unwrap()
}

fn framed(mut grid: CellGrid, seed: u64) -> CellGrid {
    let (origin, cell_size, level_height) = FRAMES[seed as usize % FRAMES.len()];
    grid.frame = Frame { origin: origin.into(), cell_size, level_height };
    grid
}

/// Any kind beside any other.
fn jumble(seed: u64) -> CellGrid {
    let (mut grid, mut dice) = (CellGrid::new(IVec2::new(6, 5)).unwrap(), Dice(seed));
    for at in grid.cells().places() {
        let kinds =
            [Kind::Pit, Kind::Spikes, Kind::Slope(dice.pick(&Direction::ALL)), Kind::Slope(dice.pick(&Direction::ALL))];
        grid.set(
            at,
            Cell { kind: kinds.get(dice.below(9)).cloned().unwrap_or(Kind::Floor), altitude: dice.below(2) as i32 },
        )
        .unwrap();
    }
    framed(grid, seed)
}

fn flat(point: DVec3) -> DVec2 {
    DVec2::new(point.x, point.z)
}

#[test]
fn floors_slopes_and_walls_are_exact_and_the_mesh_is_closed() {
    for seed in 0..10 {
        let grid = if seed < 5 {
            framed(Scenario { seed, size: IVec2::new(9, 7), ..Scenario::default() }.generate().unwrap().0, seed)
        } else {
            jumble(seed)
        };
        let world = open(&grid, &[]);
        assert_eq!(world.notes(), [] as [String; 0]);
        let is_by_a_tilt = |at: IVec2| {
            places_between(at - 1, at + 1)
                .filter_map(|at| grid.cells().get(at))
                .any(|cell| !matches!(cell.kind, Kind::Floor | Kind::Pit))
        };
        for (at, within) in grid.cells().places().flat_map(|at| (0..25).map(move |step| (at, [step % 5, step / 5]))) {
            // To within a hundredth of a cell of each wall.
            let within = DVec2::from(within.map(|step| [0.01, 0.25, 0.5, 0.8, 0.99][step]));
            let point = grid.point(at, within);
            let error = world.height(point.x, point.z).map(|height| height - point.y);
            let is_right = match grid.cells()[at].kind {
                // A lattice cell has one vertex, and more than three faces may meet at a corner.
                _ if is_by_a_tilt(at) && (within - 0.5).abs().min_element() > 0.4 => true,
                Kind::Pit => error.is_none(),
                Kind::Spikes => within != DVec2::splat(0.25) || error.unwrap() > 0.5 * grid.frame.cell_size,
                _ => error.is_some_and(|error| error.abs() < 1e-3),
            };
            assert!(is_right, "seed {seed}, cell {at} at {within}: {error:?}\n{}", grid.to_text().unwrap());
        }
        assert_eq!(open_edges(triangles(&world, Rect::ALL, 0)).len(), 0, "seed {seed}");
    }
}

#[test]
fn the_agent_climbs_every_slope_and_no_wall() {
    for seed in 0..40 {
        let (mut grid, has_slopes) = (jumble(seed), seed % 2 == 0);
        for at in grid.cells().places().filter(|_| !has_slopes) {
            if let Cell { kind: Kind::Slope(_), altitude } = grid.cells()[at] {
                grid.set(at, Cell::floor(altitude)).unwrap();
            }
        }
        let world = open(&grid, &["cells.border=0.7"]);
        let mut walker = Walker::new(&world);
        let regions = walker.regions(world.default_area()).unwrap();
        let region = |at: IVec2| regions.at(flat(grid.centre(at)));
        for from in grid.cells().places() {
            let moved: HashSet<_> =
                grid.range(from, u32::MAX, Moves::default()).into_iter().map(|(at, _)| at).collect();
            assert_eq!(region(from).is_some(), grid.cells()[from].is_walkable(), "seed {seed}, cell {from}");
            let walked: HashSet<_> = grid.cells().places().filter(|at| region(*at) == region(from)).collect();
            assert!(
                region(from).is_none() || walked == moved || (has_slopes && walked.is_superset(&moved)),
                "seed {seed}, cell {from}\n{}",
                grid.to_text().unwrap()
            );
        }
    }
}

#[test]
fn the_border_and_the_base_have_their_sizes() {
    let grid = CellGrid::from_text("F2 F3").unwrap().0;
    let corners = |overrides| {
        let all = triangles(&open(&grid, overrides), Rect::ALL, 0);
        let points = all.as_flattened().iter().map(|point| (point * 100.0).round() / 100.0);
        (
            points.clone().reduce(DVec3::min).unwrap().to_array(),
            points.reduce(DVec3::max).unwrap().to_array(),
            open_edges(all).is_empty(),
        )
    };
    assert_eq!(corners(&[]), ([0.0, 0.0, 0.0], [4.0, 3.0, 2.0], true));
    assert_eq!(corners(&["cells.border=0.6", "cells.base_depth=5.1"]), ([-0.6, -3.1, -0.6], [4.6, 4.0, 2.6], true));
    let (low, high, is_closed) = corners(&["cells.base=false", "cells.base_depth=9"]);
    assert!(low[1] >= 1.5 && high == [4.0, 3.0, 2.0] && !is_closed, "{low:?}");
}

#[test]
fn a_changed_cell_dirties_only_its_own_place() {
    let mut grid = CellGrid::new(IVec2::splat(40)).unwrap();
    let (mut world, dome) = (open(&grid, &[]), |within: DVec2| 1.0 - 2.0 * within.distance_squared(DVec2::splat(0.5)));
    grid.set(IVec2::new(3, 5), Cell::shaped(0, dome)).unwrap();
    assert!(Draft::from_cells(&grid, &[]).is_err());
    let dirtied = world.set_cells(grid).unwrap().dirtied(0.25).rect;
    assert_eq!(dirtied.corners(), [5.5, 9.5, 8.5, 12.5]);
    let error = world.height(7.2, 11.3).unwrap() - dome(DVec2::new(0.6, 0.65));
    assert!(error.abs() < 0.04, "{error}");
}

#[test]
fn a_far_border_that_a_change_moves_is_dirtied() {
    // The border beside a pit stands no higher than the highest cell.
    let mut grid = CellGrid::from_text("V9 F0 F0 F0 F0 F0").unwrap().0;
    let mut world = open(&grid, &["cells.border=1"]);
    let before = world.height(-0.5, 1.0);
    grid.set(IVec2::new(5, 0), Cell::floor(4)).unwrap();
    let dirtied = world.set_cells(grid).unwrap().dirtied(0.25).rect;
    assert!(world.height(-0.5, 1.0) != before && dirtied.holds(DVec2::new(-0.5, 1.0)));
}
