//! Warnings, which a macro can give only by using something deprecated.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

/// An item that makes rustc show `note` at `span`, under the name `topic`. The `warn` keeps it from
/// being an error in a program that denies warnings.
pub(crate) fn warning(span: Span, topic: &str, note: &str) -> TokenStream {
    let (function, usage) = (Ident::new(topic, Span::call_site()), Ident::new(topic, span));
    quote! {
        #[warn(warnings, deprecated)]
        const _: () = {
            #[deprecated(note = #note)]
            const fn #function() {}
            #usage()
        };
    }
}
