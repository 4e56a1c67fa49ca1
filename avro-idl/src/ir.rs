//! The intermediate representation that every format is read into.
//!
//! Named types live in one [`Table`] and refer to each other by [`NamedId`], so recursion and
//! references across files need no special case. A value is valid by construction: later stages
//! check nothing again.

use std::ops::Index;

pub use crate::json::{Json, Properties};
pub use crate::logical::LogicalType as Logical;
use crate::logical::Underlying;
use crate::source::Location;
pub use crate::source::{Source, Span};

/// The named types of a compilation, in the order of their definition, and the texts they are from.
#[derive(Debug, Default)]
pub struct Table {
    pub named: Vec<Named>,
    pub sources: Vec<Source>,
}

impl Table {
    pub fn ids(&self) -> impl ExactSizeIterator<Item = NamedId> + use<> {
        (0..self.named.len()).map(NamedId)
    }

    /// The named types that `root` needs, in the order of their definition.
    pub fn reachable(&self, root: &Type) -> Vec<NamedId> {
        let mut found = std::collections::BTreeSet::new();
        let mut pending = vec![root];
        while let Some(ty) = pending.pop() {
            ty.references(&mut |id| {
                if found.insert(id) {
                    pending.extend(self[id].fields().iter().map(|field| &field.ty));
                }
            });
        }
        found.into_iter().collect()
    }

    /// Returns a use of the named type `id`, placed at its definition.
    pub(crate) fn reference(&self, id: NamedId) -> Type {
        Type { span: self[id].span, ..Kind::Named(id).into() }
    }

    /// The logical type of `ty`, which for a fixed is part of its definition.
    pub fn logical(&self, ty: &Type) -> Option<Logical> {
        match ty.kind {
            Kind::Named(id) => self[id].logical,
            _ => ty.logical,
        }
    }

    /// Whether a datum of `ty` takes no bytes, so that the input's size puts no bound on a count.
    pub fn is_empty(&self, ty: &Type) -> bool {
        match ty.kind {
            Kind::Null => true,
            Kind::Named(id) => self[id].is_empty,
            _ => false,
        }
    }

    /// What tells `ty` from the other branches of a union: a full name, or `int`, `array`, ...
    pub fn branch_name<'a>(&'a self, ty: &Type) -> &'a str {
        match ty.kind {
            Kind::Null => "null",
            Kind::Boolean => "boolean",
            Kind::Int => "int",
            Kind::Long => "long",
            Kind::Float => "float",
            Kind::Double => "double",
            Kind::Bytes => "bytes",
            Kind::String => "string",
            Kind::Array(_) => "array",
            Kind::Map(_) => "map",
            Kind::Union(_) => "union",
            Kind::Named(id) => self[id].name.full(),
        }
    }

    /// `ty` in a few words of IDL, for messages: `array<union { null, timestamp-millis }>`.
    pub fn display(&self, ty: &Type) -> String {
        match (&ty.kind, ty.logical) {
            (Kind::Array(items), _) => format!("array<{}>", self.display(items)),
            (Kind::Map(values), _) => format!("map<{}>", self.display(values)),
            (Kind::Union(branches), _) => {
                let branches: Vec<_> = branches.iter().map(|ty| self.display(ty)).collect();
                format!("union {{ {} }}", branches.join(", "))
            }
            (_, Some(logical)) => logical.to_string(),
            (_, None) => self.branch_name(ty).to_owned(),
        }
    }

    /// The file, line and column of `span`, unless it is of a type that has no text.
    pub fn location(&self, span: Span) -> Option<Location> {
        Some(self.source(span)?.location(span.start))
    }

    pub(crate) fn source(&self, span: Span) -> Option<&Source> {
        self.sources.get(span.source).filter(|_| span != Span::default())
    }
}

impl Index<NamedId> for Table {
    type Output = Named;

    #[inline]
    fn index(&self, id: NamedId) -> &Named {
        &self.named[id.0]
    }
}

/// A position in [`Table::named`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NamedId(pub usize);

/// A type where it is used: of a field, of an array's items, as a branch.
#[derive(Clone, Debug)]
pub struct Type {
    pub kind: Kind,
    /// Known and valid, or else `None`. Always `None` on a reference: see [`Table::logical`].
    pub logical: Option<Logical>,
    pub properties: Properties,
    pub span: Span,
}

impl Type {
    /// Returns the logical type that its properties spell, if that is valid.
    pub(crate) fn spelt_logical(&self) -> Option<Logical> {
        Logical::from_properties(&self.properties, self.underlying()?)
    }

    /// Returns what it is to a logical type, if it is a primitive that can have one.
    pub(crate) fn underlying(&self) -> Option<Underlying> {
        match self.kind {
            Kind::Int => Some(Underlying::Int),
            Kind::Long => Some(Underlying::Long),
            Kind::Bytes => Some(Underlying::Bytes),
            Kind::String => Some(Underlying::String),
            _ => None,
        }
    }

    /// Returns the named type that this is a use of.
    pub fn named_id(&self) -> Option<NamedId> {
        if let Kind::Named(id) = self.kind { Some(id) } else { None }
    }

    /// Returns the branches of a union, or else this type alone.
    pub fn branches(&self) -> &[Self] {
        match &self.kind {
            Kind::Union(branches) => branches,
            _ => std::slice::from_ref(self),
        }
    }

    /// Calls `visit` for each named type that this type mentions, without entering any.
    pub fn references(&self, visit: &mut impl FnMut(NamedId)) {
        match &self.kind {
            Kind::Array(inner) | Kind::Map(inner) => inner.references(visit),
            Kind::Union(branches) => branches.iter().for_each(|ty| ty.references(visit)),
            Kind::Named(id) => visit(*id),
            _ => {}
        }
    }
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kind, logical: None, properties: Vec::new(), span: Span::default() }
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Array(Box<Type>),
    Map(Box<Type>),
    Union(Vec<Type>),
    Named(NamedId),
}

impl Kind {
    /// Returns the primitive that `ty` is, or `None` for a fixed.
    pub(crate) fn of_underlying(ty: Underlying) -> Option<Self> {
        match ty {
            Underlying::Int => Some(Self::Int),
            Underlying::Long => Some(Self::Long),
            Underlying::Bytes => Some(Self::Bytes),
            Underlying::String => Some(Self::String),
            Underlying::Fixed(_) | Underlying::AnyFixed => None,
        }
    }
}

/// A record, an enum or a fixed.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: Name,
    pub definition: Definition,
    pub doc: Option<String>,
    pub aliases: Vec<Name>,
    /// Known and valid, or else `None`. Only a fixed has one.
    pub logical: Option<Logical>,
    pub properties: Properties,
    /// Whether a datum takes no bytes: a fixed of size 0, or a record of only such types and nulls.
    pub is_empty: bool,
    /// Where the definition gives the name.
    pub span: Span,
}

impl Named {
    /// Returns the logical type that its properties spell, if that is valid.
    pub(crate) fn spelt_logical(&self) -> Option<Logical> {
        Logical::from_properties(&self.properties, self.underlying()?)
    }

    /// Returns what it is to a logical type, if it is a fixed.
    pub(crate) fn underlying(&self) -> Option<Underlying> {
        match self.definition {
            Definition::Fixed { size } => Some(Underlying::Fixed(size)),
            _ => None,
        }
    }

    /// The fields of a record, and none for an enum or a fixed.
    #[inline]
    pub fn fields(&self) -> &[Field] {
        match &self.definition {
            Definition::Record { fields, .. } => fields,
            _ => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub enum Definition {
    Record { fields: Vec<Field>, is_error: bool },
    Enum { symbols: Vec<String>, default: Option<usize> },
    Fixed { size: usize },
}

/// A full name, such as `org.example.Person`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(String);

impl Name {
    /// Applies the specification's rule: a dot in `name` overrides `namespace`, which may be empty.
    pub fn new(name: &str, namespace: &str) -> Self {
        Self(match name.rsplit_once('.').unwrap_or((namespace, name)) {
            ("", simple) => simple.to_owned(),
            (namespace, simple) => format!("{namespace}.{simple}"),
        })
    }

    pub fn full(&self) -> &str {
        &self.0
    }

    pub fn simple(&self) -> &str {
        self.0.rsplit_once('.').map_or(&self.0, |(_, simple)| simple)
    }

    /// Empty for the null namespace.
    pub fn namespace(&self) -> &str {
        self.0.rsplit_once('.').map_or("", |(namespace, _)| namespace)
    }
}

/// A field of a record, or a parameter of a message.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub doc: Option<String>,
    /// The default as the schema spells it, kept for output even if it is of no use.
    pub default_json: Option<Json>,
    /// The default, if there is one and it is a value of the field's type.
    pub default: Option<Literal>,
    pub order: Order,
    pub aliases: Vec<String>,
    pub properties: Properties,
    /// Where the definition gives the name.
    pub span: Span,
}

/// How a field counts when records are sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Smaller values come first.
    #[default]
    Ascending,
    /// Larger values come first.
    Descending,
    /// The field plays no part.
    Ignore,
}

/// A default value. It has the shape of its type, with logical types as their underlying type.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Bytes(Vec<u8>),
    String(String),
    Fixed(Vec<u8>),
    Symbol(usize),
    Array(Vec<Literal>),
    Map(Vec<(String, Literal)>),
    /// One value for each field, in the record's order.
    Record(Vec<Literal>),
    Branch(usize, Box<Literal>),
}

/// An RPC interface. It is kept for output; no code is generated for its messages.
#[derive(Clone, Debug)]
pub struct Protocol {
    pub name: Name,
    pub doc: Option<String>,
    pub properties: Properties,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub name: String,
    pub doc: Option<String>,
    pub properties: Properties,
    pub request: Vec<Field>,
    pub response: Type,
    pub errors: Vec<Type>,
    pub one_way: bool,
}
