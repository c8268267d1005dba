//! What can be wrong with a user's files.

use std::io;
use std::path::Path;

/// A refusal. Its message names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be read or written.
    #[error("{path}: {cause}")]
    Io {
        /// The file.
        path: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// A file's contents could not be decoded.
    #[error("{path}: {cause}")]
    Decode {
        /// The file.
        path: String,
        /// The decoder's reason.
        cause: landwright_formats::Error,
    },
    /// A file, a folder or an override cannot be used as asked.
    #[error("{subject}: {cause}")]
    Refused {
        /// Its name.
        subject: String,
        /// The reason.
        cause: String,
    },
    /// A file was to be replaced, but is no longer as it was read.
    #[error("{path}: another program has changed it since it was read, so nothing was saved")]
    Changed {
        /// The file.
        path: String,
    },
    /// A command cannot be carried out.
    #[error(transparent)]
    Edit(#[from] landwright_bricks::EditError),
    /// Settings break a limit or the budget.
    #[error(transparent)]
    Settings(#[from] crate::Refusal),
    /// A brush is refused, or a layer of sculpting cannot be read or saved.
    #[error(transparent)]
    Sculpt(#[from] landwright_sculpt::SculptError),
    /// A game's own layer is faulty.
    #[error(transparent)]
    Layer(#[from] crate::LayerError),
    /// A place in one of the world's text files is wrong.
    #[error("{path}:{line}:{column}: {cause}\n{excerpt}")]
    Setting {
        /// The file.
        path: String,
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
        /// What is wrong.
        cause: String,
        /// The line, with the place underlined.
        excerpt: String,
    },
}

impl Error {
    pub(crate) fn texture((name, cause): landwright_look::TextureError) -> Self {
        Self::decode(name.as_ref())(cause)
    }

    /// Names the file in an I/O error.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.display().to_string(), cause }
    }

    /// A refusal of the file or folder at `path`.
    pub fn refused(path: impl AsRef<Path>, cause: impl Into<String>) -> Self {
        Self::Refused { subject: path.as_ref().display().to_string(), cause: cause.into() }
    }

    /// The refusal of a world that has no bricks, where they are needed.
    pub fn no_bricks(path: &Path) -> Self {
        Self::refused(path, "it has no `bricks` layer; `landwright new` makes a world that has one")
    }

    /// Names the file, or else the request, in a generator's refusal.
    pub fn mapgen(path: &Path) -> impl Fn(landwright_mapgen::Error) -> Self {
        move |cause| Self::refused(path, cause.to_string())
    }

    pub(crate) fn decode(path: &Path) -> impl Fn(landwright_formats::Error) -> Self {
        move |cause| Self::Decode { path: path.display().to_string(), cause }
    }
}
