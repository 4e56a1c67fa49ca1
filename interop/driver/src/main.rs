//! Compares avroc with another implementation of Avro, through the public API alone.
//!
//! `schemas` and `evolve` invent schemas, `case` adds values, and `random` exchanges them with a
//! `peer`, as `order` does to compare them. `derived` and `generated` do the same for Rust types.
//! `spark` exchanges folders. `compiled` holds types that are generated from random schemas to
//! `Value`.

mod case;
mod compiled;
mod derived;
mod evolve;
mod generated;
mod order;
mod peer;
mod random;
mod schemas;
mod spark;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use peer::{Library, Peer};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Returns how many values it compared for a seed, or the first difference.
type Check = fn(&mut Peer, u64) -> Result<usize>;

/// More differences than this in one check are counted and not shown.
const SHOWN: usize = 5;

#[derive(Parser)]
enum Command {
    /// Compares avroc with the program that COMMAND starts
    Compare {
        library: Library,
        /// The first seed
        #[arg(long, env = "INTEROP_SEED", default_value_t = 0)]
        seed: u64,
        /// How many seeds each random check takes
        #[arg(long, env = "INTEROP_SCHEMAS", default_value_t = 500)]
        schemas: u64,
        #[arg(last = true, required = true)]
        command: Vec<String>,
    },
    /// Compares the sort order with that of the Java peer that COMMAND starts
    Order {
        /// The first seed
        #[arg(long, env = "INTEROP_SEED", default_value_t = 0)]
        seed: u64,
        /// How many seeds it takes
        #[arg(long, env = "INTEROP_SCHEMAS", default_value_t = 500)]
        schemas: u64,
        #[arg(last = true, required = true)]
        command: Vec<String>,
    },
    /// Compares types that are generated from random schemas with Value
    Compiled {
        /// Where to build their crate
        folder: PathBuf,
        /// The first seed
        #[arg(long, env = "INTEROP_SEED", default_value_t = 0)]
        seed: u64,
        /// How many pairs of schemas
        #[arg(long, env = "INTEROP_TYPES", default_value_t = 100)]
        types: u64,
    },
    /// Writes the files that Spark is to read
    WriteForSpark { folder: PathBuf },
    /// Checks the files that Spark wrote
    ReadFromSpark { folder: PathBuf },
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Compare { library, seed, schemas, command } => {
            Peer::start(library, &command).and_then(|peer| compare(peer, seed, &checks(schemas)))
        }
        Command::Order { seed, schemas, command } => Peer::start(Library::Java, &command)
            .and_then(|peer| compare(peer, seed, &[("sort order", order::check, schemas)])),
        Command::Compiled { folder, seed, types } => compiled::check(&folder, seed, types),
        Command::WriteForSpark { folder } => spark::write(&folder),
        Command::ReadFromSpark { folder } => spark::read(&folder),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Returns each check that all peers take part in, with its name and its number of seeds.
fn checks(schemas: u64) -> [(&'static str, Check, u64); 9] {
    [
        ("fingerprints", random::fingerprints, schemas),
        ("datums", random::datums, schemas),
        ("JSON from the peer", random::json_from_peer, schemas),
        ("JSON to the peer", random::json_to_peer, schemas),
        ("files", random::files, schemas),
        ("resolution", random::resolution, schemas),
        ("logical types", random::logical_types, schemas),
        ("generated types", generated::check, 6),
        ("derived types", derived::check, 1),
    ]
}

fn compare(mut peer: Peer, first: u64, checks: &[(&str, Check, u64)]) -> Result {
    let library = peer.library;
    let (mut total, mut failed) = (0, 0);
    for &(name, check, seeds) in checks {
        let (mut cases, mut differences) = (0, 0);
        for seed in first..first + seeds {
            match check(&mut peer, seed) {
                Ok(count) => cases += count,
                Err(difference) => {
                    differences += 1;
                    if differences <= SHOWN {
                        eprintln!("{library:?}, {name}, seed {seed}: {difference}\n");
                    }
                }
            }
        }
        println!(
            "{library:?}: {name:<18} {seeds:>5} seeds {cases:>7} cases {differences:>3} differ"
        );
        total += cases;
        failed += differences;
    }
    peer.stop()?;
    if failed > 0 {
        return Err(format!("{library:?} and avroc differ for {failed} seeds").into());
    }
    println!("{library:?}: all {total} cases agree");
    Ok(())
}
