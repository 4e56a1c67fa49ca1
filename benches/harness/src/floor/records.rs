//! Encoding and decoding of the workloads' records, as a code generator could emit them.

use super::{Decode, Encode, Reader, Result, Writer};
use crate::model::*;

macro_rules! record {
    ($name:ident<$($param:ident),*> { $($field:tt)* }) => {
        impl<$($param: Encode),*> Encode for $name<$($param),*> {
            #[inline(always)]
            fn put(&self, w: &mut Writer) { $(self.$field.put(w);)* }
        }
        impl<'a, $($param: Decode<'a>),*> Decode<'a> for $name<$($param),*> {
            #[inline(always)]
            fn get(r: &mut Reader<'a>) -> Result<Self> { Ok(Self { $($field: Decode::get(r)?),* }) }
            #[inline(always)]
            fn get_into(&mut self, r: &mut Reader<'a>) -> Result<()> { $(self.$field.get_into(r)?;)* Ok(()) }
        }
    };
}

record!(Pairs<S> { 0 });
record!(Trade<A, B> {
    trade_id timestamp instrument_id account_id side order_type price quantity fee position_delta venue_id is_maker
});
record!(Device<S> { os model screen_width screen_height is_mobile });
record!(Event<S, M, E> {
    event_id timestamp event_type user_id session_id sequence url referrer page_title user_agent ip_address
    locale device city latitude longitude campaign search_query duration_ms revenue status_code is_bot
    experiment schema_version properties
});
record!(EventBrief<> { timestamp user_id url status_code });
record!(Series<> { series_id start deltas values });
record!(Blob<S, B> { id name created payload });

// Written out, because its union has null second.
impl<S: Encode> Encode for Person<S> {
    #[inline(always)]
    fn put(&self, w: &mut Writer) {
        self.user_name.put(w);
        w.byte(2 * self.favorite_number.is_none() as u8);
        if let Some(number) = self.favorite_number {
            w.long(number);
        }
        self.interests.put(w);
    }
}

impl<'a, S: Decode<'a>> Decode<'a> for Person<S> {
    #[inline(always)]
    fn get(r: &mut Reader<'a>) -> Result<Self> {
        Ok(Person {
            user_name: S::get(r)?,
            favorite_number: if r.index(2)? == 0 { Some(r.long()?) } else { None },
            interests: Vec::get(r)?,
        })
    }
    #[inline(always)]
    fn get_into(&mut self, r: &mut Reader<'a>) -> Result<()> {
        self.user_name.get_into(r)?;
        self.favorite_number = if r.index(2)? == 0 { Some(r.long()?) } else { None };
        self.interests.get_into(r)
    }
}
