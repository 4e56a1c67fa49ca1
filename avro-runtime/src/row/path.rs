//! Finds a field by its path.

use std::fmt;
use std::sync::Arc;

use super::cells::Cell;
use super::{Field, FromField, Row};
use crate::error::excerpt;
use crate::program::{Layout, Node, Shape};
use crate::{Error, ErrorKind, Result, Schema};

/// The place of a field in the rows of a schema, such as `data_file.record_count`.
///
/// It is looked up once, so that reading it from each row takes no search. It also works on a row of
/// any other schema that has such a field, by the names and so more slowly.
#[derive(Clone)]
pub struct Path {
    text: Box<str>,
    layout: Arc<Layout>,
    /// For each name, the position of that field in its record.
    steps: Box<[usize]>,
}

impl Path {
    /// Looks up a path: names of fields, with dots between them.
    ///
    /// It may go through records that are nullable. Where such a record is null, so is the field.
    ///
    /// # Errors
    /// If `schema` has no such field, or the way to it leads through anything but records.
    pub fn new(schema: &Schema, path: &str) -> Result<Self> {
        let layout = Layout::of(schema);
        let (mut node, mut steps) = (layout.root, Vec::new());
        for name in path.split('.') {
            let (key, position) = find(layout, node, name).map_err(|error| in_path(error, path))?;
            node = layout.record(key).fields[position];
            steps.push(position);
        }
        Ok(Self { text: path.into(), layout: Arc::clone(layout), steps: steps.into() })
    }
}

/// The key of the record `node`, and the position of its field `name`.
fn find(layout: &Layout, node: Node, name: &str) -> Result<(u32, usize)> {
    let why = match node.shape {
        Shape::Record(key) => match layout.position(key, name) {
            Some(position) => return Ok((key, position)),
            None => layout.unknown_member("field", key, name),
        },
        _ => {
            format!("{} is no record, so it has no field {}", layout.describe(node), excerpt(name))
        }
    };
    Err(Error::new(ErrorKind::Schema, why))
}

#[cold]
fn in_path(error: Error, path: &str) -> Error {
    error.context(format_args!("the path {}", excerpt(path)))
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Path").field(&self.text).finish()
    }
}

/// What says which field to get: a [`Path`], or its text, which is then looked up for each call.
pub trait Lookup {
    #[doc(hidden)]
    fn text(&self) -> &str;

    #[doc(hidden)]
    fn prepared(&self) -> Option<&Path> {
        None
    }
}

impl Lookup for Path {
    #[inline(always)]
    fn text(&self) -> &str {
        &self.text
    }

    #[inline(always)]
    fn prepared(&self) -> Option<&Path> {
        Some(self)
    }
}

impl Lookup for str {
    fn text(&self) -> &str {
        self
    }
}

impl Lookup for String {
    fn text(&self) -> &str {
        self
    }
}

impl Row<'_> {
    /// Returns the field at `path`, as a Rust type. [`FromField`] lists the types.
    ///
    /// # Errors
    /// If the row has no such field, or `T` does not hold its value exactly.
    #[inline(always)]
    pub fn get<'r, T: FromField<'r>>(&'r self, path: &(impl Lookup + ?Sized)) -> Result<T> {
        self.root().get(path)
    }

    /// Returns the field at `path`.
    ///
    /// # Errors
    /// If the row has no such field.
    #[inline(always)]
    pub fn field(&self, path: &(impl Lookup + ?Sized)) -> Result<Field<'_>> {
        self.root().field(path)
    }
}

impl<'r> Field<'r> {
    /// Returns the field at `path` inside this record, as a Rust type. [`FromField`] lists the types.
    ///
    /// # Errors
    /// If there is no such field, or `T` does not hold its value exactly.
    #[inline(always)]
    pub fn get<T: FromField<'r>>(self, path: &(impl Lookup + ?Sized)) -> Result<T> {
        self.field(path)?.to().map_err(|error| error.in_field(path.text()))
    }

    /// Returns the field at `path` inside this record.
    ///
    /// # Errors
    /// If there is no such field.
    #[inline(always)]
    pub fn field(self, path: &(impl Lookup + ?Sized)) -> Result<Self> {
        let starts_here = |path: &&Path| {
            std::ptr::eq(&*path.layout, self.source.layout)
                && std::ptr::eq(self.node, &path.layout.root)
        };
        match (
            path.prepared().filter(starts_here).map(|path| &*path.steps),
            self.cell,
            self.node.shape,
        ) {
            (Some(&[position]), Cell::Children { .. }, Shape::Record(key)) => {
                Ok(self.record_field(key, position))
            }
            (Some(steps), ..) => Ok(self.follow(steps)),
            (None, ..) => self.search(path.text()),
        }
    }

    fn follow(self, steps: &[usize]) -> Self {
        steps.iter().fold(self, |record, &position| match record.node.shape {
            Shape::Record(key) => record.record_field(key, position),
            _ => unreachable!("a path leads through records"),
        })
    }

    fn search(self, path: &str) -> Result<Self> {
        path.split('.').try_fold(self, |record, name| {
            let found = find(self.source.layout, *record.node, name);
            let (key, position) = found.map_err(|error| in_path(error, path))?;
            Ok(record.record_field(key, position))
        })
    }
}
