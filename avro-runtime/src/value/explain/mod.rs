//! Says what each byte of a datum or of a container file is for.
//!
//! ```
//! use avro_runtime::Limits;
//! use avro_runtime::value::explain;
//!
//! let schema = r#"["null", "string"]"#.parse()?;
//! let mut lines = Vec::new();
//! explain::datum(b"\x02\x04hi", &schema, &Limits::DEFAULT, |span| {
//!     lines.push(format!("{} {}", span.offset, span.meaning));
//!     Ok(())
//! })?;
//! assert_eq!(lines, ["0 branch 1, string", "1 length 2", "2 \"hi\""]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod datum;
pub(crate) mod labels;

use std::io;

use labels::Labels;

use super::Reader;
// This is its public path. Nothing in this module uses it.
pub use crate::file::explain::file;
use crate::{Limits, Result, Schema};

/// Some bytes, and what they are. Its texts are safe to show in a terminal.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Span<'a> {
    /// Where the bytes start in the input, or in their block if they are decompressed.
    pub offset: u64,
    /// The bytes. A `null` has none.
    pub bytes: &'a [u8],
    /// What they belong to, such as `header`, `block 2` or `Order.lines[3].sku`. May be empty.
    pub path: &'a str,
    /// What they say, such as `length 5` or a value. A long value is cut short.
    pub meaning: &'a str,
    /// Whether the bytes are what a block's codec gave, and so are not in the input as they are.
    pub is_decompressed: bool,
    /// Whether this is where the input goes wrong. If so it is the last span, it has the first
    /// bytes that could not be explained, and its meaning is the error.
    pub is_fault: bool,
}

/// Shows `visit` each part of a datum of `schema`, in order.
///
/// # Errors
/// The datum's fault, once `visit` has seen it, or an error of `visit`'s own.
pub fn datum(
    datum: &[u8],
    schema: &Schema,
    limits: &Limits,
    mut visit: impl FnMut(Span<'_>) -> io::Result<()>,
) -> Result<()> {
    let mut labels = Labels::new(datum, 0, &mut visit);
    let Reader(reader) = Reader::with_limits(schema, *limits);
    labels.set_path(reader.name());
    let labelled =
        reader.whole(datum, |program, input| labels.value(program, &program.root, input));
    labelled.map_err(|error| labels.fault(error, 0))
}
