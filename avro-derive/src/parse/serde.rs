//! `#[serde(...)]`, as it is written.

use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Ident, Lit, LitStr, Meta, MetaList, Token};

/// The entries of serde's attributes in one place.
#[derive(Default)]
pub(crate) struct Serde(Vec<Meta>);

impl Serde {
    /// Mistakes in `list` are left for serde to report.
    pub(super) fn add(&mut self, list: &MetaList) {
        self.0.extend(entries(list));
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Ident> {
        self.0.iter().filter_map(|entry| entry.path().get_ident())
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.0.iter().any(|entry| entry.path().is_ident(key))
    }

    /// The first of `keys` that is there.
    pub(crate) fn any<'k>(&self, keys: &[&'k str]) -> Option<&'k str> {
        keys.iter().copied().find(|key| self.has(key))
    }

    /// Whether `key` is given for only one of `serialize` and `deserialize`.
    pub(super) fn is_one_sided(&self, key: &str) -> bool {
        let is_list = |entry: &Meta| matches!(entry, Meta::List(list) if list.path.is_ident(key));
        self.0.iter().any(is_list) && self.values(key).len() == 1
    }

    /// The strings of `key = "a"` and of `key(serialize = "b", deserialize = "c")`.
    pub(crate) fn values(&self, key: &str) -> Vec<LitStr> {
        self.0.iter().filter(|entry| entry.path().is_ident(key)).flat_map(strings).collect()
    }
}

fn entries(list: &MetaList) -> Punctuated<Meta, Token![,]> {
    list.parse_args_with(Punctuated::parse_terminated).unwrap_or_default()
}

fn strings(entry: &Meta) -> Vec<LitStr> {
    match entry {
        Meta::NameValue(pair) => string(&pair.value).into_iter().collect(),
        Meta::List(list) => entries(list).iter().flat_map(strings).collect(),
        Meta::Path(_) => Vec::new(),
    }
}

fn string(value: &Expr) -> Option<LitStr> {
    match value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.clone()),
        Expr::Group(group) => string(&group.expr),
        _ => None,
    }
}
