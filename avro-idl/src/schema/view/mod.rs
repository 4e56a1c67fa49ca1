//! Read-only views of the types of a schema.

mod named;

use std::fmt;
use std::sync::Arc;

pub use named::{Enum, Field, Fixed, Record};

use super::handle::Schema;
use crate::ir::{self, Definition, Table};
use crate::json::{Json, Properties};
use crate::logical::LogicalType;

/// A type at one place in a schema: the root, a field, the items of an array, or a branch.
///
/// It displays as in IDL, with a named type as its full name: `array<shop.Item>`.
#[derive(Clone, Copy)]
pub struct Type<'s> {
    pub(super) table: &'s Arc<Table>,
    pub(super) ty: &'s ir::Type,
}

/// Which of Avro's types a [`Type`] is, with a view of what is inside.
///
/// A logical type has the kind of its underlying type: see [`Type::logical_type`].
#[derive(Clone, Copy, Debug)]
pub enum Kind<'s> {
    /// No value.
    Null,
    /// `true` or `false`.
    Boolean,
    /// A signed integer of 32 bits.
    Int,
    /// A signed integer of 64 bits.
    Long,
    /// A floating-point number of 32 bits.
    Float,
    /// A floating-point number of 64 bits.
    Double,
    /// Any number of bytes.
    Bytes,
    /// Text in UTF-8.
    String,
    /// Any number of items of this type.
    Array(Type<'s>),
    /// Strings as keys, with values of this type.
    Map(Type<'s>),
    /// A value of one of several types.
    Union(Union<'s>),
    /// Named fields, like a Rust struct.
    Record(Record<'s>),
    /// One of several symbols, like a Rust enum with no data.
    Enum(Enum<'s>),
    /// A set number of bytes.
    Fixed(Fixed<'s>),
}

impl Schema {
    /// Returns a view of the top-level type, from which a [walk](crate::schema) starts.
    pub fn root(&self) -> Type<'_> {
        Type { table: self.table(), ty: self.root_type() }
    }
}

/// Gives a view the methods for its custom properties, which its `property_list` returns.
macro_rules! property_methods {
    () => {
        /// Returns the custom property `key`.
        pub fn property(self, key: &str) -> Option<&'s Json> {
            $crate::json::member(self.property_list(), key)
        }

        /// Returns the custom properties, in the schema's order. They are the keys that the
        /// specification gives no meaning to, and those that spell a logical type.
        pub fn properties(self) -> impl ExactSizeIterator<Item = (&'s str, &'s Json)> + Clone {
            self.property_list().iter().map(|(key, value)| (key.as_str(), value))
        }
    };
}

use property_methods;

impl<'s> Type<'s> {
    /// Returns which type this is, to match on.
    pub fn kind(self) -> Kind<'s> {
        let table = self.table;
        match &self.ty.kind {
            ir::Kind::Null => Kind::Null,
            ir::Kind::Boolean => Kind::Boolean,
            ir::Kind::Int => Kind::Int,
            ir::Kind::Long => Kind::Long,
            ir::Kind::Float => Kind::Float,
            ir::Kind::Double => Kind::Double,
            ir::Kind::Bytes => Kind::Bytes,
            ir::Kind::String => Kind::String,
            ir::Kind::Array(ty) => Kind::Array(Self { table, ty }),
            ir::Kind::Map(ty) => Kind::Map(Self { table, ty }),
            ir::Kind::Union(branches) => Kind::Union(Union { table, branches }),
            &ir::Kind::Named(id) => match &table[id].definition {
                Definition::Record { .. } => Kind::Record(Record { table, id }),
                Definition::Enum { symbols, default } => {
                    Kind::Enum(Enum { named: &table[id], symbols, default: *default })
                }
                &Definition::Fixed { size } => Kind::Fixed(Fixed { named: &table[id], size }),
            },
        }
    }

    /// Returns the logical type, if the schema names one of the specification's and it is valid
    /// here. The name of any other is in the property `logicalType`.
    pub fn logical_type(self) -> Option<LogicalType> {
        self.table.logical(self.ty)
    }

    /// Returns the full name of a record, an enum or a fixed, and for any other type its word in
    /// the specification, such as `long` or `array`. No two branches of a union share it.
    pub fn type_name(self) -> &'s str {
        self.table.branch_name(self.ty)
    }

    property_methods!();

    /// Returns a schema that has this type as its root. The named types are shared, not copied.
    pub fn to_schema(self) -> Schema {
        Schema::new(Arc::clone(self.table), self.ty.clone())
    }

    /// Returns the node of the IR that this is a view of.
    #[doc(hidden)]
    pub fn ir(self) -> &'s ir::Type {
        self.ty
    }

    fn property_list(self) -> &'s Properties {
        match self.ty.kind {
            ir::Kind::Named(id) => &self.table[id].properties,
            _ => &self.ty.properties,
        }
    }
}

/// A type whose values are of one of several types, its branches.
#[derive(Clone, Copy)]
pub struct Union<'s> {
    table: &'s Arc<Table>,
    branches: &'s [ir::Type],
}

impl<'s> Union<'s> {
    /// Returns the branches. Data names a branch by its position here.
    pub fn branches(self) -> impl ExactSizeIterator<Item = Type<'s>> + DoubleEndedIterator + Clone {
        self.branches.iter().map(move |ty| Type { table: self.table, ty })
    }

    /// Returns the position of the branch `null`.
    pub fn null_position(self) -> Option<usize> {
        self.branches.iter().position(|ty| matches!(ty.kind, ir::Kind::Null))
    }

    /// Returns `T` if the union is of `null` and `T` alone, which is Avro's `Option<T>`.
    pub fn optional(self) -> Option<Type<'s>> {
        let null = self.null_position().filter(|_| self.branches.len() == 2)?;
        self.branches().nth(1 - null)
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.table.display(self.ty))
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Union<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.branches()).finish()
    }
}
