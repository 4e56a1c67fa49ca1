//! The two ways to read a value: as it is, or by a plan that resolves the writer's schema.
//!
//! Every decode function is generic over the way, so each type has one, and the plain instance has
//! no trace of the other.

use avro_idl::resolve::plan::{Number, Step};

use super::record::Steps;
use super::{DecodeAs, Marker, TypedPlan};
use crate::defaults::Defaults;
use crate::error::{ErrorKind, Result};
use crate::wire::Decoder;

/// How the writer has laid out the value that is about to be read.
pub trait Route: Copy {
    /// Whether the writer's type is the reader's own.
    const PLAIN: bool;

    /// The branch of the reader's union that takes the value.
    fn branch(self) -> usize;

    fn with_branch(self, branch: usize) -> Self;

    /// Reads the branch, if the writer has a union, and gives the route to the value's body.
    fn select<M: Marker>(self, input: &mut Decoder<'_, '_>) -> Result<Self>;

    /// The plain route to the body, if a plan has found that it will do.
    fn shortcut(self) -> Option<Plain>;

    /// The writer's number, if it is narrower than the reader's.
    fn promotion(self) -> Option<Number>;

    /// The route to an array's items or a map's values, and whether the items take no bytes.
    fn items<M: Marker>(self) -> (Self, bool);

    /// Reads which of the reader's `count` symbols the value is.
    fn symbol(self, count: usize, input: &mut Decoder<'_, '_>) -> Result<usize>;

    /// Goes into a record that is not plain.
    fn steps(&self, input: &mut Decoder<'_, '_>) -> Result<Steps<'_>>;

    /// Reads a whole value: its branch, if it has one, and its body.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de, M: Marker, T: DecodeAs<'de, M>>(self, input: &mut Decoder<'de, '_>) -> Result<T> {
        let route = self.select::<M>(input)?;
        match route.shortcut() {
            Some(plain) => plain.body(input),
            None => route.body(input),
        }
    }

    /// As [`Self::read`], over an existing value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_into<'de, M: Marker, T: DecodeAs<'de, M>>(
        self,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let route = self.select::<M>(input)?;
        match route.shortcut() {
            Some(plain) => plain.body_into(value, input),
            None => route.body_into(value, input),
        }
    }

    /// Reads the body of a value that another holds.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn body<'de, M: Marker, T: DecodeAs<'de, M>>(self, input: &mut Decoder<'de, '_>) -> Result<T> {
        if M::APART {
            input.apart(|input| decode_apart(self, input))
        } else {
            T::decode_as(self, input)
        }
    }

    /// As [`Self::body`], over an existing value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn body_into<'de, M: Marker, T: DecodeAs<'de, M>>(
        self,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        if M::BRANCHES.is_some() && !std::mem::needs_drop::<T>() {
            // There is nothing to reuse, and comparing the branches would often be mispredicted.
            self.body(input).map(|new| *value = new)
        } else if M::APART {
            input.apart(|input| decode_apart_into(value, self, input))
        } else {
            value.decode_into(self, input)
        }
    }

    #[inline(always)]
    fn long(self, input: &mut Decoder<'_, '_>) -> Result<i64> {
        match self.promotion() {
            None => input.long(),
            Some(_) => input.int().map(i64::from),
        }
    }

    #[inline(always)]
    fn float(self, input: &mut Decoder<'_, '_>) -> Result<f32> {
        match self.promotion() {
            None | Some(Number::Float) => input.float(),
            Some(Number::Int) => input.int().map(|int| int as f32),
            Some(Number::Long) => input.long().map(|long| long as f32),
        }
    }

    #[inline(always)]
    fn double(self, input: &mut Decoder<'_, '_>) -> Result<f64> {
        match self.promotion() {
            None => input.double(),
            Some(Number::Int) => input.int().map(f64::from),
            Some(Number::Long) => input.long().map(|long| long as f64),
            Some(Number::Float) => input.float().map(f64::from),
        }
    }
}

#[inline]
fn decode_apart<'de, M: Marker, T: DecodeAs<'de, M>>(
    route: impl Route,
    input: &mut Decoder<'de, '_>,
) -> Result<T> {
    input.check_stack()?;
    T::decode_as(route, input)
}

#[inline]
fn decode_apart_into<'de, M: Marker, T: DecodeAs<'de, M>>(
    value: &mut T,
    route: impl Route,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    input.check_stack()?;
    value.decode_into(route, input)
}

/// The writer's type is the reader's own.
#[derive(Clone, Copy)]
pub struct Plain {
    branch: usize,
}

impl Plain {
    pub(crate) const START: Self = Self { branch: 0 };
}

impl Route for Plain {
    const PLAIN: bool = true;

    #[inline(always)]
    fn branch(self) -> usize {
        self.branch
    }

    #[inline(always)]
    fn with_branch(self, branch: usize) -> Self {
        Self { branch }
    }

    #[inline(always)]
    fn select<M: Marker>(self, input: &mut Decoder<'_, '_>) -> Result<Self> {
        match M::BRANCHES {
            Some(count) => Ok(Self { branch: input.branch_index(count)? }),
            None => Ok(Self::START),
        }
    }

    #[inline(always)]
    fn shortcut(self) -> Option<Plain> {
        None
    }

    #[inline(always)]
    fn promotion(self) -> Option<Number> {
        None
    }

    #[inline(always)]
    fn items<M: Marker>(self) -> (Self, bool) {
        (Self::START, M::EMPTY)
    }

    #[inline(always)]
    fn symbol(self, count: usize, input: &mut Decoder<'_, '_>) -> Result<usize> {
        input.symbol_index(count)
    }

    fn steps(&self, _: &mut Decoder<'_, '_>) -> Result<Steps<'_>> {
        unreachable!("a plain record has no steps")
    }
}

/// A step of a plan whose reader's schema is that of the Rust type being read.
#[derive(Clone, Copy)]
pub(crate) struct Planned<'p> {
    pub(crate) plan: &'p TypedPlan,
    pub(crate) defaults: &'static Defaults,
    pub(crate) step: &'p Step,
    pub(crate) branch: usize,
}

impl<'p> Planned<'p> {
    #[inline(always)]
    pub(crate) fn at(self, step: &'p Step) -> Self {
        Self { step, branch: 0, ..self }
    }
}

impl Route for Planned<'_> {
    const PLAIN: bool = false;

    #[inline(always)]
    fn branch(self) -> usize {
        self.branch
    }

    #[inline(always)]
    fn with_branch(self, branch: usize) -> Self {
        Self { branch, ..self }
    }

    #[inline(always)]
    fn select<M: Marker>(mut self, input: &mut Decoder<'_, '_>) -> Result<Self> {
        if let Step::Same = self.step {
            return Ok(self.with_branch(Plain::START.select::<M>(input)?.branch));
        }
        let start = input.position();
        loop {
            match self.step {
                Step::WriterUnion(steps) => self.step = &steps[input.branch_index(steps.len())?],
                Step::Branch(branch, step) => (self.branch, self.step) = (*branch, step),
                Step::Fail(why) => return Err(start.error(ErrorKind::Incompatible, why)),
                _ => return Ok(self),
            }
        }
    }

    #[inline(always)]
    fn shortcut(self) -> Option<Plain> {
        matches!(self.step, Step::Same).then_some(Plain { branch: self.branch })
    }

    #[inline(always)]
    fn promotion(self) -> Option<Number> {
        match self.step {
            Step::Promote(number) => Some(*number),
            _ => None,
        }
    }

    #[inline(always)]
    fn items<M: Marker>(self) -> (Self, bool) {
        let Step::Items { step, are_empty } = self.step else { misfit("an array or a map") };
        (self.at(step), *are_empty)
    }

    #[inline(always)]
    fn symbol(self, _: usize, input: &mut Decoder<'_, '_>) -> Result<usize> {
        let Step::Symbols(symbols) = self.step else { misfit("an enum") };
        let start = input.position();
        match &symbols[input.symbol_index(symbols.len())?] {
            Ok(symbol) => Ok(*symbol),
            Err(why) => Err(start.error(ErrorKind::Incompatible, why)),
        }
    }

    #[inline(always)]
    fn steps(&self, input: &mut Decoder<'_, '_>) -> Result<Steps<'_>> {
        let Step::Record(record) = self.step else { misfit("a record") };
        Steps::enter(self, &self.plan.records[*record], input)
    }
}

/// No input leads here: a plan has the shape of its reader's schema, which is the Rust type's.
#[cold]
fn misfit(wanted: &str) -> ! {
    unreachable!("the plan has no step for {wanted}")
}
