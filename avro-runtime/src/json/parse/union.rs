//! Which branch of a union a JSON value belongs to.

use std::cmp::Reverse;
use std::mem;

use avro_idl::ir::Logical;

use super::convert::{Converter, Outcome, invalid};
use super::scalar::not_finite;
use super::syntax::Fault;
use super::tree::{Json, JsonKind};
use crate::ErrorKind;
use crate::error::excerpt;
use crate::program::{Fit, Node, Shape, unknown};
use crate::wire::Encoder;

/// What trying a bare value on each branch has found.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    Bare(usize),
    /// It fits none, but names one as the standard encoding does.
    Wrapped,
    Ambiguous(usize, usize),
    /// It fits none. This is the branch that it comes nearest to, if one is of its kind.
    Nearest(Option<usize>),
}

/// How far a value got as one type before it failed. A greater one came nearer to fitting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Misfit {
    /// Whether the keys and the simple values of an object fit, and the fault is further in.
    is_nested: bool,
    at: usize,
}

impl Converter<'_> {
    pub(super) fn union(
        &mut self,
        json: Json<'_>,
        union: Node,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        let (index, value) = match self.is_plain {
            true => match self.bare(json, union)? {
                Some(found) => found,
                None => return Ok(()),
            },
            false => self.wrapped(json, union)?,
        };
        out.index(index);
        self.value(value, self.branch(union, index), out)
    }

    fn branch(&self, union: Node, index: usize) -> Node {
        self.layout.branch(union, index).expect("the index was found among the branches")
    }

    /// The branch that `{"name": value}` names, and the value.
    fn named<'t>(&self, json: Json<'t>, union: Node) -> Option<(usize, Json<'t>)> {
        let (key, value) = json.only_member()?;
        let (layout, name) = (self.layout, key.string().ok()?);
        Some((layout.branches(union).position(|branch| layout.branch_name(branch) == name)?, value))
    }

    fn wrapped<'t>(&self, json: Json<'t>, union: Node) -> Outcome<(usize, Json<'t>)> {
        let null = || self.layout.branches(union).position(|branch| branch.shape == Shape::Null);
        let found = match json.kind() {
            JsonKind::Null => null().map(|index| (index, json)),
            _ => self.named(json, union),
        };
        found.ok_or_else(|| self.not_wrapped(json, union))
    }

    #[cold]
    fn not_wrapped(&self, json: Json<'_>, union: Node) -> Fault {
        let layout = self.layout;
        let names = layout.branches(union).map(|branch| layout.branch_name(branch));
        if let Some((key, _)) = json.only_member() {
            let name = key.string().unwrap_or_default();
            let in_full = names.clone().find(|full| full.rsplit('.').next() == Some(&name));
            let why = match in_full {
                Some(full) => format!("the branch goes by its full name, {}", excerpt(full)),
                None => unknown("branch", &name, names),
            };
            return invalid(key, format_args!("in {}, {why}", layout.describe(union)));
        }
        match layout.branches(union).find(|&branch| suits(json, branch).is_some()) {
            None if json.kind() == JsonKind::Object => {
                let (expected, keys) = (layout.describe(union), json.members().count());
                let why = format_args!("one key, the name of a branch of {expected}");
                invalid(json, format_args!("expected an object with {why}, found {keys} keys"))
            }
            None => self.mismatch(json, union),
            Some(branch) => {
                let (found, name) = (json.describe(), excerpt(layout.branch_name(branch)));
                let help = format_args!("write {{{name}: ...}}, or read the text as plain JSON");
                invalid(json, format_args!("a union names its branch, but found {found}; {help}"))
            }
        }
    }

    /// The branch that a bare value belongs to, or `None` if this is a try and it is known to fit.
    fn bare<'t>(&mut self, json: Json<'t>, union: Node) -> Outcome<Option<(usize, Json<'t>)>> {
        let question = (json.start(), union);
        let choice = match self.choices.get(&question) {
            Some(choice) => *choice,
            None => {
                let branches = self.layout.branches(union).enumerate();
                let mut suited = branches.filter(|&(_, branch)| suits(json, branch).is_some());
                let (first, second) = (suited.next(), suited.next());
                if let (Some((only, _)), None, None) = (first, second, self.named(json, union)) {
                    return Ok(Some((only, json)));
                }
                self.choose(json, union)?
            }
        };
        if self.is_trying && self.choices.insert(question, choice).is_none() {
            self.allocate(2 * size_of_val(&(question, choice)), json)?;
        }
        match choice {
            Choice::Nearest(_) if self.is_trying => Err(invalid(json, "it fits no branch")),
            _ if self.is_trying => Ok(None),
            Choice::Bare(index) => Ok(Some((index, json))),
            Choice::Wrapped => Ok(self.named(json, union)),
            // Going on into a branch gives the error that says what is wrong there.
            Choice::Nearest(index) => {
                let nearest = self.named(json, union).or(index.map(|index| (index, json)));
                nearest.map(Some).ok_or_else(|| self.mismatch(json, union))
            }
            Choice::Ambiguous(one, other) => {
                let name = excerpt(self.layout.branch_name(self.branch(union, one)));
                let [one, other] =
                    [one, other].map(|at| self.layout.describe(self.branch(union, at)));
                let why = format_args!("{} fits both {one} and {other}", json.describe());
                let help = format_args!("write {{{name}: ...}} to choose");
                Err(invalid(json, format_args!("ambiguous union: {why}; {help}")))
            }
        }
    }

    fn choose(&mut self, json: Json<'_>, union: Node) -> Outcome<Choice> {
        let named = self.named(json, union);
        // With keys being dropped, a wrapper would pass for any record whose fields have defaults.
        if self.parser.ignore_unknown && self.fits_named(named, union)? {
            return Ok(Choice::Wrapped);
        }
        let mut nearest = None;
        for how in [Fit::Exact, Fit::Converted] {
            let mut fitting = Vec::new();
            for (index, branch) in self.layout.branches(union).enumerate() {
                if suits(json, branch) != Some(how) {
                    continue;
                }
                match self.misfit(json, branch)? {
                    None => fitting.push((self.dropped_keys(json, branch), index)),
                    Some(misfit) => nearest = nearest.max(Some((misfit, Reverse(index)))),
                }
            }
            fitting.sort_unstable();
            match fitting[..] {
                [] => {}
                [(dropped, one), (as_many, other), ..] if dropped == as_many => {
                    return Ok(Choice::Ambiguous(one, other));
                }
                [(_, best), ..] => return Ok(Choice::Bare(best)),
            }
        }
        Ok(match self.fits_named(named, union)? {
            true => Choice::Wrapped,
            false => Choice::Nearest(nearest.map(|(_, Reverse(index))| index)),
        })
    }

    fn fits_named(&mut self, named: Option<(usize, Json<'_>)>, union: Node) -> Outcome<bool> {
        let Some((index, value)) = named else { return Ok(false) };
        Ok(self.misfit(value, self.branch(union, index))?.is_none())
    }

    /// How many of an object's keys the option `ignore_unknown` drops, if it is read as `node`.
    fn dropped_keys(&self, json: Json<'_>, node: Node) -> usize {
        let (Shape::Record(record), true) = (node.shape, self.parser.ignore_unknown) else {
            return 0;
        };
        let is_known = |key: Json<'_>| {
            key.string().is_ok_and(|key| self.layout.position(record, &key).is_some())
        };
        json.members().filter(|&(key, _)| !is_known(key)).count()
    }

    /// How far `json` gets as a value of `node`, unless it is one.
    fn misfit(&mut self, json: Json<'_>, node: Node) -> Outcome<Option<Misfit>> {
        let question = (json.start(), node);
        if let Some(&known) = self.misfits.get(&question) {
            return Ok(known);
        }
        let was_trying = mem::replace(&mut self.is_trying, true);
        let (limits, mut scratch) = (&self.parser.limits, Vec::new());
        let out = &mut Encoder::new(&mut scratch, limits);
        let tried = match self.try_simple_fields(json, node, out) {
            Ok(()) => self.value(json, node, out).map_err(|fault| (true, fault)),
            Err(fault) => Err((false, fault)),
        };
        self.is_trying = was_trying;
        let misfit = match tried {
            Err((_, fault)) if fault.error.kind() == ErrorKind::Limit => return Err(fault),
            Err((false, fault)) => return Ok(Some(Misfit { is_nested: false, at: fault.at })),
            Err((true, fault)) => Some(Misfit { is_nested: true, at: fault.at }),
            Ok(()) => None,
        };
        if was_trying && json.kind() == JsonKind::Object {
            self.misfits.insert(question, misfit);
            self.allocate(2 * size_of_val(&(question, misfit)), json)?;
        }
        Ok(misfit)
    }

    /// Tries a record's keys and the fields that hold no others. These tell most records apart, and
    /// cost far less than what is nested in them.
    fn try_simple_fields(
        &mut self,
        json: Json<'_>,
        node: Node,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        let (Shape::Record(key), JsonKind::Object) = (node.shape, json.kind()) else {
            return Ok(());
        };
        let fields = self.field_values(json, key)?.into_iter().zip(&self.layout.record(key).fields);
        for (value, &field) in fields {
            let is_simple =
                |value: &Json<'_>| !matches!(value.kind(), JsonKind::Array | JsonKind::Object);
            if let Some(value) = value.filter(is_simple)
                && !matches!(field.shape, Shape::Union { .. })
            {
                self.value(value, field, out)?;
            }
        }
        Ok(())
    }
}

/// How well the kind of a JSON value suits a type. It is exact if that is how plain JSON writes the
/// type, and converted if it is read as the type too, as `5` is as a double.
fn suits(json: Json<'_>, node: Node) -> Option<Fit> {
    let is_whole = || !json.source().contains(['.', 'e', 'E']);
    let exact_if = |is_exact| if is_exact { Fit::Exact } else { Fit::Converted };
    match (json.kind(), node.shape, node.logical) {
        (JsonKind::String, _, Some(_)) => Some(Fit::Exact),
        (JsonKind::Number, Shape::Int | Shape::Long, Some(_))
        | (JsonKind::Number, _, Some(Logical::Decimal { .. } | Logical::BigDecimal)) => {
            Some(Fit::Converted)
        }
        (JsonKind::Number, Shape::Int | Shape::Long, _) => Some(exact_if(is_whole())),
        (JsonKind::Number, Shape::Float | Shape::Double, _) => Some(exact_if(!is_whole())),
        (JsonKind::String, Shape::Float | Shape::Double, _) => {
            not_finite::<f64>(json).map(|_| Fit::Exact)
        }
        (JsonKind::Null, Shape::Null, _)
        | (JsonKind::Boolean, Shape::Boolean, _)
        | (JsonKind::String, Shape::String | Shape::Bytes | Shape::Enum(_) | Shape::Fixed(_), _)
        | (JsonKind::Array, Shape::Array(_), _)
        | (JsonKind::Object, Shape::Map(_) | Shape::Record(_), _) => Some(Fit::Exact),
        _ => None,
    }
}
