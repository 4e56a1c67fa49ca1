//! The runtime's `Cursor` with no `unsafe`, for `scripts/without`. It does not roll back.

pub(in crate::wire) struct Cursor<'b>(Option<&'b mut Vec<u8>>);

impl<'b> Cursor<'b> {
    #[inline(always)]
    pub(in crate::wire) fn new(buffer: &'b mut Vec<u8>) -> Self {
        Self(Some(buffer))
    }

    #[inline(always)]
    pub(in crate::wire) fn detach(&mut self) -> Self {
        Self(self.0.take())
    }

    #[inline(always)]
    pub(in crate::wire) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |buffer| buffer.len())
    }

    #[inline(always)]
    pub(in crate::wire) fn commit(self) {}

    #[inline(always)]
    pub(in crate::wire) fn put<const N: usize>(&mut self, bytes: [u8; N], keep: usize) {
        self.put_with(bytes, keep, &[]);
    }

    #[inline(always)]
    pub(in crate::wire) fn put_with<const N: usize>(
        &mut self,
        head: [u8; N],
        keep: usize,
        body: &[u8],
    ) {
        let buffer = self.0.as_mut().expect("a detached cursor is not written to");
        let end = buffer.len() + keep;
        buffer.extend_from_slice(&head);
        buffer.truncate(end);
        buffer.extend_from_slice(body);
    }

    #[inline(always)]
    pub(in crate::wire) fn put_each<T, const N: usize>(
        &mut self,
        items: &[T],
        encode: impl Fn(&T) -> ([u8; N], usize),
    ) {
        items.iter().map(encode).for_each(|(bytes, keep)| self.put(bytes, keep));
    }

    #[inline(always)]
    pub(in crate::wire) fn put_numbered<const N: usize>(
        &mut self,
        count: usize,
        encode: impl Fn(usize) -> ([u8; N], usize),
    ) {
        (0..count).map(encode).for_each(|(bytes, keep)| self.put(bytes, keep));
    }
}
