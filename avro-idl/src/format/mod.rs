//! The formatter. It changes only the white space between tokens, and the margins of comments.
//!
//! `idl` and `json` say what goes between each two tokens, into a `layout`. Then `print` chooses
//! where lines break, and `comment` moves the later lines of a comment along with its first.

mod comment;
mod idl;
mod json;
mod layout;
mod print;

use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limit, Limits};
use crate::load::decode;
use crate::source::Source;
use crate::syntax::Format;
use crate::syntax::tree::Tree;
use layout::Layout;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Formats the text of an `.avdl`, `.avsc` or `.avpr` file in the one style that there is.
///
/// Comments, the order of things and the spelling of every token stay as they are, and so do the
/// kind of line end and a byte order mark. Diagnostics call the text `name`, and its extension says
/// whether the text is IDL or JSON. With any other extension, the first token does.
///
/// ```
/// let text = "record User{string name;// As it was typed.\nint?age=null;}";
/// assert_eq!(
///     avro_idl::format("user.avdl", text, &avro_idl::Limits::DEFAULT)?,
///     "record User {\n  string name; // As it was typed.\n  int? age = null;\n}\n",
/// );
/// # Ok::<(), avro_idl::Error>(())
/// ```
///
/// # Errors
///
/// If the text has a syntax error, or it or the result is past one of the `limits`. Other faults,
/// such as an unknown type, are no obstacle.
pub fn format(name: &str, text: impl AsRef<[u8]>, limits: &Limits) -> Result<String> {
    let text = decode(name, text.as_ref(), limits)?;
    let source = Source::new(name, text);
    let tree = Tree::parse(&source, Format::of(Path::new(name)), limits)?;

    let mut layout = Layout::new(&source.text, &tree);
    match &tree.items {
        Some(items) => idl::items(&mut layout, items),
        None => json::file(&mut layout),
    }
    let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    print::print(&layout.finish(), limits.schema_size)
        .map(|printed| mark.to_owned() + &printed.replace('\n', Source::line_end(text)))
        .filter(|formatted| formatted.len() <= limits.schema_size)
        .ok_or_else(|| {
            let error = Diagnostic::error(format!("`{name}` would be too large once formatted"));
            error.limit(Limit::SchemaSize, limits).into()
        })
}
