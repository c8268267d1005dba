//! The real program, run as a user runs it.

mod bricks;
mod build;
mod crashes;
mod generators;
mod import;
mod ligo;
mod outside;
mod refusals;
mod sculpt;
mod stream;
mod usage;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use landwright::{DVec3, Vec3};
use serde_json::Value;

/// An empty folder that commands run in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, in order.
    fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = self
            .path(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_landwright"));
        // A tilde stands for a space within an argument.
        command
            .args(line.split(' ').map(|argument| argument.replace('~', " ")))
            .current_dir(self.0.path())
            .env("XDG_CACHE_HOME", self.path(".cache"));
        command
    }

    fn run(&self, line: &str, input: &[u8]) -> Output {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input).unwrap();
        std::io::Seek::rewind(&mut file).unwrap();
        self.command(line).stdin(Stdio::from(file)).output().unwrap()
    }

    /// Runs a command that must succeed, and returns its messages.
    fn ok(&self, line: &str) -> String {
        messages(&self.run(line, b""), 0)
    }

    /// Runs a command that must be refused, and returns its messages.
    fn refused(&self, line: &str) -> String {
        let output = self.run(line, b"");
        assert!(output.stdout.is_empty(), "{line} printed a result");
        messages(&output, 1)
    }

    /// The JSON lines that a command prints.
    fn json(&self, line: &str, input: &[u8]) -> Vec<Value> {
        let output = self.run(line, input);
        messages(&output, 0);
        String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn probe(&self, world: &str, points: &[[f64; 2]]) -> Vec<Value> {
        let input: String = points.iter().map(|[x, z]| format!("{x} {z}\n")).collect();
        let answers = self.json(&format!("probe {world}"), input.as_bytes());
        assert_eq!(answers.len(), points.len());
        answers
    }

    fn heights(&self, world: &str, points: &[[f64; 2]]) -> Vec<Option<f64>> {
        self.probe(world, points).iter().map(|answer| answer["height"].as_f64()).collect()
    }

    fn picture(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }
}

fn messages(output: &Output, status: i32) -> String {
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{messages}");
    messages
}

/// The ground's triangles in a GLB file, in the world, as another reader sees them.
fn terrain_triangles(path: &Path) -> Vec<[DVec3; 3]> {
    let file = gltf::Gltf::open(path).unwrap();
    // Read again for the translations, which that reader rounds to f32.
    let document: Value =
        serde_json::from_slice(&gltf::Glb::from_slice(&std::fs::read(path).unwrap()).unwrap().json).unwrap();
    let mut triangles = Vec::new();
    for node in file.nodes().filter(|node| node.name().unwrap().starts_with("terrain")) {
        let origin =
            DVec3::from([0, 1, 2].map(|axis| document["nodes"][node.index()]["translation"][axis].as_f64().unwrap()));
        for primitive in node.mesh().unwrap().primitives() {
            let reader = primitive.reader(|_| file.blob.as_deref());
            let positions: Vec<_> =
                reader.read_positions().unwrap().map(|position| origin + Vec3::from(position).as_dvec3()).collect();
            let corners: Vec<_> =
                reader.read_indices().unwrap().into_u32().map(|index| positions[index as usize]).collect();
            triangles.extend(corners.as_chunks::<3>().0);
        }
    }
    triangles
}

/// Every kind of layer that needs no file, within 100 m of the origin.
const EVERYTHING: &str = r##"format = 1
water.level = 2
materials.moss.colour = "#336633"
layer = [
    { kind = "noise", wavelength = 60, amplitude = 20, warp = 10 },
    { kind = "noise", style = "ridged", wavelength = 90, amplitude = 30, material = "gravel", mask = { circle = [0, 0, 90], feather = 40, wobble = 9 } },
    { kind = "overhangs", warp = 5, mask.rect = [-60, -60, 0, 0] },
    { kind = "tunnels", wavelength = 50, depth = 20 },
    { kind = "caverns", wavelength = 30, depth = 20, roof = 3, fillet = 2 },
    { kind = "box", centre = [20.3, 25, 9], size = [20, 30, 12], turn = 20, material = "moss" },
    { kind = "ramp", centre = [-30, 30, 40], size = [30, 10, 8] },
    { kind = "cylinder", centre = [20, 35, 9], radius = 3, height = 20, blend = "subtract" },
    { kind = "sphere", centre = [50, 20, -40], radius = 12, fillet = 4 },
    { kind = "paint", material = "sand", max_altitude = 3, wobble = 2 },
    { kind = "paint", material = "dirt", min_slope = 40, mask.noise.wavelength = 30 },
]"##;
