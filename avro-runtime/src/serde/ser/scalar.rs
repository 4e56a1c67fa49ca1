//! Writes a value that holds no others, where it is not just of the schema's type.

use avro_idl::ir::Logical;
use avro_idl::logical::Meaning;
use bigdecimal::num_bigint::BigInt;

use super::Serializer;
use super::record::RecordWriter;
use crate::Result;
use crate::logical::{BigDecimal, Uuid, units};
use crate::program::{Fit, Layout, Node, Scalar, Shape};
use crate::serde::names::{branch_named, wide_integer};
use crate::text::logical::{big_decimal, uuid};
use crate::wire::Encoder;

/// A value of serde's, as what it stands for under a logical type.
enum Meant<'v> {
    Scalar(Scalar<'v>),
    Decimal(BigDecimal),
}

/// Reads the text of a date, a decimal or a UUID, and takes a number for a decimal.
fn meant(value: Scalar<'_>, node: Node) -> Result<Meant<'_>> {
    let Some(meaning) = node.logical.map(|logical| logical.row().meaning) else {
        let is_bytes = node.shape == Shape::Bytes;
        return Ok(Meant::Scalar(match value {
            Scalar::String(text) if is_bytes => Scalar::Bytes(text.as_bytes()),
            _ => value,
        }));
    };
    Ok(Meant::Scalar(match (value, meaning) {
        (Scalar::String(text), Meaning::Decimal) => return Ok(Meant::Decimal(big_decimal(text)?)),
        (Scalar::Float(number), Meaning::Decimal) => {
            return Ok(Meant::Decimal(big_decimal(&number.to_string())?));
        }
        (Scalar::Double(number), Meaning::Decimal) => {
            return Ok(Meant::Decimal(big_decimal(&number.to_string())?));
        }
        (Scalar::Int(number), Meaning::Decimal) => Scalar::Decimal(number.into(), 0),
        (Scalar::Long(number), Meaning::Decimal) => Scalar::Decimal(number.into(), 0),
        // A UUID that is spelt as the specification has it is written as it is.
        (Scalar::String(text), Meaning::Uuid)
            if node.shape == Shape::String && text.len() == 36 =>
        {
            uuid(text).map(|_| value)?
        }
        (Scalar::String(text), Meaning::Uuid) => Scalar::Uuid(uuid(text)?),
        (Scalar::Bytes(bytes), Meaning::Uuid) => {
            Uuid::from_slice(bytes).map_or(value, Scalar::Uuid)
        }
        (Scalar::String(text), Meaning::Duration) => Scalar::Duration(text.parse()?),
        (Scalar::String(text), _) => {
            Scalar::Nanos(meaning, units::parse(text, node.logical.unwrap_or(Logical::Date))?)
        }
        _ => value,
    }))
}

/// How well `value` suits the branch `node`. One that had to be parsed ranks below its own type.
fn fit(layout: &Layout, value: Scalar<'_>, node: Node) -> Option<Fit> {
    let as_it_is = layout.fit(value, node).filter(|_| node.logical != Some(Logical::Uuid));
    as_it_is.or_else(|| match meant(value, node).ok()? {
        Meant::Decimal(_) if matches!(value, Scalar::String(_)) => Some(Fit::Converted),
        Meant::Decimal(_) | Meant::Scalar(Scalar::Decimal(..)) => Some(Fit::Loose),
        Meant::Scalar(Scalar::Bytes(_)) if node.logical.is_none() => {
            Some(Fit::Loose).filter(|_| node.shape == Shape::Bytes)
        }
        Meant::Scalar(meant) => layout.fit(meant, node).map(|_| Fit::Converted),
    })
}

impl Serializer<'_, '_> {
    #[inline(never)]
    pub(super) fn convert(self, value: Scalar<'_>) -> Result<()> {
        let Self { context, node, out } = self;
        let layout = context.layout;
        let mut node = *node;
        if let Shape::Union { .. } = node.shape {
            let index;
            (index, node) =
                layout.choose_branch(node, &value, |branch| fit(layout, value, branch))?;
            out.index(index);
        }
        match meant(value, node)? {
            Meant::Scalar(value) => layout.write_scalar(value, &node, out),
            Meant::Decimal(value) => layout.write_scalar(Scalar::BigDecimal(&value), &node, out),
        }
    }

    /// Writes a `u64`, an `i128` or a `u128`.
    #[inline(never)]
    pub(super) fn wide_integer(self, value: BigInt) -> Result<()> {
        let (layout, node) = (self.context.layout, *self.node);
        let types = || layout.branches(node).chain([node]);
        let bytes = |(size, has_sign)| match has_sign {
            true => Some(i128::try_from(&value).ok()?.to_le_bytes().to_vec()),
            false if size == 8 => Some(u64::try_from(&value).ok()?.to_le_bytes().to_vec()),
            false => Some(u128::try_from(&value).ok()?.to_le_bytes().to_vec()),
        };
        if let Some(bytes) = wide_integer(layout, node).and_then(bytes) {
            return self.scalar(Scalar::Bytes(&bytes));
        }
        if let Ok(long) = i64::try_from(&value) {
            return self.convert(Scalar::Long(long));
        }
        if !types().any(|node| {
            node.logical.is_some_and(|logical| logical.row().meaning == Meaning::Decimal)
        }) {
            return Err(layout.mismatch(node, &format_args!("{value}, which is beyond a long")));
        }
        layout.write_scalar(Scalar::BigDecimal(&value.into()), self.node, self.out)
    }

    /// A unit struct is a record with no fields, or a null.
    pub(super) fn unit_struct(self, name: &'static str) -> Result<()> {
        let this = self.in_branch_named(name, 0);
        match this.node.shape {
            Shape::Record(_) => RecordWriter::start(this)?.finish(),
            _ => this.scalar(Scalar::Null),
        }
    }

    /// A unit variant is a symbol, a branch that is called after it, or its name as a string.
    #[inline(never)]
    pub(super) fn unit_variant(self, index: usize, variant: &'static str) -> Result<()> {
        let (layout, node) = (self.context.layout, *self.node);
        let has_it = |node: Node| matches!(node.shape, Shape::Enum(key) if layout.position(key, variant).is_some());
        let is_text = |node: Node| matches!(node.shape, Shape::Enum(_) | Shape::String);
        if layout.branches(node).any(has_it) {
            let found = format_args!("the variant `{variant}`");
            let (at, branch) = layout
                .choose_branch(node, &found, |branch| has_it(branch).then_some(Fit::Exact))?;
            self.out.index(at);
            return layout.write_scalar(Scalar::String(variant), &branch, self.out);
        }
        match branch_named(layout, node, variant).map(|(_, branch)| branch.shape) {
            Some(Shape::Null) => self.scalar(Scalar::Null),
            Some(Shape::Record(_)) => self.unit_struct(variant),
            _ if is_text(node) || layout.branches(node).any(is_text) => {
                self.scalar(Scalar::String(variant))
            }
            // Only one variant can have the null's position, so two are never written alike.
            _ if layout.branch(node, index) == Some(Node::NULL) => self.scalar(Scalar::Null),
            _ if matches!(node.shape, Shape::Record(_)) => {
                self.in_variant(0, variant)?.unit_struct(variant)
            }
            _ => Err(Encoder::invalid(format_args!(
                "{} has no place for the variant `{variant}`",
                layout.describe(node)
            ))),
        }
    }
}
