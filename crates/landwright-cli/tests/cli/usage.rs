use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::{Desk, messages};

#[test]
fn wrong_usage_exits_with_2() {
    let desk = Desk::new();
    for line in [
        "bulid w",
        "build w",
        "build w -o o --region 1,2,3",
        "build w -o o --region 0,0,nan,9",
        "build w -o o --region 0,0,0,9",
        "build w -o o --lod 99",
        "build w -o o --target fbx",
        "new w --example moon",
        "check w --threads 0",
        "paint w --with plain",
        "paint w --with plain --cells 0,0,1.5,2",
        "path w --from 1 --to 2,2",
        "edge w --between 0,0,1,0 --cut 50",
        "check w --set seed",
        "import a.raw -o o --size 12",
        "import a.png -o o --spacing -1",
    ] {
        messages(&desk.run(line, b""), 2);
    }
    assert!(desk.list(".").is_empty());
}

#[test]
fn probe_gives_the_contracted_keys() {
    let desk = Desk::new();
    desk.write("world/world.toml", "format = 1\nbounds = [0, 0, 99, 99]\nlayer = [{ kind = 'flat', height = 2.5 }]");
    assert_eq!(
        desk.probe("world", &[[10.0, 20.5], [-10.0, 0.0]]),
        [
            json!({ "x": 10.0, "z": 20.5, "height": 2.5, "material": "grass", "walkable": true, "slope": 0.0 }),
            json!({ "x": -10.0, "z": 0.0, "height": null, "material": null, "walkable": false, "slope": null }),
        ]
    );
}

#[test]
fn probe_reads_points_however_they_are_saved() {
    let desk = Desk::new();
    desk.ok("new world --example endless");
    let clean = desk.probe("world", &[[-1.5, 2.0], [30.0, 4.25]]);
    for text in [
        "-1.5,2\r\n30, 4.25",
        "\u{FEFF}x\tz\n\n-1.5\t2\n30\t4.25 # hut\n",
        "Spawn points\nX;Z\n-1,5;2\n30;4,25\n",
        "-1.5 2\r30 4.25\r",
    ] {
        assert_eq!(desk.json("probe world", text.as_bytes()), clean, "{text}");
    }
    assert_eq!(desk.run("probe world", b"1 1\n2 2\nfoo\n3 3\n").stdout.lines().count(), 2);
    for (text, words) in [
        ("1 2\n3\n", "line 2"),
        ("1 2 3", "line 1"),
        ("1 nan", "`nan`"),
        ("1,234 5", "thousands"),
        ("z,x\n1,2", "order"),
        ("east west", "`X Z`"),
    ] {
        assert!(messages(&desk.run("probe world", text.as_bytes()), 1).contains(words), "{text}");
    }
}

#[test]
fn probe_answers_each_line_before_the_next_is_sent() {
    let desk = Desk::new();
    desk.ok("new world");
    let mut child = desk.command("probe world").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for x in [1, 2] {
        input.write_all(format!("{x} 5\n").as_bytes()).unwrap();
        assert!(answers.next().unwrap().unwrap().starts_with(&format!("{{\"x\":{x}.0,")));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}
