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

mod handle;
mod view;
mod view_named;

pub use handle::Schema;
pub use view::{Kind, Type, Union};
pub use view_named::{Enum, Field, Fixed, Record};

pub use crate::ir::Order;
pub use crate::json::Json;
pub use crate::logical::LogicalType;
