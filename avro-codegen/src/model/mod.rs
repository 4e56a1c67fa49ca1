//! The Rust model: which items a set of schemas becomes, what they are called and what they hold.

mod boxing;
mod chosen;
mod holds;
mod leaf;
mod lower;
mod names;
mod traits;

use std::collections::BTreeMap;
use std::iter;

use avro_idl::ir::{self, Literal, Table};
pub(crate) use leaf::{Leaf, Values};
pub(crate) use names::Module;
use proc_macro2::TokenStream;
pub(crate) use traits::Traits;

pub(crate) struct Model<'t> {
    pub(crate) table: &'t Table,
    pub(crate) items: Vec<Item<'t>>,
    /// For each named type, the Rust type that has its schema: an item or an extern type.
    pub(crate) named: Vec<Ty>,
    /// By their paths.
    pub(crate) modules: BTreeMap<Vec<String>, Module>,
    /// Whether the schemas gave warnings, and so may be valid only for a lenient reader.
    pub(crate) is_doubtful: bool,
}

/// A struct or an enum.
pub(crate) struct Item<'t> {
    pub(crate) module: Vec<String>,
    pub(crate) name: String,
    /// The name of its borrowing twin, if it has one.
    pub(crate) twin: Option<String>,
    /// The name of its builder, if it has one.
    pub(crate) builder: Option<String>,
    /// What options are matched against: a full name, or for a union that of its field.
    pub(crate) path: String,
    pub(crate) avro: ir::Type,
    pub(crate) body: Body<'t>,
    pub(crate) traits: Traits,
}

pub(crate) enum Body<'t> {
    Record(Vec<Field<'t>>),
    /// The variant for each symbol.
    Enum(Vec<String>),
    /// A fixed, or the unnamed top-level type of a file.
    Newtype(Ty),
    Union(Vec<Variant>),
}

pub(crate) struct Field<'t> {
    pub(crate) name: String,
    pub(crate) ty: Ty,
    pub(crate) avro: &'t ir::Field,
}

pub(crate) struct Variant {
    pub(crate) name: String,
    /// `None` for null.
    pub(crate) ty: Option<Ty>,
    pub(crate) branch_name: String,
}

/// A Rust type, which also tells its marker.
#[derive(Clone)]
pub(crate) enum Ty {
    Leaf(Leaf),
    String,
    Bytes {
        is_shared: bool,
    },
    Array(Box<Ty>),
    Map {
        values: Box<Ty>,
        is_ordered: bool,
    },
    Optional {
        value: Box<Ty>,
        null: usize,
    },
    Boxed(Box<Ty>),
    /// A type of the user's, which is written and read as the `usual` one is.
    Custom {
        rust: TokenStream,
        usual: Box<Ty>,
    },
    /// A position in [`Model::items`].
    Item(usize),
}

impl Model<'_> {
    /// How deep the deepest type or default is nested.
    pub(crate) fn depth(&self) -> usize {
        let types = self.items.iter().flat_map(|item| item.body.types());
        let types = types.map(|ty| iter::successors(Some(ty), |ty| ty.usual().inner()).count());
        let fields = self.table.named.iter().flat_map(|named| named.fields());
        let defaults = fields.filter_map(|field| field.default.as_ref()).map(literal_depth);
        types.chain(defaults).max().unwrap_or(0)
    }
}

fn literal_depth(literal: &Literal) -> usize {
    let inner = match literal {
        Literal::Array(values) | Literal::Record(values) => values.iter().map(literal_depth).max(),
        Literal::Map(entries) => entries.iter().map(|(_, value)| literal_depth(value)).max(),
        Literal::Branch(_, value) => Some(literal_depth(value)),
        _ => None,
    };
    1 + inner.unwrap_or(0)
}

impl Ty {
    /// The type inside a collection, an option or a box.
    pub(crate) fn inner(&self) -> Option<&Self> {
        match self {
            Self::Array(inner)
            | Self::Map { values: inner, .. }
            | Self::Optional { value: inner, .. }
            | Self::Boxed(inner) => Some(inner),
            _ => None,
        }
    }

    /// The type that this would be, had the user chosen none.
    fn usual(&self) -> &Self {
        match self {
            Self::Custom { usual, .. } => usual.usual(),
            _ => self,
        }
    }

    /// The item at the bottom of this type.
    fn item(&self) -> Option<usize> {
        match self {
            Self::Item(item) => Some(*item),
            _ => self.inner()?.item(),
        }
    }
}

impl Body<'_> {
    fn types(&self) -> Vec<&Ty> {
        match self {
            Self::Record(fields) => fields.iter().map(|field| &field.ty).collect(),
            Self::Enum(_) => Vec::new(),
            Self::Newtype(ty) => vec![ty],
            Self::Union(variants) => variants.iter().filter_map(|v| v.ty.as_ref()).collect(),
        }
    }
}
