//! The constants that metadata can hold: the values of fields, and the defaults of parameters.

use base::{Constant, Datum};
use serde::{Deserialize, Serialize};

use super::{ForeignType, Scalar};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Literal {
    /// For a struct, its default value.
    Null,
    Boolean(bool),
    Char(u16),
    /// Also a member of an enumeration.
    Integer(Integer),
    Single(f32),
    Double(f64),
    String(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Integer {
    /// A `UInt64` that is too large for this has wrapped round.
    pub bits: i64,
    /// In bytes.
    pub size: u8,
    pub is_signed: bool,
}

impl Literal {
    /// The element types are those of ECMA-335 II.23.1.16.
    pub(super) fn read(element_type: u8, bytes: &[u8]) -> Option<Literal> {
        let mut units = (bytes.as_chunks().0.iter()).map(|&unit| u16::from_le_bytes(unit));
        Some(match element_type {
            0x02 => Literal::Boolean(bytes != [0]),
            0x03 => Literal::Char(units.next()?),
            0x04..=0x0B => Literal::Integer(Integer::read(bytes, element_type.is_multiple_of(2))?),
            0x0C => Literal::Single(f32::from_le_bytes(bytes.try_into().ok()?)),
            0x0D => Literal::Double(f64::from_le_bytes(bytes.try_into().ok()?)),
            0x0E => Literal::String(String::from_utf16_lossy(&Vec::from_iter(units))),
            0x12 => Literal::Null,
            _ => return None,
        })
    }

    /// What a Scheme constant converts to, if the type is one that metadata has constants of.
    pub fn of(constant: &Constant, wanted: &ForeignType) -> Option<Literal> {
        Some(match (constant, wanted.scalar()) {
            (&Constant::Fixnum(value), Some(Scalar::Single)) => Literal::Single(value as f32),
            (&Constant::Fixnum(value), Some(Scalar::Double)) => Literal::Double(value as f64),
            (&Constant::Fixnum(value), _) => Literal::Integer(Integer::of(value, wanted)?),
            (&Constant::Flonum(value), Some(Scalar::Single)) => Literal::Single(value as f32),
            (&Constant::Flonum(value), Some(Scalar::Double)) => Literal::Double(value),
            (&Constant::Boolean(truth), Some(Scalar::Boolean)) => Literal::Boolean(truth),
            (Constant::Boolean(false), _) if wanted.has_null() => Literal::Null,
            (&Constant::Character(it), Some(Scalar::Char)) => {
                Literal::Char(u32::from(it).try_into().ok()?)
            }
            (Constant::Object(datum), Some(Scalar::String)) => match &**datum {
                Datum::String(text) => Literal::String(text.clone()),
                _ => return None,
            },
            _ => return None,
        })
    }

    pub(super) fn to_scheme(&self) -> Option<Constant> {
        Some(match *self {
            Literal::Null => Constant::Boolean(false),
            Literal::Boolean(truth) => Constant::Boolean(truth),
            Literal::Char(unit) => Constant::Character(char::from_u32(unit.into())?),
            Literal::Integer(it) if it.is_signed || it.bits >= 0 => Constant::Fixnum(it.bits),
            Literal::Integer(_) => return None,
            Literal::Single(value) => Constant::Flonum(value.into()),
            Literal::Double(value) => Constant::Flonum(value),
            Literal::String(ref text) => Datum::String(text.clone()).into(),
        })
    }
}

impl Integer {
    fn read(bytes: &[u8], is_signed: bool) -> Option<Integer> {
        let is_negative = is_signed && *bytes.last()? >= 0x80;
        let mut wide = [if is_negative { 0xFF } else { 0 }; 8];
        wide.get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(Integer {
            bits: i64::from_le_bytes(wide),
            size: bytes.len() as u8,
            is_signed,
        })
    }

    /// `None` unless the type is an integer type that holds the value.
    fn of(bits: i64, wanted: &ForeignType) -> Option<Integer> {
        let range = match wanted.scalar() {
            Some(Scalar::Integer(range)) => range,
            _ if wanted.system_name() == Some("UInt64") => 0..=i64::MAX,
            _ => return None,
        };
        range.contains(&bits).then(|| Integer {
            bits,
            size: range.end().ilog2() as u8 / 8 + 1,
            is_signed: *range.start() < 0,
        })
    }
}
