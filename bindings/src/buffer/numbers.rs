//! Methods that read and write numbers, from `readUInt8` to `writeDoubleBE`.

use boa_engine::{Context, JsArgs, JsBigInt, JsError, JsNativeError, JsResult, JsValue, NativeFunction};
use minode_host::{Exports, Receiver, errors, native_function};

use super::arguments::out_of_bounds;
use crate::bytes::Bytes;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// How a number lies in memory. Integers of eight bytes are BigInts.
#[derive(Clone, Copy)]
struct Format {
    kind: Kind,
    /// In bytes; `None` where the caller passes it.
    width: Option<usize>,
    big_endian: bool,
}

const FAMILIES: [(&str, Kind, Option<usize>); 12] = [
    ("UInt8", Kind::Unsigned, Some(1)),
    ("UInt16", Kind::Unsigned, Some(2)),
    ("UInt32", Kind::Unsigned, Some(4)),
    ("BigUInt64", Kind::Unsigned, Some(8)),
    ("UInt", Kind::Unsigned, None),
    ("Int8", Kind::Signed, Some(1)),
    ("Int16", Kind::Signed, Some(2)),
    ("Int32", Kind::Signed, Some(4)),
    ("BigInt64", Kind::Signed, Some(8)),
    ("Int", Kind::Signed, None),
    ("Float", Kind::Float, Some(4)),
    ("Double", Kind::Float, Some(8)),
];

pub(super) fn define(prototype: &mut Exports<'_>) {
    for (family, kind, width) in FAMILIES {
        let suffixes: &[&str] = if width == Some(1) { &[""] } else { &["LE", "BE"] };
        for suffix in suffixes {
            let format = Format { kind, width, big_endian: *suffix == "BE" };
            let read = NativeFunction::from_copy_closure(move |this, args, context| format.read(this, args, context));
            let write = NativeFunction::from_copy_closure(move |this, args, context| format.write(this, args, context));
            for (verb, body) in [("read", read), ("write", write)] {
                let name = format!("{verb}{family}{suffix}");
                let method = native_function(name.as_str(), 1, body, prototype.context());
                prototype.value(&name, method.clone());
                if kind == Kind::Unsigned {
                    prototype.value(&name.replace("UInt", "Uint"), method);
                }
            }
        }
    }
}

impl Format {
    fn read(self, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let width = self.width(args, context)?;
        let place = locate(this, args.get_or_undefined(0), width, context)?;
        let bytes = place.read(context);
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = if self.big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
        let unused = 64 - 8 * width;
        Ok(match (self.kind, width) {
            (Kind::Float, 4) => f64::from(f32::from_bits(bits as u32)).into(),
            (Kind::Float, _) => f64::from_bits(bits).into(),
            (Kind::Unsigned, 8) => JsBigInt::from(bits).into(),
            (Kind::Signed, 8) => JsBigInt::from(bits as i64).into(),
            (Kind::Unsigned, _) => bits.into(),
            (Kind::Signed, _) => ((bits << unused) as i64 >> unused).into(),
        })
    }

    fn write(self, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (value, place) = (args.get_or_undefined(0), args.get(1..).unwrap_or_default());
        let width = self.width(place, context)?;
        let bits = match (self.kind, width) {
            (Kind::Float, 4) => u64::from((value.to_number(context)? as f32).to_bits()),
            (Kind::Float, _) => value.to_number(context)?.to_bits(),
            (_, 8) => self.bigint_bits(value, context)?,
            _ => self.integer_bits(value, width, context)?,
        };
        let offset = place.get_or_undefined(0);
        let target = locate(this, offset, width, context)?;
        match self.big_endian {
            true => target.write(&bits.to_be_bytes()[8 - width..], context),
            false => target.write(&bits.to_le_bytes(), context),
        };
        Ok((offset.as_number().unwrap_or(0.0) as usize + width).into())
    }

    /// `place` is the offset and, for the methods that take one, the width. Those have no default offset.
    fn width(self, place: &[JsValue], context: &mut Context) -> JsResult<usize> {
        if let Some(width) = self.width {
            return Ok(width);
        }
        let (offset, width) = (place.get_or_undefined(0), place.get_or_undefined(1));
        if offset.is_undefined() {
            return Err(errors::invalid_arg_type("offset", &["number"], offset, context));
        }
        match width.as_number() {
            Some(number) if (1.0..=6.0).contains(&number) && number.fract() == 0.0 => Ok(number as usize),
            _ => Err(bad_index(width, "byteLength", Some(">= 1 and <= 6".to_owned()), context)),
        }
    }

    fn integer_bits(self, value: &JsValue, width: usize, context: &mut Context) -> JsResult<u64> {
        let number = value.to_number(context)?;
        let magnitude = 8 * width - usize::from(self.kind == Kind::Signed);
        let max = (1_i64 << magnitude) - 1;
        let min = if self.kind == Kind::Signed { -max - 1 } else { 0 };
        if number.is_nan() || (min as f64..=max as f64).contains(&number) {
            return Ok(number as i64 as u64);
        }
        let range = match self.kind {
            _ if width <= 4 => format!(">= {min} and <= {max}"),
            Kind::Signed => format!(">= -(2 ** {magnitude}) and < 2 ** {magnitude}"),
            _ => format!(">= 0 and < 2 ** {magnitude}"),
        };
        Err(errors::out_of_range("value", &range, &number.into(), context))
    }

    fn bigint_bits(self, value: &JsValue, context: &mut Context) -> JsResult<u64> {
        let mixed = || JsNativeError::typ().with_message("Cannot mix BigInt and other types, use explicit conversions");
        let integer = value.as_bigint().ok_or_else(mixed)?;
        let (bits, range) = match self.kind {
            Kind::Signed => {
                (i64::try_from(integer.as_inner()).map(i64::cast_unsigned), ">= -(2n ** 63n) and < 2n ** 63n")
            }
            _ => (u64::try_from(integer.as_inner()), ">= 0n and < 2n ** 64n"),
        };
        bits.map_err(|_| errors::out_of_range("value", range, value, context))
    }
}

/// The `width` bytes of `this` at `offset`.
fn locate(this: &JsValue, offset: &JsValue, width: usize, context: &mut Context) -> JsResult<Bytes> {
    let bytes = Bytes::from_this(this, context)?;
    let last = bytes.len().checked_sub(width);
    let number = if offset.is_undefined() { Some(0.0) } else { offset.as_number() };
    match number.zip(last) {
        Some((start, last)) if (0.0..=last as f64).contains(&start) && start.fract() == 0.0 => {
            Ok(bytes.slice(start as usize, start as usize + width))
        }
        _ => {
            let offset = number.map_or_else(|| offset.clone(), JsValue::from);
            Err(bad_index(&offset, "offset", last.map(|last| format!(">= 0 and <= {last}")), context))
        }
    }
}

/// `range` is `None` when no value would do.
fn bad_index(value: &JsValue, name: &str, range: Option<String>, context: &mut Context) -> JsError {
    match (value.as_number(), range) {
        (None, _) => errors::invalid_arg_type(name, &["number"], value, context),
        (Some(number), _) if number.floor() != number => errors::out_of_range(name, "an integer", value, context),
        (_, Some(range)) => errors::out_of_range(name, &range, value, context),
        (_, None) => out_of_bounds(None, context),
    }
}
