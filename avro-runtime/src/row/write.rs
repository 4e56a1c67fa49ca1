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
    place: Place<'w>,
    /// Whether a call has failed. The bytes are then no datum, even if the caller goes on.
    has_failed: bool,
}

/// Which values are still to come in the innermost record, array or map.
#[derive(Clone)]
struct Place<'w> {
    /// The types of a record's remaining fields, or of the value whose key was just written.
    pending: slice::Iter<'w, Node>,
    container: Container<'w>,
}

#[derive(Clone, Copy)]
enum Container<'w> {
    /// A whole datum, or a branch of a union.
    Single,
    Record(&'w [Arc<str>]),
    Array {
        node: &'w Node,
        len: usize,
        begun: usize,
    },
    Map {
        node: &'w Node,
        len: usize,
        begun: usize,
    },
}

impl<'w, 'b> FieldWriter<'w, 'b> {
    #[inline(always)]
    pub(super) fn datum(
        layout: &'w Layout,
        out: &'w mut Encoder<'static, 'b>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let place =
            Place { pending: slice::from_ref(&layout.root).iter(), container: Container::Single };
        let mut fields = Self { layout, out, place, has_failed: false };
        write(&mut fields)?;
        fields.finish()
    }

    /// Writes the next value. [`ToField`] lists the types that it takes.
    #[inline(always)]
    pub fn put(&mut self, value: impl ToField) -> Result<()> {
        value.put_in(self)
    }

    /// Writes the next value as a record, whose fields `write` puts.
    #[inline(always)]
    pub fn record(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.with_next(|this, node| {
            let key = this.container(node, "a record", |shape| match shape {
                Shape::Record(key) => Some(key),
                _ => None,
            })?;
            let record = this.layout.record(key);
            this.out.enter_record(record.is_empty, record.fields.len())?;
            this.inside(&record.fields, Container::Record(&record.members.names), write)?;
            this.out.leave();
            Ok(())
        })
    }

    /// Writes the next value as an array of `len` items, which `write` puts.
    #[inline(always)]
    pub fn array(&mut self, len: usize, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.with_next(|this, node| {
            let node =
                this.layout.items(this.container(node, "an array", |shape| match shape {
                    Shape::Array(key) => Some(key),
                    _ => None,
                })?);
            this.out.begin_block(this.layout.is_empty(*node), len)?;
            this.inside(&[], Container::Array { node, len, begun: 0 }, write)?;
            this.out.end_block();
            Ok(())
        })
    }

    /// Writes the next value as a map of `len` entries. For each, `write` calls [`key`](Self::key)
    /// and then puts the value.
    #[inline(always)]
    pub fn map(&mut self, len: usize, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.with_next(|this, node| {
            let node = this.layout.items(this.container(node, "a map", |shape| match shape {
                Shape::Map(key) => Some(key),
                _ => None,
            })?);
            this.out.begin_block(false, len)?;
            this.inside(&[], Container::Map { node, len, begun: 0 }, write)?;
            this.out.end_block();
            Ok(())
        })
    }

    /// Writes the key of a map's next entry.
    #[inline]
    pub fn key(&mut self, key: &str) -> Result<()> {
        let why = match &mut self.place.container {
            Container::Map { .. } if self.place.pending.len() > 0 => {
                "the key before this one has no value"
            }
            Container::Map { node, len, begun } if *begun < *len => {
                (*begun, self.place.pending) = (*begun + 1, slice::from_ref(*node).iter());
                self.out.bytes(key.as_bytes());
                return Ok(());
            }
            Container::Map { .. } => "the map has more entries than its length says",
            _ => "only a map has keys",
        };
        self.has_failed = true;
        Err(Encoder::invalid(why))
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

    /// Calls `write` with the type of the next value, and adds its place to an error.
    #[inline(always)]
    pub(super) fn with_next(
        &mut self,
        write: impl FnOnce(&mut Self, &'w Node) -> Result<()>,
    ) -> Result<()> {
        let node = match (self.place.pending.next(), &mut self.place.container) {
            (Some(node), _) => node,
            (None, Container::Array { node, len, begun }) if *begun < *len => {
                *begun += 1;
                *node
            }
            _ => return Err(self.too_many()),
        };
        write(self, node).map_err(|error| self.blame(error))
    }

    /// The type of the next value.
    pub(super) fn peek(&self) -> Option<&'w Node> {
        match self.place.container {
            Container::Array { node, .. } => Some(node),
            _ => self.place.pending.as_slice().first(),
        }
    }

    /// The names of the fields of the record that is open.
    pub(super) fn names(&self) -> &'w [Arc<str>] {
        match self.place.container {
            Container::Record(names) => names,
            _ => &[],
        }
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
        if let Some(null) = node.null_branch {
            self.out.small_index(1 - null);
        }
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

    /// Runs `write` for the values of a container.
    #[inline(always)]
    fn inside(
        &mut self,
        pending: &'w [Node],
        container: Container<'w>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = mem::replace(&mut self.place, Place { pending: pending.iter(), container });
        let written = write(self).and_then(|()| self.finish());
        self.place = outer;
        written
    }

    /// Fails unless all values of the innermost container are written.
    #[inline(always)]
    fn finish(&self) -> Result<()> {
        let has_more = match self.place.container {
            Container::Array { len, begun, .. } | Container::Map { len, begun, .. } => begun < len,
            _ => false,
        };
        if has_more || self.has_failed || self.place.pending.len() > 0 {
            Err(self.unfinished())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn unfinished(&self) -> Error {
        match (self.place.container, self.place.pending.len()) {
            _ if self.has_failed => Encoder::invalid("the row was written on after an error"),
            (Container::Record(names), left) => {
                Encoder::invalid("the field is missing").in_field(&names[names.len() - left])
            }
            (Container::Array { len, begun, .. } | Container::Map { len, begun, .. }, 0) => {
                Encoder::invalid(format_args!(
                    "the length says {len}, but the items number {begun}"
                ))
            }
            _ => Encoder::invalid("the value is missing"),
        }
    }

    #[cold]
    fn too_many(&mut self) -> Error {
        self.has_failed = true;
        Encoder::invalid(match self.place.container {
            Container::Single => "there is room for only one value".to_owned(),
            Container::Record(_) => "more values than the record has fields".to_owned(),
            Container::Array { len, .. } => format!("more items than the array's length of {len}"),
            Container::Map { .. } => "a value of a map needs its key first".to_owned(),
        })
    }

    /// Adds the place of the value that was begun last.
    #[cold]
    fn blame(&mut self, error: Error) -> Error {
        self.has_failed = true;
        match self.place.container {
            Container::Single => error,
            Container::Record(names) => {
                error.in_field(&names[names.len() - self.place.pending.len() - 1])
            }
            Container::Array { begun, .. } | Container::Map { begun, .. } => {
                error.in_item(begun - 1)
            }
        }
    }
}

impl fmt::Debug for FieldWriter<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FieldWriter").finish_non_exhaustive()
    }
}
