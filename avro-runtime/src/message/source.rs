//! Where writers' schemas come from.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::SchemaId;
use crate::schema::Sameness;
use crate::{Error, ErrorKind, Result, Schema};

/// Gives the schema that a message refers to: a [`SchemaStore`], a registry, or your own. For an
/// async function, see `AsyncSource`.
///
/// An id must always stand for the same schema, since a [`Decoder`](super::Decoder) keeps what it
/// is told.
pub trait SchemaSource: Send + Sync {
    /// Returns the schema of `id`, or `None` if this source has none. It may block.
    ///
    /// # Errors
    /// If the source can't tell. Make the error with [`Error::new`]: the kind
    /// [`Unavailable`](ErrorKind::Unavailable) tells a consumer to try again, and
    /// [`Refused`](ErrorKind::Refused) or any [`std::io::Error`] tells it to stop. The next message
    /// of that id asks again, unless the kind is `Incompatible` or `Unsupported`.
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>>;
}

impl<S: SchemaSource + ?Sized> SchemaSource for Arc<S> {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        S::schema(self, id)
    }
}

impl<S: SchemaSource + ?Sized> SchemaSource for Box<S> {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        S::schema(self, id)
    }
}

/// A fixed set of writers' schemas.
#[derive(Clone, Debug, Default)]
pub struct SchemaStore {
    schemas: HashMap<SchemaId, Schema>,
}

impl SchemaStore {
    /// Makes a store with no schemas.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `schema` under its fingerprint, for single-object messages, and returns that id.
    ///
    /// # Errors
    /// As for [`insert`](Self::insert). A fingerprint leaves out logical types, so two schemas that
    /// differ only in the scale of a decimal, say, have the same one.
    pub fn add(&mut self, schema: &Schema) -> Result<SchemaId> {
        let id = SchemaId::Fingerprint(schema.fingerprint());
        self.insert(id, schema).map(|()| id)
    }

    /// Adds `schema` under an id of any kind.
    ///
    /// # Errors
    /// If the store has that id already, for a schema that gives the same bytes another meaning.
    pub fn insert(&mut self, id: SchemaId, schema: &Schema) -> Result<()> {
        match self.schemas.entry(id) {
            Entry::Vacant(entry) => drop(entry.insert(schema.clone())),
            Entry::Occupied(entry) if entry.get().is_same(schema, Sameness::Meaning) => {}
            Entry::Occupied(_) => {
                let why = format!(
                    "the store has {id} already, for a schema with other types, logical types or field ids"
                );
                return Err(Error::new(ErrorKind::Schema, why));
            }
        }
        Ok(())
    }
}

impl SchemaSource for SchemaStore {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        Ok(self.schemas.get(&id).cloned())
    }
}
