//! Makes the tree of a value, by way of its `Serialize`.

use std::any::type_name;

use serde::ser::{self, Serialize};

use super::SerdeError;
use super::node::{Kind, Node};
use super::scalar::Scalar;

type Result<T = Node> = std::result::Result<T, SerdeError>;

/// Some types have two forms. An IP address is text for reading, and four numbers for editing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Editing,
    Reading,
}

pub(super) fn tree<T: Serialize + ?Sized>(
    value: &T,
    field: &'static str,
    purpose: Purpose,
) -> Result {
    Ok(named(value.serialize(purpose)?, field, type_name::<T>()))
}

fn named(mut node: Node, field: &'static str, type_name: &'static str) -> Node {
    // The order of a hash table differs from run to run, and its tree must not.
    if node.kind.is_list() && type_name.starts_with("std::collections::hash::") {
        node.children.sort_unstable();
    }
    Node {
        field,
        type_name,
        ..node
    }
}

/// A node that is getting its children.
pub(crate) struct Parent(Node, Purpose);

impl Parent {
    fn add<T: Serialize + ?Sized>(&mut self, field: &'static str, value: &T) -> Result<()> {
        self.0.children.push(tree(value, field, self.1)?);
        Ok(())
    }

    fn with_only<T: Serialize + ?Sized>(mut self, value: &T) -> Result {
        self.add("", value)?;
        Ok(self.0)
    }
}

impl Purpose {
    fn parent(self, kind: Kind, number: u32, variant: &'static str) -> Parent {
        let node = Node::new(kind, number.into(), Vec::new());
        Parent(Node { variant, ..node }, self)
    }
}

fn scalar(scalar: Scalar, number: u128) -> Node {
    Node::new(Kind::Scalar(scalar), number, Vec::new())
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $scalar:expr, $bits:expr;)*) => {$(
        fn $method(self, $value: $type) -> Result {
            Ok(scalar($scalar, $bits as u128))
        }
    )*};
}

type Name = &'static str;

impl ser::Serializer for Purpose {
    type Ok = Node;
    type Error = SerdeError;
    type SerializeSeq = Parent;
    type SerializeTuple = Parent;
    type SerializeTupleStruct = Parent;
    type SerializeTupleVariant = Parent;
    type SerializeMap = Parent;
    type SerializeStruct = Parent;
    type SerializeStructVariant = Parent;

    scalars! {
        serialize_bool(it: bool) => Scalar::Bool, it;
        serialize_u8(it: u8) => Scalar::Unsigned(1), it;
        serialize_u16(it: u16) => Scalar::Unsigned(2), it;
        serialize_u32(it: u32) => Scalar::Unsigned(4), it;
        serialize_u64(it: u64) => Scalar::Unsigned(8), it;
        serialize_u128(it: u128) => Scalar::Unsigned(16), it;
        serialize_i8(it: i8) => Scalar::Signed(1), it;
        serialize_i16(it: i16) => Scalar::Signed(2), it;
        serialize_i32(it: i32) => Scalar::Signed(4), it;
        serialize_i64(it: i64) => Scalar::Signed(8), it;
        serialize_i128(it: i128) => Scalar::Signed(16), it;
        serialize_f32(it: f32) => Scalar::F32, it.to_bits();
        serialize_f64(it: f64) => Scalar::F64, it.to_bits();
        serialize_char(it: char) => Scalar::Char, it;
    }

    fn is_human_readable(&self) -> bool {
        *self == Self::Reading
    }

    fn serialize_str(self, text: &str) -> Result {
        let letters = text.chars().map(|it| scalar(Scalar::Char, it as u128));
        Ok(Node::new(Kind::Text, 0, letters.collect()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(self.parent(Kind::Option, 0, "None").0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        self.parent(Kind::Option, 1, "Some").with_only(value)
    }

    fn serialize_unit(self) -> Result {
        self.serialize_unit_struct("")
    }

    fn serialize_unit_struct(self, name: Name) -> Result {
        Ok(self.parent(Kind::Fields(name), 0, "").0)
    }

    fn serialize_unit_variant(self, name: Name, index: u32, variant: Name) -> Result {
        Ok(self.parent(Kind::Variant(name), index, variant).0)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result {
        self.parent(Kind::Newtype(name), 0, "").with_only(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result {
        (self.parent(Kind::Variant(name), index, variant)).with_only(value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parent> {
        Ok(self.parent(Kind::List, 0, ""))
    }

    fn serialize_tuple(self, len: usize) -> Result<Parent> {
        self.serialize_struct("", len)
    }

    fn serialize_tuple_struct(self, name: Name, len: usize) -> Result<Parent> {
        self.serialize_struct(name, len)
    }

    fn serialize_tuple_variant(self, name: Name, index: u32, it: Name, _: usize) -> Result<Parent> {
        Ok(self.parent(Kind::Variant(name), index, it))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parent> {
        Ok(self.parent(Kind::Map, 0, ""))
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Parent> {
        Ok(self.parent(Kind::Fields(name), 0, ""))
    }

    fn serialize_struct_variant(self, name: Name, at: u32, it: Name, _: usize) -> Result<Parent> {
        Ok(self.parent(Kind::Variant(name), at, it))
    }
}

macro_rules! parents {
    ($($trait:ident::$method:ident($($field:ident)?) as $name:expr;)*) => {$(
        impl ser::$trait for Parent {
            type Ok = Node;
            type Error = SerdeError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($field: Name,)? value: &T) -> Result<()> {
                self.add($name, value)
            }

            fn end(self) -> Result {
                Ok(self.0)
            }
        }
    )*};
}

parents! {
    SerializeSeq::serialize_element() as "";
    SerializeTuple::serialize_element() as "";
    SerializeTupleStruct::serialize_field() as "";
    SerializeTupleVariant::serialize_field() as "";
    SerializeStruct::serialize_field(field) as field;
    SerializeStructVariant::serialize_field(field) as field;
}

impl ser::SerializeMap for Parent {
    type Ok = Node;
    type Error = SerdeError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let pair = self.1.parent(Kind::Fields(""), 0, "").with_only(key)?;
        self.0.children.push(pair);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        if let Some(pair) = self.0.children.last_mut() {
            pair.children.push(tree(value, "", self.1)?);
        }
        Ok(())
    }

    fn end(self) -> Result {
        Ok(self.0)
    }
}
