//! Heightmaps decode to exactly what they store, or are refused with the cause.

use std::collections::BTreeSet;
use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat};
use landwright_formats::{ByteOrder, HeightFile, RawLayout, Units, text};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

fn decode(name: &str, bytes: &[u8]) -> HeightFile {
    HeightFile::decode(name, bytes, RawLayout::default()).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    HeightFile::decode(name, bytes, RawLayout::default()).unwrap_err().to_string()
}

/// The values with voids as `None`, which compares equal where NaN does not.
fn known(file: &HeightFile) -> Vec<Option<f32>> {
    file.values.iter().map(|value| (!value.is_nan()).then_some(*value)).collect()
}

/// A smooth, lopsided hill of `side` × `side` samples.
fn hill(side: usize) -> Vec<u16> {
    (0..side * side)
        .map(|index| (9000.0 + 4000.0 * ((index % side) as f32 / 9.0).sin() + 37.3 * (index / side) as f32) as u16)
        .collect()
}

fn floats(values: &[u16]) -> Vec<f32> {
    values.iter().map(|value| f32::from(*value)).collect()
}

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn png_16(side: usize) -> Vec<u8> {
    png(ImageBuffer::<image::Luma<u16>, _>::from_raw(side as u32, side as u32, hill(side)).unwrap())
}

fn exr(side: usize, channels: &[(&str, f32)]) -> Vec<u8> {
    use exr::prelude::*;
    let channel = |(name, scale): &(&str, f32)| {
        AnyChannel::new(*name, FlatSamples::F32(floats(&hill(side)).iter().map(|value| value * scale).collect()))
    };
    let mut bytes = Cursor::new(Vec::new());
    Image::from_channels((side, side), AnyChannels::sort(channels.iter().map(channel).collect()))
        .write()
        .to_buffered(&mut bytes)
        .unwrap();
    bytes.into_inner()
}

fn geotiff(side: usize, values: &[f32], keys: &[[u16; 2]]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut tiff = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = tiff.new_image::<colortype::Gray32Float>(side as u32, side as u32).unwrap();
    let directory: Vec<_> = [1, 1, 0, keys.len() as u16]
        .into_iter()
        .chain(keys.iter().flat_map(|[key, value]| [*key, 0, 1, *value]))
        .collect();
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[0.01, 0.01, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 10.0, 60.01, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, "-1").unwrap();
    image.write_data(values).unwrap();
    bytes.into_inner()
}

fn little_endian(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn big_endian(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

const GRID: &str =
    "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 0\ncellsize 2.5\nNODATA_value -1\n1.5 2 3\n4 -1 6.25\n";

fn one_of_each() -> [(&'static str, Vec<u8>); 8] {
    [
        ("a.png", png_16(11)),
        ("y.EXR", exr(11, &[("A", 9.0), ("Y", 1.0)])),
        ("rgb.exr", exr(11, &[("R", 1.0), ("G", 0.0), ("B", 0.0)])),
        ("a.tif", geotiff(11, &floats(&hill(11)), &[])),
        ("a.r16", little_endian(&hill(11))),
        ("a.raw", big_endian(&hill(11))),
        ("a.r32", floats(&hill(11)).iter().flat_map(|value| value.to_le_bytes()).collect()),
        ("S01E010.hgt", big_endian(&hill(11))),
    ]
}

#[test]
fn every_format_gives_the_stored_values() {
    for (name, bytes) in one_of_each() {
        let file = decode(name, &bytes);
        assert_eq!((file.size, file.values), ([11, 11], floats(&hill(11))), "{name}");
    }
}

#[test]
fn a_truncated_file_is_refused_or_whole() {
    // A raw file cut to a smaller square cannot be told from a smaller file, so its size is given.
    let layout = RawLayout { size: Some([11, 11]), byte_order: None };
    for (name, bytes) in one_of_each().into_iter().filter(|(name, _)| *name != "a.raw") {
        for length in 0..bytes.len() {
            if let Ok(file) = HeightFile::decode(name, &bytes[..length], layout) {
                assert_eq!(file.values, floats(&hill(11)), "{name} cut to {length}");
            }
        }
    }
    assert!(refusal("a.r16", &little_endian(&hill(11))[..200 - 2]).contains("truncated"));
    assert!(refusal("a.asc", &GRID.as_bytes()[..GRID.len() - 6]).contains("truncated"));
}

#[test]
fn a_damaged_byte_never_panics() {
    for (name, bytes) in one_of_each().into_iter().chain([("a.asc", GRID.into())]) {
        for (index, flip) in (0..bytes.len()).flat_map(|index| [0x01, 0x80, 0xFF].map(|flip| (index, flip))) {
            let mut damaged = bytes.clone();
            damaged[index] ^= flip;
            if let Ok(file) = HeightFile::decode(name, &damaged, RawLayout::default()) {
                assert_eq!(file.values.len(), file.size[0] * file.size[1]);
            }
        }
    }
}

#[test]
fn a_mislabelled_or_absurd_file_is_refused_with_the_cause() {
    assert!(refusal("a.tif", &png_16(4)).contains("the contents are a PNG image"));
    assert!(refusal("a.r16", &png_16(4)).contains("the contents are a PNG image"));
    assert!(refusal("a.png", b"version https://git-lfs.github.com/spec/v1").contains("git lfs pull"));
    assert!(refusal("a.exr", b"hello").contains("something else"));
    assert!(refusal("a.obj", b"hello").contains(".hgt"));
    assert!(refusal("a.hgt", &[0; 5000]).contains("truncated"));
    assert!(refusal("a.exr", &exr(4, &[("U", 1.0), ("V", 1.0)])).contains("U, V"));
    assert!(refusal("a.asc", b"ncols 4000000000\nnrows 4000000000\ncellsize 1\n1 2").contains("too large"));
    assert!(refusal("a.asc", b"ncols 2\nnrows 2\ncellsize 1\n-9999 nan\n-32768 -9999").contains("no data"));
    assert!(refusal("a.asc", GRID.replace("6.25", "six").as_bytes()).starts_with("line 8: `six`"));
    assert!(refusal("a.asc", GRID.replace("1.5", "1,500").as_bytes()).contains("thousands"));
    assert!(
        refusal("a.png", &png(ImageBuffer::from_fn(4, 4, |x, y| image::Rgb([x as u8, y as u8, 9])))).contains("colour")
    );
}

#[test]
fn grey_may_be_saved_as_rgba_and_clear_pixels_are_voids() {
    let file = decode(
        "a.png",
        &png(ImageBuffer::from_fn(2, 2, |x, y| image::Rgba([7, 7, 7, if x == y { 255_u8 } else { 0 }]))),
    );
    assert_eq!((known(&file), file.integer_range), (vec![Some(7.0), None, None, Some(7.0)], Some([0.0, 255.0])));
}

#[test]
fn voids_are_found_declared_or_not() {
    let file = decode("a.tif", &geotiff(3, &[5.0, -1.0, -32768.0, f32::NAN, f32::MIN, -9999.0, 0.0, -400.0, 9.0], &[]));
    assert_eq!(known(&file), [Some(5.0), None, None, None, None, None, Some(0.0), Some(-400.0), Some(9.0)]);
    let trench = [-9998.0, -9999.0, -10_000.0, -10_001.0];
    assert_eq!(decode("a.tif", &geotiff(2, &trench, &[])).values, trench);
}

#[test]
fn degrees_and_feet_become_metres_on_each_axis() {
    // A degree at 60° north is 55,800 m along the parallel and 111,412 m along the meridian.
    let is_sixty_north = |file: HeightFile, degrees: f64| {
        let [x, z] = file.spacing.unwrap().map(|metres| metres / degrees);
        assert!((x - 55_800.0).abs() < 1.0 && (z - 111_412.0).abs() < 1.0, "{x}, {z}");
    };
    is_sixty_north(decode("a.tif", &geotiff(2, &[0.0; 4], &[[1024, 2]])), 0.01);
    is_sixty_north(decode("a.asc", b"ncols 2\nnrows 2\nxllcorner 10\nyllcorner 59.99\ncellsize 0.01\n5 9\n7 1"), 0.01);
    assert_eq!(
        decode("a.asc", b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 0.5\n5 5.1\n5 5.2").spacing,
        Some([0.5; 2])
    );

    let [north, south] = ["n59e010.hgt", "S60W010.SRTMGL3.hgt"].map(|name| decode(name, &[0; 18]).spacing);
    assert_eq!(north, south);
    let feet = decode("a.tif", &geotiff(2, &[0.0; 4], &[[1024, 1], [3076, 9002], [4099, 9002]]));
    assert_eq!((feet.spacing, feet.units), (Some([0.01 * 0.3048; 2]), Units::Surveyed { scale: 0.3048, offset: 0.0 }));
}

#[test]
fn raw_files_take_a_size_and_a_byte_order() {
    let layout = RawLayout { size: Some([3, 2]), byte_order: Some(ByteOrder::Big) };
    assert_eq!(
        HeightFile::decode("a.raw", &[1, 2, 3, 4, 5, 6], layout).unwrap().values,
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
    );
    assert_eq!(HeightFile::decode("a.raw", &big_endian(&[1, 900, 3, 4, 5, 6]), layout).unwrap().values[1], 900.0);
    assert!(decode("a.raw", &big_endian(&hill(33))).notes[0].contains("big-endian"));
    assert!(decode("a.raw", &little_endian(&hill(33))).notes.is_empty());
}

#[test]
fn a_grid_reads_the_same_however_it_is_saved() {
    let clean = decode("a.asc", GRID.as_bytes());
    assert_eq!(known(&clean), [Some(1.5), Some(2.0), Some(3.0), Some(4.0), None, Some(6.25)]);
    let texts = [
        GRID.replace('\n', "\r\n"),
        GRID.replace('\n', "\r"),
        GRID.replace('\n', " \n\n"),
        GRID.to_uppercase(),
        GRID.replace(' ', "\t"),
        GRID.replace(' ', ","),
        GRID.replace(' ', ", "),
        GRID.replace('.', ","),
        GRID.replace('.', ",").replace(' ', ";"),
        GRID.replace("3\n4", "3 4"),
        format!("\u{FEFF}{GRID}"),
        format!("2024 survey of the north field\n{GRID}"),
    ];
    let wide = format!("\u{FEFF}{GRID}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([wide]) {
        let file = decode("a.asc", &bytes);
        assert_eq!(
            (file.size, file.spacing, known(&file)),
            (clean.size, clean.spacing, known(&clean)),
            "{}",
            text::decode(&bytes)
        );
    }
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn real_files_match_their_truth() {
    let folder = std::path::Path::new(&std::env::var_os("LANDWRIGHT_DATA").unwrap()).join("heightmaps");
    let truth: serde_json::Value = serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
    assert!(truth.as_object().unwrap().len() >= 7);
    for (name, truth) in truth.as_object().unwrap() {
        let file = decode(name, &std::fs::read(folder.join(name)).unwrap());
        let number = |value: &serde_json::Value| value.as_f64().unwrap();
        let present: Vec<_> = known(&file).into_iter().flatten().collect();
        let distinct = present.iter().map(|value| value.to_bits()).collect::<BTreeSet<_>>().len();
        let counts = [file.size[0], file.size[1], file.values.len() - present.len(), distinct];
        assert_eq!(
            counts.map(|count| count as f64),
            ["width", "height", "nodata_count", "distinct_values"].map(|key| number(&truth[key])),
            "{name}"
        );
        assert_eq!(file.value_range, ["min", "max"].map(|key| number(&truth[key]) as f32), "{name}");
        let mean = present.iter().map(|value| f64::from(*value)).sum::<f64>() / present.len() as f64;
        assert!((mean / number(&truth["mean"]) - 1.0).abs() < 1e-12, "{name}");
        for sample in truth["samples"].as_array().unwrap() {
            let index = number(&sample["y"]) as usize * file.size[0] + number(&sample["x"]) as usize;
            assert_eq!(
                known(&file)[index],
                (sample["is_nodata"] == false).then(|| number(&sample["value"]) as f32),
                "{name}"
            );
        }
    }
}
