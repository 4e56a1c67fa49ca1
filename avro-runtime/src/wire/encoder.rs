use std::fmt::Display;

use super::raw::{Cursor, Integer};
use super::stack::StackBudget;
use super::{FREE_EMPTY_FIELDS, bulk, unlikely, varint};
use crate::Limits;
use crate::error::{Error, ErrorKind, Limit, Result};

/// The payloads that went out of band, each with its place in the buffer.
pub(crate) type Payloads<'v> = Vec<(usize, &'v [u8])>;

/// Takes payloads out of band.
struct Diverter<'v, 'b> {
    is_wanted: &'b mut dyn FnMut(&[u8]) -> bool,
    payloads: Payloads<'v>,
}

impl<'v> Diverter<'v, '_> {
    #[cold]
    #[inline(never)]
    fn takes(&mut self, place: usize, payload: &'v [u8]) -> bool {
        let is_taken = !payload.is_empty() && (self.is_wanted)(payload);
        self.payloads.extend(is_taken.then_some((place, payload)));
        is_taken
    }
}

/// Appends primitives to a buffer, for a value that lives for `'v`.
///
/// It applies the decoder's limits on nesting and on empty items, so that what is written can be
/// read back.
pub struct Encoder<'v, 'b> {
    cursor: Cursor<'b>,
    nesting: usize,
    empty_items: usize,
    free_empty_fields: u32,
    stack: StackBudget,
    diverter: Option<Box<Diverter<'v, 'b>>>,
}

impl<'v, 'b> Encoder<'v, 'b> {
    #[inline(always)]
    pub(crate) fn new(buffer: &'b mut Vec<u8>, limits: &Limits) -> Self {
        let Limits { nesting, empty_items, .. } = *limits;
        let (free_empty_fields, stack) = (FREE_EMPTY_FIELDS, StackBudget::new(limits));
        let cursor = Cursor::new(buffer);
        Self { cursor, nesting, empty_items, free_empty_fields, stack, diverter: None }
    }

    /// Leaves out each payload that `is_wanted` out of band.
    #[inline(always)]
    pub(crate) fn diverting(self, is_wanted: &'b mut dyn FnMut(&[u8]) -> bool) -> Self {
        Self { diverter: Some(Box::new(Diverter { is_wanted, payloads: Vec::new() })), ..self }
    }

    /// Makes what was written a part of the buffer. Without this call the buffer stays as it was.
    #[inline(always)]
    pub(crate) fn commit(self) -> Payloads<'v> {
        self.cursor.commit();
        self.diverter.map_or(Vec::new(), |diverter| diverter.payloads)
    }

    /// Runs `write`, which may be a real call, on a copy. This encoder's address is then never
    /// taken, so it can stay in registers.
    #[inline(always)]
    pub fn call_out_of_line<T>(&mut self, write: impl FnOnce(&mut Encoder<'v, '_>) -> T) -> T {
        let mut copy =
            Self { cursor: self.cursor.detach(), diverter: self.diverter.take(), ..*self };
        let result = write(&mut copy);
        (self.cursor, self.empty_items) = (copy.cursor, copy.empty_items);
        (self.diverter, self.free_empty_fields) = (copy.diverter, copy.free_empty_fields);
        result
    }

    /// Runs `write`, which is inlined, in a function that was called with this encoder's address.
    /// It gets a copy, which can stay in registers.
    #[inline(always)]
    pub fn in_registers<T>(&mut self, write: impl FnOnce(&mut Encoder<'v, '_>) -> T) -> T {
        self.call_out_of_line(write)
    }

    /// Fails if the stack has no room for the code of one more nested Rust type.
    #[inline(always)]
    pub(crate) fn check_stack(&mut self) -> Result<()> {
        if self.stack.allows_call() { Ok(()) } else { Err(Error::out_of_stack()) }
    }

    /// Runs `write` for a temporary value, whose payloads have to be copied.
    #[inline(always)]
    pub(crate) fn temporary<'t>(
        &mut self,
        write: impl FnOnce(&mut Encoder<'t, '_>) -> Result<()>,
    ) -> Result<()> {
        let Self { nesting, empty_items, free_empty_fields, stack, .. } = *self;
        let cursor = self.cursor.detach();
        let mut inner =
            Encoder { cursor, nesting, empty_items, free_empty_fields, stack, diverter: None };
        let result = write(&mut inner);
        (self.cursor, self.empty_items) = (inner.cursor, inner.empty_items);
        self.free_empty_fields = inner.free_empty_fields;
        result
    }

    /// How many more items that take no bytes are allowed: a budget that a file's block shares.
    #[inline(always)]
    pub(crate) fn empty_items(&mut self) -> &mut usize {
        &mut self.empty_items
    }

    /// The error for a Rust value that its Avro type can't hold.
    #[cold]
    pub fn invalid(message: impl Display) -> Error {
        Error::new(ErrorKind::InvalidValue, message)
    }

    /// Goes into a record of `count` fields.
    #[inline(always)]
    pub fn enter_record(&mut self, are_empty: bool, count: usize) -> Result<()> {
        if are_empty {
            let count = super::spend_free_fields(&mut self.free_empty_fields, count);
            self.count_empty(count)?;
        }
        self.enter()
    }

    /// Goes into a record, an array or a map.
    #[inline(always)]
    fn enter(&mut self) -> Result<()> {
        self.nesting = self.nesting.checked_sub(1).ok_or_else(|| Error::limit(Limit::Nesting))?;
        Ok(())
    }

    /// How many more levels of records, arrays and maps are allowed.
    pub(crate) fn levels_left(&self) -> usize {
        self.nesting
    }

    /// Comes out of a record, an array or a map.
    #[inline(always)]
    pub fn leave(&mut self) {
        self.nesting += 1;
    }

    #[inline(always)]
    fn count_empty(&mut self, count: usize) -> Result<()> {
        let left = self.empty_items.checked_sub(count);
        self.empty_items = left.ok_or_else(|| Error::limit(Limit::EmptyItems))?;
        Ok(())
    }

    /// Writes an array or a map as one block: `write` writes the `count` items.
    #[inline(always)]
    pub fn block(
        &mut self,
        are_empty: bool,
        count: usize,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.begin_block(are_empty, count)?;
        if count > 0 {
            write(self)?;
        }
        self.end_block();
        Ok(())
    }

    /// The part of [`Self::block`] before the items.
    #[inline(always)]
    pub(crate) fn begin_block(&mut self, are_empty: bool, count: usize) -> Result<()> {
        self.enter()?;
        if count > 0 { self.count_items(are_empty, count) } else { Ok(()) }
    }

    /// Writes the count of a block, which must not be 0.
    #[inline(always)]
    pub(crate) fn count_items(&mut self, are_empty: bool, count: usize) -> Result<()> {
        if are_empty {
            self.free_empty_fields = super::add_free_fields(self.free_empty_fields, count);
            self.count_empty(count)?;
        }
        self.index(count);
        Ok(())
    }

    /// The part of [`Self::block`] after the items.
    #[inline(always)]
    pub(crate) fn end_block(&mut self) {
        self.cursor.put([0], 1);
        self.leave();
    }

    /// Writes the branch of a nullable type that is not its null, or nothing if there is no null.
    #[inline(always)]
    pub fn other_than_null(&mut self, null_branch: Option<u8>) {
        self.cursor.put([2 - 2 * (null_branch.unwrap_or(0) & 1)], null_branch.is_some().into());
    }

    /// As [`Self::index`], for one that is below 64.
    #[inline(always)]
    pub(crate) fn small_index(&mut self, index: u8) {
        self.cursor.put([2 * index], 1);
    }

    #[inline(always)]
    pub fn boolean(&mut self, value: bool) {
        self.cursor.put([value.into()], 1);
    }

    #[inline(always)]
    pub fn int(&mut self, value: i32) {
        self.word(varint::zigzag(value.into()) & 0xFFFF_FFFF);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn long(&mut self, value: i64) {
        match varint::zigzag(value) {
            bits if varint::fits_word(bits) => self.word(bits),
            bits => self.long_varint(bits),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn word(&mut self, bits: u64) {
        let (word, len) = varint::to_word(bits);
        self.cursor.put(word.to_le_bytes(), len);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn long_varint(&mut self, bits: u64) {
        let (bytes, len) = any_varint(bits);
        self.cursor.put(bytes, len);
    }

    #[inline(always)]
    pub fn float(&mut self, value: f32) {
        self.cursor.put(value.to_le_bytes(), 4);
    }

    #[inline(always)]
    pub fn double(&mut self, value: f64) {
        self.cursor.put(value.to_le_bytes(), 8);
    }

    /// A union's branch, an enum's symbol or a count.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn index(&mut self, index: usize) {
        self.prefixed(index, &[]);
    }

    /// Writes `number` and then `body`, with no branch between one byte and two for the number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prefixed(&mut self, number: usize, body: &[u8]) {
        let bits = 2 * number as u64;
        if number < 1 << 13 {
            let has_two = number >= 1 << 6;
            let head = [bits as u8 | (u8::from(has_two) << 7), (bits >> 7) as u8];
            self.cursor.put_with(head, 1 + usize::from(has_two), body);
        } else {
            unlikely();
            self.long_varint(bits);
            self.raw(body);
        }
    }

    /// Bytes with no length before them, as a fixed has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn raw(&mut self, bytes: &[u8]) {
        self.cursor.put_with([], 0, bytes);
    }

    /// The first `len` of `bytes`, with no length before them.
    #[inline(always)]
    pub fn leading<const N: usize>(&mut self, bytes: [u8; N], len: usize) {
        self.cursor.put(bytes, len);
    }

    /// A length and that many bytes, copied.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.prefixed(bytes.len(), bytes);
    }

    /// As [`Self::bytes`], for a part of the value itself, which may go out of band.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn payload(&mut self, bytes: &'v [u8]) {
        if self.diverter.is_none() {
            return self.bytes(bytes);
        }
        self.long_varint(2 * bytes.len() as u64);
        let place = self.cursor.len();
        if !self.diverter.as_mut().is_some_and(|diverter| diverter.takes(place, bytes)) {
            self.raw(bytes);
        }
    }

    /// The items of an array of floats or doubles.
    #[inline(always)]
    pub fn each_fixed<T: Copy, const N: usize>(
        &mut self,
        items: &[T],
        to_bytes: impl Fn(T) -> [u8; N],
    ) {
        self.cursor.put_each(items, |&item| (to_bytes(item), N));
    }

    /// The items of an array of ints or longs.
    #[inline(always)]
    #[expect(private_bounds, reason = "the private trait keeps other types out")]
    pub fn each_long<T: Integer>(&mut self, items: &[T]) {
        let done = if items.len() < bulk::GROUP {
            0
        } else {
            self.call_out_of_line(|out| bulk::write_varints(items, &mut out.cursor))
        };
        for &item in &items[done..] {
            self.long(item.into());
        }
    }
}

/// A value that was written before its turn, and how many items that take no bytes it has.
#[cfg(feature = "serde")]
pub(crate) struct Aside {
    bytes: Vec<u8>,
    empty_items: usize,
}

#[cfg(feature = "serde")]
impl Encoder<'_, '_> {
    /// Runs `write` on a buffer of its own, under what is left of this encoder's limits.
    pub(crate) fn aside<T>(
        &self,
        write: impl FnOnce(&mut Encoder<'static, '_>) -> T,
    ) -> (Aside, T) {
        let (Self { nesting, empty_items, stack, .. }, mut bytes) = (self, Vec::new());
        let (nesting, empty_items, stack, cursor) =
            (*nesting, *empty_items, *stack, Cursor::new(&mut bytes));
        let mut out =
            Encoder { cursor, nesting, empty_items, free_empty_fields: 0, stack, diverter: None };
        let outcome = write(&mut out);
        let empty_items = empty_items - out.empty_items;
        out.commit();
        (Aside { bytes, empty_items }, outcome)
    }

    pub(crate) fn append(&mut self, aside: &Aside) -> Result<()> {
        self.raw(&aside.bytes);
        self.count_empty(aside.empty_items)
    }
}

#[cold]
#[inline(never)]
fn any_varint(bits: u64) -> ([u8; varint::MAX_LEN], usize) {
    varint::to_bytes(bits)
}
