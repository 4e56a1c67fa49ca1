use std::path::PathBuf;

use avro_idl::Limits;
use avro_idl::resolve::Mode;

/// The options of the generator.
///
/// `avroc rust` has them as flags of the same names, and `generate!` as arguments.
///
/// # Paths
///
/// Several options take a `path`, which chooses types and fields by their Avro names. It is any run
/// of whole parts of `namespace.Type.field`. An option that applies to nothing gives a warning.
///
/// | path | chooses |
/// | --- | --- |
/// | `.` | everything |
/// | `.org.shop` | all in that namespace and below it: a leading dot ties a path to the start |
/// | `Order` | any type, field or part of a namespace with that name, and all under it |
/// | `Order.lines` | that field and its unions, but not the named types that it refers to |
///
/// # Rust code in options
///
/// A Rust path in an option is used in every generated module. So it must start with `::` or
/// `crate::`, or be in the prelude. Borrowing twins get none of the added traits and attributes.
///
/// ```no_run
/// avro_codegen::Config::new()
///     .import_dir("vendor")
///     .btree_map(".")
///     .extern_path("org.common", "::common::org::common")
///     .compile(["schemas"])?;
/// # Ok::<(), avro_codegen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub(crate) import_dirs: Vec<PathBuf>,
    pub(crate) out_dir: Option<PathBuf>,
    pub(crate) file_name: Option<PathBuf>,
    pub(crate) lenient: bool,
    pub(crate) limits: Limits,
    pub(crate) released: Vec<(PathBuf, Mode)>,
    pub(crate) runtime_path: Option<String>,
    pub(crate) borrowed: bool,
    pub(crate) builders: bool,
    pub(crate) serde: bool,
    pub(crate) chrono: bool,
    pub(crate) jiff: bool,
    pub(crate) rust_decimal: bool,
    pub(crate) btree_maps: Vec<String>,
    pub(crate) boxed: Vec<String>,
    pub(crate) shared_bytes: Vec<String>,
    pub(crate) derives: Vec<(String, String)>,
    pub(crate) type_attributes: Vec<(String, String)>,
    pub(crate) field_attributes: Vec<(String, String)>,
    pub(crate) extern_paths: Vec<(String, String)>,
    pub(crate) logical_types: Vec<(String, String)>,
    pub(crate) field_types: Vec<(String, String)>,
    /// Each property is spelt `key=value`.
    pub(crate) property_types: Vec<(String, String)>,
}

impl Config {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder in which to find imports, and types that are used but not defined.
    pub fn import_dir(&mut self, dir: impl Into<PathBuf>) -> &mut Self {
        self.import_dirs.push(dir.into());
        self
    }

    /// Writes the code to `dir` in place of Cargo's `OUT_DIR`.
    pub fn out_dir(&mut self, dir: impl Into<PathBuf>) -> &mut Self {
        self.out_dir = Some(dir.into());
        self
    }

    /// Writes the code to `name` in place of `schemas.rs`. Give `include_schemas!` the same name.
    pub fn file_name(&mut self, name: impl Into<PathBuf>) -> &mut Self {
        self.file_name = Some(name.into());
        self
    }

    /// Accepts any schema whose data can be decoded, such as one with odd names or bad defaults.
    pub fn lenient(&mut self, lenient: bool) -> &mut Self {
        self.lenient = lenient;
        self
    }

    /// Sets the limits on the size and nesting of a schema.
    pub fn limits(&mut self, limits: Limits) -> &mut Self {
        self.limits = limits;
        self
    }

    /// Fails the build, with every break listed, unless the schemas are compatible with the released
    /// ones in `dir`. Call it once for each release that still matters.
    pub fn compatible_with(&mut self, dir: impl Into<PathBuf>, mode: Mode) -> &mut Self {
        self.released.push((dir.into(), mode));
        self
    }

    /// Gives the path of `avro_runtime`, if it is renamed or re-exported.
    pub fn runtime_path(&mut self, path: impl Into<String>) -> &mut Self {
        self.runtime_path = Some(path.into());
        self
    }

    /// Gives each type that holds text or bytes a twin, such as `PersonRef<'a>`, that borrows them.
    pub fn borrowed(&mut self, borrowed: bool) -> &mut Self {
        self.borrowed = borrowed;
        self
    }

    /// Gives each record a builder: `Person::builder().user_name("Ada").build()`. To leave out a
    /// field that has no default is a compile error.
    pub fn builders(&mut self, builders: bool) -> &mut Self {
        self.builders = builders;
        self
    }

    /// Derives `Serialize` and `Deserialize`, with the schema's names. A union is tagged with the
    /// name of its branch. Needs the runtime's feature `serde`.
    pub fn serde(&mut self, serde: bool) -> &mut Self {
        self.serde = serde;
        self
    }

    /// Uses chrono's types for dates, times and timestamps. Needs the runtime's feature `chrono`.
    ///
    /// A value outside chrono's range is an error to decode. This turns [`jiff`](Self::jiff) off.
    pub fn chrono(&mut self, chrono: bool) -> &mut Self {
        (self.chrono, self.jiff) = (chrono, self.jiff && !chrono);
        self
    }

    /// Uses jiff's types for dates, times and timestamps. Needs the runtime's feature `jiff`.
    ///
    /// A value outside jiff's range is an error to decode. This turns [`chrono`](Self::chrono) off.
    pub fn jiff(&mut self, jiff: bool) -> &mut Self {
        (self.jiff, self.chrono) = (jiff, self.chrono && !jiff);
        self
    }

    /// Uses `rust_decimal::Decimal` for decimals of up to 28 digits, all that it holds. Needs the
    /// runtime's feature `rust_decimal`.
    pub fn rust_decimal(&mut self, rust_decimal: bool) -> &mut Self {
        self.rust_decimal = rust_decimal;
        self
    }

    /// Uses `rust_type` wherever the `logicalType` is `name`, be it one of the specification's or
    /// your own: `logical_type("uuid", "String")`.
    ///
    /// A logical type may be stored in several ways: a uuid as a string or as a fixed. Where a
    /// well-known Rust type can't hold the one at hand, the field keeps its usual type, with a
    /// warning. `Vec<u8>` and `Bytes` hold both bytes and a fixed, whose length is checked.
    pub fn logical_type(
        &mut self,
        name: impl Into<String>,
        rust_type: impl Into<String>,
    ) -> &mut Self {
        self.logical_types.push((name.into(), rust_type.into()));
        self
    }

    /// Uses `rust_type` for the field at `path`, which ends with the field's name:
    /// `field_type("Order.tags", "::std::collections::BTreeSet<String>")`.
    ///
    /// An optional field becomes an `Option` of it. This wins over all other choices of a type.
    pub fn field_type(
        &mut self,
        path: impl Into<String>,
        rust_type: impl Into<String>,
    ) -> &mut Self {
        self.field_types.push((path.into(), rust_type.into()));
        self
    }

    /// Uses `rust_type` for each type whose property `key` has this `value`:
    /// `property_type("connect.name", "io.debezium.time.Date", "::avro_runtime::logical::Date")`.
    ///
    /// A value that is no string is given as its JSON. This wins over `logical_type`.
    pub fn property_type(
        &mut self,
        key: impl Into<String>,
        value: impl Into<String>,
        rust_type: impl Into<String>,
    ) -> &mut Self {
        self.property_types.push((format!("{}={}", key.into(), value.into()), rust_type.into()));
        self
    }

    /// Makes the maps under `path` `BTreeMap`s, which are encoded in the order of their keys.
    pub fn btree_map(&mut self, path: impl Into<String>) -> &mut Self {
        self.btree_maps.push(path.into());
        self
    }

    /// Boxes the fields under `path`. An optional one becomes `Option<Box<T>>`.
    pub fn boxed(&mut self, path: impl Into<String>) -> &mut Self {
        self.boxed.push(path.into());
        self
    }

    /// Makes the `bytes` under `path` `Bytes`, which `decode_shared` fills with no copy.
    pub fn shared_bytes(&mut self, path: impl Into<String>) -> &mut Self {
        self.shared_bytes.push(path.into());
        self
    }

    /// Derives one more trait for the types under `path`, and for their unions.
    pub fn derive(&mut self, path: impl Into<String>, derive: impl Into<String>) -> &mut Self {
        self.derives.push((path.into(), derive.into()));
        self
    }

    /// Puts an attribute, such as `#[non_exhaustive]`, on the types under `path` and their unions.
    pub fn type_attribute(
        &mut self,
        path: impl Into<String>,
        attribute: impl Into<String>,
    ) -> &mut Self {
        self.type_attributes.push((path.into(), attribute.into()));
        self
    }

    /// Puts an attribute on the fields under `path`.
    pub fn field_attribute(
        &mut self,
        path: impl Into<String>,
        attribute: impl Into<String>,
    ) -> &mut Self {
        self.field_attributes.push((path.into(), attribute.into()));
        self
    }

    /// Uses existing types, generated elsewhere or derived, and generates none for them.
    ///
    /// `name` is a full name and `rust_path` its type, or `name` is a namespace and `rust_path` its
    /// module. The path must be absolute: it starts with `::` or `crate::`.
    pub fn extern_path(
        &mut self,
        name: impl Into<String>,
        rust_path: impl Into<String>,
    ) -> &mut Self {
        self.extern_paths.push((name.into(), rust_path.into()));
        self
    }
}
