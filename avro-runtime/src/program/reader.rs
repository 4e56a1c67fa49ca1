//! A program together with the options that it runs under.

use std::sync::Arc;

use super::Program;
use crate::datum::Input;
use crate::record::{Datum, WholeDatum};
use crate::resolver::Plans;
use crate::wire::Decoder;
use crate::{Limits, ResolveOptions, Result, Schema};

/// What every reader with a run-time schema holds. It is cheap to clone.
#[derive(Clone)]
pub struct ProgramReader {
    /// The reader's schema.
    schema: Schema,
    options: ResolveOptions,
    /// For a datum that has all of the writer's fields.
    program: Arc<Program>,
    /// Set if the schemas had to be resolved.
    plans: Option<Arc<Plans<Arc<Program>>>>,
}

impl ProgramReader {
    /// Reads data as the `schema` that it was written with. Of the options, only those that are
    /// not about resolution apply.
    pub fn new(schema: &Schema, options: ResolveOptions) -> Self {
        let program = Arc::clone(Program::of(schema));
        Self { schema: schema.clone(), options, program, plans: None }
    }

    /// As [`Self::new`], with all of the options.
    pub(crate) fn as_written(schema: &Schema, options: ResolveOptions) -> Result<Self> {
        match options.default_missing_tail {
            true => Self::resolving(schema, schema, options),
            false => Ok(Self::new(schema, options)),
        }
    }

    pub fn resolving(writer: &Schema, reader: &Schema, options: ResolveOptions) -> Result<Self> {
        let plans = Plans::new(writer, reader, options, |plan| Arc::new(Program::resolved(plan)))?;
        let program = Arc::clone(plans.full());
        Ok(Self { schema: reader.clone(), options, program, plans: Some(Arc::new(plans)) })
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    pub fn limits(&self) -> &Limits {
        &self.options.limits
    }

    /// What the path in an error starts with.
    #[inline(always)]
    pub(crate) fn name(&self) -> &str {
        &self.program.layout.root_name
    }

    /// Calls `read` for a datum of a file or a message, and completes its error.
    #[inline(always)]
    pub fn read<'de, T>(
        &self,
        datum: impl Datum<'de>,
        read: impl FnOnce(&Program, &mut Decoder<'de, '_>) -> Result<T>,
    ) -> Result<T> {
        let program = match (&self.plans, datum.whole()) {
            (Some(plans), Some(bytes)) => plans.for_datum(Input::Slice(bytes), self.name())?,
            _ => &self.program,
        };
        datum.decode(
            self.name(),
            #[inline(always)]
            |input| {
                self.start(input);
                read(program, input)
            },
        )
    }

    /// As [`Self::read`], for a datum that is all of `bytes`.
    #[inline]
    pub(crate) fn whole<'de, T>(
        &self,
        bytes: &'de [u8],
        read: impl FnOnce(&Program, &mut Decoder<'de, '_>) -> Result<T>,
    ) -> Result<T> {
        self.read(WholeDatum { input: Input::Slice(bytes), options: &self.options }, read)
    }

    /// As [`Self::whole`], for the datum that `bytes` start with. Also gives the bytes after it.
    pub(crate) fn prefix<'a, T>(
        &self,
        bytes: &'a [u8],
        read: impl FnOnce(&Program, &mut Decoder<'a, '_>) -> Result<T>,
    ) -> Result<(T, &'a [u8])> {
        Input::Slice(bytes).decode(self.name(), self.limits(), false, |input| {
            let value = read(self.start(input), input)?;
            Ok((value, input.rest()))
        })
    }

    /// Sets up `input`, whose next datum nothing marks the end of, and gives the program for it.
    /// The caller completes an error.
    #[inline(always)]
    pub(crate) fn start(&self, input: &mut Decoder<'_, '_>) -> &Program {
        // A file or a message decoder may have made it lossy already.
        if self.options.lossy_utf8 {
            input.set_lossy(true);
        }
        &self.program
    }
}
