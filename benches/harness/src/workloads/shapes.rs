//! The recipes of four other shapes of record, which keep the tuning from fitting only the common
//! ones. They write datums directly, with the floor's encoder.

use serde_bytes::Bytes;

use super::{Rng, T0, put};

/// A language, the first letter and size of its alphabet, and what ends a word.
const SCRIPTS: [(&str, u32, usize, &str); 6] = [
    ("ru", 0x430, 32, " "),
    ("zh", 0x4E00, 3000, "\u{FF0C}"),
    ("ja", 0x3041, 86, "\u{3001}"),
    ("ar", 0x627, 20, " "),
    ("hi", 0x905, 53, " "),
    ("el", 0x3B1, 25, " "),
];

pub fn article(g: &mut Rng, i: i64, out: &mut Vec<u8>) {
    let &(language, first, letters, separator) = g.pick(&SCRIPTS);
    let prose = |g: &mut Rng, least, most| {
        let (mut text, len) = (String::new(), g.range(least, most) as usize);
        while text.len() < len {
            match g.below(50) {
                0 => text.push('\u{1F600}'),
                1..4 => text += &g.below(2000).to_string(),
                _ => text.extend(
                    (0..g.range(2, 9))
                        .filter_map(|_| char::from_u32(first + g.below(letters) as u32)),
                ),
            }
            text += separator;
        }
        text
    };
    let title = prose(g, 30, 120);
    let paragraphs: Vec<_> = (0..g.range(2, 6)).map(|_| prose(g, 200, 1500)).collect();
    put!(out, i, language, title, paragraphs);
}

/// A node with one path of `depth` more below it, and short ones beside that.
pub fn tree(g: &mut Rng, depth: i64, out: &mut Vec<u8>) {
    let branch = if depth == 0 { g.range(0, 10) } else { g.range(11, 13) };
    put!(out, g.mag(1, 12), branch);
    let short = |g: &mut Rng, out: &mut Vec<u8>| {
        let depth = i64::from(depth > 1 && g.chance(25));
        tree(g, depth, out);
    };
    let double = |g: &mut Rng| g.range(-1_000_000, 1_000_000) as f64 / 1000.0;
    match branch {
        0 => {}
        1 => put!(out, g.chance(50)),
        2 => put!(out, g.mag(1, 20)),
        3 => put!(out, g.mag(20, 50)),
        4 => put!(out, double(g) as f32),
        5 => put!(out, double(g)),
        6 | 7 => put!(out, g.text(5, 24)),
        8 => put!(out, double(g), double(g)),
        9 => put!(out, g.mag(1, 16), g.mag(17, 32)),
        10 => put!(out, g.text(5, 16), g.range(0, 99)),
        11 => {
            put!(out, g.range(0, 7));
            tree(g, depth - 1, out);
        }
        12 => {
            tree(g, depth - 1, out);
            short(g, out);
        }
        _ => {
            let arguments = g.range(1, 4);
            put!(out, g.range(0, 199), arguments);
            (1..arguments).for_each(|_| short(g, out));
            tree(g, depth - 1, out);
            put!(out, 0);
        }
    }
}

/// One field in ten is set. The fields' types repeat every five.
pub fn sparse(g: &mut Rng, out: &mut Vec<u8>) {
    for field in 0..200 {
        match field % 5 {
            0 => put!(out, g.opt(10, |g| g.mag(1, 40))),
            1 => put!(out, g.opt(10, |g| g.text(5, 24))),
            2 => put!(out, g.opt(10, |g| g.range(0, 1_000_000) as f64 / 100.0)),
            3 => put!(out, g.opt(10, |g| g.chance(50))),
            _ => put!(out, g.opt(10, |g| g.mag(1, 20))),
        }
    }
}

pub fn payment(g: &mut Rng, i: i64, out: &mut Vec<u8>) {
    let signed = |g: &mut Rng, bits| i128::from(g.mag(4, bits)) * if g.chance(30) { -1 } else { 1 };
    for _ in 0..2 {
        put!(out, [8, 4, 4, 4, 12].map(|digits| g.hex(digits)).join("-"));
    }
    put!(out, Bytes::new(shortest(&signed(g, 40).to_be_bytes())));
    let fee = g.opt(60, |g| i128::from(g.mag(4, 24)).to_be_bytes());
    put!(out, fee.as_ref().map(|fee| Bytes::new(shortest(fee))));
    out.extend((signed(g, 50) * 10_000_000).to_be_bytes());
    let created = T0 + 1_000_000 * i + g.range(0, 999_999);
    let settled = g.opt(80, |g| created / 1000 + g.mag(10, 27));
    put!(out, created, settled, created / 86_400_000_000 + g.range(0, 3));
}

/// A big-endian two's complement number without its redundant sign bytes.
pub fn shortest(bytes: &[u8; 16]) -> &[u8] {
    let number = i128::from_be_bytes(*bytes);
    &bytes[((number ^ (number >> 127)).leading_zeros() as usize - 1) / 8..]
}
