use avro_idl::resolve::plan::Step;

use super::{Plans, ResolveOptions};
use crate::codec::{Marker, Plain, Planned, Route, TypedPlan};
use crate::datum::{Input, Target};
use crate::defaults::Defaults;
use crate::{Result, Schema, describe};

/// The plans for one marker, which every Rust type of that marker can be read by.
pub(crate) struct Resolution {
    plans: Plans<TypedPlan>,
    defaults: &'static Defaults,
}

impl Resolution {
    pub(crate) fn new<M: Marker>(writer: &Schema, options: ResolveOptions) -> Result<Self> {
        let reader = describe::cached::<M>()?;
        Ok(Self {
            plans: Plans::new(writer, &reader.reader_for(writer), options, TypedPlan::new)?,
            defaults: reader.defaults(),
        })
    }

    pub(crate) fn writer(&self) -> &Schema {
        &self.plans.plan().writer
    }

    /// The route to a datum that has all of the writer's fields, unless that is the plain one.
    #[inline(always)]
    pub(crate) fn route(&self) -> Option<Planned<'_>> {
        self.route_by(self.plans.full())
    }

    /// Reads a whole datum into a `target` of the marker that this was made for.
    #[inline(always)]
    pub(crate) fn read<'de, T: Target<'de>>(
        &self,
        target: T,
        input: Input<'de, '_>,
    ) -> Result<T::Output> {
        match self.route_by(self.plans.for_datum(input, T::NAME)?) {
            None => self.read_by(Plain::START, target, input),
            Some(route) => self.read_by(route, target, input),
        }
    }

    /// A call for each route, so that both fill one return slot. Inlined, their results would be
    /// merged by copies that stall on the fields just stored.
    #[inline(never)]
    fn read_by<'de, T: Target<'de>>(
        &self,
        route: impl Route,
        target: T,
        input: Input<'de, '_>,
    ) -> Result<T::Output> {
        let options = self.plans.options();
        input.decode(
            T::NAME,
            &options.limits,
            !options.ignore_trailing_bytes,
            #[inline(always)]
            |input| {
                input.set_lossy(options.lossy_utf8);
                target.read(route, input)
            },
        )
    }

    #[inline(always)]
    fn route_by<'p>(&self, plan: &'p TypedPlan) -> Option<Planned<'p>> {
        let route = Planned { plan, defaults: self.defaults, step: &plan.root, branch: 0 };
        (!matches!(plan.root, Step::Same)).then_some(route)
    }
}
