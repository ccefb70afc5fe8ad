//! The static methods that make and measure Buffers.

use boa_engine::builtins::typed_array::TypedArrayKind;
use boa_engine::{Context, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, errors, validate};

use super::arguments::{MAX_LENGTH, coerced, not_byte_array, optional_index, out_of_bounds};
use super::{BufferClass, edit, pool};
use crate::bytes::{self, Bytes, Encoding};

pub(super) fn define(statics: &mut Exports<'_>) {
    statics
        .constructible(true)
        .method("from", 3, from)
        .method("copyBytesFrom", 3, copy_bytes_from)
        .constructible(false)
        .raw_with_length("of", 0, of)
        .constructible(true)
        .method("alloc", 3, alloc)
        .method("allocUnsafe", 1, alloc_pooled)
        .method("allocUnsafeSlow", 1, alloc_unpooled)
        .method("isBuffer", 1, |value: JsValue| bytes::is_buffer(&value))
        .method("isEncoding", 1, |name: JsValue| name.as_string().and_then(|name| Encoding::parse(&name)).is_some())
        .method("concat", 2, concat)
        .method("byteLength", 2, byte_length);
}

fn size_argument(size: &JsValue, context: &mut Context) -> JsResult<usize> {
    Ok(validate::number_within(size, "size", Some(0.0), Some(MAX_LENGTH as f64), context)? as usize)
}

fn alloc(size: JsValue, filler: JsValue, encoding: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let bytes = bytes::allocate(size_argument(&size, context)?, context)?;
    if !filler.is_undefined() && !bytes.is_empty() {
        let pattern = edit::fill_pattern(&filler, &encoding, context)?;
        edit::repeat_into(&bytes, &pattern, &filler, context)?;
    }
    bytes.to_buffer(context)
}

fn alloc_pooled(size: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let bytes = pool::take(size_argument(&size, context)?, context)?;
    bytes.to_buffer(context)
}

pub(super) fn alloc_unpooled(size: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let bytes = bytes::allocate(size_argument(&size, context)?, context)?;
    bytes.to_buffer(context)
}

pub(super) fn from(value: JsValue, second: JsValue, third: JsValue, context: &mut Context) -> JsResult<JsValue> {
    if let Some(buffer) = from_direct(&value, &second, &third, context)? {
        return Ok(buffer);
    }
    let expected = ["string", "Buffer", "ArrayBuffer", "Array", "Array-like Object"];
    Err(errors::invalid_arg_type("first argument", &expected, &value, context))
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
    target.write(&encoded, context);
    target.to_buffer(context)
}

fn from_elements(source: &JsObject, length: usize, context: &mut Context) -> JsResult<JsValue> {
    let target = pool::take(length, context)?;
    let elements = (0..length).map(|index| source.get(index, context)?.to_uint8(context));
    target.write(&elements.collect::<JsResult<Vec<_>>>()?, context);
    target.to_buffer(context)
}

fn copy_of(source: &Bytes, context: &mut Context) -> JsResult<JsValue> {
    let target = pool::take(source.len(), context)?;
    target.copy_from(source, context);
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

fn copy_bytes_from(view: JsValue, offset: JsValue, length: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let kind = bytes::typed_array(&view).and_then(|array| array.kind());
    let Some((kind, source)) = kind.zip(Bytes::from_view(&view, context)) else {
        return Err(errors::invalid_arg_type("view", &["TypedArray"], &view, context));
    };
    let offset = optional_index(&offset, "offset", MAX_LENGTH, context)?.unwrap_or(0);
    let length = optional_index(&length, "length", MAX_LENGTH, context)?.unwrap_or(MAX_LENGTH);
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

fn concat(list: JsValue, length: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let list = validate::array(&list, "list", context)?;
    let count = list.read(js_string!("length"), context)?.to_length(context)?;
    if count == 0 {
        return bytes::new_buffer([], context);
    }
    let length = optional_index(&length, "length", MAX_LENGTH, context)?;
    let parts = (0..count).map(|index| {
        let part = list.get(index, context)?;
        Bytes::from_uint8_array(&part).ok_or_else(|| not_byte_array(&part, &format!("list[{index}]"), context))
    });
    let parts = parts.collect::<JsResult<Vec<_>>>()?;
    let target = pool::take(length.unwrap_or_else(|| parts.iter().map(Bytes::len).sum()), context)?;
    parts.iter().fold(0, |filled, part| filled + target.slice(filled, usize::MAX).copy_from(part, context));
    target.to_buffer(context)
}

fn byte_length(value: JsValue, encoding: JsValue, context: &mut Context) -> JsResult<usize> {
    if let Some(text) = value.as_string() {
        let encoding = Encoding::from_optional(&encoding).unwrap_or_default();
        return Ok(bytes::byte_length(&text, encoding));
    }
    match Bytes::from_value(&value, context) {
        Some(bytes) => Ok(bytes.len()),
        None => Err(errors::invalid_arg_type("string", &["string", "Buffer", "ArrayBuffer"], &value, context)),
    }
}
