//! Writes any [`Serialize`] type with a given schema, and reads any [`Deserialize`] type.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize, Debug, PartialEq)]
//! struct Order<'a> {
//!     id: u64,
//!     note: Option<&'a str>,
//! }
//!
//! let schema = "record Order { long id; string? note; }".parse()?;
//! let order = Order { id: 7, note: Some("fragile") };
//! let bytes = avro_runtime::serde::to_vec(&order, &schema)?;
//! assert_eq!(avro_runtime::serde::from_slice::<Order>(&bytes, &schema)?, order);
//! # Ok::<(), avro_runtime::Error>(())
//! ```
//!
//! A [`Reader`] also reads data of an older schema, and with a [`Writer`] it serves files and
//! messages. The manual's page on serde says how serde's data model meets Avro's types.

mod bindings;
mod de;
mod names;
mod reader;
mod ser;
mod tuples;
mod writer;

use std::fmt::Display;

use ::serde::{Deserialize, Serialize};
pub use reader::Reader;
pub use writer::Writer;

use crate::datum::Input;
use crate::program::{Layout, Program};
use crate::{Error, ErrorKind, Limits, Result, Schema};

/// Writes `value` as a datum of `schema`, in a new vector.
///
/// # Errors
/// If the value does not fit the schema, or fits two branches of a union equally well.
pub fn to_vec<T: Serialize + ?Sized>(value: &T, schema: &Schema) -> Result<Vec<u8>> {
    let (layout, mut buffer) = (Layout::of(schema), Vec::new());
    writer::append(value, layout, bindings::Bindings::of(layout), &Limits::DEFAULT, &mut buffer)?;
    Ok(buffer)
}

/// Reads a datum that was written with `schema`. Strings and bytes may borrow from it.
///
/// # Errors
/// If the bytes are not exactly one datum of the schema, or `T` can't hold it.
pub fn from_slice<'de, T: Deserialize<'de>>(datum: &'de [u8], schema: &Schema) -> Result<T> {
    let program = Program::of(schema);
    Input::Slice(datum).decode(&program.layout.root_name, &Limits::DEFAULT, true, |input| {
        de::datum(program, bindings::Bindings::of(&program.layout), input)
    })
}

impl ::serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::InvalidValue, message)
    }
}

impl ::serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        // serde quotes the data, which may be long and may hold anything.
        Self::new(ErrorKind::InvalidValue, avro_idl::printable(&shortened(message.to_string())))
    }
}

fn shortened(mut text: String) -> String {
    if let Some((cut, _)) = text.char_indices().nth(500) {
        text.replace_range(cut.., "...");
    }
    text
}
