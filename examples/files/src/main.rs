//! Writes a compressed file, and reads it twice: whole, and only the fields that a question needs.
//!
//! The file is the first argument, or else `readings.avro` in the system's temporary folder.

use std::fs::File;
use std::path::{Path, PathBuf};

use avro_runtime::Result;
use avro_runtime::file::{Codec, Reader, WriteOptions, Writer};
use avro_runtime::prelude::*;

#[derive(Avro, Debug)]
#[avro(namespace = "weather")]
struct Reading {
    station: String,
    minute: i32,
    celsius: f64,
    note: Option<String>,
}

/// Two of the file's fields. The others are skipped, and the text is borrowed from its block.
#[derive(Avro)]
struct Temperature<'a> {
    station: &'a str,
    celsius: f64,
}

fn write(path: &Path) -> Result<()> {
    let options = WriteOptions::new().codec(Codec::Zstandard).metadata("source", "example");
    let mut writer = Writer::<Reading, _>::with_options(File::create(path)?, options)?;
    for minute in 0..50_000 {
        for (station, base) in [("north", 4.0), ("south", 19.0)] {
            let celsius = base + f64::from(minute % 60) / 10.0;
            writer.write(&Reading { station: station.into(), minute, celsius, note: None })?;
        }
    }
    // Dropping the writer would flush too, but only `finish` can report an error.
    writer.finish()?;
    Ok(())
}

fn print_first(path: &Path) -> Result<()> {
    let reader = Reader::<Reading, _>::new(File::open(path)?)?;
    let (len, codec) = (path.metadata()?.len(), reader.header().codec()?);
    println!("{}: {len} bytes of {codec}", path.display());
    for reading in reader.take(3) {
        println!("{:?}", reading?);
    }
    Ok(())
}

fn warmest(path: &Path, station: &str) -> Result<f64> {
    let mut warmest = f64::NEG_INFINITY;
    for block in Reader::<Temperature, _>::new(File::open(path)?)?.blocks() {
        for temperature in block?.records::<Temperature>() {
            let temperature = temperature?;
            if temperature.station == station {
                warmest = warmest.max(temperature.celsius);
            }
        }
    }
    Ok(warmest)
}

fn main() -> Result<()> {
    let default = || std::env::temp_dir().join("readings.avro");
    let path = std::env::args_os().nth(1).map_or_else(default, PathBuf::from);
    write(&path)?;
    print_first(&path)?;
    println!("warmest in the north: {} °C", warmest(&path, "north")?);
    Ok(())
}
