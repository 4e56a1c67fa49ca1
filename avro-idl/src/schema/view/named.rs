//! Read-only views of records, enums and fixed types, and of fields.

use std::fmt;
use std::sync::Arc;

use super::{Type, property_methods};
use crate::ir::{self, Definition, Named, NamedId, Order, Table};
use crate::json::{Json, Properties};

/// A type with named fields, like a Rust struct.
///
/// A record may hold itself. A walk that enters records should keep the
/// [full names](Self::full_name) that it has seen, which are unique within a schema.
#[derive(Clone, Copy)]
pub struct Record<'s> {
    pub(in crate::schema) table: &'s Arc<Table>,
    pub(in crate::schema) id: NamedId,
}

/// A type whose values are symbols from a list.
#[derive(Clone, Copy)]
pub struct Enum<'s> {
    pub(super) named: &'s Named,
    pub(super) symbols: &'s [String],
    pub(super) default: Option<usize>,
}

/// A type whose values have a set number of bytes.
#[derive(Clone, Copy)]
pub struct Fixed<'s> {
    pub(super) named: &'s Named,
    pub(super) size: usize,
}

/// A field of a [`Record`].
#[derive(Clone, Copy)]
pub struct Field<'s> {
    pub(in crate::schema) table: &'s Arc<Table>,
    pub(in crate::schema) field: &'s ir::Field,
    position: usize,
}

/// Gives views what every named type has, from the definition that their `named` returns.
macro_rules! named_views {
    ($($view:ident),*) => {$(
        impl<'s> $view<'s> {
            /// Returns the name without its namespace, such as `Order`.
            pub fn name(self) -> &'s str {
                self.named().name.simple()
            }

            /// Returns the namespace, such as `com.shop`, if there is one.
            pub fn namespace(self) -> Option<&'s str> {
                Some(self.named().name.namespace()).filter(|namespace| !namespace.is_empty())
            }

            /// Returns the name with its namespace, such as `com.shop.Order`.
            pub fn full_name(self) -> &'s str {
                self.named().name.full()
            }

            /// Returns the documentation.
            pub fn doc(self) -> Option<&'s str> {
                self.named().doc.as_deref()
            }

            /// Returns the other full names that a writer's schema may have for this type.
            pub fn aliases(self) -> impl ExactSizeIterator<Item = &'s str> + Clone {
                self.named().aliases.iter().map(ir::Name::full)
            }

            property_methods!();

            fn property_list(self) -> &'s Properties {
                &self.named().properties
            }
        }

        /// Shows only the full name, since a type may hold itself.
        impl fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.full_name().fmt(f)
            }
        }
    )*};
}

named_views!(Record, Enum, Fixed);

impl<'s> Record<'s> {
    /// Returns the fields, in the order in which they are encoded.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field<'s>> + DoubleEndedIterator + Clone {
        let fields = self.named().fields().iter().enumerate();
        fields.map(move |(position, field)| Field { table: self.table, field, position })
    }

    /// Finds the field called `name`. Aliases don't count.
    pub fn field(self, name: &str) -> Option<Field<'s>> {
        self.fields().find(|field| field.name() == name)
    }

    /// Returns whether it is declared as an `error`, which a protocol's messages can throw.
    pub fn is_error(self) -> bool {
        matches!(self.named().definition, Definition::Record { is_error: true, .. })
    }

    pub(in crate::schema) fn named(self) -> &'s Named {
        &self.table[self.id]
    }
}

impl<'s> Enum<'s> {
    /// Returns the symbols. Data names a symbol by its position here.
    pub fn symbols(self) -> impl ExactSizeIterator<Item = &'s str> + DoubleEndedIterator + Clone {
        self.symbols.iter().map(String::as_str)
    }

    /// Returns the symbol that a reader takes in place of one that it doesn't know.
    pub fn default(self) -> Option<&'s str> {
        Some(&self.symbols[self.default?])
    }

    fn named(self) -> &'s Named {
        self.named
    }
}

impl<'s> Fixed<'s> {
    /// Returns how many bytes each value has.
    pub fn size(self) -> usize {
        self.size
    }

    fn named(self) -> &'s Named {
        self.named
    }
}

impl<'s> Field<'s> {
    /// Returns the field's name.
    pub fn name(self) -> &'s str {
        &self.field.name
    }

    /// Returns the field's type.
    pub fn ty(self) -> Type<'s> {
        Type { table: self.table, ty: &self.field.ty }
    }

    /// Returns the field's position in its record, counted from 0.
    pub fn position(self) -> usize {
        self.position
    }

    /// Returns the documentation.
    pub fn doc(self) -> Option<&'s str> {
        self.field.doc.as_deref()
    }

    /// Returns the value that a reader takes when the writer's record lacks this field.
    ///
    /// A default of `null` is `Some(&Json::Null)`. One that is no value of the field's type, as a
    /// file's header may have, is `None`.
    pub fn default(self) -> Option<&'s Json> {
        self.field.default.as_ref().and(self.field.default_json.as_ref())
    }

    /// Returns how the field counts when records are sorted.
    pub fn order(self) -> Order {
        self.field.order
    }

    /// Returns the other names that a writer's schema may have for this field.
    pub fn aliases(self) -> impl ExactSizeIterator<Item = &'s str> + Clone {
        self.field.aliases.iter().map(String::as_str)
    }

    property_methods!();

    fn property_list(self) -> &'s Properties {
        &self.field.properties
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Field");
        fields.field("name", &self.name()).field("ty", &self.ty()).finish_non_exhaustive()
    }
}
