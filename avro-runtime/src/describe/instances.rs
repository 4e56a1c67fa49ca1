//! Recognises an instance of a generic type under the name that another version of it has.
//!
//! The name of an instance takes in the whole type of each field that is a map or a set. So
//! `Page<i64>` is `Page_long` in one version, and `Page_long_optional_map_long` once such a field
//! is added. Users have stored these names, so they stay. Instead, the reader's schema gets
//! the writer's name as an alias for as long as the two are resolved.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use avro_idl::ir::{Name, Table};

use crate::Schema;

/// The record for one instance of a generic type.
pub(super) struct Instance {
    name: Name,
    /// The simple name of the generic type, with the `_` that the arguments follow.
    prefix: String,
}

/// How well a writer's name fits an instance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Both name the same types.
    Equal,
    /// One names further types, as `Page_long_map_Entry_long` does beside `Page_long`.
    Contained,
}

impl Instance {
    pub(super) fn new(name: &Name, generic_name: &str) -> Self {
        Self { name: name.clone(), prefix: format!("{}_", Name::new(generic_name, "").simple()) }
    }

    /// Returns whether `name` differs from this one only as a field with a map or a set can make
    /// it.
    fn fit(&self, name: &Name) -> Option<Fit> {
        let words = |name| Some(str::strip_prefix(name, &*self.prefix)?.split('_'));
        let (mut ours, mut theirs): (BTreeSet<_>, BTreeSet<_>) =
            (words(self.name.simple())?.collect(), words(name.simple())?.collect());
        let has_collection = ours.union(&theirs).any(|word| ["map", "array"].contains(word));
        for words in [&mut ours, &mut theirs] {
            words.retain(|word| !["map", "array", "optional"].contains(word));
        }
        if !has_collection || theirs.is_empty() {
            None
        } else if ours == theirs {
            Some(Fit::Equal)
        } else {
            (ours.is_subset(&theirs) || theirs.is_subset(&ours)).then_some(Fit::Contained)
        }
    }
}

/// Gives the `instances` of `reader` the names that they have in `writer`, as aliases. A name that
/// both schemas have is left alone, and so is one that fits two instances equally well.
pub(super) fn with_aliases(reader: &Schema, instances: &[Instance], writer: &Schema) -> Schema {
    if instances.is_empty() {
        return reader.clone();
    }
    let (ours, theirs) = (reader.table(), writer.table());
    let written: Vec<_> =
        theirs.reachable(writer.root_type()).into_iter().map(|id| &theirs[id].name).collect();
    let written_names: HashSet<_> = written.iter().map(|name| name.simple()).collect();
    let read_names: HashSet<_> = ours.named.iter().map(|named| named.name.simple()).collect();
    let unpaired: Vec<_> = instances
        .iter()
        .filter(|instance| !written_names.contains(instance.name.simple()))
        .collect();

    let mut named = ours.named.clone();
    for name in written.into_iter().filter(|name| !read_names.contains(name.simple())) {
        let Some(instance) = best_fit(&unpaired, name) else { continue };
        for record in named.iter_mut().filter(|record| record.name == instance.name) {
            record.aliases.push(name.clone());
        }
    }
    let table = Table { named, sources: ours.sources.clone() };
    Schema::new(Arc::new(table), reader.root_type().clone())
}

fn best_fit<'i>(instances: &[&'i Instance], name: &Name) -> Option<&'i Instance> {
    let best = instances.iter().filter_map(|instance| instance.fit(name)).min()?;
    let mut fitting = instances.iter().filter(|instance| instance.fit(name) == Some(best));
    fitting.next().copied().filter(|_| fitting.next().is_none())
}
