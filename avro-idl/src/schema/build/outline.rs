//! A stand-in for the text that a built schema lacks, so that its errors can say where they are.

use std::fmt::{Display, Write};

use crate::ir::{Source, Span};

/// One line for each named type and field, such as `shop.Order.id`.
pub(super) struct Outline {
    /// Its position among the sources.
    source: usize,
    text: String,
}

impl Outline {
    pub(super) fn new(source: usize) -> Self {
        Self { source, text: String::new() }
    }

    /// Adds a line, and returns its span.
    pub(super) fn line(&mut self, line: impl Display) -> Span {
        let start = self.text.len();
        let _ = writeln!(self.text, "{line}");
        Span { source: self.source, start, end: self.text.len() - 1 }
    }

    pub(super) fn into_source(self) -> Source {
        Source::new(Source::BUILT, &self.text)
    }
}
