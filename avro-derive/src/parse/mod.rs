//! The item that is derived for, with its attributes read.

mod attributes;
mod case;
mod from_serde;
mod json;
mod serde;

pub(crate) use self::serde::Serde;
pub(crate) use attributes::{Attributes, DefaultValue, Place};
use avro_codegen::__private::{Conversion, hidden_from_locals};
pub(crate) use case::Case;
pub(crate) use json::Property;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{DeriveInput, Generics, Ident, Member, Type};

use crate::containers::containers;
use crate::errors::Errors;
use crate::syntax::holds_itself;

pub(crate) struct Item<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) generics: &'a Generics,
    pub(crate) attributes: Attributes,
    pub(crate) data: Data<'a>,
}

pub(crate) enum Data<'a> {
    Struct(Fields<'a>),
    Enum(Vec<Variant<'a>>),
}

pub(crate) struct Variant<'a> {
    pub(crate) ident: &'a Ident,
    /// In Avro, after `rename` and `rename_all`.
    pub(crate) name: String,
    pub(crate) attributes: Attributes,
    pub(crate) fields: Fields<'a>,
}

pub(crate) struct Fields<'a> {
    pub(crate) syntax: &'a syn::Fields,
    pub(crate) all: Vec<Field<'a>>,
}

pub(crate) struct Field<'a> {
    pub(crate) member: Member,
    pub(crate) ty: &'a Type,
    /// In Avro, after `rename` and `rename_all`.
    pub(crate) name: String,
    pub(crate) attributes: Attributes,
}

impl<'a> Item<'a> {
    pub(crate) fn parse(input: &'a DeriveInput, errors: &Errors) -> Self {
        let place =
            if matches!(input.data, syn::Data::Enum(_)) { Place::Enum } else { Place::Struct };
        let mut attributes = Attributes::parse(&input.attrs, place, errors);
        if attributes.has("serde") {
            attributes.take_from_serde(place, errors);
        }
        let data = match &input.data {
            syn::Data::Struct(data) => Data::Struct(Fields::parse(
                &data.fields,
                attributes.rename_all,
                &attributes,
                errors,
            )),
            syn::Data::Enum(data) => Data::Enum(
                data.variants.iter().map(|v| Variant::parse(v, &attributes, errors)).collect(),
            ),
            syn::Data::Union(data) => {
                errors
                    .at(data.union_token, "a Rust `union` has no Avro type; use an enum with data");
                Data::Enum(Vec::new())
            }
        };
        Self { ident: &input.ident, generics: &input.generics, attributes, data }
    }

    /// In Avro, before the arguments of a generic type are added.
    pub(crate) fn name(&self) -> String {
        self.attributes
            .rename
            .as_ref()
            .map_or_else(|| self.ident.unraw().to_string(), |n| n.value())
    }

    /// The item's type with every lifetime `'static`, unless it has other generic parameters.
    pub(crate) fn without_lifetimes(&self) -> Option<TokenStream> {
        let (ident, lifetimes) = (self.ident, self.generics.lifetimes().map(|_| quote!('static)));
        let has_others = self.generics.lifetimes().count() < self.generics.params.len();
        (!has_others).then(|| quote!(#ident<#(#lifetimes),*>))
    }

    /// Whether the item is written or read by way of another type.
    pub(crate) fn is_converted(&self) -> bool {
        self.attributes.into.is_some() || self.attributes.try_from.is_some()
    }

    /// The `default` on a struct, which gives each field its part.
    pub(crate) fn struct_default(&self) -> Option<&DefaultValue> {
        self.attributes.default.as_ref().filter(|_| matches!(self.data, Data::Struct(_)))
    }

    /// Whether this is an enum whose variants are all bare.
    pub(crate) fn has_symbols(&self) -> bool {
        matches!(&self.data, Data::Enum(variants) if variants.iter().all(|v| v.fields.is_unit()))
    }

    /// Whether `variant` may be a branch of the item's own union with no record around it. One that
    /// holds the item can't: only a named type can refer to itself.
    pub(crate) fn may_be_bare(&self, variant: &Variant<'_>) -> bool {
        let is_recursive = |field: &Field<'_>| holds_itself(&field.wire_type(), self.ident);
        !variant.attributes.has("record") && variant.bare_value().is_some_and(|v| !is_recursive(v))
    }

    pub(crate) fn fields(&self) -> Vec<&Field<'a>> {
        match &self.data {
            Data::Struct(fields) => fields.all.iter().collect(),
            Data::Enum(variants) => {
                variants.iter().flat_map(|variant| &variant.fields.all).collect()
            }
        }
    }
}

/// The attributes of a variant or a field. In a converted item, serde has no use for its own.
fn inner_attributes(
    syntax: &[syn::Attribute],
    place: Place,
    item: &Attributes,
    errors: &Errors,
) -> Attributes {
    let mut attributes = Attributes::parse(syntax, place, errors);
    if item.has("serde") && item.into.is_none() && item.try_from.is_none() {
        attributes.take_from_serde(place, errors);
    }
    attributes
}

impl<'a> Variant<'a> {
    fn parse(variant: &'a syn::Variant, item: &Attributes, errors: &Errors) -> Self {
        let attributes = inner_attributes(&variant.attrs, Place::Variant, item, errors);
        let name = attributes.name_of(&variant.ident, |name| Case::variant(item.rename_all, name));
        let case = attributes.rename_all.or(item.rename_all_fields);
        Self {
            ident: &variant.ident,
            name,
            attributes,
            fields: Fields::parse(&variant.fields, case, item, errors),
        }
    }

    /// The one value that the variant holds, if it could be a union's branch with no record around.
    pub(crate) fn bare_value(&self) -> Option<&Field<'a>> {
        let field =
            self.fields.only().filter(|field| matches!(field.member, Member::Unnamed(_)))?;
        (self.fields.all.len() == 1 && field.attributes.with.is_none()).then_some(field)
    }
}

impl<'a> Fields<'a> {
    fn parse(
        syntax: &'a syn::Fields,
        case: Option<Case>,
        item: &Attributes,
        errors: &Errors,
    ) -> Self {
        let all = syntax.iter().zip(syntax.members()).map(|(field, member)| {
            let attributes = inner_attributes(&field.attrs, Place::Field, item, errors);
            let ident = match &member {
                Member::Named(ident) => ident.clone(),
                Member::Unnamed(_) if syntax.len() == 1 => quote::format_ident!("value"),
                Member::Unnamed(index) => quote::format_ident!("field_{}", index.index),
            };
            let name = attributes.name_of(&ident, |name| Case::field(case, name));
            Field { member, ty: &field.ty, name, attributes }
        });
        Self { syntax, all: all.collect() }
    }

    pub(crate) fn is_unit(&self) -> bool {
        matches!(self.syntax, syn::Fields::Unit)
    }

    /// Those that are not skipped.
    pub(crate) fn kept(&self) -> impl Iterator<Item = &Field<'a>> {
        self.all.iter().filter(|field| !field.attributes.has("skip"))
    }

    /// The field that is kept, if there is just one.
    pub(crate) fn only(&self) -> Option<&Field<'a>> {
        self.kept().next().filter(|_| self.kept().count() == 1)
    }

    /// The skipped fields, each with the value that decoding gives it. `whole` is the struct's own
    /// `default` attribute.
    pub(crate) fn skipped(&self, whole: Option<&DefaultValue>) -> Vec<(Member, TokenStream)> {
        let skipped = self.all.iter().filter(|field| field.attributes.has("skip"));
        let value = |field: &Field<'_>| {
            field.default(whole).unwrap_or_else(|| DefaultValue::Trait.expression(field.ty))
        };
        skipped.map(|field| (field.member.clone(), hidden_from_locals(value(field)))).collect()
    }
}

impl Field<'_> {
    /// What to point at for a mistake in the field as a whole.
    pub(crate) fn place(&self) -> TokenStream {
        match (&self.attributes.rename, &self.member) {
            (Some(rename), _) => rename.to_token_stream(),
            (_, Member::Named(ident)) => ident.to_token_stream(),
            (_, Member::Unnamed(_)) => self.ty.to_token_stream(),
        }
    }

    /// The type that is written and read: the field's own, or the one that it is converted to.
    pub(crate) fn wire_type(&self) -> TokenStream {
        self.conversion().map_or_else(|| self.ty.to_token_stream(), |with| with.wire_type())
    }

    /// What `with` or `item_with` asks for.
    pub(crate) fn conversion(&self) -> Option<Conversion> {
        let is_for_items = self.attributes.has("item_with");
        let containers = if is_for_items { containers(self.ty) } else { Vec::new() };
        Some(Conversion { module: self.attributes.with.clone()?, containers })
    }

    /// An expression for the default: the field's own, or its part of the struct's.
    pub(crate) fn default(&self, whole: Option<&DefaultValue>) -> Option<TokenStream> {
        let member = &self.member;
        let own = self.attributes.default.as_ref().map(|default| default.expression(self.ty));
        own.or_else(|| {
            whole.map(|whole| whole.expression(&quote!(Self))).map(|all| quote!((#all).#member))
        })
    }
}
