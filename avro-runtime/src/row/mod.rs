//! Rows: the fast way to read and write data whose schema is known only at run time.
//!
//! A [`Row`] borrows its strings and bytes from the input, and reuses the memory of the rows before
//! it, so reading one allocates nothing. Look a [`Path`] up once, and then read it from each row.
//! To write, give [`from_fn`] a function that puts the fields in order.
//!
//! ```
//! use avro_runtime::logical::Date;
//! use avro_runtime::{Schema, row};
//!
//! let schema: Schema = "record Order { long id; string? note; date placed; }".parse()?;
//! let placed: Date = "2031-05-17".parse()?;
//!
//! let mut datum = Vec::new();
//! let order = row::from_fn(|fields| {
//!     fields.put(7_i64)?;
//!     fields.put("fragile")?;
//!     fields.put(placed)
//! });
//! order.encode(&schema, &mut datum)?;
//!
//! let reader = row::Reader::new(&schema);
//! let note = reader.path("note")?;
//! let order = reader.decode(&datum)?;
//! assert_eq!(order.get::<Option<&str>>(&note)?, Some("fragile"));
//! assert_eq!(order.get::<Date>("placed")?, placed);
//! # Ok::<(), avro_runtime::Error>(())
//! ```
//!
//! Rows come from files through [`file::RowReader`](crate::file::RowReader), and from Kafka through
//! [`message::RowDecoder`](crate::message::RowDecoder). For a datum that you keep or change, use a
//! [`Value`](crate::value::Value).

// A datum is read into cells,
mod cells;
mod decode;
mod reader;

// which are found and converted.
mod children;
mod display;
mod field;
mod get;
mod path;

// A datum is written value by value.
mod encode;
mod put;
mod write;

pub use cells::Row;
pub use children::{Entries, Items};
pub use encode::{FromFn, from_fn};
pub use field::{Content, Field};
pub use get::FromField;
pub use path::{Lookup, Path};
pub use put::ToField;
pub use reader::Reader;
pub use write::FieldWriter;
