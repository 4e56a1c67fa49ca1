//! Writes a datum value by value, with no tree in between.

use std::sync::Arc;
use std::{fmt, mem, slice};

use super::ToField;
use crate::program::{Fit, Layout, Node, Scalar, Shape};
use crate::wire::Encoder;
use crate::{Error, Result};

/// Takes the values of a record, an array or a map one by one, and checks each against the schema.
///
/// Where the schema has a union, the branch is found from the value. If two fit equally well, that
/// is an error, and [`branch`](Self::branch) says which is meant.
pub struct FieldWriter<'w, 'b> {
    pub(super) layout: &'w Layout,
    pub(super) out: &'w mut Encoder<'static, 'b>,
    /// The types of a record's remaining fields, or of the value whose key was just written.
    pending: slice::Iter<'w, Node>,
    /// The type of the innermost array's items or map's values, and how many of them are to come.
    items: &'w Node,
    items_left: usize,
    keys_left: usize,
    /// Set once a call has failed. The bytes are then no datum, even if the caller goes on.
    failure: Option<Failure>,
}

#[derive(Clone, Copy, PartialEq)]
enum Failure {
    /// The value that was begun last is at fault, so the error gets its place.
    InValue,
    Elsewhere,
}

impl<'w, 'b> FieldWriter<'w, 'b> {
    #[inline(always)]
    pub(super) fn datum(
        layout: &'w Layout,
        out: &'w mut Encoder<'static, 'b>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (pending, items) = ([].iter(), &Node::NULL);
        let mut fields =
            Self { layout, out, pending, items, items_left: 0, keys_left: 0, failure: None };
        fields.inside(slice::from_ref(&layout.root), Container::Single, write)
    }

    /// Writes the next value. [`ToField`] lists the types that it takes.
    #[inline(always)]
    pub fn put(&mut self, value: impl ToField) -> Result<()> {
        value.put_in(self)
    }

    /// Writes the next value as a record, whose fields `write` puts.
    #[inline(always)]
    pub fn record(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.named_record(|this, _| write(this))
    }

    /// As [`Self::record`], and `write` gets the names of the fields.
    #[inline(always)]
    pub(super) fn named_record(
        &mut self,
        write: impl FnOnce(&mut Self, &'w [Arc<str>]) -> Result<()>,
    ) -> Result<()> {
        self.with_next(
            #[inline(always)]
            |this, node| {
                let key_of = |shape| if let Shape::Record(key) = shape { Some(key) } else { None };
                let record = this.layout.record(this.container(node, "a record", key_of)?);
                let names = &record.members.names;
                this.out.enter_record(record.is_empty, record.fields.len())?;
                this.inside(&record.fields, Container::Record(names), |this| write(this, names))?;
                this.out.leave();
                Ok(())
            },
        )
    }

    /// Writes the next value as an array of `len` items, which `write` puts.
    #[inline(always)]
    pub fn array(&mut self, len: usize, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.with_next(
            #[inline(always)]
            |this, node| {
                let key_of = |shape| if let Shape::Array(key) = shape { Some(key) } else { None };
                let items = this.layout.items(this.container(node, "an array", key_of)?);
                this.out.begin_block(this.layout.is_empty(*items), len)?;
                this.block(items, Container::Array(len), write)
            },
        )
    }

    /// Writes the next value as a map of `len` entries. For each, `write` calls [`key`](Self::key)
    /// and then puts the value.
    #[inline(always)]
    pub fn map(&mut self, len: usize, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.with_next(|this, node| {
            let key_of = |shape| if let Shape::Map(key) = shape { Some(key) } else { None };
            let values = this.layout.items(this.container(node, "a map", key_of)?);
            this.out.begin_block(false, len)?;
            this.block(values, Container::Map(len), write)
        })
    }

    /// Writes the key of a map's next entry.
    #[inline]
    pub fn key(&mut self, key: &str) -> Result<()> {
        if self.keys_left == 0 || self.pending.len() > 0 {
            return Err(self.out_of_turn("a key"));
        }
        (self.keys_left, self.pending) = (self.keys_left - 1, slice::from_ref(self.items).iter());
        self.out.bytes(key.as_bytes());
        Ok(())
    }

    /// Writes the next value as branch number `index` of its union. `write` puts what the branch holds.
    pub fn branch(
        &mut self,
        index: usize,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.with_next(|this, union| {
            if this.layout.branch(*union, index).is_none() {
                return Err(this
                    .layout
                    .mismatch(*union, &format_args!("branch {index} of a union")));
            }
            let node = match union.null_branch {
                // A nullable type's value writes its own branch.
                Some(null) if usize::from(null) != index => union,
                Some(_) => &Node::NULL,
                None => this.layout.wide_branch(union, index),
            };
            if node.null_branch.is_none() {
                this.out.index(index);
            }
            this.inside(slice::from_ref(node), Container::Single, write)
        })
    }

    #[inline(always)]
    pub(super) fn scalar(&mut self, value: Scalar<'_>) -> Result<()> {
        self.with_next(
            #[inline(always)]
            |this, node| this.layout.write_scalar(value, node, this.out),
        )
    }

    /// Calls `write` with the type of the next value, and notes if that fails.
    #[inline(always)]
    pub(super) fn with_next(
        &mut self,
        write: impl FnOnce(&mut Self, &'w Node) -> Result<()>,
    ) -> Result<()> {
        let node = match self.pending.next() {
            Some(node) => node,
            None if self.items_left > 0 => {
                self.items_left -= 1;
                self.items
            }
            None => return Err(self.out_of_turn("a value")),
        };
        write(self, node).inspect_err(|_| self.failure = Some(Failure::InValue))
    }

    /// The type of the next value.
    pub(super) fn peek(&self) -> &'w Node {
        self.pending.as_slice().first().unwrap_or(self.items)
    }

    /// Writes the branch of `node` that is `what`, if it is a union, and returns the key that
    /// `key_of` finds in that type.
    #[inline(always)]
    fn container(
        &mut self,
        node: &Node,
        what: &str,
        key_of: impl Fn(Shape) -> Option<u32>,
    ) -> Result<u32> {
        let Some(key) = key_of(node.shape) else {
            return self.container_in_union(node, what, &key_of);
        };
        self.out.other_than_null(node.null_branch);
        Ok(key)
    }

    #[inline(never)]
    fn container_in_union(
        &mut self,
        node: &Node,
        what: &str,
        key_of: &dyn Fn(Shape) -> Option<u32>,
    ) -> Result<u32> {
        let fit = |branch: Node| key_of(branch.shape).map(|_| Fit::Exact);
        let (index, branch) = self.layout.choose_branch(*node, &what, fit)?;
        self.out.index(index);
        Ok(key_of(branch.shape).expect("the branch was chosen for its shape"))
    }

    /// Runs `write` for the items of a block that has been begun, and ends it.
    #[inline(always)]
    fn block(
        &mut self,
        items: &'w Node,
        container: Container<'w>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = mem::replace(&mut self.items, items);
        let written = self.inside(&[], container, write);
        self.items = outer;
        written.map(|()| self.out.end_block())
    }

    /// Runs `write` for the values of a container, all of which it must put.
    #[inline(always)]
    fn inside(
        &mut self,
        pending: &'w [Node],
        container: Container<'w>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = (self.pending.clone(), self.items_left, self.keys_left);
        (self.pending, self.items_left, self.keys_left) = match container {
            Container::Array(len) => (pending.iter(), len, 0),
            Container::Map(len) => (pending.iter(), 0, len),
            Container::Single | Container::Record(_) => (pending.iter(), 0, 0),
        };
        let written = match write(self) {
            Ok(())
                if self.pending.len() | self.items_left | self.keys_left == 0
                    && self.failure.is_none() =>
            {
                Ok(())
            }
            outcome => Err(self.fault(outcome.err(), container)),
        };
        (self.pending, self.items_left, self.keys_left) = outer;
        written
    }

    /// The error for a container that is not whole, with the place of the value at fault.
    #[cold]
    fn fault(&self, error: Option<Error>, container: Container<'_>) -> Error {
        let (pending, left) = (self.pending.len(), self.items_left + self.keys_left);
        match (error, self.failure, container) {
            (Some(error), Some(Failure::InValue), Container::Record(names))
                if pending < names.len() =>
            {
                error.in_field(&names[names.len() - pending - 1])
            }
            (Some(error), Some(Failure::InValue), Container::Array(len) | Container::Map(len))
                if left < len =>
            {
                error.in_item(len - left - 1)
            }
            (Some(error), ..) => error,
            (None, Some(_), _) => Encoder::invalid("the row was written on after an error"),
            (None, None, Container::Record(names)) => {
                Encoder::invalid("the field is missing").in_field(&names[names.len() - pending])
            }
            (None, None, Container::Array(len) | Container::Map(len)) if pending == 0 => {
                Encoder::invalid(format_args!(
                    "the length says {len}, but the items number {}",
                    len - left
                ))
            }
            (None, None, _) => Encoder::invalid("the value is missing"),
        }
    }

    #[cold]
    fn out_of_turn(&mut self, given: &str) -> Error {
        self.failure = Some(Failure::Elsewhere);
        let expected = match (self.pending.len(), self.items_left, self.keys_left) {
            (0, 0, 0) => "nothing more",
            (0, 0, _) => "a key",
            _ => "a value",
        };
        Encoder::invalid(format_args!("expected {expected}, found {given}"))
    }
}

/// What the values that are being put belong to.
#[derive(Clone, Copy)]
enum Container<'w> {
    /// A whole datum, or a branch of a union.
    Single,
    /// It has the names of the fields.
    Record(&'w [Arc<str>]),
    Array(usize),
    Map(usize),
}

impl fmt::Debug for FieldWriter<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FieldWriter").finish_non_exhaustive()
    }
}
