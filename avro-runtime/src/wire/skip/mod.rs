//! Moving past values that nobody wants, without allocating.
//!
//! A skipped value's structure is checked, but not the UTF-8 of its strings, its logical type, or
//! the items of a block that gives its size.

mod compile;
mod step;

pub(crate) use compile::SkipperBuilder;

use std::ops::Range;

use self::step::SkipStep;
use super::{Decoder, QuickKind, QuickStep, varint};
use crate::{Error, Result};

/// The compiled steps that skip some types of one schema.
#[derive(Default)]
pub(crate) struct Skipper {
    runs: Vec<Run>,
}

/// Which of a [`Skipper`]'s runs to skip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunId(u32);

/// Values that follow one another: a record's fields, some of them, or a single value.
#[derive(Default)]
struct Run {
    ops: Box<[Op]>,
    /// For each op, its short way.
    steps: Box<[SkipStep]>,
    /// For each op, the name of its field. It is empty if the run is a single value.
    names: Box<[Box<str>]>,
    /// Set if the run is a whole record, which counts against the limits.
    record: Option<Record>,
    /// Whether the run takes no bytes.
    is_empty: bool,
    /// How many bytes the run takes, if it is a single value of one size.
    width: Option<usize>,
    /// Whether it takes bytes, and each op has a short way.
    is_flat: bool,
    /// Set if the run is nothing but ints and longs: whether some of them are ints.
    only_varints: Option<bool>,
}

#[derive(Clone, Copy)]
struct Record {
    is_empty: bool,
    field_count: usize,
}

struct Op {
    /// If the value is a union of null and the type in `code`, which branch the null is.
    null_branch: Option<u8>,
    code: Code,
}

#[repr(u8)] // A tag of its own is quicker to test than a niche.
enum Code {
    Boolean,
    Int,
    Long,
    /// A length, and that many bytes.
    Sized,
    /// So many bytes: a null, a float, a double or a fixed.
    Fixed(usize),
    /// An enum of so many symbols.
    Symbol(usize),
    Record(RunId),
    Array(RunId),
    Map(RunId),
    Union(Box<[Code]>),
}

impl Skipper {
    /// Moves `input` past the values of a run.
    #[inline(never)]
    pub(crate) fn skip(&self, run: RunId, input: &mut Decoder<'_, '_>) -> Result<()> {
        let run = self.run(run);
        if let Some(Record { is_empty, field_count }) = run.record {
            input.enter_record(is_empty, field_count)?;
        }
        self.once(run, input)?;
        if run.record.is_some() {
            input.leave();
        }
        Ok(())
    }

    /// Returns the bytes after a run of fields that hold no others, unless the decoder must look at
    /// one of them. Unlike [`Self::skip`], this call needs no copy of the decoder.
    #[inline(never)]
    pub(crate) fn after_flat_fields<'de>(&self, run: RunId, rest: &'de [u8]) -> Option<&'de [u8]> {
        let (run, mut rest) = (self.run(run), rest);
        if !run.is_flat {
            return None;
        }
        run.skip_flat(1, &mut rest)?;
        Some(rest)
    }

    /// As [`Self::skip`], inlined, for a run of some of a record's fields.
    #[inline(always)]
    pub(crate) fn skip_fields(&self, run: RunId, input: &mut Decoder<'_, '_>) -> Result<()> {
        self.once(self.run(run), input)
    }

    /// Runs the ops of a run. It is left to the caller to enter a record.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn once(&self, run: &Run, input: &mut Decoder<'_, '_>) -> Result<()> {
        let (mut steps, mut rest) = (run.steps.iter(), input.rest());
        while let Some(step) = steps.next() {
            rest = match step.skip(rest) {
                Some(rest) => rest,
                None => {
                    input.set_rest(rest);
                    self.op_at(run, run.steps.len() - steps.len() - 1, input)?;
                    input.rest()
                }
            };
        }
        input.set_rest(rest);
        Ok(())
    }

    #[inline(never)]
    fn op_at(&self, run: &Run, at: usize, input: &mut Decoder<'_, '_>) -> Result<()> {
        let op = &run.ops[at];
        if let Code::Array(items) = op.code
            && let items = self.run(items)
            && items.is_flat
            && input.allows(2, 0)
            && let step = QuickStep::new(QuickKind::Other, op.null_branch)
            && let Some((_, rest)) =
                step.read_array(input.rest(), |count, rest| items.skip_flat(count, rest))
        {
            input.set_rest(rest);
            return Ok(());
        }
        match *op {
            Op { null_branch: None, code: Code::Record(record) } => self.skip(record, input),
            _ => self.op(op, input),
        }
        .map_err(|error| run.blame(error, at))
    }

    #[inline(always)]
    fn run(&self, id: RunId) -> &Run {
        &self.runs[id.0 as usize]
    }

    #[inline(never)]
    fn op(&self, op: &Op, input: &mut Decoder<'_, '_>) -> Result<()> {
        if let Some(null) = op.null_branch
            && input.branch_index(2)? == usize::from(null)
        {
            return Ok(());
        }
        let mut code = &op.code;
        loop {
            return match *code {
                Code::Boolean => input.boolean().map(drop),
                Code::Int => input.int().map(drop),
                Code::Long => input.long().map(drop),
                Code::Sized => input.bytes().map(drop),
                Code::Fixed(len) => input.take(len).map(drop),
                Code::Symbol(count) => input.symbol_index(count).map(drop),
                Code::Record(run) => self.skip(run, input),
                Code::Array(items) | Code::Map(items) => {
                    self.blocks(items, matches!(code, Code::Map(_)), input)
                }
                Code::Union(ref branches) => {
                    code = &branches[input.branch_index(branches.len())?];
                    continue;
                }
            };
        }
    }

    #[inline(always)]
    fn blocks(&self, id: RunId, have_keys: bool, input: &mut Decoder<'_, '_>) -> Result<()> {
        let items = self.run(id);
        input.enter()?;
        let mut before = 0;
        while let (count @ 1.., size) = input.block(!have_keys && items.is_empty)? {
            let size = size.or_else(|| count.checked_mul(items.width.filter(|_| !have_keys)?));
            if !size.map_or(Ok(false), |size| input.jump(size))? {
                self.one_by_one(id, have_keys, before..before + count, input)?;
            }
            before += count;
        }
        input.leave();
        Ok(())
    }

    #[inline(never)]
    fn one_by_one(
        &self,
        items: RunId,
        have_keys: bool,
        positions: Range<usize>,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        for position in positions {
            if have_keys {
                input.bytes()?;
            }
            self.skip(items, input).map_err(|error| error.in_item(position))?;
        }
        Ok(())
    }
}

impl Run {
    /// Moves `rest` past a flat run, `times` times. If that fails, going one by one finds the fault.
    #[inline(always)]
    fn skip_flat(&self, times: usize, rest: &mut &[u8]) -> Option<()> {
        /// For fewer varints than this, counting their ends saves nothing.
        const MANY: usize = 12;
        let count = times.checked_mul(self.steps.len()).filter(|&count| count <= rest.len())?;
        let len = match (self.width, self.only_varints) {
            (Some(width), _) => times.checked_mul(width),
            (_, Some(has_ints)) if count >= MANY => varint::span(rest, count, has_ints),
            _ => None,
        };
        if let Some(len) = len {
            *rest = rest.get(len..)?;
            return Some(());
        }
        for _ in 0..times {
            for step in &self.steps {
                *rest = step.skip(rest)?;
            }
        }
        Some(())
    }

    /// Adds the name of the field whose op, at position `at`, has failed.
    #[cold]
    fn blame(&self, error: Error, at: usize) -> Error {
        match self.names.get(at) {
            Some(name) => error.in_field(name),
            None => error,
        }
    }
}
