//! What one text declares, uses and imports, and where. It needs no other file, and a text with
//! syntax errors has one too.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::extent::{Extent, Role};
use super::{Document, Format, Item, Reader, Uses, scan};
use crate::diagnostic::Report;
use crate::ir::{Definition, Field, Message, Name, Named, Source, Span, Type};
use crate::limits::Limits;

/// Its ranges are bytes of [`Source::text`].
#[derive(Debug, Default)]
pub struct Outline {
    pub is_idl: bool,
    pub has_syntax_error: bool,
    /// The namespace of IDL's `namespace` line, or of the protocol.
    pub namespace: String,
    /// In the order of the text, so each comes after its parent.
    pub declarations: Vec<Declaration>,
    pub references: Vec<Reference>,
    /// Each path, and the string that spells it.
    pub imports: Vec<(String, Range<usize>)>,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Protocol,
    Message,
    Record,
    Error,
    Enum,
    Fixed,
    Field,
    Symbol,
}

#[derive(Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    /// Without a namespace.
    pub name: String,
    /// Only a named type has one.
    pub full_name: Option<Name>,
    /// With its quotes or backticks.
    pub name_range: Range<usize>,
    pub range: Range<usize>,
    /// The position of the declaration around it.
    pub parent: Option<usize>,
    pub doc: Option<String>,
    /// In the words of IDL: a field's type, a message's response or the size of a fixed.
    pub detail: String,
    pub default: Option<Range<usize>>,
    pub aliases: Option<Aliases>,
}

/// The value of `aliases`, and each string in it.
#[derive(Debug)]
pub struct Aliases {
    pub range: Range<usize>,
    pub items: Vec<(String, Range<usize>)>,
}

/// A use of a named type.
#[derive(Debug)]
pub struct Reference {
    pub name: Name,
    /// Whether it has no namespace of its own, so that it may mean the null namespace's type.
    pub is_short: bool,
    pub range: Range<usize>,
}

impl Outline {
    /// Reads `source`, in the format that its name or else its first token suggests.
    pub fn new(source: &Source, limits: &Limits) -> Self {
        let (mut uses, mut report) = (Uses::default(), Report::default());
        let is_idl = Format::of(Path::new(&source.name)).is_idl(&source.text);
        let mut reader = Reader::new(source, 0, is_idl, limits, &mut uses, &mut report);
        reader.extents = Some(Vec::new());
        let has_syntax_error = reader.file().is_none() || reader.last_syntax_error.is_some();
        let mut extents = reader.extents.take().unwrap_or_default();
        let document = std::mem::take(&mut reader.document);
        drop(reader);

        let mut outline = Self { is_idl, has_syntax_error, ..Self::default() };
        let mut contents = Contents::new(&source.text, &document, &uses);
        extents.sort_by_key(|extent| (extent.whole.start, extent.name.start));
        for mut extent in extents {
            if extent.role == Role::Namespace {
                outline.namespace = source.text[range(extent.name)].replace('`', "");
            }
            if is_idl && !source.text[range(extent.whole)].ends_with(';') {
                // A rule that ends in an optional part takes in the blanks after it.
                let last = scan::tokens(&source.text[range(extent.whole)]).last();
                extent.whole.end = extent.whole.start + last.map_or(0, |(_, last)| last.end);
            }
            if let Some(declaration) = contents.declaration(extent) {
                outline.add(declaration);
            }
        }
        if let Some(protocol) = &document.protocol {
            outline.namespace = protocol.name.namespace().to_owned();
        }
        for item in &document.items {
            if let Item::Import(import) = item {
                outline.imports.push((import.path.clone(), range(import.span)));
            }
        }
        // To the linker, a definition in JSON is also a use.
        let references = uses.references.iter().filter(|it| !contents.types.contains_key(&it.span));
        outline.references.extend(references.map(|reference| Reference {
            name: reference.name.clone(),
            is_short: reference.is_short,
            range: range(reference.span),
        }));
        outline
    }

    fn add(&mut self, mut declaration: Declaration) {
        let mut parent = self.declarations.len().checked_sub(1);
        // In `int a, b;` both fields have the same range, and neither is inside the other.
        while let Some(outer) = parent.map(|index| &self.declarations[index])
            && (outer.range.end < declaration.range.end || outer.range == declaration.range)
        {
            parent = outer.parent;
        }
        declaration.parent = parent;
        self.declarations.push(declaration);
    }
}

fn range(span: Span) -> Range<usize> {
    span.start..span.end
}

/// The parts of a document, by the spans of their names.
struct Contents<'a> {
    text: &'a str,
    document: &'a Document,
    uses: &'a Uses,
    types: HashMap<Span, &'a Named>,
    fields: HashMap<Span, &'a Field>,
    /// Those that are still to come. The IR has no span for them.
    messages: std::vec::IntoIter<&'a Message>,
}

impl<'a> Contents<'a> {
    fn new(text: &'a str, document: &'a Document, uses: &'a Uses) -> Self {
        let (mut types, mut fields, mut messages) = (HashMap::new(), HashMap::new(), Vec::new());
        for item in &document.items {
            let own_fields = match item {
                Item::Named(named) => {
                    types.insert(named.span, named);
                    named.fields()
                }
                Item::Message(message) => {
                    messages.push(message);
                    &message.request
                }
                Item::Import(_) => continue,
            };
            fields.extend(own_fields.iter().map(|field| (field.span, field)));
        }
        Self { text, document, uses, types, fields, messages: messages.into_iter() }
    }

    fn declaration(&mut self, extent: Extent) -> Option<Declaration> {
        use DeclarationKind as Is;
        let (mut full_name, mut detail) = (None, String::new());
        let (kind, name, doc) = match extent.role {
            Role::Namespace => return None,
            Role::Protocol => {
                let protocol = self.document.protocol.as_ref()?;
                (Is::Protocol, protocol.name.simple(), protocol.doc.clone())
            }
            Role::Message => {
                let message = self.messages.next()?;
                detail = self.display(&message.response);
                (Is::Message, &*message.name, message.doc.clone())
            }
            Role::Type => {
                let named = *self.types.get(&extent.name)?;
                full_name = Some(named.name.clone());
                let kind = match named.definition {
                    Definition::Record { is_error: false, .. } => Is::Record,
                    Definition::Record { is_error: true, .. } => Is::Error,
                    Definition::Enum { .. } => Is::Enum,
                    Definition::Fixed { size } => {
                        detail = size.to_string();
                        Is::Fixed
                    }
                };
                (kind, named.name.simple(), named.doc.clone())
            }
            Role::Field => {
                let field = *self.fields.get(&extent.name)?;
                detail = self.display(&field.ty);
                (Is::Field, &*field.name, field.doc.clone())
            }
            Role::Symbol => {
                (Is::Symbol, self.text[range(extent.name)].trim_matches(['"', '`']), None)
            }
        };
        Some(Declaration {
            kind,
            name: name.to_owned(),
            full_name,
            name_range: range(extent.name),
            range: range(extent.whole),
            parent: None,
            doc,
            detail,
            default: self.uses.default_spans.get(&extent.name).copied().map(range),
            aliases: extent.aliases.map(|(list, items)| Aliases {
                range: range(list),
                items: items.into_iter().map(|(alias, span)| (alias, range(span))).collect(),
            }),
        })
    }

    fn display(&self, ty: &Type) -> String {
        ty.display(&|id| self.uses.references.get(id.0).map_or("?", |it| it.name.simple()))
    }
}
