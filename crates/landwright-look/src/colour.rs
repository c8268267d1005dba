//! Between sRGB bytes and linear light.

use std::sync::LazyLock;

use glam::Vec3;

/// Linear RGB from an sRGB colour written as `0xRRGGBB`.
pub fn linear_from_srgb(colour: u32) -> Vec3 {
    static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as f32 / 255.0 {
            value if value <= 0.04045 => value / 12.92,
            value => libm::powf((value + 0.055) / 1.055, 2.4),
        })
    });
    let [_, r, g, b] = colour.to_be_bytes().map(|byte| LINEAR[usize::from(byte)]);
    Vec3::new(r, g, b)
}

/// The sRGB bytes of a linear colour, which is clipped to white.
pub fn srgb_from_linear(colour: Vec3) -> [u8; 3] {
    const STEPS: usize = 8192;
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let encode = |value: f32| {
            if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * libm::powf(value, 1.0 / 2.4) - 0.055 }
        };
        (0..=STEPS).map(|step| (255.0 * encode(step as f32 / STEPS as f32) + 0.5) as u8).collect()
    });
    colour.to_array().map(|value| BYTES[((value * STEPS as f32 + 0.5) as usize).min(STEPS)])
}

/// Linear RGB from the first three bytes of an sRGB pixel.
pub(crate) fn linear_from_pixel([r, g, b, _]: [u8; 4]) -> Vec3 {
    linear_from_srgb(u32::from_be_bytes([0, r, g, b]))
}
