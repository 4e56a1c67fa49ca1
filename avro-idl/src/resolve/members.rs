//! Pairs the fields of two records, and the symbols of two enums.

use std::collections::{HashMap, HashSet};

use super::problem::Problem;
use crate::field_ids::{self, FIELD_ID};
use crate::ir::{Field, Kind};

/// How the fields of two records pair up.
pub(super) struct Fields<'a> {
    /// For each of the writer's fields, the reader's that takes it.
    pub(super) targets: Vec<Option<usize>>,
    /// The reader's fields that take their default.
    pub(super) defaults: Vec<usize>,
    pub(super) problems: Vec<Problem<'a>>,
}

impl<'a> Fields<'a> {
    /// Ids pair first, if they count, then names, and then aliases: each among the fields that are
    /// left. Two fields that both have an id never pair by name.
    pub(super) fn pair(writer: &'a [Field], reader: &'a [Field], by_id: bool) -> Self {
        let mut fields =
            Self { targets: vec![None; writer.len()], defaults: Vec::new(), problems: Vec::new() };
        let names = |fields: &'a [Field]| fields.iter().map(|field| &field.name);
        if !by_id && names(writer).eq(names(reader)) {
            fields.targets = (0..writer.len()).map(Some).collect();
            return fields;
        }
        if by_id {
            let is_invalid = |field: &&Field| field_ids::is_invalid(&field.properties, FIELD_ID);
            let invalid = writer.iter().chain(reader).filter(is_invalid);
            fields.problems.extend(invalid.map(Problem::InvalidId));
        }

        let id = |field: &Field| field_ids::id(&field.properties, FIELD_ID).filter(|_| by_id);
        let sources = Sources::new(writer, reader, id);
        for (target, field) in reader.iter().enumerate() {
            match sources.of(target, field)[..] {
                // This is Iceberg's type `unknown`, which ignores what the writer has.
                [_] if by_id && matches!(field.ty.kind, Kind::Null) && field.default.is_some() => {
                    fields.defaults.push(target)
                }
                [] if field.default.is_some() => fields.defaults.push(target),
                [] => fields.problems.push(Problem::NoDefault(field)),
                [source] => match fields.targets[source] {
                    None => fields.targets[source] = Some(target),
                    Some(rival) => fields.problems.push(Problem::TwoTargets {
                        source: &writer[source],
                        targets: [&reader[rival], field],
                    }),
                },
                [first, second, ..] => fields.problems.push(Problem::TwoSources {
                    sources: [&writer[first], &writer[second]],
                    target: field,
                }),
            }
        }
        fields
    }

    /// Returns the positions of each writer's field and the reader's field that takes it.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.targets.iter().enumerate().filter_map(|(source, target)| Some((source, (*target)?)))
    }
}

/// The positions of the writer's fields, by what a reader's field can find them.
struct Sources<'a> {
    /// The id of each of the writer's fields, and of the reader's.
    ids: [Vec<Option<i32>>; 2],
    by_id: HashMap<i32, Vec<usize>>,
    /// For each of the reader's fields, those that it takes by its own name.
    by_own_name: Vec<Option<Vec<usize>>>,
    /// Those that no field takes by its id or its name.
    left: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Sources<'a> {
    fn new(writer: &'a [Field], reader: &[Field], id: impl Fn(&Field) -> Option<i32>) -> Self {
        let ids = [writer, reader].map(|fields| fields.iter().map(&id).collect::<Vec<_>>());
        let wanted: HashSet<_> = ids[1].iter().flatten().collect();
        let (mut by_id, mut left) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (position, (field, id)) in writer.iter().zip(&ids[0]).enumerate() {
            match id.filter(|id| wanted.contains(id)) {
                Some(id) => by_id.entry(id).or_default().push(position),
                None => left.entry(field.name.as_str()).or_default().push(position),
            }
        }
        let mut sources = Self { ids, by_id, by_own_name: Vec::new(), left };
        for (target, field) in reader.iter().enumerate() {
            let is_taken = sources.with_id_of(target).is_none()
                && sources.called(&field.name, target).next().is_some();
            sources.by_own_name.push(is_taken.then(|| sources.left.remove(&*field.name)).flatten());
        }
        sources
    }

    fn with_id_of(&self, target: usize) -> Option<&Vec<usize>> {
        self.by_id.get(&self.ids[1][target]?)
    }

    /// Returns up to two fields that are left and that the field `target` may take under `name`.
    fn called(&self, name: &str, target: usize) -> impl Iterator<Item = usize> {
        let positions = self.left.get(name).into_iter().flatten().copied().take(2);
        positions.filter(move |&source| self.ids[0][source].zip(self.ids[1][target]).is_none())
    }

    /// Returns the writer's fields that the reader's `field`, at the position `target`, matches.
    fn of(&self, target: usize, field: &Field) -> Vec<usize> {
        if let Some(positions) = self.with_id_of(target).or(self.by_own_name[target].as_ref()) {
            return positions.iter().copied().take(2).collect();
        }
        let aliased = field.aliases.iter().flat_map(|alias| self.called(alias, target));
        let mut positions: Vec<_> = aliased.collect();
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}

/// Finds, for each of the writer's symbols, the reader's of that name or else its default.
pub(super) fn pair_symbols(
    writer: &[String],
    reader: &[String],
    default: Option<usize>,
) -> Vec<Option<usize>> {
    if writer == reader {
        return (0..writer.len()).map(Some).collect();
    }
    let by_name: HashMap<_, _> = reader.iter().zip(0..).collect();
    writer.iter().map(|symbol| by_name.get(symbol).copied().or(default)).collect()
}
