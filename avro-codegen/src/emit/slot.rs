//! The calls that write and read one field of a record.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Index, Member};

use super::conversion::Conversion;

/// One field of the schema, and where its value is kept.
pub struct Slot {
    pub(super) field: FieldSpelling,
    pub(super) member: Member,
    pub(super) with: Option<Conversion>,
    /// The marker of a struct whose fields stand in the place of this one.
    pub(super) flattened: Option<TokenStream>,
}

/// How code names the runtime's `Field` of a slot, which has the name and the marker.
pub(super) enum FieldSpelling {
    Constant(TokenStream),
    /// The marker is given to each call. One that is in error then silences the call's own errors.
    InPlace {
        name: String,
        marker: TokenStream,
    },
}

impl Slot {
    pub fn new(name: &str, marker: &TokenStream, member: Member, with: Option<Conversion>) -> Self {
        let field = FieldSpelling::InPlace { name: name.into(), marker: marker.clone() };
        Self { field, member, with, flattened: None }
    }

    /// The slot of a struct whose fields are a part of the record.
    pub fn flattened(marker: &TokenStream, member: Member) -> Self {
        Self { flattened: Some(marker.clone()), ..Self::new("", marker, member, None) }
    }

    /// The calls for a field whose code is inlined into the record's.
    pub(super) fn inlined(&self) -> Calls<'_> {
        self.calls(&quote!(new))
    }

    /// The calls for a field of a wide record.
    pub(super) fn compact(&self) -> Calls<'_> {
        self.calls(&quote!(compact))
    }

    fn calls(&self, constructor: &TokenStream) -> Calls<'_> {
        let (field, turbofish) = match &self.field {
            FieldSpelling::Constant(constant) => (constant.clone(), TokenStream::new()),
            FieldSpelling::InPlace { name, marker } => {
                (quote!(_avro::Field::#constructor(#name)), quote!(::<#marker, _, _>))
            }
        };
        Calls { slot: self, field, turbofish }
    }
}

/// Makes the expressions for one slot. They use the variables `out`, `input`, `steps` and `slots`.
pub(super) struct Calls<'a> {
    slot: &'a Slot,
    field: TokenStream,
    turbofish: TokenStream,
}

impl Calls<'_> {
    pub(super) fn write(&self, place: &TokenStream) -> TokenStream {
        let Self { slot, field, turbofish } = self;
        match (&slot.flattened, &slot.with) {
            (Some(marker), _) => quote!(out.flattened::<#marker, _>(&#place)?),
            (None, None) => quote!(out.field #turbofish(#field, &#place)?),
            (None, Some(with)) => {
                let value = with.write(&quote!(&#place));
                quote!(out.converted_field #turbofish(#field, #value)?)
            }
        }
    }

    pub(super) fn read(&self) -> TokenStream {
        let Self { slot, field, turbofish } = self;
        if let Some(marker) = &slot.flattened {
            return quote!(input.flattened::<#marker, _>()?);
        }
        let value = quote!(input.field #turbofish(#field)?);
        self.converted(&value).unwrap_or(value)
    }

    pub(super) fn read_into(&self, place: &TokenStream) -> TokenStream {
        let Self { slot, field, turbofish } = self;
        match (&slot.flattened, slot.with.as_ref().map(|_| self.read())) {
            (Some(marker), _) => quote!(input.flattened_into::<#marker, _>(&mut #place)?),
            (None, Some(value)) => quote!(#place = #value),
            (None, None) => quote!(input.field_into #turbofish(#field, &mut #place)?),
        }
    }

    pub(super) fn fill(&self, slot: &Index) -> TokenStream {
        let Self { field, turbofish, .. } = self;
        match self.resolved_and_converted() {
            Some(value) => quote!(slots.#slot = _avro::Some(#value)),
            None => quote!(steps.fill #turbofish(#field, &mut slots.#slot, input)?),
        }
    }

    pub(super) fn resolve_into(&self, place: &TokenStream) -> TokenStream {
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
        let Self { slot, field, turbofish } = self;
        let value = slot.with.as_ref()?.read(value);
        Some(quote!(input.position().converted #turbofish(#field, #value)?))
    }
}
