//! Whose fault an error is, and errors that several callers share.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::Blame;
use crate::{Error, ErrorKind};

/// Which messages an error of a [`Decoder`](super::Decoder) is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// This message has bad bytes. Set it aside, and go on.
    Message,
    /// Its schema is unknown, or the reader can't take it or the branch or symbol of it that the
    /// message holds. The message may be a stray, or the consumer may be set up wrongly: go on, but
    /// commit no offset past it until a later message decodes.
    Schema,
    /// The next message would fail too. Wait if the error [is retryable](Error::is_retryable), or
    /// else stop.
    EveryMessage,
}

impl Error {
    /// Returns which messages this error is about, if it came from a message decoder.
    pub fn scope(&self) -> Scope {
        match (self.kind(), self.blame()) {
            (ErrorKind::Refused | ErrorKind::Unavailable | ErrorKind::Io, _)
            | (_, Some(Blame::Setup)) => Scope::EveryMessage,
            (_, Some(Blame::Schema | Blame::OtherRecord)) => Scope::Schema,
            (_, None) => Scope::Message,
        }
    }

    /// Whether the next message may do better than the one that failed with this error, so that a
    /// consumer may set that one aside and go on. [`scope`](Self::scope) tells more.
    ///
    /// If not, wait if the error [is retryable](Self::is_retryable), or else stop: the credentials
    /// or the address of the schema source are wrong, or the decoder has met
    /// [too many messages in a row](super::DecoderOptions::max_schema_failures) whose schemas it
    /// can't use.
    pub fn is_poison(&self) -> bool {
        self.scope() != Scope::EveryMessage
    }
}

/// Counts the messages whose schemas were of no use, since a message was last decoded.
pub(super) struct FailureRun {
    length: AtomicU32,
    max: Option<u32>,
}

impl FailureRun {
    pub(super) fn new(max: Option<u32>) -> Self {
        Self { length: AtomicU32::new(0), max }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.length.load(Ordering::Relaxed) == 0
    }

    /// Notes that a message was decoded.
    pub(super) fn end(&self) {
        if !self.is_empty() {
            self.length.store(0, Ordering::Relaxed);
        }
    }

    /// Counts the `error`, if it is the schema's fault. Past the bound, it is taken to be about every
    /// message.
    #[cold]
    pub(super) fn count(&self, error: Error) -> Error {
        let is_counted = error.blame() == Some(Blame::Schema) && error.is_poison();
        let Some(max) = self.max.filter(|_| is_counted) else { return error };
        let lengthen = |length: u32| (length < max).then(|| length + 1);
        if self.length.fetch_update(Ordering::Relaxed, Ordering::Relaxed, lengthen).is_ok() {
            return error;
        }
        error.blaming(Blame::Setup).context(format_args!(
            "more than {max} messages in a row have no usable schema, so check the credentials, \
             the subject and the reader's type"
        ))
    }
}

/// An error that can be returned more than once.
#[derive(Clone)]
pub(super) struct SharedError {
    kind: ErrorKind,
    blame: Blame,
    text: String,
}

impl SharedError {
    /// Whether it follows from the schema alone, which never changes under its id.
    pub(super) fn is_final(&self) -> bool {
        matches!(self.kind, ErrorKind::Incompatible | ErrorKind::Unsupported)
    }
}

/// Takes the error that came in place of a schema, or of its reader.
impl From<Error> for SharedError {
    fn from(error: Error) -> Self {
        let blame = error.blame().unwrap_or(Blame::Schema);
        Self { kind: error.kind(), blame, text: error.to_string() }
    }
}

impl From<&SharedError> for Error {
    #[cold]
    fn from(failure: &SharedError) -> Self {
        Self::new(failure.kind, &failure.text).blaming(failure.blame)
    }
}
