//! The rules about defaults.

use std::collections::{HashMap, HashSet};

use avro_idl::ir::{Definition, Field, Json, Kind, Literal, Name, Named, Table, Type};
use avro_idl::quote;

use super::spelling::has_misspelt_default;
use crate::file::{File, Found, Holder, Owner};
use crate::fix::{Edit, Fix};
use crate::rule::Rule;

/// The symbols that by custom mean "one that this reader does not know", best first.
const FALLBACKS: [&str; 3] = ["UNKNOWN", "UNRECOGNIZED", "UNRECOGNISED"];

const NEW_BYTES: &str =
    "a new order of branches changes the bytes, so old data must be read with its writer's schema";

/// No fix is safe in one of the `repeated` types, whose copies must stay equal, or beside a
/// misspelt default, which it would bury.
pub(crate) fn nullable<'a>(file: &File<'a>, repeated: &HashSet<&Name>) -> Found<'a> {
    let check = |(named, field): (&'a Named, &'a Field)| {
        let Kind::Union(branches) = &field.ty.kind else { return None };
        let null = branches.iter().position(|branch| matches!(branch.kind, Kind::Null))?;
        if field.default_json.is_some() {
            return None;
        }
        let message = format!("the nullable field {} has no default", quote(&field.name));
        let finding = file.finding(Rule::NullableWithoutDefault, field.span, message);
        let default = if file.tokens.is_idl { "= null" } else { "\"default\": null" };
        let edit = match file.tokens.is_idl {
            true => Some(Edit::insert(field.span.end, format!(" {default}"))),
            false => {
                file.attribute(Holder::Field(field), "type").map(|ty| file.add_member(&ty, default))
            }
        };
        let finding = if null == 0 {
            let fix = edit.map(|edit| Fix::new("Add the default `null`", [edit]));
            let is_safe =
                !repeated.contains(&named.name) && !has_misspelt_default(Holder::Field(field));
            finding.help(format!("add `{default}`")).fix(fix.map(|fix| fix.safe(is_safe)))
        } else {
            let edits = swap_branches(file, &field.ty).zip(edit);
            let fix = edits.map(|(swap, edit)| {
                Fix::new(
                    "Put `null` first, and make it the default",
                    swap.into_iter().chain([edit]),
                )
            });
            let help = format!(
                "put `null` first and add `{default}`, or add a default of the first branch"
            );
            finding.help(help).help(NEW_BYTES).fix(fix)
        };
        Some((Owner::field(named, field), finding))
    };
    file.fields().filter_map(check).collect()
}

pub(crate) fn enums<'a>(file: &File<'a>, repeated: &HashSet<&Name>) -> Found<'a> {
    let check = |&named: &&'a Named| {
        let Definition::Enum { symbols, default: None } = &named.definition else { return None };
        let message = format!("the enum {} has no default symbol", quote(named.name.simple()));
        let finding = file.finding(Rule::EnumWithoutDefault, named.span, message);
        let fallback = FALLBACKS
            .iter()
            .find_map(|word| symbols.iter().find(|symbol| symbol.eq_ignore_ascii_case(word)));
        let symbol = fallback.map_or(FALLBACKS[0], String::as_str);
        let (default, edit) = enum_default(file, named, symbol);
        let finding = if fallback.is_some() {
            let fix = edit.map(|edit| Fix::new(format!("Make `{symbol}` the default"), [edit]));
            let is_safe =
                !repeated.contains(&named.name) && !has_misspelt_default(Holder::Named(named));
            finding.help(format!("add {default}")).fix(fix.map(|fix| fix.safe(is_safe)))
        } else {
            let text =
                if file.tokens.is_idl { format!(", {symbol}") } else { format!(", \"{symbol}\"") };
            let added = file.symbols(named).pop().map(|last| Edit::insert(last.end, text));
            let title = format!("Add the symbol `{symbol}`, and make it the default");
            let help = format!(
                "choose or add a symbol for values that a reader does not know, and name it as in {default}"
            );
            finding
                .help(help)
                .fix(added.zip(edit).map(|edits| Fix::new(title, <[_; 2]>::from(edits))))
        };
        Some((Owner::named(named), finding))
    };
    file.types.iter().filter_map(check).collect()
}

/// Returns how an enum gets the default `symbol`, in words and as an edit.
fn enum_default(file: &File<'_>, named: &Named, symbol: &str) -> (String, Option<Edit>) {
    if file.tokens.is_idl {
        let end = file.tokens.end_of_value(named.span.end);
        let edit = end.map(|end| Edit::insert(end, format!(" = {symbol};")));
        return (format!("`= {symbol};` after the symbols"), edit);
    }
    let member = format!("\"default\": \"{symbol}\"");
    let edit = match file.attribute(Holder::Named(named), "default") {
        // A default that is no string counts as none.
        Some(ignored) => Some(Edit::replace(ignored.whole, &member)),
        None => file
            .attribute(Holder::Named(named), "symbols")
            .map(|list| file.add_member(&list, &member)),
    };
    (format!("`{member}`"), edit)
}

pub(crate) fn first_branch<'a>(file: &File<'a>) -> Found<'a> {
    let check = |(named, field): (&'a Named, &'a Field)| {
        let default = (field.default.as_ref()?, field.default_json.as_ref()?);
        let (union, branch) = later_branch(file.table, &field.ty, default)?;
        let is_whole = std::ptr::eq(union, &field.ty);
        let [first, branch] =
            [0, branch].map(|at| quote(file.table.branch_name(&union.branches()[at])));
        let message = format!(
            "{} default of {} is of the branch {branch}, but Avro Java 1.11 demands the union's first, {first}",
            if is_whole { "the" } else { "a value in the" },
            quote(&field.name),
        );
        let mut finding = file
            .finding(Rule::DefaultNotFirstBranch, field.span, message)
            .label(file.table, union.span, format!("{first} comes first"))
            .help(format!("put {branch} first, or give a value of {first}"))
            .help(NEW_BYTES);
        if matches!(union.as_nullable(), Some((0, _))) {
            finding = finding.help("if the schema comes from `#[derive(Avro)]`, `#[avro(null_last)]` on the field puts `null` last");
        }
        let fix = swap_branches(file, union).filter(|_| is_whole);
        let fix = fix.map(|edits| Fix::new(format!("Put {branch} first"), edits));
        Some((Owner::field(named, field), finding.fix(fix)))
    };
    file.fields().filter_map(check).collect()
}

/// Finds a union in `ty` for which a default spells a value of a branch other than the first.
fn later_branch<'a>(
    table: &'a Table,
    ty: &'a Type,
    (value, json): (&Literal, &Json),
) -> Option<(&'a Type, usize)> {
    match (&ty.kind, value, json) {
        (Kind::Union(branches), Literal::Branch(0, value), _) => {
            later_branch(table, &branches[0], (value, json))
        }
        (Kind::Union(_), Literal::Branch(branch, _), _) => Some((ty, *branch)),
        (Kind::Array(ty), Literal::Array(values), Json::Array(items)) => {
            values.iter().zip(items).find_map(|item| later_branch(table, ty, item))
        }
        (Kind::Map(ty), Literal::Map(values), Json::Object(members)) => {
            let mut entries = values.iter().zip(members);
            entries.find_map(|((_, value), (_, json))| later_branch(table, ty, (value, json)))
        }
        (Kind::Named(id), Literal::Record(values), Json::Object(members)) => {
            // A field that is left out takes its own default, which is checked where it is written.
            let written: HashMap<_, _> = members.iter().map(|(key, json)| (key, json)).collect();
            table[*id].fields().iter().zip(values).find_map(|(field, value)| {
                later_branch(table, &field.ty, (value, written.get(&field.name)?))
            })
        }
        _ => None,
    }
}

/// Exchanges the branches of a union of null and one other type, if it is written out in full.
fn swap_branches(file: &File<'_>, union: &Type) -> Option<[Edit; 2]> {
    union.as_nullable().filter(|_| union.span.source == file.source)?;
    let keyword = file.tokens.after(union.span.start)?;
    let open = if file.tokens.is_idl { keyword.end } else { keyword.start };
    let [first, second] = <[_; 2]>::try_from(file.tokens.items(open)).ok()?;
    let texts = [&first, &second].map(|bytes| &file.text[bytes.clone()]);
    // A branch can hold the whole rest of a schema, and be one of a long chain that each do.
    const LONGEST: usize = 4 << 10;
    let is_plain =
        !file.text[..union.span.end].ends_with('?') && first.len() + second.len() <= LONGEST;
    is_plain.then(|| [Edit::replace(first, texts[1]), Edit::replace(second, texts[0])])
}
