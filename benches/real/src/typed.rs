//! avroc's generated types.

use std::hint::black_box;

use avro_runtime::file::{Reader, Writer};
use avro_runtime::prelude::*;

use crate::Contenders;
use crate::check::{Digest, written};
use crate::datums::Races;
use crate::race::Race;
use crate::workloads::Workload;

macro_rules! generated {
    ($($alias:ident = $module:ident $(::$path:ident)+;)*) => {$(
        mod $module {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($module), ".rs"));
        }
        pub type $alias = $module $(::$path)+;
    )*};
}

generated! {
    Table = table::Table;
    TableTwo = table_two::Table;
    Log = log::Log;
    LogTwo = log_two::Log;
}

#[cfg(corpus)]
generated! {
    Manifest = manifest::ManifestEntry;
    ManifestTwo = manifest_two::ManifestEntry;
    Alert = alert::top_level_record::Value;
    AlertTwo = alert_two::top_level_record::Value;
    Source = source::top_level_record::PrvDiaSources;
    SourceTwo = source_two::top_level_record::PrvDiaSources;
}

pub trait Typed: Clone + Encode + DecodeOwned + 'static {}
impl<T: Clone + Encode + DecodeOwned + 'static> Typed for T {}

pub fn contenders(workload: &str) -> Contenders {
    fn of<Whole: Typed, Two: Typed>() -> Contenders {
        Contenders { read: read::<Whole>, project: project::<Two>, write: write::<Whole> }
    }
    match workload {
        #[cfg(corpus)]
        "manifest" => of::<Manifest, ManifestTwo>(),
        #[cfg(corpus)]
        "alert" => of::<Alert, AlertTwo>(),
        #[cfg(corpus)]
        "source" => of::<Source, SourceTwo>(),
        "table" => of::<Table, TableTwo>(),
        _ => of::<Log, LogTwo>(),
    }
}

pub fn enter_datums(races: &mut Races<'_>, workload: &str) {
    fn enter<T: Typed>(races: &mut Races<'_>) {
        races.enter(
            "avroc typed",
            |datum| T::decode(datum).unwrap(),
            |record, out| record.encode(out).unwrap(),
        );
    }
    if workload == "table" { enter::<Table>(races) } else { enter::<Log>(races) }
}

fn read<'a, T: Typed>(race: &mut Race<'a>, workload: &'a Workload) {
    let Workload { file, newer_file, digest, .. } = workload;
    enter::<T>(race, ["avroc typed", "avroc typed, in place"], file, *digest);
    enter::<T>(race, ["avroc resolved", "avroc resolved, in place"], newer_file, *digest);
}

fn project<'a, T: Typed>(race: &mut Race<'a>, workload: &'a Workload, digest: Digest) {
    enter::<T>(race, ["avroc typed", "avroc typed, in place"], &workload.file, digest);
}

fn enter<'a, T: Typed>(
    race: &mut Race<'a>,
    [owned, in_place]: [&'a str; 2],
    file: &'a [u8],
    digest: Digest,
) {
    let mut records = collect::<T>(file);
    digest.expect(owned, &written(|out| write_all(&records, out)));
    race.enter(owned, || each::<T>(file, &mut |record| _ = black_box(record)));

    let first = records.swap_remove(0);
    records.clear();
    each_in_place(file, first.clone(), &mut |record| records.push(record.clone()));
    digest.expect(in_place, &written(|out| write_all(&records, out)));
    race.enter(in_place, move || {
        each_in_place(file, first.clone(), &mut |record| _ = black_box(record));
    });
}

fn write<'a, T: Typed>(race: &mut Race<'a>, workload: &'a Workload) {
    let records = collect::<T>(&workload.file);
    race.enter_writer("avroc typed", workload.digest, move |out| write_all(&records, out));
}

// Generated code is inlined wherever it is called, so each use has one call site, to keep the build short.
#[inline(never)]
pub fn each<T: Typed>(file: &[u8], each: &mut dyn FnMut(&T)) {
    for record in Reader::<T, _>::new(file).unwrap() {
        each(record.as_ref().unwrap());
    }
}

#[inline(never)]
fn each_in_place<T: Typed>(file: &[u8], mut record: T, each: &mut dyn FnMut(&T)) {
    let mut reader = Reader::<T, _>::new(file).unwrap();
    while reader.read_into(&mut record).unwrap() {
        each(&record);
    }
}

fn collect<T: Typed>(file: &[u8]) -> Vec<T> {
    let mut records = Vec::new();
    each::<T>(file, &mut |record| records.push(record.clone()));
    records
}

#[inline(never)]
fn write_all<T: Typed>(records: &[T], out: &mut Vec<u8>) {
    let mut writer = Writer::<T, _>::new(out).unwrap();
    records.iter().for_each(|record| writer.write(record).unwrap());
    writer.finish().unwrap();
}
