//! Other tools' bytes in, plain data out. Nothing here touches the file system.
//!
//! Errors give the cause and the place within the file; the caller adds the file's name.

mod bitmap;
mod heights;
pub mod ligo;
mod mesh;
mod picture;
mod signature;
pub mod text;

pub use bitmap::{Bitmap, MAX_TEXTURE_SIDE};
pub use heights::{ByteOrder, HeightFile, HeightFormat, RawLayout, Units};
pub use mesh::{Corner, MAX_TRIANGLES, MeshFile, TexturedPart};
pub use picture::{Picture, PictureFormat};

/// The most samples or pixels that a file may have.
pub const MAX_SAMPLES: u64 = 16_385 * 16_385;

/// The most bytes that a file may have.
pub const MAX_FILE_BYTES: u64 = 2 << 30;

/// Why a file cannot be read. Each message continues a sentence that starts with the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It has no bytes.
    #[error("the file is empty")]
    Empty,
    /// Its name ends in nothing that is read.
    #[error("not a kind of heightmap that Landwright reads; the name must end in {}", HeightFormat::EXTENSIONS)]
    UnknownExtension,
    /// Its contents are not what its name says.
    #[error("the name says {named}, but the contents are {found}")]
    Mislabelled {
        /// The format that the name implies.
        named: &'static str,
        /// What the first bytes imply.
        found: &'static str,
    },
    /// It has over [`MAX_SAMPLES`].
    #[error("{width} × {height} samples is too large; the limit is 16,385 × 16,385 in all")]
    TooLarge {
        /// Columns.
        width: u64,
        /// Rows.
        height: u64,
    },
    /// Its decoder gave up.
    #[error("the {format} data is truncated, damaged or of an unsupported kind: {cause}")]
    Damaged {
        /// The file's format.
        format: &'static str,
        /// The decoder's words.
        cause: String,
    },
    /// A heightmap has colours.
    #[error("it is a colour picture, and a heightmap must be grey")]
    NotGrey,
    /// A line of text is wrong.
    #[error("line {line}: {cause}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong.
        cause: String,
    },
    /// It is readable, but holds no usable data.
    #[error("{0}")]
    Unusable(String),
}

impl Error {
    fn damaged<E: ToString>(format: &'static str) -> impl Fn(E) -> Self {
        move |cause| Self::Damaged { format, cause: cause.to_string() }
    }
}

/// Refuses a size before anything is allocated for it.
fn checked_size(width: u64, height: u64) -> Result<[usize; 2], Error> {
    if width.checked_mul(height).is_none_or(|samples| samples > MAX_SAMPLES) {
        return Err(Error::TooLarge { width, height });
    }
    if width == 0 || height == 0 {
        return Err(Error::Unusable(format!("its size is {width} × {height}, which holds no samples")));
    }
    Ok([width as usize, height as usize])
}
