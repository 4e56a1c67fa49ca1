//! The bodies of a record's encode and decode functions.

use proc_macro2::{Group, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Ident, Index, Member};

use super::slot::Slot;

/// The fields of a struct or of a variant.
pub struct Record {
    /// In the schema's order.
    pub slots: Vec<Slot>,
    /// The Rust fields that the schema lacks, each with the value that decoding gives it.
    pub skipped: Vec<(Member, TokenStream)>,
    /// A constant expression: whether a datum takes no bytes.
    pub is_empty: TokenStream,
    /// For each slot, a value that costs nothing to make and to read over, if all have one.
    pub placeholders: Option<Vec<TokenStream>>,
}

/// Gives the place expression of a field, from its position in [`Record::members`].
type Places<'a> = &'a dyn Fn(usize, &Member) -> TokenStream;

impl Record {
    pub(super) fn own_fields(_: usize, member: &Member) -> TokenStream {
        quote!(self.#member)
    }

    /// For the fields of a variant, after a pattern with [`Self::bindings`].
    pub(super) fn bound_fields(index: usize, _: &Member) -> TokenStream {
        let binding = binding(index);
        quote!(*#binding)
    }

    pub(super) fn bindings(&self) -> TokenStream {
        let members = self.members();
        let bindings = (0..).map(binding);
        quote!(#(#members: #bindings),*)
    }

    fn members(&self) -> impl Iterator<Item = &Member> {
        self.slots
            .iter()
            .map(|slot| &slot.member)
            .chain(self.skipped.iter().map(|(member, _)| member))
    }

    pub(super) fn enter(&self) -> TokenStream {
        let (is_empty, count) = (&self.is_empty, Literal::usize_unsuffixed(self.slots.len()));
        quote!(enter_record(#is_empty, #count)?)
    }

    /// The runtime's `Steps` for this record.
    pub(super) fn steps(&self) -> TokenStream {
        let count = Literal::usize_unsuffixed(self.slots.len());
        quote!(mode.steps(input)?.with_field_count(#count))
    }

    /// The body of `encode_as` for a struct.
    pub(super) fn encode_struct(&self) -> TokenStream {
        if self.is_wide() { self.encode_parts() } else { self.encode(&Self::own_fields) }
    }

    pub(super) fn encode(&self, place: Places<'_>) -> TokenStream {
        let enter = self.enter();
        let fields = self.slots.iter().enumerate();
        let fields = fields.map(|(index, slot)| slot.inlined().write(&place(index, &slot.member)));
        quote! {
            out.#enter;
            #(#fields;)*
            out.leave();
            _avro::Ok(())
        }
    }

    /// The bodies of `decode_as` and `decode_into` for a struct.
    pub(super) fn decode_struct(&self, marker: &TokenStream) -> (TokenStream, TokenStream) {
        if self.is_wide() {
            let fresh =
                self.decode_over_placeholders(marker).unwrap_or_else(|| self.decode_parts());
            (fresh, self.decode_parts_into())
        } else {
            (self.decode(&quote!(Self)), self.decode_into(&Self::own_fields))
        }
    }

    /// `path` names the struct or the variant.
    pub(super) fn decode(&self, path: &TokenStream) -> TokenStream {
        let enter = self.enter();
        let in_order = self.build(path, self.slots.iter().map(|slot| slot.inlined().read()));
        let resolved = self.build_from_slots(path, &self.resolve_slots());
        quote! {
            let value = if _R::SAME_SCHEMA {
                input.#enter;
                #in_order
            } else {
                #resolved
            };
            input.leave();
            _avro::Ok(value)
        }
    }

    pub(super) fn build(
        &self,
        path: &TokenStream,
        values: impl Iterator<Item = impl ToTokens>,
    ) -> TokenStream {
        let members = self.slots.iter().map(|slot| &slot.member);
        let skipped = self.skipped.iter().map(|(member, value)| quote!(#member: #value));
        quote!(#path { #(#members: #values,)* #(#skipped,)* })
    }

    /// Statements that fill `slots` by the plan of `mode`.
    fn resolve_slots(&self) -> TokenStream {
        if self.has_flattened() {
            return self.fill_slots(|fill| quote!(_avro::run_steps(mode, input, #fill)));
        }
        let slots = self.slots.iter().enumerate();
        self.run_steps(slots.map(|(at, slot)| slot.inlined().fill(&Index::from(at))))
    }

    /// Runs a plan's steps, with one of `fields` for each of the record's.
    fn run_steps(&self, fields: impl Iterator<Item = TokenStream>) -> TokenStream {
        let (steps, fields) = (self.steps(), each_in_its_turn(0, fields));
        quote! {
            let mut steps = #steps;
            while steps.next_run(input)? {
                #fields
            }
        }
    }

    /// Makes empty slots, runs `fill`, and builds the struct or the variant of them.
    pub(super) fn build_from_slots(&self, path: &TokenStream, fill: &TokenStream) -> TokenStream {
        let values = || (0..self.slots.len()).map(binding);
        let (filled, value) = (values(), self.build(path, values()));
        let empty_slots = self.slots.iter().map(|_| quote!(_avro::None));
        quote! {
            let mut slots = (#(#empty_slots,)*);
            #fill
            match slots {
                (#(_avro::Some(#filled),)*) => #value,
                _ => _avro::unfilled(),
            }
        }
    }

    pub(super) fn decode_into(&self, place: Places<'_>) -> TokenStream {
        let enter = self.enter();
        let places: Vec<_> =
            self.members().enumerate().map(|(at, member)| place(at, member)).collect();
        let (places, skipped) = places.split_at(self.slots.len());
        let values = self.skipped.iter().map(|(_, value)| value);
        let fields = || self.slots.iter().map(Slot::inlined).zip(places);
        let in_order = fields().map(|(field, place)| field.read_into(place));
        let steps = if self.has_flattened() {
            let (fill, at) = (self.resolve_slots(), (0..places.len()).map(Index::from));
            let empty_slots = places.iter().map(|_| quote!(_avro::None));
            quote! {
                let mut slots = (#(#empty_slots,)*);
                #fill
                #(#places = slots.#at.unwrap_or_else(|| _avro::unfilled());)*
            }
        } else {
            self.run_steps(fields().map(|(field, place)| field.resolve_into(place)))
        };
        quote! {
            if _R::SAME_SCHEMA {
                input.#enter;
                #(#in_order;)*
            } else {
                #steps
            }
            #(#skipped = #values;)*
            input.leave();
            _avro::Ok(())
        }
    }
}

/// Keeps the variables of the emitted functions from hiding the items that a user's `expression`
/// names, such as a function `mode`.
pub fn hidden_from_locals(expression: TokenStream) -> TokenStream {
    const LOCALS: [&str; 9] =
        ["mode", "input", "drive", "steps", "slots", "value", "field", "part", "values"];
    let is_local = |name: &str| {
        LOCALS.contains(&name.trim_end_matches(|c: char| c == '_' || c.is_ascii_digit()))
    };
    let hide = |mut token: TokenTree| {
        match &mut token {
            TokenTree::Ident(name) if is_local(&name.to_string()) => {
                name.set_span(name.span().resolved_at(Span::mixed_site()));
            }
            TokenTree::Group(group) => {
                let span = group.span();
                *group = Group::new(group.delimiter(), hidden_from_locals(group.stream()));
                group.set_span(span);
            }
            _ => {}
        }
        token
    };
    expression.into_iter().map(hide).collect()
}

fn binding(index: usize) -> Ident {
    format_ident!("field_{index}")
}

/// Runs each of `fields`, which are numbered from `first`, if the current run has come to it.
pub(super) fn each_in_its_turn(
    first: usize,
    fields: impl Iterator<Item = TokenStream>,
) -> TokenStream {
    let positions = (first..).map(Literal::usize_unsuffixed);
    fields.zip(positions).map(|(field, at)| quote!(if steps.is_at(#at) { #field; })).collect()
}
