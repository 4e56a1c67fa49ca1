//! What loading ends with.

use std::path::PathBuf;
use std::sync::Arc;

use super::Mentions;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{NamedId, Protocol, Table, Type};
use crate::text::quote_list;

/// The texts of one compilation, linked and free of errors.
#[derive(Clone)]
pub(crate) struct Linked {
    pub(crate) table: Arc<Table>,
    pub(crate) inputs: Vec<Input>,
    /// The protocol of the only input, with the messages that it imports.
    pub(crate) protocol: Option<Protocol>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) mentions: Mentions,
}

/// A file that was asked for, as opposed to an import.
#[derive(Clone)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    pub(crate) source: usize,
    pub(crate) root: Option<Type>,
}

impl Linked {
    /// Returns the top-level type, if there is a single input and it has one.
    pub(crate) fn root(&self) -> Option<&Type> {
        let [input] = &self.inputs[..] else { return None };
        input.root.as_ref()
    }

    /// Returns the top-level type, or else the one named type that no other uses.
    pub(crate) fn main_type(&self) -> Result<Type> {
        if let Some(root) = self.root() {
            return Ok(root.clone());
        }
        let table = &*self.table;
        let mut is_used = vec![false; table.named.len()];
        for user in table.ids() {
            for field in table[user].fields() {
                field.ty.references(&mut |id| is_used[id.0] |= id != user);
            }
        }
        let mut is_input = vec![false; table.sources.len()];
        self.inputs.iter().for_each(|input| is_input[input.source] = true);
        let mut unused: Vec<_> = table.ids().filter(|id| !is_used[id.0]).collect();
        // What an import happens to bring along is no rival to the file's own type.
        if unused.iter().any(|&id| is_input[table[id].span.source]) {
            unused.retain(|&id| is_input[table[id].span.source]);
        }
        let message = match &unused[..] {
            &[id] => return Ok(table.reference(id)),
            [] if table.named.is_empty() => {
                return Err(Diagnostic::error("the schema defines no type").into());
            }
            [] => "there is no main type: each type is used by another".to_owned(),
            several => format!("the main type could be any of {}", self.list(several)),
        };
        Err(Diagnostic::error(message)
            .help("pick one by name (`--type` in avroc), or add a `schema` line to the IDL")
            .into())
    }

    /// Lists the first few of these types for a message.
    pub(crate) fn list(&self, ids: &[NamedId]) -> String {
        quote_list(ids.iter().map(|&id| self.table[id].name.full()))
    }
}
