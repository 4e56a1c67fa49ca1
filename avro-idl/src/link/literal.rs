//! Reads a default's JSON as a value of its type.

use std::collections::{HashMap, HashSet};

use crate::ir::{Definition, Field, Json, Kind, Literal, NamedId, Table, Type};
use crate::json::is_non_finite;

/// Why a default is no value of its type.
pub(super) enum Failure<'a> {
    /// This part of the default is no value of this part of the type.
    Mismatch(&'a Json, &'a Type),
    /// A record's value leaves out a field that has no default.
    Missing(&'a Field),
    TooDeep,
    TooLarge,
}

type Outcome<'a, T = Literal> = Result<T, Failure<'a>>;

pub(super) struct Evaluator<'a> {
    table: &'a Table,
    unknown: NamedId,
    /// How many more values may be visited or built.
    pub(super) steps_left: usize,
    /// Whether to accept any string for bytes, a fixed or an enum, as Java does.
    lax: bool,
    /// Whether a string was read as a number that is not finite.
    pub(super) saw_non_finite: bool,
    /// Records that failed to hold an object, so that nested unions don't try them again.
    failed: HashSet<(NamedId, *const Json)>,
    symbols: HashMap<NamedId, HashMap<&'a str, usize>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(table: &'a Table, unknown: NamedId) -> Self {
        let (failed, symbols) = Default::default();
        Self { table, unknown, steps_left: 0, lax: false, saw_non_finite: false, failed, symbols }
    }

    pub(super) fn evaluate(
        &mut self,
        json: &'a Json,
        ty: &'a Type,
        lax: bool,
        levels: usize,
    ) -> Outcome<'a> {
        (self.lax, self.saw_non_finite, self.failed) = (lax, false, HashSet::new());
        self.value(json, ty, levels)
    }

    fn spend(&mut self, steps: usize) -> Outcome<'a, ()> {
        let rest = self.steps_left.checked_sub(steps);
        self.steps_left = rest.unwrap_or(0);
        rest.map(drop).ok_or(Failure::TooLarge)
    }

    fn value(&mut self, json: &'a Json, ty: &'a Type, levels: usize) -> Outcome<'a> {
        self.spend(1)?;
        let inner_levels = levels.checked_sub(1).ok_or(Failure::TooDeep);
        match (&ty.kind, json) {
            (Kind::Named(id), _) if *id == self.unknown => Ok(Literal::Null),
            (Kind::Union(branches), _) => {
                self.branch(json, branches, levels)?.ok_or(Failure::Mismatch(json, ty))
            }
            (Kind::Array(inner), Json::Array(items)) => self.array(items, inner, inner_levels?),
            (Kind::Map(inner), Json::Object(members)) => self.map(members, inner, inner_levels?),
            (Kind::Named(id), Json::Object(members))
                if matches!(self.table[*id].definition, Definition::Record { .. })
                    && !self.failed.contains(&(*id, std::ptr::from_ref(json))) =>
            {
                let record = self.record(members, self.table[*id].fields(), inner_levels?);
                if record.is_err() {
                    self.failed.insert((*id, std::ptr::from_ref(json)));
                }
                record
            }
            _ => {
                if let Json::String(text) | Json::Number(text) = json {
                    self.spend(text.len() / size_of::<Literal>())?;
                }
                self.scalar(json, &ty.kind).ok_or(Failure::Mismatch(json, ty))
            }
        }
    }

    /// Returns the first branch that can hold `json`. `"NaN"` is a number only if it can be nothing
    /// else.
    fn branch(
        &mut self,
        json: &'a Json,
        branches: &'a [Type],
        levels: usize,
    ) -> Outcome<'a, Option<Literal>> {
        for last_resort in [false, true] {
            for (index, branch) in branches.iter().enumerate() {
                if last_resort
                    != matches!((&branch.kind, json), (Kind::Float | Kind::Double, Json::String(_)))
                {
                    continue;
                }
                match self.value(json, branch, levels) {
                    Ok(value) => return Ok(Some(Literal::Branch(index, Box::new(value)))),
                    Err(Failure::Mismatch(..) | Failure::Missing(_)) => {}
                    Err(limit) => return Err(limit),
                }
            }
        }
        Ok(None)
    }

    fn array(&mut self, items: &'a [Json], ty: &'a Type, levels: usize) -> Outcome<'a> {
        let mut values = Vec::new();
        for item in items {
            values.push(self.value(item, ty, levels)?);
        }
        Ok(Literal::Array(values))
    }

    fn map(&mut self, members: &'a [(String, Json)], ty: &'a Type, levels: usize) -> Outcome<'a> {
        let mut entries = Vec::new();
        for (key, value) in members {
            self.spend(1 + key.len() / size_of::<Literal>())?;
            entries.push((key.clone(), self.value(value, ty, levels)?));
        }
        Ok(Literal::Map(entries))
    }

    /// Reads an object as a record. As in Java, a key that names no field is ignored.
    fn record(
        &mut self,
        members: &'a [(String, Json)],
        fields: &'a [Field],
        levels: usize,
    ) -> Outcome<'a> {
        self.spend(members.iter().map(|(key, _)| 1 + key.len() / size_of::<Literal>()).sum())?;
        let given: HashMap<_, _> = members.iter().map(|(key, value)| (key, value)).collect();
        let mut values = Vec::new();
        for field in fields {
            self.spend(field.name.len() / size_of::<Literal>())?;
            let json = given.get(&field.name).copied().or(field.default_json.as_ref());
            values.push(self.value(json.ok_or(Failure::Missing(field))?, &field.ty, levels)?);
        }
        Ok(Literal::Record(values))
    }

    fn scalar(&mut self, json: &Json, kind: &Kind) -> Option<Literal> {
        Some(match (kind, json) {
            (Kind::Null, Json::Null) => Literal::Null,
            (Kind::Boolean, Json::Boolean(value)) => Literal::Boolean(*value),
            (Kind::Int, Json::Number(text)) => Literal::Int(text.parse().ok()?),
            (Kind::Long, Json::Number(text)) => Literal::Long(text.parse().ok()?),
            (Kind::Float, _) => Literal::Float(self.float_text(json)?.parse().ok()?),
            (Kind::Double, _) => Literal::Double(self.float_text(json)?.parse().ok()?),
            (Kind::String, Json::String(text)) => Literal::String(text.clone()),
            (Kind::Bytes, Json::String(_)) if self.lax => Literal::Null,
            (Kind::Bytes, Json::String(text)) => Literal::Bytes(bytes(text)?),
            (Kind::Named(id), Json::String(text)) => match &self.table[*id].definition {
                Definition::Record { .. } => return None,
                _ if self.lax => Literal::Null,
                Definition::Fixed { size } => {
                    Literal::Fixed(bytes(text).filter(|bytes| bytes.len() == *size)?)
                }
                Definition::Enum { symbols, .. } => {
                    let positions = || {
                        symbols
                            .iter()
                            .enumerate()
                            .rev()
                            .map(|(at, symbol)| (&**symbol, at))
                            .collect()
                    };
                    Literal::Symbol(
                        *self.symbols.entry(*id).or_insert_with(positions).get(&**text)?,
                    )
                }
            },
            _ => return None,
        })
    }

    fn float_text<'j>(&mut self, json: &'j Json) -> Option<&'j str> {
        match json {
            Json::Number(text) => Some(text),
            Json::String(text) if is_non_finite(text) => {
                self.saw_non_finite = true;
                Some(text)
            }
            _ => None,
        }
    }
}

/// Reads a string as bytes, one for each code point up to 255.
fn bytes(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|c| u8::try_from(c).ok()).collect()
}
