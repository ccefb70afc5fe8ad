//! The fields that Boa keeps private and that the runtime's speed depends on.
//!
//! Each struct here repeats one of the pinned release's, field for field, so the compiler lays the two out alike. The
//! assertions on their sizes and the tests below confirm that for the compiler in use.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicUsize};
use std::{mem, ptr};

use boa_engine::builtins::array_buffer::{ArrayBuffer, SharedArrayBuffer};
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::builtins::JsSharedArrayBuffer;
use boa_engine::object::shape::Shape;
use boa_engine::object::{IndexedProperties, Object, PropertyMap};
use boa_engine::realm::Realm;
use boa_engine::{JsObject, JsString, JsValue, NativeFunction};

/// Boa's `PropertyMap`.
pub(crate) struct Storage {
    pub(crate) elements: IndexedProperties,
    pub(crate) shape: Shape,
    /// A value for each data property of the shape, and a getter and a setter for each accessor.
    pub(crate) slots: Vec<JsValue>,
}

/// The start of Boa's `Object`, which is `repr(C)` too.
#[repr(C)]
pub(crate) struct Header {
    pub(crate) storage: Storage,
    pub(crate) is_extensible: bool,
}

/// Boa's `NativeFunctionObject`.
pub(crate) struct Native {
    pub(crate) body: NativeFunction,
    _name: JsString,
    pub(crate) constructor: Option<ConstructorKind>,
    pub(crate) realm: Option<Realm>,
}

#[expect(dead_code, reason = "only Boa makes these")]
pub(crate) enum ConstructorKind {
    Base,
    Derived,
}

/// Boa's `TypedArray`.
#[cfg_attr(not(test), expect(dead_code, reason = "Boa reads the rest"))]
pub(crate) struct View {
    pub(crate) store: Store,
    pub(crate) kind: TypedArrayKind,
    pub(crate) byte_offset: u64,
    pub(crate) byte_length: Option<u64>,
    pub(crate) array_length: Option<u64>,
}

/// Boa's `BufferObject`.
pub(crate) enum Store {
    Own(JsObject<ArrayBuffer>),
    Shared(JsObject<SharedArrayBuffer>),
}

/// What Boa's `SharedArrayBuffer` has an `Arc` of.
struct SharedBlock {
    bytes: Box<[AtomicU8]>,
    _current_len: Option<AtomicUsize>,
}

const _: () = assert!(size_of::<Storage>() == size_of::<PropertyMap>());
const _: () = assert!(size_of::<Native>() == size_of::<NativeFunctionObject>());

#[inline]
pub(crate) fn header<T: ?Sized>(object: &Object<T>) -> &Header {
    // SAFETY: an `Object` begins with the fields of a `Header`.
    unsafe { &*ptr::from_ref(object).cast() }
}

#[inline]
pub(crate) fn header_mut<T: ?Sized>(object: &mut Object<T>) -> &mut Header {
    // SAFETY: as in `header`. Boa checks the bounds of slots, so no change to them is unsound.
    unsafe { &mut *ptr::from_mut(object).cast() }
}

pub(crate) fn map_mut<T: ?Sized>(object: &mut Object<T>) -> &mut PropertyMap {
    // SAFETY: it is the first field.
    unsafe { &mut *ptr::from_mut(object).cast() }
}

pub(crate) fn storage_mut(map: &mut PropertyMap) -> &mut Storage {
    // SAFETY: the two have one layout.
    unsafe { &mut *ptr::from_mut(map).cast() }
}

#[inline]
pub(crate) fn native(function: &NativeFunctionObject) -> &Native {
    // SAFETY: the two have one layout.
    unsafe { &*ptr::from_ref(function).cast() }
}

pub(crate) fn native_mut(function: &mut NativeFunctionObject) -> &mut Native {
    // SAFETY: the two have one layout.
    unsafe { &mut *ptr::from_mut(function).cast() }
}

#[inline]
pub(crate) fn view(array: &TypedArray) -> &View {
    // SAFETY: the two have one layout.
    unsafe { &*ptr::from_ref(array).cast() }
}

pub(crate) fn typed_array(view: View) -> TypedArray {
    // SAFETY: the two have one layout, and Boa checks a view against its buffer at each use.
    unsafe { mem::transmute(view) }
}

/// The memory of `buffer`. It stays valid while the buffer lives; other threads may change it at any time.
pub fn shared_memory(buffer: &JsSharedArrayBuffer) -> *mut [u8] {
    // SAFETY: the two have one layout. `buffer` holds another reference, so this one never frees the block.
    let block = unsafe { mem::transmute::<SharedArrayBuffer, Arc<SharedBlock>>(buffer.inner()) };
    ptr::slice_from_raw_parts_mut(block.bytes.as_ptr().cast_mut().cast(), buffer.byte_length())
}

#[cfg(test)]
mod tests {
    use boa_engine::{Context, Source};

    use super::*;

    fn evaluate(source: &str, context: &mut Context) -> JsObject {
        context.eval(Source::from_bytes(source)).unwrap().as_object().unwrap()
    }

    #[test]
    fn an_object_shows_its_shape_slots_and_extensibility() {
        let context = &mut Context::default();
        for (source, is_extensible) in [("({ a: 7, 0: 1, b: 8 })", true), ("Object.seal({ a: 7, b: 8 })", false)] {
            let object = evaluate(source, context);
            let object = object.borrow();
            let header = header(&object);
            assert!(ptr::eq(&header.storage.shape, object.shape()));
            assert_eq!(header.storage.slots, [7.into(), 8.into()]);
            assert_eq!(header.is_extensible, is_extensible);
        }
    }

    #[test]
    fn a_native_function_shows_its_body_kind_and_realm() {
        let context = &mut Context::default();
        for (source, is_constructor, result) in [("Math.abs", false, 3), ("Number", true, -3)] {
            let function = evaluate(source, context);
            let function = function.downcast_ref().unwrap();
            let native = native(&function);
            assert_eq!(native.constructor.is_some(), is_constructor);
            assert!(native.realm.as_ref() == Some(context.realm()));
            assert_eq!(native.body.call(&JsValue::undefined(), &[(-3).into()], context).unwrap(), result.into());
        }
    }

    #[test]
    fn a_typed_array_shows_its_window() {
        let context = &mut Context::default();
        for (class, is_shared) in [("ArrayBuffer", false), ("SharedArrayBuffer", true)] {
            let array = evaluate(&format!("new Int16Array(new {class}(32), 4, 3)"), context);
            let array = array.downcast_ref().unwrap();
            let view = view(&array);
            assert_eq!(matches!(view.store, Store::Shared(_)), is_shared);
            assert_eq!(view.kind, TypedArrayKind::Int16);
            assert_eq!((view.byte_offset, view.byte_length, view.array_length), (4, Some(6), Some(3)));
        }
    }

    #[test]
    fn writes_reach_shared_memory() {
        let buffer = JsSharedArrayBuffer::new(3, &mut Context::default()).unwrap();
        // SAFETY: `buffer` is alive and no other thread has it.
        unsafe { &mut *shared_memory(&buffer) }.copy_from_slice(&[1, 2, 3]);
        assert_eq!(buffer.to_vec(), [1, 2, 3]);
    }
}
