//! A text as a list of instructions for the printer.
//!
//! A layout copies the tokens of a text in their order, and takes along the comments between them.
//! So whatever its user asks for, no token or comment can be lost, added or moved.

use crate::syntax::tree::{Comment, END_OF_TEXT, Tree};

/// What separates two tokens, if no comment lies between them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Nothing,
    Space,
    /// A line break if the group around it is broken, and else nothing.
    NothingOrLine,
    /// A line break if the group around it is broken, and else a space.
    SpaceOrLine,
    Line,
    BlankLine,
}

pub(super) enum Instruction<'a> {
    Token(&'a str),
    Gap(Gap<'a>),
    /// Starts a group: either all of its own gaps become line breaks, or none does.
    StartGroup(Group),
    EndGroup,
    Indent,
    Dedent,
}

#[derive(Clone, Copy)]
pub(super) struct Group {
    /// How wide the group is on one line. It has no width if it must be broken.
    pub(super) width: Option<usize>,
    /// The position of its `EndGroup`.
    pub(super) end: usize,
}

/// All that lies between two tokens.
pub(super) struct Gap<'a> {
    pub(super) separator: Separator,
    /// Whether a closing bracket follows, which is indented less than the comments before it.
    pub(super) is_closing: bool,
    pub(super) comments: Vec<SpacedComment<'a>>,
    /// The white space that the text has before the next token.
    pub(super) last_space: &'a str,
    /// The tokens on each side. They are empty at the ends of the text.
    pub(super) previous: &'a str,
    pub(super) next: &'a str,
}

pub(super) struct SpacedComment<'a> {
    pub(super) space_before: &'a str,
    pub(super) text: &'a str,
    pub(super) is_doc: bool,
}

impl Gap<'_> {
    /// Returns whether the gap has comments, and a line ends before or after one of them.
    pub(super) fn has_comment_at_line_end(&self) -> bool {
        self.comments.iter().any(|comment| comment.space_before.contains('\n'))
            || (!self.comments.is_empty() && self.last_space.contains('\n'))
    }

    /// Returns whether a space goes before the comments, and after them, if they stay on one line.
    pub(super) fn comment_padding(&self) -> (bool, bool) {
        let is_spaced = !matches!(self.separator, Separator::Nothing | Separator::NothingOrLine);
        (
            is_spaced || !matches!(self.previous, "(" | "[" | "{" | "<"),
            is_spaced || !matches!(self.next, ")" | "]" | "}" | ">" | "," | ";" | ":"),
        )
    }

    /// Returns how wide the gap is, if it can stay on one line.
    fn width(&self) -> Option<usize> {
        let separator = match self.separator {
            Separator::Nothing | Separator::NothingOrLine => 0,
            Separator::Space | Separator::SpaceOrLine => 1,
            Separator::Line | Separator::BlankLine => return None,
        };
        if self.comments.is_empty() {
            return Some(separator);
        }
        if self.has_comment_at_line_end() {
            return None;
        }
        let (before, after) = self.comment_padding();
        let spaces = self.comments.len() - 1 + usize::from(before) + usize::from(after);
        self.comments.iter().try_fold(spaces, |sum, comment| Some(sum + width(comment.text)?))
    }
}

/// Returns how many characters `text` has, if it is on one line.
pub(super) fn width(text: &str) -> Option<usize> {
    (!text.contains('\n')).then(|| text.chars().count())
}

pub(super) struct Layout<'a> {
    text: &'a str,
    tree: &'a Tree,
    next_token: usize,
    next_comment: usize,
    /// Whether the gap before the next token has been added.
    has_gap: bool,
    instructions: Vec<Instruction<'a>>,
    /// The position of each group that has not ended, and its width so far.
    open_groups: Vec<(usize, Option<usize>)>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(text: &'a str, tree: &'a Tree) -> Self {
        let (next_token, next_comment, instructions, open_groups) = Default::default();
        let mut layout = Self {
            text,
            tree,
            next_token,
            next_comment,
            has_gap: false,
            instructions,
            open_groups,
        };
        layout.gap(Separator::Line);
        layout
    }

    pub(super) fn finish(mut self) -> Vec<Instruction<'a>> {
        self.gap(Separator::Line);
        if self.peek().starts_with(END_OF_TEXT) {
            self.token();
        }
        assert_eq!(self.next_token, self.tree.tokens.len(), "the formatter missed a token");
        self.instructions
    }

    /// Returns the next token, which is empty at the end.
    pub(super) fn peek(&self) -> &'a str {
        self.tree.tokens.get(self.next_token).map_or("", |range| &self.text[range.clone()])
    }

    /// Copies the next token. Unless a gap has been asked for, it touches the one before it.
    pub(super) fn token(&mut self) {
        self.gap(Separator::Nothing);
        let token = self.peek();
        self.widen(width(token));
        self.instructions.push(Instruction::Token(token));
        self.next_token += 1;
        self.has_gap = false;
    }

    /// Sets what goes before the next token, unless that has been set.
    pub(super) fn gap(&mut self, separator: Separator) {
        self.add_gap(separator, false);
    }

    /// Copies an opening bracket, and starts an indented group.
    pub(super) fn open(&mut self, separator: Separator, is_broken: bool) {
        self.gap(Separator::Nothing);
        self.start_group();
        self.token();
        self.indent();
        if matches!(self.peek(), "}" | "]" | ")") {
            self.add_gap(Separator::NothingOrLine, true);
        } else {
            self.gap(separator);
            if is_broken {
                self.widen(None);
            }
        }
    }

    /// Copies the closing bracket, and ends the group of [`open`](Self::open).
    pub(super) fn close(&mut self, separator: Separator) {
        self.close_bracket(separator);
        self.end_group();
    }

    /// Copies the closing bracket, and leaves the group open for what follows it.
    pub(super) fn close_bracket(&mut self, separator: Separator) {
        self.add_gap(separator, true);
        self.dedent();
        self.token();
    }

    pub(super) fn start_group(&mut self) {
        self.open_groups.push((self.instructions.len(), Some(0)));
        self.instructions.push(Instruction::StartGroup(Group { width: None, end: 0 }));
    }

    pub(super) fn end_group(&mut self) {
        let (start, width) = self.open_groups.pop().expect("a group is open");
        let end = self.instructions.len();
        self.instructions[start] = Instruction::StartGroup(Group { width, end });
        self.instructions.push(Instruction::EndGroup);
        self.widen(width);
    }

    pub(super) fn indent(&mut self) {
        self.instructions.push(Instruction::Indent);
    }

    pub(super) fn dedent(&mut self) {
        self.instructions.push(Instruction::Dedent);
    }

    fn widen(&mut self, by: Option<usize>) {
        if let Some((_, width)) = self.open_groups.last_mut() {
            *width = width.zip(by).map(|(width, by)| width + by);
        }
    }

    fn add_gap(&mut self, separator: Separator, is_closing: bool) {
        if std::mem::replace(&mut self.has_gap, true) {
            return;
        }
        let (text, tokens) = (self.text, &self.tree.tokens);
        let previous = tokens[..self.next_token].last().cloned().unwrap_or_default();
        let end = tokens.get(self.next_token).map_or(text.len(), |next| next.start);
        let (mut at, mut comments) = (previous.end, Vec::new());
        while let Some(Comment { range, is_doc }) = self.tree.comments.get(self.next_comment)
            && range.start < end
        {
            let (space_before, text) = (&text[at..range.start], &text[range.clone()]);
            comments.push(SpacedComment { space_before, text, is_doc: *is_doc });
            (at, self.next_comment) = (range.end, self.next_comment + 1);
        }
        // The end of the text ends a line too.
        let last_space = if end == text.len() { "\n" } else { &text[at..end] };
        let (previous, next) = (&text[previous], self.peek());
        let gap = Gap { separator, is_closing, comments, last_space, previous, next };
        self.widen(gap.width());
        self.instructions.push(Instruction::Gap(gap));
    }
}
