//! Takes the same serde types through avroc, apache-avro and serde_avro_fast, and prints what each
//! makes of them. The table of differences in `docs/migrating.md` comes from this.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::panic::{self, AssertUnwindSafe};

use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::writer::datum::GenericDatumWriter;
use avro_runtime::Schema;
use avro_runtime::json::{Printer, Style};
use avro_runtime::logical::{BigDecimal, Uuid};
use avro_runtime::value::Reader;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_avro_fast::ser::SerializerConfig;

/// What a library writes for the value, and whether it reads that back.
fn outcome<T: PartialEq + Debug, W: Display, R: Display>(
    value: &T,
    schema: &Schema,
    write: impl FnOnce() -> Result<Vec<u8>, W>,
    read: impl FnOnce(&[u8]) -> Result<T, R>,
) -> String {
    let short = |error: &dyn Display| error.to_string().chars().take(70).collect::<String>();
    let run = || {
        let datum = match write() {
            Ok(datum) => datum,
            Err(error) => return format!("not written: {}", short(&error)),
        };
        let text = Printer::new(Reader::new(schema)).style(Style::Standard).print_to_string(&datum);
        let text = text.unwrap_or_else(|_| format!("INVALID {datum:02x?}"));
        match read(&datum) {
            Ok(read) if read == *value => text,
            Ok(read) => format!("{text}, READ AS {read:?}"),
            Err(error) => format!("{text}, not read: {}", short(&error)),
        }
    };
    panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| "PANICS".into())
}

fn compare<T: Serialize + DeserializeOwned + PartialEq + Debug>(case: &str, value: T, idl: &str) {
    let schema: Schema = idl.parse().unwrap();
    let fast: serde_avro_fast::Schema = schema.to_json().parse().unwrap();
    let apache = apache_avro::Schema::parse_str(&schema.to_json()).unwrap();
    let writer = GenericDatumWriter::builder(&apache).build().unwrap();
    let reader = GenericDatumReader::builder(&apache).build().unwrap();
    let outcomes = [
        outcome(
            &value,
            &schema,
            || avro_runtime::serde::to_vec(&value, &schema),
            |datum| avro_runtime::serde::from_slice(datum, &schema),
        ),
        outcome(
            &value,
            &schema,
            || {
                let mut datum = Vec::new();
                writer.write_ser(&mut datum, &value).map(|_| datum)
            },
            |mut datum| reader.read_deser(&mut datum),
        ),
        outcome(
            &value,
            &schema,
            || serde_avro_fast::to_datum_vec(&value, &mut SerializerConfig::new(&fast)),
            |datum| serde_avro_fast::from_datum_slice(datum, &fast),
        ),
    ];
    if outcomes.iter().all(|outcome| *outcome == outcomes[0]) {
        return println!("{case}: all give {}", outcomes[0]);
    }
    println!("{case}:");
    for (library, outcome) in ["avroc", "apache-avro", "serde_avro_fast"].iter().zip(outcomes) {
        println!("    {library}: {outcome}");
    }
}

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Serialize, Deserialize, Debug, PartialEq)] $item)* };
}

types! {
    struct Line { sku: String, count: i32 }
    struct Sparse { #[serde(default, skip_serializing_if = "Option::is_none")] note: Option<String>, count: i32 }
    struct Flat { id: i64, #[serde(flatten)] line: Line }
    struct Id(i64);
    struct Nothing;
    enum Color { Red, Green }
    enum ByName { Long(i64), String(String) }
    enum ByType { Text(String), Number(i64) }
    enum Pet { Dog(Animal), Cat(Animal) }
    struct Animal { name: String }
    #[serde(tag = "kind")] enum Internal { Circle { radius: f64 } }
    #[serde(tag = "kind", content = "data")] enum Adjacent { Count(i64) }
    #[serde(untagged)] enum Untagged { Number(i64), Text(String) }
}

fn main() {
    let line = || Line { sku: "a".into(), count: 2 };
    let rex = || Animal { name: "Rex".into() };
    let twins =
        "schema union { Cat, Dog }; record Cat { string name; } record Dog { string name; }";

    compare("a struct", line(), "record Line { string sku; int count; }");
    compare("fields in another order", line(), "record Line { int count; string sku; }");
    compare("a record of another name", line(), "record Item { string sku; int count; }");
    compare(
        "a field that the struct lacks",
        line(),
        "record Line { string sku; int count; int tax = 5; }",
    );
    compare(
        "a nullable one with no default",
        line(),
        "record Line { string sku; int count; int? tax; }",
    );
    compare("a field that the schema lacks", line(), "record Line { string sku; }");
    compare(
        "skip_serializing_if",
        Sparse { note: None, count: 1 },
        "record Sparse { string? note = null; int count; }",
    );
    compare(
        "flatten",
        Flat { id: 1, line: line() },
        "record Flat { long id; string sku; int count; }",
    );
    compare("a newtype as its content", Id(1), "schema long;");
    compare("a newtype as a record", Id(1), "record Id { long field_0; }");
    compare("a unit struct as a record", Nothing, "record Nothing {}");
    compare("a unit struct as a null", Nothing, "schema null;");
    compare("a tuple as a record", (1, 2), "record Pair { int a; int b; }");
    compare("a tuple as an array", (1, 2), "schema array<int>;");
    compare("an i32 as a long", 1, "schema long;");
    compare("an i64 as an int", 1_i64, "schema int;");
    compare("a u64 as a long", 1_u64, "schema long;");
    compare("a u64 as a fixed", 1_u64, "namespace org.apache.avro.rust; schema u64; fixed u64(8);");
    compare("an f64 that a float would round", 0.123_456_789, "schema float;");
    compare("a bare value as a nullable type", 1, "schema int?;");
    compare("an Option as a type that is not nullable", Some(1), "schema int;");
    compare("a Vec<u8> as bytes", vec![1_u8], "schema bytes;");
    compare("a [u8; 2] as a fixed", [1_u8, 2], "schema F; fixed F(2);");
    compare("a map with number keys", BTreeMap::from([(1, 2)]), "schema map<int>;");
    compare("symbols in another order", Color::Red, "schema Color; enum Color { Green, Red }");
    compare("a unit variant as a string", Color::Green, "schema string;");
    compare("a string as a symbol", "Red".to_owned(), "schema Color; enum Color { Green, Red }");
    compare("an integer as a symbol", 1_u32, "schema Color; enum Color { Green, Red }");
    compare("variants in the union's order", ByName::Long(1), "schema union { long, string };");
    compare(
        "variants in another order",
        ByName::String("a".into()),
        "schema union { string, long };",
    );
    compare("variants of other names", ByType::Number(1), "schema union { long, string };");
    compare("like records, by name", Pet::Dog(rex()), twins);
    compare("like records, with no name", rex(), twins);
    compare(
        "internally tagged",
        Internal::Circle { radius: 1.0 },
        "record Internal { string kind; double radius; }",
    );
    let adjacent = "schema Adjacent; enum kind { Count } record Adjacent { kind kind; union { null, long } data; }";
    compare("adjacently tagged", Adjacent::Count(1), adjacent);
    compare("untagged", Untagged::Text("a".into()), "schema union { long, string };");
    compare(
        "a serde_json::Value",
        serde_json::json!({"sku": "a", "count": 2}),
        "record Line { string sku; int count; }",
    );
    compare("a Uuid as a string", Uuid::max(), "schema uuid;");
    compare("a Uuid as a fixed", Uuid::max(), r#"schema U; @logicalType("uuid") fixed U(16);"#);
    compare("a BigDecimal", "1.50".parse::<BigDecimal>().unwrap(), "schema decimal(4, 2);");
    compare("a decimal that would be rounded", "1.505".to_owned(), "schema decimal(4, 2);");
    compare("a decimal of too many digits", "100.00".to_owned(), "schema decimal(4, 2);");
    compare("a timestamp as its number", 5_i64, "schema timestamp_ms;");
    compare(
        "a timestamp as its text",
        "1970-01-01T00:00:00.005Z".to_owned(),
        "schema timestamp_ms;",
    );
    compare("an IP address", std::net::Ipv4Addr::LOCALHOST, "schema string;");
}
