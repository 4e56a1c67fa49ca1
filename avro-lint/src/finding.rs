//! One place where a schema breaks a rule.

use std::fmt;

use avro_idl::Diagnostic;
use avro_idl::ir::{Span, Table};

use crate::fix::Fix;
use crate::rule::Rule;

/// One place where a schema breaks a [`Rule`]. It displays as rustc's warnings do.
#[derive(Clone, Debug)]
pub struct Finding {
    rule: Rule,
    diagnostic: Diagnostic,
    fixes: Vec<Fix>,
}

impl Finding {
    pub(crate) fn new(rule: Rule, table: &Table, span: Span, message: impl AsRef<str>) -> Self {
        let diagnostic = Diagnostic::lint(rule.name(), message).label(table, span, "");
        Self { rule, diagnostic, fixes: Vec::new() }
    }

    pub(crate) fn label(self, table: &Table, span: Span, label: impl AsRef<str>) -> Self {
        Self { diagnostic: self.diagnostic.label(table, span, label), ..self }
    }

    pub(crate) fn help(self, help: impl AsRef<str>) -> Self {
        Self { diagnostic: self.diagnostic.help(help), ..self }
    }

    pub(crate) fn fix(mut self, fix: Option<Fix>) -> Self {
        self.fixes.extend(fix);
        self
    }

    /// Returns the rule that is broken.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Returns the message, the place and the advice.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// Returns the ways to make it go away, best first. If it can be allowed in this one place,
    /// the last does that.
    pub fn fixes(&self) -> &[Fix] {
        &self.fixes
    }

    /// Returns the fix that can be applied with no review, if there is one.
    pub fn safe_fix(&self) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.is_safe())
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}
