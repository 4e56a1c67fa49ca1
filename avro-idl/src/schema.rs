use std::sync::Arc;

use crate::ir::{Table, Type};

/// One Avro type, with every named type that it refers to. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Schema {
    table: Arc<Table>,
    root: Arc<Type>,
}

impl Schema {
    #[doc(hidden)]
    pub fn new(table: Arc<Table>, root: Type) -> Self {
        Self { table, root: Arc::new(root) }
    }

    /// May hold types that the root does not reach.
    #[doc(hidden)]
    #[inline]
    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    #[doc(hidden)]
    #[inline]
    pub fn root(&self) -> &Type {
        &self.root
    }
}
