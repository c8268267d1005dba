//! A first coat of paint for imported ground, fitted to its heights.

use landwright_formats::{HeightFile, Units};

use landwright_look::Pattern;

use crate::Materials;
use crate::heights::Scaling;

/// About how many samples are looked at.
const SURVEY_SAMPLES: usize = 100_000;
/// Measured ground with less relief than this, in metres, has no bare summits.
const MOUNTAIN_RELIEF: f64 = 700.0;

pub struct Survey {
    /// Some of the heights in metres, lowest first, ending with the very lowest and highest.
    heights: Vec<f64>,
    longer_side: f64,
    is_measured: bool,
}

impl Survey {
    pub fn new(file: &HeightFile, scaling: &Scaling) -> Self {
        let picked = file.values.iter().copied().step_by(file.values.len() / SURVEY_SAMPLES + 1);
        let values = picked.filter(|value| !value.is_nan()).chain(file.value_range);
        let mut heights: Vec<_> = values.map(scaling.metres(file)).collect();
        heights.sort_by(f64::total_cmp);
        Self {
            heights,
            longer_side: scaling.longer_side(file),
            is_measured: matches!(file.units, Units::Surveyed { .. }),
        }
    }

    /// Surveys give the sea a height of exactly 0. The water goes just above, so that it shows.
    pub fn sea_level(&self) -> Option<f64> {
        let at_zero = self.heights.iter().filter(|height| **height == 0.0).count();
        let has_land = self.quantile(1.0) > 1.0;
        (self.is_measured && has_land && self.heights.len() > 1000 && at_zero * 20 > self.heights.len()).then_some(0.25)
    }

    /// `[[layer]]` tables that paint by altitude and slope.
    pub fn paint_layers(&self) -> String {
        let (low, relief) = (self.quantile(0.0), self.quantile(1.0) - self.quantile(0.0));
        let mut text = String::from("\n# A first coat of paint. Change or delete these layers freely.");
        let mut band = |material: &str, limit: &str, altitude: f64, feather: f64| {
            let (feather, wobble, wavelength) =
                (feather * relief, 0.07 * relief, (self.longer_side / 60.0).clamp(1.0, 1e6));
            text += &format!(
                "\n[[layer]]\nkind = \"paint\"\nmaterial = \"{material}\"\n{limit} = {altitude:.1}\n\
                 altitude_feather = {feather:.1}\nwobble = {wobble:.1}\nwobble_wavelength = {wavelength:.0}\n"
            );
        };
        if relief >= 1.0 {
            band("meadow", "max_altitude", self.quantile(0.15), 0.08);
            band("forest", "min_altitude", self.quantile(0.45), 0.06);
            if !self.is_measured || relief >= MOUNTAIN_RELIEF {
                band("heath", "min_altitude", low + 0.62 * relief, 0.04);
                band("gravel", "min_altitude", low + 0.76 * relief, 0.05);
                band("snow", "min_altitude", low + 0.86 * relief, 0.01);
            }
        }
        text + "\n[[layer]]\nkind = \"paint\"\nmaterial = \"rock\"\nmin_slope = 36\nslope_feather = 10\n"
    }

    fn quantile(&self, share: f64) -> f64 {
        self.heights[((self.heights.len() - 1) as f64 * share) as usize]
    }
}

/// The keys of a new material: a starter's look if the name holds one's, or else a colour of a cycle.
pub fn stand_in_keys(name: &str, number: usize) -> String {
    const CYCLE: [u32; 6] = [0xB07A4A, 0x5E8C7A, 0xC2A04E, 0x6E5F78, 0x9C5A48, 0x58708C];
    let name = name.to_lowercase();
    let starter = Materials::STARTERS.into_iter().find(|(starter, ..)| name.contains(starter));
    let (_, colour, pattern) = starter.unwrap_or(("", CYCLE[number % CYCLE.len()], Pattern::Dirt));
    format!("colour = \"#{colour:06x}\"\npattern = \"{}\"", pattern.name())
}
