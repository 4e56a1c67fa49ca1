//! From the model to tokens.

pub(crate) mod codec;
mod defaults;
mod definition;
mod docs;
mod impls;
pub(crate) mod marker;
mod methods;
pub(crate) mod record;
pub(crate) mod tree;
mod twin;
mod types;

use proc_macro2::TokenStream;
use quote::quote;

use crate::digest::Digests;
use crate::model::{Item, Model};
use crate::options::Options;

/// Emits one item of a model.
#[derive(Clone, Copy)]
struct Emitter<'a> {
    model: &'a Model<'a>,
    options: &'a Options<'a>,
    digests: &'a Digests<'a>,
    item: &'a Item<'a>,
    /// Whether this is for the item's borrowing twin.
    is_twin: bool,
}

impl Emitter<'_> {
    /// The item's Rust items, and its twin's.
    fn emit(self) -> Vec<TokenStream> {
        let mut items = vec![self.definition()];
        items.extend(self.methods());
        items.push(hidden_block(&self.options.runtime, &self.impls()));
        if self.item.twin.is_some() {
            let twin = Self { is_twin: true, ..self };
            items.push(twin.definition());
            items.extend(self.conversions());
            items.push(hidden_block(&self.options.runtime, &twin.impls()));
        }
        items
    }
}

/// Keeps `impls`, and the name `_avro` that they use, out of the user's module.
pub fn hidden_block(runtime: &TokenStream, impls: &TokenStream) -> TokenStream {
    // One template serves records with no field and types with no value too.
    quote! {
        #[allow(unused, unreachable_code, unused_qualifications, clippy::all, clippy::pedantic)]
        const _: () = {
            use #runtime::__private as _avro;
            #impls
        };
    }
}
