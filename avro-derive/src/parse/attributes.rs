//! `#[avro(...)]` and doc comments, wherever they stand.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, ExprPath, Ident, Lit, LitInt, LitStr, Meta, Path, Token, Type};

use super::json::Property;
use super::{Case, Serde};
use crate::errors::{Errors, did_you_mean, list};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Struct,
    Enum,
    Variant,
    Field,
}

use Place::{Enum, Field, Struct, Variant};

/// Each attribute, an example of it, and where it may stand.
const KNOWN: &[(&str, &str, &[Place])] = &[
    ("rename", r#"rename = "name""#, &[Struct, Enum, Variant, Field]),
    ("rename_all", r#"rename_all = "camelCase""#, &[Struct, Enum, Variant]),
    ("rename_all_fields", r#"rename_all_fields = "camelCase""#, &[Enum]),
    ("namespace", r#"namespace = "org.example""#, &[Struct, Enum, Variant]),
    ("alias", r#"alias = "old_name""#, &[Struct, Enum, Variant, Field]),
    ("default", r#"default = "function""#, &[Struct, Variant, Field]),
    ("properties", r#"properties(owner = "billing")"#, &[Struct, Enum, Variant, Field]),
    ("skip", "skip", &[Field]),
    ("with", r#"with = "module""#, &[Field]),
    ("item_with", r#"item_with = "module""#, &[Field]),
    ("flatten", "flatten", &[Field]),
    ("null_last", "null_last", &[Field]),
    ("order", r#"order = "descending""#, &[Field]),
    ("logical_type", r#"logical_type = "timestamp-millis""#, &[Field]),
    ("precision", "precision = 9", &[Field]),
    ("scale", "scale = 2", &[Field]),
    ("size", "size = 16", &[Field]),
    ("type_properties", r#"type_properties(unit = "cm")"#, &[Field]),
    ("item_properties", r#"item_properties(unit = "cm")"#, &[Field]),
    ("field_id", "field_id = 1", &[Field]),
    ("element_id", "element_id = 2", &[Field]),
    ("key_id", "key_id = 2", &[Field]),
    ("value_id", "value_id = 3", &[Field]),
    ("map_as_array", "map_as_array", &[Field]),
    ("record", "record", &[Variant]),
    ("transparent", "transparent", &[Struct]),
    ("into", r#"into = "String""#, &[Struct, Enum]),
    ("from", r#"from = "String""#, &[Struct, Enum]),
    ("try_from", r#"try_from = "String""#, &[Struct, Enum]),
    ("schema", r#"schema = "schemas/person.avdl""#, &[Struct, Enum]),
    ("name", r#"name = "org.example.Person""#, &[Struct, Enum]),
    ("import_dir", r#"import_dir = "vendor""#, &[Struct, Enum]),
    ("serde", "serde", &[Struct, Enum]),
    ("ignore_serde", "ignore_serde", &[Struct, Enum, Variant, Field]),
    ("crate", r#"crate = "::avro""#, &[Struct, Enum]),
];

const REPEATABLE: &[&str] = &[
    "alias",
    "properties",
    "type_properties",
    "item_properties",
    "element_id",
    "key_id",
    "value_id",
    "import_dir",
];

#[derive(Default)]
pub(crate) struct Attributes {
    /// Every attribute that is there, to point at.
    pub(crate) keys: Vec<Ident>,
    /// The doc comment's expressions, a line each.
    pub(crate) docs: Vec<Expr>,
    pub(crate) rename: Option<LitStr>,
    pub(crate) rename_all: Option<Case>,
    pub(crate) rename_all_fields: Option<Case>,
    pub(crate) namespace: Option<LitStr>,
    pub(crate) aliases: Vec<LitStr>,
    pub(crate) default: Option<DefaultValue>,
    pub(crate) properties: Vec<Property>,
    pub(crate) type_properties: Vec<Property>,
    pub(crate) item_properties: Vec<Property>,
    /// Iceberg's ids, for the field's arrays and maps from the outermost in.
    pub(crate) element_ids: Vec<i32>,
    pub(crate) key_ids: Vec<i32>,
    pub(crate) value_ids: Vec<i32>,
    /// Or `item_with`.
    pub(crate) with: Option<Path>,
    pub(crate) order: Option<LitStr>,
    pub(crate) logical_type: Option<LitStr>,
    pub(crate) precision: Option<u32>,
    pub(crate) scale: Option<u32>,
    pub(crate) size: Option<u32>,
    pub(crate) into: Option<Box<Type>>,
    /// Or `from`, which gives a `TryFrom` too.
    pub(crate) try_from: Option<Box<Type>>,
    pub(crate) schema: Option<LitStr>,
    pub(crate) name: Option<LitStr>,
    pub(crate) import_dirs: Vec<LitStr>,
    pub(crate) runtime: Option<Path>,
    /// What `#[serde(...)]` says in the same place.
    pub(crate) serde: Serde,
}

pub(crate) enum DefaultValue {
    Trait,
    Function(ExprPath),
    Expression(Expr),
}

impl DefaultValue {
    pub(crate) fn expression(&self, ty: &impl ToTokens) -> TokenStream {
        match self {
            Self::Trait => quote_spanned!(ty.span()=> <#ty as _avro::Default>::default()),
            Self::Function(path) => {
                quote_spanned!(path.span()=> { let value: #ty = #path(); value })
            }
            Self::Expression(value) => {
                quote_spanned!(value.span()=> { let value: #ty = #value; value })
            }
        }
    }
}

impl Attributes {
    pub(super) fn parse(attributes: &[syn::Attribute], place: Place, errors: &Errors) -> Self {
        let mut all = Self::default();
        for attribute in attributes {
            match &attribute.meta {
                Meta::NameValue(doc) if doc.path.is_ident("doc") => {
                    all.docs.push(doc.value.clone())
                }
                Meta::List(list) if list.path.is_ident("avro") => {
                    let parser = |input: ParseStream<'_>| all.parse_list(input, place, errors);
                    errors.take(parser.parse2(list.tokens.clone()));
                }
                Meta::List(list) if list.path.is_ident("serde") => all.serde.add(list),
                meta if meta.path().is_ident("avro") => {
                    errors.at(meta, r#"expected a list, as in `#[avro(rename = "name")]`"#);
                }
                _ => {}
            }
        }
        all
    }

    /// Each entry is parsed apart, so that one mistake hides no other.
    fn parse_list(
        &mut self,
        input: ParseStream<'_>,
        place: Place,
        errors: &Errors,
    ) -> syn::Result<()> {
        while !input.is_empty() {
            let key = Ident::parse_any(input)?;
            let mut value = TokenStream::new();
            // An expression may have commas in no brackets: `HashMap::<K, V>::new()`.
            let ahead = input.fork();
            if ahead.parse::<Token![=]>().and_then(|_| ahead.parse::<Expr>()).is_ok() {
                while input.cursor() < ahead.cursor() {
                    value.extend([input.parse::<TokenTree>()?]);
                }
            }
            while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                value.extend([input.parse::<TokenTree>()?]);
            }
            errors.take(self.add(key, value, place));
        }
        Ok(())
    }

    fn add(&mut self, key: Ident, value: TokenStream, place: Place) -> syn::Result<()> {
        let name = key.to_string();
        let example = example(&key, place)?;
        if self.has(&name) && !REPEATABLE.contains(&&*name) {
            return Err(syn::Error::new(
                key.span(),
                format!("`{name}` is given twice; remove one"),
            ));
        }
        let entry = Entry { key: &key, value, example };
        match &*name {
            "rename" => self.rename = Some(entry.assigned()?),
            "rename_all" => self.rename_all = Some(Case::parse(&entry.assigned()?)?),
            "rename_all_fields" => self.rename_all_fields = Some(Case::parse(&entry.assigned()?)?),
            "namespace" => self.namespace = Some(entry.assigned()?),
            "alias" => self.aliases.push(entry.assigned()?),
            "default" => self.default = Some(entry.default()?),
            "properties" => self.properties.extend(entry.properties()?),
            "type_properties" => self.type_properties.extend(entry.properties()?),
            "item_properties" => self.item_properties.extend(entry.properties()?),
            "field_id" => self.properties.push(Property {
                key: LitStr::new("field-id", key.span()),
                value: entry.id()?.into(),
            }),
            "element_id" => self.element_ids.push(entry.id()?),
            "key_id" => self.key_ids.push(entry.id()?),
            "value_id" => self.value_ids.push(entry.id()?),
            "with" | "item_with" => self.with = Some(entry.quoted()?),
            "order" => self.order = Some(entry.assigned()?),
            "logical_type" => self.logical_type = Some(entry.assigned()?),
            "precision" => self.precision = Some(entry.number()?),
            "scale" => self.scale = Some(entry.number()?),
            "size" => self.size = Some(entry.number()?),
            "into" => self.into = Some(entry.quoted()?),
            "from" | "try_from" => self.try_from = Some(entry.quoted()?),
            "schema" => self.schema = Some(entry.assigned()?),
            "name" => self.name = Some(entry.assigned()?),
            "import_dir" => self.import_dirs.push(entry.assigned()?),
            "crate" => self.runtime = Some(entry.quoted()?),
            _ if entry.value.is_empty() => {}
            _ => return Err(entry.misspelt()),
        }
        self.keys.push(key);
        Ok(())
    }

    pub(crate) fn key(&self, name: &str) -> Option<&Ident> {
        self.keys.iter().find(|key| *key == name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.key(name).is_some()
    }

    /// The Avro name of a field or a variant.
    pub(super) fn name_of(&self, ident: &Ident, rename_all: impl Fn(&str) -> String) -> String {
        self.rename.as_ref().map_or_else(|| rename_all(&ident.unraw().to_string()), LitStr::value)
    }
}

/// How `key` is used, if it may stand at `place`.
fn example(key: &Ident, place: Place) -> syn::Result<&'static str> {
    let noun = |place: &Place| ["a struct", "an enum", "a variant", "a field"][*place as usize];
    let message = match KNOWN.iter().find(|(name, ..)| key == name) {
        Some((_, example, places)) if places.contains(&place) => return Ok(example),
        Some((.., places)) => {
            let places: Vec<_> = places.iter().map(noun).collect();
            format!(
                "`{key}` can't stand on {}; put it on {}",
                noun(&place),
                places.join(", or on ")
            )
        }
        None => {
            let here =
                || KNOWN.iter().filter(|known| known.2.contains(&place)).map(|known| known.0);
            let help = did_you_mean(&key.to_string(), here());
            let help = help.unwrap_or_else(|| format!("; {} takes {}", noun(&place), list(here())));
            format!("unknown attribute `{key}`{help}")
        }
    };
    Err(syn::Error::new(key.span(), message))
}

/// A key, and all that follows it up to the next comma.
struct Entry<'a> {
    key: &'a Ident,
    value: TokenStream,
    example: &'static str,
}

impl Entry<'_> {
    fn misspelt(&self) -> syn::Error {
        let Self { key, value, example } = self;
        syn::Error::new_spanned(quote::quote!(#key #value), format!("write this as in `{example}`"))
    }

    fn assigned<T: Parse>(&self) -> syn::Result<T> {
        let parser =
            |input: ParseStream<'_>| input.parse::<Token![=]>().and_then(|_| input.parse());
        parser.parse2(self.value.clone()).map_err(|_| self.misspelt())
    }

    /// Rust code in a string.
    fn quoted<T: Parse>(&self) -> syn::Result<T> {
        self.assigned::<LitStr>()?.parse().map_err(|_| self.misspelt())
    }

    fn number(&self) -> syn::Result<u32> {
        self.assigned::<LitInt>()?.base10_parse().map_err(|_| self.misspelt())
    }

    /// One of Iceberg's ids, which is an `int` that is not negative.
    fn id(&self) -> syn::Result<i32> {
        self.number()?.try_into().map_err(|_| self.misspelt())
    }

    fn default(&self) -> syn::Result<DefaultValue> {
        if self.value.is_empty() {
            return Ok(DefaultValue::Trait);
        }
        match self.assigned()? {
            Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => {
                path.parse().map(DefaultValue::Function).map_err(|_| {
                    let text = path.value();
                    let help = format!("for the text itself, write `default = {text:?}.into()`");
                    syn::Error::new(path.span(), format!("a string here names a function; {help}"))
                })
            }
            value => Ok(DefaultValue::Expression(value)),
        }
    }

    fn properties(&self) -> syn::Result<Vec<Property>> {
        let Ok(list) = syn::parse2::<proc_macro2::Group>(self.value.clone()) else {
            return Err(self.misspelt());
        };
        let parser = |input: ParseStream<'_>| input.parse_terminated(Property::parse, Token![,]);
        Ok(parser.parse2(list.stream())?.into_iter().collect())
    }
}
