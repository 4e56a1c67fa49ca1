//! The bodies of a wide struct's encode and decode functions, which are cut into parts.
//!
//! The runtime's `codec::part` gives the reason.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::{Ident, Index};

use super::record::{Record, each_in_its_turn};
use super::slot::{Calls, Slot};

/// A record of up to so many fields is one function, in which all code is inlined. It is also the
/// size of a wider one's parts, and of the runtime's longest tuple.
pub(super) const FIELDS_PER_PART: usize = 32;

/// Fields that follow one another.
struct Part<'a> {
    /// The position of the first in the record.
    first: usize,
    slots: &'a [Slot],
}

impl Record {
    /// Where a flattened struct has its fields is not known here, so its holder stays in one piece.
    pub(super) fn is_wide(&self) -> bool {
        self.slots.len() > FIELDS_PER_PART && !self.has_flattened()
    }

    fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let firsts = (0..).step_by(FIELDS_PER_PART);
        self.slots.chunks(FIELDS_PER_PART).zip(firsts).map(|(slots, first)| Part { first, slots })
    }

    /// A variable for each part.
    fn variables(&self, prefix: &str) -> Vec<Ident> {
        (0..self.parts().count()).map(|number| format_ident!("{prefix}_{number}")).collect()
    }

    pub(super) fn encode_parts(&self) -> TokenStream {
        let enter = self.enter();
        let parts = self.parts().map(|part| {
            let fields = part.fields().map(|(field, place)| field.write(&place));
            quote!(out.part(self, #[inline(always)] |record, out| { #(#fields;)* _avro::Ok(()) })?;)
        });
        quote! {
            out.#enter;
            #(#parts)*
            out.leave();
            _avro::Ok(())
        }
    }

    /// Makes the record first and then reads it in place, which spares moving each part into it.
    pub(super) fn decode_over_placeholders(&self, marker: &TokenStream) -> Option<TokenStream> {
        let value = self.build(&quote!(Self), self.placeholders.as_ref()?.iter());
        Some(quote! {
            let mut value = #value;
            _avro::DecodeAs::<#marker>::decode_into(&mut value, mode, input)?;
            _avro::Ok(value)
        })
    }

    pub(super) fn decode_parts(&self) -> TokenStream {
        let (enter, steps) = (self.enter(), self.steps());
        let [parts, values, slots] = ["part", "values", "slots"].map(|name| self.variables(name));
        let readers = self.parts().map(|part| {
            let (extent, fields) = (part.extent(), part.fields().map(|(field, _)| field.read()));
            quote!(input.part(#extent, #[inline(always)] |input| _avro::Ok((#(#fields,)*))))
        });
        let ends = self.parts().map(|part| part.end());
        let fillers = self.parts().map(|part| {
            let fields = part.fields().enumerate();
            each_in_its_turn(
                part.first,
                fields.map(|(at, (field, _))| field.fill(&Index::from(at))),
            )
        });
        let value = self.build(
            &quote!(Self),
            (0..self.slots.len()).map(|at| {
                let (part, at) = (&values[at / FIELDS_PER_PART], Index::from(at % FIELDS_PER_PART));
                quote!(#part.#at)
            }),
        );
        quote! {
            #(let #parts = #readers;)*
            #(let mut #values = _avro::None;)*
            if _R::SAME_SCHEMA {
                input.#enter;
                #(#parts.read(&mut #values, input)?;)*
            } else {
                #(let mut #slots = _avro::None;)*
                let mut steps = #steps;
                while steps.next_run(input)? {
                    #(if steps.is_before(#ends) {
                        #parts.fill((&mut #values, &mut #slots), &mut steps, input, #[inline(always)] |slots, steps, input| {
                            #fillers
                            _avro::Ok(())
                        })?;
                    })*
                }
                #(#parts.gather(&mut #values, &mut #slots);)*
            }
            input.leave();
            #(let _avro::Some(#values) = #values else { _avro::unfilled() };)*
            _avro::Ok(#value)
        }
    }

    pub(super) fn decode_parts_into(&self) -> TokenStream {
        let (enter, steps, parts) = (self.enter(), self.steps(), self.variables("part"));
        let readers = self.parts().map(|part| {
            let extent = part.extent();
            let fields = part.fields().map(|(field, place)| field.read_into(&place));
            quote!(input.part_of(self, #extent, #[inline(always)] |record, input| { #(#fields;)* _avro::Ok(()) }))
        });
        let ends = self.parts().map(|part| part.end());
        let resolvers = self.parts().map(|part| {
            let fields = part.fields().map(|(field, place)| field.resolve_into(&place));
            each_in_its_turn(part.first, fields)
        });
        let skipped = self.skipped.iter().map(|(member, value)| quote!(self.#member = #value));
        quote! {
            #(let #parts = #readers;)*
            if _R::SAME_SCHEMA {
                input.#enter;
                #(#parts.read_into(self, input)?;)*
            } else {
                let mut steps = #steps;
                while steps.next_run(input)? {
                    #(if steps.is_before(#ends) {
                        #parts.resolve_into(self, &mut steps, input, #[inline(always)] |record, steps, input| {
                            #resolvers
                            _avro::Ok(())
                        })?;
                    })*
                }
            }
            #(#skipped;)*
            input.leave();
            _avro::Ok(())
        }
    }
}

impl Part<'_> {
    /// Each field, with its place in the variable `record`.
    fn fields(&self) -> impl Iterator<Item = (Calls<'_>, TokenStream)> {
        self.slots.iter().map(|slot| {
            let member = &slot.member;
            (slot.compact(), quote!(record.#member))
        })
    }

    /// The position of the first field, and the number of fields.
    fn extent(&self) -> TokenStream {
        let [first, count] = [self.first, self.slots.len()].map(Literal::usize_unsuffixed);
        quote!(#first, #count)
    }

    fn end(&self) -> Literal {
        Literal::usize_unsuffixed(self.first + self.slots.len())
    }
}
