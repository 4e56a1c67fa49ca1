//! The `Schema` type, and its ways to and from text.

use std::any::Any;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use crate::ir::{self, Table};
use crate::load::{Loader, NoFiles};
use crate::same::{Comparison, Difference, Sameness};
use crate::syntax::Format;
use crate::{Error, Limits, Result, fingerprint, write};

/// One Avro type, with every named type that it refers to. Cheap to clone.
///
/// `parse` reads JSON or IDL as a user writes it, and never touches a file. Two schemas are equal
/// if their JSON is, docs and all; [`is_same`](Self::is_same) has weaker senses. The module
/// [`schema`](crate::schema) shows how to walk one, and how to build one with no text.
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
    readable_under: OnceLock<Limits>,
    attachment: OnceLock<Box<dyn Attachment>>,
}

/// What [`Schema::attachment`] can keep without taking a marker trait away from `Schema`.
#[doc(hidden)]
pub trait Attachment: Any + Send + Sync + UnwindSafe + RefUnwindSafe {}

impl<T: Any + Send + Sync + UnwindSafe + RefUnwindSafe> Attachment for T {}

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

    /// Reads as [`parse_lenient`](Self::parse_lenient) does, with further texts, in any order, that
    /// define the named types that `text` refers to.
    ///
    /// # Errors
    ///
    /// As for `parse_lenient`, and if two texts define one name differently.
    pub fn parse_with_references(text: &str, references: &[&str], limits: &Limits) -> Result<Self> {
        Self::read(text, references, limits, Format::Json, true)
    }

    /// Reads as `parse_with_references` does, but strictly, and IDL too.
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
        Self::from_loader(loader)
    }

    pub(super) fn from_loader(loader: Loader<'_>) -> Result<Self> {
        let linked = loader.finish().map_err(Error::without_warnings)?;
        let root = linked.main_type()?;
        Ok(Self::new(linked.table, root))
    }

    /// Returns the full name of a record, an enum or a fixed.
    pub fn full_name(&self) -> Option<&str> {
        match self.root_type().kind {
            ir::Kind::Named(id) => Some(self.table[id].name.full()),
            _ => None,
        }
    }

    /// Returns whether the two schemas are the same in the given sense.
    ///
    /// ```
    /// use avro_idl::schema::{Sameness, Schema};
    ///
    /// let (plain, date): (Schema, Schema) = ("schema int;".parse()?, "schema date;".parse()?);
    /// assert!(plain.is_same(&date, Sameness::Encoding));
    /// assert!(!plain.is_same(&date, Sameness::Meaning));
    /// # Ok::<(), avro_idl::Error>(())
    /// ```
    pub fn is_same(&self, other: &Self, sameness: Sameness) -> bool {
        self.difference(other, sameness).is_none()
    }

    /// Returns a place where the two schemas differ in the given sense, if there is one.
    pub fn difference(&self, other: &Self, sameness: Sameness) -> Option<Difference> {
        let comparison = Comparison::new([&self.table, &other.table], sameness.into());
        comparison.of_types([self.root_type(), other.root_type()])
    }

    /// Checks that a reader with these limits accepts [`to_json`](Self::to_json), before that is
    /// stored with data. The last word is the parser's, and its first yes is remembered.
    #[doc(hidden)]
    pub fn check_readable(&self, limits: &Limits) -> Result<()> {
        let is_implied = |known: &Limits| {
            known.nesting <= limits.nesting && known.schema_size <= limits.schema_size
        };
        if !self.root.readable_under.get().is_some_and(is_implied) {
            Self::parse_lenient(&self.to_json(), limits)?;
            self.root.readable_under.get_or_init(|| *limits);
        }
        Ok(())
    }

    /// Returns self-contained JSON on one line, with docs, defaults, aliases and properties.
    pub fn to_json(&self) -> String {
        write::json(&self.table, self.root_type())
    }

    /// Returns the text of [`to_json`](Self::to_json), indented.
    pub fn to_json_pretty(&self) -> String {
        write::pretty(&self.to_json())
    }

    /// Returns one self-contained IDL file, with a `schema` line.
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

    /// Returns the specification's parsing canonical form, which keeps only what shapes the binary
    /// data.
    pub fn canonical_form(&self) -> String {
        write::canonical(&self.table, self.root_type())
    }

    /// Returns the CRC-64-AVRO of the canonical form, as single-object messages carry it.
    pub fn fingerprint(&self) -> u64 {
        *self.root.fingerprint.get_or_init(|| fingerprint::crc64(self.canonical_form().as_bytes()))
    }

    /// Returns the MD5 of the canonical form.
    #[cfg(feature = "digests")]
    pub fn fingerprint_md5(&self) -> [u8; 16] {
        <md5::Md5 as md5::Digest>::digest(self.canonical_form()).into()
    }

    /// Returns the SHA-256 of the canonical form.
    #[cfg(feature = "digests")]
    pub fn fingerprint_sha256(&self) -> [u8; 32] {
        <sha2::Sha256 as sha2::Digest>::digest(self.canonical_form()).into()
    }

    #[doc(hidden)]
    pub fn new(table: Arc<Table>, root: ir::Type) -> Self {
        let (fingerprint, readable_under, attachment) = Default::default();
        Self { table, root: Arc::new(Root { ty: root, fingerprint, readable_under, attachment }) }
    }

    /// Returns what the runtime has compiled from this schema, which all its clones share. It must
    /// not hold a clone of the schema, or neither would ever be freed.
    ///
    /// # Panics
    /// If it was called with another type before.
    #[doc(hidden)]
    #[inline]
    pub fn attachment<T: Attachment + Default>(&self) -> &T {
        let attachment: &dyn Any = &**self.root.attachment.get_or_init(|| Box::new(T::default()));
        attachment.downcast_ref().expect("a schema has attachments of one type")
    }

    /// Returns the table of named types, which may hold types that the root does not reach.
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
        Arc::ptr_eq(&self.root, &other.root) || self.is_same(other, Sameness::Identical)
    }
}

impl Eq for Schema {}
