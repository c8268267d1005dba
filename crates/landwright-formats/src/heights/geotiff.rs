//! TIFF and GeoTIFF (OGC 19-008r4) heightmaps: the first band of the first image.

use std::io::Cursor;

use quick_xml::events::Event;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::{HeightFile, Units, geodesy};
use crate::{Error, MAX_FILE_BYTES, checked_size, text};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const MODEL_TYPE_KEY: u16 = 1024;
const PROJECTED_CRS_KEY: u16 = 3072;
const LINEAR_UNITS_KEY: u16 = 3076;
const VERTICAL_UNITS_KEY: u16 = 4099;
const GEOGRAPHIC_MODEL: u16 = 2;
const UNREAD_COMPRESSIONS: [(u16, &str); 4] = [(7, "JPEG"), (34887, "LERC"), (34925, "LZMA"), (50001, "WebP")];

type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

pub fn decode(bytes: &[u8]) -> Result<HeightFile, Error> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (MAX_FILE_BYTES as usize, MAX_FILE_BYTES as usize);
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(Error::damaged("TIFF"))?.with_limits(limits);
    let (width, height) = tiff.dimensions().map_err(Error::damaged("TIFF"))?;
    let compression = tiff.get_tag_unsigned::<u16>(Tag::Compression).ok();
    if let Some((_, name)) = UNREAD_COMPRESSIONS.into_iter().find(|(code, _)| Some(*code) == compression) {
        return Err(Error::Unusable(format!(
            "its {name} compression is not read; `gdal_translate -co COMPRESS=DEFLATE` converts it"
        )));
    }
    let mut file = read_band(&mut tiff, checked_size(width.into(), height.into())?)?;
    file.units = Units::ProbablyMetres;
    read_placement(&mut tiff, &mut file);
    Ok(file)
}

fn read_band(tiff: &mut Tiff, [width, rows]: [usize; 2]) -> Result<HeightFile, Error> {
    let damaged = Error::damaged("TIFF");
    let declared = tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|value| text::number(value.trim()));
    let nodata = declared.map_or(f32::NAN, |value| value as f32);
    let is_picture = matches!(tiff.colortype().map_err(&damaged)?, tiff::ColorType::RGB(8) | tiff::ColorType::RGBA(8));
    let lengths = tiff
        .get_tag_u64_vec(Tag::TileByteCounts)
        .or_else(|_| tiff.get_tag_u64_vec(Tag::StripByteCounts))
        .map_err(&damaged)?;
    let (chunk_width, chunk_rows) = tiff.chunk_dimensions();
    let (chunk_width, chunk_rows) = (chunk_width.max(1) as usize, chunk_rows.max(1) as usize);
    let across = width.div_ceil(chunk_width);
    let per_band = across * rows.div_ceil(chunk_rows);
    let has_alpha = tiff.get_tag_u16_vec(Tag::ExtraSamples).is_ok_and(|extras| matches!(extras.last(), Some(1 | 2)));

    // Grown chunk by chunk, so that a file whose header lies fails before much is allocated.
    let (mut values, mut integer_range) = (Vec::new(), None);
    for chunk in 0..per_band {
        let (west, north) = (chunk % across * chunk_width, chunk / across * chunk_rows);
        let (columns, south) = (chunk_width.min(width - west), rows.min(north + chunk_rows));
        // GDAL leaves out chunks that hold only no data, or only zeros if it declares none.
        let mut samples = if lengths.get(chunk) == Some(&0) {
            vec![if declared.is_some() { nodata } else { 0.0 }; columns * (south - north)]
        } else {
            let samples;
            (samples, integer_range) = as_floats(tiff.read_chunk(chunk as u32).map_err(&damaged)?);
            samples
        };
        let bands = samples.len() / (columns * (south - north));
        if bands == 0 {
            return Err(Error::Unusable("its samples have fewer than 8 bits".into()));
        }
        if has_alpha && lengths.get(chunk) != Some(&0) {
            // Alpha is the last band. Where bands follow one another, it has chunks of its own.
            let last = (lengths.len().saturating_sub(per_band) + chunk) as u32;
            let separate_alphas = (bands == 1).then(|| tiff.read_chunk(last)).transpose().map_err(&damaged)?;
            let separate_alphas = separate_alphas.map(|alphas| as_floats(alphas).0);
            for (index, pixel) in samples.chunks_exact_mut(bands).enumerate() {
                let alpha = separate_alphas.as_ref().map_or(pixel.last(), |alphas| alphas.get(index));
                if alpha == Some(&0.0) {
                    pixel[0] = f32::NAN;
                }
            }
        }
        values.resize(south * width, f32::NAN);
        for (row, pixels) in (north..south).zip(samples.chunks_exact(columns * bands)) {
            for (value, pixel) in values[row * width + west..].iter_mut().zip(pixels.chunks_exact(bands)) {
                if is_picture && !pixel[0].is_nan() && pixel.iter().take(3).any(|channel| *channel != pixel[0]) {
                    return Err(Error::NotGrey);
                }
                *value = if pixel[0] == nodata { f32::NAN } else { pixel[0] };
            }
        }
    }
    Ok(HeightFile::new([width, rows], values, integer_range))
}

fn as_floats(samples: DecodingResult) -> (Vec<f32>, Option<[f64; 2]>) {
    macro_rules! integers {
        ($samples:ident, $kind:ty) => {
            ($samples.into_iter().map(|value| value as f32).collect(), Some([<$kind>::MIN as f64, <$kind>::MAX as f64]))
        };
    }
    match samples {
        DecodingResult::U8(samples) => integers!(samples, u8),
        DecodingResult::U16(samples) => integers!(samples, u16),
        DecodingResult::U32(samples) => integers!(samples, u32),
        DecodingResult::U64(samples) => integers!(samples, u64),
        DecodingResult::I8(samples) => integers!(samples, i8),
        DecodingResult::I16(samples) => integers!(samples, i16),
        DecodingResult::I32(samples) => integers!(samples, i32),
        DecodingResult::I64(samples) => integers!(samples, i64),
        DecodingResult::F16(samples) => (samples.into_iter().map(f32::from).collect(), None),
        DecodingResult::F32(samples) => (samples, None),
        DecodingResult::F64(samples) => (samples.into_iter().map(|value| value as f32).collect(), None),
    }
}

/// Sets the spacing and units, and turns the rows north first, if the file is georeferenced.
fn read_placement(tiff: &mut Tiff, file: &mut HeightFile) {
    let Some(([east, north], top)) = read_steps(tiff) else { return };
    if north[1] > 0.0 {
        file.values = file.values.rchunks_exact(file.size[0]).flatten().copied().collect();
    }
    if east[0] < 0.0 {
        file.values.chunks_exact_mut(file.size[0]).for_each(<[f32]>::reverse);
    }
    if east[1] != 0.0 || north[0] != 0.0 {
        file.notes.push("its grid is turned from north; its rows were laid west to east".into());
    }

    let directory = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    // After a header, each entry is a key, where its value is (0: in place), a count and the value.
    let key = |wanted| {
        directory.as_chunks::<4>().0.iter().skip(1).find(|entry| entry[..2] == [wanted, 0]).map(|entry| entry[3])
    };
    let cell = [east, north].map(|[x, y]| libm::hypot(x, y));
    let middle = top + north[1] * file.size[1] as f64 / 2.0;
    // GeoTIFF 1.1 leaves units to the EPSG code, but its name has them: "… (ftUS) + … height (ftUS)".
    let citation = tiff.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default();
    let (grid_name, heights_name) = citation.split_once(" + ").unwrap_or((&citation, ""));
    let grid_unit = key(LINEAR_UNITS_KEY).or(unit_named(grid_name));
    file.spacing = Some(match (key(MODEL_TYPE_KEY), key(PROJECTED_CRS_KEY)) {
        (Some(GEOGRAPHIC_MODEL), _) => geodesy::metres_from_degrees(cell, middle),
        (_, Some(3857 | 3395)) => geodesy::metres_from_mercator(cell, middle),
        (_, Some(4087)) => geodesy::metres_from_plate_carree(cell, middle),
        _ => cell.map(|length| length * metres_per_unit(grid_unit)),
    });

    let metadata = tiff.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
    let number = |role| band_item(&metadata, role).and_then(|value| text::number(&value));
    let band_unit = band_item(&metadata, "unittype").and_then(|name| unit_named(&format!("({name})")));
    let vertical_unit = key(VERTICAL_UNITS_KEY).or(band_unit).or(unit_named(heights_name));
    if vertical_unit.is_none() && heights_name.is_empty() && metres_per_unit(grid_unit) != 1.0 {
        file.notes.push("its grid is in feet and its heights name no unit, so they were read as metres; if they are feet, set `scale = 0.3048` on the layer".into());
    }
    let unit = metres_per_unit(vertical_unit);
    file.units = Units::Surveyed {
        scale: unit * number("scale").unwrap_or(1.0),
        offset: unit * number("offset").unwrap_or(0.0),
    };
}

/// The model's (x, y) step for one column and for one row, and its y at the first row.
fn read_steps(tiff: &mut Tiff) -> Option<([[f64; 2]; 2], f64)> {
    if let Ok(&[a, b, _, _, e, f, _, h, ..]) = tiff.get_tag_f64_vec(Tag::ModelTransformationTag).as_deref() {
        return Some(([[a, e], [b, f]], h));
    }
    let &[x, y, ..] = &tiff.get_tag_f64_vec(Tag::ModelPixelScaleTag).ok()?[..] else { return None };
    let top = match tiff.get_tag_f64_vec(Tag::ModelTiepointTag).as_deref() {
        Ok(&[_, row, _, _, northing, ..]) => northing + row * y,
        _ => 0.0,
    };
    Some(([[x, 0.0], [0.0, -y]], top))
}

/// The EPSG code of a kind of foot that `text` names in brackets.
fn unit_named(text: &str) -> Option<u16> {
    let names = [("(ft)", 9002), ("(foot)", 9002), ("(feet)", 9002), ("(ftus)", 9003), ("(us survey foot)", 9003)];
    names.into_iter().find(|(name, _)| text.to_lowercase().contains(name)).map(|(_, code)| code)
}

/// By EPSG unit code.
fn metres_per_unit(code: Option<u16>) -> f64 {
    match code {
        Some(9002) => 0.3048,
        Some(9003) => 1200.0 / 3937.0,
        _ => 1.0,
    }
}

/// The text of GDAL's `<Item sample="0" role="ROLE">`.
fn band_item(metadata: &str, role: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(metadata);
    loop {
        match reader.read_event().ok()? {
            Event::Start(item) => {
                let has = |name: &str, value: &str| {
                    item.try_get_attribute(name).ok().flatten().is_some_and(|found| found.value == value.as_bytes())
                };
                if has("role", role) && has("sample", "0") {
                    return Some(reader.read_text(item.name()).ok()?.trim().into());
                }
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}
