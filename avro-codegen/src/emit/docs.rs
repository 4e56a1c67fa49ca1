//! A schema's docs as rustdoc. They are plain text, and stay so: no code block that would run as a
//! test, no link or HTML tag, and no character that changes how the source is shown.

use avro_idl::printable;
use proc_macro2::TokenStream;
use quote::quote;

/// The doc attributes for `text`.
pub(super) fn attributes(text: &str) -> TokenStream {
    let lines = text.trim().lines().map(escape_line);
    quote!(#(#[doc = #lines])*)
}

/// Four spaces would start a code block, also after `>` or `-`, so one is left of each run.
fn escape_line(line: &str) -> String {
    let line: String = line.split_whitespace().flat_map(|word| [" ", word]).collect();
    if !line.matches('`').count().is_multiple_of(2) || line.contains("``") {
        return printable(&escape(&line)).into_owned();
    }
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => escape(piece),
        // In a table a `|` ends the cell, and with it the code.
        _ if piece.contains('|') => escape(&format!("`{piece}`")).replace('|', r"\|"),
        _ => format!("`{piece}`"),
    };
    printable(&line.split('`').enumerate().map(piece).collect::<String>()).into_owned()
}

/// Escapes whatever could start code, a link, a tag or an entity such as `&lt;`.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let starts_entity = c == '&' && !text[at + 1..].starts_with(' ');
        if starts_entity || matches!(c, '`' | '~' | '[' | ']' | '<' | '\\') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::escape_line;

    /// The parser is the one that rustdoc uses, with the same extensions.
    #[test]
    fn no_mix_of_markup_gives_html_a_link_or_a_code_block() {
        const PIECES: &[&str] = &[
            "`",
            "`",
            "`",
            "|",
            "|",
            "\n",
            "\n",
            "\n| - | - |\n",
            "\n-|\n",
            "\\",
            " ",
            "    ",
            "\t",
            "\r",
            "<b>",
            "<!--",
            "<a:b>",
            "[a](b)",
            "[^a]",
            "[a]: b",
            "![",
            "# ",
            "> ",
            "- ",
            "1. ",
            "~~~",
            "*",
            "=",
            "&",
            "a",
            "\u{1b}",
            "\u{85}",
        ];
        let extensions = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_SMART_PUNCTUATION;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let doc: String = (0..14).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
            let lines: Vec<_> = doc.trim().lines().map(escape_line).collect();
            let markdown = lines.join("\n");
            let live = Parser::new_ext(&markdown, extensions).find(|event| match event {
                Event::Start(tag) => {
                    matches!(tag, Tag::CodeBlock(_) | Tag::Link { .. } | Tag::Image { .. })
                }
                event => matches!(event, Event::Html(_) | Event::InlineHtml(_)),
            });
            assert_eq!(live, None, "{doc:?} became {markdown:?}");
        }
    }

    #[test]
    fn text_stays_text() {
        let cases = [
            ("The `a[0]` of <b>[x]</b>", r" The `a[0]` of \<b>\[x\]\</b>"),
            ("```rust", r" \`\`\`rust"),
            ("~~~", r" \~\~\~"),
            ("    panic!()", " panic!()"),
            (">\t\tpanic!()", " > panic!()"),
            ("/ */ \u{202E}\u{1b}", r" / */ \u{202e}\u{1b}"),
            ("| `a | <b>` | `<i>` |", r" | \`a \| \<b>\` | `<i>` |"),
            ("a & b &lt;", r" a & b \&lt;"),
            ("", ""),
        ];
        for (line, escaped) in cases {
            assert_eq!(escape_line(line), escaped);
        }
    }
}
