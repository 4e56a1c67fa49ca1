//! Finds the type in the file that an item stands for.

use avro_idl::ir::Kind;
use avro_idl::{Compilation, Compiler, Schema};
use syn::LitStr;

use super::pattern::innermost;
use crate::errors::{did_you_mean, list};
use crate::files;
use crate::parse::Item;
use crate::requirement::Requirements;

/// The type that `name` or `rename` gives, or else the one that is called as the item is, or else
/// the file's main type.
pub(super) fn schema(
    item: &Item<'_>,
    file: &LitStr,
    requirements: &Requirements<'_>,
) -> syn::Result<Schema> {
    let import_dirs = item.attributes.import_dirs.iter().map(files::path);
    let compiled =
        import_dirs.fold(Compiler::new(), Compiler::import_dir).compile([files::path(file)]);
    let compilation =
        compiled.map_err(|error| syn::Error::new(file.span(), files::message(&error)))?;
    requirements.add(files::track(compilation.files()));

    if let Some(name) = item.attributes.name.as_ref().or(item.attributes.rename.as_ref()) {
        return named(&compilation, &name.value()).map_err(|why| syn::Error::new(name.span(), why));
    }
    compilation.schema(&item.name()).or_else(|_| compilation.main_schema()).map_err(|_| {
        let types = list(compilation.table().named.iter().map(|named| named.name.full()));
        let problem =
            format!("{} has no type `{}`, and no single main type", file.value(), item.name());
        syn::Error::new(
            file.span(),
            format!("{problem}; choose one of {types} with `name = \"...\"`"),
        )
    })
}

/// A named type, or for `Record.field` the union in that field.
fn named(compilation: &Compilation, name: &str) -> Result<Schema, String> {
    let missing = match compilation.schema(name) {
        Ok(schema) => return Ok(schema),
        Err(error) => files::message(&error),
    };
    let Some((Ok(record), name)) =
        name.rsplit_once('.').map(|(record, field)| (compilation.schema(record), field))
    else {
        return Err(missing);
    };
    let Kind::Named(id) = record.root_type().kind else { return Err(missing) };
    let (table, fields) = (record.table(), record.table()[id].fields());
    let Some(field) = fields.iter().find(|field| field.name == name) else {
        let help = did_you_mean(name, fields.iter().map(|field| &*field.name)).unwrap_or_default();
        return Err(format!("`{}` has no field `{name}`{help}", table[id].name.full()));
    };
    let union = innermost(&field.ty);
    if !matches!(union.kind, Kind::Union(_)) {
        return Err(format!(
            "the field is `{}`, which has no union that needs an enum",
            table.display(&field.ty)
        ));
    }
    Ok(Schema::new(table.clone(), union.clone()))
}
