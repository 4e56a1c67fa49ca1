//! Decides whether a writer's type matches a reader's.

use std::collections::HashMap;
use std::mem::discriminant;

use super::plan::Number;
use super::problem::Problem;
use crate::field_ids::{self, COLLECTION_IDS};
use crate::ir::{Definition, Kind, Logical, Named, NamedId, Table, Type};

/// A writer's named type and a reader's.
pub(super) type NamedPair = (NamedId, NamedId);

/// The named types of the two sides.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub(super) writer: &'a Table,
    pub(super) reader: &'a Table,
    /// The two top-level records, if they match whatever their names, wherever they meet.
    pub(super) renamed_root: Option<NamedPair>,
    /// Two records that match whatever their names, at the place that is being compared.
    pub(super) renamed_here: Option<NamedPair>,
    /// Whether Iceberg's conventions hold: its ids, and `adjust-to-utc`.
    pub(super) by_id: bool,
}

impl<'a> Sides<'a> {
    pub(super) fn new(writer: &'a Table, reader: &'a Table) -> Self {
        Self { writer, reader, renamed_root: None, renamed_here: None, by_id: false }
    }

    /// Returns the pairs of records that match although their names don't.
    pub(super) fn renamed(self) -> impl Iterator<Item = NamedPair> {
        self.renamed_root.into_iter().chain(self.renamed_here)
    }

    /// Returns whether some value other than null might be read, judged without entering a named
    /// type. It adds the comparisons that it makes to `steps`. Of a wide union it tries the start.
    pub(super) fn may_match(self, writer: &Type, reader: &Type, steps: &mut usize) -> bool {
        const MOST_BRANCHES: usize = 64;
        let has_value = |ty: &&Type| !matches!(ty.kind, Kind::Null) || writer.branches().len() == 1;
        writer.branches().iter().filter(has_value).take(MOST_BRANCHES).any(|writer| {
            reader.branches().iter().take(MOST_BRANCHES).any(|reader| {
                *steps += self.cost(reader);
                match (&writer.kind, &reader.kind) {
                    (Kind::Array(a), Kind::Array(b)) | (Kind::Map(a), Kind::Map(b)) => {
                        self.may_match(a, b, steps)
                    }
                    _ => self.outer_types_match(writer, reader).is_ok(),
                }
            })
        })
    }

    /// Returns whether two types match, leaving aside what they contain, and by which promotion.
    pub(super) fn outer_types_match(
        self,
        writer: &Type,
        reader: &Type,
    ) -> Result<Option<Number>, Problem<'a>> {
        let promotion = match (&writer.kind, &reader.kind) {
            (Kind::Int, Kind::Long | Kind::Float | Kind::Double) => Some(Number::Int),
            (Kind::Long, Kind::Float | Kind::Double) => Some(Number::Long),
            (Kind::Float, Kind::Double) => Some(Number::Float),
            (Kind::String, Kind::Bytes) | (Kind::Bytes, Kind::String) => None,
            (&Kind::Named(writer), &Kind::Named(reader)) => {
                self.named(writer, reader)?;
                None
            }
            (writer, reader) if discriminant(writer) == discriminant(reader) => None,
            _ => return Err(Problem::Types),
        };
        for key in COLLECTION_IDS.into_iter().filter(|_| self.by_id) {
            if let Some(ids) = field_ids::conflict([&writer.properties, &reader.properties], key) {
                return Err(Problem::Ids(key, ids));
            }
        }
        match self.logicals(writer, reader) {
            (Some(written), Some(read)) if !holds(read, written) => {
                Err(Problem::Logicals(written, read))
            }
            _ => Ok(promotion),
        }
    }

    fn logicals(self, writer: &Type, reader: &Type) -> (Option<Logical>, Option<Logical>) {
        let [written, read] =
            if self.by_id { field_ids::timestamps(writer, reader) } else { [None, None] };
        (written.or(self.writer.logical(writer)), read.or(self.reader.logical(reader)))
    }

    fn named(self, writer: NamedId, reader: NamedId) -> Result<(), Problem<'a>> {
        let (written, read) = (&self.writer[writer], &self.reader[reader]);
        if discriminant(&written.definition) != discriminant(&read.definition) {
            return Err(Problem::Types);
        }
        if !names_match(written, read) && !self.renamed().any(|pair| pair == (writer, reader)) {
            return Err(Problem::Names(&written.name, &read.name));
        }
        match (&written.definition, &read.definition) {
            (&Definition::Fixed { size: a }, &Definition::Fixed { size: b }) if a != b => {
                Err(Problem::Sizes(a, b))
            }
            _ => Ok(()),
        }
    }

    /// Returns how many steps it takes to compare a type with `reader`.
    pub(super) fn cost(self, reader: &Type) -> usize {
        match reader.kind {
            Kind::Named(id) => 1 + self.reader[id].aliases.len(),
            _ => 1,
        }
    }

    /// Says, of types that match, why some values may still fail, or gain a meaning.
    pub(super) fn warning_for(self, writer: &Type, reader: &Type) -> Option<Problem<'a>> {
        match self.logicals(writer, reader) {
            (None, Some(logical)) => Some(Problem::PlainAsLogical(logical)),
            (Some(written), Some(read)) if written != read => {
                Some(Problem::WiderDecimal(written, read))
            }
            _ => matches!((&writer.kind, &reader.kind), (Kind::Bytes, Kind::String))
                .then_some(Problem::BytesAsString),
        }
    }

    /// Returns whether the types are of one kind or, if named, of one full name.
    pub(super) fn have_same_name(self, writer: &Type, reader: &Type) -> bool {
        discriminant(&writer.kind) == discriminant(&reader.kind)
            && self.writer.branch_name(writer) == self.reader.branch_name(reader)
    }
}

/// Returns whether each value of `written` is one of `read`, with the same meaning.
fn holds(read: Logical, written: Logical) -> bool {
    match (read, written) {
        (
            Logical::Decimal { precision, scale },
            Logical::Decimal { precision: least, scale: same },
        ) => precision >= least && scale == same,
        _ => read == written,
    }
}

pub(super) fn names_match(writer: &Named, reader: &Named) -> bool {
    writer.name.simple() == reader.name.simple() || reader.aliases.contains(&writer.name)
}

/// Positions of named types, by each name that they answer to.
#[derive(Default)]
pub(super) struct NameIndex<'a> {
    full: HashMap<&'a str, Vec<usize>>,
    alias: HashMap<&'a str, Vec<usize>>,
    simple: HashMap<&'a str, Vec<usize>>,
}

impl<'a> NameIndex<'a> {
    pub(super) fn insert(&mut self, named: &'a Named, position: usize) {
        self.full.entry(named.name.full()).or_default().push(position);
        self.simple.entry(named.name.simple()).or_default().push(position);
        for alias in &named.aliases {
            let positions = self.alias.entry(alias.full()).or_default();
            if positions.last() != Some(&position) {
                positions.push(position);
            }
        }
    }

    /// Returns the types that `named` matches by full name, by alias and by unqualified name: best
    /// first.
    pub(super) fn candidates(&self, named: &Named) -> [&[usize]; 3] {
        let name = &named.name;
        [self.full.get(name.full()), self.alias.get(name.full()), self.simple.get(name.simple())]
            .map(|positions| positions.map_or(&[][..], Vec::as_slice))
    }
}
