//! JSON strings that are safe to show in a terminal.
//!
//! JSON requires escapes only below U+0020. These strings also escape DEL, the C1 controls, the
//! line and paragraph separators and the marks that reorder bidirectional text.

use std::io::Write;
use std::sync::LazyLock;

use avro_idl::is_unprintable;

/// Appends `text` as a JSON string.
#[inline]
pub(crate) fn string(text: &str, out: &mut Vec<u8>) {
    if any(text, |byte| (byte < 0x20) | (byte == b'"') | (byte == b'\\') | may_control(byte)) {
        return escaped(text, out);
    }
    out.reserve(text.len() + 2);
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

/// Appends `bytes` as a JSON string with one code point for each.
pub(crate) fn bytes(bytes: &[u8], out: &mut Vec<u8>) {
    /// How each byte is spelt, padded so that it is copied in one step, and the true length.
    static SPELLINGS: LazyLock<[([u8; 8], usize); 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| {
            let (mut quoted, mut padded) = (Vec::new(), [0; 8]);
            escaped(&char::from(byte as u8).to_string(), &mut quoted);
            padded[..quoted.len() - 1].copy_from_slice(&quoted[1..]);
            (padded, quoted.len() - 2)
        })
    });
    let spellings = &*SPELLINGS;
    out.push(b'"');
    for &byte in bytes {
        let (padded, len) = &spellings[usize::from(byte)];
        let end = out.len() + len;
        out.extend_from_slice(padded);
        out.truncate(end);
    }
    out.push(b'"');
}

fn escaped(text: &str, out: &mut Vec<u8>) {
    let start = out.len();
    serde_json::to_writer(&mut *out, text).expect("a vector takes any string");
    if !any(text, may_control) || !text.contains(is_unprintable) {
        return;
    }
    for character in String::from_utf8_lossy(&out.split_off(start)).chars() {
        match character {
            _ if is_unprintable(character) => write!(out, "\\u{:04x}", u32::from(character)),
            _ => out.write_all(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        .expect("a vector takes any bytes");
    }
}

/// With no early exit, this is a few vector instructions.
#[inline]
fn any(text: &str, test: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(false, |any, byte| any | test(byte))
}

/// Whether a character that [`is_unprintable`], and that JSON leaves as it is, starts with `byte`.
#[inline]
fn may_control(byte: u8) -> bool {
    (byte == 0x7F) | (byte == 0xC2) | (byte == 0xD8) | (byte == 0xE2)
}

#[cfg(test)]
mod tests {
    use super::{is_unprintable, string};

    #[test]
    fn every_unprintable_character_is_escaped() {
        for character in ('\0'..=char::MAX).filter(|&character| is_unprintable(character)) {
            let (text, mut out) = (character.to_string(), Vec::new());
            string(&text, &mut out);
            assert!(out.iter().all(u8::is_ascii_graphic), "{character:?}");
            assert_eq!(serde_json::from_slice::<String>(&out).unwrap(), text);
        }
    }
}
