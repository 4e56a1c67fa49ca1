//! The types of IDL.

use super::grammar::{Pair, Rule, parts};
use super::idl::{Parts, identifier};
use super::value::Member;
use super::{Reader, literal, unlinked};
use crate::ir::{Json, Kind, Logical, Properties, Type};
use crate::logical::Row;
use crate::names::{self, reserved};

/// Spells out the scale of a decimal, as Java's IDL reader always does.
pub(super) fn add_default_scale(properties: &mut Properties) {
    if properties.iter().all(|(key, _)| key != "scale") {
        properties.push(("scale".to_owned(), Json::Number("0".to_owned())));
    }
}

impl Reader<'_> {
    pub(super) fn idl_type(&mut self, pair: Pair<'_>, namespace: &str) -> Type {
        let mut parts = Parts::of(pair);
        let annotations = self.annotations(&mut parts);
        let mut ty = self.idl_plain_type(parts.required(), namespace);
        self.annotate(&mut ty, &annotations);
        let Some(mark) = parts.optional(Rule::nullable) else { return ty };
        let null = unlinked(Kind::Null, self.span(&mark));
        let span = self.range(ty.span.start..null.span.end);
        unlinked(Kind::Union(vec![null, ty]), span)
    }

    fn idl_plain_type(&mut self, pair: Pair<'_>, namespace: &str) -> Type {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::array => {
                Kind::Array(Box::new(self.idl_type(Parts::of(pair).required(), namespace)))
            }
            Rule::map => Kind::Map(Box::new(self.idl_type(Parts::of(pair).required(), namespace))),
            Rule::union => {
                let mut branches = Vec::new();
                for branch in parts(pair) {
                    branches.push(self.idl_type(branch, namespace));
                }
                Kind::Union(branches)
            }
            Rule::decimal => return self.idl_decimal(pair),
            _ => return self.idl_reference(&pair, namespace),
        };
        unlinked(kind, span)
    }

    fn idl_decimal(&mut self, pair: Pair<'_>) -> Type {
        let mut ty = unlinked(Kind::Bytes, self.span(&pair));
        ty.properties.push(("logicalType".to_owned(), "decimal".into()));
        for (key, word) in ["precision", "scale"].into_iter().zip(parts(pair)) {
            let number = literal::java_number(word.as_str()).map_or(Json::Null, Json::Number);
            ty.properties.push((key.to_owned(), number));
        }
        if ty.spelt_logical().is_none() {
            let message =
                "a decimal needs a precision of at least 1, and a scale from 0 to the precision";
            self.report.invalid(self.at(ty.span, message));
            return unlinked(Kind::Bytes, ty.span);
        }
        add_default_scale(&mut ty.properties);
        ty
    }

    /// Reads a keyword, or a name. Backticks make a name of any keyword.
    pub(super) fn idl_reference(&mut self, name: &Pair<'_>, namespace: &str) -> Type {
        let (text, span) = (name.as_str(), self.span(name));
        if let Some(kind) = names::primitive(text) {
            return unlinked(kind, span);
        }
        if let Some(row) = Row::of_idl_keyword(text)
            && let Some(kind) = names::primitive(row.underlying[0].name())
        {
            return Type { properties: row.logical.to_properties(), ..unlinked(kind, span) };
        }
        let text = identifier(name);
        let name = self.full_name(&text, namespace, span);
        self.reference(name, !text.contains('.'), span)
    }

    fn annotate(&mut self, ty: &mut Type, annotations: &[Member<'_>]) {
        let Some(first) = annotations.first() else { return };
        let help = "annotate the type's definition, or the field: between its type and its name";
        match ty.kind {
            Kind::Named(_) => {
                let error =
                    self.at(first.key_span, "a reference to a named type cannot be annotated");
                return self.report.invalid(error.help(help));
            }
            Kind::Union(_) => {
                let warning = self.at(first.key_span, "an annotation on a union is ignored");
                return self.report.warn(
                    warning.help("annotate a branch, or the field: between its type and its name"),
                );
            }
            _ => self.check_annotations(annotations, reserved::TYPE, &[]),
        }
        let implied = ty.properties.len();
        for (key, value) in self.properties(annotations, reserved::TYPE) {
            match ty.properties[..implied].iter().find(|(implied, _)| *implied == key) {
                Some((_, implied)) if *implied == value => {}
                Some(_) => {
                    let message =
                        format!("this type has its own `{key}`, which an annotation cannot change");
                    self.report.invalid(self.at(ty.span, message));
                }
                None => ty.properties.push((key, value)),
            }
        }
        if matches!(ty.spelt_logical(), Some(Logical::Decimal { .. })) {
            add_default_scale(&mut ty.properties);
        }
    }
}
