use glam::IVec2;
use landwright_bricks::{Axis, Bricks, Brush, Command, Cut, Edge, EditError, Map, Ramp};
use proptest::prelude::*;

use crate::{SETS, any_command, applied, blank, paint, seeded};

fn field() -> Bricks {
    applied(&blank(0.0), &paint("field", [0, 0, 11, 11], Brush::default()))
}

fn row(bricks: &Bricks, row: i32) -> String {
    let initial = |set: u8| ['p', 'n', 'f', 't'][usize::from(set)];
    (0..=12).map(|column| bricks.map().set(IVec2::new(column, row)).map_or('-', initial)).collect()
}

fn passable(set: &str, cells: [i32; 4]) -> Command {
    Command::Paint { set: set.into(), cells, brush: Brush::default(), passable: true, rings: false }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// The strokes lie side by side, so they share edges but no corner.
    #[test]
    fn strokes_that_do_not_overlap_give_one_map_in_any_order(
        (commands, shuffled) in (0..9).map(|index| any_command(IVec2::new(index % 3, index / 3) * 4)).collect::<Vec<_>>()
            .prop_flat_map(|commands| (Just(commands.clone()), Just(commands).prop_shuffle()))
    ) {
        // A ramp from pit to top is the one thing whose refusal depends on what is beside it.
        let names_pit = |command: &&Command| format!("{command:?}").contains("pit");
        let result = |commands: &[Command]| {
            let start = applied(&field(), &paint("top", [1, 1, 9, 5], Brush::default()));
            let step = |bricks: Bricks, command| bricks.apply(command).map_or(bricks, |(after, _)| after);
            commands.iter().filter(|command| !names_pit(command)).fold(start, step).map().clone()
        };
        prop_assert_eq!(result(&commands), result(&shuffled));
    }
}

#[test]
fn a_passable_stroke_makes_a_ramp_of_each_cliff_and_a_plain_one_takes_them_away() {
    let ramps = |bricks: &Bricks| bricks.ramps(bricks.bounds()).len();
    let open = applied(&field(), &passable("top", [3, 3, 6, 5]));
    assert_eq!(ramps(&open), 2 * (5 + 4));
    assert_eq!(ramps(&applied(&open, &paint("field", [4, 4, 4, 4], Brush::default()))), 18);
    assert_eq!(ramps(&applied(&open, &paint("top", [3, 3, 6, 5], Brush::default()))), 0);
    assert_eq!(ramps(&applied(&open, &Command::Ramp { edge: [3, 3, 2, 3], ramp: None })), 17);
    assert_eq!(ramps(&applied(&field(), &passable("fen", [3, 3, 6, 5]))), 0);
}

#[test]
fn a_ramp_that_is_too_high_is_refused_with_its_place() {
    let pit = applied(&field(), &paint("pit", [0, 0, 2, 11], Brush::default()));
    let refusal = pit.apply(&passable("top", [4, 5, 4, 5])).unwrap_err();
    assert!(matches!(refusal, EditError::RampTooHigh { place: [224.0, 320.0], rise: 44.0, .. }), "{refusal}");
    // One that only comes about becomes a cliff.
    let after =
        applied(&applied(&field(), &passable("top", [4, 5, 4, 5])), &paint("pit", [0, 0, 2, 11], Brush::default()));
    assert_eq!(after.ramps(after.bounds()).len(), 6);
}

#[test]
fn choices_on_an_edge_last_until_one_of_its_sets_changes() {
    let (edge, ends) = (Edge { corner: IVec2::new(2, 3), axis: Axis::East }, [3, 3, 2, 3]);
    let top = paint("top", [3, 3, 3, 3], Brush::default());
    let ramp = Some(Ramp { position: Some(0.2), width: Some(16.0) });
    let chosen = applied(&applied(&field(), &top), &Command::Cut { edge: ends, cut: Some(Cut::Far) });
    let chosen = applied(&applied(&chosen, &Command::Ramp { edge: ends, ramp }), &top);
    assert_eq!(
        (chosen.cut(edge), chosen.ramp(edge).map(|ramp| (ramp.position, ramp.width))),
        (Cut::Far, Some((0.2, 0.25)))
    );
    assert_eq!(applied(&chosen, &paint("field", [3, 3, 3, 3], Brush::default())).map(), field().map());
}

#[test]
fn fill_stops_at_other_sets_and_rings_lay_the_sets_between() {
    let walled = applied(&field(), &paint("top", [5, 0, 5, 11], Brush::default()));
    let filled =
        applied(&walled, &Command::Fill { set: "pit".into(), at: [9, 2], brush: Brush::default(), passable: false });
    assert_eq!(row(&filled, 7), "fffffttpppppp");
    let fen = applied(&field(), &paint("fen", [0, 0, 11, 11], Brush::default()));
    let ringed = Command::Paint {
        set: "top".into(),
        cells: [5, 5, 6, 6],
        brush: Brush::default(),
        passable: false,
        rings: true,
    };
    assert_eq!(row(&applied(&fen, &ringed), 5), "nnnnftttfnnnn");
}

#[test]
fn erasing_takes_exactly_its_cells_and_leaves_no_trace() {
    let holed =
        applied(&applied(&field(), &Command::Erase { cells: [2, 2, 2, 2] }), &Command::Erase { cells: [5, 5, 7, 8] });
    assert_eq!(holed.map().cells().count(), 144 - 1 - 12);
    assert_eq!(applied(&holed, &paint("field", [2, 2, 7, 8], Brush::default())).map(), field().map());
    let pinned = applied(
        &applied(&holed, &passable("top", [9, 9, 9, 9])),
        &Command::Place { brick: "town".into(), at: [0, 0], turn: 0, flip: false },
    );
    assert_eq!(*applied(&pinned, &Command::Erase { cells: [-9, -9, 99, 99] }).map(), Map::default());
}

#[test]
fn a_pin_lasts_until_its_ground_changes() {
    let pinned = applied(&field(), &Command::Place { brick: "town".into(), at: [3, 3], turn: 0, flip: false });
    let removed = SETS.map(|set| pinned.apply(&paint(set, [5, 2, 5, 2], Brush::default())).unwrap().1.unpinned.len());
    assert_eq!(removed, [1, 1, 0, 1]);
    assert_eq!(applied(&pinned, &Command::Unpin { at: [5, 3] }).map(), field().map());
}

#[test]
fn commands_past_the_limits_are_refused() {
    let refusal = |cells| field().apply(&paint("top", cells, Brush::default())).unwrap_err();
    assert!(matches!(refusal([0, 0, 5000, 5000]), EditError::TooLarge));
    assert!(matches!(refusal([i32::MIN, 0, 0, 0]), EditError::TooFar));
}
