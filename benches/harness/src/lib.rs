//! All of the benchmark but avroc's own cases.
//!
//! It does not depend on avroc, so the floor and the peers are the same machine code before and
//! after a change to the runtime, and are not compiled again.

pub mod case;
mod floor;
pub mod model;
mod options;
pub mod peers;
mod report;
pub mod suite;
mod timing;
pub mod workloads;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, iter};

use options::{Options, USAGE};
use suite::Suite;

/// Runs the benchmark, with the cases that `register_avroc` adds.
pub fn main(register_avroc: fn(&mut Suite)) -> ExitCode {
    match run(register_avroc) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(register_avroc: fn(&mut Suite)) -> Result<(), Box<dyn Error>> {
    let options = Options::from_env()?;
    if options.help {
        println!("{USAGE}");
        return Ok(());
    }
    if let Some(path) = &options.events {
        return write(path, &suite::file(&workloads::EVENT, case::Codec::Null));
    }
    // Whoever is first gets the holes that the heap has, so the order changes with each pass.
    let prepare = |pass: usize| {
        let mut suite = Suite::new(options.clone());
        let mut contenders = vec![register_avroc, floor::register];
        if options.peers {
            contenders.push(peers::register);
        }
        let first = pass % contenders.len();
        contenders.rotate_left(first);
        contenders.into_iter().for_each(|register| register(&mut suite));
        suite
    };
    let mut suite = prepare(0);
    if suite.cases.is_empty() {
        return Err(format!("no case matches\n\n{USAGE}").into());
    }
    eprintln!("The digests and the results of {} cases are right.", suite.cases.len());

    if options.repeat.is_some() {
        for (case, batch) in &mut suite.cases {
            eprintln!("{case}: {} records", options.batches * case.workload.datums().len());
            repeat(batch, options.batches);
        }
    } else if options.passes > 0 {
        let passes = iter::once(suite).chain((1..options.passes).map(prepare));
        let passes = passes.map(|suite| suite.cases);
        let times = report::Times::new(timing::measure(passes));
        report::print(&times);
        if let Some(path) = options.chart {
            write(&path, report::chart(&times).as_bytes())?;
        }
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    fs::write(path, bytes)
        .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

/// Has a symbol of its own, so that a profiler can leave the set-up out.
#[inline(never)]
fn repeat(batch: &mut suite::Batch, batches: usize) {
    (0..batches).for_each(|_| batch());
}
