use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{quote, quote_list};
use crate::ir::{Kind, NamedId, Protocol, Table, Type};
use crate::{Diagnostic, Result, Schema, suggest, write};

/// Schema files, linked and checked by a [`Compiler`](crate::Compiler).
#[derive(Clone)]
pub struct Compilation {
    table: Arc<Table>,
    inputs: Vec<Input>,
    /// The protocol of the only input, with the messages that it imports.
    protocol: Option<Protocol>,
    warnings: Vec<Diagnostic>,
    files: Vec<PathBuf>,
}

/// A file that was asked for, as opposed to an import.
#[derive(Clone)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    pub(crate) source: usize,
    pub(crate) root: Option<Type>,
}

impl Compilation {
    pub(crate) fn new(
        table: Table,
        inputs: Vec<Input>,
        protocol: Option<Protocol>,
        warnings: Vec<Diagnostic>,
        files: Vec<PathBuf>,
    ) -> Self {
        Self { table: Arc::new(table), inputs, protocol, warnings, files }
    }

    /// What was accepted although it is doubtful.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Every file that was read, imports included.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Each named type, in the order of definition.
    pub fn schemas(&self) -> impl ExactSizeIterator<Item = Schema> {
        self.table.ids().map(|id| self.named(id))
    }

    /// The named type with this full name, or the only one with this simple name.
    ///
    /// # Errors
    ///
    /// If there is no such type. The error suggests a near name.
    pub fn schema(&self, full_name: &str) -> Result<Schema> {
        let table = &*self.table;
        let exact = table.ids().find(|&id| table[id].name.full() == full_name);
        let simple: Vec<_> =
            table.ids().filter(|&id| table[id].name.simple() == full_name).collect();
        let error = match (exact, &simple[..]) {
            (Some(id), _) | (None, &[id]) => return Ok(self.named(id)),
            (None, []) => {
                let names =
                    table.named.iter().flat_map(|named| [named.name.full(), named.name.simple()]);
                let error = Diagnostic::error(format!("there is no type {}", quote(full_name)));
                match suggest(full_name, names) {
                    None => error.help(format!(
                        "the types are [{}]",
                        self.list(&table.ids().collect::<Vec<_>>())
                    )),
                    near => error.did_you_mean(near),
                }
            }
            (None, several) => {
                Diagnostic::error(format!("several types are called {}", quote(full_name)))
                    .help(format!("give one of the full names: {}", self.list(several)))
            }
        };
        Err(error.into())
    }

    /// The schema that a single input stands for: the top-level type of an `.avsc` file, the
    /// `schema` line of IDL, or else the one type that no other uses.
    ///
    /// # Errors
    ///
    /// If no type, or more than one, fits that rule.
    pub fn main_schema(&self) -> Result<Schema> {
        if let Some(schema) = self.root() {
            return Ok(schema);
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
            &[id] => return Ok(self.named(id)),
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

    /// What `avro-tools idl` prints, as indented JSON: the protocol of a single input, or its
    /// top-level schema, or else an array of all named types, each written out in full.
    pub fn to_json_pretty(&self) -> String {
        write::pretty(&match (&self.protocol, self.root()) {
            (Some(protocol), _) => write::protocol_json(&self.table, protocol),
            (None, Some(schema)) => schema.to_json(),
            (None, None) => format!(
                "[{}]",
                self.schemas().map(|schema| schema.to_json()).collect::<Vec<_>>().join(",")
            ),
        })
    }

    /// All types as one IDL file with no imports, with the protocol or `schema` line of a single input.
    ///
    /// # Errors
    ///
    /// As for [`Schema::to_idl`], and if there is nothing to write.
    pub fn to_idl(&self) -> Result<String> {
        let types: Vec<_> = self.table.ids().collect();
        match (&self.protocol, self.root()) {
            (Some(protocol), _) => write::protocol_idl(&self.table, protocol, &types),
            (None, None) if types.is_empty() => {
                Err(Diagnostic::error("there is no named type to write as IDL").into())
            }
            (None, root) => {
                write::schema_idl(&self.table, root.as_ref().map(Schema::root_type), &types)
            }
        }
    }

    #[doc(hidden)]
    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    /// Each input whose top-level type has no name, such as a union.
    #[doc(hidden)]
    pub fn unnamed_roots(&self) -> impl Iterator<Item = (&Path, &Type)> {
        let roots =
            self.inputs.iter().filter_map(|input| Some((&*input.path, input.root.as_ref()?)));
        roots.filter(|(_, root)| !matches!(root.kind, Kind::Named(_)))
    }

    fn root(&self) -> Option<Schema> {
        let [input] = &self.inputs[..] else { return None };
        Some(Schema::new(Arc::clone(&self.table), input.root.clone()?))
    }

    fn named(&self, id: NamedId) -> Schema {
        Schema::new(
            Arc::clone(&self.table),
            Type { span: self.table[id].span, ..Kind::Named(id).into() },
        )
    }

    fn list(&self, ids: &[NamedId]) -> String {
        quote_list(ids.iter().map(|&id| self.table[id].name.full()))
    }
}

impl fmt::Debug for Compilation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let types: Vec<_> = self.table.named.iter().map(|named| named.name.full()).collect();
        f.debug_struct("Compilation")
            .field("files", &self.files)
            .field("types", &types)
            .finish_non_exhaustive()
    }
}
