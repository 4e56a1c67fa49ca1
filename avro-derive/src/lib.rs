//! The macros of `avro-runtime`. Use them from there: that crate documents them, with examples, and
//! their output needs it.
//!
//! A derive runs in three stages. `parse` reads the item and its attributes, `check` applies the
//! rules that need nothing else, and then `own` (the schema comes from the type) or `checked` (it
//! comes from a file) describes the type to the emitter in `avro-codegen`.

#![forbid(unsafe_code)]

// The two macros.
mod expand;
mod generate;

// The stages of the derive: the item is read,
mod parse;

// checked,
mod check;
mod serde_mismatch;

// and described in one of two ways.
mod checked;
mod own;

// What they share.
mod containers;
mod derived;
mod errors;
mod files;
mod generics;
mod requirement;
mod syntax;
mod warning;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Gives a struct or an enum an Avro schema, and encode and decode functions.
#[proc_macro_derive(Avro, attributes(avro))]
pub fn derive_avro(input: TokenStream) -> TokenStream {
    expand::derive(&parse_macro_input!(input)).into()
}

/// Generates Rust types from schema files, with no build script.
#[proc_macro]
pub fn generate(input: TokenStream) -> TokenStream {
    generate::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
