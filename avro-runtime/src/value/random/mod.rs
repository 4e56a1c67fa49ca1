//! Random values of any schema.

mod scalar;
mod typed;

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use avro_idl::ir::{Definition, Kind, NamedId, Table, Type};
use fastrand::Rng;
use scalar::{below, fixed, modest, primitive, text};
pub use typed::TypedRandom;

use super::Value;
use crate::datum::{complete, root_name};
use crate::error::Limit;
use crate::program::Layout;
use crate::{Error, ErrorKind, Limits, Result, Schema};

/// After this many values in one datum, arrays and maps stay empty and unions take their
/// shallowest branch.
const ENOUGH_VALUES: usize = 2000;
/// The same goes for what lies this deep.
const ENOUGH_DEPTH: usize = 12;
const MAX_ITEMS: usize = 5;

/// Makes random values of a schema. One seed gives the same values, with one version of this crate.
///
/// Values are valid for their logical types, and stay small even if the schema is recursive. No
/// number is NaN, so each value equals itself.
///
/// ```
/// use avro_runtime::value::{Random, Reader};
///
/// let schema = r#"{"type": "map", "values": ["null", "double"]}"#.parse()?;
/// let value = Random::new(&schema, 7)?.value()?;
/// assert_eq!(Reader::new(&schema).decode(&value.encode_to_vec(&schema)?)?, value);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Random {
    schema: Schema,
    limits: Limits,
    heights: Heights,
    rng: Rng,
}

impl Random {
    /// Prepares to make values of `schema`.
    ///
    /// # Errors
    /// If it has no value, as a record that always holds itself, or an enum with no symbols.
    pub fn new(schema: &Schema, seed: u64) -> Result<Self> {
        Self::with_limits(schema, seed, Limits::DEFAULT)
    }

    /// As [`new`](Self::new), with other limits.
    pub fn with_limits(schema: &Schema, seed: u64, limits: Limits) -> Result<Self> {
        let (table, root) = (schema.table(), schema.root_type());
        let (heights, is_complete) = Heights::new(table, limits.nesting);
        match heights.of(root) {
            Some(height) if height <= limits.nesting => {}
            None if is_complete => {
                let why = "each would hold itself, an enum with no symbols or an empty union";
                let message = format_args!(
                    "{} has no values: {why}",
                    Layout::of(schema).describe(Layout::of(schema).root)
                );
                return Err(Error::new(ErrorKind::Schema, message));
            }
            _ => return Err(Error::limit(Limit::Nesting).under(&limits)),
        }
        Ok(Self { schema: schema.clone(), limits, heights, rng: Rng::with_seed(seed) })
    }

    /// The next value.
    ///
    /// # Errors
    /// If the schema forces it past [`Limits::datum_memory`].
    pub fn value(&mut self) -> Result<Value> {
        let (schema, limits) = (self.schema.clone(), self.limits);
        self.maker()
            .value(schema.root_type(), 0)
            .map_err(|error| complete(error, root_name(&schema), 0, &limits))
    }

    fn maker(&mut self) -> Maker<'_> {
        let Self { schema, limits, heights, rng } = self;
        let (table, layout) = (schema.table(), Layout::of(schema));
        Maker { table, limits, heights, layout, rng, values: 0, memory: 0, is_modest: false }
    }
}

impl fmt::Debug for Random {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Random").field("schema", &self.schema).finish_non_exhaustive()
    }
}

/// For each named type, how deep its shallowest value nests, or `None` if it has no value.
struct Heights(Vec<Option<usize>>);

impl Heights {
    /// Finds at least the heights up to `most`, and says whether there are no others.
    fn new(table: &Table, most: usize) -> (Self, bool) {
        let mut heights = Self(vec![None; table.named.len()]);
        for _ in 0..most.saturating_add(2) {
            let mut is_complete = true;
            for id in table.ids() {
                let height = match &table[id].definition {
                    Definition::Enum { symbols, .. } => symbols.first().map(|_| 0),
                    Definition::Fixed { .. } => Some(0),
                    Definition::Record { fields, .. } => (fields.iter())
                        .try_fold(1, |most, field| Some(most.max(heights.of(&field.ty)? + 1))),
                };
                is_complete &= std::mem::replace(&mut heights.0[id.0], height) == height;
            }
            if is_complete {
                return (heights, true);
            }
        }
        (heights, false)
    }

    fn of(&self, ty: &Type) -> Option<usize> {
        match &ty.kind {
            Kind::Named(id) => self.0[id.0],
            Kind::Union(branches) => branches.iter().filter_map(|ty| self.of(ty)).min(),
            Kind::Array(_) | Kind::Map(_) => Some(1),
            _ => Some(0),
        }
    }
}

/// Makes one datum.
struct Maker<'a> {
    table: &'a Table,
    limits: &'a Limits,
    heights: &'a Heights,
    layout: &'a Layout,
    rng: &'a mut Rng,
    values: usize,
    memory: usize,
    /// Whether numbers are small and strings have one character, as narrow Rust types need.
    is_modest: bool,
}

impl Maker<'_> {
    /// `ty` must fit at `depth`.
    fn value(&mut self, ty: &Type, depth: usize) -> Result<Value> {
        self.values += 1;
        self.allocate(size_of::<(String, Value)>())?;
        match &ty.kind {
            Kind::Array(items) => {
                let items = (0..self.count(items, depth)).map(|_| self.value(items, depth + 1));
                items.collect::<Result<_>>().map(Value::Array)
            }
            Kind::Map(values) => {
                let mut keys: Vec<_> =
                    (0..self.count(values, depth)).map(|_| self.text()).collect();
                let mut seen = HashSet::new();
                keys.retain(|key| seen.insert(key.clone()));
                let entries = keys.into_iter().map(|key| Ok((key, self.value(values, depth + 1)?)));
                entries.collect::<Result<_>>().map(Value::Map)
            }
            Kind::Union(branches) => {
                let index = self.branch(ty, branches, depth);
                Ok(Value::Union(index, self.value(&branches[index], depth)?.into()))
            }
            Kind::Named(id) => self.named(*id, depth),
            Kind::String if ty.logical.is_none() => Ok(Value::String(self.text())),
            Kind::Int if self.is_modest && ty.logical.is_none() => {
                Ok(Value::Int(modest(self.rng).into()))
            }
            Kind::Long if self.is_modest && ty.logical.is_none() => {
                Ok(Value::Long(modest(self.rng).into()))
            }
            kind => primitive(kind, ty.logical, self.rng),
        }
    }

    fn text(&mut self) -> String {
        if self.is_modest { self.rng.alphanumeric().into() } else { text(self.rng) }
    }

    fn named(&mut self, id: NamedId, depth: usize) -> Result<Value> {
        let names = &self.layout.record(self.layout.key_of(id)).members.names;
        match &self.table[id].definition {
            Definition::Enum { .. } => {
                Ok(Value::Enum(Arc::clone(&names[below(names.len(), self.rng)])))
            }
            Definition::Fixed { size } => {
                self.allocate(*size)?;
                fixed(*size, self.table[id].logical, self.rng).map(Value::Fixed)
            }
            Definition::Record { fields, .. } => {
                let mut values = Vec::with_capacity(fields.len());
                for (name, field) in names.iter().zip(fields) {
                    let value = self.value(&field.ty, depth + 1);
                    values.push((Arc::clone(name), value.map_err(|error| error.in_field(name))?));
                }
                Ok(Value::Record(values))
            }
        }
    }

    fn allocate(&mut self, size: usize) -> Result<()> {
        self.memory = self.memory.saturating_add(size);
        if self.memory > self.limits.datum_memory {
            return Err(Error::limit(Limit::DatumMemory));
        }
        Ok(())
    }

    fn has_enough(&self, depth: usize) -> bool {
        self.values > ENOUGH_VALUES || depth > ENOUGH_DEPTH
    }

    fn fits(&self, ty: &Type, depth: usize) -> bool {
        self.heights.of(ty).is_some_and(|height| depth + height <= self.limits.nesting)
    }

    /// How many `items` an array or a map at `depth` gets.
    fn count(&mut self, items: &Type, depth: usize) -> usize {
        let has_room = !self.has_enough(depth) && self.fits(items, depth + 1);
        if has_room { below(MAX_ITEMS + 1, self.rng) } else { 0 }
    }

    fn branch(&mut self, union: &Type, branches: &[Type], depth: usize) -> usize {
        let least = self.has_enough(depth).then(|| self.heights.of(union));
        let is_open = |ty| least.map_or(self.fits(ty, depth), |least| self.heights.of(ty) == least);
        let open: Vec<_> = (0..branches.len()).filter(|&index| is_open(&branches[index])).collect();
        open[below(open.len(), self.rng)]
    }
}
