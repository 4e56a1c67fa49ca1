//! Fills `corpus/` with a start for each target, from `tests/fixtures` and `schemas/`.

use std::error::Error;
use std::fs;
use std::path::Path;

use avro_fuzz::{Input, TYPE_COUNT, current_schema, old_schema, random_datum};
use avro_runtime::Schema;
use avro_runtime::file::{Codec, RawWriter, WriteOptions};
use avro_runtime::json::{Printer, Style};
use avro_runtime::logical::Uuid;
use avro_runtime::message::SchemaId;
use avro_runtime::prelude::*;
use avro_runtime::value::Reader;
use serde_json::Value;
use walkdir::WalkDir;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const BLANK: Input = Input { selector: 0, flags: 0, seed: 0, text: "", data: &[] };

fn main() -> Result {
    let mut corpus = Corpus::default();
    corpus.fixtures()?;
    corpus.vectors()?;
    for selector in 0..TYPE_COUNT {
        let input = Input { selector, ..BLANK };
        corpus.datums(input)?;
        corpus.frames(input, 0, current_schema(selector))?;
        corpus.frames(input, 1, old_schema(selector))?;
    }
    corpus.long_arrays()?;
    println!("{} seeds", corpus.count);
    Ok(())
}

#[derive(Default)]
struct Corpus {
    count: usize,
}

impl Corpus {
    fn write(&mut self, target: &str, bytes: &[u8]) -> Result {
        let folder = Path::new(ROOT).join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        self.count += 1;
        Ok(fs::write(folder.join(format!("seed-{}", self.count)), bytes)?)
    }

    fn add(&mut self, target: &str, input: Input<'_>) -> Result {
        self.write(target, &input.to_bytes())
    }

    fn file(&mut self, input: Input<'_>) -> Result {
        [0, 2, 3, 4]
            .into_iter()
            .try_for_each(|flags| self.add("container", Input { flags, ..input }))
    }

    fn fixtures(&mut self) -> Result {
        let folders = ["../tests/fixtures", "schemas"].map(|folder| Path::new(ROOT).join(folder));
        for entry in folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()) {
            let path = entry?.into_path();
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("avro") => self.file(Input { data: &fs::read(path)?, ..BLANK })?,
                Some("avdl" | "avsc" | "avpr") => {
                    let text = &fs::read_to_string(path)?;
                    self.write("schema", text.as_bytes())?;
                    self.add("arrow", Input { seed: 1, text, ..BLANK })?;
                    for flags in [4, 5] {
                        self.add("json", Input { flags, seed: 1, text, ..BLANK })?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn vectors(&mut self) -> Result {
        let read =
            |name| fs::read_to_string(format!("{ROOT}/../tests/fixtures/vectors/{name}.jsonl"));
        for line in read("schema-errors")?.lines() {
            let vector: Value = serde_json::from_str(line)?;
            self.write("schema", vector["schema"].as_str().unwrap_or_default().as_bytes())?;
        }
        for line in read("encoding")?.lines() {
            let vector: Value = serde_json::from_str(line)?;
            let text = &vector["schema"].to_string();
            let data = vector["json"].as_str().unwrap_or_default().as_bytes();
            self.write("schema", text.as_bytes())?;
            for flags in [0, 1] {
                self.add("json", Input { flags, text, data, ..BLANK })?;
            }
        }
        Ok(())
    }

    fn datums(&mut self, input: Input<'_>) -> Result {
        let (current, old) = (current_schema(input.selector), old_schema(input.selector));
        for seed in 1..=12 {
            let data = &datum(current, seed)?;
            self.add("decode", Input { seed, data, ..input })?;
            self.add("arrow", Input { flags: seed, data, ..input })?;
            self.add("json", Input { flags: 4 + seed % 2, data, ..input })?;
            for (flags, style) in [(0, Style::Standard), (1, Style::Plain)] {
                let text = Printer::new(Reader::new(current)).style(style).print_to_string(data)?;
                self.add("json", Input { flags, data: text.as_bytes(), ..input })?;
            }
            self.add("resolve", Input { flags: seed, data: &datum(old, seed)?, ..input })?;
        }
        for schema in [current, old] {
            for text in &[schema.to_json(), schema.to_idl()?] {
                self.add("resolve", Input { seed: 1, text, ..input })?;
            }
        }
        Ok(())
    }

    /// Files and messages of `schema`, which the target's store knows as `id`.
    fn frames(&mut self, input: Input<'_>, id: u32, schema: &Schema) -> Result {
        for codec in Codec::ALL.iter().filter(|&&codec| codec != Codec::Xz) {
            let options = WriteOptions::new().codec(*codec).block_size(100);
            let mut writer = RawWriter::new(Vec::new(), schema, options)?;
            for seed in 1..=4 {
                writer.write_datum(&datum(schema, seed)?)?;
            }
            self.file(Input { data: &writer.finish()?, seed: 200, ..input })?;
        }
        let guid = SchemaId::Guid(Uuid::from_u128(id.into()));
        for id in [SchemaId::Id(id), guid, SchemaId::Fingerprint(schema.fingerprint())] {
            let data = &id.frame(schema, &datum(schema, 1)?)?;
            for seed in [0, id.to_bytes().len().try_into()?] {
                self.add("container", Input { flags: 1, seed, data, ..input })?;
            }
        }
        Ok(())
    }

    /// Arrays that are long enough for the bulk path, with numbers of up to each width.
    fn long_arrays(&mut self) -> Result {
        for bits in [6, 13, 20, 31, 48, 55, 63] {
            let number = |index: i64| {
                index.wrapping_mul(0x5851_F42D_4C95_7F2D) >> (63 - bits + index % bits)
            };
            let data = &(0..300).map(number).collect::<Vec<_>>().encode_to_vec()?;
            for selector in [4, 5] {
                self.add("decode", Input { selector, data, ..BLANK })?;
                self.add("resolve", Input { selector, data, ..BLANK })?;
            }
        }
        Ok(())
    }
}

fn datum(schema: &Schema, seed: u8) -> Result<Vec<u8>> {
    Ok(random_datum(schema, seed).ok_or("the schema has no datum")?)
}
