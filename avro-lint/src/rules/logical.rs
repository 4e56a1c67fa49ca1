//! The rule about a logical type that is on a field.

use avro_idl::ir::{Field, Kind, Named, Type};
use avro_idl::logical::Row;
use avro_idl::quote;

use crate::file::{File, Found, Holder, Owner};
use crate::fix::{Edit, Fix};
use crate::rule::Rule;

const KEYS: [&str; 3] = ["logicalType", "precision", "scale"];

pub(crate) fn on_field<'a>(file: &File<'a>) -> Found<'a> {
    let check = |(named, field): (&'a Named, &'a Field)| {
        let name = Holder::Field(field).property(KEYS[0])?.as_str()?;
        // Some tools repeat a type's logical type on its field, which does no harm.
        if field.ty.branches().iter().any(|ty| has_logical_type(file, ty)) {
            return None;
        }
        let key = file.attribute(Holder::Field(field), KEYS[0]);
        let span = key.map_or(field.span, |key| file.span(key.key_bytes));
        let message = format!(
            "the logical type {} is on the field {}, where it has no effect",
            quote(name),
            quote(&field.name)
        );
        let help = match file.tokens.is_idl {
            true => "put the annotation before the type, not between the type and the name",
            false => r#"move it into the type: `"type": {"type": ..., "logicalType": ...}`"#,
        };
        let finding = file.finding(Rule::LogicalTypeOnField, span, message).help(help);
        Some((Owner::field(named, field), finding.fix(move_to_type(file, field, name))))
    };
    file.fields().filter_map(check).collect()
}

/// One of the user's own counts too.
fn has_logical_type(file: &File<'_>, ty: &Type) -> bool {
    let holder = ty.named_id().map_or(Holder::Type(ty), |id| Holder::Named(&file.table[id]));
    holder.property(KEYS[0]).is_some()
}

/// Moves the logical type `name` to the field's type, if that is a primitive which it can annotate.
fn move_to_type(file: &File<'_>, field: &Field, name: &str) -> Option<Fix> {
    let ty = field.ty.as_nullable().map_or(&field.ty, |(_, ty)| ty);
    let primitive = file.table.branch_name(ty);
    let fits = Row::named(name)?.underlying.iter().any(|underlying| underlying.name() == primitive);
    // In IDL, a comma before or after the field shows that others share its type.
    let is_shared = file.tokens.is_idl && shares_type(file, field);
    if !fits || matches!(ty.kind, Kind::Named(_)) || !ty.properties.is_empty() || is_shared {
        return None;
    }
    let mut moved = file.attributes(Holder::Field(field));
    moved.retain(|attribute| KEYS.contains(&attribute.key));
    moved.reverse();
    let texts: Vec<_> = moved.iter().map(|attribute| &file.text[attribute.whole.clone()]).collect();
    let added = match file.tokens.is_idl {
        true => Edit::insert(ty.span.start, texts.join(" ") + " "),
        false => {
            let object = format!("{{\"type\": \"{primitive}\", {}}}", texts.join(", "));
            Edit::replace(ty.span.start..ty.span.end, object)
        }
    };
    // Where the first two members of an object both go, they lay claim to one comma.
    let removed: Vec<_> = moved.into_iter().map(|attribute| attribute.with_separator).collect();
    if removed.windows(2).any(|pair| pair[0].end > pair[1].start) {
        return None;
    }
    let removed = removed.into_iter().map(|bytes| Edit::replace(bytes, ""));
    Some(Fix::new("Move the logical type to the field's type", removed.chain([added])))
}

fn shares_type(file: &File<'_>, field: &Field) -> bool {
    let attributes = file.attributes(Holder::Field(field));
    let start = attributes.last().map_or(field.span.start, |first| first.whole.start);
    let end = match file.tokens.after(field.span.end) {
        Some(sign) if &file.text[sign.clone()] == "=" => file.tokens.end_of_value(sign.end),
        _ => Some(field.span.end),
    };
    let neighbours = [file.tokens.before(start), end.and_then(|end| file.tokens.after(end))];
    neighbours.into_iter().flatten().any(|token| &file.text[token] == ",")
}
