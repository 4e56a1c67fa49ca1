//! Tuples, which are records with the fields `field_0`, `field_1` and so on.

use std::marker::PhantomData;

use super::marker::kind;
use super::{DecodeAs, EncodeAs, Field, Marker, ReadMode, default_markers, unfilled};
use crate::describe::{Describer, Description, FieldDescription, Head, Members, instance_name};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Result};

/// The record for a tuple of markers. It is named after them, as in `Tuple2_int_string`.
pub struct Tuple<Markers>(PhantomData<Markers>);

/// Has the schema of `(A, B)`. A pair can't have one itself, since `Vec<(K, V)>` is a map, so the
/// derive knows it by its syntax.
pub struct Pair<A, B>(PhantomData<(A, B)>);

default_markers! {
    [A: Avro, B: Avro] for Pair<A, B> => Tuple<(A::Marker, B::Marker)>;
    [A: Avro] for (A,)
        => Tuple<(A::Marker,)>;
    [A: Avro, B: Avro, C: Avro] for (A, B, C)
        => Tuple<(A::Marker, B::Marker, C::Marker)>;
    [A: Avro, B: Avro, C: Avro, D: Avro] for (A, B, C, D)
        => Tuple<(A::Marker, B::Marker, C::Marker, D::Marker)>;
    [A: Avro, B: Avro, C: Avro, D: Avro, E: Avro] for (A, B, C, D, E)
        => Tuple<(A::Marker, B::Marker, C::Marker, D::Marker, E::Marker)>;
    [A: Avro, B: Avro, C: Avro, D: Avro, E: Avro, F: Avro] for (A, B, C, D, E, F)
        => Tuple<(A::Marker, B::Marker, C::Marker, D::Marker, E::Marker, F::Marker)>;
    [A: Avro, B: Avro, C: Avro, D: Avro, E: Avro, F: Avro, G: Avro] for (A, B, C, D, E, F, G)
        => Tuple<(A::Marker, B::Marker, C::Marker, D::Marker, E::Marker, F::Marker, G::Marker)>;
    [A: Avro, B: Avro, C: Avro, D: Avro, E: Avro, F: Avro, G: Avro, H: Avro] for (A, B, C, D, E, F, G, H)
        => Tuple<(A::Marker, B::Marker, C::Marker, D::Marker, E::Marker, F::Marker, G::Marker, H::Marker)>;
}

const NO_MEMBERS: Members<'static> = Members { doc: &[], aliases: &[], properties: &[] };

macro_rules! field {
    ($index:tt $marker:ident) => {
        Field::<$marker>::new(concat!("field_", $index))
    };
}

macro_rules! tuple {
    ($($index:tt $rust:ident $marker:ident),*) => {
        impl<$($marker: Marker),*> Marker for Tuple<($($marker,)*)> {
            const KIND: u64 = kind("tuple", &[$($marker::KIND),*]);
            const EMPTY: bool = $($marker::EMPTY)&&*;

            fn describe(describer: &mut Describer, namespace: &str) -> Description {
                let head = Head { name: &Self::label(), generic_name: None, namespace, members: NO_MEMBERS };
                describer.record::<Self>(head, |describer, namespace| vec![$(
                    FieldDescription::new(concat!("field_", $index), $marker::describe(describer, namespace), NO_MEMBERS)
                ),*])
            }

            fn label() -> String {
                instance_name(&format!("Tuple{}", [$($index),*].len()), &[$(&$marker::label()),*])
            }
        }

        impl<$($marker: Marker, $rust: EncodeAs<$marker>),*> EncodeAs<Tuple<($($marker,)*)>> for ($($rust,)*) {
            #[inline]
            fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
                out.enter_record($($marker::EMPTY)&&*, [$($index),*].len())?;
                $(out.field(field!($index $marker), &self.$index)?;)*
                out.leave();
                Ok(())
            }
        }

        impl<'de, $($marker: Marker, $rust: DecodeAs<'de, $marker>),*>
            DecodeAs<'de, Tuple<($($marker,)*)>> for ($($rust,)*)
        {
            #[inline]
            fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                let tuple = if R::SAME_SCHEMA {
                    input.enter_record($($marker::EMPTY)&&*, [$($index),*].len())?;
                    ($(input.field(field!($index $marker))?,)*)
                } else {
                    let (mut steps, mut slots) = (mode.steps(input)?, ($(None::<$rust>,)*));
                    while let Some(field) = steps.next_field(input)? {
                        match field {
                            $($index => steps.fill(field!($index $marker), &mut slots.$index, input)?,)*
                            _ => unfilled(),
                        }
                    }
                    ($(slots.$index.unwrap_or_else(|| unfilled()),)*)
                };
                input.leave();
                Ok(tuple)
            }
        }
    };
}

tuple!(0 T0 M0);
tuple!(0 T0 M0, 1 T1 M1);
tuple!(0 T0 M0, 1 T1 M1, 2 T2 M2);
tuple!(0 T0 M0, 1 T1 M1, 2 T2 M2, 3 T3 M3);
tuple!(0 T0 M0, 1 T1 M1, 2 T2 M2, 3 T3 M3, 4 T4 M4);
tuple!(0 T0 M0, 1 T1 M1, 2 T2 M2, 3 T3 M3, 4 T4 M4, 5 T5 M5);
tuple!(0 T0 M0, 1 T1 M1, 2 T2 M2, 3 T3 M3, 4 T4 M4, 5 T5 M5, 6 T6 M6);
tuple!(0 T0 M0, 1 T1 M1, 2 T2 M2, 3 T3 M3, 4 T4 M4, 5 T5 M5, 6 T6 M6, 7 T7 M7);
