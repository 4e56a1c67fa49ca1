//! Where declarations start and end, which an editor needs and the IR does not keep.

use super::Reader;
use super::value::{Member, find};
use crate::ir::Span;

/// What a declaration declares.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Namespace,
    Protocol,
    Message,
    Type,
    Field,
    Symbol,
}

#[cfg_attr(not(feature = "tooling"), expect(dead_code, reason = "only an outline reads it"))]
pub(super) struct Extent {
    pub(super) role: Role,
    pub(super) name: Span,
    pub(super) whole: Span,
    /// The value of `aliases`, and the strings in it.
    pub(super) aliases: Option<(Span, Vec<(String, Span)>)>,
}

impl Reader<'_> {
    pub(super) fn is_outlining(&self) -> bool {
        self.extents.is_some()
    }

    /// Notes a declaration with its keys or annotations, if an outline is being made.
    #[inline]
    pub(super) fn declare(&mut self, role: Role, name: Span, whole: Span, members: &[Member<'_>]) {
        if let Some(extents) = &mut self.extents {
            let aliases = find(members, "aliases").map(|list| {
                let items = list.as_array().unwrap_or_default().iter();
                let items = items.filter_map(|item| Some((item.as_str()?.to_owned(), item.span)));
                (list.span, items.collect())
            });
            extents.push(Extent { role, name, whole, aliases });
        }
    }
}
