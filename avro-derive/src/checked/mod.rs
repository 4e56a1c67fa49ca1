//! The type is checked against a schema file, which decides the order of everything.

mod load;
mod matching;
mod pattern;

use avro_codegen::__private::{
    Branch, Digests, Marker, Record, Shape, Slot, json_literal, unnamed_description,
};
use avro_idl::ir::{Definition, Kind, NamedId, Table, Type};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Ident, LitStr};

use self::matching::{Member, Offer, pair_up};
use crate::derived::{Derived, Origin};
use crate::errors::Errors;
use crate::parse::{Data, Fields, Item, Variant};
use crate::requirement::Requirements;

struct Checked<'a> {
    item: &'a Item<'a>,
    /// The file's path, as the user wrote it.
    file: String,
    table: &'a Table,
    digests: Digests<'a>,
    requirements: &'a Requirements<'a>,
    errors: &'a Errors,
}

pub(crate) fn derive(
    item: &Item<'_>,
    file: &LitStr,
    requirements: &Requirements<'_>,
    errors: &Errors,
) -> Option<Derived> {
    let schema = errors.take(load::schema(item, file, requirements))?;
    let (table, ty) = (&**schema.table(), schema.root_type());
    let checked = Checked {
        item,
        file: file.value(),
        table,
        digests: Digests::new(table),
        requirements,
        errors,
    };
    let definition = match ty.kind {
        Kind::Named(id) => Some((id, &table[id].definition)),
        _ => None,
    };
    let shape = match (&item.data, definition, &ty.kind) {
        (Data::Struct(fields), Some((id, Definition::Record { .. })), _) => {
            Shape::Record(checked.record(id, fields, item.ident))
        }
        (Data::Enum(variants), Some((id, Definition::Enum { symbols, .. })), _) => {
            checked.symbols(id, symbols, variants)
        }
        (Data::Enum(variants), _, Kind::Union(branches)) => {
            return Some(checked.union(ty, branches, variants));
        }
        (Data::Struct(fields), None | Some((_, Definition::Fixed { .. })), _)
            if fields.only().is_some() =>
        {
            checked.newtype(ty, fields)?
        }
        _ => {
            let advice = match (definition, &ty.kind) {
                (Some((_, Definition::Record { .. })), _) => "a record; derive for a struct",
                (Some((_, Definition::Enum { .. })), _) => "an enum; derive for an enum",
                (_, Kind::Union(_)) => "a union; derive for an enum",
                _ => "neither a record nor an enum; derive for a struct of one field",
            };
            errors
                .at(item.ident, format!("`{}` in {} is {advice}", table.display(ty), checked.file));
            return None;
        }
    };
    Some(Derived { shape, schema: Origin::Own(checked.marker(ty)) })
}

impl Checked<'_> {
    /// `owner` is the struct or the variant.
    fn record(&self, id: NamedId, fields: &Fields<'_>, owner: &Ident) -> Record {
        let (record, kept) = (&self.table[id], fields.kept().collect::<Vec<_>>());
        let wanted = record.fields().iter().map(|field| Member {
            names: vec![field.name.clone()],
            detail: format!(" of type `{}`", self.table.display(&field.ty)),
        });
        let offers =
            kept.iter().map(|field| Offer::new(&field.name, &field.attributes, field.place()));
        let whole = format!("the record `{}` in {}", record.name.full(), self.file);
        let pairs =
            pair_up("field", &whole, wanted.collect(), offers.collect(), owner, self.errors);

        let slots = record.fields().iter().zip(pairs).filter_map(|(avro, position)| {
            let field = kept[position?];
            let what = format!("`{}.{}`", record.name.simple(), avro.name);
            let marker = self.require(&field.wire_type(), &avro.ty, &what);
            Some(Slot::new(&avro.name, &marker, field.member.clone(), field.conversion()))
        });
        Record {
            slots: slots.collect(),
            skipped: fields.skipped(None),
            is_empty: record.is_empty.to_token_stream(),
            placeholders: None,
        }
    }

    fn symbols(&self, id: NamedId, symbols: &[String], variants: &[Variant<'_>]) -> Shape {
        let whole = format!("the enum `{}` in {}", self.table[id].name.full(), self.file);
        for variant in variants.iter().filter(|variant| !variant.fields.is_unit()) {
            self.errors.at(
                variant.fields.syntax,
                format!("the symbols of {whole} hold no data; remove it"),
            );
        }
        let wanted = symbols
            .iter()
            .map(|symbol| Member { names: vec![symbol.clone()], detail: String::new() });
        let pairs = pair_up(
            "symbol",
            &whole,
            wanted.collect(),
            offers(variants),
            self.item.ident,
            self.errors,
        );
        Shape::Enum(
            pairs.into_iter().flatten().map(|position| variants[position].ident.clone()).collect(),
        )
    }

    /// An enum that has no variant for the null is for use in an `Option`.
    fn union(&self, ty: &Type, branches: &[Type], variants: &[Variant<'_>]) -> Derived {
        let has_null = variants.iter().any(|variant| variant.name.eq_ignore_ascii_case("null"));
        let kept: Vec<_> = branches
            .iter()
            .filter(|ty| has_null || !matches!(ty.kind, Kind::Null))
            .cloned()
            .collect();
        let wanted = kept.iter().map(|branch| {
            let name = self.table.branch_name(branch);
            let logical = self.table.logical(branch).map(|logical| logical.name());
            let names = [Some(name), name.rsplit('.').next(), logical].into_iter().flatten();
            Member { names: names.map(str::to_owned).collect(), detail: String::new() }
        });
        let whole = format!("`{}` in {}", self.table.display(ty), self.file);
        let pairs = pair_up(
            "branch",
            &whole,
            wanted.collect(),
            offers(variants),
            self.item.ident,
            self.errors,
        );
        let shape = kept.iter().zip(pairs).filter_map(|(branch, position)| {
            let variant = &variants[position?];
            Some((variant.ident.clone(), self.branch(branch, variant)?))
        });
        let shape = Shape::Union(shape.collect());

        let (lacks_null, digest) = (kept.len() < branches.len(), self.digests.of(ty));
        let mut marker = self.marker(&Kind::Union(kept).into());
        if lacks_null {
            marker.patterns.push(quote!(_avro::WithoutNull<#digest>));
        }
        Derived { shape, schema: Origin::Own(marker) }
    }

    fn branch(&self, branch: &Type, variant: &Variant<'_>) -> Option<Branch> {
        let (ident, shown) = (variant.ident, self.table.display(branch));
        match (&branch.kind, variant.bare_value()) {
            (Kind::Null, _) if variant.fields.is_unit() => Some(Branch::Null),
            (_, Some(value)) => {
                Some(Branch::Value(self.require(&value.wire_type(), branch, "this branch")))
            }
            (&Kind::Named(id), _)
                if matches!(self.table[id].definition, Definition::Record { .. }) =>
            {
                Some(Branch::Record(self.record(id, &variant.fields, ident)))
            }
            _ => {
                let example = format!("{ident}({})", self.rust_type(branch));
                self.errors
                    .at(ident, format!("the branch `{shown}` is one value; write `{example}`"));
                None
            }
        }
    }

    fn newtype(&self, ty: &Type, fields: &Fields<'_>) -> Option<Shape> {
        let field = fields.only()?;
        if let Some(key) = field.attributes.key("with").or(field.attributes.key("item_with")) {
            self.errors.at(
                key,
                format!("`{key}` has no use outside a record; make the field the converted type"),
            );
        }
        let (member, rust) = (field.member.clone(), field.ty.to_token_stream());
        let marker = Some(self.require(&rust, ty, "the schema"));
        Some(Shape::Newtype { member, ty: rust, marker, skipped: fields.skipped(None) })
    }

    /// The schema is the file's, whatever Rust types hold its parts.
    fn marker(&self, ty: &Type) -> Marker {
        let define = |id: NamedId| {
            let (name, json) =
                (self.table[id].name.full(), json_literal(&self.table.definition_json(id)));
            quote!(describer.declared::<Self>(#name, #json, |_| {}))
        };
        let is_other = |id: &NamedId| !matches!(ty.kind, Kind::Named(own) if own == *id);
        let definitions = self.table.reachable(ty).into_iter().filter(is_other).map(define);
        let description = match ty.kind {
            Kind::Named(id) => define(id),
            _ => unnamed_description(self.table, ty),
        };
        let describe: TokenStream = quote!(#(#definitions;)* #description);
        Marker { describe, ..Marker::declared(self.table, ty, &self.digests, &self.item.name()) }
    }
}

fn offers(variants: &[Variant<'_>]) -> Vec<Offer> {
    variants.iter().map(|v| Offer::new(&v.name, &v.attributes, v.ident.to_token_stream())).collect()
}
