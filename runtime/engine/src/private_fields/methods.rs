//! An object's internal methods: `[[Get]]`, `[[Set]]` and the rest. Each object points to a table of them.

use std::mem::{offset_of, transmute_copy};
use std::ptr::{self, NonNull};

use boa_engine::object::{ErasedObject, JsPrototype};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::vm::NativeSourceInfo;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use boa_gc::GcRefCell;

use super::shapes::Slot;

/// Boa's `InternalMethodPropertyContext`: one operation on a property.
pub(crate) struct Access<'a> {
    pub(crate) context: &'a mut Context,
    /// Where the property was found, which an inline cache then remembers.
    pub(crate) slot: Slot,
}

impl<'a> Access<'a> {
    pub(crate) fn new(context: &'a mut Context) -> Self {
        Self { context, slot: Slot::NONE }
    }
}

/// Boa's `InternalMethodCallContext`.
pub(crate) struct Calling<'a> {
    pub(crate) context: &'a mut Context,
    pub(super) _source: NativeSourceInfo,
}

/// Boa's `CallValue`.
#[expect(dead_code, reason = "only Boa makes the others")]
pub(crate) enum Called {
    Ready,
    Pending {
        call: fn(),
        function: JsObject,
        count: usize,
        source: NativeSourceInfo,
    },
    /// The result has taken the place of the operands.
    Complete,
}

/// Boa's `InternalObjectMethods`. `T` is `JsObject`, or a transparent wrapper of it.
pub(crate) struct Methods<T = JsObject> {
    pub(crate) get_prototype: fn(&T, &mut Context) -> JsResult<JsPrototype>,
    pub(super) set_prototype: fn(&T, JsPrototype, &mut Context) -> JsResult<bool>,
    _is_extensible: fn(),
    _prevent_extensions: fn(),
    pub(crate) get_own: fn(&T, &PropertyKey, &mut Access<'_>) -> JsResult<Option<PropertyDescriptor>>,
    pub(crate) define: fn(&T, &PropertyKey, PropertyDescriptor, &mut Access<'_>) -> JsResult<bool>,
    pub(crate) has: fn(&T, &PropertyKey, &mut Access<'_>) -> JsResult<bool>,
    pub(crate) get: fn(&T, &PropertyKey, JsValue, &mut Access<'_>) -> JsResult<JsValue>,
    /// `get`, with `None` for a property that is absent.
    pub(crate) try_get: fn(&T, &PropertyKey, JsValue, &mut Access<'_>) -> JsResult<Option<JsValue>>,
    /// Takes the value, and then the receiver.
    pub(crate) set: fn(&T, PropertyKey, JsValue, JsValue, &mut Access<'_>) -> JsResult<bool>,
    pub(crate) delete: fn(&T, &PropertyKey, &mut Access<'_>) -> JsResult<bool>,
    pub(super) own_keys: fn(&T, &mut Context) -> JsResult<Vec<PropertyKey>>,
    /// Takes the number of arguments, which lie on the VM's stack above `this` and the function.
    pub(crate) call: fn(&T, usize, &mut Calling<'_>) -> JsResult<Called>,
    /// The same, with `new.target` above them.
    pub(super) construct: fn(&T, usize, &mut Calling<'_>) -> JsResult<Called>,
}

/// Boa's `VTableObject`, which a `JsObject` points to behind the collector's header.
struct Whole {
    methods: &'static Methods,
    object: GcRefCell<ErasedObject>,
}

/// Where `object` keeps the pointer to its table.
pub(super) fn place_of_methods(object: &JsObject) -> *mut &'static Methods {
    // SAFETY: a `JsObject` is one pointer, to the whole of its allocation.
    let allocation: NonNull<u8> = unsafe { transmute_copy(object) };
    let cell: &GcRefCell<ErasedObject> = object.as_ref();
    let whole = ptr::from_ref(cell).addr() - offset_of!(Whole, object);
    allocation.as_ptr().with_addr(whole + offset_of!(Whole, methods)).cast()
}

#[inline]
pub(crate) fn methods(object: &JsObject) -> &'static Methods {
    // SAFETY: the place is inside the object, and the two tables have one layout.
    unsafe { *place_of_methods(object) }
}

/// Gives `object` another table. Boa knows an array by its table, so `object` must not be one.
pub(crate) fn set_methods(object: &JsObject, methods: &'static Methods) {
    assert!(!object.is_array());
    // SAFETY: as in `methods`. Boa copies the pointer out for each use, and no other thread has the object.
    unsafe { *place_of_methods(object) = methods }
}
