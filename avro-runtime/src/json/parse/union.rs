//! Which branch of a union a JSON value belongs to.

use std::mem;

use avro_idl::ir::{Kind, Logical, Type};

use super::convert::{Converter, Outcome, invalid};
use super::scalar::not_finite;
use super::syntax::Fault;
use super::tree::{Node, Shape};
use crate::ErrorKind;
use crate::error::excerpt;
use crate::value::names::{describe, unknown};
use crate::wire::Encoder;

/// What trying a bare value on each branch has found.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    Bare(usize),
    /// It fits none, but names one as the standard encoding does.
    Wrapped,
    Ambiguous(usize, usize),
    /// It fits none. This is the branch that it fits for the longest, if one has its shape.
    Nearest(Option<usize>),
}

/// How well the shape of a JSON value suits a type.
#[derive(Clone, Copy, PartialEq)]
enum Suits {
    /// It is how plain JSON writes the type.
    Exactly,
    /// It is read as the type too, as `5` is as a double.
    Loosely,
}

impl Converter<'_> {
    pub(super) fn union(
        &mut self,
        node: Node<'_>,
        ty: &Type,
        branches: &[Type],
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        let (index, value) = match self.is_plain {
            true => match self.bare(node, ty, branches)? {
                Some(found) => found,
                None => return Ok(()),
            },
            false => self.wrapped(node, ty, branches)?,
        };
        out.index(index);
        self.value(value, &branches[index], out)
    }

    /// The branch that `{"name": value}` names, and the value.
    fn named<'t>(&self, node: Node<'t>, branches: &[Type]) -> Option<(usize, Node<'t>)> {
        let (key, value) = node.only_member()?;
        let name = key.string().ok()?;
        Some((branches.iter().position(|branch| self.table.branch_name(branch) == name)?, value))
    }

    fn wrapped<'t>(
        &self,
        node: Node<'t>,
        ty: &Type,
        branches: &[Type],
    ) -> Outcome<(usize, Node<'t>)> {
        let found = match node.shape() {
            Shape::Null => (branches.iter())
                .position(|branch| matches!(branch.kind, Kind::Null))
                .map(|index| (index, node)),
            _ => self.named(node, branches),
        };
        found.ok_or_else(|| self.not_wrapped(node, ty, branches))
    }

    #[cold]
    fn not_wrapped(&self, node: Node<'_>, ty: &Type, branches: &[Type]) -> Fault {
        let names = branches.iter().map(|branch| self.table.branch_name(branch));
        if let Some((key, _)) = node.only_member() {
            let name = key.string().unwrap_or_default();
            let in_full = names.clone().find(|full| full.rsplit('.').next() == Some(&name));
            let why = match in_full {
                Some(full) => format!("the branch goes by its full name, {}", excerpt(full)),
                None => unknown("branch", &name, names),
            };
            return invalid(key, format_args!("in {}, {why}", describe(self.table, ty)));
        }
        match branches.iter().find(|branch| self.suits(node, branch).is_some()) {
            None if node.shape() == Shape::Object => {
                let (expected, keys) = (describe(self.table, ty), node.members().count());
                let why = format_args!("one key, the name of a branch of {expected}");
                invalid(node, format_args!("expected an object with {why}, found {keys} keys"))
            }
            None => self.mismatch(node, ty),
            Some(branch) => {
                let (found, name) = (node.describe(), excerpt(self.table.branch_name(branch)));
                let help = format_args!("write {{{name}: ...}}, or read the text as plain JSON");
                invalid(node, format_args!("a union names its branch, but found {found}; {help}"))
            }
        }
    }

    /// The branch that a bare value belongs to, or `None` if this is a try and it is known to fit.
    fn bare<'t>(
        &mut self,
        node: Node<'t>,
        ty: &Type,
        branches: &[Type],
    ) -> Outcome<Option<(usize, Node<'t>)>> {
        let named = self.named(node, branches);
        let mut suited =
            (0..branches.len()).filter(|&at| self.suits(node, &branches[at]).is_some());
        if let (Some(only), None, None) = (suited.next(), suited.next(), named) {
            return Ok(Some((only, node)));
        }

        let key = (node.start(), &raw const *ty);
        let choice = match self.choices.get(&key) {
            Some(choice) => *choice,
            None => self.choose(node, branches)?,
        };
        if self.is_trying && self.choices.insert(key, choice).is_none() {
            self.allocate(2 * size_of_val(&(key, choice)), node)?;
        }
        match choice {
            Choice::Nearest(_) if self.is_trying => Err(invalid(node, "it fits no branch")),
            _ if self.is_trying => Ok(None),
            Choice::Bare(index) => Ok(Some((index, node))),
            Choice::Wrapped => Ok(named),
            // Going on into a branch gives the error that says what is wrong there.
            Choice::Nearest(index) => {
                let nearest = named.or(index.map(|index| (index, node)));
                nearest.map(Some).ok_or_else(|| self.mismatch(node, ty))
            }
            Choice::Ambiguous(one, other) => {
                let name = excerpt(self.table.branch_name(&branches[one]));
                let [one, other] = [one, other].map(|index| describe(self.table, &branches[index]));
                let why = format_args!("{} fits both {one} and {other}", node.describe());
                Err(invalid(
                    node,
                    format_args!("ambiguous union: {why}; write {{{name}: ...}} to choose"),
                ))
            }
        }
    }

    fn choose(&mut self, node: Node<'_>, branches: &[Type]) -> Outcome<Choice> {
        let mut nearest = None;
        for how in [Suits::Exactly, Suits::Loosely] {
            let mut fitting = None;
            for (index, branch) in branches.iter().enumerate() {
                if self.suits(node, branch) != Some(how) {
                    continue;
                }
                match (self.misfit(node, branch)?, fitting) {
                    (None, None) => fitting = Some(index),
                    (None, Some(first)) => return Ok(Choice::Ambiguous(first, index)),
                    (Some(at), _) if nearest.is_none_or(|(furthest, _)| at > furthest) => {
                        nearest = Some((at, index));
                    }
                    (Some(_), _) => {}
                }
            }
            if let Some(index) = fitting {
                return Ok(Choice::Bare(index));
            }
        }
        Ok(match self.named(node, branches) {
            Some((index, value)) if self.misfit(value, &branches[index])?.is_none() => {
                Choice::Wrapped
            }
            _ => Choice::Nearest(nearest.map(|(_, index)| index)),
        })
    }

    /// Where in the text `node` stops being a value of `ty`, if it does.
    fn misfit(&mut self, node: Node<'_>, ty: &Type) -> Outcome<Option<usize>> {
        let (was_trying, mut scratch) = (mem::replace(&mut self.is_trying, true), Vec::new());
        let written = self.value(node, ty, &mut Encoder::new(&mut scratch, &self.parser.limits));
        self.is_trying = was_trying;
        match written {
            Err(fault) if fault.error.kind() == ErrorKind::Limit => Err(fault),
            _ => Ok(written.err().map(|fault| fault.at)),
        }
    }

    fn suits(&self, node: Node<'_>, ty: &Type) -> Option<Suits> {
        let is_whole = || !node.source().contains(['.', 'e', 'E']);
        let exactly_if = |is_exact| if is_exact { Suits::Exactly } else { Suits::Loosely };
        match (node.shape(), &ty.kind, self.table.logical(ty)) {
            (Shape::String, _, Some(_)) => Some(Suits::Exactly),
            (Shape::Number, Kind::Int | Kind::Long, Some(_))
            | (Shape::Number, _, Some(Logical::Decimal { .. } | Logical::BigDecimal)) => {
                Some(Suits::Loosely)
            }
            (Shape::Number, Kind::Int | Kind::Long, _) => Some(exactly_if(is_whole())),
            (Shape::Number, Kind::Float | Kind::Double, _) => Some(exactly_if(!is_whole())),
            (Shape::String, Kind::Float | Kind::Double, _) => {
                not_finite::<f64>(node).map(|_| Suits::Exactly)
            }
            (Shape::Object, Kind::Named(_), _) => self.is_record(ty).then_some(Suits::Exactly),
            (Shape::String, Kind::Named(_), _) => (!self.is_record(ty)).then_some(Suits::Exactly),
            (Shape::Null, Kind::Null, _)
            | (Shape::Boolean, Kind::Boolean, _)
            | (Shape::String, Kind::String | Kind::Bytes, _)
            | (Shape::Array, Kind::Array(_), _)
            | (Shape::Object, Kind::Map(_), _) => Some(Suits::Exactly),
            _ => None,
        }
    }
}
