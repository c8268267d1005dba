//! PNG and JPEG pictures as plain bytes, for textures.

use image::{DynamicImage, ImageDecoder, RgbaImage, imageops};

use crate::Error;
use crate::picture::{decoded, decoder};

/// The most texels along a texture's side.
pub const MAX_TEXTURE_SIDE: u32 = 8192;

/// A picture with 8 bits for each of red, green, blue and alpha.
#[derive(Clone, Debug)]
pub struct Bitmap {
    image: RgbaImage,
    has_alpha: bool,
}

impl Bitmap {
    /// The longer side of a PNG or JPEG file, from its header alone.
    pub fn longer_side(bytes: &[u8]) -> Result<u32, Error> {
        match decoder(bytes)?.dimensions() {
            (width, height) if width.max(height) <= MAX_TEXTURE_SIDE => Ok(width.max(height)),
            (width, height) => Err(Error::Unusable(format!(
                "it is {width} × {height}, and a texture may be {MAX_TEXTURE_SIDE} pixels a side"
            ))),
        }
    }

    /// Decodes a PNG or JPEG file.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        Self::longer_side(bytes)?;
        let image = DynamicImage::into_rgba8(decoded(bytes)?);
        Ok(Self { has_alpha: image.pixels().any(|pixel| pixel[3] < u8::MAX), image })
    }

    /// Whether any pixel is less than opaque.
    pub fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    /// Its pixels, in rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.image.as_chunks().0
    }

    /// Stretched to a square.
    #[must_use]
    pub fn squared(self, side: u32) -> Self {
        if self.image.dimensions() == (side, side) {
            return self;
        }
        Self { image: imageops::resize(&self.image, side, side, imageops::FilterType::Triangle), ..self }
    }
}
