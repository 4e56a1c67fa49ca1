//! The one answer to whether two schemas are the same, at several strengths.

use std::collections::{HashMap, HashSet};
use std::{fmt, mem, ptr};

use crate::field_ids::{self, COLLECTION_IDS, FIELD_ID};
use crate::ir::{Definition, Field, Kind, Named, NamedId, Table, Type};
use crate::json::Json;
use crate::text::printable_name;

/// In which sense two schemas are to be the same. Each includes those before it.
///
/// To ask whether one schema can read the data of another, see [`resolve`](crate::resolve).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Sameness {
    /// They have the same types and names, so a value has the same bytes under both. This is what
    /// the canonical form and the fingerprints tell.
    Encoding,
    /// They also have the same logical types, so the same bytes mean the same. Data of one may be
    /// copied into a file of the other. Iceberg's ids and `adjust-to-utc` count too, wherever both
    /// schemas give them.
    Meaning,
    /// They also have the same docs, defaults, aliases, sort orders and properties, so their JSON is
    /// equal. This is what `==` tells.
    Identical,
}

/// The strengths of [`Sameness`], and two more that a repeated definition is held to.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Strength {
    Encoding,
    Meaning,
    /// Also fields' defaults, orders and properties, in any spelling. Java compares these.
    Attributes,
    /// Also aliases, an enum's default, and being an error.
    AllButDocs,
    Identical,
}

impl From<Sameness> for Strength {
    fn from(sameness: Sameness) -> Self {
        match sameness {
            Sameness::Encoding => Self::Encoding,
            Sameness::Meaning => Self::Meaning,
            Sameness::Identical => Self::Identical,
        }
    }
}

/// One place where two schemas differ. It displays as a sentence that says where and how.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The names of a record and of its field.
    place: Option<(String, String)>,
    /// What differs, such as `their aliases`.
    pub(crate) part: &'static str,
    sides: [String; 2],
}

impl Difference {
    /// Returns the simple name of the record, and the name of its field, that the difference is in.
    /// There is none for the top-level type itself.
    pub fn field(&self) -> Option<(&str, &str)> {
        self.place.as_ref().map(|(record, field)| (&**record, &**field))
    }

    /// Returns what each schema has there, in a few words that are safe to print.
    pub fn sides(&self) -> [&str; 2] {
        [&self.sides[0], &self.sides[1]]
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((record, field)) = self.field() {
            write!(f, "at `{}.{}`, ", printable_name(record), printable_name(field))?;
        }
        match self.sides() {
            [first, second] if first == second => {
                write!(f, "both have {first}, but differ in {}", self.part)
            }
            [first, second] => write!(f, "the first has {first} where the second has {second}"),
        }
    }
}

/// A record and one of its fields.
type Place<'a> = Option<(&'a Named, &'a Field)>;

/// A search for a difference between types of two tables, which may be one and the same.
pub(crate) struct Comparison<'a> {
    tables: [&'a Table; 2],
    strength: Strength,
    /// A list in place of recursion, since types may chain far.
    pending: Vec<([&'a Type; 2], Place<'a>)>,
    seen: HashSet<[NamedId; 2]>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(tables: [&'a Table; 2], strength: Strength) -> Self {
        Self { tables, strength, pending: Vec::new(), seen: HashSet::new() }
    }

    pub(crate) fn of_types(mut self, types: [&'a Type; 2]) -> Option<Difference> {
        self.pending.push((types, None));
        self.finish().err()
    }

    pub(crate) fn of_definitions(mut self, named: [&'a Named; 2]) -> Option<Difference> {
        self.definitions(named, None).and_then(|()| self.finish()).err()
    }

    fn finish(&mut self) -> Result<(), Difference> {
        while let Some((types, place)) = self.pending.pop() {
            self.types(types, place)?;
        }
        Ok(())
    }

    fn types(&mut self, [a, b]: [&'a Type; 2], place: Place<'a>) -> Result<(), Difference> {
        let [first, second] = self.tables;
        let mut is_same = mem::discriminant(&a.kind) == mem::discriminant(&b.kind);
        match (&a.kind, &b.kind) {
            (Kind::Array(a), Kind::Array(b)) | (Kind::Map(a), Kind::Map(b)) => {
                self.pending.push(([a, b], place))
            }
            (Kind::Union(a), Kind::Union(b)) => {
                is_same = a.len() == b.len();
                self.pending.extend(a.iter().zip(b).rev().map(|(a, b)| ([a, b], place)));
            }
            (&Kind::Named(a), &Kind::Named(b)) if first[a].name == second[b].name => {
                let is_known = (ptr::eq(first, second) && a == b) || !self.seen.insert([a, b]);
                return if is_known {
                    Ok(())
                } else {
                    self.definitions([&first[a], &second[b]], place)
                };
            }
            (Kind::Named(_), _) => is_same = false,
            _ => {}
        }
        if is_same {
            for key in COLLECTION_IDS {
                self.check_alike(
                    key,
                    field_ids::conflict([&a.properties, &b.properties], key),
                    place,
                )?;
            }
            let zones = field_ids::adjusts_to_utc(a).zip(field_ids::adjusts_to_utc(b));
            self.check_alike(
                "adjust-to-utc",
                zones.filter(|(a, b)| a != b).map(Into::into),
                place,
            )?;
        }
        let parts = [
            (Strength::Encoding, "their types", is_same),
            (Strength::Meaning, "their logical types", a.logical == b.logical),
            (
                Strength::Attributes,
                "their properties",
                self.same_members(&a.properties, &b.properties),
            ),
        ];
        self.check(&parts, place, || [first.display(a), second.display(b)])
    }

    fn definitions(&mut self, [a, b]: [&'a Named; 2], place: Place<'a>) -> Result<(), Difference> {
        use Definition::{Enum, Fixed, Record};
        let (is_same, hint) = match (&a.definition, &b.definition) {
            (Record { fields: a, is_error: x }, Record { fields: b, is_error: y }) => (
                a.iter().map(|field| &field.name).eq(b.iter().map(|field| &field.name)),
                ("being an error", x == y),
            ),
            (Enum { symbols: a, default: x }, Enum { symbols: b, default: y }) => {
                (a == b, ("their default", x == y))
            }
            (Fixed { size: a }, Fixed { size: b }) => (a == b, ("", true)),
            _ => (false, ("", true)),
        };
        let parts = [
            (Strength::Encoding, "their members", is_same),
            (Strength::Meaning, "their logical types", a.logical == b.logical),
            (
                Strength::Attributes,
                "their properties",
                self.same_members(&a.properties, &b.properties),
            ),
            (Strength::AllButDocs, hint.0, hint.1),
            (Strength::AllButDocs, "their aliases", a.aliases == b.aliases),
            (Strength::Identical, "their docs", a.doc == b.doc),
        ];
        self.check(&parts, place, || outlines([a, b]))?;
        for (x, y) in a.fields().iter().zip(b.fields()).rev() {
            self.fields([x, y], Some((a, x)))?;
        }
        Ok(())
    }

    fn fields(&mut self, [a, b]: [&'a Field; 2], place: Place<'a>) -> Result<(), Difference> {
        self.pending.push(([&a.ty, &b.ty], place));
        let same_default = match (&a.default_json, &b.default_json) {
            (Some(a), Some(b)) => self.same_json(a, b),
            (a, b) => a == b,
        };
        let ids = field_ids::conflict([&a.properties, &b.properties], FIELD_ID);
        self.check_alike(FIELD_ID, ids, place)?;
        let parts = [
            (Strength::Attributes, "their defaults", same_default),
            (Strength::Attributes, "their sort orders", a.order == b.order),
            (
                Strength::Attributes,
                "their properties",
                self.same_members(&a.properties, &b.properties),
            ),
            (Strength::AllButDocs, "their aliases", a.aliases == b.aliases),
            (Strength::Identical, "their docs", a.doc == b.doc),
        ];
        self.check(&parts, place, || ["this field".to_owned(), "this field".to_owned()])
    }

    /// Fails if there is a `conflict` in the property `key`, which gives the data a meaning.
    fn check_alike<T: fmt::Display>(
        &self,
        key: &str,
        conflict: Option<[T; 2]>,
        place: Place<'_>,
    ) -> Result<(), Difference> {
        let Some(values) = conflict else { return Ok(()) };
        let sides = || values.map(|value| format!("{key} {value}"));
        self.check(&[(Strength::Meaning, "their properties", false)], place, sides)
    }

    /// Fails for the first of `parts` that counts at this strength and is not the same.
    fn check(
        &self,
        parts: &[(Strength, &'static str, bool)],
        place: Place<'_>,
        sides: impl FnOnce() -> [String; 2],
    ) -> Result<(), Difference> {
        match parts.iter().find(|&&(strength, _, is_same)| strength <= self.strength && !is_same) {
            None => Ok(()),
            Some(&(_, part, _)) => Err(Difference {
                place: place
                    .map(|(record, field)| (record.name.simple().to_owned(), field.name.clone())),
                part,
                sides: sides().map(|side| printable_name(&side)),
            }),
        }
    }

    fn same_members(&self, a: &[(String, Json)], b: &[(String, Json)]) -> bool {
        if a == b || self.strength == Strength::Identical || a.len() != b.len() {
            return a == b;
        }
        let b: HashMap<_, _> = b.iter().map(|(key, value)| (key, value)).collect();
        a.iter().all(|(key, a)| b.get(key).is_some_and(|b| self.same_json(a, b)))
    }

    /// Compares two values. Short of [`Strength::Identical`], the order of keys and the spelling of
    /// numbers don't count.
    fn same_json(&self, a: &Json, b: &Json) -> bool {
        match (a, b) {
            _ if self.strength == Strength::Identical => a == b,
            (Json::Number(x), Json::Number(y))
                if [x, y].iter().any(|text| text.contains(['.', 'e', 'E'])) =>
            {
                a.as_f64().map(f64::to_bits) == b.as_f64().map(f64::to_bits)
            }
            (Json::Array(a), Json::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.same_json(a, b))
            }
            (Json::Object(a), Json::Object(b)) => self.same_members(a, b),
            _ => a == b,
        }
    }
}

/// Shows two named types without the types of their fields, from near where their members part.
fn outlines(pair: [&Named; 2]) -> [String; 2] {
    const SHOWN_BEFORE: usize = 4;
    let [a, b] = pair.map(|named| {
        let (keyword, mut members) = match &named.definition {
            Definition::Record { fields, .. } => {
                ("record", fields.iter().map(|field| field.name.clone()).collect())
            }
            Definition::Enum { symbols, .. } => ("enum", symbols.clone()),
            Definition::Fixed { size } => ("fixed", vec![format!("{size} bytes")]),
        };
        members.extend(named.logical.map(|logical| logical.to_string()));
        (keyword, named.name.full(), members)
    });
    let shared = a.2.iter().zip(&b.2).take_while(|(a, b)| a == b).count();
    let skipped = shared.saturating_sub(SHOWN_BEFORE);
    [a, b].map(|(keyword, name, members)| {
        let gap = if skipped > 0 { "..., " } else { "" };
        format!("{keyword} {name} {{ {gap}{} }}", members[skipped..].join(", "))
    })
}
