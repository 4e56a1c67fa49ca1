//! Checks whether a new version of a schema is compatible with old ones.

use std::fmt;

use super::budget::TooLarge;
use super::counterparts::Counterparts;
use super::finding::Facts;
use super::graph::Graph;
use super::rules::Sides;
use super::walk::Walk;
use super::{Direction, Finding, Mode, renames, wording};
use crate::ir::{Kind, Span, Table, Type};
use crate::text::printable_name;
use crate::{Compilation, Diagnostic, Schema};

/// Every way in which a new schema breaks with old ones, by the rules that reading follows.
///
/// If there is no break, every datum can be read, except for the values that a warning names.
/// `Display` and `Debug` give each finding as rustc would print it, and then the verdict.
#[derive(Clone)]
#[must_use]
pub struct Report {
    mode: Mode,
    findings: Vec<Finding>,
}

impl Report {
    /// Checks `new` against each of `old`.
    pub fn for_schemas(mode: Mode, old: &[Schema], new: &Schema) -> Self {
        let mut report = Self { mode, findings: Vec::new() };
        for old in old {
            for &direction in mode.directions() {
                report.compare(
                    direction,
                    (old.table(), new.table()),
                    [(old.root_type(), new.root_type())],
                );
            }
        }
        report
    }

    /// Checks all types of `new` against those of each of `old`.
    ///
    /// An old type is compared with the new one of its full name, or else with those that have that
    /// name as an alias, or else with added ones of its unqualified name. A top-level type with no
    /// name is found by the name of its file.
    ///
    /// A removed type is judged where it was used. If no other type used it, it is a backward
    /// break, since nothing reads its data, and a forward warning, since it may have a new name.
    pub fn for_folders(mode: Mode, old: &[Compilation], new: &Compilation) -> Self {
        let mut report = Self { mode, findings: Vec::new() };
        for old in old {
            let tables = (&**old.table(), &**new.table());
            let Ok(Counterparts { pairs, removed }) = Counterparts::find(old, new) else {
                report.findings.push(too_large(mode.directions()[0], tables));
                continue;
            };
            for &direction in mode.directions() {
                report.compare(direction, tables, pairs.iter().map(|(old, new)| (old, new)));
            }
            let direction = mode.directions()[0];
            report.findings.extend(removed.iter().map(|ty| removal(direction, tables, ty)));
        }
        report
    }

    /// Tables and roots are pairs of old and new.
    fn compare<'a>(
        &mut self,
        direction: Direction,
        (old, new): (&'a Table, &'a Table),
        roots: impl IntoIterator<Item = (&'a Type, &'a Type)>,
    ) {
        let (writer, reader) = direction.orient((old, new));
        let Ok(graph) = graph(direction, (old, new), roots) else {
            return self.findings.push(too_large(direction, (old, new)));
        };
        let (sides, walk) = (graph.sides, Walk::new(&graph, |_| true));
        for (at, problem) in walk.problems() {
            let node = &graph.nodes[at];
            let facts = Facts {
                is_break: !problem.is_warning(),
                direction,
                path: walk.path(at, problem.field()),
                message: wording::message(sides, node, problem),
                fix: wording::fix(sides, node, problem, direction),
            };
            let (old_span, new_span) =
                direction.orient(problem.spans((node.writer, node.reader), (writer, reader)));
            self.findings.push(Finding::new(facts, (old, old_span), (new, new_span)));
        }
    }

    /// Makes a warning of each break whose [path](Finding::path) is exactly `path`, since it is
    /// meant. Returns whether there was one.
    pub fn allow(&mut self, path: &str) -> bool {
        // Schemas that were too large to compare have an empty path too, and may have any break.
        let is_meant = |found: &Finding| {
            found.is_break() && found.path() == path && found.message() != wording::too_large()
        };
        let has_any = self.findings.iter().any(is_meant);
        let findings = std::mem::take(&mut self.findings).into_iter();
        self.findings =
            findings.map(|found| if is_meant(&found) { found.allowed() } else { found }).collect();
        has_any
    }

    /// Returns whether there is no break. There may be warnings.
    pub fn is_compatible(&self) -> bool {
        self.breaks().next().is_none()
    }

    /// Returns the places where some or all data can't be read.
    pub fn breaks(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_break())
    }

    /// Returns the places where the schemas match, but a value may still fail or be taken for
    /// another thing, such as bytes read as a string or a plain type read as a logical one.
    pub fn warnings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !finding.is_break())
    }

    /// Returns one indented JSON object, with the members `breaks`, `compatible`, `mode` and
    /// `warnings`.
    pub fn to_json(&self) -> String {
        let report = serde_json::json!({
            "breaks": self.breaks().map(Finding::to_json).collect::<Vec<_>>(),
            "compatible": self.is_compatible(),
            "mode": self.mode.to_string(),
            "warnings": self.warnings().map(Finding::to_json).collect::<Vec<_>>(),
        });
        format!("{report:#}")
    }

    /// Returns the text of `Display`, with ANSI colours.
    #[doc(hidden)]
    pub fn to_ansi(&self) -> String {
        self.render(Diagnostic::to_ansi)
    }

    fn render(&self, render: impl Fn(&Diagnostic) -> String) -> String {
        let findings = self.breaks().chain(self.warnings());
        let text: String = findings.map(|found| render(&found.diagnostic) + "\n\n").collect();
        text + &self.summary()
    }

    /// Returns the last line of `Display`, which gives the verdict and counts the findings.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let mut text = String::new();
        text += if self.is_compatible() { "" } else { "not " };
        text += &match self.mode {
            Mode::Full => "fully compatible".to_owned(),
            mode => format!("{mode} compatible"),
        };
        let counts = [(self.breaks().count(), "break"), (self.warnings().count(), "warning")];
        let mut separator = ":";
        for (count, noun) in counts.into_iter().filter(|&(count, _)| count > 0) {
            text += &format!("{separator} {count} {noun}{}", if count == 1 { "" } else { "s" });
            separator = ",";
        }
        text
    }
}

/// Compares two versions in one direction. Tables and roots are pairs of old and new.
pub(super) fn graph<'a>(
    direction: Direction,
    tables: (&'a Table, &'a Table),
    roots: impl IntoIterator<Item = (&'a Type, &'a Type)>,
) -> Result<Graph<'a>, TooLarge> {
    let (writer, reader) = direction.orient(tables);
    let roots = roots.into_iter().map(|pair| direction.orient(pair));
    let mut graph = Graph::new(Sides::new(writer, reader), roots, None)?;
    renames::warn(&mut graph);
    Ok(graph)
}

/// Returns the path of a top-level type, which is empty if it has no name.
pub(super) fn path_of_root(table: &Table, ty: &Type) -> String {
    ty.named_id().map(|id| printable_name(table[id].name.simple())).unwrap_or_default()
}

fn too_large(direction: Direction, (old, new): (&Table, &Table)) -> Finding {
    let (path, message) = (String::new(), wording::too_large());
    let facts = Facts { is_break: true, direction, path, message, fix: None };
    Finding::new(facts, (old, Span::default()), (new, Span::default()))
}

pub(super) fn removal(direction: Direction, (old, new): (&Table, &Table), ty: &Type) -> Finding {
    let name = if let Kind::Named(id) = ty.kind { Some(&old[id].name) } else { None };
    let path = path_of_root(old, ty);
    let fix = match (direction, name) {
        (Direction::Backward, Some(name)) => format!(
            "if it was renamed, add the alias `{}`; to retire it, remove the old one too",
            printable_name(name.full())
        ),
        (Direction::Backward, None) => {
            "keep its file, or remove it from the old schemas too".into()
        }
        (Direction::Forward, _) => "if it was renamed, keep the old name".into(),
    };
    let message =
        format!("the new schemas have nothing that stands for {}", wording::describe(old, ty));
    let is_break = direction == Direction::Backward;
    let facts = Facts { is_break, direction, path, message, fix: Some(fix) };
    Finding::new(facts, (old, ty.span), (new, Span::default()))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Diagnostic::to_string))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
