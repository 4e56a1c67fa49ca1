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
    let keeps_code = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let (mut escaped, mut in_code) = (String::new(), false);
    for word in line.split_whitespace() {
        escaped.push(' ');
        for c in word.chars() {
            match c {
                '`' if keeps_code => in_code = !in_code,
                '`' | '~' | '[' | ']' | '<' | '\\' if !in_code => escaped.push('\\'),
                _ => {}
            }
            escaped.push(c);
        }
    }
    printable(&escaped).into_owned()
}

#[cfg(test)]
mod tests {
    use super::escape_line;

    #[test]
    fn text_stays_text() {
        let cases = [
            ("The `a[0]` of <b>[x]</b>", r" The `a[0]` of \<b>\[x\]\</b>"),
            ("```rust", r" \`\`\`rust"),
            ("~~~", r" \~\~\~"),
            ("    panic!()", " panic!()"),
            (">\t\tpanic!()", " > panic!()"),
            ("/ */ \u{202E}\u{1b}", r" / */ \u{202e}\u{1b}"),
            ("", ""),
        ];
        for (line, escaped) in cases {
            assert_eq!(escape_line(line), escaped);
        }
    }
}
