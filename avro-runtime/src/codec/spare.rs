//! Strings that decoding in place has no use for now, kept for the thread's next datum.
//!
//! Without them an array that shrinks and grows again, or a field that is null now and then, would
//! allocate in the steady state.

use std::cell::RefCell;

/// A thread holds on to `MAX_COUNT * MAX_CAPACITY` bytes at most.
const MAX_COUNT: usize = 128;
const MAX_CAPACITY: usize = 1024;

thread_local! {
    static STRINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub(super) fn take() -> Option<String> {
    STRINGS.try_with(|strings| strings.borrow_mut().pop()).ok().flatten()
}

#[inline]
pub(super) fn keep(string: String) {
    // A thread that is ending has no next datum.
    let _ = STRINGS.try_with(|strings| {
        let mut strings = strings.borrow_mut();
        if strings.len() < MAX_COUNT && string.capacity() <= MAX_CAPACITY {
            strings.push(string);
        }
    });
}
