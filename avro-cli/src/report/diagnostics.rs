//! The report of `check` and `lint`: a list of errors and warnings.

use avro_idl::{Diagnostic, Location};
use serde_json::{Value, json};

use super::{Annotation, Printable};
use crate::failure::with_flags;

pub(crate) struct Diagnostics<'a> {
    list: Vec<&'a Diagnostic>,
    /// Whether the command succeeds.
    is_ok: bool,
    /// Lines for a person, after the list.
    notes: Vec<String>,
}

impl<'a> Diagnostics<'a> {
    pub(crate) fn new(list: impl IntoIterator<Item = &'a Diagnostic>, is_ok: bool) -> Self {
        Self { list: list.into_iter().collect(), is_ok, notes: Vec::new() }
    }

    pub(crate) fn with_notes(self, notes: Vec<String>) -> Self {
        Self { notes, ..self }
    }
}

impl Printable for Diagnostics<'_> {
    fn text(&self) -> String {
        let list = self.list.iter().map(|diagnostic| diagnostic.to_ansi() + "\n\n");
        list.chain([self.summary()]).collect()
    }

    fn json(&self) -> String {
        let list: Vec<_> = self.list.iter().map(|diagnostic| to_json(diagnostic)).collect();
        format!("{:#}", json!({"diagnostics": list, "ok": self.is_ok}))
    }

    fn annotations(&self) -> Vec<Annotation<'_>> {
        let annotations = self.list.iter().map(|&diagnostic| Annotation::from(diagnostic));
        annotations
            .map(|found| Annotation { message: with_flags(&found.message), ..found })
            .collect()
    }

    fn summary(&self) -> String {
        let count = match self.list.len() {
            0 => "no problems".to_owned(),
            1 => "1 problem".to_owned(),
            count => format!("{count} problems"),
        };
        self.notes.iter().fold(count, |text, note| format!("{text}\n{note}"))
    }
}

fn to_json(diagnostic: &Diagnostic) -> Value {
    let place = |at: &Location| json!({"column": at.column, "file": at.file, "line": at.line});
    // In the order of the keys, so that serde_json's features make no difference.
    json!({
        "end": diagnostic.end().map(place),
        "help": diagnostic.helps().iter().map(|help| with_flags(help)).collect::<Vec<_>>(),
        "message": diagnostic.message(),
        "rule": diagnostic.rule(),
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "start": diagnostic.location().map(place),
    })
}
