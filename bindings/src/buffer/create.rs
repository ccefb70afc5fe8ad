//! The static methods that make and measure Buffers.

use boa_engine::builtins::typed_array::TypedArrayKind;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, errors, validate};

use super::arguments::{MAX_LENGTH, coerced, not_byte_array, optional_index, out_of_bounds};
use super::{BufferClass, edit, pool};
use crate::bytes::{self, Bytes, Encoding};

pub(super) fn define(statics: &mut Exports<'_>) {
    statics
        .raw_with_length("from", 3, from)
        .raw_with_length("copyBytesFrom", 3, copy_bytes_from)
        .raw_with_length("of", 0, of)
        .raw_with_length("alloc", 3, alloc)
        .raw_with_length("allocUnsafe", 1, alloc_pooled)
        .raw_with_length("allocUnsafeSlow", 1, alloc_unpooled)
        .raw_with_length("isBuffer", 1, |_, args, _| Ok(bytes::is_buffer(args.get_or_undefined(0)).into()))
        .raw_with_length("isEncoding", 1, is_encoding)
        .raw_with_length("concat", 2, concat)
        .raw_with_length("byteLength", 2, byte_length);
}

fn size_argument(args: &[JsValue], context: &mut Context) -> JsResult<usize> {
    Ok(validate::number_within(args.get_or_undefined(0), "size", Some(0.0), Some(MAX_LENGTH as f64), context)? as usize)
}

fn alloc(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = bytes::allocate(size_argument(args, context)?, context)?;
    let filler = args.get_or_undefined(1);
    if !filler.is_undefined() && !bytes.is_empty() {
        let pattern = edit::fill_pattern(filler, args.get_or_undefined(2), context)?;
        edit::repeat_into(&bytes, &pattern, filler, context)?;
    }
    bytes.to_buffer(context)
}

fn alloc_pooled(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = pool::take(size_argument(args, context)?, context)?;
    bytes.to_buffer(context)
}

pub(super) fn alloc_unpooled(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = bytes::allocate(size_argument(args, context)?, context)?;
    bytes.to_buffer(context)
}

pub(super) fn from(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (value, second) = (args.get_or_undefined(0), args.get_or_undefined(1));
    if let Some(buffer) = from_direct(value, second, args.get_or_undefined(2), context)? {
        return Ok(buffer);
    }
    let expected = ["string", "Buffer", "ArrayBuffer", "Array", "Array-like Object"];
    Err(errors::invalid_arg_type("first argument", &expected, value, context))
}

/// `None` if `value` is nothing that a Buffer can be made from.
fn from_direct(value: &JsValue, second: &JsValue, third: &JsValue, context: &mut Context) -> JsResult<Option<JsValue>> {
    if let Some(text) = value.as_string() {
        return from_text(&text, second, context).map(Some);
    }
    if let Some(whole) = Bytes::from_array_buffer(value) {
        return share(&whole, second, third, context).map(Some);
    }
    if let Some(source) = Bytes::from_uint8_array(value) {
        return copy_of(&source, context).map(Some);
    }
    let Some(object) = value.as_object().filter(|object| !object.is_callable()) else { return Ok(None) };
    let unwrapped = match object.read(js_string!("valueOf"), context)?.as_callable() {
        Some(value_of) => value_of.call(value, &[], context)?,
        None => value.clone(),
    };
    if unwrapped.is_string() || Bytes::from_array_buffer(&unwrapped).is_some() {
        return from_direct(&unwrapped, second, third, context);
    }
    from_object(unwrapped.as_object().unwrap_or(object), second, context)
}

fn from_object(object: JsObject, encoding: &JsValue, context: &mut Context) -> JsResult<Option<JsValue>> {
    let length = object.read(js_string!("length"), context)?;
    if !length.is_undefined() || Bytes::from_array_buffer(&object.read(js_string!("buffer"), context)?).is_some() {
        return from_elements(&object, length.as_number().unwrap_or(0.0) as usize, context).map(Some);
    }
    if object.read(js_string!("type"), context)?.as_string().is_some_and(|name| name == "Buffer")
        && let Some(data) = object.read(js_string!("data"), context)?.as_object().filter(JsObject::is_array)
    {
        return from_object(data, encoding, context);
    }
    let Some(to_primitive) = object.read(JsSymbol::to_primitive(), context)?.as_callable() else { return Ok(None) };
    let primitive = to_primitive.call(&object.into(), &[js_string!("string").into()], context)?;
    primitive.as_string().map(|text| from_text(&text, encoding, context)).transpose()
}

fn from_text(text: &JsString, encoding: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let encoding = if encoding.is_string() { encoding.try_js_into(context)? } else { Encoding::Utf8 };
    let encoded = bytes::encode(text, encoding);
    let target = pool::take(encoded.len(), context)?;
    target.write(&encoded);
    target.to_buffer(context)
}

fn from_elements(source: &JsObject, length: usize, context: &mut Context) -> JsResult<JsValue> {
    let target = pool::take(length, context)?;
    let elements = (0..length).map(|index| source.get(index, context)?.to_uint8(context));
    target.write(&elements.collect::<JsResult<Vec<_>>>()?);
    target.to_buffer(context)
}

fn copy_of(source: &Bytes, context: &mut Context) -> JsResult<JsValue> {
    let target = pool::take(source.len(), context)?;
    target.copy_from(source);
    target.to_buffer(context)
}

/// With no length, the Buffer follows a resizable `ArrayBuffer` as it grows.
fn share(whole: &Bytes, offset: &JsValue, length: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let offset = coerced(offset, 0, context)?;
    let available = (whole.len() as i64).saturating_sub(offset);
    if available < 0 {
        return Err(out_of_bounds(Some("offset"), context));
    }
    let length = match length.is_undefined() {
        true => JsValue::undefined(),
        false => match coerced(length, 0, context)? {
            length if length > available => return Err(out_of_bounds(Some("length"), context)),
            length => length.max(0).into(),
        },
    };
    BufferClass::get(context)?.construct(&[whole.store().clone().into(), offset.into(), length], context)
}

fn of(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let elements = args.iter().map(|element| element.to_uint8(context)).collect::<JsResult<Vec<_>>>()?;
    bytes::new_buffer(elements, context)
}

fn copy_bytes_from(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let view = args.get_or_undefined(0);
    let kind = bytes::typed_array(view).and_then(|array| array.kind());
    let Some((kind, source)) = kind.zip(Bytes::from_view(view, context)) else {
        return Err(errors::invalid_arg_type("view", &["TypedArray"], view, context));
    };
    let offset = optional_index(args.get_or_undefined(1), "offset", MAX_LENGTH, context)?.unwrap_or(0);
    let length = optional_index(args.get_or_undefined(2), "length", MAX_LENGTH, context)?.unwrap_or(MAX_LENGTH);
    let size = element_size(kind);
    copy_of(&source.slice(offset * size, (offset + length) * size), context)
}

fn element_size(kind: TypedArrayKind) -> usize {
    use TypedArrayKind::*;
    match kind {
        Int8 | Uint8 | Uint8Clamped => 1,
        Int16 | Uint16 | Float16 => 2,
        Int32 | Uint32 | Float32 => 4,
        BigInt64 | BigUint64 | Float64 => 8,
    }
}

fn concat(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let list = validate::array(args.get_or_undefined(0), "list", context)?;
    let count = list.read(js_string!("length"), context)?.to_length(context)?;
    if count == 0 {
        return bytes::new_buffer([], context);
    }
    let length = optional_index(args.get_or_undefined(1), "length", MAX_LENGTH, context)?;
    let parts = (0..count).map(|index| {
        let part = list.get(index, context)?;
        Bytes::from_uint8_array(&part).ok_or_else(|| not_byte_array(&part, &format!("list[{index}]"), context))
    });
    let parts = parts.collect::<JsResult<Vec<_>>>()?;
    let target = pool::take(length.unwrap_or_else(|| parts.iter().map(Bytes::len).sum()), context)?;
    parts.iter().fold(0, |filled, part| filled + target.slice(filled, usize::MAX).copy_from(part));
    target.to_buffer(context)
}

fn is_encoding(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    Ok(args.get_or_undefined(0).as_string().and_then(|name| Encoding::parse(&name)).is_some().into())
}

fn byte_length(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    if let Some(text) = value.as_string() {
        let encoding = Encoding::from_optional(args.get_or_undefined(1)).unwrap_or_default();
        return Ok(bytes::byte_length(&text, encoding).into());
    }
    match Bytes::from_value(value, context) {
        Some(bytes) => Ok(bytes.len().into()),
        None => Err(errors::invalid_arg_type("string", &["string", "Buffer", "ArrayBuffer"], value, context)),
    }
}
