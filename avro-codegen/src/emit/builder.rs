//! The builder of a record. The runtime's `codec::builder` explains its type parameter.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Index;

use super::{Emitter, docs, hidden_block};
use crate::ident::{Scope, ident};
use crate::model::{Body, Field, Ty};

/// A field of the record, as the builder has it.
struct Part<'a> {
    field: &'a Field<'a>,
    index: Index,
    setter: String,
    source: Source,
}

/// Where the value of a field comes from.
enum Source {
    /// From its setter. This is its place in the builder's state.
    Required(TokenStream),
    /// From this expression, unless it is set.
    Default(TokenStream),
}

impl<'a> Emitter<'a> {
    pub(super) fn builder(self) -> Vec<TokenStream> {
        let (Some(builder), Body::Record(fields)) = (&self.item.builder, &self.item.body) else {
            return Vec::new();
        };
        let (record, runtime, builder) = (self.ident(), &self.options.runtime, ident(builder));
        let mut methods = Scope::default();
        methods.claim("build".to_owned());
        let parts = self.parts(fields, &mut methods);
        let setters: Vec<_> =
            parts.iter().map(|part| self.setters(&builder, part, &mut methods)).collect();
        let (traits, build) = self.build(&parts);

        let doc =
            format!(" Builds a [`{record}`]. The parameter says which required fields are set.");
        let (option, none) =
            (self.prelude("option", "Option"), self.prelude("option::Option", "None"));
        let types = fields.iter().map(|field| self.rust_type(&field.ty));
        let (nones, name) = (fields.iter().map(|_| &none), builder.to_string());
        vec![
            quote! {
                #[doc = #doc]
                #[must_use = "a builder does nothing until `build` is called"]
                pub struct #builder<_State = #runtime::__private::builder::Unset> {
                    fields: (#(#option<#types>,)*),
                    state: ::std::marker::PhantomData<_State>,
                }
            },
            quote! {
                impl #record {
                    #[doc = " Starts a record. Each field that has no default must be set before `build`."]
                    pub fn builder() -> #builder {
                        #builder { fields: (#(#nones,)*), state: ::std::marker::PhantomData }
                    }
                }
            },
            quote! {
                impl<_State> ::std::fmt::Debug for #builder<_State> {
                    fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                        f.debug_struct(#name).finish_non_exhaustive()
                    }
                }
            },
            hidden_block(
                runtime,
                quote! {
                    use _avro::builder as _builder;
                    #traits
                    impl<_State: _builder::State> #builder<_State> { #(#setters)* #build }
                },
            ),
        ]
    }

    fn parts(self, fields: &'a [Field<'a>], methods: &mut Scope) -> Vec<Part<'a>> {
        let record = self.ident();
        let defaults =
            fields.iter().enumerate().map(|(at, f)| self.default(at, f, &quote!(#record)));
        let defaults: Vec<_> = defaults.collect();
        let required = defaults.iter().filter(|default| default.is_none()).count();
        let (depth, mut leaf) = (required.next_power_of_two().ilog2(), 0);
        let parts = fields.iter().zip(defaults).enumerate().map(|(index, (field, default))| {
            let source = default.map(Source::Default).unwrap_or_else(|| {
                leaf += 1;
                Source::Required(place(leaf - 1, depth))
            });
            Part { field, index: index.into(), setter: methods.claim(field.name.clone()), source }
        });
        parts.collect()
    }

    /// An optional field has a second setter, which takes the `Option`.
    fn setters(self, builder: &Ident, part: &Part<'_>, methods: &mut Scope) -> TokenStream {
        let Part { field, index, setter, source } = part;
        let (output, result) = match source {
            Source::Default(_) => (quote!(Self), quote!(self)),
            Source::Required(place) => (
                quote!(#builder<_builder::With<_State, #place>>),
                quote!(#builder { fields: self.fields, state: _avro::PhantomData }),
            ),
        };
        let method = |name: &str, doc: &str, (ty, value): (TokenStream, TokenStream)| {
            let (name, doc) = (ident(name), docs::attributes(doc));
            quote! {
                #doc
                pub fn #name(mut self, value: #ty) -> #output {
                    self.fields.#index = _avro::Some(#value);
                    #result
                }
            }
        };
        let usual_doc = format!("Sets `{}`.", field.name);
        let doc =
            field.avro.doc.as_ref().filter(|doc| !doc.trim().is_empty()).unwrap_or(&usual_doc);
        let Ty::Optional { value: inner, .. } = &field.ty else {
            return method(setter, doc, self.parameter(&field.ty));
        };
        let (ty, value) = self.parameter(inner);
        let some = method(setter, doc, (ty, quote!(_avro::Some(#value))));
        let maybe = method(
            &methods.claim(format!("maybe_{}", field.name)),
            &format!("Sets `{}` to a value or to null.", field.name),
            (self.rust_type(&field.ty), quote!(value)),
        );
        quote!(#some #maybe)
    }

    /// The type of a setter's `value`, and the field's value from it. Numbers and collections are
    /// taken as they are, so that a literal or a `collect` finds its type.
    fn parameter(self, ty: &Ty) -> (TokenStream, TokenStream) {
        let rust = self.rust_type(ty);
        let is_converted = match ty {
            Ty::String | Ty::Bytes { .. } | Ty::Boxed(_) => true,
            Ty::Item(item) => matches!(self.model.items[*item].body, Body::Union(_)),
            _ => false,
        };
        if is_converted {
            (quote!(impl _avro::Into<#rust>), quote!(_avro::Into::into(value)))
        } else {
            (rust, quote!(value))
        }
    }

    /// `build`, and before it a trait for each required field that words the error if it is unset.
    fn build(self, parts: &[Part<'_>]) -> (TokenStream, TokenStream) {
        let record = self.ident();
        let (mut traits, mut bounds, mut values) = (TokenStream::new(), Vec::new(), Vec::new());
        for Part { field, index, setter, source } in parts {
            let (name, value) = (ident(&field.name), quote!(self.fields.#index));
            let place = match source {
                Source::Required(place) => place,
                Source::Default(default) => {
                    values.push(quote!(#name: #value.unwrap_or_else(|| #default)));
                    continue;
                }
            };
            let is_set = format_ident!("_HasField{}", index.index);
            let message = format!(
                "`{record}` has no default for `{name}`; call `.{}(..)` before `.build()`",
                ident(setter)
            );
            let label = format!("`{name}` is not set");
            traits.extend(quote! {
                #[diagnostic::on_unimplemented(message = #message, label = #label)]
                pub trait #is_set {}
                #[diagnostic::do_not_recommend]
                impl #is_set for _builder::Set {}
            });
            bounds.push(quote!(_builder::Leaf<_State, #place>: #is_set));
            values.push(quote!(#name: _builder::required(#value)));
        }
        let build = quote! {
            #[doc = " Returns the record. The fields that were not set take their defaults."]
            pub fn build(self) -> #record where #(#bounds),* {
                #record { #(#values),* }
            }
        };
        (traits, build)
    }
}

/// The way to leaf number `leaf` of a tree that has `depth` levels.
fn place(leaf: usize, depth: u32) -> TokenStream {
    (0..depth).fold(quote!(_builder::Here), |rest, level| match (leaf >> level) & 1 {
        0 => quote!(_builder::Left<#rest>),
        _ => quote!(_builder::Right<#rest>),
    })
}
