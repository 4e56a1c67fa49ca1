//! Schema files, as a macro sees them.

use std::env;
use std::fmt::Display;
use std::path::{MAIN_SEPARATOR, PathBuf};

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

fn crate_dir() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// A path is relative to the crate's `Cargo.toml`, as it is in `build.rs`.
pub(crate) fn path(literal: &LitStr) -> PathBuf {
    crate_dir().join(literal.value())
}

/// Makes Cargo rebuild when one of `files` changes.
pub(crate) fn track(files: &[PathBuf]) -> TokenStream {
    let paths = files.iter().filter_map(|file| std::path::absolute(file).ok());
    let paths = paths.map(|path| path.to_string_lossy().into_owned());
    quote!(#(const _: &[u8] = ::core::include_bytes!(#paths);)*)
}

/// The front end's diagnostics as the message of a compile error, with the user's own paths.
pub(crate) fn message(diagnostics: &impl Display) -> String {
    let text = diagnostics.to_string();
    let text = text.strip_prefix("error: ").unwrap_or(&text).trim_end();
    match crate_dir().to_str() {
        Some(dir) if !dir.is_empty() => text.replace(&format!("{dir}{MAIN_SEPARATOR}"), ""),
        _ => text.to_owned(),
    }
}
