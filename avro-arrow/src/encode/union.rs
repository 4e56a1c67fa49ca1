//! Chooses the branches of an Avro union that the values of an array are written as.

use arrow_array::cast::AsArray;
use arrow_array::{Array, StructArray, UnionArray};
use arrow_schema::{DataType, UnionFields};
use avro_runtime::__compiled::Encoder;
use avro_runtime::Result;
use avro_runtime::schema::{Type, Union};

use super::bind::{Binder, mismatch};
use super::source::{Source, Values};
use crate::schema::{are_members, branch_names, fits, members};

impl<'a> Binder<'a> {
    /// Binds the values of `array` that are not null to `union`, which `ty` is.
    pub(super) fn union(
        self,
        ty: Type<'a>,
        union: Union<'a>,
        array: &'a dyn Array,
    ) -> Result<Source<'a>> {
        match (array.data_type(), union.optional()) {
            (DataType::Union(fields, _), _) => {
                self.arrow_union(ty, union, fields, array.as_union())
            }
            (_, Some(value)) => {
                self.branch(usize::from(union.null_position() == Some(0)), value, array)
            }
            (DataType::Struct(fields), None) if are_members(union, fields) => {
                self.members(union, array.as_struct())
            }
            _ => Ok(self.choose(ty, members(union), array)?.1),
        }
    }

    fn branch(self, index: usize, ty: Type<'a>, array: &'a dyn Array) -> Result<Source<'a>> {
        let source = match array.data_type() {
            DataType::Dictionary(..) | DataType::RunEndEncoded(..) => {
                let values = self.source(ty, array)?;
                Values::other(move |row, out| values.write_out_of_line(row, out))
            }
            _ => self.values(ty, array)?,
        };
        Ok(Source::required(source).in_branch(index))
    }

    /// Binds `array` to the first of `branches` that is its own type, or else to the first that
    /// takes it. Also returns which that is.
    fn choose(
        self,
        union: Type<'a>,
        branches: impl Iterator<Item = (usize, Type<'a>)> + Clone,
        array: &'a dyn Array,
    ) -> Result<(usize, Source<'a>)> {
        let own = branches.clone().filter(|&(_, ty)| fits(ty, array.data_type()));
        let bind = |(index, ty)| self.branch(index, ty, array).ok().map(|source| (index, source));
        own.chain(branches).find_map(bind).ok_or_else(|| mismatch(union, array))
    }

    fn arrow_union(
        self,
        ty: Type<'a>,
        union: Union<'a>,
        fields: &UnionFields,
        array: &'a UnionArray,
    ) -> Result<Source<'a>> {
        let (names, mut taken) = (branch_names(union), Vec::new());
        let mut by_type_id: Vec<Option<Source<'a>>> = Vec::new();
        for (id, field) in fields.iter() {
            let child = array.child(id);
            let source = if child.data_type().is_null() {
                self.source(ty, child)?
            } else {
                // Records may be alike in all but their names, so a name counts before a shape.
                let mut branches: Vec<_> = members(union).collect();
                branches.sort_by_key(|(index, _)| {
                    (names[*index] != *field.name(), taken.contains(index))
                });
                let (index, source) = self.choose(ty, branches.into_iter(), child)?;
                taken.push(index);
                source.with_nulls(child, union.null_position())
            };
            by_type_id.resize_with(by_type_id.len().max(id as usize + 1), || None);
            by_type_id[id as usize] = Some(source);
        }
        Ok(Source::required(Values::other(move |row, out| {
            let source =
                by_type_id[array.type_id(row) as usize].as_ref().expect("Arrow checks type ids");
            source.write_out_of_line(array.value_offset(row), out)
        })))
    }

    /// Binds a struct that has a nullable column for each branch.
    fn members(self, union: Union<'a>, array: &'a StructArray) -> Result<Source<'a>> {
        let bind = |((index, ty), column): (_, &'a arrow_array::ArrayRef)| {
            Ok((column.logical_nulls(), self.branch(index, ty, column)?))
        };
        let members: Vec<_> =
            members(union).zip(array.columns()).map(bind).collect::<Result<_>>()?;
        let null_branch = union.null_position();
        Ok(Source::required(Values::other(move |row, out| {
            let mut set = members
                .iter()
                .filter(|(nulls, _)| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)));
            match (set.next(), set.next()) {
                (Some((_, member)), None) => member.write_out_of_line(row, out),
                (None, _) => super::source::write_null(null_branch, out),
                _ => Err(Encoder::invalid(
                    "the columns of several branches have a value, and a union has one",
                )),
            }
        })))
    }
}
