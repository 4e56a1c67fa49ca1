//! Which variant of a Rust enum takes a value.
//!
//! A symbol or a string is the name of a unit variant. A branch of a union goes to the variant that
//! is called after it, or else to the one whose type fits it.

use std::sync::OnceLock;

use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeSeed, Deserializer as _, EnumAccess, IntoDeserializer, VariantAccess, Visitor,
};

use super::Deserializer;
use super::convert::Wanted;
use super::probe::{Holds, Probe};
use crate::program::{Checks, Code, Layout, Node, Shape, Token};
use crate::serde::bindings::Names;
use crate::serde::names::{branch_named, likeness, sole_best};
use crate::{Error, Result};

/// Pairs the variants of one enum with the branches of one type.
pub(in crate::serde) struct VariantTable {
    /// For each branch, the variant that is called after it.
    named: Box<[Option<usize>]>,
    /// For each variant, what it holds, once a probe has found that. Those that are called after a
    /// branch are never probed.
    holds: Box<[OnceLock<Holds>]>,
}

impl VariantTable {
    pub(in crate::serde) fn new(layout: &Layout, declared: Node, variants: Names) -> Self {
        let branches: Vec<_> = match declared.is_union() {
            true => layout.branches(declared).collect(),
            false => vec![declared],
        };
        // A name that a symbol has too stands for the symbol.
        let is_symbol = |name| {
            branches.iter().any(|branch| matches!(branch.shape, Shape::Enum(key) if layout.position(key, name).is_some()))
        };
        let named = branches.iter().enumerate().map(|(index, &branch)| {
            let is_its_own = |name| {
                !declared.is_union()
                    || branch_named(layout, declared, name).is_some_and(|(at, _)| at == index)
            };
            let rank = |name| {
                likeness(layout, name, branch).filter(|_| is_its_own(name) && !is_symbol(name))
            };
            sole_best(variants.iter().enumerate().map(|(at, name)| (rank(name), at)))
        });
        Self { named: named.collect(), holds: variants.iter().map(|_| OnceLock::new()).collect() }
    }

    /// The variants that are called after no branch.
    fn unnamed(&self) -> impl Iterator<Item = usize> {
        (0..self.holds.len()).filter(|at| !self.named.contains(&Some(*at)))
    }
}

#[inline]
pub(super) fn visit<'de, V: Visitor<'de>>(
    value: Deserializer<'_, 'de, '_>,
    variants: Names,
    visitor: V,
) -> Result<V::Value> {
    match value.code() {
        Some(Code::Symbol { .. } | Code::MappedSymbol { .. }) if !value.op.is_in_wide_union => {
            unit_variant(value, visitor)
        }
        _ => visit_otherwise(value, variants, visitor),
    }
}

/// Reads a symbol or a string as the name of a unit variant.
#[inline]
fn unit_variant<'de, V: Visitor<'de>>(
    value: Deserializer<'_, 'de, '_>,
    visitor: V,
) -> Result<V::Value> {
    visitor.visit_enum(StrDeserializer::new(value.name()?))
}

impl<'a, 'de: 'a> Deserializer<'a, 'de, '_> {
    #[inline(never)]
    fn name(self) -> Result<&'a str> {
        match self.context.program.token(self.op, Checks::Logical, self.input)? {
            Token::Symbol(_, name) => Ok(name),
            Token::String(name) => Ok(name),
            _ => Err(de::Error::custom("the name of a variant is not UTF-8")),
        }
    }
}

#[inline(never)]
fn visit_otherwise<'de, V: Visitor<'de>>(
    value: Deserializer<'_, 'de, '_>,
    variants: Names,
    visitor: V,
) -> Result<V::Value> {
    let context = value.context;
    value.input.check_stack()?;
    value.select(|op, value| {
        let layout = context.layout();
        let (node, branch) = match &value {
            Some(value) => (value.op.node, value.op.branch.unwrap_or(0) as usize),
            None => (
                Node::NULL,
                layout.branches(op.declared).position(|node| node == Node::NULL).unwrap_or(0),
            ),
        };
        let table = context.bindings.variants::<V>(layout, op.declared, variants);
        match (choose(table, layout, variants, node, branch, value.as_ref())?, value) {
            (Choice::Variant(variant), value) => {
                visitor.visit_enum(Variant { name: variants[variant], value })
            }
            (Choice::ByItsText, Some(value)) => unit_variant(value, visitor),
            (Choice::Probe(variant), _) => {
                let found = visitor
                    .visit_enum(Probe { name: variants[variant], found: &table.holds[variant] });
                table.holds[variant].get_or_init(|| Holds::Anything);
                context.note(|seen| seen.has_learnt = true);
                found.and(Err(de::Error::custom("the datum is read again")))
            }
            (Choice::ByItsText, None) => unreachable!("a null has no text"),
        }
    })
}

enum Choice {
    Variant(usize),
    /// The value is the name of a unit variant.
    ByItsText,
    /// It is not yet known what this variant holds.
    Probe(usize),
}

fn choose(
    table: &VariantTable,
    layout: &Layout,
    variants: Names,
    node: Node,
    branch: usize,
    value: Option<&Deserializer<'_, '_, '_>>,
) -> Result<Choice> {
    let is_text = node.logical.is_none() && matches!(node.shape, Shape::String | Shape::Enum(_));
    let is_plain_text = is_text && value.is_some_and(|value| !value.op.is_in_wide_union);
    if let (Some(variant), false) = (table.named[branch], is_plain_text) {
        return Ok(Choice::Variant(variant));
    }
    let candidates = || table.unnamed().chain(table.named[branch]);
    if let Some(unknown) = candidates().find(|&variant| table.holds[variant].get().is_none()) {
        return Ok(Choice::Probe(unknown));
    }
    let holds = |variant: usize| table.holds[variant].get().unwrap_or(&Holds::Anything);
    if let Some(value) = value.filter(|_| is_text) {
        let mut ahead = *value.input;
        let name = Deserializer { input: &mut ahead, ..*value }.name()?;
        if candidates()
            .any(|variant| variants[variant] == name && matches!(holds(variant), Holds::Nothing))
        {
            return Ok(Choice::ByItsText);
        }
    }
    if let Some(variant) =
        table.named[branch].filter(|&variant| !matches!(holds(variant), Holds::Nothing))
    {
        return Ok(Choice::Variant(variant));
    }
    // A unit variant that is not called after the null takes it only in the same position.
    let fit = |variant| {
        holds(variant).fit(layout, node).filter(|_| node != Node::NULL || variant == branch)
    };
    if let Some(variant) = sole_best(table.unnamed().map(|variant| (fit(variant), variant))) {
        return Ok(Choice::Variant(variant));
    }
    let best = table.unnamed().map(fit).max().flatten();
    let mut tied = table
        .unnamed()
        .filter(|&variant| best.is_some() && fit(variant) == best)
        .map(|at| variants[at]);
    let branch = layout.describe(node);
    Err(de::Error::custom(match (tied.next(), tied.next()) {
        (Some(one), Some(other)) => format!(
            "ambiguous enum: {branch} fits both `{one}` and `{other}`, so call one after it"
        ),
        _ if is_text => return Ok(Choice::ByItsText),
        _ => format!("no variant of the enum is called after {branch}, or holds it"),
    }))
}

/// A variant, and its value unless that is a null.
struct Variant<'a, 'de, 'i> {
    name: &'static str,
    value: Option<Deserializer<'a, 'de, 'i>>,
}

impl<'de> EnumAccess<'de> for Variant<'_, 'de, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, 'de, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.value.map_or(Ok(()), |value| value.convert(Wanted::Unit, UnitVisitor))
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        match self.value {
            Some(value) => value.newtype(seed),
            None => seed.deserialize(().into_deserializer()),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        match self.value {
            Some(value) => value.deserialize_tuple(len, visitor),
            None => visitor.visit_unit(),
        }
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        match self.value {
            Some(value) => value.deserialize_struct(self.name, fields, visitor),
            None => visitor.visit_unit(),
        }
    }
}

struct UnitVisitor;

impl Visitor<'_> for UnitVisitor {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a null or a record with no fields, for a unit variant")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
