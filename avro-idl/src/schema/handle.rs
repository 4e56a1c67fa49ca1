//! The `Schema` type, and its ways to and from text.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use super::Type;
use crate::ir::{self, Table};
use crate::load::{Loader, NoFiles};
use crate::syntax::Format;
use crate::{Error, Limits, Result, fingerprint, write};

/// One Avro type, with every named type that it refers to. Cheap to clone.
///
/// `parse` reads JSON or IDL as a user writes it, and never touches a file. Two schemas are equal
/// if their JSON is, docs and all; compare [`canonical_form`](Self::canonical_form)s to ask whether
/// they encode data alike.
///
/// ```
/// let schema: avro_idl::Schema = "schema array<long>;".parse()?;
/// assert_eq!(schema, r#"{"type": "array", "items": "long"}"#.parse()?);
/// # Ok::<(), avro_idl::Error>(())
/// ```
#[derive(Clone)]
pub struct Schema {
    table: Arc<Table>,
    root: Arc<Root>,
}

struct Root {
    ty: ir::Type,
    fingerprint: OnceLock<u64>,
}

impl Schema {
    /// Reads JSON that came with data, as in a file's header, whenever that data can be decoded.
    /// Odd names, bad defaults and repeated branches are let pass.
    ///
    /// # Errors
    ///
    /// If the text does not say how data is encoded, or exceeds `limits`.
    pub fn parse_lenient(text: &str, limits: &Limits) -> Result<Self> {
        Self::parse_with_references(text, &[], limits)
    }

    /// Like [`parse_lenient`](Self::parse_lenient), with further texts, in any order, that define
    /// the named types that `text` refers to.
    ///
    /// # Errors
    ///
    /// As for `parse_lenient`, and if two texts define one name differently.
    pub fn parse_with_references(text: &str, references: &[&str], limits: &Limits) -> Result<Self> {
        Self::read(text, references, limits, Format::Json, true)
    }

    /// Like `parse_with_references`, but strict.
    #[doc(hidden)]
    pub fn link(text: &str, references: &[&str], limits: &Limits) -> Result<Self> {
        Self::read(text, references, limits, Format::Either, false)
    }

    fn read(
        text: &str,
        references: &[&str],
        limits: &Limits,
        format: Format,
        lenient: bool,
    ) -> Result<Self> {
        let mut loader = Loader::new(&NoFiles, &[], limits, lenient);
        loader.add_text("<schema>", text.as_bytes(), format);
        for (index, reference) in references.iter().enumerate() {
            loader.add_definitions(
                &format!("<reference {}>", index + 1),
                reference.as_bytes(),
                format,
            );
        }
        let linked = loader.finish().map_err(Error::without_warnings)?;
        let root = linked.main_type()?;
        Ok(Self::new(linked.table, root))
    }

    /// Returns a view of the top-level type, from which a [walk](crate::schema) starts.
    pub fn root(&self) -> Type<'_> {
        Type { table: &self.table, ty: &self.root.ty }
    }

    /// The full name of a record, an enum or a fixed.
    pub fn full_name(&self) -> Option<&str> {
        match self.root_type().kind {
            ir::Kind::Named(id) => Some(self.table[id].name.full()),
            _ => None,
        }
    }

    /// Self-contained JSON on one line, with docs, defaults, aliases and properties.
    pub fn to_json(&self) -> String {
        write::json(&self.table, self.root_type())
    }

    /// [`to_json`](Self::to_json), indented.
    pub fn to_json_pretty(&self) -> String {
        write::pretty(&self.to_json())
    }

    /// One self-contained IDL file, with a `schema` line.
    ///
    /// # Errors
    ///
    /// If IDL has no way to say the schema: an empty union, or a name that is not valid.
    pub fn to_idl(&self) -> Result<String> {
        write::schema_idl(
            &self.table,
            Some(self.root_type()),
            &self.table.reachable(self.root_type()),
        )
    }

    /// The specification's parsing canonical form, which keeps only what shapes the binary data.
    pub fn canonical_form(&self) -> String {
        write::canonical(&self.table, self.root_type())
    }

    /// The CRC-64-AVRO of the canonical form, as single-object messages carry it.
    pub fn fingerprint(&self) -> u64 {
        *self.root.fingerprint.get_or_init(|| fingerprint::crc64(self.canonical_form().as_bytes()))
    }

    /// The MD5 of the canonical form.
    #[cfg(feature = "digests")]
    pub fn fingerprint_md5(&self) -> [u8; 16] {
        <md5::Md5 as md5::Digest>::digest(self.canonical_form()).into()
    }

    /// The SHA-256 of the canonical form.
    #[cfg(feature = "digests")]
    pub fn fingerprint_sha256(&self) -> [u8; 32] {
        <sha2::Sha256 as sha2::Digest>::digest(self.canonical_form()).into()
    }

    #[doc(hidden)]
    pub fn new(table: Arc<Table>, root: ir::Type) -> Self {
        Self { table, root: Arc::new(Root { ty: root, fingerprint: OnceLock::new() }) }
    }

    /// May hold types that the root does not reach.
    #[doc(hidden)]
    #[inline]
    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    #[doc(hidden)]
    #[inline]
    pub fn root_type(&self) -> &ir::Type {
        &self.root.ty
    }
}

impl FromStr for Schema {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::link(text, &[], &Limits::DEFAULT)
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Schema({self})")
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.root, &other.root) || self.to_json() == other.to_json()
    }
}

impl Eq for Schema {}
