//! From a heightmap's stored values to metres.

use std::path::Path;

use landwright_formats::{HeightFile, Units};

use crate::{Error, MAX_HEIGHT};

/// The valid metres between a heightmap's samples.
pub const SPACINGS: std::ops::RangeInclusive<f64> = 0.001..=1e6;

/// A file without units is scaled so that its relief is this share of its longer side,
const DEFAULT_RELIEF: f64 = 0.16;
/// unless its rows would then be steeper than this on average.
const DEFAULT_SLOPE: f64 = 0.25;

/// What the user says of a heightmap.
#[derive(Clone, Copy)]
pub struct Requested {
    pub spacing: Option<[f64; 2]>,
    pub range: Option<[f64; 2]>,
    pub scale: Option<f64>,
    pub lift: Option<f64>,
}

/// How a file's samples are laid out in the world.
pub struct Scaling {
    /// Metres between columns and between rows.
    pub spacing: [f64; 2],
    /// The heights of the lowest and highest possible values, unless the file holds metres.
    pub range: Option<[f64; 2]>,
    /// What was assumed, each starting with the file's name.
    pub notes: Vec<String>,
    scale: f64,
    lift: f64,
}

impl Scaling {
    /// Settles what the user left open, and refuses absurd heights.
    pub fn new(
        path: &Path,
        file: &HeightFile,
        Requested { spacing, range, scale, lift }: Requested,
    ) -> Result<Self, Error> {
        let mut notes = file.notes.clone();
        let spacing = spacing.or(file.spacing).unwrap_or_else(|| {
            notes.push("it gives no spacing, so its samples are 1 m apart (`import --spacing` or the layer's `spacing` changes this)".into());
            [1.0; 2]
        });
        if !spacing.iter().all(|metres| SPACINGS.contains(metres)) {
            return Err(Error::refused(
                path,
                format!("a spacing of {} × {} m is outside 0.001 to 1,000,000 m", spacing[0], spacing[1]),
            ));
        }
        if range.is_some() && matches!(file.units, Units::Surveyed { .. }) {
            return Err(Error::refused(
                path,
                "it holds metres, so it takes no height range; `scale` on its layer stretches it",
            ));
        }
        let mut scaling =
            Self { spacing, range, notes: Vec::new(), scale: scale.unwrap_or(1.0), lift: lift.unwrap_or(0.0) };
        if range.is_none()
            && let Some((range, note)) = default_range(file, &scaling)
        {
            notes.push(format!("{note} (`import --height-range` or the layer's `height_range` changes this)"));
            scaling.range = range;
        }
        scaling.notes = notes.into_iter().map(|note| format!("{}: {note}", path.display())).collect();
        check_limit(path, file, scaling.metres(file))?;
        Ok(scaling)
    }

    /// About how many metres the file spans.
    pub fn longer_side(&self, file: &HeightFile) -> f64 {
        (self.spacing[0] * file.size[0] as f64).max(self.spacing[1] * file.size[1] as f64)
    }

    /// Turns a stored value into metres.
    pub fn metres(&self, file: &HeightFile) -> impl Fn(f32) -> f64 + use<> {
        let [lowest, highest] = file.integer_range.unwrap_or([0.0, 1.0]);
        let (scale, offset) = match (self.range, file.units) {
            (Some([low, high]), _) => {
                let scale = (high - low) / (highest - lowest);
                (scale, low - lowest * scale)
            }
            (None, Units::Surveyed { scale, offset }) => (scale, offset),
            (None, _) => (1.0, 0.0),
        };
        let (scale, offset) = (scale * self.scale, offset * self.scale + self.lift);
        move |value| f64::from(value) * scale + offset
    }
}

/// For a file that may not hold metres: its range, if it needs one, and why.
fn default_range(file: &HeightFile, scaling: &Scaling) -> Option<(Option<[f64; 2]>, String)> {
    let [least, most] = file.value_range.map(f64::from);
    let is_fraction = file.integer_range.is_none() && least >= -2.0 && most <= 2.0;
    match file.units {
        Units::Surveyed { .. } => return None,
        Units::Unknown if is_fraction || file.integer_range.is_some() => {}
        // Painting tools write TIFFs too, and no mountain is this high.
        Units::ProbablyMetres if file.integer_range == Some([0.0, 65535.0]) && most > 9000.0 => {}
        _ => {
            return Some((None, format!("it names no units, so its values, {least} to {most}, were read as metres")));
        }
    }
    let [lowest, highest] = file.integer_range.unwrap_or([0.0, 1.0]);
    // A file that uses very little of its range is nearly flat, and must stay so.
    let used = ((most - least) / (highest - lowest)).max(0.1);
    let by_relief = (DEFAULT_RELIEF * scaling.longer_side(file)).min(3000.0) / used;
    let by_slope = DEFAULT_SLOPE * scaling.spacing[0] * (highest - lowest) / file.mean_step();
    let span = two_digits(by_relief.min(by_slope));
    let low = 0.0 - (span * (least - lowest) / (highest - lowest)).floor();
    let note = format!(
        "it has no units, so it was given a height range of {low} to {} m, for {:.0} m of relief",
        low + span,
        span * (most - least) / (highest - lowest)
    );
    Some((Some([low, low + span]), note))
}

/// Rounded to two significant digits, and to a whole number of at least 1.
fn two_digits(value: f64) -> f64 {
    let unit = f64::from(10_u32.pow((value as u32).max(10).ilog10() - 1));
    ((value / unit).round() * unit).max(1.0)
}

fn check_limit(path: &Path, file: &HeightFile, metres: impl Fn(f32) -> f64) -> Result<(), Error> {
    let is_absurd = |value: &f32| metres(*value).abs() > MAX_HEIGHT;
    let Some(extreme) = file.value_range.into_iter().find(is_absurd) else { return Ok(()) };
    let index = file.values.iter().position(|value| *value == extreme).expect("the range comes from the values");
    let (column, row, height) = (index % file.size[0], index / file.size[0], metres(file.values[index]));
    Err(Error::refused(
        path,
        format!("the height at column {column}, row {row} is {height:.3e} m, beyond the limit of ±{MAX_HEIGHT} m"),
    ))
}

/// Whether a file has so few levels that they would show as terraces.
pub fn is_8_bit(file: &HeightFile) -> bool {
    file.integer_range.is_some_and(|[lowest, highest]| highest - lowest == 255.0)
}
