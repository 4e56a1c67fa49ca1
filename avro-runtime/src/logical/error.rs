use std::convert::Infallible;
use std::fmt;

/// A text or a number that is no value of the logical type it was meant for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(Box<str>);

impl ValueError {
    #[cold]
    pub(crate) fn new(message: fmt::Arguments<'_>) -> Self {
        Self(message.to_string().into())
    }

    /// Quotes no more of `text` than it takes to find it.
    #[cold]
    pub(super) fn text(text: &str, target: impl fmt::Display, why: impl fmt::Display) -> Self {
        let (shown, more) = match text.char_indices().nth(60) {
            Some((end, _)) => (&text[..end], "..."),
            None => (text, ""),
        };
        Self::new(format_args!("{shown:?}{more} is not a valid {target}: {why}"))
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

impl From<Infallible> for ValueError {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}
