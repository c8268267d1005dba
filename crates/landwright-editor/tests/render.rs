//! `landwright-editor render`, through the real program.

use std::path::{Path, PathBuf};
use std::process::Command;

use image::RgbImage;
use landwright::Example;
use tempfile::TempDir;

const MEADOW: &str = "format = 1\nlod.view_distance = 300\nlayer = [{ kind = 'flat' }]\n";

struct Desk(TempDir);

struct Run {
    status: Option<i32>,
    out: String,
    messages: String,
}

impl Desk {
    fn with(text: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(desk.path("w")).unwrap();
        std::fs::write(desk.path("w/world.toml"), text).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run_with(&self, line: &str, variables: &[(&str, &str)]) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_landwright-editor"));
        command.current_dir(self.0.path()).envs(variables.iter().copied()).arg("render").args(line.split_whitespace());
        let output = command.output().unwrap();
        let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code(), out, messages }
    }

    fn picture(&self, line: &str) -> (RgbImage, String) {
        let run = self.run_with(&format!("{line} -o out/a.png --size 320x180"), &[]);
        assert_eq!((run.status, run.out.trim()), (Some(0), "out/a.png"), "{}", run.messages);
        (image::open(self.path("out/a.png")).unwrap().into_rgb8(), run.messages)
    }

    fn refuses(&self, line: &str, variables: &[(&str, &str)], status: i32, words: &str) {
        let run = self.run_with(line, variables);
        assert!(
            run.status == Some(status) && run.messages.contains(words),
            "{line}: {:?}, {}",
            run.status,
            run.messages
        );
        assert!(!self.path("a.png").exists());
    }
}

/// Whether it has sky at the top, land at the bottom, and plenty to see.
fn is_landscape(picture: &RgbImage) -> bool {
    let blue_in =
        |row| (0..picture.width()).filter(|column| picture[(*column, row)][2] > picture[(*column, row)][1]).count();
    let colours: std::collections::HashSet<_> = picture.pixels().map(|pixel| pixel.0.map(|own| own / 8)).collect();
    blue_in(1) > 250 && blue_in(picture.height() - 1) < 160 && colours.len() > 300
}

#[test]
fn it_chooses_a_view_and_prints_the_flags_that_repeat_it() {
    let desk = Desk::with("");
    Example::Highlands.draft().save(&desk.path("h"), &[]).unwrap();
    let (chosen, messages) = desk.picture("h");
    assert!(is_landscape(&chosen) && chosen.dimensions() == (320, 180));
    let flags = messages.lines().find_map(|line| line.strip_prefix("note: the view is ")).unwrap();
    assert!(desk.picture(&format!("h {flags} --threads 1")).0 == chosen);
}

#[test]
fn its_flags_reach_the_picture() {
    let desk = Desk::with(MEADOW);
    let view = "w --eye -5,2,-7 --look -5,-4,-40";
    let usual = desk.picture(view).0;
    for flags in
        ["--view Wireframe", "--fov 20", "--without antialiasing,lamp", "--set sky.exposure=-1", "--texture-size 16"]
    {
        assert!(desk.picture(&format!("{view} {flags}")).0 != usual, "{flags}");
    }
    assert!(
        desk.picture("w --eye 0,-3,0 --look 9,0,0 --view levels")
            .1
            .contains("inside the ground, whose surface is at y = 0.0")
    );
    assert!(desk.picture("w --eye 0,9000,0 --look 0,0,0 --view levels").1.contains("no ground is in view"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_it_says_what_to_install() {
    let nothing = [("VK_ICD_FILENAMES", "none.json"), ("VK_DRIVER_FILES", "none.json")];
    Desk::with(MEADOW).refuses("w -o a.png", &nothing, 1, "apt install mesa-vulkan-drivers");
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let desk = Desk::with(MEADOW);
    RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8, 9, 9].into()).save(desk.path("w/moss.png")).unwrap();
    let whole = std::fs::read(desk.path("w/moss.png")).unwrap();
    std::fs::write(desk.path("w/cut.png"), &whole[..whole.len() / 2]).unwrap();
    for (line, status, words) in [
        ("w -o a.png --eye 0,9,0", 2, "--look"),
        ("w -o a.png --size 0x10", 2, "from 1 to 8192"),
        ("w -o a.png --size 9000x10", 2, "from 1 to 8192"),
        ("w -o a.png --view wires", 2, "wireframe"),
        ("w -o a.png --eye 1,2,3 --look 1,2,3", 1, "same point"),
        ("w -o a.jpg", 1, "must end in .png"),
        ("nowhere -o a.png", 1, "nowhere"),
        ("w -o a.png --texture-size 1000", 1, "power of two"),
        ("w -o a.png --set sky.haze=-1", 1, "from 0 to 100"),
        ("w -o a.png --set resolution.height=0.05 --set lod.first_distance=300", 1, "over the budget"),
        ("w -o a.png --set materials.grass.textures.colour=absent.png", 1, "absent.png"),
        (
            "w -o a.png --set materials.grass.textures.colour=moss.png --set materials.grass.textures.normal=cut.png",
            1,
            "cut.png",
        ),
        ("w -o w/moss.png --set materials.grass.textures.colour=moss.png", 1, "not replaced"),
    ] {
        desk.refuses(line, &[], status, words);
    }
    assert!(std::fs::read(desk.path("w/moss.png")).unwrap() == whole);
}

fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var("LANDWRIGHT_DATA").expect("LANDWRIGHT_DATA names the data's folder")).join(name)
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn a_survey_tile_is_drawn_straight_from_its_file() {
    let desk = Desk::with("");
    std::fs::copy(data("heightmaps/N44W072.hgt"), desk.path("N44W072.hgt")).unwrap();
    assert!(is_landscape(&desk.picture("N44W072.hgt").0));
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn a_packed_texture_comes_out_as_it_went_in() {
    let textures = "textures = { colour = 'rock023_alb_ht.png', normal = 'rock023_nrm_rgh.png' }";
    let desk =
        Desk::with(&format!("{MEADOW}detail.variation = 0\n[materials.grass]\nsize = 4\nshuffle = false\n{textures}"));
    for name in ["rock023_alb_ht.png", "rock023_nrm_rgh.png"] {
        std::fs::copy(data("textures").join(name), desk.path("w").join(name)).unwrap();
    }
    // From 2 m up, a right angle holds one repeat.
    for (view, name) in [("colour", "rock023_alb_ht.png"), ("normals", "rock023_nrm_rgh.png")] {
        let drawn = desk.picture(&format!("w --eye 2,2,2 --look 2,0,2 --fov 90 --view {view}")).0;
        let wanted = image::imageops::resize(
            &image::open(desk.path("w").join(name)).unwrap().into_rgb8(),
            180,
            180,
            image::imageops::Triangle,
        );
        // Red is the same in a picture and in the world: the colour's red, or the lean towards the east.
        let error = |shift: u32| {
            wanted
                .enumerate_pixels()
                .map(|(x, y, own)| f64::from(own[0].abs_diff(drawn[(x + shift, y)][0])))
                .sum::<f64>()
                / 32_400.0
        };
        assert!(error(70) < 3.0 && error(70) < error(90) / 3.0, "{view}: {}, {}", error(70), error(90));
    }
}
