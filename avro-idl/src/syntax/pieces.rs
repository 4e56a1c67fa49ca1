//! Parses JSON of any depth with a bounded stack.
//!
//! JSON defines each record where it is first used, so hundreds of records that refer to each other
//! nest thousands of brackets deep, and the parser recurses at each bracket. Such a text is parsed
//! in pieces, innermost first. In each piece, those inside it are cut down to `{}` or `[]`.

use std::borrow::Cow;
use std::ops::Range;

use super::Reader;
use super::grammar::{Rule, parts};
use super::scan::{self, Lexeme};
use super::value::Node;

/// A piece starts at each bracket that lies inside a multiple of this many others.
pub(super) const BRACKETS_PER_PIECE: usize = 128;

/// Translates offsets in the piece that is being parsed to offsets in the source.
#[derive(Default)]
pub(super) struct Offsets {
    /// For each run of text that the piece has copied: its start there, and in the source.
    runs: Vec<(usize, usize)>,
}

impl Offsets {
    #[inline]
    pub(super) fn in_source(&self, range: Range<usize>) -> Range<usize> {
        if let [] | [(0, 0)] = self.runs[..] { range } else { self.translate(range) }
    }

    fn translate(&self, range: Range<usize>) -> Range<usize> {
        let translate = |offset: usize| {
            let after = self.runs.partition_point(|&(start, _)| start <= offset);
            self.runs[..after].last().map_or(offset, |(start, source)| offset - start + source)
        };
        let start = translate(range.start);
        start..if range.is_empty() { start } else { translate(range.end - 1) + 1 }
    }
}

/// An object or an array, or the whole text.
struct Piece {
    range: Range<usize>,
    /// The pieces directly inside it.
    inner: Vec<Range<usize>>,
}

impl<'a> Reader<'a> {
    /// Parses the whole source as one JSON value.
    pub(super) fn json_document(&mut self) -> Option<Node<'a>> {
        let source = &self.source.text;
        let brackets = self.check_size()?;
        let whole = Piece { range: 0..source.len(), inner: Vec::new() };
        if brackets <= BRACKETS_PER_PIECE {
            return self.piece(&whole);
        }
        let (mut open, mut depth) = (vec![whole], 0_usize);
        for (lexeme, at) in scan::lexemes(source) {
            match lexeme {
                Lexeme::Byte(b'{' | b'[') => {
                    if depth > 0 && depth % BRACKETS_PER_PIECE == 0 {
                        open.push(Piece { range: at.start..source.len(), inner: Vec::new() });
                    }
                    depth += 1;
                }
                Lexeme::Byte(b'}' | b']') => {
                    depth = depth.saturating_sub(1);
                    if depth > 0 && depth % BRACKETS_PER_PIECE == 0 {
                        let mut piece = open.pop()?;
                        piece.range.end = at.end;
                        let node = self.piece(&piece)?;
                        self.parsed_pieces.insert(piece.range.start, node);
                        open.last_mut()?.inner.push(piece.range);
                    }
                }
                _ => {}
            }
        }
        // This is the whole text, or else a piece that is never closed and so fails to parse.
        self.piece(&open.pop()?)
    }

    fn piece(&mut self, Piece { range, inner }: &Piece) -> Option<Node<'a>> {
        let source = &self.source.text;
        let starts = std::iter::once(range.start).chain(inner.iter().map(|cut| cut.end - 1));
        let ends = inner.iter().map(|cut| cut.start + 1).chain([range.end]);
        let mut text = Cow::from("");
        for (start, end) in starts.zip(ends) {
            self.offsets.runs.push((text.len(), start));
            text += &source[start..end];
        }
        let node = self.parse(Rule::json_file, &mut text, |reader, file| {
            #[cfg(feature = "tooling")]
            reader.keep_leaves(&file);
            file.flat_map(parts).next().map(|value| reader.node(value))
        });
        self.offsets.runs.clear();
        node?
    }
}
