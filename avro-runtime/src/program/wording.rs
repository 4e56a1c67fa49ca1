//! How messages speak of a layout's types and names.

use super::{Layout, Node, Shape};
use crate::error::excerpt;

impl Layout {
    /// What tells a type from the other branches of a union: a full name, or `int`, `array`, ...
    #[inline]
    pub(crate) fn branch_name(&self, node: Node) -> &str {
        match node.shape {
            _ if node.null_branch.is_some() => "union",
            Shape::Null => "null",
            Shape::Boolean => "boolean",
            Shape::Int => "int",
            Shape::Long => "long",
            Shape::Float => "float",
            Shape::Double => "double",
            Shape::Bytes => "bytes",
            Shape::String => "string",
            Shape::Array(_) => "array",
            Shape::Map(_) => "map",
            Shape::Union { .. } => "union",
            Shape::Fixed(key) | Shape::Enum(key) | Shape::Record(key) => {
                self.definition(key).name.full()
            }
        }
    }

    /// The type for a message: short, and escaped, since a file's schema may hold any names.
    #[cold]
    pub(crate) fn describe(&self, node: Node) -> String {
        let mut text = self.display(node);
        if let (Shape::Fixed(key), None) = (node.shape, node.null_branch) {
            text += &format!(" (a fixed of size {})", self.size(key));
        }
        avro_idl::clip(&text).escape_debug().to_string()
    }

    fn display(&self, node: Node) -> String {
        match (node.shape, node.logical) {
            _ if node.is_union() => {
                let branches: Vec<_> = self.branches(node).map(|node| self.display(node)).collect();
                format!("union {{ {} }}", branches.join(", "))
            }
            (Shape::Array(key), _) => format!("array<{}>", self.display(*self.items(key))),
            (Shape::Map(key), _) => format!("map<{}>", self.display(*self.items(key))),
            (Shape::Fixed(_), _) | (_, None) => self.branch_name(node).to_owned(),
            (_, Some(logical)) => logical.to_string(),
        }
    }

    /// Says that a record has no field, or an enum no symbol, called `name`.
    #[cold]
    pub(crate) fn unknown_member(&self, what: &str, key: u32, name: &str) -> String {
        unknown(what, name, self.record(key).members.names.iter().map(|name| &**name))
    }
}

/// Says that there is no `what` called `name`, and which of the `known` may be meant.
#[cold]
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut message = format!("unknown {what} {}", excerpt(name));
    if let Some(near) = avro_idl::suggest(name, known) {
        message += &format!("; did you mean {}?", excerpt(near));
    }
    message
}
