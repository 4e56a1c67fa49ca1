//! The rules that need nothing but the item itself, one function each.

use std::collections::HashSet;

use quote::ToTokens;

use crate::containers::{containers, is_called};
use crate::errors::Errors;
use crate::parse::{Attributes, Data, DefaultValue, Field, Fields, Item, Property, Variant};

/// What describes a schema, and so has no use where the schema is from elsewhere.
const DESCRIBING: &[&str] = &[
    "namespace",
    "alias",
    "properties",
    "order",
    "logical_type",
    "precision",
    "scale",
    "size",
    "type_properties",
    "item_properties",
    "field_id",
    "element_id",
    "key_id",
    "value_id",
    "map_as_array",
    "record",
    "flatten",
    "null_last",
];
const NAMING: &[&str] = &["rename", "rename_all", "rename_all_fields"];
const CONVERTING: &[&str] = &["into", "from", "try_from"];

/// The keys of a schema's own JSON, which no custom property may take.
const RESERVED: &[&str] = &[
    "aliases",
    "default",
    "doc",
    "fields",
    "items",
    "name",
    "namespace",
    "order",
    "size",
    "symbols",
    "type",
    "values",
];

pub(crate) fn check(item: &Item<'_>, errors: &Errors) {
    let attributes = &item.attributes;
    for field in item.fields().iter().filter(|field| field.attributes.has("skip")) {
        allow_only(&field.attributes, &["skip", "default"], "on a field that is skipped", errors);
    }
    item.fields().into_iter().for_each(|field| check_item_with(field, errors));
    if attributes.schema.is_some() {
        return check_against_file(item, errors);
    }
    refuse(
        attributes,
        &["name", "import_dir"],
        "without `schema`; to name the type, use `rename`",
        errors,
    );
    if CONVERTING.iter().any(|key| attributes.has(key)) {
        return check_converted(item, errors);
    }
    match &item.data {
        Data::Struct(fields) if attributes.has("transparent") => {
            check_transparent(item, fields, errors)
        }
        Data::Struct(fields) => {
            check_named(&item.name(), item.ident, attributes, errors);
            check_fields(fields, errors);
        }
        Data::Enum(variants) if item.has_symbols() => check_symbols(item, variants, errors),
        Data::Enum(variants) => check_union(item, variants, errors),
    }
}

fn check_against_file(item: &Item<'_>, errors: &Errors) {
    let why = "with `schema`: the file decides";
    refuse(&item.attributes, CONVERTING, why, errors);
    refuse(&item.attributes, &["transparent"], why, errors);
    for attributes in inner_attributes(item).chain([&item.attributes]).filter(|a| !a.has("skip")) {
        refuse(attributes, DESCRIBING, why, errors);
        refuse(attributes, &["default"], why, errors);
    }
    for parameter in
        item.generics.params.iter().filter(|p| !matches!(p, syn::GenericParam::Lifetime(_)))
    {
        errors.at(
            parameter,
            "a type that is checked against a file can be generic only over lifetimes",
        );
    }
}

fn check_converted(item: &Item<'_>, errors: &Errors) {
    let why = "on a type that has the schema of the one that it is converted to";
    allow_only(
        &item.attributes,
        &["into", "from", "try_from", "crate", "name", "import_dir"],
        why,
        errors,
    );
    inner_attributes(item).for_each(|attributes| allow_only(attributes, &[], why, errors));
    if item.attributes.has("try_from") {
        refuse(&item.attributes, &["from"], "with `try_from`", errors);
    }
}

fn check_transparent(item: &Item<'_>, fields: &Fields<'_>, errors: &Errors) {
    let why = "in a `transparent` struct, which has its field's schema";
    allow_only(&item.attributes, &["transparent", "crate", "name", "import_dir"], why, errors);
    match fields.only() {
        Some(field) => allow_only(
            &field.attributes,
            &["logical_type", "precision", "scale", "size"],
            why,
            errors,
        ),
        None => errors
            .at(item.ident, "a `transparent` struct needs exactly one field that is not skipped"),
    }
}

fn check_symbols(item: &Item<'_>, variants: &[Variant<'_>], errors: &Errors) {
    check_named(&item.name(), item.ident, &item.attributes, errors);
    check_unique(
        "symbol",
        variants.iter().map(|v| (&v.name, place(&v.attributes, v.ident))),
        errors,
    );
    for variant in variants {
        let Attributes { aliases, .. } = &variant.attributes;
        if !variant.attributes.has("alias") && !variant.attributes.has("ignore_serde") {
            let why =
                "a symbol has no aliases in Avro; leave it to serde with `#[avro(ignore_serde)]`";
            aliases.iter().for_each(|alias| errors.at(alias, why));
        }
        allow_only(
            &variant.attributes,
            &["rename", "default"],
            "on the symbol of an Avro enum",
            errors,
        );
        check_name(&variant.name, place(&variant.attributes, variant.ident), errors);
    }
    let defaults = variants
        .iter()
        .filter_map(|v| v.attributes.key("default").zip(v.attributes.default.as_ref()));
    for (index, (key, default)) in defaults.enumerate() {
        if index > 0 || !matches!(default, DefaultValue::Trait) {
            errors.at(
                key,
                "mark just one variant as the default symbol, with a bare `#[avro(default)]`",
            );
        }
    }
}

fn check_union(item: &Item<'_>, variants: &[Variant<'_>], errors: &Errors) {
    let why = "on an enum with data: that is a union, which has no name of its own";
    refuse(&item.attributes, &["rename", "alias", "properties"], why, errors);
    check_namespace(&item.attributes, errors);
    check_unique(
        "branch",
        variants.iter().map(|v| (&v.name, place(&v.attributes, v.ident))),
        errors,
    );
    for variant in variants {
        let attributes = &variant.attributes;
        refuse(attributes, &["default"], "in an enum with data: a union has no default", errors);
        if item.may_be_bare(variant) {
            let why = "on a variant that is written as its value; add `record` to give it a record";
            refuse(attributes, &[DESCRIBING, NAMING].concat(), why, errors);
        }
        check_named(&variant.name, variant.ident, attributes, errors);
        check_fields(&variant.fields, errors);
    }
}

fn check_fields(fields: &Fields<'_>, errors: &Errors) {
    let names = fields
        .kept()
        .filter(|field| !field.attributes.has("flatten"))
        .map(|field| (field.name.clone(), field.place()));
    let aliases = fields.kept().flat_map(|field| &field.attributes.aliases);
    check_unique("field", names.chain(aliases.map(|a| (a.value(), a.to_token_stream()))), errors);
    check_field_ids(fields, errors);
    for field in fields.kept() {
        if field.attributes.has("flatten") {
            check_flattened(field, errors);
            continue;
        }
        check_null_last(field, errors);
        check_name(&field.name, field.place(), errors);
        check_properties(&field.attributes.properties, errors);
        check_properties(&field.attributes.type_properties, errors);
        check_properties(&field.attributes.item_properties, errors);
        let order = field.attributes.order.as_ref();
        if order
            .is_some_and(|order| !["ascending", "descending", "ignore"].contains(&&*order.value()))
        {
            errors.at(order, r#"the order is "ascending", "descending" or "ignore""#);
        }
    }
}

fn check_flattened(field: &Field<'_>, errors: &Errors) {
    let why = "on a field that is flattened; put it on the fields of that struct";
    allow_only(&field.attributes, &["flatten"], why, errors);
    if let syn::Member::Unnamed(_) = field.member {
        errors.at(
            field.attributes.key("flatten"),
            "only a named field can be flattened; name the fields",
        );
    }
}

fn check_null_last(field: &Field<'_>, errors: &Errors) {
    let Some(key) = field.attributes.key("null_last") else { return };
    if !syn::parse2(field.wire_type()).is_ok_and(|ty| is_called(&ty, &["Option"])) {
        let help = "to put another branch of an enum first, move its variant up";
        errors.at(key, format!("`null_last` needs a field that is spelt `Option<..>`; {help}"));
    }
}

fn check_item_with(field: &Field<'_>, errors: &Errors) {
    let Some(key) = field.attributes.key("item_with") else { return };
    refuse(&field.attributes, &["with"], "with `item_with`; keep one of them", errors);
    if containers(field.ty).is_empty() {
        let containers = "an `Option`, a `Vec`, a `VecDeque` or a map";
        errors.at(
            key,
            format!("`item_with` needs {containers}; to convert the whole field, use `with`"),
        );
    }
}

fn check_field_ids(fields: &Fields<'_>, errors: &Errors) {
    let mut seen = HashSet::new();
    let with_ids = fields.kept().filter(|field| field.attributes.has("field_id"));
    let properties = with_ids.filter_map(|field| {
        field.attributes.properties.iter().find(|property| property.key.value() == "field-id")
    });
    for Property { key, value } in properties.filter(|id| !seen.insert(id.value.as_i64())) {
        errors.at(key, format!("another field has the id {value} already"));
    }
}

/// A record or an enum, whose name may be a full one.
fn check_named(name: &str, ident: &syn::Ident, attributes: &Attributes, errors: &Errors) {
    const PRIMITIVES: [&str; 8] =
        ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];
    let place = place(attributes, ident);
    name.split('.').for_each(|part| check_name(part, &place, errors));
    if PRIMITIVES.contains(&name) {
        errors.at(
            &place,
            format!("`{name}` is a primitive type in Avro; choose another name with `rename`"),
        );
    }
    check_namespace(attributes, errors);
    check_properties(&attributes.properties, errors);
}

fn check_namespace(attributes: &Attributes, errors: &Errors) {
    for namespace in attributes.namespace.iter().filter(|namespace| !namespace.value().is_empty()) {
        namespace.value().split('.').for_each(|part| check_name(part, namespace, errors));
    }
}

pub(crate) fn is_valid_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn check_name(name: &str, place: impl ToTokens, errors: &Errors) {
    if !is_valid_name(name) {
        let rule = "use only A-Z, a-z, 0-9 and _, and no digit first";
        errors.at(place, format!("{name:?} is no valid name in Avro; {rule}"));
    }
}

fn check_properties(properties: &[Property], errors: &Errors) {
    let keys = properties.iter().map(|property| &property.key);
    check_unique("property", keys.clone().map(|key| (key.value(), key)), errors);
    for key in keys.filter(|key| RESERVED.contains(&&*key.value())) {
        errors.at(
            key,
            format!(
                "`{}` is a part of the schema itself; give the property another key",
                key.value()
            ),
        );
    }
}

fn check_unique(
    what: &str,
    names: impl Iterator<Item = (impl AsRef<str>, impl ToTokens)>,
    errors: &Errors,
) {
    let mut seen = HashSet::new();
    for (name, place) in names {
        let name = name.as_ref();
        if !seen.insert(name.to_owned()) {
            errors.at(
                place,
                format!("another {what} is called `{name}` already; give this one another name"),
            );
        }
    }
}

/// Those of the variants and the fields.
fn inner_attributes<'a>(item: &'a Item<'_>) -> impl Iterator<Item = &'a Attributes> {
    let variants = match &item.data {
        Data::Enum(variants) => &variants[..],
        Data::Struct(_) => &[],
    };
    let fields = item.fields().into_iter().map(|field| &field.attributes);
    variants.iter().map(|variant| &variant.attributes).chain(fields)
}

/// Where a name comes from.
fn place(attributes: &Attributes, ident: &syn::Ident) -> proc_macro2::TokenStream {
    attributes.rename.as_ref().map_or_else(|| ident.to_token_stream(), ToTokens::to_token_stream)
}

fn refuse(attributes: &Attributes, keys: &[&str], why: &str, errors: &Errors) {
    complain(attributes, |key| keys.contains(&key), why, errors);
}

fn allow_only(attributes: &Attributes, keys: &[&str], why: &str, errors: &Errors) {
    complain(attributes, |key| !keys.contains(&key), why, errors);
}

fn complain(attributes: &Attributes, is_wrong: impl Fn(&str) -> bool, why: &str, errors: &Errors) {
    let keys = attributes.keys.iter().filter(|key| *key != "ignore_serde" && *key != "serde");
    for key in keys.filter(|key| is_wrong(&key.to_string())) {
        errors.at(key, format!("`{key}` has no use {why}"));
    }
}
