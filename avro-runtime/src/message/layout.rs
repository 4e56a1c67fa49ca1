//! Which id an encoder gives each record, and how the record becomes a datum of that id's schema.

use std::sync::Arc;

use avro_idl::ir::Kind;

use super::SchemaId;
use crate::{Limits, Result, Schema, value};

/// Which ids an encoder writes.
#[derive(Clone, Debug)]
pub(super) enum Layout {
    Whole(Arc<Prefix>),
    /// One for each branch of a union, in place of the branch's index.
    PerBranch(Arc<[Prefix]>),
}

/// A schema's id, ready to write.
#[derive(Debug)]
pub(super) struct Prefix {
    pub(super) id: SchemaId,
    pub(super) bytes: Vec<u8>,
    /// If the id stands for a union that has the record's schema as a branch, which branch that is.
    pub(super) branch: Option<usize>,
    /// If the id's schema lays the record out in another way, this reads the record as that schema.
    pub(super) conversion: Option<value::Reader>,
    pub(super) is_raw: bool,
}

impl Layout {
    pub(super) fn whole(schema: &Schema, id: SchemaId) -> Self {
        Self::Whole(Arc::new(Prefix::new(schema, id)))
    }

    /// Calls `prefix_of` for each branch of a union, or else for the whole `schema`.
    pub(super) fn per_branch(
        schema: &Schema,
        mut prefix_of: impl FnMut(&Schema) -> Result<Prefix>,
    ) -> Result<Self> {
        match branches(schema) {
            Some(all) => all.iter().map(prefix_of).collect::<Result<_>>().map(Self::PerBranch),
            None => Ok(Self::Whole(Arc::new(prefix_of(schema)?))),
        }
    }
}

impl Prefix {
    /// Makes the prefix for an `id` that stands for `schema`.
    pub(super) fn new(schema: &Schema, id: SchemaId) -> Self {
        Self { id, bytes: id.to_bytes(), branch: None, conversion: None, is_raw: id.is_raw(schema) }
    }

    /// Returns the value of the Kafka header that holds the id.
    pub(super) fn header(&self) -> &[u8] {
        match self.id {
            SchemaId::ApicurioGlobal(_) | SchemaId::ApicurioContent(_) => &self.bytes[1..],
            _ => &self.bytes,
        }
    }

    /// Turns the datum that `buffer` has from `start` on into the body of a message.
    #[inline(always)]
    pub(super) fn finish(&self, buffer: &mut Vec<u8>, start: usize, limits: &Limits) -> Result<()> {
        if let Some(reader) = &self.conversion {
            convert(reader, buffer, start, limits)?;
        }
        if self.is_raw {
            drop_varint(buffer, start);
        }
        Ok(())
    }
}

#[inline(never)]
fn convert(
    reader: &value::Reader,
    buffer: &mut Vec<u8>,
    start: usize,
    limits: &Limits,
) -> Result<()> {
    let value = reader.decode(&buffer[start..]);
    buffer.truncate(start);
    value?.encode_with_limits(reader.schema(), buffer, limits)
}

/// Removes the varint at `start`, whose last byte is the first without the high bit.
fn drop_varint(buffer: &mut Vec<u8>, start: usize) {
    let more = buffer[start..].iter().take_while(|&&byte| byte >= 0x80).count();
    buffer.drain(start..=start + more);
}

/// Returns each branch as a schema of its own, if `schema` is a union.
pub(super) fn branches(schema: &Schema) -> Option<Vec<Schema>> {
    let Kind::Union(branches) = &schema.root_type().kind else { return None };
    Some(branches.iter().map(|ty| Schema::new(Arc::clone(schema.table()), ty.clone())).collect())
}
