//! Which branch of a union takes a value that does not name one.

use std::fmt::Display;

use super::{Layout, Node};
use crate::Result;
use crate::wire::Encoder;

/// How well a value suits a type. A later variant wins over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// It is another kind of thing, but can be written as the type, as an integer can as a `double`.
    Loose,
    /// It can be written as the type with nothing lost, as an `i32` can as a `long`.
    Converted,
    /// The type is the value's own.
    Exact,
}

impl Layout {
    /// The one branch of `union` that `fit` rates best, and its position. `found` describes the value.
    ///
    /// A tie is an error and never a guess, since data in the wrong branch is silently wrong.
    pub(crate) fn choose_branch(
        &self,
        union: Node,
        found: &dyn Display,
        mut fit: impl FnMut(Node) -> Option<Fit>,
    ) -> Result<(usize, Node)> {
        let (mut best, mut rival): (Option<(Fit, usize, Node)>, _) = (None, None);
        for (index, branch) in self.branches(union).enumerate() {
            let Some(fit) = fit(branch) else { continue };
            match best {
                Some((best_fit, ..)) if fit < best_fit => {}
                Some((best_fit, ..)) if fit == best_fit => rival = rival.or(Some(branch)),
                _ => (best, rival) = (Some((fit, index, branch)), None),
            }
        }
        match (best, rival) {
            (Some((_, index, branch)), None) => Ok((index, branch)),
            (Some((.., one)), Some(other)) => Err(self.ambiguity(one, other, found)),
            (None, _) => Err(self.mismatch(union, found)),
        }
    }

    /// The error for a value, which `found` describes, that fits two branches equally well.
    #[cold]
    pub(crate) fn ambiguity(&self, one: Node, other: Node, found: &dyn Display) -> crate::Error {
        let (one, other) = (self.describe(one), self.describe(other));
        Encoder::invalid(format_args!(
            "ambiguous union: {found} fits both {one} and {other}, so name the branch"
        ))
    }

    /// The error for a value, which `found` describes, that is not of the type `expected`.
    #[cold]
    pub(crate) fn mismatch(&self, expected: Node, found: &dyn Display) -> crate::Error {
        Encoder::invalid(format_args!("expected {}, found {found}", self.describe(expected)))
    }
}
