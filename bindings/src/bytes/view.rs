//! A checked window on the memory of an `ArrayBuffer`.

use std::ptr;

use boa_engine::builtins::array_buffer::ArrayBuffer;
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::object::builtins::{JsArrayBuffer, JsDataView, JsSharedArrayBuffer, JsTypedArray};
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use boa_gc::{Finalize, Trace};
use minode_host::errors;
use minode_host::errors::OrThrow;

use super::Encoding;
use super::codec::try_decode;

/// The bytes of an `ArrayBuffer`, a `SharedArrayBuffer` or a view of either.
///
/// The window is fixed when it is made and checked again at every access, so memory that a script has since detached or
/// shrunk reads as empty or shorter.
#[derive(Clone, Debug, Trace, Finalize)]
pub(crate) struct Bytes {
    store: JsObject,
    start: usize,
    end: usize,
}

impl Bytes {
    /// Views any buffer, typed array or `DataView`.
    pub(crate) fn from_value(value: &JsValue, context: &mut Context) -> Option<Self> {
        Self::from_view(value, context).or_else(|| Self::from_array_buffer(value))
    }

    /// Views a whole `ArrayBuffer` or `SharedArrayBuffer`.
    pub(crate) fn from_array_buffer(value: &JsValue) -> Option<Self> {
        let store = value.as_object()?;
        let len = memory_of(&store)?.len();
        Some(Self::whole(store, len))
    }

    pub(super) fn whole(store: JsObject, len: usize) -> Self {
        Self { store, start: 0, end: len }
    }

    /// Views a typed array or a `DataView`.
    pub(crate) fn from_view(value: &JsValue, context: &mut Context) -> Option<Self> {
        let object = value.as_object()?;
        if let Some(array) = object.downcast_ref::<TypedArray>() {
            return Some(Self::of_typed_array(&array));
        }
        let view = JsDataView::from_object(object).ok()?;
        // Unlike a typed array's, these getters throw when the buffer is detached.
        let start = view.byte_offset(context).unwrap_or(0) as usize;
        let len = view.byte_length(context).unwrap_or(0) as usize;
        Some(Self { store: view.buffer(context).ok()?.into_object()?, start, end: start + len })
    }

    /// Views an argument that must be a typed array or a `DataView`.
    pub(crate) fn required(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Self::from_view(value, context)
            .ok_or_else(|| errors::invalid_arg_type(name, &["Buffer", "TypedArray", "DataView"], value, context))
    }

    /// Views a `Uint8Array`, which includes a `Buffer`.
    pub(crate) fn from_uint8_array(value: &JsValue) -> Option<Self> {
        let object = value.as_object()?;
        let array = object.downcast_ref::<TypedArray>().filter(|array| array.kind() == TypedArrayKind::Uint8)?;
        Some(Self::of_typed_array(&array))
    }

    fn of_typed_array(array: &TypedArray) -> Self {
        let (store, window) = minode_engine::window_of(array);
        Self { store, start: window.start, end: window.end }
    }

    /// The `ArrayBuffer` or `SharedArrayBuffer` behind the window.
    pub(crate) fn store(&self) -> &JsObject {
        &self.store
    }

    /// Where the window starts in its [`store`](Self::store).
    pub(crate) fn offset(&self) -> usize {
        self.start
    }

    /// How many bytes are in the window now.
    pub(crate) fn len(&self) -> usize {
        self.memory().len()
    }

    /// Whether there are no bytes in the window now.
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A narrower window. Both ends are clamped.
    pub(crate) fn slice(&self, start: usize, end: usize) -> Self {
        let end = self.start.saturating_add(end).min(self.end);
        Self { store: self.store.clone(), start: self.start.saturating_add(start).min(end), end }
    }

    /// The text that the bytes hold in `encoding`.
    pub(crate) fn to_text(&self, encoding: Encoding, context: &mut Context) -> JsResult<JsString> {
        try_decode(self.read(context), encoding).or_throw(context)
    }

    /// Copies the bytes out.
    pub(crate) fn to_vec(&self) -> Vec<u8> {
        // SAFETY: `self.store` keeps the memory alive, and nothing else runs during the copy.
        unsafe { &*self.memory() }.to_vec()
    }

    /// The bytes. While they are borrowed so is the context, and so no JavaScript can run to detach or resize them.
    pub(crate) fn read<'a>(&'a self, _: &'a Context) -> &'a [u8] {
        // SAFETY: `self.store` keeps the memory alive. Changing it, from either language, takes the context mutably.
        unsafe { &*self.memory() }
    }

    /// The bytes, to change. The context is borrowed exclusively, so neither JavaScript nor another window can reach them.
    pub(crate) fn edit<'a>(&'a self, _: &'a mut Context) -> &'a mut [u8] {
        // SAFETY: as in `read`.
        unsafe { &mut *self.memory() }
    }

    /// Copies as much of `source` as fits, and returns how much that was.
    pub(crate) fn write(&self, source: &[u8], _: &mut Context) -> usize {
        self.copy_memory(source)
    }

    /// Copies as much of `source` as fits, and returns how much that was. The two windows may overlap.
    pub(crate) fn copy_from(&self, source: &Self, _: &mut Context) -> usize {
        self.copy_memory(source.memory())
    }

    fn copy_memory(&self, source: *const [u8]) -> usize {
        let target = self.memory();
        let count = source.len().min(target.len());
        // SAFETY: both callers pass live memory, both sides hold `count` bytes, and `ptr::copy` allows overlap.
        unsafe { ptr::copy(source.cast::<u8>(), target.cast::<u8>(), count) };
        count
    }

    /// Where the bytes are now. Any JavaScript may move or free them.
    pub(crate) fn memory(&self) -> *mut [u8] {
        let whole = memory_of(&self.store).unwrap_or(&mut []);
        let end = self.end.min(whole.len());
        let start = self.start.min(end);
        ptr::slice_from_raw_parts_mut(whole.cast::<u8>().wrapping_add(start), end - start)
    }
}

impl TryFromJs for Bytes {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::from_value(value, context).ok_or_else(|| {
            errors::invalid_arg_type("buffer", &["ArrayBuffer", "Buffer", "TypedArray", "DataView"], value, context)
        })
    }
}

/// `value` as a typed array of any kind.
pub(crate) fn typed_array(value: &JsValue) -> Option<JsTypedArray> {
    let object = value.as_object().filter(JsObject::is::<TypedArray>)?;
    JsTypedArray::from_object(object).ok()
}

/// All the memory of `store`, or `None` if it is not a buffer. A detached one has none.
fn memory_of(store: &JsObject) -> Option<*mut [u8]> {
    match store.clone().downcast::<ArrayBuffer>() {
        Ok(buffer) => {
            Some(JsArrayBuffer::from(buffer).data_mut().map_or(&mut [], |mut data| ptr::from_mut(&mut *data)))
        }
        Err(other) => JsSharedArrayBuffer::from_object(other).ok().map(|buffer| minode_engine::shared_memory(&buffer)),
    }
}
