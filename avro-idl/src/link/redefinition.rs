//! Names that are defined more than once, as self-contained files that share a type must do.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Report};
use crate::ir::{Definition, Named, NamedId, Table};
use crate::same::{Comparison, Strength};
use crate::text::quote;

/// Compares each of `repeats` with the first definition of its name, which is in `table`.
pub(super) fn check(table: &Table, repeats: &[(NamedId, Named)], report: &mut Report) {
    let mut seen = HashSet::new();
    for (id, again) in repeats {
        let first = &table[*id];
        let name = quote(first.name.full());
        let both = |message: String| {
            let error = Diagnostic::error(message).label(table, again.span, "");
            error.label(table, first.span, "first defined here")
        };
        let compare =
            |strength| Comparison::new([table; 2], strength).of_definitions([first, again]);
        let is_new_to_source =
            seen.insert((*id, again.span.source)) && first.span.source != again.span.source;
        if let Some(difference) = compare(Strength::Attributes) {
            let help = match (&first.definition, &again.definition) {
                (Definition::Fixed { size: a }, Definition::Fixed { size: b }) if a != b => {
                    format!("their sizes are {a} and {b}")
                }
                _ => difference.to_string(),
            };
            report.error(both(format!("{name} has two different definitions")).help(help));
        } else if let Some(difference) = compare(Strength::AllButDocs) {
            let warning = both(format!("the definitions of {name} differ in {}", difference.part));
            report.warn(warning.help("the first one is used"));
        } else if !is_new_to_source {
            let warning = both(format!("{name} is defined twice in one file"));
            report.warn(warning.help("refer to it by name the second time"));
        }
    }
}
