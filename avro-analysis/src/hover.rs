//! A short description of what a name stands for.

use std::ops::Range;
use std::path::Path;

use avro_idl::outline::DeclarationKind;
use avro_idl::{clip, logical};

use crate::file::Declared;
use crate::tokens::word_at;
use crate::workspace::Workspace;

const MEMBERS_SHOWN: usize = 30;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// Where the name is.
    pub range: Range<usize>,
    /// The declaration, written much as in IDL whatever format it has.
    pub code: String,
    /// The declaration's doc, as plain text.
    pub doc: Option<String>,
}

impl Workspace {
    /// Describes the name at `offset`.
    pub fn hover(&self, path: &Path, offset: usize) -> Option<Hover> {
        if let Some((range, declared)) = self.name_at(path, offset) {
            return Some(Hover { range, code: code(declared), doc: declared.doc.clone() });
        }
        let file = self.files.get(path).filter(|file| file.outline.is_idl)?;
        let range = word_at(file.as_str(), offset);
        let word = &file.as_str()[range.clone()];
        let row = logical::TABLE.iter().find(|row| row.idl_keyword == Some(word))?;
        let code = format!("@logicalType(\"{}\") {}", row.name, row.underlying[0].name());
        Some(Hover { range, code, doc: None })
    }
}

fn code(declared: Declared<'_>) -> String {
    let name = declared.full_name.as_ref().map_or(&*declared.name, |name| name.full());
    match declared.kind {
        DeclarationKind::Protocol => format!("protocol {name}"),
        DeclarationKind::Record => format!("record {name} {}", body(declared, ';')),
        DeclarationKind::Error => format!("error {name} {}", body(declared, ';')),
        DeclarationKind::Enum => format!("enum {name} {}", body(declared, ',')),
        DeclarationKind::Fixed => format!("fixed {name}({})", declared.detail),
        DeclarationKind::Symbol => name.to_owned(),
        DeclarationKind::Message => {
            let parameters = declared.members().filter(|it| it.kind == DeclarationKind::Field);
            let parameters: Vec<_> = parameters.map(code).collect();
            format!("{} {name}({})", declared.detail, parameters.join(", "))
        }
        DeclarationKind::Field => {
            let default = declared.default.clone().map(|range| &declared.file.as_str()[range]);
            let default = default.map(|default| format!(" = {}", clip(default)));
            format!("{} {name}{}", declared.detail, default.unwrap_or_default())
        }
    }
}

fn body(declared: Declared<'_>, separator: char) -> String {
    let mut members = declared.members();
    let lines = members.by_ref().take(MEMBERS_SHOWN);
    let lines: String = lines.map(|member| format!("  {}{separator}\n", code(member))).collect();
    match members.count() {
        _ if lines.is_empty() => "{}".to_owned(),
        0 => format!("{{\n{}\n}}", lines.trim_end().trim_end_matches(',')),
        more => format!("{{\n{lines}  // and {more} more\n}}"),
    }
}
