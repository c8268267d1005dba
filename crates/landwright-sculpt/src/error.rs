//! What can go wrong with a brush or a layer's file.

/// Starts the message of the panic with which a query meets a part of a layer that cannot be read.
pub const UNREADABLE: &str = "sculpting cannot be read: ";

/// A command or a file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SculptError {
    /// A command was refused, and changed nothing.
    #[error("{0}")]
    Refused(String),
    /// A file is no sculpt layer, or is not as it was written.
    #[error("{path}: {cause}")]
    Damaged {
        /// The file.
        path: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A file could not be read or written.
    #[error("{path}: {cause}")]
    Storage {
        /// The file.
        path: String,
        /// The system's reason.
        cause: String,
    },
    /// Two programs edit one layer, and the other saved first.
    #[error("{path}: another program has changed it since it was opened; open it again")]
    Changed {
        /// The file.
        path: String,
    },
}

pub type Result<T> = std::result::Result<T, SculptError>;

pub fn refused<T>(cause: impl Into<String>) -> Result<T> {
    Err(SculptError::Refused(cause.into()))
}
