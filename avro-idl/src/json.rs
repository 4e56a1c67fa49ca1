//! JSON values as schemas hold them, in defaults and properties.

/// A JSON value that keeps the order of its keys and every digit of its numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Boolean(bool),
    /// In JSON's spelling.
    Number(String),
    String(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}
