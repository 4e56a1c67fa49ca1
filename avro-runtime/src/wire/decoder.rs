use std::borrow::Cow;

use bytes::Bytes;

use super::stack::StackBudget;
use super::{FREE_EMPTY_FIELDS, Parts, Position, fault, raw, varint};
use crate::Limits;
use crate::error::{Error, Limit, Result};

/// The tail of input that is short or in segments. No varint ends in it, so the slow path is taken.
const NO_TAIL: &[u8; 8] = &varint::MORE.to_le_bytes();

/// Reads primitives from input that lives for `'de`, and keeps what is left of the limits.
#[derive(Clone, Copy)]
pub struct Decoder<'de, 'i> {
    rest: &'de [u8],
    /// The last eight bytes of the input, so that a varint near the end is read as a word too.
    tail: &'de [u8; 8],
    memory: usize,
    nesting: usize,
    empty_items: usize,
    free_empty_fields: u32,
    is_lossy: bool,
    stack: StackBudget,
    parts: Option<&'i Parts<'de, 'i>>,
}

impl<'de, 'i> Decoder<'de, 'i> {
    #[inline(always)]
    pub(crate) fn new(input: &'de [u8], limits: &Limits) -> Self {
        let Limits { nesting, empty_items, datum_memory: memory, .. } = *limits;
        let tail = input.last_chunk().unwrap_or(NO_TAIL);
        Self {
            rest: input,
            tail,
            memory,
            nesting,
            empty_items,
            free_empty_fields: FREE_EMPTY_FIELDS,
            is_lossy: false,
            stack: StackBudget::new(limits),
            parts: None,
        }
    }

    /// Sets whether [`Self::text`] replaces what is not UTF-8.
    #[inline(always)]
    pub(crate) fn set_lossy(&mut self, is_lossy: bool) {
        self.is_lossy = is_lossy;
    }

    /// Takes payloads from `parts` when the input runs short, and shares their buffers.
    #[inline(always)]
    pub(crate) fn with_parts(self, parts: &'i Parts<'de, 'i>) -> Self {
        let tail = if parts.later() == 0 { self.tail } else { NO_TAIL };
        Self { parts: Some(parts), tail, ..self }
    }

    /// Runs `read` on other bytes, under what is left of this decoder's limits.
    #[inline(always)]
    pub fn with_input<'other, T>(
        &mut self,
        input: &'other [u8],
        read: impl FnOnce(&mut Decoder<'other, '_>) -> Result<T>,
    ) -> Result<T> {
        let tail = input.last_chunk().unwrap_or(NO_TAIL);
        let Self { memory, nesting, empty_items, free_empty_fields, is_lossy, stack, .. } = *self;
        let mut other = Decoder {
            rest: input,
            tail,
            memory,
            nesting,
            empty_items,
            free_empty_fields,
            is_lossy,
            stack,
            parts: None,
        };
        let value = read(&mut other).map_err(Error::unplaced)?;
        (self.empty_items, self.memory) = (other.empty_items, other.memory);
        self.free_empty_fields = other.free_empty_fields;
        Ok(value)
    }

    /// Goes on with other bytes until [`Self::resume`] is given what this returns.
    #[cfg(feature = "serde")]
    #[inline]
    pub(crate) fn suspend(&mut self, input: &'de [u8]) -> Self {
        let tail = input.last_chunk().unwrap_or(NO_TAIL);
        std::mem::replace(self, Self { rest: input, tail, parts: None, ..*self })
    }

    #[cfg(feature = "serde")]
    #[inline]
    pub(crate) fn resume(&mut self, Self { rest, tail, parts, .. }: Self) {
        *self = Self { rest, tail, parts, ..*self };
    }

    /// Runs `read`, which may be a real call, on a copy. This decoder's address is then never
    /// taken, so it can stay in registers.
    #[inline(always)]
    pub(crate) fn call_out_of_line<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        // Copied as a whole, it would take wide loads, which stall on fields that were just stored.
        let mut copy = Self { rest: &[], ..*self };
        copy.rest = self.rest;
        let result = read(&mut copy);
        (self.rest, self.memory, self.empty_items) = (copy.rest, copy.memory, copy.empty_items);
        self.free_empty_fields = copy.free_empty_fields;
        result
    }

    /// Runs `read`, which is inlined, in a function that was called with this decoder's address.
    /// It gets a copy, which can stay in registers.
    #[inline(always)]
    pub(crate) fn in_registers<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.call_out_of_line(read)
    }

    /// Fails if the stack has no room for the code of one more nested Rust type.
    #[inline(always)]
    pub(crate) fn check_stack(&mut self) -> Result<()> {
        if self.stack.allows_call() { Ok(()) } else { Err(fault::stack(self.rest.len())) }
    }

    /// What is left of the current segment.
    #[inline(always)]
    pub fn rest(&self) -> &'de [u8] {
        self.rest
    }

    /// How many more items that take no bytes are allowed: a budget that a file's block shares.
    #[inline(always)]
    pub(crate) fn empty_items(&mut self) -> &mut usize {
        &mut self.empty_items
    }

    #[inline(always)]
    pub fn position(&self) -> Position {
        Position(self.rest.len())
    }

    /// Fails if any input is left.
    #[inline(always)]
    pub(crate) fn finish(&self) -> Result<()> {
        if !self.rest.is_empty() {
            return Err(fault::leftover(self.rest.len()));
        }
        self.parts.map_or(Ok(()), Parts::finish)
    }

    /// Goes into a record, an array or a map.
    #[inline(always)]
    pub(crate) fn enter(&mut self) -> Result<()> {
        spend(&mut self.nesting, 1, Limit::Nesting, self.rest.len())
    }

    /// How many more levels, and bytes of memory, the limits allow.
    #[inline(always)]
    pub(super) fn left(&self) -> (usize, usize) {
        (self.nesting, self.memory)
    }

    /// Comes out of a record, an array or a map.
    #[inline(always)]
    pub fn leave(&mut self) {
        self.nesting += 1;
    }

    /// Goes into a record. If it takes no bytes, nothing else bounds the work that its fields take.
    #[inline(always)]
    pub fn enter_record(&mut self, are_empty: bool, count: usize) -> Result<()> {
        if are_empty {
            let count = super::spend_free_fields(&mut self.free_empty_fields, count);
            spend(&mut self.empty_items, count, Limit::EmptyItems, self.rest.len())?;
        }
        self.enter()
    }

    /// Accounts for `count` items of an array that take no bytes.
    #[inline(always)]
    pub(super) fn count_empty(&mut self, count: usize) -> Result<()> {
        self.free_empty_fields = super::add_free_fields(self.free_empty_fields, count);
        spend(&mut self.empty_items, count, Limit::EmptyItems, self.rest.len())
    }

    /// Accounts for `count` values of `T` that are about to be allocated.
    #[inline(always)]
    pub fn allocate<T>(&mut self, count: usize) -> Result<()> {
        let size = count.saturating_mul(size_of::<T>());
        spend(&mut self.memory, size, Limit::DatumMemory, self.rest.len())
    }

    /// The next `len` bytes of the current segment.
    #[inline(always)]
    pub(crate) fn take(&mut self, len: usize) -> Result<&'de [u8]> {
        let Some((taken, rest)) = self.rest.split_at_checked(len) else {
            return Err(fault::truncated(self.rest.len(), len as u64));
        };
        self.rest = rest;
        Ok(taken)
    }

    #[inline(always)]
    pub(crate) fn fixed<const N: usize>(&mut self) -> Result<&'de [u8; N]> {
        let Some((taken, rest)) = self.rest.split_first_chunk() else {
            return Err(fault::truncated(self.rest.len(), N as u64));
        };
        self.rest = rest;
        Ok(taken)
    }

    /// Moves to `rest`, which is the end of [`Self::rest`].
    #[inline(always)]
    pub fn set_rest(&mut self, rest: &'de [u8]) {
        self.rest = rest;
    }

    /// Moves past `len` bytes of [`Self::rest`].
    #[inline(always)]
    pub(super) fn advance(&mut self, len: usize) {
        self.rest = &self.rest[len..];
    }

    #[inline(always)]
    pub(super) fn consume<T>(&mut self, (value, len): (T, usize)) -> Result<T> {
        self.take(len).map(|_| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn varint(&mut self) -> Result<u64> {
        let word = match self.rest.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            // If one of the zeros that come in ends the varint, its length is found to be too long.
            None => u64::from_le_bytes(*self.tail).wrapping_shr(64 - 8 * self.rest.len() as u32),
        };
        if let Some((bits, len)) = varint::from_word(word)
            && let Some(rest) = self.rest.get(len..)
        {
            self.rest = rest;
            return Ok(bits);
        }
        self.consume(fault::varint(self.rest)?)
    }

    #[inline(always)]
    pub(crate) fn boolean(&mut self) -> Result<bool> {
        match *self.fixed()? {
            [byte @ (0 | 1)] => Ok(byte == 1),
            [byte] => Err(fault::boolean(self.rest.len() + 1, byte)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn int(&mut self) -> Result<i32> {
        let remaining = self.rest.len();
        match self.varint()? {
            bits @ ..=0xFFFF_FFFF => Ok(varint::unzigzag(bits) as i32),
            bits => Err(fault::int_overflow(remaining, bits)),
        }
    }

    #[inline(always)]
    pub(crate) fn long(&mut self) -> Result<i64> {
        Ok(varint::unzigzag(self.varint()?))
    }

    #[inline(always)]
    pub(crate) fn float(&mut self) -> Result<f32> {
        Ok(f32::from_le_bytes(*self.fixed()?))
    }

    #[inline(always)]
    pub(crate) fn double(&mut self) -> Result<f64> {
        Ok(f64::from_le_bytes(*self.fixed()?))
    }

    /// Which of a union's `count` branches follows.
    #[inline(always)]
    pub(crate) fn branch_index(&mut self, count: usize) -> Result<usize> {
        self.index(count, "branch")
    }

    /// One of an enum's `count` symbols.
    #[inline(always)]
    pub(crate) fn symbol_index(&mut self, count: usize) -> Result<usize> {
        self.index(count, "symbol")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index(&mut self, count: usize, what: &'static str) -> Result<usize> {
        // The rotation turns the sign and the continuation bit into values of 64 or more.
        if let Some((first, rest)) = self.rest.split_first()
            && let index = usize::from(first.rotate_right(1))
            && index < count.min(64)
        {
            self.rest = rest;
            return Ok(index);
        }
        // The `min` tells the optimizer what the call has checked.
        Ok(self.consume(fault::index(self.rest, count, what)?)?.min(count.wrapping_sub(1)))
    }

    /// A number that is not negative and, as most lengths and counts are, in one or two bytes.
    #[inline(always)]
    pub(super) fn small(&mut self) -> Option<usize> {
        let (bits, rest) = match *self.rest {
            [low, ref rest @ ..] if low & 0x81 == 0 => (usize::from(low), rest),
            [low, high @ ..0x80, ref rest @ ..] if low & 0x81 == 0x80 => {
                (usize::from(low & 0x7F) | usize::from(high) << 7, rest)
            }
            _ => return None,
        };
        self.rest = rest;
        Some(bits / 2)
    }

    /// A length, and that many bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bytes(&mut self) -> Result<&'de [u8]> {
        let len = match self.small() {
            Some(len) => len,
            None => self.consume(fault::length(self.rest)?)?,
        };
        let bytes;
        (bytes, self.rest) = match (self.rest.split_at_checked(len), self.parts) {
            (Some(split), _) => split,
            (None, Some(parts)) => parts.payload(self.rest, len)?,
            (None, None) => return Err(fault::truncated(self.rest.len(), len as u64)),
        };
        Ok(bytes)
    }

    /// As [`Self::bytes`], with no copy if the input is a shared buffer.
    #[inline]
    pub(crate) fn shared_bytes(&mut self) -> Result<Bytes> {
        let bytes = self.bytes()?;
        match self.parts.and_then(|parts| parts.share(bytes)) {
            Some(shared) => Ok(shared),
            None => self.allocate::<u8>(bytes.len()).map(|()| Bytes::copy_from_slice(bytes)),
        }
    }

    /// A string that must be borrowed, and so must be UTF-8 even if the decoder is lossy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn str(&mut self) -> Result<&'de str> {
        let bytes = self.bytes()?;
        raw::utf8(bytes).ok_or_else(|| fault::utf8(bytes, self.rest.len(), self.is_lossy))
    }

    /// A string. It is owned only if the decoder is lossy and the bytes are not UTF-8.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn text(&mut self) -> Result<Cow<'de, str>> {
        let bytes = self.bytes()?;
        match raw::utf8(bytes) {
            Some(text) => Ok(Cow::Borrowed(text)),
            None => self.replace_invalid(bytes).map(Cow::Owned),
        }
    }

    /// As `text`, but leaves it to the caller to replace what is not UTF-8.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn str_or_invalid(&mut self) -> Result<Result<&'de str, &'de [u8]>> {
        let bytes = self.bytes()?;
        self.check_utf8(bytes)
    }

    /// The second half of [`Self::str_or_invalid`], for `bytes` that were just read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_utf8<'b>(&mut self, bytes: &'b [u8]) -> Result<Result<&'b str, &'b [u8]>> {
        match raw::utf8(bytes) {
            Some(text) => Ok(Ok(text)),
            None => self.replace_invalid(bytes).map(|_| Err(bytes)),
        }
    }

    /// A string in memory of its own, which is accounted for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string(&mut self) -> Result<String> {
        let bytes = self.bytes()?;
        match raw::utf8(bytes) {
            Some(text) => self.allocate::<u8>(text.len()).map(|()| raw::owned(text)),
            None => self.replace_invalid(bytes),
        }
    }

    /// As [`Self::string`], into the memory that `string` has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string_into(&mut self, string: &mut String) -> Result<()> {
        let bytes = self.bytes()?;
        match raw::utf8(bytes) {
            Some(text) => self.allocate::<u8>(text.len()).map(|()| raw::assign(string, text)),
            None => self.replace_invalid(bytes).map(|text| *string = text),
        }
    }

    /// The text for the `bytes` that were just read, which are not UTF-8.
    #[inline(always)]
    fn replace_invalid(&mut self, bytes: &[u8]) -> Result<String> {
        let text = fault::lossy_text(bytes, self.rest.len(), self.is_lossy, self.memory)?;
        self.allocate::<u8>(text.len()).map(|()| text)
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.remaining() == 0
    }

    /// What is left of all segments.
    #[inline(always)]
    pub(super) fn remaining(&self) -> usize {
        self.rest.len() + self.parts.map_or(0, Parts::later)
    }
}

#[inline(always)]
fn spend(budget: &mut usize, amount: usize, limit: Limit, remaining: usize) -> Result<()> {
    *budget = budget.checked_sub(amount).ok_or_else(|| fault::past_limit(remaining, limit))?;
    Ok(())
}
