//! What each text of a compilation imports, defines and refers to.

use std::collections::HashSet;

use crate::ir::{Name, Span};
use crate::link::Unlinked;

/// How the texts of a compilation depend on each other, which the linked IR no longer shows.
/// With only one text, no name is listed.
#[derive(Clone, Debug, Default)]
pub struct Mentions {
    /// The path of each import, and the source that it leads to.
    pub imports: Vec<(Span, usize)>,
    /// Each definition, as often as the texts repeat it.
    pub definitions: Vec<(Span, Name)>,
    /// Each use of a named type. In JSON, a definition is also a use.
    pub references: Vec<(Span, Name)>,
    /// The sources that declare a message of a protocol.
    pub sources_with_messages: HashSet<usize>,
}

impl Mentions {
    pub(super) fn add_names(&mut self, unlinked: &Unlinked) {
        if unlinked.sources.len() < 2 {
            return;
        }
        let definitions = unlinked.definitions.iter();
        self.definitions = definitions.map(|named| (named.span, named.name.clone())).collect();
        let defined: HashSet<_> = self.definitions.iter().map(|(_, name)| name).collect();
        let references = unlinked.uses.references.iter().map(|reference| {
            let name = &reference.name;
            let lacks_namespace = reference.is_short && !defined.contains(name);
            (
                reference.span,
                if lacks_namespace { Name::new(name.simple(), "") } else { name.clone() },
            )
        });
        self.references = references.collect();
    }
}
