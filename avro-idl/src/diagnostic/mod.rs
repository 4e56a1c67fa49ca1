//! Errors and warnings that point into schema text.

mod error;
mod render;

use std::fmt;

use annotate_snippets::Renderer;

pub use error::{Error, Result};
use render::Excerpt;

use crate::ir::Table;
use crate::limits::{Limit, Limits};
use crate::source::{Location, Source, Span};
use crate::text::{printable, quote};

/// One error or warning. It displays as rustc would print it, with the source line and a marker.
#[derive(Clone)]
pub struct Diagnostic {
    is_error: bool,
    is_past_limit: bool,
    has_lint: bool,
    /// The rule of the linter that it comes from.
    rule: Option<&'static str>,
    message: String,
    excerpts: Vec<Excerpt>,
    helps: Vec<String>,
    replacement: Option<Box<str>>,
}

impl Diagnostic {
    /// Returns whether this is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// Returns the cause in one line, such as ``unknown type `Adress` ``.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns where the cause is. There is no such place for a file that cannot be read.
    pub fn location(&self) -> Option<&Location> {
        self.excerpts.first().map(|excerpt| &excerpt.location)
    }

    /// Returns the place just after the cause.
    #[doc(hidden)]
    pub fn end(&self) -> Option<&Location> {
        self.excerpts.first().map(|excerpt| &excerpt.end)
    }

    /// Returns the bytes of the cause, in the text that [`location`](Self::location) names.
    #[doc(hidden)]
    pub fn span(&self) -> Option<Span> {
        self.excerpts.first().map(|excerpt| excerpt.span)
    }

    /// Returns each marked place with its label, which may be empty. The cause comes first.
    #[doc(hidden)]
    pub fn marks(&self) -> impl Iterator<Item = (Span, &Location, &str)> {
        self.excerpts.iter().map(|excerpt| (excerpt.span, &excerpt.location, &*excerpt.label))
    }

    /// Returns the name of the linter's rule that it comes from.
    #[doc(hidden)]
    pub fn rule(&self) -> Option<&'static str> {
        self.rule
    }

    /// Returns what was most likely meant in place of the cause, without any quotes around it.
    #[doc(hidden)]
    pub fn replacement(&self) -> Option<&str> {
        self.replacement.as_deref()
    }

    /// Returns the lines that say what to do.
    #[doc(hidden)]
    pub fn helps(&self) -> &[String] {
        &self.helps
    }

    /// Returns whether a rule of the linter reports the same.
    #[doc(hidden)]
    pub fn has_lint(&self) -> bool {
        self.has_lint
    }

    /// Returns the text of `Display`, with ANSI colours.
    #[doc(hidden)]
    pub fn to_ansi(&self) -> String {
        render::render(self, Renderer::styled())
    }

    pub(crate) fn error(message: impl AsRef<str>) -> Self {
        let message = printable(message.as_ref()).into_owned();
        Self {
            is_error: true,
            is_past_limit: false,
            has_lint: false,
            rule: None,
            message,
            excerpts: Vec::new(),
            helps: Vec::new(),
            replacement: None,
        }
    }

    /// Creates the warning of a rule of the linter.
    #[doc(hidden)]
    pub fn lint(rule: &'static str, message: impl AsRef<str>) -> Self {
        Self { rule: Some(rule), ..Self::error(message).into_warning() }
    }

    pub(crate) fn with_lint(self, has_lint: bool) -> Self {
        Self { has_lint, ..self }
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { is_error: false, ..self }
    }

    /// Marks a place. The first is the diagnostic's own; `label` may be empty.
    pub(crate) fn mark(mut self, source: &Source, span: Span, label: impl AsRef<str>) -> Self {
        self.excerpts.push(Excerpt::new(source, span, label.as_ref()));
        self
    }

    /// Marks a place in one of `table`'s sources, unless the span is of a type that has no text.
    #[doc(hidden)]
    pub fn label(self, table: &Table, span: Span, label: impl AsRef<str>) -> Self {
        match table.source(span) {
            Some(source) => self.mark(source, span, label),
            None => self,
        }
    }

    #[doc(hidden)]
    pub fn help(mut self, help: impl AsRef<str>) -> Self {
        self.helps.push(printable(help.as_ref()).into_owned());
        self
    }

    /// Notes the text that would mend the first marked place.
    pub(crate) fn replace_with(self, text: &str) -> Self {
        Self { replacement: Some(text.into()), ..self }
    }

    pub(crate) fn did_you_mean(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.help(format!("did you mean {}?", quote(name))).replace_with(name),
            None => self,
        }
    }

    /// Names the limit that was exceeded, and how to raise it.
    pub(crate) fn limit(self, limit: Limit, limits: &Limits) -> Self {
        Self { is_past_limit: true, ..self }.help(limit.advice(Some(limits)))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render::render(self, Renderer::plain()))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How many errors, and how many warnings, a compilation keeps.
const KEPT: usize = 10_000;

/// The diagnostics of one compilation.
#[derive(Default)]
pub(crate) struct Report {
    lenient: bool,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Report {
    pub(crate) fn new(lenient: bool) -> Self {
        Self { lenient, ..Self::default() }
    }

    /// Reports a fault that leaves the schema without a meaning.
    pub(crate) fn error(&mut self, diagnostic: Diagnostic) {
        if self.errors.len() < KEPT {
            self.errors.push(diagnostic);
        }
    }

    /// Reports a fault that Java refuses, although data of the schema can still be decoded.
    pub(crate) fn invalid(&mut self, diagnostic: Diagnostic) {
        if self.lenient { self.warn(diagnostic) } else { self.error(diagnostic) }
    }

    /// Reports a fault that Java lets pass.
    pub(crate) fn warn(&mut self, diagnostic: Diagnostic) {
        if self.warnings.len() < KEPT {
            self.warnings.push(diagnostic.into_warning());
        }
    }

    /// Errors, then warnings, each in the order of the text.
    pub(crate) fn into_sorted(mut self) -> Vec<Diagnostic> {
        for list in [&mut self.errors, &mut self.warnings] {
            list.sort_by(|a, b| a.location().cmp(&b.location()));
        }
        self.errors.append(&mut self.warnings);
        self.errors
    }
}
