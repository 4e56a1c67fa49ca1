//! The little that has to be read off the spelling of a type.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote;
use syn::Ident;

/// The tokens of a type as text. Of brackets, only the opening one is kept, and `()` is dropped.
pub(crate) fn words(tokens: &TokenStream) -> Vec<String> {
    let of_token = |token| match token {
        TokenTree::Group(group) => {
            let bracket = match group.delimiter() {
                Delimiter::Bracket => Some("[".to_owned()),
                Delimiter::Parenthesis if !group.stream().is_empty() => Some("(".to_owned()),
                _ => None,
            };
            bracket.into_iter().chain(words(&group.stream())).collect()
        }
        token => vec![token.to_string()],
    };
    tokens.clone().into_iter().flat_map(of_token).collect()
}

/// At how many places in `ty` the words `before` and those `from` there on pass `test`.
fn count(ty: &TokenStream, test: fn(&[&str], &[&str]) -> bool) -> usize {
    let words = words(ty);
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    (0..words.len()).filter(|&at| test(&words[..at], &words[at..])).count()
}

/// Whether `ty` has a reference that no input could be the target of, such as `&[i64]`.
pub(crate) fn borrows_a_value(ty: &TokenStream) -> bool {
    let is_to_a_value = |_: &[&str], from: &[&str]| match from {
        ["&", "'", _, "str", ..] | ["&", "'", _, "[", "u8", ..] => false,
        _ => from[0] == "&",
    };
    count(ty, is_to_a_value) > 0
}

/// Whether `ty` can be read only from static input, as `&'static str` can.
pub(crate) fn borrows_forever(ty: &TokenStream) -> bool {
    let is_static = |before: &[&str], from: &[&str]| match from {
        ["static", ",", "str", ..] | ["static", ",", "[", "u8", ..] => true,
        _ => from[0] == "static" && !before.ends_with(&["Cow", "<", "'"]),
    };
    count(ty, is_static) > usize::from(own_cow(ty).is_some())
}

/// If the innermost type is a `Cow<'static, str>` or a `Cow<'static, [u8]>`, which has to own what
/// is read, the marker that says so.
pub(crate) fn own_cow(ty: &TokenStream) -> Option<TokenStream> {
    let text = words(ty).concat();
    match text.trim_end_matches(['>', ',']).rsplit_once("Cow<'static,")?.1 {
        "str" => Some(quote!(_avro::Owned<_avro::String>)),
        "[u8" => Some(quote!(_avro::Owned<_avro::Bytes>)),
        _ => None,
    }
}

/// Whether `parameter` is among `words`, other than as an argument of the item `own` itself.
pub(crate) fn mentions(words: &[String], parameter: &Ident, own: &Ident) -> bool {
    let (mut depth, mut previous) = (0, "");
    words.iter().any(|word| {
        match &**word {
            "<" if depth > 0 || own == previous => depth += 1,
            ">" if depth > 0 => depth -= 1,
            _ => {}
        }
        previous = word;
        depth == 0 && parameter == word
    })
}

/// Whether `ty`, which is that of a field of the item `own`, names that item. After a path, the
/// name is taken to be another type's.
pub(crate) fn holds_itself(ty: &TokenStream, own: &Ident) -> bool {
    let words = words(ty);
    let is_alone = |at: usize| {
        !words[..at].ends_with(&[":".into()]) && !words[at + 1..].starts_with(&[":".into()])
    };
    (0..words.len()).any(|at| (*own == words[at] || words[at] == "Self") && is_alone(at))
}

/// `ty` as a person would write it.
pub(crate) fn shown(ty: &TokenStream) -> String {
    let tight = [
        ("_avro :: ", ""),
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ::", "::"),
        (":: ", "::"),
        (" ,", ","),
        (" ;", ";"),
        ("& ", "&"),
    ];
    tight.into_iter().fold(ty.to_string(), |text, (loose, tight)| text.replace(loose, tight))
}

/// `head` and `tail`, placed so that an error in them underlines all of `ty`.
pub(crate) fn spanning(ty: &TokenStream, head: TokenStream, tail: TokenStream) -> TokenStream {
    let spans: Vec<_> = ty.clone().into_iter().map(|token| token.span()).collect();
    let place = |tokens: TokenStream, span: Option<&Span>| {
        let span = span.copied().unwrap_or_else(Span::call_site);
        tokens.into_iter().map(move |mut token| {
            token.set_span(span);
            token
        })
    };
    place(head, spans.first()).chain(place(tail, spans.last())).collect()
}
