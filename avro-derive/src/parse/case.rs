//! `rename_all`, which gives the names that serde gives.

use syn::LitStr;

use crate::errors::list;

#[derive(Clone, Copy)]
pub(crate) enum Case {
    Lower,
    Upper,
    Pascal,
    Camel,
    Snake,
    ScreamingSnake,
}

const CASES: [(&str, Case); 6] = [
    ("lowercase", Case::Lower),
    ("UPPERCASE", Case::Upper),
    ("PascalCase", Case::Pascal),
    ("camelCase", Case::Camel),
    ("snake_case", Case::Snake),
    ("SCREAMING_SNAKE_CASE", Case::ScreamingSnake),
];

impl Case {
    pub(crate) fn parse(name: &LitStr) -> syn::Result<Self> {
        let found = CASES.iter().find(|(known, _)| *known == name.value());
        found.map(|&(_, case)| case).ok_or_else(|| {
            let is_kebab = name.value().to_lowercase().contains("kebab");
            let why = if is_kebab { "an Avro name can't hold a hyphen" } else { "unknown case" };
            let cases = list(CASES.map(|(name, _)| name));
            syn::Error::new(name.span(), format!("{why}; use one of {cases}"))
        })
    }

    /// Renames a field, which is in `snake_case`.
    pub(crate) fn field(case: Option<Self>, name: &str) -> String {
        let pascal = || name.split('_').map(|word| with_first(word, str::to_ascii_uppercase));
        match case {
            None | Some(Self::Lower | Self::Snake) => name.to_owned(),
            Some(Self::Upper | Self::ScreamingSnake) => name.to_ascii_uppercase(),
            Some(Self::Pascal) => pascal().collect(),
            Some(Self::Camel) => Self::variant(case, &pascal().collect::<String>()),
        }
    }

    /// Renames a variant, which is in `PascalCase`. Each capital starts a word.
    pub(crate) fn variant(case: Option<Self>, name: &str) -> String {
        let words = || {
            let gap = |(at, c): (usize, char)| {
                (at > 0 && c.is_uppercase()).then_some('_').into_iter().chain([c])
            };
            name.char_indices().flat_map(gap).collect::<String>()
        };
        match case {
            None | Some(Self::Pascal) => name.to_owned(),
            Some(Self::Lower) => name.to_ascii_lowercase(),
            Some(Self::Upper) => name.to_ascii_uppercase(),
            Some(Self::Camel) => with_first(name, str::to_ascii_lowercase),
            Some(Self::Snake) => words().to_ascii_lowercase(),
            Some(Self::ScreamingSnake) => words().to_ascii_uppercase(),
        }
    }
}

fn with_first(word: &str, change: fn(&str) -> String) -> String {
    let (first, rest) = word.split_at_checked(1).unwrap_or(("", word));
    change(first) + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_those_that_serde_gives() {
        let fields = ["ip_v4", "IP_V4", "IpV4", "ipV4", "ip_v4", "IP_V4"];
        let variants = ["ioerror", "IOERROR", "IOError", "iOError", "i_o_error", "I_O_ERROR"];
        for (index, (_, case)) in CASES.into_iter().enumerate() {
            assert_eq!(Case::field(Some(case), "ip_v4"), fields[index]);
            assert_eq!(Case::variant(Some(case), "IOError"), variants[index]);
        }
    }
}
