//! Schemas as data.
//!
//! # Walking a schema
//!
//! [`Schema::root`] gives a view of the top-level type. Views are `Copy`, and borrow from the
//! schema.
//!
//! ```
//! use avro_idl::schema::{Kind, Schema};
//!
//! let schema: Schema = "record Order { long @field-id(1) id; string? note; }".parse()?;
//! if let Kind::Record(record) = schema.root().kind() {
//!     for field in record.fields() {
//!         let id = field.property("field-id").map(|json| json.to_string());
//!         println!("{} {:?} {id:?}", field.name(), field.ty().kind());
//!     }
//! }
//! # Ok::<(), avro_idl::Error>(())
//! ```
//!
//! # Building a schema
//!
//! The builders make a schema with no text, and check it by the rules for a parsed one. A record
//! holds itself by its name.
//!
//! ```
//! use avro_idl::schema::{FieldBuilder, Json, LogicalType, RecordBuilder, TypeBuilder};
//!
//! let schema = RecordBuilder::new("shop.Order")
//!     .field(FieldBuilder::new("id", TypeBuilder::long()).property("field-id", 1))
//!     .field(FieldBuilder::new("total", LogicalType::Decimal { precision: 9, scale: 2 }))
//!     .field(FieldBuilder::new("previous", TypeBuilder::named("Order").nullable()).default(Json::Null))
//!     .build()?;
//!
//! let text = "record shop.Order { long @field-id(1) id; decimal(9, 2) total; Order? previous = null; }";
//! assert_eq!(schema, text.parse()?);
//! # Ok::<(), avro_idl::Error>(())
//! ```
//!
//! # Changing and comparing
//!
//! A schema never changes, but it can make a changed copy of itself.
//!
//! | to | use |
//! | --- | --- |
//! | add a field to the top-level record | [`Schema::with_field`] |
//! | keep only some fields, at any depth | [`Schema::project`] |
//! | change a nested record | [`RecordBuilder::from`](RecordBuilder) and [`SchemaBuilder::define`] |
//! | put one schema inside another | `&schema`, wherever a builder takes a type |
//! | ask whether two schemas are the same | [`Schema::is_same`] and [`Schema::difference`] |

mod build;
mod handle;
mod project;
mod view;

pub use build::{
    EnumBuilder, FieldBuilder, FixedBuilder, RecordBuilder, SchemaBuilder, TypeBuilder,
};
#[doc(hidden)]
pub use handle::Attachment;
pub use handle::Schema;
pub use view::{Enum, Field, Fixed, Kind, Record, Type, Union};

pub use crate::ir::Order;
pub use crate::json::Json;
pub use crate::logical::LogicalType;
pub use crate::same::{Difference, Sameness};
