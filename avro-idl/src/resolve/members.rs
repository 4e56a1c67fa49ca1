//! Pairs the fields of two records, and the symbols of two enums.

use std::collections::HashMap;

use super::problem::Problem;
use crate::ir::Field;

/// How the fields of two records pair up.
pub(super) struct Fields<'a> {
    /// For each of the writer's fields, the reader's that takes it.
    pub(super) targets: Vec<Option<usize>>,
    /// The reader's fields that take their default.
    pub(super) defaults: Vec<usize>,
    pub(super) problems: Vec<Problem<'a>>,
}

impl<'a> Fields<'a> {
    /// Names pair first, and aliases only among the fields that are left.
    pub(super) fn pair(writer: &'a [Field], reader: &'a [Field]) -> Self {
        let mut fields =
            Self { targets: vec![None; writer.len()], defaults: Vec::new(), problems: Vec::new() };
        if writer.iter().map(|field| &field.name).eq(reader.iter().map(|field| &field.name)) {
            fields.targets = (0..writer.len()).map(Some).collect();
            return fields;
        }

        let mut by_name = HashMap::<&str, Vec<usize>>::new();
        for (position, field) in writer.iter().enumerate() {
            by_name.entry(&field.name).or_default().push(position);
        }
        let by_own_name: Vec<_> = reader.iter().map(|field| by_name.remove(&*field.name)).collect();
        for (target, (field, own)) in reader.iter().zip(by_own_name).enumerate() {
            let mut sources = own.unwrap_or_else(|| {
                let aliased = field.aliases.iter().filter_map(|alias| by_name.get(alias.as_str()));
                aliased.flat_map(|positions| positions.iter().take(2)).copied().collect()
            });
            sources.sort_unstable();
            sources.dedup();
            match sources[..] {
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
