use landwright::{Draft, Error, Example, Override, World};

fn open(text: &str, overrides: &[&str]) -> Result<World, Error> {
    Draft::from_toml(text).open(&overrides.iter().map(|text| text.parse().unwrap()).collect::<Vec<Override>>())
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (text, place, words) in [
        ("sead = 1", "2:1", "did you mean `seed`"),
        ("[resolution]\nHeight = 1", "3:1", "did you mean `height`"),
        ("[resolution]\nheight = 0", "3:10", "from 0.01 to 1000"),
        ("resolution.height = nan", "2:21", "from 0.01 to 1000"),
        ("seed = 1.5", "2:8", "whole number"),
        ("seed = = 1", "2:8", ""),
        ("bounds = [0, 0, 0, 9]", "2:10", "no area"),
        ("[layer]\nkind = 'flat'", "2:1", "double brackets"),
        ("[[layer]]\nkind = 'nois'", "3:8", "did you mean `noise`"),
        ("[[layer]]\nknid = 'noise'", "3:1", "did you mean `kind`"),
        ("[[layer]]\nheight = 4", "2:1", "`kind` is missing"),
        ("[[layer]]\nkind = 'noise'\namplitdue = 4", "4:1", "did you mean `amplitude`"),
        ("[[layer]]\nkind = 'noise'\namplitude = '4'", "4:13", "must be a number"),
        ("[[layer]]\nkind = 'noise'\nblend = 'add'", "4:9", "no earlier layer"),
        ("[[layer]]\nkind = 'flat'\nmask = { cirle = [0, 0, 1] }", "4:10", "did you mean `circle`"),
        ("[[layer]]\nkind = 'flat'\nmask.noise.octave = 2", "4:12", "did you mean `octaves`"),
        ("[[layer]]\nkind = 'flat'\nmaterial = 'rokc'", "4:12", "did you mean `rock`"),
        ("[[layer]]\nkind = 'box'\ncenter = [0, 0, 0]", "4:1", "did you mean `centre`"),
        ("[[layer]]\nkind = 'box'\nsize = 2\ncentre = [0, 0]", "5:10", "[x, y, z]"),
        ("[[layer]]\nkind = 'paint'\nmaterial = 'rock'\nmin_slope = 50\nmax_slope = 40", "6:13", "from 50"),
        ("[[layer]]\nkind = 'heightmap'\nfile = 'gone.png'", "4:8", "gone.png"),
        ("[materials.moss]\ncolour = 'green'", "3:10", "#7a9a52"),
        ("<<<<<<< HEAD\nseed = 1\n=======\nseed = 2\n>>>>>>> other", "2:1", "merge conflict"),
    ] {
        let message = open(&format!("format = 1\n{text}"), &[]).unwrap_err().to_string();
        assert!(message.starts_with(&format!("world.toml:{place}: ")) && message.contains(words), "{text}\n{message}");
    }
}

#[test]
fn a_newer_or_missing_format_is_refused_before_anything_else() {
    assert!(open("format = 2\nfuture = true", &[]).unwrap_err().to_string().contains("format 2 is newer"));
    assert!(open("seed = 2", &[]).unwrap_err().to_string().contains("`format = 1` is missing"));
    assert!(open(" \n", &[]).unwrap_err().to_string().contains("empty"));
}

const FLAT: &str = "format = 1\n[[layer]]\nkind = 'flat'\nname = 'ground'\nheight = 1 # metres";

#[test]
fn overrides_reach_settings_and_layers() {
    let world =
        open(FLAT, &["layer.ground.height=7.5", "layer.0.material=sand", "resolution.height=0.5", "water.level = -3"])
            .unwrap();
    let hit = world.ground(0.0, 0.0).unwrap();
    assert_eq!((hit.position.y, world.material_name(&hit.surface)), (7.5, "sand"));
    assert_eq!((world.cell_size(0), world.settings().water_level), (0.5, Some(-3.0)));
}

#[test]
fn a_wrong_override_is_blamed_and_not_the_file() {
    for (change, words) in [
        ("resolution.hieght=2", "did you mean `height`"),
        ("resolutoin.height=2", "did you mean `resolution`"),
        ("layer.ground.height=high", "must be a number"),
        ("layer.hills.height=2", "no layer"),
        ("layer.height=2", "name the layer"),
        ("format.x=2", "not a table"),
    ] {
        let message = open(FLAT, &[change, "seed=1"]).unwrap_err().to_string();
        assert!(message.starts_with(&format!("--set {change}: ")) && message.contains(words), "{message}");
    }
}

#[test]
fn saving_writes_overrides_and_keeps_comments() {
    let folder = tempfile::tempdir().unwrap();
    Draft::from_toml(FLAT).save(folder.path(), &["layer.ground.height=4".parse().unwrap()]).unwrap();
    assert!(std::fs::read_to_string(folder.path().join("world.toml")).unwrap().contains("height = 4 # metres"));
    assert_eq!(World::open(folder.path()).unwrap().ground(0.0, 0.0).unwrap().position.y, 4.0);
}

#[test]
fn the_file_may_be_saved_as_windows_saves_it() {
    let text = format!("\u{FEFF}{}", FLAT.replace('\n', "\r\n").replace("'flat'", "'Flat'"));
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let files = landwright::MemoryFiles([("world.toml".into(), bytes)].into());
        assert_eq!(World::load(&files, &[]).unwrap().ground(0.0, 0.0).unwrap().position.y, 1.0);
    }
}

#[test]
fn the_seed_changes_the_land_and_an_unrelated_layer_does_not() {
    let height = |text: &str, seed| {
        open(&format!("format = 1\n{text}"), &[seed]).unwrap().ground(30.0, 40.0).unwrap().position.y
    };
    let hills = "[[layer]]\nkind = 'noise'";
    assert_ne!(height(hills, "seed=1"), height(hills, "seed=2"));
    assert_eq!(height(hills, "seed=1"), height(&format!("[[layer]]\nkind = 'flat'\n{hills}"), "seed=1"));
}

#[test]
fn every_example_opens_without_a_note() {
    for example in Example::ALL {
        assert_eq!(example.draft().open(&[]).unwrap().notes(), [] as [String; 0]);
    }
}

#[test]
fn a_layer_with_no_ground_to_act_on_gets_a_note() {
    let patch = |x: u32| format!("[[layer]]\nkind = 'noise'\nmask.circle = [{x}, 0, 9]\n");
    let world = open(&format!("format = 1\n{}{}", patch(0), patch(50)), &[]).unwrap();
    assert!(matches!(world.notes(), [note] if note.starts_with("world.toml:5: this layer has no effect")));
}

#[test]
fn a_material_keeps_what_its_table_does_not_name_and_bad_looks_are_refused() {
    let changed = open(FLAT, &["materials.Rock.size=2"]).unwrap();
    let (usual, id) = (landwright::Materials::default(), usize::from(changed.materials().find("rock").unwrap()));
    let finish = &changed.materials().finishes()[id];
    assert_eq!((finish.size, finish.crags, changed.materials().list()[id].colour), (2.0, 1.0, usual.list()[id].colour));
    for (change, words) in [
        ("materials.moss.size=2", "`colour` is missing"),
        ("materials.rock.pattern=leaves", "for the parts of models"),
        ("materials.rock.pattern=stratta", "did you mean `strata`"),
        ("materials.rock.textures=a.png", "such as { colour"),
        ("materials.rock.textures.normal=a.png", "`colour` is missing"),
        ("materials.rock.textures.colour=world.toml", "must be PNG, JPEG or BMP"),
        ("models.a.parts=[{ shape = 'ball', size = 2, trim = 'windows' }]", "only a box or a cylinder"),
        ("models.a.parts=[{ shape = 'box', size = 3000 }]", "reaches 2121 m"),
    ] {
        let message = open(FLAT, &[change]).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
