//! The one emitter of encode and decode functions, for generated and derived types alike.
//!
//! Its output stands in a block that imports the runtime's hidden module as `_avro`. The functions
//! are inlined, because the runtime decides where a type's code is a call.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Generics, Ident, Lifetime, Member, Type, parse_quote};

use super::record::Record;

/// How one Rust type is written and read.
pub struct Codec {
    pub ident: Ident,
    pub generics: Generics,
    /// `None` for a wrapper, which has every Avro type that its content has.
    pub marker: Option<TokenStream>,
    pub shape: Shape,
    /// What decoding needs beyond [`Self::generics`], in terms of [`Codec::input_lifetime`].
    pub decode_bounds: Vec<TokenStream>,
    /// Whether it is a struct that another may flatten.
    pub can_be_flattened: bool,
}

pub enum Shape {
    Record(Record),
    /// The variant for each symbol.
    Enum(Vec<Ident>),
    /// The variant for each branch.
    Union(Vec<(Ident, Branch)>),
    /// A struct that is written as one of its fields.
    Newtype {
        member: Member,
        ty: TokenStream,
        marker: Option<TokenStream>,
        skipped: Vec<(Member, TokenStream)>,
    },
    /// A type that is written by way of one type and read by way of another, if at all.
    Converted {
        into: Option<Box<Type>>,
        try_from: Option<Box<Type>>,
    },
}

/// What a variant of a union holds.
pub enum Branch {
    Null,
    /// One value, of this marker.
    Value(TokenStream),
    /// The fields of a record that has no Rust type of its own.
    Record(Record),
    /// One value, in a record if the constant expression `needs_record` says so.
    Either {
        needs_record: TokenStream,
        marker: TokenStream,
        record: Record,
    },
}

impl Codec {
    /// `'de`, unless the type has a parameter of that name.
    pub fn input_lifetime(generics: &Generics) -> Lifetime {
        fresh_lifetime(generics, "de")
    }

    pub fn emit(&self) -> TokenStream {
        self.encode().into_iter().chain(self.decode()).collect()
    }

    fn marker(&self) -> TokenStream {
        self.marker.clone().unwrap_or(quote!(_M))
    }

    fn header(&self, mut generics: Generics, codec: &TokenStream) -> TokenStream {
        if self.marker.is_none() {
            generics.params.push(parse_quote!(_M: _avro::Marker));
        }
        let (ident, (_, arguments, _)) = (&self.ident, self.generics.split_for_impl());
        let (parameters, _, bounds) = generics.split_for_impl();
        quote!(#[automatically_derived] impl #parameters #codec for #ident #arguments #bounds)
    }

    pub fn encode(&self) -> Option<TokenStream> {
        let (marker, mut generics) = (self.marker(), self.generics.clone());
        let codec = quote!(_avro::EncodeAs<#marker>);
        let mut require = |ty: &dyn ToTokens| {
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #codec));
        };
        let (branch, body) = match &self.shape {
            Shape::Record(record) => (None, record.encode_struct()),
            Shape::Enum(variants) => {
                let indices = indices(variants);
                let index = quote!(match *self { #(Self::#variants => #indices,)* });
                (None, quote!(out.index(#index); _avro::Ok(())))
            }
            Shape::Union(branches) => {
                let (indices, variants) = (indices(branches), branches.iter().map(|b| &b.0));
                let arms = branches.iter().map(|(variant, branch)| branch.encode(variant));
                let index = quote!(match *self { #(Self::#variants { .. } => #indices,)* });
                let this = if branches.is_empty() { quote!(*self) } else { quote!(self) };
                (Some(index), quote!(match #this { #(#arms)* }))
            }
            Shape::Newtype { member, ty, marker: inner, .. } => {
                if inner.is_none() {
                    require(ty);
                }
                let inner = inner.as_ref().unwrap_or(&marker);
                let call = quote!(_avro::EncodeAs::<#inner>);
                (
                    Some(quote!(#call::branch(&self.#member))),
                    quote!(#call::encode_as(&self.#member, out)),
                )
            }
            Shape::Converted { into, .. } => {
                let into = into.as_ref()?;
                require(into);
                let convert = quote_spanned!(into.span()=> <Self as _avro::Into<#into>>::into);
                let clone = quote_spanned!(into.span()=> <Self as _avro::Clone>::clone);
                let value = quote!(#convert(#clone(self)));
                let branch = quote!(_avro::EncodeAs::<#marker>::branch(&#value));
                (Some(branch), quote!(out.converted::<#marker, _>(&#value)))
            }
        };
        let branch = branch.map(|index| quote!(#[inline] fn branch(&self) -> usize { #index }));
        let (header, v) = (self.header(generics, &codec), fresh_lifetime(&self.generics, "v"));
        Some(quote! {
            #header {
                #branch
                #[inline(always)]
                fn encode_as<#v>(&#v self, out: &mut _avro::Encoder<#v, '_>) -> _avro::Result<()> {
                    #body
                }
            }
        })
    }

    pub fn decode(&self) -> Option<TokenStream> {
        let (marker, de) = (self.marker(), Self::input_lifetime(&self.generics));
        let codec = quote!(_avro::DecodeAs<#de, #marker>);
        let mut generics = self.generics.clone();
        let borrowed = self.generics.lifetimes().map(|parameter| &parameter.lifetime);
        generics.params.insert(0, parse_quote!(#de));
        let mut bounds: Vec<_> = borrowed.map(|lifetime| quote!(#de: #lifetime)).collect();
        bounds.extend(self.decode_bounds.iter().cloned());

        let (fresh, in_place) = match &self.shape {
            Shape::Record(record) => {
                let (fresh, in_place) = record.decode_struct(&marker);
                (fresh, Some(in_place))
            }
            Shape::Enum(variants) => {
                let count = Literal::usize_unsuffixed(variants.len());
                let arms = variants.iter().map(|variant| quote!(_avro::Ok(Self::#variant)));
                (select(&quote!(mode.symbol(#count, input)?), arms), None)
            }
            Shape::Union(branches) => {
                let arms = branches.iter().map(|(variant, branch)| branch.decode(variant));
                (select(&quote!(mode.branch()), arms), Some(decode_union_into(branches, &marker)))
            }
            Shape::Newtype { member, ty, marker: inner, skipped } => {
                bounds.extend(inner.is_none().then(|| quote!(#ty: #codec)));
                let inner = inner.as_ref().unwrap_or(&marker);
                let call = quote!(_avro::DecodeAs::<#inner>);
                let (skipped, values): (Vec<_>, Vec<_>) = skipped.iter().cloned().unzip();
                let rest = quote!(#(, #skipped: #values)*);
                let fresh =
                    quote!(_avro::Ok(Self { #member: #call::decode_as(mode, input)? #rest }));
                let in_place = quote! {
                    #(self.#skipped = #values;)*
                    #call::decode_into(&mut self.#member, mode, input)
                };
                (fresh, Some(in_place))
            }
            Shape::Converted { try_from, .. } => {
                let from = try_from.as_ref()?;
                bounds.push(quote!(#from: #codec));
                let convert =
                    quote_spanned!(from.span()=> <Self as _avro::TryFrom<#from>>::try_from);
                let fresh = quote! {
                    let start = input.position();
                    let value = <#from as #codec>::decode_as(mode, input)?;
                    #convert(value).map_err(|why| start.invalid(why))
                };
                (fresh, None)
            }
        };
        generics
            .make_where_clause()
            .predicates
            .extend(bounds.into_iter().map::<syn::WherePredicate, _>(|b| parse_quote!(#b)));

        let header = self.header(generics, &codec);
        let gather = match &self.shape {
            Shape::Record(record) if self.can_be_flattened => Some(record.gather_function(&de)),
            _ => None,
        };
        // Where it is inlined, a struct that is put together from parts is moved field by field,
        // and several times over.
        let is_gathered = matches!(&self.shape, Shape::Record(record)
            if record.is_wide() && record.placeholders.is_none());
        let when = if is_gathered { quote!(never) } else { quote!(always) };
        let parameters = quote!(mode: _R, input: &mut _avro::Decoder<#de, '_>);
        let in_place = in_place.map(|body| {
            quote! {
                #[inline(always)]
                fn decode_into<_R: _avro::ReadMode>(&mut self, #parameters) -> _avro::Result<()> {
                    #body
                }
            }
        });
        Some(quote! {
            #header {
                #[inline(#when)]
                fn decode_as<_R: _avro::ReadMode>(#parameters) -> _avro::Result<Self> {
                    #fresh
                }
                #in_place
                #gather
            }
        })
    }
}

impl Branch {
    /// The arm of a `match` on `self`.
    fn encode(&self, variant: &Ident) -> TokenStream {
        match self {
            Self::Null => quote!(Self::#variant { .. } => _avro::Ok(()),),
            Self::Value(marker) => {
                quote!(Self::#variant(value) => out.body::<#marker, _>(value),)
            }
            Self::Record(record) => {
                let (fields, body) = (record.bindings(), record.encode(&Record::bound_fields));
                quote!(Self::#variant { #fields } => { #body })
            }
            Self::Either { needs_record, marker, record } => {
                let body = record.encode(&Record::bound_fields);
                let bare = quote!(out.body::<#marker, _>(field_0));
                quote!(Self::#variant(field_0) => if const { #needs_record } { #body } else { #bare },)
            }
        }
    }

    fn decode(&self, variant: &Ident) -> TokenStream {
        match self {
            Self::Null => quote!(_avro::Ok(Self::#variant)),
            Self::Value(marker) => {
                quote!(mode.body::<#marker, _>(input).map(Self::#variant))
            }
            Self::Record(record) => {
                let body = record.decode(&quote!(Self::#variant));
                quote!({ #body })
            }
            Self::Either { needs_record, marker, record } => {
                let body = record.decode(&quote!(Self::#variant));
                let bare = Self::Value(marker.clone()).decode(variant);
                quote!(if const { #needs_record } { #body } else { #bare })
            }
        }
    }
}

/// A value is reused if the next datum has the same branch.
fn decode_union_into(branches: &[(Ident, Branch)], marker: &TokenStream) -> TokenStream {
    let arms = indices(branches).zip(branches).map(|(index, (variant, branch))| match branch {
        Branch::Null => quote!(),
        Branch::Value(marker) => quote! {
            (#index, Self::#variant(value)) => mode.body_into::<#marker, _>(value, input),
        },
        Branch::Record(record) => {
            let (fields, body) = (record.bindings(), record.decode_into(&Record::bound_fields));
            quote!((#index, Self::#variant { #fields }) => { #body })
        }
        Branch::Either { needs_record, marker, record } => {
            let body = record.decode_into(&Record::bound_fields);
            let bare = quote!(mode.body_into::<#marker, _>(field_0, input));
            quote!((#index, Self::#variant(field_0)) => if const { #needs_record } { #body } else { #bare },)
        }
    });
    quote! {
        match (mode.branch(), &mut *self) {
            #(#arms)*
            _ => mode.body::<#marker, _>(input).map(|value| *self = value),
        }
    }
}

fn indices<T>(items: &[T]) -> impl Iterator<Item = Literal> + use<T> {
    (0..items.len()).map(Literal::usize_unsuffixed)
}

/// A `match` on an `index` that is known to be one of the arms'.
pub(super) fn select(
    index: &TokenStream,
    arms: impl ExactSizeIterator<Item = TokenStream>,
) -> TokenStream {
    let count = arms.len();
    let patterns = (1..count).map(|next| Literal::usize_unsuffixed(next - 1).into_token_stream());
    let patterns = patterns.chain([quote!(_)]);
    let arms = arms.chain((count == 0).then(|| quote!(::core::unreachable!())));
    quote!(match #index { #(#patterns => #arms,)* })
}

fn fresh_lifetime(generics: &Generics, name: &str) -> Lifetime {
    let mut name = name.to_owned();
    while generics.lifetimes().any(|parameter| parameter.lifetime.ident == name) {
        name.push('_');
    }
    Lifetime::new(&format!("'{name}"), Span::call_site())
}
