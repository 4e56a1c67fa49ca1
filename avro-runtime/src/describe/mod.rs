//! The schema of a Rust type, built at run time since no macro can see other types.
//!
//! Markers describe themselves with the public builder, which checks them as it does a user's schema.
//! A generated type brings the JSON of its own definition, as the most compact form for that.

mod avro;
mod definitions;
mod derived;
mod describer;
mod description;
mod instances;
mod marker;
mod type_properties;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{OnceLock, PoisonError, RwLock};

pub use avro::Avro;
pub use derived::{FieldDescription, Head, Members, instance_name};
use describer::Describe;
pub use describer::Describer;
pub use description::Description;
pub use marker::Marker;
pub use type_properties::Layer;

use crate::defaults::Defaults;
use crate::{Result, Schema};

/// What is kept about a marker for the rest of the program.
pub(crate) struct Described {
    pub(crate) schema: Schema,
    instances: Vec<instances::Instance>,
    defaults: OnceLock<Defaults>,
}

impl Described {
    /// Returns the reader's schema for data of `writer`. It has the aliases that generic types
    /// need.
    pub(crate) fn reader_for(&self, writer: &Schema) -> Schema {
        instances::with_aliases(&self.schema, &self.instances, writer)
    }

    pub(crate) fn defaults(&self) -> &Defaults {
        self.defaults.get_or_init(|| Defaults::new(self.schema.table()))
    }
}

pub(crate) fn cached<M: Marker>() -> Result<&'static Described> {
    lookup(typeid::of::<M>(), M::describe)
}

fn lookup(marker: TypeId, describe: Describe) -> Result<&'static Described> {
    static CACHE: RwLock<BTreeMap<TypeId, &Described>> = RwLock::new(BTreeMap::new());

    if let Some(described) = CACHE.read().unwrap_or_else(PoisonError::into_inner).get(&marker) {
        return Ok(described);
    }
    // No lock is held here: a user's default may well ask for another schema.
    let (schema, instances) = Describer::schema(describe)?;
    let described = Described { schema, instances, defaults: OnceLock::new() };
    let mut cache = CACHE.write().unwrap_or_else(PoisonError::into_inner);
    Ok(cache.entry(marker).or_insert_with(|| Box::leak(Box::new(described))))
}
