//! Which branch of a union takes a struct, a map, a sequence or a variant.
//!
//! The branch that the Rust type is called after comes first. Failing that, the value goes to the
//! one branch of its kind. If there are several, each is tried, and a tie is an error.

use serde::Serialize;

use super::{Context, Serializer};
use crate::program::{Node, Shape};
use crate::serde::names::likeness;
use crate::wire::{Aside, Encoder};
use crate::{Error, ErrorKind, Result};

/// The most branches that are tried for one value and all that is inside it. Trying takes
/// exponential time if values that are told apart only by their last field are nested deeply.
const MAX_TRIES: usize = 1 << 20;

/// A value that could be in several branches: what to call it, and which branches are of its kind.
#[derive(Clone, Copy)]
pub(super) struct Undecided {
    found: &'static str,
    is_of_its_kind: fn(&Node) -> bool,
}

impl Undecided {
    pub(super) const OBJECT: Self = Self {
        found: "a struct or a map",
        is_of_its_kind: |node| matches!(node.shape, Shape::Record(_) | Shape::Map(_)),
    };
    pub(super) const SEQUENCE: Self = Self {
        found: "a sequence",
        is_of_its_kind: |node| {
            matches!(node.shape, Shape::Array(_) | Shape::Bytes | Shape::Fixed(_))
        },
    };
    pub(super) const TUPLE: Self = Self {
        found: "a tuple",
        is_of_its_kind: |node| {
            (Self::SEQUENCE.is_of_its_kind)(node)
                || matches!(node.shape, Shape::Record(_))
                || node.logical.is_some()
        },
    };
}

impl Serializer<'_, '_> {
    /// Goes into the branch that is called `name`, if the type is a union that has one. It is most
    /// `likely` at that position.
    #[inline]
    pub(super) fn in_branch_named(self, name: &'static str, likely: u32) -> Self {
        match self.context.bindings.branch_named(
            self.context.layout,
            self.node,
            name,
            likely as usize,
        ) {
            Some(index) => self.in_branch(index),
            None => self,
        }
    }

    #[inline]
    fn in_branch(self, index: usize) -> Self {
        self.out.index(index);
        Self { node: self.context.layout.wide_branch(self.node, index), ..self }
    }

    /// As [`Self::in_branch_named`], for a variant. Only a union has room for which variant it is.
    #[inline]
    pub(super) fn in_variant(self, index: u32, variant: &'static str) -> Result<Self> {
        let layout = self.context.layout;
        if self.node.is_union() || likeness(layout, variant, *self.node).is_some() {
            return Ok(self.in_branch_named(variant, index));
        }
        Err(layout
            .mismatch(*self.node, &format_args!("the variant `{variant}`, which needs a union")))
    }

    #[inline(never)]
    pub(super) fn for_struct(self, name: &'static str) -> Result<Self> {
        self.in_branch_named(name, 0).in_only_branch(Undecided::OBJECT)
    }

    /// Goes into the one branch of that `kind`, if the type is a union. With several, the error makes
    /// the value's parent try them.
    #[inline(never)]
    pub(super) fn in_only_branch(self, kind: Undecided) -> Result<Self> {
        let layout = self.context.layout;
        let mut candidates =
            layout.branches(*self.node).enumerate().filter(|(_, node)| (kind.is_of_its_kind)(node));
        match (self.node.shape, candidates.next(), candidates.next()) {
            (Shape::Union { .. }, Some((only, _)), None) => Ok(self.in_branch(only)),
            (Shape::Union { .. }, Some(_), Some(_)) => {
                self.context.undecided.set(Some(kind));
                Err(Encoder::invalid("the branch is not decided"))
            }
            _ if (kind.is_of_its_kind)(self.node) => Ok(self),
            _ => Err(layout.mismatch(*self.node, &kind.found)),
        }
    }
}

/// How well a value has fitted a branch. A later variant wins over an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The branch takes many values of that kind: it is a map, bytes or a logical type.
    Other,
    /// It is a record, but some fields had to take their defaults.
    WithDefaults,
    Exact,
}

impl Context<'_> {
    /// Handles the `error` of writing `value`. If that says only that several branches are of its
    /// kind, this writes it as the one that it fits best.
    #[cold]
    #[inline(never)]
    pub(super) fn try_branches<T: Serialize + ?Sized>(
        &self,
        error: Error,
        value: &T,
        union: &Node,
        out: &mut Encoder<'static, '_>,
    ) -> Result<()> {
        let Some(kind) = self.undecided.take() else { return Err(error) };
        let is_outermost = self.tries.get().is_none();
        let write = |node: &Node, out: &mut Encoder<'static, '_>| {
            value.serialize(Serializer { context: self, node, out })
        };
        let written = self.write_best(kind, union, &write, out);
        if is_outermost {
            self.tries.set(None);
        }
        written
    }

    fn write_best(
        &self,
        kind: Undecided,
        union: &Node,
        write: &dyn Fn(&Node, &mut Encoder<'static, '_>) -> Result<()>,
        out: &mut Encoder<'static, '_>,
    ) -> Result<()> {
        let (layout, defaults) = (self.layout, self.defaults.get());
        let mut best: Option<(Rank, usize, Aside)> = None;
        let (mut rival, mut nearest) = (None, None::<Error>);
        for (index, node) in
            layout.branches(*union).enumerate().filter(|(_, node)| (kind.is_of_its_kind)(node))
        {
            self.count_try()?;
            self.defaults.set(defaults);
            let (aside, written) = out.aside(|out| write(&node, out));
            let rank = match (written, node.shape) {
                (Err(error), _) if error.kind() == ErrorKind::Limit => return Err(error),
                (Err(error), _) => {
                    // The error that is furthest in is most likely that of the branch that was meant.
                    nearest =
                        nearest.filter(|other| other.depth() >= error.depth()).or(Some(error));
                    continue;
                }
                (Ok(()), Shape::Record(_)) if self.defaults.get() > defaults => Rank::WithDefaults,
                (Ok(()), Shape::Record(_) | Shape::Array(_)) => Rank::Exact,
                (Ok(()), _) => Rank::Other,
            };
            match &best {
                Some((best, ..)) if rank < *best => {}
                Some((best, ..)) if rank == *best => rival = rival.or(Some(node)),
                _ => (best, rival) = (Some((rank, index, aside)), None),
            }
        }
        match (best, rival) {
            (Some((_, index, aside)), None) => {
                out.index(index);
                out.append(&aside)
            }
            (Some((_, index, _)), Some(other)) => {
                Err(layout.ambiguity(*layout.wide_branch(union, index), other, &kind.found))
            }
            (None, _) => {
                let nearest = nearest.expect("there were several branches to try");
                Err(nearest.appending(format_args!(
                    " (and it fits no other branch of {})",
                    layout.describe(*union)
                )))
            }
        }
    }

    fn count_try(&self) -> Result<()> {
        let tries = self.tries.get().unwrap_or(0) + 1;
        self.tries.set(Some(tries));
        if tries <= MAX_TRIES {
            return Ok(());
        }
        let why = "it takes too long to find the branches by trying; call the Rust types after their records";
        Err(Error::new(ErrorKind::Limit, why))
    }
}
