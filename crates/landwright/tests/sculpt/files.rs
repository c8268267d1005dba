//! Layers on disk: saves, damage and other writers.

use std::path::{Path, PathBuf};

use landwright::sculpt::{Command, SculptError, Sculptor};
use landwright::stream::{Event, Problem, Streamer, Viewer};
use landwright::{DVec3, Error, MemoryFiles, World};
use rusqlite::Connection;

use crate::{area, assert_height, dig, plain, sphere, world};

/// A save with a crater at the origin, 4 m deep.
fn crater(folder: &Path) -> PathBuf {
    let (mut world, path) = (plain(), folder.join("saves/one.sqlite"));
    let mut sculptor = Sculptor::open(&mut world, &path).unwrap();
    sculptor.apply(&mut world, &dig(sphere([0.0, 10.0, 0.0], 4.0))).unwrap();
    sculptor.apply(&mut world, &Command::Paint { area: area([30.0, 0.0], 5.0), material: "snow".into() }).unwrap();
    sculptor.flush().unwrap();
    assert!(sculptor.is_saved().unwrap());
    path
}

fn with_save(path: &Path) -> Result<World, Error> {
    let mut world = plain();
    world.add_save(path).map(|()| world)
}

#[test]
fn a_save_survives_an_update_of_its_world_and_opening_it_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = crater(folder.path());
    let bytes = std::fs::read(&path).unwrap();
    let mut updated =
        world("resolution.height = 0.5\nmaterials.moss.colour = '#00ff00'\nlayer = [{ kind = 'flat', height = 11 }]");
    drop(Sculptor::open(&mut updated, &path).unwrap());
    assert_height(&updated, [0.0, 0.0], 6.0, 0.15);
    assert_height(&updated, [9.0, 0.0], 11.0, 1e-3);
    assert_eq!(updated.material_name(&updated.ground(30.0, 0.0).unwrap().surface), "snow");
    assert!(std::fs::read(&path).unwrap() == bytes && path.parent().unwrap().read_dir().unwrap().count() == 1);

    let description = b"format = 1\nlayer = [{ kind = 'flat', height = 10 }]".into();
    let pack = MemoryFiles([("world.toml".into(), description), ("sculpt/a.sqlite".into(), bytes)].into());
    assert_height(&World::load(&pack, &[]).unwrap(), [0.0, 0.0], 6.0, 0.1);
}

#[test]
fn a_damaged_or_missing_chunk_is_reported_and_never_passes_for_plain_ground() {
    let last = "(SELECT min(id) FROM nodes)";
    for (damage, words) in [
        (
            format!(
                "UPDATE nodes SET data = CAST(substr(data, 1, 20) || x'55' || substr(data, 22) AS BLOB) WHERE id = {last}"
            ),
            "is damaged",
        ),
        (
            format!("UPDATE nodes SET data = (SELECT data FROM nodes WHERE id = {last} + 1) WHERE id = {last}"),
            "is damaged",
        ),
        (format!("DELETE FROM nodes WHERE id = {last}"), "is missing"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = crater(folder.path());
        assert_eq!(Connection::open(&path).unwrap().execute(&damage, []).unwrap(), 1);
        let mut world = with_save(&path).unwrap();
        assert!(world.verify_sculpting().unwrap_err().to_string().contains(words));
        assert!(world.guarded(|world| world.mesh_column([-1, -1], 0)).unwrap_err().message.contains("one.sqlite"));
        assert_height(&world, [100.0, 0.0], 10.0, 1e-3);

        let (mut streamer, mut problems) = (Streamer::new(world.clone()).unwrap(), Vec::new());
        streamer.settle(&[Viewer::collision_only(DVec3::ZERO)], |event| {
            if let Event::Problem(problem @ Problem::Layer { .. }) = event {
                problems.push(problem.to_string());
            }
        });
        assert!(problems[0].contains(words));
        let mut sculptor = Sculptor::open(&mut world, &path).unwrap();
        assert!(
            sculptor.apply(&mut world, &dig(sphere([0.0, 9.0, 0.0], 6.0))).err().unwrap().to_string().contains(words)
        );
    }
}

#[test]
fn a_file_that_is_cut_short_newer_or_foreign_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let (path, other) = (crater(folder.path()), folder.path().join("other.sqlite"));
    let bytes = std::fs::read(&path).unwrap();
    for length in (0..bytes.len() - 4096).step_by(1531) {
        std::fs::write(&other, &bytes[..length]).unwrap();
        let error = with_save(&other).and_then(|world| world.verify_sculpting()).unwrap_err().to_string();
        assert!(error.contains("other.sqlite"), "{error}");
    }
    Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 2").unwrap();
    assert!(with_save(&path).unwrap_err().to_string().contains("format 2 is newer"));
    std::fs::write(&other, "version https://git-lfs.github.com/spec/v1\n".repeat(9)).unwrap();
    assert!(Sculptor::open(&mut plain(), &other).err().unwrap().to_string().contains("no sculpt layer"));
}

#[test]
fn the_second_of_two_writers_is_refused_and_keeps_its_edits() {
    for exists in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let path = if exists { crater(folder.path()) } else { folder.path().join("new.sqlite") };
        let [mut first, mut second] = [plain(), plain()];
        let [mut one, mut two] = [&mut first, &mut second].map(|world| Sculptor::open(world, &path).unwrap());
        one.apply(&mut first, &dig(sphere([50.0, 10.0, 0.0], 3.0))).unwrap();
        one.flush().unwrap();
        two.apply(&mut second, &dig(sphere([70.0, 10.0, 0.0], 3.0))).unwrap();
        assert!(matches!(two.flush(), Err(Error::Sculpt(SculptError::Changed { .. }))) && two.is_saved().is_err());
        assert_height(&second, [70.0, 0.0], 7.0, 0.15);
        assert_height(&with_save(&path).unwrap(), [50.0, 0.0], 7.0, 0.15);
        assert_height(&with_save(&path).unwrap(), [70.0, 0.0], 10.0, 1e-3);
    }
}

#[test]
fn edits_wait_in_memory_until_they_can_be_saved() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), plain());
    let (path, moved) = (crater(folder.path()), folder.path().join("away"));
    let mut sculptor = Sculptor::open(&mut world, &path).unwrap();
    sculptor.set_cache_bytes(0);
    std::fs::rename(path.parent().unwrap(), &moved).unwrap();
    for x in [50.0, 60.0] {
        sculptor.apply(&mut world, &dig(sphere([x, 10.0, 0.0], 3.0))).unwrap();
        assert!(sculptor.flush().unwrap_err().to_string().contains("one.sqlite"));
    }
    std::fs::rename(&moved, path.parent().unwrap()).unwrap();
    sculptor.flush().unwrap();
    [(0.0, 6.0), (50.0, 7.0), (60.0, 7.0)]
        .into_iter()
        .for_each(|(x, floor)| assert_height(&with_save(&path).unwrap(), [x, 0.0], floor, 0.15));
}

#[test]
fn a_stroke_that_has_not_ended_is_not_saved() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), plain());
    let path = crater(folder.path());
    let mut sculptor = Sculptor::open(&mut world, &path).unwrap();
    [Command::Begin, dig(sphere([50.0, 10.0, 0.0], 3.0))]
        .iter()
        .for_each(|command| drop(sculptor.apply(&mut world, command).unwrap()));
    sculptor.flush().unwrap();
    assert_height(&world, [50.0, 0.0], 7.0, 0.15);
    assert_height(&with_save(&path).unwrap(), [50.0, 0.0], 10.0, 1e-3);
}

#[test]
fn a_new_save_takes_no_harm_from_the_journal_of_a_deleted_one() {
    let folder = tempfile::tempdir().unwrap();
    let (path, journal) = (crater(folder.path()), folder.path().join("saves/one.sqlite-journal"));
    let killed = Connection::open(&path).unwrap();
    killed.execute_batch("PRAGMA cache_size = 1; BEGIN; UPDATE nodes SET data = zeroblob(9000)").unwrap();
    let left = std::fs::read(&journal).unwrap();
    drop(killed);
    std::fs::remove_file(&path).and_then(|()| std::fs::write(&journal, left)).unwrap();

    let mut world = plain();
    let mut sculptor = Sculptor::open(&mut world, &path).unwrap();
    sculptor.apply(&mut world, &dig(sphere([50.0, 10.0, 0.0], 9.0))).unwrap();
    sculptor.flush().unwrap();
    assert_height(&with_save(&path).unwrap(), [50.0, 0.0], 1.0, 0.15);
}

#[test]
fn a_save_that_was_swapped_for_another_of_as_many_strokes_is_left_alone() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), plain());
    let [mut own, _] = [("a", 3.0), ("b", 3.1)].map(|(name, radius)| {
        let mut sculptor = Sculptor::open(&mut world, folder.path().join(name)).unwrap();
        sculptor.apply(&mut world, &dig(sphere([4.0, 4.0, 4.0], radius))).unwrap();
        sculptor.flush().map(|()| sculptor).unwrap()
    });
    std::fs::copy(folder.path().join("b"), folder.path().join("a")).unwrap();
    own.apply(&mut world, &Command::Undo).unwrap();
    assert!(matches!(own.flush(), Err(Error::Sculpt(SculptError::Changed { .. }))));
}

#[test]
fn a_new_layer_of_a_world_lies_where_it_will_when_that_is_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    landwright::Example::Endless.draft().save(folder.path(), &[]).unwrap();
    let (mut world, shape) = (World::open(folder.path()).unwrap(), sphere([0.0, 500.0, 0.0], 5.0));
    for (name, command) in [("main", dig(shape)), ("early", crate::add(sphere([0.0, 500.0, 0.0], 3.0)))] {
        Sculptor::open(&mut world, folder.path().join(format!("sculpt/{name}.sqlite")))
            .unwrap()
            .apply(&mut world, &command)
            .unwrap();
    }
    assert_eq!(world.height(0.0, 0.0), World::open(folder.path()).unwrap().height(0.0, 0.0));
}
