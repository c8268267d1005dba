use landwright::bricks::{Brush, Command, Cut, Pick, Ramp};
use landwright::mesh::open_edges;
use landwright::{DVec2, Editor, Error, Example, Rect, World};

use crate::{flat, paint, place, triangles};

const HILLS: &str = "layer=[{ kind = 'bricks' }, { kind = 'noise', wavelength = 300, amplitude = 60 }]";

fn heights(world: &World, first: [f64; 2], step: [f64; 2]) -> Vec<f64> {
    (0..40)
        .map(|index| DVec2::from(first) + DVec2::from(step) * f64::from(index))
        .map(|at| world.height(at.x, at.y).unwrap())
        .collect()
}

fn relief(heights: &[f64]) -> f64 {
    heights.iter().fold(f64::MIN, |most, own| most.max(*own))
        - heights.iter().fold(f64::MAX, |least, own| least.min(*own))
}

#[test]
fn a_city_stays_level_under_hills_and_the_sea_stays_put() {
    let (mut bare, mut hilly) = (flat(&[]), flat(&[HILLS]));
    let across_city = |editor: &Editor| heights(editor.world(), [325.0, 325.0], [12.0, 11.0]);
    assert!(relief(&across_city(&hilly)) > 20.0);
    for command in [place("city", [2, 2], 0, false), paint("sea", [8, 8, 13, 13], false)] {
        [&mut bare, &mut hilly].into_iter().for_each(|editor| _ = editor.apply(&command).unwrap());
    }
    assert!(relief(&across_city(&hilly)) < 1e-3 && (across_city(&hilly)[0] - across_city(&bare)[0]).abs() > 1.0);
    let [bare, hilly] = [bare, hilly].map(|editor| heights(editor.world(), [1500.0, 1500.0], [9.0, 9.0]));
    assert_eq!(bare, hilly);
}

#[test]
fn a_ramp_that_other_layers_make_too_steep_is_refused() {
    let mut editor = flat(&[
        "layer=[{ kind = 'bricks' }, { kind = 'flat', blend = 'max', height = 170, mask = { rect = [480, 0, 2000, 2000], feather = 160 } }]",
    ]);
    editor.apply(&paint("plateau", [4, 4, 6, 6], false)).unwrap();
    let before = editor.bricks().clone();
    let refusal = editor.apply(&Command::Ramp { edge: [3, 5, 4, 5], ramp: Some(Ramp::default()) }).err().unwrap();
    assert!(refusal.to_string().contains("corner 3,5 to 4,5") && editor.bricks().map() == before.map(), "{refusal}");
}

#[test]
fn cliffs_landmarks_and_ramps_are_watertight_near_the_origin_and_far_from_it() {
    for first in [0, -900_000] {
        let mut editor = flat(&["bricks.cell_size=32", HILLS]);
        let cells = |cells: [i32; 4]| cells.map(|index| first + index);
        let commands = [
            paint("plain", cells([0, 0, 9, 9]), false),
            paint("plateau", cells([1, 1, 3, 3]), true),
            paint("mountain", cells([4, 3, 5, 4]), false),
            paint("canyon", cells([2, 5, 4, 6]), false),
            place("tunnel", [first + 6, first + 7], 0, false),
            place("arch", [first + 7, first + 1], 1, false),
        ];
        commands.iter().for_each(|command| _ = editor.apply(command).unwrap());
        let area = Rect::from_corners([16.0, 16.0, 300.0, 300.0].map(|metres| metres + 32.0 * f64::from(first)));
        let triangles = triangles(editor.world(), area, 0);
        let is_on_border = |point: &landwright::DVec3| area.depth_of(DVec2::new(point.x, point.z)).abs() <= 1.5;
        assert!(open_edges(triangles.iter().copied()).iter().flatten().all(is_on_border));
        assert!(triangles.iter().filter(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero().y < -0.3).count() > 200);
    }
}

#[test]
fn every_command_is_undone_redone_and_saved_whole() {
    let folder = tempfile::tempdir().unwrap();
    Example::Flat.draft().save(folder.path(), &[]).unwrap();
    let brush = Brush {
        filter: Some("name = 'plateau-tor' or \"hilly\"".into()),
        pick: Pick::Cycle,
        turn: Some(1),
        flip: Some(false),
    };
    let commands = [
        Command::Paint { set: "plateau".into(), cells: [-3, -2, 35, 4], brush, passable: true, rings: false },
        Command::Paint {
            set: "mountain".into(),
            cells: [9, 9, 9, 10],
            brush: Brush::default(),
            passable: false,
            rings: true,
        },
        Command::Fill {
            set: "marsh".into(),
            at: [1, 14],
            brush: Brush { pick: Pick::Fixed("marsh-mere".into()), ..Brush::default() },
            passable: false,
        },
        Command::Cut { edge: [8, 9, 9, 9], cut: Some(Cut::Far) },
        Command::Ramp { edge: [8, 9, 9, 9], ramp: Some(Ramp { position: Some(-0.3), width: Some(12.5) }) },
        place("village", [31, -1], 2, true),
        place("arch", [2, 12], 0, false),
        Command::Unpin { at: [2, 12] },
        Command::Erase { cells: [1, 1, 1, 9] },
    ];
    let mut editor = Editor::open(folder.path(), &[]).unwrap();
    let mut states = vec![editor.bricks().clone()];
    let assert_saves = |editor: &mut Editor| {
        editor.save().unwrap();
        assert_eq!(World::open(folder.path()).unwrap().bricks().unwrap().map(), editor.bricks().map());
    };
    for command in &commands {
        let (edit, change) = editor.apply(command).unwrap();
        assert!(
            change.dirtied(1.0).rect.size().max_element()
                <= editor.bricks().area(edit.dirty).size().max_element() + 4.0
        );
        assert_ne!(editor.bricks().map(), states[states.len() - 1].map());
        assert_saves(&mut editor);
        states.push(editor.bricks().clone());
    }
    let last_height = editor.world().height(1500.0, 1600.0);
    for state in states.iter().rev().skip(1) {
        assert!(editor.undo().is_some() && editor.bricks().map() == state.map());
        assert_saves(&mut editor);
    }
    assert!(editor.undo().is_none() && editor.world().height(1500.0, 1600.0) != last_height);
    assert_eq!(folder.path().join("map").read_dir().unwrap().count(), 1);
    assert!(states[1..].iter().all(|state| editor.redo().is_some() && editor.bricks().map() == state.map()));
    assert_eq!(editor.world().height(1500.0, 1600.0), last_height);
}

#[test]
fn a_save_never_writes_over_another_programs() {
    let folder = tempfile::tempdir().unwrap();
    Example::Flat.draft().save(folder.path(), &[]).unwrap();
    let [mut first, mut second, mut elsewhere] = [(); 3].map(|()| Editor::open(folder.path(), &[]).unwrap());
    for (editor, column) in [(&mut first, 2), (&mut second, 8), (&mut elsewhere, 40)] {
        editor.apply(&place("arch", [column, 2], 0, false)).unwrap();
    }
    assert!(first.save().is_ok() && matches!(second.save(), Err(Error::Changed { .. })) && elsewhere.save().is_ok());
    assert_eq!(World::open(folder.path()).unwrap().markers(Rect::ALL).len(), 2);
}

#[test]
fn a_pin_outlasts_a_change_to_its_mask() {
    let folder = tempfile::tempdir().unwrap();
    Example::Flat.draft().save(folder.path(), &[]).unwrap();
    for (mask, command) in
        [(".#\\n##", place("ell", [63, 3], 0, false)), ("##\\n##", paint("marsh", [70, 7, 70, 7], false))]
    {
        std::fs::write(folder.path().join("kit/bricks/ell.toml"), format!("set = 'plain'\nmask = \"{mask}\"")).unwrap();
        let mut editor = Editor::open(folder.path(), &[]).unwrap();
        editor.apply(&command).and_then(|_| editor.save()).unwrap();
        assert!(World::open(folder.path()).unwrap().bricks().unwrap().map().site([64, 4].into()).pin.is_some());
    }
}
