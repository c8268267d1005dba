//! PNG, JPEG and BMP pictures: masks, splat maps and colour.

use std::io::Cursor;

use image::codecs::bmp::BmpEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};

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

/// The kinds of picture that are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    /// Compressed quickly.
    Png,
    /// With 8 bits to a channel only.
    Bmp,
}

impl PictureFormat {
    /// The file of some columns and rows of pixels: 1 byte each for grey, 2 for 16-bit grey in the machine's order, 3 for RGB or 4 for RGBA.
    ///
    /// # Panics
    /// If there are no pixels, or the bytes do not fill them.
    pub fn encode(self, [width, height]: [u32; 2], bytes: &[u8]) -> Vec<u8> {
        use ExtendedColorType::{L8, L16, Rgb8, Rgba8};
        let (kind, mut file) =
            ([L8, L16, Rgb8, Rgba8][bytes.len() / (width as usize * height as usize) - 1], Vec::new());
        let written = match self {
            Self::Png => PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive)
                .write_image(bytes, width, height, kind),
            Self::Bmp => BmpEncoder::new(&mut file).write_image(bytes, width, height, kind),
        };
        written.map(|()| file).expect("the format holds such pixels, and memory takes any write")
    }
}

impl Picture {
    /// Whether a file starts as a picture that can be decoded does.
    pub fn is_picture(bytes: &[u8]) -> bool {
        format_of(bytes).is_ok()
    }

    /// The columns and rows that a file's header states.
    pub fn size_of(bytes: &[u8]) -> Result<[u64; 2], Error> {
        Ok(<[u32; 2]>::from(decoder(bytes)?.dimensions()).map(u64::from))
    }

    /// Decodes a PNG, JPEG or BMP file. A picture whose every pixel is grey gets one channel.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let [width, height] = Self::size_of(bytes)?;
        let (size, image) = (checked_size(width, height)?, decoded(bytes)?);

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
        Error::Unusable(format!("a picture must be PNG, JPEG or BMP, and this is {found}"))
    })
}

fn damaged(format: ImageFormat) -> impl Fn(image::ImageError) -> Error {
    Error::damaged(match format {
        ImageFormat::Png => "PNG",
        ImageFormat::Bmp => "BMP",
        _ => "JPEG",
    })
}

/// It has read only the header.
pub(crate) fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Error> {
    let format = format_of(bytes)?;
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged(format))
}

pub(crate) fn decoded(bytes: &[u8]) -> Result<DynamicImage, Error> {
    DynamicImage::from_decoder(decoder(bytes)?).map_err(damaged(format_of(bytes)?))
}
