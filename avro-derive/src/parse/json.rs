//! Custom properties: JSON, written as Rust tokens.

use serde_json::{Number, Value};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::token::{Brace, Bracket};
use syn::{Ident, Lit, LitStr, Token, braced, bracketed};

/// `key = value`, or within an object `key: value`. The key is a string or an identifier.
pub(crate) struct Property {
    pub(crate) key: LitStr,
    pub(crate) value: Value,
}

impl Parse for Property {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let key = match input.peek(Ident::peek_any) {
            true => Ident::parse_any(input)
                .map(|key| LitStr::new(&key.unraw().to_string(), key.span()))?,
            false => input.parse()?,
        };
        if input.parse::<Option<Token![:]>>()?.is_none() {
            input.parse::<Token![=]>()?;
        }
        Ok(Self { key, value: value(input)? })
    }
}

fn value(input: ParseStream<'_>) -> syn::Result<Value> {
    let content;
    if input.peek(Bracket) {
        bracketed!(content in input);
        return Ok(content.parse_terminated(value, Token![,])?.into_iter().collect());
    }
    if input.peek(Brace) {
        braced!(content in input);
        let members = content.parse_terminated(Property::parse, Token![,])?.into_iter();
        return Ok(members.map(|member| (member.key.value(), member.value)).collect());
    }
    let error =
        input.error("expected JSON: a string, a number, `true`, `false`, `null`, `[..]` or `{..}`");
    if input.fork().parse::<Ident>().is_ok_and(|word| word == "null") {
        return input.parse::<Ident>().map(|_| Value::Null);
    }
    let value = match input.parse() {
        Ok(Lit::Str(text)) => Some(text.value().into()),
        Ok(Lit::Bool(flag)) => Some(flag.value.into()),
        Ok(Lit::Int(number)) => {
            number.base10_parse().ok().and_then(Number::from_i128).map(Value::from)
        }
        Ok(Lit::Float(number)) => {
            number.base10_parse().ok().and_then(Number::from_f64).map(Value::from)
        }
        _ => None,
    };
    value.ok_or(error)
}
