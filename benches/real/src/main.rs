//! avroc beside arrow-avro, apache-avro and serde_avro_fast, on real schemas. See `../README.md`.

mod arrow;
mod check;
mod datums;
mod dynamic;
mod peers;
mod race;
#[cfg(corpus)]
mod startup;
#[cfg(feature = "typed")]
mod typed;
mod workloads;

use race::{Race, Suite};
use workloads::Workload;

/// Enters one family of contenders in the races on a whole file.
///
/// A reader is checked by what the same library writes from its results.
struct Contenders {
    read: for<'a> fn(&mut Race<'a>, &'a Workload),
    /// Reads only the fields of [`Workload::two`], which have the given digest.
    project: for<'a> fn(&mut Race<'a>, &'a Workload, check::Digest),
    write: for<'a> fn(&mut Race<'a>, &'a Workload),
}

fn main() {
    let suite = Suite { words: std::env::args().skip(1).collect() };
    println!("operation\tworkload\tcontender\ttime\tunit");
    #[cfg(corpus)]
    {
        let [manifests, alerts] =
            [env!("MANIFEST"), env!("ALERTS")].map(|path| std::fs::read(path).unwrap());
        let (manifest, alert) = (workloads::manifest(&manifests), workloads::alert(&alerts));
        for workload in [&manifest, &alert, &workloads::source(&alerts)] {
            run(&suite, workload);
        }
        startup::open(&suite, "manifest", &manifests);
        startup::parse(&suite, &manifest);
        startup::parse(&suite, &alert);
    }
    for workload in [workloads::table(), workloads::log()] {
        run(&suite, &workload);
        match workload.name {
            "table" => datums::run::<datums::SerdeTable>(&suite, &workload),
            _ => datums::run::<datums::SerdeLog>(&suite, &workload),
        }
    }
}

fn run(suite: &Suite, workload: &Workload) {
    let Workload { name, digest, .. } = workload;
    let families = [
        dynamic::CONTENDERS,
        #[cfg(feature = "typed")]
        typed::contenders(name),
        arrow::CONTENDERS,
        peers::CONTENDERS,
    ];
    if let Some(mut race) = suite.race("read", name) {
        families.iter().for_each(|family| (family.read)(&mut race, workload));
        race.per_record(digest.records);
    }
    if let Some(mut race) = suite.race("project", name) {
        let columns = workload.columns();
        let two = check::Digest::of(
            check::values(&workload.file).map(|record| workload.keep_two(record, &columns)),
        );
        families.iter().for_each(|family| (family.project)(&mut race, workload, two));
        race.per_record(digest.records);
    }
    if let Some(mut race) = suite.race("write", name) {
        families.iter().for_each(|family| (family.write)(&mut race, workload));
        race.per_record(digest.records);
    }
    arrow::threads(suite, workload);
}
