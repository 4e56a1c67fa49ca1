//! Tells a record that does not fit its reader from one that was never meant for it.

use crate::Schema;
use crate::error::Blame;

/// Says why data of the `writer` schema can't be read as `reader`. On a topic with several kinds of
/// record, one of another name is no sign that anything is wrong.
pub(crate) fn blame_for_mismatch(writer: &Schema, reader: &Schema) -> Blame {
    let (written, read) = (type_names(writer), type_names(reader));
    let is_other = !read.is_empty() && !written.iter().any(|name| read.contains(name));
    if is_other && !written.is_empty() { Blame::OtherRecord } else { Blame::Schema }
}

/// Returns the simple names and aliases of the top-level type, or of its branches.
fn type_names(schema: &Schema) -> Vec<&str> {
    let ids = schema.root_type().branches().iter().filter_map(|ty| ty.named_id());
    let named = ids.map(|id| &schema.table()[id]);
    let names = named.flat_map(|named| named.aliases.iter().chain([&named.name]));
    names.map(|name| name.simple()).collect()
}
