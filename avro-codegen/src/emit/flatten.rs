//! How a record is read from another schema if it has flattened fields, or is itself flattened.
//!
//! The runtime's `codec::flatten` explains the scheme.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Index;

use super::codec::select;
use super::record::Record;

impl Record {
    pub(super) fn has_flattened(&self) -> bool {
        self.slots.iter().any(|slot| slot.flattened.is_some())
    }

    /// A constant expression for each slot: how many of the schema's fields it holds.
    pub fn widths(&self) -> impl Iterator<Item = TokenStream> {
        self.slots.iter().map(|slot| match &slot.flattened {
            Some(marker) => quote!(<#marker as _avro::Marker>::FIELD_COUNT),
            None => quote!(1),
        })
    }

    /// The runtime's `gather`, for a struct.
    pub(super) fn gather_function(&self, de: &syn::Lifetime) -> TokenStream {
        let fill = self.fill_slots(|fill| quote!(drive(#fill)));
        let value = self.build_from_slots(&quote!(Self), &fill);
        quote! {
            #[inline]
            fn gather(drive: _avro::Drive<'_, #de>) -> _avro::Result<Self> {
                _avro::Ok({ #value })
            }
        }
    }

    /// Statements that fill `slots`. `drive` gives the call that takes the runtime's `Fill`.
    ///
    /// That call stands inside the `gather` of each flattened field, so that all of their slots
    /// exist at once.
    pub(super) fn fill_slots(&self, drive: impl Fn(TokenStream) -> TokenStream) -> TokenStream {
        let filler = |at: usize| format_ident!("fill_{at}");
        let arms = self.slots.iter().enumerate().map(|(at, slot)| match slot.flattened {
            Some(_) => {
                let filler = filler(at);
                quote!(#filler(field, steps, input)?)
            }
            None => slot.inlined().fill(&Index::from(at)),
        });
        let step = if self.has_flattened() {
            let (widths, step) = (self.widths(), select(&quote!(member), arms));
            quote!(let (member, field) = _avro::locate(field, &[#(#widths),*]); #step)
        } else {
            select(&quote!(field), arms)
        };
        let call = drive(quote!(&mut |field, steps, input| { #step; _avro::Ok(()) }));
        self.slots.iter().enumerate().fold(quote!(#call?;), |inner, (at, slot)| {
            let Some(marker) = &slot.flattened else { return inner };
            let (filler, at) = (filler(at), Index::from(at));
            quote! {
                slots.#at = _avro::Some(_avro::DecodeAs::<#marker>::gather(&mut |#filler| {
                    #inner
                    _avro::Ok(())
                })?);
            }
        })
    }
}
