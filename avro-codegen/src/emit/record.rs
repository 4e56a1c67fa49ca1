//! The bodies of a record's encode and decode functions.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Index, Member, Path};

use super::codec::select;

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
    /// A module whose `to_avro` and `from_avro` convert the value.
    pub(super) with: Option<Path>,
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
                None => quote!(out.field #turbofish(#field, &#place)?;),
                Some(with) => {
                    let value = quote_spanned!(with.span()=> #with::to_avro);
                    quote!(out.converted_field #turbofish(#field, #value(&#place))?;)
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
        let build = |values: Vec<TokenStream>| {
            let members = self.slots.iter().map(|slot| &slot.member);
            let skipped = self.skipped.iter().map(|(member, value)| quote!(#member: #value));
            quote!(#path { #(#members: #values,)* #(#skipped,)* })
        };
        let slots = || (0..self.slots.len()).map(Index::from);
        let in_order = build(self.slots.iter().map(Slot::read).collect());
        let values: Vec<_> =
            (0..self.slots.len()).map(|index| binding(index).into_token_stream()).collect();
        let filled = quote!((#(_avro::Some(#values),)*));
        let resolved = build(values);
        let steps = run_steps(self.slots.iter().zip(slots()).map(|(field, at)| field.fill(&at)));
        let empty_slots = slots().map(|_| quote!(_avro::None));
        quote! {
            let value = if _R::SAME_SCHEMA {
                input.#enter;
                #in_order
            } else {
                let mut slots = (#(#empty_slots,)*);
                #steps
                match slots {
                    #filled => #resolved,
                    _ => _avro::unfilled(),
                }
            };
            input.leave();
            _avro::Ok(value)
        }
    }

    pub(super) fn decode_into(&self, place: Places<'_>) -> TokenStream {
        let enter = self.enter();
        let places: Vec<_> =
            self.members().enumerate().map(|(at, member)| place(at, member)).collect();
        let (places, skipped) = places.split_at(self.slots.len());
        let values = self.skipped.iter().map(|(_, value)| value);
        let in_order = self.slots.iter().zip(places).map(|(slot, place)| slot.read_into(place));
        let steps = run_steps(self.slots.iter().zip(places).map(|(slot, p)| slot.resolve_into(p)));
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
    pub fn new(name: &str, marker: &TokenStream, member: Member, with: Option<Path>) -> Self {
        Self {
            field: quote!(_avro::Field::new(#name)),
            turbofish: quote!(::<#marker, _>),
            member,
            with,
        }
    }

    fn read(&self) -> TokenStream {
        let Self { field, turbofish, .. } = self;
        let value = quote!(input.field #turbofish(#field)?);
        self.converted(&value).unwrap_or(value)
    }

    fn read_into(&self, place: &TokenStream) -> TokenStream {
        let Self { field, turbofish, .. } = self;
        match self.with.as_ref().map(|_| self.read()) {
            Some(value) => quote!(#place = #value),
            None => quote!(input.field_into #turbofish(#field, &mut #place)?),
        }
    }

    fn fill(&self, slot: &Index) -> TokenStream {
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
        let convert = quote_spanned!(with.span()=> #with::from_avro);
        Some(quote!(input.position().converted #turbofish(#field, #convert(#value))?))
    }
}
