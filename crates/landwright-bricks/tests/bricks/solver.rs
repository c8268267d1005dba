use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec2};
use landwright_bricks::{Brick, Bricks, Brush, CellRect, Command, Cut, Edge, Footprint, Map, Pick, Pose, Shape};

use crate::{applied, blank, paint};

fn name_at(bricks: &Bricks, cell: IVec2) -> String {
    bricks.solve(cell).unwrap().name(bricks.kit())
}

#[test]
fn nine_bricks_and_a_saddle_fit_every_cell_of_two_sets() {
    let (blank, mut patterns) = (blank(0.0), BTreeMap::<u8, BTreeSet<_>>::new());
    for bits in (0..=255).filter(|bits| ![0, 15].contains(&(bits & 15))) {
        let mut map = Map::default();
        (0..4).for_each(|corner| map.put_set(IVec2::new(corner % 2, corner / 2), Some(2 * (bits >> corner & 1))));
        for (edge, shift) in Edge::around_cell(IVec2::ZERO).into_iter().zip(4..) {
            let cut = Some(if bits >> shift & 1 == 0 { Cut::Near } else { Cut::Far });
            map.edit_site(edge.corner, |site| site.edges[edge.axis as usize].cut = cut);
        }
        let solved = blank.with_map(map).solve(IVec2::ZERO).unwrap();
        let pin = solved.brick.unwrap();
        let (sets, shape) = blank.kit().brick(pin.brick).transition.unwrap();
        let (corners, cuts) = shape.pattern(pin.pose);
        assert_eq!(corners.map(|is_second| sets[usize::from(is_second)]), solved.corners);
        assert!(cuts == solved.cuts || shape.joined_set() == Some(0));
        patterns.entry(shape.number()).or_default().insert((solved.corners, solved.cuts.map(|cut| cut.map(u8::from))));
    }
    assert_eq!(patterns.values().map(BTreeSet::len).collect::<Vec<_>>(), [4, 8, 4, 4, 8, 4, 4, 8, 4, 32]);
    assert_eq!(Shape::all().count(), 11);
}

#[test]
fn a_pose_turns_anticlockwise_after_it_flips() {
    let (size, east_end) = (Vec2::new(3.0, 2.0), Vec2::new(3.0, 0.5));
    assert_eq!(Pose { turn: 1, flip: false }.place(east_end, size), Vec2::new(0.5, 0.0));
    assert_eq!(Pose { turn: 1, flip: true }.place(east_end, size), Vec2::new(0.5, 3.0));
    assert!(Pose::all().all(|pose| pose.unplace(pose.place(east_end, size), size) == east_end));
}

#[test]
fn random_bricks_follow_their_weights_and_never_meet_their_like() {
    let bricks = applied(&blank(0.0), &paint("field", [-40, -40, 40, 40], Brush::default()));
    let (mut counts, mut poses) = (BTreeMap::new(), BTreeSet::new());
    for cell in bricks.bounds().padded(-1).cells() {
        let (own, pose) = (name_at(&bricks, cell), bricks.solve(cell).unwrap().brick.unwrap().pose);
        assert!([IVec2::X, IVec2::Y].iter().all(|side| name_at(&bricks, cell + side) != own));
        *counts.entry(own).or_insert(0) += 1;
        poses.insert((pose.turn, pose.flip));
    }
    assert_eq!((counts.len(), poses.len()), (6, 8));
    assert!(counts["field6"] > 3 * counts["field1"] / 2, "{counts:?}");
}

#[test]
fn a_brush_cycles_or_lays_one_brick() {
    let row = |set, brush| {
        let bricks = applied(&blank(0.0), &paint(set, [0, 0, 3, 0], brush));
        bricks.bounds().cells().map(|cell| name_at(&bricks, cell)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        row("fen", Brush { filter: Some("wet".into()), pick: Pick::Cycle, ..Brush::default() }),
        "fen1 fen2 fen1 fen2"
    );
    assert_eq!(row("fen", Brush { pick: Pick::Fixed("FEN4".into()), ..Brush::default() }), "fen4 fen4 fen4 fen4");
    assert_eq!(row("top", Brush { filter: Some("village".into()), ..Brush::default() }), "hamlet hamlet hamlet hamlet");
}

#[test]
fn growing_the_map_shifts_nothing() {
    let small = applied(&blank(0.0), &paint("top", [0, 0, 9, 9], Brush::default()));
    let large = applied(&small, &paint("fen", [-70, -50, -1, 9], Brush::default()));
    assert_eq!(large.bounds(), CellRect::between([-70, -50].into(), [9, 9].into()));
    assert!(CellRect::between([2, 0].into(), [9, 9].into()).cells().all(|cell| small.solve(cell) == large.solve(cell)));
}

#[test]
fn a_large_brick_covers_its_mask_in_every_pose_and_its_surroundings_adapt() {
    let ground = applied(&blank(0.0), &paint("pit", [0, 0, 9, 9], Brush::default()));
    let masks = Pose::all().map(|Pose { turn, flip }| {
        let bricks = applied(&ground, &Command::Place { brick: "town".into(), at: [3, 3], turn: turn.into(), flip });
        let cells: Vec<_> = bricks.map().cells().filter(|cell| name_at(&bricks, *cell) == "town").collect();
        assert!(cells.len() == 4 && cells.iter().all(|cell| bricks.solve(*cell).unwrap().corners == [2; 4]));
        assert_eq!(cells.iter().copied().reduce(IVec2::min), Some(IVec2::splat(3)));
        assert!(name_at(&bricks, cells[0] - IVec2::Y).starts_with("pit-field-1-"));
        cells.iter().map(IVec2::to_array).collect::<Vec<_>>()
    });
    assert_eq!(masks.collect::<BTreeSet<_>>().len(), 8);
}

#[test]
fn a_new_brick_moves_few_of_the_others() {
    let before = applied(&blank(0.0), &paint("field", [0, 0, 39, 39], Brush::default()));
    let mut kit = before.kit().clone();
    kit.add(Brick { tags: vec!["generic".into()], ..Brick::new("added".into(), 2, Footprint::single()) });
    let after = Bricks::new(kit.into(), before.map().clone(), *before.settings());
    let changed: Vec<_> = before
        .map()
        .cells()
        .map(|cell| [&before, &after].map(|own| name_at(own, cell)))
        .filter(|[a, b]| a != b)
        .collect();
    let added = changed.iter().filter(|[_, name]| name == "added").count();
    assert!(added > 100 && changed.len() < 2 * added, "{added} of {}", changed.len());
}
