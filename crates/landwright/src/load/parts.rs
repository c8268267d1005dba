//! Values that several kinds of layer share: areas, noises and masks.

use glam::DVec2;
use landwright_field::math::derive_seed;
use landwright_field::{Mask, MaskPart, Noise, NoiseStyle, Rect, Warp};

use super::table::Table;
use super::{COORDINATES, DISTANCES, Limits, Loader};
use crate::{Error, MAX_HEIGHT};

pub const WAVELENGTHS: Limits = 0.1..=1e7;

/// The keys that [`noise`] reads.
pub const NOISE_KEYS: &[&str] = &["seed", "wavelength", "octaves", "gain", "style", "warp", "warp_wavelength"];

pub fn rect(table: &Table, key: &str) -> Result<Option<Rect>, Error> {
    match table.numbers(key, "[x0, z0, x1, z1]", COORDINATES)?.map(Rect::from_corners) {
        Some(rect) if rect.size().min_element() == 0.0 => {
            Err(table.error(key, format!("`{key}` has no area; it is [x0, z0, x1, z1]")))
        }
        rect => Ok(rect),
    }
}

/// The numbers under two keys, of which the second is no less than the first.
pub fn limits(table: &Table, keys: [&str; 2], range: Limits) -> Result<(Option<f64>, Option<f64>), Error> {
    let least = table.number(keys[0], range.clone())?;
    Ok((least, table.number(keys[1], least.unwrap_or(*range.start())..=*range.end())?))
}

/// A noise that differs from `defaults` by the table's keys. Its `seed` key varies the default seed.
pub fn noise(table: &Table, defaults: Noise) -> Result<Noise, Error> {
    let wavelength = table.number("wavelength", WAVELENGTHS)?.unwrap_or(defaults.wavelength);
    let warp_wavelength = table.number("warp_wavelength", WAVELENGTHS)?.unwrap_or(wavelength);
    let warp = table.number("warp", 0.0..=(100.0 * wavelength).min(MAX_HEIGHT))?.filter(|metres| *metres > 0.0);
    Ok(Noise {
        seed: derive_seed(defaults.seed, table.whole("seed", 0..=u64::MAX)?.unwrap_or(0)),
        wavelength,
        octaves: table.whole("octaves", 1..=16)?.map_or(defaults.octaves, |octaves| octaves as u32),
        gain: table.number("gain", 0.0..=1.0)?.map_or(defaults.gain, |gain| gain as f32),
        flatten: table.number("flatten", 0.1..=10.0)?.unwrap_or(defaults.flatten),
        style: table
            .choice("style", &[("fractal", NoiseStyle::Fractal), ("ridged", NoiseStyle::Ridged)])?
            .unwrap_or_default(),
        warp: warp.map(|metres| Warp { distance: metres as f32, wavelength: warp_wavelength }),
    })
}

pub fn mask(loader: &mut Loader, layer: &Table) -> Result<Option<Mask>, Error> {
    let table = layer.section("mask", &["circle", "rect", "image", "noise", "feather", "wobble", "invert"])?;
    let feather = table.number("feather", DISTANCES)?.unwrap_or(0.0);
    let mut parts = Vec::new();
    if let Some([x, z, radius]) = table.numbers("circle", "[x, z, radius]", COORDINATES)? {
        if radius <= 0.0 {
            return Err(table.error("circle", "the radius must be above 0; `circle` is [x, z, radius]"));
        }
        parts.push(MaskPart::Circle { centre: DVec2::new(x, z), radius, feather });
    }
    if let Some(file) = table.text("image")? {
        parts.push(MaskPart::Image {
            image: loader.grey_image(&table, "image", file)?,
            rect: loader.image_area(&table)?,
        });
    }
    if let Some(rect) = rect(&table, "rect")? {
        parts.push(MaskPart::Rect { rect, feather });
    }
    if table.has("noise") {
        let patches = table.section("noise", &[NOISE_KEYS, &["threshold", "softness"]].concat())?;
        // Masks with equal keys are equal, so that several layers can share one.
        parts.push(MaskPart::Noise {
            noise: noise(&patches, Noise { seed: loader.world.settings.seed, ..Noise::default() })?,
            threshold: patches.number("threshold", -1.0..=1.0)?.unwrap_or(0.0) as f32,
            softness: patches.number("softness", 0.001..=4.0)?.unwrap_or(0.1) as f32,
        });
    }
    if parts.is_empty() && layer.has("mask") {
        return Err(layer.error("mask", "a mask needs a `circle`, `rect`, `image` or `noise`"));
    }
    let ragged =
        |metres: f64| Noise { seed: !loader.world.settings.seed, wavelength: 2.0 * metres, ..Noise::default() };
    let wobble = table.number("wobble", 0.0..=MAX_HEIGHT)?.filter(|metres| *metres > 0.0);
    let wobble = wobble.map(|metres| (ragged(metres.max(*WAVELENGTHS.start())), metres as f32));
    let invert = table.flag("invert")?.unwrap_or(false);
    Ok(layer.has("mask").then_some(Mask { parts, wobble, invert }))
}
