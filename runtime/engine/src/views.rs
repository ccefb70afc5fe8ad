//! Looking into typed arrays and making them, without the lookups and checks of their getters and constructors.

use std::ops::Range;

use boa_engine::builtins::array_buffer::{ArrayBuffer, SharedArrayBuffer};
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::object::builtins::{AlignedVec, JsArrayBuffer, JsSharedArrayBuffer};
use boa_engine::{Context, JsObject};

use crate::objects::route_view;
use crate::private_fields::{self, Store, View};

/// The buffer of a typed array, and the bytes of it that the array covers now.
#[inline]
pub fn window_of(array: &TypedArray) -> (JsObject, Range<usize>) {
    let store = match &private_fields::view(array).store {
        Store::Own(buffer) => buffer.clone().upcast(),
        Store::Shared(buffer) => buffer.clone().upcast(),
    };
    (store, extent_of(array))
}

/// Those bytes alone.
#[inline]
pub fn extent_of(array: &TypedArray) -> Range<usize> {
    let size = match &private_fields::view(array).store {
        Store::Own(buffer) => buffer.borrow().data().data().map_or(0, <[u8]>::len),
        Store::Shared(buffer) => JsSharedArrayBuffer::from(buffer.clone()).byte_length(),
    };
    let (start, len) = (array.byte_offset() as usize, array.byte_length(size) as usize);
    // An array that its buffer has shrunk away from starts at zero.
    let is_inside = start + private_fields::view(array).byte_length.unwrap_or(0) as usize <= size;
    if is_inside { start..start + len } else { 0..0 }
}

/// An `ArrayBuffer` that takes over `bytes`.
pub fn new_store(bytes: AlignedVec<u8>, context: &Context) -> JsArrayBuffer {
    let prototype = context.intrinsics().constructors().array_buffer().prototype();
    JsObject::new(context.root_shape(), prototype, private_fields::array_buffer(bytes)).into()
}

/// A `Uint8Array` over `window` of `store`, or `None` if that is no buffer.
pub fn new_byte_view(
    store: JsObject,
    window: Range<usize>,
    prototype: JsObject,
    context: &Context,
) -> Option<JsObject> {
    let store = match store.downcast::<ArrayBuffer>() {
        Ok(buffer) => Store::Own(buffer),
        Err(other) => Store::Shared(other.downcast::<SharedArrayBuffer>().ok()?),
    };
    let (byte_offset, len) = (window.start as u64, Some(window.len() as u64));
    let view = View { store, kind: TypedArrayKind::Uint8, byte_offset, byte_length: len, array_length: len };
    let array = JsObject::new(context.root_shape(), prototype, private_fields::typed_array(view)).upcast();
    route_view(&array);
    Some(array)
}
