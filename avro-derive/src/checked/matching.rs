//! Pairs the file's fields, symbols or branches with the item's fields or variants, by name.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Ident;

use crate::errors::{Errors, list};
use crate::parse::Attributes;

/// What the file has.
pub(super) struct Member {
    /// What it may be called in Rust, its own name first.
    pub(super) names: Vec<String>,
    /// What to say of it after its name.
    pub(super) detail: String,
}

/// What the item has.
pub(super) struct Offer {
    name: String,
    /// A `rename` must be exact. Any other name may differ in case: `user_name` is `userName`.
    is_exact: bool,
    place: TokenStream,
}

impl Offer {
    pub(super) fn new(name: &str, attributes: &Attributes, place: TokenStream) -> Self {
        let place = attributes.rename.as_ref().map_or(place, ToTokens::to_token_stream);
        Self { name: name.to_owned(), is_exact: attributes.rename.is_some(), place }
    }
}

/// For each of `members`, the position of its offer. `what` they are, and of what `whole`, is for
/// the errors.
pub(super) fn pair_up(
    what: &str,
    whole: &str,
    members: Vec<Member>,
    offers: Vec<Offer>,
    owner: &Ident,
    errors: &Errors,
) -> Vec<Option<usize>> {
    let mut pairs = vec![None; members.len()];
    let mut unmatched: Vec<_> = offers.iter().enumerate().collect();
    for is_loose in [false, true] {
        unmatched.retain(|&(position, offer)| {
            let spelt = offer.name.to_snake_case();
            let is_same = |name: &String| {
                *name == offer.name || is_loose && !offer.is_exact && name.to_snake_case() == spelt
            };
            let mut free = (0..members.len())
                .filter(|&at| pairs[at].is_none() && members[at].names.iter().any(is_same));
            // Of two that it could be, it is neither: a guess might swap two values.
            let (Some(at), None) = (free.next(), free.next()) else { return true };
            pairs[at] = Some(position);
            false
        });
    }

    let mut missing: Vec<_> =
        members.iter().zip(&pairs).filter(|(_, pair)| pair.is_none()).map(|(m, _)| m).collect();
    for (_, offer) in unmatched {
        let is_near = |member: &&Member| {
            let names: Vec<_> = member.names.iter().map(|name| name.to_snake_case()).collect();
            avro_idl::suggest(&offer.name.to_snake_case(), names.iter().map(String::as_str))
                .is_some()
        };
        let help = match missing.iter().position(is_near).map(|at| missing.remove(at)) {
            Some(Member { names, detail }) => {
                format!(
                    "did you mean `{0}`{detail}? Call it so, or add `#[avro(rename = \"{0}\")]`",
                    names[0]
                )
            }
            None => {
                let skip = if what == "field" { ", or add `#[avro(skip)]`" } else { "" };
                format!(
                    "it has {}. Remove this one{skip}",
                    list(members.iter().map(|m| &*m.names[0]))
                )
            }
        };
        errors.at(&offer.place, format!("{whole} has no {what} `{}`; {help}", offer.name));
    }
    for Member { names, detail } in missing {
        errors.at(
            owner,
            format!("{whole} has a {what} `{}`{detail}, which `{owner}` lacks; add it", names[0]),
        );
    }
    pairs
}
