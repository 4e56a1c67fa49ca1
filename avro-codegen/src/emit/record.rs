//! The bodies of a record's encode and decode functions.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Ident, Index, Member};

use super::codec::select;
use super::conversion::Conversion;

/// The fields of a struct or of a variant.
pub struct Record {
    /// In the schema's order.
    pub slots: Vec<Slot>,
    /// The Rust fields that the schema lacks, each with the value that decoding gives it.
    pub skipped: Vec<(Member, TokenStream)>,
    /// A constant expression: whether a datum takes no bytes.
    pub is_empty: TokenStream,
}

/// One field of the schema, and where its value is kept.
pub struct Slot {
    /// An expression of the runtime's type `Field`, which has the name and the marker.
    pub(super) field: TokenStream,
    /// Gives each call the marker, if `field` leaves it open. One that is in error then silences
    /// the call's own errors.
    pub(super) turbofish: TokenStream,
    pub(super) member: Member,
    pub(super) with: Option<Conversion>,
    /// The marker of a struct whose fields stand in the place of this one.
    pub(super) flattened: Option<TokenStream>,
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

    fn enter(&self) -> TokenStream {
        let (is_empty, count) = (&self.is_empty, Literal::usize_unsuffixed(self.slots.len()));
        quote!(enter_record(#is_empty, #count)?)
    }

    pub(super) fn encode(&self, place: Places<'_>) -> TokenStream {
        let enter = self.enter();
        let fields = self.slots.iter().enumerate().map(|(index, slot)| {
            let (Slot { field, turbofish, .. }, place) = (slot, place(index, &slot.member));
            match &slot.with {
                None if slot.flattened.is_some() => quote!(out.flattened #turbofish(&#place)?;),
                None => quote!(out.field #turbofish(#field, &#place)?;),
                Some(with) => {
                    let value = with.write(&quote!(&#place));
                    quote!(out.converted_field #turbofish(#field, #value)?;)
                }
            }
        });
        quote! {
            out.#enter;
            #(#fields)*
            out.leave();
            _avro::Ok(())
        }
    }

    /// `path` names the struct or the variant.
    pub(super) fn decode(&self, path: &TokenStream) -> TokenStream {
        let enter = self.enter();
        let in_order = self.build(path, self.slots.iter().map(Slot::read));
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

    fn build(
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
        run_steps(self.slots.iter().enumerate().map(|(at, slot)| slot.fill(&Index::from(at))))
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
        let in_order = self.slots.iter().zip(places).map(|(slot, place)| slot.read_into(place));
        let steps = if self.has_flattened() {
            let (fill, at) = (self.resolve_slots(), (0..places.len()).map(Index::from));
            let empty_slots = places.iter().map(|_| quote!(_avro::None));
            quote! {
                let mut slots = (#(#empty_slots,)*);
                #fill
                #(#places = slots.#at.unwrap_or_else(|| _avro::unfilled());)*
            }
        } else {
            run_steps(self.slots.iter().zip(places).map(|(slot, place)| slot.resolve_into(place)))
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

fn binding(index: usize) -> Ident {
    format_ident!("field_{index}")
}

/// Runs a plan's steps: one of `fields` for each.
fn run_steps(fields: impl ExactSizeIterator<Item = TokenStream>) -> TokenStream {
    let field = select(&quote!(field), fields);
    quote! {
        let mut steps = mode.steps(input)?;
        while let _avro::Some(field) = steps.next(input)? {
            #field
        }
    }
}

impl Slot {
    pub fn new(name: &str, marker: &TokenStream, member: Member, with: Option<Conversion>) -> Self {
        Self {
            field: quote!(_avro::Field::new(#name)),
            turbofish: quote!(::<#marker, _>),
            member,
            with,
            flattened: None,
        }
    }

    /// The slot of a struct whose fields are a part of the record.
    pub fn flattened(marker: &TokenStream, member: Member) -> Self {
        Self { flattened: Some(marker.clone()), ..Self::new("", marker, member, None) }
    }

    fn read(&self) -> TokenStream {
        let Self { field, turbofish, .. } = self;
        if self.flattened.is_some() {
            return quote!(input.flattened #turbofish()?);
        }
        let value = quote!(input.field #turbofish(#field)?);
        self.converted(&value).unwrap_or(value)
    }

    fn read_into(&self, place: &TokenStream) -> TokenStream {
        let Self { field, turbofish, .. } = self;
        match self.with.as_ref().map(|_| self.read()) {
            Some(value) => quote!(#place = #value),
            None if self.flattened.is_some() => {
                quote!(input.flattened_into #turbofish(&mut #place)?)
            }
            None => quote!(input.field_into #turbofish(#field, &mut #place)?),
        }
    }

    pub(super) fn fill(&self, slot: &Index) -> TokenStream {
        let Self { field, turbofish, .. } = self;
        match self.resolved_and_converted() {
            Some(value) => quote!(slots.#slot = _avro::Some(#value)),
            None => quote!(steps.fill #turbofish(#field, &mut slots.#slot, input)?),
        }
    }

    fn resolve_into(&self, place: &TokenStream) -> TokenStream {
        let Self { field, turbofish, .. } = self;
        match self.resolved_and_converted() {
            Some(value) => quote!(#place = #value),
            None => quote!(steps.read_into #turbofish(#field, &mut #place, input)?),
        }
    }

    fn resolved_and_converted(&self) -> Option<TokenStream> {
        let Self { field, turbofish, .. } = self;
        self.converted(&quote!(steps.read #turbofish(#field, input)?))
    }

    /// `value` after the user's conversion, if the field has one.
    fn converted(&self, value: &TokenStream) -> Option<TokenStream> {
        let (Self { field, turbofish, .. }, with) = (self, self.with.as_ref()?);
        let value = with.read(value);
        Some(quote!(input.position().converted #turbofish(#field, #value)?))
    }
}
