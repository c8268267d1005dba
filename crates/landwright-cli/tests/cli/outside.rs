//! Checks that need real data or other programs. `.ci/run` provides them.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::{Desk, EVERYTHING, messages, terrain_triangles};

/// A desk with a copy of each real heightmap, and what they hold.
fn real_heightmaps() -> (Desk, serde_json::Map<String, Value>) {
    let (desk, folder) = (Desk::new(), Path::new(&std::env::var_os("LANDWRIGHT_DATA").unwrap()).join("heightmaps"));
    let truth: serde_json::Map<_, _> =
        serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
    truth.keys().for_each(|name| desk.write(name, std::fs::read(folder.join(name)).unwrap()));
    (desk, truth)
}

/// Metres between a file's samples, from the extent that `check` reports.
fn spacing(desk: &Desk, world: &str, truth: &Value) -> [f64; 2] {
    let extent = &desk.json(&format!("check {world} --json"), b"")[0]["extent"];
    [(2, "width"), (3, "height")]
        .map(|(corner, key)| extent[corner].as_f64().unwrap() / (truth[key].as_f64().unwrap() - 1.0))
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn probe_is_within_a_metre_of_real_samples() {
    let (desk, truths) = real_heightmaps();
    for (name, truth) in &truths {
        let (flags, scale) = match (truth["dtype"].as_str().unwrap(), truth.get("cell_size")) {
            (_, Some(_)) => ("", 1.0),
            ("uint8", _) => (" --height-range 0,255", 1.0),
            ("uint16", _) => (" --height-range 0,655.35", 0.01),
            _ => (" --height-range 0,100", 100.0),
        };
        let world = format!("{name}.world");
        desk.ok(&format!("import {name} -o {world}{flags}"));
        let [dx, dz] = spacing(&desk, &world, truth);
        let mut expected = [0, 1].map(|axis| truth["cell_size"][axis].as_f64().unwrap_or(1.0));
        if truth["crs"].is_string() {
            // On a sphere, which is near enough to tell a wrong conversion.
            let latitude = truth["bounds"][1].as_f64().unwrap().midpoint(truth["bounds"][3].as_f64().unwrap());
            expected = [expected[0] * latitude.to_radians().cos(), expected[1]].map(|degrees| degrees * 111_195.0);
        }
        assert!((dx / expected[0] - 1.0).abs() < 0.004 && (dz / expected[1] - 1.0).abs() < 0.004, "{name}: {dx}, {dz}");
        for sample in truth["samples"].as_array().unwrap() {
            let [x, z, value] = ["x", "y", "value"].map(|key| sample[key].as_f64().unwrap());
            let height = desk.heights(&world, &[[x * dx, z * dz]])[0];
            assert_eq!(height.is_none(), sample["is_nodata"], "{name}");
            assert!(
                height.is_none_or(|height| (height - value * scale).abs() < 1.0),
                "{name}: {height:?} for {sample}"
            );
        }
    }
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn mount_washington_is_in_the_south_east() {
    let (desk, _) = real_heightmaps();
    desk.ok("build N44W072.hgt -o out");
    let triangles = terrain_triangles(&desk.path("out/terrain.glb"));
    let summit = triangles.iter().flatten().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    // At 44.2706° N, 71.3033° W, in a tile that is 79.5 km wide and 111.1 km long.
    assert!((summit.x - 0.6967 * 79_500.0).abs() < 300.0 && (summit.z - 0.7294 * 111_100.0).abs() < 300.0, "{summit}");
    assert!((1850.0..1917.0).contains(&summit.y) && triangles.len() < 2_200_000);
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA and GDAL"]
fn what_gdal_writes_gives_the_same_ground() {
    let (desk, truths) = real_heightmaps();
    let variants = [
        "a.tif -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=48 -co COMPRESS=DEFLATE",
        "b.tif -ot Float32 -co COMPRESS=LZW -co PREDICTOR=3 -co ENDIANNESS=LITTLE -co TILED=YES",
        "c.tif -ot Float64 -co COMPRESS=ZSTD -co BIGTIFF=YES -co ENDIANNESS=BIG",
        "d.tif -ot Int32 -scale 0 1 0 1000 -a_scale 0.001 -co COMPRESS=DEFLATE -co PREDICTOR=2",
        "e.tif -b 1 -b 1 -co COMPRESS=PACKBITS",
        "f.tif -b 1 -b 1 -b 1 -co INTERLEAVE=BAND",
        "g.tif -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16 -co SPARSE_OK=TRUE",
        "h.tif -of COG",
        "i.asc",
    ];
    for name in ["dem_squared.tif", "hugo_site.asc", "N44W072.hgt"] {
        let [dx, dz] = spacing(&desk, name, &truths[name]);
        let points: Vec<_> = (0..55).map(|step| [f64::from(step * 29 % 76) * dx, f64::from(step) * dz]).collect();
        let expected = desk.heights(name, &points);
        for variant in variants {
            let (file, options) = variant.split_once(' ').unwrap_or((variant, ""));
            let mut gdal = Command::new("gdal_translate");
            messages(
                &gdal.args(options.split_whitespace()).args([name, file]).current_dir(desk.path(".")).output().unwrap(),
                0,
            );
            for (found, expected) in desk.heights(file, &points).into_iter().zip(&expected) {
                assert!(
                    (found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 0.01,
                    "{name} as {variant}: {found:?} against {expected:?}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA and the Khronos validator"]
fn the_khronos_validator_finds_no_error() {
    let (desk, truths) = real_heightmaps();
    desk.write("everything/world.toml", EVERYTHING);
    let mut builds: Vec<_> = truths.keys().cloned().collect();
    for example in landwright::Example::ALL.map(landwright::Example::name) {
        desk.ok(&format!("new {example} --example {example}"));
        builds.push(example.into());
    }
    builds.push("everything --region -99,-99,140,99".into());
    builds.push("everything --region -99,-99,140,140 --set placement=cubic".into());
    builds.push("everything --region 9999900,0,10000100,99 --set resolution.height=0.7".into());
    builds.push("highlands --viewer 2400,90,1300".into());
    builds.push("everything --viewer -190,30,20 --set placement=cubic --set lod.view_distance=300".into());
    builds.push("N44W072.hgt --lod 0 --region 54000,80000,55500,81500".into());

    for (index, build) in builds.iter().enumerate() {
        desk.ok(&format!("build {build} -o out{index}"));
        let folder = [format!("out{index}/tiles"), format!("out{index}")]
            .into_iter()
            .find(|folder| desk.path(folder).exists())
            .unwrap();
        let files: Vec<PathBuf> = desk
            .list(&folder)
            .iter()
            .filter(|name| name.ends_with(".glb"))
            .map(|name| desk.path(&folder).join(name))
            .collect();
        assert!(!files.is_empty());
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.ci/validator/validate.mjs");
        messages(&Command::new("node").arg(script).args(files).output().unwrap(), 0);
    }
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA and GDAL"]
fn projections_feet_and_alpha_bands_keep_the_land_s_size() {
    let (desk, _) = real_heightmaps();
    let gdal = |line: &str| {
        let mut words = line.split(' ');
        messages(&Command::new(words.next().unwrap()).args(words).current_dir(desk.path(".")).output().unwrap(), 0)
    };
    let size = |file: &str| {
        [2, 3].map(|corner| desk.json(&format!("check {file} --json"), b"")[0]["extent"][corner].as_f64().unwrap())
    };
    let expected = size("dem_squared.tif");
    for system in ["3857", "3395", "4087", "32610", "2227", "2227+5703"] {
        gdal(&format!("gdalwarp -overwrite -novshift -t_srs EPSG:{system} dem_squared.tif warped.tif"));
        let found = size("warped.tif");
        assert!((0..2).all(|axis| (found[axis] / expected[axis] - 1.0).abs() < 0.04), "{system}: {found:?}");
    }

    gdal("gdal_translate -a_srs EPSG:32610+6360 hugo_site.asc feet.tif");
    assert!((desk.heights("feet.tif", &[[380.0, 180.0]])[0].unwrap() - 1678.0 * 0.3048).abs() < 0.1);
    for layout in ["PIXEL", "BAND"] {
        gdal(&format!("gdalwarp -overwrite -dstalpha -dstnodata None -co INTERLEAVE={layout} hugo_site.asc alpha.tif"));
        let heights = desk.heights("alpha.tif", &[[20.0, 20.0], [380.0, 180.0]]);
        assert_eq!(heights.iter().map(|height| height.map(f64::round)).collect::<Vec<_>>(), [None, Some(1678.0)]);
    }
}
