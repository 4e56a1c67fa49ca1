//! From text to a [`Document`], whichever of the three formats the text is in.
//!
//! A document is made of the IR's own types, not yet linked: the id in a [`Kind::Named`] is a
//! position in [`Uses::references`], and defaults and logical types are still only JSON.

mod attributes;
mod avpr;
mod avsc;
mod avsc_types;
pub(crate) mod docs;
mod extent;
mod grammar;
mod idl;
mod idl_types;
pub(crate) mod literal;
#[cfg(feature = "tooling")]
#[allow(missing_docs)]
pub mod outline;
mod pieces;
mod recovery;
#[allow(missing_docs)]
pub(crate) mod scan;
#[cfg(feature = "tooling")]
pub(crate) mod tree;
mod value;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use grammar::Pair;

use crate::diagnostic::{Diagnostic, Error, Report};
use crate::ir::{Json, Kind, Message, Name, Named, NamedId, Protocol, Source, Span, Type};
use crate::limits::{Limit, Limits};
use crate::names::NameChecker;

/// Stands in for a type whose fault has been reported.
pub(crate) const ERROR_PLACEHOLDER: NamedId = NamedId(usize::MAX);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Idl,
    Json,
    /// Whichever the first token suggests.
    Either,
}

impl Format {
    /// Goes by the extension.
    pub(crate) fn of(path: &Path) -> Self {
        let extension = path.extension().and_then(|extension| extension.to_str());
        match extension.map(str::to_ascii_lowercase).as_deref() {
            Some("avdl") => Self::Idl,
            Some("avsc" | "avpr") => Self::Json,
            _ => Self::Either,
        }
    }

    fn is_idl(self, text: &str) -> bool {
        self == Self::Idl || (self == Self::Either && scan::is_idl(text))
    }
}

/// What one text holds.
#[derive(Default)]
pub(crate) struct Document {
    /// In Java's order: a type comes after those that are defined inside it.
    pub(crate) items: Vec<Item>,
    /// The top-level type of JSON, or the `schema` line of IDL.
    pub(crate) root: Option<Type>,
    /// Without its messages, which are among the items.
    pub(crate) protocol: Option<Protocol>,
    /// Whether parts of the text were skipped after a syntax error.
    pub(crate) is_partial: bool,
}

pub(crate) enum Item {
    Import(Import),
    Named(Named),
    Message(Message),
}

pub(crate) struct Import {
    pub(crate) format: Format,
    pub(crate) path: String,
    pub(crate) span: Span,
}

/// What linking needs to know beyond the IR, for all texts together.
#[derive(Default)]
pub(crate) struct Uses {
    pub(crate) references: Vec<Reference>,
    /// Where each default is, by the span of its field.
    pub(crate) default_spans: HashMap<Span, Span>,
    /// Simple names that may be defined in text that could not be read.
    pub(crate) unreadable: HashSet<String>,
}

/// A use of a named type.
pub(crate) struct Reference {
    pub(crate) name: Name,
    /// Whether it was written without a namespace, so that it may mean the null namespace's type.
    pub(crate) is_short: bool,
    /// Whether JSON uses it ahead of any definition in the same text.
    pub(crate) is_early: bool,
    pub(crate) is_idl: bool,
    pub(crate) span: Span,
}

/// Reads `source`, whose spans will carry `index`. After a syntax error, gives the declarations of
/// IDL that are whole, and nothing of JSON.
pub(crate) fn read(
    source: &Source,
    index: usize,
    format: Format,
    limits: &Limits,
    uses: &mut Uses,
    report: &mut Report,
) -> Option<Document> {
    let is_idl = format.is_idl(&source.text);
    let mut reader = Reader::new(source, index, is_idl, limits, uses, report);
    let parsed = reader.file();
    if parsed.is_none() {
        reader.mark_unreadable(&source.text);
    }
    parsed.map(|()| reader.document)
}

/// Reads any JSON value, strictly.
impl std::str::FromStr for Json {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (source, limits) = (Source::new("<json>", text), &Limits::DEFAULT);
        let (mut uses, mut report) = (Uses::default(), Report::default());
        let json = {
            let mut reader = Reader::new(&source, 0, false, limits, &mut uses, &mut report);
            reader.json_document().map(|node| reader.json(&node))
        };
        let errors: Vec<_> =
            report.into_sorted().into_iter().filter(Diagnostic::is_error).collect();
        json.filter(|_| errors.is_empty()).ok_or_else(|| Error::new(errors, Vec::new()))
    }
}

/// The state of reading one text. Each file of this module adds the methods for its part.
struct Reader<'a> {
    source: &'a Source,
    index: usize,
    is_idl: bool,
    limits: &'a Limits,
    uses: &'a mut Uses,
    report: &'a mut Report,
    document: Document,
    docs: docs::Docs,
    /// The types whose JSON definitions have begun.
    defined: HashSet<Name>,
    repeated_bytes: usize,
    offsets: pieces::Offsets,
    /// The pieces of a deep text that wait for the piece around them, by their start.
    parsed_pieces: HashMap<usize, value::Node<'a>>,
    /// Where the parser last failed, even if the text could be repaired.
    last_syntax_error: Option<usize>,
    /// Where each declaration starts and ends. Only an outline asks for this.
    extents: Option<Vec<extent::Extent>>,
    /// Each name, keyword, string, number and comment. Only a syntax tree asks for this.
    #[cfg(feature = "tooling")]
    leaves: Option<Vec<(grammar::Rule, Span)>>,
}

impl<'a> Reader<'a> {
    fn new(
        source: &'a Source,
        index: usize,
        is_idl: bool,
        limits: &'a Limits,
        uses: &'a mut Uses,
        report: &'a mut Report,
    ) -> Self {
        let (document, docs, defined, offsets, parsed_pieces) = Default::default();
        Self {
            source,
            index,
            is_idl,
            limits,
            uses,
            report,
            document,
            docs,
            defined,
            repeated_bytes: 0,
            offsets,
            parsed_pieces,
            last_syntax_error: None,
            extents: None,
            #[cfg(feature = "tooling")]
            leaves: None,
        }
    }

    /// Reads the whole text into `self.document`.
    fn file(&mut self) -> Option<()> {
        if !self.is_idl {
            let node = self.json_document().or_else(|| self.recover_json())?;
            self.json_file(&node);
            return Some(());
        }
        self.check_size()?;
        let mut text = Cow::from(&self.source.text);
        self.parse(grammar::Rule::idl_file, &mut text, Self::idl_file)
            .or_else(|| self.recover_idl(&text))
    }

    /// Notes that any word of `text` may be the name of a type that could not be read.
    fn mark_unreadable(&mut self, text: &str) {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        self.uses.unreadable.extend(words.map(str::to_owned));
    }

    fn names(&mut self) -> NameChecker<'_> {
        NameChecker { source: self.source, report: self.report }
    }

    /// Returns the span of a range of the text that is being parsed.
    fn range(&self, range: Range<usize>) -> Span {
        let range = self.offsets.in_source(range);
        Span { source: self.index, start: range.start, end: range.end }
    }

    #[inline]
    fn span(&self, pair: &Pair<'_>) -> Span {
        self.range(grammar::range_of(pair))
    }

    fn at(&self, span: Span, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(message).mark(self.source, span, "")
    }

    /// Returns whether the text may stand for `bytes` more than it spells out. Without a bound, one
    /// long namespace and many names in it would take the square of the text's size.
    fn charge_repetition(&mut self, bytes: usize, span: Span) -> bool {
        let limit = self.limits.schema_size;
        let was_within = self.repeated_bytes <= limit;
        self.repeated_bytes = self.repeated_bytes.saturating_add(bytes);
        if was_within && self.repeated_bytes > limit {
            let error = self.at(span, "the schema is too large once it is written out in full");
            self.report.error(error.limit(Limit::SchemaSize, self.limits));
        }
        self.repeated_bytes <= limit
    }

    fn full_name(&mut self, name: &str, namespace: &str, span: Span) -> Name {
        let inherits = !name.contains('.') && self.charge_repetition(namespace.len(), span);
        Name::new(name, if inherits { namespace } else { "" })
    }

    fn reference(&mut self, name: Name, is_short: bool, span: Span) -> Type {
        if self.repeated_bytes > self.limits.schema_size {
            return unlinked(Kind::Named(ERROR_PLACEHOLDER), span);
        }
        let id = NamedId(self.uses.references.len());
        let is_early = !self.is_idl && !self.defined.contains(&name);
        self.uses.references.push(Reference {
            name,
            is_short,
            is_early,
            is_idl: self.is_idl,
            span,
        });
        unlinked(Kind::Named(id), span)
    }

    fn broken(&mut self, error: Diagnostic) -> Type {
        self.report.error(error);
        Kind::Named(ERROR_PLACEHOLDER).into()
    }
}

fn unlinked(kind: Kind, span: Span) -> Type {
    Type { span, ..kind.into() }
}

/// Warns that a short name is read as having no namespace, as Java does if the enclosing one lacks
/// it.
pub(crate) fn null_namespace_warning(source: &Source, meant: &Name, span: Span) -> Diagnostic {
    use crate::text::quote;
    let message = format!(
        "{} is not defined, so this is read as {} of the null namespace",
        quote(meant.full()),
        quote(meant.simple())
    );
    Diagnostic::error(message)
        .mark(source, span, "")
        .help("not every implementation does the same: give the type a namespace")
}
