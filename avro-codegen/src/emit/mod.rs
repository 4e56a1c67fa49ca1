//! From the model to tokens.

mod builder;
pub(crate) mod codec;
pub(crate) mod conversion;
mod defaults;
mod definition;
mod docs;
mod flatten;
mod impls;
mod layout;
pub(crate) mod marker;
mod methods;
pub(crate) mod record;
pub(crate) mod slot;
pub(crate) mod tree;
mod twin;
mod types;
mod wide;

use proc_macro2::{Delimiter, Group, TokenStream};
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

/// The parts of a module, each with code for all of its items. What users read comes first.
pub(crate) struct Sections<T> {
    definitions: T,
    /// Constructors, conversions and the standard traits.
    methods: T,
    /// The impls of the runtime's traits.
    hidden: T,
}

impl Emitter<'_> {
    /// The item's Rust items, and its twin's.
    fn emit(self) -> Sections<Vec<TokenStream>> {
        let twin = self.item.twin.as_ref().map(|_| Self { is_twin: true, ..self });
        let forms = || [self].into_iter().chain(twin);
        let mut methods = self.methods();
        methods.extend(self.builder());
        methods.extend(twin.iter().flat_map(|_| self.conversions()));
        Sections {
            definitions: forms().map(Self::definition).collect(),
            methods,
            hidden: forms().map(|form| hidden_block(&self.options.runtime, form.impls())).collect(),
        }
    }
}

/// Keeps `impls`, and the name `_avro` that they use, out of the user's module.
pub fn hidden_block(runtime: &TokenStream, impls: TokenStream) -> TokenStream {
    // Extending moves the tokens, where `quote!` would copy them.
    let mut content = quote!(use #runtime::__private as _avro;);
    content.extend([impls]);
    let block = Group::new(Delimiter::Brace, content);
    // One template serves records with no field and types with no value too.
    quote! {
        #[allow(unused, unreachable_code, unused_qualifications, clippy::all, clippy::pedantic)]
        const _: () = #block;
    }
}
