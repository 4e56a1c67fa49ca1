//! A bounded map from schema ids, which threads share, and in which each value is made once.
//!
//! A topic has few schemas, so the first ones go to a table that is only ever added to. Reading it
//! writes to no shared memory, not even a lock or a count, so threads don't slow each other. Any
//! further ones take a lock, and the least recently used makes way.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::SchemaId;
use super::failure::SharedError;
use crate::{Error, Result};

/// As in Confluent's clients.
pub(super) const DEFAULT_CAPACITY: usize = 1000;
const MAX_PINNED: usize = 64;
/// At most half are taken, so a probe is short and ends at a free one.
const SLOTS: usize = 2 * MAX_PINNED;

pub(super) struct Cache<V> {
    pinned: [OnceLock<(Key, Arc<V>)>; SLOTS],
    others: Mutex<Others<V>>,
}

/// A [`SchemaId`] as plain words, which stay in registers and compare with no branch on the kind.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    kind: u8,
    bits: u128,
}

impl Key {
    #[inline(always)]
    fn of(id: SchemaId) -> Self {
        match id {
            SchemaId::Id(id) => Self { kind: 0, bits: id.into() },
            SchemaId::Fingerprint(print) => Self { kind: 1, bits: print.into() },
            SchemaId::Guid(guid) => Self { kind: 2, bits: u128::from_le_bytes(guid.into_bytes()) },
            SchemaId::Glue(version) => Self { kind: 3, bits: version.as_u128() },
            SchemaId::ApicurioGlobal(id) => Self { kind: 4, bits: id.into() },
            SchemaId::ApicurioContent(id) => Self { kind: 5, bits: id.into() },
            SchemaId::External(id) => Self { kind: 6, bits: id.as_u128() },
        }
    }

    /// Returns the first slot to try. Ids count up, and the other kinds are hashes already.
    #[inline(always)]
    fn first_slot(self) -> usize {
        self.bits as usize % SLOTS
    }
}

/// The first caller fills it, and those who come meanwhile wait for the same outcome.
type Outcome<V> = Arc<OnceLock<Result<Arc<V>, SharedError>>>;

struct Others<V> {
    /// One for each id that some thread is fetching now.
    pending: HashMap<SchemaId, Outcome<V>>,
    /// Each with the `clock` of its last use.
    kept: HashMap<SchemaId, (u64, Result<Arc<V>, SharedError>)>,
    clock: u64,
    capacity: usize,
    pins_left: usize,
}

/// A value of the cache.
pub(super) enum Found<'c, V> {
    Pinned(&'c Arc<V>),
    Shared(Arc<V>),
}

impl<V> Cache<V> {
    pub(super) fn new(capacity: usize) -> Self {
        let pins_left = MAX_PINNED.min(capacity / 2);
        let (pending, kept) = (HashMap::new(), HashMap::new());
        let others = Others { pending, kept, clock: 0, capacity: capacity - pins_left, pins_left };
        Self { pinned: [const { OnceLock::new() }; SLOTS], others: Mutex::new(others) }
    }

    /// Returns what is known of `id`, with no wait for a fetch.
    #[cfg(feature = "tokio")]
    #[inline]
    pub(super) fn get(&self, id: SchemaId) -> Option<Result<Found<'_, V>>> {
        match self.get_pinned(id) {
            Some(value) => Some(Ok(Found::Pinned(value))),
            None => self.lock().get(id),
        }
    }

    /// Returns the value for `id`. If there is none, one of the threads that ask for it calls
    /// `fetch`.
    pub(super) fn get_or_fetch(
        &self,
        id: SchemaId,
        fetch: impl FnOnce() -> Result<V>,
    ) -> Result<Found<'_, V>> {
        match self.get_pinned(id) {
            Some(value) => Ok(Found::Pinned(value)),
            None => self.get_other(id, fetch),
        }
    }

    /// Returns the value for `id`, if it is one of those that need no lock.
    #[inline(always)]
    pub(super) fn get_pinned(&self, id: SchemaId) -> Option<&Arc<V>> {
        let key = Key::of(id);
        let mut slot = key.first_slot();
        loop {
            match self.pinned[slot % SLOTS].get()? {
                (found, value) if *found == key => return Some(value),
                _ => slot += 1,
            }
        }
    }

    fn get_other(&self, id: SchemaId, fetch: impl FnOnce() -> Result<V>) -> Result<Found<'_, V>> {
        let outcome = {
            let mut others = self.lock();
            // It may have been pinned while this thread waited for the lock.
            if let Some(value) = self.get_pinned(id) {
                return Ok(Found::Pinned(value));
            }
            if let Some(found) = others.get(id) {
                return found;
            }
            Arc::clone(others.pending.entry(id).or_default())
        };
        found(outcome.get_or_init(|| {
            let fetched = fetch().map(Arc::new).map_err(SharedError::from);
            self.finish_fetch(id, &fetched);
            fetched
        }))
    }

    /// Ends the fetch of `id`. Unless a failure is final, the next caller fetches again.
    fn finish_fetch(&self, id: SchemaId, fetched: &Result<Arc<V>, SharedError>) {
        let mut others = self.lock();
        others.pending.remove(&id);
        match fetched {
            Ok(value) if others.pins_left > 0 => {
                others.pins_left -= 1;
                let key = Key::of(id);
                let mut slots = self.pinned.iter().cycle().skip(key.first_slot());
                slots.find(|slot| slot.set((key, Arc::clone(value))).is_ok());
            }
            Err(failure) if !failure.is_final() => {}
            _ => others.keep(id, fetched.clone()),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Others<V>> {
        self.others.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<V> Others<V> {
    fn get<'c>(&mut self, id: SchemaId) -> Option<Result<Found<'c, V>>> {
        let (used, outcome) = self.kept.get_mut(&id)?;
        self.clock += 1;
        *used = self.clock;
        Some(found(outcome))
    }

    fn keep(&mut self, id: SchemaId, outcome: Result<Arc<V>, SharedError>) {
        self.clock += 1;
        self.kept.insert(id, (self.clock, outcome));
        // The scan costs far less than the fetch that led here.
        if self.kept.len() > self.capacity
            && let Some((&oldest, _)) = self.kept.iter().min_by_key(|(_, (used, _))| used)
        {
            self.kept.remove(&oldest);
        }
    }
}

fn found<'c, V>(outcome: &Result<Arc<V>, SharedError>) -> Result<Found<'c, V>> {
    outcome.as_ref().map(|value| Found::Shared(Arc::clone(value))).map_err(Error::from)
}

impl<V> Found<'_, V> {
    #[cfg(feature = "tokio")]
    pub(super) fn into_shared(self) -> Arc<V> {
        match self {
            Self::Pinned(value) => Arc::clone(value),
            Self::Shared(value) => value,
        }
    }
}

impl<V> Deref for Found<'_, V> {
    type Target = V;

    #[inline(always)]
    fn deref(&self) -> &V {
        match self {
            Self::Pinned(value) => value,
            Self::Shared(value) => value,
        }
    }
}
