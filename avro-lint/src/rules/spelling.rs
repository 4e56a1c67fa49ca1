//! The rules about words that are nearly Avro's own.

use std::collections::HashMap;

use avro_idl::ir::Definition;
use avro_idl::logical::{Row, TABLE};
use avro_idl::quote;

use crate::allow;
use crate::file::{File, Found, Holder};
use crate::fix::{Edit, Fix};
use crate::rule::Rule;

/// Other words that people write for an attribute.
const SYNONYMS: [(&str, &str); 3] =
    [("alias", "aliases"), ("defaultValue", "default"), ("logicType", "logicalType")];

pub(crate) fn attributes<'a>(file: &File<'a>) -> Found<'a> {
    let mut found = Vec::new();
    for (owner, holder) in file.holders() {
        let mut written = None;
        for (key, meant) in misspelt_keys(holder) {
            let written: &HashMap<_, _> = written.get_or_insert_with(|| {
                let all = file.attributes(holder).into_iter().rev();
                all.map(|attribute| (attribute.key, attribute.key_bytes)).collect()
            });
            // Beside the attribute itself, a near key is meant to be another thing.
            if written.contains_key(meant) {
                continue;
            }
            let bytes = written.get(key).cloned();
            let span = bytes.clone().map_or(holder.span(), |bytes| file.span(bytes));
            let message = format!("{} is no attribute of Avro, and has no effect", quote(key));
            let finding = file.finding(Rule::MisspeltAttribute, span, message);
            let finding = match (file.tokens.is_idl, meant) {
                (true, "doc") => finding.help("did you mean a doc comment, `/** ... */`?"),
                (true, "default") => finding.help("did you mean a default, which follows `=`?"),
                _ => finding.help(format!("did you mean `{meant}`?")).fix(bytes.map(|bytes| {
                    let is_one_alias = meant == "aliases"
                        && holder.property(key).is_some_and(|value| value.as_str().is_some());
                    let value = is_one_alias.then(|| file.attribute(holder, key)).flatten();
                    let list = value.map(|one| {
                        Edit::replace(one.value.clone(), format!("[{}]", &file.text[one.value]))
                    });
                    let edits = [Edit::replace(bytes, meant)].into_iter().chain(list);
                    Fix::new(format!("Change it to `{meant}`"), edits)
                })),
            };
            found.push((owner, finding));
        }
    }
    found
}

/// Returns whether `holder` has a property that was meant to be its default.
pub(super) fn has_misspelt_default(holder: Holder<'_>) -> bool {
    misspelt_keys(holder).any(|(_, meant)| meant == "default")
}

/// Returns each property that looks like an attribute which `holder` lacks, and that attribute.
fn misspelt_keys(holder: Holder<'_>) -> impl Iterator<Item = (&str, &'static str)> {
    let mut lacking = vec![("logicalType", true), (allow::KEY, true)];
    match holder {
        Holder::Field(field) => lacking.extend([
            ("default", field.default_json.is_none()),
            ("doc", field.doc.is_none()),
            ("aliases", true),
            ("order", true),
        ]),
        Holder::Named(named) => lacking.extend([
            ("default", matches!(named.definition, Definition::Enum { default: None, .. })),
            ("doc", named.doc.is_none()),
            ("aliases", true),
            ("namespace", true),
        ]),
        Holder::Type(_) => {}
    }
    let is_decimal =
        holder.property("logicalType").and_then(|name| name.as_str()) == Some("decimal");
    lacking.extend([("precision", is_decimal), ("scale", is_decimal)]);
    holder.properties().iter().filter_map(move |(key, _)| {
        let is_meant = |word| is_misspelling(key, word) || SYNONYMS.contains(&(key, word));
        let meant = lacking.iter().find(|&&(word, lacks)| lacks && key != word && is_meant(word));
        Some((&**key, meant?.0))
    })
}

pub(crate) fn logical_types<'a>(file: &File<'a>) -> Found<'a> {
    let check = |(owner, holder): (_, Holder<'a>)| {
        let name = holder.property("logicalType")?.as_str()?;
        if matches!(holder, Holder::Field(_)) || Row::named(name).is_some() {
            return None;
        }
        let is_near = |row: &&Row| {
            is_misspelling(name, row.name)
                || row.idl_keyword.is_some_and(|keyword| letters(keyword) == letters(name))
        };
        let distance = |row: &&Row| strsim::osa_distance(&letters(name), &letters(row.name));
        let meant = TABLE.iter().filter(is_near).min_by_key(distance)?.name;
        let value = file.attribute(holder, "logicalType").map(|attribute| attribute.value);
        let span = value.clone().map_or(holder.span(), |bytes| file.span(bytes));
        let message = format!("{} is no logical type of Avro, and is ignored", quote(name));
        let fix = value.map(|bytes| {
            Fix::new(
                format!("Change it to `{meant}`"),
                [Edit::replace(bytes, format!("\"{meant}\""))],
            )
        });
        let finding = file.finding(Rule::MisspeltLogicalType, span, message);
        Some((owner, finding.help(format!("did you mean `{meant}`?")).fix(fix)))
    };
    file.holders().into_iter().filter_map(check).collect()
}

/// Returns `word` without its case and its separators.
fn letters(word: &str) -> String {
    word.replace(['-', '_', ' '], "").to_ascii_lowercase()
}

/// Returns whether `written` is a slip for `word`. Custom properties and logical types are allowed,
/// so this is strict: one other letter in a short word makes another word, as in `ulid` or `sale`.
fn is_misspelling(written: &str, word: &str) -> bool {
    if written.len() > 2 * word.len() {
        return false;
    }
    let (written, word) = (letters(written), letters(word));
    let distance = strsim::osa_distance(&written, &word);
    let has_same_letters =
        written.chars().all(|c| word.contains(c)) && word.chars().all(|c| written.contains(c));
    match word.len() {
        ..=5 => distance <= 1 && has_same_letters || written.strip_suffix('s') == Some(&word),
        6..=8 => distance <= 1,
        _ => distance <= 2,
    }
}
