//! Between the analysis's offsets in bytes and the protocol's lines and UTF-16 columns.

use std::ops::Range;

use avro_analysis::{Edit, Text};
use gen_lsp_types as lsp;
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};

pub(super) struct Lines<'a> {
    text: &'a Text,
    index: LineIndex,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a Text) -> Self {
        Self { text, index: LineIndex::new(text.as_str()) }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub(super) fn offset(&self, lsp::Position { line, character }: lsp::Position) -> usize {
        let text = self.text.as_str();
        let Some(range) = self.index.line(line).map(Range::<usize>::from) else {
            return text.len();
        };
        let content = text[range.clone()].trim_end_matches('\n');
        let col = character.saturating_sub(self.hidden_columns(line));
        let column = self.index.to_utf8(WideEncoding::Utf16, WideLineCol { line, col });
        let column = column.map_or(content.len(), |column| column.col as usize);
        // The middle of a surrogate pair is no place in the text.
        range.start
            + (column..content.len())
                .find(|&at| content.is_char_boundary(at))
                .unwrap_or(content.len())
    }

    pub(super) fn range(&self, range: &Range<usize>) -> lsp::Range {
        lsp::Range { start: self.position(range.start), end: self.position(range.end) }
    }

    pub(super) fn edit(&self, edit: &Edit) -> lsp::TextEdit {
        let new_text = edit.text.replace('\n', self.text.line_end());
        lsp::TextEdit { range: self.range(&edit.range), new_text }
    }

    fn position(&self, offset: usize) -> lsp::Position {
        let narrow = TextSize::try_from(offset).ok().and_then(|at| self.index.try_line_col(at));
        let wide = narrow.and_then(|narrow| self.index.to_wide(WideEncoding::Utf16, narrow));
        wide.map_or_else(Default::default, |WideLineCol { line, col }| lsp::Position {
            line,
            character: col + self.hidden_columns(line),
        })
    }

    /// An editor that sends a byte order mark counts it too.
    fn hidden_columns(&self, line: u32) -> u32 {
        u32::from(line == 0 && self.text.has_byte_order_mark())
    }
}
