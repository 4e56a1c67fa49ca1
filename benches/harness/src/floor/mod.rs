//! The floor: hand-written, monomorphized code with every check on, such as a very good code
//! generator could emit.

mod bits;
pub mod container;
mod reader;
mod records;
mod resolve;
#[cfg(test)]
mod tests;
mod types;
mod writer;

pub use bits::Result;
pub use reader::Reader;
pub use types::{Decode, Encode};
pub use writer::Writer;

use crate::case::{Codec, Contender, Operation::*};
use crate::model::*;
use crate::suite::{Suite, leak};
use crate::workloads::*;
use std::collections::HashMap;

// The entry points are real calls, so that they are not optimized together with the timing loop.

#[inline(never)]
pub fn encode<T: Encode>(value: &T, out: &mut Vec<u8>) {
    let mut w = Writer::new(out);
    value.put(&mut w);
    w.finish();
}

#[inline(never)]
pub fn decode<'a, T: Decode<'a>>(datum: &'a [u8]) -> Result<T> {
    let mut r = Reader::new(datum);
    let value = T::get(&mut r)?;
    r.finish()?;
    Ok(value)
}

#[inline(never)]
pub fn decode_into<'a, T: Decode<'a>>(datum: &'a [u8], value: &mut T) -> Result<()> {
    let mut r = Reader::new(datum);
    value.get_into(&mut r)?;
    r.finish()
}

pub trait Owned: for<'a> Decode<'a> + Encode + 'static {}
impl<T: for<'a> Decode<'a> + Encode + 'static> Owned for T {}

/// The value of a datum that is known to be good.
pub fn value<T: Decode<'static>>(datum: &'static [u8]) -> T {
    decode(datum).unwrap()
}

fn datums<T: Owned + Default>(suite: &mut Suite, workload: &'static Workload) {
    suite.encode(workload, value::<T>, encode);
    suite.decode_in_place(workload, value::<T>, |value, datum| decode_into(datum, value), encode);
    suite.decode(workload, DecodeOwned, decode::<T>, encode);
}

fn files<T: Owned>(suite: &mut Suite, workload: &'static Workload) {
    let schema: &serde_json::Value = leak(serde_json::from_str(workload.schema).unwrap());
    for codec in Codec::ALL {
        suite.file_write(workload, codec, value::<T>, move |records, out| {
            container::write(workload.schema, codec, records, out).unwrap();
        });
        suite.file_read(workload, codec, encode, move |file, sink| {
            let file = container::File::open(file).unwrap();
            assert!(file.schema == *schema);
            file.read(|record: &T| sink.accept(record)).unwrap();
        });
    }
}

pub fn register(suite: &mut Suite) {
    suite.enter(Contender::Floor, "");
    datums::<Person<String>>(suite, &PERSON);
    datums::<Trade>(suite, &TRADE);
    datums::<OwnedEvent>(suite, &EVENT);
    datums::<Series>(suite, &SERIES);
    datums::<OwnedBlob>(suite, &BLOB);
    suite.decode(&PERSON, DecodeBorrowed, decode::<Person<&str>>, encode);
    suite.decode(&EVENT, DecodeBorrowed, decode::<BorrowedEvent>, encode);
    suite.decode(&BLOB, DecodeBorrowed, decode::<BorrowedBlob>, encode);
    let plan: &_ = leak(resolve::Plan::new(EVENT_OLD.schema, EVENT.schema));
    suite.decode(&EVENT_OLD, ResolveOwned, |d| plan.decode::<String, HashMap<_, _>>(d), encode);
    suite.decode(&EVENT_OLD, ResolveBorrowed, |d| plan.decode::<&str, Pairs<&str>>(d), encode);
    files::<Trade>(suite, &TRADE);
    files::<OwnedEvent>(suite, &EVENT);
}
