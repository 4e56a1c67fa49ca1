//! Warns wherever serde's attributes say one thing and the Avro schema another.
//!
//! serde's attributes change a schema only on request, since users have stored the schemas. But
//! someone who wrote `#[serde(skip)]` on a password must hear that Avro writes it.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, LitStr, Member};

use crate::check::is_valid_name;
use crate::parse::{Attributes, Case, Data, Field, Fields, Item, Variant};
use crate::syntax::words;
use crate::warning::warning;

const SKIPS: &[&str] = &["skip", "skip_serializing", "skip_deserializing"];
const CONVERSIONS: &[&str] = &["into", "try_from", "from"];
const FUNCTIONS: &[&str] = &["with", "serialize_with", "deserialize_with"];

/// One disagreement: what it is, and how to make Avro do as serde does.
struct Mismatch {
    what: String,
    remedy: String,
}

fn mismatch(what: impl Into<String>, remedy: impl Into<String>) -> Option<Mismatch> {
    Some(Mismatch { what: what.into(), remedy: remedy.into() })
}

/// Items that make rustc warn of each disagreement in `item`.
pub(crate) fn warnings(item: &Item<'_>) -> TokenStream {
    if item.attributes.has("ignore_serde") || item.attributes.has("serde") || item.is_converted() {
        return TokenStream::new();
    }
    let serde = &item.attributes.serde;
    let mut warnings = warn(item.ident.span(), &name(item.ident), of_item(item));
    match &item.data {
        Data::Struct(fields) => {
            warnings.extend(of_fields(item, fields, &serde.values("rename_all")))
        }
        Data::Enum(variants) => {
            for variant in variants.iter().filter(|v| !v.attributes.has("ignore_serde")) {
                let (ident, mut cases) =
                    (variant.ident, variant.attributes.serde.values("rename_all"));
                if cases.is_empty() {
                    cases = serde.values("rename_all_fields");
                }
                warnings.extend(warn(ident.span(), &name(ident), of_variant(item, variant)));
                warnings.extend(of_fields(item, &variant.fields, &cases));
            }
        }
    }
    warnings
}

fn warn(span: Span, subject: &str, mismatches: Vec<Mismatch>) -> TokenStream {
    let of_one = |Mismatch { what, remedy }| {
        let note = format!(
            "`{subject}` {what}. To change the Avro schema, {remedy}. To keep it and silence this \
             warning, add `#[avro(ignore_serde)]`"
        );
        warning(span, "serde_and_avro_disagree", &note)
    };
    mismatches.into_iter().map(of_one).collect()
}

/// Whether the item's own attributes and fields decide its names and types, in Avro and in serde.
/// If not, all that can be compared is what is left out.
fn is_comparable(item: &Item<'_>) -> bool {
    let Attributes { schema, serde, .. } = &item.attributes;
    schema.is_none()
        && !item.attributes.has("transparent")
        && !serde.has("transparent")
        && serde.any(CONVERSIONS).is_none()
}

fn of_item(item: &Item<'_>) -> Vec<Mismatch> {
    let (attributes, serde) = (&item.attributes, &item.attributes.serde);
    if attributes.schema.is_some() || attributes.has("transparent") {
        return Vec::new();
    }
    if let Some(key) = serde.any(CONVERSIONS).or(serde.any(&["transparent"])) {
        let value = serde.values(key).first().map(|ty| format!(" = {:?}", ty.value()));
        let what = format!("has `#[serde({key})]`, but Avro writes it as it is defined");
        let remedy = format!("add `#[avro({key}{})]`", value.unwrap_or_default());
        return vec![Mismatch { what, remedy }];
    }
    let is_struct = matches!(item.data, Data::Struct(_));
    let mut found = Vec::new();
    if is_struct || item.has_symbols() {
        let simple = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
        let names = serde.values("rename").into_iter().map(|name| (simple(&name.value()), None));
        found.extend(renamed(&simple(&item.name()), attributes, names));
    }
    if let (true, Some(tag)) = (is_struct, serde.values("tag").first()) {
        let what =
            format!("gets the field {:?} from `#[serde(tag)]`, but not in Avro", tag.value());
        found.extend(mismatch(what, "add that field to the struct"));
    }
    let lacks_default =
        |field: &&Field<'_>| !field.attributes.has("skip") && field.attributes.default.is_none();
    if item.struct_default().is_none() && item.fields().iter().any(lacks_default) {
        found.extend(default(attributes));
    }
    found
}

fn of_variant(item: &Item<'_>, variant: &Variant<'_>) -> Vec<Mismatch> {
    let (attributes, serde) = (&variant.attributes, &variant.attributes.serde);
    if let Some(key) = serde.any(SKIPS) {
        let what = format!("has `#[serde({key})]`, but Avro writes and reads it");
        let remedy =
            "convert the enum to one without it, by `#[avro(into = \"...\", try_from = \"...\")]`";
        return Vec::from_iter(mismatch(what, remedy));
    }
    let mut found = Vec::new();
    // A variant that is written as its value has no name in Avro.
    if !is_comparable(item) || item.may_be_bare(variant) {
        return found;
    }
    let cases = item.attributes.serde.values("rename_all");
    let names = serde_names(variant.ident, attributes, &cases, Case::variant);
    found.extend(renamed(&variant.name, attributes, names));
    if !item.has_symbols() {
        found.extend(aliased(&variant.name, attributes));
    } else if serde.has("other") && attributes.default.is_none() {
        let what = "has `#[serde(other)]`, but is not the default symbol in Avro";
        found.extend(mismatch(what, "add `#[avro(default)]`"));
    }
    found
}

/// `cases` are those of the `rename_all` of serde's that applies to the fields.
fn of_fields(item: &Item<'_>, fields: &Fields<'_>, cases: &[LitStr]) -> TokenStream {
    let warning = |field: &Field<'_>| {
        let (span, subject) = match &field.member {
            Member::Named(ident) => (ident.span(), name(ident)),
            Member::Unnamed(_) => (field.ty.span(), field.name.clone()),
        };
        warn(span, &subject, of_field(item, field, cases))
    };
    fields.kept().filter(|field| !field.attributes.has("ignore_serde")).map(warning).collect()
}

fn of_field(item: &Item<'_>, field: &Field<'_>, cases: &[LitStr]) -> Vec<Mismatch> {
    let (attributes, serde) = (&field.attributes, &field.attributes.serde);
    if let Some(key) = serde.any(SKIPS) {
        let what = format!("has `#[serde({key})]`, but Avro writes and reads it");
        let in_file =
            item.attributes.schema.as_ref().map(|_| " and remove it from the schema file");
        let remedy = format!("add `#[avro(skip)]`{}", in_file.unwrap_or_default());
        return vec![Mismatch { what, remedy }];
    }
    if !is_comparable(item) {
        return Vec::new();
    }
    if attributes.has("flatten") {
        return Vec::new();
    }
    if serde.has("flatten") {
        let what = "has `#[serde(flatten)]`, but is one field in Avro";
        return Vec::from_iter(mismatch(what, "add `#[avro(flatten)]`"));
    }
    let mut found = Vec::new();
    if let Member::Named(ident) = &field.member {
        let names = serde_names(ident, attributes, cases, Case::field);
        found.extend(renamed(&field.name, attributes, names));
        found.extend(aliased(&field.name, attributes));
    }
    // An `Option` has the default null in both.
    let words = words(&field.ty.to_token_stream());
    let is_option = words.iter().take_while(|word| *word != "<").any(|word| word == "Option");
    let is_null = is_option && serde.values("default").is_empty();
    if !is_null && field.default(item.struct_default()).is_none() {
        found.extend(default(attributes));
    }
    found.extend(converted(attributes));
    found
}

/// The names that serde's attributes give `ident`, each with the `rename_all` that made it.
fn serde_names(
    ident: &Ident,
    attributes: &Attributes,
    cases: &[LitStr],
    rename: fn(Option<Case>, &str) -> String,
) -> Vec<(String, Option<String>)> {
    let own = attributes.serde.values("rename");
    if !own.is_empty() {
        return own.iter().map(|name| (name.value(), None)).collect();
    }
    let by_case = |case: &LitStr| {
        // Avro has no kebab case, which is snake case with hyphens.
        let snake = case.value().replace("kebab-", "snake_").replace("-KEBAB-", "_SNAKE_");
        let renamed =
            rename(Some(Case::parse(&LitStr::new(&snake, case.span())).ok()?), &name(ident));
        let renamed = if snake == case.value() { renamed } else { renamed.replace('_', "-") };
        Some((renamed, Some(case.value())))
    };
    cases.iter().filter_map(by_case).collect()
}

/// serde may write one name and read another. To agree with either is enough.
fn renamed(
    avro: &str,
    attributes: &Attributes,
    names: impl IntoIterator<Item = (String, Option<String>)>,
) -> Option<Mismatch> {
    let names: Vec<_> = names.into_iter().collect();
    let (name, case) = names.first().filter(|_| names.iter().all(|(name, _)| name != avro))?;
    let what = format!("is called {name:?} by serde, but {avro:?} in Avro");
    if !is_valid_name(name) {
        let remedy = "choose a name that Avro allows with `#[avro(rename = \"...\")]`";
        return mismatch(what, remedy).filter(|_| attributes.rename.is_none());
    }
    let for_all = case.iter().map(|case| format!(", or `#[avro(rename_all = {case:?})]` for all"));
    mismatch(what, format!("add `#[avro(rename = {name:?})]`{}", for_all.collect::<String>()))
}

fn aliased(avro: &str, attributes: &Attributes) -> Option<Mismatch> {
    let is_known =
        |alias: &str| alias == avro || attributes.aliases.iter().any(|a| a.value() == alias);
    let mut aliases = attributes.serde.values("alias").into_iter().map(|alias| alias.value());
    let alias = aliases.find(|alias| is_valid_name(alias) && !is_known(alias))?;
    let what = format!("has the alias {alias:?} for serde, but not in Avro");
    mismatch(what, format!("add `#[avro(alias = {alias:?})]`"))
}

/// For a place that has no default in Avro.
fn default(attributes: &Attributes) -> Option<Mismatch> {
    let function = attributes.serde.values("default").pop().map(|f| format!(" = {:?}", f.value()));
    let remedy = format!("add `#[avro(default{})]`", function.unwrap_or_default());
    mismatch("has `#[serde(default)]`, but no such default in Avro", remedy)
        .filter(|_| attributes.serde.has("default"))
}

/// A helper such as `serde_bytes` only makes serde write bytes, as Avro does anyway.
fn converted(attributes: &Attributes) -> Option<Mismatch> {
    let key = attributes.serde.any(FUNCTIONS)?;
    let is_for_bytes = attributes.serde.values(key).iter().any(|f| f.value().contains("bytes"));
    let is_converted = attributes.with.is_some() || attributes.logical_type.is_some();
    let what = format!("has `#[serde({key})]`, but Avro writes and reads it as it is");
    mismatch(what, "add `#[avro(with = \"...\")]`").filter(|_| !is_for_bytes && !is_converted)
}

fn name(ident: &Ident) -> String {
    ident.unraw().to_string()
}
