//! Where each item goes, and under what name.

use std::collections::{BTreeMap, HashMap};

use avro_idl::ir::{NamedId, Table};

use crate::ident::{Scope, camel, snake};

#[derive(Default)]
pub(crate) struct Module {
    /// Its types and its modules.
    pub(crate) scope: Scope,
    /// The Rust name of each of its modules, by the name that was asked for.
    children: HashMap<String, String>,
    /// For each type that had to take a number, the name that it asked for.
    pub(crate) displaced: HashMap<String, String>,
}

/// The tree of modules, while it is being filled.
#[derive(Default)]
pub(super) struct Names {
    pub(super) modules: BTreeMap<Vec<String>, Module>,
}

impl Names {
    /// The module and the name of each of `ids`.
    ///
    /// The order of files must not matter, so names that collide are served in sorted order, after
    /// any that is spelt as Rust would.
    pub(super) fn place_named(
        &mut self,
        table: &Table,
        ids: impl Iterator<Item = NamedId>,
    ) -> HashMap<NamedId, (Vec<String>, String)> {
        let mut wishes: Vec<_> =
            ids.map(|id| (&table[id].name, camel(table[id].name.simple()), id)).collect();
        wishes.sort_by_key(|(name, wish, _)| (name.simple() != wish, *name));
        let mut places = HashMap::new();
        // Those that have to take a number come last, so that they take no other type's name.
        for is_last_round in [false, true] {
            for (name, wish, id) in &wishes {
                let module = self.namespace(name.namespace());
                let is_free = !self.module(&module).scope.contains(wish);
                if !places.contains_key(id) && (is_free || is_last_round) {
                    let name = self.claim(&module, wish.clone());
                    places.insert(*id, (module, name));
                }
            }
        }
        places
    }

    pub(super) fn claim(&mut self, module: &[String], name: String) -> String {
        let Module { scope, displaced, .. } = self.module(module);
        let given = scope.claim(name.clone());
        if given != name {
            displaced.insert(given.clone(), name);
        }
        given
    }

    /// The module in `parent` for `name`. Names that differ only in case share one.
    pub(super) fn child(&mut self, parent: &[String], name: &str) -> Vec<String> {
        let Module { scope, children, .. } = self.module(parent);
        let child =
            children.entry(snake(name)).or_insert_with_key(|name| scope.claim(name.clone()));
        [parent, std::slice::from_ref(child)].concat()
    }

    fn namespace(&mut self, namespace: &str) -> Vec<String> {
        let parts = namespace.split('.').filter(|part| !part.is_empty());
        parts.fold(Vec::new(), |parent, part| self.child(&parent, part))
    }

    fn module(&mut self, path: &[String]) -> &mut Module {
        self.modules.entry(path.to_vec()).or_default()
    }
}
