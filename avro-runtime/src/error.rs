use std::fmt::{self, Display, Write};
use std::{error, io};

pub(crate) use avro_idl::Limit;
use avro_idl::clip;

use crate::Limits;

/// The result of encoding, decoding, or any other call of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and where: `Order.lines[3].sku: invalid UTF-8 at byte 41`.
// One pointer wide, and gathers its path as it returns, so that the good path pays nothing.
pub struct Error(Box<Details>);

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ends before the datum, message or file does.
    Truncated,
    /// The input is not what its schema and the specification allow.
    Malformed,
    /// A value has no counterpart on the other side, such as a `u64` too large for a `long`.
    InvalidValue,
    /// The input is past one of the [`Limits`].
    Limit,
    /// The reader's schema can't take what the writer's has.
    Incompatible,
    /// A schema is invalid.
    Schema,
    /// A message refers to a schema that its store or registry doesn't have.
    UnknownSchema,
    /// This build lacks what the input needs, such as a codec.
    Unsupported,
    /// A service refused the request, and would again.
    Refused,
    /// A service can't answer now. Trying again later may help.
    Unavailable,
    /// Reading or writing failed.
    Io,
}

struct Details {
    kind: ErrorKind,
    cause: Cause,
    /// Innermost first.
    path: Vec<Part>,
    place: Place,
    /// Innermost first: the block of a file, the line of a text.
    contexts: Vec<String>,
    /// The option under which the input would be read, and what that does. It ends the message.
    remedy: Option<&'static str>,
    blame: Option<Blame>,
    source: Option<Box<dyn error::Error + Send + Sync>>,
}

/// What is at fault for a message that can't be read, if its own bytes are not.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blame {
    /// Its schema is unknown or can't be read.
    Schema,
    /// It holds a record of another name than the reader's.
    OtherRecord,
    /// The consumer is set up wrongly.
    Setup,
}

enum Cause {
    Text(String),
    /// The limits in force are known only to the outermost call.
    Limit {
        limit: Limit,
        excess: &'static str,
        limits: Option<Limits>,
    },
}

pub(crate) enum Part {
    Root(String),
    Field(String),
    Index(usize),
    Key(String),
}

impl Part {
    pub(crate) fn is_field(&self, name: &str) -> bool {
        matches!(self, Self::Field(field) if *field == clip(name))
    }

    pub(crate) fn is_key(&self, key: &str) -> bool {
        matches!(self, Self::Key(shown) if *shown == excerpt(key))
    }
}

#[derive(Clone, Copy)]
enum Place {
    Unknown,
    /// A decoder knows only how much input is left.
    FromEnd(usize),
    Offset(usize),
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether the same call may succeed later: an outage, as opposed to bad data.
    pub fn is_retryable(&self) -> bool {
        self.0.kind == ErrorKind::Unavailable
    }

    /// The way from the datum to the value at fault, such as `Order.lines[3].sku`. May be empty.
    pub fn path(&self) -> String {
        self.0.path.iter().rev().map(Part::to_string).collect::<String>().trim_matches('.').into()
    }

    /// The parts of the path below the datum's own name, from the outermost in.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part> {
        self.0.path.iter().rev().filter(|part| !matches!(part, Part::Root(_)))
    }

    /// Where in the datum the fault is, in bytes.
    pub fn offset(&self) -> Option<usize> {
        match self.0.place {
            Place::Offset(offset) => Some(offset),
            _ => None,
        }
    }

    /// Makes an error of any kind, for a schema source, a record reader or a conversion of your own.
    ///
    /// ```
    /// use avro_runtime::{Error, ErrorKind};
    ///
    /// let error = Error::new(ErrorKind::Unavailable, "no answer").context("the schema database");
    /// assert!(error.is_retryable());
    /// assert_eq!(error.to_string(), "the schema database: no answer");
    /// ```
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self::with_cause(kind, Cause::Text(message.to_string()))
    }

    /// Past `limit`. [`Self::under`] adds its value.
    #[cold]
    #[inline(never)]
    pub(crate) fn limit(limit: Limit) -> Self {
        Self::past(limit, excess(limit))
    }

    /// The datum needs more stack than [`Limits::nesting`] allows.
    #[cold]
    #[inline(never)]
    pub(crate) fn out_of_stack() -> Self {
        Self::past(Limit::Nesting, "records this wide need too much stack at this depth")
    }

    fn past(limit: Limit, excess: &'static str) -> Self {
        Self::with_cause(ErrorKind::Limit, Cause::Limit { limit, excess, limits: None })
    }

    #[cold]
    pub(crate) fn with_remedy(mut self, remedy: &'static str) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    pub(crate) fn blame(&self) -> Option<Blame> {
        self.0.blame
    }

    #[cold]
    pub(crate) fn blaming(mut self, blame: Blame) -> Self {
        self.0.blame = Some(blame);
        self
    }

    fn with_cause(kind: ErrorKind, cause: Cause) -> Self {
        let (path, place, contexts) = (Vec::new(), Place::Unknown, Vec::new());
        Self(Box::new(Details {
            kind,
            cause,
            path,
            place,
            contexts,
            remedy: None,
            blame: None,
            source: None,
        }))
    }

    /// Says which limits were in force.
    #[cold]
    pub(crate) fn under(mut self, limits: &Limits) -> Self {
        if let Cause::Limit { limits: known @ None, .. } = &mut self.0.cause {
            *known = Some(*limits);
        }
        self
    }

    /// Puts `context`, such as "block 3", in front of the message.
    #[cold]
    #[must_use]
    pub fn context(mut self, context: impl Display) -> Self {
        self.0.contexts.push(context.to_string());
        self
    }

    /// Keeps `source` as the underlying error, which [`source`](error::Error::source) returns.
    #[cold]
    #[must_use]
    pub fn caused_by(mut self, source: impl error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Box::new(source));
        self
    }

    /// The fault is `remaining` bytes before the end of the decoder's input.
    #[cold]
    pub(crate) fn before_end(mut self, remaining: usize) -> Self {
        self.0.place = Place::FromEnd(remaining);
        self
    }

    /// The decoder's input ended `end` bytes after the start of the datum.
    #[cold]
    pub(crate) fn ending_at(mut self, end: usize) -> Self {
        if let Place::FromEnd(remaining) = self.0.place {
            self.0.place = Place::Offset(end.saturating_sub(remaining));
        }
        self
    }

    /// Whether nothing is known yet of where the fault is, as in an error that serde has just made.
    #[cfg(feature = "serde")]
    pub(crate) fn is_bare(&self) -> bool {
        self.0.kind == ErrorKind::InvalidValue
            && self.depth() == 0
            && matches!(self.0.place, Place::Unknown)
    }

    /// How many parts the path has so far.
    #[cfg(feature = "serde")]
    pub(crate) fn depth(&self) -> usize {
        self.0.path.len()
    }

    /// Adds to the end of the message.
    #[cfg(feature = "serde")]
    pub(crate) fn appending(mut self, more: impl Display) -> Self {
        if let Cause::Text(text) = &mut self.0.cause {
            *text += &more.to_string();
        }
        self
    }

    /// The fault is not in the input.
    #[cold]
    pub(crate) fn unplaced(mut self) -> Self {
        self.0.place = Place::Unknown;
        self
    }

    /// Starts the path with the name of the datum's type, if it has one.
    #[cold]
    #[inline(never)]
    pub(crate) fn in_root(self, name: &str) -> Self {
        self.within(Part::Root(clip(name).into()))
    }

    /// Puts a record's field in front of the [path](Self::path).
    #[cold]
    #[inline(never)]
    #[must_use]
    pub fn in_field(self, name: &str) -> Self {
        self.within(Part::Field(clip(name).into()))
    }

    #[cold]
    #[inline(never)]
    #[doc(hidden)]
    pub fn in_item(self, index: usize) -> Self {
        self.within(Part::Index(index))
    }

    #[cold]
    #[inline(never)]
    #[doc(hidden)]
    pub fn in_entry(self, key: &str) -> Self {
        self.within(Part::Key(excerpt(key)))
    }

    fn within(mut self, part: Part) -> Self {
        self.0.path.push(part);
        self
    }
}

/// The start of `text`, quoted and escaped: data in a message stays short, and stays text.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for context in self.0.contexts.iter().rev() {
            write!(f, "{context}: ")?;
        }
        let path = self.path();
        if !path.is_empty() {
            write!(f, "{path}: ")?;
        }
        match &self.0.cause {
            Cause::Text(text) => f.write_str(text)?,
            Cause::Limit { excess, .. } => f.write_str(excess)?,
        }
        if let Some(offset) = self.offset() {
            write!(f, " at byte {offset}")?;
        }
        if let Cause::Limit { limit, limits, .. } = &self.0.cause {
            write!(f, "; {}", limit.advice(limits.as_ref()))?;
        }
        self.0.remedy.map_or(Ok(()), |remedy| write!(f, "; {remedy}"))
    }
}

/// The readable message, since that is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io, &error).caused_by(error)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let source = error.0.source.as_ref().and_then(|source| source.downcast_ref::<Self>());
        Self::new(source.map_or(io::ErrorKind::InvalidData, Self::kind), error)
    }
}

impl From<avro_idl::Error> for Error {
    fn from(error: avro_idl::Error) -> Self {
        let kind = if error.is_past_limit() { ErrorKind::Limit } else { ErrorKind::Schema };
        Self::new(kind, &error).caused_by(error)
    }
}

impl Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Names are escaped because those of a file's own schema may hold anything.
        match self {
            Self::Root(name) => name.escape_debug().fmt(f),
            Self::Field(name) => f.write_char('.').and_then(|()| name.escape_debug().fmt(f)),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Key(key) => write!(f, "[{key}]"),
        }
    }
}

fn excess(limit: Limit) -> &'static str {
    match limit {
        Limit::Nesting => "records, arrays and maps nest too deep",
        Limit::EmptyItems => "too many items that take no bytes",
        Limit::DatumMemory => "the datum needs too many bytes of memory",
        Limit::BlockSize => "the block holds too many bytes",
        Limit::SchemaSize => "the header or schema holds too many bytes",
    }
}
