//! Reads the text of a value, by way of its `Deserialize`.

use std::str::FromStr;

use serde::de::value::StringDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde::forward_to_deserialize_any;

use super::tokens::Tokens;
use super::{KEYWORDS, Misfit};
use crate::value::SerdeError;

type Result<T> = std::result::Result<T, SerdeError>;

/// This is deeper than any drawn value, and shallow enough for the stack.
const DEEPEST: usize = 20_000;

pub(crate) fn read<T: DeserializeOwned>(text: &str) -> std::result::Result<T, Misfit> {
    let mut reader = Reader {
        tokens: Tokens { rest: text },
        depth: 0,
        is_looking_ahead: false,
    };
    let read = T::deserialize(&mut reader).and_then(|value| match reader.tokens.peek() {
        None => Ok(value),
        Some(_) => Err(reader.tokens.unexpected("the end")),
    });
    read.map_err(|error| {
        let done = text.len() - reader.tokens.rest.len();
        let before = &text[..done.min(text.trim_end().len())];
        Misfit {
            line: 1 + before.matches('\n').count(),
            cause: error.to_string(),
        }
    })
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    depth: usize,
    is_looking_ahead: bool,
}

impl<'a> Reader<'a> {
    /// Reads what is between two brackets.
    fn within<T>(
        &mut self,
        [open, close]: [char; 2],
        read: impl FnOnce(Items<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        self.tokens.expect(open)?;
        if self.depth == DEEPEST {
            let cause = format!("this is nested over {DEEPEST} deep");
            return Err(SerdeError::custom(cause));
        }
        self.depth += 1;
        let (reader, is_first) = (&mut *self, true);
        let value = read(Items {
            reader,
            close,
            is_first,
        })?;
        self.depth -= 1;
        self.tokens.takes(',');
        self.tokens.expect(close)?;
        Ok(value)
    }

    /// The bits in the `NaN(0x...)` that comes next, if one does.
    fn nan_bits(&mut self) -> Result<Option<u64>> {
        let mut ahead = self.tokens;
        if !(ahead.word() == "NaN" && ahead.takes('(')) {
            return Ok(None);
        }
        self.tokens = ahead;
        let bits = ahead.word().strip_prefix("0x");
        let bits = bits.and_then(|it| u64::from_str_radix(it, 16).ok());
        let bits = bits.ok_or_else(|| self.tokens.unexpected("bits such as 0x7fc00001"))?;
        self.tokens = ahead;
        self.tokens.expect(')').map(|()| Some(bits))
    }

    /// Takes a number of this type, if one comes next.
    fn number<T: FromStr>(&mut self) -> Option<T> {
        let mut ahead = self.tokens;
        let word = ahead.word();
        // Rust would also read a variant that is called `Infinity` as a float.
        let is_name = word.starts_with(char::is_alphabetic) && !KEYWORDS.contains(&word);
        let number = word.replace('_', "").parse().ok().filter(|_| !is_name)?;
        self.tokens = ahead;
        Some(number)
    }

    /// A number, a keyword, a string or a variant, where the type has not said which it wants.
    fn any_word<'de, V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        if let Some(bits) = self.nan_bits()? {
            return match u32::try_from(bits) {
                Ok(bits) => visitor.visit_f32(f32::from_bits(bits)),
                Err(_) => visitor.visit_f64(f64::from_bits(bits)),
            };
        } else if let Some(number) = self.number() {
            return visitor.visit_u64(number);
        } else if let Some(number) = self.number() {
            return visitor.visit_i64(number);
        } else if let Some(number) = self.number() {
            return visitor.visit_u128(number);
        } else if let Some(number) = self.number() {
            return visitor.visit_i128(number);
        } else if let Some(number) = self.number() {
            return visitor.visit_f64(number);
        } else if let Some(truth) = self.number() {
            return visitor.visit_bool(truth);
        }
        let is_quoted = self.tokens.peek() == Some('"');
        let name = self.tokens.name("a value")?;
        match &*name {
            "None" if !is_quoted => visitor.visit_none(),
            "Some" if !is_quoted => self.within(['(', ')'], |it| visitor.visit_some(it.reader)),
            _ if matches!(self.tokens.peek(), Some('(' | '{')) => {
                visitor.visit_map(Variant(self, Some(name)))
            }
            _ => visitor.visit_string(name),
        }
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = SerdeError;

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f64 char str string bytes byte_buf option unit
        unit_struct map identifier
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.tokens.peek() {
            Some('[') => self.within(['[', ']'], |it| visitor.visit_seq(it)),
            Some('{') => self.within(['{', '}'], |it| visitor.visit_map(it)),
            Some('(') => self.within(['(', ')'], |it| match it.reader.tokens.peek() {
                Some(')') => visitor.visit_unit(),
                _ => visitor.visit_seq(it),
            }),
            Some('\'') => match self.tokens.quotation('\'')?.parse() {
                Ok(letter) => visitor.visit_char(letter),
                Err(_) => Err(SerdeError::custom("single quotes hold one character")),
            },
            _ => self.any_word(visitor),
        }
    }

    /// To read an `f32` by way of an `f64` would round it twice.
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let is_nan = self.tokens.peek() == Some('N');
        match (!is_nan).then(|| self.number()).flatten() {
            Some(number) => visitor.visit_f32(number),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, it: V) -> Result<V::Value> {
        it.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.tokens.peek() {
            Some('(') => self.within(['(', ')'], |it| visitor.visit_seq(it)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        it: V,
    ) -> Result<V::Value> {
        self.deserialize_seq(it)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], it: V) -> Result<V::Value> {
        self.deserialize_seq(it)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], it: V) -> Result<V::Value> {
        let name = self.tokens.name("a variant")?;
        it.visit_enum(Variant(self, Some(name)))
    }

    /// Serde would pass over a field that the type has lost, and the entry would mean something else.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.is_looking_ahead {
            true => self.deserialize_any(visitor),
            false => Err(SerdeError::custom("the type has no such field")),
        }
    }
}

/// The items between two brackets.
struct Items<'r, 'a> {
    reader: &'r mut Reader<'a>,
    close: char,
    is_first: bool,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = SerdeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let (tokens, close) = (&mut self.reader.tokens, self.close);
        let is_parted = std::mem::take(&mut self.is_first) || tokens.takes(',');
        match tokens.peek() {
            Some(next) if next == close => Ok(None),
            _ if is_parted => seed.deserialize(&mut *self.reader).map(Some),
            _ => Err(tokens.unexpected(&format!("`,` or `{close}`"))),
        }
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, '_> {
    type Error = SerdeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.reader.tokens.expect(':')?;
        seed.deserialize(&mut *self.reader)
    }
}

/// A variant whose name has been read. It holds the name until the type has asked for that.
struct Variant<'r, 'a>(&'r mut Reader<'a>, Option<String>);

impl<'de> de::EnumAccess<'de> for Variant<'_, '_> {
    type Error = SerdeError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<(S::Value, Self)> {
        let name = StringDeserializer::new(self.1.take().unwrap_or_default());
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, '_> {
    type Error = SerdeError;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.0.within(['(', ')'], |it| seed.deserialize(it.reader))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.struct_variant(&[], visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        match self.0.tokens.peek() {
            Some('(' | '{') => self.0.deserialize_seq(visitor),
            _ => Deserializer::deserialize_seq(
                de::value::SeqDeserializer::new(std::iter::empty::<()>()),
                visitor,
            ),
        }
    }
}

/// An untagged enum reads ahead without a type, and takes a variant for a map with one key.
impl<'de> de::MapAccess<'de> for Variant<'_, '_> {
    type Error = SerdeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let name = self.1.take().map(StringDeserializer::new);
        name.map(|it| seed.deserialize(it)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        if self.0.is_looking_ahead {
            return seed.deserialize(&mut *self.0);
        }
        // One field in brackets stands for itself, and several for a list.
        let mut ahead = Reader {
            is_looking_ahead: true,
            ..*self.0
        };
        let count = |it: Items<'_, '_>| {
            let items = de::value::SeqAccessDeserializer::new(it);
            Ok(<Vec<de::IgnoredAny> as de::Deserialize>::deserialize(items)?.len())
        };
        match ahead.within(['(', ')'], count) {
            Ok(1) => self.0.within(['(', ')'], |it| seed.deserialize(it.reader)),
            _ => seed.deserialize(&mut *self.0),
        }
    }
}
