//! A `Config` with its Rust snippets parsed, and what it says of each type and field.

use std::cell::RefCell;
use std::collections::BTreeSet;

use avro_idl::ir::{Json, Name};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};

use crate::ident::{camel, ident, snake};
use crate::{Config, Error, Result};

pub(crate) struct Options<'c> {
    pub(crate) config: &'c Config,
    pub(crate) runtime: TokenStream,
    derives: Snippets<'c>,
    type_attributes: Snippets<'c>,
    field_attributes: Snippets<'c>,
    extern_paths: Snippets<'c>,
    logical_types: Snippets<'c>,
    field_types: Snippets<'c>,
    property_types: Snippets<'c>,
    matched: RefCell<BTreeSet<String>>,
    warnings: RefCell<BTreeSet<String>>,
}

/// Rust code, each piece with the pattern or the name that it is for.
type Snippets<'c> = Vec<(&'c str, TokenStream)>;

impl<'c> Options<'c> {
    pub(crate) fn new(config: &'c Config) -> Result<Self> {
        let attributes = |input: ParseStream<'_>| {
            syn::Attribute::parse_outer(input).map(|attributes| quote!(#(#attributes)*))
        };
        Ok(Self {
            config,
            runtime: parse(
                "runtime_path",
                config.runtime_path.as_deref().unwrap_or("::avro_runtime"),
                tokens::<syn::Path>,
            )?,
            derives: snippets("derive", &config.derives, tokens::<syn::Path>)?,
            type_attributes: snippets("type_attribute", &config.type_attributes, attributes)?,
            field_attributes: snippets("field_attribute", &config.field_attributes, attributes)?,
            extern_paths: snippets("extern_path", &config.extern_paths, tokens::<syn::Path>)?,
            logical_types: snippets("logical_type", &config.logical_types, tokens::<syn::Type>)?,
            field_types: snippets("field_type", &config.field_types, tokens::<syn::Type>)?,
            property_types: snippets("property_type", &config.property_types, tokens::<syn::Type>)?,
            matched: RefCell::default(),
            warnings: RefCell::default(),
        })
    }

    pub(crate) fn derives(&self, path: &str) -> impl Iterator<Item = &TokenStream> {
        self.select(&self.derives, path)
    }

    pub(crate) fn type_attributes(&self, path: &str) -> impl Iterator<Item = &TokenStream> {
        self.select(&self.type_attributes, path)
    }

    pub(crate) fn field_attributes(&self, path: &str) -> impl Iterator<Item = &TokenStream> {
        self.select(&self.field_attributes, path)
    }

    pub(crate) fn is_boxed(&self, path: &str) -> bool {
        self.any(&self.config.boxed, path)
    }

    pub(crate) fn is_ordered(&self, path: &str) -> bool {
        self.any(&self.config.btree_maps, path)
    }

    pub(crate) fn is_shared(&self, path: &str) -> bool {
        self.any(&self.config.shared_bytes, path)
    }

    pub(crate) fn logical_type(&self, name: &str) -> Option<&TokenStream> {
        let (_, rust) = self.logical_types.iter().rfind(|(logical, _)| *logical == name)?;
        self.matched.borrow_mut().insert(name.to_owned());
        Some(rust)
    }

    /// The user's type for the field at `path`. Its pattern has to end with the field's name.
    pub(crate) fn field_type(&self, path: &str) -> Option<&TokenStream> {
        let name = path.rsplit('.').next();
        let applies =
            |pattern: &str| pattern.rsplit('.').next() == name && self.matches(pattern, path);
        self.field_types.iter().rfind(|(pattern, _)| applies(pattern)).map(|(_, rust)| rust)
    }

    /// The user's type for one of `properties`, and that property as `key=value`.
    pub(crate) fn property_type(
        &self,
        properties: &[(String, Json)],
    ) -> Option<(&str, &TokenStream)> {
        let spell = |(key, value): &(String, Json)| match value {
            Json::String(text) => format!("{key}={text}"),
            value => format!("{key}={value}"),
        };
        let is_there = |wanted: &str| properties.iter().any(|property| spell(property) == wanted);
        let (property, rust) = self.property_types.iter().rfind(|(wanted, _)| is_there(wanted))?;
        self.matched.borrow_mut().insert((*property).to_owned());
        Some((property, rust))
    }

    /// The existing Rust type for `name`, by the longest name or namespace that has one.
    pub(crate) fn extern_path(&self, name: &Name) -> Option<TokenStream> {
        let candidates = self.extern_paths.iter().filter_map(|(prefix, rust)| {
            Some((below(name.full(), prefix.trim_start_matches('.'))?, prefix, rust))
        });
        let (rest, prefix, rust) = candidates.min_by_key(|(rest, ..)| rest.len())?;
        self.matched.borrow_mut().insert((*prefix).to_owned());
        let mut parts: Vec<_> = rest.split('.').filter(|part| !part.is_empty()).collect();
        let ty = parts.pop().into_iter().map(|name| ident(&camel(name)));
        let modules = parts.into_iter().map(|part| ident(&snake(part)));
        Some(quote!(#rust #(::#modules)* #(::#ty)*))
    }

    /// The patterns that have applied to something.
    pub(crate) fn into_matched(self) -> BTreeSet<String> {
        self.matched.into_inner()
    }

    pub(crate) fn add_matched(&self, patterns: BTreeSet<String>) {
        self.matched.borrow_mut().extend(patterns);
    }

    /// Notes that an option could not be followed. The same words are kept once.
    pub(crate) fn warn(&self, message: String) {
        self.warnings.borrow_mut().insert(format!("warning: {message}"));
    }

    /// What was noted, and each pattern that has applied to nothing, which is most likely misspelt.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let Self { derives, type_attributes, field_attributes, extern_paths, config, .. } = self;
        let with_code = [
            derives,
            type_attributes,
            field_attributes,
            extern_paths,
            &self.logical_types,
            &self.field_types,
            &self.property_types,
        ];
        let bare = [&config.boxed, &config.btree_maps, &config.shared_bytes];
        let mut patterns: BTreeSet<_> = with_code.into_iter().flatten().map(|(p, _)| *p).collect();
        patterns.extend(bare.into_iter().flatten().map(String::as_str));
        patterns.retain(|pattern| *pattern != "." && !self.matched.borrow().contains(*pattern));
        patterns
            .iter()
            .map(|path| format!("warning: the option for `{path}` applies to no type or field"))
            .chain(self.warnings.take())
            .collect()
    }

    fn select<'a>(
        &self,
        snippets: &'a Snippets<'c>,
        path: &str,
    ) -> impl Iterator<Item = &'a TokenStream> {
        snippets.iter().filter(|(pattern, _)| self.matches(pattern, path)).map(|(_, code)| code)
    }

    fn any(&self, patterns: &[String], path: &str) -> bool {
        patterns.iter().filter(|pattern| self.matches(pattern, path)).count() > 0
    }

    fn matches(&self, pattern: &str, path: &str) -> bool {
        let matches = matches(pattern, path);
        if matches {
            self.matched.borrow_mut().insert(pattern.to_owned());
        }
        matches
    }
}

/// A pattern is whole parts of a dotted path. A leading dot ties it to the start.
fn matches(pattern: &str, path: &str) -> bool {
    match pattern.strip_prefix('.') {
        Some(prefix) => below(path, prefix).is_some(),
        None => format!(".{path}.").contains(&format!(".{pattern}.")),
    }
}

/// What is left of `path` after the whole parts of `prefix`.
fn below<'p>(path: &'p str, prefix: &str) -> Option<&'p str> {
    path.strip_prefix(prefix)
        .filter(|rest| prefix.is_empty() || rest.is_empty() || rest.starts_with('.'))
}

type Syntax = fn(ParseStream<'_>) -> syn::Result<TokenStream>;

fn tokens<T: syn::parse::Parse + ToTokens>(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    input.parse().map(T::into_token_stream)
}

fn parse(option: &str, code: &str, syntax: Syntax) -> Result<TokenStream> {
    let error = |why| Error::new(format!("the option `{option}` can't take `{code}`: {why}"));
    syntax.parse_str(code).map_err(error)
}

fn snippets<'c>(
    option: &str,
    given: &'c [(String, String)],
    syntax: Syntax,
) -> Result<Snippets<'c>> {
    given.iter().map(|(key, code)| Ok((key.as_str(), parse(option, code, syntax)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_pattern_is_whole_parts_of_a_path() {
        let path = "org.shop.Order.lines";
        for pattern in [".", "org", ".org.shop", "shop.Order", "Order", "Order.lines", path] {
            assert!(matches(pattern, path), "{pattern}");
        }
        for pattern in [".shop", "or", "Order.line", ".org.sh", "org.Order", ""] {
            assert!(!matches(pattern, path), "{pattern}");
        }
    }
}
