//! The table of cases. Each method checks a contender's results, then adds a closure that runs one
//! batch. Nothing is made for a case that the options leave out.
//!
//! A decoded value is checked by encoding it again, with the function that is passed as `encode`.

use std::fmt::Debug;
use std::hint::black_box;

use crate::case::{Case, Codec, Contender, Operation};
use crate::floor::{self, container};
use crate::options::Options;
use crate::workloads::Workload;

/// Runs a case once over its workload's records.
pub type Batch = Box<dyn FnMut()>;

const PAGE: usize = 4096;

pub struct Suite {
    options: Options,
    who: (Contender, &'static str),
    pub(crate) cases: Vec<(Case, Batch)>,
}

/// Receives the records of a file: encodes them for the check or, when timed, only consumes them.
pub struct Sink<'a, V>(Option<&'a mut dyn FnMut(&V)>);

impl<V> Sink<'_, V> {
    #[inline(always)]
    pub fn accept(&mut self, value: &V) {
        let value = black_box(value);
        if let Some(check) = &mut self.0 {
            check(value);
        }
    }
}

impl Suite {
    pub(crate) fn new(options: Options) -> Self {
        Self { options, who: (Contender::Avroc, ""), cases: Vec::new() }
    }

    /// Says whose cases are added next.
    pub fn enter(&mut self, contender: Contender, variant: &'static str) {
        self.who = (contender, variant);
    }

    fn case(&self, workload: &'static Workload, operation: Operation) -> Case {
        Case { workload, operation, contender: self.who.0, variant: self.who.1 }
    }

    fn wants(&self, case: &Case) -> bool {
        if let Some(who) = &self.options.repeat {
            return case.who() == *who && self.options.selects(case);
        }
        // A chosen row brings the peers' plain operation with it, in case they have no other.
        let stands_in = |(chosen, _): &(Case, Batch)| {
            chosen.workload == case.workload && chosen.operation.plain() == case.operation
        };
        let is_peer = case.contender > Contender::Floor;
        self.options.selects(case) || is_peer && self.cases.iter().any(stands_in)
    }

    /// Adds a case. `prepare` checks the contender's results, and returns the batch.
    pub fn add<B: FnMut() + 'static>(
        &mut self,
        workload: &'static Workload,
        operation: Operation,
        prepare: impl FnOnce() -> B,
    ) {
        let case = self.case(workload, operation);
        if self.wants(&case) {
            self.cases.push((case, Box::new(prepare())));
        }
    }

    /// Each record into one reused buffer. `value` makes the contender's value of a datum.
    pub fn encode<V: 'static>(
        &mut self,
        workload: &'static Workload,
        value: impl Fn(&'static [u8]) -> V,
        mut encode: impl FnMut(&V, &mut Vec<u8>) + 'static,
    ) {
        let case = self.case(workload, Operation::Encode);
        self.add(workload, case.operation, || {
            let (values, mut out) = (workload.values(value), Vec::new());
            values.iter().for_each(|value| encode(value, &mut out));
            check(&case, &out);
            // Everyone writes from the start of a page: a store across two takes many times as long.
            out.resize(out.len() + PAGE, 0);
            let start = out.as_ptr().align_offset(PAGE);
            move || {
                for value in &values {
                    out.truncate(start);
                    encode(black_box(value), &mut out);
                    black_box(&out);
                }
            }
        });
    }

    /// Each record from a slice of exactly that datum. Dropping the value is part of the time.
    pub fn decode<V, E: Debug>(
        &mut self,
        workload: &'static Workload,
        operation: Operation,
        decode: impl Fn(&'static [u8]) -> Result<V, E> + 'static,
        encode: impl FnMut(&V, &mut Vec<u8>),
    ) {
        self.decode_from(workload, operation, |datum| datum, decode, encode);
    }

    /// As [`decode`](Self::decode), from what `input` makes of each datum beforehand.
    pub fn decode_from<I: Copy + 'static, V, E: Debug>(
        &mut self,
        workload: &'static Workload,
        operation: Operation,
        input: impl Fn(&'static [u8]) -> I,
        decode: impl Fn(I) -> Result<V, E> + 'static,
        mut encode: impl FnMut(&V, &mut Vec<u8>),
    ) {
        let case = self.case(workload, operation);
        self.add(workload, operation, || {
            let (inputs, mut out) = (workload.values(input), Vec::new());
            for &input in &inputs {
                let value = decode(input).unwrap_or_else(|error| panic!("{case}: {error:?}"));
                encode(&value, &mut out);
            }
            check(&case, &out);
            move || {
                for &input in &inputs {
                    assert!(black_box(&decode(black_box(input))).is_ok());
                }
            }
        });
    }

    /// Each record over the one before.
    pub fn decode_in_place<V: 'static, E: Debug>(
        &mut self,
        workload: &'static Workload,
        value: impl Fn(&'static [u8]) -> V,
        decode: impl Fn(&mut V, &'static [u8]) -> Result<(), E> + 'static,
        mut encode: impl FnMut(&V, &mut Vec<u8>),
    ) {
        let case = self.case(workload, Operation::DecodeInPlace);
        self.add(workload, case.operation, || {
            let datums = workload.datums();
            let (mut value, mut out) = (value(datums[0]), Vec::new());
            for datum in datums {
                decode(&mut value, datum).unwrap_or_else(|error| panic!("{case}: {error:?}"));
                encode(&value, &mut out);
            }
            check(&case, &out);
            move || {
                for &datum in datums {
                    assert!(decode(&mut value, black_box(datum)).is_ok());
                    black_box(&value);
                }
            }
        });
    }

    /// `write` appends a whole file, header included, to an empty, reused buffer.
    pub fn file_write<V: 'static>(
        &mut self,
        workload: &'static Workload,
        codec: Codec,
        value: impl Fn(&'static [u8]) -> V,
        mut write: impl FnMut(&[V], &mut Vec<u8>) + 'static,
    ) {
        let case = self.case(workload, Operation::FileWrite(codec));
        self.add(workload, case.operation, || {
            let (values, mut out) = (workload.values(value), Vec::new());
            write(&values, &mut out);
            check_file(&case, codec, &out);
            move || {
                out.clear();
                write(black_box(&values), &mut out);
                black_box(&out);
            }
        });
    }

    /// `read` decodes owned records one at a time, from a file that the floor wrote.
    pub fn file_read<V>(
        &mut self,
        workload: &'static Workload,
        codec: Codec,
        mut encode: impl FnMut(&V, &mut Vec<u8>),
        read: impl Fn(&[u8], &mut Sink<V>) + 'static,
    ) {
        let case = self.case(workload, Operation::FileRead(codec));
        self.add(workload, case.operation, || {
            let (file, mut out) = (file(workload, codec), Vec::new());
            read(&file, &mut Sink(Some(&mut |value| encode(value, &mut out))));
            check(&case, &out);
            move || read(black_box(&file), &mut Sink(None))
        });
    }

    /// Panics unless `datums`, back to back, are the right result of the current contender's case.
    pub fn checker(
        &self,
        workload: &'static Workload,
        operation: Operation,
    ) -> impl Fn(&[u8]) + use<> {
        let case = self.case(workload, operation);
        move |datums| check(&case, datums)
    }
}

fn check(case: &Case, mut datums: &[u8]) {
    let expected = case.workload.result_of(case.operation);
    for (i, datum) in expected.datums().iter().enumerate() {
        let right = datums.split_off(..datum.len()).is_some_and(|got| expected.same(datum, got));
        assert!(right, "{case}: record {i} is wrong");
    }
    assert!(datums.is_empty(), "{case}: bytes after the last record");
}

fn check_file(case: &Case, codec: Codec, file: &[u8]) {
    let (file, mut records, mut datums) = (container::File::open(file).unwrap(), 0, Vec::new());
    assert!(file.codec == codec, "{case}: wrong codec");
    let collect = |count, block: &[u8]| {
        records += count as usize;
        datums.extend(block);
        Ok(())
    };
    file.blocks(collect).unwrap();
    assert_eq!(records, case.workload.datums().len(), "{case}: wrong count");
    check(case, &datums);
}

/// The workload as a container file.
pub fn file(workload: &Workload, codec: Codec) -> Vec<u8> {
    struct Encoded(&'static [u8]);
    impl floor::Encode for Encoded {
        fn put(&self, w: &mut floor::Writer) {
            self.0.iter().for_each(|&byte| w.byte(byte));
        }
    }
    let mut file = Vec::new();
    container::write(workload.schema, codec, &workload.values(Encoded), &mut file).unwrap();
    file
}

/// Keeps a schema, a configuration or an input for the rest of the run.
pub fn leak<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}
