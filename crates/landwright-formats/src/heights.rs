//! Heightmaps, in the formats that terrain and mapping tools write.

mod esri;
mod geodesy;
mod geotiff;
mod openexr;
mod png;
mod raw;

use std::path::Path;

use crate::{Error, MAX_FILE_BYTES, MAX_SAMPLES, signature};

/// Enough rows to judge how rough a file is.
const SURVEYED_ROWS: usize = 256;

/// The kinds of heightmap file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeightFormat {
    /// Grey PNG of 8 or 16 bits.
    Png,
    /// TIFF or GeoTIFF.
    Tiff,
    /// OpenEXR.
    Exr,
    /// Samples with no header.
    Raw {
        /// 1 or 2 for unsigned integers and 4 for floats, if the name tells.
        sample_bytes: Option<usize>,
    },
    /// An SRTM tile.
    Hgt,
    /// An ESRI ASCII grid.
    Asc,
}

/// The order of the bytes in a raw file's samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// Least significant first.
    Little,
    /// Most significant first.
    Big,
}

/// What a raw file cannot say of itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RawLayout {
    /// Columns and rows; a square if absent.
    pub size: Option<[u64; 2]>,
    /// If absent, little-endian unless the other order is far smoother.
    pub byte_order: Option<ByteOrder>,
}

/// What a file's stored values mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Units {
    /// The file is survey data, and `value × scale + offset` is metres.
    Surveyed {
        /// Metres per stored unit.
        scale: f64,
        /// Metres at a stored zero.
        offset: f64,
    },
    /// The format usually holds metres, but nothing in the file says so.
    ProbablyMetres,
    /// The file does not say.
    Unknown,
}

/// A decoded heightmap.
#[derive(Clone, Debug)]
pub struct HeightFile {
    /// Columns and rows; at least 2 each.
    pub size: [usize; 2],
    /// The stored values in rows from the north, with NaN for no data. At least one is a number.
    pub values: Vec<f32>,
    /// The lowest and highest of the values.
    pub value_range: [f32; 2],
    /// The lowest and highest value that an integer file can hold; `None` for floats and text.
    pub integer_range: Option<[f64; 2]>,
    /// What the values mean.
    pub units: Units,
    /// Metres between columns and between rows, if the file says.
    pub spacing: Option<[f64; 2]>,
    /// Anything that was assumed, for the user to confirm.
    pub notes: Vec<String>,
}

impl HeightFormat {
    /// The endings of their names, as words.
    pub const EXTENSIONS: &str = ".png, .tif, .tiff, .exr, .r8, .r16, .r32, .raw, .hgt or .asc";

    /// The format that a file's name implies.
    pub fn of(name: &str) -> Result<Self, Error> {
        let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str().unwrap_or_default() {
            "png" => Self::Png,
            "tif" | "tiff" | "geotiff" => Self::Tiff,
            "exr" => Self::Exr,
            "r8" => Self::Raw { sample_bytes: Some(1) },
            "r16" => Self::Raw { sample_bytes: Some(2) },
            "r32" => Self::Raw { sample_bytes: Some(4) },
            "raw" => Self::Raw { sample_bytes: None },
            "hgt" => Self::Hgt,
            "asc" => Self::Asc,
            _ => return Err(Error::UnknownExtension),
        })
    }

    /// The longest file of this format that can be valid, so that others need not be read.
    pub fn max_bytes(self) -> u64 {
        match self {
            Self::Raw { sample_bytes } => MAX_SAMPLES * sample_bytes.unwrap_or(4) as u64,
            Self::Hgt => 2 * 3601 * 3601,
            _ => MAX_FILE_BYTES,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Png => signature::PNG,
            Self::Tiff => signature::TIFF,
            Self::Exr => signature::EXR,
            Self::Raw { .. } => "raw samples",
            Self::Hgt => "an SRTM tile",
            Self::Asc => "an ESRI ASCII grid",
        }
    }
}

impl HeightFile {
    /// Decodes the bytes of a file. Its `name` gives the format, and an SRTM tile's latitude.
    pub fn decode(name: &str, bytes: &[u8], layout: RawLayout) -> Result<Self, Error> {
        let format = HeightFormat::of(name)?;
        if bytes.is_empty() {
            return Err(Error::Empty);
        }
        let named = format.description();
        let is_signed = matches!(format, HeightFormat::Png | HeightFormat::Tiff | HeightFormat::Exr);
        match signature::identify(bytes) {
            Some(found) if found != named => return Err(Error::Mislabelled { named, found }),
            None if is_signed => return Err(Error::Mislabelled { named, found: "something else" }),
            _ => {}
        }
        let file = match format {
            HeightFormat::Png => png::decode(bytes),
            HeightFormat::Tiff => geotiff::decode(bytes),
            HeightFormat::Exr => openexr::decode(bytes),
            HeightFormat::Raw { sample_bytes } => raw::decode(bytes, sample_bytes, layout),
            HeightFormat::Hgt => raw::decode_srtm(name, bytes),
            HeightFormat::Asc => esri::decode(bytes),
        };
        file?.checked(layout)
    }

    /// The mean difference between stored values that are neighbours in a row, from a spread of rows.
    pub fn mean_step(&self) -> f64 {
        let pairs = self
            .values
            .chunks_exact(self.size[0])
            .step_by(self.size[1].div_ceil(SURVEYED_ROWS))
            .flat_map(|row| row.windows(2));
        let steps = pairs.map(|pair| f64::from(pair[0] - pair[1]).abs()).filter(|step| !step.is_nan());
        let (count, total) = steps.fold((0.0, 0.0), |(count, total), step| (count + 1.0, total + step));
        total / f64::max(count, 1.0)
    }

    fn new(size: [usize; 2], values: Vec<f32>, integer_range: Option<[f64; 2]>) -> Self {
        Self {
            size,
            values,
            value_range: [0.0; 2],
            integer_range,
            units: Units::Unknown,
            spacing: None,
            notes: Vec::new(),
        }
    }

    fn checked(mut self, layout: RawLayout) -> Result<Self, Error> {
        let [width, rows] = self.size;
        if width < 2 || rows < 2 {
            return Err(Error::Unusable(format!("it has {width} × {rows} samples, and terrain needs at least 2 × 2")));
        }
        if let Some([w, h]) = layout.size.filter(|size| *size != [width as u64, rows as u64]) {
            return Err(Error::Unusable(format!("it has {width} × {rows} samples, not the {w} × {h} that was given")));
        }
        self.value_range = range_of(&self.values);
        if self.value_range[0] <= -9999.0 || self.value_range[1] > 1e30 {
            self.clear_undeclared_voids();
            self.value_range = range_of(&self.values);
        }
        if self.value_range[0] > self.value_range[1] {
            return Err(Error::Unusable("every sample is marked as no data".into()));
        }
        Ok(self)
    }

    /// Many files mark voids with a usual value, and do not declare it.
    fn clear_undeclared_voids(&mut self) {
        // -9999 is also a depth in an ocean trench, but then it is not alone down there.
        let is_deep = self.values.iter().any(|value| (-10_100.0..-9_900.0).contains(value) && *value != -9999.0);
        for value in &mut self.values {
            let is_marker =
                [-32768.0, -32767.0, -99999.0, -999_999.0].contains(value) || (*value == -9999.0 && !is_deep);
            if is_marker || value.abs() > 1e30 {
                *value = f32::NAN;
            }
        }
    }
}

/// The lowest and highest number, found in lanes so that it vectorises. NaN is passed over.
fn range_of(values: &[f32]) -> [f32; 2] {
    let (mut lows, mut highs) = ([f32::INFINITY; 16], [f32::NEG_INFINITY; 16]);
    for group in values.chunks(lows.len()) {
        for ((low, high), value) in lows.iter_mut().zip(&mut highs).zip(group) {
            (*low, *high) = (low.min(*value), high.max(*value));
        }
    }
    [lows.into_iter().fold(f32::INFINITY, f32::min), highs.into_iter().fold(f32::NEG_INFINITY, f32::max)]
}
