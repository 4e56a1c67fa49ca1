//! The options of resolution.

use avro_idl::resolve::{self, AnyName, Matching, Pairing};

use crate::{Error, ErrorKind, Limits, Result, Schema};

/// What a [`Resolver`](crate::Resolver) accepts beyond the specification's rules. All are off at
/// first.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ResolveOptions {
    pub(crate) any_name: AnyName,
    pub(crate) match_field_ids: bool,
    pub(crate) default_missing_tail: bool,
    pub(crate) ignore_trailing_bytes: bool,
    pub(crate) lossy_utf8: bool,
    pub(crate) limits: Limits,
}

impl ResolveOptions {
    /// Starts with the specification's rules and the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the writer's top-level record have any name, as long as some field matches. Spark, for
    /// one, calls every record `topLevelRecord`.
    pub fn any_root_name(self, any_root_name: bool) -> Self {
        let any_name =
            if any_root_name { self.any_name.max(AnyName::AtRoot) } else { AnyName::Nowhere };
        Self { any_name, ..self }
    }

    /// Lets the top-level record and nested ones have other names than the reader's, such as the
    /// `r1` and `r2` that polars makes up. Turning either option off turns both off.
    ///
    /// Two nested records are paired only if each schema has exactly one record at that place,
    /// neither name occurs in the other schema, and at least one field matches.
    pub fn any_record_name(self, any_record_name: bool) -> Self {
        Self {
            any_name: if any_record_name { AnyName::AtAnyDepth } else { AnyName::Nowhere },
            ..self
        }
    }

    /// Matches fields by their `field-id`, as Apache Iceberg does, and not by their names.
    ///
    /// A field with the same name and another id is another field. Where either of two fields has no
    /// id, names and aliases count as usual. The names of records and fixed types mean nothing, and
    /// `adjust-to-utc` tells a local timestamp from an instant. The manual's page
    /// `docs/evolution.md` has all the rules.
    pub fn match_field_ids(self, match_field_ids: bool) -> Self {
        Self { match_field_ids, ..self }
    }

    pub(super) fn matching(&self) -> Matching {
        Matching { any_name: self.any_name, by_id: self.match_field_ids }
    }

    /// Lists the records that these options pair although their names differ, to tell a user of.
    ///
    /// # Errors
    /// If no datum of the `writer` schema could be read as the `reader` schema.
    pub fn pairings(&self, writer: &Schema, reader: &Schema) -> Result<Vec<Pairing>> {
        resolve::pairings(writer, reader, self.matching())
            .map_err(|why| Error::new(ErrorKind::Incompatible, why))
    }

    /// Lets a datum lack its last fields. When the input ends exactly between two fields of the
    /// top-level record, the remaining fields take their defaults. It is an error if one has none.
    ///
    /// This serves datums that come with no schema, from a producer that lacks the newest fields.
    /// It can't tell those from a datum that was cut off between two fields, nor notice any change
    /// but fields added at the end.
    pub fn default_missing_tail(self, default_missing_tail: bool) -> Self {
        Self { default_missing_tail, ..self }
    }

    /// Ignores bytes after the last field.
    ///
    /// This serves datums that come with no schema, from a producer that has more fields at the
    /// end. It can't tell those from junk, from a second datum, or from a change in the middle.
    pub fn ignore_trailing_bytes(self, ignore_trailing_bytes: bool) -> Self {
        Self { ignore_trailing_bytes, ..self }
    }

    /// Reads a string that is not UTF-8, with U+FFFD in place of the bad bytes, as Java does.
    ///
    /// The original bytes are lost. A `&str` field can only borrow, so it still refuses them.
    pub fn lossy_utf8(self, lossy_utf8: bool) -> Self {
        Self { lossy_utf8, ..self }
    }

    /// Sets the limits for each datum.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}
