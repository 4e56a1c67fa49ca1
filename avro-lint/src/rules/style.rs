//! The rules about docs and the style of names, which are off by default.

use avro_idl::ir::{Definition, Named, Span};
use avro_idl::quote;
use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use crate::file::{File, Found, Owner};
use crate::finding::Finding;
use crate::rule::Rule;

pub(crate) fn docs<'a>(file: &File<'a>) -> Found<'a> {
    let types = file
        .types
        .iter()
        .map(|named| (Owner::named(named), &named.doc, named.span, "type", named.name.simple()));
    let fields = file.fields().map(|(named, field)| {
        (Owner::field(named, field), &field.doc, field.span, "field", &*field.name)
    });
    let help = match file.tokens.is_idl {
        true => "say what it means in a doc comment before it: `/** ... */`",
        false => "say what it means in `\"doc\"`",
    };
    let bare = types
        .chain(fields)
        .filter(|(_, doc, ..)| doc.as_ref().is_none_or(|doc| doc.trim().is_empty()));
    bare.map(|(owner, _, span, kind, name)| {
        let message = format!("the {kind} {} has no doc", quote(name));
        (owner, file.finding(Rule::MissingDoc, span, message).help(help))
    })
    .collect()
}

#[derive(Clone, Copy)]
enum Style {
    UpperCamel,
    LowerCamel,
    Snake,
    UpperSnake,
}

impl Style {
    /// It asks for no more than the style's outline, so that `HTTPStatus` and `userID` pass.
    fn fits(self, name: &str) -> bool {
        // Leading underscores mark a field as a system's own, as in `_id`.
        let name = name.trim_start_matches('_');
        match self {
            Self::UpperCamel => !name.contains('_') && !name.starts_with(char::is_lowercase),
            Self::LowerCamel => !name.contains('_') && !name.starts_with(char::is_uppercase),
            Self::Snake => !name.contains(char::is_uppercase),
            Self::UpperSnake => !name.contains(char::is_lowercase),
        }
    }

    /// Returns the style's name, and `name` in that style.
    fn apply(self, name: &str) -> (&'static str, String) {
        match self {
            Self::UpperCamel => ("UpperCamelCase", name.to_upper_camel_case()),
            Self::LowerCamel => ("lowerCamelCase", name.to_lower_camel_case()),
            Self::Snake => ("snake_case", name.to_snake_case()),
            Self::UpperSnake => ("UPPER_SNAKE_CASE", name.to_shouty_snake_case()),
        }
    }
}

pub(crate) fn names<'a>(file: &File<'a>) -> Found<'a> {
    let misfit = |span: Span, kind: &str, name: &str, style: Style| {
        let (style, better) = (!style.fits(name)).then(|| style.apply(name))?;
        let message = format!("the {kind} {} is not in {style}", quote(name));
        let help = format!(
            "call it {}, and keep the old name as an alias if data has been written with it",
            quote(&better)
        );
        Some(file.finding(Rule::NamingStyle, span, message).help(help))
    };

    // Both styles of field are common, so a file is held to the one that most of its fields have.
    let count = |style: Style| file.fields().filter(|(_, field)| style.fits(&field.name)).count();
    let is_snake = count(Style::Snake) > count(Style::LowerCamel);
    let field_style = if is_snake { Style::Snake } else { Style::LowerCamel };

    let mut found = Vec::new();
    for (named, field) in file.fields() {
        let finding = misfit(field.span, "field", &field.name, field_style);
        found.extend(finding.map(|finding| (Owner::field(named, field), finding)));
    }
    for named in &file.types {
        let findings = [
            misfit(named.span, "type", named.name.simple(), Style::UpperCamel),
            symbols(file, named),
        ];
        found.extend(findings.into_iter().flatten().map(|finding| (Owner::named(named), finding)));
    }
    found
}

/// An enum gets one finding, since its symbols mostly share one style.
fn symbols(file: &File<'_>, named: &Named) -> Option<Finding> {
    let Definition::Enum { symbols, .. } = &named.definition else { return None };
    let mut misfits = symbols.iter().filter(|symbol| !Style::UpperSnake.fits(symbol));
    let first = misfits.next()?;
    let (style, better) = Style::UpperSnake.apply(first);
    let (first, better) = (quote(first), quote(&better));
    let message = match misfits.count() {
        0 => format!("the symbol {first} is not in {style}"),
        more => format!("the symbols {first} and {more} more are not in {style}"),
    };
    let help = format!(
        "write {better}, unless data has been written with it: a symbol can't have an alias"
    );
    Some(file.finding(Rule::NamingStyle, named.span, message).help(help))
}
