//! What a compiler gives: named types, and ways to pick or write them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::ir::{Kind, Message, NamedId, Table, Type};
use crate::load::{Linked, Mentions};
use crate::text::{quote, suggest};
use crate::{Diagnostic, Result, Schema, write};

/// An array of all types may be this many times as long as their definitions, or else this long.
const MAX_REPETITION: usize = 16;
const MIN_ROOM: usize = 1 << 20;

/// Schema files, linked and checked by a [`Compiler`](crate::Compiler).
#[derive(Clone)]
pub struct Compilation(pub(crate) Linked);

impl Compilation {
    /// Returns the warnings, which are about what was accepted although it is doubtful.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Returns every file that was read, imports included.
    pub fn files(&self) -> &[PathBuf] {
        &self.0.files
    }

    /// Returns each named type, in the order of definition.
    pub fn schemas(&self) -> impl ExactSizeIterator<Item = Schema> {
        self.0.table.ids().map(|id| self.named(id))
    }

    /// Returns the named type with this full name, or the only one with this simple name.
    ///
    /// # Errors
    ///
    /// If there is no such type. The error suggests a near name.
    pub fn schema(&self, full_name: &str) -> Result<Schema> {
        let table = &*self.0.table;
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
                        self.0.list(&table.ids().collect::<Vec<_>>())
                    )),
                    near => error.did_you_mean(near),
                }
            }
            (None, several) => {
                Diagnostic::error(format!("several types are called {}", quote(full_name)))
                    .help(format!("give one of the full names: {}", self.0.list(several)))
            }
        };
        Err(error.into())
    }

    /// Returns the schema that a single input stands for: the top-level type of an `.avsc` file,
    /// the `schema` line of IDL, or else the one type that no other uses.
    ///
    /// # Errors
    ///
    /// If no type, or more than one, fits that rule.
    pub fn main_schema(&self) -> Result<Schema> {
        Ok(Schema::new(Arc::clone(self.table()), self.0.main_type()?))
    }

    /// Returns what `avro-tools idl` prints, as indented JSON: the protocol of a single input, or
    /// its top-level schema, or else an array of all named types, each written out in full.
    ///
    /// Where that array would pass 1 MiB and repeat its types more than 16 times over, it defines
    /// each type once and then refers to it by name.
    pub fn to_json_pretty(&self) -> String {
        write::pretty(&match (&self.0.protocol, self.root()) {
            (Some(protocol), _) => write::protocol_json(&self.0.table, protocol),
            (None, Some(schema)) => schema.to_json(),
            (None, None) => self.all_types_json(),
        })
    }

    /// Returns an array of all named types. Each is written out in full, unless they share so much
    /// that this would take many times the text of defining each once.
    fn all_types_json(&self) -> String {
        let table = self.table();
        let all = Kind::Union(table.ids().map(|id| table.reference(id)).collect());
        let each_once = write::json(table, &all.into());
        let mut room = MIN_ROOM.max(MAX_REPETITION * each_once.len());
        let in_full = self.schemas().map(|schema| {
            let json = schema.to_json();
            room = room.checked_sub(json.len())?;
            Some(json)
        });
        in_full.collect::<Option<Vec<_>>>().map_or(each_once, |all| format!("[{}]", all.join(",")))
    }

    /// Returns all types as one IDL file with no imports, with the protocol or `schema` line of a
    /// single input.
    ///
    /// # Errors
    ///
    /// As for [`Schema::to_idl`], and if there is nothing to write.
    pub fn to_idl(&self) -> Result<String> {
        let types: Vec<_> = self.0.table.ids().collect();
        match (&self.0.protocol, self.root()) {
            (Some(protocol), _) => write::protocol_idl(&self.0.table, protocol, &types),
            (None, None) if types.is_empty() => {
                Err(Diagnostic::error("there is no named type to write as IDL").into())
            }
            (None, root) => {
                write::schema_idl(&self.0.table, root.as_ref().map(Schema::root_type), &types)
            }
        }
    }

    #[doc(hidden)]
    pub fn table(&self) -> &Arc<Table> {
        &self.0.table
    }

    /// Returns the position among the table's sources of each file that was asked for.
    #[doc(hidden)]
    pub fn input_sources(&self) -> impl Iterator<Item = usize> {
        self.0.inputs.iter().map(|input| input.source)
    }

    #[doc(hidden)]
    pub fn mentions(&self) -> &Mentions {
        &self.0.mentions
    }

    /// Returns the messages of the protocol of a single input.
    #[doc(hidden)]
    pub fn messages(&self) -> &[Message] {
        self.0.protocol.as_ref().map_or(&[], |protocol| &protocol.messages)
    }

    /// Returns each input whose top-level type has no name, such as a union.
    #[doc(hidden)]
    pub fn unnamed_roots(&self) -> impl Iterator<Item = (&Path, &Type)> {
        let roots =
            self.0.inputs.iter().filter_map(|input| Some((&*input.path, input.root.as_ref()?)));
        roots.filter(|(_, root)| !matches!(root.kind, Kind::Named(_)))
    }

    fn root(&self) -> Option<Schema> {
        Some(Schema::new(Arc::clone(self.table()), self.0.root()?.clone()))
    }

    fn named(&self, id: NamedId) -> Schema {
        Schema::new(Arc::clone(self.table()), self.table().reference(id))
    }
}

impl fmt::Debug for Compilation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let types: Vec<_> = self.0.table.named.iter().map(|named| named.name.full()).collect();
        f.debug_struct("Compilation")
            .field("files", &self.0.files)
            .field("types", &types)
            .finish_non_exhaustive()
    }
}
