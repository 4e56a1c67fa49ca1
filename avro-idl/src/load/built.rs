//! Takes in the parts of a schema that a builder has made.

use std::path::PathBuf;

use super::{Header, Loader};
use crate::ir::{Kind, Source, Type};
use crate::names::NameChecker;
use crate::syntax::{self, Format};

impl Loader<'_> {
    /// Adds a type in JSON, which may refer to the types of any other text. Returns it unlinked.
    pub(crate) fn add_json_type(&mut self, json: &str) -> Type {
        let source = self.unlinked.sources.len();
        self.add_definitions("<definition>", json.as_bytes(), Format::Json);
        self.headers[source]
            .root
            .take()
            .unwrap_or_else(|| Kind::Named(syntax::ERROR_PLACEHOLDER).into())
    }

    /// Adds an input whose text is not yet known, and returns its position among the sources.
    pub(crate) fn reserve_source(&mut self) -> usize {
        self.inputs.push((PathBuf::new(), self.unlinked.sources.len()));
        self.unlinked.sources.push(Source::new("", ""));
        self.headers.push(Header::default());
        self.headers.len() - 1
    }

    /// Gives a reserved input its text and its top-level type, and has its names checked.
    pub(crate) fn fill_source(
        &mut self,
        index: usize,
        source: Source,
        root: Type,
        check: impl FnOnce(&mut NameChecker<'_>),
    ) {
        check(&mut NameChecker { source: &source, report: &mut self.report });
        self.unlinked.sources[index] = source;
        self.headers[index].root = Some(root);
    }
}
