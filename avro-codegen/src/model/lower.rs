//! From the IR to the model.

use std::collections::HashMap;

use avro_idl::Compilation;
use avro_idl::ir::{Definition, Kind, NamedId, Table, Type};
use proc_macro2::TokenStream;

use super::chosen::{by_property, chosen, meaning};
use super::names::Names;
use super::{Body, Field, Item, Leaf, Model, Traits, Ty, Variant, boxing, leaf, traits};
use crate::builtin::nullable;
use crate::ident::{Scope, camel, snake};
use crate::options::Options;

struct Lowering<'t, 'o> {
    table: &'t Table,
    options: &'o Options<'o>,
    names: Names,
    items: Vec<Item<'t>>,
    named: Vec<Ty>,
}

/// Where a type is used, which decides its options and what a union in it is called.
struct Site {
    /// As [`Item::path`].
    path: String,
    /// The module of the record, and the record's name; or the root, and none.
    owner: (Vec<String>, Option<String>),
    name: String,
}

impl<'t> Model<'t> {
    pub(crate) fn new(compilation: &'t Compilation, options: &Options<'_>) -> Self {
        let table: &Table = compilation.table();
        let (names, items, named) = Default::default();
        let mut lowering = Lowering { table, options, names, items, named };
        lowering.declare_named();
        // Unions and twins that collide are served in the order of their owners' names.
        let mut order: Vec<_> = (0..lowering.items.len()).collect();
        order.sort_by_key(|&item| &lowering.items[item].path);
        order.iter().for_each(|&item| lowering.define_named(item));
        for (file, ty) in compilation.unnamed_roots() {
            lowering.define_root(&file.file_stem().unwrap_or_default().to_string_lossy(), ty);
        }

        let Lowering { mut names, mut items, named, .. } = lowering;
        boxing::break_cycles(&mut items);
        let borrows = traits::infer(&mut items);
        order.extend(order.len()..items.len());
        for &item in &order {
            if borrows[item] && options.config.borrowed {
                let item = &mut items[item];
                let name = format!("{}Ref", item.name.trim_end_matches('_'));
                item.twin = Some(names.claim(&item.module, name));
            }
        }
        for item in order.into_iter().filter(|_| options.config.builders) {
            if let item @ Item { body: Body::Record(_), .. } = &mut items[item] {
                let name = format!("{}Builder", item.name.trim_end_matches('_'));
                item.builder = Some(names.claim(&item.module, name));
            }
        }
        let is_doubtful = !compilation.warnings().is_empty();
        Self { table, items, named, modules: names.modules, is_doubtful }
    }
}

impl<'t> Lowering<'t, '_> {
    /// Gives every named type its place first, so that nothing else takes its name.
    fn declare_named(&mut self) {
        let (table, options) = (self.table, self.options);
        let external = |id: &NamedId| options.extern_path(&table[*id].name).map(|rust| (*id, rust));
        let mut external: HashMap<_, _> = table.ids().filter_map(|id| external(&id)).collect();
        let own = table.ids().filter(|id| !external.contains_key(id));
        let mut places = self.names.place_named(table, own);
        for id in table.ids() {
            let ty = match places.remove(&id) {
                Some((module, name)) => {
                    self.add(module, name, table[id].name.full(), &Kind::Named(id).into())
                }
                None => Ty::Leaf(Leaf::external(external.remove(&id).unwrap_or_default())),
            };
            self.named.push(ty);
        }
    }

    /// Adds an item that has no body yet.
    fn add(&mut self, module: Vec<String>, name: String, path: &str, avro: &Type) -> Ty {
        let (path, avro, body) = (path.to_owned(), avro.clone(), Body::Enum(Vec::new()));
        self.items.push(Item {
            module,
            name,
            twin: None,
            builder: None,
            path,
            avro,
            body,
            traits: Traits::ALL,
        });
        Ty::Item(self.items.len() - 1)
    }

    fn define_named(&mut self, item: usize) {
        let Item { ref avro, ref module, ref name, .. } = self.items[item];
        let Kind::Named(id) = avro.kind else { return };
        let (named, owner) = (&self.table[id], (module.clone(), Some(name.clone())));
        let mut scope = Scope::default();
        self.items[item].body = match &named.definition {
            Definition::Fixed { .. } => {
                Body::Newtype(leaf::map(self.table, avro, false, self.options))
            }
            Definition::Enum { symbols, .. } => {
                Body::Enum(symbols.iter().map(|symbol| scope.claim(camel(symbol))).collect())
            }
            Definition::Record { fields, .. } => {
                let fields = fields.iter().map(|avro| {
                    let name = scope.claim(snake(&avro.name));
                    let path = format!("{}.{}", named.name.full(), avro.name);
                    let site = Site { path, owner: owner.clone(), name: camel(&name) };
                    let mut ty = self.field_ty(&avro.ty, &site);
                    if self.options.is_boxed(&site.path) {
                        boxing::put_in_box(&mut ty);
                    }
                    Field { name, ty, avro }
                });
                Body::Record(fields.collect())
            }
        };
    }

    /// The top-level type of a file has no name, so it takes the file's.
    fn define_root(&mut self, stem: &str, ty: &Type) {
        let site = |name| Site { path: stem.to_owned(), owner: (Vec::new(), None), name };
        if matches!(&ty.kind, Kind::Union(branches) if nullable(branches).is_none()) {
            self.ty(ty, &site(camel(stem)));
            return;
        }
        let (item, name) = (self.items.len(), self.names.claim(&[], camel(stem)));
        self.add(Vec::new(), name.clone(), stem, ty);
        self.items[item].body = Body::Newtype(self.ty(ty, &site(format!("{name}Item"))));
    }

    /// The user's type for an optional field goes inside the `Option`, unless it is one itself.
    fn field_ty(&mut self, ty: &Type, site: &Site) -> Ty {
        let Some(rust) = self.options.field_type(&site.path) else { return self.ty(ty, site) };
        let text = rust.to_string();
        let is_option = text
            .split_once('<')
            .is_some_and(|(path, _)| path.split_whitespace().last() == Some("Option"));
        let optional = match &ty.kind {
            Kind::Union(branches) if !is_option => nullable(branches),
            _ => None,
        };
        match optional {
            Some((null, value)) => {
                Ty::Optional { value: self.custom(rust, value, site).into(), null }
            }
            None => self.custom(rust, ty, site),
        }
    }

    fn ty(&mut self, ty: &Type, site: &Site) -> Ty {
        match by_property(self.table, ty, self.options) {
            Some(rust) => self.custom(rust, ty, site),
            None => self.usual(ty, site),
        }
    }

    fn custom(&mut self, rust: &TokenStream, ty: &Type, site: &Site) -> Ty {
        let (table, options) = (self.table, self.options);
        if let Some(logical) = meaning(rust, table, ty) {
            return leaf::with_meaning(logical, options);
        }
        let usual = match ty.kind {
            // The user's type stands for the bytes, and not for the newtype around them.
            Kind::Named(id) if matches!(table[id].definition, Definition::Fixed { .. }) => {
                leaf::map(table, ty, false, options)
            }
            _ => self.usual(ty, site),
        };
        Ty::Custom { rust: rust.clone(), usual: usual.into() }
    }

    fn usual(&mut self, ty: &Type, site: &Site) -> Ty {
        let (table, options) = (self.table, self.options);
        match &ty.kind {
            Kind::Array(items) => Ty::Array(self.ty(items, site).into()),
            Kind::Map(values) => Ty::Map {
                values: self.ty(values, site).into(),
                is_ordered: options.is_ordered(&site.path),
            },
            Kind::Union(branches) => match nullable(branches) {
                Some((null, value)) => Ty::Optional { value: self.ty(value, site).into(), null },
                None => self.union(ty, branches, site),
            },
            Kind::Named(id) => {
                let is_fixed = matches!(table[*id].definition, Definition::Fixed { .. });
                let is_logical =
                    table.logical(ty).is_some() || chosen(table, ty, options).is_some();
                match &self.named[id.0] {
                    Ty::Item(_) if is_fixed && is_logical => leaf::map(table, ty, false, options),
                    named => named.clone(),
                }
            }
            Kind::Bytes => leaf::map(table, ty, options.is_shared(&site.path), options),
            _ => leaf::map(table, ty, false, options),
        }
    }

    /// The union of `Order.payment` is `order::Payment`: in a module of the record's own, no type
    /// or field that is added later can take its name.
    fn union(&mut self, ty: &Type, branches: &[Type], site: &Site) -> Ty {
        let module = match &site.owner {
            (module, Some(record)) => self.names.child(module, record),
            (module, None) => module.clone(),
        };
        let (item, name) = (self.items.len(), self.names.claim(&module, site.name.clone()));
        self.add(module, name.clone(), &site.path, ty);

        let (table, mut scope) = (self.table, Scope::default());
        let variants = branches.iter().map(|branch| {
            let branch_name = table.branch_name(branch);
            let wish = match (&branch.kind, branch.logical) {
                (Kind::Named(id), _) => camel(table[*id].name.simple()),
                (_, Some(logical)) => camel(logical.name()),
                _ => camel(branch_name),
            };
            let variant =
                scope.claim(if scope.contains(&wish) { camel(branch_name) } else { wish });
            let suffix = if matches!(branch.kind, Kind::Map(_)) { "Value" } else { "Item" };
            let name = format!("{}{suffix}", name.trim_end_matches('_'));
            let site = Site { path: site.path.clone(), owner: site.owner.clone(), name };
            let ty = (!matches!(branch.kind, Kind::Null)).then(|| self.ty(branch, &site));
            Variant { name: variant, ty, branch_name: branch_name.to_owned() }
        });
        self.items[item].body = Body::Union(variants.collect());
        Ty::Item(item)
    }
}
