use super::{Plans, ResolveOptions};
use crate::codec::{Marker, ReadMode, Resolved, SameSchema, TypedPlan};
use crate::datum::{Input, Target, unless_failing};
use crate::defaults::Defaults;
use crate::wire::Decoder;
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

    /// Returns how to read a datum that has all of the writer's fields.
    #[inline(always)]
    pub(crate) fn mode(&self) -> RootMode<'_> {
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
            RootMode::SameSchema(plan) => {
                self.read_by(SameSchema::START, WithTail { target, plan }, input)
            }
            RootMode::Resolved(mode) => self.read_by(mode, target, input),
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
    fn mode_for<'p>(&self, plan: &'p TypedPlan) -> RootMode<'p> {
        if plan.starts_as_reader() {
            RootMode::SameSchema(plan)
        } else {
            RootMode::Resolved(Resolved {
                plan,
                defaults: self.defaults,
                step: &plan.root,
                branch: 0,
            })
        }
    }
}

/// How the value at the top of a datum is read.
pub(crate) enum RootMode<'p> {
    /// As the reader's own type, [`WithTail`].
    SameSchema(&'p TypedPlan),
    Resolved(Resolved<'p>),
}

/// Reads a target, and then skips any fields that the writer has added at the end of its record.
///
/// That is the commonest change of a schema, and it needs no more than this.
pub(crate) struct WithTail<'p, T> {
    pub(crate) target: T,
    pub(crate) plan: &'p TypedPlan,
}

impl<'de, T: Target<'de>> Target<'de> for WithTail<'_, T> {
    type Output = T::Output;
    const NAME: &'static str = T::NAME;

    #[inline(always)]
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<T::Output> {
        let value = self.target.read(mode, input)?;
        unless_failing(
            value,
            #[inline(always)]
            || self.plan.skip_tail(input),
        )
    }
}
