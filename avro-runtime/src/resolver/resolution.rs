use avro_idl::resolve::plan::Step;

use super::{Plans, ResolveOptions};
use crate::codec::{Marker, ReadMode, Resolved, SameSchema, TypedPlan};
use crate::datum::{Input, Target};
use crate::defaults::Defaults;
use crate::{Result, Schema, describe};

/// The plans for one marker, which every Rust type of that marker can be read by.
pub(crate) struct Resolution {
    writer: Schema,
    plans: Plans<TypedPlan>,
    defaults: &'static Defaults,
}

impl Resolution {
    pub(crate) fn new<M: Marker>(writer: &Schema, options: ResolveOptions) -> Result<Self> {
        let reader = describe::cached::<M>()?;
        Ok(Self {
            writer: writer.clone(),
            plans: Plans::new(writer, &reader.reader_for(writer), options, TypedPlan::new)?,
            defaults: reader.defaults(),
        })
    }

    pub(crate) fn writer(&self) -> &Schema {
        &self.writer
    }

    pub(super) fn options(&self) -> &ResolveOptions {
        self.plans.options()
    }

    /// Returns the mode for a datum that has all of the writer's fields, unless the schemas agree.
    #[inline(always)]
    pub(crate) fn mode(&self) -> Option<Resolved<'_>> {
        self.mode_for(self.plans.full())
    }

    /// Reads a whole datum into a `target` of the marker that this was made for.
    #[inline(always)]
    pub(crate) fn read<'de, T: Target<'de>>(
        &self,
        target: T,
        input: Input<'de, '_>,
    ) -> Result<T::Output> {
        match self.mode_for(self.plans.for_datum(input, T::NAME)?) {
            None => self.read_by(SameSchema::START, target, input),
            Some(mode) => self.read_by(mode, target, input),
        }
    }

    /// A call for each mode, so that both fill one return slot. Inlined, their results would be
    /// merged by copies that stall on the fields just stored.
    #[inline(never)]
    fn read_by<'de, T: Target<'de>>(
        &self,
        mode: impl ReadMode,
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
                target.read(mode, input)
            },
        )
    }

    #[inline(always)]
    fn mode_for<'p>(&self, plan: &'p TypedPlan) -> Option<Resolved<'p>> {
        let mode = Resolved { plan, defaults: self.defaults, step: &plan.root, branch: 0 };
        (!matches!(plan.root, Step::Same)).then_some(mode)
    }
}
