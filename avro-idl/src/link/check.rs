//! The rules for fields, unions and messages.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Report};
use crate::ir::{Definition, Field, Kind, Message, Named, NamedId, Properties, Span, Table, Type};
use crate::logical::{self, Underlying};
use crate::text::quote;

pub(super) struct Checker<'a> {
    pub(super) table: &'a Table,
    pub(super) unknown: NamedId,
    pub(super) report: &'a mut Report,
}

impl Checker<'_> {
    pub(super) fn named(&mut self, named: &Named) {
        if named.logical.is_none() {
            self.ignored_logical_type(&named.properties, named.underlying(), named.span);
        }
        self.fields(named.fields());
    }

    fn fields(&mut self, fields: &[Field]) {
        let mut names = HashMap::with_capacity(fields.len());
        for field in fields {
            if let Some(first) = names.insert(&field.name, field.span) {
                let error = self
                    .at(field.span, format!("the field {} is defined twice", quote(&field.name)));
                self.report.invalid(error.label(self.table, first, "also defined here"));
            }
            self.ty(&field.ty);
            self.misplaced_logical_type(field);
        }
        for field in fields {
            for alias in &field.aliases {
                if let Some(other) =
                    names.insert(alias, field.span).filter(|&other| other != field.span)
                {
                    let warning = self.at(
                        field.span,
                        format!("the alias {} also names another field", quote(alias)),
                    );
                    self.report.warn(warning.label(self.table, other, "this one"));
                }
            }
        }
    }

    fn misplaced_logical_type(&mut self, field: &Field) {
        let Some(name) = logical::name_in(&field.properties) else { return };
        if field.ty.branches().iter().all(|ty| self.table.logical(ty).is_none()) {
            let message =
                format!("the logical type {} is on the field, where it has no effect", quote(name));
            let warning = self.at(field.span, message).with_lint(true);
            self.report.warn(warning.help("move `logicalType` to the field's type"));
        }
    }

    fn ignored_logical_type(
        &mut self,
        properties: &Properties,
        ty: Option<Underlying>,
        span: Span,
    ) {
        if let Some(name) = logical::name_in(properties)
            && let Some(why) = logical::fault(name, ty)
        {
            let message = format!("the logical type {} is ignored: {why}", quote(name));
            let is_misspelt = logical::Row::named(name).is_none();
            self.report.warn(self.at(span, message).with_lint(is_misspelt));
        }
    }

    pub(super) fn ty(&mut self, ty: &Type) {
        if ty.logical.is_none() {
            self.ignored_logical_type(&ty.properties, ty.underlying(), ty.span);
        }
        match &ty.kind {
            Kind::Array(inner) | Kind::Map(inner) => self.ty(inner),
            Kind::Union(branches) => {
                self.union(branches);
                for branch in branches {
                    self.ty(branch);
                }
            }
            _ => {}
        }
    }

    fn union(&mut self, branches: &[Type]) {
        // By far the most common union needs no table.
        if let [Type { kind: Kind::Null, .. }, other] = branches
            && !matches!(other.kind, Kind::Null | Kind::Union(_))
        {
            return;
        }
        let mut seen = HashMap::with_capacity(branches.len());
        for branch in branches {
            if matches!(branch.kind, Kind::Union(_)) {
                let error = self.at(branch.span, "a union cannot be a branch of another union");
                self.report.error(error.help("list all the branches in one union"));
                continue;
            }
            let id = if let Kind::Named(id) = branch.kind { Some(id) } else { None };
            let name = self.table.branch_name(branch);
            if let Some(first) =
                seen.insert((id, name), branch).filter(|_| id != Some(self.unknown))
            {
                let mut error = self
                    .at(branch.span, format!("the union has two branches of type {}", quote(name)))
                    .label(self.table, first.span, "the other one");
                if branch.logical != first.logical {
                    error = error.help("a logical type counts as its underlying type");
                }
                self.report.invalid(error);
            }
        }
    }

    pub(super) fn message(&mut self, message: &Message) {
        self.fields(&message.request);
        self.ty(&message.response);
        self.union(&message.errors);
        if message.one_way {
            let response = Some(&message.response).filter(|ty| !matches!(ty.kind, Kind::Null));
            if let Some(ty) = response.or(message.errors.first()) {
                let text = format!(
                    "the one-way message {} can have no response and no errors",
                    quote(&message.name)
                );
                self.report.invalid(self.at(ty.span, text));
            }
        }
        for ty in &message.errors {
            let is_error = matches!(ty.kind, Kind::Named(id) if id == self.unknown
                || matches!(self.table[id].definition, Definition::Record { is_error: true, .. }));
            if !is_error {
                let text = format!(
                    "{} is thrown, but is not an `error` type",
                    quote(self.table.branch_name(ty))
                );
                self.report.warn(self.at(ty.span, text));
            }
        }
    }

    fn at(&self, span: Span, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(message).label(self.table, span, "")
    }
}
