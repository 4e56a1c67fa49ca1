//! One item of an API as a line of text, with only what a program can depend on.
//!
//! Left out are the names of parameters, the module in which a type happens to be defined, and
//! generic parameters with their bounds. Whether those still fit is shown by building the release's
//! own programs.

use public_api::PublicItem;
use public_api::tokens::Token;

/// What marks a line that no program can depend on: a trait that is not implemented, an unstable
/// one, or one of the runtime's hidden ones.
const NO_PROMISE: [&str; 7] = [
    "impl !",
    "impl Freeze ",
    "impl StructuralPartialEq ",
    "impl EncodeAs<",
    "impl DecodeAs<",
    "&mut Encoder<'_, '_>",
    "&mut Decoder<'_, '_>",
];

/// The line for `item`, unless it is no promise or only groups others, as an inherent impl does.
pub(crate) fn of(item: &PublicItem) -> Option<String> {
    let tokens: Vec<_> = item.tokens().take_while(|token| token.text() != "where").collect();
    let outer = outside_angle_brackets(&tokens);
    let find =
        |texts: &[&str]| outer.iter().copied().find(|&at| texts.contains(&tokens[at].text()));
    let path = |from: usize, to: usize| -> String {
        outer.iter().filter(|at| (from..to).contains(at)).map(|&at| tokens[at].text()).collect()
    };
    let line = if find(&["pub"]).is_none() {
        let (name, keyword) = (find(&[" "])?, find(&["for"])?);
        format!("impl{}{}", signature(&tokens[name..keyword]), path(keyword, tokens.len()))
    } else {
        let end = find(&["(", ":", "="]).unwrap_or(tokens.len());
        // The public fields of a tuple struct have lines of their own.
        let rest = if find(&["trait", "struct"]).is_some() { &[] } else { &tokens[end..] };
        path(0, end) + &signature(rest)
    };
    Some(line.trim_end().to_owned())
        .filter(|line| !NO_PROMISE.iter().any(|part| line.contains(part)))
}

/// The positions of the tokens that are in no `<...>`.
fn outside_angle_brackets(tokens: &[&Token]) -> Vec<usize> {
    let mut depth = 0;
    let is_outside = |at: &usize| {
        let text = tokens[*at].text();
        depth += i32::from(text == "<");
        let is_outside = depth == 0;
        depth -= i32::from(text == ">");
        is_outside
    };
    (0..tokens.len()).filter(is_outside).collect()
}

/// `tokens` without modules and names of parameters, and with `_` for lifetimes and generics.
fn signature(tokens: &[&Token]) -> String {
    let (mut text, mut rest) = (String::new(), tokens);
    while let [token, after @ ..] = rest {
        rest = after;
        match (token, after.first().map(|next| next.text())) {
            (Token::Identifier(_), Some("::")) => rest = &after[1..],
            (Token::Identifier(_), Some(":")) => rest = after.get(2..).unwrap_or_default(),
            (Token::Generic(name), _) if name != "Self" => text.push('_'),
            (Token::Lifetime(name), _) if name != "'static" => text.push_str("'_"),
            _ => text.push_str(token.text()),
        }
    }
    text
}
