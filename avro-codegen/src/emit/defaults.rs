//! Field defaults as Rust expressions.

use avro_idl::ir::{Literal, Logical};
use proc_macro2::{self as tokens, TokenStream};
use quote::quote;

use super::Emitter;
use super::types::map_path;
use crate::ident::ident;
use crate::model::{Body, Field, Leaf, Ty, Values};

impl Emitter<'_> {
    /// The default of the item's field number `index`, if it has one that its Rust type can hold.
    /// `""`, a common default for a uuid, is not one. `record` is how the item is spelt there.
    pub(super) fn default(
        self,
        index: usize,
        field: &Field<'_>,
        record: &TokenStream,
    ) -> Option<TokenStream> {
        let default =
            field.avro.default.as_ref().filter(|value| self.model.holds(&field.ty, value))?;
        Some(self.expression(&field.ty, default).unwrap_or_else(|| {
            let (runtime, marker) = (&self.options.runtime, self.marker(&field.ty));
            let index = tokens::Literal::usize_unsuffixed(index);
            quote!({
                use #runtime::__private as _avro;
                _avro::default_of::<#record, #marker, _>(#index)
            })
        }))
    }

    /// `value` as it would be written by hand. Any other is decoded from the schema at run time.
    fn expression(self, ty: &Ty, value: &Literal) -> Option<TokenStream> {
        Some(match (ty, value) {
            (Ty::Boxed(ty), _) => {
                let (boxed, value) = (self.prelude("boxed", "Box"), self.expression(ty, value)?);
                quote!(#boxed::new(#value))
            }
            (Ty::Leaf(leaf), _) => leaf_expression(leaf, value)?,
            (Ty::String, Literal::String(text)) => self.string(text),
            (Ty::Bytes { is_shared }, Literal::Bytes(bytes)) => {
                let (runtime, literal) =
                    (&self.options.runtime, tokens::Literal::byte_string(bytes));
                match is_shared {
                    true => quote!(#runtime::Bytes::from_static(#literal)),
                    false if bytes.is_empty() => collection(&self.prelude("vec", "Vec"), &[]),
                    false => quote!(#literal.to_vec()),
                }
            }
            (Ty::Array(ty), Literal::Array(items)) => {
                let items = items.iter().map(|item| self.expression(ty, item));
                collection(&self.prelude("vec", "Vec"), &items.collect::<Option<Vec<_>>>()?)
            }
            (Ty::Map { values, is_ordered }, Literal::Map(entries)) => {
                let entries = entries.iter().map(|(key, value)| {
                    let (key, value) = (self.string(key), self.expression(values, value)?);
                    Some(quote!((#key, #value)))
                });
                collection(&map_path(*is_ordered), &entries.collect::<Option<Vec<_>>>()?)
            }
            (Ty::Optional { null, .. }, Literal::Branch(branch, _)) if branch == null => {
                self.prelude("option::Option", "None")
            }
            (Ty::Optional { value: ty, .. }, Literal::Branch(_, value)) => {
                let (some, value) =
                    (self.prelude("option::Option", "Some"), self.expression(ty, value)?);
                quote!(#some(#value))
            }
            (Ty::Item(item), _) => self.item_expression(*item, value)?,
            _ => return None,
        })
    }

    fn item_expression(self, item: usize, value: &Literal) -> Option<TokenStream> {
        let path = self.item_path(item);
        Some(match (&self.model.items[item].body, value) {
            (Body::Record(fields), Literal::Record(values)) => {
                let names = fields.iter().map(|field| ident(&field.name));
                let values = fields.iter().zip(values).map(|(f, v)| self.expression(&f.ty, v));
                let values = values.collect::<Option<Vec<_>>>()?;
                quote!(#path { #(#names: #values),* })
            }
            (Body::Enum(variants), Literal::Symbol(symbol)) => {
                let variant = ident(&variants[*symbol]);
                quote!(#path::#variant)
            }
            (Body::Newtype(ty), _) => {
                let value = self.expression(ty, value)?;
                quote!(#path(#value))
            }
            (Body::Union(variants), Literal::Branch(branch, value)) => {
                let variant = ident(&variants[*branch].name);
                match &variants[*branch].ty {
                    Some(ty) => self.expression(ty, value).map(|v| quote!(#path::#variant(#v)))?,
                    None => quote!(#path::#variant),
                }
            }
            _ => return None,
        })
    }

    fn string(self, text: &str) -> TokenStream {
        let string = self.prelude("string", "String");
        if text.is_empty() { quote!(#string::new()) } else { quote!(#string::from(#text)) }
    }
}

fn collection(path: &TokenStream, items: &[TokenStream]) -> TokenStream {
    if items.is_empty() { quote!(#path::new()) } else { quote!(#path::from([#(#items),*])) }
}

fn leaf_expression(Leaf { rust, values, .. }: &Leaf, value: &Literal) -> Option<TokenStream> {
    match (values, value) {
        (Values::Literal, _) => primitive(value),
        (Values::Wrapped, _) => primitive(value).map(|value| quote!(#rust(#value))),
        (Values::Valid(Logical::Uuid), Literal::String(text)) => {
            let number: TokenStream =
                format!("0x{}", text.to_lowercase().replace('-', "_")).parse().ok()?;
            Some(quote!(#rust::from_u128(#number)))
        }
        (Values::Valid(Logical::Uuid), Literal::Fixed(_)) => {
            primitive(value).map(|bytes| quote!(#rust::from_bytes(#bytes)))
        }
        _ => None,
    }
}

fn primitive(value: &Literal) -> Option<TokenStream> {
    let float = |ty, text: String| match &*text {
        "NaN" => format!("{ty}::NAN"),
        "inf" => format!("{ty}::INFINITY"),
        "-inf" => format!("{ty}::NEG_INFINITY"),
        _ => text,
    };
    let text = match value {
        Literal::Null => "()".to_owned(),
        Literal::Boolean(value) => value.to_string(),
        Literal::Int(value) => value.to_string(),
        Literal::Long(value) => value.to_string(),
        Literal::Float(value) => float("f32", format!("{value:?}")),
        Literal::Double(value) => float("f64", format!("{value:?}")),
        Literal::Fixed(bytes) => format!("*{}", tokens::Literal::byte_string(bytes)),
        _ => return None,
    };
    text.parse().ok()
}
