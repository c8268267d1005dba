//! PNG and JPEG pictures: masks, splat maps and colour.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::{Error, checked_size, signature};

/// A picture as separate channels of 16 bits, in rows from the top.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Columns and rows.
    pub size: [usize; 2],
    /// Grey alone, or red, green and blue.
    pub colour: Vec<Vec<u16>>,
    /// The alpha channel, unless the picture is opaque throughout.
    pub alpha: Option<Vec<u16>>,
    /// Whether the file has 8 bits or fewer for each value.
    pub is_8_bit: bool,
}

impl Picture {
    /// Decodes a PNG or JPEG file. A picture whose every pixel is grey gets one channel.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let (width, height) = decoder(bytes)?.dimensions();
        let (size, image) = (checked_size(width.into(), height.into())?, decoded(bytes)?);

        let count = usize::from(image.color().channel_count());
        let words = image.as_flat_samples_u16();
        let channel = |index: usize| -> Vec<u16> {
            match &words {
                Some(words) => words.samples.chunks_exact(count).map(|pixel| pixel[index]).collect(),
                None => image.as_bytes().chunks_exact(count).map(|pixel| u16::from(pixel[index]) * 257).collect(),
            }
        };
        let mut colour: Vec<_> = (0..count).map(channel).collect();
        let alpha = colour.pop_if(|_| image.color().has_alpha()).filter(|alpha| alpha.iter().any(|a| *a < u16::MAX));
        if colour[1..].iter().all(|channel| *channel == colour[0]) {
            colour.truncate(1);
        }
        Ok(Self { size, colour, alpha, is_8_bit: words.is_none() })
    }

    /// Its channels as weights: red, green, blue and any alpha, or one for a grey picture, in which
    /// clear pixels count as black.
    pub fn into_weights(self) -> Vec<Vec<u16>> {
        let Self { mut colour, alpha, .. } = self;
        match (&mut colour[..], alpha) {
            // A mask may be drawn in black on a clear ground.
            ([grey], Some(alpha)) if grey.iter().all(|value| *value == 0) => *grey = alpha,
            ([grey], Some(alpha)) => {
                let covered = |value: u16, alpha: u16| (u32::from(value) * u32::from(alpha) / 65535) as u16;
                grey.iter_mut().zip(alpha).for_each(|(value, alpha)| *value = covered(*value, alpha));
            }
            (_, alpha) => colour.extend(alpha),
        }
        colour
    }
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, Error> {
    if bytes.is_empty() {
        return Err(Error::Empty);
    }
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).ok_or_else(|| {
        let found = signature::identify(bytes).unwrap_or("something else");
        Error::Unusable(format!("a picture must be PNG or JPEG, and this is {found}"))
    })
}

fn damaged(format: ImageFormat) -> impl Fn(image::ImageError) -> Error {
    Error::damaged(if format == ImageFormat::Png { "PNG" } else { "JPEG" })
}

/// It has read only the header.
pub(crate) fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Error> {
    let format = format_of(bytes)?;
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged(format))
}

pub(crate) fn decoded(bytes: &[u8]) -> Result<DynamicImage, Error> {
    DynamicImage::from_decoder(decoder(bytes)?).map_err(damaged(format_of(bytes)?))
}
