//! Strings and numbers. IDL spells them as Java does, which is more than JSON allows.

use std::ops::Range;

use crate::json::Json;

/// What is wrong with a string, and where inside its quotes.
pub(super) struct Flaw {
    pub(super) range: Range<usize>,
    pub(super) message: &'static str,
    pub(super) java_accepts: bool,
}

/// Returns the value of the text between a string's quotes, and its first flaw.
pub(super) fn unescape(text: &str, is_idl: bool) -> (String, Option<Flaw>) {
    let mut units = Vec::with_capacity(text.len());
    let mut flaw = None;
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let escaped = if c == '\\' { escape(&text[at + 1..], is_idl) } else { None };
        if let Some((unit, length)) = escaped {
            units.push(unit);
            at += 1 + length;
            continue;
        }
        let message = match c {
            '\\' => Some("unknown escape in a string: a backslash is written `\\\\`"),
            '\n' | '\r' => Some("a line break in a string must be written `\\n`"),
            '\t' => Some("a tab in a string must be written `\\t`"),
            '\0'..' ' if !is_idl => Some("a control character in a string must be escaped"),
            _ => None,
        };
        if let Some(message) = message {
            flaw.get_or_insert(Flaw { range: at..at + 1, message, java_accepts: false });
        }
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
        at += c.len_utf8();
    }
    let value = String::from_utf16(&units).unwrap_or_else(|_| {
        let message = "half of a surrogate pair in a string is read as U+FFFD";
        flaw.get_or_insert(Flaw { range: 0..text.len(), message, java_accepts: true });
        String::from_utf16_lossy(&units)
    });
    (value, flaw)
}

/// Returns the UTF-16 unit that the text after a backslash stands for, and how many bytes that
/// takes.
fn escape(text: &str, is_idl: bool) -> Option<(u16, usize)> {
    let unit = match *text.as_bytes().first()? {
        byte @ (b'"' | b'\\' | b'/') => byte,
        b'b' => 0x08,
        b'f' => 0x0C,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'u' => {
            let digits = text.get(1..5).filter(|digits| !digits.starts_with('+'))?;
            return Some((u16::from_str_radix(digits, 16).ok()?, 5));
        }
        b'\'' if is_idl => b'\'',
        first @ b'0'..=b'7' if is_idl => {
            let most = if first <= b'3' { 3 } else { 2 };
            let length = text.bytes().take(most).take_while(|b| matches!(b, b'0'..=b'7')).count();
            return Some((u16::from_str_radix(&text[..length], 8).ok()?, length));
        }
        _ => return None,
    };
    Some((unit.into(), 1))
}

/// Returns whether `text` is a JSON number of any size, which is more than serde_json takes.
pub(crate) fn is_json_number(text: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let text = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    is_digits(whole)
        && (whole == "0" || !whole.starts_with('0'))
        && is_digits(fraction)
        && is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
}

/// Returns the JSON spelling of a Java literal such as `0x1F`, `017`, `5L`, `.5f` or `0x1.8p1`.
pub(super) fn java_number(text: &str) -> Option<String> {
    if is_json_number(text) {
        return Some(text.to_owned());
    }
    let text = text.to_ascii_lowercase();
    let sign = if text.starts_with('-') { "-" } else { "" };
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
    if !digits.starts_with(|c: char| c == '.' || c.is_ascii_digit()) {
        return None;
    }
    let whole = digits.strip_suffix('l').unwrap_or(digits);
    let (radix, whole) = match whole.strip_prefix("0x") {
        Some(hex) => (16, hex),
        None => (if whole.starts_with('0') { 8 } else { 10 }, whole),
    };
    if whole.chars().all(|c| c.is_digit(radix.max(10))) {
        return Some(format!("{sign}{}", u64::from_str_radix(whole, radix).ok()?));
    }
    match java_double(&text)? {
        Json::Number(number) => Some(number),
        _ => None,
    }
}

/// Returns JSON's stand-in for a word such as `+Infinity`, which Java has for a number.
pub(super) fn java_non_finite(word: &str) -> Option<&'static str> {
    match word {
        "NaN" | "+NaN" | "-NaN" => Some("NaN"),
        "Infinity" | "+Infinity" => Some("Infinity"),
        "-Infinity" => Some("-Infinity"),
        _ => None,
    }
}

/// Reads `text` as Java's `Double.parseDouble` does.
pub(crate) fn java_double(text: &str) -> Option<Json> {
    let text = text.trim_matches(|c: char| c <= ' ' || c.is_whitespace());
    if let Some(word) = java_non_finite(text) {
        return Some(word.into());
    }
    let text = text.to_ascii_lowercase();
    let sign = if text.starts_with('-') { "-" } else { "" };
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let digits = digits.trim_end_matches(['f', 'd']);
    let value: f64 = match digits.strip_prefix("0x") {
        _ if !digits.starts_with(|c: char| c == '.' || c.is_ascii_digit()) => return None,
        Some(hex) => hex_float(hex)?,
        None if digits.contains('.') && is_json_number(digits) => {
            return Some(Json::Number(format!("{sign}{digits}")));
        }
        None => digits.parse().ok()?,
    };
    Some(match value.is_finite() {
        true => Json::Number(format!("{sign}{value:?}")),
        false => format!("{sign}Infinity").into(),
    })
}

fn hex_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent =
        i32::from(exponent.parse::<i16>().ok()?) - 4 * i32::try_from(fraction.len()).ok()?;
    // In two steps, since the power alone may be out of range when the product is not.
    Some(mantissa as f64 * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_numbers_get_their_json_spelling() {
        let cases = [
            ("0", "0"),
            ("-12", "-12"),
            ("0x1F", "31"),
            ("-0xfL", "-15"),
            ("017", "15"),
            ("5L", "5"),
            ("1.10f", "1.10"),
            ("2d", "2.0"),
            ("+.5", "0.5"),
            ("1.", "1.0"),
            ("1e400", "1e400"),
            ("0x1.8p1", "3.0"),
            ("0x1p-1074", "5e-324"),
        ];
        for (java, json) in cases {
            assert_eq!(java_number(java).as_deref(), Some(json), "{java}");
        }
        for bad in ["", "-", "09", "0x", "1.2.3", "inf", "1x", "--1", "0x1.8"] {
            assert_eq!(java_number(bad), None, "{bad}");
        }
    }

    #[test]
    fn only_idl_has_octal_escapes() {
        assert_eq!(unescape(r"\101\777\'\ud83d\ude00", true).0, "A?7'😀");
        assert_eq!(unescape(r"a\101", false).1.map(|flaw| flaw.range), Some(1..2));
    }
}
