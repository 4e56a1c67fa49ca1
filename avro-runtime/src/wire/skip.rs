//! Moving past a value that nobody wants, without allocating.

use avro_idl::ir::{Definition, Kind, Table, Type};

use super::Decoder;
use crate::Result;

impl Decoder<'_, '_> {
    /// Skips a datum of `ty`. Its structure is checked, but not the UTF-8 of its strings, nor the
    /// items of a block that gives its size.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn skip(&mut self, table: &Table, mut ty: &Type) -> Result<()> {
        if let Kind::Union(branches) = &ty.kind {
            ty = &branches[self.branch_index(branches.len())?];
        }
        match ty.kind {
            Kind::Null => Ok(()),
            Kind::Boolean => self.boolean().map(drop),
            Kind::Int => self.int().map(drop),
            Kind::Long => self.long().map(drop),
            Kind::Float => self.float().map(drop),
            Kind::Double => self.double().map(drop),
            Kind::Bytes | Kind::String => self.bytes().map(drop),
            _ => self.apart(|input| input.skip_complex(table, ty)),
        }
    }

    fn skip_complex(&mut self, table: &Table, ty: &Type) -> Result<()> {
        match &ty.kind {
            Kind::Array(items) => self.skip_blocks(table, items, false),
            Kind::Map(values) => self.skip_blocks(table, values, true),
            Kind::Named(id) => match &table[*id].definition {
                Definition::Fixed { size } => self.take(*size).map(drop),
                Definition::Enum { symbols, .. } => self.symbol_index(symbols.len()).map(drop),
                Definition::Record { fields, .. } => {
                    self.enter_record(table[*id].is_empty, fields.len())?;
                    for field in fields {
                        self.skip(table, &field.ty).map_err(|error| error.in_field(&field.name))?;
                    }
                    self.leave();
                    Ok(())
                }
            },
            _ => self.skip(table, ty),
        }
    }

    fn skip_blocks(&mut self, table: &Table, items: &Type, have_keys: bool) -> Result<()> {
        self.enter()?;
        let mut before = 0;
        while let (count @ 1.., size) = self.block(!have_keys && table.is_empty(items))? {
            let size = size.or(match items.kind {
                Kind::Float if !have_keys => count.checked_mul(4),
                Kind::Double if !have_keys => count.checked_mul(8),
                _ => None,
            });
            if !size.map_or(Ok(false), |size| self.jump(size))? {
                for index in before..before + count {
                    if have_keys {
                        self.bytes()?;
                    }
                    self.skip(table, items).map_err(|error| error.in_item(index))?;
                }
            }
            before += count;
        }
        self.leave();
        Ok(())
    }
}
