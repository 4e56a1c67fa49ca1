//! The builder of a whole schema, and the short ways to call it.

use super::lower::lower;
use super::named::{EnumBuilder, FieldBuilder, FixedBuilder, RecordBuilder};
use super::types::TypeBuilder;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::load::{Loader, NoFiles};
use crate::schema::handle::Schema;
use crate::schema::view::Kind;
use crate::text::quote;

/// A schema that is being built: its top-level type, and definitions that lie apart from that.
///
/// Most schemas need only the `build` of a [`RecordBuilder`] or a [`TypeBuilder`]. This one also
/// sets limits, and can change a record deep inside an existing schema:
///
/// ```
/// use avro_idl::schema::{FieldBuilder, Kind, RecordBuilder, Schema, SchemaBuilder, TypeBuilder};
///
/// let old: Schema = "record Order { Address to; } record Address { string city; }".parse()?;
/// let Kind::Record(order) = old.root().kind() else { unreachable!() };
/// let Kind::Record(address) = order.field("to").unwrap().ty().kind() else { unreachable!() };
///
/// let zip = FieldBuilder::new("zip", TypeBuilder::string()).default("");
/// let new = SchemaBuilder::new(&old).define(RecordBuilder::from(address).field(zip)).build()?;
/// assert!(new.to_idl()?.contains(r#"string zip = "";"#));
/// # Ok::<(), avro_idl::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SchemaBuilder {
    root: TypeBuilder,
    definitions: Vec<TypeBuilder>,
    limits: Limits,
    lenient: bool,
}

impl SchemaBuilder {
    /// Starts a schema with this top-level type, and the default limits.
    pub fn new(root: impl Into<TypeBuilder>) -> Self {
        Self { root: root.into(), definitions: Vec::new(), limits: Limits::DEFAULT, lenient: false }
    }

    /// Adds a record, an enum or a fixed for [`TypeBuilder::named`] to refer to, or the changed copy
    /// of a record. Unless it is used, it is no part of the schema.
    pub fn define(mut self, definition: impl Into<TypeBuilder>) -> Self {
        self.definitions.push(definition.into());
        self
    }

    /// Sets the limits on the nesting of the schema and of its defaults.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Lets every fault pass that leaves data decodable, such as a name with a space in it.
    pub fn lenient(self, lenient: bool) -> Self {
        Self { lenient, ..self }
    }

    /// Checks the schema by the rules for a parsed one.
    ///
    /// # Errors
    ///
    /// Reports all faults together, each with the type or the field that has it.
    pub fn build(&self) -> Result<Schema> {
        let mut loader = Loader::new(&NoFiles, &[], &self.limits, self.lenient);
        lower(&mut loader, &self.root, &self.definitions);
        Schema::from_loader(loader)
    }
}

macro_rules! build_method {
    ($($builder:ident),*) => {$(
        impl $builder {
            /// Makes a schema of this type.
            ///
            /// # Errors
            ///
            /// As for [`SchemaBuilder::build`].
            pub fn build(self) -> Result<Schema> {
                SchemaBuilder::new(self).build()
            }
        }
    )*};
}

build_method!(TypeBuilder, RecordBuilder, EnumBuilder, FixedBuilder);

impl Schema {
    /// Returns a copy whose top-level record has one more field, at its end. For any other change,
    /// see [`SchemaBuilder`].
    ///
    /// # Errors
    ///
    /// If the top-level type is no record, or the field is not valid in it.
    pub fn with_field(&self, field: FieldBuilder) -> Result<Self> {
        let Kind::Record(record) = self.root().kind() else {
            let ty = quote(&self.root().to_string());
            return Err(
                Diagnostic::error(format!("only a record has fields, and {ty} is none")).into()
            );
        };
        RecordBuilder::from(record).field(field).build()
    }
}
