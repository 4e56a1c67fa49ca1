//! Goes through the types that stand for each other, and notes each change.

use std::collections::HashSet;

use super::effects::Effects;
use super::matches::Matches;
use super::members::Members;
use super::types::{Types, properties, value};
use super::{Change, ChangeKind, DIRECTIONS, Effect, Version};
use crate::ir::{Definition, Field, Json, Named, NamedId, Span, Table, Type};
use crate::resolve::counterparts::Counterparts;
use crate::resolve::report::{path_of_root, removal};
use crate::resolve::rules::NamedPair;
use crate::resolve::wording::describe;
use crate::text::printable_name;

const SAFE: [Effect; 2] = [Effect::Safe, Effect::Safe];
/// The effects of removing a type that another used, which is judged where it was used.
const NOT_REACHED: [Effect; 2] = [Effect::NotReached, Effect::NotReached];

/// All pairs here are of old and new.
pub(super) struct Comparison<'g, 'a> {
    tables: (&'a Table, &'a Table),
    matches: &'g Matches,
    effects: [Effects<'g, 'a>; 2],
    changes: Vec<Change>,
}

/// Where a change is.
struct Place {
    path: String,
    spans: (Span, Span),
}

impl Place {
    fn member(&self, name: &str, spans: (Span, Span)) -> Self {
        Self { path: format!("{}.{}", self.path, printable_name(name)), spans }
    }
}

impl<'g, 'a> Comparison<'g, 'a> {
    pub(super) fn new(
        tables: (&'a Table, &'a Table),
        matches: &'g Matches,
        effects: [Effects<'g, 'a>; 2],
    ) -> Self {
        Self { tables, matches, effects, changes: Vec::new() }
    }

    pub(super) fn run(
        mut self,
        [old, new]: &[Version<'a>; 2],
        compared: &Counterparts,
    ) -> Vec<Change> {
        for (root, (old, new)) in compared.pairs.iter().enumerate() {
            let place =
                Place { path: path_of_root(self.tables.1, new), spans: (old.span, new.span) };
            self.types(&place, (old, new), |effects| effects.of_place(effects.graph.roots[root]));
        }
        let mut pairs = self.matches.pairs.clone();
        pairs.sort_by_key(|&(_, id)| (new.table[id].span.source, new.table[id].span.start));
        let renames: Vec<_> =
            pairs.into_iter().filter_map(|pair| Some((pair, self.named(pair)?))).collect();

        let unused: HashSet<_> = compared.removed.iter().filter_map(Type::named_id).collect();
        let of_removal = |id| {
            unused.contains(&id).then(|| removal_effects(self.tables, &old.table.reference(id)))
        };
        for (pair, at) in renames {
            let effects = self.effects.each_mut().map(|effects| effects.of_name(pair));
            self.changes[at].effects = of_removal(pair.0).unwrap_or(effects);
        }
        for &id in new.types.iter().filter(|&&id| !self.matches.has_new(id)) {
            self.changes.push(added(new.table, &new.table.reference(id)));
        }
        for &id in old.types.iter().filter(|&&id| self.matches.of(id).is_empty()) {
            self.changes.push(removed(
                old.table,
                &old.table.reference(id),
                of_removal(id).unwrap_or(NOT_REACHED),
            ));
        }
        for root in compared.removed.iter().filter(|root| root.named_id().is_none()) {
            self.changes.push(removed(old.table, root, removal_effects(self.tables, root)));
        }
        (0..DIRECTIONS.len()).for_each(|side| self.unaccounted(side));
        self.changes
    }

    fn note(&mut self, place: &Place, kind: ChangeKind, message: String, effects: [Effect; 2]) {
        let (old, new) =
            (self.tables.0.location(place.spans.0), self.tables.1.location(place.spans.1));
        self.changes.push(Change { kind, path: place.path.clone(), message, effects, old, new });
    }

    /// Notes a change whose effect in a direction is what `effect` says.
    fn judge(
        &mut self,
        place: &Place,
        kind: ChangeKind,
        message: String,
        effect: impl FnMut(&mut Effects<'g, 'a>) -> Effect,
    ) {
        let effects = self.effects.each_mut().map(effect);
        self.note(place, kind, message, effects);
    }

    /// Notes changes that resolution pays no heed to.
    fn harmless(
        &mut self,
        place: &Place,
        kind: ChangeKind,
        messages: impl IntoIterator<Item = String>,
    ) {
        messages.into_iter().for_each(|message| self.note(place, kind, message, SAFE));
    }

    fn types(
        &mut self,
        place: &Place,
        (old, new): (&Type, &Type),
        effect: impl FnMut(&mut Effects<'g, 'a>) -> Effect,
    ) {
        let types = Types::compare(self.tables, self.matches, old, new);
        if let Some(message) = types.message() {
            self.judge(place, ChangeKind::Type, message, effect);
        }
        self.harmless(place, ChangeKind::Attribute, types.properties);
    }

    /// Returns the position of the change of name, if there is one. Its effects are still to come.
    fn named(&mut self, pair: NamedPair) -> Option<usize> {
        let (old, new) = (&self.tables.0[pair.0], &self.tables.1[pair.1]);
        let path = self.effects[0].path(pair).unwrap_or_else(|| printable_name(new.name.simple()));
        let place = &Place { path, spans: (old.span, new.span) };
        let rename = (old.name != new.name).then(|| self.rename(place, pair));

        match (&old.definition, &new.definition) {
            (Definition::Record { is_error: was, .. }, Definition::Record { is_error, .. }) => {
                let now = if *is_error { "an error" } else { "a plain record" };
                self.harmless(
                    place,
                    ChangeKind::Attribute,
                    (was != is_error).then(|| format!("the type is now {now}")),
                );
                self.record(place, pair);
            }
            (
                Definition::Enum { symbols: before, default: was },
                Definition::Enum { symbols, default },
            ) => {
                self.symbols(place, pair, (before, symbols));
                let (was, is) = (
                    was.map(|at| Json::from(&*before[at])),
                    default.map(|at| Json::from(&*symbols[at])),
                );
                self.harmless(
                    place,
                    ChangeKind::Default,
                    value("the enum's default", was.as_ref(), is.as_ref()),
                );
            }
            (&Definition::Fixed { size: was }, &Definition::Fixed { size })
                if (was, old.logical) != (size, new.logical) =>
            {
                let message =
                    format!("the fixed changed from {} to {}", fixed(old, was), fixed(new, size));
                self.judge(place, ChangeKind::Type, message, |effects| effects.of_fixed(pair));
            }
            (Definition::Fixed { .. }, Definition::Fixed { .. }) => {}
            _ => {
                let (was, is) = self.describe(pair);
                let message = format!("the type changed from {was} to {is}");
                self.judge(place, ChangeKind::Type, message, |effects| effects.of_name(pair));
            }
        }

        // The alias that goes with a new name is no change of its own.
        let [before, after] = [(old, new), (new, old)].map(|(named, other)| {
            let aliases =
                named.aliases.iter().filter(|&alias| rename.is_none() || *alias != other.name);
            alias_list(aliases.map(|alias| alias.full()))
        });
        self.harmless(
            place,
            ChangeKind::Attribute,
            value("the type's list of aliases", before.as_ref(), after.as_ref()),
        );
        let changes =
            properties(&old.properties, &new.properties, old.logical.or(new.logical).is_some());
        self.harmless(
            place,
            ChangeKind::Attribute,
            changes.iter().map(|change| format!("on the type, {change}")),
        );
        self.harmless(place, ChangeKind::Doc, doc("type", &old.doc, &new.doc));
        rename
    }

    fn describe(&self, (old, new): (NamedId, NamedId)) -> (String, String) {
        let (before, after) = self.tables;
        (describe(before, &before.reference(old)), describe(after, &after.reference(new)))
    }

    fn rename(&mut self, place: &Place, pair: NamedPair) -> usize {
        let (old, new) = (&self.tables.0[pair.0], &self.tables.1[pair.1]);
        let (was, name) = (self.describe(pair).0, printable_name(new.name.full()));
        let (kind, message) = if old.name.simple() == new.name.simple() {
            (ChangeKind::Renamed, format!("the {was} was moved to `{name}`"))
        } else if new.aliases.contains(&old.name) || old.aliases.contains(&new.name) {
            (ChangeKind::Renamed, format!("the {was} was renamed to `{name}`"))
        } else {
            (
                ChangeKind::LikelyRenamed,
                format!("the {was} seems to have been renamed to `{name}`, with no alias"),
            )
        };
        self.note(place, kind, message, SAFE);
        self.changes.len() - 1
    }

    fn record(&mut self, record: &Place, pair: NamedPair) {
        let (before, after) = (self.tables.0[pair.0].fields(), self.tables.1[pair.1].fields());
        let members = Members::of_fields(before, after, |old, new| {
            Types::compare(self.tables, self.matches, &old.ty, &new.ty).message().is_none()
        });
        for (new, origin) in after.iter().zip(&members.origins) {
            let Some(origin) = origin else {
                let place = &record.member(&new.name, (record.spans.0, new.span));
                let default = if new.default.is_some() { "a" } else { "no" };
                let ty = describe(self.tables.1, &new.ty);
                let message = format!("the field was added, as {ty} with {default} default");
                self.judge(place, ChangeKind::Added, message, |effects| {
                    effects.of_fields(pair, &[new])
                });
                continue;
            };
            let old = &before[origin.position];
            let place = &record.member(&new.name, (old.span, new.span));
            if old.name != new.name {
                let was = printable_name(&old.name);
                let (kind, message) = match origin.is_guess {
                    true => (
                        ChangeKind::LikelyRenamed,
                        format!("the field seems to have been renamed from `{was}`, with no alias"),
                    ),
                    false => (ChangeKind::Renamed, format!("the field was renamed from `{was}`")),
                };
                self.judge(place, kind, message, |effects| effects.of_fields(pair, &[old, new]));
            }
            self.field(place, old, new);
        }
        for old in members.removed().map(|at| &before[at]) {
            let place = &record.member(&old.name, (old.span, record.spans.1));
            let message = "the field was removed".to_owned();
            self.judge(place, ChangeKind::Removed, message, |effects| {
                effects.of_fields(pair, &[old])
            });
        }
        let reordered = members.are_reordered().then(|| "the fields were reordered".to_owned());
        self.harmless(record, ChangeKind::Reordered, reordered);
    }

    fn field(&mut self, place: &Place, old: &Field, new: &Field) {
        self.types(place, (&old.ty, &new.ty), |effects| effects.of_field_type((old, new)));
        // One value can have two spellings, as `1` and `1.0`, and one spelling two types.
        let [was, is] = [(self.tables.0, old), (self.tables.1, new)].map(|(table, field)| {
            field.default.as_ref().map(|default| default.to_json(table, &field.ty))
        });
        if was.is_none() || value("", was.as_ref(), is.as_ref()).is_some() {
            let change = value("the default", old.default_json.as_ref(), new.default_json.as_ref());
            self.harmless(place, ChangeKind::Default, change);
        }
        let [was, is] =
            [old, new].map(|field| Json::from(format!("{:?}", field.order).to_lowercase()));
        self.harmless(place, ChangeKind::Attribute, value("the sort order", Some(&was), Some(&is)));
        let [was, is] = [(old, new), (new, old)].map(|(field, other)| {
            let aliases =
                field.aliases.iter().filter(|&alias| old.name == new.name || *alias != other.name);
            alias_list(aliases.map(String::as_str))
        });
        self.harmless(
            place,
            ChangeKind::Attribute,
            value("the list of aliases", was.as_ref(), is.as_ref()),
        );
        self.harmless(
            place,
            ChangeKind::Attribute,
            properties(&old.properties, &new.properties, false),
        );
        self.harmless(place, ChangeKind::Doc, doc("field", &old.doc, &new.doc));
    }

    fn symbols(&mut self, place: &Place, pair: NamedPair, (before, after): (&[String], &[String])) {
        let members = Members::of_symbols(before, after);
        let changed = members.origins.iter().enumerate().filter_map(|(at, origin)| match origin {
            Some(origin) => origin.is_guess.then_some((Some(origin.position), Some(at))),
            None => Some((None, Some(at))),
        });
        for (old, new) in changed.chain(members.removed().map(|at| (Some(at), None))) {
            let symbols = (old.map(|at| (at, &*before[at])), new.map(|at| (at, &*after[at])));
            let [was, is] =
                [symbols.0, symbols.1].map(|symbol| printable_name(symbol.unwrap_or_default().1));
            let (kind, message) = match (old, new) {
                (None, _) => (ChangeKind::Added, format!("the symbol `{is}` was added")),
                (_, None) => (ChangeKind::Removed, format!("the symbol `{was}` was removed")),
                _ => (
                    ChangeKind::LikelyRenamed,
                    format!("the symbol `{was}` seems to have been renamed to `{is}`"),
                ),
            };
            self.judge(place, kind, message, |effects| effects.of_symbols(pair, symbols));
        }
        let reordered = members.are_reordered().then(|| "the symbols were reordered".to_owned());
        self.harmless(place, ChangeKind::Reordered, reordered);
    }

    /// Lists the problems of one direction that no change has accounted for.
    fn unaccounted(&mut self, side: usize) {
        for (at, problem) in self.effects[side].unaccounted() {
            let Effects { direction, graph, ref walk, .. } = self.effects[side];
            let (node, tables) = (&graph.nodes[at], direction.orient(self.tables));
            let spans = direction.orient(problem.spans((node.writer, node.reader), tables));
            let place = Place { path: walk.path(at, problem.field()), spans };
            let mut effects = SAFE;
            effects[side] = self.effects[side].account([(at, problem)]);
            let message = "other changes together alter how this is read".to_owned();
            self.note(&place, ChangeKind::Combined, message, effects);
        }
    }
}

pub(super) fn added(table: &Table, ty: &Type) -> Change {
    let message = format!("the {} was added", describe_root(table, ty));
    let (path, new) = (path_of_root(table, ty), table.location(ty.span));
    Change { kind: ChangeKind::Added, path, message, effects: SAFE, old: None, new }
}

fn removed(table: &Table, ty: &Type, effects: [Effect; 2]) -> Change {
    let message = format!("the {} was removed", describe_root(table, ty));
    let (path, old) = (path_of_root(table, ty), table.location(ty.span));
    Change { kind: ChangeKind::Removed, path, message, effects, old, new: None }
}

fn describe_root(table: &Table, ty: &Type) -> String {
    format!(
        "{}{}",
        if ty.named_id().is_some() { "" } else { "top-level type " },
        describe(table, ty)
    )
}

/// Returns the effects of removing a type that no other used.
fn removal_effects(tables: (&Table, &Table), ty: &Type) -> [Effect; 2] {
    DIRECTIONS.map(|direction| {
        let finding = removal(direction, tables, ty);
        let reason = finding.message().to_owned();
        if finding.is_break() { Effect::Break(reason) } else { Effect::Warning(reason) }
    })
}

fn fixed(named: &Named, size: usize) -> String {
    let logical = named.logical.map(|logical| format!(" with `{logical}`")).unwrap_or_default();
    format!("size {size}{logical}")
}

fn alias_list<'n>(aliases: impl Iterator<Item = &'n str>) -> Option<Json> {
    let sorted: std::collections::BTreeSet<_> = aliases.collect();
    (!sorted.is_empty()).then(|| sorted.into_iter().collect())
}

fn doc(owner: &str, old: &Option<String>, new: &Option<String>) -> Option<String> {
    let verb = match (old, new) {
        _ if old == new => return None,
        (None, _) => "was added",
        (_, None) => "was removed",
        _ => "changed",
    };
    Some(format!("the {owner}'s doc {verb}"))
}
