//! The intermediate representation that every format is read into.
//!
//! Named types live in one [`Table`] and refer to each other by [`NamedId`], so recursion and
//! references across files need no special case. A value is valid by construction: later stages
//! check nothing again.

mod literal;
mod name;
mod table;

pub use literal::Literal;
pub use name::Name;
pub use table::Table;

pub use crate::json::{Json, Properties};
pub use crate::logical::LogicalType as Logical;
use crate::logical::Underlying;
pub use crate::source::{Source, Span};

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

    /// If this is a union of null and one other type, returns the null's position and that type.
    pub fn as_nullable(&self) -> Option<(u8, &Self)> {
        let is_null = |ty: &Self| matches!(ty.kind, Kind::Null);
        match &self.kind {
            Kind::Union(branches) => match &branches[..] {
                [first, second] if is_null(first) && !is_null(second) => Some((0, second)),
                [first, second] if is_null(second) && !is_null(first) => Some((1, first)),
                _ => None,
            },
            _ => None,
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

    /// Returns the fields of a record, and none for an enum or a fixed.
    #[inline]
    pub fn fields(&self) -> &[Field] {
        match &self.definition {
            Definition::Record { fields, .. } => fields,
            _ => &[],
        }
    }

    pub(crate) fn fields_mut(&mut self) -> &mut [Field] {
        match &mut self.definition {
            Definition::Record { fields, .. } => fields,
            _ => &mut [],
        }
    }
}

#[derive(Clone, Debug)]
pub enum Definition {
    Record { fields: Vec<Field>, is_error: bool },
    Enum { symbols: Vec<String>, default: Option<usize> },
    Fixed { size: usize },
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
