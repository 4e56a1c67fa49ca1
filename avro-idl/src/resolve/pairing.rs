//! Pairs records whose names differ, where only one record can be meant.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::budget::{Budget, TooLarge};
use super::members::Fields;
use super::rules::{NamedPair, Sides, names_match};
use crate::field_ids::{self, FIELD_ID};
use crate::ir::{Definition, Field, Name, NamedId, Table, Type};

/// Which records may have other names in the writer's schema than in the reader's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnyName {
    /// None, as the specification says.
    #[default]
    Nowhere,
    /// The top-level record.
    AtRoot,
    /// The top-level record, and others where only one record can be meant.
    AtAnyDepth,
}

/// How far resolution departs from the specification's way to match by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matching {
    /// Which records may have other names.
    pub any_name: AnyName,
    /// Whether fields match by Iceberg's ids. Records and fixed types may then have any names.
    pub by_id: bool,
}

/// A record of the writer's that is read as a record of another name.
///
/// It displays as a note for the user, such as ``Site.place: the writer's record `r1` is read as
/// `Place` ``.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    pub(super) path: String,
    pub(super) writer: String,
    pub(super) reader: String,
}

impl Pairing {
    /// Returns the shortest way to a place where the two meet, in the reader's names.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Returns the full name of the writer's record.
    pub fn writer_name(&self) -> &str {
        &self.writer
    }

    /// Returns the full name of the reader's record.
    pub fn reader_name(&self) -> &str {
        &self.reader
    }
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [writer, reader] =
            [&self.writer, &self.reader].map(|name| crate::text::printable_name(name));
        let path = if self.path.is_empty() { "the top level" } else { &self.path };
        write!(f, "{path}: the writer's record `{writer}` is read as `{reader}`")
    }
}

/// Returns the records of a place, if each side has exactly one there and their names don't match.
pub(super) fn misnamed(sides: Sides<'_>, writer: &Type, reader: &Type) -> Option<NamedPair> {
    let (written, read) = (only_record(sides.writer, writer)?, only_record(sides.reader, reader)?);
    (!names_match(&sides.writer[written], &sides.reader[read])).then_some((written, read))
}

fn only_record(table: &Table, ty: &Type) -> Option<NamedId> {
    only(table, ty, |definition| matches!(definition, Definition::Record { .. }))
}

/// Returns the named type that `ty` is or has as a branch, if just one is of the wanted kind.
fn only(table: &Table, ty: &Type, is_wanted: fn(&Definition) -> bool) -> Option<NamedId> {
    let named = ty.branches().iter().filter_map(Type::named_id);
    let mut wanted = named.filter(|&id| is_wanted(&table[id].definition));
    wanted.next().filter(|_| wanted.next().is_none())
}

pub(super) fn share_a_field(sides: Sides<'_>, (writer, reader): NamedPair) -> bool {
    let fields =
        Fields::pair(sides.writer[writer].fields(), sides.reader[reader].fields(), sides.by_id);
    fields.pairs().next().is_some()
}

/// Returns the types of other names to pair at a place, when fields match by id: the only record
/// of each side, or else its only fixed.
pub(super) fn misnamed_by_id(sides: Sides<'_>, writer: &Type, reader: &Type) -> Option<NamedPair> {
    let only_fixed = |table, ty| only(table, ty, |it| matches!(it, Definition::Fixed { .. }));
    misnamed(sides, writer, reader).or_else(|| {
        let (written, read) =
            (only_fixed(sides.writer, writer)?, only_fixed(sides.reader, reader)?);
        (!names_match(&sides.writer[written], &sides.reader[read])).then_some((written, read))
    })
}

/// Returns whether two types that meet at one place are the same one, when fields match by id.
/// With ids on both sides they are, even if all fields were replaced. With none, one must match.
pub(super) fn correspond_by_id(sides: Sides<'_>, pair: NamedPair) -> bool {
    let fields = [sides.writer[pair.0].fields(), sides.reader[pair.1].fields()];
    let has_id = |field: &Field| field_ids::id(&field.properties, FIELD_ID).is_some();
    fields.iter().any(|fields| fields.is_empty())
        || fields.iter().all(|fields| fields.iter().any(has_id))
        || share_a_field(sides, pair)
}

/// Decides which records below the top level may be paired.
pub(super) struct NestedPairs<'a> {
    roots: (&'a Type, &'a Type),
    /// The names in the writer's schema and in the reader's, once they are needed.
    names: Option<[HashSet<&'a str>; 2]>,
    verdicts: HashMap<NamedPair, bool>,
}

impl<'a> NestedPairs<'a> {
    pub(super) fn new(writer_root: &'a Type, reader_root: &'a Type) -> Self {
        Self { roots: (writer_root, reader_root), names: None, verdicts: HashMap::new() }
    }

    /// Returns the records to pair where `writer` meets `reader`. A name that the other schema has
    /// too is taken to mean that type, so a field whose type has really changed stays an error.
    pub(super) fn at(
        &mut self,
        sides: Sides<'a>,
        (writer, reader): (&Type, &Type),
        budget: &mut Budget,
    ) -> Result<Option<NamedPair>, TooLarge> {
        budget.spend((writer.branches().len() + reader.branches().len()) / 16)?;
        let misnamed = if sides.by_id { misnamed_by_id } else { misnamed };
        let Some(pair) = misnamed(sides, writer, reader) else { return Ok(None) };
        let (written, read) = (&sides.writer[pair.0], &sides.reader[pair.1]);
        budget.spend(read.aliases.len())?;
        if let Some(is_paired) = self.verdicts.get(&pair) {
            return Ok(is_paired.then_some(pair));
        }
        budget.spend(written.fields().len() + read.fields().len())?;
        let is_paired = match sides.by_id {
            true => correspond_by_id(sides, pair),
            false => self.have_unique_names(sides, pair) && share_a_field(sides, pair),
        };
        self.verdicts.insert(pair, is_paired);
        Ok(is_paired.then_some(pair))
    }

    /// Returns whether the name of each is missing from the other's schema.
    fn have_unique_names(&mut self, sides: Sides<'a>, pair: NamedPair) -> bool {
        let (written, read) = (&sides.writer[pair.0], &sides.reader[pair.1]);
        let [writers, readers] = self.names.get_or_insert_with(|| {
            [
                names_in(sides.writer, self.roots.0, false),
                names_in(sides.reader, self.roots.1, true),
            ]
        });
        !readers.contains(written.name.simple())
            && !read.aliases.iter().chain([&read.name]).any(|name| writers.contains(name.simple()))
    }
}

/// Returns the simple names of the types that `root` reaches. Only a reader's aliases count.
fn names_in<'a>(table: &'a Table, root: &Type, with_aliases: bool) -> HashSet<&'a str> {
    let types = table.reachable(root).into_iter().map(|id| &table[id]);
    let names = types
        .flat_map(|named| named.aliases.iter().filter(move |_| with_aliases).chain([&named.name]));
    names.map(Name::simple).collect()
}
