//! Checks each default against its type, and stores it typed.

use std::collections::HashMap;

use super::literal::{Evaluator, Failure};
use crate::diagnostic::{Diagnostic, Report};
use crate::ir::{Definition, Field, Json, Kind, Literal, Named, NamedId, Span, Table, Type};
use crate::syntax::literal::java_double;
use crate::text::{quote, quote_list};
use crate::{Limit, Limits};

/// How many steps a default may take for each byte of its text, and at least. Whatever more it
/// needs, as when it leans on other defaults, comes from a pool that `Limits::schema_size` sets.
const STEPS_PER_BYTE: usize = 4;
const MIN_STEPS: usize = 16;
const SCHEMA_BYTES_PER_STEP: usize = 16;

pub(super) fn assign(
    table: &mut Table,
    mut parameters: Vec<&mut Field>,
    unknown: NamedId,
    spans: &HashMap<Span, Span>,
    limits: &Limits,
    report: &mut Report,
) {
    let mut quoted = Vec::new();
    for field in table
        .named
        .iter_mut()
        .flat_map(Named::fields_mut)
        .chain(parameters.iter_mut().map(|field| &mut **field))
    {
        quoted.extend(unquote_number(field).then(|| spans[&field.span]));
    }
    for span in quoted {
        report.warn(quoted_number(table, span));
    }

    let pool = limits.schema_size / SCHEMA_BYTES_PER_STEP;
    let mut checker =
        Checker { table, evaluator: Evaluator::new(table, unknown), pool, limits, report };
    let fields = table
        .named
        .iter()
        .flat_map(|named| named.fields())
        .chain(parameters.iter().map(|field| &**field));
    let values: Vec<_> = fields
        .map(|field| checker.default(field, field.default_json.as_ref()?, spans[&field.span]))
        .collect();
    for (field, value) in
        table.named.iter_mut().flat_map(Named::fields_mut).chain(parameters).zip(values)
    {
        field.default = value;
    }
}

/// Reads a string as a number where it is the whole default of a float or a double, as Java does.
/// Returns whether the default has become a JSON number.
fn unquote_number(field: &mut Field) -> bool {
    let (Kind::Float | Kind::Double, Some(Json::String(text))) =
        (&field.ty.kind, &field.default_json)
    else {
        return false;
    };
    let Some(number) = java_double(text) else { return false };
    matches!(field.default_json.insert(number), Json::Number(_))
}

fn quoted_number(table: &Table, span: Span) -> Diagnostic {
    Diagnostic::error("the default is a string, and is read as the number that it spells")
        .label(table, span, "")
        .help("the specification has only JSON numbers as defaults of `float` and `double`")
}

struct Checker<'a> {
    table: &'a Table,
    evaluator: Evaluator<'a>,
    pool: usize,
    limits: &'a Limits,
    report: &'a mut Report,
}

impl<'a> Checker<'a> {
    fn default(&mut self, field: &'a Field, json: &'a Json, span: Span) -> Option<Literal> {
        let failure = match self.evaluate(json, &field.ty, span, false) {
            Ok(value) => {
                // IDL has words for these numbers, and needs no quotes.
                if self.evaluator.saw_non_finite
                    && self.table.sources[span.source].text[span.start..].starts_with('"')
                {
                    self.report.warn(quoted_number(self.table, span));
                }
                return Some(value);
            }
            Err(failure) => failure,
        };
        let error = |problem: &str, label: &str| {
            Diagnostic::error(format!("the default of {} {problem}", quote(&field.name)))
                .label(self.table, span, label)
        };
        let mismatch = |label: &str| error("is not a value of its type", label);
        let diagnostic = match failure {
            Failure::TooDeep => error("is nested too deeply, or contains itself", "")
                .limit(Limit::Nesting, self.limits),
            Failure::TooLarge => error("is too large once it is written out in full", "")
                .limit(Limit::SchemaSize, self.limits),
            Failure::Missing(field) => {
                mismatch(&format!("no value for {}, which has no default", quote(&field.name)))
            }
            Failure::Mismatch(found, ty) => {
                let diagnostic =
                    mismatch(&format!("expected {}, found {}", self.expected(ty), describe(found)));
                match (found, &ty.kind) {
                    (Json::String(text), Kind::Null | Kind::Union(_)) if text == "null" => {
                        diagnostic.help("the value `null` takes no quotes")
                    }
                    (Json::Null, kind) if !matches!(kind, Kind::Union(_)) => {
                        diagnostic.help("only a union with a `null` branch can be null")
                    }
                    (Json::Object(members), Kind::Union(branches))
                        if members.len() == 1
                            && branches
                                .iter()
                                .take(8)
                                .any(|ty| self.table.branch_name(ty) == members[0].0) =>
                    {
                        diagnostic.help(
                            "the default of a union is a bare value, without its branch's name",
                        )
                    }
                    _ => diagnostic,
                }
            }
        };
        if self.evaluate(json, &field.ty, span, true).is_ok() {
            self.report.warn(diagnostic.help("the field is taken to have no default"));
        } else {
            self.report.invalid(diagnostic);
        }
        None
    }

    fn evaluate(
        &mut self,
        json: &'a Json,
        ty: &'a Type,
        span: Span,
        lax: bool,
    ) -> Result<Literal, Failure<'a>> {
        self.evaluator.steps_left =
            self.pool + MIN_STEPS + STEPS_PER_BYTE * (span.end - span.start);
        let outcome = self.evaluator.evaluate(json, ty, lax, self.limits.nesting);
        self.pool = self.pool.min(self.evaluator.steps_left);
        outcome
    }

    fn expected(&self, ty: &Type) -> String {
        match &ty.kind {
            Kind::Null => "`null`".to_owned(),
            Kind::Boolean => "`true` or `false`".to_owned(),
            Kind::Int => "an `int`, a whole number of 32 bits".to_owned(),
            Kind::Long => "a `long`, a whole number of 64 bits".to_owned(),
            Kind::Float | Kind::Double => "a number".to_owned(),
            Kind::Bytes => "a string of code points up to 255".to_owned(),
            Kind::String => "a string".to_owned(),
            Kind::Array(_) => "an array".to_owned(),
            Kind::Map(_) => "an object".to_owned(),
            Kind::Union(branches) => {
                format!(
                    "a value of one of [{}]",
                    quote_list(branches.iter().map(|ty| self.table.branch_name(ty)))
                )
            }
            Kind::Named(id) => match &self.table[*id].definition {
                Definition::Record { .. } => {
                    format!("an object with the fields of {}", quote(self.table[*id].name.full()))
                }
                Definition::Enum { symbols, .. } => {
                    format!("one of [{}]", quote_list(symbols.iter().map(|s| &**s)))
                }
                Definition::Fixed { size } => format!("a string of {size} code points up to 255"),
            },
        }
    }
}

fn describe(json: &Json) -> String {
    match json {
        Json::Null => "`null`".to_owned(),
        Json::Boolean(value) => format!("`{value}`"),
        Json::Number(text) => quote(text),
        Json::String(text) => format!("the string {}", quote(text)),
        Json::Array(_) => "an array".to_owned(),
        Json::Object(_) => "an object".to_owned(),
    }
}
