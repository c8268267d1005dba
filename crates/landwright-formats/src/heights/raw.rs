//! Samples with no header: r8, r16, r32, raw, and SRTM tiles.

use std::path::Path;

use super::{ByteOrder, HeightFile, RawLayout, SURVEYED_ROWS, Units, geodesy};
use crate::{Error, checked_size};

pub fn decode(bytes: &[u8], sample_bytes: Option<usize>, layout: RawLayout) -> Result<HeightFile, Error> {
    let (size, sample_bytes) = shape(bytes.len() as u64, sample_bytes, layout.size)?;
    let read = |bytes: &[u8], order: ByteOrder| -> Vec<f32> {
        let big = order == ByteOrder::Big;
        match sample_bytes {
            1 => bytes.iter().map(|byte| f32::from(*byte)).collect(),
            2 => words(bytes, if big { u16::from_be_bytes } else { u16::from_le_bytes }),
            _ => words(bytes, if big { f32::from_be_bytes } else { f32::from_le_bytes }),
        }
    };
    let looks_swapped = || {
        // The wrong order turns fine detail into spikes.
        let rows = bytes.chunks_exact(size[0] * sample_bytes).step_by(size[1].div_ceil(SURVEYED_ROWS));
        let rows = rows.collect::<Vec<_>>().concat();
        roughness(&read(&rows, ByteOrder::Little)) > 2.0 * roughness(&read(&rows, ByteOrder::Big))
    };
    let order = layout.byte_order.unwrap_or_else(|| if looks_swapped() { ByteOrder::Big } else { ByteOrder::Little });
    let integer_range = (sample_bytes < 4).then(|| [0.0, f64::from((1 << (8 * sample_bytes)) - 1)]);
    let mut file = HeightFile::new(size, read(bytes, order), integer_range);
    if layout.byte_order.is_none() && order == ByteOrder::Big {
        file.notes.push("read as big-endian, since it is all spikes in the usual byte order".into());
    }
    Ok(file)
}

fn words<const N: usize, T: Into<f32>>(bytes: &[u8], read: impl Fn([u8; N]) -> T) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|word| read(*word).into()).collect()
}

/// The size, and the bytes of a sample, that make `length` bytes.
fn shape(length: u64, sample_bytes: Option<usize>, size: Option<[u64; 2]>) -> Result<([usize; 2], usize), Error> {
    let usual = sample_bytes.unwrap_or(2) as u64;
    if let Some([width, height]) = size {
        let size = checked_size(width, height)?;
        let fits = |bytes: &usize| *bytes as u64 * width * height == length;
        let found = sample_bytes.map_or(vec![2, 1, 4], |bytes| vec![bytes]).into_iter().find(fits);
        return found.map(|bytes| (size, bytes)).ok_or_else(|| {
            let needed = usual * width * height;
            Error::Unusable(format!("{width} × {height} samples need {needed} bytes, and it has {length}: it is truncated, or the size is wrong"))
        });
    }
    // An odd length cannot be 16-bit. An even square could be 8-bit or float, so it is not guessed.
    let bytes = if sample_bytes.is_none() && length % 2 == 1 { 1 } else { usual };
    let side = (length / bytes).isqrt();
    if side * side * bytes != length {
        return Err(Error::Unusable(format!(
            "{length} bytes is no square of {}-bit samples: it is truncated, or needs its size (`import --size WxH`, or the layer's `size`)",
            8 * usual
        )));
    }
    Ok((checked_size(side, side)?, bytes as usize))
}

/// The mean step between neighbours, as a share of the values' mean deviation.
fn roughness(values: &[f32]) -> f64 {
    // Floats in the wrong order have absurd exponents, which must not hide the rest.
    let tamed = || values.iter().map(|value| f64::from(value.clamp(-1e5, 1e5))).filter(|value| !value.is_nan());
    let mean = tamed().sum::<f64>() / values.len() as f64;
    let steps: f64 = tamed().zip(tamed().skip(1)).map(|(a, b)| (a - b).abs()).sum();
    steps / tamed().map(|value| (value - mean).abs()).sum::<f64>()
}

/// One degree square of big-endian 16-bit metres, named after its south-west corner.
pub fn decode_srtm(name: &str, bytes: &[u8]) -> Result<HeightFile, Error> {
    let side = (bytes.len() / 2).isqrt();
    let size = match bytes.len() {
        // Far from the equator, some tiles have half as many columns.
        length if length == 2 * 1801 * 3601 => [1801, 3601],
        length if length == 2 * side * side && side > 1 && 3600 % (side - 1) == 0 => [side, side],
        length => {
            return Err(Error::Unusable(format!(
                "it has {length} bytes, and an SRTM tile has 2884802 or 25934402: it is truncated, or not a tile"
            )));
        }
    };
    let mut file = HeightFile::new(size, words(bytes, i16::from_be_bytes), Some([i16::MIN.into(), i16::MAX.into()]));
    let latitude = southern_latitude(name).map_or_else(
        || {
            file.notes.push("the name holds no position such as N44W072, so the spacing is that of the equator".into());
            0.0
        },
        |south| south + 0.5,
    );
    file.spacing = Some(geodesy::metres_from_degrees(size.map(|samples| 1.0 / (samples - 1) as f64), latitude));
    file.units = Units::Surveyed { scale: 1.0, offset: 0.0 };
    Ok(file)
}

fn southern_latitude(name: &str) -> Option<f64> {
    let name = Path::new(name).file_name()?.to_ascii_uppercase();
    let parts: Vec<_> = name.as_encoded_bytes().iter().copied().filter(|byte| *byte != b'_').collect();
    parts.windows(4).find_map(|window| {
        let [hemisphere @ (b'N' | b'S'), tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'E' | b'W'] = *window else {
            return None;
        };
        let degrees = f64::from((tens - b'0') * 10 + (ones - b'0'));
        Some(if hemisphere == b'N' { degrees } else { -degrees }).filter(|south| (-90.0..90.0).contains(south))
    })
}
