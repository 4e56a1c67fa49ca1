//! Whose fault an error is, and errors that several callers share.

use crate::{Error, ErrorKind};

impl Error {
    /// Whether a message that failed with this error is itself at fault, so that a consumer may set
    /// it aside and go on with the next.
    ///
    /// If not, the next message would fail too: wait if the error
    /// [is retryable](Self::is_retryable), or else stop, since the credentials or the address of
    /// the schema source are wrong.
    pub fn is_poison(&self) -> bool {
        !matches!(self.kind(), ErrorKind::Refused | ErrorKind::Unavailable | ErrorKind::Io)
    }
}

/// An error that can be returned more than once.
#[derive(Clone)]
pub(super) struct SharedError {
    kind: ErrorKind,
    text: String,
}

impl SharedError {
    /// Whether it follows from the schema alone, which never changes under its id.
    pub(super) fn is_final(&self) -> bool {
        matches!(self.kind, ErrorKind::Incompatible | ErrorKind::Unsupported)
    }
}

impl From<Error> for SharedError {
    fn from(error: Error) -> Self {
        Self { kind: error.kind(), text: error.to_string() }
    }
}

impl From<&SharedError> for Error {
    #[cold]
    fn from(failure: &SharedError) -> Self {
        Self::new(failure.kind, &failure.text)
    }
}
