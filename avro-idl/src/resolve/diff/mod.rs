//! Lists every change between two versions of a schema.
//!
//! `matches` says which new type stands for which old one, and `compare` finds what differs between
//! them. Neither knows what is safe: `effects` takes that from the graphs that a compatibility
//! report is made of. A problem in a graph that no change accounts for is listed by itself, so the
//! two can't disagree.

mod change;
mod compare;
mod effects;
mod matches;
mod members;
mod types;

use std::fmt;

pub use change::{Change, ChangeKind, Effect};
use compare::Comparison;
use effects::Effects;
use matches::Matches;

use super::budget::TooLarge;
use super::counterparts::Counterparts;
use super::report::graph;
use super::{Direction, wording};
use crate::ir::{NamedId, Table, Type};
use crate::{Compilation, Diagnostic, Result, Schema};

const DIRECTIONS: [Direction; 2] = [Direction::Backward, Direction::Forward];

/// Every change from one version of a schema to another, with its effect in each direction. It
/// needs the feature `tooling`.
///
/// ```
/// use avro_idl::resolve::{Diff, Direction, Effect};
///
/// let old = "record Order { int id; }".parse()?;
/// let new = "record Order { long id; }".parse()?;
/// let diff = Diff::for_schemas(&old, &new)?;
///
/// let [change] = diff.changes() else { panic!("{diff}") };
/// assert_eq!(change.path(), "Order.id");
/// assert_eq!(change.effect(Direction::Backward), &Effect::Safe);
/// assert!(!diff.is_compatible(Direction::Forward));
/// # Ok::<(), avro_idl::Error>(())
/// ```
#[derive(Clone)]
pub struct Diff {
    changes: Vec<Change>,
}

/// One of the two versions.
struct Version<'a> {
    table: &'a Table,
    /// The named types that are a part of it.
    types: Vec<NamedId>,
}

impl Diff {
    /// Compares two schemas, as [`Report::for_schemas`](super::Report::for_schemas) does.
    ///
    /// # Errors
    ///
    /// If the schemas take too many steps to match.
    pub fn for_schemas(old: &Schema, new: &Schema) -> Result<Self> {
        let roots = vec![(old.root_type().clone(), new.root_type().clone())];
        let versions = [old, new].map(|schema| {
            let table: &Table = schema.table();
            Version { table, types: table.reachable(schema.root_type()) }
        });
        let named = Counterparts::of_named(versions[0].table, versions[1].table);
        let compared = Counterparts { pairs: roots, removed: Vec::new() };
        named.and_then(|named| Self::new(&versions, &named.pairs, &compared)).map_err(too_large)
    }

    /// Compares all types, as [`Report::for_folders`](super::Report::for_folders) does.
    ///
    /// # Errors
    ///
    /// If the schemas take too many steps to match.
    pub fn for_folders(old: &Compilation, new: &Compilation) -> Result<Self> {
        let versions = [old, new]
            .map(|all| Version { table: all.table(), types: all.table().ids().collect() });
        let compared = Counterparts::find(old, new).map_err(too_large)?;
        let mut diff = Self::new(&versions, &compared.pairs, &compared).map_err(too_large)?;
        let paired: std::collections::HashSet<_> =
            compared.pairs.iter().map(|(_, new)| new.span).collect();
        for (_, root) in Counterparts::unnamed(new).filter(|(_, root)| !paired.contains(&root.span))
        {
            diff.changes.push(compare::added(new.table(), root));
        }
        Ok(diff)
    }

    /// `by_name` pairs the named types, and `compared` is what a compatibility check starts from.
    fn new(
        versions: &[Version<'_>; 2],
        by_name: &[(Type, Type)],
        compared: &Counterparts,
    ) -> Result<Self, TooLarge> {
        let tables = (versions[0].table, versions[1].table);
        let matches = Matches::new(versions, by_name, &compared.pairs);
        let roots = || compared.pairs.iter().map(|(old, new)| (old, new));
        let [backward, forward] = DIRECTIONS.map(|direction| graph(direction, tables, roots()));
        let graphs = [backward?, forward?];
        let effects = [0, 1].map(|at| Effects::new(DIRECTIONS[at], &graphs[at], &matches));
        Ok(Self { changes: Comparison::new(tables, &matches, effects).run(versions, compared) })
    }

    /// Returns the changes, type by type.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Returns whether no change is a break in this direction, which is the verdict of a
    /// [`Report`](super::Report).
    pub fn is_compatible(&self, direction: Direction) -> bool {
        !self.changes.iter().any(|change| matches!(change.effect(direction), Effect::Break(_)))
    }

    /// Returns one indented JSON object, with the members `changes` and `compatible`.
    pub fn to_json(&self) -> String {
        let [backward, forward] = DIRECTIONS.map(|direction| self.is_compatible(direction));
        let diff = serde_json::json!({
            "changes": self.changes.iter().map(Change::to_json).collect::<Vec<_>>(),
            "compatible": {"backward": backward, "forward": forward},
        });
        format!("{diff:#}")
    }

    /// Returns the last line of `Display`, which counts the changes and gives the verdicts.
    pub fn summary(&self) -> String {
        let verdict = match DIRECTIONS.map(|direction| self.is_compatible(direction)) {
            [true, true] => "fully compatible",
            [true, false] => "backward compatible, not forward compatible",
            [false, true] => "forward compatible, not backward compatible",
            [false, false] => "not compatible in either direction",
        };
        match self.changes.len() {
            0 => "no changes".to_owned(),
            1 => format!("1 change: {verdict}"),
            count => format!("{count} changes: {verdict}"),
        }
    }
}

fn too_large(_: TooLarge) -> crate::Error {
    Diagnostic::error(wording::too_large()).into()
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| write!(f, "{change}\n\n"))?;
        f.write_str(&self.summary())
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
