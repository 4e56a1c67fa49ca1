//! The impls that make a Rust type the marker of its own Avro type.

use avro_idl::ir::{Definition, Kind, Table, Type};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Generics, Ident};

use crate::digest::Digests;

/// What the runtime's `Marker` trait asks of a type.
#[derive(Default)]
pub struct Marker {
    /// With which the path in an error starts.
    pub name: Option<String>,
    /// A constant expression for `KIND`.
    pub kind: TokenStream,
    pub inlining: Inlining,
    /// For a union: how many branches it has, and whether one is null.
    pub branches: Option<(usize, TokenStream)>,
    /// A constant expression: whether a datum takes no bytes. Absent means no.
    pub is_empty: Option<TokenStream>,
    /// The body of `describe(describer, namespace)`.
    pub describe: TokenStream,
    /// For a struct that can be flattened: a constant expression for how many fields it has, and
    /// the body of `describe_fields(describer, namespace)`.
    pub fields: Option<(TokenStream, TokenStream)>,
    /// The body of `label()`.
    pub label: TokenStream,
    /// For a type from a schema file: the patterns that it fits in a checked struct.
    pub patterns: Vec<TokenStream>,
}

/// What becomes of a type's code where another type holds it.
#[derive(Clone, Copy, Default)]
pub enum Inlining {
    /// It is a call. That ends recursion, and lets many holders share the code.
    #[default]
    Call,
    /// It is inlined, since it is shorter than a call. So is an enum's.
    Short,
    /// It is inlined, since the type has one holder. So has a generated union.
    OneHolder,
}

impl Marker {
    /// The marker of a type from a schema file, but for `describe`. An unnamed one is labelled
    /// `rust_name`.
    pub fn declared(table: &Table, ty: &Type, digests: &Digests<'_>, rust_name: &str) -> Self {
        let is_null = |ty: &Type| matches!(ty.kind, Kind::Null);
        let (name, label, branches) = match &ty.kind {
            Kind::Named(id) => {
                let name = &table[*id].name;
                (Some(name.simple().to_owned()), name.full().replace('.', "_"), None)
            }
            Kind::Union(branches) => {
                let has_null = branches.iter().any(is_null);
                (None, rust_name.to_owned(), Some((branches.len(), quote!(#has_null))))
            }
            _ => (None, rust_name.to_owned(), None),
        };
        let is_enum = matches!(ty.kind, Kind::Named(id) if matches!(table[id].definition, Definition::Enum { .. }));
        let branch_name = table.branch_name(ty);
        Self {
            name,
            inlining: if is_enum { Inlining::Short } else { Inlining::Call },
            branches,
            is_empty: table.is_empty(ty).then(|| quote!(true)),
            describe: TokenStream::new(),
            fields: None,
            label: quote!(_avro::instance_name(#label, &[])),
            patterns: vec![digests.pattern(ty)],
            kind: quote!(_avro::kind(#branch_name, &[])),
        }
    }

    /// The functions are `#[inline]` so that rustc compiles only those that a program uses.
    pub fn emit(&self, ident: &Ident, generics: &Generics) -> TokenStream {
        let (parameters, arguments, bounds) = generics.split_for_impl();
        let Self { kind, describe, label, .. } = self;
        let inlining = match self.inlining {
            Inlining::Call => quote!(
                const OUT_OF_LINE: bool = true;
            ),
            Inlining::Short => quote!(
                const HAS_SHORT_CODE: bool = true;
            ),
            Inlining::OneHolder => TokenStream::new(),
        };
        let name = self.name.iter();
        let is_empty = self.is_empty.iter();
        let branches = self.branches.iter().map(|(count, has_null)| {
            let count = Literal::usize_unsuffixed(*count);
            quote! {
                const BRANCHES: _avro::Option<usize> = _avro::Some(#count);
                const HAS_NULL: bool = #has_null;
            }
        });
        let fields = self.fields.iter().map(|(count, describe)| {
            quote! {
                const FIELD_COUNT: usize = #count;
                fn describe_fields(
                    describer: &mut _avro::Describer,
                    namespace: &str,
                ) -> _avro::Vec<_avro::FieldDescription<'static>> {
                    #describe
                }
            }
        });
        let flatten = self.fields.is_some().then(|| {
            quote! {
                #[automatically_derived]
                impl #parameters _avro::Flatten for #ident #arguments #bounds {}
            }
        });
        let pattern = self.patterns.iter().map(|pattern| {
            quote! {
                #[automatically_derived]
                impl #parameters _avro::Fits<#pattern> for #ident #arguments #bounds {
                    type Marker = Self;
                }
            }
        });
        quote! {
            #[automatically_derived]
            impl #parameters _avro::Marker for #ident #arguments #bounds {
                #(const NAME: &'static str = #name;)*
                const KIND: u64 = #kind;
                #inlining
                #(const EMPTY: bool = #is_empty;)*
                #(#branches)*
                #(#fields)*
                #[inline]
                fn describe(describer: &mut _avro::Describer, namespace: &str) -> _avro::Description {
                    #describe
                }
                #[inline]
                fn label() -> _avro::Label {
                    #label
                }
            }
            #flatten
            #(#pattern)*
        }
    }
}

/// Gives a Rust type its schema: that of `marker`.
pub fn avro_impl(ident: &Ident, generics: &Generics, marker: &TokenStream) -> TokenStream {
    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters _avro::Avro for #ident #arguments #bounds {
            type Marker = #marker;
        }
    }
}

/// The `Description` of an unnamed type from a schema file.
pub fn unnamed_description(table: &Table, ty: &Type) -> TokenStream {
    let json = |ty| json_literal(&table.type_json(ty));
    match &ty.kind {
        Kind::Union(branches) => {
            let branches = branches.iter().map(json);
            quote!(_avro::Description::union_of(&[#(#branches),*]))
        }
        _ => {
            let json = json(ty);
            quote!(_avro::Description::of(#json))
        }
    }
}

/// A string literal for JSON: raw, and so readable, unless a character must be escaped.
pub fn json_literal(json: &str) -> TokenStream {
    let is_plain = json.chars().all(|c| matches!(c, ' '..='~')) && !json.contains("\"#");
    let raw = is_plain.then(|| format!("r#\"{json}\"#").parse().ok()).flatten();
    raw.unwrap_or_else(|| quote!(#json))
}
