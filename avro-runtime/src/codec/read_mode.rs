//! The two ways to read a value: as it is, or by a plan that resolves the writer's schema.
//!
//! Every decode function is generic over a [`ReadMode`]. So each type has one such function, and
//! its instance for [`SameSchema`] has no trace of resolution.
//!
//! The body of a value is all of it but the branch index, which only a union has.

use avro_idl::resolve::plan::{Number, Step};

use super::{DecodeAs, Marker, Steps, TypedPlan};
use crate::defaults::Defaults;
use crate::error::{ErrorKind, Result};
use crate::wire::Decoder;

/// Says how the writer has laid out the value that is about to be read.
pub trait ReadMode: Copy {
    /// Whether the writer's type is the reader's own.
    const SAME_SCHEMA: bool;

    /// The branch of the reader's union that takes the value.
    fn branch(self) -> usize;

    /// Returns this mode for another branch.
    fn with_branch(self, branch: usize) -> Self;

    /// Reads the branch, if the writer has a union, and returns the mode for the value's body.
    fn select<M: Marker>(self, input: &mut Decoder<'_, '_>) -> Result<Self>;

    /// Returns the faster mode for the body, if the plan says that both schemas agree on it.
    fn as_same_schema(self) -> Option<SameSchema>;

    /// The writer's number, if it is narrower than the reader's.
    fn promotion(self) -> Option<Number>;

    /// Returns the mode for an array's items or a map's values, and whether the items take no bytes.
    fn items<M: Marker>(self) -> (Self, bool);

    /// Reads which of the reader's `count` symbols the value is.
    fn symbol(self, count: usize, input: &mut Decoder<'_, '_>) -> Result<usize>;

    /// Goes into a record that differs between the two schemas.
    fn steps(&self, input: &mut Decoder<'_, '_>) -> Result<Steps<'_>>;

    /// Reads a whole value: its branch, if it has one, and its body.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'de, M: Marker, T: DecodeAs<'de, M>>(self, input: &mut Decoder<'de, '_>) -> Result<T> {
        let mode = self.select::<M>(input)?;
        match mode.as_same_schema() {
            Some(same) => same.body(input),
            None => mode.body(input),
        }
    }

    /// As [`Self::read`], over an existing value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_into<'de, M: Marker, T: DecodeAs<'de, M>>(
        self,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let mode = self.select::<M>(input)?;
        match mode.as_same_schema() {
            Some(same) => same.body_into(value, input),
            None => mode.body_into(value, input),
        }
    }

    /// As [`Self::read`], but the code of a named type is inlined too.
    #[inline(always)]
    fn read_inlined<'de, M: Marker, T: DecodeAs<'de, M>>(
        self,
        input: &mut Decoder<'de, '_>,
    ) -> Result<T> {
        let mode = self.select::<M>(input)?;
        match mode.as_same_schema() {
            Some(same) => same.body(input),
            None => T::decode_as(mode, input),
        }
    }

    /// As [`Self::read_inlined`], over an existing value.
    #[inline(always)]
    fn read_inlined_into<'de, M: Marker, T: DecodeAs<'de, M>>(
        self,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let mode = self.select::<M>(input)?;
        match mode.as_same_schema() {
            Some(same) => same.body_into(value, input),
            None => value.decode_into(mode, input),
        }
    }

    /// Reads the body of a value that another holds.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn body<'de, M: Marker, T: DecodeAs<'de, M>>(self, input: &mut Decoder<'de, '_>) -> Result<T> {
        if M::OUT_OF_LINE {
            input.call_out_of_line(|input| decode_out_of_line(self, input))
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
        } else if M::OUT_OF_LINE {
            input.call_out_of_line(|input| decode_out_of_line_into(value, self, input))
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
fn decode_out_of_line<'de, M: Marker, T: DecodeAs<'de, M>>(
    mode: impl ReadMode,
    input: &mut Decoder<'de, '_>,
) -> Result<T> {
    input.check_stack()?;
    T::decode_as(mode, input)
}

#[inline]
fn decode_out_of_line_into<'de, M: Marker, T: DecodeAs<'de, M>>(
    value: &mut T,
    mode: impl ReadMode,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    input.check_stack()?;
    value.decode_into(mode, input)
}

/// The mode for a value whose writer's type is the reader's own.
#[derive(Clone, Copy)]
pub struct SameSchema {
    branch: usize,
}

impl SameSchema {
    pub(crate) const START: Self = Self { branch: 0 };
}

impl ReadMode for SameSchema {
    const SAME_SCHEMA: bool = true;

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
    fn as_same_schema(self) -> Option<SameSchema> {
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
        unreachable!("a record of the same schema has no steps")
    }
}

/// The mode for a value of another schema. It follows a plan, whose reader's schema is that of the
/// Rust type being read.
#[derive(Clone, Copy)]
pub(crate) struct Resolved<'p> {
    pub(crate) plan: &'p TypedPlan,
    pub(crate) defaults: &'static Defaults,
    pub(crate) step: &'p Step,
    pub(crate) branch: usize,
}

impl<'p> Resolved<'p> {
    #[inline(always)]
    pub(crate) fn at(self, step: &'p Step) -> Self {
        Self { step, branch: 0, ..self }
    }
}

impl ReadMode for Resolved<'_> {
    const SAME_SCHEMA: bool = false;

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
            return Ok(self.with_branch(SameSchema::START.select::<M>(input)?.branch));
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
    fn as_same_schema(self) -> Option<SameSchema> {
        matches!(self.step, Step::Same).then_some(SameSchema { branch: self.branch })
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
        let Step::Items { step, are_empty } = self.step else { plan_mismatch("an array or a map") };
        (self.at(step), *are_empty)
    }

    #[inline(always)]
    fn symbol(self, _: usize, input: &mut Decoder<'_, '_>) -> Result<usize> {
        let Step::Symbols(symbols) = self.step else { plan_mismatch("an enum") };
        let start = input.position();
        match &symbols[input.symbol_index(symbols.len())?] {
            Ok(symbol) => Ok(*symbol),
            Err(why) => Err(start.error(ErrorKind::Incompatible, why)),
        }
    }

    #[inline(always)]
    fn steps(&self, input: &mut Decoder<'_, '_>) -> Result<Steps<'_>> {
        let Step::Record(record) = self.step else { plan_mismatch("a record") };
        Steps::enter(self, &self.plan.records[*record], input)
    }
}

/// No input leads here: a plan has the shape of its reader's schema, which is the Rust type's.
#[cold]
fn plan_mismatch(wanted: &str) -> ! {
    unreachable!("the plan has no step for {wanted}")
}
