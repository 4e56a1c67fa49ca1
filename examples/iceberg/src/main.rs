//! Lists the data files in a folder of Iceberg manifests, and writes one manifest that adds them.
//!
//! Run it with `cargo run -p example-iceberg -- [FOLDER [OUTPUT]]`, where the folder is a table's
//! `metadata`. With no arguments it reads two samples, which PyIceberg wrote.

mod manifest;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, io};

use avro_runtime::file::{Codec, RawReader, ReadOptions, Reader, WriteOptions, Writer};
use manifest::{ADDED, DATA, DELETED, DataFile, Entry};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Manifest {
    version: String,
    /// The table's schema, in Iceberg's own JSON.
    table_schema: String,
    is_partitioned: bool,
    entries: Vec<Entry>,
}

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1).map(PathBuf::from);
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples");
    let folder = arguments.next().unwrap_or(samples);
    let output = arguments.next().unwrap_or_else(|| env::temp_dir().join("merged-manifest.avro"));
    match merge(&folder, &output) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn merge(folder: &Path, output: &Path) -> Result<()> {
    let at = |path: &Path, error: Box<dyn Error>| format!("{}: {error}", path.display());
    let (mut table_schema, mut files) = (None, Vec::new());
    for path in avro_files(folder).map_err(|error| at(folder, error.into()))? {
        let Some(manifest) = read(&path).map_err(|error| at(&path, error))? else { continue };
        println!("{}, format version {}", path.display(), manifest.version);
        for Entry { status, data_file: file, .. } in manifest.entries {
            println!("  {} has {} records", file.file_path.escape_debug(), file.record_count);
            // A manifest is for one way to partition, and the new one is for none.
            if status != DELETED && file.content == DATA && !manifest.is_partitioned {
                files.push(file);
            }
        }
        table_schema = Some(manifest.table_schema);
    }

    let table_schema = table_schema.ok_or_else(|| at(folder, "it has no manifest".into()))?;
    let count = files.len();
    write(output, table_schema, files).map_err(|error| at(output, error))?;
    println!("wrote the {count} unpartitioned data files to {}", output.display());
    Ok(())
}

fn avro_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "avro"));
    paths.sort();
    Ok(paths)
}

/// Returns `None` for a file that is no manifest, such as a snapshot's list of manifests.
fn read(path: &Path) -> Result<Option<Manifest>> {
    let bytes = fs::read(path)?;
    let header = RawReader::new(&bytes[..])?.header().clone();
    let text = |key| header.get(key).map(|value| String::from_utf8_lossy(value).into_owned());
    let (Some(table_schema), Some(spec)) = (text("schema"), text("partition-spec")) else {
        return Ok(None);
    };
    let entries = Reader::with_options(&bytes[..], ReadOptions::new().match_field_ids(true))?;
    Ok(Some(Manifest {
        version: text("format-version").unwrap_or_else(|| "1".to_owned()),
        table_schema,
        is_partitioned: spec.trim() != "[]",
        entries: entries.collect::<avro_runtime::Result<_>>()?,
    }))
}

fn write(path: &Path, table_schema: String, files: Vec<DataFile>) -> Result<()> {
    let options = WriteOptions::new()
        .codec(Codec::Deflate)
        .metadata("schema", table_schema)
        .metadata("partition-spec", "[]")
        .metadata("partition-spec-id", "0")
        .metadata("format-version", "2")
        .metadata("content", "data");
    let mut writer = Writer::<Entry, _>::with_options(File::create(path)?, options)?;
    for data_file in files {
        // An added entry takes its numbers from the snapshot that commits the manifest.
        let (snapshot_id, sequence_number, file_sequence_number) = (None, None, None);
        writer.write(&Entry {
            status: ADDED,
            snapshot_id,
            sequence_number,
            file_sequence_number,
            data_file,
        })?;
    }
    writer.finish()?;
    Ok(())
}

#[test]
fn the_samples_of_both_versions_are_merged() -> Result<()> {
    let output = env::temp_dir().join(format!("example-iceberg-{}.avro", std::process::id()));
    merge(&Path::new(env!("CARGO_MANIFEST_DIR")).join("samples"), &output)?;
    let merged = read(&output)?.ok_or("the output is no manifest")?;
    fs::remove_file(output)?;
    let counts: Vec<_> = merged.entries.iter().map(|entry| entry.data_file.record_count).collect();
    assert_eq!(counts, [100, 101, 200, 201]);
    assert_eq!(merged.entries[3].data_file.value_counts, Some([(1, 201), (2, 201)].into()));
    Ok(())
}
