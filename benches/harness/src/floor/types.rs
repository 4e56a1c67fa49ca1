//! Encoding and decoding of each type, as a code generator and its runtime could have them.

use super::bits::{self, Error, Result, fail};
use super::{Reader, Writer};
use crate::model::*;
use serde_bytes::{ByteBuf, Bytes};
use std::collections::HashMap;

pub trait Encode: Sized {
    fn put(&self, w: &mut Writer);

    #[inline(always)]
    fn put_all(items: &[Self], w: &mut Writer) {
        for item in items {
            item.put(w);
        }
    }
}

pub trait Decode<'a>: Sized {
    fn get(r: &mut Reader<'a>) -> Result<Self>;

    /// Overwrites `self`, reusing what it has allocated.
    #[inline(always)]
    fn get_into(&mut self, r: &mut Reader<'a>) -> Result<()> {
        *self = Self::get(r)?;
        Ok(())
    }

    /// Appends `n` items.
    #[inline(always)]
    fn get_all(r: &mut Reader<'a>, n: usize, out: &mut Vec<Self>) -> Result<()> {
        for _ in 0..n {
            out.push(Self::get(r)?);
        }
        Ok(())
    }
}

macro_rules! scalar {
    ($($ty:ty: |$v:ident, $w:ident| $put:expr, |$r:ident| $get:expr;)*) => {$(
        impl<'a> Encode for $ty {
            #[inline(always)]
            fn put(&self, $w: &mut Writer) { let $v = self; $put }
        }
        impl<'a> Decode<'a> for $ty {
            #[inline(always)]
            fn get($r: &mut Reader<'a>) -> Result<Self> { $get }
        }
    )*};
}

scalar! {
    i32: |v, w| w.long((*v).into()), |r| r.int();
    f32: |v, w| w.prefix(v.to_le_bytes(), 4), |r| r.array().map(f32::from_le_bytes);
    bool: |v, w| w.byte(*v as u8), |r| match r.array()? { [b @ (0 | 1)] => Ok(b == 1), _ => fail(Error::Boolean) };
    &'a str: |v, w| w.bytes(v.as_bytes()), |r| r.str();
    &'a Bytes: |v, w| w.bytes(v), |r| r.bytes().map(Bytes::new);
    Side: |v, w| w.byte(2 * v.index()), |r| Ok(Self::ALL[r.index(Self::ALL.len())?]);
    OrderType: |v, w| w.byte(2 * v.index()), |r| Ok(Self::ALL[r.index(Self::ALL.len())?]);
    EventType: |v, w| w.byte(2 * v.index()), |r| Ok(Self::ALL[r.index(Self::ALL.len())?]);
}

impl Encode for i64 {
    #[inline(always)]
    fn put(&self, w: &mut Writer) {
        w.long(*self)
    }
    #[inline(always)]
    fn put_all(items: &[Self], w: &mut Writer) {
        w.longs(items)
    }
}

impl<'a> Decode<'a> for i64 {
    #[inline(always)]
    fn get(r: &mut Reader<'a>) -> Result<Self> {
        r.long()
    }
    #[inline(always)]
    fn get_all(r: &mut Reader<'a>, n: usize, out: &mut Vec<Self>) -> Result<()> {
        r.longs(n, out)
    }
}

impl Encode for f64 {
    #[inline(always)]
    fn put(&self, w: &mut Writer) {
        w.prefix(self.to_le_bytes(), 8)
    }
    #[inline(always)]
    fn put_all(items: &[Self], w: &mut Writer) {
        w.doubles(items)
    }
}

impl<'a> Decode<'a> for f64 {
    #[inline(always)]
    fn get(r: &mut Reader<'a>) -> Result<Self> {
        r.array().map(f64::from_le_bytes)
    }
    #[inline(always)]
    fn get_all(r: &mut Reader<'a>, n: usize, out: &mut Vec<Self>) -> Result<()> {
        let (items, _) = r.take(n.saturating_mul(8))?.as_chunks();
        out.extend(items.iter().map(|&bytes| f64::from_le_bytes(bytes)));
        Ok(())
    }
}

impl Encode for String {
    #[inline(always)]
    fn put(&self, w: &mut Writer) {
        w.bytes(self.as_bytes())
    }
}

impl<'a> Decode<'a> for String {
    #[inline(always)]
    fn get(r: &mut Reader<'a>) -> Result<Self> {
        let text = r.str()?;
        let mut s = String::with_capacity(text.len());
        bits::assign(&mut s, text);
        Ok(s)
    }
    #[inline(always)]
    fn get_into(&mut self, r: &mut Reader<'a>) -> Result<()> {
        bits::assign(self, r.str()?);
        Ok(())
    }
}

impl Encode for ByteBuf {
    #[inline(always)]
    fn put(&self, w: &mut Writer) {
        w.bytes(self)
    }
}

impl<'a> Decode<'a> for ByteBuf {
    #[inline(always)]
    fn get(r: &mut Reader<'a>) -> Result<Self> {
        r.bytes().map(ByteBuf::from)
    }
    #[inline(always)]
    fn get_into(&mut self, r: &mut Reader<'a>) -> Result<()> {
        self.clear();
        self.extend_from_slice(r.bytes()?);
        Ok(())
    }
}

/// `["null", T]`.
impl<T: Encode> Encode for Option<T> {
    #[inline(always)]
    fn put(&self, w: &mut Writer) {
        w.byte(2 * self.is_some() as u8);
        if let Some(value) = self {
            value.put(w);
        }
    }
}

impl<'a, T: Decode<'a>> Decode<'a> for Option<T> {
    #[inline(always)]
    fn get(r: &mut Reader<'a>) -> Result<Self> {
        Ok(if r.index(2)? == 1 { Some(T::get(r)?) } else { None })
    }
    #[inline(always)]
    fn get_into(&mut self, r: &mut Reader<'a>) -> Result<()> {
        match (r.index(2)?, &mut *self) {
            (0, _) => *self = None,
            (_, Some(value)) => value.get_into(r)?,
            (_, None) => *self = Some(T::get(r)?),
        }
        Ok(())
    }
}

impl<T: Encode> Encode for Vec<T> {
    #[inline(always)]
    fn put(&self, w: &mut Writer) {
        if !self.is_empty() {
            w.count(self.len());
            T::put_all(self, w);
        }
        w.byte(0);
    }
}

impl<'a, T: Decode<'a>> Decode<'a> for Vec<T> {
    #[inline(always)]
    fn get(r: &mut Reader<'a>) -> Result<Self> {
        let mut n = r.block()?;
        let mut items = Vec::with_capacity(n);
        while n > 0 {
            T::get_all(r, n, &mut items)?;
            n = r.block()?;
        }
        Ok(items)
    }
    #[inline(always)]
    fn get_into(&mut self, r: &mut Reader<'a>) -> Result<()> {
        if !std::mem::needs_drop::<T>() {
            self.clear();
        }
        let mut len = 0;
        while let n @ 1.. = r.block()? {
            let reused = n.min(self.len() - len);
            for item in &mut self[len..len + reused] {
                item.get_into(r)?;
            }
            T::get_all(r, n - reused, self)?;
            len += n;
        }
        self.truncate(len);
        Ok(())
    }
}

impl<S: Encode> Encode for (S, S) {
    #[inline(always)]
    fn put(&self, w: &mut Writer) {
        self.0.put(w);
        self.1.put(w);
    }
}

impl<'a, S: Decode<'a>> Decode<'a> for (S, S) {
    #[inline(always)]
    fn get(r: &mut Reader<'a>) -> Result<Self> {
        Ok((S::get(r)?, S::get(r)?))
    }
}

impl Encode for HashMap<String, String> {
    #[inline(always)]
    fn put(&self, w: &mut Writer) {
        if !self.is_empty() {
            w.count(self.len());
            for (key, value) in self {
                key.put(w);
                value.put(w);
            }
        }
        w.byte(0);
    }
}

impl<'a> Decode<'a> for HashMap<String, String> {
    #[inline(always)]
    fn get(r: &mut Reader<'a>) -> Result<Self> {
        let mut n = r.block()?;
        let mut map = HashMap::with_capacity(n);
        while n > 0 {
            for _ in 0..n {
                map.insert(String::get(r)?, String::get(r)?);
            }
            n = r.block()?;
        }
        Ok(map)
    }
    /// Keeps the table, not the entries' strings.
    #[inline(always)]
    fn get_into(&mut self, r: &mut Reader<'a>) -> Result<()> {
        self.clear();
        while let n @ 1.. = r.block()? {
            for _ in 0..n {
                self.insert(String::get(r)?, String::get(r)?);
            }
        }
        Ok(())
    }
}
