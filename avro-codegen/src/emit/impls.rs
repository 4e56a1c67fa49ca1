//! The runtime's traits for an item of the model.

use avro_idl::ir::Kind;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Generics, parse_quote};

use super::Emitter;
use super::codec::{Branch, Codec, Shape};
use super::marker::{Inlining, Marker, avro_impl, json_literal, unnamed_description};
use super::record::Record;
use super::slot::{FieldSpelling, Slot};
use super::wide::FIELDS_PER_PART;
use crate::ident::ident;
use crate::model::{Body, Field, Ty, Values};

impl Emitter<'_> {
    /// An item is its own marker, and its twin's.
    pub(super) fn impls(self) -> TokenStream {
        let (name, owned) = (self.ident(), ident(&self.item.name));
        let generics = if self.is_twin { parse_quote!(<'a>) } else { Generics::default() };
        let avro = avro_impl(&name, &generics, &quote!(#owned));
        let marker = (!self.is_twin).then(|| self.own_marker().emit(&name, &generics));
        let (shape, decode_bounds) = (self.shape(), Vec::new());
        let codec = Codec {
            ident: name,
            generics,
            marker: Some(quote!(#owned)),
            shape,
            decode_bounds,
            can_be_flattened: false,
        };
        let mut impls = self.field_constants();
        impls.extend([avro, marker.unwrap_or_default(), codec.emit()]);
        impls
    }

    /// Each field's name and marker are said once, for all of a record's functions.
    fn field_constants(self) -> TokenStream {
        let Body::Record(fields) = &self.item.body else { return TokenStream::new() };
        let constants = fields.iter().enumerate().map(|(index, field)| {
            let (constant, marker) = (constant(index, field), self.marker(&field.ty));
            let name = &field.avro.name;
            if fields.len() > FIELDS_PER_PART {
                quote!(const #constant: _avro::Field<#marker, true> = _avro::Field::compact(#name);)
            } else {
                quote!(const #constant: _avro::Field<#marker> = _avro::Field::new(#name);)
            }
        });
        constants.collect()
    }

    fn shape(self) -> Shape {
        match &self.item.body {
            Body::Record(fields) => {
                let slot = |(index, field): (usize, &Field<'_>)| Slot {
                    field: FieldSpelling::Constant(constant(index, field)),
                    member: ident(&field.name).into(),
                    with: None,
                    flattened: None,
                };
                let is_empty = self.model.table.is_empty(&self.item.avro);
                let placeholders = fields.iter().map(|field| self.placeholder(&field.ty));
                Shape::Record(Record {
                    slots: fields.iter().enumerate().map(slot).collect(),
                    skipped: Vec::new(),
                    is_empty: quote!(#is_empty),
                    placeholders: if fields.len() > FIELDS_PER_PART {
                        placeholders.collect()
                    } else {
                        None
                    },
                })
            }
            Body::Enum(variants) => Shape::Enum(variants.iter().map(|name| ident(name)).collect()),
            Body::Newtype(ty) => Shape::Newtype {
                member: 0.into(),
                ty: self.rust_type(ty),
                marker: Some(self.marker(ty)),
                skipped: Vec::new(),
            },
            Body::Union(variants) => {
                let branch = |ty: &Option<Ty>| match ty {
                    Some(ty) => Branch::Value(self.marker(ty)),
                    None => Branch::Null,
                };
                Shape::Union(variants.iter().map(|v| (ident(&v.name), branch(&v.ty))).collect())
            }
        }
    }

    /// A value to read over. A field that holds a record has none, or a program that only makes
    /// new values would have to compile that record's decoding in place too.
    fn placeholder(self, ty: &Ty) -> Option<TokenStream> {
        let default = || quote!(_avro::Default::default());
        match ty {
            Ty::Leaf(leaf) => (leaf.values != Values::Unknown).then(default),
            Ty::String | Ty::Bytes { .. } => Some(default()),
            Ty::Array(inner)
            | Ty::Map { values: inner, .. }
            | Ty::Optional { value: inner, .. } => self.placeholder(inner).map(|_| default()),
            Ty::Item(item) => {
                let Body::Enum(variants) = &self.model.items[*item].body else { return None };
                let (path, first) = (self.item_path(*item), ident(variants.first()?));
                Some(quote!(#path::#first))
            }
            Ty::Boxed(_) | Ty::Custom { .. } => None,
        }
    }

    fn own_marker(self) -> Marker {
        let (table, avro) = (self.model.table, &self.item.avro);
        let mut used = Vec::new();
        match self.named() {
            Some(named) => {
                named.fields().iter().for_each(|f| f.ty.references(&mut |id| used.push(id)))
            }
            None => avro.references(&mut |id| used.push(id)),
        }
        used.sort_by_key(|&id| &table[id].name);
        used.dedup();
        let uses = used.into_iter().map(|id| {
            let (marker, namespace) =
                (self.marker(&self.model.named[id.0]), table[id].name.namespace());
            quote!(describer.uses::<#marker>(#namespace);)
        });
        let uses = quote!(#(#uses)*);

        let mut marker = Marker::declared(table, avro, self.digests, &self.item.name);
        if let Body::Union(_) = self.item.body {
            marker.inlining = Inlining::OneHolder;
        }
        let lenient = self.model.is_doubtful.then(|| quote!(describer.lenient();));
        let describe = match avro.kind {
            Kind::Named(id) => {
                let (name, json) =
                    (table[id].name.full(), json_literal(&table.definition_json(id)));
                quote! {
                    let json = #json;
                    let uses = |describer: &mut _avro::Describer| { #uses };
                    describer.declared::<Self>(#name, json, uses)
                }
            }
            _ => {
                let description = unnamed_description(table, avro);
                quote!(#uses #description)
            }
        };
        marker.describe = quote!(#lenient #describe);
        marker
    }
}

/// Outside ASCII, two names could have one upper case, or one that rustc finds confusable.
fn constant(index: usize, field: &Field<'_>) -> TokenStream {
    if field.name.is_ascii() {
        ident(&field.name.to_ascii_uppercase()).into_token_stream()
    } else {
        format_ident!("_FIELD_{index}").into_token_stream()
    }
}
