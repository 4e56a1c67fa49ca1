//! Indentation for JSON text.

/// What lies inside this many brackets stays on one line. Records that refer to each other can nest
/// thousands deep, and indenting them all would take the square of the text's size.
const INDENTED_BRACKETS: usize = 64;

/// Indents JSON that has no white space between its tokens.
pub(crate) fn pretty(compact: &str) -> String {
    let mut out = String::with_capacity(2 * compact.len());
    let new_line = |out: &mut String, depth| {
        out.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)))
    };
    let (mut depth, mut in_string) = (0, false);
    let mut chars = compact.chars().peekable();
    while let Some(c) = chars.next() {
        if !in_string && matches!(c, '}' | ']') {
            depth -= 1;
            if depth < INDENTED_BRACKETS {
                new_line(&mut out, depth);
            }
        }
        out.push(c);
        match c {
            '"' => in_string = !in_string,
            '\\' => out.extend(chars.next()),
            _ if in_string => {}
            '{' | '[' => match chars.next_if(|next| matches!(next, '}' | ']')) {
                Some(close) => out.push(close),
                None => {
                    depth += 1;
                    if depth <= INDENTED_BRACKETS {
                        new_line(&mut out, depth);
                    }
                }
            },
            _ if depth > INDENTED_BRACKETS => {}
            ',' => new_line(&mut out, depth),
            ':' => out.push(' '),
            _ => {}
        }
    }
    out
}
