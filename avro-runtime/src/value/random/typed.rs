//! Random values of a Rust type, which may hold less than its schema allows.
//!
//! Only the type's own code knows what it holds. So a random value of the schema is decoded, and
//! whichever part the error points to is made anew, until there is no error.

use std::collections::HashMap;
use std::error::Error as _;
use std::fmt;
use std::marker::PhantomData;

use avro_idl::ir::{Kind, Table, Type};

use super::scalar::below;
use super::{Maker, Random};
use crate::codec::ExpectedLength;
use crate::error::Part;
use crate::value::Value;
use crate::{DecodeOwned, Error, ErrorKind, Result};

/// After so many refusals of one part, it is left out of the array, map or union that holds it.
const TRIES_PER_PART: usize = 64;
const TRIES_PER_VALUE: usize = 20_000;
/// Each repair counts as so many values, so that those of a recursive type come to an end.
const VALUES_PER_REPAIR: usize = 4;

/// Makes random values of a generated or derived type, as [`Random`] does of its schema.
///
/// It heeds what the Rust type holds: a `u8` is in range, a set has no item twice, and a `[T; N]`
/// has its length. One seed gives the same values, with one version of this crate.
///
/// ```
/// use avro_runtime::value::TypedRandom;
///
/// let mut random = TypedRandom::<[std::num::NonZeroU16; 3]>::new(7)?;
/// assert_ne!(random.value()?, random.value()?);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct TypedRandom<T> {
    random: Random,
    fallbacks: HashMap<String, Vec<Value>>,
    made: PhantomData<fn() -> T>,
}

/// One step from a value to a part of it.
struct Step<'t> {
    /// The type of the value that holds the part.
    holder: &'t Type,
    /// Of the field, the item, the entry or the branch.
    position: usize,
}

impl<T: DecodeOwned> TypedRandom<T> {
    /// Prepares to make values of `T`.
    ///
    /// # Errors
    /// If `T` has no valid schema, or that has no value.
    pub fn new(seed: u64) -> Result<Self> {
        let random = Random::new(T::try_schema()?, seed)?;
        Ok(Self { random, fallbacks: HashMap::new(), made: PhantomData })
    }

    /// Gives values to choose from wherever `field`, such as `"Order.origin"`, refuses a random one.
    /// That is for a conversion that chance can't satisfy, as one that parses an address.
    #[must_use]
    pub fn fallback(
        mut self,
        field: &str,
        values: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Self {
        self.fallbacks.insert(field.to_owned(), values.into_iter().map(Into::into).collect());
        self
    }

    /// The next value.
    ///
    /// # Errors
    /// If a field that can't be left out refuses every value tried. The message names the field,
    /// for [`fallback`](Self::fallback).
    pub fn value(&mut self) -> Result<T> {
        let schema = T::try_schema()?;
        let (table, mut value) = (schema.table(), self.random.value()?);
        let (mut tries, mut tries_here, mut last_path) = (0, 0, String::new());
        loop {
            let error = match value.to_typed() {
                Err(error) if error.kind() == ErrorKind::InvalidValue => error,
                result => return result,
            };
            let path = error.path();
            tries_here = if path == last_path { tries_here + 1 } else { 1 };
            (tries, last_path) = (tries + 1, path);

            let (steps, ty) = follow(table, schema.root_type(), &value, &error);
            let mut maker = self.random.maker();
            (maker.values, maker.is_modest) = (tries * VALUES_PER_REPAIR, tries_here % 4 != 1);
            if tries > TRIES_PER_VALUE {
                return Err(give_up(table, &steps, error));
            } else if tries_here > TRIES_PER_PART {
                tries_here = 0;
                if !maker.leave_out(&mut value, &steps)? {
                    return Err(give_up(table, &steps, error));
                }
                continue;
            }
            let fallback = steps.iter().enumerate().rev().find_map(|(at, step)| {
                let values = self.fallbacks.get(&step.field(table)?)?;
                (!values.is_empty()).then(|| (at, values[below(values.len(), maker.rng)].clone()))
            });
            match fallback {
                Some((at, chosen)) => *part(&mut value, &steps[..=at]) = chosen,
                None => *part(&mut value, &steps) = maker.replacement(ty, depth(&steps), &error)?,
            }
        }
    }
}

impl<T> fmt::Debug for TypedRandom<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TypedRandom").field("schema", &self.random.schema).finish_non_exhaustive()
    }
}

impl Step<'_> {
    /// `Record.field`, if the step is to a field.
    fn field(&self, table: &Table) -> Option<String> {
        let Kind::Named(id) = self.holder.kind else { return None };
        Some(format!("{}.{}", table[id].name.simple(), table[id].fields()[self.position].name))
    }
}

impl Maker<'_> {
    /// Another value for the part that was refused with `error`.
    fn replacement(&mut self, ty: &Type, depth: usize, error: &Error) -> Result<Value> {
        match (&ty.kind, error.source().and_then(|source| source.downcast_ref())) {
            (Kind::Array(items), Some(&ExpectedLength(length))) if self.fits(items, depth + 1) => {
                self.is_modest = length > TRIES_PER_PART;
                let items = (0..length).map(|_| self.value(items, depth + 1));
                items.collect::<Result<_>>().map(Value::Array)
            }
            _ => self.value(ty, depth),
        }
    }

    /// Drops the innermost item, entry or branch on the way of `steps`, if there is one.
    fn leave_out(&mut self, value: &mut Value, steps: &[Step<'_>]) -> Result<bool> {
        let is_optional = |step: &Step<'_>| !matches!(step.holder.kind, Kind::Named(_));
        let Some(at) = steps.iter().rposition(is_optional) else { return Ok(false) };
        let (Step { holder, position }, before) = (&steps[at], &steps[..at]);
        match part(value, before) {
            Value::Array(items) => drop(items.remove(*position)),
            Value::Map(entries) => drop(entries.remove(*position)),
            union => *union = self.value(holder, depth(before))?,
        }
        Ok(true)
    }
}

/// Returns the steps to the part of `value` that `error` is about, and the type of that part.
fn follow<'t>(
    table: &'t Table,
    mut ty: &'t Type,
    mut value: &Value,
    error: &Error,
) -> (Vec<Step<'t>>, &'t Type) {
    let (mut steps, mut parts) = (Vec::new(), error.parts());
    loop {
        let next = match (&ty.kind, value) {
            (Kind::Union(branches), Value::Union(at, body)) => {
                branches.get(*at).map(|ty| (*at, ty, &**body))
            }
            _ => parts.next().and_then(|part| child(table, ty, value, part)),
        };
        let Some((position, inner_ty, inner)) = next else { return (steps, ty) };
        steps.push(Step { holder: ty, position });
        (ty, value) = (inner_ty, inner);
    }
}

fn child<'t, 'v>(
    table: &'t Table,
    ty: &'t Type,
    value: &'v Value,
    part: &Part,
) -> Option<(usize, &'t Type, &'v Value)> {
    match (&ty.kind, value, part) {
        (Kind::Array(ty), Value::Array(items), &Part::Index(at)) => Some((at, ty, items.get(at)?)),
        (Kind::Map(ty), Value::Map(entries), _) => {
            let at = entries.iter().position(|(key, _)| part.is_key(key))?;
            Some((at, ty, &entries[at].1))
        }
        (Kind::Named(id), Value::Record(values), _) => {
            let at = values.iter().position(|(name, _)| part.is_field(name))?;
            Some((at, &table[*id].fields().get(at)?.ty, &values[at].1))
        }
        _ => None,
    }
}

fn part<'v>(value: &'v mut Value, steps: &[Step<'_>]) -> &'v mut Value {
    steps.iter().fold(value, |value, step| match value {
        Value::Array(items) => &mut items[step.position],
        Value::Map(entries) => &mut entries[step.position].1,
        Value::Record(fields) => &mut fields[step.position].1,
        Value::Union(_, body) => body,
        scalar => scalar,
    })
}

/// A union is no level of nesting.
fn depth(steps: &[Step<'_>]) -> usize {
    steps.iter().filter(|step| !matches!(step.holder.kind, Kind::Union(_))).count()
}

fn give_up(table: &Table, steps: &[Step<'_>], error: Error) -> Error {
    let field = steps.iter().rev().find_map(|step| step.field(table));
    let help = field.map(|field| format!("; give it some with `fallback({field:?}, ..)`"));
    error.context(format_args!(
        "the Rust type refuses every random value{}",
        help.unwrap_or_default()
    ))
}
