use std::collections::HashMap;

use glam::{DVec3, IVec2};
use landwright_bricks::{Axis, Bricks, Brush, Command, Cut, Edge, EdgeChoice, Map, Pick, Pose, Ramp};
use landwright_field::{Block, Field, Grid, Layer, Samples, Surface, SurfacePoint};
use proptest::prelude::*;
use proptest::test_runner::Config;

use crate::{CELL, SETS, any_command, applied, blank, paint, seeded};

/// The density at some heights of one column, and the paint on level ground and on a wall there.
type Column = (Vec<f32>, Vec<Surface>);

fn field_of(bricks: Bricks) -> Field {
    let mut field = Field::default();
    field.push(Layer::land(bricks));
    field
}

fn column(field: &Field, grid: Grid, index: usize, planes: impl Iterator<Item = i64>) -> Column {
    let (columns, mut samples) = (field.columns(grid), Samples::default());
    let density = planes.map(|bottom| {
        columns.sample(Block { grid, bottom, planes: 1 }, &mut samples);
        samples.density()[index]
    });
    let position = DVec3::new(grid.x(index % grid.size[0]), 0.0, grid.z(index / grid.size[0]));
    let points = [1.0, 0.0].map(|uprightness| SurfacePoint { position, uprightness, material: None });
    (density.collect(), columns.coats().resolve(0, &points))
}

#[track_caller]
fn assert_agree(a: &Column, b: &Column, metres: f32, context: &dyn std::fmt::Debug) {
    for (a, b) in a.0.iter().zip(&b.0).filter(|(a, b)| a.abs().min(b.abs()) < 3.0) {
        assert!((a - b).abs() <= metres, "{a} and {b} for {context:?}");
    }
    let weight =
        |surface: &Surface, wanted| surface.shares().filter(|(own, _)| *own == wanted).map(|(_, own)| own).sum::<u8>();
    for ((a, b), material) in a.1.iter().zip(&b.1).flat_map(|pair| (0..8).map(move |material| (pair, material))) {
        assert!(weight(a, material).abs_diff(weight(b, material)) <= 2, "{a:?} and {b:?} for {context:?}");
    }
}

/// What a lone cell makes of the edge that runs from the origin.
fn border(bricks: Bricks, axis: Axis) -> Vec<Column> {
    const STEPS: usize = 12;
    let (field, spacing) = (field_of(bricks), CELL / STEPS as f64);
    let (min, size, first, stride) = match axis {
        Axis::East => ([0, -1], [STEPS + 1, 3], STEPS + 1, 1),
        Axis::South => ([-1, 0], [3, STEPS + 1], 1, 3),
    };
    let (block, mut samples) =
        (Block { grid: Grid { spacing, min, size }, bottom: -6, planes: 14 }, Samples::default());
    let columns = field.columns(block.grid);
    columns.sample(block, &mut samples);
    let coats = columns.coats();
    let column = |index: usize| {
        assert!(samples.is_covered(index) && samples.density()[index] < 0.0);
        let position = DVec3::new(block.grid.x(index % size[0]), 0.0, block.grid.z(index / size[0]));
        let points = [1.0, 0.0].map(|uprightness| SurfacePoint { position, uprightness, material: None });
        (samples.density()[index..].iter().step_by(block.grid.count()).copied().collect(), coats.resolve(0, &points))
    };
    (0..=STEPS).map(|step| column(first + step * stride)).collect()
}

/// If a cell's border depends on that edge alone, every pair of neighbours agrees.
#[test]
fn every_cell_of_four_sets_leaves_its_borders_to_their_edges() {
    let (blank, mut seen) = (blank(0.0), HashMap::new());
    for edge in [Axis::East, Axis::South].map(|axis| Edge { corner: IVec2::ZERO, axis }) {
        for (cell, bits) in edge.cells().into_iter().flat_map(|cell| (0..1_u32 << 13).map(move |bits| (cell, bits))) {
            let (mut map, has_ramp) = (Map::default(), bits >> 12 == 1);
            for corner in 0..4 {
                map.put_set(cell + IVec2::new(corner % 2, corner / 2), Some((bits >> (2 * corner) & 3) as u8));
            }
            for (own, shift) in Edge::around_cell(cell).into_iter().zip(8..) {
                let cut = Some(if bits >> shift & 1 == 0 { Cut::Near } else { Cut::Far });
                let ramp = (has_ramp && own == edge).then_some(Ramp { position: Some(0.0), width: None });
                map.edit_site(own.corner, |site| site.edges[own.axis as usize] = EdgeChoice { cut, ramp });
            }
            let key = (edge, edge.ends().map(|end| map.set(end)), map.choice(edge).cut, has_ramp);
            let own = border(blank.with_map(map), edge.axis);
            let first = seen.entry(key).or_insert_with(|| own.clone());
            first.iter().zip(&own).for_each(|(a, b)| assert_agree(a, b, 1e-3, &(key, cell, bits)));
        }
    }
    assert_eq!(seen.len(), 2 * 16 * 2 * 2);
}

#[test]
fn every_brick_in_every_pose_has_its_templates_border() {
    let (blank, edge) = (blank(0.0), Edge { corner: IVec2::ZERO, axis: Axis::South });
    for set in SETS {
        let lay = |cell: IVec2, name: String, Pose { turn, flip }| {
            let brush = Brush { pick: Pick::Fixed(name), turn: Some(turn), flip: Some(flip), filter: None };
            border(applied(&blank, &paint(set, [cell.x, cell.y, cell.x, cell.y], brush)), edge.axis)
        };
        let template = lay(IVec2::ZERO, set.into(), Pose::default());
        for (cell, pose) in edge.cells().into_iter().flat_map(|cell| Pose::all().map(move |pose| (cell, pose))) {
            template.iter().zip(&lay(cell, format!("{set}1"), pose)).for_each(|(a, b)| assert_agree(a, b, 1e-3, &pose));
        }
    }
}

fn painting(warp: f32) -> impl Strategy<Value = Bricks> {
    let command = (0..4, 0..4).prop_flat_map(|(x, z)| any_command(IVec2::new(x, z)));
    prop::collection::vec(command, 14).prop_map(move |commands| {
        let ground = applied(&blank(warp), &paint("field", [0, 0, 5, 5], Brush::default()));
        commands
            .iter()
            .filter(|command| !matches!(command, Command::Erase { .. }))
            .fold(ground, |bricks, command| bricks.apply(command).map_or(bricks, |(after, _)| after))
    })
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 0, ..seeded(24) })]

    /// This takes in ramps, pins and large bricks, whose effects reach over cells.
    #[test]
    fn a_painting_does_not_jump_at_any_edge(bricks in painting(0.0), along in 0.0..1.0) {
        const STEPS: i64 = 1 << 22;
        let (field, spacing) = (field_of(bricks), CELL / STEPS as f64);
        for (line, cell, axis) in (0..60).map(|index| (1 + index % 5, index / 5 % 6, index / 30)) {
            let (across, along) = (line * STEPS - 1, ((cell as f64 + along) * STEPS as f64) as i64);
            let grid = Grid { spacing, min: if axis == 0 { [across, along] } else { [along, across] }, size: [2, 2] };
            let planes = (-7..9).map(|step| step * STEPS / 16);
            let [before, after] = [0, 1 + axis as usize].map(|index| column(&field, grid, index, planes.clone()));
            assert_agree(&before, &after, 1e-3, &grid);
        }
    }

    #[test]
    fn a_column_does_not_depend_on_its_grid(bricks in painting(2.0), places in prop::collection::vec((0..60_usize, 0..60_usize), 30)) {
        let (field, wide) = (field_of(bricks), Grid { spacing: 7.0, min: [-2, -2], size: [61, 61] });
        for (x, z) in places {
            let narrow = Grid { min: [x as i64 - 2, z as i64 - 2], size: [2, 2], ..wide };
            prop_assert_eq!(column(&field, wide, z * 61 + x, -4..5), column(&field, narrow, 0, -4..5));
        }
    }

    #[test]
    fn the_surface_stays_within_its_blocks(bricks in painting(1.0), x in 0..11_i64, z in 0..11_i64) {
        let (field, mut samples) = (field_of(bricks), Samples::default());
        let columns = field.columns(Grid::chunk(1.0, [x, z]));
        let blocks = columns.surface_blocks();
        let last = blocks[blocks.len() - 1];
        columns.sample(Block { bottom: blocks[0].bottom - 20, planes: 21, ..last }, &mut samples);
        prop_assert!(samples.density().iter().all(|density| *density < 0.0));
        columns.sample(Block { bottom: last.bottom + last.planes as i64 - 1, planes: 20, ..last }, &mut samples);
        prop_assert!(samples.density().iter().all(|density| *density >= 0.0));
    }

    #[test]
    fn a_command_changes_nothing_outside_its_dirty_cells(bricks in painting(2.0), command in any_command(IVec2::new(2, 2))) {
        let ground = applied(&bricks, &paint("top", [8, -9, 16, 16], Brush::default()));
        let ground = applied(&ground, &paint("fen", [6, -9, 6, 16], Brush::default()));
        let Ok((after, edit)) = ground.apply(&command) else { return Ok(()) };
        let (grid, dirty) = (Grid { spacing: 11.0, min: [0, -40], size: [90, 130] }, after.area(edit.dirty));
        let [before, after] = [ground, after].map(|bricks| field_of(bricks).ground(grid).heights);
        let changed = grid.map(|at| at).into_iter().zip(before.iter().zip(&after)).filter(|(_, (a, b))| a != b);
        prop_assert!(edit.dirty.count() <= 13 * 13 || !edit.unpinned.is_empty());
        prop_assert_eq!(changed.filter(|(at, _)| !dirty.holds(*at)).count(), 0);
    }
}
