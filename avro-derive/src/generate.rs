//! `generate!("schemas", borrowed, btree_map("."))`: paths, and calls of `Config`'s methods.

use avro_codegen::Config;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Token, parenthesized};

use crate::errors::{did_you_mean, list};
use crate::files;

type Apply = for<'c> fn(&'c mut Config, &[String]) -> &'c mut Config;

/// Each option, its arguments in an example, and what it does.
const OPTIONS: &[(&str, &[&str], Apply)] = &[
    ("borrowed", &[], |config, _| config.borrowed(true)),
    ("builders", &[], |config, _| config.builders(true)),
    ("serde", &[], |config, _| config.serde(true)),
    ("lenient", &[], |config, _| config.lenient(true)),
    ("chrono", &[], |config, _| config.chrono(true)),
    ("jiff", &[], |config, _| config.jiff(true)),
    ("rust_decimal", &[], |config, _| config.rust_decimal(true)),
    ("import_dir", &["vendor"], |config, a| config.import_dir(&a[0])),
    ("runtime_path", &["::avro"], |config, a| config.runtime_path(&a[0])),
    ("btree_map", &["."], |config, a| config.btree_map(&a[0])),
    ("boxed", &["Order.lines"], |config, a| config.boxed(&a[0])),
    ("shared_bytes", &["Blob.payload"], |config, a| config.shared_bytes(&a[0])),
    ("derive", &[".", "::my::Trait"], |config, a| config.derive(&a[0], &a[1])),
    ("type_attribute", &[".", "#[non_exhaustive]"], |config, a| {
        config.type_attribute(&a[0], &a[1])
    }),
    ("field_attribute", &["Order.id", "#[deprecated]"], |config, a| {
        config.field_attribute(&a[0], &a[1])
    }),
    ("extern_path", &["org.common", "::common"], |config, a| config.extern_path(&a[0], &a[1])),
    ("logical_type", &["uuid", "String"], |config, a| config.logical_type(&a[0], &a[1])),
    ("field_type", &["Order.id", "crate::OrderId"], |config, a| config.field_type(&a[0], &a[1])),
    ("property_type", &["connect.name", "shop.Sku", "crate::Sku"], |config, a| {
        config.property_type(&a[0], &a[1], &a[2])
    }),
];

enum Argument {
    Path(LitStr),
    Option(Ident, Vec<LitStr>),
}

impl Parse for Argument {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if input.peek(LitStr) {
            return input.parse().map(Self::Path);
        }
        let wrong = |at: syn::Error| {
            let example = r#"generate!("schemas", borrowed, import_dir("vendor"))"#;
            syn::Error::new(at.span(), format!("expected paths and options, as in `{example}`"))
        };
        let name = Ident::parse_any(input).map_err(wrong)?;
        if input.is_empty() || input.peek(Token![,]) {
            return Ok(Self::Option(name, Vec::new()));
        }
        let arguments = |input: ParseStream<'_>| {
            let content;
            parenthesized!(content in input);
            Punctuated::<LitStr, Token![,]>::parse_terminated(&content)
        };
        Ok(Self::Option(name, arguments(input).map_err(wrong)?.into_iter().collect()))
    }
}

pub(crate) fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let (mut config, mut paths, mut errors) = (Config::new(), Vec::new(), Vec::new());
    for argument in Punctuated::<Argument, Token![,]>::parse_terminated.parse2(input)? {
        match argument {
            Argument::Path(path) => paths.push(path),
            Argument::Option(name, values) => {
                errors.extend(apply(&mut config, &name, &values).err())
            }
        }
    }
    let Some(first) = paths.first() else {
        let message = r#"name a schema file or a folder, as in `generate!("schemas")`"#;
        return Err(syn::Error::new(Span::call_site(), message));
    };
    if !errors.is_empty() {
        return Ok(errors.into_iter().map(syn::Error::into_compile_error).collect());
    }
    let paths: Vec<_> = paths.iter().map(files::path).collect();
    let (code, read) = avro_codegen::__private::expand(&config, &paths)
        .map_err(|error| syn::Error::new(first.span(), files::message(&error)))?;
    let tracking = files::track(&read);
    Ok(quote!(#code #tracking))
}

fn apply(config: &mut Config, name: &Ident, values: &[LitStr]) -> syn::Result<()> {
    let Some((_, example, apply)) = OPTIONS.iter().find(|(known, ..)| name == known) else {
        let known = || OPTIONS.iter().map(|(name, ..)| *name);
        let help = did_you_mean(&name.to_string(), known());
        let help = help.unwrap_or_else(|| format!("; the options are {}", list(known())));
        return Err(syn::Error::new(name.span(), format!("unknown option `{name}`{help}")));
    };
    if values.len() != example.len() {
        let example = if example.is_empty() {
            String::new()
        } else {
            format!("(\"{}\")", example.join("\", \""))
        };
        return Err(syn::Error::new(name.span(), format!("write this as in `{name}{example}`")));
    }
    let text = |value: &LitStr| match name == "import_dir" {
        true => files::path(value).to_string_lossy().into_owned(),
        false => value.value(),
    };
    apply(config, &values.iter().map(text).collect::<Vec<_>>());
    Ok(())
}
