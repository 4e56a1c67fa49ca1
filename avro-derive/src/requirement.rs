//! What the macro can't see of a field's type, it has the compiler check.
//!
//! The check is a constant that panics with our own words at the field's type, and the field's
//! marker depends on that constant. rustc says nothing more of a type that depends on a failed
//! constant, so a wrong field gives one error and not one for each function that uses it.

use std::cell::RefCell;

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use crate::parse::Item;
use crate::syntax;

/// Why a type may not do: a `part` of it is not what is `wanted` there.
pub(crate) struct Cause {
    pub(crate) part: TokenStream,
    pub(crate) wanted: TokenStream,
    pub(crate) problem: String,
}

pub(crate) struct Requirements<'a> {
    item: &'a Item<'a>,
    items: RefCell<Vec<TokenStream>>,
}

impl<'a> Requirements<'a> {
    pub(crate) fn new(item: &'a Item<'a>) -> Self {
        Self { item, items: RefCell::default() }
    }

    /// The marker for `ty`, which must satisfy `wanted`: one of the runtime's `Satisfies` arguments.
    /// `problem` words the error, given the type's text.
    pub(crate) fn require(
        &self,
        ty: &TokenStream,
        wanted: &TokenStream,
        problem: impl Fn(&str) -> String,
    ) -> TokenStream {
        self.require_with_causes(ty, wanted, &[], problem)
    }

    /// As [`Self::require`]. If `ty` won't do, the first of `causes` that applies words the error.
    pub(crate) fn require_with_causes(
        &self,
        ty: &TokenStream,
        wanted: &TokenStream,
        causes: &[Cause],
        problem: impl Fn(&str) -> String,
    ) -> TokenStream {
        let span = ty.span();
        // A constant in a type can't depend on generic parameters.
        let Some(concrete) = self.concrete(ty.clone()) else {
            return quote_spanned!(span=> <#ty as _avro::Satisfies<#wanted>>::Marker);
        };
        let shown = syntax::shown(ty);
        let mut checks = vec![(wanted.clone(), problem(&shown))];
        if !syntax::borrows_a_value(ty) {
            let problem = format!(
                "`{shown}` can't be both written and read, as a field must; a set needs `Eq` and \
                 `Hash`, or `Ord`, and a converted type needs both `into` and `try_from`"
            );
            checks.push((quote!(_avro::BothWays<#wanted>), problem));
        }
        let check = |probed: &TokenStream, wanted: &TokenStream, problem: &str| {
            let wanted = self.concrete(wanted.clone());
            let failure = syntax::spanning(ty, quote!(::core::panic!), quote!(("{}", #problem)));
            quote!(if !<_avro::Probe<#probed, #wanted>>::HOLDS { #failure })
        };
        let causes = causes.iter().filter_map(|Cause { part, wanted, problem }| {
            Some(check(&self.concrete(part.clone())?, wanted, problem))
        });
        let causes =
            causes.map(|cause| quote!(if !<_avro::Probe<#concrete, #wanted>>::HOLDS { #cause }));
        let checks =
            causes.chain(checks.iter().map(|(wanted, problem)| check(&concrete, wanted, problem)));
        let proof = format_ident!("_Proof{}", self.items.borrow().len());
        self.add(quote! {
            type #proof = _avro::Proof<{
                use _avro::Otherwise;
                #(#checks)*
                true
            }>;
            // Evaluates it even if other mistakes leave no code to use it.
            const _: _avro::Option<#proof> = _avro::None;
        });
        quote_spanned!(span=> <#proof as _avro::Proves<#ty, #wanted>>::Marker)
    }

    /// `ty` with every lifetime `'static` and `Self` spelt out, unless it has a generic parameter.
    fn concrete(&self, ty: TokenStream) -> Option<TokenStream> {
        let generics = self.item.generics;
        let types = generics.type_params().map(|parameter| &parameter.ident);
        let parameters: Vec<_> = types.chain(generics.const_params().map(|p| &p.ident)).collect();
        let (mut concrete, mut is_lifetime) = (TokenStream::new(), false);
        for token in ty {
            concrete.extend(match &token {
                TokenTree::Ident(name) if is_lifetime => {
                    TokenTree::from(Ident::new("static", name.span())).into()
                }
                TokenTree::Ident(name) if parameters.contains(&name) => return None,
                TokenTree::Ident(name) if name == "Self" => self.item.without_lifetimes()?,
                TokenTree::Group(group) => {
                    TokenTree::from(Group::new(group.delimiter(), self.concrete(group.stream())?))
                        .into()
                }
                _ => TokenStream::from(token.clone()),
            });
            is_lifetime = matches!(token, TokenTree::Punct(mark) if mark.as_char() == '\'');
        }
        Some(concrete)
    }

    /// Any other item that the impls need beside them.
    pub(crate) fn add(&self, item: TokenStream) {
        self.items.borrow_mut().push(item);
    }

    pub(crate) fn into_tokens(self) -> TokenStream {
        self.items.into_inner().into_iter().collect()
    }
}
