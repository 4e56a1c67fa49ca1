//! Registers the types that a schema imports under subjects of their own, and refers to them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use avro_idl::ir::{Kind, NamedId, Source, Span, Table, Type};
use serde_json::{Value as Json, json};

use super::address::in_context_of;
use super::http::not_a_registry;
use super::references::{MAX_REFERENCES, too_many};
use super::{Registration, Registry};
use crate::{Error, ErrorKind, Result, Schema};

/// A schema, or one of its imports, with only names for the imports that it uses.
struct Part {
    schema: Schema,
    uses: Vec<NamedId>,
}

impl Registry {
    /// Does what [`register`](Self::register) does, after registering each type that `schema`
    /// imports. The schema then refers to those, and does not repeat them.
    ///
    /// A named type is imported if it is defined in another file than the schema itself. For a Rust
    /// type, that is every named type inside it. Its subject is its full name, as in Confluent's
    /// clients, in the context of `subject`.
    ///
    /// # Errors
    /// Also if imported types contain each other, since neither could be registered first. Nothing
    /// is registered then. After any other failure, the imports before it stay registered.
    pub fn register_with_references(&self, subject: &str, schema: &Schema) -> Result<Registration> {
        let register = |subject: &str, body: &Json, is_import: bool| {
            let registered = self.register_body(subject, body)?;
            match registered.version {
                // Older registries tell the version only when they are asked for it.
                None if is_import => self.lookup_body(subject, body),
                _ => Ok(Some(registered)),
            }
        };
        let registered = send_in_order(subject, schema, register)?;
        registered.ok_or_else(|| not_a_registry("lacks a schema that was just registered"))
    }

    /// Finds what [`register_with_references`](Self::register_with_references) has registered.
    pub fn lookup_with_references(
        &self,
        subject: &str,
        schema: &Schema,
    ) -> Result<Option<Registration>> {
        send_in_order(subject, schema, |subject, body, _| self.lookup_body(subject, body))
    }
}

/// Returns the subject and the schema of each import, in the order in which they are registered.
#[doc(hidden)]
pub fn imports(subject: &str, schema: &Schema) -> Result<Vec<(String, Schema)>> {
    let (imports, _) = split(schema)?;
    Ok(imports.into_iter().map(|(_, part)| (part.subject(subject), part.schema)).collect())
}

/// Calls `send` with a subject, a request's body and whether that is an import: first for each
/// import, and then for the schema. It stops at the first that the registry does not have.
fn send_in_order(
    subject: &str,
    schema: &Schema,
    send: impl Fn(&str, &Json, bool) -> Result<Option<Registration>>,
) -> Result<Option<Registration>> {
    let (imports, root) = split(schema)?;
    let mut versions = HashMap::new();
    for (id, part) in imports {
        let Some(found) = send(&part.subject(subject), &part.body(&versions), true)? else {
            return Ok(None);
        };
        versions.insert(id, found.version.ok_or_else(|| not_a_registry("has no `version`"))?);
    }
    send(subject, &root.body(&versions), false)
}

/// Returns the imports, each after those that it uses, and the schema's own part.
fn split(schema: &Schema) -> Result<(Vec<(NamedId, Part)>, Part)> {
    let (table, root) = (schema.table(), schema.root_type());
    let home = file_of(table, root.named_id().map_or(root.span, |id| table[id].span));
    let is_own = |id: NamedId| {
        root.named_id() == Some(id) || (home.is_some() && file_of(table, table[id].span) == home)
    };
    let mut waiting = table.reachable(root);
    waiting.retain(|&id| !is_own(id));
    if waiting.len() > MAX_REFERENCES {
        return Err(too_many());
    }
    let import = |id| {
        let schema = Schema::new(Arc::clone(table), Kind::Named(id).into());
        (id, Part::new(schema, |inner| inner == id))
    };
    let mut waiting: Vec<_> = waiting.into_iter().map(import).collect();
    let (mut ordered, mut placed) = (Vec::new(), BTreeSet::new());
    while let Some((_, first)) = waiting.first() {
        let is_ready = |(_, part): &(_, Part)| part.uses.iter().all(|id| placed.contains(id));
        let Some(ready) = waiting.iter().position(is_ready) else {
            let why = format!(
                "`{}` can't be registered before the types that use it, since it leads back to \
                 one of them: register the schema without references",
                first.name().escape_debug()
            );
            return Err(Error::new(ErrorKind::Schema, why));
        };
        placed.insert(waiting[ready].0);
        ordered.push(waiting.remove(ready));
    }
    let mut root = Part::new(schema.clone(), is_own);
    // A client that parses the references as they are listed then meets no unknown name.
    let order: HashMap<_, _> = ordered.iter().map(|&(id, _)| id).zip(0..).collect();
    for part in ordered.iter_mut().map(|(_, part)| part).chain([&mut root]) {
        part.uses.sort_by_key(|id| order[id]);
    }
    Ok((ordered, root))
}

/// Returns the number of the text that `span` is in. A type that was built in code has none.
fn file_of(table: &Table, span: Span) -> Option<usize> {
    let source = table.sources.get(span.source).filter(|_| span != Span::default())?;
    (source.name != Source::BUILT).then_some(span.source)
}

impl Part {
    /// Makes the part that defines the types of `schema` that are its own, and names the others.
    fn new(schema: Schema, is_own: impl Fn(NamedId) -> bool) -> Self {
        let (mut seen, mut uses) = (BTreeSet::new(), Vec::new());
        let mut pending: Vec<&Type> = vec![schema.root_type()];
        while let Some(ty) = pending.pop() {
            ty.references(&mut |id| match (seen.insert(id), is_own(id)) {
                (false, _) => {}
                (true, false) => uses.push(id),
                (true, true) => {
                    let fields = schema.table()[id].fields().iter().rev();
                    pending.extend(fields.map(|field| &field.ty));
                }
            });
        }
        Self { schema, uses }
    }

    fn name(&self) -> &str {
        self.schema.full_name().unwrap_or_default()
    }

    fn subject(&self, holder: &str) -> String {
        in_context_of(holder, self.name())
    }

    fn body(&self, versions: &HashMap<NamedId, u32>) -> Json {
        let table = self.schema.table();
        let reference = |&id: &NamedId| {
            let name = table[id].name.full();
            json!({ "name": name, "subject": name, "version": versions[&id] })
        };
        let mut body = json!({ "schema": table.json_naming(self.schema.root_type(), &self.uses) });
        if !self.uses.is_empty() {
            body["references"] = self.uses.iter().map(reference).collect();
        }
        body
    }
}
