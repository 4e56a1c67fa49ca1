use avro_idl::resolve::plan::{Plan, Step};

use super::{Plans, ResolveOptions};
use crate::codec::{Marker, Plain, Planned, Route};
use crate::datum::Input;
use crate::defaults::Defaults;
use crate::wire::Decoder;
use crate::{Decode, Result, Schema, describe};

/// The plans for one marker, which every Rust type of that marker can be read by.
pub(crate) struct Resolution {
    plans: Plans,
    defaults: &'static Defaults,
}

impl Resolution {
    pub(crate) fn new<M: Marker>(writer: &Schema, options: ResolveOptions) -> Result<Self> {
        let reader = describe::cached::<M>()?;
        Ok(Self {
            plans: Plans::new(writer, &reader.schema, options)?,
            defaults: reader.defaults(),
        })
    }

    pub(crate) fn writer(&self) -> &Schema {
        &self.plans.full().writer
    }

    /// Reads the next datum of a stream. `T` must have the marker that this was made for.
    #[inline(always)]
    pub(crate) fn read<'de, T: Decode<'de>>(&self, input: &mut Decoder<'de, '_>) -> Result<T> {
        self.read_by(self.plans.full(), input)
    }

    /// As [`Self::read`], over an existing value.
    #[inline(always)]
    pub(crate) fn read_into<'de, T: Decode<'de>>(
        &self,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        self.read_into_by(self.plans.full(), value, input)
    }

    /// Reads a whole datum. `T` must have the marker that this was made for.
    #[inline(always)]
    pub(crate) fn decode<'de, T: Decode<'de>>(&self, input: Input<'de, '_>) -> Result<T> {
        let (plan, name) = (self.plans.for_datum(input, T::Marker::NAME)?, T::Marker::NAME);
        let ResolveOptions { ref limits, ignore_trailing_bytes, .. } = *self.plans.options();
        input.decode(
            name,
            limits,
            !ignore_trailing_bytes,
            #[inline(always)]
            |input| self.read_by(plan, input),
        )
    }

    /// As [`Self::decode`], over an existing value.
    #[inline(always)]
    pub(crate) fn decode_into<'de, T: Decode<'de>>(
        &self,
        value: &mut T,
        input: Input<'de, '_>,
    ) -> Result<()> {
        let (plan, name) = (self.plans.for_datum(input, T::Marker::NAME)?, T::Marker::NAME);
        let ResolveOptions { ref limits, ignore_trailing_bytes, .. } = *self.plans.options();
        input.decode(
            name,
            limits,
            !ignore_trailing_bytes,
            #[inline(always)]
            |input| self.read_into_by(plan, value, input),
        )
    }

    #[inline(always)]
    fn read_by<'de, T: Decode<'de>>(&self, plan: &Plan, input: &mut Decoder<'de, '_>) -> Result<T> {
        match plan.root {
            Step::Same => Plain::START.read(input),
            _ => input.apart(|input| self.route(plan).read(input)),
        }
    }

    #[inline(always)]
    fn read_into_by<'de, T: Decode<'de>>(
        &self,
        plan: &Plan,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        match plan.root {
            Step::Same => Plain::START.read_into(value, input),
            _ => input.apart(|input| self.route(plan).read_into(value, input)),
        }
    }

    #[inline(always)]
    fn route<'p>(&self, plan: &'p Plan) -> Planned<'p> {
        Planned { plan, defaults: self.defaults, step: &plan.root, branch: 0 }
    }
}
