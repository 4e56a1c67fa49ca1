//! `avroc convert`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::{Run, avroc};

/// It has unions and empty types, which Parquet lacks.
const ORDER: &str = r#"
    /** An order. */
    record Order {
        long id; Address? to; array<Line> lines; map<Line> extras; Status status; uuid key;
        union { null, int, string, Nothing, Status } tag; Nothing nothing; Zero zero; null absent;
        decimal(9, 2) total; timestamp_ms placed;
    }
    record Address { string city; string street; }
    record Line { string sku; int count; }
    record Nothing {}
    enum Status { NEW, PAID }
    fixed Zero(0);"#;

/// Random durations are too long for Arrow's intervals, and Parquet takes them all the same.
const PAUSE: &str = r#"record Rest { Pause pause; } @logicalType("duration") fixed Pause(12);"#;

struct Folder(TempDir);

impl Folder {
    /// Makes a folder with random records of `schema` in `in.avro`.
    fn new(schema: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.random(schema, "in.avro");
        folder
    }

    fn random(&self, schema: &str, name: &str) {
        self.run_with(&["random", "--schema", schema, "--count", "40", "--seed", "1", name])
            .bytes();
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn run_with(&self, args: &[&str]) -> Run {
        avroc(self.path(), args, "")
    }

    fn run(&self, line: &str) -> Run {
        self.run_with(&Vec::from_iter(line.split(' ')))
    }

    #[track_caller]
    fn assert_same_as_input(&self, name: &str) {
        for command in ["getschema", "tojson"] {
            assert_eq!(
                self.run(&format!("{command} {name}")).text(),
                self.run(&format!("{command} in.avro")).text()
            );
        }
    }
}

#[test]
fn any_way_back_to_avro_gives_the_same_records_and_schema() {
    let ways = ["a.parquet", "a.arrow", "a.arrows b.parquet c.arrow"];
    for (schema, ways) in [
        (ORDER, &ways[..]),
        (PAUSE, &ways[..1]),
        (r#"["null", "int", "string"]"#, &ways[..1]),
        ("record Empty {}", &ways[..2]),
    ] {
        let folder = Folder::new(schema);
        for way in ways {
            let names: Vec<_> =
                ["in.avro"].into_iter().chain(way.split(' ')).chain(["out.avro"]).collect();
            for pair in names.windows(2) {
                folder.run_with(&["convert", "--codec", "zstandard", pair[0], pair[1]]).bytes();
            }
            folder.assert_same_as_input("out.avro");
        }
    }
}

#[test]
fn fields_are_kept_alike_from_every_format() {
    let (folder, fields) = (Folder::new(ORDER), "--fields to.city,lines.count,extras.sku,status");
    let expected = folder.run(&format!("tojson {fields} in.avro")).text();
    for input in ["a.avro", "a.parquet", "a.arrow"] {
        folder.run(&format!("convert in.avro {input}")).bytes();
        folder.run(&format!("convert {fields} {input} out.avro")).bytes();
        assert_eq!(folder.run("tojson out.avro").text(), expected, "{input}");
        folder.run(&format!("convert --fields to.town {input} out.avro")).assert_fails(1, "town");
    }
}

#[test]
fn parquet_goes_through_pipes() {
    let folder = Folder::new(ORDER);
    let parquet = folder.run("convert --threads 1 --to parquet in.avro -").bytes();
    avroc(folder.path(), &["convert", "-", "out.avro"], parquet).bytes();
    folder.assert_same_as_input("out.avro");
}

#[test]
fn a_folder_is_joined_only_if_no_field_would_be_lost() {
    let (folder, new) = (Folder::new("record R { int a; }"), "record R { int a; int b = 5; }");
    fs::create_dir(folder.path().join("parts")).unwrap();
    fs::copy(folder.path().join("in.avro"), folder.path().join("parts/1.avro")).unwrap();
    fs::write(folder.path().join("new.avdl"), new).unwrap();
    folder.random(new, "parts/2.avro");
    for output in ["all.parquet", "all.avro"] {
        folder
            .run(&format!("convert parts {output}"))
            .assert_fails(1, "2.avro: its schema is not the first file's");
        assert!(!folder.path().join(output).exists());
        folder.run(&format!("convert --schema-file new.avdl parts {output}")).bytes();
    }
    folder.run("convert all.parquet all.parquet twice.avro").bytes();
    assert_eq!(folder.run("count twice.avro").text().trim(), "160");
    folder.run("convert in.avro old.parquet").bytes();
    folder
        .run("convert old.parquet all.parquet x.avro")
        .assert_fails(1, "all.parquet: its schema is not the first file's");
}

#[test]
fn an_output_that_is_read_as_a_part_of_a_folder_is_noted() {
    let folder = Folder::new("record R { int a; }");
    for command in ["convert", "concat"] {
        let run = folder.run(&format!("{command} . in.avro"));
        assert!(run.stderr.contains("`in.avro` lies in an input folder"), "{}", run.stderr);
    }
}

#[test]
fn no_damage_to_an_arrow_file_makes_a_panic() {
    let folder = Folder::new("record R { string? a; array<int> b; }");
    let file = folder.run("convert --to arrow in.avro -").bytes();
    let mut caught = 0;
    // Arrow's reader trusts parts of the footer.
    for at in file.len() - 64..file.len() {
        let mut damaged = file.clone();
        damaged[at] = 0xFF;
        let run = avroc(folder.path(), &["convert", "-", "out.avro"], damaged);
        assert!(!run.stderr.contains("panicked"), "byte {at}: {}", run.stderr);
        caught += usize::from(run.stderr.contains("the file is damaged"));
    }
    assert!(caught > 0);
}

#[test]
fn what_cannot_be_converted_is_explained() {
    let folder = Folder::new("record Tree { int id; Tree? next; }");
    fs::write(folder.path().join("notes.txt"), "text").unwrap();
    let cases = [
        ("convert in.avro out.parquet", 1, "in.avro: Tree.next: the record `Tree` is recursive"),
        ("convert in.avro out.csv", 2, "--to"),
        ("convert --codec xz in.avro out.parquet", 2, "the codecs of Parquet are"),
        ("convert notes.txt out.avro", 1, "notes.txt: it is not an Avro container file"),
    ];
    for (line, status, words) in cases {
        folder.run(line).assert_fails(status, words);
    }
    folder.run("convert --codec deflate in.avro out.avro").bytes();
    folder.assert_same_as_input("out.avro");
}
