//! Decodes the types of `std` as `Arbitrary` does, in a fraction of its time.
//!
//! `Arbitrary` copies the bytes of each number through two calls that cannot be inlined. For cheap
//! functions, that is most of what a case costs. A type of the user's may have any `Arbitrary`, so this
//! serves only for those that hold none.

use arbitrary::{Arbitrary, Unstructured};
use serde::de::value::Error;
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, Error as _, SeqAccess, Visitor};

const STANDARD: &str = "Vec Option String bool char f32 f64 \
    u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";

/// Whether the type with this name is made only of primitives, strings, vectors, options, tuples and
/// arrays.
pub(super) fn is_standard(type_name: &str) -> bool {
    let words = type_name.split(|it| "<>()[],; ".contains(it));
    words.into_iter().all(|word| {
        let paths = ["alloc::vec::", "alloc::string::", "core::option::"];
        let name = paths.iter().find_map(|it| word.strip_prefix(it));
        word.bytes().all(|it| it.is_ascii_digit())
            || STANDARD.split(' ').any(|it| it == name.unwrap_or(word))
    })
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &mut Unstructured<'_>) -> Option<T> {
    let mut decoder = Decoder {
        rest: bytes.peek_bytes(bytes.len())?,
        is_outermost: true,
    };
    let value = T::deserialize(&mut decoder).ok();
    *bytes = Unstructured::new(decoder.rest);
    value
}

struct Decoder<'a> {
    rest: &'a [u8],
    is_outermost: bool,
}

impl<'a> Decoder<'a> {
    #[inline]
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let Some((bytes, rest)) = self.rest.split_first_chunk() else {
            let rest = std::mem::take(&mut self.rest);
            return std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
        };
        self.rest = rest;
        *bytes
    }

    #[inline]
    fn flag(&mut self) -> bool {
        self.take::<1>()[0] % 2 == 1
    }

    fn other<T: Arbitrary<'a>>(&mut self) -> Result<T, Error> {
        let mut bytes = Unstructured::new(self.rest);
        let value = bytes.arbitrary().map_err(Error::custom);
        self.rest = bytes.take_rest();
        value
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(<$type>::from_le_bytes(self.take()))
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'_> {
    type Error = Error;

    numbers! {
        deserialize_u8 visit_u8 u8, deserialize_i8 visit_i8 i8,
        deserialize_u16 visit_u16 u16, deserialize_i16 visit_i16 i16,
        deserialize_u32 visit_u32 u32, deserialize_i32 visit_i32 i32,
        deserialize_u64 visit_u64 u64, deserialize_i64 visit_i64 i64,
        deserialize_u128 visit_u128 u128, deserialize_i128 visit_i128 i128,
        deserialize_f32 visit_f32 f32, deserialize_f64 visit_f64 f64,
    }

    serde::forward_to_deserialize_any! {
        str bytes byte_buf unit unit_struct newtype_struct tuple_struct map struct enum identifier
        ignored_any
    }

    /// Of the standard types, only `()` comes here.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.flag())
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_char(self.other()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.other()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.flag() {
            true => visitor.visit_some(self),
            false => visitor.visit_none(),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // A vector that grows step by step spends much of its time on that.
        let guess = std::mem::take(&mut self.is_outermost).then_some(self.rest.len() / 4);
        visitor.visit_seq(Items(self, true, guess))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Items(self, false, None))
    }
}

/// The items of a vector, each after a flag, or those of a tuple.
struct Items<'u, 'a>(&'u mut Decoder<'a>, bool, Option<usize>);

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn size_hint(&self) -> Option<usize> {
        self.2
    }

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let has_item = !self.1 || self.0.flag();
        has_item.then(|| seed.deserialize(&mut *self.0)).transpose()
    }
}
