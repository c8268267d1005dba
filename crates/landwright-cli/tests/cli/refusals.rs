use crate::Desk;

/// Every command refuses `world`, says all of `words`, and leaves nothing behind.
fn assert_refused(desk: &Desk, world: &str, words: &[&str]) {
    let before = desk.list(".");
    let mut lines = vec![
        format!("build {world} -o new/out"),
        format!("map {world} -o new/map.png"),
        format!("check {world}"),
        format!("probe {world}"),
    ];
    lines.extend(desk.path(world).is_file().then(|| format!("import {world} -o new/world")));
    for line in lines {
        let said = desk.refused(&line);
        assert!(words.iter().all(|word| said.contains(word)), "{line}: {said}");
        assert_eq!(desk.list("."), before, "{line}");
    }
}

#[test]
fn bad_heightmaps_are_named_with_the_cause() {
    let desk = Desk::new();
    image::GrayImage::from_fn(64, 64, |x, y| [(x * y) as u8].into()).save(desk.path("good.png")).unwrap();
    let good = desk.read("good.png");
    for (name, bytes, cause) in [
        ("cut.png", &good[..good.len() / 2], "truncated"),
        ("blank.hgt", &[][..], "empty"),
        ("really-png.tif", &good, "PNG"),
        ("odd.r16", &[7; 1000], "--size"),
        ("vast.asc", b"ncols 900000\nnrows 900000\ncellsize 1\n0", "too large"),
        ("tall.asc", b"ncols 2\nnrows 2\ncellsize 1\n0 0\n0 1e20", "column 1, row 1"),
        ("model.fbx", &good, "must end in"),
    ] {
        desk.write(name, bytes);
        assert_refused(&desk, name, &[name, cause]);
    }
    std::fs::File::create(desk.path("huge.r16")).unwrap().set_len(1 << 32).unwrap();
    assert_refused(&desk, "huge.r16", &["huge.r16", "too large"]);
    assert_refused(&desk, "absent.png", &["absent.png"]);
}

#[test]
fn a_broken_world_is_named_with_the_line() {
    let desk = Desk::new();
    for (text, words) in [
        ("format = 1\n[[layer]]\nkind = 'heightmap'\nfile = 'gone.png'", ["world.toml:4:8", "gone.png"]),
        ("format = 1\n<<<<<<< HEAD\nseed = 1\n=======\nseed = 2\n>>>>>>> b", ["world.toml:2:1", "merge conflict"]),
        ("format = 1\n[resolution]\nhieght = 2", ["world.toml:3:1", "did you mean `height`?"]),
    ] {
        desk.write("world/world.toml", text);
        assert_refused(&desk, "world", &words);
    }
    desk.write("other/readme.txt", "");
    assert_refused(&desk, "other", &["other", "no world.toml"]);
}

#[test]
fn a_region_without_ground_writes_nothing() {
    let desk = Desk::new();
    desk.write("world/world.toml", "format = 1\nlayer = [{ kind = 'flat', mask.circle = [0, 0, 100] }]");
    assert!(desk.refused("build world -o out --region 200,200,300,300").contains("outside the world"));
    assert!(desk.refused("build world -o out --region 90,90,99,99").contains("no ground"));
    assert_eq!(desk.list("."), ["world"]);
}

#[test]
fn nobody_s_files_are_overwritten() {
    let desk = Desk::new();
    desk.ok("new world");
    desk.write("mine/terrain.glb", "a week of work");
    assert!(desk.refused("new mine").contains("not empty"));
    assert!(desk.refused("build world -o mine").contains("terrain.glb"));
    assert!(desk.refused("map world -o mine/terrain.glb").contains(".png"));
    assert_eq!((desk.list("mine").len(), desk.read("mine/terrain.glb")), (1, b"a week of work".into()));

    image::GrayImage::new(8, 8).save(desk.path("source.png")).unwrap();
    let source = desk.read("source.png");
    assert!(desk.refused("map source.png -o ./source.png").contains("made from this file"));
    assert_eq!(desk.read("source.png"), source);
}

#[test]
#[cfg(unix)]
fn a_build_that_cannot_finish_leaves_the_earlier_one() {
    let desk = Desk::new();
    desk.write("world/world.toml", "format = 1\nbounds = [0, 0, 1600, 1600]\nlayer = [{ kind = 'flat' }]");
    desk.ok("build world -o out --lod 5");
    let contents =
        || desk.list("out").into_iter().map(|name| (desk.read(&format!("out/{name}")), name)).collect::<Vec<_>>();
    let before = contents();
    for lod in [0, 1] {
        let script = format!(
            "trap '' XFSZ; ulimit -f 4000; '{}' build world -o out --lod {lod}",
            env!("CARGO_BIN_EXE_landwright")
        );
        let output =
            std::process::Command::new("sh").args(["-c", &script]).current_dir(desk.path(".")).output().unwrap();
        assert!(crate::messages(&output, 1).contains(".glb: File too large"));
        assert!(contents() == before);
    }
}
