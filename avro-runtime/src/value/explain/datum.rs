//! Labels the bytes of a datum, as a program reads them.

use std::io;

use avro_idl::ir::Logical;
use avro_idl::{clip, printable};

use super::labels::{Labels, counted, glimpse};
use crate::Result;
use crate::error::excerpt;
use crate::program::{Checks, Items, Node, Op, Program, Selected, Token};
use crate::text::{logical, scalar_text};
use crate::value::{Datums, Reader};
use crate::wire::Decoder;

impl Labels<'_, '_> {
    /// Labels the next of `datums`, if there is one. The `reader` must not resolve schemas.
    pub(crate) fn next_datum(&mut self, reader: &Reader, datums: &mut Datums<'_>) -> Result<bool> {
        datums.next(&reader.0, |program, input| self.value(program, &program.root, input))
    }

    pub(super) fn value(
        &mut self,
        program: &Program,
        op: &Op,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let mut label_branch = |index: usize, branch: Node, input: &Decoder<'_, '_>| {
            self.label_read(
                input,
                format_args!("branch {index}, {}", program.layout.describe(branch)),
            )
        };
        let op = match op.select(input)? {
            Selected::Value(op) => op,
            Selected::Null(index) => {
                label_branch(index, Node::NULL, input)?;
                return self.label(0, "null");
            }
        };
        if let Some(index) = op.branch {
            label_branch(index as usize, op.node, input)?;
        }
        match program.token(op, Checks::UnderlyingOnly, input)? {
            Token::Array(items) => self.array(program, items, input),
            Token::Map(values) => self.map(program, values, input),
            Token::Record(record) => program.fields(record, input, |field, input| {
                let dot = if self.has_path() { "." } else { "" };
                let name = format!("{dot}{}", printable(&clip(program.name(record, field))));
                self.within(&name, |labels| labels.value(program, &field.op, input))
            }),
            scalar => self.scalar(scalar, op.node.logical, input),
        }
    }

    fn scalar(
        &mut self,
        scalar: Token<'_, '_>,
        logical: Option<Logical>,
        input: &Decoder<'_, '_>,
    ) -> Result<()> {
        let meaning = meaning(scalar, logical)?;
        match scalar {
            Token::Bytes(bytes) => self.payload(bytes.len(), meaning, input),
            Token::String(text) => self.payload(text.len(), meaning, input),
            _ => self.label_read(input, meaning),
        }
    }

    fn array(
        &mut self,
        program: &Program,
        items: &Items,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let mut len = 0;
        input.blocks(items.are_empty, |input, count| {
            self.block(count, input)?;
            len += count;
            (len - count..len).try_for_each(|index| {
                let item = |labels: &mut Self| labels.value(program, &items.op, input);
                self.within(&format!("[{index}]"), item).map_err(|error| error.in_item(index))
            })
        })?;
        self.label_read(input, "end of array")
    }

    fn map(
        &mut self,
        program: &Program,
        values: &Items,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        input.blocks(false, |input, count| {
            self.block(count, input)?;
            (0..count).try_for_each(|_| {
                let key = input.str()?;
                let entry = |labels: &mut Self| {
                    labels.payload(key.len(), "key", input)?;
                    labels.value(program, &values.op, input)
                };
                self.within(&format!("[{}]", excerpt(key)), entry)
                    .map_err(|error| error.in_entry(key))
            })
        })?;
        self.label_read(input, "end of map")
    }

    fn block(&mut self, count: usize, input: &Decoder<'_, '_>) -> Result<()> {
        // A negative count, whose first byte is odd, is followed by the block's size.
        let size = if self.rest()[0] % 2 == 1 { ", and their size" } else { "" };
        self.label_read(input, format_args!("{}{size}", counted(count as u64, "item")))
    }
}

fn meaning(scalar: Token<'_, '_>, logical: Option<Logical>) -> io::Result<String> {
    let mut text = Vec::new();
    let value = match scalar {
        Token::String(text) => excerpt(text),
        Token::Bytes(bytes) | Token::Fixed(bytes) => glimpse(bytes),
        Token::Symbol(index, name) => format!("symbol {index}, {}", printable(&clip(name))),
        _ => scalar_text(scalar, &mut text).map(|()| String::from_utf8_lossy(&text).into())?,
    };
    let Some(logical) = logical else { return Ok(value) };
    text.clear();
    let is_number = matches!(scalar, Token::Int(_) | Token::Long(_));
    Ok(match logical::write(logical, scalar, &mut text) {
        Ok(()) if is_number => format!("{value}, the {logical} {}", text.escape_ascii()),
        Ok(()) => format!("the {logical} {}", text.escape_ascii()),
        Err(why) => format!("{value} ({why})"),
    })
}
