use std::convert::Infallible;
use std::fmt;

use crate::error::excerpt;
use crate::{Error, ErrorKind};

/// A text or a number that is no value of the logical type it was meant for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(Box<str>);

impl ValueError {
    #[cold]
    pub(crate) fn new(message: fmt::Arguments<'_>) -> Self {
        Self(message.to_string().into())
    }

    #[cold]
    pub(super) fn text(text: &str, target: impl fmt::Display, why: impl fmt::Display) -> Self {
        Self::new(format_args!("{} is not a valid {target}: {why}", excerpt(text)))
    }

    #[cold]
    pub(super) fn range(value: impl fmt::Debug, target: &str) -> Self {
        Self::new(format_args!("{value:?} is out of the range of {target}"))
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ValueError {}

/// Of the kind [`ErrorKind::InvalidValue`].
impl From<ValueError> for Error {
    fn from(error: ValueError) -> Self {
        Self::new(ErrorKind::InvalidValue, error)
    }
}

impl From<Infallible> for ValueError {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}
