//! Turns a layout into text: breaks the groups that are too wide, and places the comments.

use super::comment;
use super::layout::{Gap, Group, Instruction, Separator, width};

const LINE_WIDTH: usize = 100;
const INDENT: &str = "  ";
/// Deeper lines are indented no further. Records that refer to each other can nest thousands deep,
/// and indenting them all would take the square of the text's size.
const MAX_INDENTS: usize = 64;

/// Returns the text, unless it grows past `most` bytes.
pub(super) fn print(instructions: &[Instruction<'_>], most: usize) -> Option<String> {
    let mut printer = Printer::default();
    // For each open group, whether it is broken.
    let mut groups = Vec::new();
    for instruction in instructions {
        match instruction {
            Instruction::Token(token) => printer.write(token),
            Instruction::Gap(gap) => printer.gap(gap, groups.last() != Some(&false)),
            Instruction::StartGroup(Group { width, end }) => {
                let fits = |width| {
                    printer.column + width + attached_width(&instructions[*end..]) <= LINE_WIDTH
                };
                groups.push(groups.last() != Some(&false) && !width.is_some_and(fits));
            }
            Instruction::EndGroup => drop(groups.pop()),
            Instruction::Indent => printer.depth += 1,
            Instruction::Dedent => printer.depth -= 1,
        }
        if printer.out.len() > most {
            return None;
        }
    }
    Some(printer.out)
}

/// Returns the width of the tokens, such as `);`, that touch the end of a group.
fn attached_width(after: &[Instruction<'_>]) -> usize {
    let widths = after.iter().map_while(|instruction| match instruction {
        Instruction::Token(token) => width(token),
        Instruction::Gap(gap) => {
            (gap.separator == Separator::Nothing && gap.comments.is_empty()).then_some(0)
        }
        _ => Some(0),
    });
    widths.sum()
}

#[derive(Default)]
struct Printer {
    out: String,
    column: usize,
    depth: usize,
}

impl Printer {
    fn write(&mut self, text: &str) {
        self.out += text;
        self.column = match text.rsplit_once('\n') {
            Some((_, last_line)) => last_line.chars().count(),
            None => self.column + text.chars().count(),
        };
    }

    fn space_if(&mut self, is_wanted: bool) {
        if is_wanted {
            self.write(" ");
        }
    }

    /// Starts a line at `depth`, and returns its indentation.
    fn new_line(&mut self, depth: usize, after_blank: bool) -> String {
        if !self.out.is_empty() {
            self.write(if after_blank { "\n\n" } else { "\n" });
        }
        let indentation = INDENT.repeat(depth.min(MAX_INDENTS));
        self.write(&indentation);
        indentation
    }

    fn gap(&mut self, gap: &Gap<'_>, is_in_broken_group: bool) {
        let breaks = match gap.separator {
            Separator::Nothing | Separator::Space => false,
            Separator::NothingOrLine | Separator::SpaceOrLine => is_in_broken_group,
            Separator::Line | Separator::BlankLine => true,
        };
        let is_empty_pair = gap.is_closing && is_opening(gap.previous) && gap.comments.is_empty();
        if is_empty_pair {
            return;
        }
        if breaks || gap.has_comment_at_line_end() {
            return self.gap_with_lines(gap, breaks);
        }
        let is_spaced = matches!(gap.separator, Separator::Space | Separator::SpaceOrLine);
        let (mut space_before, space_after) = gap.comment_padding();
        for comment in &gap.comments {
            self.space_if(std::mem::replace(&mut space_before, true));
            self.write(comment.text);
        }
        self.space_if(if gap.comments.is_empty() { is_spaced } else { space_after });
    }

    /// Prints a gap that has a line break. Each comment stays on the line that it shares with
    /// something else, or on one of its own.
    fn gap_with_lines(&mut self, gap: &Gap<'_>, breaks: bool) {
        // If only a comment breaks the line, the rest is indented as a continuation.
        let depth = self.depth + usize::from(!breaks);
        let mut has_broken = false;
        // Returns whether a blank line goes where the text has `space`.
        let mut is_blank = |space: &str, may_be_blank: bool| {
            let is_first = !std::mem::replace(&mut has_broken, true);
            let had_blank = space.matches('\n').nth(1).is_some();
            (is_first && gap.separator == Separator::BlankLine)
                || (had_blank && may_be_blank && !(is_first && is_opening(gap.previous)))
        };

        // With no line end to go by, comments belong to the token after them.
        let all_lead = !gap.has_comment_at_line_end() && !gap.is_closing;
        for (index, comment) in gap.comments.iter().enumerate() {
            if comment.space_before.contains('\n')
                || self.out.is_empty()
                || (all_lead && index == 0)
            {
                let indentation = self.new_line(depth, is_blank(comment.space_before, true));
                self.write(&comment::reindent(comment, &indentation));
            } else {
                self.write(" ");
                self.write(comment.text.trim_ascii_end());
            }
        }

        let starts_item = matches!(gap.separator, Separator::Line | Separator::BlankLine);
        let shares_line = gap.comments.last().is_some_and(|last| {
            !(gap.last_space.contains('\n') || gap.is_closing || (last.is_doc && starts_item))
        });
        if shares_line {
            return self.write(" ");
        }
        let depth = match gap.next {
            _ if gap.is_closing => self.depth - 1,
            "{" | "[" | ")" | ">" => self.depth,
            _ => depth,
        };
        let follows_item = matches!(gap.previous, "," | ";" | "}") || !gap.comments.is_empty();
        self.new_line(depth, is_blank(gap.last_space, follows_item && !gap.is_closing));
    }
}

fn is_opening(token: &str) -> bool {
    matches!(token, "{" | "[" | "(")
}
