//! How two types at one place differ, in words. Named types count as a whole here.

use std::collections::{BTreeSet, HashMap};

use super::matches::Matches;
use crate::ir::{Json, Kind, Properties, Table, Type};
use crate::resolve::wording::{describe, list};
use crate::text::{printable, quote};

/// How many differences or branches one message lists.
const LISTED: usize = 8;

pub(super) struct Types<'a> {
    tables: (&'a Table, &'a Table),
    matches: &'a Matches,
    /// The differences that count when data is read.
    shape: Vec<String>,
    /// The differences in custom properties.
    pub(super) properties: Vec<String>,
}

impl<'a> Types<'a> {
    pub(super) fn compare(
        tables: (&'a Table, &'a Table),
        matches: &'a Matches,
        old: &Type,
        new: &Type,
    ) -> Self {
        let mut types = Self { tables, matches, shape: Vec::new(), properties: Vec::new() };
        types.place("the type", old, new);
        types
    }

    /// Returns what differs that counts when data is read.
    pub(super) fn message(&self) -> Option<String> {
        (!self.shape.is_empty()).then(|| list(self.shape.iter().cloned(), LISTED))
    }

    fn place(&mut self, subject: &str, old: &Type, new: &Type) {
        let is_same = match (&old.kind, &new.kind) {
            (Kind::Union(_), _) | (_, Kind::Union(_)) => return self.union(subject, old, new),
            (Kind::Array(old), Kind::Array(new)) => {
                self.place("the type of the items", old, new);
                true
            }
            (Kind::Map(old), Kind::Map(new)) => {
                self.place("the type of the values", old, new);
                true
            }
            (Kind::Named(old), Kind::Named(new)) => self.matches.of(*old).contains(new),
            (a, b) => {
                std::mem::discriminant(a) == std::mem::discriminant(b) && old.logical == new.logical
            }
        };
        if !is_same {
            self.replaced(subject, old, new);
        }
        let has_logical = old.logical.or(new.logical).is_some();
        let changes = properties(&old.properties, &new.properties, has_logical);
        self.properties.extend(changes.into_iter().map(|change| format!("on {subject}, {change}")));
    }

    fn replaced(&mut self, subject: &str, old: &Type, new: &Type) {
        let (old, new) = (describe(self.tables.0, old), describe(self.tables.1, new));
        self.shape.push(format!("{subject} changed from {old} to {new}"));
    }

    fn union(&mut self, subject: &str, old: &Type, new: &Type) {
        let (before, after) = (old.branches(), new.branches());
        let targets = self.pair_branches(before, after);
        let kept: BTreeSet<_> = targets.iter().flatten().copied().collect();
        let lost: Vec<_> =
            before.iter().zip(&targets).filter(|(_, to)| to.is_none()).map(|(ty, _)| ty).collect();
        let gained: Vec<_> =
            (0..after.len()).filter(|at| !kept.contains(at)).map(|at| &after[at]).collect();
        let is_union = |ty: &Type| matches!(ty.kind, Kind::Union(_));
        let is_null = |branches: &[&Type]| matches!(branches, [Type { kind: Kind::Null, .. }]);
        let names = |table, branches: &[&Type]| {
            let noun = if branches.len() == 1 { "branch" } else { "branches" };
            format!("{noun} {}", list(branches.iter().map(|ty| describe(table, ty)), LISTED))
        };

        match (lost.is_empty(), gained.is_empty()) {
            (true, true) if is_union(old) == is_union(new) => {}
            (true, false) if is_null(&gained) => {
                self.shape.push(format!("{subject} was made nullable"))
            }
            (false, true) if is_null(&lost) => {
                self.shape.push(format!("{subject} is no longer nullable"))
            }
            (true, true) => self.replaced(subject, old, new),
            (false, false) if before.len().max(after.len()) <= 2 => {
                self.replaced(subject, old, new)
            }
            _ => {
                let lost =
                    (!lost.is_empty()).then(|| format!("lost the {}", names(self.tables.0, &lost)));
                let gained = (!gained.is_empty())
                    .then(|| format!("gained the {}", names(self.tables.1, &gained)));
                let changes: Vec<_> = lost.into_iter().chain(gained).collect();
                self.shape.push(format!("{subject} {}", changes.join(" and ")));
            }
        }
        if !targets.iter().flatten().is_sorted() {
            self.shape.push(format!("the branches of {subject} were reordered"));
        }
        for (old, target) in before.iter().zip(targets) {
            target.into_iter().for_each(|target| self.place(subject, old, &after[target]));
        }
    }

    /// Finds, for each old branch, the new one of the same kind, or that stands for its named type.
    fn pair_branches(&self, old: &[Type], new: &[Type]) -> Vec<Option<usize>> {
        let mut positions = HashMap::<_, Vec<_>>::new();
        for (at, branch) in new.iter().enumerate().rev() {
            positions
                .entry((std::mem::discriminant(&branch.kind), branch.named_id()))
                .or_default()
                .push(at);
        }
        let target = |branch: &Type| {
            let mut take =
                |id| positions.get_mut(&(std::mem::discriminant(&branch.kind), id))?.pop();
            match branch.named_id() {
                Some(id) => self.matches.of(id).iter().find_map(|&id| take(Some(id))),
                None => take(None),
            }
        };
        old.iter().map(target).collect()
    }
}

/// Says which custom properties differ. If either side has a logical type, those that spell it are
/// left out, since it is compared as a part of the type.
pub(super) fn properties(old: &Properties, new: &Properties, has_logical: bool) -> Vec<String> {
    if old == new {
        return Vec::new();
    }
    let mut values = std::collections::BTreeMap::<_, [Option<&Json>; 2]>::new();
    for (side, properties) in [old, new].into_iter().enumerate() {
        properties
            .iter()
            .for_each(|(key, value)| values.entry(&**key).or_default()[side] = Some(value));
    }
    values.retain(|key, _| !(has_logical && matches!(*key, "logicalType" | "precision" | "scale")));
    let changes = values.into_iter().filter_map(|(key, [old, new])| {
        value(&format!("the property {}", printable(&quote(key))), old, new)
    });
    changes.collect()
}

/// Says how the value of `subject` differs, if it does.
pub(super) fn value(subject: &str, old: Option<&Json>, new: Option<&Json>) -> Option<String> {
    let show = |json: &Json| quote(&json.to_string());
    match (old, new) {
        (Some(old), Some(new)) if !is_same_json(old, new) => {
            Some(format!("{subject} changed from {} to {}", show(old), show(new)))
        }
        (None, Some(new)) => Some(format!("{subject} was set to {}", show(new))),
        (Some(old), None) => Some(format!("{subject} was removed; it was {}", show(old))),
        _ => None,
    }
}

/// The order of an object's keys makes no difference.
fn is_same_json(old: &Json, new: &Json) -> bool {
    match (old, new) {
        (Json::Array(old), Json::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same_json(old, new))
        }
        (Json::Object(old), Json::Object(new)) => {
            let by_key: HashMap<_, _> = new.iter().map(|(key, value)| (key, value)).collect();
            let is_kept = |(key, old): &(String, Json)| {
                by_key.get(key).is_some_and(|new| is_same_json(old, new))
            };
            old.len() == new.len() && old.iter().all(is_kept)
        }
        _ => old == new,
    }
}
