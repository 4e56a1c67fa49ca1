//! One value of a row, or of a `Value`, together with its type.

use avro_idl::schema::LogicalType;

use super::cells::Cell;
use super::{Entries, FromField, Items, Row};
use crate::program::{Checks, Layout, Node, Shape};
use crate::value::Value;
use crate::{Limits, Result, Schema};

/// A value together with its type: a whole row, one of its fields, or an item of an array or a map.
///
/// A union is looked through, so the field of a `string?` is either a string or a null. It shows as
/// text that is close to plain JSON, with dates, times and decimals in their readable form.
#[derive(Clone, Copy)]
pub struct Field<'r> {
    pub(super) source: Source<'r>,
    /// The type of what the field holds. It may be nullable, but is no other union.
    pub(super) node: &'r Node,
    /// Never a `Branch` or `Owned`.
    pub(super) cell: Cell<'r>,
    /// Set if the type is a union that is not just nullable, and the value is not its null.
    pub(super) branch: Option<u32>,
}

/// Where a field's cells point.
#[derive(Clone, Copy)]
pub(super) struct Source<'r> {
    pub(super) layout: &'r Layout,
    /// `None` if the field is a part of a `Value`.
    pub(super) row: Option<&'r Row<'r>>,
}

/// What a [`Field`] holds, to match on. A logical type appears as its underlying type.
#[derive(Clone, Debug)]
pub enum Content<'r> {
    /// A `null`.
    Null,
    /// A `boolean`.
    Boolean(bool),
    /// An `int`.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// A `bytes`.
    Bytes(&'r [u8]),
    /// A `string`.
    String(&'r str),
    /// The bytes of a fixed.
    Fixed(&'r [u8]),
    /// The symbol of an enum.
    Enum(&'r str),
    /// The items of an array.
    Array(Items<'r>),
    /// The keys and values of a map, in the order of the data.
    Map(Entries<'r>),
    /// The names and values of a record's fields, in the order of the schema.
    Record(Entries<'r>),
}

impl<'r> Source<'r> {
    /// The field of the type `node` that the row's cell at `at` holds.
    #[inline(always)]
    pub(super) fn cell_field(self, node: &'r Node, at: usize) -> Field<'r> {
        let row = self.row.expect("only a row has cells");
        match row.cells[at] {
            cell @ (Cell::Branch { .. } | Cell::Owned(_)) => self.indirect_field(node, cell, row),
            cell => Field { source: self, node, cell, branch: None },
        }
    }

    #[inline(never)]
    fn indirect_field(self, node: &'r Node, cell: Cell<'r>, row: &'r Row<'r>) -> Field<'r> {
        match cell {
            Cell::Branch { index, at } => Field {
                branch: Some(index as u32),
                ..self.cell_field(self.layout.wide_branch(node, index), at)
            },
            Cell::Owned(position) => self.value_field(node, &row.owned().values[position]),
            _ => unreachable!("the cell points to another place"),
        }
    }

    /// The field that is `value`, which must be of the type `node`.
    pub(super) fn value_field(self, mut node: &'r Node, value: &'r Value) -> Field<'r> {
        let mut branch = None;
        if let Shape::Union { .. } = node.shape {
            let index = match value {
                Value::Union(index, _) => *index,
                _ => {
                    value
                        .branch_in(self.layout, *node, usize::MAX)
                        .expect("the value was checked")
                        .0
                }
            };
            (node, branch) = (self.layout.wide_branch(node, index), Some(index as u32));
        }
        let cell = match (value.unwrapped(), node.shape) {
            (Value::Null, _) => Cell::Null,
            (Value::Boolean(value), _) => Cell::Boolean(*value),
            (Value::Int(value), _) => Cell::Int(*value),
            (Value::Long(value), _) => Cell::Long(*value),
            (Value::Float(value), _) => Cell::Float(*value),
            (Value::Double(value), _) => Cell::Double(*value),
            (Value::Bytes(bytes) | Value::Fixed(bytes), _) => Cell::Bytes(bytes),
            (Value::String(text), _) => Cell::String(text),
            (Value::Enum(symbol), Shape::Enum(key)) => {
                Cell::Symbol(self.layout.position(key, symbol).expect("the value was checked"))
            }
            (tree, _) => Cell::Tree(tree),
        };
        Field { source: self, node, cell, branch }
    }
}

impl Row<'_> {
    /// Returns the whole datum as a field.
    #[inline(always)]
    pub fn root(&self) -> Field<'_> {
        let layout = &*self.owned().layout;
        Source { layout, row: Some(self) }.cell_field(&layout.root, 0)
    }
}

impl Value {
    /// Returns this value together with its `schema`, which gives it the getters of a row.
    ///
    /// ```
    /// use avro_runtime::logical::Date;
    /// use avro_runtime::value::Value;
    ///
    /// let schema = "record Order { date placed; }".parse()?;
    /// let order = Value::record([("placed", 31.into())]);
    /// assert_eq!(order.view(&schema)?.get::<Date>("placed")?.to_string(), "1970-02-01");
    /// # Ok::<(), avro_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    /// If this is no value of `schema`. That check goes through all of it, so make one view for many
    /// lookups.
    pub fn view<'r>(&'r self, schema: &'r Schema) -> Result<Field<'r>> {
        let mut limits = Limits::DEFAULT;
        limits.empty_items = usize::MAX;
        self.append(schema, Checks::UnderlyingOnly, &limits, &mut Vec::new())?;
        let layout = Layout::of(schema);
        Ok(Source { layout, row: None }.value_field(&layout.root, self))
    }
}

impl<'r> Field<'r> {
    /// Converts the value to a Rust type. [`FromField`] lists the types.
    ///
    /// # Errors
    /// If `T` does not hold the value exactly. A null needs an `Option`.
    #[inline(always)]
    pub fn to<T: FromField<'r>>(self) -> Result<T> {
        T::from_field(self)
    }

    /// Returns whether the value is a null.
    #[inline(always)]
    pub fn is_null(self) -> bool {
        matches!(self.cell, Cell::Null)
    }

    /// Returns the logical type of the value, if its type has one.
    #[inline(always)]
    pub fn logical_type(self) -> Option<LogicalType> {
        self.node.logical
    }

    /// Returns which branch holds the value, if its type is a union.
    pub fn branch(self) -> Option<usize> {
        match (self.node.null_branch, self.node.shape) {
            (Some(null), _) => Some(usize::from(if self.is_null() { null } else { 1 - null })),
            (_, Shape::Union { .. }) => {
                self.source.layout.branches(*self.node).position(|branch| branch == Node::NULL)
            }
            _ => self.branch.map(|branch| branch as usize),
        }
    }

    /// Returns what the field holds.
    #[inline(always)]
    pub fn content(self) -> Content<'r> {
        match (self.cell, self.node.shape) {
            (Cell::Null, _) => Content::Null,
            (Cell::Boolean(value), _) => Content::Boolean(value),
            (Cell::Int(value), _) => Content::Int(value),
            (Cell::Long(value), _) => Content::Long(value),
            (Cell::Float(value), _) => Content::Float(value),
            (Cell::Double(value), _) => Content::Double(value),
            (Cell::Bytes(bytes), Shape::Fixed(_)) => Content::Fixed(bytes),
            (Cell::Bytes(bytes), _) => Content::Bytes(bytes),
            (Cell::String(text), _) => Content::String(text),
            (Cell::Symbol(index), Shape::Enum(key)) => {
                Content::Enum(&self.source.layout.symbols(key)[index])
            }
            (_, Shape::Array(_)) => Content::Array(Items::of(self)),
            (_, Shape::Map(_)) => Content::Map(Entries::of(self)),
            _ => Content::Record(Entries::of(self)),
        }
    }

    /// Copies the field to a [`Value`], which is the one that a [`value::Reader`](crate::value::Reader)
    /// reads from the same bytes.
    pub fn to_value(self) -> Value {
        let layout = self.source.layout;
        let value = match (self.content(), self.cell, self.node.shape) {
            (Content::Null, ..) => Value::Null,
            (Content::Boolean(value), ..) => Value::Boolean(value),
            (Content::Int(value), ..) => Value::Int(value),
            (Content::Long(value), ..) => Value::Long(value),
            (Content::Float(value), ..) => Value::Float(value),
            (Content::Double(value), ..) => Value::Double(value),
            (Content::Bytes(bytes), ..) => Value::Bytes(bytes.into()),
            (Content::String(text), ..) => Value::String(text.into()),
            (Content::Fixed(bytes), ..) => Value::Fixed(bytes.into()),
            (Content::Enum(_), Cell::Symbol(index), Shape::Enum(key)) => {
                Value::Enum(layout.symbols(key)[index].clone())
            }
            (Content::Array(items), ..) => Value::Array(items.map(Self::to_value).collect()),
            (Content::Map(entries), ..) => {
                Value::Map(entries.map(|(key, value)| (key.into(), value.to_value())).collect())
            }
            (Content::Record(fields), _, Shape::Record(key)) => {
                let names = layout.record(key).members.names.iter().cloned();
                Value::Record(names.zip(fields.map(|(_, field)| field.to_value())).collect())
            }
            _ => unreachable!("the content is of the field's type"),
        };
        match self.branch() {
            Some(index) => Value::Union(index, value.into()),
            None => value,
        }
    }
}
