//! Writers that are killed, or meet a disk that will not take their files.
#![cfg(unix)]

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use landwright::World;
use landwright::field::math::derive_seed;

use crate::sculpt::{PLAIN, assert_heights};
use crate::{Desk, messages};

/// Kills commands at random moments of their usual running time.
struct Killer {
    desk: Desk,
    usual: Duration,
    killed: u64,
    tried: u64,
}

impl Killer {
    fn new(desk: Desk) -> Self {
        Self { desk, usual: Duration::from_millis(20), killed: 0, tried: 0 }
    }

    /// Whether the command finished, and so acknowledged its work.
    fn run(&mut self, line: &str, input: &str) -> bool {
        self.desk.write("input", input);
        self.tried += 1;
        let (start, share) = (Instant::now(), (derive_seed(self.tried, 0) % 1000) as f64 / 1000.0);
        let input = std::fs::File::open(self.desk.path("input")).unwrap();
        let mut child =
            self.desk.command(line).stdin(input).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        // Writing comes last, so most kills come late.
        std::thread::sleep(self.usual.mul_f64(share.sqrt()).saturating_sub(start.elapsed()));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        let is_finished = output.status.code().map(|_| messages(&output, 0)).is_some();
        // This keeps about a quarter of the runs finishing, on any machine.
        self.usual = self.usual.mul_f64(if is_finished { 0.94 } else { 1.02 });
        self.killed += u64::from(!is_finished);
        is_finished
    }
}

#[test]
fn a_killed_sculptor_loses_no_acknowledged_stroke_and_leaves_none_in_part() {
    let (mut killer, mut kept) = (Killer::new(Desk::new()), Vec::new());
    killer.desk.write("w/world.toml", PLAIN);
    let places = |stroke: usize| [-40_000.0, 0.0, 900.0].map(|z| [12.0 * stroke as f64, z]);
    let is_dug = |world: &World, [x, z]: [f64; 2]| world.height(x, z).unwrap() < 8.0;
    while killer.killed < 300 {
        let dig = |[x, z]: [f64; 2]| {
            format!("{{\"command\":\"dig\",\"shape\":{{\"sphere\":{{\"centre\":[{x},10,{z}],\"radius\":4}}}}}}\n")
        };
        let is_acknowledged = killer.run("sculpt w apply", &places(kept.len()).map(dig).concat());
        let world = World::open(killer.desk.path("w")).unwrap();
        let found = places(kept.len()).map(|at| is_dug(&world, at));
        assert!(found == [true; 3] || found == [false; 3] && !is_acknowledged, "stroke {}: {found:?}", kept.len());
        kept.push(found[0]);
    }
    let world = World::open(killer.desk.path("w")).unwrap();
    assert!(kept.iter().enumerate().all(|(stroke, kept)| places(stroke).map(|at| is_dug(&world, at)) == [*kept; 3]));
    assert!(world.verify_sculpting().unwrap() > 0 && kept.iter().filter(|kept| **kept).count() > 20);
}

#[test]
fn a_killed_painter_changes_all_of_a_maps_files_or_none() {
    let (mut killer, mut present) = (Killer::new(Desk::new()), None);
    killer.desk.ok("new w");
    while killer.killed < 200 {
        // Each lies in a file of its own, which erasing deletes.
        let (cells, wanted) = (
            [100, 200, 300, 400],
            if present.is_some() && killer.tried % 3 == 0 {
                None
            } else {
                Some(["plain", "marsh"][killer.tried as usize % 2])
            },
        );
        let command = |at| match wanted {
            Some(set) => format!("{{\"command\":\"paint\",\"set\":\"{set}\",\"cells\":[{at},5,{at},5]}}\n"),
            None => format!("{{\"command\":\"erase\",\"cells\":[{at},5,{at},5]}}\n"),
        };
        let is_acknowledged = killer.run("apply w", &cells.map(command).concat());
        let world = World::open(killer.desk.path("w")).unwrap();
        let (bricks, named) =
            (world.bricks().unwrap(), |name: &str| ["plain", "marsh"].into_iter().find(|known| *known == name));
        let found = cells
            .map(|at| bricks.map().corners([at, 5].into()).and_then(|sets| named(&bricks.kit().set(sets[0]).name)));
        assert!(found == [wanted; 4] || found == [present; 4] && !is_acknowledged, "{found:?} after {present:?}");
        present = found[0];
    }
    killer.desk.ok("paint w --with plateau --cells 3,3,4,4");
    assert!(killer.desk.list("w/map").iter().all(|name| name.ends_with(".toml")));
}

#[test]
fn a_killed_new_world_is_whole_or_has_no_world_file() {
    let mut killer = Killer::new(Desk::new());
    while killer.killed < 100 {
        let is_acknowledged = killer.run("new w", "");
        if is_acknowledged || killer.desk.path("w/world.toml").exists() {
            assert!(World::open(killer.desk.path("w")).unwrap().height(2500.0, 2500.0).is_some());
        }
        drop(std::fs::remove_dir_all(killer.desk.path("w")));
    }
}

/// A world with a crater and a plateau, and the commands that would change each.
fn worked_world() -> (Desk, [&'static str; 3]) {
    let desk = Desk::new();
    ["new w", "sculpt w flatten --circle 100,100,60 --height 10", "paint w --with plateau --cells 4,4,5,5"]
        .into_iter()
        .for_each(|line| drop(desk.ok(line)));
    (
        desk,
        [
            "sculpt w dig --sphere 100,10,100,30",
            "sculpt w dig --sphere 100,10,100,30 --layer other",
            "paint w --with marsh --cells 0,0,60,60",
        ],
    )
}

fn assert_unharmed(desk: &Desk, map: &[u8]) {
    assert_heights(desk, "w", &[([100.0, 100.0], 10.0)], 1e-3);
    desk.ok("check w");
    assert!(
        desk.list("w/sculpt") == ["main.sqlite"]
            && desk.list("w/map") == ["0_0.toml"]
            && desk.read("w/map/0_0.toml") == map
    );
}

#[test]
fn a_disk_that_fills_up_gives_an_error_and_loses_nothing() {
    let (desk, commands) = worked_world();
    let (map, size) = (desk.read("w/map/0_0.toml"), desk.read("w/sculpt/main.sqlite").len() / 512);
    // Writes fail once a file has this many blocks: in the journal, and in the layer itself.
    let sculpting = commands[..2].iter().flat_map(|command| [1, 20, size + 8].map(|blocks| (command, blocks)));
    for (command, blocks) in sculpting.chain([(&commands[2], 1)]) {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {command}");
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_landwright")])
            .current_dir(desk.path(""))
            .output();
        assert!(messages(&output.unwrap(), 1).starts_with("error: w/"), "{command}");
        assert_unharmed(&desk, &map);
    }
}

#[test]
fn a_read_only_world_gives_an_error_and_can_still_be_read_and_saved_over() {
    let (desk, commands) = worked_world();
    let (map, allow) = (desk.read("w/map/0_0.toml"), |name: &str, mode| {
        std::fs::set_permissions(desk.path(name), std::fs::Permissions::from_mode(mode)).unwrap()
    });
    // Copied by another process, so that none that this one starts meanwhile holds the copy open.
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_landwright"))
            .arg(desk.path("landwright"))
            .status()
            .unwrap()
            .success()
    );
    allow("", 0o777);
    ["w", "w/map", "w/sculpt", "w/sculpt/main.sqlite"].into_iter().for_each(|name| allow(name, 0o555));
    let run = |line: &str| {
        let mut command = Command::new(desk.path("landwright"));
        if desk.path("w").metadata().unwrap().uid() == 0 {
            // Root may write anywhere.
            command.uid(65_534).gid(65_534);
        }
        command.args(line.split(' ')).current_dir(desk.path("")).output().unwrap()
    };
    commands.into_iter().for_each(|command| assert!(messages(&run(command), 1).starts_with("error: w/"), "{command}"));
    messages(&run("sculpt w dig --sphere 100,10,100,5 --save mine.sqlite"), 0);
    ["w", "w/map", "w/sculpt"].into_iter().for_each(|name| allow(name, 0o755));
    assert_unharmed(&desk, &map);
    assert_heights(&desk, "w --save mine.sqlite", &[([100.0, 100.0], 5.0)], 0.15);
}
