//! One entry of a compatibility report.

use std::fmt;

use super::{Direction, wording};
use crate::ir::{Span, Table};
use crate::{Diagnostic, Location};

/// One break or warning of a [`Report`](super::Report). It displays as rustc's diagnostics do.
#[derive(Clone, Debug)]
pub struct Finding {
    facts: Facts,
    old: Option<Location>,
    new: Option<Location>,
    pub(super) diagnostic: Diagnostic,
}

#[derive(Clone, Debug)]
pub(super) struct Facts {
    pub(super) is_break: bool,
    pub(super) direction: Direction,
    pub(super) path: String,
    pub(super) message: String,
    pub(super) fix: Option<String>,
}

impl Finding {
    /// Creates a finding. A side with nothing to point to has the default span.
    pub(super) fn new(facts: Facts, old: (&Table, Span), new: (&Table, Span)) -> Self {
        let (old_role, new_role) = facts.direction.orient(("writer", "reader"));
        let title = wording::at_path(&facts.path, &facts.message);
        let diagnostic = Diagnostic::error(format!("{}: {title}", facts.direction))
            .label(new.0, new.1, format!("the new schema, as {new_role}"))
            .label(old.0, old.1, format!("the old schema, as {old_role}"));
        let diagnostic = facts.fix.iter().fold(diagnostic, Diagnostic::help);
        Self {
            old: old.0.location(old.1),
            new: new.0.location(new.1),
            diagnostic: if facts.is_break { diagnostic } else { diagnostic.into_warning() },
            facts,
        }
    }

    pub(super) fn is_break(&self) -> bool {
        self.facts.is_break
    }

    /// Returns it as a warning that says that the break is allowed.
    pub(super) fn allowed(mut self) -> Self {
        self.facts.is_break = false;
        self.facts.message.insert_str(0, "allowed break: ");
        self.diagnostic = self.diagnostic.into_warning().help("this break is allowed");
        self
    }

    #[doc(hidden)]
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// Returns which schema is the reader's.
    pub fn direction(&self) -> Direction {
        self.facts.direction
    }

    /// Returns the way to the value in the reader's names, such as `Order.lines[].sku`. `{}` stands
    /// for the values of a map. The path is empty for a top-level type with no name.
    pub fn path(&self) -> &str {
        &self.facts.path
    }

    /// Returns what the writer has there, and what the reader has.
    pub fn message(&self) -> &str {
        &self.facts.message
    }

    /// Returns how to change the new schema.
    pub fn fix(&self) -> Option<&str> {
        self.facts.fix.as_deref()
    }

    /// Returns the place in the old schema.
    pub fn old_location(&self) -> Option<&Location> {
        self.old.as_ref()
    }

    /// Returns the place in the new schema. A removed type has none.
    pub fn new_location(&self) -> Option<&Location> {
        self.new.as_ref()
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        // In the order of the keys, so that serde_json's features make no difference.
        serde_json::json!({
            "direction": self.direction().to_string(),
            "fix": self.fix(),
            "message": self.message(),
            "new": location_json(self.new_location()),
            "old": location_json(self.old_location()),
            "path": self.path(),
        })
    }
}

pub(super) fn location_json(location: Option<&Location>) -> Option<serde_json::Value> {
    location.map(|at| serde_json::json!({"column": at.column, "file": at.file, "line": at.line}))
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}
