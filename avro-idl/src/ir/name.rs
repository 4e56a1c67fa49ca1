//! The names of records, enums and fixed types.

/// A full name, such as `org.example.Person`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(String);

impl Name {
    /// Applies the specification's rule: a dot in `name` overrides `namespace`, which may be empty.
    pub fn new(name: &str, namespace: &str) -> Self {
        Self(match name.rsplit_once('.').unwrap_or((namespace, name)) {
            ("", simple) => simple.to_owned(),
            (namespace, simple) => format!("{namespace}.{simple}"),
        })
    }

    pub fn full(&self) -> &str {
        &self.0
    }

    pub fn simple(&self) -> &str {
        self.0.rsplit_once('.').map_or(&self.0, |(_, simple)| simple)
    }

    /// Returns a spelling that means this name inside any namespace: `.Order` if it has none.
    pub fn absolute(&self) -> String {
        format!("{}{}", if self.0.contains('.') { "" } else { "." }, self.0)
    }

    /// Returns the namespace, which is empty if there is none.
    pub fn namespace(&self) -> &str {
        self.0.rsplit_once('.').map_or("", |(namespace, _)| namespace)
    }
}
