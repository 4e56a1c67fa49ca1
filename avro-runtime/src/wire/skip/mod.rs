//! Moving past values that nobody wants, without allocating.
//!
//! A skipped value's structure is checked, but not the UTF-8 of its strings, its logical type, or
//! the items of a block that gives its size.

mod compile;

pub(crate) use compile::SkipperBuilder;

use super::{Decoder, QuickStep, varint};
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
    steps: Box<[QuickStep]>,
    /// For each op, the name of its field. It is empty if the run is a single value.
    names: Box<[Box<str>]>,
    /// Set if the run is a whole record, which counts against the limits.
    record: Option<Record>,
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
    #[inline(always)]
    pub(crate) fn skip(&self, run: RunId, input: &mut Decoder<'_, '_>) -> Result<()> {
        self.repeat(self.run(run), 1, input).map_err(|(error, _)| error)
    }

    #[inline(always)]
    fn run(&self, id: RunId) -> &Run {
        &self.runs[id.0 as usize]
    }

    /// Skips a run `times` times. An error comes with the number of times that it was skipped.
    #[inline(never)]
    fn repeat(
        &self,
        run: &Run,
        times: usize,
        input: &mut Decoder<'_, '_>,
    ) -> Result<(), (Error, usize)> {
        // A record that takes bytes counts only as a level, so its items share one entry.
        let (entries, times_each) =
            if run.record.is_some_and(|record| record.is_empty) { (times, 1) } else { (1, times) };
        for entry in 0..entries {
            if let Some(Record { is_empty, field_count }) = run.record {
                input.enter_record(is_empty, field_count).map_err(|error| (error, entry))?;
            }
            let mut rest = input.rest();
            for done in 0..times_each {
                for (at, step) in run.steps.iter().enumerate() {
                    if step.read(&mut rest, |_| ()).is_none() {
                        input.set_rest(rest);
                        self.op(&run.ops[at], input)
                            .map_err(|error| (run.blame(error, at), entry + done))?;
                        rest = input.rest();
                    }
                }
            }
            input.set_rest(rest);
            if run.record.is_some() {
                input.leave();
            }
        }
        Ok(())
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
                    self.blocks(self.run(items), matches!(code, Code::Map(_)), input)
                }
                Code::Union(ref branches) => {
                    code = &branches[input.branch_index(branches.len())?];
                    continue;
                }
            };
        }
    }

    #[inline(always)]
    fn blocks(&self, items: &Run, have_keys: bool, input: &mut Decoder<'_, '_>) -> Result<()> {
        let width = items.width().filter(|_| !have_keys);
        let are_empty = width == Some(0) || !have_keys && items.record.is_some_and(|r| r.is_empty);
        input.enter()?;
        let mut before = 0;
        while let (count @ 1.., size) = input.block(are_empty)? {
            let size = size.or_else(|| count.checked_mul(width?));
            if size.map_or(Ok(false), |size| input.jump(size))? {
                // The block's size was enough to find its end.
            } else if have_keys {
                for index in before..before + count {
                    input.bytes()?;
                    self.repeat(items, 1, input).map_err(|(error, _)| error.in_item(index))?;
                }
            } else if !items.skip_varints(count, input) {
                let skipped = self.repeat(items, count, input);
                skipped.map_err(|(error, done)| error.in_item(before + done))?;
            }
            before += count;
        }
        input.leave();
        Ok(())
    }
}

impl Run {
    /// How many bytes the run takes, if it is a single value of one size.
    #[inline(always)]
    fn width(&self) -> Option<usize> {
        match (&*self.ops, self.record) {
            (&[Op { null_branch: None, code: Code::Fixed(len) }], None) => Some(len),
            _ => None,
        }
    }

    /// Skips the run `times` times by counting the ends of varints, if that can be done. If not,
    /// nothing is read, and going one by one finds any fault.
    #[inline(always)]
    fn skip_varints(&self, times: usize, input: &mut Decoder<'_, '_>) -> bool {
        let Some(has_ints) = self.only_varints else { return false };
        if self.record.is_some() && !input.can_enter() {
            return false;
        }
        let len = varint::span(input.rest(), times.saturating_mul(self.ops.len()), has_ints);
        len.map(|len| input.advance(len)).is_some()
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
