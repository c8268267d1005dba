//! Grey PNG heightmaps. Clear pixels have no data.

use super::HeightFile;
use crate::{Error, Picture};

pub fn decode(bytes: &[u8]) -> Result<HeightFile, Error> {
    let Picture { size, colour, alpha, is_8_bit } = Picture::decode(bytes)?;
    // Some tools keep heights in the red channel alone.
    if colour[1..].iter().flatten().any(|value| *value != 0) {
        return Err(Error::NotGrey);
    }
    let step = if is_8_bit { 257 } else { 1 };
    let mut values: Vec<_> = colour[0].iter().map(|value| f32::from(value / step)).collect();
    for (value, _) in values.iter_mut().zip(alpha.iter().flatten()).filter(|(_, alpha)| **alpha == 0) {
        *value = f32::NAN;
    }
    Ok(HeightFile::new(size, values, Some([0.0, (u16::MAX / step).into()])))
}
