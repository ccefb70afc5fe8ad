//! The fields that Boa keeps private, and that the runtime needs for speed or to correct Boa.
//!
//! Each struct in this folder is a mirror: it repeats one of the pinned release's, field for field, so the compiler lays
//! the two out alike. Rust does not promise that, so [`check`] confirms every mirror before the first script runs.

mod check;
pub(crate) mod code;
pub(crate) mod methods;
pub(crate) mod modules;
pub(crate) mod reactions;
pub(crate) mod shadow;
pub(crate) mod shapes;
pub(crate) mod stubs;
pub(crate) mod vm;

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicUsize};
use std::{mem, ptr};

use aligned_vec::{ABox, AVec, ConstAlign};
use boa_engine::builtins::array_buffer::{ArrayBuffer, SharedArrayBuffer};
use boa_engine::builtins::proxy::Proxy;
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::native_function::{NativeFunctionObject, NativeFunctionPointer};
use boa_engine::object::builtins::{JsArrayBuffer, JsSharedArrayBuffer};
use boa_engine::object::shape::Shape;
use boa_engine::object::{IndexedProperties, Object, PropertyMap};
use boa_engine::realm::Realm;
use boa_engine::vm::RuntimeLimits;
use boa_engine::{JsObject, JsString, JsValue, NativeFunction};
use boa_gc::GcRefCell;

pub(crate) use self::check::check;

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
    pub(crate) name: JsString,
    pub(crate) constructor: Option<ConstructorKind>,
    pub(crate) realm: Option<Realm>,
}

/// Boa's `NativeFunction`.
#[expect(dead_code, reason = "only Boa makes these")]
enum Body {
    Pointer(NativeFunctionPointer),
    Closure(ptr::NonNull<dyn Send>),
}

#[expect(dead_code, reason = "only Boa makes these")]
pub(crate) enum ConstructorKind {
    Base,
    Derived,
}

/// Boa's `TypedArray`.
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

/// Boa's `ArrayBuffer`.
struct Buffer {
    _bytes: Option<AVec<u8, ConstAlign<64>>>,
    _max_byte_length: Option<u64>,
    detach_key: JsValue,
}

/// What Boa's `SharedArrayBuffer` has an `Arc` of.
struct SharedBlock {
    bytes: ABox<[AtomicU8], ConstAlign<64>>,
    current_len: Option<AtomicUsize>,
}

/// Boa's `Proxy`: its target and its handler, until it is revoked.
struct ProxyParts(Option<(JsObject, JsObject)>);

/// Boa's `RuntimeLimits`.
struct Limits {
    _stack_size: usize,
    loop_turns: u64,
    _backtrace: usize,
    _recursion: usize,
}

const _: () = assert!(size_of::<Buffer>() == size_of::<ArrayBuffer>());
const _: () = assert!(size_of::<Body>() == size_of::<NativeFunction>());
const _: () = assert!(size_of::<JsString>() == size_of::<usize>());
const _: () = assert!(size_of::<Limits>() == size_of::<RuntimeLimits>());
const _: () = assert!(size_of::<Storage>() == size_of::<PropertyMap>());
const _: () = assert!(size_of::<Native>() == size_of::<NativeFunctionObject>());
const _: () = assert!(size_of::<ProxyParts>() == size_of::<Proxy>());

#[inline]
pub(crate) fn header<T: ?Sized>(object: &Object<T>) -> &Header {
    // SAFETY: an `Object` begins with the fields of a `Header`.
    unsafe { &*ptr::from_ref(object).cast() }
}

/// Where the header of `object` is: behind the flag of its cell.
#[inline(always)]
fn place_of_header(object: &JsObject) -> *const Header {
    ptr::from_ref::<GcRefCell<_>>(object.as_ref()).wrapping_byte_add(size_of::<usize>()).cast()
}

/// Lends `look` the properties of an object that is not being changed, and `look` must change none.
///
/// Borrowing the object would cost three times what a step along a route does.
#[inline(always)]
pub(crate) fn glance<T>(object: &JsObject, look: impl FnOnce(&Storage) -> T) -> T {
    debug_assert!(object.try_borrow().is_ok());
    // SAFETY: `check` has confirmed the place. Any mutable borrow ends before a script or a native function runs, as
    // Boa's own reads require, and `look` begins none.
    look(unsafe { &(*place_of_header(object)).storage })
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

/// The Rust function that `body` is, unless it is a closure.
#[inline(always)]
pub(crate) fn pointer_in(body: &NativeFunction) -> Option<NativeFunctionPointer> {
    // SAFETY: the two have one layout.
    match unsafe { &*ptr::from_ref(body).cast::<Body>() } {
        Body::Pointer(pointer) => Some(*pointer),
        Body::Closure(_) => None,
    }
}

/// The Rust function that `value` runs, if it is a native function and no closure.
#[inline(always)]
pub(crate) fn native_body(value: &JsValue) -> Option<NativeFunctionPointer> {
    pointer_in(&native(&*value.as_object()?.downcast_ref()?).body)
}

/// Where a string is. Boa would have to ask the string where its units are.
#[inline(always)]
pub(crate) fn address_of_string(string: &JsString) -> usize {
    // SAFETY: a string is one pointer, which is read as a number.
    unsafe { mem::transmute_copy(string) }
}

pub(crate) fn native_mut(function: &mut NativeFunctionObject) -> &mut Native {
    // SAFETY: the two have one layout.
    unsafe { &mut *ptr::from_mut(function).cast() }
}

/// Gives a native function the body that `wrap` makes of its own, and returns its own.
pub fn wrap_body(function: &JsObject, wrap: impl FnOnce(NativeFunction) -> NativeFunction) -> Option<NativeFunction> {
    let own = native(&*function.downcast_ref()?).body.clone();
    let wrapped = wrap(own);
    Some(mem::replace(&mut native_mut(&mut *function.downcast_mut()?).body, wrapped))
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

pub(crate) fn array_buffer(bytes: AVec<u8, ConstAlign<64>>) -> ArrayBuffer {
    // SAFETY: the two have one layout, and any bytes make a buffer of fixed length.
    unsafe { mem::transmute(Buffer { _bytes: Some(bytes), _max_byte_length: None, detach_key: JsValue::undefined() }) }
}

/// Where the most turns that a loop may make are kept.
pub(crate) fn loop_limit(limits: &mut RuntimeLimits) -> *mut u64 {
    ptr::from_mut(limits).wrapping_byte_add(mem::offset_of!(Limits, loop_turns)).cast()
}

/// The target and handler of a proxy that has not been revoked.
pub(crate) fn proxy_parts(object: &JsObject) -> Option<(JsObject, JsObject)> {
    let proxy = object.downcast_ref::<Proxy>()?;
    // SAFETY: the two have one layout.
    unsafe { &*ptr::from_ref::<Proxy>(&proxy).cast::<ProxyParts>() }.0.clone()
}

/// From now on `buffer` can be detached only with `key`, so no script can transfer it.
pub fn set_detach_key(buffer: &JsArrayBuffer, key: JsValue) {
    let mut buffer = buffer.borrow_mut();
    // SAFETY: the two have one layout.
    unsafe { &mut *ptr::from_mut(buffer.data_mut()).cast::<Buffer>() }.detach_key = key;
}

fn shared_block(buffer: &SharedArrayBuffer) -> &SharedBlock {
    // SAFETY: the two have one layout. The `Arc` is only borrowed, so the block is never freed as a mirror.
    unsafe { &*ptr::from_ref(buffer).cast::<Arc<SharedBlock>>() }
}

/// The memory of `buffer`. It stays valid while the buffer lives; other threads may change it at any time.
pub fn shared_memory(buffer: &JsSharedArrayBuffer) -> *mut [u8] {
    let start = shared_block(&buffer.inner()).bytes.as_ptr();
    ptr::slice_from_raw_parts_mut(start.cast_mut().cast(), buffer.byte_length())
}
