//! The schema comes from the type.

mod field;
mod members;
mod own_marker;
mod type_properties;

use avro_codegen::__private::{Branch, Inlining, Marker, Record, Shape, Slot};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

use self::field::FieldType;
use self::members::members;
use crate::derived::{Derived, Origin};
use crate::errors::Errors;
use crate::generics::{generic_parts, has_empty_default};
use crate::parse::{Attributes, Data, Field, Fields, Item, Variant};
use crate::requirement::Requirements;
use crate::syntax::holds_itself;
use crate::warning::warning;

struct Own<'a> {
    item: &'a Item<'a>,
    requirements: &'a Requirements<'a>,
    errors: &'a Errors,
}

pub(crate) fn derive(
    item: &Item<'_>,
    requirements: &Requirements<'_>,
    errors: &Errors,
) -> Option<Derived> {
    let (own, Attributes { into, try_from, .. }) =
        (Own { item, requirements, errors }, &item.attributes);
    if let Some(other) = into.as_ref().or(try_from.as_ref()) {
        let shape = Shape::Converted { into: into.clone(), try_from: try_from.clone() };
        let marker = quote_spanned!(other.span()=> <#other as _avro::Avro>::Marker);
        return Some(Derived { shape, schema: Origin::Borrowed(marker) });
    }
    Some(match &item.data {
        Data::Struct(fields) if item.attributes.has("transparent") => own.transparent(fields)?,
        Data::Struct(fields) => own.record(fields),
        Data::Enum(variants) if item.has_symbols() => own.symbols(variants),
        Data::Enum(variants) => own.union(variants),
    })
}

impl Own<'_> {
    fn transparent(&self, fields: &Fields<'_>) -> Option<Derived> {
        let field = fields.only()?;
        let (member, ty) = (field.member.clone(), field.ty.to_token_stream());
        if holds_itself(&ty, self.item.ident) {
            let why = "only a named type can hold itself; remove `transparent` to make it a record";
            self.errors.at(ty, why);
            return None;
        }
        let shape = Shape::Newtype { member, ty, marker: None, skipped: fields.skipped(None) };
        let FieldType { marker, custom, .. } = self.field_type(field);
        // Users have stored schemas that lack it, so it can be neither added nor refused.
        if let Some(custom) = custom {
            let note = format!(
                "a `transparent` struct can have only a logical type of the specification, so `{}` is \
                 not in the schema. Remove it here, and to have it, put it on each field that holds a `{}`",
                custom.value(),
                self.item.ident,
            );
            self.requirements.add(warning(custom.span(), "logical_type_is_ignored", &note));
        }
        Some(Derived { shape, schema: Origin::Borrowed(marker) })
    }

    fn record(&self, fields: &Fields<'_>) -> Derived {
        let types = self.field_types(fields);
        let (record, described) =
            (self.codec(fields, &types), self.describe_fields(fields, &types));
        let head = self.head(&self.item.name(), &self.item.attributes);
        let marker = if let syn::Fields::Unnamed(_) = fields.syntax {
            self.named(quote!(describer.record::<Self>(#head, |describer, namespace| #described)))
        } else {
            let widths = record.widths();
            Marker {
                fields: Some((quote!(0 #(+ #widths)*), described)),
                ..self.named(quote!(describer.record::<Self>(#head, <Self as _avro::Marker>::describe_fields)))
            }
        };
        let is_empty = Some(record.is_empty.clone());
        Derived { shape: Shape::Record(record), schema: Origin::Own(Marker { is_empty, ..marker }) }
    }

    fn symbols(&self, variants: &[Variant<'_>]) -> Derived {
        let symbols: Vec<_> = variants.iter().map(|variant| &variant.name).collect();
        let default = variants.iter().find(|variant| variant.attributes.default.is_some());
        let default = match default.map(|variant| &variant.name) {
            Some(symbol) => quote!(_avro::Some(#symbol)),
            None => quote!(_avro::None),
        };
        let head = self.head(&self.item.name(), &self.item.attributes);
        let describe = quote!(describer.symbols::<Self>(#head, &[#(#symbols),*], #default));
        let shape = Shape::Enum(variants.iter().map(|variant| variant.ident.clone()).collect());
        Derived {
            shape,
            schema: Origin::Own(Marker { inlining: Inlining::Short, ..self.named(describe) }),
        }
    }

    fn union(&self, variants: &[Variant<'_>]) -> Derived {
        let types: Vec<_> =
            variants.iter().map(|variant| self.field_types(&variant.fields)).collect();
        let bare = |index: usize| self.item.may_be_bare(&variants[index]).then(|| &types[index][0]);
        let bare_markers = || (0..variants.len()).filter_map(bare).map(|ty| &ty.marker);
        let kinds = bare_markers().map(|marker| quote!(<#marker as _avro::Marker>::KIND));
        let kinds = quote!(&[#(#kinds),*]);

        let (mut branches, mut descriptions, mut nulls) = (Vec::new(), Vec::new(), Vec::new());
        for (index, variant) in variants.iter().enumerate() {
            let record = self.codec(&variant.fields, &types[index]);
            let head = self.head(&variant.name, &variant.attributes);
            let fields = self.describe_fields(&variant.fields, &types[index]);
            let describe = quote!(describer.record::<Self>(#head, |describer, namespace| #fields));
            let Some(ty @ FieldType { marker, .. }) = bare(index) else {
                branches.push((variant.ident.clone(), Branch::Record(record)));
                descriptions.push(describe);
                continue;
            };
            let (needs_record, value) =
                (quote!(_avro::needs_record::<#marker>(#kinds)), ty.describe());
            descriptions.push(quote!(if #needs_record { #describe } else { #value }));
            nulls.push(quote!(<#marker as _avro::Marker>::KIND == _avro::kind("null", &[]) && !#needs_record));
            let branch = Branch::Either { needs_record, marker: marker.clone(), record };
            branches.push((variant.ident.clone(), branch));
        }

        let namespace = self.item.attributes.namespace.iter();
        let marker = Marker {
            name: None,
            branches: Some((variants.len(), quote!(false #(|| #nulls)*))),
            ..self.named(quote! {
                #(let namespace = #namespace;)*
                describer.union::<Self, _>(|describer| [#(#descriptions),*])
            })
        };
        Derived { shape: Shape::Union(branches), schema: Origin::Own(marker) }
    }

    fn field_type(&self, field: &Field<'_>) -> FieldType {
        FieldType::new(field, self.requirements, self.errors)
    }

    fn field_types(&self, fields: &Fields<'_>) -> Vec<FieldType> {
        fields.kept().map(|field| self.field_type(field)).collect()
    }

    /// How the fields of a struct or a variant are written and read.
    fn codec(&self, fields: &Fields<'_>, types: &[FieldType]) -> Record {
        let slots = fields.kept().zip(types).map(|(field, ty)| {
            if field.attributes.has("flatten") {
                Slot::flattened(&ty.marker, field.member.clone())
            } else {
                Slot::new(&field.name, &ty.marker, field.member.clone(), field.conversion())
            }
        });
        let markers = types.iter().map(|ty| &ty.marker);
        let is_empty = quote!(true #(&& <#markers as _avro::Marker>::EMPTY)*);
        let skipped = fields.skipped(self.item.struct_default());
        Record { slots: slots.collect(), skipped, is_empty, placeholders: None }
    }

    /// A block that gives the description of each field of the record.
    fn describe_fields(&self, fields: &Fields<'_>, types: &[FieldType]) -> TokenStream {
        let additions = fields.kept().zip(types).map(|(field, ty @ FieldType { marker, .. })| {
            if field.attributes.has("flatten") {
                return quote!(append(&mut <#marker as _avro::Marker>::describe_fields(describer, namespace)));
            }
            let field = describe_field(self.item, field, ty);
            quote!(push(#field))
        });
        // The name must not hide a function of the user's that gives a default.
        let list = syn::Ident::new("fields", proc_macro2::Span::mixed_site());
        quote!({
            let mut #list = _avro::Vec::new();
            #(#list.#additions;)*
            #list
        })
    }

    /// The runtime's `Head` of a named type.
    fn head(&self, name: &str, attributes: &Attributes) -> TokenStream {
        let namespace =
            attributes.namespace.as_ref().map_or(quote!(namespace), ToTokens::to_token_stream);
        let generic_name = match self.item.generics.type_params().next() {
            Some(_) => quote!(_avro::Some(#name)),
            None => quote!(_avro::None),
        };
        let (name, members) = (self.with_arguments(name), members(attributes));
        quote!(_avro::Head {
            name: &#name, generic_name: #generic_name, namespace: #namespace, members: #members
        })
    }

    /// Each instance of a generic type has a name of its own, such as `Page_long`.
    fn with_arguments(&self, name: &str) -> TokenStream {
        let types = generic_parts(self.item).into_iter();
        let types =
            types.map(|ty| quote!(<<#ty as _avro::Avro>::Marker as _avro::Marker>::label()));
        let constants = self.item.generics.const_params().map(|parameter| &parameter.ident);
        quote!(_avro::instance_name(#name, &[#(&#types,)* #(&#constants,)*]))
    }

    fn named(&self, describe: TokenStream) -> Marker {
        let name = self.item.name();
        let namespace = self.item.attributes.namespace.as_ref().map(|namespace| namespace.value());
        let name = avro_idl::ir::Name::new(&name, &namespace.unwrap_or_default());
        let (full, parts) = (name.full(), generic_parts(self.item));
        let constants = self.item.generics.const_params().map(|parameter| &parameter.ident);
        Marker {
            name: Some(name.simple().to_owned()),
            kind: quote! {
                _avro::kind(#full, &[#(<<#parts as _avro::Avro>::Marker as _avro::Marker>::KIND,)* #(#constants as u64,)*])
            },
            label: self.with_arguments(&full.replace('.', "_")),
            describe,
            ..Marker::default()
        }
    }
}

/// An expression for the runtime's `FieldDescription`.
fn describe_field(item: &Item<'_>, field: &Field<'_>, ty: &FieldType) -> TokenStream {
    let (name, marker, description) = (&field.name, &ty.marker, ty.describe());
    let order = field.attributes.order.as_ref().and_then(|order| match &*order.value() {
        "descending" => Some(quote!(.with_order(_avro::SortOrder::Descending))),
        "ignore" => Some(quote!(.with_order(_avro::SortOrder::Ignore))),
        _ => None,
    });
    let members = members(&field.attributes);
    let rust = field.ty;
    let default = field.default(item.struct_default()).map(|value| match field.conversion() {
        Some(with) => {
            let value = with.write(&quote!(&#value));
            quote!(.with_converted_default::<#marker, _>(#value))
        }
        None if has_empty_default(item, field) => quote!(.with_empty_default::<#rust>()),
        None => quote!(.with_default::<#marker, _>(&#value)),
    });
    quote!(_avro::FieldDescription::new(#name, #description, #members) #order #default)
}
